// A grid's jump point bitmaps, neighbour masks and tile revisions, against their cell-by-cell definitions.
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <set>
#include <utility>

#include <gridwend/grid.hpp>

#include "support/catch.hpp"
#include "support/maps.hpp"

using namespace gridwend;
using namespace gridwend::detail;
using support::Random;

namespace {

unsigned compute_neighbour_mask(const Grid& grid, Cell cell) {
    unsigned mask = 0;
    for (unsigned d = 0; d < 8; ++d)
        mask |= grid.at({cell.x + direction_x[d], cell.y + direction_y[d]}) != wall ? 1U << d : 0;
    return mask;
}

bool is_terrain_boundary(const Grid& grid, Cell cell) {
    for (unsigned d = 0; d < 8; ++d) {
        const int terrain = grid.at({cell.x + direction_x[d], cell.y + direction_y[d]});
        if (terrain != wall && terrain != grid.at(cell)) return grid.at(cell) != wall;
    }
    return false;
}

/// Whether a straight scan in `direction` stops at `cell`.
bool is_scan_stop(const Grid& grid, Cell cell, unsigned direction) {
    const int dx = direction_x[direction];
    const int dy = direction_y[direction];
    const auto is_open = [&](int ahead, int side) {
        return grid.at({cell.x + ahead * dx + side * dy, cell.y + ahead * dy + side * dx}) != wall;
    };
    const auto has_forced_neighbour = [&](int side) {
        return is_open(0, side) ? !is_open(-1, side) : !is_open(1, 0) && is_open(1, side);
    };
    return !is_open(0, 0) || is_terrain_boundary(grid, cell) || has_forced_neighbour(-1) || has_forced_neighbour(1);
}

/// Returns the number of jump points on the line that ends at `last_cell`, after it checks every scan on that line.
std::size_t check_scan_line(const Grid& grid, Cell last_cell, unsigned direction) {
    const GridStorage& storage = get_storage(grid);
    const JumpPointBitmap& bitmap = storage.get_jump_points();
    std::size_t jump_point_count = 0;
    std::size_t stop_distance = 0;
    bool has_jump_point = false;
    for (Cell cell = last_cell; grid.contains(cell);
         cell = {cell.x - direction_x[direction], cell.y - direction_y[direction]}) {
        ++stop_distance;
        if (is_scan_stop(grid, cell, direction)) {
            stop_distance = 0;
            has_jump_point = grid.at(cell) != wall;
            jump_point_count += has_jump_point ? 1 : 0;
        }
        const std::size_t position = storage.get_layout().get_position(direction, cell.x, cell.y);
        if (bitmap.get_stop_distance(position) != stop_distance ||
            bitmap.has_jump_point().test(position) != has_jump_point) {
            FAIL("wrong scan from (" << cell.x << ", " << cell.y << ") in direction " << direction);
        }
    }
    return jump_point_count;
}

void check_derived_data(const Grid& grid) {
    const GridStorage& storage = get_storage(grid);
    std::size_t jump_point_count = 0;
    for (int y = 0; y < grid.height(); ++y) {
        jump_point_count += check_scan_line(grid, {grid.width() - 1, y}, east) + check_scan_line(grid, {0, y}, west);
    }
    for (int x = 0; x < grid.width(); ++x) {
        jump_point_count += check_scan_line(grid, {x, grid.height() - 1}, south) + check_scan_line(grid, {x, 0}, north);
        for (int y = 0; y < grid.height(); ++y) {
            const std::size_t index = storage.get_layout().get_index(x, y);
            if (storage.get_neighbour_masks()[index] != compute_neighbour_mask(grid, {x, y}) ||
                storage.get_terrain_boundaries().test(index) != is_terrain_boundary(grid, {x, y})) {
                FAIL("wrong neighbour mask or terrain boundary at (" << x << ", " << y << ")");
            }
        }
    }
    REQUIRE(storage.get_jump_points().get_jump_point_count() == jump_point_count);
}

void check_histogram(const Grid& grid) {
    std::array<std::uint32_t, 256> cell_counts{};
    std::set<unsigned> open_terrain;
    for (int y = 0; y < grid.height(); ++y) {
        for (int x = 0; x < grid.width(); ++x) {
            const auto terrain = static_cast<unsigned>(grid.at({x, y}));
            ++cell_counts[terrain];
            if (terrain != wall) open_terrain.insert(terrain);
        }
    }
    const TerrainHistogram& histogram = get_storage(grid).get_histogram();
    REQUIRE(std::to_array(histogram.cell_counts) == cell_counts);
    REQUIRE(histogram.min_terrain == (open_terrain.empty() ? 1 : *open_terrain.begin()));
    REQUIRE(histogram.max_terrain == (open_terrain.empty() ? 1 : *open_terrain.rbegin()));
}

}  // namespace

