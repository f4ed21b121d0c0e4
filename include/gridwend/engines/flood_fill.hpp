// A bidirectional flood fill that processes 64 cells of a row at a time, and allocates only the rows that it reaches.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <utility>

#include "../core/key_index.hpp"
#include "../spaces/remote_zones.hpp"
#include "../spaces/traversable_rows.hpp"

namespace gridwend::detail {

/// `backward` follows edges in reverse.
enum class FillSide : std::uint8_t { backward, forward };

/// It ignores step rules: they only remove edges, so what it finds unreachable is unreachable with any rule.
template <Topology T>
class FloodFill {
public:
    static constexpr int segment_width = 64;

    /// The cells of one row whose x is in an aligned block of 64, as bits.
    struct Segment {
        std::uint64_t traversable;
        std::uint64_t reached[2];  // By FillSide.
        std::uint64_t pending[2];  // Those of `reached` whose edges are still to be followed.
        bool is_loaded;            // Whether `traversable` has been read from the map.
        bool is_marked;            // For the caller.
    };

    explicit FloodFill(std::pmr::memory_resource* memory)
        : tiles_(memory),
          segments_(memory),
          work_lists_{Buffer<std::uint32_t>(memory), Buffer<std::uint32_t>(memory)} {}

    /// `topology` outlives the fill.
    void reset(const T& topology) {
        topology_ = &topology;
        tiles_.clear();
        segments_.clear();
        for (Buffer<std::uint32_t>& work_list : work_lists_) work_list.clear();
        has_met_ = false;
    }

    /// Whether some cell has been reached from both sides.
    bool has_met() const { return has_met_; }

    /// The segments with pending cells. The caller takes them from here, in any order, and passes them to `expand`.
    Buffer<std::uint32_t>& get_work_list(FillSide side) { return work_lists_[std::to_underlying(side)]; }

    /// Segments are allocated a tile at a time, so some are not loaded, and may be off the map.
    std::uint32_t get_segment_count() const { return tiles_.size() * tile_height; }
    Segment& get_segment(std::uint32_t index) { return segments_[index]; }

    /// The segment's first cell, in the plane.
    Cell get_origin(std::uint32_t index) const {
        const Cell origin = tiles_[index / tile_height].key;
        return {origin.x, origin.y + static_cast<int>(index % tile_height)};
    }

    /// The index of the segment that holds `cell`, which is on the map. The segment is loaded.
    GRIDWEND_NOINLINE std::uint32_t add_segment(Cell cell) {
        const std::uint32_t segment_count = get_segment_count();
        segments_.resize(segment_count + tile_height);  // First, in case the tile is new and this throws.
        const std::uint32_t tile = tiles_.add_out_of_line(get_tile_origin(cell), 0);
        if (get_segment_count() != segment_count)
            std::memset(&segments_[segment_count], 0, tile_height * sizeof(Segment));
        return load_segment(tile * tile_height + static_cast<unsigned>(cell.y) % tile_height);
    }

    bool is_reached(FillSide side, Cell cell) const {
        const std::uint32_t tile = tiles_.find(get_tile_origin(cell));
        if (tile == tiles_.absent) return false;
        const Segment& segment = segments_[tile * tile_height + static_cast<unsigned>(cell.y) % tile_height];
        return (segment.reached[std::to_underlying(side)] & to_bit(cell)) != 0;
    }

    /// For a side whose fill is complete.
    void mark_unreached(FillSide side, Cell cell) {
        if (is_reached(side, cell)) segments_[add_segment(cell)].reached[std::to_underlying(side)] &= ~to_bit(cell);
    }

    GRIDWEND_NOINLINE void add_seed(FillSide side, Cell cell) { add_seeds(side, add_segment(cell), to_bit(cell)); }

