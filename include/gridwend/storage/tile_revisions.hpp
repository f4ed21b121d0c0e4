// The revision and a content hash of each 16x16 tile of a grid, so that dependants can find what changed.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>

#include "../support/bits.hpp"
#include "../support/buffer.hpp"

namespace gridwend::detail {

using Revision = std::uint64_t;

/// The finaliser of SplitMix64: a bijection in which each bit of the result depends on all of `bits`.
GRIDWEND_INLINE constexpr std::uint64_t mix_bits(std::uint64_t bits) {
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB;
    return bits ^ (bits >> 31);
}

/// A summary level, with one entry for each block of 16x16 tiles, lets a scan skip unchanged parts of a large map.
///
/// Revisions are for an object that refers to one grid. Hashes depend on the terrain alone, so an object that keeps no
/// reference can compare them with those of any grid of the same size.
class TileRevisions {
public:
    static constexpr int tile_size = 16;
    static constexpr unsigned block_size = 16;  // In tiles.
    static constexpr std::size_t tiles_per_block = std::size_t{block_size} * block_size;

    explicit TileRevisions(std::pmr::memory_resource* memory) : entries_(memory) {}

    void reset(int width, int height) {
        block_column_count_ = count_blocks(width);
        block_count_.value = block_column_count_ * count_blocks(height);
        entries_.fill_bytes(block_count_.value * (2 + 2 * tiles_per_block), 0);
    }

    /// Records edits to one row of one block.
    struct RowRecorder {
        std::uint64_t* block;  // Its revision and its hash.
        std::uint64_t* tiles;  // The revision of the row's first tile.
        std::uint64_t row_key;
        Revision revision;

        /// Stamps the tile of the eight `cells` from column `x`, a multiple of 8, and XORs them into or out of the
        /// hashes, as in Zobrist hashing.
        GRIDWEND_INLINE void record_cells(int x, std::uint64_t cells) const {
            const std::uint64_t hash = mix_bits(cells ^ (row_key | static_cast<unsigned>(x)) * 0x9E3779B97F4A7C15);
            std::uint64_t* const tile = tiles + to_tile(x) % block_size;
            block[0] = tile[0] = revision;
            block[1] ^= hash;
            tile[tiles_per_block] ^= hash;
        }
    };

    GRIDWEND_INLINE RowRecorder get_row_recorder(int x, int y, Revision revision) {
        const std::size_t block = get_block(to_tile(x), to_tile(y));
        return {.block = &entries_[2 * block],
                .tiles = &entries_[get_first_tile(block) + get_tile_in_block(0, to_tile(y))],
                .row_key = static_cast<std::uint64_t>(y) << 15,
                .revision = revision};
    }

    /// The hash of the block that contains the cell.
    std::uint64_t get_block_hash(int x, int y) const { return entries_[2 * get_block(to_tile(x), to_tile(y)) + 1]; }

    /// The hashes of that block's tiles, row by row.
    const std::uint64_t* get_tile_hashes(int x, int y) const {
        return &entries_[get_first_tile(get_block(to_tile(x), to_tile(y))) + tiles_per_block];
    }

    /// Calls `visitor(left, top)` with the first cell of each tile that was stamped after `since_revision`.
    template <std::invocable<int, int> Visitor>
    void for_each_changed_tile(Revision since_revision, const Visitor& visitor) const {
        for (std::size_t block = 0; block < block_count_.value; ++block) {
            if (entries_[2 * block] <= since_revision) continue;
            const Revision* tiles = &entries_[get_first_tile(block)];
            for (std::size_t i = 0; i < tiles_per_block; ++i) {
                if (tiles[i] <= since_revision) continue;
                visitor(static_cast<int>(block % block_column_count_ * block_size + i % block_size) * tile_size,
                        static_cast<int>(block / block_column_count_ * block_size + i / block_size) * tile_size);
            }
        }
    }

    std::size_t bytes_used() const { return entries_.bytes_used(); }

private:
    static unsigned to_tile(int coordinate) { return static_cast<unsigned>(coordinate) / tile_size; }
    static unsigned get_tile_in_block(unsigned x, unsigned y) { return y % block_size * block_size + x % block_size; }
    static std::size_t count_blocks(int length) {
        return (to_tile(length + tile_size - 1) + block_size - 1) / block_size;
    }
    std::size_t get_block(unsigned x, unsigned y) const {
        return y / block_size * block_column_count_ + x / block_size;
    }
    std::size_t get_first_tile(std::size_t block) const { return 2 * (block_count_.value + block * tiles_per_block); }

    // A revision and a hash for each block; then, for each block, its tiles' revisions and its tiles' hashes.
    Buffer<std::uint64_t> entries_;
    ResetOnMove<std::size_t> block_count_;
    std::size_t block_column_count_ = 0;
};

}  // namespace gridwend::detail
