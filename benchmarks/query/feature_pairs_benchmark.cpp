// Searches for performance cliffs: times each pair of features on each map type, for a reachable and an unreachable
// goal, against a full Dijkstra search of the start's component. Prints the ten worst ratios.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <format>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "support/harness.hpp"

namespace bench {
using namespace gridwend;

namespace {

enum class MapType : std::uint8_t { square, hex, wrapped, layered };
enum class RuleKind : std::uint8_t { none, sparse, dense };

struct Case {
    int side;
    Options options = {};
    RuleKind rule = RuleKind::none;
    bool has_terrain = false;
    bool has_many_goals = false;
    bool is_sliced = false;
};

struct Feature {
    const char* name;
    void (*apply)(Case&);
    bool changes_graph = false;  // Then the Dijkstra search differs too.
    bool needs_squares = false;
};

constexpr Feature features[] = {
    {"plain", [](Case&) {}},
    {"terrain", [](Case& c) { c.has_terrain = true; }, true},
    {"terrain_costs", [](Case& c) { c.has_terrain = true, c.options.terrain_costs.set(2, 0.5).forbid(9); }, true},
    {"free_terrain", [](Case& c) { c.has_terrain = true, c.options.terrain_costs.set(3, 0); }, true},
    {"unit_size_2", [](Case& c) { c.options.unit_size = 2; }, true, true},
    {"unit_size_4", [](Case& c) { c.options.unit_size = 4; }, true, true},
    {"four", [](Case& c) { c.options.moves = Moves::four; }, true, true},
    {"diagonal_2", [](Case& c) { c.options.diagonal_cost = 2; }, true, true},
    {"sparse_rule", [](Case& c) { c.rule = RuleKind::sparse; }, true},
    {"dense_rule", [](Case& c) { c.rule = RuleKind::dense; }, true},
    {"goal_radius", [](Case& c) { c.options.goal_radius = c.side / 16.0; }},
    {"line_of_sight", [](Case& c) { c.options.goal_radius = 8, c.options.requires_line_of_sight = true; }},
    {"allow_partial", [](Case& c) { c.options.allow_partial = true; }},
    {"max_cost", [](Case& c) { c.options.max_cost = c.side; }},
    {"max_expansions", [](Case& c) { c.options.max_expansions = static_cast<std::size_t>(c.side * c.side / 4); }},
    {"heuristic_weight", [](Case& c) { c.options.heuristic_weight = 2; }},
    {"blocked_start", [](Case& c) { c.options.allow_blocked_start = true; }},
    {"many_goals", [](Case& c) { c.has_many_goals = true; }},
    {"slices", [](Case& c) { c.is_sliced = true; }},
};

/// The minimum of a few runs, in microseconds.
double measure_us(const std::function<void()>& function) {
    double min_us = 1e18;
    double total_us = 0;
    for (int run = 0; run < 2 || (run < 5 && total_us < 2000); ++run) {
        const auto begin = std::chrono::steady_clock::now();
        function();
        const double us = std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - begin).count();
        min_us = std::min(min_us, us);
        total_us += us;
    }
    return min_us;
}

class Sweep {
public:
    explicit Sweep(int side) : side_(side), start_{side / 8, side / 8}, goal_{side * 3 / 4, side * 3 / 4} {}

    void run_all() {
        for (const bool is_enclosed : {false, true}) {
            const Grid grids[2] = {make_grid(false, is_enclosed), make_grid(true, is_enclosed)};
            for (const MapType type : {MapType::square, MapType::hex, MapType::wrapped, MapType::layered}) {
                reference_us_.clear();
                for (const Feature* first = features; first != std::end(features); ++first) {
                    for (const Feature* second = first + 1; second != std::end(features); ++second)
                        run_pair(grids, type, *first, *second, is_enclosed ? "enclosed goal" : "open goal");
                }
            }
        }
        std::ranges::sort(rows_, std::greater<>());
    }

    /// Worst first.
    const std::vector<std::pair<double, std::string>>& get_rows() const { return rows_; }

private:
    Grid make_grid(bool has_terrain, bool is_enclosed) const {
        Grid caves = support::make_map(MapKind::caves, side_, side_, 1);
        for (const Cell centre : {start_, goal_})
            caves.fill({centre.x - side_ / 9, centre.y - side_ / 9, 2 * side_ / 9, 2 * side_ / 9}, 1);
        if (is_enclosed) support::build_enclosure(caves, goal_, side_ / 7);
        caves.set(start_, wall);  // For `allow_blocked_start`. Other queries begin beside it.
        const Grid patches = support::make_map(MapKind::weighted, side_, side_, 2);
        return Grid::generate(side_, side_, [&](Cell cell) {
            const bool is_near_end = std::min(caves.get_distance(cell, start_), caves.get_distance(cell, goal_)) < 8;
            return caves.at(cell) == wall || !has_terrain || is_near_end ? caves.at(cell)
                                                                         : std::max(patches.at(cell), 1);
        });
    }

