// Straight moves between two cell centres of one floor, on squares and on hexes.
#pragma once

#include <concepts>

#include "../../spaces/line_walk.hpp"
#include "../../spaces/step_rule.hpp"
#include "clearance.hpp"
#include "fixed_point.hpp"

namespace gridwend::detail {

/// The maximum cell cost on the line, or `infinite_cost` if a step of it is illegal, or if the rule adds more than
/// `max_extra_cost` to one. On hexes, `rounds_up` picks the side where the line runs along an edge.
template <class Geometry, StepRule<Cell> Rule>
Cost get_max_cost_on_side(const FloorTopology<Geometry>& floor, Cell from, Cell to, bool rounds_up, Rule& rule,
                          Cost max_extra_cost) {
    const MovementModel& model = floor.get_model();
    const auto get_cost = [&](Cell cell) GRIDWEND_INLINE_LAMBDA {
        if (model.get_unit_size() != 1) return floor.get_cell_cost(cell);
        return model.get_terrain_cost(static_cast<std::uint8_t>(floor.get_grid().at(cell)));
    };
    const auto is_allowed = [&](Cell a, Cell b, unsigned direction) GRIDWEND_INLINE_LAMBDA {
        return get_extra_cost(floor, rule, a, b, direction) <= max_extra_cost;
    };
    const auto may_cross_corner = [&](Cell cell, Cell next, unsigned diagonal) {
        int open_side_count = 0;
        for (const unsigned direction : {get_first_side(diagonal), get_second_side(diagonal)}) {
            const Cell side = floor.get_adjacent(cell, direction);
            // A unit without diagonal steps must be able to take both detours.
            open_side_count += static_cast<int>(
                get_cost(side) != infinite_cost &&
                (model.get_moves() != Moves::four || (is_allowed(cell, side, east) && is_allowed(side, next, east))));
        }
        if (model.get_moves() == Moves::four) return open_side_count == 2;
        const int required_count = model.get_moves() == Moves::eight               ? 2
                                   : model.get_moves() == Moves::eight_cut_corners ? 1
                                                                                   : 0;
        return open_side_count >= required_count && is_allowed(cell, next, diagonal);
    };
    Cost max_cost = get_cost(from);
    const auto take_step = [&](Cell cell, unsigned direction) GRIDWEND_INLINE_LAMBDA {
        const Cell next = floor.get_adjacent(cell, direction);
        max_cost = max_value(max_cost, get_cost(next));
        return max_cost != infinite_cost &&
               (is_diagonal(direction) ? may_cross_corner(cell, next, direction) : is_allowed(cell, next, direction));
    };
    return walk_line(floor.get_geometry(), from, to, rounds_up, take_step) ? max_cost : infinite_cost;
}

/// The same for the better side. Both cells are on the floor.
template <class Geometry, StepRule<Cell> Rule>
Cost get_max_cost_on_line(const FloorTopology<Geometry>& floor, Cell from, Cell to, Rule& rule, Cost max_extra_cost) {
    const Cost cost = get_max_cost_on_side(floor, from, to, false, rule, max_extra_cost);
    if (!floor.get_geometry().is_hex()) return cost;
    return min_value(cost, get_max_cost_on_side(floor, from, to, true, rule, max_extra_cost));
}

/// Half the long diagonal of a hexagon whose neighbours are 1 apart, rounded down to an even number.
inline constexpr Fixed hex_circumradius = 36950;

/// The position of a hexagon's centre, for an offset in axial coordinates.
constexpr FixedPoint get_hex_centre(Cell axial) {
    return {axial.x * fixed_one + axial.y * (fixed_one / 2), axial.y * (hex_circumradius * 3 / 2)};
}

/// For a line of a hex floor that is not blocked: whether a disc of at most half a cell's radius stays off every
/// hexagon beside it that is blocked, or that the rule keeps the unit from entering.
template <StepRule<Cell> Rule>
bool has_hex_clearance(const PlanarTopology& floor, Cell from, Cell to, Fixed radius, Rule& rule) {
    const PlanarGeometry& geometry = floor.get_geometry();
    const Cell origin = geometry.to_axial(from);
    const auto get_centre = [&](Cell cell) {
        const Cell axial = geometry.to_axial(cell);
        return get_hex_centre({axial.x - origin.x, axial.y - origin.y});
    };
    // The vertices are rounded, and a disc may touch them.
    const Capsule capsule{{0, 0}, get_centre(geometry.get_nearest_image(from, to)), max_value<Fixed>(radius - 1, 0)};
    const auto overlaps_hexagon = [&](FixedPoint centre) {
        constexpr Fixed dx = fixed_one / 2;
        constexpr Fixed dy = hex_circumradius / 2;
        for (const FixedPoint offset :
             {FixedPoint{0, 2 * dy}, {dx, dy}, {dx, -dy}, {0, -2 * dy}, {-dx, -dy}, {-dx, dy}}) {
            if (overlaps_box(capsule, centre + offset, centre + offset)) return true;
        }
        return false;
    };
    Cell unrolled = from;
    return walk_line(geometry, from, to, false, [&](Cell cell, unsigned step_direction) {
        for (unsigned mask = geometry.get_direction_mask(cell); mask != 0; mask &= mask - 1) {
            const unsigned direction = find_lowest_bit(mask);
            const Cell next = floor.get_adjacent(cell, direction);
            const FixedPoint centre = get_centre(offset_cell(unrolled, direction));
            // Every hexagon that the disc overlaps is ahead of a cell of the line.
            if (get_dot_product(centre - get_centre(unrolled), capsule.to) < 0) continue;
            const bool is_blocked =
                !floor.is_traversable(next) ||
                (floor.is_traversable(cell) && get_extra_cost(floor, rule, cell, next, direction) == infinite_cost);
            if (is_blocked && overlaps_hexagon(centre)) return false;
        }
        unrolled = offset_cell(unrolled, step_direction);
        return true;
    });
}

}  // namespace gridwend::detail
