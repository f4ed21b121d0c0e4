// Numbers cells in 8x8 tiles, in the order in which a crowd reaches the tiles, so that it can keep its data in flat
// arrays that cover only the part of the map that it uses.
//
// Every class in this directory that has much code is a template on `Map`, even where it does not use it, so that a
// program without a Crowd does not compile it.
#pragma once

#include <cstddef>
#include <cstdint>

#include "../../cell.hpp"
#include "../../floor_cell.hpp"
#include "../../support/buffer.hpp"
#include "tile_array.hpp"

namespace gridwend::detail::pibt {

/// `tile * tile_node_count + offset`, where the offset is row-major within the tile.
using NodeId = std::uint32_t;
using TileId = std::uint32_t;

/// The value of a node, agent, field or block index that refers to nothing.
inline constexpr std::uint32_t no_index = UINT32_MAX;

inline constexpr int tile_side = 8;
inline constexpr unsigned tile_node_count = 64;
inline constexpr std::size_t max_node_count = std::size_t{1} << 28;

template <class T>
using NodeArray = TileArray<T, tile_node_count>;

GRIDWEND_INLINE constexpr TileId get_tile(NodeId node) { return node / tile_node_count; }
GRIDWEND_INLINE constexpr unsigned get_offset(NodeId node) { return node % tile_node_count; }
GRIDWEND_INLINE constexpr int get_floor(Cell cell) { return cell.y >> floor_shift; }
GRIDWEND_INLINE constexpr int get_row(Cell cell) { return cell.y & ((1 << floor_shift) - 1); }

/// An unrolled loop over four indices, such as the diagonal or the straight directions.
template <class Visitor>
GRIDWEND_INLINE void for_each_of_four(unsigned first, const Visitor& visitor) {
    visitor(first), visitor(first + 1), visitor(first + 2), visitor(first + 3);
}

struct FloorShape {
    int width;
    int height;
    bool wraps_x;
    bool wraps_y;

    friend bool operator==(const FloorShape&, const FloorShape&) = default;
};

/// For each offset and direction: the neighbour's tile as an index into Tile::links, and its offset.
struct NeighbourTable {
    struct Entry {
        std::uint8_t link;
        std::uint8_t offset;
    };
    Entry entries[tile_node_count][8];
};

template <class Table>
inline constexpr Table neighbour_table = [] {
    Table table{};
    for (int offset = 0; offset < tile_side * tile_side; ++offset) {
        for (unsigned direction = 0; direction < 8; ++direction) {
            const int x = tile_side + offset % tile_side + direction_x[direction];
            const int y = tile_side + offset / tile_side + direction_y[direction];
            table.entries[offset][direction] = {static_cast<std::uint8_t>(y / tile_side * 3 + x / tile_side),
                                                static_cast<std::uint8_t>(y % tile_side * tile_side + x % tile_side)};
        }
    }
    return table;
}();

/// Tile 0 stands for every tile that has not been added, so its nodes may be read, as vacant, but not written. The last
/// tile to be added then takes that id. Adding a tile invalidates pointers into each TileArray.
template <class Map, class Table = NeighbourTable>
class NodeLayout {
public:
    NodeLayout(const Map& map, std::pmr::memory_resource* memory)
        : floors_(memory), tile_ids_(memory), arrays_(memory), tiles_(arrays_) {
        std::size_t tile_count = 0;
        for (int floor = 0; floor < map.get_floor_count(); ++floor) {
            const FloorShape shape = map.get_floor_shape(floor);
            const Floor entry{shape, static_cast<std::uint32_t>(tile_count), count_tiles(shape.width)};
            floors_.push_back(entry);
            tile_count += static_cast<std::size_t>(entry.column_count * count_tiles(shape.height));
            if (tile_count > max_node_count / tile_node_count) {
                raise_invalid_argument("the cell count of a Crowd's map",
                                       static_cast<double>(tile_count) * tile_node_count, "at most 2^28");
            }
        }
        tile_ids_.fill_bytes(tile_count, 0);
        arrays_.set_capacity(1);
    }

