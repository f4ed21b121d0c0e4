// Regions answer as a search would, on every map type, through edits and assignments.
#include <cstdint>
#include <type_traits>
#include <utility>

#include <gridwend/regions.hpp>

#include "support/assertions.hpp"
#include "support/catch.hpp"
#include "support/counting_resource.hpp"
#include "support/regions_check.hpp"

using namespace gridwend;
using namespace support;

static_assert(!std::is_copy_constructible_v<Regions> && !std::is_move_constructible_v<Regions>);
static_assert(!std::is_constructible_v<Regions, Grid> && !std::is_constructible_v<Regions, Grid, Moves> &&
              !std::is_constructible_v<Regions, Grid, Options> && !std::is_constructible_v<Regions, LayeredMap>);

TEST_CASE("regions follow edits and assignments on every map type") {
    for (std::uint64_t seed = 0; seed < 250; ++seed) {
        Random random(seed);
        MapSpec map = make_random_map_spec(random, all_map_types[seed % 5], seed % 9 == 0 ? 100 : 24);
        const UnitSpec unit = make_random_regions_unit(random, map);
        MapInstance(map).visit([&](const auto& instance) {
            Regions regions(instance, unit.options);
            for (int round = 0; round < 5; ++round) {
                CAPTURE(seed, round);
                require_no_violation(check_regions(regions, map, unit, random));
                for (int count = random.next_int(6); count > 0; --count) apply_random_edit(map, random);
                if (round == 2)
                    map.get_grid() =
                        make_map(pick_map_kind(random), map.get_grid().width() + 2, map.get_grid().height(), seed);
            }
        });
    }
}

TEST_CASE("a link at the corner of a tile or across a seam is found as it is made and broken") {
    for (int variant = 0; variant < 10; ++variant) {
        MapSpec map = make_map_spec(Grid(66, 66, wall));
        if (variant % 5 != 0) map.floors[0].hex_layout = static_cast<HexLayout>(variant % 5 - 1);
        map.floors[0].wrap = Wrap::both;
        const UnitSpec unit{.options = {variant % 5 == 0 ? Moves::eight_squeeze : Moves::eight}};
        MapSpec open_map = map;
        open_map.get_grid() = Grid(66, 66);
        const ReferenceGraph graph(open_map, unit);
        const int first = variant < 5 ? 63 : 65;
        MapInstance(map).visit([&](const auto& instance) {
            Regions regions(instance, unit.options);
            for (int i = 0; i < 16; ++i) {
                CAPTURE(variant, i);
                const Node a{(first + i % 2) % 66, (first + i / 2 % 2) % 66, 0};
                const Node b{(first + i / 4 % 2) % 66, (first + i / 8) % 66, 0};
                if (a == b) continue;
                map.get_grid().set(to_cell(a), 1);
                REQUIRE(regions.count() == 1);
                map.get_grid().set(to_cell(b), 1);
                REQUIRE(regions.connected(a, b) == (graph.get_step_cost(a, b) != infinity));
                map.get_grid().set(to_cell(b), wall);
                REQUIRE(regions.size(a) == 1);
                map.get_grid().set(to_cell(a), wall);
            }
        });
    }
}

TEST_CASE("regions hold on a map that is as fragmented as possible") {
    for (std::uint64_t seed = 0; seed < 10; ++seed) {
        CAPTURE(seed);
        Random random(seed);
        const Grid grid =
            Grid::generate(131, 70, [&](Cell c) { return seed < 5 ? (c.x + c.y) % 2 == 0 : random.next_bool(0.5); });
        const MapSpec map = make_map_spec(grid, all_map_types[seed % 5]);
        const UnitSpec unit{.options = {map.has_hex_floor() || seed % 5 == 4 ? Moves::eight : Moves::eight_squeeze}};
        MapInstance(map).visit([&](const auto& instance) {
            Regions regions(instance, unit.options.moves);
            require_no_violation(check_regions(regions, map, unit, random));
        });
    }
}

