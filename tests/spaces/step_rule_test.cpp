// Step rules: footprints, diagonals and extra costs.
#include <cmath>

#include "support/assertions.hpp"
#include "support/query_runner.hpp"
#include "support/reference_graph.hpp"

using namespace gridwend;
using namespace support;

TEST_CASE("a step rule applies to every cell of the footprint") {
    const MapSpec map = make_map_spec(Grid(20, 6), GENERATE(MapType::square, MapType::wrapped, MapType::layered));
    const UnitSpec unit{{.engine = GENERATE(from_range(live_engines)), .unit_size = 2},
                        [](Node, Node to) { return to == Node{4, 1, 0} ? forbidden : 0; }};
    const QueryResult result = run_query(map, {{0, 0, 0}, {{8, 0, 0}}}, unit);
    REQUIRE(result.outcome == Outcome::found);
    for (const Node node : result.nodes) CHECK_FALSE((node.x >= 3 && node.x <= 4 && node.y <= 1));
}

TEST_CASE("a diagonal does not pass between two cells that a rule forbids") {
    const MapSpec map = make_map_spec(Grid(8, 8), GENERATE(MapType::square, MapType::layered));
    const Moves moves = GENERATE(from_range(all_moves));
    const UnitSpec unit{{moves, GENERATE(from_range(live_engines))},
                        [](Node, Node to) { return to.x + to.y == 7 ? forbidden : 0; }};
    CHECK(run_query(map, {{0, 0, 0}, {{7, 7, 0}}}, unit).outcome ==
          (moves == Moves::eight_squeeze ? Outcome::found : Outcome::no_path));
}

TEST_CASE("a one-way cell does not block its corners") {
    const MapSpec map = make_map_spec(Grid(3, 3), GENERATE(MapType::square, MapType::layered));
    const UnitSpec unit{{.engine = GENERATE(from_range(live_engines))}, [](Node from, Node to) {
                            return to != Node{1, 1, 0} || from == Node{0, 1, 0} ? 0 : forbidden;
                        }};
    CHECK(run_query(map, {{0, 0, 0}, {{2, 2, 0}}}, unit).cost == Approx(2 + std::sqrt(2.0)));
}

TEST_CASE("an expensive step is taken as soon as it is the cheapest") {
    // Two goals are behind extra costs. The path to the third costs more than one of them and less than the other.
    const MapSpec map = make_map_spec(Grid(9000, 3));
    const int cheaper_row = GENERATE(0, 2);
    const UnitSpec unit{{Moves::four}, [&](Node from, Node to) {
                            if (from.y == to.y) return from.y == 1 ? 2.0 : forbidden;
                            return from.x != 0 ? forbidden : to.y == cheaper_row ? 3000.0 : 90000.0;
                        }};
    CHECK(run_query(map, {{0, 1, 0}, {{0, 0, 0}, {0, 2, 0}, {8999, 1, 0}}}, unit).cost == 3001);
}

TEST_CASE("a negative or NaN cost from a step rule is rejected") {
    const MapSpec map = make_map_spec(Grid(4, 4), GENERATE(from_range(all_map_types)));
    const Engine engine = GENERATE(from_range(live_engines));
    const auto find = [&](double cost) {
        run_query(map, {{0, 0, 0}, {{2, 2, 0}}}, {{.engine = engine}, [=](Node, Node) { return cost; }});
    };
    CHECK_REJECTED(find(-5), "a step rule's cost is -5, but must be from 0 to 1e9");
    CHECK_REJECTED(find(std::nan("")), "a step rule's cost is nan, but must be from 0 to 1e9");
}
