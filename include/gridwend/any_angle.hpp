// Any-angle paths for round units, between any two points.
#pragma once

#include <concepts>

#include "engines/any_angle/segment_model.hpp"
#include "grid.hpp"
#include "grid_point.hpp"
#include "options.hpp"
#include "path.hpp"
#include "pathfinder.hpp"
#include "query/any_angle_query.hpp"

namespace gridwend {
namespace detail {

/// Defines `Pathfinder::find_any_angle_path`.
template <class Map>
struct AnyAngleDriver {
    static_assert(ContinuousMap<Map> || std::same_as<Map, SearchIndex>,
                  "an any-angle path needs a Grid, a WrappedMap or a SearchIndex of one: on any other map, use "
                  "Pathfinder::find and smooth");

    template <StepRule<Cell> Rule>
    static Outcome find_path(Pathfinder& finder, Workspace& workspace, const Map& map, GridPoint start, GridPoint goal,
                             AnyAnglePath& path, const Options& options, Rule& rule) {
        require_finite("start.x", start.x);
        require_finite("start.y", start.y);
        require_finite("goal.x", goal.x);
        require_finite("goal.y", goal.y);
        if constexpr (std::same_as<Map, SearchIndex>) {
            const auto& state = get_state(map);
            if (state.get_source().get_portal_graph() != nullptr || state.get_source().get_floor_view(0).layout)
                raise_invalid_argument("gridwend: an any-angle path needs the index of a Grid or a WrappedMap");
            Options merged = options;
            state.merge_movement(merged);
            if (!merged.unit_radius) merged.unit_radius = state.get_options().unit_radius;
            return state.template visit_view<Cell>([&](const auto& view) {
                const auto search = [&](Cell from, ListView<Cell> goals, Path& route, const Options& route_options) {
                    // The index holds the distances of one footprint and one corner rule.
                    if (route_options.unit_size == merged.unit_size && route_options.moves == merged.moves)
                        return finder.find_nearest(map, from, goals, route, route_options, rule);
                    return finder.find_nearest(view, from, goals, route, route_options, rule);
                };
                return run_on_view(workspace, view, start, goal, path, merged, rule, search);
            });
        } else {
            const auto search = [&](Cell from, ListView<Cell> goals, Path& route, const Options& route_options) {
                return finder.find_nearest(map, from, goals, route, route_options, rule);
            };
            return run_on_view(workspace, get_view(map), start, goal, path, options, rule, search);
        }
    }

private:
    template <MapView View, StepRule<Cell> Rule, class Search>
    static Outcome run_on_view(Workspace& workspace, const View& view, GridPoint start, GridPoint goal,
                               AnyAnglePath& path, const Options& options, Rule& rule, const Search& search) {
        return with_segment_model(view, options, rule, [&](const auto& segments) {
            workspace.stats = {};
            const GridLayout& layout = segments.get_terrain().get_layout();
            if (!is_on_grid(start, layout) || !is_on_grid(goal, layout))
                return PathWriter::fail(path, Outcome::outside_grid);
            const auto count_search = [&](Cell from, ListView<Cell> goals, Path& route, const Options& route_options) {
                search(from, goals, route, route_options);
                return workspace.stats.expansions;
            };
            PathClearGuard guard(path);
            AnyAngleQuery query(segments, start, goal, options, RouteSearch(&count_search),
                                workspace.scratch.get<AnyAngleScratch>());
            query.run(path);
            workspace.stats.expansions = query.get_expansion_count();
            return guard.dismiss();
        });
    }
};

}  // namespace detail

/// A near-optimal path of straight segments for a disc of `options.unit_radius`, on a Grid, a WrappedMap or a
/// SearchIndex of one. For many queries, `Pathfinder::find_any_angle_path` is faster.
template <class Map, detail::StepRule<Cell> Rule = detail::NoRule>
AnyAnglePath find_any_angle_path(const Map& map, GridPoint start, GridPoint goal, const Options& options,
                                 Rule&& rule = {}) {
    AnyAnglePath path;
    Pathfinder().find_any_angle_path(map, start, goal, path, options, rule);
    return path;
}

/// The same with default options, which for a SearchIndex are its own.
template <class Map>
AnyAnglePath find_any_angle_path(const Map& map, GridPoint start, GridPoint goal) {
    AnyAnglePath path;
    Pathfinder().find_any_angle_path(map, start, goal, path);
    return path;
}

}  // namespace gridwend
