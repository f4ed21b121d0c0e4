// GridTransform: known positions, round trips, and hexagons against a nearest-centre search.
#include <cmath>
#include <limits>

#include <gridwend/grid_transform.hpp>

#include "support/assertions.hpp"
#include "support/catch.hpp"
#include "support/maps.hpp"

using namespace gridwend;
using namespace support;

TEST_CASE("GridTransform maps cells to their centres, and rounds down outside the grid") {
    const GridTransform transform({-64, -64}, 16);
    CHECK(transform.to_world({4, 4}) == WorldPoint{8, 8});
    CHECK(transform.to_world({4, 4}, 2) == WorldPoint{16, 16});
    CHECK(transform.to_cell({16, 16}, 2) == Cell{4, 4});
    CHECK(transform.to_cell({-65, 0}) == Cell{-1, 4});
    CHECK(transform.to_cell({1e300, -1e300}) == Cell{1 << 30, -(1 << 30)});
    CHECK(transform.to_grid_point({-60, 0}) == GridPoint{0.25, 4});

    const GridTransform flipped({0, 100}, CellSize{10, 20}, YAxis::up);
    CHECK(flipped.to_world({0, 0}) == WorldPoint{5, 90});
    CHECK(flipped.to_cell({25, 1}) == Cell{2, 4});
    CHECK(flipped.to_world_point({2.5, 5}) == WorldPoint{25, 0});
}

TEST_CASE("GridTransform round-trips every unit size, from all four sides of the centre") {
    Random random(1);
    for (int i = 0; i < 2000; ++i) {
        const CellSize size{0.1 + random.next_int(500) / 7.0, 0.1 + random.next_int(500) / 7.0};
        const GridTransform transform({random.next_int(2000) / 3.0 - 300, random.next_int(2000) / 3.0 - 300}, size,
                                      random.next_bool(0.5) ? YAxis::up : YAxis::down);
        const Cell cell{random.next_int(200) - 50, random.next_int(200) - 50};
        const int unit_size = 1 + random.next_int(5);
        const WorldPoint centre = transform.to_world(cell, unit_size);
        for (const double dx : {-0.49, 0.0, 0.49}) {
            for (const double dy : {-0.49, 0.0, 0.49})
                REQUIRE(transform.to_cell({centre.x + dx * size.width, centre.y + dy * size.height}, unit_size) ==
                        cell);
        }
    }
}

TEST_CASE("GridTransform finds the hexagon with the nearest centre") {
    CHECK(GridTransform(HexLayout::odd_rows, {0, 0}, CellSize{28, 32}).to_world({1, 1}) == WorldPoint{56, 40});
    CHECK(GridTransform(HexLayout::even_rows, {0, 0}, CellSize{28, 32}).to_world({1, 1}) == WorldPoint{42, 40});
    CHECK(GridTransform(HexLayout::odd_columns, {0, 0}, CellSize{32, 28}).to_world({1, 0}) == WorldPoint{40, 28});
    CHECK(GridTransform(HexLayout::even_columns, {0, 0}, CellSize{32, 28}).to_world({1, 0}) == WorldPoint{40, 14});

    Random random(2);
    for (int i = 0; i < 2000; ++i) {
        const GridTransform transform(static_cast<HexLayout>(i % 4), {3, -7}, 10, i % 8 < 4 ? YAxis::up : YAxis::down);
        const WorldPoint position{random.next_int(100000) / 997.0 - 50, random.next_int(100000) / 991.0 - 50};
        const auto get_distance = [&](WorldPoint from, Cell cell) {
            return std::hypot(transform.to_world(cell).x - from.x, transform.to_world(cell).y - from.y);
        };
        const Cell found = transform.to_cell(position);
        REQUIRE(transform.to_cell(transform.to_world(found)) == found);
        int neighbour_count = 0;
        for (int y = found.y - 2; y <= found.y + 2; ++y) {
            for (int x = found.x - 2; x <= found.x + 2; ++x) {
                REQUIRE(get_distance(position, found) <= get_distance(position, {x, y}) + 1e-9);
                neighbour_count +=
                    static_cast<int>(std::abs(get_distance(transform.to_world(found), {x, y}) - 10) < 1e-9);
            }
        }
        REQUIRE(neighbour_count == 6);
    }
}

TEST_CASE("GridTransform rejects invalid arguments by name") {
    const double nan = std::numeric_limits<double>::quiet_NaN();
    const GridTransform hexagons(HexLayout::odd_rows, {0, 0}, 1);
    CHECK_REJECTED(GridTransform({0, 0}, 0), "cell_size is 0, but must be finite and above 0");
    CHECK_REJECTED(GridTransform({0, 0}, CellSize{1, nan}), "cell_size is nan, but must be finite and above 0");
    CHECK_REJECTED(GridTransform({nan, 0}, 1), "origin.x is nan, but must be finite");
    CHECK_REJECTED(GridTransform({0, 0}, 1).to_cell({0, nan}), "position.y is nan, but must be finite");
    CHECK_REJECTED(GridTransform({0, 0}, 1).to_world({0, 0}, 0), "unit_size is 0, but must be from 1 to 64");
    CHECK_REJECTED(hexagons.to_cell({0, 0}, 2), "unit_size is 2, but must be 1 on hexagons");
    CHECK_REJECTED(hexagons.to_grid_point({0, 0}), "a GridPoint has no meaning on hexagons: use a Cell");
}
