// Finds small dead ends beside a row or a column, which a straight scan may pass without a jump point. They are a
// local form of the swamps of Pochter et al., "Search Space Reduction Using Swamp Hierarchies" (2010).
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

#include "../support/bits.hpp"
#include "grid_layout.hpp"
#include "jump_point_bitmap.hpp"

namespace gridwend::detail {

/// A dead end is an area beside a line of cells that touches one run of that line, and no other open cell. A path
/// through it returns to that run, so on uniform terrain it is no shorter than the run. Its entrance is its first line.
///
/// A finder reads one word of each row or of each column, and tests all of a word's runs at once. That limits it to
/// dead ends that never widen. `side` is 1 towards higher lines, and -1 towards lower ones.
class DeadEndFinder {
public:
    /// The limits on a dead end's size keep the effect of an edit local.
    static constexpr int max_depth = 12;
    static constexpr int max_width = 8;
    /// A word has this many cells on either side of the `max_length` cells for which its results hold.
    static constexpr int margin = max_width + 1;
    static constexpr int max_length = 57 - 2 * margin;

    /// The lines are rows for `east` and columns for `south`. `first` is a coordinate along them.
    GRIDWEND_NOINLINE DeadEndFinder(const GridLayout& layout, const JumpPointBitmap& stops, unsigned direction,
                                    int first)
        : stops_(stops),
          stride_(direction == east ? layout.row_stride : layout.column_stride),
          first_bit_(min_value(first + 1, margin)),
          origin_(static_cast<int>(layout.get_position(direction, 0, 0)) + first - first_bit_),
          line_mask_(~std::uint64_t{0} >> max_value(65 - stride_ + first - first_bit_, 0)) {}

    /// The bit of the coordinate `first` in each word.
    GRIDWEND_INLINE int get_first_bit() const { return first_bit_; }

    /// The position of the lowest bit of the word of `line`.
    GRIDWEND_INLINE std::size_t get_position(int line) const { return static_cast<unsigned>(origin_ + line * stride_); }

    GRIDWEND_INLINE std::uint64_t get_open_cells(int line) const {
        return stops_.get_open_bytes(get_position(line)) & line_mask_;
    }

    /// The runs of `open` that are at most `max_width` long.
    GRIDWEND_INLINE static std::uint64_t select_short_runs(std::uint64_t open) {
        std::uint64_t is_near_wall = ~open >> 1;
        GRIDWEND_UNROLL
        for (int width = 1; width < max_width; width *= 2)
            is_near_wall |= is_near_wall >> min_value(width, max_width - width);
        return open & ~(open + (get_run_starts(open) & is_near_wall));
    }

    GRIDWEND_NOINLINE std::uint64_t find_short_runs(int line) const { return select_short_runs(get_open_cells(line)); }

    /// Those of `runs`, in `line`, beyond which the open cells on `side` never widen, and end within `max_depth`. It
    /// drops each run that has a bit in `leaks`.
    GRIDWEND_NOINLINE std::uint64_t select_closed_runs(int line, int side, std::uint64_t runs,
                                                       std::uint64_t leaks) const {
        std::uint64_t cells = runs;
        for (int depth = 1;; ++depth) {
            if (leaks != 0) runs &= ~fill_runs(leaks, runs);
            cells &= runs;
            if (cells == 0) return runs;
            const std::uint64_t open = get_open_cells(line + depth * side);
            const std::uint64_t outside = open & ~cells;
            cells &= open;
            leaks = depth == max_depth ? cells : cells & (outside << 1 | outside >> 1);
        }
    }

    /// `beside`, which is the line on the `side` of `line`, less the entrances of dead ends. `open` is `line`.
    GRIDWEND_NOINLINE std::uint64_t close_entrances(int line, int side, std::uint64_t open,
                                                    std::uint64_t beside) const {
        const std::uint64_t runs = select_short_runs(beside);
        if ((runs & open) == 0) return beside;
        // A carry from the start of a run ends on its first contact with the line.
        const std::uint64_t contacts = runs & open;
        const std::uint64_t first_contacts = (runs & ~contacts) + get_run_starts(runs);
        return beside ^ select_closed_runs(line + side, side, runs, get_run_starts(contacts) & ~first_contacts);
    }

private:
    const JumpPointBitmap& stops_;
    int stride_;
    int first_bit_;
    int origin_;
    std::uint64_t line_mask_;  // Near the end of a line, the rest of the word is of the next line.
};

/// False if the open cell (x, y) is in no dead end.
GRIDWEND_NOINLINE inline bool may_be_in_dead_end(const GridLayout& layout, const JumpPointBitmap& stops, int x, int y) {
    for (unsigned direction = east; direction <= south; ++direction, std::swap(x, y)) {
        const DeadEndFinder finder(layout, stops, direction, x);
        const std::uint64_t runs = finder.find_short_runs(y);
        const std::uint64_t cell = std::uint64_t{1} << finder.get_first_bit();
        for (int side = -1; side <= 1 && (runs & cell) != 0; side += 2) {
            if ((finder.select_closed_runs(y, side, runs, 0) & cell) != 0) return true;
        }
    }
    return false;
}

}  // namespace gridwend::detail
