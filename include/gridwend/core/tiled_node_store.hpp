// A node store for searches that spread over a plane cell by cell.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "../cell.hpp"
#include "key_index.hpp"
#include "node_store.hpp"

namespace gridwend::detail {

/// Cells are stored in square tiles, allocated as the search reaches them. So time and memory follow the area
/// searched, and neighbours share cache lines.
class TiledNodeStore {
public:
    using Node = Cell;

    static constexpr unsigned tile_size = 16;

    /// A parent link to the adjacent cell from which a step in `direction` was taken.
    struct AdjacentParent {
        unsigned direction;
    };

    explicit TiledNodeStore(std::pmr::memory_resource* memory)
        : tiles_(memory), offsets_(memory), g_(memory), links_(memory), remote_parents_(memory) {}

    /// Clears the store, for cells from (0, 0) to below (width, height).
    void clear(int width, int height) {
        tiles_.clear();
        remote_parents_.clear();
        width_ = static_cast<unsigned>(width);
        height_ = static_cast<unsigned>(height);
    }

    GRIDWEND_NOINLINE NodeIndex add(Cell cell) {
        std::uint32_t tile = tiles_.find(get_tile_origin(cell));
        if (tile == TileIndex::absent) tile = add_tile(get_tile_origin(cell));
        return tile * tile_area + get_offset_in_tile(cell);
    }

    /// The index of a cell that was reached, or `no_node`.
    GRIDWEND_INLINE NodeIndex find(Cell cell) const {
        const std::uint32_t tile = tiles_.find(get_tile_origin(cell));
        const NodeIndex index = tile * tile_area + get_offset_in_tile(cell);
        return tile == TileIndex::absent || g_[index] == infinite_cost ? no_node : index;
    }

    /// Whether the cell's tile is allocated. That includes every neighbour of an expanded cell.
    bool has_tile(Cell cell) const { return tiles_.find(get_tile_origin(cell)) != TileIndex::absent; }

    /// Indices count from 0 to below this, and include the unreached cells of each tile.
    NodeIndex get_index_count() const { return tiles_.size() * tile_area; }

    GRIDWEND_INLINE Cell get_node(NodeIndex index) const {
        const Cell origin = tiles_[index / tile_area].key;
        return {origin.x + static_cast<int>(index % tile_size),
                origin.y + static_cast<int>(index / tile_size % tile_size)};
    }

    GRIDWEND_INLINE Cost get_g(NodeIndex index) const { return g_[index]; }
    GRIDWEND_INLINE bool is_closed(NodeIndex index) const { return (get_link(index) & closed_flag) != 0; }

    /// `no_direction` for a start, and after a seam or a portal.
    GRIDWEND_INLINE unsigned get_incoming_direction(NodeIndex index) const { return get_link(index) & direction_bits; }

    GRIDWEND_INLINE NodeIndex get_parent(NodeIndex index) const {
        if (GRIDWEND_UNLIKELY(get_incoming_direction(index) == no_direction)) return find_remote_parent(index);
        const unsigned backward = get_opposite(get_incoming_direction(index));
        return zones.by_offset[index % tile_area] == interior_zone ? index + get_step_in_tile(backward)
                                                                   : find(offset_cell(get_node(index), backward));
    }

    GRIDWEND_INLINE void open(NodeIndex index, Cost g, AdjacentParent parent) {
        g_[index] = g;
        links_[index] = static_cast<Link>(parent.direction);
    }

    void open(NodeIndex index, Cost g, ParentLink link) {
        if (link.parent != no_node) remote_parents_[remote_parents_.add(index, link.parent)].value = link.parent;
        open(index, g, AdjacentParent{no_direction | (link.parent != no_node ? remote_flag : 0)});
    }

    GRIDWEND_INLINE void close(NodeIndex index) { links_[index] = static_cast<Link>(get_link(index) | closed_flag); }

    /// What to add to `index`, modulo 2^32, to get each neighbour's. Valid until the next call of this or `add`.
    GRIDWEND_INLINE const NodeIndex* get_neighbour_offsets(NodeIndex index) {
        const unsigned zone = zones.by_offset[index % tile_area];
        if (GRIDWEND_UNLIKELY(((tiles_[index / tile_area].value >> zone) & 1U) == 0)) compute_offsets(index, zone);
        return offsets_[index / tile_area].by_zone[zone];
    }

    std::size_t bytes_used() const {
        return tiles_.bytes_used() + offsets_.bytes_used() + g_.bytes_used() + links_.bytes_used() +
               remote_parents_.bytes_used();
    }

private:
    static constexpr unsigned tile_area = tile_size * tile_size;
    static constexpr unsigned direction_bits = 15;
    static constexpr unsigned remote_flag = 16;
    static constexpr unsigned closed_flag = 32;
    static constexpr unsigned interior_zone = 4;

