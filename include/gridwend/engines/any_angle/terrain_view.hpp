// The cells of a square grid as obstacles and costs, with row scans that read 64 cells at a time.
#pragma once

#include <bit>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "../../cell.hpp"
#include "../../grid.hpp"
#include "../../spaces/movement_model.hpp"
#include "fixed_point.hpp"

namespace gridwend::detail {

/// The columns from `left` up to, but not including, `right`.
struct ColumnRange {
    int left;
    int right;
};

/// Whether a finite point lies in a cell of the grid.
GRIDWEND_INLINE bool is_on_grid(GridPoint point, const GridLayout& layout) {
    return point.x >= 0 && point.y >= 0 && point.x < layout.width && point.y < layout.height;
}

/// With `Wraps`, coordinates are unrolled: the grid repeats along each axis whose period is not 0.
template <bool Wraps>
class TerrainView {
public:
    /// The model's cost table must outlive the view. Its unit size and corner rule are not used.
    GRIDWEND_INLINE TerrainView(const MovementModel& model, Cell period)
        : model_(model),
          period_(period),
          cost_range_(model.get_cost_range()),
          open_cells_(model.get_storage().get_open_cells().data()),
          row_stride_(model.get_layout().row_stride) {
        if (model.has_cost_table()) blocks_terrain_ = has_forbidden_terrain();
    }

    /// The same view, in which terrain that costs more than `max_cost` is blocked too.
    TerrainView limit_cost(Cost max_cost) const {
        TerrainView view = *this;
        view.cost_limit_ = max_cost;
        view.blocks_terrain_ = blocks_terrain_ || max_cost < get_max_cost();
        return view;
    }

    /// The same view, in which only walls are blocked.
    TerrainView get_wall_view() const { return {MovementModel(model_.get_storage(), {}), period_}; }

    Cost get_min_cost() const { return cost_range_.min_cost; }
    Cost get_max_cost() const { return cost_range_.max_cost; }
    CostScale get_scale() const { return model_.get_scale(); }
    Cell get_period() const { return period_; }
    const GridLayout& get_layout() const { return model_.get_layout(); }

    GRIDWEND_INLINE Cell wrap_cell(Cell cell) const {
        if constexpr (Wraps) return {wrap_coordinate(cell.x, period_.x), wrap_coordinate(cell.y, period_.y)};
        return cell;
    }

    /// The cost per cell of length, or `infinite_cost` where the cell is blocked or outside the map.
    GRIDWEND_INLINE Cost get_cost(Cell cell) const {
        cell = wrap_cell(cell);
        return get_layout().contains(cell.x, cell.y) ? get_cost_at(get_layout().get_index(cell.x, cell.y))
                                                     : infinite_cost;
    }

    /// A finite point, reduced modulo each period. Empty if it lies beyond the edge of the map.
    std::optional<FixedPoint> to_map_point(GridPoint point) const {
        const auto reduce = [](double value, int period) {
            if (!Wraps || period == 0) return value;
            const double remainder = std::fmod(value, period);
            return remainder < 0 ? remainder + period : remainder;
        };
        if (get_layout().width == 0 || get_layout().height == 0) return std::nullopt;
        point = {reduce(point.x, period_.x), reduce(point.y, period_.y)};
        if (point.x < 0 || point.y < 0 || point.x > get_layout().width || point.y > get_layout().height)
            return std::nullopt;
        return to_fixed(point);
    }

    /// `to`, which is on the map, shifted by whole periods to be nearest to `from`. At half a period, the line between
    /// them crosses no seam.
    GRIDWEND_INLINE FixedPoint get_nearest_image(FixedPoint from, FixedPoint to) const {
        const auto shift_axis = [](Fixed origin, Fixed value, int period) {
            if (!Wraps || period == 0) return value;
            const Fixed length = period * fixed_one;
            const Fixed offset = value - (origin % length + length) % length;
            return origin + offset + (2 * offset > length ? -length : 2 * offset < -length ? length : 0);
        };
        return {shift_axis(from.x, to.x, period_.x), shift_axis(from.y, to.y, period_.y)};
    }

    GRIDWEND_INLINE bool is_blocked(Cell cell) const { return get_cost(cell) == infinite_cost; }

    /// Whether a disc stays on the map from `from` to `to`, along a segment that is short enough for 64-bit products.
    GRIDWEND_INLINE bool contains_capsule(FixedPoint from, FixedPoint to, Fixed radius) const {
        const auto fits_axis = [radius](Fixed a, Fixed b, int length, int period) GRIDWEND_INLINE_LAMBDA {
            if (Wraps && period != 0) return get_magnitude(a - b) <= Grid::side_limit * fixed_one;
            return min_value(a, b) >= radius && max_value(a, b) <= length * fixed_one - radius;
        };
        return fits_axis(from.x, to.x, get_layout().width, period_.x) &&
               fits_axis(from.y, to.y, get_layout().height, period_.y);
    }

