// A position on a map with several floors.
#pragma once

#include <cstddef>

#include "cell.hpp"
#include "path.hpp"

namespace gridwend {

/// A cell on one floor of a LayeredMap.
struct FloorCell {
    int x;
    int y;
    int floor;
};

constexpr bool operator==(FloorCell a, FloorCell b) { return a.x == b.x && a.y == b.y && a.floor == b.floor; }
constexpr bool operator!=(FloorCell a, FloorCell b) { return !(a == b); }

/// Whether a path goes through `b` without turning or changing floor.
constexpr bool runs_straight(FloorCell a, FloorCell b, FloorCell c) {
    return a.floor == b.floor && b.floor == c.floor && detail::runs_straight({a.x, a.y}, {b.x, b.y}, {c.x, c.y});
}

/// A path on a LayeredMap.
using FloorPath = BasicPath<FloorCell>;

namespace detail {

/// In the plane that searches use, floor n begins at row n << floor_shift.
inline constexpr unsigned floor_shift = 15;

GRIDWEND_INLINE constexpr Cell to_plane_cell(FloorCell node) { return {node.x, node.y + (node.floor << floor_shift)}; }

GRIDWEND_INLINE constexpr FloorCell from_plane_cell(Cell cell) {
    return {cell.x, cell.y & ((1 << floor_shift) - 1), cell.y >> floor_shift};
}

}  // namespace detail
}  // namespace gridwend

template <>
struct std::hash<gridwend::FloorCell> {
    std::size_t operator()(gridwend::FloorCell node) const noexcept {
        return std::hash<gridwend::Cell>{}({node.x, node.y}) + static_cast<std::size_t>(node.floor) * 0x9E3779B9U;
    }
};
