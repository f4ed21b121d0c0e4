// What every public class guarantees: misuse is rejected by name and changes nothing, and an object stays usable after
// extreme input, a move or an exception.
#include <climits>
#include <cstdint>
#include <functional>
#include <limits>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <utility>

#include <gridwend/gridwend.hpp>

#include "support/assertions.hpp"
#include "support/every_engine.hpp"
#include "support/number_line.hpp"
#include "support/reference_graph.hpp"

using namespace gridwend;
using namespace support;

namespace {

constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

struct CallbackError : std::exception {};

}  // namespace

static_assert(std::is_nothrow_move_constructible_v<Pathfinder>);

TEST_CASE("invalid terrain costs are rejected") {
    const Grid grid(2, 1, 5);
    Options options;
    TerrainCosts& costs = options.terrain_costs;
    CHECK_REJECTED(costs.set(5, 0.0005), "a terrain's cost is 0.0005, but must be 0, from 0.001 to 255, or forbidden");
    CHECK_REJECTED(costs.set(5, 256), "a terrain's cost is 256, but must be 0, from 0.001 to 255, or forbidden");
    CHECK_REJECTED(costs.set(5, -infinity), "a terrain's cost is -inf, but must be 0, from 0.001 to 255, or forbidden");
    CHECK_REJECTED(costs.set(wall, 1), "a wall's cost is 1, but must be forbidden");
    CHECK(find_path(grid, {0, 0}, {1, 0}, options).cost() == 5);
    costs.forbid(5);
    CHECK(find_path(grid, {0, 0}, {1, 0}, options).outcome() == Outcome::blocked_start);
}

TEST_CASE("invalid options are rejected by every call, and nothing changes") {
    const std::pair<Options, std::string> cases[] = {
        {{.moves = static_cast<Moves>(4)}, "moves is 4, but must be one of Moves"},
        {{.engine = Engine::baked}, "engine is 3, but must be automatic, astar or jump"},
        {{.heuristic = static_cast<Heuristic>(6)}, "heuristic is 6, but must be one of Heuristic"},
        {{.heuristic_weight = -1}, "heuristic_weight is -1, but must be from 0 to 1000"},
        {{.heuristic_weight = infinity}, "heuristic_weight is inf, but must be from 0 to 1000"},
        {{.heuristic_weight = not_a_number}, "heuristic_weight is nan, but must be from 0 to 1000"},
        {{.diagonal_cost = 0.99}, "diagonal_cost is 0.99, but must be from 1 to 2"},
        {{.diagonal_cost = 2.01}, "diagonal_cost is 2.01, but must be from 1 to 2"},
        {{.diagonal_cost = not_a_number}, "diagonal_cost is nan, but must be from 1 to 2"},
        {{.goal_radius = -0.5}, "goal_radius is -0.5, but must be 0 or more"},
        {{.goal_radius = not_a_number}, "goal_radius is nan, but must be 0 or more"},
        {{.max_cost = -infinity}, "max_cost is -inf, but must be 0 or more"},
        {{.max_cost = not_a_number}, "max_cost is nan, but must be 0 or more"},
        {{.max_expansions = SIZE_MAX - 4}, "max_expansions is -5, but must be 0 or more"},
        {{.unit_size = 0}, "unit_size is 0, but must be from 1 to 64"},
        {{.unit_size = 65}, "unit_size is 65, but must be from 1 to 64"},
    };
    const Grid grid = make_hairpin_grid();
    const Cell a{0, 0};
    const Cell b{0, 2};
    for (const auto& [options, message] : cases) {
        Pathfinder finder;
        Path path;
        Recorder recorder;
        DistanceField field;
        field.build(grid, b);
        finder.trace(grid, a, b, path, recorder);
        const std::size_t event_count = recorder.events().size();
        const Outcome first_outcome = finder.start(grid, a, b);

        CHECK_REJECTED(finder.find(grid, a, a, path, options), message);
        CHECK_REJECTED(finder.find_nearest(grid, a, {a}, path, options), message);
        CHECK_REJECTED(finder.trace(grid, a, a, path, recorder, options), message);
        CHECK_REJECTED(finder.start(grid, a, a, options), message);
        CHECK_REJECTED(finder.find(WrappedMap(grid, Wrap::x), a, a, path, options), message);
        CHECK_REJECTED(field.build(grid, a, options), message);
        CHECK_REJECTED(field.build_range(grid, a, options), message);
        CHECK_REJECTED(field.build_flee(grid, {a}, options), message);
        CHECK_REJECTED(line_of_sight(grid, a, a, options), message);
        CHECK_REJECTED(smooth(grid, path, options), message);

        CHECK(path.cost() == 10);
        CHECK(field.cost(a) == 10);
        CHECK(recorder.events().size() == event_count);
        CHECK(finish_search(finder, first_outcome, 3) == Outcome::found);
        CHECK(finder.path().cost() == 10);
    }
}

