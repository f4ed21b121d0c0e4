// What is particular to hex, wrapped and layered maps. query/oracle_test.cpp checks their paths.
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <set>
#include <type_traits>
#include <vector>

#include <gridwend/pathfinder.hpp>

#include "support/assertions.hpp"
#include "support/query_runner.hpp"
#include "support/reference_graph.hpp"

using namespace gridwend;
using namespace support;
using Catch::Matchers::ContainsSubstring;
using Catch::Matchers::StartsWith;

// A map refers to its grids, so it accepts no temporary, and cannot be copied or moved along with them.
static_assert(!std::is_constructible_v<HexMap, Grid, HexLayout> &&
              !std::is_constructible_v<HexMap, Grid, HexLayout, Wrap>);
static_assert(!std::is_constructible_v<WrappedMap, Grid, Wrap>);
static_assert(!std::is_move_constructible_v<HexMap> && !std::is_move_constructible_v<WrappedMap> &&
              !std::is_move_constructible_v<LayeredMap>);

TEST_CASE("get_neighbors and get_distance agree with the oracle") {
    const MapType type = GENERATE(from_range(all_map_types));
    for (std::uint64_t seed = 0; seed < 100; ++seed) {
        Random random(seed);
        const MapSpec map = make_random_map_spec(random, type, seed % 4 == 0 ? 3 : 12);
        UnitSpec unit = make_random_unit_spec(random, map);
        unit.rule = {};
        const ReferenceGraph graph(map, unit);
        const QueryRunner runner(map);
        for (int i = 0; i < 20; ++i) {
            const Node node = pick_node(map, random);
            const Node other = pick_node(map, random);
            CAPTURE(to_string(type), seed, to_string(node), to_string(other));
            REQUIRE(is_same_cost(runner.get_distance(node, other), graph.get_distance(node, other)));
            std::set<std::size_t> expected;
            std::set<std::size_t> actual;
            for (const ReferenceEdge& edge : graph.get_edges(graph.get_index(node))) expected.insert(edge.node);
            for (const Node neighbour : runner.get_neighbors(node, unit.options))
                actual.insert(graph.get_index(neighbour));
            // A step to the node itself exists on a period of 1, and changes no path.
            expected.erase(graph.get_index(node));
            actual.erase(graph.get_index(node));
            if (!graph.is_traversable(node)) expected.clear();
            REQUIRE(actual == expected);
        }
    }
}

TEST_CASE("hex rows have the documented parity") {
    const Grid grid(2, 2);
    CHECK(find_path(HexMap(grid, HexLayout::odd_rows), {0, 0}, {1, 1}).cost() == 2);
    CHECK(find_path(HexMap(grid, HexLayout::even_rows), {0, 0}, {1, 1}).cost() == 1);
}

TEST_CASE("a hex path on open ground stays within one hex of the straight line") {
    MapSpec map = make_map_spec(Grid(21, 13), MapType::hex);
    const HexLayout layout =
        GENERATE(HexLayout::odd_rows, HexLayout::even_rows, HexLayout::odd_columns, HexLayout::even_columns);
    const UnitSpec unit{{.engine = GENERATE(from_range(live_engines))}};
    map.floors[0].hex_layout = layout;
    // Adjacent centres are 1 apart.
    const auto get_centre = [&](Node node) {
        if (!map.floors[0].has_staggered_rows()) std::swap(node.x, node.y);
        const bool is_shifted =
            (node.y % 2 != 0) == (layout == HexLayout::odd_rows || layout == HexLayout::odd_columns);
        return std::pair(node.x + (is_shifted ? 0.5 : 0), node.y * std::sqrt(0.75));
    };
    QueryRunner runner(map);
    for (const Node start : {Node{10, 6, 0}, Node{0, 0, 0}, Node{20, 11, 0}}) {
        for (int i = 0; i < 21 * 13; ++i) {
            const Node goal{i % 21, i / 21, 0};
            const auto [x0, y0] = get_centre(start);
            const auto [x1, y1] = get_centre(goal);
            double max_cross_product = 0;
            const QueryResult result = runner.find({start, {goal}}, unit);
            for (const Node node : result.nodes) {
                const auto [x, y] = get_centre(node);
                max_cross_product = std::max(max_cross_product, std::abs((x - x0) * (y1 - y0) - (y - y0) * (x1 - x0)));
            }
            CAPTURE(layout, unit.options.engine, to_string(start), to_string(goal));
            REQUIRE((result.outcome == Outcome::found && max_cross_product <= std::hypot(x1 - x0, y1 - y0) + 1e-9));
        }
    }
}

