// Connects a position between cell centres to a node of the grid search.
#pragma once

#include <optional>

#include "../../cell.hpp"
#include "fixed_point.hpp"
#include "segment_model.hpp"

namespace gridwend::detail {

/// The unit can move from `position` through `bend` to `entry`, where its bounding square is inside the footprint
/// whose top-left cell is `cell`. Any of the three points may coincide.
struct Anchor {
    FixedPoint position;
    FixedPoint bend;
    FixedPoint entry;
    Cell cell;
};

/// The top-left cell of the footprint whose centre is nearest to `position`.
GRIDWEND_INLINE Cell get_nearest_footprint(FixedPoint position, UnitShape shape) {
    return get_containing_cell(position - FixedPoint{shape.get_centre_offset(), shape.get_centre_offset()});
}

/// A straight connection, which is not tested for clearance.
GRIDWEND_INLINE Anchor make_anchor(FixedPoint position, Cell cell, UnitShape shape) {
    const FixedPoint low = get_top_left(cell);
    const Fixed side = shape.footprint_size * fixed_one;
    const FixedPoint entry{clamp_fixed(position.x, low.x + shape.radius, low.x + side - shape.radius),
                           clamp_fixed(position.y, low.y + shape.radius, low.y + side - shape.radius)};
    return {position, entry, entry, cell};
}

/// A fast sufficient test for clearance: whether the unit's bounding square lies within a free footprint.
template <AnySegmentModel Segments>
GRIDWEND_INLINE bool is_inside_free_footprint(const Segments& segments, const Anchor& anchor) {
    const UnitShape shape = segments.get_shape();
    return anchor.entry == anchor.position && (shape.radius != 0 || anchor.position != get_top_left(anchor.cell)) &&
           segments.get_terrain().is_footprint_free(anchor.cell, shape.footprint_size);
}

/// Returns `position` if the unit fits there, or else a point at most two coordinates off on each axis where it
/// does. That absorbs rounding, for a unit that touches a wall.
template <AnySegmentModel Segments>
std::optional<FixedPoint> find_clear_position(const Segments& segments, FixedPoint position) {
    const UnitShape shape = segments.get_shape();
    if (is_inside_free_footprint(segments, make_anchor(position, get_nearest_footprint(position, shape), shape)))
        return position;
    for (const Fixed dy : {0, 2, -2}) {
        for (const Fixed dx : {0, 2, -2}) {
            const FixedPoint moved = position + FixedPoint{dx, dy};
            // A point on the corner that two walls share belongs to the cell below it and to its right.
            if (shape.radius == 0 && (dx == 0) != (dy == 0)) continue;
            if (segments.is_clear(moved, moved)) return moved;
        }
    }
    return std::nullopt;
}

/// Whether the unit can move straight between two positions, with the tolerance of `find_clear_position`.
template <AnySegmentModel Segments>
bool is_move_allowed(const Segments& segments, FixedPoint from, FixedPoint to) {
    if (segments.is_allowed(from, to)) return true;
    const std::optional<FixedPoint> start = find_clear_position(segments, from);
    const std::optional<FixedPoint> end = start ? find_clear_position(segments, to) : std::nullopt;
    return end && (*start != from || *end != to) && segments.is_allowed(*start, *end);
}

/// Connects a position where the unit fits to the footprint at `cell`, directly or by two axis-parallel moves.
template <AnySegmentModel Segments>
std::optional<Anchor> connect_to_footprint(const Segments& segments, FixedPoint position, Cell cell) {
    if (!segments.get_terrain().is_footprint_free(cell, segments.get_shape().footprint_size)) return std::nullopt;
    const FixedPoint entry = make_anchor(position, cell, segments.get_shape()).entry;
    for (const FixedPoint bend : {entry, {entry.x, position.y}, {position.x, entry.y}}) {
        if (segments.is_clear(position, bend) && segments.is_clear(bend, entry))
            return Anchor{position, bend, entry, cell};
    }
    return std::nullopt;
}

/// Tries the nearest footprint, which suffices for a unit of one cell. A larger disc also fits in diagonal gaps that
/// its footprint does not, so the footprints around it are tried too.
template <AnySegmentModel Segments>
GRIDWEND_NOINLINE std::optional<Anchor> connect_to_grid(const Segments& segments, FixedPoint position) {
    const UnitShape shape = segments.get_shape();
    const Cell nearest = get_nearest_footprint(position, shape);
    std::optional<Anchor> best = connect_to_footprint(segments, position, nearest);
    const auto get_squared_distance = [&](const Anchor& anchor) {
        return get_dot_product(anchor.entry - position, anchor.entry - position);
    };
    const int range = best ? -1 : 1 + shape.footprint_size / 2;
    for (int y = nearest.y - range; y <= nearest.y + range; ++y) {
        for (int x = nearest.x - range; x <= nearest.x + range; ++x) {
            if (best && get_squared_distance(make_anchor(position, {x, y}, shape)) >= get_squared_distance(*best))
                continue;
            if (const std::optional<Anchor> anchor = connect_to_footprint(segments, position, {x, y})) best = anchor;
        }
    }
    return best;
}

/// Empty if the unit does not fit at `position`, or no footprint around it is free.
template <AnySegmentModel Segments>
GRIDWEND_INLINE std::optional<Anchor> find_anchor(const Segments& segments, FixedPoint position) {
    const UnitShape shape = segments.get_shape();
    const Anchor anchor = make_anchor(position, get_nearest_footprint(position, shape), shape);
    if (is_inside_free_footprint(segments, anchor)) return anchor;
    const std::optional<FixedPoint> clear_position = find_clear_position(segments, position);
    return clear_position ? connect_to_grid(segments, *clear_position) : std::nullopt;
}

}  // namespace gridwend::detail
