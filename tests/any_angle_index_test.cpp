// Any-angle paths through a SearchIndex.
#include <gridwend/any_angle.hpp>
#include <gridwend/search_index.hpp>

#include "support/assertions.hpp"
#include "support/catch.hpp"
#include "support/disc_oracle.hpp"

using namespace gridwend;
using namespace support;

TEST_CASE("an any-angle path through a SearchIndex follows edits, and matches the live one") {
    FloorSpec floor{make_map(MapKind::weighted, 160, 160, 1)};
    UnitSpec unit;
    unit.set_terrain_cost(9, forbidden);
    const DiscOracle oracle(floor, unit);
    SearchIndex index(floor.grid, unit.options);
    Random random(1);
    Pathfinder finder;
    AnyAnglePath path;
    int indexed_count = 0;
    double cost = 0;
    double live_cost = 0;
    for (int query = 0; query < 60; ++query) {
        CAPTURE(query);
        floor.grid.set(pick_cell(floor.grid, random), wall);
        if (query % 4 != 3) index.apply_edits();
        const GridPoint start = pick_point(floor.grid, random);
        const GridPoint goal = pick_point(floor.grid, random);
        Options options{.allow_partial = random.next_bool(0.3), .goal_radius = random.pick({0.0, 0.0, 3.0})};
        options.unit_radius = random.pick({0.0, 0.3, 0.7});
        finder.find_any_angle_path(index, start, goal, path, options);
        indexed_count += static_cast<int>(finder.stats().engine == Engine::index);

        options.terrain_costs = unit.options.terrain_costs;
        const AnyAnglePath live = find_any_angle_path(floor.grid, start, goal, options);
        REQUIRE(path.outcome() == live.outcome());
        for (std::size_t i = 1; i < path.size(); ++i)
            REQUIRE(oracle.is_clear(path[i - 1], path[i], *options.unit_radius));
        if (!path) continue;
        cost += path.cost();
        live_cost += live.cost();
    }
    CHECK(indexed_count > 10);
    CHECK(cost == Approx(live_cost).epsilon(0.005));
}

TEST_CASE("an any-angle query without options uses those of the SearchIndex") {
    const Grid grid = parse_grid("....#..../........./....#....");
    CHECK(find_any_angle_path(SearchIndex(grid), {1, 1}, {8, 1}));
    CHECK(find_any_angle_path(SearchIndex(grid, {.unit_size = 2}), {1, 1}, {8, 1}).outcome() == Outcome::no_path);
    CHECK(find_any_angle_path(SearchIndex(grid, {.allow_partial = true, .unit_size = 2}), {1, 1}, {8, 1}).outcome() ==
          Outcome::partial);

    const WrappedMap globe(grid, Wrap::x);
    CHECK(find_any_angle_path(SearchIndex(globe), {1, 1}, {8, 1}).cost() == 2);
    const HexMap hexagons(grid, HexLayout::odd_rows);
    CHECK_REJECTED(find_any_angle_path(SearchIndex(hexagons), {1, 1}, {8, 1}),
                   "an any-angle path needs the index of a Grid or a WrappedMap");
}
