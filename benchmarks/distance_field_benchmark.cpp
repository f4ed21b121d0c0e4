// Distance fields beside a textbook Dijkstra, with each option and map type, their repair, and their speed by map size.
#include <chrono>
#include <cstddef>
#include <string>
#include <vector>

#include "support/harness.hpp"
#include "support/textbook.hpp"

namespace bench {
using namespace gridwend;

namespace {

/// Each call covers the whole map, so a few queries are enough.
template <class GetCost>
void check_and_time_first_queries(State& state, const Scene& scene, GetCost&& get_cost) {
    Scene subset = {scene.grid, scene.queries};
    if (subset.queries.size() > 4) subset.queries.resize(4);
    check_and_time(state, subset, Moves::eight, get_cost);
}

void time_build(State& state, const Scene& scene) {
    DistanceField field;
    check_and_time_first_queries(state, scene, [&](const Query& query) {
        field.build(scene.grid, query.goal);
        return field.cost(query.start);
    });
    state.counters["field_bytes"] = static_cast<double>(field.bytes_used());
}

void time_build_range(State& state, const Scene& scene) {
    DistanceField field;
    check_and_time_first_queries(state, scene, [&](const Query& query) {
        field.build_range(scene.grid, query.start);
        return field.cost(query.goal);
    });
}

void time_dijkstra(State& state, const Scene& scene) {
    TextbookAStar textbook(scene.grid);
    check_and_time_first_queries(state, scene,
                                 [&](const Query& query) { return textbook.run_dijkstra(query.start, query.goal); });
}

void time_flee(State& state, const Scene& scene) {
    DistanceField field;
    time_queries(state, {scene.queries[0]}, [&](const Query& query) {
        field.build_flee(scene.grid, {query.goal});
        return field.next(query.start);
    });
}

template <class Map, class... Rule>
void time_build_on(State& state, const Scene& scene, const Map& map, const Options& options, Rule... rule) {
    DistanceField field;
    time_queries(state, {scene.queries[0]}, [&](const Query& query) {
        field.build(map, query.goal, options, rule...);
        return field.cost(query.start);
    });
}

void time_next(State& state, const Scene& scene) {
    DistanceField field;
    field.build(scene.grid, scene.queries[0].goal);
    time_queries(state, scene.queries, [&](const Query& query) { return field.next(query.start); });
}

/// Places a 3x3 building, repairs, and then removes it and repairs again. Each counter is relative to a new build.
void time_repair(State& state, const Scene& scene) {
    Grid grid = scene.grid;
    const Cell goal = scene.queries[0].goal;
    DistanceField field, expected;
    field.build(grid, goal);
    expected.build(grid, goal);
    std::chrono::duration<double> build_time{}, place_time{}, remove_time{};
    const auto measure = [](auto& total, const auto& call) {
        const auto start = std::chrono::steady_clock::now();
        call();
        total += std::chrono::steady_clock::now() - start;
    };
    support::Random random(1);
    while (state.KeepRunning()) {
        const Cell corner = support::pick_open_cell(grid, random);
        grid.fill({corner.x, corner.y, 3, 3}, wall);
        measure(place_time, [&] { field.apply_edits(grid); });
        for (int i = 0; i < 9; ++i) {
            const Cell cell{corner.x + i % 3, corner.y + i / 3};
            grid.set(cell, scene.grid.at(cell));
        }
        measure(remove_time, [&] { field.apply_edits(grid); });
        measure(build_time, [&] { expected.build(grid, goal); });
        expect(state, field.cost(corner) == expected.cost(corner), "a repaired field differs from a new one");
    }
    state.counters["place_ratio"] = place_time / build_time;
    state.counters["remove_ratio"] = remove_time / build_time;
}

/// A quarter of the map is goals.
void time_many_goals(State& state, const Scene& scene, double radius) {
    const int side = scene.grid.width() / 2;
    std::vector<Cell> goals;
    for (int i = 0; i < side * side; ++i) goals.push_back({i % side, i / side});
    DistanceField field;
    while (state.KeepRunning()) field.build(scene.grid, goals, {.goal_radius = radius});
}

void time_range(State& state, const Scene& scene) {
    DistanceField field;
    Options options;
    options.max_cost = 10;
    time_queries(state, scene.queries, [&](const Query& query) {
        field.build_range(scene.grid, query.start, options);
        return field.cost(query.goal);
    });
}

void add_fields(const std::vector<SceneSource>& maps) {
    for (const SceneSource& map : maps) {
        add_benchmark("fields", map, "build", time_build);
        add_benchmark("fields", map, "build_range", time_build_range);
        add_benchmark("fields", map, "flee", time_flee);
        add_benchmark("fields", map, "textbook", time_dijkstra);
        add_benchmark("fields", map, "next", time_next);
        add_benchmark("fields", map, "repair", time_repair);
        const auto add_variant = [&](const char* name, const Options& options) {
            add_benchmark("fields", map, name,
                          [=](State& state, const Scene& scene) { time_build_on(state, scene, scene.grid, options); });
        };
        add_variant("plain", {});
        add_variant("unit_size_2", {.goal_radius = 2, .unit_size = 2});
        add_variant("blocked_start", {.allow_blocked_start = true});
        add_benchmark("fields", map, "rule", [](State& state, const Scene& scene) {
            time_build_on(state, scene, scene.grid, {},
                          [](Cell, Cell to) { return (to.x * 31 + to.y * 17) % 4093 != 0; });
        });
        add_benchmark("fields", map, "hex", [](State& state, const Scene& scene) {
            time_build_on(state, scene, HexMap(scene.grid, HexLayout::odd_rows), {});
        });
        add_benchmark("fields", map, "wrapped", [](State& state, const Scene& scene) {
            time_build_on(state, scene, WrappedMap(scene.grid, Wrap::both), {});
        });
    }
}

void add_fixed_scenes() {
    for (const MapKind kind : {MapKind::open, MapKind::caves}) {
        for (const int side : {64, 4096}) add_benchmark("ranges", make_near_source(kind, side), "cost_10", time_range);
    }
    for (const int radius : {0, 30}) {
        add_benchmark("field_goals", make_source(MapKind::open, 512, 1), "radius_" + std::to_string(radius),
                      [=](State& state, const Scene& scene) { time_many_goals(state, scene, radius); });
    }
    for (const MapKind kind : {MapKind::caves, MapKind::weighted}) {
        for (const int side : {256, 1024, 4096}) {
            add_benchmark("field_sizes", make_source(kind, side, 1), "build", [](State& state, const Scene& scene) {
                DistanceField field;
                field.build(scene.grid, scene.queries[0].goal);
                state.counters["time_per_cell"] = {
                    static_cast<double>(field.cells().size()),
                    benchmark::Counter::kIsIterationInvariantRate | benchmark::Counter::kInvert};
                while (state.KeepRunning()) field.build(scene.grid, scene.queries[0].goal);
            });
        }
    }
}

const Registration fixed_scenes_registration(add_fixed_scenes);
const Registration fields_registration(add_fields, {512});

}  // namespace
}  // namespace bench
