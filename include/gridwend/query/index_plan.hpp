// Decides between the index and the live search for one query. Every function here is pure.
//
// Unless the live search is sure to be the slower, it goes first, for a multiple of the index's estimated time. If it
// has not finished by then, the index adds only a fraction. The estimates are in nanoseconds on a desktop CPU, but only
// their ratios matter. The benchmark topic `index_overhead` checks them.
#pragma once

#include <cstddef>
#include <cstdint>

#include "../accelerators/overlay/search_endpoints.hpp"
#include "goal_region.hpp"
#include "index_selection.hpp"

namespace gridwend::detail {

/// Whether the options leave the choice of engine to the index.
inline bool allows_index(const Options& options, bool has_rule) {
    constexpr double greedy_weight = 3;
    if (options.engine != Engine::automatic || options.heuristic != Heuristic::automatic) return false;
    if (options.heuristic_weight >= greedy_weight) return false;
    // The live search may have to follow, and then needs the whole budget.
    return options.max_expansions == SIZE_MAX || (!has_rule && !options.allow_partial);
}

/// Planning takes about as long as two expansions, so after this many it adds under a tenth.
inline constexpr std::size_t short_query_work = 24;

/// The work that the live search does before the query is planned. Only a query for one distant goal, with no cost
/// limit that might end it at once, is planned first.
template <class Node>
GRIDWEND_INLINE std::size_t get_first_slice_work(const MapSummary& map, Node start, ListView<Node> goals,
                                                 const Options& options) {
    const auto is_near = [&](int a, int b) {
        return static_cast<unsigned>(a) - static_cast<unsigned>(b) + map.near_distance <= 2 * map.near_distance;
    };
    const bool may_be_short = goals.size() != 1 || (is_near(start.x, goals[0].x) && is_near(start.y, goals[0].y)) ||
                              !is_unbounded(options.max_cost);
    return may_be_short ? short_query_work : 0;
}

/// What the choice between the live search and the index depends on.
struct QueryExtent {
    std::uint64_t goal_count = 1;
    /// The side of the square around each goal that the index's set-up examines.
    std::uint64_t goal_side = 1;
    /// About how far the live search gets from the start, in cells.
    std::uint64_t distance = 0;
    bool has_cost_limit = false;
    bool has_budget = false;
    bool has_rule = false;
    bool is_square = false;
    bool jumps = false;

