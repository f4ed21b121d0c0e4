// Lists the cells on which an indexed query may end, since the index's searches take only cells as goals.
#pragma once

#include <concepts>
#include <cstdint>

#include "goal_region.hpp"

namespace gridwend::detail {

/// Visits each position whose footprint may lie within `radius` of `goal` and on which the unit fits. On a short
/// wrapped axis it may visit a position twice.
template <Topology T, std::invocable<Cell> Visitor>
void for_each_position_near(const T& topology, Cell goal, int radius, int extent, const Visitor& visitor) {
    const auto& floor = topology.get_floor(goal);
    const Cell centre = topology.to_floor_cell(goal);
    for (int y = centre.y - radius - extent; y <= centre.y + radius; ++y) {
        for (int x = centre.x - radius - extent; x <= centre.x + radius; ++x) {
            const Cell cell = floor.get_geometry().wrap_cell({x, y});
            if (floor.is_traversable(cell)) visitor(Cell{cell.x, cell.y + (goal.y - centre.y)});
        }
    }
}

/// Replaces `cells` with the positions within `reach` of a goal on which the unit fits. `region` holds the goals if
/// `reach` requires line of sight.
template <Topology T>
void list_goal_cells(const T& topology, GoalRegion<T>& region, ListView<typename T::Node> goals, const GoalReach& reach,
                     Buffer<Cell>& cells) {
    const auto radius = static_cast<int>(floor_sqrt(reach.radius_squared));
    cells.clear();
    for (const auto& goal : goals) {
        if (!topology.contains(goal)) continue;
        const Cell goal_cell = topology.to_cell(goal);
        if (reach.is_exact()) {
            if (topology.is_traversable(goal_cell)) cells.push_back(goal_cell);
            continue;
        }
        const auto geometry = topology.get_floor(goal_cell).get_geometry();
        const Box footprints = Box{{goal.x, goal.y}, {goal.x, goal.y}}.dilate(reach.extent, 0);
        for_each_position_near(topology, goal_cell, radius, reach.extent, [&](Cell cell) {
            if (get_distance_squared(geometry, topology.to_floor_cell(cell), footprints) <= reach.radius_squared &&
                (!reach.requires_line_of_sight || region.satisfies_request(cell)))
                cells.push_back(cell);
        });
    }
}

/// Replaces `cells` with the positions nearest to a goal among those that `is_candidate` accepts: the ends of a partial
/// path. Returns false if it would have to examine more than `max_cell_count` cells.
template <Topology T, std::predicate<Cell> Predicate>
bool list_nearest_cells(const T& topology, GoalRegion<T>& region, ListView<typename T::Node> goals,
                        std::uint64_t max_cell_count, const Predicate& is_candidate, Buffer<Cell>& cells) {
    const int extent = topology.get_unit_size() - 1;
    for (int radius = 2;; radius *= 2) {
        const std::uint64_t side = static_cast<unsigned>(2 * radius + 1 + extent);
        if (goals.size() * side * side > max_cell_count) return false;
        std::uint64_t min_distance_squared = get_squared_length(radius, 0);
        cells.clear();
        for (const auto& goal : goals) {
            if (!topology.contains(goal)) continue;
            for_each_position_near(topology, topology.to_cell(goal), radius, extent, [&](Cell cell) {
                if (!is_candidate(cell)) return;
                const std::uint64_t distance_squared = region.get_distance_squared(cell);
                if (distance_squared < min_distance_squared) cells.clear();
                min_distance_squared = min_value(min_distance_squared, distance_squared);
                if (distance_squared == min_distance_squared) cells.push_back(cell);
            });
        }
        if (!cells.empty()) return true;
    }
}

}  // namespace gridwend::detail
