// What a Grid stores: its terrain, and the derived masks and bitmaps that make searches fast.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <utility>

#include "../support/bitmap.hpp"
#include "../support/bits.hpp"
#include "../support/buffer.hpp"
#include "../support/directions.hpp"
#include "byte_lanes.hpp"
#include "dead_end_pruning.hpp"
#include "grid_layout.hpp"
#include "jump_point_bitmap.hpp"
#include "scan_block.hpp"
#include "terrain_histogram.hpp"
#include "tile_revisions.hpp"

namespace gridwend::detail {

class GridStorage {
public:
    explicit GridStorage(std::pmr::memory_resource* memory)
        : terrain_(memory),
          neighbour_masks_(memory),
          open_cells_(memory),
          terrain_boundaries_(memory),
          jump_points_(memory),
          pruned_jump_points_(memory),
          tile_revisions_(memory) {}

    /// Resizes the map and fills it with walls. Neither this nor what it calls is marked cold, because GCC would then
    /// optimise for size all the code that follows a grid's construction, in the user's function too.
    GRIDWEND_NOINLINE void reset(int width, int height) {
        layout_.value = GridLayout(width, height);
        const std::size_t index_count = get_layout().get_index(0, height + 1);
        terrain_.fill_bytes(index_count + 2 * margin, 0);
        neighbour_masks_.fill_bytes(index_count, 0);
        open_cells_.reset(index_count, false);
        terrain_boundaries_.reset(index_count, false);
        jump_points_.reset(get_layout().get_position_count());
        pruned_jump_points_.reset(get_layout().get_position_count());
        tile_revisions_.reset(width, height);
        histogram_.value = {};
        histogram_.value.cell_counts[0] = static_cast<std::uint32_t>(width * height);
    }

    GRIDWEND_INLINE const GridLayout& get_layout() const { return layout_.value; }
    GRIDWEND_INLINE const TerrainHistogram& get_histogram() const { return histogram_.value; }
    GRIDWEND_INLINE const std::uint8_t* get_terrain() const { return terrain_.data() + margin; }

    /// For each cell, the mask of directions in which the adjacent cell is open.
    GRIDWEND_INLINE const std::uint8_t* get_neighbour_masks() const { return neighbour_masks_.data(); }
    GRIDWEND_INLINE const Bitmap& get_open_cells() const { return open_cells_; }

    /// The open cells that are adjacent to an open cell of another terrain.
    GRIDWEND_INLINE const Bitmap& get_terrain_boundaries() const { return terrain_boundaries_; }

    /// ScanBlock::find_stops defines the stops.
    GRIDWEND_INLINE const JumpPointBitmap& get_jump_points() const { return jump_points_; }

    /// The same for uniform terrain and no corner cutting, with no stop for a dead end. See DeadEndFinder.
    GRIDWEND_INLINE const JumpPointBitmap& get_pruned_jump_points() const { return pruned_jump_points_; }

    const TileRevisions& get_tile_revisions() const { return tile_revisions_; }

    GRIDWEND_INLINE bool is_uniform() const { return get_histogram().min_terrain == get_histogram().max_terrain; }

    /// Writes `get_value(x, y)`, which is a wall or in `range`, from (left, top) to (right, bottom), all inside the
    /// map. Stamps the changed tiles with `revision`, and returns whether there are any.
    template <std::invocable<int, int> GetValue>
    GRIDWEND_INLINE bool write_terrain(int left, int top, int right, int bottom, TerrainRange range, Revision revision,
                                       const GetValue& get_value) {
        bool has_changed = false;
        for (int y = top; y <= bottom; ++y) {
            for (int x = left; x <= right; x = (x | (span_length - 1)) + 1) {
                const int count = min_value(right, x | (span_length - 1)) - x + 1;
                std::uint8_t values[span_length];  // A store to a local cannot alias what `get_value` reads.
                for (int i = 0; i < count; ++i) values[i] = get_value(x + i, y);
                has_changed |= write_span(x, y, values, count, revision);
            }
        }
        if (has_changed) update_derived_data(left, top, right, bottom, range);
        return has_changed;
    }

    std::pmr::memory_resource* get_resource() const { return terrain_.get_resource(); }

    std::size_t bytes_used() const {
        return terrain_.bytes_used() + neighbour_masks_.bytes_used() + open_cells_.bytes_used() +
               terrain_boundaries_.bytes_used() + jump_points_.bytes_used() + pruned_jump_points_.bytes_used() +
               tile_revisions_.bytes_used();
    }

private:
    static constexpr int span_length = 256;    // A row is written in spans, each within one block of tiles.
    static constexpr std::size_t margin = 16;  // A load of ByteLanes may pass either end of the border.

    /// Returns whether any cell changed.
    GRIDWEND_NOINLINE bool write_span(int left, int y, const std::uint8_t* values, int count, Revision revision) {
        std::uint8_t* const row = terrain_.data() + margin + get_layout().get_index(0, y);
        if (std::memcmp(row + left, values, static_cast<unsigned>(count)) == 0) return false;
        const TileRevisions::RowRecorder recorder = tile_revisions_.get_row_recorder(left, y, revision);
        // The first pass removes the old cells from the hashes and the histogram, and the second adds the new ones.
        for (int delta = -1;; delta = 1) {
            for (int x = left & ~7; x < left + count; x += 8) {
                const std::uint64_t cells = load_bytes(row + x);
                if (cells == 0) continue;  // Eight walls count as nothing, which halves the work on a new grid.
                recorder.record_cells(x, cells);
                histogram_.value.count_cells(cells, delta);
            }
            if (delta == 1) return true;
            std::memcpy(row + left, values, static_cast<unsigned>(count));
        }
    }

