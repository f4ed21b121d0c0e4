// Jump point search passes dead ends: the pruned bitmap follows edits, and no path or sliced search suffers from it.
#include <cstddef>
#include <cstdint>
#include <vector>

#include <gridwend/pathfinder.hpp>

#include "support/catch.hpp"
#include "support/maps.hpp"
#include "support/query_runner.hpp"
#include "support/reference_graph.hpp"

using namespace gridwend;
using support::Random;

namespace {

/// Corridors and notches of all sizes around the limits of a dead end.
void carve_random_area(Grid& grid, Random& random) {
    const auto pick_side = [&] { return random.pick({1, 1, 1, 2, 2, 3, 5, 7, 8, 9, 12, 13}); };
    const Cell corner = support::pick_cell(grid, random);
    grid.fill({corner.x - 2, corner.y - 2, pick_side(), pick_side()}, random.next_bool(0.7) ? 1 : wall);
}

Grid make_carved_grid(int width, int height, Random& random) {
    Grid grid(width, height, wall);
    for (int count = width * height / random.pick({15, 30, 50}); count >= 0; --count) carve_random_area(grid, random);
    return grid;
}

bool have_equal_pruned_scans(const Grid& a, const Grid& b) {
    const detail::JumpPointBitmap& first = get_storage(a).get_pruned_jump_points();
    const detail::JumpPointBitmap& second = get_storage(b).get_pruned_jump_points();
    for (std::size_t position = 0; position < get_storage(a).get_layout().get_position_count(); ++position) {
        if (first.is_stop(position) != second.is_stop(position) ||
            first.has_jump_point().test(position) != second.has_jump_point().test(position))
            return false;
    }
    return true;
}

}  // namespace

TEST_CASE("the pruned jump points depend on the terrain alone, whatever the edits") {
    Random random(1);
    for (int round = 0; round < 30; ++round) {
        Grid grid = make_carved_grid(random.pick({1, 7, 39, 40, 90}), random.pick({1, 7, 39, 40, 90}), random);
        for (int edit = 0; edit < 20; ++edit) {
            CAPTURE(round, edit);
            carve_random_area(grid, random);
            for (int i = 0; i < 10; ++i) grid.set(support::pick_cell(grid, random), random.pick({0, 1, 2}));
            const Grid rebuilt = Grid::generate(grid.width(), grid.height(), [&](Cell cell) { return grid.at(cell); });
            REQUIRE(have_equal_pruned_scans(grid, rebuilt));
        }
    }
}

TEST_CASE("paths into, out of and past dead ends are optimal") {
    Random random(2);
    Pathfinder finder;
    Path path;
    for (int round = 0; round < 40; ++round) {
        const Grid grid = make_carved_grid(20 + random.next_int(30), 20 + random.next_int(30), random);
        const Options options{.moves = random.pick({Moves::four, Moves::eight, Moves::eight}),
                              .diagonal_cost = random.pick({1.0, 1.5, 2.0})};
        const support::ReferenceGraph graph(grid, options);
        const Cell start = support::pick_open_cell(grid, random);
        const std::vector<double> costs = graph.compute_costs_from(start);
        for (int i = 0; i < grid.width() * grid.height(); ++i) {
            const Cell goal{i % grid.width(), i / grid.width()};
            finder.find(grid, start, goal, path, options);
            if (!graph.is_optimal_path(path, start, goal, costs[graph.get_index(goal)]))
                FAIL("wrong path in round " << round << " to (" << goal.x << ", " << goal.y << ")");
        }
    }
}

TEST_CASE("stairs in a dead end are found") {
    Random random(3);
    for (int round = 0; round < 150; ++round) {
        const Grid grid = make_carved_grid(30, 30, random);
        const auto pick_node = [&] { return support::to_node(support::pick_open_cell(grid, random)); };
        support::MapSpec map = support::make_map_spec(grid, support::MapType::layered);
        map.portals = {{pick_node(), pick_node(), 1}, {pick_node(), pick_node(), 1}};
        const support::ReferenceGraph graph(map);
        support::QueryRunner runner(map);
        const support::Node start = pick_node();
        const std::vector<double> costs = graph.compute_costs_from(start);
        for (int i = 0; i < 10; ++i) {
            const support::Node goal = pick_node();
            CAPTURE(round, i);
            REQUIRE(support::is_same_cost(runner.find({start, {goal}}).cost, costs[graph.get_index(goal)]));
        }
    }
}

TEST_CASE("notches in a corridor cost no expansions") {
    Grid grid(200, 40, wall);
    grid.fill({0, 10, 200, 2}, 1);
    grid.fill({198, 0, 2, 40}, 1);
    grid.fill({0, 38, 200, 2}, 1);
    Pathfinder finder;
    Path path;
    REQUIRE(finder.find(grid, {0, 10}, {20, 39}, path) == Outcome::found);
    const std::size_t expected_count = finder.stats().expansions;
    for (int x = 40; x < 180; x += 7) grid.fill({x, 4, 3, 14}, 1);
    REQUIRE(finder.find(grid, {0, 10}, {20, 39}, path) == Outcome::found);
    CHECK(finder.stats().expansions == expected_count);
}

TEST_CASE("a sliced search notices an edit that opens the far end of a dead end") {
    const int depth = GENERATE(range(1, 20));
    for (int top = 10; top < 26; top += 5) {
        // The search runs east along the top corridor, and passes the dead end far from any node.
        Grid grid(400, 120, wall);
        grid.fill({0, top, 400, 1}, 1);
        grid.fill({399, top, 1, 120 - top}, 1);
        grid.fill({180, 119, 220, 1}, 1);
        grid.fill({180, top + depth + 2, 1, 118 - top - depth}, 1);
        grid.fill({200, top, 1, depth + 1}, 1);
        grid.fill({180, top + depth + 2, 21, 1}, 1);
        const Cell goal{180, top + depth + 2};
        Pathfinder finder;
        REQUIRE(finder.start(grid, {0, top}, goal) == Outcome::searching);
        REQUIRE(finder.advance(1) == Outcome::searching);
        grid.set({200, top + depth + 1}, 1);
        if (finder.advance(SIZE_MAX) != Outcome::grid_changed) REQUIRE(finder.path().cost() == 222 + depth);
    }
}
