// Distance fields on every map type: towards goals, outwards as a range, away from threats, and repaired after edits.
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include <gridwend/distance_field.hpp>

#include "support/assertions.hpp"
#include "support/catch.hpp"
#include "support/counting_resource.hpp"
#include "support/field_scenario.hpp"

using namespace gridwend;
using namespace support;

TEST_CASE("fields agree with the oracle on every map type, under any options") {
    DistanceField field;
    for (std::uint64_t seed = 0; seed < 1500; ++seed) {
        Random random(seed);
        const MapSpec map = make_random_map_spec(random, all_map_types[seed % 5], seed % 31 == 0 ? 70 : 22);
        const FieldSpec spec = make_random_field_spec(random, map, static_cast<FieldType>(seed / 5 % 3));
        CAPTURE(seed);
        build_field(field, MapInstance(map), spec);
        require_no_violation(check_field(field, map, spec));
    }
}

TEST_CASE("a repaired field equals a new one, whatever the history of edits") {
    DistanceField field, expected;
    for (std::uint64_t seed = 0; seed < 600; ++seed) {
        Random random(seed);
        MapSpec map = make_random_map_spec(random, all_map_types[seed % 5], seed % 7 == 0 ? 70 : 36);
        const auto type = random.pick({FieldType::goals, FieldType::goals, FieldType::goals, FieldType::range});
        FieldSpec spec = make_random_field_spec(random, map, seed % 23 == 0 ? FieldType::flee : type);
        spec.unit.options.allow_blocked_start = random.next_bool(0.15);
        if (random.next_bool(0.05)) spec.unit.options.max_expansions = 100;
        const MapInstance instance(map);
        build_field(field, instance, spec);
        for (int round = 0; round < 8; ++round) {
            CAPTURE(seed, round);
            for (int count = random.pick({0, 1, 1, 1, 4}); count > 0; --count) apply_random_edit(map, random);
            apply_edits(field, instance, spec);
            build_field(expected, instance, spec);
            require_no_violation(compare_fields(field, expected));
        }
    }
}

TEST_CASE("fields hold along runs of hundreds of cells") {
    for (std::uint64_t seed = 0; seed < 16; ++seed) {
        CAPTURE(seed);
        Random random(seed);
        MapSpec map = make_map_spec(seed % 2 == 0 ? Grid(900, 5) : Grid(5, 900));
        for (int i = 0; i < 3; ++i) apply_random_edit(map, random);
        const FieldSpec spec = make_random_field_spec(random, map, static_cast<FieldType>(seed / 2 % 2));
        DistanceField field;
        build_field(field, MapInstance(map), spec);
        require_no_violation(check_field(field, map, spec));
    }
}

TEST_CASE("a field whose frontier spans several blocks equals one built in strict order of cost") {
    for (const MapKind kind : {MapKind::noise, MapKind::weighted}) {
        Random random(1);
        const Grid grid = make_map(kind, 530, 270, 1);
        std::vector<Cell> goals(60);
        for (Cell& goal : goals) goal = pick_open_cell(grid, random);
        DistanceField field, expected;
        field.build(grid, goals);
        expected.build(grid, goals, {.max_expansions = 1'000'000});
        require_no_violation(compare_fields(field, expected));
    }
}

TEST_CASE("goal_radius holds around dense groups of goals") {
    for (std::uint64_t seed = 0; seed < 100; ++seed) {
        CAPTURE(seed);
        Random random(seed);
        const MapSpec map = make_random_map_spec(random, all_map_types[seed % 5], 24);
        FieldSpec spec{.unit = make_random_unit_spec(random, map)};
        spec.unit.options.goal_radius = random.pick({0.5, 1.5, 2.9, 5.0});
        for (const double start_cost : {3.0, 0.0, random.pick({0.0, 1.0})}) {
            const Node corner = pick_node(map, random);
            for (int i = 0; i < 30; ++i) {
                const Node node{corner.x + i % 6, corner.y + i / 6, corner.floor};
                if (map.contains(node) && random.next_bool(0.9)) spec.sources.emplace_back(node, start_cost);
            }
        }
        DistanceField field;
        build_field(field, MapInstance(map), spec);
        require_no_violation(check_field(field, map, spec));
    }
}

