// BakedGrid: each method against the oracle on every map type, the selection of a method, and the limits on a bake.
#include <algorithm>
#include <functional>
#include <optional>
#include <set>
#include <vector>

#include <gridwend/baked_grid.hpp>

#include "support/assertions.hpp"
#include "support/catch.hpp"
#include "support/counting_resource.hpp"
#include "support/map_instance.hpp"
#include "support/reference_graph.hpp"

using namespace gridwend;
using namespace support;
using enum BakeMethod;

namespace {

constexpr BakeMethod forced_methods[] = {cell_labels, corner_labels, hierarchy, landmarks, live};

BakedGrid bake_with(const Grid& grid, BakeMethod method, const Options& options = {}) {
    return BakedGrid(grid, options, {.method = method});
}

/// Compares `find` and `cost` with the oracle, from `start_count` starts to `goal_count` goals each.
template <class MapNode>
void check_queries(const BasicBakedMap<MapNode>& baked, const ReferenceGraph& oracle, int start_count = 2,
                   int goal_count = 25) {
    const auto convert = [](Node node) {
        if constexpr (std::same_as<MapNode, Cell>) {
            return to_cell(node);
        } else {
            return node;
        }
    };
    Random random(1);
    Pathfinder finder;
    BasicPath<MapNode> path;
    for (int i = 0; i < start_count; ++i) {
        const Node start = oracle.pick_traversable_node(random);
        const std::vector<double> costs = oracle.compute_costs_from(start);
        for (int j = 0; j < goal_count; ++j) {
            const Node goal = j % 8 == 0 ? pick_node(oracle.get_map(), random) : oracle.pick_traversable_node(random);
            const double expected_cost = costs[oracle.get_index(goal)];
            const Outcome expected_outcome = !oracle.is_traversable(start)  ? Outcome::blocked_start
                                             : !oracle.is_traversable(goal) ? Outcome::blocked_goal
                                             : expected_cost == infinity    ? Outcome::no_path
                                                                            : Outcome::found;
            if (finder.find(baked, convert(start), convert(goal), path) == expected_outcome &&
                finder.stats().engine == Engine::baked &&
                oracle.is_optimal_path(path, convert(start), convert(goal), expected_cost) &&
                finder.cost(baked, convert(start), convert(goal)) == path.cost())
                continue;
            FAIL(to_string(baked.method())
                 << " from " << to_string(start) << " to " << to_string(goal) << " gives " << to_string(path.outcome())
                 << ", cost " << path.cost() << ", expected " << expected_cost << "\n"
                 << to_string(oracle.get_map()));
        }
    }
    SUCCEED();
}

void check_method(const Grid& grid, const UnitSpec& unit, BakeMethod method, BakeMethod expected_method) {
    const BakedGrid baked = bake_with(grid, method, unit.options);
    REQUIRE(baked.method() == expected_method);
    check_queries(baked, ReferenceGraph(make_map_spec(grid), unit));
}

Grid make_noise_map(int width, int height, double density, std::uint64_t seed) {
    Random random(seed);
    return Grid::generate(width, height, [&](Cell /*cell*/) { return !random.next_bool(density); });
}

/// One corridor that winds through every second row.
Grid make_serpentine(int width, int height) {
    return Grid::generate(width, height,
                          [&](Cell cell) { return cell.y % 2 == 0 || cell.x == (cell.y % 4 == 1 ? width - 1 : 0); });
}

/// The number of calls of `progress`, which is proportional to the work of the bake.
int count_progress_calls(const Grid& grid, BakeMethod first_method, BakeMethod expected_method) {
    int call_count = 0;
    const BakedGrid baked(grid, Moves::eight,
                          {.method = first_method, .progress = [&](double) { return ++call_count != 0; }});
    CHECK(baked.method() == expected_method);
    return call_count;
}

template <class... Arguments>
constexpr bool can_find_baked = requires(Pathfinder finder, BakedGrid baked, Path path, Arguments... arguments) {
    finder.find(baked, Cell{}, Cell{}, path, arguments...);
};
static_assert(can_find_baked<> && !can_find_baked<Options>);
static_assert(!std::constructible_from<BakedGrid, const LayeredMap&> &&
              !std::constructible_from<BakedLayeredMap, Grid>);

}  // namespace