    /// Follows the edges of a segment's pending cells.
    GRIDWEND_NOINLINE void expand(FillSide side, std::uint32_t index) {
        const Cell origin = get_origin(index);
        const std::uint64_t cells = std::exchange(get_segment(index).pending[std::to_underlying(side)], 0);
        const auto& floor = topology_->get_floor(origin);
        const Cell local = topology_->to_floor_cell(origin);
        const auto enter_cell = [&](int dx, int dy) {
            if (floor.contains({local.x + dx, local.y + dy})) add_seed(side, {origin.x + dx, origin.y + dy});
        };
        for (const int dy : {-1, 1}) {
            if (!floor.contains({local.x, local.y + dy})) continue;
            std::uint64_t seeds = cells;
            // Only squeezing, and a hex's diagonal, reach a cell that straight steps cannot.
            if (floor.get_model().get_moves() == Moves::eight_squeeze) {
                const std::uint64_t eastward =
                    cells & get_cells_with_step(floor.get_geometry(), local.y, to_direction(1, dy));
                const std::uint64_t westward =
                    cells & get_cells_with_step(floor.get_geometry(), local.y, to_direction(-1, dy));
                seeds |= eastward << 1 | westward >> 1;
                if (eastward >> 63 != 0) enter_cell(segment_width, dy);
                if ((westward & 1U) != 0) enter_cell(-1, dy);
            }
            const std::uint32_t next = index + static_cast<std::uint32_t>(dy);
            const bool is_in_tile = next / tile_height == index / tile_height;
            add_seeds(side, is_in_tile ? load_segment(next) : add_segment({origin.x, origin.y + dy}), seeds);
        }
        if (cells >> 63 != 0) enter_cell(segment_width, 0);
        if ((cells & 1U) != 0) enter_cell(-1, 0);
        if constexpr (!T::is_square) expand_remote_edges(side, origin, cells);
    }

    std::size_t bytes_used() const {
        return tiles_.bytes_used() + segments_.bytes_used() + work_lists_[0].bytes_used() + work_lists_[1].bytes_used();
    }

private:
    static constexpr unsigned tile_height = 8;

    static Cell get_tile_origin(Cell cell) {
        return {cell.x & -segment_width, cell.y & -static_cast<int>(tile_height)};
    }
    static std::uint64_t to_bit(Cell cell) { return std::uint64_t{1} << (cell.x & (segment_width - 1)); }

    /// The cells of a segment in row `y` that have a neighbour in `direction`.
    template <class Geometry>
    static std::uint64_t get_cells_with_step(const Geometry& geometry, int y, unsigned direction) {
        return (has_direction(geometry.get_direction_mask({0, y}), direction) ? 0x55 * each_byte : 0) |
               (has_direction(geometry.get_direction_mask({1, y}), direction) ? 0xAA * each_byte : 0);
    }

    GRIDWEND_INLINE std::uint32_t load_segment(std::uint32_t index) {
        if (!std::exchange(segments_[index].is_loaded, true)) {
            const Cell origin = get_origin(index);
            segments_[index].traversable =
                get_traversable_row(topology_->get_floor(origin), topology_->to_floor_cell(origin));
        }
        return index;
    }

    /// Reaches the traversable runs that contain a bit of `seeds`.
    GRIDWEND_INLINE void add_seeds(FillSide side, std::uint32_t index, std::uint64_t seeds) {
        seeds &= segments_[index].traversable & ~segments_[index].reached[std::to_underlying(side)];
        if (seeds != 0) fill_segment(side, index, seeds);
    }

    GRIDWEND_NOINLINE void fill_segment(FillSide side, std::uint32_t index, std::uint64_t seeds) {
        Segment& segment = segments_[index];
        const auto own = std::to_underlying(side);
        if (segment.pending[own] == 0) work_lists_[own].push_back(index);
        const bool are_whole_runs = ((seeds << 1 | seeds >> 1) & segment.traversable & ~seeds) == 0;
        const std::uint64_t filled = are_whole_runs ? seeds : fill_runs(seeds, segment.traversable);
        segment.reached[own] |= filled;
        segment.pending[own] |= filled;
        has_met_ |= (segment.reached[0] & segment.reached[1]) != 0;
    }

    void expand_remote_edges(FillSide side, Cell origin, std::uint64_t cells) {
        std::uint64_t in_zones = 0;
        for_each_remote_zone(*topology_, origin, 0, [&](const Box& box) {
            if (box.get_gap_y(topology_->to_floor_cell(origin)) == 0)
                in_zones |= make_bit_range(box.low.x - origin.x, box.high.x - origin.x);
        });
        const auto visitor = [&](Cell other, Cost, unsigned) { add_seed(side, other); };
        for (cells &= in_zones; cells != 0; cells &= cells - 1) {
            const Cell cell{origin.x + static_cast<int>(find_lowest_bit(cells)), origin.y};
            if (side == FillSide::forward) {
                topology_->for_each_remote_successor(cell, visitor);
            } else {
                topology_->for_each_remote_predecessor(cell, visitor);
            }
        }
    }

    const T* topology_ = nullptr;
    KeyIndex<Cell, std::uint32_t> tiles_;  // Only the keys matter.
    Buffer<Segment> segments_;
    Buffer<std::uint32_t> work_lists_[2];
    bool has_met_ = false;
};

}  // namespace gridwend::detail
