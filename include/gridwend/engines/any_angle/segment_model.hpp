// The one definition of an allowed straight move of a round unit, and of its cost.
#pragma once

#include <concepts>
#include <cstdint>

#include "../../cell.hpp"
#include "../../options.hpp"
#include "../../spaces/step_rule.hpp"
#include "../../spaces/wrapped.hpp"
#include "../../support/cost.hpp"
#include "../../support/function_reference.hpp"
#include "clearance.hpp"
#include "fixed_point.hpp"
#include "terrain_view.hpp"

namespace gridwend::detail {

/// A round unit, and the side of the smallest square of cells that contains it.
struct UnitShape {
    Fixed radius;
    int footprint_size;

    /// From the centre of the footprint's top-left cell to the centre of the footprint, on each axis.
    GRIDWEND_INLINE Fixed get_centre_offset() const { return (footprint_size - 1) * fixed_one / 2; }
};

/// For validated options. The radius is rounded up.
GRIDWEND_INLINE UnitShape make_unit_shape(const Options& options) {
    if (!options.unit_radius) return {options.unit_size * fixed_one / 2, options.unit_size};
    const Fixed radius = (to_fine_fixed(*options.unit_radius) + (1 << fine_bits) - 1) >> fine_bits;
    return {radius, max_value(floor_to_cell(2 * radius - 1) + 1, 1)};
}

/// Calls `visitor(cell, next_cell)` for each cell change of a point that moves from `from` to `to`. The change is
/// diagonal where the segment passes exactly through a corner. Stops and returns false when `visitor` does.
template <std::predicate<Cell, Cell> Visitor>
GRIDWEND_INLINE bool walk_segment(FixedPoint from, FixedPoint to, const Visitor& visitor) {
    Cell cell = get_containing_cell(from);
    const Cell last = get_containing_cell(to);
    const Cell step{to.x < from.x ? -1 : 1, to.y < from.y ? -1 : 1};
    const FixedPoint extent{get_magnitude(to.x - from.x), get_magnitude(to.y - from.y)};
    const FixedPoint corner = get_top_left({cell.x + (step.x + 1) / 2, cell.y + (step.y + 1) / 2}) - from;
    // Negative if the next grid line is vertical, positive if it is horizontal.
    std::int64_t error = get_magnitude(corner.x) * extent.y - get_magnitude(corner.y) * extent.x;
    while (cell != last) {
        const bool changes_x = cell.x != last.x && (error <= 0 || cell.y == last.y);
        const bool changes_y = cell.y != last.y && (error >= 0 || cell.x == last.x);
        const Cell next{cell.x + (changes_x ? step.x : 0), cell.y + (changes_y ? step.y : 0)};
        if (!visitor(cell, next)) return false;
        error += ((changes_x ? extent.y : 0) - (changes_y ? extent.x : 0)) * fixed_one;
        cell = next;
    }
    return true;
}

/// `rule(from, to)` is what a step rule adds to the step of a single cell, or `infinite_cost`.
using CellRule = FunctionReference<Cost(Cell, Cell)>;

/// A move is allowed if the disc overlaps no blocked cell and crosses no cell edge against the rule. It costs the
/// integral of the terrain cost under the disc's centre, plus what the rule adds to each change of cell.
template <AnyTerrainView View>
class SegmentModel {
public:
    GRIDWEND_INLINE SegmentModel(const View& terrain, UnitShape shape, CellRule rule)
        : terrain_(terrain), shape_(shape), rule_(rule) {
        // Where the cells under the unit matter, it must not travel on the edge of a blocked one.
        if (!is_euclidean()) shape_.radius = max_value<Fixed>(shape_.radius, 1);
    }

    const View& get_terrain() const { return terrain_; }
    UnitShape get_shape() const { return shape_; }
    bool has_rule() const { return rule_.is_present(); }

    /// Whether every allowed segment costs the same per unit of length.
    bool is_euclidean() const { return !has_rule() && has_uniform_terrain(); }

    bool is_clear(FixedPoint from, FixedPoint to) const {
        return is_capsule_clear(terrain_, {from, to, shape_.radius});
    }

    bool is_allowed(FixedPoint from, FixedPoint to) const {
        return is_clear(from, to) &&
               (!has_rule() || (sum_rule_costs(from, to) != infinite_cost && rule_allows_disc(from, to)));
    }

    GRIDWEND_INLINE Cost get_lower_bound(FixedPoint from, FixedPoint to) const {
        return scale_cost(terrain_.get_min_cost(), get_length(to - from));
    }

    /// The cost of the move, or `infinite_cost` if it is not allowed. It may be that too if it is above `max_cost`.
    Cost get_cost(FixedPoint from, FixedPoint to, Cost max_cost = cost_ceiling) const {
        if (!is_clear(from, to)) return infinite_cost;
        if (is_euclidean()) return get_lower_bound(from, to);
        const Cost terrain_cost = integrate_terrain(from, to);
        if (terrain_cost > max_cost) return infinite_cost;
        if (!has_rule()) return terrain_cost;
        const Cost rule_cost = sum_rule_costs(from, to);
        if (rule_cost > max_cost - terrain_cost || !rule_allows_disc(from, to)) return infinite_cost;
        return terrain_cost + rule_cost;
    }

    /// The cost of a move that is known to be allowed, or that leaves a blocked start.
    GRIDWEND_INLINE Cost get_travel_cost(FixedPoint from, FixedPoint to) const {
        if (is_euclidean()) return get_lower_bound(from, to);
        const Cost rule_cost = has_rule() ? sum_rule_costs(from, to) : 0;
        return integrate_terrain(from, to) + (rule_cost == infinite_cost ? 0 : rule_cost);
    }

