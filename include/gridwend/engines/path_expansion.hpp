// Expands a path that is known as straight runs into every cell.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <initializer_list>

#include "../cell.hpp"
#include "../support/buffer.hpp"
#include "canonical_ordering.hpp"

namespace gridwend::detail {

/// Writes whole batches of cells, even beyond the end of a run, which saves a mispredicted branch on most runs.
class RunWriter {
public:
    /// The runs and single cells must add up to at most `max_step_count`.
    GRIDWEND_INLINE RunWriter(Buffer<Cell>& cells, Cell start, std::size_t max_step_count)
        : cells_(cells), position_(to_word(start)) {
        cells.clear();
        cells.resize(max_step_count + 1 + batch_size);
        last_ = cells.data();
        *last_ = start;
    }

    GRIDWEND_INLINE void write(Run run) {
        Cell* out = last_ + 1;
        last_ += run.step_count;
        // A cell as one word moves by one addition. A borrow between its halves cancels out in any cell on the grid.
        const std::uint64_t step =
            to_word({1, 0}) * static_cast<std::uint64_t>(std::int64_t{direction_x[run.direction]}) +
            to_word({0, 1}) * static_cast<std::uint64_t>(std::int64_t{direction_y[run.direction]});
        std::uint64_t pair[2] = {position_ + step, position_ + 2 * step};
        position_ += step * static_cast<unsigned>(run.step_count);
        do {
            GRIDWEND_UNROLL
            for (std::size_t i = 0; i < batch_size; i += 2, out += 2) {
                std::memcpy(out, pair, sizeof pair);
                pair[0] += 2 * step, pair[1] += 2 * step;
            }
        } while (out <= last_);
    }

    GRIDWEND_INLINE void write(Run first, Run second) {
        write(first);
        write(second);
    }

    /// One step across a seam or through a portal.
    GRIDWEND_INLINE void write(Cell cell) {
        *++last_ = cell;
        position_ = to_word(cell);
    }

    GRIDWEND_INLINE void finish() { cells_.resize(static_cast<std::size_t>(last_ - cells_.data()) + 1); }

private:
    static constexpr std::size_t batch_size = 8;

    GRIDWEND_INLINE static std::uint64_t to_word(Cell cell) { return std::bit_cast<std::uint64_t>(cell); }

    Buffer<Cell>& cells_;
    std::uint64_t position_;
    Cell* last_;
};

GRIDWEND_INLINE void write_runs(Cell start, Run first, Run second, Buffer<Cell>& cells) {
    RunWriter writer(cells, start, static_cast<std::size_t>(first.step_count + second.step_count));
    for (const Run run : {first, second}) writer.write(run);
    writer.finish();
}

}  // namespace gridwend::detail