TEST_CASE("regions answer for a unit's size and forbidden terrain") {
    Grid grid = parse_grid("...#.../...2.../...2.../...#...");
    Options animal;
    animal.terrain_costs.forbid(2);
    Regions animals(grid, animal), carts(grid, {.unit_size = 2});
    CHECK_FALSE(animals.connected({0, 0}, {5, 0}));
    CHECK(carts.connected({0, 0}, {5, 0}));
    CHECK(carts.would_cut({3, 2}, {0, 0}, {5, 0}));
    grid.set({3, 1}, 1);
    CHECK(animals.connected({0, 0}, {5, 0}));
    CHECK_REJECTED(Regions(grid, {.max_cost = 5}), "max_cost is 5, but must be left at its default for Regions");
}

TEST_CASE("one-way portals make regions directed") {
    const Grid grid(3, 1);
    LayeredMap map;
    Regions regions(map);
    for (int floor = 0; floor < 2000; ++floor) {
        map.add_floor(grid);
        if (floor > 0) map.add_portal({2, 0, floor - 1}, {0, 0, floor});
    }
    CHECK(regions.connected({0, 0, 0}, {2, 0, 1999}));
    CHECK_FALSE(regions.connected({2, 0, 1999}, {0, 0, 0}));
    CHECK(regions.count() == 2000);
    map.add_portal({1, 0, 1999}, {1, 0, 1000});
    CHECK(regions.count() == 1001);
    CHECK(regions.size({0, 0, 1500}) == 3000);
    CHECK(regions.would_cut({1, 0, 7}, {0, 0, 0}, {2, 0, 1999}));
    CHECK_REJECTED(regions.size({0, 0}), "the Regions is for a LayeredMap: pass a FloorCell");
}

TEST_CASE("regions whose allocation fails work afterwards") {
    fail_each_allocation([&](CountingResource& resource, const auto& run_with_failure) {
        Random random(3);
        MapSpec map = make_random_map_spec(random, MapType::layered, 20);
        const MapInstance instance(map);
        instance.visit([&](const auto& layered_map) {
            run_with_failure([&] { Regions(layered_map, Options{}, &resource).count(); });
            Regions regions(layered_map, Options{}, &resource);
            map.get_grid() = Grid::generate(66, 20, [&](Cell) { return random.next_bool(0.4); });
            run_with_failure([&] { regions.would_cut({1, 1, 0}, {0, 0, 0}, {0, 0, 0}); });
            require_no_violation(check_regions(regions, map, {}, random));
            REQUIRE(regions.bytes_used() == resource.byte_count);
        });
    });
}

TEST_CASE("would_cut finds the only door, and changes nothing") {
    Grid grid(130, 70);
    grid.fill({64, 0, 1, 70}, wall);
    grid.set({64, 63}, 1);
    Regions regions(grid);
    CHECK(regions.would_cut({64, 63}, {0, 0}, {129, 0}));
    CHECK(regions.would_cut({0, 0}, {0, 0}, {129, 0}));
    CHECK_FALSE(regions.would_cut({62, 63}, {0, 0}, {129, 0}));
    CHECK_FALSE(regions.would_cut({130, 63}, {0, 0}, {129, 0}));
    CHECK(grid.at({64, 63}) == 1);
    CHECK(std::as_const(regions).connected({0, 0}, {129, 0}));
    CHECK(regions.size({0, 0}) == 129 * 70 + 1);
}

TEST_CASE("a const Regions rejects a query after an edit") {
    Grid grid(5, 1);
    Regions regions(grid);
    const Regions& shared = regions;
    grid.set({2, 0}, 1);  // Changes nothing.
    CHECK(shared.count() == 1);
    grid.set({2, 0}, wall);
    CHECK_THROWS_WITH(shared.connected({0, 0}, {4, 0}),
                      "gridwend: the map has changed, and a const Regions cannot update: call update()");
    CHECK_THROWS_AS(shared.size({0, 0}), std::invalid_argument);
    CHECK_THROWS_AS(shared.cells({0, 0}), std::invalid_argument);
    CHECK_THROWS_AS(shared.count(), std::invalid_argument);
    regions.update();
    CHECK(shared.count() == 2);
    grid = Grid();
    CHECK(regions.count() == 0);
}
