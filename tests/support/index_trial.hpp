// Random edits, repairs and queries on one SearchIndex, each checked against the oracle. The property tests draw them
// from a seed, and the fuzzer from its input.
#pragma once

#include <algorithm>
#include <climits>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <gridwend/search_index.hpp>

#include "map_instance.hpp"
#include "query_trial.hpp"

namespace support {

/// Each `check_*` returns the guarantee that was violated, or an empty string.
class IndexTrial {
public:
    IndexTrial(MapSpec map, Random& random)
        : map_(std::move(map)), random_(random), movement_(make_random_unit_spec(random, map_)) {
        if (random.next_bool(0.15)) movement_.set_terrain_cost(random.pick({1, 2}), 0);
        for (int i = 0; i < 4; ++i) add_terrain_patch();
        if (random.next_bool(0.75)) add_terrain_stripes();
        emplace_index(index_);
    }

    /// A maze of one terrain, whose edits keep it so, for a unit that the jump point graph serves.
    IndexTrial(int maze_side, Random& random)
        : map_(make_map_spec(make_map(MapKind::maze, maze_side, maze_side, random.next_uint64()))),
          random_(random),
          is_uniform_(true) {
        if (random.next_bool(0.3)) movement_.options.diagonal_cost = random.pick({1.0, 1.25, 1.999});
        if (random.next_bool(0.3)) movement_.set_terrain_cost(1, random.pick({0.001, 2.0 / 3, 200.0}));
        for (int i = 0; i < maze_side / 2; ++i) edit_map();
        emplace_index(index_);
    }

    /// The number of results that the precomputed data gave, and not the live search.
    int get_indexed_count() const { return indexed_count_; }

    /// Mostly a small edit; sometimes a fill or an assignment of a whole floor.
    void edit_map() {
        gridwend::Grid& grid = map_.get_grid(pick_node(map_, random_).floor);
        if (is_uniform_) {
            const gridwend::Cell cell = pick_cell(grid, random_);
            return grid.fill({cell.x, cell.y, random_.pick({1, 2, 9}), random_.pick({1, 5})}, random_.pick({0, 1, 1}));
        }
        const int kind = random_.next_int(24);
        if (kind == 0) {
            grid.fill({0, 0, grid.width(), grid.height()}, random_.pick({0, 1, 3}));
        } else if (kind == 1) {
            // A portal must stay on its floor, and a wrapped hex map must keep even sides.
            const int growth = 2 * random_.next_int(map_.is_layered ? 10 : 20) - (map_.is_layered ? 0 : 20);
            const auto resize = [&](int side) {
                return side + growth > 0 && side + growth < 120 ? side + growth : side;
            };
            const MapKind map_kind = pick_map_kind(random_);
            grid = make_map(map_kind, resize(grid.width()), resize(grid.height()), random_.next_uint64());
        } else {
            apply_random_edit(map_, random_);
        }
        if (kind < 4) add_terrain_patch();
    }

    /// Applies all, some or none of the edits.
    void apply_edits() { index_->apply_edits(random_.pick<std::size_t>({0, 1, 1500, 6000, SIZE_MAX, SIZE_MAX})); }

    /// Each result must satisfy the oracle, be the same in slices and, once the edits are applied, be the same as that
    /// of a new index.
    std::string check_queries() {
        std::optional<gridwend::SearchIndex> fresh;
        if (random_.next_bool(0.8)) {
            while (!index_->is_up_to_date()) index_->apply_edits(700);
            emplace_index(fresh);
            fresh->apply_edits();
        }
        const ReferenceGraph graph(map_, make_query_unit());
        for (int i = 0; i < 6; ++i) {
            const Query query = i % 2 == 0 ? make_random_query(random_, graph) : make_long_query(graph);
            const QueryResult result = run(*index_, query, graph.get_unit(), 0, [] {});
            indexed_count_ += result.engine == gridwend::Engine::index ? 1 : 0;
            if (std::string violation = find_violation(graph, query, result); !violation.empty()) return violation;
            const auto describe = [&](const char* violation) {
                return violation + describe_query(graph, query, result);
            };
            if (!is_same_result(result,
                                run(*index_, query, graph.get_unit(), random_.pick<std::size_t>({3, 50}), [] {})))
                return describe("slices changed the result\n");
            if (fresh && !is_same_result(result, run(*fresh, query, graph.get_unit(), 0, [] {})))
                return describe("a new index gives another result\n");
        }
        return "";
    }