    // Not a character type, whose stores would alias everything else.
    enum class Link : std::uint8_t {};

    /// A tile has nine zones: corners, edges and interior. All cells of a zone have the same neighbour offsets.
    struct ZoneTable {
        std::uint8_t by_offset[tile_area];
    };
    static constexpr ZoneTable zones = [] {
        ZoneTable table{};
        const auto get_band = [](unsigned i) { return i == 0 ? 0U : i + 1 < tile_size ? 1U : 2U; };
        for (unsigned i = 0; i < tile_area; ++i)
            table.by_offset[i] = static_cast<std::uint8_t>(3 * get_band(i / tile_size) + get_band(i % tile_size));
        return table;
    }();

    struct NeighbourOffsets {
        NodeIndex by_zone[9][8];
    };
    using TileIndex = KeyIndex<Cell, std::uint32_t>;  // From a tile's origin to the mask of zones with offsets.

    GRIDWEND_COLD NodeIndex find_remote_parent(NodeIndex index) const {
        return (get_link(index) & remote_flag) != 0 ? remote_parents_[remote_parents_.find(index)].value : no_node;
    }

    GRIDWEND_INLINE unsigned get_link(NodeIndex index) const { return static_cast<unsigned>(links_[index]); }

    GRIDWEND_INLINE static NodeIndex get_step_in_tile(unsigned direction) {
        return static_cast<NodeIndex>(direction_y[direction] * static_cast<int>(tile_size) + direction_x[direction]);
    }

    GRIDWEND_INLINE static Cell get_tile_origin(Cell cell) {
        return {cell.x & -static_cast<int>(tile_size), cell.y & -static_cast<int>(tile_size)};
    }

    GRIDWEND_INLINE static NodeIndex get_offset_in_tile(Cell cell) {
        return static_cast<unsigned>(cell.y) % tile_size * tile_size + static_cast<unsigned>(cell.x) % tile_size;
    }

    GRIDWEND_NOINLINE std::uint32_t add_tile(Cell origin) {
        const std::size_t count = tiles_.size() + std::size_t{1};
        if (count > offsets_.capacity()) reserve_tiles(count);
        offsets_.resize(count);
        g_.resize(count * tile_area);
        links_.resize(count * tile_area);
        std::memset(&g_[(count - 1) * tile_area], infinite_cost & 0xFFU, tile_area * sizeof(Cost));
        return tiles_.add_out_of_line(origin, 0);
    }

    /// Grows geometrically, but never beyond what the whole map needs.
    GRIDWEND_COLD void reserve_tiles(std::size_t count) {
        if (count > no_node / tile_area)
            raise_invalid_argument("a search's cell count", static_cast<double>(count) * tile_area, "below 2^32");
        const std::uint64_t map_tile_count =
            std::uint64_t{(width_ + tile_size - 1) / tile_size} * ((height_ + tile_size - 1) / tile_size);
        const auto capacity = static_cast<std::uint32_t>(
            min_value<std::uint64_t>(4 * count, min_value<std::uint64_t>(map_tile_count, no_node / tile_area)));
        g_.reserve(std::size_t{capacity} * tile_area);
        links_.reserve(std::size_t{capacity} * tile_area);
        offsets_.reserve(capacity);
    }

    GRIDWEND_NOINLINE void compute_offsets(NodeIndex index, unsigned zone) {
        const Cell cell = get_node(index);
        Cell origin = get_tile_origin(cell);
        NodeIndex first_index = index / tile_area * tile_area;
        // Clockwise, so that directions into the same tile are consecutive.
        for (const unsigned direction : {north_west, north, north_east, east, south_east, south, south_west, west}) {
            const Cell next = offset_cell(cell, direction);
            if (get_tile_origin(next) != origin) {
                origin = get_tile_origin(next);
                // A step off the map is never taken, so any valid index serves for it.
                const bool is_on_map =
                    static_cast<unsigned>(origin.x) < width_ && static_cast<unsigned>(origin.y) < height_;
                first_index =
                    is_on_map && origin != get_tile_origin(cell) ? add(origin) : index / tile_area * tile_area;
            }
            offsets_[index / tile_area].by_zone[zone][direction] = first_index + get_offset_in_tile(next) - index;
        }
        tiles_[index / tile_area].value |= 1U << zone;
    }

    TileIndex tiles_;
    Buffer<NeighbourOffsets> offsets_;
    Buffer<Cost> g_;
    Buffer<Link> links_;
    KeyIndex<NodeIndex, NodeIndex> remote_parents_;
    unsigned width_ = 0;
    unsigned height_ = 0;
};

}  // namespace gridwend::detail