    RawTileArray::Group& get_arrays() { return arrays_; }
    int get_floor_count() const { return static_cast<int>(floors_.size()); }
    const FloorShape& get_floor_shape(int floor) const { return floors_[static_cast<std::size_t>(floor)].shape; }

    /// The size of each NodeArray.
    std::size_t get_node_capacity() const { return arrays_.get_capacity() * tile_node_count; }

    /// The number of nodes once all tiles have been added.
    std::size_t get_max_node_count() const { return tile_ids_.size() * tile_node_count; }

    bool is_added(NodeId node) const { return get_tile(node) != 0 || added_count_ == tile_ids_.size(); }

    /// Adds the tiles that overlap `area` on `floor`, wrapped or clipped to the floor.
    void add_area(int floor, Area area) {
        if (added_count_ == tile_ids_.size()) return;
        for_each_cell(floor, area, [&](Cell cell) {
            if (tile_ids_[get_tile_index(cell)] == 0 && added_count_ != tile_ids_.size()) add_tile(cell);
        });
    }

    /// Adds the tiles of a unit whose top-left cell is `cell`, and returns that cell's node.
    NodeId add_position(Cell cell, int unit_size) {
        add_area(get_floor(cell), {cell.x, get_row(cell), unit_size, unit_size});
        return to_node(cell);
    }

    void add_all_tiles() {
        for (int floor = 0; floor < get_floor_count(); ++floor)
            add_area(floor, {0, 0, get_floor_shape(floor).width, get_floor_shape(floor).height});
    }

    /// `cell` must be on the map.
    GRIDWEND_INLINE NodeId to_node(Cell cell) const {
        const auto x = static_cast<unsigned>(cell.x);
        const auto y = static_cast<unsigned>(cell.y);
        return tile_ids_[get_tile_index(cell)] * tile_node_count + y % tile_side * tile_side + x % tile_side;
    }

    GRIDWEND_INLINE Cell to_cell(NodeId node) const {
        const Cell origin = tiles_[get_tile(node)].origin;
        return {origin.x + static_cast<int>(node % tile_side),
                origin.y + static_cast<int>(node / tile_side % tile_side)};
    }

    /// The adjacent node. Beyond the edge of a floor it is meaningless, but still a valid index.
    GRIDWEND_INLINE NodeId get_neighbour(NodeId node, unsigned direction) const {
        const auto entry = neighbour_table<Table>.entries[get_offset(node)][direction];
        return tiles_[get_tile(node)].links[entry.link] + entry.offset;
    }

    /// `dx` and `dy` are -1, 0 or 1. Likewise meaningless beyond the edge of a floor.
    GRIDWEND_INLINE TileId get_adjacent_tile(TileId tile, int dx, int dy) const {
        return get_tile(tiles_[tile].links[3 * dy + dx + 4]);
    }

    /// Calls `visitor(node)` once for each cell of `area` on `floor`, wrapped or clipped to the floor.
    template <class Visitor>
    void for_each_node(int floor, Area area, const Visitor& visitor) const {
        for_each_cell(floor, area, [&](Cell cell) GRIDWEND_INLINE_LAMBDA { visitor(to_node(cell)); });
    }

    /// Calls `visitor(node)` for each cell of a unit whose top-left cell is `node`.
    template <class Visitor>
    GRIDWEND_INLINE void for_each_covered_node(NodeId node, int unit_size, const Visitor& visitor) const {
        if (GRIDWEND_UNLIKELY(unit_size > 1)) {
            for_each_large_node(node, unit_size, visitor);
        } else {
            visitor(node);
        }
    }

    /// Whether `predicate(node)` holds for any cell of a unit whose top-left cell is `node`.
    template <class Predicate>
    GRIDWEND_INLINE bool is_any_covered_node(NodeId node, int unit_size, const Predicate& predicate) const {
        if (!GRIDWEND_UNLIKELY(unit_size > 1)) return predicate(node);
        bool is_found = false;
        for_each_large_node(node, unit_size, [&](NodeId covered) { is_found = is_found || predicate(covered); });
        return is_found;
    }