TEST_CASE("a step of a field costs the terrain entered, so the two directions differ") {
    const Grid grid = parse_grid(".39");
    DistanceField field;
    field.build(grid, Cell{0, 0});
    CHECK(field.cost({2, 0}) == 4);
    CHECK(field.next({2, 0}) == Cell{1, 0});
    field.build_range(grid, {0, 0});
    CHECK(field.cost({2, 0}) == 12);
}

TEST_CASE("a range includes its limit, and takes no more memory on a huge map") {
    std::vector<std::size_t> byte_counts;
    for (const int side : {64, 2048}) {
        DistanceField field;
        field.build_range(Grid(side, side), {32, 32}, {.moves = Moves::four, .max_cost = 10});
        CHECK(field.cells().size() == 221);
        CHECK(field.cost({42, 32}) == 10);
        CHECK_FALSE(field.reaches({43, 32}));
        byte_counts.push_back(field.bytes_used());
    }
    CHECK(byte_counts[1] <= 2 * byte_counts[0]);
}

TEST_CASE("fractional costs add up exactly against a range's max_cost") {
    DistanceField field;
    for (int denominator = 2; denominator <= 16; ++denominator) {
        for (int numerator = 1; numerator < 2 * denominator; ++numerator) {
            Options options{.max_cost = static_cast<double>(numerator)};
            options.terrain_costs.set(1, static_cast<double>(numerator) / denominator);
            field.build_range(Grid(40, 1), {0, 0}, options);
            REQUIRE(field.cells().size() == static_cast<std::size_t>(denominator) + 1);
        }
    }
}

TEST_CASE("a field crosses free terrain, and keeps the precision of very cheap terrain") {
    DistanceField field;
    Options options{.diagonal_cost = 1.4};
    options.terrain_costs.set(2, 0).set(3, 0.001);
    field.build(parse_grid("S2222G"), Cell{5, 0}, options);
    CHECK(field.cost({0, 0}) == 1);
    CHECK(field.path({0, 0}).size() == 6);
    field.build(Grid(101, 101, 3), Cell{0, 0}, options);
    CHECK(field.path({100, 100}).cost() == Approx(0.14).epsilon(1e-7));
}

TEST_CASE("a field that max_expansions cuts short holds only final costs") {
    DistanceField field, complete;
    for (std::uint64_t seed = 0; seed < 150; ++seed) {
        CAPTURE(seed);
        Random random(seed);
        const MapSpec map = make_random_map_spec(random, all_map_types[seed % 5], 24);
        FieldSpec spec = make_random_field_spec(random, map, static_cast<FieldType>(seed / 5 % 2));
        build_field(complete, MapInstance(map), spec);
        spec.unit.options.max_expansions = random.pick({0U, 1U, 9U, 77U});
        build_field(field, MapInstance(map), spec);
        const std::vector<Node> nodes = field.cells<Node>();
        REQUIRE(nodes.size() == std::min(spec.unit.options.max_expansions, complete.cells<Node>().size()));
        REQUIRE(std::ranges::all_of(nodes, [&](Node node) { return field.cost(node) == complete.cost(node); }));
        require_no_violation(check_field_paths(field, ReferenceGraph(map, spec.unit), spec.type));
    }
}

TEST_CASE("a field is empty until it is built, and outlives its map") {
    DistanceField field;
    CHECK(field.cost({0, 0}) == infinity);
    CHECK(field.cells().empty());
    CHECK(field.path({0, 0}).outcome() == Outcome::no_path);
    CHECK(field.path({0, 0}).cost() == infinity);
    field.build(Grid(20, 3), {Cell{0, 0}, Cell{19, 0}, Cell{20, 0}});
    CHECK(field.path({15, 0}).back() == Cell{19, 0});
    CHECK_FALSE(field.reaches({-20, -20}));

    const DistanceField copy = field;
    const DistanceField moved = std::move(field);
    CHECK(copy.next({15, 0}) == Cell{16, 0});
    CHECK(moved.next({15, 0}) == Cell{16, 0});
    field = DistanceField();
    field.build(Grid(20, 3), std::vector<Cell>{});
    CHECK(field.cells().empty());
}

