// The time of a query through a SearchIndex over its time on the map, for each map type, option and distance.
#include <algorithm>
#include <chrono>
#include <concepts>
#include <ctime>
#include <functional>
#include <limits>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "support/harness.hpp"

namespace bench {
using namespace gridwend;

namespace {

enum class OverheadMapType { square, hex, wrapped, layered };
enum class OverheadTerrain { uniform, weighted, mud, swamp };
enum class OverheadCall { whole, with_rule, sliced };

struct OverheadCase {
    const char* name;
    Options options = {};
    int goal_count = 1;
    OverheadCall call = OverheadCall::whole;
    /// `max_cost` is this times the offset, so that some of the queries exceed it.
    double cost_per_offset = 0;
};

/// The goals are at most `max_offset` from the start in x and in y, or further if there are many.
struct DistanceClass {
    const char* name;
    int max_offset;
    std::size_t query_count;
};

constexpr DistanceClass distance_classes[] = {
    {"d004", 4, 200}, {"d012", 12, 200}, {"d032", 32, 120}, {"d080", 80, 60}, {"d512", 512, 24}};

double measure_nanoseconds(const std::function<void()>& function) {
    const auto start_time = std::chrono::steady_clock::now();
    function();
    return std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now() - start_time).count();
}

/// For a long query, which a busy machine would preempt in every pass. This clock is too coarse for a short one.
double measure_processor_nanoseconds(const std::function<void()>& function) {
    const std::clock_t start_time = std::clock();
    function();
    return static_cast<double>(std::clock() - start_time) * 1e9 / CLOCKS_PER_SEC;
}

constexpr double no_time = std::numeric_limits<double>::infinity();

struct TimeRatios {
    double total;
    double worst_query;
};

/// Takes the query's index, and whether to use the SearchIndex.
using RunQuery = std::function<void(std::size_t, bool)>;

/// The minimum times of all the queries together, for when they are too short to time singly.
double measure_batch_ratio(std::size_t query_count, const RunQuery& run_query) {
    constexpr int pass_count = 40;
    double times[2] = {no_time, no_time};
    for (int pass = 0; pass < 2 * pass_count; ++pass) {
        times[pass % 2] = std::min(times[pass % 2], measure_nanoseconds([&] {
                                       for (std::size_t i = 0; i < query_count; ++i) run_query(i, pass % 2 != 0);
                                   }));
    }
    return times[1] / times[0];
}

/// Takes each query's minimum over alternating passes, less the clock's own time.
TimeRatios measure_time_ratios(std::size_t query_count, const RunQuery& run_query) {
    // In nanoseconds. Below the first, the clock's resolution would decide a single query's ratio.
    constexpr double min_query_time = 200, max_batch_time = 150e3, min_long_query_time = 200e3, min_duration = 6e6;
    double clock_time = no_time;
    for (int i = 0; i < 100; ++i) clock_time = std::min(clock_time, measure_nanoseconds([] {}));
    std::vector times(2, std::vector(query_count, no_time));
    double totals[2] = {};
    double duration = 0;
    // Where the index is twice as fast, noise cannot decide.
    for (int pass = 0; pass < (2 * totals[1] < totals[0] ? 3 : 5) || duration < min_duration; ++pass) {
        for (const bool uses_index : {false, true}) {
            totals[uses_index] = 0;
            for (std::size_t i = 0; i < query_count; ++i) {
                double& min_time = times[uses_index][i];
                const bool is_long = pass != 0 && min_time > min_long_query_time;
                const double time =
                    (is_long ? measure_processor_nanoseconds : measure_nanoseconds)([&] { run_query(i, uses_index); });
                duration += time;
                totals[uses_index] += min_time = std::min(min_time, time - clock_time);
            }
        }
    }
    TimeRatios ratios{totals[0] < max_batch_time ? measure_batch_ratio(query_count, run_query) : totals[1] / totals[0],
                      0};
    for (std::size_t i = 0; i < query_count; ++i)
        ratios.worst_query = std::max(ratios.worst_query, times[1][i] / std::max(times[0][i], min_query_time));
    return ratios;
}

/// One map and its index, which the cases share.
template <class Map, class Node>
class OverheadTrial {
public:
    /// The map keeps references to `grid`, which outlives the trial.
    OverheadTrial(const Grid& grid, const Map& map) : grid_(grid), map_(map), index_(map) { index_.apply_edits(); }