TEST_CASE("each bake method gives optimal paths on every kind of grid") {
    Random random(1);
    for (const MapKind kind : all_map_kinds) {
        for (const Moves moves : all_moves) {
            const int width = 16 + random.next_int(40);
            Grid grid = make_map(kind, width, 12 + random.next_int(24), random.next_uint64());
            const bool is_uniform = detail::get_storage(grid).is_uniform();
            if (is_uniform && moves == Moves::eight)
                grid = Grid::generate(width, grid.height(), [&](Cell cell) { return grid.at(cell) != wall ? 255 : 0; });
            CAPTURE(to_string(kind), to_string(moves));
            for (const BakeMethod method : forced_methods)
                check_method(grid, {{moves}}, method, is_uniform ? method : std::max(method, hierarchy));
            check_queries(BakedGrid(grid, moves), ReferenceGraph(grid, {moves}));
        }
    }
}

TEST_CASE("a bake gives optimal paths on every map type, for any unit") {
    std::set<BakeMethod> selected_methods[all_map_types.size()];
    for (std::uint64_t seed = 0; seed < 300; ++seed) {
        CAPTURE(seed);
        Random random(seed);
        const std::size_t type_index = seed % all_map_types.size();
        const MapSpec spec = make_random_map_spec(random, all_map_types[type_index], 24);
        UnitSpec unit = make_random_unit_spec(random, spec);
        unit.rule = {};
        const BakeMethod method = random.pick({automatic, cell_labels, hierarchy, landmarks, live});
        MapInstance(spec).visit([&]<class Map>(const Map& map) {
            const BasicBakedMap<support::NodeOf<Map>> baked(map, unit.options, {.method = method});
            CHECK(baked.method() >= method);
            selected_methods[type_index].insert(baked.method());
            check_queries(baked, ReferenceGraph(spec, unit));
        });
    }
    for (const std::set<BakeMethod>& methods : selected_methods)
        CHECK((methods.contains(hierarchy) && methods.contains(landmarks) && methods.contains(live)));
}

TEST_CASE("hub labels are optimal at any wall density and diagonal cost") {
    for (std::uint64_t seed = 0; seed < 400; ++seed) {
        CAPTURE(seed);
        Random random(seed);
        const Options options{.moves = all_moves[seed % 4],
                              .diagonal_cost = random.pick({Options().diagonal_cost, 1.0, 1.0, 1.1, 1.5, 1.875})};
        const BakeMethod method = seed % 3 == 0 ? corner_labels : cell_labels;
        check_method(make_noise_map(13, 11, (1 + random.next_int(40)) / 100.0, seed), {options}, method, method);
    }
}

TEST_CASE("hub labels serve a large unit to which all allowed terrain costs the same") {
    Random random(2);
    const Grid grid =
        Grid::generate(50, 40, [&](Cell /*cell*/) { return random.next_bool(0.03) ? 9 : 1 + random.next_int(3); });
    UnitSpec unit{{.unit_size = 2}};
    unit.set_terrain_cost(1, 0.5).set_terrain_cost(2, 0.5).set_terrain_cost(3, 0.5).set_terrain_cost(9, forbidden);
    check_method(grid, unit, cell_labels, cell_labels);
    const BakedGrid baked(grid, unit.options);
    for (int i = 0; i < 50; ++i) {
        const Cell cell = pick_cell(grid, random);
        CHECK(baked.at(cell) == grid.at(cell));
    }
}

TEST_CASE("a contraction hierarchy is optimal for any mix of walls and terrain") {
    for (std::uint64_t seed = 0; seed < 100; ++seed) {
        CAPTURE(seed);
        Random random(seed);
        const double density = random.next_int(45) / 100.0;
        const int terrain_count = 1 + random.next_int(seed % 3 == 0 ? 255 : 3);
        const Grid grid = Grid::generate(25, 19, [&](Cell /*cell*/) {
            return random.next_bool(density) ? wall : 1 + random.next_int(terrain_count);
        });
        // The second diagonal cost has no useful common divisor with 1, and so needs 64-bit weights.
        const double diagonal_cost = seed % 5 == 0 ? 1.2345678 : Options().diagonal_cost;
        check_method(grid, {{.moves = all_moves[seed % 4], .diagonal_cost = diagonal_cost}}, hierarchy, hierarchy);
    }
}

