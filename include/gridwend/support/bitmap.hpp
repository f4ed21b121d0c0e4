// A bit array with unaligned word reads.
#pragma once

#include <cstddef>
#include <cstdint>

#include "bits.hpp"
#include "buffer.hpp"

namespace gridwend::detail {

class Bitmap {
public:
    explicit Bitmap(std::pmr::memory_resource* memory) : bytes_(memory) {}

    /// Adds padding for a read that starts at the last bit.
    void reset(std::size_t bit_count, bool value) { bytes_.fill_bytes((bit_count / 64 + 3) * 8, value ? 0xFF : 0); }

    GRIDWEND_INLINE bool test(std::size_t position) const { return ((get_byte(position) >> (position % 8)) & 1U) != 0; }

    /// The aligned eight bits that contain `position`.
    GRIDWEND_INLINE unsigned get_byte(std::size_t position) const { return bytes_[position / 8]; }
    GRIDWEND_INLINE void set_byte(std::size_t position, unsigned bits) {
        bytes_[position / 8] = static_cast<std::uint8_t>(bits);
    }

    /// The eight bytes that start with the one that contains `position`.
    GRIDWEND_INLINE std::uint64_t get_bytes(std::size_t position) const { return load_bytes(data() + position / 8); }
    GRIDWEND_INLINE void set_bytes(std::size_t position, std::uint64_t bits) {
        store_bytes(bytes_.data() + position / 8, bits);
    }

    GRIDWEND_INLINE std::uint64_t get_word(std::size_t index) const { return load_bytes(data() + index * 8); }
    GRIDWEND_INLINE void set_word(std::size_t index, std::uint64_t bits) {
        store_bytes(bytes_.data() + index * 8, bits);
    }

    /// The 64 bits that start at `position`.
    GRIDWEND_INLINE std::uint64_t get_window(std::size_t position) const {
        const std::uint8_t* first = data() + position / 8;
        return (load_bytes(first) >> (position % 8)) | ((std::uint64_t{first[8]} << 56) << (8 - position % 8));
    }

    GRIDWEND_INLINE const std::uint8_t* data() const { return bytes_.data(); }
    std::size_t bytes_used() const { return bytes_.bytes_used(); }

private:
    Buffer<std::uint8_t> bytes_;
};

}  // namespace gridwend::detail