    void write_counters(State& state, const OverheadCase& test_case) {
        for (const DistanceClass& distance : distance_classes) {
            Options options = test_case.options;
            if (test_case.cost_per_offset != 0) {
                options.max_cost = test_case.cost_per_offset * distance.max_offset;
                if (!get_storage(grid_).is_uniform()) options.max_cost *= 3;
            }
            make_queries(test_case, distance);
            std::vector costs(2, std::vector<double>(starts_.size()));
            const TimeRatios ratios = measure_time_ratios(starts_.size(), [&](std::size_t i, bool uses_index) {
                costs[uses_index][i] = uses_index ? find_cost(index_, i, options, test_case.call)
                                                  : find_cost(map_, i, options, test_case.call);
            });
            // The engines spend a budget differently.
            expect(state, options.max_expansions != SIZE_MAX || costs[0] == costs[1],
                   "a cost differs from the live search's");
            state.counters[distance.name] = ratios.total;
            state.counters[distance.name + std::string("_worst")] = ratios.worst_query;
        }
    }

private:
    static Node make_node(Cell cell, [[maybe_unused]] int floor) {
        if constexpr (std::same_as<Node, Cell>) {
            return cell;
        } else {
            return {cell.x, cell.y, floor};
        }
    }

    /// A goal may be unreachable, and for a partial path blocked. Only the far ones may be on another floor.
    void make_queries(const OverheadCase& test_case, const DistanceClass& distance) {
        support::Random random(7);
        const int offset = distance.max_offset * (test_case.goal_count >= 200 ? 5 : test_case.goal_count >= 20 ? 2 : 1);
        const auto pick_near = [&](int centre, int size) {
            const int low = std::max(centre - offset, 0);
            return low + random.next_int(std::min(centre + offset + 1, size) - low);
        };
        starts_.clear();
        goals_.assign(distance.query_count, {});
        for (std::vector<Node>& goals : goals_) {
            const Cell start = support::pick_open_cell(grid_, random);
            starts_.push_back(make_node(start, 0));
            while (std::cmp_less(goals.size(), test_case.goal_count)) {
                const Cell goal{pick_near(start.x, grid_.width()), pick_near(start.y, grid_.height())};
                if (grid_.at(goal) != wall || test_case.options.allow_partial)
                    goals.push_back(make_node(goal, distance.max_offset > 100 ? random.next_int(2) : 0));
            }
        }
    }

    double find_cost(const auto& map, std::size_t i, const Options& options, OverheadCall call) {
        if (call == OverheadCall::sliced) {
            Outcome outcome = finder_.start_nearest(map, starts_[i], goals_[i], options);
            while (outcome == Outcome::searching) outcome = finder_.advance(200);
            return std::same_as<Node, Cell> ? finder_.path().cost() : finder_.floor_path().cost();
        }
        // It forbids one cell in 211, so it changes about every second path of 150 cells.
        const auto rule = [](Node, Node to) { return (to.x * 7 + to.y * 13) % 211 != 0; };
        call == OverheadCall::with_rule ? finder_.find_nearest(map, starts_[i], goals_[i], path_, options, rule)
                                        : finder_.find_nearest(map, starts_[i], goals_[i], path_, options);
        return path_.cost();
    }

