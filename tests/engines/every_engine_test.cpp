// Every engine and bake method on small maps: the faults that grid pathfinders are known for, and all 4x4 patterns.
#include <array>
#include <cmath>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "support/assertions.hpp"
#include "support/every_engine.hpp"
#include "support/reference_graph.hpp"

using namespace gridwend;
using namespace support;

namespace {

const double sqrt_two = std::sqrt(2.0);

/// Every engine must return a legal path of `expected_cost`, or `no_path` if that is infinity. Returns the results.
std::vector<EngineResult> check_engines(const Grid& grid, Cell start, Cell goal, Moves moves, double expected_cost) {
    const ReferenceGraph graph(grid, {moves});
    EngineSet engines(grid, moves);
    // The second query is the one that meets stale memory.
    for (int round = 0; round < 2; ++round) {
        for (const EngineResult& result : engines.find(start, goal)) {
            CAPTURE(result.engine_name, moves, result.path.cost(), expected_cost);
            REQUIRE(result.path.outcome() == (expected_cost == infinity ? Outcome::no_path : Outcome::found));
            REQUIRE(graph.is_optimal_path(result.path, start, goal, expected_cost));
        }
    }
    return engines.find(start, goal);
}

void check_engines(std::string_view rows, Moves moves, double expected_cost) {
    CAPTURE(rows);
    check_engines(parse_grid(rows), find_symbol(rows, 'S'), find_symbol(rows, 'G'), moves, expected_cost);
}

constexpr int pattern_count = 1 << 16;

/// Checks every pair of cells under every Moves. `walls` has a bit for each cell.
void check_pattern(int walls) {
    const Grid grid = Grid::generate(4, 4, [&](Cell cell) { return (walls >> (4 * cell.y + cell.x) & 1) == 0; });
    Pathfinder finder;
    Path path;
    for (const Moves moves : all_moves) {
        const ReferenceGraph graph(grid, {moves});
        EngineSet engines(grid, moves);
        for (std::size_t from = 0; from < 16; ++from) {
            const Cell start = to_cell(graph.get_node(from));
            const std::vector<double> costs = graph.compute_costs_from(start);
            for (std::size_t to = 0; to < 16; ++to) {
                const Cell goal = to_cell(graph.get_node(to));
                const auto check = [&](std::string_view engine_name, bool is_correct) {
                    if (!is_correct)
                        FAIL(engine_name << " under " << to_string(moves) << ", from cell " << from << " to " << to
                                         << " on " << to_string(graph.get_map()));
                };
                for (const EngineResult& result : engines.find(start, goal))
                    check(result.engine_name, graph.is_optimal_path(result.path, start, goal, costs[to]));

                // The direct path answers most of those queries without a search, but is not tried where line of sight
                // is
                // required. Only the goal itself is within this radius.
                finder.find(
                    grid, start, goal, path,
                    {.moves = moves, .engine = Engine::jump, .goal_radius = 0.5, .requires_line_of_sight = true});
                check("jump point search", graph.is_optimal_path(path, start, goal, costs[to]));
                check("the use of jump point search",
                      path.size() < 2 || (finder.stats().engine == Engine::jump && finder.stats().expansions > 0));
            }
        }
    }
    SUCCEED();
}

}  // namespace

TEST_CASE("a sample of the 4x4 maps") {
    Random random(1);
    for (int i = 0; i < 200; ++i) {
        // Half the sample has few walls, and so longer paths.
        const int walls = random.next_int(pattern_count);
        check_pattern(i % 2 == 0 ? walls : walls & random.next_int(pattern_count));
    }
}

TEST_CASE("all the 4x4 maps", "[.exhaustive]") {
    for (int walls = 0; walls < pattern_count; ++walls) check_pattern(walls);
}

TEST_CASE("a failed search has no cells and an infinite cost") {
    for (const EngineResult& result : check_engines(parse_grid("S.#.G"), {0, 0}, {4, 0}, Moves::four, infinity))
        CHECK(result.path.cost() == infinity);
    CHECK(Path().cost() == infinity);
}

TEST_CASE("a start that is the goal is found") {
    for (const EngineResult& result : check_engines(Grid(3, 1), {1, 0}, {1, 0}, GENERATE(from_range(all_moves)), 0))
        CHECK(result.path.size() == 1);
}