TEST_CASE("invalid arguments to fields, regions and bakes are rejected") {
    const Grid grid = make_hairpin_grid();
    DistanceField field;
    field.build(grid, Cell{0, 2});
    CHECK_REJECTED(field.build(grid, {Goal({0, 0}, -1)}), "a goal's starting cost is -1, but must be from 0 to 1e9");
    CHECK_REJECTED(field.build_flee(grid, {{0, 0}}, {}, 0.5), "boldness is 0.5, but must be from 1 to 4");
    CHECK(field.cost({0, 0}) == 10);

    CHECK_REJECTED(Regions(grid, static_cast<Moves>(9)), "moves is 9, but must be one of Moves");
    CHECK_REJECTED(Regions(grid).would_cut_area({0, 0, -2, 1}, {0, 0}, {0, 2}),
                   "an area's width is -2, but must be 0 or more");
    CHECK_REJECTED(BakedGrid(grid, static_cast<Moves>(9)), "moves is 9, but must be one of Moves");
    CHECK_REJECTED(bake_grid(grid, Moves::four, static_cast<BakeMethod>(6)),
                   "method is 6, but must be one of BakeMethod");
}

TEST_CASE("invalid costs from a custom space or heuristic are rejected") {
    NumberLine line;
    double estimate = -1;
    AStar search(line, [&](int /*node*/, int /*goal*/) { return estimate; });
    BasicPath<int> path;
    CHECK_REJECTED(search.find(0, 3, path), "a heuristic's estimate is -1, but must be 0 or more");
    estimate = 0;
    line.cost = -2;
    CHECK_REJECTED(search.find(0, 3, path), "a step's cost is -2, but must be from 0 to 1e9");
    CHECK_REJECTED(search.advance(1, path), "advance needs a search that start began");
    CHECK_REJECTED(search.find(0, 3, path, {-1}), "max_cost is -1, but must be 0 or more");
    line.cost = 1e9;
    CHECK(search.find(0, 3, path) == Outcome::found);
    CHECK(path.cost() == 3e9);
}