TEST_CASE("heuristics allow for seams and portals") {
    const Grid grid(9, 1);
    CHECK(find_path(WrappedMap(grid, Wrap::x), {1, 0}, {7, 0}, {Moves::four}).cost() == 3);
    CHECK(find_path(HexMap(grid, HexLayout::odd_rows, Wrap::x), {1, 0}, {7, 0}).cost() == 3);
    LayeredMap map;
    map.add_floor(grid);
    map.add_portal({0, 0, 0}, {8, 0, 0}, 1);
    CHECK(find_path(map, {1, 0, 0}, {7, 0, 0}, {Moves::four}).cost() == 3);
    CHECK(find_path(map, {7, 0, 0}, {1, 0, 0}, {Moves::four}).cost() == 6);
}

TEST_CASE("waypoints keep the real turns, and both sides of a seam or a portal") {
    const Grid corridor(9, 1);
    CHECK(find_path(WrappedMap(corridor, Wrap::x), {2, 0}, {7, 0}).waypoints() ==
          std::vector<Cell>{{2, 0}, {0, 0}, {8, 0}, {7, 0}});

    const Grid open_grid(9, 9);
    CHECK(find_path(HexMap(open_grid, HexLayout::odd_rows), {0, 0}, {3, 6}).waypoints() ==
          std::vector<Cell>{{0, 0}, {3, 6}});

    LayeredMap map;
    map.add_floor(corridor);
    map.add_floor(corridor);
    map.add_stairs({2, 0, 0}, {3, 0, 1});
    CHECK(find_path(map, {0, 0, 0}, {5, 0, 1}).waypoints() ==
          std::vector<FloorCell>{{0, 0, 0}, {2, 0, 0}, {3, 0, 1}, {5, 0, 1}});
}

TEST_CASE("a combination with no meaning on hexes is rejected by name") {
    Grid grid(4, 3);
    const HexMap hexes(grid, HexLayout::odd_rows);
    const auto reject = [](const auto& map, const Options& options) {
        return get_rejection([&] { find_path(map, {}, {}, options); });
    };
    CHECK_THAT(reject(hexes, {.unit_size = 2}), StartsWith("unit_size is 2"));
    CHECK_THAT(reject(hexes, {.moves = Moves::four}), StartsWith("moves is"));
    CHECK_THAT(reject(hexes, {.diagonal_cost = 1.5}), StartsWith("diagonal_cost is 1.5"));
    CHECK_THAT(reject(hexes, {.heuristic = Heuristic::manhattan}), StartsWith("heuristic is"));

    LayeredMap floors;
    floors.add_floor(grid);
    floors.add_floor(hexes);
    CHECK_THAT(reject(floors, {.unit_size = 2}), StartsWith("unit_size is 2"));
    CHECK(reject(floors, {.moves = Moves::four}) == "not rejected");

    // The stagger axis of odd_columns is x, whose length must be even, also after an assignment to the grid.
    CHECK_THAT(get_rejection([&] { HexMap(grid, HexLayout::odd_rows, Wrap::y); }),
               ContainsSubstring("is 3") && ContainsSubstring("even"));
    const HexMap cylinder(grid, HexLayout::odd_columns, Wrap::x);
    grid = Grid(3, 4);
    CHECK_THAT(reject(cylinder, {}), ContainsSubstring("is 3") && ContainsSubstring("even"));
}

TEST_CASE("invalid layouts, portals and floor counts are rejected") {
    const Grid grid = parse_grid("...../####./.....");
    CHECK_REJECTED(HexMap(grid, static_cast<HexLayout>(4)), "layout is 4, but must be one of HexLayout");
    CHECK_REJECTED(WrappedMap(grid, static_cast<Wrap>(3)), "wrap is 3, but must be one of Wrap");

    LayeredMap map;
    map.add_floor(grid);
    CHECK_REJECTED(map.add_portal({0, 0, 0}, {0, 2, 1}), "a portal's floor is 1, but must be one that was added");
    CHECK_REJECTED(map.add_portal({5, 0, 0}, {0, 2, 0}), "a portal's x is 5, but must be on its floor");
    CHECK_REJECTED(map.add_stairs({0, 0, 0}, {0, 3, 0}), "a portal's y is 3, but must be on its floor");
    CHECK_REJECTED(map.add_stairs({0, 0, 0}, {0, 2, 0}, -1), "a portal's cost is -1, but must be from 0 to 1e9");
    CHECK(find_path(map, {0, 0, 0}, {0, 2, 0}).cost() == 10);
    for (int floor = 1; floor < 65535; ++floor) map.add_floor(grid);
    CHECK_REJECTED(map.add_floor(grid), "the number of floors is 65536, but must be at most 65535");
    map.add_stairs({0, 2, 0}, {0, 0, 65534});
    CHECK(find_path(map, {0, 0, 0}, {0, 2, 65534}).cost() == 21);
}
