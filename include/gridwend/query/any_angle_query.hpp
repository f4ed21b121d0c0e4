// One any-angle query: a grid search finds the route, and string pulling turns it into straight segments.
#pragma once

#include <cstddef>
#include <optional>

#include "../engines/any_angle/anchor.hpp"
#include "../engines/any_angle/goal_disc.hpp"
#include "../engines/any_angle/path_converter.hpp"
#include "../engines/any_angle/path_ending.hpp"
#include "../engines/any_angle/polyline.hpp"
#include "../grid_point.hpp"
#include "../options.hpp"
#include "../path.hpp"
#include "any_angle_resources.hpp"

namespace gridwend::detail {

template <AnySegmentModel Segments>
class AnyAngleQuery {
public:
    /// `start` and `goal` are on the map.
    GRIDWEND_INLINE AnyAngleQuery(const Segments& segments, GridPoint start, GridPoint goal, const Options& options,
                                  RouteSearch search, AnyAngleScratch& scratch)
        : segments_(segments),
          options_(options),
          search_(search),
          scratch_(scratch),
          polyline_(segments, scratch.vertices),
          start_(start),
          goal_(goal),
          goal_disc_(segments, goal, options) {}

    Outcome run(BasicPath<GridPoint>& path) {
        Outcome outcome = find_polyline();
        if (outcome == Outcome::partial) cut_at_nearest_vertex(goal_disc_, polyline_);
        if (outcome == Outcome::found || outcome == Outcome::partial) outcome = write_path(outcome, path);
        if (outcome == Outcome::over_budget && options_.allow_partial) {
            ends_on_goal_ = false;
            cut_at_cost(get_max_cost(), polyline_);
            cut_at_nearest_vertex(goal_disc_, polyline_);
            outcome = write_path(Outcome::partial, path);
        }
        return outcome == Outcome::found || outcome == Outcome::partial ? outcome : PathWriter::fail(path, outcome);
    }

    std::size_t get_expansion_count() const { return expansion_count_; }

private:
    /// Up to this radius, in cells, a failed search is repeated with an exact test of sight for each footprint in
    /// range.
    static constexpr int max_listed_sight_radius = 16;

    GRIDWEND_INLINE Outcome find_polyline() {
        const UnitShape shape = segments_.get_shape();
        const std::optional<Anchor> start = find_anchor(segments_, to_fixed(start_));
        if (!start && !options_.allow_blocked_start) return Outcome::blocked_start;
        start_anchor_ = start ? *start
                              : make_anchor(to_fixed(start_),
                                            clamp_footprint(get_nearest_footprint(to_fixed(start_), shape)), shape);
        polyline_.reset(start_anchor_.position);

        Outcome outcome = Outcome::blocked_goal;
        if (goal_disc_.get_radius() != 0) {
            outcome = find_path_into_disc();
        } else if (const std::optional<Anchor> goal = find_anchor(segments_, to_fixed(goal_))) {
            outcome = find_path_to_point(*goal);
        }
        if (outcome == Outcome::found || outcome == Outcome::blocked_start || !options_.allow_partial) return outcome;
        return find_partial_path(outcome == Outcome::partial);
    }

    GRIDWEND_INLINE Outcome find_path_to_point(const Anchor& goal) {
        const auto& terrain = segments_.get_terrain();
        ends_on_goal_ = true;
        if (try_direct_segment(terrain.get_nearest_image(start_anchor_.position, goal.position))) return Outcome::found;
        if (segments_.has_rule() && !is_connection_allowed(goal)) return Outcome::no_path;
        if (const Outcome outcome = find_route({terrain.wrap_cell(goal.cell)}); outcome != Outcome::found)
            return outcome;
        const ListView<Cell> cells = unroll_route();
        const FixedPoint shift = get_top_left(cells[cells.size() - 1]) - get_top_left(goal.cell);
        append_route(cells, goal.entry + shift);
        polyline_.append(goal.bend + shift);
        polyline_.append(goal.position + shift);
        optimize_polyline();
        return Outcome::found;
    }

    GRIDWEND_NOINLINE Outcome find_path_into_disc() {
        const FixedPoint direct_end = goal_disc_.get_nearest_in_range(start_anchor_.position);
        if (goal_disc_.contains(direct_end) && try_direct_segment(direct_end)) return Outcome::found;
        // The grid's own goal region is fast to search, and nearly always leads into the disc.
        const Outcome estimate = find_route({get_goal_cell()}, goal_disc_.get_covering_radius(get_goal_cell()));
        if (estimate == Outcome::found && follow_route_towards_goal()) return Outcome::found;
        const bool is_list_long =
            goal_disc_.requires_sight() && goal_disc_.get_radius() > max_listed_sight_radius * fixed_one;
        if (estimate != Outcome::found &&
            (is_list_long || (estimate != Outcome::no_path && estimate != Outcome::blocked_goal)))
            return estimate;
        goal_disc_.list_footprints(scratch_.cells);
        if (scratch_.cells.empty()) return Outcome::blocked_goal;
        const Outcome outcome = find_route(scratch_.cells);
        return outcome != Outcome::found || follow_route_towards_goal() ? outcome : Outcome::no_path;
    }

