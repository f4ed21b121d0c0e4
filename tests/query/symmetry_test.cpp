// Mirroring or rotating a map and a query changes neither the outcome nor the cost. This needs no oracle, so it also
// catches a misreading of the rules that the oracle shares, such as a distance measured from a unit's top-left cell.
#include <algorithm>
#include <cstdint>
#include <utility>

#include "support/assertions.hpp"
#include "support/query_trial.hpp"

using namespace gridwend;
using namespace support;

namespace {

struct Scenario {
    MapSpec map;
    UnitSpec unit;
    Query query;
};

/// These two generate all eight symmetries of a rectangle. Each is its own inverse.
enum class Reflection { mirror_x, transpose };

/// The image of the top-left cell of a square with the side `size`. `floor_width` is that of the original map.
Node reflect_node(Reflection reflection, Node node, int floor_width, int size) {
    if (reflection == Reflection::transpose) return {node.y, node.x, node.floor};
    return {floor_width - size - node.x, node.y, node.floor};
}

FloorSpec reflect_floor(Reflection reflection, const FloorSpec& floor) {
    const int width = floor.grid.width();
    const bool is_transposed = reflection == Reflection::transpose;
    FloorSpec image = floor;
    image.grid = Grid::generate(
        is_transposed ? floor.grid.height() : width, is_transposed ? width : floor.grid.height(),
        [&](Cell cell) { return floor.grid.at(to_cell(reflect_node(reflection, to_node(cell), width, 1))); });
    if (is_transposed && floor.wrap && floor.wrap != Wrap::both) image.wrap = floor.wraps_x() ? Wrap::y : Wrap::x;
    if (floor.hex_layout) {
        // In HexLayout, bit 0 is the parity of the staggered lines, and bit 1 is their axis.
        const int flipped_bits = is_transposed ? 2 : floor.has_staggered_rows() || width % 2 == 0 ? 1 : 0;
        image.hex_layout = static_cast<HexLayout>(std::to_underlying(*floor.hex_layout) ^ flipped_bits);
    }
    return image;
}

Scenario reflect_scenario(Reflection reflection, const Scenario& scenario) {
    const auto reflect = [reflection, map = scenario.map](Node node, int size) {
        const FloorSpec& floor = map.get_floor(node.floor);
        const Node image = reflect_node(reflection, node, floor.grid.width(), size);
        return reflection == Reflection::transpose ? image
                                                   : Node{floor.wrap_cell(to_cell(image)).x, image.y, image.floor};
    };
    const Options& options = scenario.unit.options;
    Scenario image = scenario;
    for (FloorSpec& floor : image.map.floors) floor = reflect_floor(reflection, floor);
    for (PortalSpec& portal : image.map.portals)
        portal = {reflect(portal.from, options.unit_size), reflect(portal.to, options.unit_size), portal.cost};
    if (scenario.unit.rule) {
        image.unit.rule = [reflect, rule = scenario.unit.rule](Node from, Node to) {
            return rule(reflect(from, 1), reflect(to, 1));
        };
    }
    image.query.start = reflect(scenario.query.start, options.unit_size);
    // Without a radius, a goal is the position of a footprint. With one, it is a single cell.
    for (Node& goal : image.query.goals) goal = reflect(goal, options.goal_radius == 0 ? options.unit_size : 1);
    return image;
}

/// A scenario whose outcome and cost the documentation determines uniquely.
Scenario make_scenario(Random& random, MapType type) {
    MapSpec map = make_random_map_spec(random, type, 16);
    UnitSpec unit = make_random_unit_spec(random, map);
    Options& options = unit.options;
    options.engine = random.pick({Engine::automatic, Engine::astar, Engine::jump});
    options.allow_partial = random.next_bool(0.5);
    // A large unit's partial path treats the goal as a cell, so it gets a radius.
    options.goal_radius = random.pick({options.allow_partial && options.unit_size > 1 ? 0.5 : 0.0, 1.5, 4.0});
    options.requires_line_of_sight = type < MapType::wrapped && random.next_bool(0.3);
    options.allow_blocked_start = options.unit_size == 1 && random.next_bool(0.3);

    const ReferenceGraph graph(map, unit);
    std::erase_if(map.portals, [&](const PortalSpec& portal) {
        return !graph.is_traversable(portal.from) || !graph.is_traversable(portal.to);
    });
    Query query{options.allow_blocked_start ? pick_node(map, random) : graph.pick_traversable_node(random), {}};
    for (int i = random.pick({1, 1, 3}); i > 0; --i)
        query.goals.push_back(options.goal_radius == 0 ? graph.pick_traversable_node(random) : pick_node(map, random));
    return {std::move(map), std::move(unit), std::move(query)};
}

/// A footprint that extends past an edge has no image on the map.
bool is_on_map(const Scenario& scenario) {
    return scenario.map.contains(scenario.query.start) &&
           std::ranges::all_of(scenario.query.goals, [&](Node goal) { return scenario.map.contains(goal); });
}

}  // namespace

TEST_CASE("mirroring and rotating a query keeps its outcome and its cost") {
    const MapType type = GENERATE(from_range(all_map_types));
    int path_count = 0;
    for (std::uint64_t seed = 0; seed < 300; ++seed) {
        Random random(seed);
        Scenario scenario = make_scenario(random, type);
        const QueryResult expected = run_query(scenario.map, scenario.query, scenario.unit);
        for (int step = 1; step < 8; ++step) {
            scenario = reflect_scenario(step % 2 == 0 ? Reflection::transpose : Reflection::mirror_x, scenario);
            if (!is_on_map(scenario)) break;
            const QueryResult actual = run_query(scenario.map, scenario.query, scenario.unit);
            if (actual.outcome != expected.outcome || actual.cost != expected.cost) {
                FAIL("seed " << seed << ", reflection " << step << ": expected " << to_string(expected.outcome)
                             << ", cost " << expected.cost << '\n'
                             << describe_query(ReferenceGraph(scenario.map, scenario.unit), scenario.query, actual));
            }
            path_count += actual.nodes.size() > 1 ? 1 : 0;
        }
    }
    CHECK(path_count > 400);
}
