// Line of sight between cells, and smoothing, against plain geometry on every map type.
#include <algorithm>
#include <cmath>
#include <numbers>
#include <vector>

#include <gridwend/grid_transform.hpp>
#include <gridwend/pathfinder.hpp>
#include <gridwend/smooth.hpp>

#include "support/assertions.hpp"
#include "support/catch.hpp"
#include "support/disc_oracle.hpp"
#include "support/map_instance.hpp"

using namespace gridwend;
using namespace support;

namespace {

/// The maximum cost of a cell that the segment enters, or infinity. Tests each cell and corner of its bounding box.
/// `b` may lie beyond a seam.
double get_max_cost_between(const ReferenceGraph& graph, int floor, Cell a, Cell b) {
    const auto get_cost = [&](int x, int y) {
        const Cell cell = graph.get_map().get_floor(floor).wrap_cell({x, y});
        return graph.get_cell_cost({cell.x, cell.y, floor});
    };
    const int dx = b.x - a.x;
    const int dy = b.y - a.y;
    const auto get_offset = [&](int twice_x, int twice_y) {
        return dx * (twice_y - 2 * a.y) - dy * (twice_x - 2 * a.x);
    };
    const int required_side_count = std::array{2, 2, 1, 0}.at(static_cast<std::size_t>(graph.get_unit().options.moves));
    double max_cost = get_cost(a.x, a.y);
    for (int y = std::min(a.y, b.y); y <= std::max(a.y, b.y); ++y) {
        for (int x = std::min(a.x, b.x); x <= std::max(a.x, b.x); ++x) {
            if (std::abs(get_offset(2 * x, 2 * y)) < std::abs(dx) + std::abs(dy))
                max_cost = std::max(max_cost, get_cost(x, y));
            if (x == std::max(a.x, b.x) || y == std::max(a.y, b.y) || get_offset(2 * x + 1, 2 * y + 1) != 0) continue;
            const int falls = static_cast<int>(dx * dy > 0);
            if (int{get_cost(x + falls, y) != infinity} + int{get_cost(x + 1 - falls, y + 1) != infinity} <
                required_side_count)
                return infinity;
        }
    }
    return max_cost;
}

/// The copy of `to` that is nearest to `from`; at half a period, the one that crosses no seam.
Cell find_nearest_image(const FloorSpec& floor, Cell from, Cell to) {
    const GridTransform transform =
        floor.hex_layout ? GridTransform(*floor.hex_layout, {0, 0}, 1) : GridTransform({0, 0}, 1);
    const auto get_length = [&](Cell cell) {
        return std::hypot(transform.to_world(cell).x - transform.to_world(from).x,
                          transform.to_world(cell).y - transform.to_world(from).y);
    };
    Cell nearest = to;
    for (const int dy : {0, -1, 1}) {
        for (const int dx : {0, -1, 1}) {
            const Cell image{to.x + (floor.wraps_x() ? dx * floor.grid.width() : 0),
                             to.y + (floor.wraps_y() ? dy * floor.grid.height() : 0)};
            if (get_length(image) < get_length(nearest) - 1e-9) nearest = image;
        }
    }
    return nearest;
}

/// Samples the segment between two hex centres, moved sideways by `offset`. Returns whether it enters no blocked hex.
bool is_hex_line_clear(const ReferenceGraph& graph, int floor_index, Cell a, Cell b, double offset) {
    const FloorSpec& floor = graph.get_map().get_floor(floor_index);
    const GridTransform transform(floor.hex_layout.value_or(HexLayout{}), {0, 0}, 1);
    const WorldPoint from = transform.to_world(a);
    const WorldPoint to = transform.to_world(b);
    const double length = std::max(std::hypot(to.x - from.x, to.y - from.y), 1.0);
    const int sample_count = static_cast<int>(std::round(length * 40));
    for (int i = 0; i <= sample_count; ++i) {
        const double t = i / static_cast<double>(sample_count);
        const Cell cell =
            floor.wrap_cell(transform.to_cell({std::lerp(from.x, to.x, t) + offset * (to.y - from.y) / length,
                                               std::lerp(from.y, to.y, t) - offset * (to.x - from.x) / length}));
        if (!graph.is_traversable({cell.x, cell.y, floor_index})) return false;
    }
    return true;
}

bool has_line_of_sight(const MapInstance& instance, Node a, Node b, const Options& options) {
    return instance.visit(
        [&](const auto& map) { return line_of_sight(map, to_map_node(map, a), to_map_node(map, b), options); });
}

}  // namespace

