// Engine selection and heuristics, as `stats()` and the shape of a path show them.
#include <cstddef>
#include <vector>

#include <gridwend/pathfinder.hpp>

#include "support/assertions.hpp"
#include "support/query_runner.hpp"

using namespace gridwend;
using namespace support;

TEST_CASE("open ground gives at most one turn") {
    Random random(2);
    for (int i = 0; i < 1000; ++i) {
        const int width = 1 + random.next_int(80);
        const int height = 1 + random.next_int(80);
        const Grid grid(width, height, random.pick({1, 7}));
        const Cell start = pick_cell(grid, random);
        const Cell goal = pick_cell(grid, random);
        for (const Moves moves : all_moves) {
            CAPTURE(i, moves);
            const Path path = find_path(grid, start, goal, {.moves = moves, .diagonal_cost = 1 + i % 5 / 4.0});
            REQUIRE((path && path.waypoints().size() <= 3));
        }
    }
}

TEST_CASE("stats name the engine, and jump point search closes far fewer nodes") {
    const Grid grid = make_map(GENERATE(MapKind::caves, MapKind::mud), 300, 200, 3);
    Pathfinder finder;
    Path path;
    const auto count_expansions = [&](const Options& options, Engine expected_engine) {
        Random random(4);
        std::size_t expansion_count = 0;
        for (int i = 0; i < 20; ++i) {
            const Cell start = pick_open_cell(grid, random);
            finder.find(grid, start, pick_open_cell(grid, random), path, options);
            CHECK(finder.stats().engine == expected_engine);
            expansion_count += finder.stats().expansions;
        }
        return expansion_count;
    };
    const std::size_t astar_count = count_expansions({.engine = Engine::astar}, Engine::astar);
    CHECK(count_expansions({}, Engine::jump) * 4 < astar_count);
    CHECK(count_expansions({.heuristic = Heuristic::zero}, Engine::astar) > 2 * astar_count);
    CHECK(count_expansions({.engine = Engine::astar, .heuristic_weight = 3}, Engine::astar) < astar_count);
}

TEST_CASE("the heuristic follows the cheapest terrain now on the map") {
    MapSpec map = make_map_spec(Grid(60, 60, 9));
    map.get_grid().set({59, 0}, 1);
    map.get_grid().set({59, 0}, 9);
    const QueryResult result = run_query(map, {{0, 30, 0}, {{59, 30, 0}}}, {{.engine = Engine::astar}});
    CHECK(result.cost == 59 * 9);
    CHECK(result.expansion_count < 200);
}

TEST_CASE("a near goal on a huge map takes little work and memory") {
    MapSpec map = make_map_spec(Grid(2048, 2048));
    map.get_grid().set({1001, 1000}, wall);
    for (const Engine engine : live_engines) {
        CAPTURE(engine);
        QueryRunner runner(map);
        const QueryResult result = runner.find({{1000, 1000, 0}, {{1003, 1001, 0}}}, {{.engine = engine}});
        CHECK(result.cost == 4);
        CHECK(result.expansion_count < 32);
        CHECK(runner.get_bytes_used() < 100'000);
    }
}
