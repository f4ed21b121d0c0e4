// Where a path begins and ends: many goals, goal_radius, partial paths, line of sight and blocked starts.
#include <algorithm>
#include <vector>

#include <gridwend/pathfinder.hpp>
#include <gridwend/regions.hpp>
#include <gridwend/spaces/layered.hpp>

#include "support/assertions.hpp"
#include "support/query_checker.hpp"

using namespace gridwend;
using namespace support;

namespace {

/// The map types whose cells are square. The grids below are wide enough that wrapping gives no shortcut.
constexpr std::array square_map_types = {MapType::square, MapType::wrapped, MapType::layered};

}  // namespace

TEST_CASE("the nearest of thousands of goals is found") {
    Random random(6);
    const MapSpec map = make_map_spec(make_map(MapKind::weighted, 120, 90, 6), GENERATE(from_range(all_map_types)));
    Query query{};
    while (query.goals.size() < 3000) {
        const Node goal = pick_node(map, random);
        if (goal.y > 70) query.goals.push_back(goal);
    }
    const ReferenceGraph graph(map);
    for (const Engine engine : live_engines) {
        query.start = graph.pick_traversable_node(random);
        const std::vector<double> costs = graph.compute_costs_from(query.start);
        double min_cost = infinity;
        for (const Node goal : query.goals) min_cost = std::min(min_cost, costs[graph.get_index(goal)]);
        const QueryResult result = run_query(map, query, {{.engine = engine}});
        REQUIRE(result.outcome == Outcome::found);
        CHECK((is_same_cost(result.cost, min_cost) && is_same_cost(graph.get_path_cost(result.nodes), min_cost)));
        CHECK(result.nodes.back() == query.goals.at(result.goal_index));
    }
}

TEST_CASE("goals may be none, off the grid, or the cells of the output path") {
    const Grid grid(9, 9);
    CHECK(find_nearest(grid, {0, 0}, {}).outcome() == Outcome::no_path);
    CHECK(find_nearest(grid, {0, 0}, {{-1, 0}, {9, 9}}).outcome() == Outcome::outside_grid);
    CHECK(find_nearest(grid, {0, 0}, {{-1, 0}, {8, 8}, {0, 3}}).goal_index() == 2);
    Path path = find_path(grid, {8, 0}, {8, 8});
    REQUIRE(Pathfinder().find_nearest(grid, {0, 5}, path, path) == Outcome::found);
    CHECK(path.goal_index() == 5);
    CHECK(path.cost() == 8);
}

TEST_CASE("a detour away from many goals expands each cell about once") {
    constexpr int side = 360;
    constexpr int spread = 80;
    Random random(1);
    Grid grid = Grid::generate(side, side, [&](Cell) { return 1 + random.next_int(3); });
    grid.fill({spread + 5, 0, 1, side - 5}, wall);
    // Two clusters, whose common bounding box is much nearer to the start than either is.
    std::vector<Cell> goals;
    for (int i = 0; i < 6; ++i) goals.insert(goals.end(), {{i, spread - i}, {spread - i, i}});
    Pathfinder finder;
    Path path;
    CHECK(finder.find_nearest(grid, {spread + 10, spread + 10}, goals, path) == Outcome::found);
    CHECK(finder.stats().expansions <= side * side);
}

TEST_CASE("a blocked goal gets a partial path, and a radius stops the path short") {
    const Engine engine = GENERATE(from_range(live_engines));
    const Path partial = find_path(parse_grid("S..#"), {0, 0}, {3, 0}, {.engine = engine, .allow_partial = true});
    REQUIRE(partial.outcome() == Outcome::partial);
    CHECK((!partial && partial.back() == Cell{2, 0} && partial.cost() == 2));

    const Path in_range = find_path(Grid(5, 1), {0, 0}, {4, 0}, {.engine = engine, .goal_radius = 1});
    REQUIRE(in_range);
    CHECK((in_range.back() == Cell{3, 0} && in_range.cost() == 3));
}

TEST_CASE("goal_radius and partial paths measure from the nearest cell of the footprint") {
    const MapType type = GENERATE(from_range(square_map_types));
    const Engine engine = GENERATE(from_range(live_engines));
    const MapSpec corridor = make_map_spec(parse_grid(".....#...../..........."), type);
    const UnitSpec unit{{.engine = engine, .goal_radius = 1.5, .unit_size = 2}};
    for (const auto& [start_x, end_x] : {std::pair(0, 3), std::pair(9, 6)}) {
        const QueryResult result = run_query(corridor, {{start_x, 0, 0}, {{5, 0, 0}}}, unit);
        REQUIRE(result.outcome == Outcome::found);
        CHECK((result.cost == 3 && result.nodes.back() == Node{end_x, 0, 0}));
    }

    MapSpec pillar = make_map_spec(Grid(11, 9), type);
    pillar.get_grid().set({5, 4}, wall);
    const QueryResult touching =
        run_query(pillar, {{2, 3, 0}, {{5, 4, 0}}}, {{.engine = engine, .allow_partial = true, .unit_size = 3}});
    CHECK((touching.outcome == Outcome::partial && touching.cost == 0));
}

