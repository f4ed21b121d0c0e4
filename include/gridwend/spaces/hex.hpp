// A grid read as hexagons.
#pragma once

#include <optional>

#include "../grid.hpp"
#include "topology.hpp"

namespace gridwend {

/// A view of a grid as hexagons, in offset coordinates. A step to any of the six neighbours costs the terrain entered.
class HexMap : public detail::PlanarMap {
public:
    /// Keeps a reference to `grid`, and so sees its edits. Wrapping along the stagger axis needs an even length.
    HexMap(const Grid& grid, HexLayout layout, std::optional<Wrap> wrap = std::nullopt)
        : PlanarMap({.grid = &grid, .layout = layout, .wrap = wrap}) {}
    HexMap(const Grid&& grid, HexLayout layout, std::optional<Wrap> wrap = std::nullopt) = delete;

    /// Which lines are shifted.
    HexLayout get_layout() const { return get_view(*this).layout.value_or(HexLayout{}); }
};

}  // namespace gridwend
