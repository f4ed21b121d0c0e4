// BakedGrid: the time and memory of a bake, and its queries beside the live search, on each map type.
#include "support/harness.hpp"

namespace bench {
using namespace gridwend;

namespace {

void time_baking(State& state, const Scene& scene) {
    while (state.KeepRunning()) {
        scene.cached_bake = std::make_shared<BakedGrid>(scene.grid);
    }
    state.counters["baked_bytes"] = static_cast<double>(get_baked(scene).bytes_used());
    state.SetLabel(to_string(get_baked(scene).method()));
}

/// Goes through 100,000 random queries for as long as the run lasts, so that the cache is not warm for any.
template <class GetCost>
void time_distinct(State& state, const Scene& scene, const GetCost& get_cost) {
    const Queries queries = make_connected_queries(scene.grid, 100000);
    for (std::size_t i = 0; state.KeepRunning(); i = i + 1 == queries.size() ? 0 : i + 1) {
        double cost = get_cost(queries[i]);
        benchmark::DoNotOptimize(cost);
    }
}

/// Goals at most 48 cells off, where the fixed cost of an index shows.
template <class Map>
void time_near(State& state, const Scene& scene, const Map& map) {
    const Scene near_scene{scene.grid, make_connected_queries(scene.grid, 2000, 48)};
    Pathfinder finder;
    Path path;
    check_and_time(state, near_scene, Moves::eight, [&](const Query& query) {
        finder.find(map, query.start, query.goal, path);
        return path.cost();
    });
}

void add_query(const SceneSource& map, const char* name, bool cost_only, bool distinct) {
    add_benchmark("baked", map, name, [=](State& state, const Scene& scene) {
        const BakedGrid& baked = get_baked(scene);
        Pathfinder finder;
        Path path;
        const auto get_cost = [&](const Query& query) {
            if (cost_only) return finder.cost(baked, query.start, query.goal);
            finder.find(baked, query.start, query.goal, path);
            return path.cost();
        };
        if (!check_costs(state, scene, Moves::eight, get_cost)) return;
        if (distinct) {
            time_distinct(state, scene, get_cost);
        } else {
            time_queries(state, scene.queries, get_cost);
        }
    });
}

/// Times the scene's queries on `map`, baked or live. Each baked cost must equal the live one.
template <class Map>
void time_map(State& state, const Scene& scene, const Map& map, const Options& options, bool is_baked) {
    Pathfinder finder;
    Path path;
    const auto find_live = [&](const Query& query) { return finder.find(map, query.start, query.goal, path, options); };
    if (!is_baked) return time_queries(state, scene.queries, find_live);
    const BakedGrid baked(map, options);
    for (const Query& query : scene.queries) {
        find_live(query);
        const double expected_cost = path.cost();
        if (!expect(state, finder.cost(baked, query.start, query.goal) == expected_cost,
                    "a baked cost differs from the live one"))
            return;
    }
    time_queries(state, scene.queries,
                 [&](const Query& query) { return finder.find(baked, query.start, query.goal, path); });
    state.counters["baked_bytes"] = static_cast<double>(baked.bytes_used());
    state.SetLabel(to_string(baked.method()));
}

/// Other units and map types, and maps that are too large for labels and for a hierarchy.
void add_other_bakes() {
    for (const bool is_baked : {false, true}) {
        const std::string prefix = is_baked ? "find_" : "live_";
        const auto add_unit = [&](MapKind kind, int side, const char* name, const Options& options) {
            add_benchmark("baked", make_source(kind, side), prefix + name, [=](State& state, const Scene& scene) {
                time_map(state, scene, scene.grid, options, is_baked);
            });
        };
        add_unit(MapKind::caves, 256, "unit_size_2", {.unit_size = 2});
        add_unit(MapKind::weighted, 256, "wide_weights", {.terrain_costs = TerrainCosts().set(1, 0.321)});
        add_unit(MapKind::weighted, 1024, "large", {});
        add_benchmark("baked", make_source(MapKind::weighted, 256), prefix + "hex_cylinder",
                      [=](State& state, const Scene& scene) {
                          time_map(state, scene, HexMap(scene.grid, HexLayout::odd_rows, Wrap::x), {}, is_baked);
                      });
    }
    const auto make_pillars = [] {
        support::Random random(1);
        return Scene{Grid::generate(1024, 1024, [&](Cell /*cell*/) { return !random.next_bool(0.01); }), {}};
    };
    add_benchmark("baked", {"pillars_1024", 1024 * 1024, make_pillars}, "bake", time_baking);
}

void add_baked(const std::vector<SceneSource>& maps) {
    for (const SceneSource& map : maps) {
        add_benchmark("baked", map, "bake", time_baking);
        add_query(map, "find", false, false);
        add_query(map, "cost", true, false);
        add_query(map, "find_distinct", false, true);
        add_query(map, "cost_distinct", true, true);
        add_benchmark("baked", map, "find_near",
                      [](State& state, const Scene& scene) { time_near(state, scene, get_baked(scene)); });
        add_benchmark("baked", map, "live_near",
                      [](State& state, const Scene& scene) { time_near(state, scene, scene.grid); });
        add_both_engines("baked", map, "live_", Moves::eight);
    }
}

const Registration baked_registration(add_baked, {512});
const Registration other_bakes_registration(add_other_bakes);

}  // namespace
}  // namespace bench
