// Builds the library's map object from a MapSpec.
#pragma once

#include <deque>
#include <type_traits>

#include "map_spec.hpp"

namespace support {

/// The node type of a library map: FloorCell for a LayeredMap, else Cell.
template <class Map>
using NodeOf = std::conditional_t<std::is_same_v<std::remove_cvref_t<Map>, gridwend::LayeredMap>, Node, gridwend::Cell>;

/// Converts a Node to the node type of `map`.
template <class Map>
NodeOf<Map> to_map_node(const Map& /*map*/, Node node) {
    if constexpr (std::is_same_v<NodeOf<Map>, Node>) {
        return node;
    } else {
        return to_cell(node);
    }
}

/// Adapts a StepRule to the node type of any map. It is trivially copyable, as a sliced search requires.
struct RuleAdapter {
    const StepRule* rule;

    template <class MapNode>
    double operator()(MapNode from, MapNode to) const {
        return (*rule)(to_node(from), to_node(to));
    }
};

/// Owns the library's map object for a MapSpec. It refers to the spec's grids, and so sees their edits.
class MapInstance {
public:
    explicit MapInstance(const MapSpec& spec) : spec_(spec) {
        for (const FloorSpec& floor : spec.floors) {
            if (floor.hex_layout && floor.wrap) {
                layered_map_.add_floor(hex_maps_.emplace_back(floor.grid, *floor.hex_layout, *floor.wrap));
            } else if (floor.hex_layout) {
                layered_map_.add_floor(hex_maps_.emplace_back(floor.grid, *floor.hex_layout));
            } else if (floor.wrap) {
                layered_map_.add_floor(wrapped_maps_.emplace_back(floor.grid, *floor.wrap));
            } else {
                layered_map_.add_floor(floor.grid);
            }
        }
        for (const PortalSpec& portal : spec.portals) layered_map_.add_portal(portal.from, portal.to, portal.cost);
    }
    explicit MapInstance(const MapSpec&& spec) = delete;

    /// Calls `visitor` with a const Grid&, HexMap&, WrappedMap& or LayeredMap&, and returns its result.
    template <class Visitor>
    auto visit(const Visitor& visitor) const {
        if (spec_.is_layered) return visitor(layered_map_);
        if (!hex_maps_.empty()) return visitor(hex_maps_.front());
        if (!wrapped_maps_.empty()) return visitor(wrapped_maps_.front());
        return visitor(spec_.floors.front().grid);
    }

private:
    const MapSpec& spec_;
    std::deque<gridwend::HexMap> hex_maps_;
    std::deque<gridwend::WrappedMap> wrapped_maps_;
    gridwend::LayeredMap layered_map_;
};

}  // namespace support
