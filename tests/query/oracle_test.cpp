// Property tests of path queries: every map type, with random combinations of every option, against the oracle.
#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include "support/assertions.hpp"
#include "support/query_trial.hpp"

using namespace gridwend;
using namespace support;

namespace {

void check_seeds(std::uint64_t first_seed, std::uint64_t seed_count) {
    const MapType type = GENERATE(from_range(all_map_types));
    for (std::uint64_t seed = first_seed; seed < first_seed + seed_count; ++seed) {
        Random random(seed);
        const int max_side = seed % 32 == 0 ? 90 : seed % 4 == 0 ? 5 : 24;
        QueryTrial trial(make_random_map_spec(random, type, max_side), random);
        for (int round = 0; round < 6; ++round) {
            CAPTURE(to_string(type), seed, round);
            if (round > 1) trial.edit_map();
            require_no_violation(trial.check_queries());
            if (round % 3 == 2) require_no_violation(trial.check_edited_search());
        }
    }
}

}  // namespace

TEST_CASE("all options combine on every map type, whole or in slices") { check_seeds(0, 300); }

TEST_CASE("all options combine on every map type, for many more seeds", "[.exhaustive]") { check_seeds(300, 20'000); }

TEST_CASE("the checker reports each kind of wrong result") {
    const Query query{{0, 0, 0}, {{2, 0, 0}}};
    const auto check = [&](const Options& options, Outcome outcome, const std::vector<Cell>& cells, double cost) {
        const ReferenceGraph graph(parse_grid("S.G/.../..#"), options);
        return find_violation(graph, query, {outcome, to_nodes(cells), cost, 0, 2, Engine::astar});
    };
    using Catch::Matchers::StartsWith;
    CHECK(check({}, Outcome::found, {{0, 0}, {1, 0}, {2, 0}}, 2).empty());
    CHECK_THAT(check({}, Outcome::found, {{0, 0}, {2, 0}}, 2), StartsWith("the path has an illegal step"));
    CHECK_THAT(check({}, Outcome::found, {{0, 0}, {1, 0}, {2, 0}}, 2.001), StartsWith("the steps cost"));
    CHECK_THAT(check({}, Outcome::found, {{0, 0}, {1, 0}, {1, 1}, {2, 1}, {2, 0}}, 4), StartsWith("expected the cost"));
    CHECK_THAT(check({}, Outcome::no_path, {}, infinity), StartsWith("a path exists"));
    CHECK_THAT(check({.max_cost = 2}, Outcome::over_budget, {}, infinity), StartsWith("a path within max_cost"));
    CHECK_THAT(check({.allow_partial = true, .max_cost = 1}, Outcome::partial, {{0, 0}}, 0),
               StartsWith("expected an end at"));
    CHECK_THAT(check({.allow_partial = true, .max_expansions = 2}, Outcome::partial, {{0, 0}, {0, 1}}, 1),
               StartsWith("the end is further"));
}

TEST_CASE("edits and queries are correct on each side of the word boundaries") {
    constexpr std::array sides = {7, 8, 9, 15, 16, 17, 62, 63, 64, 65, 127, 128};
    Random random(1);
    for (const int width : sides) {
        for (const int height : sides) {
            const MapKind kind = pick_map_kind(random);
            MapSpec map = make_map_spec(make_map(kind, width, height, random.next_uint64()));
            for (int i = 0; i < 8; ++i) apply_random_edit(map, random);
            const Node start = to_node(pick_open_cell(map.get_grid(), random));
            // The last row and column are where a word ends.
            const std::array<Node, 3> goals = {
                {{width - 1, random.next_int(height), 0}, {random.next_int(width), height - 1, 0}, {0, 0, 0}}};
            for (const Node goal : goals) map.get_grid().set(to_cell(goal), map.get_grid().at(to_cell(start)));
            const auto moves = static_cast<Moves>(random.next_int(4));
            const ReferenceGraph graph(map, {{moves}});
            QueryRunner runner(map);
            for (const Node goal : goals) {
                for (const Engine engine : {Engine::astar, Engine::jump}) {
                    const Query query{start, {goal}};
                    require_no_violation(find_violation(graph, query, runner.find(query, {{moves, engine}})));
                }
            }
        }
    }
}

TEST_CASE("the same terrain gives the same result, whatever was edited or queried before") {
    const MapType type = GENERATE(from_range(all_map_types));
    for (std::uint64_t seed = 0; seed < 40; ++seed) {
        Random random(seed);
        const MapSpec fresh_map = make_random_map_spec(random, type, 60);
        MapSpec edited_map = fresh_map;
        QueryRunner warm_runner(edited_map);
        const ReferenceGraph graph(fresh_map);
        for (int i = 0; i < 6; ++i) {
            apply_random_edit(edited_map, random);
            warm_runner.find(make_random_query(random, graph));
        }
        for (std::size_t i = 0; i < graph.get_node_count(); ++i) {
            const Node node = graph.get_node(i);
            edited_map.get_grid(node.floor).set(to_cell(node), fresh_map.get_floor(node.floor).grid.at(to_cell(node)));
        }
        for (int i = 0; i < 12; ++i) {
            CAPTURE(to_string(type), seed, i);
            const UnitSpec unit = make_random_query_unit(random, fresh_map);
            const Query query = make_random_query(random, graph);
            const QueryResult expected = run_query(fresh_map, query, unit);
            const QueryResult actual = warm_runner.find(query, unit);
            REQUIRE((actual.outcome == expected.outcome && actual.nodes == expected.nodes));
            REQUIRE((actual.engine == expected.engine && actual.expansion_count == expected.expansion_count));
        }
    }
}

TEST_CASE("nested enclosures of any size are unreachable until a wall opens") {
    Random random(7);
    for (int round = 0; round < 30; ++round) {
        Grid grid(150, 110);
        const Cell centre{70 + random.next_int(20), 50 + random.next_int(10)};
        const int radius = 2 + random.next_int(48);
        build_enclosure(grid, centre, radius);
        build_enclosure(grid, centre, 1 + random.next_int(radius - 1));
        // Only eight_squeeze passes a missing corner.
        if (random.next_bool(0.5)) grid.set({centre.x + radius, centre.y + radius - random.next_int(2)}, 1);
        const MapSpec map = make_map_spec(grid, all_map_types.at(static_cast<std::size_t>(round % 5)));
        UnitSpec unit{{.moves = map.has_hex_floor() ? Moves::eight : static_cast<Moves>(random.next_int(4)),
                       .allow_partial = round % 2 == 0}};
        const ReferenceGraph graph(map, unit);
        const Node inner_node{centre.x + random.next_int(radius), centre.y, 0};
        for (const Query& query : {Query{{0, 0, 0}, {inner_node}}, Query{inner_node, {{0, 0, 0}}}}) {
            for (const Engine engine : live_engines) {
                unit.options.engine = engine;
                require_no_violation(find_violation(graph, query, run_query(map, query, unit)));
            }
        }
    }
}

TEST_CASE("the minimum and the maximum terrain costs mix") {
    Random random(8);
    for (std::size_t round = 0; round < 100; ++round) {
        const MapSpec map = make_map_spec(Grid::generate(30, 20, [&](Cell) { return random.next_int(4); }));
        UnitSpec unit{{all_moves.at(round % 4), live_engines.at(round % 3)}};
        const ReferenceGraph graph(map, unit.set_terrain_cost(1, 255).set_terrain_cost(2, 0.001));
        const Query query = make_random_query(random, graph);
        require_no_violation(find_violation(graph, query, run_query(map, query, unit)));
    }
}

TEST_CASE("paths are optimal with many portals on each floor, and dozens need few expansions") {
    const int stair_count = GENERATE(20, 100);
    for (std::uint64_t seed = 0; seed < 10; ++seed) {
        Random random(seed);
        MapSpec map = make_map_spec(make_map(seed % 2 == 0 ? MapKind::open : MapKind::weighted, 60, 60, seed));
        map.is_layered = true;
        map.floors.resize(3, map.floors[0]);
        if (seed % 3 == 1) map.floors[1].wrap = Wrap::both;
        if (seed % 4 == 3) map.floors[1].hex_layout = HexLayout::odd_columns;
        for (int i = 0; i < 2 * stair_count; ++i) {
            const Node lower{random.next_int(60), random.next_int(60), i % 2};
            const Node upper{lower.x, lower.y, lower.floor + 1};
            map.portals.push_back({lower, upper, 1});
            map.portals.push_back({upper, lower, 1});
        }
        const ReferenceGraph graph(map);
        for (int i = 0; i < 6; ++i) {
            const Query query{graph.pick_traversable_node(random), {graph.pick_traversable_node(random)}};
            const QueryResult result = run_query(map, query);
            require_no_violation(find_violation(graph, query, result));
            if (stair_count == 20 && seed % 2 == 0) CHECK(result.expansion_count < 400);
        }
    }
}
