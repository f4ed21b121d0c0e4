// The steps of each edge and shortcut, so that unpacking a path needs no recursion.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

#include "../../cell.hpp"
#include "../../support/buffer.hpp"
#include "../../support/directions.hpp"

namespace gridwend::detail::contraction {

/// The offset of a path's first step.
using EdgePathId = std::uint32_t;

/// A path is a string of directions that ends with `no_direction`. A step across a seam or through a portal is the
/// target cell in ten base-128 digits, each with its high bit set.
class EdgePathStore {
public:
    explicit EdgePathStore(std::pmr::memory_resource* memory) : bytes_(memory) {
        for (std::uint8_t direction = 0; direction < 8; ++direction) {
            bytes_.push_back(direction);
            bytes_.push_back(no_direction);
        }
    }

    static EdgePathId get_adjacent_step(unsigned direction) { return 2 * direction; }

    EdgePathId add_remote_step(Cell target) {
        const auto id = static_cast<EdgePathId>(bytes_.size());
        for (unsigned i = 0; i < remote_step_size; ++i)
            bytes_.push_back(static_cast<std::uint8_t>(std::bit_cast<std::uint64_t>(target) >> 7 * i | 0x80U));
        bytes_.push_back(no_direction);
        return id;
    }

    EdgePathId concatenate(EdgePathId first, EdgePathId second) {
        const auto id = static_cast<EdgePathId>(bytes_.size());
        for (EdgePathId i = first; bytes_[i] != no_direction; ++i) bytes_.push_back(bytes_[i]);
        for (EdgePathId i = second; bytes_[i] != no_direction; ++i) bytes_.push_back(bytes_[i]);
        bytes_.push_back(no_direction);
        return id;
    }

    /// Appends the cells of each path in turn, from the last of `cells`.
    void unpack_paths(const Buffer<EdgePathId>& ids, Buffer<Cell>& cells) const {
        // The position is one word and the pointers are local, so that a step is one addition and one store.
        auto position = std::bit_cast<std::uint64_t>(cells.back());
        Cell* output = cells.end();
        Cell* end = output;
        for (const EdgePathId id : ids) {
            for (const std::uint8_t* step = &bytes_[id]; *step != no_direction;) {
                if (GRIDWEND_UNLIKELY(output == end)) {
                    output = grow_to_capacity(cells);
                    end = cells.end();
                }
                if (GRIDWEND_UNLIKELY(*step > no_direction)) {
                    position = std::bit_cast<std::uint64_t>(read_remote_step(step));
                    step += remote_step_size;
                } else {
                    position += step_offsets[*step++];
                }
                *output++ = std::bit_cast<Cell>(position);
            }
        }
        cells.resize(static_cast<std::size_t>(output - cells.data()));
    }

    std::size_t size() const { return bytes_.size(); }
    void shrink_to_fit() { bytes_.shrink_to_fit(); }
    std::size_t bytes_used() const { return bytes_.bytes_used(); }

private:
    static constexpr unsigned remote_step_size = 10;

    /// What a step adds to a Cell as one word. A borrow between the halves cancels out in any cell on a map.
    static constexpr std::array<std::uint64_t, 8> step_offsets = [] {
        std::array<std::uint64_t, 8> offsets{};
        for (unsigned d = 0; d < 8; ++d)
            offsets[d] =
                std::bit_cast<std::uint64_t>(offset_cell({1, 1}, d)) - std::bit_cast<std::uint64_t>(Cell{1, 1});
        return offsets;
    }();

    GRIDWEND_COLD static Cell read_remote_step(const std::uint8_t* digits) {
        std::uint64_t word = 0;
        for (unsigned i = 0; i < remote_step_size; ++i) word |= std::uint64_t{digits[i] & 0x7FU} << 7 * i;
        return std::bit_cast<Cell>(word);
    }

    /// Appends at least one uninitialised cell, and returns the first.
    GRIDWEND_NOINLINE static Cell* grow_to_capacity(Buffer<Cell>& cells) {
        const std::size_t size = cells.size();
        cells.resize(size + 1);
        cells.resize(cells.capacity());
        return cells.data() + size;
    }

    Buffer<std::uint8_t> bytes_;
};

}  // namespace gridwend::detail::contraction