    std::size_t bytes_used() const { return floors_.bytes_used() + tile_ids_.bytes_used() + arrays_.bytes_used(); }

private:
    struct Floor {
        FloorShape shape;
        std::uint32_t first_tile_index;
        int column_count;
    };

    struct Tile {
        NodeId links[9];  // The first node of each tile in the surrounding 3x3 block.
        Cell origin;
    };

    /// Out of line, so that the loops over agents of one cell stay small.
    template <class Visitor>
    GRIDWEND_NOINLINE void for_each_large_node(NodeId node, int unit_size, Visitor visitor) const {
        const Cell cell = to_cell(node);
        for_each_node(get_floor(cell), {cell.x, get_row(cell), unit_size, unit_size}, visitor);
    }

    static int count_tiles(int length) { return (length + tile_side - 1) / tile_side; }

    /// Leaves `first` within the floor, and `length` at most `floor_length`.
    static void clip_range(int& first, int& length, int floor_length, bool wraps) {
        if (wraps && floor_length > 0) {
            length = min_value(length, floor_length);
            first = (first % floor_length + floor_length) % floor_length;
        } else {
            length = min_value(first + length, floor_length) - max_value(first, 0);
            first = max_value(first, 0);
        }
    }

    template <class Visitor>
    GRIDWEND_INLINE void for_each_cell(int floor, Area area, const Visitor& visitor) const {
        const FloorShape& shape = get_floor_shape(floor);
        clip_range(area.x, area.width, shape.width, shape.wraps_x);
        clip_range(area.y, area.height, shape.height, shape.wraps_y);
        for (int y = area.y; y < area.y + area.height; ++y) {
            const int row = (y < shape.height ? y : y - shape.height) + (floor << floor_shift);
            for (int x = area.x; x < area.x + area.width; ++x)
                visitor(Cell{x < shape.width ? x : x - shape.width, row});
        }
    }

    /// In `tile_ids_`.
    GRIDWEND_INLINE std::size_t get_tile_index(Cell cell) const {
        const Floor& floor = floors_[static_cast<std::size_t>(get_floor(cell))];
        return floor.first_tile_index +
               static_cast<unsigned>(get_row(cell)) / tile_side * static_cast<unsigned>(floor.column_count) +
               static_cast<unsigned>(cell.x) / tile_side;
    }

    GRIDWEND_NOINLINE void add_tile(Cell cell) {
        const auto tile = static_cast<TileId>((added_count_ + 1) % tile_ids_.size());
        if (tile == arrays_.get_capacity()) arrays_.set_capacity(min_value<std::size_t>(2 * tile, tile_ids_.size()));
        ++added_count_;
        tile_ids_[get_tile_index(cell)] = tile;
        const Cell origin{cell.x & -tile_side, cell.y & -tile_side};
        tiles_[tile].origin = origin;
        const FloorShape& shape = get_floor_shape(get_floor(cell));
        for (int link = 0; link < 9; ++link) {
            const int x = origin.x + (link % 3 - 1) * tile_side;
            const int dy = (link / 3 - 1) * tile_side;
            if (x < 0 || x >= shape.width || get_row(origin) + dy < 0 || get_row(origin) + dy >= shape.height) continue;
            const TileId other = tile_ids_[get_tile_index({x, origin.y + dy})];
            tiles_[tile].links[link] = other * tile_node_count;
            if (other != 0) tiles_[other].links[8 - link] = tile * tile_node_count;
        }
    }

    Buffer<Floor> floors_;
    Buffer<TileId> tile_ids_;  // Row by row, for each floor.
    std::size_t added_count_ = 0;
    RawTileArray::Group arrays_;
    TileArray<Tile> tiles_;
};

}  // namespace gridwend::detail::pibt