    /// A blocked cell, which only a blocked start enters, counts as terrain of cost 1.
    GRIDWEND_INLINE Cost get_cell_cost(Cell cell) const {
        const Cost cost = terrain_.get_cost(cell);
        return cost == infinite_cost ? terrain_.get_scale().unit : cost;
    }

    /// The integral of the terrain cost under the unit's centre.
    GRIDWEND_NOINLINE Cost integrate_terrain(FixedPoint from, FixedPoint to) const {
        const Length length = get_length(to - from);
        if (has_uniform_terrain()) return scale_cost(terrain_.get_min_cost(), length);
        Cost total = 0;
        Cost cell_cost = get_cell_cost(get_containing_cell(from));
        Length charged_length = 0;
        walk_segment(from, to, [&](Cell cell, Cell next) GRIDWEND_INLINE_LAMBDA {
            const Cost next_cost = get_cell_cost(next);
            if (next_cost == cell_cost) return true;
            const FixedPoint crossing = get_top_left({max_value(cell.x, next.x), max_value(cell.y, next.y)});
            const Length crossed_length = cell.x != next.x
                                              ? interpolate_length(length, crossing.x - from.x, to.x - from.x)
                                              : interpolate_length(length, crossing.y - from.y, to.y - from.y);
            total += scale_cost(cell_cost, crossed_length - min_value(crossed_length, charged_length));
            charged_length = max_value(crossed_length, charged_length);
            cell_cost = next_cost;
            return true;
        });
        return total + scale_cost(cell_cost, length - charged_length);
    }

    /// Whether the rule allows the unit's motion across every cell edge that its disc overlaps.
    GRIDWEND_NOINLINE bool rule_allows_disc(FixedPoint from, FixedPoint to) const {
        const Capsule capsule{from, to, shape_.radius};
        const auto allows_edge = [&](Cell cell, Cell axis, Fixed motion) GRIDWEND_INLINE_LAMBDA {
            const Cell other{cell.x - axis.x, cell.y - axis.y};
            return motion == 0 ||
                   (motion > 0 ? evaluate_rule(other, cell) : evaluate_rule(cell, other)) != infinite_cost ||
                   !overlaps_box(capsule, get_top_left(cell), get_top_left({cell.x + axis.y, cell.y + axis.x}));
        };
        return all_row_spans(capsule, [&](int y, int first_x, int last_x) {
            for (int x = first_x; x <= last_x; ++x) {
                if (!allows_edge({x, y}, {1, 0}, to.x - from.x) || !allows_edge({x, y}, {0, 1}, to.y - from.y))
                    return false;
            }
            return true;
        });
    }

private:
    bool has_uniform_terrain() const { return terrain_.get_min_cost() == terrain_.get_max_cost(); }

    /// `length * part / whole`, for `part` and `whole` of one sign.
    GRIDWEND_INLINE static Length interpolate_length(Length length, Fixed part, Fixed whole) {
        const auto numerator = static_cast<Length>(get_magnitude(part));
        const auto denominator = static_cast<Length>(get_magnitude(whole));
        if (length >> 32 == 0) return length * numerator / denominator;
        return length / denominator * numerator + length % denominator * numerator / denominator;
    }

    /// The rule sees only steps between cells that are not blocked.
    GRIDWEND_INLINE Cost evaluate_rule(Cell from, Cell to) const {
        if (terrain_.is_blocked(from) || terrain_.is_blocked(to)) return 0;
        return rule_(terrain_.wrap_cell(from), terrain_.wrap_cell(to));
    }

    /// What the rule adds to the steps of the footprint that is nearest to the unit, or `infinite_cost`.
    GRIDWEND_NOINLINE Cost sum_rule_costs(FixedPoint from, FixedPoint to) const {
        const FixedPoint offset{shape_.get_centre_offset(), shape_.get_centre_offset()};
        Cost total = 0;
        const bool is_allowed = walk_segment(from - offset, to - offset, [&](Cell cell, Cell next) {
            Cost step_cost = 0;
            for (int y = 0; y < shape_.footprint_size; ++y) {
                for (int x = 0; x < shape_.footprint_size; ++x)
                    step_cost = max_value(step_cost, evaluate_rule({cell.x + x, cell.y + y}, {next.x + x, next.y + y}));
            }
            total = min_value(total + step_cost, cost_ceiling);
            return step_cost != infinite_cost;
        });
        return is_allowed ? total : infinite_cost;
    }

    View terrain_;
    UnitShape shape_;
    CellRule rule_;
};

template <class T>
concept AnySegmentModel =
    std::same_as<T, SegmentModel<TerrainView<false>>> || std::same_as<T, SegmentModel<TerrainView<true>>>;

/// A map on which a GridPoint names a position.
template <class Map>
concept ContinuousMap = std::same_as<Map, Grid> || std::same_as<Map, WrappedMap>;

/// Validates the options, and returns `function(segments)` for the SegmentModel of a floor of square cells.
template <MapView View, StepRule<Cell> Rule, class Function>
GRIDWEND_INLINE auto with_segment_model(const View& view, const Options& options, Rule& rule,
                                        const Function& function) {
    view.validate(options);
    const auto topology = view.make_topology(make_profile(options));
    const Cell period{topology.get_geometry().wraps_x() ? view.grid->width() : 0,
                      topology.get_geometry().wraps_y() ? view.grid->height() : 0};
    const TerrainView<!View::Topology::is_square> terrain(topology.get_model(), period);
    const auto evaluate = [&rule, scale = topology.get_scale()](Cell from, Cell to) {
        return call_rule(rule, from, to, scale);
    };
    return function(SegmentModel(terrain, make_unit_shape(options), has_rule<Rule> ? CellRule(&evaluate) : CellRule()));
}

}  // namespace gridwend::detail
