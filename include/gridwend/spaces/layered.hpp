// Floors joined by stairs and portals.
#pragma once

#include <cstddef>
#include <memory_resource>

#include "../floor_cell.hpp"
#include "../grid.hpp"
#include "hex.hpp"
#include "layered_topology.hpp"
#include "wrapped.hpp"

namespace gridwend {

/// Floors of any sizes, numbered from 0, and the portals between them. A portal may also join two cells of one floor.
class LayeredMap : public detail::MapInterface<FloorCell> {
public:
    /// A map with no floors.
    LayeredMap() : graph_(nullptr) {}
    /// A map that will allocate from `memory`.
    explicit LayeredMap(std::pmr::memory_resource* memory) : graph_(memory) {}

    // A copied or moved struct that held both the grids and this map would refer to the old grids.
    LayeredMap(const LayeredMap&) = delete;
    LayeredMap& operator=(const LayeredMap&) = delete;
    ~LayeredMap() = default;

    /// Keeps a reference to `grid`, and so sees its edits. Returns the floor's number.
    int add_floor(const Grid& grid) { return add_floor_view({.grid = &grid}); }
    int add_floor(const Grid&& grid) = delete;

    /// A hex or wrapped floor. Keeps a reference to the map's grid, but not to `map`.
    int add_floor(const HexMap& map) { return add_floor_view(get_view(map)); }
    int add_floor(const WrappedMap& map) { return add_floor_view(get_view(map)); }

    /// A one-way step that costs `cost`, whatever the terrain. The unit must fit at both ends.
    void add_portal(FloorCell from, FloorCell to, double cost = 1) {
        graph_.add_portals(from, to, validate_portal(from, to, cost), false);
    }

    /// A portal in each direction.
    void add_stairs(FloorCell a, FloorCell b, double cost = 1) {
        graph_.add_portals(a, b, validate_portal(a, b, cost), true);
    }

    /// The bytes that the map has allocated, without its grids.
    std::size_t bytes_used() const { return graph_.bytes_used(); }

private:
    friend detail::LayeredView get_view(const LayeredMap& map) { return {&map.graph_}; }

    int add_floor_view(const detail::PlanarView& view) {
        if (graph_.get_floor_count() == 65535)
            detail::raise_invalid_argument("the number of floors", 65536, "at most 65535");
        graph_.add_floor(view);
        return graph_.get_floor_count() - 1;
    }

    detail::Cost validate_portal(FloorCell from, FloorCell to, double cost) const {
        using detail::raise_invalid_argument;
        for (const FloorCell end : {from, to}) {
            if (graph_.contains(end)) continue;
            if (end.floor < 0 || end.floor >= graph_.get_floor_count())
                raise_invalid_argument("a portal's floor", end.floor, "one that was added");
            if (graph_.contains({end.x, 0, end.floor})) raise_invalid_argument("a portal's y", end.y, "on its floor");
            raise_invalid_argument("a portal's x", end.x, "on its floor");
        }
        return detail::to_step_cost("a portal's cost", cost);
    }

    detail::PortalGraph graph_;
};

}  // namespace gridwend
