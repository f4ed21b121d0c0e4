// Numbers the tiles of a map's floors.
#pragma once

#include <cstddef>
#include <cstdint>

#include "../../floor_cell.hpp"
#include "../../support/buffer.hpp"
#include "tile_graph.hpp"

namespace gridwend::detail::overlay {

using TileId = std::uint32_t;

class TileLayout {
public:
    explicit TileLayout(std::pmr::memory_resource* memory) : floors_(memory) {}

    static constexpr int count_tiles(int length) { return (length + tile_pitch - 1) / tile_pitch; }

    void add_floor(Cell size) {
        floors_.push_back({size, tile_count_, static_cast<TileId>(count_tiles(size.x))});
        tile_count_ += static_cast<TileId>(count_tiles(size.x) * count_tiles(size.y));
    }

    int get_floor_count() const { return static_cast<int>(floors_.size()); }
    Cell get_floor_size(int floor) const { return floors_[static_cast<std::size_t>(floor)].size; }
    std::size_t get_tile_count() const { return tile_count_; }

    /// `cell` is a cell of the topology's plane, and on the map.
    GRIDWEND_INLINE TileId get_home_tile(Cell cell) const {
        const FloorCell node = from_plane_cell(cell);
        const Floor& floor = floors_[static_cast<std::size_t>(node.floor)];
        return floor.first_tile + static_cast<TileId>(node.y) / tile_pitch * floor.column_count +
               static_cast<TileId>(node.x) / tile_pitch;
    }

    /// The tile that is quadrant `quadrant` of `cell`, and that owns one of its steps.
    TileId get_owner_tile(Cell cell, unsigned quadrant) const {
        return get_home_tile({cell.x - static_cast<int>(quadrant & 1U), cell.y - static_cast<int>(quadrant >> 1)});
    }

    std::size_t bytes_used() const { return floors_.bytes_used(); }

private:
    struct Floor {
        Cell size;
        TileId first_tile;
        TileId column_count;
    };

    Buffer<Floor> floors_;
    TileId tile_count_ = 0;
};

}  // namespace gridwend::detail::overlay
