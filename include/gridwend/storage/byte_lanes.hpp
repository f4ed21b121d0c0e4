// The widest group of bytes that the target processes at once: a vector register, or else a word.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "../support/bits.hpp"

namespace gridwend::detail {

#if defined(__GNUC__) && (defined(__SSE2__) || defined(__ARM_NEON) || defined(__wasm_simd128__))
using ByteLanes [[gnu::vector_size(16)]] = std::uint8_t;

/// 1 in each byte that is zero, and 0 in the others.
GRIDWEND_INLINE ByteLanes flag_zero_lanes(ByteLanes lanes) { return ByteLanes(lanes == 0) & 1; }

/// The bytes of `lanes` that differ from those of `other`, and 0 in place of the rest.
GRIDWEND_INLINE ByteLanes select_different_lanes(ByteLanes lanes, ByteLanes other) {
    return ~ByteLanes(lanes == other) & lanes;
}
#else
using ByteLanes = std::uint64_t;

GRIDWEND_INLINE ByteLanes flag_zero_lanes(ByteLanes lanes) { return flag_nonzero_bytes(lanes) ^ each_byte; }

GRIDWEND_INLINE ByteLanes select_different_lanes(ByteLanes lanes, ByteLanes other) {
    return flag_nonzero_bytes(lanes ^ other) * 0xFF & lanes;
}
#endif

GRIDWEND_INLINE ByteLanes load_lanes(const std::uint8_t* bytes) {
    ByteLanes lanes{};
    std::memcpy(&lanes, bytes, sizeof lanes);
    return lanes;
}

/// The eight bytes from `offset` on, as a little-endian word.
GRIDWEND_INLINE std::uint64_t get_lane_word(const ByteLanes& lanes, std::size_t offset) {
    return load_bytes(reinterpret_cast<const std::uint8_t*>(&lanes) + offset);
}

}  // namespace gridwend::detail
