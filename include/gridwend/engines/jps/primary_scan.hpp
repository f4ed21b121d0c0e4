// The inner loop of jump point search: how far a primary scan goes, and which of its secondary scans can succeed.
#pragma once

#include <cstddef>
#include <cstdint>

#include "../../cell.hpp"
#include "../../spaces/movement_model.hpp"
#include "../canonical_ordering.hpp"

namespace gridwend::detail {

struct QuadrantTable {
    std::uint8_t covering[2][256];  // For eight and for four neighbours: the quadrant that covers most of a mask.
};

inline constexpr QuadrantTable quadrant_table = [] {
    QuadrantTable table{};
    for (unsigned mask = 1; mask < 256; ++mask) {
        const unsigned both_sides = mask >> 4 & (mask >> 5 | (mask & to_direction_mask(east)) >> 1);
        const unsigned choices = (mask & diagonal_directions) != 0 ? mask : both_sides != 0 ? both_sides : mask >> 4;
        table.covering[0][mask] = static_cast<std::uint8_t>(find_lowest_bit(choices));
        table.covering[1][mask] =
            static_cast<std::uint8_t>(has_direction(mask, south) ? south_quadrant : north_quadrant);
    }
    return table;
}();

/// A longer primary scan is suspended as a node, so that a near goal does not send it to the edge of the map.
inline constexpr unsigned max_primary_steps = 31;

struct PrimaryScan {
    std::uint64_t hits;   // Bit n: the first secondary scan from cell n may find a jump point. Bit 32 + n: the second.
    unsigned cell_count;  // The cells that were scanned from, the origin included.
    bool is_suspended;    // Whether the cell after them becomes a node.
};

/// The bits of `PrimaryScan::hits` for the scans from the origin whose directions are not in `directions`.
GRIDWEND_INLINE std::uint64_t get_excluded_hits(const ScanQuadrant& quadrant, unsigned directions) {
    return std::uint64_t{(directions & quadrant.secondaries[0].mask) == 0} |
           std::uint64_t{(directions & quadrant.secondaries[1].mask) == 0} << 32;
}

/// For a one-cell unit. Nine secondary scans in ten end at a wall, and a bitmap records which, so this only gathers
/// bits. It takes at most `step_limit` steps, the first of which must be legal. `IsGeneralCase` is for corner cutting
/// and for terrain boundaries.
template <bool IsGeneralCase>
GRIDWEND_INLINE PrimaryScan scan_primary(const GridStorage& storage, const JumpPointBitmap& jump_points,
                                         const SuccessorTable& table, std::size_t index, const ScanQuadrant& quadrant,
                                         const std::size_t (&entries)[2], unsigned step_limit, bool has_diagonals) {
    const std::uint8_t* successors = table.after[quadrant.primary.direction];
    const std::uint8_t* neighbours = storage.get_neighbour_masks() + index;
    const bool has_boundaries = !storage.is_uniform();
    // Each step moves a whole line of bytes, and on a diagonal one bit along it.
    struct Cursor {
        const std::uint8_t* line;
        std::uint64_t bit;
        std::uint64_t hits;
    };
    const auto make_cursor = [&](std::size_t position) GRIDWEND_INLINE_LAMBDA {
        const std::uint8_t* line = jump_points.has_jump_point().data() + position / 8;
        const std::uint64_t bit = std::uint64_t{1} << (position % 8);
        return Cursor{line, bit, load_bytes(line) & bit};
    };
    Cursor first = make_cursor(entries[0]);
    Cursor second = make_cursor(entries[1]);
    const auto make_result = [&](unsigned cell_count, bool is_suspended) GRIDWEND_INLINE_LAMBDA {
        return PrimaryScan{first.hits >> (entries[0] % 8) | second.hits << (32 - entries[1] % 8), cell_count,
                           is_suspended};
    };
    for (unsigned step = 1; step <= step_limit; ++step) {
        neighbours += quadrant.offset;
        if constexpr (IsGeneralCase) {
            const auto next_index = static_cast<std::size_t>(neighbours - storage.get_neighbour_masks());
            if ((has_boundaries && storage.get_terrain_boundaries().test(next_index)) ||
                (successors[*neighbours] & ~quadrant.directions) != 0)
                return make_result(step, true);
        }
        const auto gather_hit = [&](Cursor& cursor, const ScanQuadrant::SecondaryScan& scan) GRIDWEND_INLINE_LAMBDA {
            cursor.line += scan.line_bytes;
            cursor.hits |=
                has_diagonals ? load_bytes(cursor.line) & (cursor.bit *= 2) : (*cursor.line & cursor.bit) << step;
        };
        gather_hit(first, quadrant.secondaries[0]);
        gather_hit(second, quadrant.secondaries[1]);
        if (IsGeneralCase ? (successors[*neighbours] & quadrant.primary.mask) == 0
                          : (~unsigned{*neighbours} & quadrant.required_neighbours) != 0)
            return make_result(step + 1, false);
    }
    return make_result(step_limit + 1, true);
}

}  // namespace gridwend::detail
