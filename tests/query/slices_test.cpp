// Sliced searches: the bound on each slice, and edits between slices.
#include <algorithm>
#include <cstddef>
#include <functional>
#include <utility>
#include <vector>

#include <gridwend/pathfinder.hpp>
#include <gridwend/spaces/layered.hpp>

#include "support/assertions.hpp"
#include "support/query_runner.hpp"

using namespace gridwend;
using namespace support;

namespace {

template <class Map>
concept can_start_search = requires(Pathfinder finder) { finder.start(std::declval<Map>(), Cell{}, Cell{}); };

template <class Map>
concept can_start_nearest_search =
    requires(Pathfinder finder, ListView<Cell> goals) { finder.start_nearest(std::declval<Map>(), Cell{}, goals); };

}  // namespace

// A sliced search keeps a reference to its grid, so a temporary must not compile.
static_assert(can_start_search<Grid&> && !can_start_search<Grid> && !can_start_search<const Grid>);
static_assert(can_start_nearest_search<Grid&> && !can_start_nearest_search<Grid>);

TEST_CASE("a slice does no more work than it was given") {
    const Grid grid = make_map(MapKind::maze, 61, 61, 5);
    const Options options{.engine = GENERATE(from_range(live_engines))};
    Pathfinder finder;
    Outcome outcome = finder.start(grid, {0, 0}, {60, 60}, options);
    CHECK(finder.advance(0) == Outcome::searching);
    for (std::size_t previous_count = 0; outcome == Outcome::searching; previous_count = finder.stats().expansions) {
        outcome = finder.advance(7);
        REQUIRE(finder.stats().expansions <= previous_count + 7);
    }
    CHECK(outcome == Outcome::found);
    CHECK(finder.advance(7) == Outcome::found);
    CHECK(std::ranges::equal(finder.path(), find_path(grid, {0, 0}, {60, 60}, options)));
}

TEST_CASE("an edit that changes the line of sight to the goal never leaves a stale result") {
    const UnitSpec unit{{.engine = Engine::astar, .goal_radius = 90, .requires_line_of_sight = true}};
    const Query query{{2, 8, 0}, {{100, 8, 0}}};
    const MapType type = GENERATE(from_range(all_map_types));
    for (std::size_t work = 0; work < 120; ++work) {
        MapSpec map = make_map_spec(Grid(256, 16), type);
        map.get_grid().fill({70, 6, 1, 5}, wall);
        QueryRunner runner(map);
        runner.start(query, unit);
        if (runner.advance(work) != Outcome::searching) break;
        map.get_grid().fill({70, 6, 1, 5}, 1);
        if (runner.advance(SIZE_MAX) != Outcome::grid_changed)
            REQUIRE(runner.get_sliced_result().cost == run_query(map, query, unit).cost);
    }
}

TEST_CASE("a distant edit in every slice does not end the search") {
    MapSpec map = make_map_spec(Grid(512, 512), GENERATE(from_range(all_map_types)));
    const UnitSpec unit{{.engine = GENERATE(from_range(live_engines))}};
    Grid& grid = map.get_grid();
    grid.fill({100, 0, 1, 40}, wall);
    const Query query{{0, 0, 0}, {{199, 0, 0}}};
    QueryRunner runner(map);
    Outcome outcome = runner.start(query, unit);
    REQUIRE(outcome == Outcome::searching);
    while (outcome == Outcome::searching) {
        grid.set({511, 511}, grid.at({511, 511}) == wall);
        outcome = runner.advance(2);
    }
    CHECK(outcome == Outcome::found);
    CHECK(runner.get_sliced_result().cost == run_query(map, query, unit).cost);
}

TEST_CASE("a distant shortcut is not missed") {
    // The road is outside the area that has been searched, but it lowers the cost of the cheapest terrain.
    MapSpec map = make_map_spec(Grid(300, 100, 9));
    map.get_grid().fill({150, 0, 1, 3}, wall);
    const UnitSpec unit{{.engine = GENERATE(from_range(live_engines))}};
    const Query query{{0, 0, 0}, {{299, 0, 0}}};
    QueryRunner runner(map);
    runner.start(query, unit);
    REQUIRE(runner.advance(1) == Outcome::searching);
    map.get_grid().fill({0, 70, 300, 1}, 1);
    const Outcome outcome = finish_search(runner, Outcome::searching, 50);
    CHECK((outcome == Outcome::grid_changed || runner.get_sliced_result().cost == run_query(map, query, unit).cost));
}

TEST_CASE("an edit of the searched area, or a replaced grid, ends the search") {
    const std::function<void(Grid&)> edits[] = {
        [](Grid& grid) { grid.set({1, 0}, wall); },
        [](Grid& grid) { grid.fill({0, 0, 2, 1}, 2); },
        [](Grid& grid) { grid = Grid(900, 2); },
        [](Grid& grid) {
            const Grid other(5, 3);
            grid = other;
        },
        [](Grid& grid) { const Grid new_owner = std::move(grid); },
        [](Grid& grid) {
            Grid other(5, 3);
            std::swap(grid, other);
        },
    };
    const Options options{.engine = GENERATE(from_range(live_engines))};
    Pathfinder finder;
    for (const auto& edit : edits) {
        Grid grid = make_hairpin_grid();
        REQUIRE(finder.start(grid, {0, 0}, {0, 2}, options) == Outcome::searching);
        grid.set({0, 0}, 1);  // Changes nothing.
        REQUIRE(finder.advance(1) == Outcome::searching);
        edit(grid);
        CHECK(finder.advance(100) == Outcome::grid_changed);
        CHECK(finder.advance(100) == Outcome::grid_changed);
        CHECK(finder.path().empty());
    }
}

TEST_CASE("a sliced search depends only on the floors that it has read") {
    std::vector<Grid> grids(3, Grid(40, 40));
    grids[0].fill({20, 0, 1, 39}, wall);
    grids[1].set({0, 0}, wall);
    LayeredMap map;
    for (const Grid& grid : grids) map.add_floor(grid);
    map.add_portal({0, 0, 0}, {0, 0, 1});
    map.add_portal({1, 0, 1}, {39, 0, 0});
    Pathfinder finder;
    REQUIRE(finder.start(map, {0, 0, 0}, {39, 0, 0}, {.engine = Engine::astar}) == Outcome::searching);
    grids[2] = Grid(5, 5);
    REQUIRE(finder.advance(20) == Outcome::searching);
    grids[1].set({0, 0}, 1);  // Opens a portal that the search found closed.
    CHECK(finder.advance(10'000) == Outcome::grid_changed);
}

TEST_CASE("an edit after the last slice leaves the finished path unchanged") {
    Grid grid = make_hairpin_grid();
    Pathfinder finder;
    REQUIRE(finish_search(finder, finder.start(grid, {0, 0}, {0, 2}), 2) == Outcome::found);
    grid.set({0, 1}, 1);
    CHECK(finder.advance(1) == Outcome::found);
    CHECK(finder.path().cost() == 10);
}

TEST_CASE("moving a finder ends its unfinished search") {
    const Grid grid = make_hairpin_grid();
    Pathfinder finder;
    REQUIRE(finder.start(grid, {0, 0}, {0, 2}) == Outcome::searching);
    Pathfinder new_owner = std::move(finder);
    CHECK(new_owner.advance(100) == Outcome::grid_changed);
    CHECK(finish_search(new_owner, new_owner.start(grid, {0, 0}, {0, 2}), 2) == Outcome::found);
    // NOLINTNEXTLINE(bugprone-use-after-move)
    CHECK_REJECTED(finder.advance(1), "advance needs a search that start began");
}
