// The positions at which an any-angle path may end: those within the goal radius, and in sight of the goal if required.
#pragma once

#include <array>
#include <concepts>
#include <cstdint>
#include <optional>

#include "../../support/buffer.hpp"
#include "anchor.hpp"
#include "clearance.hpp"
#include "segment_model.hpp"
#include "terrain_view.hpp"

namespace gridwend::detail {

/// The last point from `from` to `to` at which `predicate` holds, by bisection. It is taken to hold at `from`.
template <std::predicate<FixedPoint> Predicate>
FixedPoint find_last_point(FixedPoint from, FixedPoint to, const Predicate& predicate) {
    if (predicate(to)) return to;
    const FixedPoint extent = to - from;
    const Fixed step_count = max_value(get_magnitude(extent.x), get_magnitude(extent.y));
    FixedPoint last = from;
    for (Fixed low = 0, high = step_count; high - low > 1;) {
        const Fixed middle = (low + high) / 2;
        const FixedPoint point = from + FixedPoint{extent.x * middle / step_count, extent.y * middle / step_count};
        const bool holds = predicate(point);
        (holds ? low : high) = middle;
        if (holds) last = point;
    }
    return last;
}

template <AnySegmentModel Segments>
class GoalDisc {
public:
    GRIDWEND_INLINE GoalDisc(const Segments& segments, GridPoint goal, const Options& options)
        : segments_(segments), goal_(to_fixed(goal)) {
        if (is_between(options.goal_radius, 0, 0)) return;
        const double radius = is_between(options.goal_radius, 0, max_radius) ? options.goal_radius : max_radius;
        // As on a grid path, the distance counts from the footprint's outermost cells.
        radius_ = (to_fine_fixed(radius) >> fine_bits) + (options.unit_size - 1) * fixed_one / 2;
        // A point in range of the rounded goal is then in range of the exact one.
        if (radius_ != 0 && get_rounding_error(goal, goal_) != FixedPoint{0, 0}) --radius_;
        requires_sight_ = options.requires_line_of_sight;
    }

    Fixed get_radius() const { return radius_; }
    bool requires_sight() const { return requires_sight_; }

    /// On a wrapped map, the copy of the goal that is nearest to `point`.
    FixedPoint get_goal_near(FixedPoint point) const { return segments_.get_terrain().get_nearest_image(point, goal_); }

    std::int64_t get_squared_distance(FixedPoint point) const {
        const FixedPoint offset = get_goal_near(point) - point;
        return get_dot_product(offset, offset);
    }

    bool is_in_range(FixedPoint point) const { return get_squared_distance(point) <= radius_ * radius_; }

    /// Only walls hide the goal, and its own cell does not.
    bool contains(FixedPoint point) const {
        if (!is_in_range(point)) return false;
        const FixedPoint goal = get_goal_near(point);
        return !requires_sight_ ||
               is_capsule_clear(segments_.get_terrain().get_wall_view(), {goal, point, 0}, get_containing_cell(goal));
    }

    /// The first point in range on the straight line from `point` to the goal.
    FixedPoint get_nearest_in_range(FixedPoint point) const {
        return is_in_range(point) ? point : move_towards(get_goal_near(point), point, radius_);
    }

    /// Three allowed moves that take the unit from `point` towards the range: straight as far as it can go, and then
    /// along the obstacle, parallel to each axis.
    std::array<FixedPoint, 3> approach_from(FixedPoint point) const {
        std::array<FixedPoint, 3> points;
        for (std::size_t i = 0; i < 3; ++i) {
            const FixedPoint goal = get_goal_near(point);
            const FixedPoint target = i == 0               ? get_nearest_in_range(point)
                                      : is_in_range(point) ? point
                                      : i == 1             ? FixedPoint{goal.x, point.y}
                                                           : FixedPoint{point.x, goal.y};
            const auto is_allowed = [&](FixedPoint to) { return to == point || segments_.is_allowed(point, to); };
            // A unit that touches an obstacle cannot move at all, which one test shows.
            const bool is_immobile = point == target || !is_allowed(move_towards(point, target, min_move));
            if (!is_immobile) point = find_last_point(point, target, is_allowed);
            points[i] = point;
        }
        return points;
    }

