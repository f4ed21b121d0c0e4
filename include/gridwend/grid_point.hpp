// A position on a grid with fractional coordinates.
#pragma once

#include "support/bits.hpp"
#include "support/errors.hpp"

namespace gridwend {

/// A position or a displacement, in cells. Cell (x, y) covers [x, x + 1) x [y, y + 1).
struct GridPoint {
    double x;
    double y;

    friend constexpr bool operator==(GridPoint, GridPoint) = default;
};

/// Every point of an any-angle path is an end or a turning point.
constexpr bool runs_straight(GridPoint /*a*/, GridPoint /*b*/, GridPoint /*c*/) { return false; }

namespace detail {

/// Rejects a NaN or infinite coordinate. Tests the bits, because -ffast-math assumes that neither occurs.
GRIDWEND_INLINE void require_finite(const char* name, double value) {
    if (GRIDWEND_UNLIKELY((to_bits(value) & infinity_bits) == infinity_bits))
        raise_invalid_argument(name, value, "finite");
}

}  // namespace detail
}  // namespace gridwend