TEST_CASE("any int is safe as a coordinate in every call") {
    Grid grid = make_hairpin_grid();
    const Cell inside{0, 0};
    EngineSet engines(grid, Moves::eight);
    const BakedGrid baked(grid);
    Regions regions(grid);
    LayeredMap floors;
    floors.add_floor(grid);
    Options permissive = Options{.goal_radius = infinity};
    permissive.allow_partial = true;
    permissive.unit_size = 64;
    const auto is_outside = [](const auto& path) { return path.outcome() == Outcome::outside_grid && path.empty(); };
    for (const int x : {INT_MIN, -1, 0, 5, 65536, INT_MAX}) {
        for (const int y : {INT_MIN, -1, 0, 3, 32768, 65536, INT_MAX}) {
            const Cell outside{x, y};
            if (outside == inside) continue;
            CAPTURE(x, y);
            CHECK((!grid.contains(outside) && grid.at(outside) == wall && baked.at(outside) == wall &&
                   !grid.set(outside, 7)));
            for (const auto& [a, b] :
                 {std::pair(inside, outside), std::pair(outside, inside), std::pair(outside, outside)}) {
                for (const EngineResult& result : engines.find(a, b)) CHECK(is_outside(result.path));
                CHECK(is_outside(find_path(grid, a, b, permissive)));
                CHECK(is_outside(find_path(HexMap(grid, HexLayout::even_columns), a, b)));
                CHECK(is_outside(find_path(WrappedMap(grid, Wrap::both), a, b)));
                CHECK(is_outside(find_path(floors, {a.x, a.y, 0}, {b.x, b.y, 0})));
                CHECK(is_outside(find_path(floors, {0, 0, a.x | a.y}, {0, 0, b.x | b.y})));
                CHECK(Pathfinder().start(grid, a, b) == Outcome::outside_grid);
                CHECK(Pathfinder().cost(baked, a, b) == infinity);
                CHECK((!line_of_sight(grid, a, b) && !line_of_sight(grid, a, b, permissive)));
                CHECK((!regions.connected(a, b) && regions.would_cut(inside, a, b)));
            }
            CHECK(find_nearest(grid, inside, {outside, {0, 2}}).goal_index() == 1);
            CHECK((regions.size(outside) == 0 && regions.cells(outside).empty() &&
                   !regions.would_cut(outside, inside, {0, 2})));
            CHECK_THROWS_AS(floors.add_portal({0, 0, 0}, {x, y, 0}), std::invalid_argument);

            DistanceField field;
            field.build(grid, inside);
            CHECK((field.cost(outside) == infinity && field.next(outside) == outside && field.path(outside).empty()));
            field.build(grid, outside, Options{.goal_radius = infinity});
            CHECK(field.cells().empty());
            field.build_range(grid, outside, {.unit_size = 64});
            CHECK(field.cells().empty());
            field.build_flee(grid, {outside});
            CHECK(field.cells().empty());
        }
    }
    CHECK(regions.would_cut_area({2, -9, INT_MAX, INT_MAX}, inside, {0, 2}));
}

// NOLINTBEGIN(bugprone-use-after-move)
TEST_CASE("a moved-from path, finder, field or bake is empty and usable") {
    const Grid grid = make_hairpin_grid();
    Path path = find_path(grid, {0, 0}, {0, 2});
    const Path moved_path = std::move(path);
    CHECK((moved_path.cost() == 10 && !path && path.empty() && path.cost() == infinity));

    Pathfinder finder;
    finder.find(grid, {0, 0}, {0, 2}, path);
    const Pathfinder moved_finder = std::move(finder);
    for (const Engine engine : live_engines)
        CHECK(finder.find(grid, {0, 0}, {0, 2}, path, {Moves::four, engine}) == Outcome::found);

    DistanceField field;
    field.build(grid, Cell{0, 2});
    CHECK(DistanceField(std::move(field)).cost({0, 0}) == 10);
    CHECK((field.cost({0, 0}) == infinity && field.cells().empty()));
    field.build(grid, Cell{0, 2});
    CHECK(field.cost({0, 0}) == 10);

    BakedGrid baked(grid);
    CHECK(finder.cost(BakedGrid(std::move(baked)), {0, 0}, {0, 2}) == 10);
    CHECK(finder.find(baked, {0, 0}, {0, 2}, path) == Outcome::outside_grid);
    CHECK((baked.bytes_used() == 0 && baked.at({0, 0}) == wall && !baked.cancelled()));
}
// NOLINTEND(bugprone-use-after-move)

TEST_CASE("a copy of a field is independent") {
    const Grid grid = make_hairpin_grid();
    DistanceField field;
    field.build(grid, Cell{0, 2});
    DistanceField field_copy;
    field_copy = DistanceField(field);
    field.build_range(grid, {0, 0});
    CHECK(field_copy.path({0, 0}).cost() == 10);
    field_copy = field;
    CHECK(field_copy.path({0, 2}).back() == Cell{0, 2});
}

