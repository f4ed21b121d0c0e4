// Shortens a polyline to the point where a goal radius, a budget or a partial path ends it.
#pragma once

#include <cstddef>

#include "goal_disc.hpp"
#include "polyline.hpp"

namespace gridwend::detail {

/// Ends the polyline, whose end is in `disc`, where it enters it, or where a straight line from an earlier vertex does.
template <AnySegmentModel Segments>
void cut_at_goal_disc(const GoalDisc<Segments>& disc, Polyline<Segments>& polyline) {
    // A unit must leave a blocked start, even one that is in range.
    const auto is_end = [&](FixedPoint point) {
        return disc.contains(point) && polyline.get_segments().is_clear(point, point);
    };
    std::size_t inside = 0;
    while (inside + 1 < polyline.size() && !is_end(polyline[inside].point)) ++inside;
    polyline.truncate(inside + 1);
    if (inside == 0) return;

    const FixedPoint old_end = polyline.get_end();
    FixedPoint end = find_last_point(old_end, polyline[inside - 1].point, is_end);
    // At the very edge of a shadow, the smallest error in following the path would hide the goal.
    constexpr Fixed sight_margin = fixed_one / 32;
    if (disc.requires_sight())
        end =
            get_length(old_end - end) >> fine_bits > sight_margin ? move_towards(end, old_end, sight_margin) : old_end;
    if (is_end(end)) polyline.try_replace_tail(inside - 1, end, polyline.get_cost(inside));

    for (std::size_t i = inside; i-- > 0;) {
        end = disc.get_nearest_in_range(polyline[i].point);
        const bool is_shorter = is_end(end) && polyline.try_replace_tail(i, end, polyline.get_cost(i + 1));
        if (!is_shorter && i + 1 < inside) return;
    }
}

/// Keeps the longest prefix that costs at most `max_cost`.
template <AnySegmentModel Segments>
void cut_at_cost(Cost max_cost, Polyline<Segments>& polyline) {
    const Segments& segments = polyline.get_segments();
    // The margin covers the rounding of the start position.
    Cost budget = max_cost - min_value(max_cost, scale_cost(segments.get_terrain().get_max_cost(), 4 << fine_bits));
    std::size_t count = 1;
    for (; count < polyline.size() && polyline[count].cost <= budget; ++count) budget -= polyline[count].cost;
    if (count == polyline.size()) return;
    const FixedPoint from = polyline[count - 1].point;
    const auto is_affordable = [&](FixedPoint to) { return segments.get_cost(from, to, budget) <= budget; };
    const FixedPoint end = find_last_point(from, polyline[count].point, is_affordable);
    polyline.truncate(count);
    polyline.append(end);
}

/// Ends a partial path on the vertex that is nearest to the goal, among those where the unit fits.
template <AnySegmentModel Segments>
void cut_at_nearest_vertex(const GoalDisc<Segments>& disc, Polyline<Segments>& polyline) {
    std::size_t nearest = polyline.size() - 1;
    for (std::size_t i = nearest; i-- > 0;) {
        const FixedPoint point = polyline[i].point;
        if (disc.get_squared_distance(point) <= disc.get_squared_distance(polyline[nearest].point) &&
            polyline.get_segments().is_clear(point, point))
            nearest = i;
    }
    polyline.truncate(nearest + 1);
}

}  // namespace gridwend::detail
