// What a benchmark file includes: the library, the scenes and the timing loops.
#pragma once

#include <gridwend/gridwend.hpp>

#include "scene.hpp"

namespace bench {

/// The scene's grid, baked on first use. A template, so that only its callers compile the bake methods.
template <class Baked = gridwend::BakedGrid>
const Baked& get_baked(const Scene& scene) {
    if (!scene.cached_bake) scene.cached_bake = std::make_shared<Baked>(scene.grid);
    return *scene.cached_bake;
}

/// Times `run_query(query)` in whole passes over the queries, and reports the mean time of one.
template <class RunQuery>
void time_queries(State& state, const Queries& queries, RunQuery&& run_query) {
    while (state.KeepRunningBatch(static_cast<benchmark::IterationCount>(queries.size()))) {
        for (const Query& query : queries) {
            auto result = run_query(query);
            benchmark::DoNotOptimize(result);
        }
    }
}

template <class GetCost>
void check_and_time(State& state, const Scene& scene, gridwend::Moves moves, const GetCost& get_cost) {
    if (check_costs(state, scene, moves, get_cost)) time_queries(state, scene.queries, get_cost);
}

inline void time_pathfinder(State& state, const Scene& scene, const gridwend::Options& options) {
    gridwend::Pathfinder finder;
    gridwend::Path path;
    check_and_time(state, scene, options.moves, [&](const Query& query) {
        finder.find(scene.grid, query.start, query.goal, path, options);
        return path.cost();
    });
    state.counters["finder_bytes"] = static_cast<double>(finder.bytes_used());
}

/// Registers, checks and times a warm Pathfinder as "<prefix>automatic" and as "<prefix>astar".
inline void add_both_engines(const char* topic, const SceneSource& source, const std::string& prefix,
                             gridwend::Moves moves) {
    for (const gridwend::Engine engine : {gridwend::Engine::automatic, gridwend::Engine::astar}) {
        add_benchmark(topic, source, prefix + (engine == gridwend::Engine::astar ? "astar" : "automatic"),
                      [=](State& state, const Scene& scene) { time_pathfinder(state, scene, {moves, engine}); });
    }
}

}  // namespace bench
