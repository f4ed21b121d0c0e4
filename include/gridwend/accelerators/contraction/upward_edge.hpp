// The edges of a contraction hierarchy, and the arithmetic of their weights.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>

#include "../../support/bits.hpp"

namespace gridwend::detail::contraction {

/// A weight is a cost divided by the greatest common divisor of the edge costs. 32 bits are faster and smaller, and
/// suffice for most maps.
template <class T>
concept EdgeWeight = std::same_as<T, std::uint32_t> || std::same_as<T, std::uint64_t>;

/// The sum of two does not overflow, and is less than `infinite_cost`.
template <EdgeWeight Weight>
inline constexpr Weight infinite_weight = ~Weight{0} >> (sizeof(Weight) == 4 ? 1 : 3);

/// A build fails on any larger finite weight, so that no sum of two finite weights reaches `infinite_weight`.
template <EdgeWeight Weight>
inline constexpr Weight max_weight = infinite_weight<Weight> / 2;

/// A step costs the cell that it enters, so an edge has a weight in each direction. These index them.
inline constexpr unsigned forward = 0;
inline constexpr unsigned backward = 1;

template <EdgeWeight Weight>
struct UpwardEdge {
    std::uint32_t head;
    Weight weights[2];  // One may be `infinite_weight`.
};

/// The distances from, or to, several nodes at once, which compilers keep in vector registers.
template <EdgeWeight Weight>
struct DistanceLanes {
    static constexpr std::uint32_t count = 8;
    static constexpr Weight infinite = infinite_weight<Weight>;

    Weight distances[count] = {infinite, infinite, infinite, infinite, infinite, infinite, infinite, infinite};

    GRIDWEND_INLINE void relax(const DistanceLanes& from, Weight weight) {
        for (std::size_t i = 0; i < count; ++i) distances[i] = min_value(distances[i], from.distances[i] + weight);
    }
};

}  // namespace gridwend::detail::contraction