TEST_CASE("a field follows seams and one-way portals") {
    const Grid grid(10, 1);
    DistanceField field;
    field.build(WrappedMap(grid, Wrap::x), {8, 0});
    CHECK(field.next({0, 0}) == Cell{9, 0});
    CHECK(field.path({2, 0}).waypoints() == std::vector<Cell>{{2, 0}, {0, 0}, {9, 0}, {8, 0}});

    LayeredMap map;
    map.add_floor(grid);
    map.add_floor(grid);
    map.add_portal({9, 0, 0}, {0, 0, 1}, 2);
    field.build(map, {3, 0, 1});
    CHECK(field.next({9, 0, 0}) == FloorCell{0, 0, 1});
    CHECK(field.cost({0, 0, 0}) == 14);
    field.build_range(map, {3, 0, 1});
    CHECK_FALSE(field.reaches({9, 0, 0}));

    map.add_portal({5, 0, 1}, {5, 0, 0}, 0);
    field.apply_edits(map);
    CHECK(field.cost({9, 0, 0}) == 6);
}

TEST_CASE("a field rejects by name what has no meaning, and stays as it was") {
    const Grid grid(8, 8);
    DistanceField field;
    CHECK_REJECTED(field.apply_edits(grid), "apply_edits got a field that was not built");
    field.build(grid, {0, 0}, {.engine = Engine::jump, .heuristic_weight = 2, .allow_partial = true});
    CHECK_REJECTED(field.build_range(grid, {0, 0}, {.goal_radius = 2}),
                   "goal_radius is 2, but must be 0 in build_range, which has no goal");
    CHECK_REJECTED(field.build(grid, {0, 0}, {.unit_radius = 1}),
                   "unit_radius is 1, but must be left unset for a distance field");
    CHECK_REJECTED(field.build(HexMap(grid, HexLayout::odd_rows), {0, 0}, {.unit_size = 2}),
                   "unit_size is 2, but must be 1 on a hex map");
    CHECK_REJECTED(field.apply_edits(grid, [](Cell, Cell) { return true; }),
                   "apply_edits must get a rule if, and only if, the last build got one");
    CHECK(field.cost({7, 0}) == 7);

    LayeredMap map;
    map.add_floor(grid);
    field.build(map, {0, 0, 0});
    CHECK_THROWS_AS(field.cost({1, 1}), std::invalid_argument);
    CHECK_THROWS_AS(field.cells(), std::invalid_argument);
    CHECK_THROWS_AS(field.apply_edits(grid), std::invalid_argument);
}

TEST_CASE("apply_edits answers for a grid that was replaced, or for another one") {
    Grid grid(10, 10);
    DistanceField field;
    field.build(grid, {Cell{0, 0}, Cell{15, 0}});
    grid = Grid(20, 10, 2);
    field.apply_edits(grid);
    CHECK(field.cost({19, 0}) == 8);
    field.apply_edits(Grid(20, 10, 3));
    CHECK(field.cost({19, 0}) == 12);
}

TEST_CASE("apply_edits answers for another map at the same address") {
    DistanceField field, expected;
    for (std::uint64_t seed = 0; seed < 200; ++seed) {
        Random random(seed);
        const MapSpec original = make_random_map_spec(random, all_map_types[seed % 5], 36);
        const FieldSpec spec = make_random_field_spec(random, original, static_cast<FieldType>(seed / 5 % 2));
        MapSpec map = original;
        for (int round = 0; round < 4; ++round) {
            CAPTURE(seed, round);
            for (std::size_t i = 0; i < map.floors.size(); ++i) {
                std::destroy_at(&map.floors[i].grid);
                std::construct_at(&map.floors[i].grid, original.floors[i].grid);
            }
            apply_random_edit(map, random);
            if (!map.portals.empty() && round == 2) map.portals.front().to = pick_node(map, random);
            if (!map.portals.empty() && round == 3) map.portals.front().cost += 3;
            const MapInstance instance(map);
            round == 0 ? build_field(field, instance, spec) : apply_edits(field, instance, spec);
            build_field(expected, instance, spec);
            require_no_violation(compare_fields(field, expected));
        }
    }
}