TEST_CASE("the jump point bitmaps follow edits, on each side of the byte and word boundaries") {
    Random random(1);
    for (int round = 0; round < 80; ++round) {
        const auto pick_side = [&] { return random.pick({1, 2, 6, 7, 8, 9, 14, 15, 54, 55, 56, 62, 63, 64, 65, 130}); };
        const int width = pick_side();
        const int height = pick_side();
        CAPTURE(round, width, height);
        const support::MapKind kind = support::pick_map_kind(random);
        Grid grid = support::make_map(kind, width, height, random.next_uint64());
        check_derived_data(grid);
        for (int edit = 0; edit < 12; ++edit) {
            const Cell cell = support::pick_cell(grid, random);
            const Area area{cell.x, cell.y, random.pick({1, 1, 3, 4, 5, 70}), random.pick({1, 1, 3, 4, 5, 70})};
            grid.fill(area, random.pick({0, 0, 1, 1, 2}));
            if (edit % 4 == 0) check_derived_data(grid);
        }
    }
}

TEST_CASE("the histogram and the hashes depend on the terrain alone, whatever the edits") {
    Random random(2);
    Grid grid(300, 20, wall);
    for (int edit = 0; edit < 200; ++edit) {
        const Cell cell = support::pick_cell(grid, random);
        const int side = random.pick({1, 3, 20, 300});
        grid.fill({cell.x - side / 2, cell.y - side / 2, side, side}, random.pick({0, 0, 1, 7, 255}));
        const Grid rebuilt = Grid::generate(300, 20, [&](Cell source) { return grid.at(source); });
        check_histogram(grid);
        check_histogram(rebuilt);
        for (const int x : {0, 256}) {
            const TileRevisions& tiles = get_storage(grid).get_tile_revisions();
            const TileRevisions& expected = get_storage(rebuilt).get_tile_revisions();
            REQUIRE(tiles.get_block_hash(x, 0) == expected.get_block_hash(x, 0));
            REQUIRE(std::memcmp(tiles.get_tile_hashes(x, 0), expected.get_tile_hashes(x, 0),
                                TileRevisions::tiles_per_block * sizeof(std::uint64_t)) == 0);
        }
    }
}

TEST_CASE("a scan crosses thousands of cells without a stop") {
    Grid grid(10'000, 3);
    check_derived_data(grid);
    grid.set({9000, 0}, wall);
    check_derived_data(grid);
    grid.set({9000, 0}, 1);
    check_derived_data(grid);
}

TEST_CASE("tile revisions list exactly the tiles edited after a revision") {
    using Tiles = std::set<std::pair<int, int>>;
    Grid grid(600, 300);
    const auto list_changed_tiles = [&](Revision since_revision) {
        Tiles tiles;
        get_storage(grid).get_tile_revisions().for_each_changed_tile(
            since_revision, [&](int left, int top) { tiles.emplace(left, top); });
        return tiles;
    };
    const Revision first_revision = get_revision(grid);
    grid.set({599, 299}, wall);
    const Revision second_revision = get_revision(grid);
    grid.fill({255, 15, 2, 2}, 3);
    grid.set({100, 100}, 1);  // Changes nothing.
    CHECK(list_changed_tiles(second_revision) == Tiles{{240, 0}, {256, 0}, {240, 16}, {256, 16}});
    CHECK(list_changed_tiles(first_revision) == Tiles{{240, 0}, {256, 0}, {240, 16}, {256, 16}, {592, 288}});
    CHECK(list_changed_tiles(get_revision(grid)).empty());
}