TEST_CASE("the largest unit needs a gap of its own width") {
    const int gap = GENERATE(63, 64);
    Grid grid(200, 150);
    grid.fill({100, 0, 1, 150 - gap}, wall);
    for (const Engine engine : live_engines) {
        const Path path = find_path(grid, {0, 0}, {136, 0}, {.moves = Moves::four, .engine = engine, .unit_size = 64});
        CHECK(path.outcome() == (gap == 64 ? Outcome::found : Outcome::no_path));
        CHECK(path.cost() == (gap == 64 ? 136 + 2 * 86 : infinity));
    }
}

TEST_CASE("requires_line_of_sight does not stop behind a wall") {
    const Grid grid = parse_grid("S.#G./..#../.....");
    Options options{.moves = Moves::four, .engine = GENERATE(from_range(live_engines)), .goal_radius = 2};
    CHECK(find_path(grid, {0, 0}, {3, 0}, options).cost() == 1);
    options.requires_line_of_sight = true;
    const Path path = find_path(grid, {0, 0}, {3, 0}, options);
    REQUIRE(path);
    CHECK((path.cost() == 5 && path.back() == Cell{3, 2}));

    // Forbidden terrain blocks movement but not sight.
    options.terrain_costs.forbid(2);
    CHECK(find_path(parse_grid("S.2G."), {0, 0}, {3, 0}, options).cost() == 1);
}

TEST_CASE("allow_blocked_start leaves through the fewest blocked cells that lead to the goal") {
    const Options options{.engine = GENERATE(from_range(live_engines)), .allow_blocked_start = true};
    const Grid grid = parse_grid("..#.../..#..G/..#...");
    CHECK(find_path(grid, {2, 1}, {5, 1}).outcome() == Outcome::blocked_start);
    const Path path = find_path(grid, {2, 1}, {5, 1}, options);
    REQUIRE(path.cost() == 3);
    CHECK(path[1] == Cell{3, 1});

    // The nearer exit is a dead end.
    CHECK(find_path(parse_grid(".###.G"), {1, 0}, {5, 0}, options).cost() == 4);
    // A detour through one blocked cell is preferred to a straight line through two.
    CHECK(find_path(parse_grid(".##G/.##./...."), {1, 0}, {3, 0}, options).cost() == 8);
    // The path never enters a second wall.
    CHECK(find_path(parse_grid("#.#G"), {0, 0}, {3, 0}, options).outcome() == Outcome::no_path);
    // The rule leaves no exit.
    CHECK(find_path(parse_grid("##/##/#."), {0, 0}, {1, 2}, options, [](Cell, Cell to) {
              return to.y < 2;
          }).outcome() == Outcome::blocked_start);
}

TEST_CASE("the exits from a blocked start do not repeat a search that the rule made fail") {
    Grid grid(64, 64);
    grid.fill({2, 30, 60, 1}, wall);
    const auto avoids_goal = [](Cell, Cell to) { return to.x < 47 || to.y < 47; };
    const Options options{.engine = GENERATE(from_range(live_engines)), .allow_blocked_start = true};
    Pathfinder finder;
    Path path;
    CHECK(finder.find(grid, {2, 30}, {55, 55}, path, options, avoids_goal) == Outcome::no_path);
    CHECK(finder.stats().expansions < 3 * 64 * 64);
}

TEST_CASE("a smaller unit's regions drop no goal that a blocked start leads to") {
    const Grid grid = parse_grid("..#.../..#...");
    Regions regions(grid);
    const Path path = find_nearest(grid, regions, {1, 0}, {{4, 0}}, {.unit_size = 2, .allow_blocked_start = true});
    CHECK(path.cost() == 3);
}

TEST_CASE("an enclosed goal costs the same work on a small and a large map") {
    MapSpec small_map = make_map_spec(Grid(64, 64));
    MapSpec large_map = make_map_spec(Grid(2048, 2048));
    build_enclosure(small_map.get_grid(), {40, 40});
    build_enclosure(large_map.get_grid(), {40, 40});
    const Query query{{20, 25, 0}, {{40, 40, 0}}};
    for (const Moves moves : all_moves) {
        for (const Engine engine : live_engines) {
            CAPTURE(moves, engine);
            QueryRunner small_runner(small_map);
            QueryRunner large_runner(large_map);
            const QueryResult on_small = small_runner.find(query, {{moves, engine}});
            const QueryResult on_large = large_runner.find(query, {{moves, engine}});
            CHECK(on_large.outcome == Outcome::no_path);
            // Jumps exhaust the small map at once. On the large one they continue until the probe's second turn.
            CHECK(on_large.expansion_count <= 2 * on_small.expansion_count + 96);
            CHECK(on_large.expansion_count < 500);
            CHECK(large_runner.get_bytes_used() <= 2 * small_runner.get_bytes_used());

            const QueryResult partial =
                large_runner.find(query, {{.moves = moves, .engine = engine, .allow_partial = true}});
            CHECK(partial.outcome == Outcome::partial);
            CHECK(partial.expansion_count < 4000);
        }
    }
}

