// The map generators.
#include "maps.hpp"

#include <cstddef>
#include <vector>

namespace support {
using gridwend::Cell;
using gridwend::Grid;
using gridwend::wall;

namespace {

/// Value noise from 0 to 255, with features about `scale` cells across.
int sample_value_noise(Cell cell, int scale, std::uint64_t seed) {
    const auto corner = [&](int dx, int dy) {
        const int index = (cell.y / scale + dy) * 32768 + cell.x / scale + dx;
        return Random(seed + static_cast<std::uint64_t>(index)).next_int(256);
    };
    const int right = cell.x % scale;
    const int down = cell.y % scale;
    const auto row = [&](int dy) { return corner(0, dy) * (scale - right) + corner(1, dy) * right; };
    return (row(0) * (scale - down) + row(1) * down) / (scale * scale);
}

int get_feature_size(int width, int height) { return width + height < 64 ? 4 : 16; }

Grid generate_rooms(int width, int height, Random& random) {
    const int side = get_feature_size(width, height);
    Grid grid = Grid::generate(width, height, [&](Cell c) { return (c.x + 1) % side != 0 && (c.y + 1) % side != 0; });
    for (int y = 0; y < height; y += side) {
        for (int x = 0; x < width; x += side) {
            if (random.next_bool(0.85)) grid.set({x + side - 1, y + random.next_int(side - 1)}, 1);
            if (random.next_bool(0.85)) grid.set({x + random.next_int(side - 1), y + side - 1}, 1);
        }
    }
    return grid;
}

Grid generate_caves(int width, int height, Random& random) {
    const int scale = get_feature_size(width, height);
    const std::uint64_t coarse = random.next_uint64();
    const std::uint64_t fine = random.next_uint64();
    return Grid::generate(width, height, [&](Cell c) {
        return 3 * sample_value_noise(c, scale, coarse) + sample_value_noise(c, scale / 4, fine) > 4 * 106;
    });
}

Grid generate_maze(int width, int height, Random& random) {
    Grid grid(width, height, wall);
    std::vector<Cell> stack = {{0, 0}};
    grid.set({0, 0}, 1);
    while (!stack.empty()) {
        const Cell current = stack.back();
        Cell chosen = current;
        int candidate_count = 0;
        for (const Cell to : {Cell{current.x + 2, current.y},
                              {current.x - 2, current.y},
                              {current.x, current.y + 2},
                              {current.x, current.y - 2}}) {
            if (grid.contains(to) && grid.at(to) == wall && random.next_int(++candidate_count) == 0) chosen = to;
        }
        if (candidate_count == 0) {
            stack.pop_back();
            continue;
        }
        grid.set({(current.x + chosen.x) / 2, (current.y + chosen.y) / 2}, 1);
        grid.set(chosen, 1);
        stack.push_back(chosen);
    }
    return grid;
}

Grid generate_weighted(int width, int height, Random& random) {
    const int scale = get_feature_size(width, height);
    const std::uint64_t seed = random.next_uint64();
    return Grid::generate(width, height, [&](Cell c) {
        return random.next_bool(0.05) ? wall : 1 + sample_value_noise(c, scale, seed) * 9 / 256;
    });
}

Grid generate_mud(int width, int height, Random& random) {
    Grid grid = generate_caves(width, height, random);
    const int side = 1 + (width < height ? width : height) / 24;
    for (int remaining = (width * height + 99) / 100, patch_count = 0; remaining > 0 && patch_count < 1000;
         ++patch_count) {
        const Cell corner = pick_open_cell(grid, random);
        const int terrain = 2 + random.next_int(4);
        for (int i = 0; i < side * side && remaining > 0; ++i) {
            const Cell cell = {corner.x + i % side, corner.y + i / side};
            if (grid.at(cell) == 1 && grid.set(cell, terrain)) --remaining;
        }
    }
    return grid;
}

Grid generate_diagonal_walls(int width, int height, Random& random) {
    const int spacing = get_feature_size(width, height);
    return Grid::generate(width, height,
                          [&](Cell c) { return (c.x + c.y + 1) % spacing != 0 || random.next_bool(0.1); });
}

Grid generate_map(MapKind kind, int width, int height, Random& random) {
    switch (kind) {
        case MapKind::open: break;
        case MapKind::rooms: return generate_rooms(width, height, random);
        case MapKind::caves: return generate_caves(width, height, random);
        case MapKind::maze: return generate_maze(width, height, random);
        case MapKind::noise: return Grid::generate(width, height, [&](Cell) { return !random.next_bool(0.2); });
        case MapKind::weighted: return generate_weighted(width, height, random);
        case MapKind::mud: return generate_mud(width, height, random);
        case MapKind::diagonal_walls: return generate_diagonal_walls(width, height, random);
        case MapKind::checkerboard: return Grid::generate(width, height, [](Cell c) { return (c.x & c.y & 1) == 0; });
    }
    return {width, height};
}

int get_row_width(std::string_view rows) { return static_cast<int>(rows.substr(0, rows.find('/')).size()); }

}  // namespace

const char* to_string(MapKind kind) {
    constexpr std::array<const char*, 9> names = {"open",     "rooms", "caves",          "maze",        "noise",
                                                  "weighted", "mud",   "diagonal_walls", "checkerboard"};
    return names[static_cast<std::size_t>(kind)];
}

Cell pick_cell(const Grid& grid, Random& random) {
    return {random.next_int(grid.width()), random.next_int(grid.height())};
}

Cell pick_open_cell(const Grid& grid, Random& random) {
    for (int attempt = 0; attempt < 100; ++attempt) {
        const Cell cell = pick_cell(grid, random);
        if (grid.at(cell) != wall) return cell;
    }
    const int cell_count = grid.width() * grid.height();
    const int first = random.next_int(cell_count);
    for (int i = first; i < first + cell_count; ++i) {
        const Cell cell = {i % grid.width(), i / grid.width() % grid.height()};
        if (grid.at(cell) != wall) return cell;
    }
    return {0, 0};
}

MapKind pick_map_kind(Random& random) { return static_cast<MapKind>(random.next_int(all_map_kinds.size())); }

Grid make_map(MapKind kind, int width, int height, std::uint64_t seed) {
    Random random(seed);
    Grid grid = generate_map(kind, width, height, random);
    const Cell cell = pick_open_cell(grid, random);
    if (grid.at(cell) == wall) grid.set(cell, 1);
    return grid;
}

Grid make_random_map(Random& random, int max_side) {
    const MapKind kind = pick_map_kind(random);
    const int width = 1 + random.next_int(max_side);
    const int height = 1 + random.next_int(max_side);
    return make_map(kind, width, height, random.next_uint64());
}

Grid parse_grid(std::string_view rows) {
    const int width = get_row_width(rows);
    return Grid::generate(width, (static_cast<int>(rows.size()) + 1) / (width + 1), [&](Cell cell) {
        const int index = cell.y * (width + 1) + cell.x;
        const char symbol = rows[static_cast<std::size_t>(index)];
        return symbol == '#' ? 0 : symbol >= '0' && symbol <= '9' ? symbol - '0' : 1;
    });
}

Cell find_symbol(std::string_view rows, char symbol) {
    const int index = static_cast<int>(rows.find(symbol));
    const int stride = get_row_width(rows) + 1;
    return {index % stride, index / stride};
}

void build_enclosure(Grid& grid, Cell centre, int radius) {
    grid.fill({centre.x - radius, centre.y - radius, 2 * radius + 1, 2 * radius + 1}, wall);
    grid.fill({centre.x - radius + 1, centre.y - radius + 1, 2 * radius - 1, 2 * radius - 1}, 1);
}

}  // namespace support
