// The shape of one floor, apart from its terrain: square or hex cells, and which axes wrap.
#pragma once

#include <cstdint>
#include <optional>

#include "../cell.hpp"
#include "../core/heuristics.hpp"
#include "../support/errors.hpp"

namespace gridwend {

/// Which lines are shifted by half a hexagon: Tiled's stagger axis and stagger index.
enum class HexLayout : std::uint8_t {
    odd_rows,      ///< Pointy tops; odd rows are shifted right.
    even_rows,     ///< Pointy tops; even rows are shifted right.
    odd_columns,   ///< Flat tops; odd columns are shifted down.
    even_columns,  ///< Flat tops; even columns are shifted down.
};

/// The axes along which a map wraps.
enum class Wrap : std::uint8_t { x, y, both };

namespace detail {

/// Square cells and no wrapping, known at compile time. See PlanarGeometry for the members' meanings.
struct SquareGeometry {
    static constexpr bool is_hex() { return false; }
    static constexpr bool wraps_x() { return false; }
    static constexpr bool wraps_y() { return false; }
    static constexpr unsigned get_direction_mask(Cell /*cell*/) { return all_directions; }
    GRIDWEND_INLINE static constexpr Cell wrap_cell(Cell cell) { return cell; }
    static constexpr Cell to_axial(Cell cell) { return cell; }
    static constexpr Cell from_axial(Cell cell) { return cell; }
    static constexpr Cell get_nearest_image(Cell /*from*/, Cell to) { return to; }
    GRIDWEND_INLINE static Cell get_gap(Cell cell, const Box& box) {
        return {box.get_gap_x(cell), box.get_gap_y(cell)};
    }
};

/// Hex cells, wrapping or both, as run-time data. Hexes are in offset coordinates.
class PlanarGeometry {
public:
    PlanarGeometry() = default;
    GRIDWEND_INLINE PlanarGeometry(int width, int height, std::optional<HexLayout> layout, std::optional<Wrap> wrap)
        : period_{wrap && wrap != Wrap::y ? width : 0, wrap && wrap != Wrap::x ? height : 0},
          is_hex_(layout.has_value()),
          has_shifted_rows_(layout == HexLayout::odd_rows || layout == HexLayout::even_rows),
          parity_(layout == HexLayout::even_rows || layout == HexLayout::even_columns) {
        if (GRIDWEND_UNLIKELY(is_hex_ && orient(period_).y % 2 != 0)) {
            raise_invalid_argument(has_shifted_rows_ ? "the height of a hex map with shifted rows that wraps along y"
                                                     : "the width of a hex map with shifted columns that wraps along x",
                                   orient(period_).y, "even");
        }
    }

    GRIDWEND_INLINE bool is_hex() const { return is_hex_; }
    GRIDWEND_INLINE bool wraps_x() const { return period_.x != 0; }
    GRIDWEND_INLINE bool wraps_y() const { return period_.y != 0; }

    /// The directions that lead to a neighbour. A hex has the four straight ones, and the two diagonal ones on the
    /// side to which it is shifted.
    GRIDWEND_INLINE unsigned get_direction_mask(Cell cell) const {
        if (!is_hex_) return all_directions;
        const unsigned forward =
            to_direction_mask(south_east) | to_direction_mask(has_shifted_rows_ ? north_east : south_west);
        return get_shift(orient(cell).y) != 0 ? straight_directions | forward : all_directions & ~forward;
    }

    /// The cell modulo the period of each wrapped axis.
    GRIDWEND_INLINE Cell wrap_cell(Cell cell) const { return {wrap(cell.x, period_.x), wrap(cell.y, period_.y)}; }

    /// Coordinates in which each direction is a constant offset. For hexes the axes are 60 degrees apart.
    Cell to_axial(Cell cell) const {
        const auto [along, line] = orient(cell);
        return is_hex_ ? Cell{along - ((line + parity_) >> 1), line} : cell;
    }

    Cell from_axial(Cell axial) const {
        return is_hex_ ? orient({axial.x + ((axial.y + parity_) >> 1), axial.y}) : axial;
    }

    /// `to`, shifted by whole periods to be nearest to `from`. Both are on the map.
    Cell get_nearest_image(Cell from, Cell to) const {
        // Twice the offset, with the half cell by which hex lines are shifted.
        const int shift = is_hex_ ? get_shift(orient(to).y) - get_shift(orient(from).y) : 0;
        const Cell half_cells = orient({shift, 0});
        const auto unwrap = [](int coordinate, int doubled_offset, int period) {
            return coordinate + (doubled_offset > period ? -period : doubled_offset < -period ? period : 0);
        };
        return {unwrap(to.x, 2 * (to.x - from.x) + half_cells.x, period_.x),
                unwrap(to.y, 2 * (to.y - from.y) + half_cells.y, period_.y)};
    }