    /// A point of the disc that one straight move reaches from `point`, among a few at growing distances. The grid
    /// search tests sight of the goal cell's centre, so its end may lie just inside the shadow of the goal point.
    std::optional<FixedPoint> find_sidestep(FixedPoint point) const {
        for (int distance = 1; distance <= max_sidestep; distance *= 2) {
            for (unsigned direction = 0; direction < 8; ++direction) {
                // Straight directions come first, because they are shorter.
                const FixedPoint to = point + get_top_left(offset_cell({0, 0}, (east + direction) % 8, distance));
                if (segments_.is_clear(to, to) && contains(to) && segments_.is_allowed(point, to)) return to;
            }
        }
        return std::nullopt;
    }

    /// A `goal_radius` around `goal_cell` that includes every footprint whose centre is in range.
    double get_covering_radius(Cell goal_cell) const {
        const auto offset = static_cast<Fixed>(get_length(goal_ - get_footprint_centre(goal_cell, 1)) >> fine_bits);
        return to_grid_point(
                   {max_value(radius_ + offset - segments_.get_shape().get_centre_offset(), fixed_one / 2), 0})
            .x;
    }

    /// Lists the footprints from whose centre the unit reaches the disc. A path from outside must cross its rim, so
    /// the interior is listed only where sight is required.
    void list_footprints(Buffer<Cell>& cells) const {
        const auto& terrain = segments_.get_terrain();
        const UnitShape shape = segments_.get_shape();
        const Cell centre = get_nearest_footprint(goal_, shape);
        const int outer_radius = floor_to_cell(radius_) + 3;
        const int inner_radius = requires_sight_ ? 0 : max_value(outer_radius - 6, 0);
        // The offsets that stay on the map, or within one period.
        const auto clip_axis = [&](int coordinate, int length, int period) {
            return period != 0 ? ColumnRange{-(period / 2), (period + 1) / 2}
                               : ColumnRange{-coordinate, length - coordinate};
        };
        const ColumnRange columns = clip_axis(centre.x, terrain.get_layout().width, terrain.get_period().x);
        const ColumnRange rows = clip_axis(centre.y, terrain.get_layout().height, terrain.get_period().y);
        const auto get_half_chord = [](std::int64_t radius, std::int64_t dy) {
            return dy * dy >= radius * radius
                       ? 0
                       : static_cast<int>(floor_sqrt(static_cast<std::uint64_t>(radius * radius - dy * dy)));
        };
        cells.clear();
        for (int dy = max_value(rows.left, -outer_radius); dy < min_value(rows.right, outer_radius); ++dy) {
            const int outer = get_half_chord(outer_radius, dy);
            const int inner = get_half_chord(inner_radius, dy);
            for (int dx = max_value(columns.left, -outer); dx < min_value(columns.right, outer); ++dx) {
                if (abs_value(dx) < inner) dx = inner;
                const Cell cell{centre.x + dx, centre.y + dy};
                if (dx < columns.right && reaches_disc(cell)) cells.push_back(terrain.wrap_cell(cell));
            }
        }
    }

private:
    static constexpr double max_radius = 47000;  // Longer than any grid's diagonal, and its square fits in 64 bits.
    static constexpr int max_sidestep = 32;
    static constexpr Fixed min_move = 64;

    bool reaches_disc(Cell cell) const {
        const int size = segments_.get_shape().footprint_size;
        const FixedPoint centre = get_footprint_centre(cell, size);
        const Fixed reach = radius_ + fixed_one * 3 / 4;  // Each position is this near to some footprint's centre.
        if (get_squared_distance(centre) > reach * reach || !segments_.get_terrain().is_footprint_free(cell, size))
            return false;
        return contains(is_in_range(centre) ? centre : approach_from(centre).back());
    }

    const Segments& segments_;
    FixedPoint goal_;
    Fixed radius_ = 0;
    bool requires_sight_ = false;
};

}  // namespace gridwend::detail
