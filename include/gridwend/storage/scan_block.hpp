// Finds where straight scans stop in a block of cells, a whole row or column at a time.
#pragma once

#include <cstddef>
#include <cstdint>

#include "../support/bitmap.hpp"
#include "../support/bits.hpp"

namespace gridwend::detail {

/// A rectangle of cells and a margin of one cell, as bit matrices. Its lines are rows until it is transposed.
class ScanBlock {
public:
    static constexpr int max_length = 55;  // With its margin, a row is within eight bytes of a bitmap.

    /// The cells of one line, from bit 1 on.
    struct Line {
        std::uint64_t open;
        std::uint64_t forward_stops;   // Of a scan towards higher bits.
        std::uint64_t backward_stops;  // Of a scan towards lower bits.
    };

    /// Reads `width` by `height` cells, each at most `max_length`, of which the first has the index `first_index`.
    GRIDWEND_INLINE ScanBlock(const Bitmap& open_cells, const Bitmap& terrain_boundaries, std::size_t first_index,
                              std::size_t row_stride, unsigned width, unsigned height)
        : side_(max_value(width, height) <= 6 ? 8 : 64) {
        std::size_t index = first_index - row_stride - 1;
        const std::size_t shift = index % 8;
        const std::uint64_t columns = (std::uint64_t{2} << width) - 1;
        for (std::size_t i = 0; i < side_; ++i) {
            open_[i] = open_cells.get_bytes(index) >> shift;
            boundaries_[i] = terrain_boundaries.get_bytes(index) >> shift & columns;
            has_boundaries_ |= boundaries_[i];
            if (i <= height) index += row_stride;
        }
    }

    /// A scan stops at a wall, at a terrain boundary, just past the end of a wall beside it, and before a diagonal gap.
    GRIDWEND_INLINE Line get_line(std::size_t line) const {
        const std::uint64_t left = open_[line];
        const std::uint64_t walls = ~open_[line + 1];
        const std::uint64_t right = open_[line + 2];
        const std::uint64_t above_wall = get_run_starts(left) | get_run_starts(right);
        const std::uint64_t below_wall = get_run_ends(left) | get_run_ends(right);
        const std::uint64_t stops = walls | boundaries_[line + 1];
        return {.open = ~walls,
                .forward_stops = stops | above_wall | (above_wall & walls) >> 1,
                .backward_stops = stops | below_wall | (below_wall & walls) << 1};
    }

    GRIDWEND_INLINE void transpose() {
        transpose_matrix(open_, side_);
        if (has_boundaries_ != 0) transpose_matrix(boundaries_, side_);
    }

private:
    /// Swaps the off-diagonal quadrants of ever smaller squares.
    GRIDWEND_NOINLINE static void transpose_matrix(std::uint64_t* lines, std::size_t side) {
        std::uint64_t mask = (std::uint64_t{1} << side / 2) - 1;
        for (std::size_t half = side / 2; half != 0; half /= 2, mask ^= mask << half) {
            for (std::uint64_t* upper = lines; upper != lines + side; upper += half) {
                for (const std::uint64_t* const end = upper + half; upper != end; ++upper) {
                    const std::uint64_t difference = (upper[0] >> half ^ upper[half]) & mask;
                    upper[half] ^= difference;
                    upper[0] ^= difference << half;
                }
            }
        }
    }

    std::uint64_t open_[64];
    std::uint64_t boundaries_[64];
    std::uint64_t has_boundaries_ = 0;
    std::size_t side_;  // A small edit uses only a corner of the matrices.
};

}  // namespace gridwend::detail