    const Grid& grid_;
    const Map& map_;
    SearchIndex index_;
    Pathfinder finder_;
    BasicPath<Node> path_;
    std::vector<Node> starts_;
    std::vector<std::vector<Node>> goals_;
};

/// Weighted terrain changes every few cells, mud covers 1% of them, and swamps cover half in squares of 64x64.
Grid add_terrain(const Grid& walls, OverheadTerrain terrain) {
    if (terrain == OverheadTerrain::uniform) return walls;
    const MapKind kind = terrain == OverheadTerrain::mud ? MapKind::mud : MapKind::weighted;
    const Grid patches = support::make_map(kind, walls.width(), walls.height(), 7);
    return Grid::generate(walls.width(), walls.height(), [&](Cell cell) {
        if (walls.at(cell) == wall) return 0;
        if (terrain == OverheadTerrain::swamp) return (cell.x / 64 + cell.y / 64) % 2 == 0 ? 1 : 4;
        return std::max<int>(patches.at(cell), 1);
    });
}

/// Owns a map of any type and its trial.
class OverheadMap {
public:
    OverheadMap(const Grid& walls, OverheadTerrain terrain, OverheadMapType type) : grid_(add_terrain(walls, terrain)) {
        switch (type) {
            case OverheadMapType::square: add_trial<Cell>(grid_); break;
            case OverheadMapType::hex: add_trial<Cell>(hex_); break;
            case OverheadMapType::wrapped: add_trial<Cell>(wrapped_); break;
            case OverheadMapType::layered: add_floors(), add_trial<FloorCell>(layered_); break;
        }
    }

    std::function<void(State&, const OverheadCase&)> write_counters;

private:
    template <class Node, class Map>
    void add_trial(const Map& map) {
        write_counters = std::bind_front(&OverheadTrial<Map, Node>::write_counters,
                                         std::make_shared<OverheadTrial<Map, Node>>(grid_, map));
    }

    void add_floors() {
        layered_.add_floor(grid_);
        layered_.add_floor(grid_);
        support::Random random(7);
        for (int i = 0; i < 6; ++i) {
            const Cell cell = support::pick_open_cell(grid_, random);
            layered_.add_stairs({cell.x, cell.y, 0}, {cell.x, cell.y, 1});
        }
    }

    Grid grid_;
    HexMap hex_{grid_, HexLayout::odd_rows};
    WrappedMap wrapped_{grid_, Wrap::both};
    LayeredMap layered_;
};

/// The counters are the ratio of the total times in each distance class, and the highest ratio of one query.
void add_overhead_cases(const SceneSource& source, OverheadTerrain terrain, OverheadMapType type) {
    static const OverheadCase cases[] = {{.name = "find"},
                                         {.name = "nearest_4", .goal_count = 4},
                                         {.name = "nearest_20", .goal_count = 20},
                                         {.name = "nearest_200", .goal_count = 200},
                                         {.name = "radius_1.5", .options = {.goal_radius = 1.5}},
                                         {.name = "radius_4", .options = {.goal_radius = 4}},
                                         {.name = "radius_12", .options = {.goal_radius = 12}},
                                         {.name = "allow_partial", .options = {.allow_partial = true}},
                                         {.name = "max_cost", .cost_per_offset = 1},
                                         {.name = "max_expansions", .options = {.max_expansions = 20'000}},
                                         {.name = "rule", .call = OverheadCall::with_rule},
                                         {.name = "slices", .call = OverheadCall::sliced}};
    constexpr const char* type_names[] = {"square_", "hex_", "wrapped_", "layered_"};
    constexpr const char* terrain_names[] = {"uniform", "weighted", "mud", "swamp"};
    const std::string map_name =
        type_names[std::to_underlying(type)] + std::string(terrain_names[std::to_underlying(terrain)]);
    for (const OverheadCase& test_case : cases) {
        add_benchmark("index_overhead", source, map_name + "/" + test_case.name, [=](State& state, const Scene& scene) {
            // Only the latest index is kept.
            static std::pair<std::string, std::unique_ptr<OverheadMap>> latest;
            if (latest.first != source.name + map_name)
                latest = {source.name + map_name, std::make_unique<OverheadMap>(scene.grid, terrain, type)};
            while (state.KeepRunning()) latest.second->write_counters(state, test_case);
        })->Iterations(1);
    }
}

void add_index_overhead(const std::vector<SceneSource>& sources) {
    using enum OverheadMapType;
    using enum OverheadTerrain;
    for (const SceneSource& source : sources) {
        for (const OverheadMapType type : {square, hex, wrapped, layered}) {
            for (const OverheadTerrain terrain : {uniform, weighted}) add_overhead_cases(source, terrain, type);
        }
        for (const OverheadTerrain terrain : {mud, swamp}) add_overhead_cases(source, terrain, square);
    }
}

const Registration index_overhead_registration(add_index_overhead, {256});

}  // namespace
}  // namespace bench