TEST_CASE("an enclosure with a missing corner is reachable, however long the search") {
    Grid grid(150, 110);
    grid.fill({75, 0, 1, 109}, wall);
    build_enclosure(grid, {80, 5});
    grid.set({81, 6}, 1);
    const ReferenceGraph graph(grid, {Moves::eight_squeeze, GENERATE(from_range(live_engines))});
    const Query query{{70, 5, 0}, {{80, 5, 0}}};
    const QueryResult result = run_query(graph.get_map(), query, graph.get_unit());
    CHECK(result.outcome == Outcome::found);
    require_no_violation(find_violation(graph, query, result));
}

TEST_CASE("a partial query from a blocked start ends when the goal's floor cannot be reached") {
    Grid hall(200, 200);
    hall.set({5, 5}, wall);
    const Grid cellar(100, 100);
    LayeredMap map;
    map.add_floor(hall);
    map.add_floor(cellar);
    const Options options{.engine = Engine::astar, .allow_partial = true, .allow_blocked_start = true};
    const FloorPath path = find_path(map, {5, 5, 0}, {50, 50, 1}, options);
    CHECK((path.outcome() == Outcome::partial && path.size() == 2 && path.cost() == 1));
}

TEST_CASE("jump point search does not step onto a goal that is a wall") {
    Grid grid(12, 12);
    grid.set({0, 0}, wall);
    grid.set({9, 4}, wall);
    const Options options{.engine = Engine::jump, .allow_partial = true, .allow_blocked_start = true};
    const Path path = find_path(grid, {0, 0}, {9, 4}, options);
    CHECK((path.outcome() == Outcome::partial && path.back() == Cell{8, 4}));
}

TEST_CASE("a partial path to a large enclosure expands few of the cells around it") {
    Grid grid(240, 240);
    build_enclosure(grid, {150, 150}, 70);
    grid.fill({20, 40, 200, 1}, wall);
    const MapSpec map = make_map_spec(grid);
    Query many_goals{{120, 5, 0}, {}};
    for (int i = 0; i < 100; ++i) many_goals.goals.push_back({110 + i % 10 * 9, 110 + i / 10 * 9, 0});
    for (const Query& query : {Query{{120, 5, 0}, {{150, 160, 0}}}, many_goals}) {
        for (const double max_cost : {infinity, 500.0}) {
            const UnitSpec unit{{.allow_partial = true, .max_cost = max_cost}};
            const QueryResult result = run_query(map, query, unit);
            require_no_violation(find_violation(ReferenceGraph(map, unit), query, result));
            CHECK(result.outcome == Outcome::partial);
            CHECK(result.expansion_count < 240 * 240 / 10);
        }
    }
}

TEST_CASE("a partial path under max_cost does not expand every cell within that cost") {
    const MapSpec map = make_map_spec(Grid(200, 200), GENERATE(from_range(all_map_types)));
    const Query query{{60, 100, 0}, {{130, 105, 0}}};
    const UnitSpec unit{{.allow_partial = true, .max_cost = 55}};
    const QueryResult result = run_query(map, query, unit);
    require_no_violation(find_violation(ReferenceGraph(map, unit), query, result));
    CHECK(result.outcome == Outcome::partial);
    CHECK(result.expansion_count < 55 * 55);  // That disc has over 8,000 cells.
}

TEST_CASE("a partial query that a rule defeats runs A* once") {
    constexpr int side = 64;
    const Grid grid(side, side);
    Pathfinder finder;
    Path path;
    finder.find(grid, {0, 0}, {60, 60}, path, {.engine = Engine::astar, .allow_partial = true},
                [](Cell, Cell to) { return to.x < 58 || to.y < 57; });
    CHECK(path.outcome() == Outcome::partial);
    CHECK(path.back() == Cell{57, 60});
    CHECK(finder.stats().expansions < side * side * 5 / 4);
}

TEST_CASE("a partial path that ends on a blocked goal names the first of the nearest goals") {
    // The footprint covers both goals, but the unit cannot stand on the second.
    Grid grid(4, 4, wall);
    grid.fill({2, 2, 2, 2}, 1);
    const Path path =
        find_nearest(grid, {0, 0}, {{1, 0}, {0, 0}},
                     {.allow_partial = true, .max_expansions = 0, .unit_size = 2, .allow_blocked_start = true});
    REQUIRE((path.outcome() == Outcome::partial && path.back() == Cell{0, 0}));
    CHECK(path.goal_index() == 0);
}
