// Fixed-point coordinates and lengths, so that every geometric decision is the same on every platform.
#pragma once

#include <cstdint>

#include "../../cell.hpp"
#include "../../grid_point.hpp"
#include "../../support/bits.hpp"
#include "../../support/cost.hpp"

namespace gridwend::detail {

/// A coordinate, in `1 / fixed_one` cells.
using Fixed = std::int64_t;

/// Makes three decimals and multiples of 1/512 exact. The side of the largest grid stays below 2^31, so the dot and
/// cross products of two displacements fit in 64 bits.
inline constexpr Fixed fixed_one = 64000;

struct FixedPoint {
    Fixed x;
    Fixed y;

    friend constexpr bool operator==(FixedPoint, FixedPoint) = default;
    GRIDWEND_INLINE friend constexpr FixedPoint operator+(FixedPoint a, FixedPoint b) { return {a.x + b.x, a.y + b.y}; }
    GRIDWEND_INLINE friend constexpr FixedPoint operator-(FixedPoint a, FixedPoint b) { return {a.x - b.x, a.y - b.y}; }
};

GRIDWEND_INLINE constexpr std::int64_t get_dot_product(FixedPoint a, FixedPoint b) { return a.x * b.x + a.y * b.y; }
GRIDWEND_INLINE constexpr std::int64_t get_cross_product(FixedPoint a, FixedPoint b) { return a.x * b.y - a.y * b.x; }
GRIDWEND_INLINE constexpr Fixed get_magnitude(Fixed value) { return value < 0 ? -value : value; }

GRIDWEND_INLINE constexpr Fixed clamp_fixed(Fixed value, Fixed low, Fixed high) {
    return min_value(max_value(value, low), high);
}

/// The column or row that contains a coordinate, which may be negative.
GRIDWEND_INLINE constexpr int floor_to_cell(Fixed value) {
    constexpr Fixed bias = Fixed{1} << 30;
    return static_cast<int>(static_cast<Fixed>(static_cast<std::uint64_t>(value + bias * fixed_one) / fixed_one) -
                            bias);
}

GRIDWEND_INLINE constexpr Cell get_containing_cell(FixedPoint point) {
    return {floor_to_cell(point.x), floor_to_cell(point.y)};
}

GRIDWEND_INLINE constexpr FixedPoint get_top_left(Cell cell) { return {cell.x * fixed_one, cell.y * fixed_one}; }

/// The centre of the square of `size` by `size` cells whose top-left cell is `cell`.
GRIDWEND_INLINE constexpr FixedPoint get_footprint_centre(Cell cell, int size) {
    return get_top_left(cell) + FixedPoint{size * fixed_one / 2, size * fixed_one / 2};
}

/// `to_fine_fixed` keeps this many more fractional bits than `Fixed`.
inline constexpr int fine_bits = 8;

/// For a value from 0 to 2^16. Scaling by a power of two is exact, so no rounding mode or fused operation matters.
GRIDWEND_INLINE std::int64_t to_fine_fixed(double value) {
    const auto binary = static_cast<std::int64_t>(value * 0x1p32);
    return (binary * (fixed_one >> 9) + (std::int64_t{1} << (22 - fine_bits))) >> (23 - fine_bits);
}

/// Rounds a value from 0 to 2^16 to the nearest coordinate.
GRIDWEND_INLINE Fixed to_fixed(double value) { return (to_fine_fixed(value) + (1 << (fine_bits - 1))) >> fine_bits; }

GRIDWEND_INLINE FixedPoint to_fixed(GridPoint point) { return {to_fixed(point.x), to_fixed(point.y)}; }

/// `exact` minus `rounded`, in the unit of `to_fine_fixed`.
GRIDWEND_INLINE FixedPoint get_rounding_error(GridPoint exact, FixedPoint rounded) {
    return {to_fine_fixed(exact.x) - (rounded.x << fine_bits), to_fine_fixed(exact.y) - (rounded.y << fine_bits)};
}

/// Exact for multiples of 1/512, so points on grid lines stay on them; otherwise within 2^-32.
GRIDWEND_INLINE GridPoint to_grid_point(FixedPoint point) {
    const auto convert = [](Fixed value) GRIDWEND_INLINE_LAMBDA {
        const int cell = floor_to_cell(value);
        const auto fraction = static_cast<std::uint64_t>(value - cell * fixed_one);
        const auto binary = static_cast<std::int64_t>(((fraction << 32) + fixed_one / 2) / fixed_one);
        return static_cast<double>(cell * (std::int64_t{1} << 32) + binary) * 0x1p-32;
    };
    return {convert(point.x), convert(point.y)};
}

/// A length, in `1 / length_one` cells.
using Length = std::uint64_t;
inline constexpr Length length_one = fixed_one << fine_bits;

/// The Euclidean length of a displacement whose components are below 2^31, rounded down.
GRIDWEND_INLINE Length get_length(FixedPoint displacement) {
    const auto squared = static_cast<std::uint64_t>(get_dot_product(displacement, displacement));
    if (squared < std::uint64_t{1} << (62 - 2 * fine_bits)) return floor_sqrt(squared << (2 * fine_bits));
    const std::uint64_t root = floor_sqrt(squared);
    return (root << fine_bits) + ((squared - root * root) << fine_bits) / (2 * root + 1);
}

/// The cost of travelling `length` on terrain that costs `cell_cost` per cell.
GRIDWEND_INLINE constexpr Cost scale_cost(Cost cell_cost, Length length) {
    // In parts, because the product can exceed 64 bits.
    const Length fraction = length % length_one;
    return cell_cost * (length / length_one) + cell_cost / length_one * fraction +
           (cell_cost % length_one * fraction + length_one / 2) / length_one;
}

/// The point `distance` from `from` in the direction of `to`, rounded towards `from`. The two points differ.
inline FixedPoint move_towards(FixedPoint from, FixedPoint to, Fixed distance) {
    const FixedPoint direction = to - from;
    const auto length = static_cast<Fixed>((get_length(direction) + (1U << fine_bits) - 1) >> fine_bits);
    return from + FixedPoint{direction.x * distance / length, direction.y * distance / length};
}

/// Whether `a * b < c * d`, with 128-bit products.
inline bool is_product_less(std::uint64_t a, std::uint64_t b, std::uint64_t c, std::uint64_t d) {
    const auto get_high_word = [](std::uint64_t u, std::uint64_t v) {
        constexpr std::uint64_t low = 0xFFFFFFFF;
        const std::uint64_t middle = (u >> 32) * (v & low) + ((u & low) * (v & low) >> 32);
        return (u >> 32) * (v >> 32) + (middle >> 32) + (((u & low) * (v >> 32) + (middle & low)) >> 32);
    };
    const std::uint64_t left = get_high_word(a, b);
    const std::uint64_t right = get_high_word(c, d);
    return left != right ? left < right : a * b < c * d;
}

}  // namespace gridwend::detail
