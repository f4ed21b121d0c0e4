// Generates and caches the scenes, and keeps the registry of benchmarks.
#include "scene.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <stdexcept>

#include "textbook.hpp"

namespace bench {
using namespace gridwend;

namespace {

constexpr std::uint64_t seed = 90210;  // No test uses it.
bool has_failed = false;

/// Keeps only the latest scene, since the large ones take much memory.
const Scene& load_scene(const std::string& name, const SceneSource& source) {
    static std::string latest;
    static Scene scene;
    if (latest != name) {
        scene = source.make();
        latest = name;
    }
    return scene;
}

SceneSource make_square_source(MapKind kind, int side, const char* suffix, std::size_t count, int max_offset) {
    return {to_string(kind) + ("_" + std::to_string(side)) + suffix, side * side, [=] {
                Scene scene = {support::make_map(kind, side, side, seed), {}};
                scene.queries = make_connected_queries(scene.grid, count, max_offset);
                return scene;
            }};
}

using AddBenchmarks = std::function<void(const std::vector<SceneSource>&)>;

std::vector<AddBenchmarks>& get_registry() {
    static std::vector<AddBenchmarks> registry;
    return registry;
}

}  // namespace

const std::vector<double>& Scene::get_costs(Moves moves) const {
    std::vector<double>& costs = cached_costs[static_cast<std::size_t>(moves)];
    if (costs.empty()) {
        TextbookAStar textbook(grid, moves);
        for (const Query& query : queries) costs.push_back(textbook.find(query.start, query.goal));
    }
    return costs;
}

Queries make_connected_queries(const Grid& grid, std::size_t count, int max_offset) {
    const PlainMap map(grid);
    std::vector<int> labels;
    flood_fill(map, labels);
    support::Random random(seed + 1);
    const auto pick_near = [&](int centre, int size) {
        const int low = std::max(centre - max_offset, 0);
        return low + random.next_int(std::min(centre + max_offset + 1, size) - low);
    };
    if (grid.at(support::pick_open_cell(grid, random)) == wall) throw std::runtime_error("a map has no open cell");
    Queries queries;
    while (queries.size() < count) {
        const Cell start = support::pick_open_cell(grid, random);
        const Cell goal = {pick_near(start.x, grid.width()), pick_near(start.y, grid.height())};
        if (labels[map.to_index(start)] == labels[map.to_index(goal)]) queries.push_back({start, goal});
    }
    return queries;
}

SceneSource make_source(MapKind kind, int side, int queries) {
    const int count = queries != 0 ? queries : std::clamp(16384 / side, 8, 256);
    return make_square_source(kind, side, "", static_cast<std::size_t>(count), Grid::side_limit);
}

SceneSource make_near_source(MapKind kind, int side) { return make_square_source(kind, side, "_near", 256, 12); }

std::vector<SceneSource> make_main_sources(const std::vector<int>& sides) {
    std::vector<SceneSource> maps;
    for (const MapKind kind :
         {MapKind::open, MapKind::rooms, MapKind::caves, MapKind::maze, MapKind::noise, MapKind::weighted}) {
        for (const int side : sides) maps.push_back(make_source(kind, side));
    }
    return maps;
}

benchmark::Benchmark* add_benchmark(const char* topic, const SceneSource& source, const std::string& name,
                                    const std::function<void(State&, const Scene&)>& body) {
    const std::string scene = topic + ("/" + source.name);
    return benchmark::RegisterBenchmark(scene + "/" + name,
                                        [=](State& state) { body(state, load_scene(scene, source)); })
        ->Unit(benchmark::kMicrosecond);
}

bool expect(State& state, bool condition, const char* message) {
    if (!condition) {
        state.SkipWithError(message);
        has_failed = true;
    }
    return condition;
}

bool is_same_cost(double a, double b) { return std::abs(a - b) <= 1e-6 * b; }

bool check_costs(State& state, const Scene& scene, Moves moves, const std::function<double(const Query&)>& get_cost) {
    const std::vector<double>& costs = scene.get_costs(moves);
    const auto has_expected_cost = [&](const Query& query, double cost) { return is_same_cost(get_cost(query), cost); };
    return expect(state, std::equal(scene.queries.begin(), scene.queries.end(), costs.begin(), has_expected_cost),
                  "a cost differs from the textbook A*'s");
}

Registration::Registration(void (*add_benchmarks)()) {
    get_registry().emplace_back([=](const std::vector<SceneSource>& directory_maps) {
        if (directory_maps.empty()) add_benchmarks();
    });
}

Registration::Registration(void (*add_benchmarks)(const std::vector<SceneSource>&),
                           const std::vector<int>& default_sides) {
    get_registry().emplace_back([=](const std::vector<SceneSource>& directory_maps) {
        add_benchmarks(directory_maps.empty() ? make_main_sources(default_sides) : directory_maps);
    });
}

void add_registered_benchmarks(const std::vector<SceneSource>& directory_maps) {
    for (const AddBenchmarks& add_benchmarks : get_registry()) add_benchmarks(directory_maps);
}

bool has_failed_expectation() { return has_failed; }

}  // namespace bench
