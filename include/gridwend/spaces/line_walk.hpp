// Walks the cells of a straight line between two cell centres, on squares and on hexes.
#pragma once

#include <concepts>

#include "../cell.hpp"
#include "floor_topology.hpp"

namespace gridwend::detail {

/// Calls `visitor(cell, direction)` for each step of the line, with the cell that the step leaves, until it returns
/// false. Returns whether the line was completed. The line takes the shorter direction around a wrapped axis.
///
/// On squares it enters every cell that the segment crosses, and steps diagonally only exactly through a corner. On
/// hexes, `rounds_up` picks the side where the segment runs along an edge.
template <class Geometry, std::predicate<Cell, unsigned> Visitor>
bool walk_line(const Geometry& geometry, Cell from, Cell to, bool rounds_up, const Visitor& visitor) {
    Cell axial = geometry.to_axial(from);
    const Cell end = geometry.to_axial(geometry.get_nearest_image(from, to));
    const Cell heading{sign(end.x - axial.x), sign(end.y - axial.y)};
    const int dx = abs_value(end.x - axial.x);
    const int dy = abs_value(end.y - axial.y);
    const auto take_step = [&](Cell step) {
        const Cell cell = geometry.from_axial(axial);
        axial = {axial.x + step.x, axial.y + step.y};
        const Cell next = geometry.from_axial(axial);
        return visitor(geometry.wrap_cell(cell), to_direction(next.x - cell.x, next.y - cell.y));
    };
    if (geometry.is_hex()) {
        // The line interleaves two adjacent hex directions evenly.
        const bool is_oblique = heading.x * heading.y < 0;
        const Cell first = is_oblique && dx < dy ? Cell{0, heading.y} : Cell{heading.x, 0};
        const Cell second = is_oblique ? heading : Cell{0, heading.y};
        const int second_count = is_oblique ? min_value(dx, dy) : dy;
        const int step_count = is_oblique ? max_value(dx, dy) : dx + dy;
        for (int error = step_count - (rounds_up ? 0 : 1); axial != end;) {
            error += 2 * second_count;
            const bool takes_second = error >= 2 * step_count;
            if (takes_second) error -= 2 * step_count;
            if (!take_step(takes_second ? second : first)) return false;
        }
        return true;
    }
    // Negative where the segment next crosses a column's edge, positive for a row's, and zero at a corner.
    for (int error = dy - dx; axial != end;) {
        const Cell step{error <= 0 ? heading.x : 0, error >= 0 ? heading.y : 0};
        error += 2 * (abs_value(step.x) * dy - abs_value(step.y) * dx);
        if (!take_step(step)) return false;
    }
    return true;
}

/// Whether no wall lies between two cells of a floor. The cells themselves may be walls. Sight does not pass between
/// two walls that meet at a corner.
template <class Geometry>
bool is_visible(const FloorTopology<Geometry>& floor, Cell from, Cell to) {
    const bool is_hex = floor.get_geometry().is_hex();
    const auto is_wall = [&](Cell cell, unsigned d) {
        return floor.get_grid().at(floor.get_adjacent(cell, d)) == wall;
    };
    const auto is_clear = [&](Cell cell, unsigned d) {
        if (!is_hex && is_diagonal(d) && is_wall(cell, get_first_side(d)) && is_wall(cell, get_second_side(d)))
            return false;
        return !is_wall(cell, d) || floor.get_adjacent(cell, d) == to;
    };
    for (int side = 0; side < (is_hex ? 2 : 1); ++side) {
        if (walk_line(floor.get_geometry(), from, to, side != 0, is_clear)) return true;
    }
    return false;
}

}  // namespace gridwend::detail
