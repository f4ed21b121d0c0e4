// The part of a map's graph that lies in one tile.
//
// A tile spans 16x16 cells, its home cells, and also includes the next column and row, which are home cells of its
// neighbours. So every step between adjacent cells lies within some tile.
#pragma once

#include <cstddef>
#include <cstdint>

#include "../../cell.hpp"
#include "../../support/buffer.hpp"
#include "../../support/directions.hpp"
#include "lanes.hpp"
#include "weights.hpp"

namespace gridwend::detail::overlay {

inline constexpr int tile_pitch = 16;
inline constexpr int tile_side = tile_pitch + 1;
inline constexpr std::size_t tile_cell_count = tile_side * tile_side;
inline constexpr std::size_t padded_cell_count = round_up_to_lanes(tile_cell_count);

/// A cell's row-major index in a tile.
using LocalCell = std::uint16_t;

GRIDWEND_INLINE constexpr LocalCell to_local_cell(Cell origin, Cell cell) {
    return static_cast<LocalCell>((cell.y - origin.y) * tile_side + cell.x - origin.x);
}

GRIDWEND_INLINE constexpr Cell to_map_cell(Cell origin, LocalCell cell) {
    return {origin.x + cell % tile_side, origin.y + cell / tile_side};
}

inline constexpr int local_offsets[8] = {tile_side + 1, tile_side - 1, -tile_side - 1, 1 - tile_side, 1, tile_side, -1,
                                         -tile_side};

GRIDWEND_INLINE constexpr LocalCell offset_local_cell(std::size_t cell, unsigned direction) {
    return static_cast<LocalCell>(static_cast<int>(cell) + local_offsets[direction]);
}

/// A cell lies in up to four tiles, its quadrants: bit 0 of a quadrant means west of the home tile, and bit 1 north.
/// A cell's owner mask has a bit for the home tile and for each other quadrant that owns one of the cell's steps.
/// A step belongs to the home tile of (min x, min y).
inline constexpr unsigned home_owner = 1;

/// The quadrant that a tile is, for one of its cells.
constexpr unsigned get_quadrant(LocalCell cell) {
    return static_cast<unsigned>(cell % tile_side == tile_pitch) | static_cast<unsigned>(cell / tile_side == tile_pitch)
                                                                       << 1;
}

/// The weights of the steps that enter a cell.
template <WeightType Weight>
struct StepWeights {
    Cost cell_cost;
    Weight straight;
    Weight diagonal;

    GRIDWEND_INLINE Weight get_weight(unsigned direction) const { return is_diagonal(direction) ? diagonal : straight; }
    bool operator==(const StepWeights&) const = default;
};

/// An edge between cells that are not adjacent: a portal, or a step across a wrap seam.
template <WeightType Weight>
struct PortalEdge {
    LocalCell cell;  ///< A home cell.
    Cell other_end;
    Weight weight;  ///< From `cell` to `other_end`. An incoming edge is listed too, with `infinite_weight`.

    bool operator==(const PortalEdge&) const = default;
};

struct TileCells {
    /// The directions of the steps that stay within the tile. A step is legal in both directions or in neither.
    std::uint8_t step_masks[padded_cell_count];
    /// 0 where the unit does not fit.
    std::uint8_t owner_masks[padded_cell_count];
    /// Indices into `TileGraph::palette`, which has at most one entry for each terrain.
    std::uint8_t palette_indices[padded_cell_count];

    bool operator==(const TileCells&) const = default;
};

template <class T>
bool has_equal_items(const Buffer<T>& a, const Buffer<T>& b) {
    if (a.size() != b.size()) return false;
    for (std::size_t i = 0; i < a.size(); ++i) {
        if (a[i] != b[i]) return false;
    }
    return true;
}

template <WeightType Weight>
struct TileGraph {
    explicit TileGraph(std::pmr::memory_resource* memory) : cells(memory), palette(memory), portals(memory) {}

    /// One item, or none if the unit fits nowhere in the tile.
    Buffer<TileCells> cells;
    Buffer<StepWeights<Weight>> palette;
    /// Sorted by `cell`.
    Buffer<PortalEdge<Weight>> portals;

    GRIDWEND_INLINE const StepWeights<Weight>& get_step_weights(std::size_t cell) const {
        return palette[cells[0].palette_indices[cell]];
    }

    bool operator==(const TileGraph& other) const {
        return has_equal_items(cells, other.cells) && has_equal_items(palette, other.palette) &&
               has_equal_items(portals, other.portals);
    }

    std::size_t bytes_used() const { return cells.bytes_used() + palette.bytes_used() + portals.bytes_used(); }
};

}  // namespace gridwend::detail::overlay
