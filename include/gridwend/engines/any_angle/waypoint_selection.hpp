// Greedy path smoothing: selects cells of a path between which a round unit can move in straight lines.
#pragma once

#include <cstddef>
#include <vector>

#include "../../options.hpp"
#include "cell_line.hpp"
#include "segment_model.hpp"

namespace gridwend::detail {

/// The end of the steps from `nodes[first]` on that stay on its floor and take no portal.
template <Topology T>
std::size_t find_floor_run_end(const T& topology, ListView<typename T::Node> nodes, std::size_t first) {
    if constexpr (!T::is_layered) {
        return nodes.size();
    } else {
        const auto is_step = [&](typename T::Node from, typename T::Node to) {
            bool has_portal = false;
            topology.for_each_portal_edge(topology.to_cell(from), false, [&](Cell exit, Cost, unsigned) {
                has_portal = has_portal || exit == topology.to_cell(to);
            });
            return !has_portal && from.floor == to.floor;
        };
        std::size_t end = first + 1;
        while (end < nodes.size() && is_step(nodes[end - 1], nodes[end])) ++end;
        return end;
    }
}

/// Smooths consecutive steps on one floor.
template <class Geometry, class Node>
class WaypointSelector {
public:
    WaypointSelector(const FloorTopology<Geometry>& floor, ListView<Node> nodes)
        : floor_(floor), nodes_(nodes), steps_(nodes.size()) {
        const auto get_cost = [&](std::size_t i) {
            if (!is_weighted()) return unit_cost;
            const Cost cost = floor.get_cell_cost(get_cell(i));
            return cost == infinite_cost ? 0 : cost;
        };
        const Length diagonal = floor.get_geometry().is_hex() ? length_one : get_length({fixed_one, fixed_one});
        Cost previous_cost = get_cost(0);
        for (std::size_t i = 1; i < nodes.size(); ++i) {
            const Cell step = get_displacement(i - 1, i);
            const Cost cost = get_cost(i);
            // The lower of the two cells' costs, so that a shortcut is no worse by any measure.
            const Cost cell_cost = min_value(previous_cost, cost);
            const Cost step_cost =
                step.x == 0 || step.y == 0 || !is_weighted() ? cell_cost : scale_cost(cell_cost, diagonal);
            steps_[i] = {{steps_[i - 1].offset.x + step.x, steps_[i - 1].offset.y + step.y},
                         steps_[i - 1].cost + step_cost};
            previous_cost = cost;
        }
    }

    /// Whether cells differ in cost. Otherwise a straight line never costs more than the steps that it replaces.
    bool is_weighted() const { return !floor_.get_model().get_storage().is_uniform(); }

    Cell get_cell(std::size_t index) const { return {nodes_[index].x, nodes_[index].y}; }

    /// Whether the line is allowed, and costs no more at its most expensive cell than the steps that it replaces.
    template <StepRule<Cell> Rule>
    bool is_line_beneficial(std::size_t from, std::size_t to, Rule& rule) const {
        const Cost cell_cost = get_max_cost_on_line(floor_, get_cell(from), get_cell(to), rule, 0);
        if (cell_cost == infinite_cost || !is_weighted()) return cell_cost != infinite_cost;
        const Cell offset = get_displacement(from, to);
        const Length length =
            get_length(floor_.get_geometry().is_hex() ? get_hex_centre(offset) : get_top_left(offset));
        return scale_cost(cell_cost, length) <= steps_[to].cost - steps_[from].cost;
    }

    /// In axial coordinates, in the shorter direction around a wrapped axis.
    GRIDWEND_INLINE Cell get_displacement(std::size_t from, std::size_t to) const {
        const Geometry& geometry = floor_.get_geometry();
        const Cell start = geometry.to_axial(get_cell(from));
        const Cell end = geometry.to_axial(geometry.get_nearest_image(get_cell(from), get_cell(to)));
        return {end.x - start.x, end.y - start.y};
    }