TEST_CASE("apply_edits sees an edit just outside the tiles that a range reached") {
    for (const auto& [origin, obstacle] : {std::pair{250, 256}, {261, 255}, {5, 599}, {594, 0}}) {
        CAPTURE(origin);
        Grid grid(600, 1);
        grid.set({obstacle, 0}, wall);
        const WrappedMap map(grid, Wrap::x);
        DistanceField field;
        field.build_range(map, {origin, 0}, {.max_cost = 7});
        grid.set({obstacle, 0}, 1);
        field.apply_edits(map);
        CHECK(field.cells().size() == 15);
    }
}

TEST_CASE("a field ignores a portal whose floor no longer contains its end") {
    Grid ground(40, 40), cellar(90, 40);
    LayeredMap map;
    map.add_floor(ground);
    map.add_floor(cellar);
    map.add_stairs({1, 1, 0}, {85, 1, 1});
    cellar = Grid(3, 40);
    DistanceField field;
    field.build(map, {1, 1, 0}, {.terrain_costs = TerrainCosts().set(1, 2)});
    CHECK(field.cells<FloorCell>().size() == 1600);
    CHECK(field.cost({15, 15, 0}) == Approx(28 * std::sqrt(2.0)));
}

TEST_CASE("apply_edits sees an edit that only the rule can tell") {
    Grid grid(40, 1);
    Options options;
    options.terrain_costs.set(2, 1);
    const auto is_open = [&](Cell /*from*/, Cell to) { return grid.at(to) != 2; };
    DistanceField field;
    field.build(grid, {0, 0}, options, is_open);
    for (const int terrain : {2, 1}) {
        grid.set({37, 0}, terrain);
        field.apply_edits(grid, is_open);
        CHECK(field.reaches({39, 0}) == (terrain == 1));
    }
}

TEST_CASE("a field gives the same costs on a mirrored or rotated map") {
    for (std::uint64_t seed = 0; seed < 160; ++seed) {
        CAPTURE(seed);
        Random random(seed);
        const MapSpec map = make_random_map_spec(random, seed % 2 == 0 ? MapType::square : MapType::wrapped, 20);
        FieldSpec spec = make_random_field_spec(random, map, seed % 4 < 2 ? FieldType::goals : FieldType::flee);
        spec.unit.options.unit_size = random.pick({1, 2, 2, 3});
        spec.unit.options.goal_radius = random.pick({0.5, 1.5, 3.0});
        spec.unit.options.requires_line_of_sight = seed % 8 == 0;
        const FloorSpec& floor = map.get_floor(0);

        // A transposition followed by a mirror is a rotation.
        const bool transposes = random.next_bool(0.5);
        const auto transpose = [&](Cell cell) { return transposes ? Cell{cell.y, cell.x} : cell; };
        const Cell size = transpose({floor.grid.width(), floor.grid.height()});
        const auto to_original = [&](Node node) { return to_node(transpose({size.x - 1 - node.x, node.y})); };
        const auto to_image = [&](Node node) {
            const Cell cell = transpose(to_cell(node));
            return Node{size.x - 1 - cell.x, cell.y, 0};
        };
        MapSpec image = map;
        image.get_grid() =
            Grid::generate(size.x, size.y, [&](Cell c) { return floor.grid.at(to_cell(to_original(to_node(c)))); });
        if (transposes && floor.wrap && floor.wrap != Wrap::both)
            image.floors[0].wrap = floor.wrap == Wrap::x ? Wrap::y : Wrap::x;
        FieldSpec image_spec = spec;
        for (FloorGoal& source : image_spec.sources) source.cell = to_image(source.cell);
        if (spec.unit.rule)
            image_spec.unit.rule = [&](Node from, Node to) {
                return spec.unit.rule(to_original(from), to_original(to));
            };
        if (spec.type == FieldType::flee) {
            // Which of two equally good destinations a unit takes is a tie, and a route's cost depends on it.
            spec.unit = image_spec.unit = {.options = spec.unit.options};
            for (int terrain = 1; terrain < 256; ++terrain) spec.unit.options.terrain_costs.set(terrain, 1);
            image_spec.unit = spec.unit;
        }

        DistanceField field, image_field;
        build_field(field, MapInstance(map), spec);
        build_field(image_field, MapInstance(image), image_spec);
        REQUIRE(field.cells().size() == image_field.cells().size());
        REQUIRE(std::ranges::all_of(field.cells<Node>(), [&](Node node) {
            const Node mirrored = to_image(node);
            const Cell corner{mirrored.x - (spec.unit.options.unit_size - 1), mirrored.y};
            return field.cost(node) == image_field.cost(image.get_floor(0).wrap_cell(corner));
        }));
    }
}

