// The same queries on one thread and on two that share the grid.
#include <chrono>
#include <thread>

#include "support/harness.hpp"

namespace bench {
using namespace gridwend;

namespace {

struct alignas(128) Worker {  // Apart, so that no cache line is shared.
    Pathfinder finder;
    Path path;

    void run_query(const Grid& grid, const Queries& queries) {
        for (const Query& query : queries) finder.find(grid, query.start, query.goal, path);
    }
};

void time_scaling(State& state, const Scene& scene) {
    using Clock = std::chrono::steady_clock;
    const Queries queries = make_connected_queries(scene.grid, 500);
    Worker first;
    Worker second;
    first.run_query(scene.grid, queries);
    second.run_query(scene.grid, queries);
    std::chrono::duration<double> serial_time{};
    std::chrono::duration<double> parallel_time{};
    while (state.KeepRunning()) {
        const auto start_time = Clock::now();
        first.run_query(scene.grid, queries);
        second.run_query(scene.grid, queries);
        const auto serial_end_time = Clock::now();
        std::thread other([&] { second.run_query(scene.grid, queries); });
        first.run_query(scene.grid, queries);
        other.join();
        parallel_time += Clock::now() - serial_end_time;
        serial_time += serial_end_time - start_time;
    }
    state.counters["speedup"] = serial_time / parallel_time;
}

void add_threads() {
    for (const SceneSource& source : {make_source(MapKind::caves, 1024), make_source(MapKind::weighted, 256)}) {
        add_benchmark("threads", source, "two_against_one", time_scaling);
    }
}

const Registration threads_registration(add_threads);

}  // namespace
}  // namespace bench