    /// Appends the selected nodes, both ends included. `is_shortcut(from, to)` tests a line between two indices.
    template <std::predicate<std::size_t, std::size_t> IsShortcut>
    void select_waypoints(const IsShortcut& is_shortcut, std::vector<Node>& waypoints) const {
        const auto can_join = [&](std::size_t from, std::size_t to) {
            return to < nodes_.size() && follows_path(from, to) && is_shortcut(from, to);
        };
        waypoints.push_back(nodes_[0]);
        for (std::size_t previous = 0, from = 0; from + 1 < nodes_.size();) {
            std::size_t to = from + 1;
            while (to + 1 < nodes_.size() &&
                   runs_straight(steps_[to - 1].offset, steps_[to].offset, steps_[to + 1].offset) &&
                   follows_path(from, to + 1))
                ++to;
            // An exponential search keeps the time for a long path from growing with the square of its length.
            std::size_t stride = 1;
            for (; can_join(from, to + stride); stride *= 2) to += stride;
            for (stride /= 2; stride != 0; stride /= 2) to += can_join(from, to + stride) ? stride : 0;
            if (from != 0 && can_join(previous, to)) {
                waypoints.pop_back();
            } else {
                previous = from;
            }
            waypoints.push_back(nodes_[to]);
            from = to;
        }
    }

private:
    /// Sums from the first node.
    struct Step {
        Cell offset;
        Cost cost;
    };

    /// Whether the line takes the same direction around a wrapped map as the path does.
    GRIDWEND_INLINE bool follows_path(std::size_t from, std::size_t to) const {
        return get_displacement(from, to) ==
               Cell{steps_[to].offset.x - steps_[from].offset.x, steps_[to].offset.y - steps_[from].offset.y};
    }

    const FloorTopology<Geometry>& floor_;
    ListView<Node> nodes_;
    std::vector<Step> steps_;
};

/// Appends the waypoints of `nodes`, which are consecutive steps on the floor `view`.
template <MapView View, class Node, StepRule<Cell> Rule>
void select_floor_waypoints(const View& view, ListView<Node> nodes, const Options& options, Rule& rule,
                            std::vector<Node>& waypoints) {
    const auto floor = view.make_topology(make_profile(options));
    const WaypointSelector selector(floor, nodes);
    if constexpr (!View::Topology::is_square) {
        if (floor.get_geometry().is_hex()) {
            const Fixed radius = make_unit_shape(options).radius;
            if (2 * radius > fixed_one)
                raise_invalid_argument("unit_radius", options.unit_radius.value_or(0), "at most 0.5 on a hex map");
            const auto is_shortcut = [&](std::size_t from, std::size_t to) {
                return selector.is_line_beneficial(from, to, rule) &&
                       has_hex_clearance(floor, selector.get_cell(from), selector.get_cell(to), radius, rule);
            };
            return selector.select_waypoints(is_shortcut, waypoints);
        }
    }
    with_segment_model(view, options, rule, [&](const auto& segments) {
        const bool has_width = make_unit_shape(options).radius != 0;
        // A disc that is clear keeps a unit of one cell off every blocked cell and corner.
        const bool needs_line_walk = has_rule<Rule> || !has_width || selector.is_weighted() || options.unit_size != 1;
        const auto is_shortcut = [&](std::size_t from, std::size_t to) {
            const FixedPoint start = get_footprint_centre(selector.get_cell(from), options.unit_size);
            const FixedPoint end = start + get_top_left(selector.get_displacement(from, to));
            if (has_width && !segments.is_clear(start, end)) return false;
            if (needs_line_walk && !selector.is_line_beneficial(from, to, rule)) return false;
            return !has_rule<Rule> || !has_width || segments.rule_allows_disc(start, end);
        };
        selector.select_waypoints(is_shortcut, waypoints);
    });
}

}  // namespace gridwend::detail
