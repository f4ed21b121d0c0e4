// Scenes (a map and its queries), which are generated only when a benchmark runs, and their registration.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include <benchmark/benchmark.h>
#include <gridwend/grid.hpp>
#include <gridwend/options.hpp>

#include "support/maps.hpp"

namespace gridwend {
class BakedGrid;
}

namespace bench {

using benchmark::State;
using support::MapKind;

struct Query {
    gridwend::Cell start;
    gridwend::Cell goal;
};

using Queries = std::vector<Query>;

/// A map, and queries on it that all have a path.
struct Scene {
    gridwend::Grid grid;
    Queries queries;

    /// The textbook A*'s cost for each query, computed on first use.
    const std::vector<double>& get_costs(gridwend::Moves moves) const;

    mutable std::vector<double> cached_costs[4] = {};
    mutable std::shared_ptr<const gridwend::BakedGrid> cached_bake = {};
};

/// A scene's name and size, and how to make it.
struct SceneSource {
    std::string name;
    int cell_count;
    std::function<Scene()> make;
};

/// Random pairs of connected cells, at most `max_offset` apart in x and in y.
Queries make_connected_queries(const gridwend::Grid& grid, std::size_t count,
                               int max_offset = gridwend::Grid::side_limit);

/// A square map named like "caves_256". Unless their number is given, a larger one gets fewer queries, so that a run
/// ends in minutes.
SceneSource make_source(MapKind kind, int side, int queries = 0);

/// The same map with many queries between cells at most 12 apart, named like "caves_256_near".
SceneSource make_near_source(MapKind kind, int side);

/// Open, rooms, caves, maze, noise and weighted, at each of the sides.
std::vector<SceneSource> make_main_sources(const std::vector<int>& sides);

/// Registers "<topic>/<scene>/<name>". Neighbouring benchmarks of one topic and scene share it.
benchmark::Benchmark* add_benchmark(const char* topic, const SceneSource& source, const std::string& name,
                                    const std::function<void(State&, const Scene&)>& body);

/// Unless `condition`, skips the benchmark and makes the program fail. Returns `condition`.
bool expect(State& state, bool condition, const char* message);

bool is_same_cost(double a, double b);

/// Expects `get_cost(query)` to give the textbook A*'s costs. This also warms it.
bool check_costs(State& state, const Scene& scene, gridwend::Moves moves,
                 const std::function<double(const Query&)>& get_cost);

/// A namespace-scope object of this type adds its file's benchmarks to the program.
class Registration {
public:
    /// `add_benchmarks` selects its own scenes, and is skipped when the command line names a map directory.
    explicit Registration(void (*add_benchmarks)());

    /// `add_benchmarks` gets the maps of the directory on the command line, else `make_main_sources(default_sides)`.
    Registration(void (*add_benchmarks)(const std::vector<SceneSource>&), const std::vector<int>& default_sides);
};

/// Calls each Registration's function. `directory_maps` is empty unless the command line names a map directory.
void add_registered_benchmarks(const std::vector<SceneSource>& directory_maps);

/// Whether any call of `expect` has failed.
bool has_failed_expectation();

}  // namespace bench
