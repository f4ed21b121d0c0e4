// The members that every map type shares.
#pragma once

#include <concepts>
#include <vector>

namespace gridwend {

struct Options;

namespace detail {

/// The functions that these call are in spaces/topology.hpp, and are found by argument-dependent lookup.
template <class MapNode>
struct MapInterface {
    /// The type of a position on this map.
    using Node = MapNode;

    /// The nodes that a unit can reach from `node` in one step, portals included. None if it does not fit on `node`.
    template <class Map, std::same_as<Options> UnitOptions = Options>
    std::vector<Node> get_neighbors(this const Map& map, Node node, const UnitOptions& options = {}) {
        return list_neighbors(map, node, options);
    }

    /// The distance that `goal_radius` measures, whatever the terrain: a straight line on squares, steps on hexes, the
    /// shorter direction on a wrapped axis, and infinity between floors.
    template <class Map>
    double get_distance(this const Map& map, Node a, Node b) {
        return measure_distance(map, a, b);
    }
};

}  // namespace detail
}  // namespace gridwend
