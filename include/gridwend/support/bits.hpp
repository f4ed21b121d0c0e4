// Bit operations and integer arithmetic.
#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>

#include "compiler.hpp"

namespace gridwend::detail {

// std::min and std::max are macros after windows.h.
template <class T>
GRIDWEND_INLINE constexpr T min_value(T a, T b) {
    return b < a ? b : a;
}

template <class T>
GRIDWEND_INLINE constexpr T max_value(T a, T b) {
    return a < b ? b : a;
}

GRIDWEND_INLINE constexpr int abs_value(int value) { return value < 0 ? -value : value; }

GRIDWEND_INLINE constexpr int sign(int value) { return static_cast<int>(value > 0) - static_cast<int>(value < 0); }

inline constexpr std::uint64_t each_byte = 0x0101010101010101;

/// Population count. Without -march, std::popcount is a library call.
GRIDWEND_INLINE constexpr unsigned count_bits(std::uint64_t bits) {
    bits -= (bits >> 1) & (0x55 * each_byte);
    bits = (bits & (0x33 * each_byte)) + ((bits >> 2) & (0x33 * each_byte));
    return static_cast<unsigned>((((bits + (bits >> 4)) & (0x0F * each_byte)) * each_byte) >> 56);
}

/// The position of the lowest set bit. `bits` must not be 0.
GRIDWEND_INLINE constexpr unsigned find_lowest_bit(std::uint64_t bits) {
#if defined(__GNUC__)
    // Unlike std::countr_zero it has no test for 0, and is not a call in an unoptimised build.
    return static_cast<unsigned>(__builtin_ctzll(bits));
#else
    return static_cast<unsigned>(std::countr_zero(bits));
#endif
}

/// The bits from `first` to `last`, clipped to the word. Empty if `last` is below `first`.
GRIDWEND_INLINE constexpr std::uint64_t make_bit_range(int first, int last) {
    if (first > 63 || last < 0) return 0;
    return ~std::uint64_t{0} << max_value(first, 0) & ~std::uint64_t{0} >> (63 - min_value(last, 63));
}

/// Loads eight bytes as a little-endian word.
GRIDWEND_INLINE std::uint64_t load_bytes(const std::uint8_t* bytes) {
    std::uint64_t word = 0;
    std::memcpy(&word, bytes, sizeof word);
    return std::endian::native == std::endian::big ? std::byteswap(word) : word;
}

GRIDWEND_INLINE void store_bytes(std::uint8_t* bytes, std::uint64_t word) {
    if constexpr (std::endian::native == std::endian::big) word = std::byteswap(word);
    std::memcpy(bytes, &word, sizeof word);
}

/// 1 in each byte that is not zero, and 0 in the others.
GRIDWEND_INLINE constexpr std::uint64_t flag_nonzero_bytes(std::uint64_t word) {
    constexpr std::uint64_t low_bits = 0x7F * each_byte;
    return ((((word & low_bits) + low_bits) | word) >> 7) & each_byte;
}

/// Packs eight bytes, each 0 or 1, into eight bits.
GRIDWEND_INLINE constexpr unsigned pack_bytes(std::uint64_t flags) {
    return static_cast<unsigned>((flags * 0x0102040810204080) >> 56);
}

GRIDWEND_INLINE constexpr std::uint64_t reverse_bits(std::uint64_t bits) {
    bits = (bits & 0x55 * each_byte) << 1 | (bits >> 1 & 0x55 * each_byte);
    bits = (bits & 0x33 * each_byte) << 2 | (bits >> 2 & 0x33 * each_byte);
    return std::byteswap((bits & 0x0F * each_byte) << 4 | (bits >> 4 & 0x0F * each_byte));
}

/// The lowest bit of each run of set bits.
GRIDWEND_INLINE constexpr std::uint64_t get_run_starts(std::uint64_t bits) { return bits & ~(bits << 1); }

/// The highest bit of each run of set bits.
GRIDWEND_INLINE constexpr std::uint64_t get_run_ends(std::uint64_t bits) { return bits & ~(bits >> 1); }

/// Copies each set bit into the contiguous run of `passable` bits below it.
GRIDWEND_INLINE std::uint64_t propagate_down(std::uint64_t bits, std::uint64_t passable) {
    if (bits == 0) return 0;
    GRIDWEND_UNROLL
    for (unsigned round = 0; round < 6; ++round) {
        const unsigned distance = 1U << round;
        bits |= passable & bits >> distance;
        passable &= passable >> distance;
    }
    return bits;
}

/// The contiguous runs of `passable` that contain a bit of `seeds`, which is a subset of it.
GRIDWEND_INLINE std::uint64_t fill_runs(std::uint64_t seeds, std::uint64_t passable) {
    return propagate_down(seeds, passable) | (((passable + seeds) ^ passable) & passable);
}

/// The square root, rounded down, of a value below 2^63. Exact in every floating-point mode.
GRIDWEND_NOINLINE inline std::uint64_t floor_sqrt(std::uint64_t value) {
    auto root = static_cast<std::uint64_t>(std::sqrt(static_cast<double>(value)));
    while (root * root > value) --root;
    while ((root + 1) * (root + 1) <= value) ++root;
    return root;
}

GRIDWEND_INLINE constexpr std::uint64_t to_bits(double value) { return std::bit_cast<std::uint64_t>(value); }

inline constexpr std::uint64_t infinity_bits = 0x7FF0000000000000;

// These two read the bits because -ffast-math lets the compiler assume that no value is NaN or infinite.

/// Whether `value` is infinity or DBL_MAX.
GRIDWEND_INLINE bool is_unbounded(double value) { return infinity_bits - to_bits(value) <= 1; }

/// Whether low <= value <= high, for bounds that are not negative. False for NaN.
GRIDWEND_INLINE bool is_between(double value, double low, double high) {
    constexpr std::uint64_t negative_zero = std::uint64_t{1} << 63;
    const std::uint64_t bits = to_bits(value) == negative_zero ? 0 : to_bits(value);
    return bits >= to_bits(low) && bits <= to_bits(high);
}

}  // namespace gridwend::detail