TEST_CASE("free terrain skips the labels and the hierarchy") {
    UnitSpec unit;
    unit.set_terrain_cost(1, 0);
    check_method(make_noise_map(20, 20, 0.2, 1), unit, cell_labels, landmarks);
}

TEST_CASE("a contraction hierarchy widens its weights before they overflow") {
    for (int width = 200; width <= 1400; width += 100) {
        CAPTURE(width);
        const BakedGrid baked =
            bake_with(Grid::generate(width, 3, [](Cell cell) { return 254 + cell.x % 2; }), hierarchy);
        CHECK(baked.method() == hierarchy);
        CHECK(Pathfinder().cost(baked, {0, 1}, {width - 1, 1}) == 254 * (width - 1) + width / 2.0);
    }
    // The hall fills the transit node table, so only the corridor's shortcuts overflow.
    const Grid corridor_and_hall = Grid::generate(3400, 32, [](Cell cell) {
        return cell.y == 0 ? 255 : cell.y > 1 && cell.x < 30 ? 1 : wall;
    });
    const BakedGrid baked = bake_with(corridor_and_hall, hierarchy);
    CHECK(baked.method() == hierarchy);
    CHECK(Pathfinder().cost(baked, {0, 0}, {3399, 0}) == 255 * 3399);
}

