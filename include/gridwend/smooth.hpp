// Straight lines across a map: line of sight, and waypoints that smooth a path.
#pragma once

#include <concepts>
#include <cstddef>
#include <optional>
#include <type_traits>
#include <vector>

#include "cell.hpp"
#include "engines/any_angle/anchor.hpp"
#include "engines/any_angle/cell_line.hpp"
#include "engines/any_angle/segment_model.hpp"
#include "engines/any_angle/waypoint_selection.hpp"
#include "grid.hpp"
#include "grid_point.hpp"
#include "options.hpp"
#include "path.hpp"
#include "spaces/step_rule.hpp"

namespace gridwend {
namespace detail {

// Any braced pair converts to both Cell and GridPoint. These two select the overload by the type of its numbers.

struct CellArgument : Cell {
    constexpr CellArgument(const std::convertible_to<Cell> auto& cell) : Cell(cell) {}
    constexpr CellArgument(std::integral auto column, std::integral auto row)
        : Cell{static_cast<int>(column), static_cast<int>(row)} {}
};

struct GridPointArgument : GridPoint {
    constexpr GridPointArgument(const std::convertible_to<GridPoint> auto& point) : GridPoint(point) {}
    template <class X, class Y>
        requires std::floating_point<std::common_type_t<X, Y>>
    constexpr GridPointArgument(X column, Y row) : GridPoint{static_cast<double>(column), static_cast<double>(row)} {}
};

template <class Map>
using NodeArgument = std::conditional_t<ContinuousMap<Map>, CellArgument, typename Map::Node>;

/// Returns `function(view, rule)` for the floor of `node`, with a rule that takes that floor's cells.
template <GridMap Map, class Rule, class Function>
auto with_floor_of(const Map& map, typename Map::Node node, Rule& rule, const Function& function) {
    if constexpr (!TopologyOf<Map>::is_layered) {
        return function(get_view(map), rule);
    } else if constexpr (!has_rule<Rule>) {
        return function(get_view(map).get_floor_view(node.floor), rule);
    } else {
        auto floor_rule = [&](Cell from, Cell to) {
            return rule(decltype(node){from.x, from.y, node.floor}, decltype(node){to.x, to.y, node.floor});
        };
        return function(get_view(map).get_floor_view(node.floor), floor_rule);
    }
}

}  // namespace detail

/// Whether the unit can step along the straight line between the centres of two cells. It must fit on every cell that
/// the line crosses, and obey the corner rule where the line passes exactly through a corner. Symmetric, unless `rule`
/// is not. False between floors.
template <detail::GridMap Map, detail::StepRule<typename Map::Node> Rule = detail::NoRule>
bool line_of_sight(const Map& map, detail::NodeArgument<Map> from, typename Map::Node to, const Options& options = {},
                   Rule&& rule = {}) {
    using namespace detail;
    const TopologyOf<Map> topology = make_topology(map, options);
    if (!topology.contains(from) || !topology.contains(to)) return false;
    if (topology.get_floor_index(topology.to_cell(from)) != topology.get_floor_index(topology.to_cell(to)))
        return false;
    return with_floor_of(map, to, rule, [&](const auto& /*view*/, auto& floor_rule) {
        return get_max_cost_on_line(topology.get_floor(topology.to_cell(to)), {from.x, from.y}, {to.x, to.y},
                                    floor_rule, cost_ceiling) != infinite_cost;
    });
}

/// Whether a disc of `options.unit_radius` can move along the segment between two points: the test that any-angle
/// paths pass. On a WrappedMap the segment goes the shorter way around.
template <detail::ContinuousMap Map, detail::StepRule<Cell> Rule = detail::NoRule>
bool line_of_sight(const Map& map, detail::GridPointArgument from, GridPoint to, const Options& options = {},
                   Rule&& rule = {}) {
    using namespace detail;
    require_finite("from.x", from.x);
    require_finite("from.y", from.y);
    require_finite("to.x", to.x);
    require_finite("to.y", to.y);
    return with_segment_model(get_view(map), options, rule, [&](const auto& segments) {
        const auto& terrain = segments.get_terrain();
        const std::optional<FixedPoint> start = terrain.to_map_point(from);
        const std::optional<FixedPoint> end = terrain.to_map_point(to);
        return start && end && is_move_allowed(segments, *start, terrain.get_nearest_image(*start, *end));
    });
}

/// Some of the path's nodes, both ends among them, to move between in straight lines. Pass the options and the rule
/// that found the path. A shortcut is taken only where a disc of `options.unit_radius` stays clear, where its length
/// times its most expensive terrain is at most the cost of what it replaces, and where the rule adds nothing. Both
/// ends of a portal are kept.
template <detail::GridMap Map, detail::StepRule<typename Map::Node> Rule = detail::NoRule>
std::vector<typename Map::Node> smooth(const Map& map, const BasicPath<typename Map::Node>& path,
                                       const Options& options = {}, Rule&& rule = {}) {
    using namespace detail;
    using Node = typename Map::Node;
    const TopologyOf<Map> topology = make_topology(map, options);
    for (std::size_t i = 0; i < path.size(); ++i) {
        if (!topology.contains(path[i])) raise_invalid_argument("gridwend: smooth got a path that is not on the map");
    }
    std::vector<Node> waypoints;
    for (std::size_t first = 0; first < path.size();) {
        const std::size_t end = find_floor_run_end(topology, path, first);
        with_floor_of(map, path[first], rule, [&](const auto& view, auto& floor_rule) {
            select_floor_waypoints(view, ListView<Node>(path.begin() + first, path.begin() + end), options, floor_rule,
                                   waypoints);
        });
        first = end;
    }
    return waypoints;
}

}  // namespace gridwend
