// Hexagons, wrapped maps and floors beside plain A* on the square grid, in time for each expansion.
#include "support/harness.hpp"

namespace bench {
using namespace gridwend;

namespace {

template <class Find>
void time_expansions(State& state, const Scene& scene, Find find) {
    Pathfinder finder;
    std::size_t expansions = 0;
    for (const Query& query : scene.queries) {
        if (!expect(state, find(finder, query) == Outcome::found, "a query found no path")) return;
        expansions += finder.stats().expansions;
    }
    time_queries(state, scene.queries, [&](const Query& query) { return find(finder, query); });
    const double mean = static_cast<double>(expansions) / static_cast<double>(scene.queries.size());
    state.counters["expansions"] = mean;
    state.counters["per_expansion"] = {mean,
                                       benchmark::Counter::kIsIterationInvariantRate | benchmark::Counter::kInvert};
}

template <class Map>
void time_map(State& state, const Scene& scene, const Map& map, const Options& options = {}) {
    Path path;
    time_expansions(state, scene, [&](Pathfinder& finder, const Query& query) {
        return finder.find(map, query.start, query.goal, path, options);
    });
}

void time_floors(State& state, const Scene& scene) {
    LayeredMap map;
    map.add_floor(scene.grid);
    map.add_floor(scene.grid);
    // Stairs at the goal of every query connect its component to the upper floor.
    for (const Query& q : scene.queries) map.add_stairs({q.goal.x, q.goal.y, 0}, {q.goal.x, q.goal.y, 1});
    FloorPath path;
    time_expansions(state, scene, [&](Pathfinder& finder, const Query& q) {
        return finder.find(map, {q.start.x, q.start.y, 0}, {q.goal.x, q.goal.y, 1}, path);
    });
}

void add_spaces() {
    for (const MapKind kind : {MapKind::caves, MapKind::weighted}) {
        const SceneSource source = make_source(kind, 512);
        add_benchmark("spaces", source, "square_astar", [](State& state, const Scene& scene) {
            time_map(state, scene, scene.grid, {Moves::eight, Engine::astar});
        });
        add_benchmark("spaces", source, "hex", [](State& state, const Scene& scene) {
            time_map(state, scene, HexMap(scene.grid, HexLayout::odd_rows));
        });
        add_benchmark("spaces", source, "wrapped", [](State& state, const Scene& scene) {
            time_map(state, scene, WrappedMap(scene.grid, Wrap::both));
        });
        add_benchmark("spaces", source, "floors", time_floors);
    }
}

const Registration spaces_registration(add_spaces);

}  // namespace
}  // namespace bench