    /// The first blocked column of row `y` from `x` on. Any result above `last_x` means that there is none up to it.
    /// The cells are on the map or its border.
    GRIDWEND_INLINE int find_first_blocked(int y, int x, int last_x) const { return scan_row<1>(y, x, last_x); }

    /// The columns around `x` that are free in `row_count` rows from `y` on, clipped to `bounds`. Column `x` is free.
    GRIDWEND_INLINE ColumnRange find_free_columns(int x, int y, int row_count, ColumnRange bounds) const {
        for (int row = y; row < y + row_count; ++row) {
            bounds = {max_value(bounds.left, scan_row<-1>(row, x, bounds.left) + 1),
                      min_value(bounds.right, scan_row<1>(row, x, bounds.right - 1))};
        }
        return bounds;
    }

    /// Whether no cell of the square of `size` by `size` cells from `cell` is blocked.
    GRIDWEND_INLINE bool is_footprint_free(Cell cell, int size) const {
        if (size == 1) return !is_blocked(cell);
        if (!contains_capsule(get_top_left(cell), get_top_left({cell.x + size, cell.y + size}), 0)) return false;
        for (int y = cell.y; y < cell.y + size; ++y) {
            if (find_first_blocked(y, cell.x, cell.x + size - 1) < cell.x + size) return false;
        }
        return true;
    }

private:
    GRIDWEND_INLINE static int wrap_coordinate(int value, int period) {
        if (period == 0 || static_cast<unsigned>(value) < static_cast<unsigned>(period)) return value;
        const int remainder = value % period;
        return remainder < 0 ? remainder + period : remainder;
    }

    GRIDWEND_INLINE Cost get_cost_at(std::size_t index) const {
        const Cost cost = model_.get_terrain_cost(model_.get_storage().get_terrain()[index]);
        return cost > cost_limit_ ? infinite_cost : cost;
    }

    bool has_forbidden_terrain() const {
        const TerrainHistogram& histogram = model_.get_storage().get_histogram();
        for (unsigned terrain = histogram.min_terrain; terrain <= histogram.max_terrain; ++terrain) {
            if (histogram.cell_counts[terrain] != 0 &&
                model_.get_terrain_cost(static_cast<std::uint8_t>(terrain)) == infinite_cost)
                return true;
        }
        return false;
    }

    template <int Step>
    GRIDWEND_INLINE int scan_row(int y, int x, int last_x) const {
        if (Wraps || GRIDWEND_UNLIKELY(blocks_terrain_)) return scan_terrain<Step>(y, x, last_x);
        return scan_bits<Step>(static_cast<std::size_t>((y + 1) * row_stride_ + x + 1), x, last_x, false);
    }

    /// From column `x`, at `index`, in the direction `Step`: the first wall, or with `stops_at_boundaries` the first
    /// wall or terrain boundary. Returns a column beyond `last_x` if there is none up to it.
    template <int Step>
    GRIDWEND_INLINE int scan_bits(std::size_t index, int x, int last_x, bool stops_at_boundaries) const {
        for (;;) {
            // Each load has the byte of `index` at its near end, so that it holds at least 57 cells of the scan.
            const std::size_t byte = Step > 0 ? index / 8 : max_value<std::size_t>(index / 8, 7) - 7;
            const auto bit = static_cast<int>(index - 8 * byte);
            std::uint64_t stops = ~load_bytes(open_cells_ + byte);
            if (stops_at_boundaries) stops |= load_bytes(model_.get_storage().get_terrain_boundaries().data() + byte);
            stops = Step > 0 ? stops >> bit : stops << (63 - bit);
            if (stops != 0) return Step > 0 ? x + std::countr_zero(stops) : x - std::countl_zero(stops);
            const int advance = Step > 0 ? 64 - bit : -(bit + 1);
            x += advance;
            index += static_cast<std::size_t>(advance);
            if ((x - last_x) * Step > 0) return x;
        }
    }

    /// The same for blocked cells of any terrain, across seams. From a free cell, the next blocked one is a wall or
    /// lies on a terrain boundary.
    template <int Step>
    GRIDWEND_NOINLINE int scan_terrain(int y, int x, int last_x) const {
        while ((x - last_x) * Step <= 0) {
            const Cell cell = wrap_cell({x, y});
            const std::size_t index = get_layout().get_index(cell.x, cell.y);
            if (get_cost_at(index) == infinite_cost) break;
            // The border stops this at a seam, where the next iteration continues on the other side.
            x = scan_bits<Step>(index + static_cast<std::size_t>(Step), x + Step, last_x, blocks_terrain_);
        }
        return x;
    }

    MovementModel model_;
    Cell period_;
    CostRange cost_range_;
    // Copies that a store to an int cannot alias, so the scans keep them in registers.
    const std::uint8_t* open_cells_;
    std::ptrdiff_t row_stride_;
    Cost cost_limit_ = cost_ceiling;
    bool blocks_terrain_ = false;  // Whether any cell but a wall is blocked.
};

template <class T>
concept AnyTerrainView = std::same_as<T, TerrainView<false>> || std::same_as<T, TerrainView<true>>;

}  // namespace gridwend::detail