TEST_CASE("line_of_sight between cells is symmetric, and agrees with geometry on every map type") {
    int clear_count = 0;
    for (std::uint64_t seed = 0; seed < 1000; ++seed) {
        Random random(seed);
        const MapSpec map = make_random_map_spec(random, all_map_types.at(seed % all_map_types.size()), 16);
        UnitSpec unit = make_random_unit_spec(random, map);
        unit.rule = {};
        const ReferenceGraph graph(map, unit);
        const MapInstance instance(map);
        for (int query = 0; query < 20; ++query) {
            const Node a = graph.pick_traversable_node(random);
            const Node b = graph.pick_traversable_node(random);
            CAPTURE(seed, to_string(a), to_string(b), to_string(map));
            const bool is_clear = has_line_of_sight(instance, a, b, unit.options);
            REQUIRE(has_line_of_sight(instance, b, a, unit.options) == is_clear);
            clear_count += static_cast<int>(is_clear);
            const FloorSpec& floor = map.get_floor(a.floor);
            const Cell image = find_nearest_image(floor, to_cell(a), to_cell(b));
            if (a.floor != b.floor) {
                REQUIRE_FALSE(is_clear);
            } else if (!floor.hex_layout) {
                REQUIRE(is_clear == (get_max_cost_between(graph, a.floor, to_cell(a), image) != infinity));
            } else if (is_hex_line_clear(graph, a.floor, to_cell(a), image, 1e-6) ||
                       is_hex_line_clear(graph, a.floor, to_cell(a), image, -1e-6)) {
                REQUIRE(is_clear);
            }
        }
    }
    CHECK(clear_count > 4000);
}

