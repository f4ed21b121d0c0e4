// The hashes of the terrain that a field has read, from which a repair finds the edits without a reference to the map.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "../../floor_cell.hpp"
#include "../../spaces/topology.hpp"

namespace gridwend::detail {

/// Wraps or clips `box` to the floor, and calls `visitor(area)` with its parts in each aligned square of `Side` cells.
template <int Side, class Floor, std::invocable<Area> Visitor>
GRIDWEND_INLINE void for_each_aligned_area(const Floor& floor, const Box& box, const Visitor& visitor) {
    const auto for_each_span = [](int low, int high, int length, bool wraps, const auto& span_visitor) {
        const int end = wraps ? high + 1 : min_value(high + 1, length);
        for (int i = wraps ? low : max_value(low, 0); i < end;) {
            const int start = wraps ? (i % length + length) % length : i;
            const int count = min_value(end - i, min_value((start | (Side - 1)) + 1, length) - start);
            span_visitor(start, count);
            i += count;
        }
    };
    const Cell extent = floor.get_extent();
    for_each_span(box.low.y, box.high.y, extent.y, floor.get_geometry().wraps_y(), [&](int y, int height) {
        for_each_span(box.low.x, box.high.x, extent.x, floor.get_geometry().wraps_x(),
                      [&](int x, int width) { visitor(Area{x, y, width, height}); });
    });
}

/// A copy of the grids' hashes for whole blocks of tiles.
class TerrainHashes {
public:
    explicit TerrainHashes(std::pmr::memory_resource* memory) : blocks_(memory), tile_hashes_(memory) {}

    void clear() {
        blocks_.clear();
        tile_hashes_.clear();
    }

    /// Adds the blocks that overlap `box`, which is in the floor's coordinates.
    template <class Floor>
    void add_box(const Floor& floor, int floor_index, const Box& box) {
        for_each_aligned_area<block_side>(floor, box, [&](Area area) {
            const Cell origin = to_plane_cell({area.x & -block_side, area.y & -block_side, floor_index});
            if (blocks_.find(origin) == decltype(blocks_)::absent) add_block(floor.get_grid(), origin);
        });
    }

    /// Calls `visitor(floor_origin, area)` for each tile whose hash differs in `topology`, and stores its new hash.
    /// The floors must have the sizes that they had in `add_box`.
    template <Topology T, std::invocable<Cell, Area> Visitor>
    void synchronize(const T& topology, const Visitor& visitor) {
        for (std::uint32_t block = 0; block < blocks_.size(); ++block) {
            const auto [left, top, floor_index] = from_plane_cell(blocks_[block].key);
            const Grid& grid = topology.get_floor(blocks_[block].key).get_grid();
            const TileRevisions& source = get_storage(grid).get_tile_revisions();
            const std::uint64_t block_hash = source.get_block_hash(left, top);
            if (std::exchange(blocks_[block].value, block_hash) == block_hash) continue;
            const std::uint64_t* const new_hashes = source.get_tile_hashes(left, top);
            std::uint64_t* const hashes = &tile_hashes_[block * tiles_per_block];
            for (int i = 0; i < int{tiles_per_block}; ++i) {
                if (hashes[i] == new_hashes[i]) continue;
                hashes[i] = new_hashes[i];
                const Cell first{left + i * tile_size % block_side, top + i * tile_size / block_side * tile_size};
                visitor(to_plane_cell({0, 0, floor_index}), clip_area({first.x, first.y, tile_size, tile_size}, grid));
            }
        }
    }

    std::size_t bytes_used() const { return blocks_.bytes_used() + tile_hashes_.bytes_used(); }

private:
    static constexpr int tile_size = TileRevisions::tile_size;
    static constexpr int block_side = tile_size * int{TileRevisions::block_size};
    static constexpr std::size_t tiles_per_block = TileRevisions::tiles_per_block;

    GRIDWEND_NOINLINE void add_block(const Grid& grid, Cell origin) {
        const TileRevisions& source = get_storage(grid).get_tile_revisions();
        const FloorCell node = from_plane_cell(origin);
        const std::size_t first = blocks_.add(origin, source.get_block_hash(node.x, node.y)) * tiles_per_block;
        tile_hashes_.resize(first + tiles_per_block);
        std::memcpy(&tile_hashes_[first], source.get_tile_hashes(node.x, node.y),
                    tiles_per_block * sizeof(std::uint64_t));
    }

    KeyIndex<Cell, std::uint64_t> blocks_;  // From a block's first cell in the topology's plane to its hash.
    Buffer<std::uint64_t> tile_hashes_;
};

}  // namespace gridwend::detail
