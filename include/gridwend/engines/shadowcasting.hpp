// Symmetric shadowcasting (Albert Ford, 2021) in integers, for the quadrants of a square grid and the sextants of a
// hex grid.
#pragma once

#include <cstdint>
#include <utility>

#include "../cell.hpp"
#include "../support/bits.hpp"

namespace gridwend::detail {

/// The cells at offsets `depth * row_step + index * column_step` from the origin. In a quadrant of squares, `index` is
/// from `-depth` to `depth`. In a sextant of hexes it is from 0 to `depth`, and the offsets are axial.
struct Sector {
    Cell row_step;
    Cell column_step;
    // Two sectors share each boundary ray, and exactly one of them reports its cells.
    bool reports_first_ray;
    bool reports_last_ray;
};

/// A ray's index per depth.
struct Slope {
    int numerator;
    int denominator;

    /// Has the sign of `index / depth` minus this slope.
    GRIDWEND_INLINE std::int64_t compare(int index, int depth) const {
        return std::int64_t{index} * denominator - std::int64_t{depth} * numerator;
    }
};

/// A run of transparent cells in one row of a sector, and the rays that pass through it.
struct Beam {
    int first;
    int last;
    Slope low;
    Slope high;
};

/// Follows `beam`, which left row `depth - 1` of `ThisSector`. An opaque cell blocks the part of its row that it
/// covers. A transparent cell is visible if a ray reaches its centre, which makes the relation symmetric, and an opaque
/// cell if a ray reaches any part of it.
///
/// `Plane` has `is_square`, and `is_opaque(offset)`, `visit_transparent(offset)` and `visit_opaque(offset)`. It is
/// asked only about neighbours of the origin and of transparent cells.
template <Sector ThisSector, class Plane>
void scan_beam(const Plane& shared_plane, std::int64_t squared_radius, int depth, Beam beam) {
    const Plane plane = shared_plane;  // The visitor's writes cannot alias a copy, so it stays in registers.
    const auto get_offset = [](int row, int index) GRIDWEND_INLINE_LAMBDA {
        return Cell{row * ThisSector.row_step.x + index * ThisSector.column_step.x,
                    row * ThisSector.row_step.y + index * ThisSector.column_step.y};
    };
    const auto is_opaque = [&](int row, int index)
                               GRIDWEND_INLINE_LAMBDA { return plane.is_opaque(get_offset(row, index)); };
    for (;; ++depth) {
        const std::int64_t max_squared_index = squared_radius - std::int64_t{depth} * depth;
        if (max_squared_index < 0) return;
        // Each end of the beam moves by at most one cell in a row, away from the sector's axis.
        int first = beam.first - static_cast<int>(beam.low.numerator < 0);
        int last = beam.last + static_cast<int>(beam.high.numerator > 0);
        first += static_cast<int>(beam.low.compare(2 * first + 1, 2 * depth) <= 0);
        last -= static_cast<int>(beam.high.compare(2 * last - 1, 2 * depth) >= 0);
        if constexpr (Plane::is_square) {
            while (last >= first && last > 0 && std::int64_t{last} * last > max_squared_index) --last;
            while (first <= last && first < 0 && std::int64_t{first} * first > max_squared_index) ++first;
            if (first > last) return;
            // No ray passes between two opaque cells that share a corner, but a room's corner behind them is visible.
            const auto is_hidden = [&](int index, int inner) GRIDWEND_INLINE_LAMBDA {
                return is_opaque(depth, inner) && is_opaque(depth - 1, index) && !is_opaque(depth, index);
            };
            if (last > beam.last && is_hidden(last, last - 1)) --last;
            if (first < beam.first && is_hidden(first, first + 1)) ++first;
        }
        const int first_reported = (Plane::is_square ? -depth : 0) + (ThisSector.reports_first_ray ? 0 : 1);
        const int last_reported = ThisSector.reports_last_ray ? depth : depth - 1;
        const int first_visible =
            max_value(first + static_cast<int>(beam.low.compare(first, depth) < 0), first_reported);
        const int last_visible = min_value(last - static_cast<int>(beam.high.compare(last, depth) > 0), last_reported);

        // Where the beam splits, the loop continues with the widest part, so the recursion depth is logarithmic.
        Beam widest{0, -1, {}, {}};
        for (int index = first; index <= last; ++index) {
            const int run_first = index;
            if (index < first_visible && !is_opaque(depth, index)) ++index;
            if (index >= first_visible) {
                for (; index <= last_visible && !is_opaque(depth, index); ++index)
                    plane.visit_transparent(get_offset(depth, index));
                if (index == last && index > last_visible && !is_opaque(depth, index)) ++index;
            }
            if (index <= last && index >= first_reported && index <= last_reported)
                plane.visit_opaque(get_offset(depth, index));
            if (index == run_first) continue;
            Beam run{run_first, index - 1, run_first == first ? beam.low : Slope{2 * run_first - 1, 2 * depth},
                     index > last ? beam.high : Slope{2 * index - 1, 2 * depth}};
            if (run.last - run.first > widest.last - widest.first) std::swap(run, widest);
            if (run.last >= run.first) scan_beam<ThisSector>(shared_plane, squared_radius, depth + 1, Beam{run});
        }
        if (widest.last < widest.first) return;
        beam = widest;
    }
}

/// Visits each visible cell but the origin once.
template <class Plane>
void cast_shadows(const Plane& plane, std::int64_t squared_radius) {
    const auto scan_sectors = [&]<Sector... Sectors>() {
        (scan_beam<Sectors>(plane, squared_radius, 1, {0, 0, {Plane::is_square ? -1 : 0, 1}, {1, 1}}), ...);
    };
    if constexpr (Plane::is_square) {
        // The quadrants whose rows are contiguous in memory report the diagonals.
        scan_sectors.template operator()<Sector{{0, -1}, {1, 0}, true, true}, Sector{{0, 1}, {1, 0}, true, true},
                                         Sector{{-1, 0}, {0, 1}, false, false}, Sector{{1, 0}, {0, 1}, false, false}>();
    } else {
        scan_sectors.template operator()<Sector{{1, 0}, {-1, 1}, true, false}, Sector{{0, 1}, {-1, 0}, true, false},
                                         Sector{{-1, 1}, {0, -1}, true, false}, Sector{{-1, 0}, {1, -1}, true, false},
                                         Sector{{0, -1}, {1, 0}, true, false}, Sector{{1, -1}, {0, 1}, true, false}>();
    }
}

}  // namespace gridwend::detail