TEST_CASE("a smoothed path keeps the unit's clearance and never costs more, on every map type") {
    int shortcut_count = 0;
    for (std::uint64_t seed = 0; seed < 3000; ++seed) {
        Random random(seed);
        const MapSpec map = make_random_map_spec(random, all_map_types.at(seed % all_map_types.size()), 24);
        UnitSpec unit = seed % 2 == 0 ? make_random_unit_spec(random, map) : UnitSpec{};
        unit.rule = {};
        unit.options.diagonal_cost = std::numbers::sqrt2;
        if (random.next_bool(0.5)) unit.options.unit_radius = random.pick({0.0, 0.2, 0.45});
        const double radius = unit.options.unit_radius.value_or(unit.options.unit_size / 2.0);
        const ReferenceGraph graph(map, unit);
        const MapInstance instance(map);
        const Node start = graph.pick_traversable_node(random);
        const Node goal = graph.pick_traversable_node(random);
        CAPTURE(seed, radius, to_string(start), to_string(goal), to_string(map));
        std::vector<Node> nodes;
        const std::vector<Node> waypoints = instance.visit([&](const auto& any_map) {
            const auto path = find_path(any_map, to_map_node(any_map, start), to_map_node(any_map, goal), unit.options);
            nodes = to_nodes(path);
            return to_nodes(smooth(any_map, path, unit.options));
        });
        REQUIRE(waypoints.empty() == nodes.empty());
        if (nodes.empty()) continue;
        REQUIRE(waypoints.front() == start);
        REQUIRE(waypoints.back() == goal);
        auto from = nodes.begin();
        for (std::size_t i = 1; i < waypoints.size(); ++i) {
            const auto to = std::find(from + 1, nodes.end(), waypoints[i]);
            REQUIRE(to != nodes.end());
            const std::span<const Node> replaced(std::exchange(from, to), to + 1);
            if (replaced.size() == 2) continue;
            CAPTURE(to_string(replaced.front()), to_string(replaced.back()));
            REQUIRE(has_line_of_sight(instance, replaced.front(), replaced.back(), unit.options));
            const FloorSpec& floor = map.get_floor(to->floor);
            const Cell a = to_cell(replaced.front());
            const Cell b = find_nearest_image(floor, a, to_cell(*to));
            const GridTransform transform =
                floor.hex_layout ? GridTransform(*floor.hex_layout, {0, 0}, 1) : GridTransform({0, 0}, 1);
            const auto get_centre = [&](Cell cell) {
                const WorldPoint centre = transform.to_world(cell, unit.options.unit_size);
                return GridPoint{centre.x, centre.y};
            };
            const double length = get_distance(get_centre(a), get_centre(b));
            const double step_length =
                get_distance(get_centre(a), get_centre(find_nearest_image(floor, a, to_cell(replaced[1]))));
            if (std::abs(length - step_length * static_cast<double>(replaced.size() - 1)) < 1e-9)
                continue;  // The path's own steps.
            ++shortcut_count;
            if (floor.hex_layout) {
                for (const double side : {-1, 1})
                    REQUIRE((radius == 0 || is_hex_line_clear(graph, to->floor, a, b, side * (radius - 1e-3))));
            } else {
                REQUIRE((radius == 0 || DiscOracle(floor, unit).is_clear(get_centre(a), get_centre(b), radius)));
                REQUIRE(length * get_max_cost_between(graph, to->floor, a, b) <=
                        graph.get_path_cost(replaced) * 1.0001);
            }
        }
    }
    CHECK(shortcut_count > 500);
}

TEST_CASE("smoothing keeps a disc of radius 0.5 off a wall by default") {
    const FloorSpec floor{parse_grid("......#..../...........")};
    const Path path = find_path(floor.grid, {0, 0}, {10, 1});
    const std::vector<Cell> waypoints = smooth(floor.grid, path);
    for (std::size_t i = 1; i < waypoints.size(); ++i) {
        const auto get_centre = [&](std::size_t index) {
            return GridPoint{waypoints[index].x + 0.5, waypoints[index].y + 0.5};
        };
        CHECK(DiscOracle(floor, {}).get_clearance(get_centre(i - 1), get_centre(i), 1) >= 0.5);
    }
    CHECK(smooth(floor.grid, path, {.unit_radius = 0}) == std::vector<Cell>{{0, 0}, {10, 1}});
}

TEST_CASE("open ground smooths to one line, and expensive terrain is avoided") {
    Grid grid(40, 20);
    for (const Moves moves : all_moves)
        CHECK(smooth(grid, find_path(grid, {0, 0}, {39, 13}, {moves}), {moves}) == std::vector<Cell>{{0, 0}, {39, 13}});
    const HexMap hexagons(grid, HexLayout::odd_rows);
    CHECK(smooth(hexagons, find_path(hexagons, {1, 1}, {30, 13})) == std::vector<Cell>{{1, 1}, {30, 13}});
    const WrappedMap globe(grid, Wrap::x);
    CHECK(smooth(globe, find_path(globe, {3, 1}, {33, 5})) == std::vector<Cell>{{3, 1}, {33, 5}});

    grid.fill({15, 0, 10, 15}, 9);
    CHECK(line_of_sight(grid, {0, 0}, {39, 0}));
    const std::vector<Cell> waypoints = smooth(grid, find_path(grid, {0, 0}, {39, 0}));
    REQUIRE(waypoints.size() > 2);
    for (std::size_t i = 1; i < waypoints.size(); ++i)
        CHECK(get_max_cost_between(ReferenceGraph(grid), 0, waypoints[i - 1], waypoints[i]) == 1);
}

