// Checks a Regions against the oracle.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include <gridwend/regions.hpp>

#include "map_instance.hpp"
#include "reference_graph.hpp"

namespace support {

/// Checks the region of a random node, and one `would_cut_area`. Describes the first violation; empty if there is none.
inline std::string check_regions(gridwend::Regions& regions, const MapSpec& map, const UnitSpec& unit, Random& random) {
    const ReferenceGraph graph(map, unit);
    const Node start = graph.pick_traversable_node(random);
    const std::vector<double> costs_from = graph.compute_costs_from(start);
    std::vector<double> costs_to(costs_from.size(), infinity);
    costs_to[graph.get_index(start)] = 0;
    costs_to = graph.compute_costs_to_sources(costs_to);

    std::vector<Node> expected;
    for (std::size_t i = 0; i < costs_from.size(); ++i) {
        const Node node = graph.get_node(i);
        if (regions.connected(start, node) != (costs_from[i] != infinity) ||
            regions.connected(node, start) != (costs_to[i] != infinity))
            return "connected is wrong for " + to_string(start) + " and " + to_string(node);
        if (costs_from[i] + costs_to[i] != infinity) expected.push_back(node);
    }
    std::vector<Node> actual = regions.cells(start);
    std::ranges::sort(actual, {}, [&](Node node) { return graph.get_index(node); });
    if (actual != expected || regions.size(start) != expected.size())
        return "the region of " + to_string(start) + " is wrong";

    // Each region contributes 1.
    double region_count = 0;
    for (std::size_t i = 0; i < costs_from.size(); ++i) {
        if (graph.is_traversable(graph.get_node(i)))
            region_count += 1 / static_cast<double>(regions.size(graph.get_node(i)));
    }
    if (!is_same_cost(region_count, static_cast<double>(regions.count()))) return "count is wrong";

    const Node goal = graph.pick_traversable_node(random), corner = pick_node(map, random);
    const gridwend::Area area{corner.x - 1, corner.y - 1, random.pick({1, 2, 3, 40}), random.pick({1, 2, 3, 40})};
    MapSpec edited = map;
    edited.get_grid(corner.floor).fill(area, gridwend::wall);
    const bool is_cut = ReferenceGraph(edited, unit).compute_costs_from(start)[graph.get_index(goal)] == infinity;
    return regions.would_cut_area(area, corner.floor, start, goal) == is_cut ? "" : "would_cut_area is wrong";
}

/// Random options, without a rule.
inline UnitSpec make_random_regions_unit(Random& random, const MapSpec& map) {
    UnitSpec unit = make_random_unit_spec(random, map);
    unit.rule = {};
    if (random.next_bool(0.3)) unit.set_terrain_cost(random.pick({2, 3, 9}), gridwend::forbidden);
    return unit;
}

}  // namespace support