    /// Edits the map between slices. The result must be `grid_changed`, or correct for the final map.
    std::string check_edited_search() {
        index_->apply_edits();
        const UnitSpec unit = make_query_unit();
        const Query query = make_random_query(random_, ReferenceGraph(map_, unit));
        int edit_count = 0;
        const QueryResult result = run(*index_, query, unit, 30, [&] {
            if (edit_count++ > 5 || random_.next_bool(0.5)) return;
            edit_map();
            apply_edits();
        });
        if (result.outcome == gridwend::Outcome::grid_changed)
            return result.nodes.empty() ? "" : "grid_changed with a path";
        return find_violation(ReferenceGraph(map_, unit), query, result);
    }

private:
    static bool is_same_result(const QueryResult& a, const QueryResult& b) {
        return a.outcome == b.outcome && a.nodes == b.nodes && a.cost == b.cost && a.goal_index == b.goal_index;
    }

    /// The live search answers most short queries.
    Query make_long_query(const ReferenceGraph& graph) {
        const auto measure = [](const Query& query) {
            int distance = query.goals.empty() ? 0 : INT_MAX;
            for (const Node goal : query.goals)
                distance = std::min(distance, std::abs(goal.x - query.start.x) + std::abs(goal.y - query.start.y));
            return distance;
        };
        Query longest = make_random_query(random_, graph);
        for (int i = 0; i < 9; ++i) longest = std::ranges::max(longest, make_random_query(random_, graph), {}, measure);
        return longest;
    }

    /// A small map of one terrain would be left to the live search.
    void add_terrain_patch() {
        const Node node = pick_node(map_, random_);
        map_.get_grid(node.floor).fill({node.x, node.y, 6, 4}, random_.pick({2, 3, 9}));
    }

    /// Where nearly every cell has the minimum cost, the live search would finish most queries on so small a map.
    void add_terrain_stripes() {
        gridwend::Grid& grid = map_.get_grid(pick_node(map_, random_).floor);
        for (int y = 0; y < grid.height(); y += 3) {
            for (int x = 0; x < grid.width(); ++x) {
                if (grid.at({x, y}) != gridwend::wall) grid.set({x, y}, 3);
            }
        }
    }

    void emplace_index(std::optional<gridwend::SearchIndex>& index) const {
        instance_.visit([&](const auto& map) { index.emplace(map, movement_.options); });
    }

    /// The index's rules of movement, with random values for the other options.
    UnitSpec make_query_unit() {
        UnitSpec unit = make_random_query_unit(random_, map_);
        unit.terrain_costs = movement_.terrain_costs;
        gridwend::Options& options = unit.options;
        options.terrain_costs = movement_.options.terrain_costs;
        options.moves = movement_.options.moves;
        options.diagonal_cost = movement_.options.diagonal_cost;
        options.unit_size = movement_.options.unit_size;
        if (random_.next_bool(0.9)) options.engine = gridwend::Engine::automatic;
        if (options.max_expansions != SIZE_MAX) options.max_expansions *= 8;
        return unit;
    }

    /// Runs a whole query if `slice_work` is 0.
    template <class Callback>
    QueryResult run(const gridwend::SearchIndex& index, const Query& query, const UnitSpec& unit,
                    std::size_t slice_work, const Callback& between_slices) {
        const auto run_on = [&]<class MapNode>(const gridwend::BasicPath<MapNode>& sliced_path, auto convert,
                                               auto... rule) {
            std::vector<MapNode> goals;
            for (const Node goal : query.goals) goals.push_back(convert(goal));
            gridwend::BasicPath<MapNode> whole_path;
            if (slice_work == 0) {
                finder_.find_nearest(index, convert(query.start), goals, whole_path, unit.options, rule...);
            } else {
                gridwend::Outcome outcome =
                    finder_.start_nearest(index, convert(query.start), goals, unit.options, rule...);
                for (; outcome == gridwend::Outcome::searching; outcome = finder_.advance(slice_work)) between_slices();
            }
            const gridwend::BasicPath<MapNode>& path = slice_work == 0 ? whole_path : sliced_path;
            return QueryResult{
                path.outcome(),        to_nodes(path), path.cost(), path.goal_index(), finder_.stats().expansions,
                finder_.stats().engine};
        };
        const auto run_with = [&](auto... rule) {
            if (map_.is_layered) return run_on(finder_.floor_path(), [](Node node) { return node; }, rule...);
            return run_on(finder_.path(), [](Node node) { return to_cell(node); }, rule...);
        };
        return unit.rule ? run_with(RuleAdapter{&unit.rule}) : run_with();
    }

    MapSpec map_;
    Random& random_;
    UnitSpec movement_;
    MapInstance instance_{map_};
    std::optional<gridwend::SearchIndex> index_;
    gridwend::Pathfinder finder_;
    bool is_uniform_ = false;
    int indexed_count_ = 0;
};

}  // namespace support