TEST_CASE("a field's paths on open hexes stay within one hex of the straight line") {
    const Grid grid(41, 33);
    for (const HexLayout layout :
         {HexLayout::odd_rows, HexLayout::even_rows, HexLayout::odd_columns, HexLayout::even_columns}) {
        const auto get_centre = [&](Cell cell) {
            const bool has_rows = layout == HexLayout::odd_rows || layout == HexLayout::even_rows;
            const bool is_even = layout == HexLayout::even_rows || layout == HexLayout::even_columns;
            const Cell oriented = has_rows ? cell : Cell{cell.y, cell.x};
            return GridPoint{oriented.x + 0.5 * ((oriented.y + is_even) % 2), oriented.y * std::sqrt(0.75)};
        };
        DistanceField field;
        for (const auto& [source, is_range] :
             {std::pair{Cell{10, 6}, false}, {Cell{30, 21}, true}, {Cell{0, 0}, false}}) {
            is_range ? field.build_range(HexMap(grid, layout), source) : field.build(HexMap(grid, layout), source);
            double max_path_deviation = 0, max_next_deviation = 0;
            for (const Cell cell : field.cells()) {
                const auto get_deviation = [a = get_centre(source), b = get_centre(cell)](GridPoint p) {
                    const double area = std::abs((b.x - a.x) * (p.y - a.y) - (b.y - a.y) * (p.x - a.x));
                    return area / std::max(1.0, std::hypot(b.x - a.x, b.y - a.y));
                };
                for (const Cell step : field.path(cell))
                    max_path_deviation = std::max(max_path_deviation, get_deviation(get_centre(step)));
                for (Cell step = cell; step != source; step = field.next(step))
                    max_next_deviation = std::max(max_next_deviation, get_deviation(get_centre(step)));
            }
            CHECK(max_path_deviation <= 1);
            CHECK(max_next_deviation <= 1.75);
        }
    }
}

TEST_CASE("a field leads out of walls through the fewest blocked cells") {
    DistanceField field;
    field.build(parse_grid("..#.../..#..G/..#..."), Cell{5, 1}, {.allow_blocked_start = true});
    CHECK(field.next({2, 1}) == Cell{3, 1});
    CHECK_FALSE(field.reaches({1, 1}));
    field.build_range(parse_grid(".####.."), {3, 0}, {.allow_blocked_start = true});
    CHECK(field.cells() == std::vector<Cell>{{3, 0}, {4, 0}, {5, 0}, {6, 0}});
    CHECK(field.path({6, 0}).size() == 4);

    for (std::uint64_t seed = 0; seed < 300; ++seed) {
        CAPTURE(seed);
        Random random(seed);
        const MapSpec map = make_random_map_spec(random, all_map_types[seed % 5], 14);
        FieldSpec spec = make_random_field_spec(random, map, static_cast<FieldType>(seed / 5 % 3));
        spec.unit.options.max_cost = forbidden;
        spec.unit.options.allow_blocked_start = true;
        build_field(field, MapInstance(map), spec);
        const ReferenceGraph graph(map, spec.unit);
        require_no_violation(check_field_paths(field, graph, spec.type));
        if (spec.type != FieldType::goals || spec.unit.options.requires_line_of_sight) continue;

        std::vector<double> expected = compute_field_costs(graph, spec, false);
        for (std::vector<double> previous; previous != expected;) {
            previous = expected;
            for (std::size_t i = 0; i < expected.size(); ++i) {
                if (graph.is_traversable(graph.get_node(i)) || previous[i] != infinity) continue;
                for (const ReferenceEdge& edge : graph.get_edges(i))
                    expected[i] = std::min(expected[i], previous[edge.node] + edge.cost);
            }
        }
        std::size_t error_count = 0;
        for (std::size_t i = 0; i < expected.size(); ++i)
            error_count += !is_same_cost(field.cost(graph.get_node(i)), expected[i]);
        REQUIRE(error_count == 0);
    }
}