    /// The distance along each axis to the nearest cell of `box`: the argument of a metric. On hexes it is (steps, 0),
    /// exact for a box of one cell and a lower bound for others.
    GRIDWEND_INLINE Cell get_gap(Cell cell, const Box& box) const {
        if (!is_hex_) {
            return {get_axis_gap(cell.x, box.low.x, box.high.x, period_.x),
                    get_axis_gap(cell.y, box.low.y, box.high.y, period_.y)};
        }
        const Cell from = orient(cell), low = orient(box.low), high = orient(box.high), period = orient(period_);
        const bool is_one_line = low.y == high.y;
        const int lines = get_axis_gap(from.y, low.y, high.y, period.y);
        const int half_cells =
            get_axis_gap(2 * from.x + get_shift(from.y), 2 * low.x + (is_one_line ? get_shift(low.y) : 0),
                         2 * high.x + (is_one_line ? get_shift(low.y) : 1), 2 * period.x);
        return {max_value(lines, (half_cells + lines + 1) / 2), 0};
    }

    /// `metric` of `get_gap` to one fixed cell, arranged for an inner loop.
    class CellMetric {
    public:
        CellMetric() = default;
        CellMetric(const PlanarGeometry& geometry, const AxisMetric& metric, Cell goal)
            : metric_(metric),
              goal_(goal),
              period_(geometry.period_),
              parity_(geometry.parity_),
              is_hex_(geometry.is_hex_),
              is_transposed_(is_hex_ && !geometry.has_shifted_rows_) {
            if (is_hex_) {
                goal_ = {2 * geometry.orient(goal).x + geometry.get_shift(geometry.orient(goal).y),
                         geometry.orient(goal).y};
                period_ = {2 * geometry.orient(period_).x, geometry.orient(period_).y};
            }
            constexpr int unbounded = 1 << 20;
            period_ = {period_.x == 0 ? unbounded : period_.x, period_.y == 0 ? unbounded : period_.y};
        }

        GRIDWEND_INLINE Cost operator()(Cell cell) const {
            if (is_transposed_) cell = {cell.y, cell.x};
            const int dx = abs_value((is_hex_ ? 2 * cell.x + ((cell.y + parity_) & 1) : cell.x) - goal_.x);
            const int dy = abs_value(cell.y - goal_.y);
            const Cell gap{min_value(dx, period_.x - dx), min_value(dy, period_.y - dy)};
            if (!is_hex_) return metric_(gap.x, gap.y);
            return metric_.per_longer * static_cast<unsigned>(max_value(gap.y, (gap.x + gap.y) >> 1));
        }

    private:
        AxisMetric metric_;
        Cell goal_{};  // On hexes, x counts half cells along a shifted line.
        Cell period_{};
        int parity_ = 0;
        bool is_hex_ = false;
        bool is_transposed_ = false;
    };

    bool operator==(const PlanarGeometry&) const = default;

private:
    /// Swaps the axes if necessary, so that y counts the shifted lines.
    GRIDWEND_INLINE Cell orient(Cell cell) const { return has_shifted_rows_ ? cell : Cell{cell.y, cell.x}; }
    GRIDWEND_INLINE int get_shift(int line) const { return (line + parity_) & 1; }

    GRIDWEND_INLINE static int wrap(int coordinate, int period) {
        if (period == 0 || (coordinate >= 0 && coordinate < period)) return coordinate;
        return (coordinate % period + period) % period;
    }

    GRIDWEND_INLINE static int get_axis_gap(int coordinate, int low, int high, int period) {
        const int gap = max_value(0, max_value(low - coordinate, coordinate - high));
        return period == 0 ? gap : min_value(gap, max_value(0, period - (high - low) - gap));
    }

    Cell period_{};  // 0 on an axis that does not wrap.
    bool is_hex_ = false;
    bool has_shifted_rows_ = false;
    std::uint8_t parity_ = 0;
};

/// The squared distance to the nearest cell of `box`.
template <class Geometry>
GRIDWEND_INLINE std::uint64_t get_distance_squared(const Geometry& geometry, Cell cell, const Box& box) {
    const Cell gap = geometry.get_gap(cell, box);
    return get_squared_length(gap.x, gap.y);
}

/// `get_gap` between two boxes: a lower bound over all cells of `from`.
template <class Geometry>
GRIDWEND_INLINE Cell get_box_gap(const Geometry& geometry, const Box& from, const Box& to) {
    const Cell low{to.low.x - (from.high.x - from.low.x), to.low.y - (from.high.y - from.low.y)};
    const Cell gap = geometry.get_gap(from.low, {low, to.high});
    // The other lines of `from` may be shifted by half a hex.
    return geometry.is_hex() ? Cell{max_value(gap.x - 1, 0), 0} : gap;
}

}  // namespace detail
}  // namespace gridwend
