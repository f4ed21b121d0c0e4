// Exact clearance tests: whether a disc that moves along a segment overlaps a blocked cell.
#pragma once

#include <climits>
#include <concepts>
#include <cstdint>

#include "../../cell.hpp"
#include "fixed_point.hpp"
#include "terrain_view.hpp"

namespace gridwend::detail {

/// The area that a disc sweeps from `from` to `to`, without its boundary. With radius 0 it is the segment.
struct Capsule {
    FixedPoint from;
    FixedPoint to;
    Fixed radius;
};

/// Whether the capsule overlaps the box from `low` to `high`. With radius 0: whether it enters the box's interior.
inline bool overlaps_box(const Capsule& capsule, FixedPoint low, FixedPoint high) {
    const auto [from, to, radius] = capsule;
    const FixedPoint direction = to - from;
    // The corners that lie furthest to each side of the line.
    const FixedPoint left{direction.y < 0 ? low.x : high.x, direction.x < 0 ? high.y : low.y};
    const FixedPoint right = low + (high - left);
    const std::int64_t left_offset = get_cross_product(direction, left - from);
    const std::int64_t right_offset = get_cross_product(direction, right - from);
    const bool line_crosses = left_offset < 0 && right_offset > 0;
    if ((line_crosses || from == to) && max_value(from.x, to.x) > low.x && min_value(from.x, to.x) < high.x &&
        max_value(from.y, to.y) > low.y && min_value(from.y, to.y) < high.y) {
        return true;
    }
    if (radius == 0) return false;

    for (const FixedPoint end : {from, to}) {
        const FixedPoint gap{end.x - clamp_fixed(end.x, low.x, high.x), end.y - clamp_fixed(end.y, low.y, high.y)};
        if (get_dot_product(gap, gap) < radius * radius) return true;
    }
    if (line_crosses) return false;
    // The distance to the box is convex along the line, so it is least at an end or opposite the nearest corner.
    const std::int64_t projection = get_dot_product(direction, (left_offset >= 0 ? left : right) - from);
    const std::int64_t squared_length = get_dot_product(direction, direction);
    const auto offset = static_cast<std::uint64_t>(left_offset >= 0 ? left_offset : -right_offset);
    return projection > 0 && projection < squared_length &&
           is_product_less(offset, offset, static_cast<std::uint64_t>(radius * radius),
                           static_cast<std::uint64_t>(squared_length));
}

/// Calls `predicate(y, first_x, last_x)` for each row, starting at `capsule.from`, with a superset of the cells that
/// the capsule touches, until it returns false. The spans only filter the exact tests, so floating point is safe.
template <std::predicate<int, int, int> Predicate>
GRIDWEND_INLINE bool all_row_spans(const Capsule& capsule, const Predicate& predicate) {
    const auto [from, to, radius] = capsule;
    const int y_step = to.y < from.y ? -1 : 1;
    const int first_y = floor_to_cell(from.y - y_step * (radius + 1));
    const int last_y = floor_to_cell(to.y + y_step * (radius + 1));
    const int left = floor_to_cell(min_value(from.x, to.x) - radius - 1);
    const int right = floor_to_cell(max_value(from.x, to.x) + radius + 1);

    // The capsule lies between two parallel lines. In the middle of a row their midline is at `left + centre`.
    constexpr double scale = 1.0 / fixed_one;
    const double width = right - left;
    double slope = 0;
    double centre = 0;
    double half_span = width;
    if (from.y != to.y) {
        slope = static_cast<double>(to.x - from.x) / static_cast<double>(get_magnitude(to.y - from.y));
        const Fixed middle_y = first_y * fixed_one + fixed_one / 2;
        const auto rise = static_cast<double>((middle_y - from.y) * y_step);
        centre = (static_cast<double>(from.x - left * fixed_one) + rise * slope) * scale;
        const double margin = static_cast<double>(radius + 16) * scale;
        half_span = (slope < 0 ? -slope : slope) * (0.5 + margin) + margin;
    }
    const auto to_column = [&](double x) GRIDWEND_INLINE_LAMBDA {
        return left + static_cast<int>(min_value(max_value(x, 0.0), width));
    };
    for (int y = first_y;; y += y_step, centre += slope) {
        if (!predicate(y, to_column(centre - half_span), to_column(centre + half_span))) return false;
        if (y == last_y) return true;
    }
}

/// For a segment that touches the blocked `cell` without entering it: whether it passes between that cell and
/// another blocked one, through a shared corner or along a shared edge.
template <AnyTerrainView View>
bool passes_between_cells(const View& terrain, FixedPoint from, FixedPoint to, Cell cell) {
    const FixedPoint low = get_top_left(cell);
    const FixedPoint direction = to - from;
    for (const int side_y : {0, 1}) {
        for (const int side_x : {0, 1}) {
            const FixedPoint corner = low + FixedPoint{side_x * fixed_one, side_y * fixed_one};
            if (get_cross_product(direction, corner - from) == 0 && get_dot_product(corner - from, corner - to) <= 0 &&
                terrain.is_blocked({cell.x + 2 * side_x - 1, cell.y + 2 * side_y - 1})) {
                return true;
            }
        }
    }
    const auto overlaps_edge = [](Fixed a, Fixed b, Fixed start) {
        return max_value(a, b) > start && min_value(a, b) < start + fixed_one;
    };
    for (const int side : {0, 1}) {
        if (direction.x == 0 && from.x == low.x + side * fixed_one && overlaps_edge(from.y, to.y, low.y) &&
            terrain.is_blocked({cell.x + 2 * side - 1, cell.y})) {
            return true;
        }
        if (direction.y == 0 && from.y == low.y + side * fixed_one && overlaps_edge(from.x, to.x, low.x) &&
            terrain.is_blocked({cell.x, cell.y + 2 * side - 1})) {
            return true;
        }
    }
    return false;
}

/// Whether any blocked cell of a row from `x`, which is blocked, to `last_x` obstructs the capsule.
template <AnyTerrainView View>
GRIDWEND_NOINLINE bool obstructs_capsule(const View& terrain, const Capsule& capsule, int y, int x, int last_x,
                                         Cell ignored_cell) {
    for (; x <= last_x; x = terrain.find_first_blocked(y, x + 1, last_x)) {
        if (Cell{x, y} == ignored_cell) continue;
        if (overlaps_box(capsule, get_top_left({x, y}), get_top_left({x + 1, y + 1}))) return true;
        if (capsule.radius == 0 && passes_between_cells(terrain, capsule.from, capsule.to, {x, y})) return true;
    }
    return false;
}

/// Whether the capsule stays on the map and overlaps no blocked cell but `ignored_cell`. It may touch one.
template <AnyTerrainView View>
bool is_capsule_clear(const View& terrain, const Capsule& capsule, Cell ignored_cell = {INT_MIN, INT_MIN}) {
    if (!terrain.contains_capsule(capsule.from, capsule.to, capsule.radius)) return false;
    return all_row_spans(capsule, [&](int y, int first_x, int last_x) GRIDWEND_INLINE_LAMBDA {
        const int x = terrain.find_first_blocked(y, first_x, last_x);
        return x > last_x || !obstructs_capsule(terrain, capsule, y, x, last_x, ignored_cell);
    });
}

}  // namespace gridwend::detail
