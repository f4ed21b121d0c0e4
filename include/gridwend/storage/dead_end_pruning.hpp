// Derives the jump points that remain once dead ends count as walls.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

#include "dead_ends.hpp"

namespace gridwend::detail {

/// An inclusive range of coordinates.
struct Interval {
    int first;
    int last;
};

/// How many lines on the `side` of `line` an edit of `cells` affects: the first, and each that a short run leads from.
GRIDWEND_NOINLINE inline int count_affected_lines(const DeadEndFinder& finder, Interval cells, int line, int side) {
    const int width = cells.last - cells.first + 1;
    if (width > DeadEndFinder::max_length) return DeadEndFinder::max_depth + 1;
    std::uint64_t near_edit = ((std::uint64_t{4} << width) - 1) << (finder.get_first_bit() - 1);
    int count = 1;
    for (; count <= DeadEndFinder::max_depth; ++count) {
        near_edit &= finder.find_short_runs(line + count * side);
        if (near_edit == 0) break;
    }
    return count;
}

/// Rewrites `pruned` in each of `lines`, from `first` to `last` or for `max_length` cells. A pruned scan stops at a
/// wall, and just past the end of a wall beside it unless a dead end opens there.
GRIDWEND_INLINE void prune_block(const GridLayout& layout, const JumpPointBitmap& stops, unsigned direction, int first,
                                 int last, Interval lines, JumpPointBitmap& pruned) {
    const DeadEndFinder finder(layout, stops, direction, first);
    const int first_bit = finder.get_first_bit();
    const int length = min_value(last - first + 1, DeadEndFinder::max_length);
    const std::uint64_t mask = (std::uint64_t{1} << length) - 1;
    std::uint64_t open = finder.get_open_cells(lines.first - 1);
    std::uint64_t next = finder.get_open_cells(lines.first);
    for (int line = lines.first; line <= lines.last; ++line) {
        const std::uint64_t previous = std::exchange(open, next);
        next = finder.get_open_cells(line + 1);
        const std::uint64_t left = finder.close_entrances(line, -1, open, previous);
        const std::uint64_t right = finder.close_entrances(line, 1, open, next);
        const std::uint64_t forward_stops = ~open | get_run_starts(left) | get_run_starts(right);
        const std::uint64_t backward_stops = ~open | get_run_ends(left) | get_run_ends(right);
        const std::size_t position = finder.get_position(line) + static_cast<unsigned>(first_bit);
        const std::size_t opposite =
            layout.get_opposite_position(direction, position + static_cast<unsigned>(length - 1));
        pruned.write(position, forward_stops >> first_bit, open >> first_bit, mask);
        pruned.write(opposite, reverse_bits(backward_stops) >> (64 - length - first_bit),
                     stops.get_open_bytes(opposite), mask);
    }
}

/// Updates `pruned`, in `direction` and its opposite, after an edit of `cells` in each of `lines`. `stops` is current.
GRIDWEND_NOINLINE inline void prune_dead_ends(const GridLayout& layout, const JumpPointBitmap& stops,
                                              unsigned direction, Interval cells, Interval lines,
                                              JumpPointBitmap& pruned) {
    const DeadEndFinder at_edit(layout, stops, direction, cells.first);
    lines = {max_value(lines.first - count_affected_lines(at_edit, cells, lines.first, -1), 0),
             min_value(lines.last + count_affected_lines(at_edit, cells, lines.last, 1),
                       (direction == east ? layout.height : layout.width) - 1)};
    cells = {max_value(cells.first - DeadEndFinder::max_width, 0),
             min_value(cells.last + DeadEndFinder::max_width, (direction == east ? layout.width : layout.height) - 1)};
    constexpr int band_height = 64;  // A band of a large map stays in the cache.
    for (int line = lines.first; line <= lines.last; line += band_height) {
        for (int first = cells.first; first <= cells.last; first += DeadEndFinder::max_length)
            prune_block(layout, stops, direction, first, cells.last,
                        {line, min_value(line + band_height - 1, lines.last)}, pruned);
    }
}

}  // namespace gridwend::detail