TEST_CASE("smoothing keeps both ends of a portal") {
    const Grid grid(9, 9);
    LayeredMap house;
    house.add_floor(grid);
    house.add_floor(grid);
    house.add_stairs({8, 3, 0}, {0, 0, 1});
    CHECK(smooth(house, find_path(house, {0, 0, 0}, {7, 2, 1})) ==
          std::vector<FloorCell>{{0, 0, 0}, {8, 3, 0}, {0, 0, 1}, {7, 2, 1}});
    CHECK_FALSE(line_of_sight(house, {0, 0, 0}, {1, 1, 1}));
    CHECK_FALSE(line_of_sight(house, {0, 0, 1}, {5, 0, 1}, {},
                              [](FloorCell, FloorCell to) { return to != FloorCell{3, 0, 1}; }));
    CHECK(line_of_sight(house, {0, 0, 0}, {5, 0, 0}, {},
                        [](FloorCell, FloorCell to) { return to != FloorCell{3, 0, 1}; }));
}

TEST_CASE("a rule applies to a line's diagonals and to every cell of the footprint") {
    const Grid grid(10, 8);
    CHECK_FALSE(line_of_sight(grid, {0, 0}, {7, 7}, {}, [](Cell, Cell to) { return to.x + to.y != 7; }));
    CHECK_FALSE(line_of_sight(grid, {0.5, 0.5}, {7.5, 7.5}, {.unit_radius = 0},
                              [](Cell, Cell to) { return to.x + to.y != 7; }));
    const auto avoids_cell = [](Cell, Cell to) { return to != Cell{4, 1}; };
    CHECK(line_of_sight(grid, {0, 0}, {8, 0}, {}, avoids_cell));
    CHECK_FALSE(line_of_sight(grid, {0, 0}, {8, 0}, {.unit_size = 2}, avoids_cell));
    CHECK_FALSE(line_of_sight(grid, {1.0, 1.0}, {9.0, 1.0}, {.unit_size = 2}, avoids_cell));
}

TEST_CASE("lines and shortcuts obey a rule") {
    const Grid grid(12, 8);
    for (const double toll : {forbidden, 100.0}) {
        // A fence on the left of x = 6, with a gate in the last row.
        const auto fence = [toll](Cell from, Cell to) {
            return (from.x < 6) != (to.x < 6) && (from.y != 7 || to.y != 7) ? toll : 0;
        };
        for (const Moves moves : all_moves) {
            CAPTURE(toll, moves);
            CHECK(line_of_sight(grid, {0, 0}, {11, 0}, {moves}, fence) == (toll != forbidden));
            CHECK(line_of_sight(grid, {8, 5}, {3, 0}, {moves}, fence) == (toll != forbidden));
            CHECK(line_of_sight(grid, {0, 7}, {11, 7}, {moves}, fence));
            const std::vector<Cell> waypoints =
                smooth(grid, find_path(grid, {0, 0}, {11, 0}, {moves}, fence), {moves}, fence);
            const auto is_free = [&](Cell from, Cell to) { return fence(from, to) == 0; };
            REQUIRE(waypoints.size() > 2);
            for (std::size_t i = 1; i < waypoints.size(); ++i)
                CHECK(line_of_sight(grid, waypoints[i - 1], waypoints[i], {moves}, is_free));
        }
    }
}

TEST_CASE("smooth rejects a disc that is wider than a hexagon, and a path of another map") {
    const Grid grid(5, 5);
    const HexMap hexagons(grid, HexLayout::odd_rows);
    const Path path = find_path(hexagons, {0, 0}, {4, 4});
    CHECK_REJECTED(smooth(hexagons, path, {.unit_radius = 0.6}),
                   "unit_radius is 0.6, but must be at most 0.5 on a hex map");
    CHECK_REJECTED(smooth(Grid(2, 2), path), "smooth got a path that is not on the map");
}
