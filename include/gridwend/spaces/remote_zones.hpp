// Boxes that contain every cell with a seam or portal edge, for algorithms that process many cells at once.
#pragma once

#include <concepts>

#include "topology.hpp"

namespace gridwend::detail {

inline constexpr unsigned max_portal_boxes_per_floor = 64;
inline constexpr unsigned max_remote_zones = 4 + max_portal_boxes_per_floor;  // Two for each seam.

/// Calls `visitor` with at most `max_remote_zones` boxes, in the coordinates of the floor that holds `cell`. Those
/// along a seam are `margin` cells wider than necessary.
template <Topology T, std::invocable<Box> Visitor>
GRIDWEND_INLINE void for_each_remote_zone(const T& topology, Cell cell, int margin, const Visitor& visitor) {
    const auto& floor = topology.get_floor(cell);
    const Cell last{floor.get_extent().x - 1, floor.get_extent().y - 1};
    const int depth = floor.get_unit_size() - 1 + margin;
    if (floor.get_geometry().wraps_x()) {
        visitor(Box{{0, 0}, {margin, last.y}});
        visitor(Box{{last.x - depth, 0}, last});
    }
    if (floor.get_geometry().wraps_y()) {
        visitor(Box{{0, 0}, {last.x, margin}});
        visitor(Box{{0, last.y - depth}, last});
    }
    if constexpr (T::is_layered) {
        const auto& portals = topology.get_portal_graph().get_floor(topology.get_floor_index(cell));
        for (unsigned i = 0; i < portals.box_count; ++i) visitor(portals.boxes[i]);
    }
}

/// The offset that takes the coordinates of the floor that holds `cell` to the plane's.
template <Topology T>
GRIDWEND_INLINE int get_floor_offset(const T& topology, Cell cell) {
    return cell.y - topology.to_floor_cell(cell).y;
}

}  // namespace gridwend::detail