    std::uint64_t count_goal_cells() const { return goal_count * goal_side * goal_side; }
};

template <Topology T>
std::uint64_t estimate_search_distance(const T& topology, Cell start, ListView<typename T::Node> goals,
                                       std::uint64_t radius, Cost max_cost) {
    // A goal on another floor counts as across the start's floor.
    const Cell floor_size = topology.get_floor(start).get_extent();
    std::uint64_t distance_squared = get_squared_length(floor_size.x, floor_size.y);
    for (const auto& goal : goals) {
        if (!topology.contains(goal)) continue;
        distance_squared = min_value(distance_squared, topology.get_distance_squared(start, topology.to_cell(goal)));
    }
    const std::uint64_t distance = max_value(floor_sqrt(distance_squared), radius) - radius;
    if (T::is_layered || max_cost >= cost_ceiling) return distance;
    // A* stays within an ellipse, which is narrow if the limit is little above the heuristic.
    const Cost max_steps = max_cost / max_value<Cost>(topology.get_floor(start).get_model().get_min_cost(), 1);
    return min_value(distance, max_value(max_steps, distance) - distance);
}

/// The time of one unit of the live search's work.
inline std::uint64_t estimate_expansion_time(const QueryExtent& query) {
    constexpr std::uint64_t astar_time = 40, jump_time = 90;
    // The heuristic descends the goals' k-d tree, or the search runs the general loop.
    constexpr std::uint64_t tree_factor = 5, general_factor = 2;
    const bool is_plain = query.is_square && query.count_goal_cells() == 1;
    const std::uint64_t factor = query.goal_count > GoalKdTree::leaf_size ? tree_factor : is_plain ? 1 : general_factor;
    return factor * (query.jumps ? jump_time : astar_time);
}

/// After this many times its own time, the index adds a tenth at most.
inline constexpr std::uint64_t safe_time_factor = 10;
/// A lower factor, for where a live search that is not short is mostly many times longer than the index's.
inline constexpr std::uint64_t heavy_tail_time_factor = 5;
inline constexpr std::uint64_t unlimited_time = UINT64_MAX;

// These two return the time that the live search may take before the index takes over.

inline std::uint64_t get_live_time_before_overlay(const MapSummary& map, const QueryExtent& query) {
    constexpr std::uint64_t tile_time = 2700, goal_cell_time = 15, path_step_time = 150;
    // Where the goal tiles are too many to search at the start, the search reaches about this many.
    constexpr std::uint64_t reached_tile_count = 3;
    constexpr auto pitch = static_cast<std::uint64_t>(overlay::tile_pitch);
    // Without landmarks, or with a rule that may waste its path, the overlay pays only where it gains most.
    if ((query.has_budget || query.has_rule) && (query.jumps || map.has_tight_heuristic)) return unlimited_time;
    const std::uint64_t span = pitch + query.goal_side;
    const std::uint64_t goal_tile_count = query.goal_count * span * span / (pitch * pitch);
    const std::uint64_t tile_count =
        goal_tile_count <= overlay::max_eager_goal_tile_count ? goal_tile_count : reached_tile_count;
    const std::uint64_t setup_time = tile_time * (1 + tile_count) + goal_cell_time * query.count_goal_cells();
    const std::uint64_t index_time = setup_time + path_step_time * query.distance;
    // In a maze even a near goal takes a long path.
    constexpr std::uint64_t detour_time = 128 * path_step_time;
    if (query.has_rule) return safe_time_factor * max_value(index_time, setup_time + detour_time);

    // A* expands about the square of the distance with a loose heuristic, and jump point search a share of that which
    // is inverse to the length of a scan. Among dense obstacles each expands a fixed share, and less for a choice of
    // goals.
    constexpr std::uint64_t jump_divisor = 4, dense_divisor = 4, goal_choice_divisor = 6;
    const bool is_one_cell = query.count_goal_cells() == 1;
    std::uint64_t divisor = query.jumps ? jump_divisor : 1;
    if (!map.has_tight_heuristic) {
        divisor *= query.jumps ? map.scan_length : 1;
    } else {
        divisor *= !map.has_dense_obstacles ? 0 : dense_divisor * (is_one_cell ? 1 : goal_choice_divisor);
    }
    const std::uint64_t area_time = query.distance * query.distance * estimate_expansion_time(query);
    if (divisor != 0 && area_time > 2 * divisor * index_time) {
        // A cost limit, or a goal that is easier to reach than the nearest, may still end the live search early.
        return query.has_cost_limit ? heavy_tail_time_factor * setup_time : is_one_cell ? 0 : setup_time;
    }
    // The longer its scans, the further jump point search keeps up with the overlay.
    if (query.jumps) return max_value(5 * map.scan_length / 8, heavy_tail_time_factor) * index_time;
    return (map.has_tight_heuristic ? heavy_tail_time_factor : safe_time_factor) * index_time;
}

inline std::uint64_t get_live_time_before_jump_graph(const MapSummary& map, const QueryExtent& query) {
    constexpr std::uint64_t start_time = 700, goal_time = 200, goal_cell_time = 40, path_step_time = 20;
    // In a maze of narrow corridors a path is several times longer than the distance.
    constexpr std::uint64_t maze_factor = 4, max_narrow_scan_length = 4;
    // Scattered goals weaken the landmarks' bounds, and each is tested from each corner. That pays only in corridors.
    constexpr std::uint64_t max_goal_count = 24, max_goal_side = 11;
    // Up to this side, the cells around a goal add little to a distant query.
    constexpr std::uint64_t max_small_goal_side = 3;
    if (query.has_budget || query.has_rule) return unlimited_time;
    if ((query.goal_count > max_goal_count || query.goal_side > max_goal_side) && !map.has_dense_obstacles)
        return unlimited_time;
    const bool is_one_cell = query.count_goal_cells() == 1;
    if (query.goal_count == 1 && query.goal_side <= max_small_goal_side && !query.has_cost_limit &&
        query.distance > (is_one_cell ? 1 : 2) * get_jump_graph_distance(map.scan_length))
        return 0;
    const std::uint64_t index_time = start_time + (goal_time + map.scan_length * map.scan_length) * query.goal_count +
                                     (goal_cell_time + query.distance) * (query.count_goal_cells() - query.goal_count) +
                                     path_step_time * query.distance * floor_sqrt(query.goal_count);
    return (is_one_cell ? heavy_tail_time_factor : safe_time_factor) *
           (map.scan_length <= max_narrow_scan_length ? maze_factor : 1) * index_time;
}

/// The work that the live search may do before the index takes over, or SIZE_MAX to leave the query to it.
inline std::size_t get_live_work_limit(const MapSummary& map, const QueryExtent& query) {
    // The index lists these cells in one step, which no budget or slice bounds.
    constexpr std::uint64_t max_goal_cell_count = 100'000;
    if (query.goal_side > max_goal_cell_count || query.count_goal_cells() > max_goal_cell_count) return SIZE_MAX;
    const std::uint64_t time = map.structure == IndexStructure::overlay ? get_live_time_before_overlay(map, query)
                                                                        : get_live_time_before_jump_graph(map, query);
    if (time == unlimited_time) return SIZE_MAX;
    return static_cast<std::size_t>(min_value<std::uint64_t>(time / estimate_expansion_time(query), SIZE_MAX));
}

}  // namespace gridwend::detail
