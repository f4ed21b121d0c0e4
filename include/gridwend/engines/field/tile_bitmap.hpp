// A set of the cells of one 16x16 tile, with bit-parallel dilation and flood fill.
#pragma once

#include <cstdint>

#include "../../cell.hpp"
#include "../../support/bits.hpp"

namespace gridwend::detail {

/// Cell (x, y) is bit `16 * y + x`, so each word holds four rows.
struct TileBitmap {
    static constexpr unsigned word_count = 4;
    static constexpr std::uint64_t first_column = 0x0001000100010001;
    static constexpr std::uint64_t last_column = first_column << 15;

    std::uint64_t words[word_count] = {};

    static constexpr TileBitmap make_full() { return {{UINT64_MAX, UINT64_MAX, UINT64_MAX, UINT64_MAX}}; }
    GRIDWEND_INLINE bool is_empty() const { return (words[0] | words[1] | words[2] | words[3]) == 0; }

    /// Word `i` of the cells of `area`, which is within the tile.
    GRIDWEND_INLINE static std::uint64_t get_area_word(Area area, unsigned i) {
        const int first = 16 * area.y - 64 * static_cast<int>(i);
        return make_bit_range(area.x, area.x + area.width - 1) * first_column &
               make_bit_range(first, first + 16 * area.height - 1);
    }

    /// The cells whose byte, of 256 consecutive ones, has a bit of `mask`.
    static TileBitmap from_bytes(const std::uint8_t* bytes, std::uint8_t mask) {
        TileBitmap cells;
        for (unsigned i = 0; i < 64 * word_count; i += 8) {
            const std::uint64_t bits = pack_bytes(flag_nonzero_bytes(load_bytes(bytes + i) & mask * each_byte));
            cells.words[i / 64] |= bits << (i % 64);
        }
        return cells;
    }

    /// Word `i` of the set after each cell has added its neighbours above and below.
    GRIDWEND_INLINE std::uint64_t dilate_vertically(unsigned i) const {
        return words[i] | words[i] << 16 | words[i] >> 16 | (i > 0 ? words[i - 1] >> 48 : 0) |
               (i + 1 < word_count ? words[i + 1] << 48 : 0);
    }

    GRIDWEND_INLINE static std::uint64_t dilate_horizontally(std::uint64_t word) {
        return word | (word << 1 & ~first_column) | (word >> 1 & ~last_column);
    }

    /// Word `i` of the cells on the tile's edges.
    static constexpr std::uint64_t get_perimeter(unsigned i) {
        constexpr std::uint64_t row = 0xFFFF;
        return first_column | last_column | (i == 0 ? row : 0) | (i + 1 == word_count ? row << 48 : 0);
    }

    /// The cells of this set that straight steps within it connect to `cell`, which is one of them.
    TileBitmap find_component(unsigned cell) const {
        TileBitmap component;
        component.words[cell / 64] = std::uint64_t{1} << (cell % 64);
        for (std::uint64_t added = 1; added != 0;) {
            added = 0;
            const auto grow_word = [&](unsigned i) GRIDWEND_INLINE_LAMBDA {
                const std::uint64_t word = dilate_horizontally(component.dilate_vertically(i) & words[i]) & words[i];
                added |= word ^ component.words[i];
                component.words[i] = word;
            };
            grow_word(0), grow_word(1), grow_word(2), grow_word(3);
        }
        return component;
    }
};

}  // namespace gridwend::detail
