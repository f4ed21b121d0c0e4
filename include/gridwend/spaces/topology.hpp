// The graph that every search sees, whatever the map type.
#pragma once

#include <cmath>
#include <concepts>
#include <cstdint>
#include <cstdio>
#include <vector>

#include "../core/key_index.hpp"
#include "../path.hpp"
#include "floor_topology.hpp"

namespace gridwend::detail {

/// A map as one type of unit moves on it. It is a cheap, copyable view with no state, valid while no grid is resized.
///
/// Every node is a Cell of one plane, so that one node store serves all maps. An edge to an adjacent cell of the plane
/// is in a direction mask, which keeps relaxation branch-free. Seams and portals are remote edges, given to a visitor.
template <class T>
concept Topology =
    requires(const T& topology, typename T::Node node, Cell cell, void (*visitor)(Cell, Cost, unsigned)) {
        { topology.contains(node) } -> std::same_as<bool>;
        { topology.to_cell(node) } -> std::same_as<Cell>;  // For a node that the map contains.
        { topology.to_node(cell) } -> std::same_as<typename T::Node>;
        { topology.get_extent() } -> std::same_as<Cell>;  // The plane's width and height.

        // The FloorTopology that holds a cell, and the cell's coordinates on it.
        topology.get_floor(cell).get_model();
        { topology.get_floor_index(cell) } -> std::same_as<int>;
        { topology.to_floor_cell(cell) } -> std::same_as<Cell>;

        { topology.is_traversable(cell) } -> std::same_as<bool>;
        { topology.get_cell_cost(cell) } -> std::same_as<Cost>;  // `infinite_cost` where the unit does not fit.

        // For a traversable cell. An in-edge in direction d comes from the cell that lies in direction d.
        { topology.get_out_edges(cell) } -> std::same_as<OutEdges>;
        { topology.get_in_edges(cell) } -> std::same_as<OutEdges>;
        topology.for_each_remote_successor(cell, visitor);
        topology.for_each_remote_predecessor(cell, visitor);

        { topology.get_lower_bound(cell, cell) } -> std::same_as<Cost>;
        {
            topology.get_distance_squared(cell, cell)
        } -> std::same_as<std::uint64_t>;  // `infinite_cost` between floors.
    };

/// A copyable reference to a map, which an object keeps in order to make a topology for each call.
template <class View>
concept MapView = requires(const View& view, const Options& options, const MovementProfile& profile) {
    { view.make_topology(profile) } -> std::same_as<typename View::Topology>;
    view.validate(options);  // Rejects options that have no meaning on this map.
    { view.get_floor_count() } -> std::same_as<int>;
    { view.get_floor_view(0) } -> std::same_as<PlanarView>;
};

template <MapView View>
GRIDWEND_INLINE View get_view(const View& view) {
    return view;
}

/// A Grid, a HexMap, a WrappedMap, a LayeredMap, or a view of one.
template <class Map>
concept GridMap = requires(const Map& map) {
    { get_view(map) } -> MapView;
};

template <GridMap Map>
using ViewOf = decltype(get_view(std::declval<const Map&>()));

template <GridMap Map>
using TopologyOf = typename ViewOf<Map>::Topology;

template <GridMap Map>
using NodeOf = typename TopologyOf<Map>::Node;

/// Validates the options, which must outlive the result.
template <GridMap Map>
GRIDWEND_INLINE TopologyOf<Map> make_topology(const Map& map, const Options& options) {
    get_view(map).validate(options);
    return get_view(map).make_topology(make_profile(options));
}

/// Visits every edge out of a traversable cell.
template <Topology T, EdgeVisitor Visitor>
GRIDWEND_INLINE void for_each_successor(const T& topology, Cell cell, const Visitor& visitor) {
    const OutEdges edges = topology.get_out_edges(cell);
    for (unsigned mask = edges.directions; mask != 0; mask &= mask - 1) {
        const unsigned d = find_lowest_bit(mask);
        visitor(offset_cell(cell, d), edges(d), d);
    }
    topology.for_each_remote_successor(cell, visitor);
}

/// Records where a finished path turns, for `waypoints`. `get_geometry(node)` is that of the node's floor.
template <class Node, std::invocable<Node> GetGeometry>
void mark_turns(BasicPath<Node>& path, const GetGeometry& get_geometry) {
    const auto is_adjacent = [](Node a, Node b) {
        if constexpr (!std::same_as<Node, Cell>) {
            if (a.floor != b.floor) return false;
        }
        return abs_value(a.x - b.x) <= 1 && abs_value(a.y - b.y) <= 1;
    };
    Buffer<bool>& is_turn = PathWriter::get_turn_flags(path);
    is_turn.resize(path.size());
    for (std::size_t i = 0; i < path.size(); ++i) {
        const auto to_axial = [&](Node node) { return get_geometry(node).to_axial({node.x, node.y}); };
        is_turn[i] = i == 0 || i + 1 == path.size() || !is_adjacent(path[i - 1], path[i]) ||
                     !is_adjacent(path[i], path[i + 1]) ||
                     !runs_straight(to_axial(path[i - 1]), to_axial(path[i]), to_axial(path[i + 1]));
    }
}

/// Fills `path` from cells of the plane.
template <Topology T>
Outcome write_path(const T& topology, ListView<Cell> cells, Outcome outcome, Cost cost,
                   BasicPath<typename T::Node>& path) {
    Buffer<typename T::Node>& nodes = PathWriter::get_nodes(path);
    nodes.resize(cells.size());
    if constexpr (T::is_layered) {
        for (std::size_t i = 0; i < cells.size(); ++i) nodes[i] = topology.to_node(cells[i]);
    } else {
        nodes.assign(cells.begin(), cells.size());
    }
    PathWriter::finish(path, outcome, cost, topology.get_scale());
    if constexpr (!T::is_square)
        mark_turns(path,
                   [&](typename T::Node node) { return topology.get_floor(topology.to_cell(node)).get_geometry(); });
    return outcome;
}

template <GridMap Map>
std::vector<typename Map::Node> list_neighbors(const Map& map, typename Map::Node node, const Options& options) {
    const TopologyOf<Map> topology = make_topology(map, options);
    std::vector<typename Map::Node> neighbors;
    if (!topology.contains(node) || !topology.is_traversable(topology.to_cell(node))) return neighbors;
    // On a short wrapped axis, or through a portal, two edges may lead to one node.
    KeyIndex<Cell, bool> visited(nullptr);
    visited.add(topology.to_cell(node), true);
    for_each_successor(topology, topology.to_cell(node), [&](Cell next, Cost, unsigned) {
        if (visited.add(next, true) > neighbors.size()) neighbors.push_back(topology.to_node(next));
    });
    return neighbors;
}

template <GridMap Map>
double measure_distance(const Map& map, typename Map::Node a, typename Map::Node b) {
    const TopologyOf<Map> topology = get_view(map).make_topology({});
    for (const auto& node : {a, b}) {
        if (topology.contains(node)) continue;
        char message[96];
        static_cast<void>(std::snprintf(
            message, sizeof message, "gridwend: get_distance got (%d, %d), which is not on the map", node.x, node.y));
        raise_invalid_argument(message);
    }
    const std::uint64_t squared = topology.get_distance_squared(topology.to_cell(a), topology.to_cell(b));
    return squared == infinite_cost ? get_infinity() : std::sqrt(static_cast<double>(squared));
}

}  // namespace gridwend::detail
