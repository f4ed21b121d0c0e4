// Maps a grid's cells to array indices and bitmap positions.
#pragma once

#include <cstddef>
#include <cstdint>

#include "../support/compiler.hpp"
#include "../support/directions.hpp"

namespace gridwend::detail {

/// A numbering of the cells in which a step in one straight direction adds 1. The four orders are concatenated.
struct ScanOrder {
    int origin;
    int stride_x;
    int stride_y;

    GRIDWEND_INLINE std::size_t get_position(int x, int y) const {
        return static_cast<unsigned>(origin + x * stride_x + y * stride_y);
    }
};

/// The direction of a primary scan in jump point search, and of the two secondary scans from each of its cells.
/// The inner loop's constants are precomputed, because most primary scans are only a few steps long.
struct ScanQuadrant {
    struct Scan {
        unsigned direction;
        unsigned mask;              // The direction as a mask.
        std::uint32_t packed_step;  // What a step adds to a PackedCell.
    };
    struct SecondaryScan : Scan {
        ScanOrder entry;  // The position of the first cell that the scan enters.
        int stride;       // What a primary step adds to that position,
        int line_bytes;   // and to the byte offset of its line.
    };

    Scan primary;
    SecondaryScan secondaries[2];
    std::ptrdiff_t offset;         // What a primary step adds to an index.
    unsigned directions;           // All three, as a mask.
    unsigned required_neighbours;  // Those that must be open for a primary step that cuts no corner.
    int heading_x;
    int heading_y;
};

/// Quadrants 0 to 3 are the diagonals. These two are for four neighbours, where the primary scan is vertical.
inline constexpr unsigned south_quadrant = 4;
inline constexpr unsigned north_quadrant = 5;

/// A border of walls replaces bounds checks, and lines are padded to multiples of eight cells for word operations.
struct GridLayout {
    int width = 0;
    int height = 0;
    int row_stride = 0;
    int column_stride = 0;
    int offsets[8] = {};  // From a cell's index to each neighbour's.
    ScanOrder scan_orders[4] = {};
    ScanQuadrant quadrants[6] = {};

    GridLayout() = default;
    GRIDWEND_NOINLINE GridLayout(int column_count, int row_count)
        : width(column_count),
          height(row_count),
          row_stride((column_count + 9) / 8 * 8),
          column_stride((row_count + 9) / 8 * 8) {
        for (unsigned d = 0; d < 8; ++d) offsets[d] = direction_y[d] * row_stride + direction_x[d];
        const int area = row_stride * column_stride;
        scan_orders[0] = {row_stride + 1, 1, row_stride};
        scan_orders[1] = {area + column_stride + 1, column_stride, 1};
        scan_orders[2] = {3 * area - 1 - (row_stride + 1), -1, -row_stride};
        scan_orders[3] = {4 * area - 1 - (column_stride + 1), -column_stride, -1};
        for (unsigned index = 0; index <= north_quadrant; ++index) set_quadrant(index);
    }

    std::size_t get_cell_count() const { return static_cast<std::size_t>(width) * static_cast<std::size_t>(height); }

    /// The total length of the four scan orders.
    std::size_t get_position_count() const { return static_cast<unsigned>(4 * row_stride * column_stride); }

    GRIDWEND_INLINE bool contains(int x, int y) const {
        return static_cast<unsigned>(x) < static_cast<unsigned>(width) &&
               static_cast<unsigned>(y) < static_cast<unsigned>(height);
    }

    GRIDWEND_INLINE std::size_t get_index(int x, int y) const {
        return static_cast<unsigned>((y + 1) * row_stride + x + 1);
    }

    GRIDWEND_INLINE std::size_t get_position(unsigned straight, int x, int y) const {
        return scan_orders[straight - east].get_position(x, y);
    }

    /// The position in the opposite direction of the cell that has `position` in the direction `straight`.
    GRIDWEND_INLINE std::size_t get_opposite_position(unsigned straight, std::size_t position) const {
        return get_position(straight, 0, 0) + get_position(get_opposite(straight), 0, 0) - position;
    }

private:
    GRIDWEND_INLINE static ScanQuadrant::Scan make_scan(unsigned direction) {
        return {direction, to_direction_mask(direction),
                static_cast<std::uint32_t>(direction_y[direction] * 0x10000 + direction_x[direction])};
    }

    GRIDWEND_NOINLINE void add_secondary(ScanQuadrant& quadrant, unsigned side, unsigned direction) const {
        const ScanOrder& order = scan_orders[direction - east];
        const int stride = quadrant.heading_x * order.stride_x + quadrant.heading_y * order.stride_y;
        quadrant.secondaries[side] = {make_scan(direction),
                                      {order.origin + 1, order.stride_x, order.stride_y},
                                      stride,
                                      (stride - (is_diagonal(quadrant.primary.direction) ? 1 : 0)) / 8};
        quadrant.directions |= to_direction_mask(direction);
    }

    GRIDWEND_INLINE void set_quadrant(unsigned index) {
        const bool has_diagonal = index < south_quadrant;
        const unsigned primary = has_diagonal ? index : south + 2 * (index - south_quadrant);
        ScanQuadrant& quadrant = quadrants[index];
        quadrant.primary = make_scan(primary);
        quadrant.offset = offsets[primary];
        quadrant.directions = quadrant.primary.mask;
        quadrant.heading_x = direction_x[primary];
        quadrant.heading_y = direction_y[primary];
        add_secondary(quadrant, 0, has_diagonal ? get_first_side(index) : east);
        add_secondary(quadrant, 1, has_diagonal ? get_second_side(index) : west);
        quadrant.required_neighbours = has_diagonal ? quadrant.directions : quadrant.primary.mask;
    }
};

}  // namespace gridwend::detail
