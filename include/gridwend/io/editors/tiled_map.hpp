// The arguments and the result of `read_tiled_map`.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "../../cell.hpp"
#include "../../grid.hpp"
#include "../../spaces/hex.hpp"
#include "../tile_legend.hpp"
#include "tile_geometry.hpp"

namespace gridwend {

/// How a layer combines with the layers listed before it.
enum class LayerBlend : std::uint8_t {
    most_restrictive,  ///< A wall if either is a wall, and otherwise the higher cost.
    replace,           ///< This layer's terrain wherever it has a tile or a shape, as for a bridge over water.
};

/// Which cells an object's shape covers.
enum class ShapeCoverage : std::uint8_t {
    overlap,  ///< Every cell that it overlaps, so that no path crosses the shape.
    center,   ///< The cells whose centres it contains. A shape thinner than a cell may cover none.
};

/// One of several layers to combine.
struct TiledLayer {
    std::string name;   ///< A tile layer, an object layer or a group, by name or by path.
    TileLegend legend;  ///< The terrain of its tiles and objects.
    LayerBlend blend = LayerBlend::most_restrictive;
    ShapeCoverage coverage = ShapeCoverage::overlap;
};

/// The terrain of a Tiled map, and its geometry.
struct TiledMap {
    /// The terrain. A staggered map is rotated by 45 degrees, so that tiles which share an edge are adjacent cells.
    Grid grid;
    /// Present for a hexagonal map, which must be searched as `HexMap(grid, *hex_layout)`: see `visit`.
    std::optional<HexLayout> hex_layout;
    Cell origin = {0, 0};  ///< Tiled's coordinates of cell (0, 0).
    int tile_width = 0;    ///< In pixels.
    int tile_height = 0;   ///< In pixels.
    TiledOrientation orientation = TiledOrientation::orthogonal;
    HexLayout stagger =
        HexLayout::odd_rows;  ///< The file's stagger axis and index, which apply to Tiled's coordinates.

    /// Returns `visitor(map)`, where `map` is a HexMap for a hexagonal map, and otherwise the grid.
    template <class Visitor>
    auto visit(Visitor&& visitor) const {
        if (!hex_layout) return visitor(grid);
        const HexMap hexes(grid, *hex_layout);
        return visitor(hexes);
    }

    /// The cell of a tile, given in the coordinates that Tiled displays.
    Cell to_cell(Cell tile) const {
        const Cell point = to_lattice(tile);
        return {point.x - to_lattice(origin).x, point.y - to_lattice(origin).y};
    }

    /// Tiled's coordinates of a cell.
    Cell to_tile(Cell cell) const {
        const Cell point = {cell.x + to_lattice(origin).x, cell.y + to_lattice(origin).y};
        return orientation == TiledOrientation::staggered ? detail::io::stagger_tile(point, stagger) : point;
    }

private:
    Cell to_lattice(Cell tile) const {
        return orientation == TiledOrientation::staggered ? detail::io::unstagger_tile(tile, stagger) : tile;
    }
};

}  // namespace gridwend
