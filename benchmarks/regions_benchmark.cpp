// Labelling regions beside a plain flood fill, and updating after edits.
#include <algorithm>

#include "support/harness.hpp"
#include "support/textbook.hpp"

namespace bench {
using namespace gridwend;

namespace {

void time_flood_fill(State& state, const Scene& scene) {
    const PlainMap map(scene.grid);
    std::vector<int> labels;
    while (state.KeepRunning()) {
        flood_fill(map, labels);
        benchmark::DoNotOptimize(labels.data());
    }
    const auto count = static_cast<std::size_t>(*std::max_element(labels.begin(), labels.end()));
    expect(state, Regions(scene.grid).count() == count, "Regions and the flood fill count different regions");
}

void time_labelling(State& state, const Scene& scene) {
    while (state.KeepRunning()) benchmark::DoNotOptimize(Regions(scene.grid).count());
}

template <int UnitSize>
void time_update(State& state, const Scene& scene) {
    Grid grid = scene.grid;
    Regions regions(grid, {.unit_size = UnitSize});
    time_queries(state, scene.queries, [&](const Query& query) {
        for (const Cell cell : {query.start, query.goal, Cell{query.start.x, query.goal.y}}) {
            grid.set(cell, grid.at(cell) == wall);
        }
        return regions.connected(query.start, query.goal);
    });
}

void time_connected(State& state, const Scene& scene) {
    const Regions regions(scene.grid);
    time_queries(state, scene.queries, [&](const Query& query) { return regions.connected(query.start, query.goal); });
}

void time_would_cut(State& state, const Scene& scene) {
    Regions regions(scene.grid);
    const Query& route = scene.queries.back();
    time_queries(state, scene.queries,
                 [&](const Query& query) { return regions.would_cut(query.start, route.start, route.goal); });
}

void add_regions(const std::vector<SceneSource>& maps) {
    for (const SceneSource& map : maps) {
        add_benchmark("regions", map, "flood_fill", time_flood_fill);
        add_benchmark("regions", map, "label", time_labelling);
        add_benchmark("regions", map, "update_3_edits", time_update<1>);
        add_benchmark("regions", map, "update_3_edits_size_2", time_update<2>);
        add_benchmark("regions", map, "connected", time_connected);
        add_benchmark("regions", map, "would_cut", time_would_cut);
    }
}

const Registration regions_registration(add_regions, {1024});

}  // namespace
}  // namespace bench