TEST_CASE("fleeing measures distance from the threat, whatever the terrain costs") {
    Grid grid(40, 40);
    grid.set({11, 11}, 100);
    DistanceField field;
    field.build_flee(grid, {{10, 10}});
    CHECK(grid.get_distance(field.path({12, 10}).back(), {10, 10}) > 39);
    field.build_flee(Grid(40, 40, 9), {{10, 10}});
    CHECK(grid.get_distance(field.path({12, 10}).back(), {10, 10}) > 39);

    grid.fill({20, 0, 3, 30}, 50);
    field.build_flee(grid, {{10, 10}});
    CHECK(grid.get_distance(field.path({12, 10}).back(), {10, 10}) > 39);
    CHECK(std::ranges::all_of(field.path({12, 10}), [&](Cell cell) { return grid.at(cell) == 1; }));

    // Expensive terrain that cannot be avoided does not turn a unit back to a nearer dead end.
    Grid corridor(60, 3);
    corridor.fill({25, 0, 1, 3}, 255);
    field.build_flee(corridor, {{15, 1}});
    CHECK(field.path({18, 1}).back().x == 59);
}

TEST_CASE("a fleeing unit steps away first, and never enters a threat's cell") {
    DistanceField field;
    field.build_flee(Grid(60, 20), {{20, 10}});
    CHECK(field.next({17, 10}).x == 16);

    int unit_count = 0, approach_count = 0;
    for (std::uint64_t seed = 0; seed < 40; ++seed) {
        Random random(seed);
        const Grid grid = make_map(seed % 2 == 0 ? MapKind::caves : MapKind::open, 96, 96, seed);
        const Cell threat = pick_open_cell(grid, random);
        field.build_flee(grid, {threat});
        for (const Cell cell : field.cells()) {
            if (cell != threat && field.next(cell) == threat) FAIL("a unit enters the threat's cell");
            const double distance = grid.get_distance(cell, threat);
            if (distance < 2 || distance > 4) continue;
            ++unit_count;
            approach_count += grid.get_distance(field.next(cell), threat) < distance;
        }
    }
    CHECK(approach_count < 0.05 * unit_count);
}

TEST_CASE("a unit flees from a threat on which it does not fit") {
    Grid grid(20, 20);
    grid.fill({15, 0, 1, 20}, wall);
    DistanceField field;
    for (const Cell threat : {Cell{14, 10}, Cell{15, 10}}) {
        field.build_flee(grid, {threat}, {.unit_size = 2});
        REQUIRE(field.path({11, 10}));
        CHECK(field.path({11, 10}).back().x == 0);
    }
}

TEST_CASE("a cornered unit finds the door, or passes the threat") {
    DistanceField field;
    field.build_flee(parse_grid("............../....#########./G..S#########./....#########./....#########."),
                     {{0, 2}});
    CHECK(field.path({3, 2}).back() == Cell{13, 4});
    field.build_flee(Grid(40, 3), {{3, 1}});
    CHECK(field.path({1, 1}).back().x == 39);

    // A short dead end on the left, and a long corridor on the right.
    Grid grid(60, 5, wall);
    grid.fill({0, 0, 7, 5}, 1);
    grid.fill({0, 2, 60, 1}, 1);
    for (const Moves moves : all_moves) {
        CAPTURE(moves);
        field.build_flee(grid, {{4, 2}}, {moves});
        CHECK(field.path({2, 2}).back() == Cell{59, 2});
        field.build_flee(grid, {{4, 2}}, {moves}, 1);
        CHECK(field.path({2, 2}).back().x == 0);
    }
}

