// For every straight scan on the map: where it stops, and whether that stop is a jump point or a wall.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>

#include "../support/bitmap.hpp"
#include "../support/bits.hpp"

namespace gridwend::detail {

/// Positions are those of a ScanOrder, so every scan counts up. Every line ends in a wall.
class JumpPointBitmap {
public:
    explicit JumpPointBitmap(std::pmr::memory_resource* memory) : stops_(memory), has_jump_point_(memory) {}

    /// Makes every position a wall.
    void reset(std::size_t position_count) {
        stops_.reset(position_count, true);
        has_jump_point_.reset(position_count, false);
        jump_point_count_.value = 0;
    }

    /// The number of cells that a scan passes from `position` on, before its stop.
    GRIDWEND_INLINE std::size_t get_stop_distance(std::size_t position) const {
        const std::uint64_t ahead = stops_.get_bytes(position) >> (position % 8);
        return GRIDWEND_UNLIKELY(ahead == 0) ? find_stop_from_word(position / 64 + 1) - position
                                             : find_lowest_bit(ahead);
    }

    GRIDWEND_INLINE void prefetch_stops(std::size_t position) const { GRIDWEND_PREFETCH(stops_.data() + position / 8); }

    GRIDWEND_INLINE bool is_stop(std::size_t position) const { return stops_.test(position); }

    /// Set where the first stop at or after the position is an open cell.
    GRIDWEND_INLINE const Bitmap& has_jump_point() const { return has_jump_point_; }

    /// The number of stops that are open cells, over all four directions.
    std::size_t get_jump_point_count() const { return jump_point_count_.value; }

    /// Which of the 64 positions from `position` on are such stops.
    std::uint64_t get_jump_point_window(std::size_t position) const {
        return stops_.get_window(position) & has_jump_point_.get_window(position);
    }

    /// Which of the 64 positions from `position` on are open cells.
    std::uint64_t get_open_window(std::size_t position) const {
        return ~stops_.get_window(position) | has_jump_point_.get_window(position);
    }

    /// The same for at least 57 positions, which is faster.
    GRIDWEND_INLINE std::uint64_t get_open_bytes(std::size_t position) const {
        return (~stops_.get_bytes(position) | has_jump_point_.get_bytes(position)) >> (position % 8);
    }

    /// Whether the `count` positions from `position` on are all open cells.
    GRIDWEND_INLINE bool are_open(std::size_t position, std::size_t count) const {
        for (;; position += 56, count -= 56) {
            const std::size_t open_count = find_lowest_bit(~get_open_bytes(position) | std::uint64_t{1} << 56);
            if (open_count >= count) return true;
            if (open_count < 56) return false;
        }
    }

    /// Rewrites the positions from `position` on that are in `mask`, a run of up to 56 low bits.
    GRIDWEND_NOINLINE void write(std::size_t position, std::uint64_t stops, std::uint64_t open, std::uint64_t mask) {
        const std::size_t shift = position % 8;
        const std::uint64_t old_stops = stops_.get_bytes(position);
        const std::uint64_t old_flags = has_jump_point_.get_bytes(position);
        const std::uint64_t written = mask << shift;
        const std::uint64_t new_stops = (old_stops & ~written) | (stops << shift & written);
        const std::uint64_t old_jump_points = old_stops & old_flags;
        const std::uint64_t jump_points = (old_jump_points & ~written) | ((stops & open) << shift & written);
        if (jump_points != old_jump_points) {
            jump_point_count_.value += count_bits(jump_points);
            if (old_jump_points != 0) jump_point_count_.value -= count_bits(old_jump_points);
        } else if (new_stops == old_stops) {
            return;
        }
        // The highest bit is never written, so its flag stands for the positions beyond it.
        const std::uint64_t flags = propagate_down(jump_points | old_flags >> 63 << 63, ~new_stops);
        if (((flags ^ old_flags) & 1U) != 0) invert_flags_before(position - shift);
        stops_.set_bytes(position, new_stops);
        has_jump_point_.set_bytes(position, flags);
    }

    std::size_t bytes_used() const { return stops_.bytes_used() + has_jump_point_.bytes_used(); }

private:
    /// Inverts `has_jump_point` between the previous stop and `position`.
    GRIDWEND_INLINE void invert_flags_before(std::size_t position) {
        std::uint64_t before = (std::uint64_t{1} << position % 64) - 1;
        for (std::size_t index = position / 64;; --index, before = ~std::uint64_t{0}) {
            const std::uint64_t stops = stops_.get_word(index) & before;
            const std::uint64_t after_stop =
                stops == 0 ? before : before & ~(~std::uint64_t{0} >> std::countl_zero(stops));
            has_jump_point_.set_word(index, has_jump_point_.get_word(index) ^ after_stop);
            if (stops != 0) return;
        }
    }

    GRIDWEND_INLINE std::size_t find_stop_from_word(std::size_t index) const {
        while (stops_.get_word(index) == 0) ++index;
        return index * 64 + find_lowest_bit(stops_.get_word(index));
    }

    Bitmap stops_;
    Bitmap has_jump_point_;
    ResetOnMove<std::size_t> jump_point_count_;
};

}  // namespace gridwend::detail
