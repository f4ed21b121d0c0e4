// Any-angle paths with each option, beside the grid search that finds their route, and beside smoothing.
#include <vector>

#include "support/harness.hpp"

namespace bench {
using namespace gridwend;

namespace {

GridPoint get_centre(Cell cell, const Options& options) {
    return {cell.x + options.unit_size / 2.0, cell.y + options.unit_size / 2.0};
}

/// Reports the time of a query, and as `cost_ratio` the cost relative to the grid paths with the same options.
template <class Map, class... Rule>
void time_any_angle(State& state, const Scene& scene, const Map& map, const Options& options, const Rule&... rule) {
    Pathfinder finder;
    AnyAnglePath path;
    Path route;
    const auto find = [&](const Query& query) {
        return finder.find_any_angle_path(map, get_centre(query.start, options), get_centre(query.goal, options), path,
                                          options, rule...);
    };
    double cost = 0;
    double route_cost = 0;
    for (const Query& query : scene.queries) {
        if (finder.find(map, query.start, query.goal, route, options, rule...) != Outcome::found) continue;
        if (!expect(state, find(query) == Outcome::found, "a grid path exists, but no any-angle path was found"))
            return;
        cost += path.cost();
        route_cost += route.cost();
    }
    time_queries(state, scene.queries, find);
    state.counters["cost_ratio"] = route_cost == 0 ? 1 : cost / route_cost;
}

/// Registers "<name>", and "<name>_grid" for `find` with the same options.
template <class... Rule>
void add_options(const SceneSource& source, const std::string& name, const Options& options, const Rule&... rule) {
    add_benchmark("any_angle", source, name + "_grid", [=](State& state, const Scene& scene) {
        Pathfinder finder;
        Path path;
        time_queries(state, scene.queries, [&](const Query& query) {
            return finder.find(scene.grid, query.start, query.goal, path, options, rule...);
        });
    });
    add_benchmark("any_angle", source, name, [=](State& state, const Scene& scene) {
        time_any_angle(state, scene, scene.grid, options, rule...);
    });
}

void add_lines(const SceneSource& source) {
    add_benchmark("any_angle", source, "smooth", [](State& state, const Scene& scene) {
        std::vector<Path> paths;
        for (const Query& query : scene.queries) paths.push_back(find_path(scene.grid, query.start, query.goal));
        time_queries(state, scene.queries, [&](const Query& query) {
            return smooth(scene.grid, paths[static_cast<std::size_t>(&query - scene.queries.data())]).size();
        });
    });
    add_benchmark("any_angle", source, "line_of_sight_cells", [](State& state, const Scene& scene) {
        time_queries(state, scene.queries,
                     [&](const Query& query) { return line_of_sight(scene.grid, query.start, query.goal); });
    });
    add_benchmark("any_angle", source, "line_of_sight_points", [](State& state, const Scene& scene) {
        const Options options;
        time_queries(state, scene.queries, [&](const Query& query) {
            return line_of_sight(scene.grid, get_centre(query.start, options), get_centre(query.goal, options),
                                 options);
        });
    });
}

void add_any_angle(const std::vector<SceneSource>& sources) {
    for (const SceneSource& source : sources) {
        add_options(source, "point", {.unit_radius = 0});
        add_options(source, "disc", {});
        add_options(source, "size_2", {.unit_size = 2});
        add_options(source, "size_3", {.unit_size = 3});
        add_options(source, "goal_radius", {.goal_radius = 6});
        add_options(source, "goal_in_sight", {.goal_radius = 6, .requires_line_of_sight = true});
        add_options(source, "rule", {}, [](Cell, Cell to) { return to.x % 32 != 7 || to.y % 32 != 7; });
        add_benchmark("any_angle", source, "wrapped", [](State& state, const Scene& scene) {
            time_any_angle(state, scene, WrappedMap(scene.grid, Wrap::both), {});
        });
        add_lines(source);
    }
}

const Registration any_angle_registration(add_any_angle, {64, 512});

}  // namespace
}  // namespace bench
