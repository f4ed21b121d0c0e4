// The number of a grid's cells of each terrain, and the range of its open terrain.
#pragma once

#include <bit>
#include <cstdint>

#include "../support/bits.hpp"

namespace gridwend::detail {

/// Bounds on the open terrain that an edit writes. Both are 0 if it writes only walls.
struct TerrainRange {
    unsigned low;
    unsigned high;
};

struct TerrainHistogram {
    std::uint32_t cell_counts[256] = {};
    unsigned min_terrain = 1;  // Among the open cells; 1 if there is none.
    unsigned max_terrain = 1;

    /// Replaces eight walls by the eight terrains in `cells` if `delta` is 1, and the reverse if it is -1.
    GRIDWEND_INLINE void count_cells(std::uint64_t cells, int delta) {
        const auto step = static_cast<std::uint32_t>(delta);
        cell_counts[0] -= 8 * step;
        if (cells == std::rotr(cells, 8)) {
            cell_counts[cells & 0xFF] += 8 * step;
        } else {
            for (int i = 0; i < 8; ++i, cells >>= 8) cell_counts[cells & 0xFF] += step;
        }
    }

    /// Recomputes the range after an edit.
    void update_range(TerrainRange written) {
        if (written.low != 0) min_terrain = min_value(min_terrain, written.low);
        max_terrain = max_value(max_terrain, written.high);
        while (min_terrain < max_terrain && cell_counts[min_terrain] == 0) ++min_terrain;
        while (min_terrain < max_terrain && cell_counts[max_terrain] == 0) --max_terrain;
        if (cell_counts[min_terrain] == 0) min_terrain = max_terrain = 1;
    }
};

}  // namespace gridwend::detail
