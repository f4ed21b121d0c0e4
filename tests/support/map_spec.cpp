// Generates and prints map and unit descriptions.
#include "map_spec.hpp"

#include <limits>

namespace support {
using gridwend::Cell;
using gridwend::Grid;
using gridwend::HexLayout;
using gridwend::Moves;
using gridwend::Wrap;

namespace {

constexpr double infinite_cost = std::numeric_limits<double>::infinity();

FloorSpec make_random_floor(Random& random, MapType type, int max_side) {
    FloorSpec floor;
    if (type == MapType::hex || type == MapType::wrapped_hex)
        floor.hex_layout = static_cast<HexLayout>(random.next_int(4));
    if (type == MapType::wrapped || type == MapType::wrapped_hex) floor.wrap = static_cast<Wrap>(random.next_int(3));
    int width = 1 + random.next_int(max_side);
    int height = 1 + random.next_int(max_side);
    if (floor.has_staggered_rows() && floor.wraps_y()) height += height % 2;
    if (floor.hex_layout && !floor.has_staggered_rows() && floor.wraps_x()) width += width % 2;
    const MapKind kind = pick_map_kind(random);
    floor.grid = make_map(kind, width, height, random.next_uint64());
    return floor;
}

StepRule make_random_rule(Random& random) {
    const std::uint64_t salt = random.next_uint64();
    const int period = random.pick({12, 24, 200});
    const bool depends_on_origin = random.next_bool(0.6);
    return [=](Node from, Node to) {
        const auto encode = [](Node node) {
            return static_cast<std::uint64_t>((node.floor * 1024LL + node.y) * 1024 + node.x);
        };
        switch (Random(salt + encode(to) + (depends_on_origin ? encode(from) << 30 : 0)).next_int(period)) {
            case 0: return infinite_cost;
            case 1: return 2.5;
            case 2: return 900.0;
            default: return 0.0;
        }
    };
}

}  // namespace

Cell FloorSpec::wrap_cell(Cell cell) const {
    if (wraps_x()) cell.x = (cell.x % grid.width() + grid.width()) % grid.width();
    if (wraps_y()) cell.y = (cell.y % grid.height() + grid.height()) % grid.height();
    return cell;
}

bool MapSpec::contains(Node node) const {
    return node.floor >= 0 && node.floor < std::ssize(floors) && get_floor(node.floor).grid.contains(to_cell(node));
}

bool MapSpec::has_hex_floor() const {
    for (const FloorSpec& floor : floors) {
        if (floor.hex_layout) return true;
    }
    return false;
}

UnitSpec& UnitSpec::set_terrain_cost(int terrain, double cost) {
    options.terrain_costs.set(terrain, cost);
    terrain_costs[terrain] = cost >= gridwend::forbidden ? infinite_cost : cost;
    return *this;
}

MapSpec make_map_spec(const Grid& grid, MapType type) {
    MapSpec map{.floors = {{grid}}, .is_layered = type == MapType::layered};
    if (type == MapType::hex || type == MapType::wrapped_hex) map.floors[0].hex_layout = HexLayout::odd_rows;
    if (type == MapType::wrapped || type == MapType::wrapped_hex) map.floors[0].wrap = Wrap::x;
    return map;
}

MapSpec make_random_map_spec(Random& random, MapType type, int max_side) {
    if (type != MapType::layered) return {{make_random_floor(random, type, max_side)}};
    MapSpec map{.floors = {}, .is_layered = true};
    const int floor_count = random.pick({1, 2, 2, 3, 4, 12});
    const int floor_side = floor_count > 4 ? 1 + max_side / 4 : max_side;
    // A hex floor rules out large units, so half of the maps have none.
    const bool allows_hexes = random.next_bool(0.5);
    for (int i = 0; i < floor_count; ++i) {
        const MapType floor_type = allows_hexes ? static_cast<MapType>(random.next_int(4))
                                                : random.pick({MapType::square, MapType::square, MapType::wrapped});
        map.floors.push_back(make_random_floor(random, floor_type, floor_side));
    }
    Node from = pick_node(map, random);
    for (int i = random.next_int(random.pick({2, 4, 10}) * floor_count); i > 0; --i) {
        if (random.next_bool(0.8)) from = pick_node(map, random);
        const Node to = pick_node(map, random);
        const double cost = random.pick({0.0, 0.25, 1.0, 1.0, 7.5, 5000.0});
        map.portals.push_back({from, to, cost});
        if (random.next_bool(0.5)) map.portals.push_back({to, from, cost});
    }
    return map;
}

UnitSpec make_random_unit_spec(Random& random, const MapSpec& map) {
    UnitSpec unit;
    if (map.is_layered || !map.has_hex_floor()) {
        unit.options.moves = static_cast<Moves>(random.next_int(4));
        if (random.next_bool(0.25)) unit.options.diagonal_cost = random.pick({1.0, 1.001, 1.25, 1.5, 1.999, 2.0, 2.0});
    }
    if (!map.has_hex_floor() && random.next_bool(0.3)) unit.options.unit_size = random.pick({2, 2, 2, 3, 5});
    for (int i = random.next_bool(0.25) ? 2 : 0; i > 0; --i) {
        const int terrain = random.pick({1, 2, 3, 9});
        unit.set_terrain_cost(terrain, random.pick({infinite_cost, 0.0, 0.001, 2.0 / 3, 0.75, 1.0, 1.5, 4.0, 200.0}));
    }
    if (random.next_bool(0.2)) unit.rule = make_random_rule(random);
    return unit;
}

Node pick_node(const MapSpec& map, Random& random) {
    const int floor = map.floors.size() == 1 ? 0 : random.next_int(static_cast<int>(map.floors.size()));
    const Cell cell = pick_cell(map.get_floor(floor).grid, random);
    return {cell.x, cell.y, floor};
}

void apply_random_edit(MapSpec& map, Random& random) {
    const Node node = pick_node(map, random);
    Grid& grid = map.get_grid(node.floor);
    const int terrain =
        random.pick({0, 0, 0, 1, 1, 1, grid.at(pick_cell(grid, random)), random.pick({0, 2, 3, 9, 255})});
    if (random.next_bool(0.5)) {
        grid.set(to_cell(node), terrain);
    } else {
        grid.fill({node.x - 1, node.y - 1, random.next_int(12), random.next_int(6)}, terrain);
    }
}

const char* to_string(MapType type) {
    return std::array{"square", "hex", "wrapped", "wrapped_hex", "layered"}.at(static_cast<std::size_t>(type));
}

std::string to_string(Node node) {
    return '(' + std::to_string(node.x) + ',' + std::to_string(node.y) +
           (node.floor != 0 ? ',' + std::to_string(node.floor) : "") + ')';
}

std::string to_string(const MapSpec& map) {
    std::string text = map.is_layered ? "layered map\n" : "";
    for (const FloorSpec& floor : map.floors) {
        text += std::to_string(floor.grid.width()) + 'x' + std::to_string(floor.grid.height());
        if (floor.hex_layout) {
            text += std::array{" odd_rows", " even_rows", " odd_columns", " even_columns"}.at(
                static_cast<std::size_t>(*floor.hex_layout));
        }
        text += std::string(floor.wraps_x() ? " wrap_x" : "") + (floor.wraps_y() ? " wrap_y" : "") + '\n';
        for (int y = 0; y < floor.grid.height(); ++y) {
            for (int x = 0; x < floor.grid.width(); ++x) {
                const int terrain = floor.grid.at({x, y});
                text += terrain <= 9 ? "#.23456789"[terrain] : '+';
            }
            text += '\n';
        }
    }
    for (const PortalSpec& portal : map.portals) {
        text += "portal " + to_string(portal.from) + " -> " + to_string(portal.to) + ' ' + std::to_string(portal.cost) +
                '\n';
    }
    return text;
}

}  // namespace support