TEST_CASE("each label method gives way to the next before its distances overflow") {
    const auto check_length = [](int height, BakeMethod expected_method) {
        CAPTURE(height);
        const Grid grid = make_serpentine(30'000, height);
        const BakedGrid baked = bake_with(grid, cell_labels);
        CHECK(baked.method() == expected_method);
        const Cell goal{height % 4 == 1 ? 29'999 : 0, height - 1};
        Path path;
        Pathfinder().find(baked, {0, 0}, goal, path);
        const int expected_length = 29'999 * (height / 2 + 1) + height - 1;
        CHECK((path.cost() == expected_length && std::cmp_equal(path.size(), expected_length + 1) &&
               path.back() == goal));
    };
    check_length(3, cell_labels);
    check_length(5, corner_labels);
    check_length(7, hierarchy);
}

TEST_CASE("a map with more subgoals than 16 bits can number gets a later method") {
    const Grid grid = make_map(MapKind::checkerboard, 4000, 71, 1);
    const BakedGrid baked(grid, Moves::eight, {.memory_budget = std::size_t{1} << 20, .method = corner_labels});
    CHECK(baked.method() == live);
    CHECK(Pathfinder().cost(baked, {0, 0}, {100, 70}) == 170);
}

TEST_CASE("a bake rejects a method that will not fit after little work") {
    // Each call stands for 4 million units of work, and a stage may do 3,000 million.
    const Grid two_plains = Grid::generate(480, 480, [](Cell cell) { return cell.x < 240 ? 1 : 2; });
    CHECK(count_progress_calls(two_plains, hierarchy, landmarks) < 30);
}

TEST_CASE("a bake of a large map with sparse pillars does little work", "[.exhaustive]") {
    CHECK(count_progress_calls(make_noise_map(1024, 1024, 0.01, 1), automatic, live) < 40);
}

TEST_CASE("an automatic bake builds no index that the live search beats") {
    const Grid grid = Grid::generate(200, 200, [](Cell cell) { return cell == Cell{0, 0} ? 2 : 1; });
    CHECK(count_progress_calls(grid, automatic, live) == 2);
}

TEST_CASE("an automatic bake gives nearby goals to the live search, and a forced method does not") {
    const Grid grid = make_map(MapKind::weighted, 100, 100, 5);
    const BakedGrid automatic_bake(grid);
    const BakedGrid forced_bake = bake_with(grid, hierarchy);
    REQUIRE((automatic_bake.method() == hierarchy && forced_bake.method() == hierarchy));
    Pathfinder finder;
    Path path;
    const auto count_expansions = [&](const auto& map, int distance) {
        Random random(6);
        std::size_t expansion_count = 0;
        for (int i = 0; i < 100; ++i) {
            const Cell start{random.next_int(100 - distance), random.next_int(100 - distance)};
            const Cell goal{start.x + distance, start.y + distance / 2};
            if (std::cmp_greater(find_path(grid, start, goal).size(), 2 * distance)) continue;
            if (finder.find(map, start, goal, path) == Outcome::found) expansion_count += finder.stats().expansions;
        }
        return expansion_count;
    };
    CHECK(count_expansions(automatic_bake, 3) == count_expansions(grid, 3));
    CHECK(count_expansions(forced_bake, 3) != count_expansions(grid, 3));
    CHECK(count_expansions(automatic_bake, 80) == count_expansions(forced_bake, 80));
    CHECK(10 * count_expansions(automatic_bake, 80) < count_expansions(grid, 80));
}

TEST_CASE("the index answers a nearby goal whose live search reaches its work limit") {
    Grid grid = make_map(MapKind::weighted, 80, 80, 7);
    grid.fill({39, 0, 3, 80}, 1);
    grid.fill({40, 0, 1, 79}, wall);
    Pathfinder finder;
    Path path;
    REQUIRE(finder.find(grid, {39, 0}, {41, 0}, path) == Outcome::found);
    const std::size_t live_expansion_count = finder.stats().expansions;
    CHECK(finder.cost(BakedGrid(grid), {39, 0}, {41, 0}) == path.cost());
    CHECK(2 * finder.stats().expansions < live_expansion_count);
}

TEST_CASE("no method exceeds the least memory budget that it accepts") {
    for (std::uint64_t seed = 0; seed < 16; ++seed) {
        Random random(seed);
        const Grid grid = make_random_map(random, 32);
        const BakeMethod method = forced_methods[seed % 4];
        const std::size_t map_bytes = bake_with(grid, live).bytes_used();
        for (std::size_t budget = 1 << 20, step = budget / 2; step != 0; step /= 2) {
            CAPTURE(seed, budget);
            const BakedGrid baked(grid, Moves::eight, {budget, method});
            REQUIRE(baked.bytes_used() <= map_bytes + budget);
            budget = baked.method() == method ? budget - step : budget + step;
        }
    }
}

TEST_CASE("a smaller memory budget selects a later method") {
    const Grid grid = make_map(MapKind::weighted, 60, 50, 3);
    const ReferenceGraph oracle(grid);
    std::vector<BakeMethod> methods;
    for (std::size_t budget = std::size_t{1} << 21; budget > 50'000; budget = budget * 2 / 3) {
        const BakedGrid baked(grid, Moves::eight, {budget, cell_labels});
        check_queries(baked, oracle, 1);
        if (methods.empty() || methods.back() != baked.method()) methods.push_back(baked.method());
    }
    CHECK(methods == std::vector{hierarchy, landmarks, live});
    CHECK(BakedGrid(grid, Moves::eight, {.memory_budget = 0}).method() == live);
}

TEST_CASE("bake progress rises from 0 to 1, and can cancel at any call") {
    for (const MapKind kind : {MapKind::noise, MapKind::weighted}) {
        const Grid grid = make_map(kind, 80, 70, 4);
        const ReferenceGraph oracle(grid);
        std::vector<double> fractions;
        std::size_t max_call_count = SIZE_MAX;
        const BakeOptions options{.progress = [&](double fraction) {
            fractions.push_back(fraction);
            return fractions.size() < max_call_count;
        }};
        CHECK_FALSE(BakedGrid(grid, Moves::eight, options).cancelled());
        const std::size_t call_count = fractions.size();
        REQUIRE(call_count > 2);
        CHECK((fractions.front() == 0 && fractions.back() == 1 && std::ranges::is_sorted(fractions)));

        for (max_call_count = 1; max_call_count < call_count; max_call_count *= 2) {
            CAPTURE(to_string(kind), max_call_count);
            fractions.clear();
            const BakedGrid baked(grid, Moves::eight, options);
            CHECK(baked.cancelled());
            CHECK(fractions.size() == max_call_count);
            check_queries(baked, oracle, 1);
        }
    }
}

TEST_CASE("two bakes of one terrain give the same cells, on any finder") {
    Pathfinder used_finder;
    Path path;
    for (std::uint64_t seed = 0; seed < 24; ++seed) {
        CAPTURE(seed);
        Random random(seed);
        const Grid grid = make_random_map(random, 48);
        const auto method = static_cast<BakeMethod>(seed / 4);
        const BakedGrid first = bake_with(grid, method, {all_moves[seed % 4]});
        const BakedGrid second = bake_with(Grid(grid), method, {all_moves[seed % 4]});
        CHECK((first.method() == second.method() && first.bytes_used() == second.bytes_used()));
        for (int i = 0; i < 20; ++i) {
            const Cell start = pick_open_cell(grid, random);
            const Cell goal = pick_open_cell(grid, random);
            Path expected;
            REQUIRE(used_finder.find(first, start, goal, path) == Pathfinder().find(second, start, goal, expected));
            REQUIRE(std::ranges::equal(path, expected));
        }
    }
}

TEST_CASE("a bake is a snapshot, which its copies share") {
    std::optional<Grid> grid(std::in_place, 7, 2, 3);
    std::optional<BakedGrid> baked(*grid);
    grid.reset();
    const BakedGrid copy = *baked;
    baked.reset();
    CHECK((copy.width() == 7 && copy.height() == 2 && copy.at({3, 0}) == 3 && copy.at({7, 0}) == wall));
    CHECK(Pathfinder().cost(copy, {0, 0}, {6, 0}) == 18);
}

TEST_CASE("a baked layered map keeps its portals and their waypoints") {
    BakedLayeredMap baked;
    {
        const Grid grid(5, 1);
        LayeredMap map;
        map.add_floor(grid);
        map.add_floor(grid);
        map.add_portal({4, 0, 0}, {4, 0, 1}, 2.5);
        baked = BakedLayeredMap(map, Moves::eight, {.method = hierarchy});
    }
    REQUIRE(baked.method() == hierarchy);
    Pathfinder finder;
    FloorPath path;
    REQUIRE(finder.find(baked, {0, 0, 0}, {0, 0, 1}, path) == Outcome::found);
    CHECK(path.cost() == 10.5);
    CHECK(path.waypoints() == std::vector<FloorCell>{{0, 0, 0}, {4, 0, 0}, {4, 0, 1}, {0, 0, 1}});
    CHECK(finder.find(baked, {0, 0, 1}, {0, 0, 0}, path) == Outcome::no_path);
    CHECK(finder.find(baked, {0, 0, 0}, {0, 0, 2}, path) == Outcome::outside_grid);
}

TEST_CASE("a baked hex path across open ground is the same straight line as a live one") {
    const Grid grid(30, 30);
    const HexMap map(grid, HexLayout::odd_rows);
    const Path expected = find_path(map, {1, 2}, {27, 19});
    for (const BakeMethod method : {hierarchy, landmarks}) {
        const BakedGrid baked(map, Moves::eight, {.method = method});
        Path path;
        Pathfinder().find(baked, {1, 2}, {27, 19}, path);
        CHECK((baked.method() == method && std::ranges::equal(path, expected)));
    }
}

TEST_CASE("a cell with very many portals skips the hierarchy") {
    const Grid grid(200, 150);
    LayeredMap map;
    map.add_floor(grid);
    for (int i = 1; i < 200 * 150; ++i) map.add_portal({i % 200, i / 200, 0}, {0, 0, 0}, 2);
    int call_count = 0;
    const BakedLayeredMap baked(map, Moves::four,
                                {.method = hierarchy, .progress = [&](double) { return ++call_count < 50; }});
    CHECK((baked.method() > hierarchy && !baked.cancelled()));
    CHECK(Pathfinder().cost(baked, {199, 149, 0}, {1, 0, 0}) == 3);
}

TEST_CASE("maps without a traversable cell can be baked") {
    Path path;
    FloorPath floor_path;
    for (const BakeMethod method : {automatic, cell_labels, hierarchy, landmarks}) {
        for (const Grid& grid : {Grid(), Grid(0, 9), Grid(9, 0), Grid(20, 20, wall), Grid(20, 2)}) {
            const BakedGrid baked = bake_with(grid, method, {.unit_size = 3});
            CHECK(baked.method() == live);
            CHECK(Pathfinder().find(baked, {0, 0}, {0, 0}, path) ==
                  (grid.contains({0, 0}) ? Outcome::blocked_start : Outcome::outside_grid));
        }
        const BakedLayeredMap baked(LayeredMap(), Moves::eight, {.method = method});
        CHECK(Pathfinder().find(baked, {0, 0, 0}, {0, 0, 0}, floor_path) == Outcome::outside_grid);
    }
}

TEST_CASE("a bake rejects each option that its queries would ignore") {
    const Grid grid(4, 4);
    const std::pair<Options, std::string> cases[] = {{{.engine = Engine::astar}, "engine is 1"},
                                                     {{.heuristic = Heuristic::zero}, "heuristic is 5"},
                                                     {{.heuristic_weight = 2}, "heuristic_weight is 2"},
                                                     {{.allow_partial = true}, "allow_partial is 1"},
                                                     {{.goal_radius = 1.5}, "goal_radius is 1.5"},
                                                     {{.max_cost = 7}, "max_cost is 7"},
                                                     {{.max_expansions = 9}, "max_expansions is 9"},
                                                     {{.allow_blocked_start = true}, "allow_blocked_start is 1"},
                                                     {{.requires_line_of_sight = true}, "requires_line_of_sight is 1"}};
    for (const auto& [options, message] : cases)
        CHECK_REJECTED(BakedGrid(grid, options), message + ", but must be left at its default in a bake");
    CHECK_REJECTED(BakedGrid(HexMap(grid, HexLayout::odd_rows), {.unit_size = 2}),
                   "unit_size is 2, but must be 1 on a hex map");
}

TEST_CASE("a failed allocation in a bake or in a baked query leaks nothing") {
    const Grid grid = parse_grid("..#....../..#..#.../.....#.../.###.#.#./.....#...");
    const Options options{.terrain_costs = TerrainCosts().set(1, 2)};
    const double expected_cost = find_path(grid, {0, 0}, {8, 4}, options).cost();
    for (const BakeMethod method : forced_methods) {
        CAPTURE(to_string(method));
        fail_each_allocation([&](CountingResource& resource, const auto& run_with_failure) {
            BakedGrid baked;
            if (run_with_failure([&] { baked = BakedGrid(grid, options, {.method = method}, &resource); }))
                CHECK((baked.method() == method && baked.bytes_used() == resource.byte_count));
        });
        const BakedGrid baked = bake_with(grid, method, options);
        fail_each_allocation([&](CountingResource& resource, const auto& run_with_failure) {
            Pathfinder finder(&resource);
            Path path(&resource);
            if (!run_with_failure([&] { finder.find(baked, {0, 0}, {8, 4}, path); })) REQUIRE(path.empty());
            REQUIRE(finder.cost(baked, {0, 0}, {8, 4}) == expected_cost);
        });
    }
}

TEST_CASE("BakeOptions::progress takes whatever a std::function does") {
    const Grid grid(4, 4);
    const auto is_cancelled_by = [&](const BakeOptions& options) {
        return BakedGrid(grid, Moves::eight, options).cancelled();
    };
    CHECK_FALSE(is_cancelled_by({.progress = nullptr}));
    CHECK_FALSE(is_cancelled_by({.progress = std::function<bool(double)>()}));
    CHECK_FALSE(is_cancelled_by({.progress = static_cast<bool (*)(double)>(nullptr)}));
    CHECK(is_cancelled_by({.progress = [](double) { return false; }}));

    // A copy has its own state.
    const BakeOptions original{
        .progress = [is_first = true](double) mutable { return !std::exchange(is_first, false); }};
    CHECK(is_cancelled_by(BakeOptions(original)));
    CHECK(is_cancelled_by(original));
    CHECK_FALSE(is_cancelled_by(original));
}
