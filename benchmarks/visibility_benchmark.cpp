// Field of view, beside libtcod's shadowcasting where it is installed.
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "support/harness.hpp"

#ifdef WITH_LIBTCOD
#include <libtcod/fov.h>
#endif

namespace bench {
using namespace gridwend;

namespace {

/// Marks the visible cells in an array, as libtcod does. A stamp for each call makes clearing it unnecessary.
template <class Map, class... BlocksSight>
void time_field_of_view(State& state, const Scene& scene, const Map& map, int radius,
                        const BlocksSight&... blocks_sight) {
    const auto width = static_cast<std::size_t>(scene.grid.width());
    std::vector<std::uint32_t> stamps(width * static_cast<std::size_t>(scene.grid.height()));
    std::uint32_t stamp = 0;
    time_queries(state, scene.queries, [&](const Query& query) {
        const auto mark = [data = stamps.data(), width, value = ++stamp](Cell cell) {
            data[static_cast<std::size_t>(cell.y) * width + static_cast<std::size_t>(cell.x)] = value;
        };
        compute_field_of_view(map, query.start, radius, mark, blocks_sight...);
        benchmark::ClobberMemory();
        return stamps.data();
    });
}

#ifdef WITH_LIBTCOD
void time_libtcod(State& state, const Scene& scene, int radius, TCOD_fov_algorithm_t algorithm) {
    const Grid& grid = scene.grid;
    const std::unique_ptr<TCOD_Map, void (*)(TCOD_Map*)> map(TCOD_map_new(grid.width(), grid.height()),
                                                             TCOD_map_delete);
    for (int y = 0; y < grid.height(); ++y) {
        for (int x = 0; x < grid.width(); ++x) TCOD_map_set_properties(map.get(), x, y, grid.at({x, y}) != wall, true);
    }
    time_queries(state, scene.queries, [&](const Query& query) {
        return TCOD_map_compute_fov(map.get(), query.start.x, query.start.y, radius, true, algorithm);
    });
}
#endif

void add_radius(const SceneSource& source, int radius) {
    const auto add = [&](const char* name, const std::function<void(State&, const Scene&)>& body) {
        add_benchmark("visibility", source, "radius_" + std::to_string(radius) + name, body);
    };
    add("", [=](State& state, const Scene& scene) { time_field_of_view(state, scene, scene.grid, radius); });
    add("_predicate", [=](State& state, const Scene& scene) {
        time_field_of_view(state, scene, scene.grid, radius, [&](Cell cell) { return scene.grid.at(cell) == wall; });
    });
    add("_hex", [=](State& state, const Scene& scene) {
        time_field_of_view(state, scene, HexMap(scene.grid, HexLayout::odd_rows), radius);
    });
    add("_wrapped", [=](State& state, const Scene& scene) {
        time_field_of_view(state, scene, WrappedMap(scene.grid, Wrap::both), radius);
    });
#ifdef WITH_LIBTCOD
    add("_libtcod_symmetric",
        [=](State& state, const Scene& scene) { time_libtcod(state, scene, radius, FOV_SYMMETRIC_SHADOWCAST); });
    add("_libtcod_recursive",
        [=](State& state, const Scene& scene) { time_libtcod(state, scene, radius, FOV_SHADOW); });
#endif
}

/// libtcod's time grows with the whole map, so the smallest map and the longest radius are its best case.
void add_visibility() {
    for (const int side : {24, 64, 512}) {
        for (const MapKind kind : {MapKind::open, MapKind::rooms, MapKind::caves, MapKind::noise}) {
            for (const int radius : {10, 100}) add_radius(make_source(kind, side), radius);
        }
    }
}

const Registration visibility_registration(add_visibility);

}  // namespace
}  // namespace bench
