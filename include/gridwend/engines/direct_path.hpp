// The path with at most one turn, which answers most short queries without a search.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "../cell.hpp"
#include "../core/heuristics.hpp"
#include "canonical_ordering.hpp"
#include "path_expansion.hpp"

namespace gridwend::detail {

/// Whether every step of the run is legal. The map has one terrain.
GRIDWEND_NOINLINE inline bool is_legal_run(const DefaultMovementModel& model, Cell cell, Run run) {
    if (!is_diagonal(run.direction)) {
        const std::size_t entry = model.get_layout().get_position(run.direction, cell.x, cell.y) + 1;
        return model.get_storage().get_jump_points().are_open(entry, static_cast<unsigned>(run.step_count));
    }
    const std::uint8_t* neighbours = model.get_storage().get_neighbour_masks() + model.get_index(cell);
    const unsigned mask = to_direction_mask(run.direction);
    const std::ptrdiff_t offset = model.get_layout().offsets[run.direction];
    for (; run.step_count > 0; --run.step_count, neighbours += offset) {
        if ((model.get_legal_steps(*neighbours) & mask) == 0) return false;
    }
    return true;
}

/// Whether every step of the run is legal, and costs what it would in `free_space`.
template <AnyMovementModel Model>
GRIDWEND_NOINLINE bool is_clear(const Model& model, Cell cell, unsigned direction, int step_count,
                                const AxisMetric& free_space) {
    const Cost min_cost = free_space.per_longer + (is_diagonal(direction) ? free_space.per_shorter : 0);
    while (step_count > 0) {
        const auto edges = model.get_out_edges(cell);
        if (!has_direction(edges.directions, direction) || edges(direction) != min_cost) return false;
        int stride = 1;
        if (!is_diagonal(direction) && model.get_unit_size() == 1) {
            // Nothing changes before the next stop.
            const std::size_t entry = model.get_layout().get_position(direction, cell.x, cell.y) + 1;
            stride = max_value(1, static_cast<int>(model.get_storage().get_jump_points().get_stop_distance(entry)));
        }
        step_count -= stride;
        cell = offset_cell(cell, direction, stride);
    }
    return true;
}

/// Whether the two runs, in that order, are an optimal path from `start`.
template <AnyMovementModel Model>
GRIDWEND_INLINE bool is_clear(const Model& model, Cell start, Run first, Run second, const AxisMetric& free_space) {
    // The second is usually straight, which is faster to rule out.
    const Cell turn = offset_cell(start, first.direction, first.step_count);
    if constexpr (std::same_as<Model, DefaultMovementModel>) {
        if (model.get_storage().is_uniform())
            return is_legal_run(model, turn, second) && is_legal_run(model, start, first);
    }
    return model.is_traversable(turn) && is_clear(model, turn, second.direction, second.step_count, free_space) &&
           is_clear(model, start, first.direction, first.step_count, free_space);
}

/// Among the cells within a radius of `box`, one that is cheapest to reach across free space.
GRIDWEND_COLD inline Cell find_cheapest_within(Cell start, const Box& box, std::uint64_t radius_squared,
                                               AxisMetric free_space) {
    const Cell centre{min_value(max_value(start.x, box.low.x), box.high.x),
                      min_value(max_value(start.y, box.low.y), box.high.y)};
    const auto radius = static_cast<int>(floor_sqrt(radius_squared));
    const int max_dy = min_value(radius, abs_value(start.y - centre.y));
    Cell best = centre;
    for (int dy = 0, dx = min_value(radius, abs_value(start.x - centre.x)); dy <= max_dy; ++dy) {
        while (get_squared_length(dx, dy) > radius_squared) --dx;
        const Cell cell{centre.x + dx * sign(start.x - centre.x), centre.y + dy * sign(start.y - centre.y)};
        if (free_space.get_cost_between(start, cell) < free_space.get_cost_between(start, best)) best = cell;
    }
    return best;
}

/// Lists the cells of a path with at most one turn, if one costs no more than `free_space` gives.
GRIDWEND_NOINLINE inline bool write_direct_path(const MovementModel& model, Cell start, Cell end, AxisMetric free_space,
                                                Buffer<Cell>& cells) {
    const DefaultMovementModel default_model = model.to_default_model();
    auto [first, second] = make_canonical_segment(model.get_moves(), start, end);
    for (int attempt = 0; attempt < 2; ++attempt, std::swap(first, second)) {
        if (model.is_default() ? is_clear(default_model, start, first, second, free_space)
                               : is_clear(model, start, first, second, free_space)) {
            write_runs(start, first, second, cells);
            return true;
        }
    }
    return false;
}

}  // namespace gridwend::detail
