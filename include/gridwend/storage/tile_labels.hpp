// Connected-component labelling of one tile of 64x64 cells, a run of open cells at a time (He, Chao and Suzuki, 2008).
#pragma once

#include <concepts>
#include <cstdint>
#include <utility>

#include "../support/bits.hpp"
#include "../support/directions.hpp"

namespace gridwend::detail {

/// Union-find in which a parent's index is never above its child's.
template <std::unsigned_integral Index>
GRIDWEND_INLINE Index find_root(Index* parents, Index item) {
    while (parents[item] != item) item = parents[item] = parents[parents[item]];
    return item;
}

template <std::unsigned_integral Index>
GRIDWEND_INLINE Index unite_sets(Index* parents, Index a, Index b) {
    a = find_root(parents, a);
    b = find_root(parents, b);
    return parents[max_value(a, b)] = min_value(a, b);
}

/// Replaces each parent by the number of its set, and returns the number of sets.
template <std::unsigned_integral Index>
Index number_sets(Index* parents, Index count) {
    Index set_count = 0;
    for (Index i = 0; i < count; ++i) parents[i] = parents[i] == i ? set_count++ : parents[parents[i]];
    return set_count;
}

/// Which diagonal neighbours are connected. Straight ones always are. On hexes it depends on a cell's parity.
struct DiagonalAdjacency {
    std::uint8_t directions[2][2];  // By the parities of y and x.

    /// The cells of row `y` that have the direction.
    GRIDWEND_INLINE std::uint64_t get_row_mask(int y, unsigned direction) const {
        return interleave(directions[y & 1][0], directions[y & 1][1], direction);
    }

    GRIDWEND_INLINE std::uint64_t get_column_mask(int x, unsigned direction) const {
        return interleave(directions[0][x & 1], directions[1][x & 1], direction);
    }

private:
    GRIDWEND_INLINE static std::uint64_t interleave(unsigned even, unsigned odd, unsigned direction) {
        return ((even >> direction & 1U) | (odd >> direction & 1U) << 1) * (0x55 * each_byte);
    }
};

struct TileLabels {
    static constexpr int tile_size = 64;
    static constexpr unsigned max_run_count = tile_size * tile_size / 2;

    std::uint64_t rows[tile_size];  // The open cells: the input of `label_runs`.
    std::uint64_t first_column;
    std::uint64_t last_column;
    std::uint16_t first_runs[tile_size];           // For each row. A row that equals the one above shares its runs.
    std::uint16_t component_sizes[max_run_count];  // For each local component.
    std::uint16_t run_components[max_run_count];

    /// The local component of an open cell.
    GRIDWEND_INLINE std::uint16_t get_component(unsigned x, unsigned y) const {
        return run_components[first_runs[y] + count_bits(get_run_starts(rows[y]) << (63 - x)) - 1];
    }

    /// Returns the number of local components.
    std::uint16_t label_runs(int width, int height, const DiagonalAdjacency& adjacency) {
        struct CellRun {
            std::uint64_t cells;
            std::uint16_t length;
            std::uint16_t top;
        } runs[max_run_count + 1];
        std::uint16_t parents[max_run_count];
        std::uint16_t areas[max_run_count];
        std::uint16_t label_count = 0;
        unsigned first_run = 0;  // The runs of the latest distinct row are from here to `run_count`.
        unsigned run_count = 0;
        const auto add_areas = [&](int y) GRIDWEND_INLINE_LAMBDA {
            for (unsigned run = first_run; run < run_count; ++run) {
                std::uint16_t& area = areas[run_components[run]];
                area = static_cast<std::uint16_t>(area + runs[run].length * (y - runs[run].top));
            }
        };

        std::uint64_t above = 0, left_cells = 0, right_cells = 0;
        for (int y = 0; y < height; ++y) {
            const std::uint64_t row = rows[y];
            left_cells |= (row & 1U) << y;
            right_cells |= (row >> (width - 1)) << y;
            if (row != above) {
                add_areas(y);
                const std::uint64_t north_east_cells = adjacency.get_row_mask(y, north_east);
                const std::uint64_t north_west_cells = adjacency.get_row_mask(y, north_west);
                unsigned upper_run = std::exchange(first_run, run_count);
                for (std::uint64_t rest = row; rest != 0; ++run_count) {
                    const std::uint64_t carried = rest + (rest & (~rest + 1));
                    const std::uint64_t cells = rest & ~carried;
                    const unsigned length = (carried == 0 ? 64 : find_lowest_bit(carried)) - find_lowest_bit(rest);
                    rest &= carried;
                    runs[run_count] = {cells, static_cast<std::uint16_t>(length), static_cast<std::uint16_t>(y)};
                    std::uint16_t& label = run_components[run_count];
                    std::uint64_t adjacent =
                        above & (cells | (cells & north_east_cells) << 1 | (cells & north_west_cells) >> 1);
                    if (adjacent == 0) {
                        areas[label_count] = 0;
                        label = parents[label_count] = label_count;
                        ++label_count;
                        continue;
                    }
                    while ((runs[upper_run].cells & adjacent) == 0) ++upper_run;
                    label = run_components[upper_run];
                    while ((adjacent &= ~runs[upper_run].cells) != 0)
                        label = unite_sets(parents, label, run_components[++upper_run]);
                }
                above = row;
            }
            first_runs[y] = static_cast<std::uint16_t>(first_run);
        }
        add_areas(height);

        first_column = left_cells;
        last_column = right_cells;
        const std::uint16_t component_count = number_sets(parents, label_count);
        for (unsigned i = 0; i < component_count; ++i) component_sizes[i] = 0;
        for (unsigned i = 0; i < label_count; ++i)
            component_sizes[parents[i]] = static_cast<std::uint16_t>(component_sizes[parents[i]] + areas[i]);
        for (unsigned run = 0; run < run_count; ++run) run_components[run] = parents[run_components[run]];
        return component_count;
    }
};

}  // namespace gridwend::detail
