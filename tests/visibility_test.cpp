// Field of view, against a ray cast for each cell, on every map type.
#include <algorithm>
#include <climits>
#include <cmath>
#include <string>
#include <unordered_set>

#include <gridwend/visibility.hpp>

#include "support/assertions.hpp"
#include "support/catch.hpp"
#include "support/map_instance.hpp"
#include "support/reference_graph.hpp"

using namespace gridwend;
using namespace support;

namespace {

using NodeSet = std::unordered_set<Node>;

/// Fails if a cell is visited twice.
template <class Map, class... BlocksSight>
NodeSet collect_visible(const Map& map, NodeOf<Map> origin, double radius, const BlocksSight&... blocks_sight) {
    NodeSet nodes;
    std::size_t visit_count = 0;
    const auto visit = [&](NodeOf<Map> node) {
        nodes.insert(to_node(node));
        ++visit_count;
    };
    compute_field_of_view(map, origin, radius, visit, blocks_sight...);
    REQUIRE(nodes.size() == visit_count);
    return nodes;
}

/// The grid's rows, with 'x' on hidden cells.
std::string draw_view(const Grid& grid, const NodeSet& visible) {
    std::string text;
    for (int y = 0; y < grid.height(); ++y) {
        if (y != 0) text += '/';
        for (int x = 0; x < grid.width(); ++x)
            text += !visible.contains({x, y, 0}) ? 'x' : grid.at({x, y}) == wall ? '#' : '.';
    }
    return text;
}

/// Whether the line between two centres, moved slightly to one side, meets only open cells at each step along its
/// longer axis, and passes between no two walls that share a corner.
bool is_ray_clear(const Grid& grid, Cell a, Cell b, double offset) {
    const int step_count = std::max(std::abs(b.x - a.x), std::abs(b.y - a.y));
    Cell previous = a;
    for (int i = 1; i <= step_count; ++i) {
        const auto round_axis = [&](int from, int to) {
            return static_cast<int>(
                std::floor(from + (to - from) * i / static_cast<double>(step_count) + 0.5 + offset));
        };
        const Cell cell{round_axis(a.x, b.x), round_axis(a.y, b.y)};
        if (grid.at(cell) == wall || (grid.at({cell.x, previous.y}) == wall && grid.at({previous.x, cell.y}) == wall))
            return false;
        previous = cell;
    }
    return true;
}

}  // namespace

TEST_CASE("the field of view on squares is the set of cells that a ray reaches") {
    for (std::uint64_t seed = 0; seed < 600; ++seed) {
        Random random(seed);
        const Grid grid = make_random_map(random, 30);
        const Cell origin = pick_open_cell(grid, random);
        const double radius = random.pick({0.0, 1.0, 1.5, 5.0, 9.9, forbidden});
        const NodeSet visible = collect_visible(grid, origin, radius);
        CAPTURE(seed, origin.x, origin.y, radius, draw_view(grid, visible));
        REQUIRE(visible == collect_visible(grid, origin, radius, [&](Cell cell) { return grid.at(cell) == wall; }));
        int mismatch_count = 0;
        for (int y = 0; y < grid.height(); ++y) {
            for (int x = 0; x < grid.width(); ++x) {
                const bool is_in_range = std::hypot(x - origin.x, y - origin.y) <= radius;
                if (grid.at({x, y}) == wall && is_in_range) continue;
                const bool expected = is_in_range && (is_ray_clear(grid, origin, {x, y}, 1e-6) ||
                                                      is_ray_clear(grid, origin, {x, y}, -1e-6));
                mismatch_count += static_cast<int>(visible.contains({x, y, 0}) != expected);
            }
        }
        REQUIRE(mismatch_count == 0);
    }
}

