// The automatic engine beside plain A*, on the maps and queries that suit it least.
#include <utility>

#include "support/harness.hpp"

namespace bench {
using namespace gridwend;

namespace {

/// Open ground with one query across the middle, and whatever `build` puts around its goal.
SceneSource make_obstacle_source(const char* name, int side, void (*build)(Grid&, Cell)) {
    return {name + ("_" + std::to_string(side)), side * side, [=] {
                const Cell goal = {side / 2, side / 2};
                Scene scene = {Grid(side, side), {{{goal.x - 8, goal.y}, goal}}};
                build(scene.grid, goal);
                return scene;
            }};
}

void build_short_wall(Grid& grid, Cell goal) { grid.fill({goal.x - 4, goal.y - 2, 1, 5}, wall); }

void build_closed_room(Grid& grid, Cell goal) {
    grid.fill({goal.x - 3, goal.y - 3, 7, 7}, wall);
    grid.fill({goal.x - 2, goal.y - 2, 5, 5}, 1);
}

void time_one_shot(State& state, const Scene& scene) {
    check_and_time(state, scene, Moves::eight,
                   [&](const Query& query) { return find_path(scene.grid, query.start, query.goal).cost(); });
}

void add_unreachable(const SceneSource& source, const char* name, bool allow_partial) {
    add_benchmark("unreachable", source, name, [=](State& state, const Scene& scene) {
        Pathfinder finder;
        Path path;
        Options options;
        options.allow_partial = allow_partial;
        const auto run_query = [&](const Query& q) { return finder.find(scene.grid, q.start, q.goal, path, options); };
        const Outcome expected = allow_partial ? Outcome::partial : Outcome::no_path;
        if (expect(state, run_query(scene.queries[0]) == expected, "unexpected outcome")) {
            time_queries(state, scene.queries, run_query);
        }
    });
}

void add_engines() {
    const std::pair<const char*, Moves> all_moves[] = {{"four/", Moves::four},
                                                       {"eight/", Moves::eight},
                                                       {"cut_corners/", Moves::eight_cut_corners},
                                                       {"squeeze/", Moves::eight_squeeze}};
    for (const MapKind kind : support::all_map_kinds) {
        for (const SceneSource& source : {make_source(kind, 512), make_near_source(kind, 512)}) {
            for (const auto& [name, moves] : all_moves) add_both_engines("engines", source, name, moves);
        }
    }
    for (const int side : {64, 4096}) {
        for (const SceneSource& source :
             {make_obstacle_source("short_wall", side, build_short_wall), make_near_source(MapKind::open, side),
              make_near_source(MapKind::caves, side)}) {
            add_both_engines("near", source, "warm_", Moves::eight);
            add_benchmark("near", source, "one_shot", time_one_shot);
        }
    }
    for (const int side : {64, 512, 4096}) {
        add_unreachable(make_obstacle_source("closed_room", side, build_closed_room), "no_path", false);
        add_unreachable(make_obstacle_source("closed_room", side, build_closed_room), "partial", true);
    }
}

const Registration engines_registration(add_engines);

}  // namespace
}  // namespace bench