    void run_pair(const Grid (&grids)[2], MapType type, const Feature& first, const Feature& second,
                  const char* goal_kind) {
        if (type == MapType::hex && (first.needs_squares || second.needs_squares)) return;
        Case query{side_};
        Case reference{side_};
        std::string reference_key;
        for (const Feature* feature : {&first, &second}) {
            feature->apply(query);
            if (feature->changes_graph) feature->apply(reference), reference_key += feature->name;
        }
        const Grid& grid = grids[query.has_terrain ? 1 : 0];
        const auto run_on = [&](const char* map_name, const auto& map) {
            double& reference_us = reference_us_[reference_key];
            if (reference_us == 0) reference_us = time_dijkstra(map, reference);
            Outcome outcome{};
            const double us = time_query(map, query, outcome);
            rows_.emplace_back(us / reference_us,
                               std::format("{} + {}, {}, {}: {} in {:.0f} us", first.name, second.name, map_name,
                                           goal_kind, to_string(outcome), us));
        };
        if (type == MapType::square) run_on("square", grid);
        if (type == MapType::hex) run_on("hex", HexMap(grid, HexLayout::odd_rows));
        if (type == MapType::wrapped) run_on("wrapped", WrappedMap(grid, Wrap::both));
        if (type != MapType::layered) return;
        LayeredMap building;
        building.add_floor(grid);
        building.add_floor(grid);
        for (const int offset : {-side_ / 16, side_ / 16})
            building.add_stairs({start_.x + offset, start_.y + 2, 0}, {start_.x + offset, start_.y + 2, 1});
        run_on("layered", building);
    }

    template <class Node>
    static Node to_node(Cell cell, [[maybe_unused]] int floor) {
        if constexpr (std::is_same_v<Node, Cell>) {
            return cell;
        } else {
            return {cell.x, cell.y, floor};
        }
    }

    template <class Node>
    static void with_rule(RuleKind kind, const auto& function) {
        if (kind == RuleKind::none) return function();
        function([mask = kind == RuleKind::sparse ? 4095U : 7U](Node /*from*/, Node to) {
            return (std::hash<Cell>{}({to.x, to.y}) >> 8 & mask) != 0 ? 0.0 : mask == 7 ? 2.0 : forbidden;
        });
    }

    template <class Map, class Node = typename Map::Node>
    double time_dijkstra(const Map& map, const Case& reference) {
        const Node origin = to_node<Node>({start_.x + 1, start_.y}, 0);
        return measure_us([&] {
            with_rule<Node>(reference.rule,
                            [&](auto... rule) { field_.build_range(map, origin, reference.options, rule...); });
        });
    }

    template <class Map, class Node = typename Map::Node>
    double time_query(const Map& map, const Case& query, Outcome& outcome) {
        const Node start = to_node<Node>({start_.x + (query.options.allow_blocked_start ? 0 : 1), start_.y}, 0);
        std::vector<Node> goals;
        for (int i = 0; i < (query.has_many_goals ? 196 : 1); ++i)
            goals.push_back(to_node<Node>({goal_.x + i % 14 * side_ / 200, goal_.y + i / 14 * side_ / 200}, 1));
        BasicPath<Node> path;
        return measure_us([&] {
            with_rule<Node>(query.rule, [&](auto... rule) {
                outcome = query.is_sliced ? finder_.start_nearest(map, start, goals, query.options, rule...)
                                          : finder_.find_nearest(map, start, goals, path, query.options, rule...);
                while (outcome == Outcome::searching) outcome = finder_.advance(100);
            });
        });
    }

    int side_;
    Cell start_;
    Cell goal_;
    Pathfinder finder_;
    DistanceField field_;
    std::map<std::string, double> reference_us_;
    std::vector<std::pair<double, std::string>> rows_;
};

void sweep_feature_pairs(State& state) {
    Sweep sweep(static_cast<int>(state.range(0)));
    for ([[maybe_unused]] const auto iteration : state) sweep.run_all();
    const auto& rows = sweep.get_rows();
    for (std::size_t i = 0; i < 10; ++i)
        static_cast<void>(std::fprintf(stderr, "%6.2fx Dijkstra: %s\n", rows[i].first, rows[i].second.c_str()));
    state.counters["cases"] = static_cast<double>(rows.size());
    state.counters["over_3x"] =
        static_cast<double>(std::ranges::count_if(rows, [](const auto& row) { return row.first > 3; }));
    state.counters["median_ratio"] = rows[rows.size() / 2].first;
    state.counters["worst_ratio"] = rows[0].first;
}

void add_feature_pairs() {
    benchmark::RegisterBenchmark("feature_pairs", sweep_feature_pairs)->Arg(128)->Arg(1024)->Iterations(1);
}

const Registration feature_pairs_registration(add_feature_pairs);

}  // namespace
}  // namespace bench
