// The eight directions, and sets of them as bit masks.
#pragma once

#include "compiler.hpp"

namespace gridwend::detail {

/// Diagonals come first: a search pushes steps in this order and pops the last among equals, so it prefers
/// straight steps. Diagonal `d` lies between the straight directions `get_first_side(d)` and `get_second_side(d)`.
enum Direction : unsigned { south_east, south_west, north_west, north_east, east, south, west, north, no_direction };

inline constexpr int direction_x[9] = {1, -1, -1, 1, 1, 0, -1, 0, 0};
inline constexpr int direction_y[9] = {1, 1, -1, -1, 0, 1, 0, -1, 0};

inline constexpr unsigned all_directions = 0xFF;
inline constexpr unsigned diagonal_directions = 0x0F;
inline constexpr unsigned straight_directions = 0xF0;

GRIDWEND_INLINE constexpr bool is_diagonal(unsigned direction) { return direction < east; }
GRIDWEND_INLINE constexpr unsigned get_opposite(unsigned direction) { return direction ^ 2U; }
GRIDWEND_INLINE constexpr unsigned get_first_side(unsigned diagonal) { return east + diagonal; }
GRIDWEND_INLINE constexpr unsigned get_second_side(unsigned diagonal) { return east + ((diagonal + 1) & 3U); }
GRIDWEND_INLINE constexpr unsigned to_direction_mask(unsigned direction) { return 1U << direction; }
GRIDWEND_INLINE constexpr bool has_direction(unsigned set, unsigned direction) {
    return ((set >> direction) & 1U) != 0;
}

inline constexpr unsigned char directions_by_sign[3][3] = {
    {north_west, north, north_east}, {west, no_direction, east}, {south_west, south, south_east}};

/// The direction of one step: `dx` and `dy` are -1, 0 or 1.
GRIDWEND_INLINE constexpr unsigned to_direction(int dx, int dy) { return directions_by_sign[dy + 1][dx + 1]; }

}  // namespace gridwend::detail