    GRIDWEND_NOINLINE Outcome find_partial_path(bool has_route) {
        ends_on_goal_ = false;
        // With a radius, the distance to the goal counts from the nearest cell of the footprint.
        const Outcome outcome =
            has_route ? Outcome::partial
                      : find_route({get_goal_cell()}, segments_.get_shape().footprint_size == 1 ? 0 : 0.5, true);
        if (outcome != Outcome::found && outcome != Outcome::partial) return outcome;
        if (!follow_route_towards_goal()) return Outcome::partial;
        ends_on_goal_ = goal_disc_.get_radius() == 0;
        return Outcome::found;
    }

    /// Succeeds if the segment is allowed and no path can be cheaper.
    GRIDWEND_INLINE bool try_direct_segment(FixedPoint end) {
        return polyline_.try_replace_tail(
            0, end,
            segments_.is_euclidean() ? cost_ceiling
                                     : add_rounding_error(segments_.get_lower_bound(start_anchor_.position, end)));
    }

    /// Runs the grid search for the unit's footprint.
    Outcome find_route(ListView<Cell> goals, double goal_radius = 0, bool is_partial = false) {
        const Cell start = segments_.get_terrain().wrap_cell(start_anchor_.cell);
        Options options = options_;
        options.unit_size = segments_.get_shape().footprint_size;
        options.goal_radius = goal_radius;
        // A search that exhausts `max_expansions` leaves nothing for a second, partial one.
        options.allow_partial = is_partial || (options.allow_partial && options.max_expansions != SIZE_MAX);
        options.requires_line_of_sight = goal_disc_.requires_sight() && !is_partial;
        // A long list of goals would select A*, but these lie on one rim, so jump point search is still faster.
        if (goals.size() > 1 && options.engine == Engine::automatic && segments_.is_euclidean())
            options.engine = Engine::jump;
        if (cuts_corners(options.moves)) options.moves = Moves::eight;
        if (options.max_expansions != SIZE_MAX) options.max_expansions -= expansion_count_;
        // The route costs more than its polyline, and it ends on cell centres.
        if (is_between(options.max_cost, 0, 1e12)) {
            const auto& terrain = segments_.get_terrain();
            options.max_cost = 2 * options.max_cost + 4 * terrain.get_scale().to_double(terrain.get_max_cost());
        }
        expansion_count_ += search_(start, goals, scratch_.route, options);
        return scratch_.route.outcome();
    }

    /// The route's cells, in coordinates that are continuous across seams.
    ListView<Cell> unroll_route() {
        const Path& route = scratch_.route;
        if (segments_.get_terrain().get_period() == Cell{0, 0}) return route;
        const auto unwrap_step = [](int step) { return abs_value(step) > 1 ? -sign(step) : step; };
        scratch_.cells.resize(route.size());
        Cell cell = scratch_.cells[0] = start_anchor_.cell;
        for (std::size_t i = 1; i < route.size(); ++i) {
            cell = {cell.x + unwrap_step(route[i].x - route[i - 1].x),
                    cell.y + unwrap_step(route[i].y - route[i - 1].y)};
            scratch_.cells[i] = cell;
        }
        return scratch_.cells;
    }

    /// Restarts the polyline, and extends it along `cells` to `end`.
    void append_route(ListView<Cell> cells, FixedPoint end) {
        const int size = segments_.get_shape().footprint_size;
        polyline_.reset(start_anchor_.position);
        const Cell* first = cells.begin();
        if (options_.allow_blocked_start) {
            while (!segments_.get_terrain().is_footprint_free(*first, size))
                polyline_.append(get_footprint_centre(*++first, size));
        }
        if (first == cells.begin()) {
            polyline_.append(start_anchor_.bend);
            polyline_.append(start_anchor_.entry);
        }
        PathConverter(segments_, ListView<Cell>(first, cells.end()), scratch_.funnel, polyline_).append_path(end);
    }

