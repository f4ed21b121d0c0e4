// Converts between world positions and cells, on square and hex grids.
#pragma once

#include <cfloat>
#include <cmath>
#include <cstdint>

#include "cell.hpp"
#include "grid_point.hpp"
#include "spaces/hex.hpp"
#include "support/bits.hpp"
#include "support/errors.hpp"

namespace gridwend {

/// A position in the game's own units, such as pixels or metres.
struct WorldPoint {
    double x;
    double y;

    friend constexpr bool operator==(WorldPoint, WorldPoint) = default;
};

/// The bounding box of one cell, in world units.
struct CellSize {
    double width;
    double height;
};

/// The direction in which the world's y grows, on a map that is drawn with row 0 at the top.
enum class YAxis : std::uint8_t {
    down,  ///< Towards higher rows.
    up,    ///< Towards row 0.
};

/// The position and scale of a grid in the world. `origin` is the top-left corner of the grid's bounding box.
class GridTransform {
public:
    /// Square cells.
    GridTransform(WorldPoint origin, double cell_size, YAxis y_axis = YAxis::down)
        : GridTransform(origin, CellSize{cell_size, cell_size}, y_axis) {}

    /// Rectangular cells.
    GridTransform(WorldPoint origin, CellSize cell_size, YAxis y_axis = YAxis::down)
        : origin_(origin), scale_{cell_size.width, y_axis == YAxis::up ? -cell_size.height : cell_size.height} {
        detail::require_finite("origin.x", origin.x);
        detail::require_finite("origin.y", origin.y);
        for (const double side : {cell_size.width, cell_size.height}) {
            if (!detail::is_between(side, DBL_MIN, DBL_MAX))
                detail::raise_invalid_argument("cell_size", side, "finite and above 0");
        }
        if (y_axis > YAxis::up) detail::raise_invalid_argument("y_axis", static_cast<int>(y_axis), "one of YAxis");
    }

    /// Regular hexagons whose centres are `cell_size` apart.
    GridTransform(HexLayout layout, WorldPoint origin, double cell_size, YAxis y_axis = YAxis::down)
        : GridTransform(layout, origin,
                        has_staggered_rows(layout) ? CellSize{cell_size, cell_size * long_diagonal}
                                                   : CellSize{cell_size * long_diagonal, cell_size},
                        y_axis) {}

    /// Regular hexagons, stretched to fill `cell_size`.
    GridTransform(HexLayout layout, WorldPoint origin, CellSize cell_size, YAxis y_axis = YAxis::down)
        : GridTransform(origin, cell_size, y_axis) {
        if (layout > HexLayout::even_columns)
            detail::raise_invalid_argument("layout", static_cast<int>(layout), "one of HexLayout");
        is_hex_ = true;
        layout_ = layout;
    }

    /// The centre of `cell`, or of the unit of `unit_size` whose top-left cell it is.
    WorldPoint to_world(Cell cell, int unit_size = 1) const {
        validate_unit_size(unit_size);
        if (!is_hex_) return denormalize({cell.x + unit_size / 2.0, cell.y + unit_size / 2.0});
        const Cell staggered = transpose_columns(cell);
        return denormalize(transpose_columns(
            GridPoint{staggered.x + 0.5 + get_line_shift(staggered.y), staggered.y * line_pitch + 0.5}));
    }

    /// The inverse of `to_world`: the cell that contains `position`, or the top-left cell of the unit whose centre is
    /// nearest to it. The result may be outside the grid.
    Cell to_cell(WorldPoint position, int unit_size = 1) const {
        validate_unit_size(unit_size);
        const GridPoint point = normalize(position);
        if (is_hex_) return transpose_columns(find_hexagon(transpose_columns(point)));
        return {floor_to_int(point.x - (unit_size - 1) / 2.0), floor_to_int(point.y - (unit_size - 1) / 2.0)};
    }

    /// The world position of a point of an any-angle path. Not for hexagons.
    WorldPoint to_world_point(GridPoint point) const {
        require_square_cells();
        return denormalize(point);
    }

    /// The inverse of `to_world_point`.
    GridPoint to_grid_point(WorldPoint position) const {
        require_square_cells();
        return normalize(position);
    }

private:
    static constexpr double long_diagonal = 1.1547005383792517;  // Of a regular hexagon of width 1.
    static constexpr double line_pitch = 0.75;                   // In long diagonals.

    static constexpr bool has_staggered_rows(HexLayout layout) {
        return layout == HexLayout::odd_rows || layout == HexLayout::even_rows;
    }

    /// Saturates far outside any grid.
    static int floor_to_int(double value) {
        return static_cast<int>(std::floor(detail::min_value(detail::max_value(value, -0x1p30), 0x1p30)));
    }

    void validate_unit_size(int unit_size) const {
        if (unit_size < 1 || unit_size > (is_hex_ ? 1 : 64))
            detail::raise_invalid_argument("unit_size", unit_size, is_hex_ ? "1 on hexagons" : "from 1 to 64");
    }

    void require_square_cells() const {
        if (is_hex_) detail::raise_invalid_argument("gridwend: a GridPoint has no meaning on hexagons: use a Cell");
    }

    GridPoint normalize(WorldPoint position) const {
        detail::require_finite("position.x", position.x);
        detail::require_finite("position.y", position.y);
        return {(position.x - origin_.x) / scale_.x, (position.y - origin_.y) / scale_.y};
    }

    WorldPoint denormalize(GridPoint point) const {
        return {origin_.x + point.x * scale_.x, origin_.y + point.y * scale_.y};
    }

    /// Swaps the axes of a column layout, so that the staggered lines are always rows.
    template <class Point>
    Point transpose_columns(Point point) const {
        return has_staggered_rows(layout_) ? point : Point{point.y, point.x};
    }

    double get_line_shift(int line) const {
        const bool shifts_odd_lines = layout_ == HexLayout::odd_rows || layout_ == HexLayout::odd_columns;
        return (line % 2 != 0) == shifts_odd_lines ? 0.5 : 0;
    }

    Cell find_hexagon(GridPoint point) const {
        const auto find_in_line = [&](int line) { return Cell{floor_to_int(point.x - get_line_shift(line)), line}; };
        const Cell lower = find_in_line(floor_to_int(point.y / line_pitch));
        // Above the two edges that meet at its top vertex lies the previous line.
        const double edge_depth = std::fabs(point.x - (lower.x + 0.5 + get_line_shift(lower.y))) / 2;
        return point.y - lower.y * line_pitch < edge_depth ? find_in_line(lower.y - 1) : lower;
    }

    WorldPoint origin_;
    WorldPoint scale_;
    bool is_hex_ = false;
    HexLayout layout_ = HexLayout::odd_rows;
};

}  // namespace gridwend
