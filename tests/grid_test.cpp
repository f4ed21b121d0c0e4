// Grid: rejected arguments, extreme areas, copies and moves.
#include <climits>
#include <memory_resource>
#include <string>
#include <type_traits>
#include <utility>

#include <gridwend/grid.hpp>

#include "support/assertions.hpp"
#include "support/maps.hpp"

using namespace gridwend;
using namespace support;

static_assert(!std::is_constructible_v<Terrain, double> && !std::is_constructible_v<Terrain, float>);
static_assert(!std::is_constructible_v<Grid, int, int, double> && std::is_constructible_v<Grid, int, int, long>);
static_assert(!std::is_invocable_v<decltype(&Grid::set), Grid&, Cell, double>);
static_assert(!std::is_invocable_v<decltype(&Grid::fill), Grid&, Area, float>);
static_assert(std::is_nothrow_move_constructible_v<Grid>);

TEST_CASE("invalid grids and terrain are rejected") {
    CHECK_REJECTED(Grid(-1, 1), "a grid's width is -1, but must be from 0 to 32767");
    CHECK_REJECTED(Grid(32768, 1), "a grid's width is 32768, but must be from 0 to 32767");
    CHECK_REJECTED(Grid(1, INT_MIN), "a grid's height is -2147483648, but must be from 0 to 32767");
    CHECK_REJECTED(Grid(1, 32768), "a grid's height is 32768, but must be from 0 to 32767");
    CHECK_REJECTED(Grid(1, 1, 256), "terrain is 256, but must be from 0 to 255");
    CHECK_REJECTED(Grid::generate(3, 1, [](Cell c) { return 1 - c.x; }), "terrain is -1, but must be from 0 to 255");
    // The least product of two sides that is over the limit, before anything is allocated.
    int width = 16384;
    const auto get_height_past_limit = [](int side) { return (1 << 28) / side + 1; };
    for (int side = 16385; side <= 32767; ++side)
        width = side * get_height_past_limit(side) < width * get_height_past_limit(width) ? side : width;
    CHECK_REJECTED(Grid(width, get_height_past_limit(width), 1, std::pmr::null_memory_resource()),
                   "a grid's number of cells is " + std::to_string(width * get_height_past_limit(width)) +
                       ", but must be at most 268435456");

    enum class Tile : short { swamp = 5, lava = 257 };
    Grid grid(2, 1, Tile::swamp);
    CHECK_REJECTED(grid.set({0, 0}, Tile::lava), "terrain is 257, but must be from 0 to 255");
    CHECK_REJECTED(grid.set({0, 0}, (1LL << 32) + 1), "terrain is 4294967297, but must be from 0 to 255");
    CHECK_REJECTED(grid.fill({0, 0, 1, 1}, short{-1}), "terrain is -1, but must be from 0 to 255");
    CHECK_REJECTED(grid.fill({1, 0, -1, 1}, 1), "an area's width is -1, but must be 0 or more");
    CHECK_REJECTED(grid.fill({0, 1, 1, -1}, 1), "an area's height is -1, but must be 0 or more");
    CHECK(grid.at({0, 0}) == 5);
}

TEST_CASE("fill clips any area to the grid") {
    Grid grid(5, 3);
    grid.fill({INT_MAX, INT_MAX, INT_MAX, INT_MAX}, 7);
    grid.fill({INT_MIN, INT_MIN, INT_MAX, INT_MAX}, 7);
    grid.fill({3, -9, INT_MAX, INT_MAX}, 2);
    for (int i = 0; i < 15; ++i) CHECK(grid.at({i % 5, i / 5}) == (i % 5 < 3 ? 1 : 2));
}

TEST_CASE("a copy of a grid is independent, and a moved-from grid is empty and usable") {
    Grid source = parse_grid(".#3");
    const Grid copy = source;
    source.set({2, 0}, 4);
    const Grid moved = std::move(source);
    CHECK((copy.at({2, 0}) == 3 && moved.at({2, 0}) == 4));
    // NOLINTNEXTLINE(bugprone-use-after-move)
    CHECK((source.width() == 0 && source.at({0, 0}) == wall && !source.set({0, 0}, 1)));
    source = copy;
    CHECK(source.at({2, 0}) == 3);
}
