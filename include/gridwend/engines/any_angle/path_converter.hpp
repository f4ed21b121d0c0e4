// Turns a grid path into a polyline that a round unit can follow.
#pragma once

#include <cstddef>

#include "../../cell.hpp"
#include "anchor.hpp"
#include "funnel.hpp"
#include "polyline.hpp"
#include "segment_model.hpp"

namespace gridwend::detail {

/// On uniform terrain one funnel pass does it. Otherwise each run of steps on one terrain is pulled taut within the
/// cells that cost no more, which cannot raise its cost.
template <AnySegmentModel Segments>
class PathConverter {
public:
    /// `cells` is a path of eight-neighbour steps that cut no corner, in unrolled coordinates.
    PathConverter(const Segments& segments, ListView<Cell> cells, FunnelScratch& scratch, Polyline<Segments>& polyline)
        : segments_(segments), shape_(segments.get_shape()), cells_(cells), scratch_(scratch), polyline_(polyline) {}

    /// Extends the polyline, which ends within the first cell's footprint, to `end` within the last one's.
    void append_path(FixedPoint end) {
        if (segments_.is_euclidean() &&
            (cells_.size() <= max_run_length || segments_.get_terrain().get_period() == Cell{0, 0})) {
            return append_taut(segments_.get_terrain(), 0, cells_.size() - 1, end);
        }
        polyline_.append(get_centre(0));
        for (std::size_t first = 0; first + 1 < cells_.size();) {
            const auto terrain = segments_.get_terrain().limit_cost(get_footprint_cost(cells_[first]));
            const std::size_t last = max_value(find_run_end(terrain, first), first + 1);
            append_run(terrain, first, last);
            first = last;
        }
        polyline_.append(end);
    }

private:
    /// Keeps the displacements on a wrapped map within the range of the fixed-point products.
    static constexpr std::size_t max_run_length = 16384;

    FixedPoint get_centre(std::size_t index) const {
        return get_footprint_centre(cells_[index], shape_.footprint_size);
    }

    Cost get_footprint_cost(Cell cell) const {
        Cost cost = 0;
        for (int y = 0; y < shape_.footprint_size; ++y) {
            for (int x = 0; x < shape_.footprint_size; ++x)
                cost = max_value(cost, segments_.get_terrain().get_cost({cell.x + x, cell.y + y}));
        }
        return cost;
    }

    template <AnyTerrainView View>
    std::size_t find_run_end(const View& terrain, std::size_t first) const {
        const auto get_centre_cost = [&](std::size_t index) {
            return terrain.get_cost(
                {cells_[index].x + shape_.footprint_size / 2, cells_[index].y + shape_.footprint_size / 2});
        };
        const auto is_free = [&](Cell cell) { return terrain.is_footprint_free(cell, shape_.footprint_size); };
        const Cost cost = get_centre_cost(first);
        std::size_t last = first;
        for (; last + 1 < cells_.size() && last - first < max_run_length; ++last) {
            const Cell from = cells_[last];
            const Cell to = cells_[last + 1];
            if (get_centre_cost(last + 1) != cost || !is_free(to)) break;
            if (from.x != to.x && from.y != to.y && !(is_free({from.x, to.y}) && is_free({to.x, from.y}))) break;
        }
        return last;
    }

    template <AnyTerrainView View>
    void append_taut(const View& terrain, std::size_t first, std::size_t last, FixedPoint end) {
        // A large unit's octagon is far from its disc, so its vertices can still gain by moving.
        const bool is_taut = shape_.footprint_size <= 2;
        pull_string(terrain, ListView<Cell>(&cells_[first], &cells_[last] + 1), shape_, polyline_.get_end(), end,
                    scratch_, [&](FixedPoint point) { polyline_.append(point, is_taut && point != end); });
    }

    /// The funnel knows nothing of the rule, nor of the terrains within a footprint. Where its result is forbidden
    /// or costs more than the steps, each half of the run gets its own.
    template <AnyTerrainView View>
    void append_run(const View& terrain, std::size_t first, std::size_t last) {
        if (last == first + 1) return append_step(first);
        const std::size_t old_size = polyline_.size();
        append_taut(terrain, first, last, get_centre(last));
        if (!segments_.has_rule() && shape_.footprint_size == 1) return;
        const Cost cost = polyline_.get_cost(old_size);
        if (is_allowed_from(old_size) &&
            (cost <= get_min_cost_from(old_size) || cost <= add_rounding_error(get_steps_cost(first, last))))
            return;
        polyline_.truncate(old_size);
        append_run(terrain, first, (first + last) / 2);
        append_run(terrain, (first + last) / 2, last);
    }

    bool is_allowed_from(std::size_t first_vertex) const {
        for (std::size_t i = first_vertex; i < polyline_.size() && segments_.has_rule(); ++i) {
            if (!segments_.is_allowed(polyline_[i - 1].point, polyline_[i].point)) return false;
        }
        return true;
    }

    /// The cost of those segments if all were on the cheapest terrain. The steps are longer, so they cost no less.
    Cost get_min_cost_from(std::size_t first_vertex) const {
        Cost cost = 0;
        for (std::size_t i = first_vertex; i < polyline_.size(); ++i)
            cost += segments_.get_lower_bound(polyline_[i - 1].point, polyline_[i].point);
        return cost;
    }

    Cost get_steps_cost(std::size_t first, std::size_t last) const {
        Cost cost = 0;
        for (std::size_t i = first, run_first = first; i < last; ++i) {
            if (i + 1 < last && runs_straight(cells_[i], cells_[i + 1], cells_[i + 2])) continue;
            cost = min_value(cost + segments_.get_travel_cost(get_centre(run_first), get_centre(i + 1)), cost_ceiling);
            run_first = i + 1;
        }
        return cost;
    }

    /// A rule allows a diagonal step if it allows one of its orthogonal detours, but the disc overlaps both.
    void append_step(std::size_t index) {
        const FixedPoint from = get_centre(index);
        const FixedPoint to = get_centre(index + 1);
        if (segments_.has_rule() && from.x != to.x && from.y != to.y && !segments_.is_allowed(from, to)) {
            const auto get_detour_cost = [&](FixedPoint side) {
                return segments_.get_cost(from, side) + segments_.get_cost(side, to);
            };
            const FixedPoint sides[2] = {{from.x, to.y}, {to.x, from.y}};
            polyline_.append(sides[get_detour_cost(sides[1]) < get_detour_cost(sides[0]) ? 1 : 0]);
        }
        polyline_.append(to);
    }

    const Segments& segments_;
    UnitShape shape_;
    ListView<Cell> cells_;
    FunnelScratch& scratch_;
    Polyline<Segments>& polyline_;
};

}  // namespace gridwend::detail