TEST_CASE("a unit that steers by get_direction reaches the goal") {
    DistanceField field;
    for (std::uint64_t seed = 0; seed < 150; ++seed) {
        CAPTURE(seed);
        Random random(seed);
        const Grid grid = make_random_map(random, 30);
        const Options options{.moves = all_moves[seed % 4], .unit_size = random.pick({1, 1, 2})};
        const Cell goal = pick_open_cell(grid, random), start = pick_open_cell(grid, random);
        field.build(grid, goal, options);
        if (!field.reaches(start)) continue;
        const double half_overhang = (options.unit_size - 1) / 2.0;
        GridPoint position{start.x + half_overhang + random.next_int(100) / 100.0, start.y + half_overhang + 0.37};
        const auto get_cell = [&] {
            return Cell{static_cast<int>(std::floor(position.x - half_overhang)),
                        static_cast<int>(std::floor(position.y - half_overhang))};
        };
        bool has_entered_wall = false;
        for (std::size_t i = 0; i < 25 * field.path(start).size() && get_cell() != goal; ++i) {
            const GridPoint direction = field.get_direction(position);
            position = {position.x + 0.1 * direction.x, position.y + 0.1 * direction.y};
            has_entered_wall = has_entered_wall || !field.reaches(get_cell());
        }
        REQUIRE(get_cell() == goal);
        REQUIRE(field.get_direction(position) == GridPoint{0, 0});
        if (options.moves <= Moves::eight) REQUIRE_FALSE(has_entered_wall);
    }
}

TEST_CASE("get_direction is a unit vector that changes continuously on open ground") {
    DistanceField field;
    field.build(Grid(40, 40), Cell{20, 20});
    CHECK(field.get_direction({30.5, 20.5}) == GridPoint{-1, 0});
    const auto get_direction = [&](int i) {
        return field.get_direction({20.5 + 12 * std::cos(i / 300.0), 20.5 + 12 * std::sin(i / 300.0)});
    };
    double max_change = 0;
    for (int i = 0; i < 1900; ++i) {
        const GridPoint a = get_direction(i), b = get_direction(i + 1);
        max_change = std::max({max_change, std::hypot(a.x - b.x, a.y - b.y), std::abs(std::hypot(a.x, a.y) - 1)});
    }
    CHECK(max_change < 0.1);
    CHECK(field.get_direction({-3, 5}) == GridPoint{0, 0});
    CHECK_THROWS_AS(field.get_direction({std::nan(""), 5}), std::invalid_argument);
}

TEST_CASE("a field whose allocation fails is empty, and works afterwards") {
    for (std::uint64_t seed = 0; seed < 12; ++seed) {
        CAPTURE(seed);
        Random random(seed);
        const MapSpec original = make_random_map_spec(random, seed % 2 == 0 ? MapType::layered : MapType::square, 40);
        FieldSpec spec = make_random_field_spec(random, original, static_cast<FieldType>(seed % 3));
        spec.unit.options.allow_blocked_start = seed % 4 == 1;
        fail_each_allocation([&](CountingResource& resource, const auto& run_with_failure) {
            MapSpec map = original;
            const MapInstance instance(map);
            DistanceField field(&resource), copy(&resource), expected;
            Random edits(seed);
            const bool is_complete = run_with_failure([&] {
                build_field(field, instance, spec);
                for (int i = 0; i < 3; ++i) apply_random_edit(map, edits);
                apply_edits(field, instance, spec);
                copy = field;
            });
            build_field(expected, instance, spec);
            REQUIRE((is_complete || copy.cells<Node>().empty()));
            REQUIRE((field.cells<Node>().empty() || compare_fields(field, expected).empty()));
            REQUIRE(field.bytes_used() + copy.bytes_used() == resource.byte_count);
            build_field(field, instance, spec);
            require_no_violation(compare_fields(field, expected));
        });
    }
}