TEST_CASE("a callback that throws leaves an empty result and a usable object") {
    const Grid grid = make_hairpin_grid();
    int remaining_call_count = 0;
    const std::function<double(Cell, Cell)> rule = [&](Cell /*from*/, Cell /*to*/) {
        return remaining_call_count-- == 0 ? throw CallbackError() : 0.0;
    };
    Pathfinder finder;
    Path path;
    DistanceField field;
    for (int call_count = 0; call_count < 8; ++call_count) {
        const auto check_throws = [&](const std::function<void()>& call) {
            finder.find(grid, {0, 0}, {0, 2}, path);
            field.build(grid, Cell{0, 2});
            CHECK((path.cost() == 10 && field.cost({0, 0}) == 10));
            remaining_call_count = call_count;
            CHECK_THROWS_AS(call(), CallbackError);
        };
        check_throws([&] { finder.find(grid, {0, 0}, {0, 2}, path, {}, rule); });
        CHECK((!path && path.empty()));
        check_throws([&] {
            finder.trace(grid, {0, 0}, {0, 2}, path, [&](const auto& event) { rule(event.node, event.node); });
        });
        CHECK((!path && path.empty()));
        check_throws([&] { finish_search(finder, finder.start(grid, {0, 0}, {0, 2}, {}, std::cref(rule)), 1); });
        CHECK_REJECTED(finder.advance(1), "advance needs a search that start began");
        check_throws([&] { field.build(grid, Cell{0, 2}, {}, rule); });
        CHECK(field.cells().empty());
        check_throws([&] { Grid::generate(3, 3, [&](Cell cell) { return rule(cell, cell) == 0; }); });
    }
    BakeOptions options;
    options.progress = [](double fraction) { return fraction < 1 ? true : throw CallbackError(); };
    CHECK_THROWS_AS(BakedGrid(grid, Moves::eight, options), CallbackError);
}

TEST_CASE("to_string gives each enumerator's name") {
    CHECK(to_string(Moves::eight_squeeze) == std::string("eight_squeeze"));
    CHECK(to_string(Engine::baked) == std::string("baked"));
    CHECK(to_string(Heuristic::zero) == std::string("zero"));
    std::string names;
    for (int i = 0; i < 10; ++i) names.append(to_string(static_cast<Outcome>(i))).append(" ");
    CHECK(names ==
          "found partial no_path blocked_start blocked_goal outside_grid over_budget searching grid_changed unknown ");
}

TEST_CASE("waypoints are the ends and the turns") {
    const Path path = find_path(parse_grid("...#/##.#/##.."), {0, 0}, {3, 2}, {Moves::four});
    CHECK(path.waypoints() == std::vector<Cell>{{0, 0}, {2, 0}, {2, 2}, {3, 2}});
    CHECK(Path().waypoints().empty());
}

TEST_CASE("the largest grid works", "[.exhaustive]") {
    constexpr int last = 16383;
    Grid grid(last + 1, last + 1, 255);
    grid.fill({0, last - 1, last, 1}, wall);
    const double optimal_cost = 255 * 3.0 * last;
    CHECK(find_path(grid, {0, 0}, {0, last}, {Moves::four}).cost() == optimal_cost);
    for (const Engine engine : live_engines)
        CHECK(find_path(grid, {last - 9, last - 2}, {last - 9, last}, {Moves::four, engine}).cost() == 255 * 20);
    CHECK(Regions(grid).size({last, last}) == (1 << 28) - last);
    CHECK(Pathfinder().cost(bake_grid(grid, Moves::four, BakeMethod::live), {0, 0}, {0, last}) == optimal_cost);
    DistanceField field;
    field.build(grid, Cell{0, last}, {Moves::four});
    CHECK(field.cost({0, 0}) == optimal_cost);
}
