// Threads that share one grid, bake, field and regions get the results that one thread gets.
#include <algorithm>
#include <array>
#include <thread>
#include <vector>

#include <gridwend/gridwend.hpp>

#include "support/catch.hpp"
#include "support/every_engine.hpp"
#include "support/maps.hpp"

using namespace gridwend;
using namespace support;

TEST_CASE("threads may share const objects", "[threads]") {
    const Grid grid = make_map(GENERATE(MapKind::caves, MapKind::mud), 80, 60, 1);
    const Regions regions(grid);
    std::vector<BakedGrid> bakes(all_bake_methods.size());
    for (std::size_t i = 0; i < bakes.size(); ++i) bakes[i] = bake_grid(grid, Moves::eight, all_bake_methods[i]);
    Random goal_random(1);
    DistanceField field;
    field.build(grid, pick_open_cell(grid, goal_random));

    const auto collect_path_cells = [&] {
        std::vector<Cell> cells;
        Random random(2);
        Pathfinder finder;
        Path path;
        std::vector<BakedGrid> shared_and_own = bakes;
        shared_and_own.emplace_back(grid);
        const auto append_path = [&](Outcome /*outcome*/) { cells.insert(cells.end(), path.begin(), path.end()); };
        for (int i = 0; i < 100; ++i) {
            const Cell start = pick_open_cell(grid, random);
            const Cell goal = pick_open_cell(grid, random);
            if (!regions.connected(start, goal)) continue;
            for (const Engine engine : live_engines)
                append_path(finder.find(grid, start, goal, path, {Moves::eight, engine}));
            for (const BakedGrid& baked : shared_and_own) append_path(finder.find(baked, start, goal, path));
            append_path(field.path(start, path));
        }
        return cells;
    };

    // The threads go first, so that they would be the ones to fill any hidden cache.
    std::array<std::vector<Cell>, 4> results;
    std::array<std::thread, 4> threads;
    for (std::size_t i = 0; i < threads.size(); ++i)
        threads[i] = std::thread([&, i] { results[i] = collect_path_cells(); });
    for (std::thread& thread : threads) thread.join();
    const std::vector<Cell> expected = collect_path_cells();
    CHECK(expected.size() > 1000);
    for (const std::vector<Cell>& result : results) CHECK(std::ranges::equal(result, expected));
}
