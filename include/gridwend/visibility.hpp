// Field of view, on every map type.
#pragma once

#include <concepts>
#include <cstdint>
#include <type_traits>

#include "cell.hpp"
#include "engines/shadowcasting.hpp"
#include "grid.hpp"
#include "options.hpp"
#include "spaces/topology.hpp"

namespace gridwend {
namespace detail {

/// The default for `blocks_sight`.
struct WallsBlockSight {};

/// A grid whose walls are opaque, as `cast_shadows` sees it. The border of walls makes bounds tests unnecessary.
template <class Visitor>
struct WallPlane {
    static constexpr bool is_square = true;

    const GridLayout* layout;
    const std::uint8_t* origin_terrain;
    int row_stride;
    Cell origin;
    Visitor visitor;

    GRIDWEND_INLINE bool is_opaque(Cell offset) const {
        return origin_terrain[offset.y * row_stride + offset.x] == wall;
    }
    GRIDWEND_INLINE void visit_transparent(Cell offset) const {
        visitor(Cell{origin.x + offset.x, origin.y + offset.y});
    }
    GRIDWEND_INLINE void visit_opaque(Cell offset) const {
        if (layout->contains(origin.x + offset.x, origin.y + offset.y)) visit_transparent(offset);
    }
};

/// Any floor, with any predicate. On a wrapped axis only the copy of a cell that is nearest to the origin is visited.
template <bool IsSquare, class Geometry, class Visitor, class BlocksSight>
struct FloorPlane {
    static constexpr bool is_square = IsSquare;

    Geometry geometry;
    Cell extent;
    Cell origin;
    Cell axial_origin;
    Visitor visitor;
    BlocksSight blocks_sight;

    GRIDWEND_INLINE Cell to_cell(Cell offset) const {
        const Cell axial{axial_origin.x + offset.x, axial_origin.y + offset.y};
        return IsSquare ? axial : geometry.from_axial(axial);
    }

    GRIDWEND_INLINE bool contains(Cell cell) const {
        return static_cast<unsigned>(cell.x) < static_cast<unsigned>(extent.x) &&
               static_cast<unsigned>(cell.y) < static_cast<unsigned>(extent.y);
    }

    GRIDWEND_INLINE bool is_opaque(Cell offset) const {
        const Cell cell = to_cell(offset);
        if (contains(cell)) return blocks_sight(cell);
        // No ray to a nearest copy goes further than this, so the scan of a wrapped map is finite.
        if (abs_value(cell.x - origin.x) > extent.x / 2 + 2 && geometry.wraps_x()) return true;
        if (abs_value(cell.y - origin.y) > extent.y / 2 + 2 && geometry.wraps_y()) return true;
        return !contains(geometry.wrap_cell(cell)) || blocks_sight(geometry.wrap_cell(cell));
    }

    GRIDWEND_INLINE void visit_transparent(Cell offset) const {
        const Cell image = to_cell(offset);
        // Well within half a period, a cell is its own nearest copy.
        const bool is_near = contains(image) && 2 * abs_value(image.x - origin.x) + 1 < extent.x &&
                             2 * abs_value(image.y - origin.y) + 1 < extent.y;
        if ((!geometry.wraps_x() && !geometry.wraps_y()) || is_near) return visitor(image);
        const Cell cell = geometry.wrap_cell(image);
        if (geometry.get_nearest_image(origin, cell) == image) visitor(cell);
    }

    GRIDWEND_INLINE void visit_opaque(Cell offset) const {
        if (contains(geometry.wrap_cell(to_cell(offset)))) visit_transparent(offset);
    }
};

template <class Geometry, class Visitor, class BlocksSight>
void cast_shadows_on_floor(const Geometry& geometry, Cell extent, Cell origin, std::int64_t squared_radius,
                           Visitor& visitor, BlocksSight& blocks_sight) {
    if constexpr (!std::same_as<Geometry, SquareGeometry>) {
        if (geometry.is_hex()) {
            return cast_shadows(
                FloorPlane<false, Geometry, Visitor, BlocksSight>{geometry, extent, origin, geometry.to_axial(origin),
                                                                  visitor, blocks_sight},
                squared_radius);
        }
    }
    cast_shadows(
        FloorPlane<true, Geometry, Visitor, BlocksSight>{geometry, extent, origin, origin, visitor, blocks_sight},
        squared_radius);
}

}  // namespace detail

/// Calls `visitor(node)` once for each cell within `radius` that is visible from `origin`: the origin, the transparent
/// cells, and the opaque cells that bound the view. Between transparent cells, visibility is symmetric.
///
/// Walls are opaque, unless `blocks_sight(node)` is given: then it alone decides. The radius is in the map's own
/// distance. An origin outside the map sees nothing.
template <detail::GridMap Map, std::invocable<typename Map::Node> Visitor, class BlocksSight = detail::WallsBlockSight>
    requires std::same_as<BlocksSight, detail::WallsBlockSight> || std::predicate<BlocksSight&, typename Map::Node>
void compute_field_of_view(const Map& map, typename Map::Node origin, double radius, Visitor&& visitor,
                           BlocksSight&& blocks_sight = {}) {
    using namespace detail;
    constexpr bool uses_walls = std::same_as<BlocksSight, WallsBlockSight>;
    const auto squared_radius = static_cast<std::int64_t>(get_squared_radius(require_non_negative("radius", radius)));
    const TopologyOf<Map> topology = get_view(map).make_topology({});
    if (!topology.contains(origin)) return;
    const auto& floor = topology.get_floor(topology.to_cell(origin));
    const Grid& grid = floor.get_grid();
    const auto to_node = [origin](Cell cell) GRIDWEND_INLINE_LAMBDA {
        typename Map::Node node = origin;
        node.x = cell.x;
        node.y = cell.y;
        return node;
    };
    auto visit_cell = [&visitor, to_node](Cell cell)
                          GRIDWEND_INLINE_LAMBDA { static_cast<void>(visitor(to_node(cell))); };
    const Cell centre{origin.x, origin.y};
    visit_cell(centre);
    if constexpr (uses_walls && TopologyOf<Map>::is_square) {
        const GridLayout& layout = get_storage(grid).get_layout();
        const std::uint8_t* terrain = get_storage(grid).get_terrain() + layout.get_index(centre.x, centre.y);
        cast_shadows(WallPlane{&layout, terrain, layout.row_stride, centre, visit_cell}, squared_radius);
    } else {
        auto is_opaque = [&](Cell cell) GRIDWEND_INLINE_LAMBDA -> bool {
            if constexpr (uses_walls) {
                return grid.at(cell) == wall;
            } else {
                return blocks_sight(to_node(cell));
            }
        };
        cast_shadows_on_floor(floor.get_geometry(), floor.get_extent(), centre, squared_radius, visit_cell, is_opaque);
    }
}

}  // namespace gridwend