    /// Follows the route, continues towards the goal, and returns whether that reaches the goal disc.
    bool follow_route_towards_goal() {
        const ListView<Cell> cells = unroll_route();
        const int size = segments_.get_shape().footprint_size;
        if (!segments_.get_terrain().is_footprint_free(cells[cells.size() - 1], size)) return false;
        append_route(cells, get_footprint_centre(cells[cells.size() - 1], size));
        for (const FixedPoint point : goal_disc_.approach_from(polyline_.get_end())) polyline_.append(point);
        if (goal_disc_.requires_sight() && goal_disc_.is_in_range(polyline_.get_end()) &&
            !goal_disc_.contains(polyline_.get_end()))
            polyline_.append(goal_disc_.find_sidestep(polyline_.get_end()).value_or(polyline_.get_end()));
        optimize_polyline();
        if (!goal_disc_.contains(polyline_.get_end())) return false;
        cut_at_goal_disc(goal_disc_, polyline_);
        return true;
    }

    GRIDWEND_INLINE void optimize_polyline() {
        polyline_.remove_redundant_vertices();
        if (polyline_.relax_vertices()) polyline_.remove_redundant_vertices();
        if (!segments_.is_euclidean() && polyline_.size() > 2)
            polyline_.try_replace_tail(0, polyline_.get_end(), polyline_.get_cost());
    }

    /// Returns `outcome`, or `over_budget`. The ends are the caller's own points, not their roundings.
    Outcome write_path(Outcome outcome, BasicPath<GridPoint>& path) const {
        Buffer<GridPoint>& points = PathWriter::get_nodes(path);
        const std::size_t last = polyline_.size() - 1;
        points.resize(last + 1);
        for (std::size_t i = 1; i <= last; ++i) points[i] = to_grid_point(polyline_[i].point);
        points[0] = start_;
        auto cost = static_cast<std::int64_t>(polyline_.get_cost());
        if (last != 0) cost += get_rounding_cost(start_, polyline_[0].point, polyline_[1].point);
        if (ends_on_goal_) {
            const FixedPoint shift = goal_disc_.get_goal_near(polyline_.get_end()) - to_fixed(goal_);
            const GridPoint end{goal_.x + floor_to_cell(shift.x), goal_.y + floor_to_cell(shift.y)};
            if (last != 0) {
                points[last] = end;
                cost += get_rounding_cost(goal_, polyline_[last].point - shift, polyline_[last - 1].point - shift);
            } else if (end != start_) {
                points.push_back(end);
            }
        }
        const auto total = static_cast<Cost>(max_value<std::int64_t>(cost, 0));
        return PathWriter::finish(path, total > get_max_cost() ? Outcome::over_budget : outcome, total,
                                  segments_.get_terrain().get_scale());
    }

    /// To first order, how much more a segment from `exact` to `other` costs than one from `rounded`.
    GRIDWEND_INLINE std::int64_t get_rounding_cost(GridPoint exact, FixedPoint rounded, FixedPoint other) const {
        const FixedPoint error = get_rounding_error(exact, rounded);
        if (error == FixedPoint{0, 0}) return 0;
        const std::int64_t length = (get_dot_product(error, rounded - other) << fine_bits) /
                                    static_cast<std::int64_t>(get_length(rounded - other));
        const auto cost = static_cast<std::int64_t>(segments_.get_cell_cost(get_containing_cell(rounded)));
        return cost * length / static_cast<std::int64_t>(length_one);
    }

    bool is_connection_allowed(const Anchor& goal) const {
        return segments_.rule_allows_disc(goal.entry, goal.bend) &&
               segments_.rule_allows_disc(goal.bend, goal.position);
    }

    Cell clamp_footprint(Cell cell) const {
        const auto& terrain = segments_.get_terrain();
        const auto clamp_axis = [size = segments_.get_shape().footprint_size](int value, int length, int period) {
            return period != 0 ? value : max_value(min_value(value, length - size), 0);
        };
        return {clamp_axis(cell.x, terrain.get_layout().width, terrain.get_period().x),
                clamp_axis(cell.y, terrain.get_layout().height, terrain.get_period().y)};
    }

    Cell get_goal_cell() const { return {static_cast<int>(goal_.x), static_cast<int>(goal_.y)}; }
    GRIDWEND_INLINE Cost get_max_cost() const { return get_cost_limit(options_, segments_.get_terrain().get_scale()); }

    const Segments& segments_;
    const Options& options_;
    RouteSearch search_;
    AnyAngleScratch& scratch_;
    Polyline<Segments> polyline_;
    GridPoint start_;
    GridPoint goal_;
    GoalDisc<Segments> goal_disc_;
    Anchor start_anchor_{};
    std::size_t expansion_count_ = 0;
    bool ends_on_goal_ = false;
};

}  // namespace gridwend::detail
