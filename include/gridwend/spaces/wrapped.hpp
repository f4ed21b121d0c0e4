// A grid whose opposite edges meet.
#pragma once

#include "../grid.hpp"
#include "topology.hpp"

namespace gridwend {

/// A view of a grid in which a step off one edge arrives at the opposite one: a cylinder or a torus.
class WrappedMap : public detail::PlanarMap {
public:
    /// Keeps a reference to `grid`, and so sees its edits.
    WrappedMap(const Grid& grid, Wrap wrap) : PlanarMap({.grid = &grid, .wrap = wrap}) {}
    WrappedMap(const Grid&& grid, Wrap wrap) = delete;
};

}  // namespace gridwend
