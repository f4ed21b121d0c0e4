// What a query does before it searches: simplifies the map, checks its ends, and tries the direct path.
#pragma once

#include <concepts>
#include <cstddef>
#include <optional>

#include "../engines/direct_path.hpp"
#include "../spaces/remote_zones.hpp"
#include "goal_region.hpp"

namespace gridwend::detail {

/// Whether a line of the grid, from `first` in the direction `straight`, has an open cell.
inline bool has_open_cell(const GridStorage& storage, Cell first, unsigned straight, int length) {
    const std::size_t position = storage.get_layout().get_position(straight, first.x, first.y);
    for (int i = 0; i < length; i += 64) {
        const std::uint64_t open = storage.get_jump_points().get_open_window(position + static_cast<std::size_t>(i));
        if ((open & make_bit_range(0, length - 1 - i)) != 0) return true;
    }
    return false;
}

/// Drops the wrapping of each axis whose seam is walled off, which tightens the heuristic. Distances change with it, so
/// this is only for a query that measures none.
template <MapView View>
GRIDWEND_INLINE View drop_closed_seams(View view, const Options& options) {
    if constexpr (std::same_as<View, PlanarView>) {
        if (!view.wrap || options.allow_partial || options.allow_blocked_start ||
            !is_between(options.goal_radius, 0, 0))
            return view;
        const GridStorage& storage = get_storage(*view.grid);
        const int width = view.grid->width();
        const int height = view.grid->height();
        if (width == 0 || height == 0) return view;
        const bool wraps_x = view.wrap != Wrap::y && has_open_cell(storage, {0, 0}, south, height) &&
                             has_open_cell(storage, {width - 1, 0}, south, height);
        const bool wraps_y = view.wrap != Wrap::x && has_open_cell(storage, {0, 0}, east, width) &&
                             has_open_cell(storage, {0, height - 1}, east, width);
        view.wrap = wraps_x && wraps_y ? Wrap::both
                    : wraps_x          ? Wrap::x
                    : wraps_y          ? std::optional(Wrap::y)
                                       : std::nullopt;
    }
    return view;
}

template <Topology T>
GRIDWEND_INLINE bool has_goal_on_map(const T& topology, ListView<typename T::Node> goals) {
    for (const auto& goal : goals) {
        if (topology.contains(goal)) return true;
    }
    return false;
}

template <Topology T>
GRIDWEND_INLINE bool has_traversable_goal(const T& topology, ListView<Cell> goals) {
    for (const Cell goal : goals) {
        if (topology.is_traversable(goal)) return true;
    }
    return false;
}

/// If the goal that is cheapest across free space can be reached at that cost, with at most one turn and within
/// `cost_limit`, lists the cells and returns the cost. Otherwise returns `infinite_cost`.
template <Topology T>
GRIDWEND_INLINE Cost find_direct_path(const T& topology, Cell start, ListView<typename T::Node> goals,
                                      const GoalReach& reach, Cost cost_limit, Buffer<Cell>& cells) {
    if (reach.requires_line_of_sight) return infinite_cost;
    const auto& floor = topology.get_floor(start);
    const MovementModel& model = floor.get_model();
    const AxisMetric metric = model.get_free_space_metric();
    const Cell from = topology.to_floor_cell(start);
    Cell end{};
    Cost cost = infinite_cost;
    for (const auto& goal : goals) {
        if (!topology.contains(goal)) continue;
        Cell cell{goal.x, goal.y};
        if (!reach.is_exact())
            cell = find_cheapest_within(from, Box{cell, cell}.dilate(reach.extent, 0), reach.radius_squared, metric);
        if (const Cost goal_cost = metric.get_cost_between(from, cell); goal_cost < cost) cost = goal_cost, end = cell;
    }
    if (cost > cost_limit) return infinite_cost;
    if constexpr (!T::is_square) {
        // A seam or a portal may offer a shortcut.
        if (goals.size() != 1 || !reach.is_exact() || !model.is_traversable(from)) return infinite_cost;
        const Cell goal = topology.to_cell(goals[0]);
        if (topology.get_floor_index(goal) != topology.get_floor_index(start) ||
            topology.get_lower_bound(start, goal) < cost)
            return infinite_cost;
    }
    if (!write_direct_path(model, from, end, metric, cells)) return infinite_cost;
    if constexpr (T::is_layered) {
        for (Cell& cell : cells) cell.y += get_floor_offset(topology, start);
    }
    return cost;
}

}  // namespace gridwend::detail