TEST_CASE("the field of view is symmetric and includes every line of sight, on every map type") {
    int hidden_count = 0;
    for (std::uint64_t seed = 0; seed < 500; ++seed) {
        Random random(seed);
        const MapSpec map = make_random_map_spec(random, all_map_types.at(seed % all_map_types.size()), 14);
        const ReferenceGraph graph(map);
        const MapInstance instance(map);
        const double radius = random.pick({2.0, 4.5, 100.0});
        const auto compute_view = [&](Node node) {
            return instance.visit(
                [&](const auto& any_map) { return collect_visible(any_map, to_map_node(any_map, node), radius); });
        };
        const Node origin = graph.pick_traversable_node(random);
        if (!graph.is_traversable(origin)) continue;
        const NodeSet visible = compute_view(origin);
        const std::vector<double> costs = graph.compute_costs_from(origin);
        CAPTURE(seed, radius, to_string(origin), to_string(map));
        for (const Node node : visible) REQUIRE((map.contains(node) && graph.get_distance(origin, node) <= radius));
        for (int query = 0; query < 30; ++query) {
            const Node node = graph.pick_traversable_node(random);
            if (!graph.is_traversable(node)) continue;
            CAPTURE(to_string(node));
            REQUIRE(visible.contains(node) == compute_view(node).contains(origin));
            if (visible.contains(node)) REQUIRE(costs.at(graph.get_index(node)) != infinity);
            if (graph.get_distance(origin, node) > radius) continue;
            if (map.get_floor(node.floor).hex_layout && graph.get_visibility(origin, node) == Visibility::visible)
                REQUIRE(visible.contains(node));
            hidden_count += static_cast<int>(!visible.contains(node));
        }
    }
    CHECK(hidden_count > 1000);
}

TEST_CASE("the field of view includes a room's walls and corners, and nothing behind them") {
    const Grid grid = parse_grid("......../.######./.#....#./.#....#./.#....#./.######./........");
    for (int y = 2; y <= 4; ++y) {
        for (int x = 2; x <= 5; ++x)
            CHECK(draw_view(grid, collect_visible(grid, {x, y}, 20)) ==
                  "xxxxxxxx/x######x/x#....#x/x#....#x/x#....#x/x######x/xxxxxxxx");
    }
    const Grid diagonal = parse_grid("...#/..#./.#../#...");
    CHECK(draw_view(diagonal, collect_visible(diagonal, {0, 0}, 20)) == "...#/..#x/.#xx/#xxx");
}

TEST_CASE("the field of view on open hexagons is every cell within the radius") {
    const Grid grid(11, 11);
    for (const HexLayout layout :
         {HexLayout::odd_rows, HexLayout::even_rows, HexLayout::odd_columns, HexLayout::even_columns}) {
        CHECK(collect_visible(HexMap(grid, layout), {5, 5}, 4).size() == 1 + 6 + 12 + 18 + 24);
        CHECK(collect_visible(HexMap(grid, layout), {0, 0}, 100).size() == 121);
    }
}

TEST_CASE("blocks_sight alone decides what is opaque") {
    const Grid grid = parse_grid("..#.2..");
    const auto is_smoke = [&](Cell cell) { return grid.at(cell) == 2; };
    CHECK(draw_view(grid, collect_visible(grid, {0, 0}, 9)) == "..#xxxx");
    CHECK(draw_view(grid, collect_visible(grid, {0, 0}, 9, is_smoke)) == "..#..xx");
    CHECK(draw_view(grid, collect_visible(grid, {4, 0}, 9, is_smoke)) == "..#....");
}

TEST_CASE("compute_field_of_view rejects an invalid radius, and sees nothing from outside the map") {
    const Grid grid(3, 3);
    CHECK_REJECTED(collect_visible(grid, {1, 1}, -1), "radius is -1, but must be 0 or more");
    CHECK(collect_visible(grid, {-1, 1}, 5).empty());
    CHECK(collect_visible(grid, {INT_MAX, INT_MIN}, 5).empty());
    CHECK(collect_visible(Grid(Grid::side_limit, 2), {0, 0}, infinity).size() == 2 * Grid::side_limit);
}