    GRIDWEND_NOINLINE void update_derived_data(int left, int top, int right, int bottom, TerrainRange range) {
        const GridLayout& layout = get_layout();
        histogram_.value.update_range(range);
        bool have_walls_changed = false;
        const int first_row = max_value(top - 1, 0);
        const int last_row = min_value(bottom + 1, layout.height - 1);
        // The border's cells to the left and right have neighbour masks too.
        for (int y = first_row; y <= last_row; ++y)
            have_walls_changed |= update_neighbourhoods(layout.get_index(left - 1, y), layout.get_index(right + 1, y));
        const int last_column = min_value(right + 1, layout.width - 1);
        constexpr int length = ScanBlock::max_length;
        for (int y = first_row; y <= last_row; y += length) {
            for (int x = max_value(left - 1, 0); x <= last_column; x += length)
                update_stops(x, y, min_value(x + length - 1, last_column), min_value(y + length - 1, last_row));
        }
        if (!have_walls_changed) return;
        prune_dead_ends(layout, jump_points_, east, {left, right}, {top, bottom}, pruned_jump_points_);
        prune_dead_ends(layout, jump_points_, south, {top, bottom}, {left, right}, pruned_jump_points_);
    }

    /// Derives the neighbour masks, open cells and terrain boundaries of a part of one row from the terrain.
    /// Returns whether the open cells have changed.
    GRIDWEND_INLINE bool update_neighbourhoods(std::size_t first_index, std::size_t last_index) {
        unsigned changes = 0;
        for (std::size_t index = first_index / 8 * 8;;) {
            const std::uint8_t* const first = get_terrain() + index;
            const ByteLanes terrain = load_lanes(first);
            ByteLanes wall_masks{};
            ByteLanes other_terrain{};
            GRIDWEND_UNROLL
            for (std::size_t d = 8; d-- > 0;) {
                const ByteLanes neighbour = load_lanes(first + get_layout().offsets[d]);
                wall_masks += wall_masks + flag_zero_lanes(neighbour);
                other_terrain |= select_different_lanes(neighbour, terrain);
            }
            const ByteLanes is_wall = flag_zero_lanes(terrain);
            const ByteLanes is_interior = is_wall | flag_zero_lanes(other_terrain);
            for (std::size_t offset = 0; offset < sizeof(ByteLanes); offset += 8) {
                store_bytes(&neighbour_masks_[index], ~get_lane_word(wall_masks, offset));
                const unsigned open = pack_bytes(get_lane_word(is_wall, offset)) ^ 0xFFU;
                changes |= open ^ open_cells_.get_byte(index);
                open_cells_.set_byte(index, open);
                terrain_boundaries_.set_byte(index, ~pack_bytes(get_lane_word(is_interior, offset)));
                index += 8;
                if (index > last_index) return changes != 0;
            }
        }
    }

    /// Derives the stops of one ScanBlock from the open cells and terrain boundaries.
    GRIDWEND_NOINLINE void update_stops(int left, int top, int right, int bottom) {
        const GridLayout& layout = get_layout();
        auto line_length = static_cast<unsigned>(right - left + 1);
        auto line_count = static_cast<unsigned>(bottom - top + 1);
        std::size_t stride = static_cast<unsigned>(layout.row_stride);
        ScanBlock block(open_cells_, terrain_boundaries_, layout.get_index(left, top), stride, line_length, line_count);
        for (unsigned d = east;; d = south) {
            std::size_t forward = layout.get_position(d, left, top);
            std::size_t backward = layout.get_position(get_opposite(d), left, top) + 1 - line_length;
            const std::uint64_t mask = (std::uint64_t{1} << line_length) - 1;
            const unsigned shift = 63 - line_length;
            for (std::size_t i = 0; i < line_count; ++i, forward += stride, backward -= stride) {
                const ScanBlock::Line line = block.get_line(i);
                jump_points_.write(forward, line.forward_stops >> 1, line.open >> 1, mask);
                jump_points_.write(backward, reverse_bits(line.backward_stops) >> shift,
                                   reverse_bits(line.open) >> shift, mask);
            }
            if (d == south) return;
            block.transpose();
            std::swap(line_length, line_count);
            stride = static_cast<unsigned>(layout.column_stride);
        }
    }

    ResetOnMove<GridLayout> layout_;
    Buffer<std::uint8_t> terrain_;
    Buffer<std::uint8_t> neighbour_masks_;
    Bitmap open_cells_;
    Bitmap terrain_boundaries_;
    JumpPointBitmap jump_points_;
    JumpPointBitmap pruned_jump_points_;
    ResetOnMove<TerrainHistogram> histogram_;
    TileRevisions tile_revisions_;
};

}  // namespace gridwend::detail
