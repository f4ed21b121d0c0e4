// SearchIndex: building, queries, edits and whole frames, beside the live search on the same map.
#include <algorithm>
#include <chrono>

#include "support/harness.hpp"

namespace bench {
using namespace gridwend;

namespace {

constexpr const char* topic = "search_index";

/// Adds a 3x3 building on even frames, and removes it on the next.
class BuildingEditor {
public:
    void edit(Grid& grid, const Grid& initial) {
        if (frame_++ % 2 == 0) corner_ = support::pick_open_cell(initial, random_);
        for (int i = 0; i < 9; ++i) {
            const Cell cell{corner_.x + i % 3, corner_.y + i / 3};
            grid.set(cell, frame_ % 2 == 0 ? initial.at(cell) : wall);
        }
    }

private:
    support::Random random_{1};
    Cell corner_{};
    std::size_t frame_ = 0;
};

void time_build(State& state, const Scene& scene) {
    for ([[maybe_unused]] const auto iteration : state) {
        SearchIndex index(scene.grid);
        index.apply_edits();
        state.counters["bytes_per_cell"] =
            static_cast<double>(index.bytes_used()) / scene.grid.width() / scene.grid.height();
    }
}

void time_edit(State& state, const Scene& scene) {
    Grid grid = scene.grid;
    SearchIndex index(grid);
    index.apply_edits();
    BuildingEditor editor;
    for ([[maybe_unused]] const auto iteration : state) {
        editor.edit(grid, scene.grid);
        index.apply_edits();
    }
}

/// One edit and ten queries.
void time_frame(State& state, const Scene& scene) {
    Grid grid = scene.grid;
    SearchIndex index(grid);
    index.apply_edits();
    BuildingEditor editor;
    Pathfinder finder;
    Path path;
    std::size_t query_count = 0;
    std::chrono::duration<double, std::micro> worst_frame{};
    for ([[maybe_unused]] const auto iteration : state) {
        const auto start_time = std::chrono::steady_clock::now();
        editor.edit(grid, scene.grid);
        index.apply_edits();
        for (int i = 0; i < 10; ++i) {
            const Query& query = scene.queries[query_count++ % scene.queries.size()];
            finder.find(index, query.start, query.goal, path);
        }
        worst_frame = std::max<decltype(worst_frame)>(worst_frame, std::chrono::steady_clock::now() - start_time);
    }
    state.counters["worst_frame_us"] = worst_frame.count();
}

/// Registers "<name>" through the index and "<name>_live" on the grid, and expects both to give the same costs.
void add_query_pair(const SceneSource& source, const std::string& name, const Options& options) {
    for (const bool is_live : {false, true}) {
        add_benchmark(topic, source, is_live ? name + "_live" : name, [=](State& state, const Scene& scene) {
            SearchIndex index(scene.grid, options);
            if (!is_live) index.apply_edits();
            Pathfinder finder;
            Path path;
            const auto run_query = [&](const Query& query) {
                is_live ? finder.find(scene.grid, query.start, query.goal, path, options)
                        : finder.find(index, query.start, query.goal, path);
                return path.cost();
            };
            const Query& first = scene.queries.front();
            if (expect(state, run_query(first) == find_path(scene.grid, first.start, first.goal, options).cost(),
                       "the cost differs from the live search's"))
                time_queries(state, scene.queries, run_query);
        });
    }
}

void add_search_index() {
    for (const SceneSource& source :
         {make_source(MapKind::weighted, 128), make_source(MapKind::weighted, 512),
          make_source(MapKind::weighted, 2048), make_source(MapKind::mud, 512), make_source(MapKind::rooms, 512),
          make_source(MapKind::caves, 1024), make_source(MapKind::maze, 512), make_source(MapKind::noise, 512)}) {
        add_benchmark(topic, source, "build", time_build);
        add_benchmark(topic, source, "edit", time_edit);
        add_benchmark(topic, source, "frame", time_frame);
        add_query_pair(source, "find", {});
    }
    for (const MapKind kind : {MapKind::weighted, MapKind::rooms, MapKind::noise})
        add_query_pair(make_near_source(kind, 512), "find", {});

    const SceneSource source = make_source(MapKind::weighted, 256);
    Options thirds;  // They need 64-bit weights.
    thirds.terrain_costs.set(1, 1.0 / 3);
    add_query_pair(source, "find", {});
    add_query_pair(source, "goal_radius", {.goal_radius = 6});
    add_query_pair(source, "allow_partial", {.allow_partial = true});
    add_query_pair(source, "max_expansions", {.max_expansions = 1'000'000});
    add_query_pair(source, "unit_size", {.unit_size = 2});
    add_query_pair(source, "terrain_costs", thirds);
}

const Registration search_index_registration(add_search_index);

}  // namespace
}  // namespace bench
