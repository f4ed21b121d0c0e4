// max_cost, max_expansions, and the precision of the costs that they are compared with.
#include <cmath>
#include <cstddef>

#include <gridwend/pathfinder.hpp>
#include <gridwend/spaces/layered.hpp>

#include "support/assertions.hpp"
#include "support/query_checker.hpp"

using namespace gridwend;
using namespace support;

TEST_CASE("budgets are exact, and over_budget differs from no_path") {
    const MapSpec map = make_map_spec(parse_grid("S.#../..#../....."));
    const Engine engine = GENERATE(from_range(live_engines));
    const auto find = [&](int y, Options options) {
        options.moves = Moves::four;
        options.engine = engine;
        return run_query(map, {{0, y, 0}, {{4, y, 0}}}, {options});
    };
    const QueryResult result = find(0, {.max_cost = 8});
    CHECK(result.outcome == Outcome::found);
    CHECK(find(0, {.max_cost = 7.999}).outcome == Outcome::over_budget);
    CHECK(find(0, {.max_expansions = result.expansion_count}).outcome == Outcome::found);
    CHECK(find(0, {.max_expansions = 1}).outcome == Outcome::over_budget);
    CHECK(find(2, {.max_cost = 4}).outcome == Outcome::found);
    CHECK(find(2, {.max_cost = 3.999}).outcome == Outcome::over_budget);
}

TEST_CASE("max_cost is exact where a diagonal ties with two straight steps") {
    const MapSpec map = make_map_spec(parse_grid("S.#../..#../....."));
    const Query query{{0, 0, 0}, {{4, 0, 0}}};
    const Engine engine = GENERATE(from_range(live_engines));
    CHECK(run_query(map, query, {{.engine = engine, .diagonal_cost = 2, .max_cost = 8}}).cost == 8);
    CHECK(run_query(map, query, {{.engine = engine, .diagonal_cost = 2, .max_cost = 7.9999999}}).outcome ==
          Outcome::over_budget);
}

TEST_CASE("terrain costs of p/q add up exactly against max_cost") {
    const MapSpec map = make_map_spec(Grid(80, 1), GENERATE(from_range(all_map_types)));
    const Engine engine = GENERATE(from_range(live_engines));
    for (int q = 1; q <= 16; ++q) {
        for (int p = 1; p <= 2 * q; ++p) {
            CAPTURE(p, q);
            UnitSpec unit{{.engine = engine, .max_cost = static_cast<double>(p)}};
            unit.set_terrain_cost(1, static_cast<double>(p) / q);
            REQUIRE(run_query(map, {{0, 0, 0}, {{q, 0, 0}}}, unit).cost == p);
            REQUIRE(run_query(map, {{0, 0, 0}, {{q + 1, 0, 0}}}, unit).outcome == Outcome::over_budget);
        }
    }
}

TEST_CASE("subtracting each step's cost from max_cost neither throws nor loses a step") {
    const MapSpec map = make_map_spec(Grid(80, 1), GENERATE(from_range(all_map_types)));
    for (int q = 1; q <= 16; ++q) {
        CAPTURE(q);
        UnitSpec unit{{.max_cost = 2}};
        unit.set_terrain_cost(1, 1.0 / q);
        for (int x = 0; x < 2 * q; ++x) {
            const QueryResult step = run_query(map, {{x, 0, 0}, {{x + 1, 0, 0}}}, unit);
            REQUIRE(step.outcome == Outcome::found);
            unit.options.max_cost -= step.cost;
        }
        CHECK(run_query(map, {{0, 0, 0}, {{1, 0, 0}}}, unit).outcome == Outcome::over_budget);
    }
}

TEST_CASE("the documented precision holds at the minimum terrain cost") {
    const MapSpec map = make_map_spec(Grid(101, 101));
    const double diagonal_cost = GENERATE(1.4, 1.001, std::sqrt(2.0));
    UnitSpec unit{{.engine = GENERATE(from_range(live_engines)), .diagonal_cost = diagonal_cost}};
    const double cost = run_query(map, {{0, 0, 0}, {{100, 100, 0}}}, unit.set_terrain_cost(1, 0.001)).cost;
    CHECK_THAT(cost, Catch::Matchers::WithinRel(0.1 * diagonal_cost, 1e-7));
}

TEST_CASE("terrain may cost 0") {
    const MapSpec map = make_map_spec(parse_grid("S2222G#"), GENERATE(from_range(all_map_types)));
    UnitSpec unit{{.engine = GENERATE(from_range(live_engines))}};
    CHECK(run_query(map, {{0, 0, 0}, {{5, 0, 0}}}, unit.set_terrain_cost(2, 0)).cost == 1);
    unit.options.max_cost = 0;
    CHECK(run_query(map, {{0, 0, 0}, {{4, 0, 0}}}, unit).cost == 0);
}

TEST_CASE("an expensive first floor does not multiply the expansions on a cheap one") {
    const Grid swamp(4, 4, 255);
    Grid plain = make_map(MapKind::weighted, 64, 64, 3);
    plain.fill({0, 0, 64, 1}, 9);
    plain.fill({63, 0, 1, 64}, 9);
    LayeredMap map;
    map.add_floor(swamp);
    map.add_floor(plain);
    map.add_stairs({3, 3, 0}, {0, 0, 1});
    const Options options{.engine = GENERATE(from_range(live_engines)), .max_expansions = 2 * 64 * 64};
    CHECK(find_path(map, {0, 0, 0}, {63, 63, 1}, options).outcome() == Outcome::found);
}

TEST_CASE("a partial path under max_expansions makes progress as the budget grows") {
    const MapSpec map =
        make_map_spec(make_map(MapKind::maze, 41, 41, 5), GENERATE(MapType::square, MapType::hex, MapType::layered));
    const ReferenceGraph graph(map);
    const Query query{{0, 0, 0}, {{40, 40, 0}}};
    UnitSpec unit{{.engine = GENERATE(from_range(live_engines)), .allow_partial = true}};
    const std::size_t required_count = run_query(map, query, unit).expansion_count;
    double previous_distance = graph.get_distance(query.start, query.goals[0]);
    int improvement_count = 0;
    for (std::size_t sixteenths = 1; sixteenths < 16; ++sixteenths) {
        unit.options.max_expansions = required_count * sixteenths / 16;
        const QueryResult result = run_query(map, query, unit);
        REQUIRE(result.expansion_count == unit.options.max_expansions);
        const double distance = graph.get_distance(result.nodes.at(result.nodes.size() - 1), query.goals[0]);
        REQUIRE(distance <= previous_distance);
        improvement_count += distance < previous_distance ? 1 : 0;
        previous_distance = distance;
    }
    CHECK(improvement_count >= 4);
}