TEST_CASE("a wall as the start or the goal has its own outcome") {
    const Grid grid = parse_grid("S../.#./...");
    EngineSet engines(grid, Moves::eight);
    for (const EngineResult& result : engines.find({0, 0}, {1, 1}))
        CHECK(result.path.outcome() == Outcome::blocked_goal);
    for (const EngineResult& result : engines.find({1, 1}, {0, 0}))
        CHECK(result.path.outcome() == Outcome::blocked_start);
}

TEST_CASE("maps need not be square, and x is not y") {
    check_engines("S......../########G", Moves::four, 9);
    check_engines("S#/.#/.#/.#/.#/.#/.#/.#/.G", Moves::four, 9);
    check_engines("S.#/.../G..", Moves::four, 2);
}

TEST_CASE("the heuristic is admissible") {
    check_engines("S.2...G/.#####./.......", Moves::four, 7);
    check_engines("..#..G/....../.#..../S.....", Moves::eight, 2 + 3 * sqrt_two);
}

TEST_CASE("jumps respect terrain, four neighbours and corners") {
    check_engines("S.9.G/.....", Moves::eight, 2 + 2 * sqrt_two);
    check_engines("S.../##.#/G...", Moves::four, 6);
    check_engines("S#./.../..G", Moves::eight, 2 + sqrt_two);
}

TEST_CASE("each Moves has its own corner rule") {
    const std::array<double, 4> between_two_walls = {infinity, infinity, infinity, sqrt_two};
    const std::array<double, 4> past_one_wall = {2, 2, sqrt_two, sqrt_two};
    for (std::size_t i = 0; i < all_moves.size(); ++i) {
        check_engines("S#/#G", all_moves[i], between_two_walls[i]);
        check_engines("S#/.G", all_moves[i], past_one_wall[i]);
    }
}

TEST_CASE("a straight run stays straight where diagonals cost the same") {
    const Path path =
        find_path(Grid(6, 3), {0, 1}, {5, 1}, {.engine = GENERATE(from_range(live_engines)), .diagonal_cost = 1});
    CHECK(path.waypoints() == std::vector<Cell>{{0, 1}, {5, 1}});
}

TEST_CASE("open ground gives one turn, not a staircase") {
    for (const EngineResult& result : check_engines(Grid(9, 6), {0, 0}, {8, 5}, Moves::four, 13)) {
        CAPTURE(result.engine_name);
        // Plain A* guarantees only the cost.
        if (result.engine_name != "astar") CHECK(result.path.waypoints().size() == 3);
    }
}

TEST_CASE("a query sees each edit") {
    Grid grid(7, 2, 4);
    check_engines(grid, {0, 0}, {6, 0}, Moves::four, 24);
    grid.fill({0, 1, 7, 1}, 1);
    check_engines(grid, {0, 0}, {6, 0}, Moves::four, 11);
    grid.fill({3, 0, 1, 2}, wall);
    check_engines(grid, {0, 0}, {6, 0}, Moves::four, infinity);
}

TEST_CASE("a diagonal gap is passable at every offset from a tile or word boundary") {
    const int x = GENERATE(0, 5, 6, 7, 13, 14, 15, 29, 30, 31, 61, 62, 63);
    for (const int y : {0, 6, 13, 14, 15, 30, 61, 62, 63}) {
        for (const int shift : {0, 2}) {
            CAPTURE(x, y, shift);
            Grid grid(x + 4, y + 4, wall);
            grid.fill({x + shift, y, 2, 2}, 1);
            grid.fill({x + 2 - shift, y + 2, 2, 2}, 1);
            check_engines(grid, {shift == 0 ? x : x + 3, y}, {shift == 0 ? x + 3 : x, y + 3}, Moves::eight_squeeze,
                          3 * sqrt_two);
        }
    }
}

TEST_CASE("the longest sides work, at the maximum terrain cost") {
    const bool is_wide = GENERATE(true, false);
    const auto make_cell = [&](int along, int across) { return is_wide ? Cell{along, across} : Cell{across, along}; };
    Grid grid(make_cell(32767, 2).x, make_cell(32767, 2).y, 255);
    grid.set(make_cell(1, 0), wall);
    grid.set(make_cell(32765, 0), wall);
    check_engines(grid, make_cell(0, 0), make_cell(32766, 0), Moves::eight, 255 * 32768.0);
}
