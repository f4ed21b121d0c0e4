// Finds a cell's neighbours in a store of 16x16 tiles with one addition each.
#pragma once

#include <cstdint>

#include "../../core/node_store.hpp"

namespace gridwend::detail {

/// A tile has nine zones: corners, sides and interior. All cells of a zone have the same offsets to their neighbours.
struct TileOffsets {
    NodeIndex entries[9 * 8];  // For each zone and direction: what to add to a cell's index, modulo 2^32.
};

struct TileZones {
    std::uint8_t first_entries[256];  // For each cell of a tile.
    TileOffsets wrapped_offsets;      // As if the tile were its own neighbour on every side.

    /// For each of the eight adjacent tiles, the entries that lead into it.
    struct Side {
        std::uint8_t entry_count;
        std::uint8_t entries[7];
    } sides[8];

    /// Adds `shift` to the entries that lead into the tile in `direction`.
    GRIDWEND_INLINE void shift_side(TileOffsets& offsets, unsigned direction, NodeIndex shift) const {
        for (unsigned i = 0; i < sides[direction].entry_count; ++i)
            offsets.entries[sides[direction].entries[i]] += shift;
    }
};

inline constexpr TileZones tile_zones = [] {
    TileZones zones{};
    const auto get_band = [](int i) { return i == 0 ? 0 : i < 15 ? 1 : 2; };
    for (int i = 0; i < 256; ++i)
        zones.first_entries[i] = static_cast<std::uint8_t>(8 * (3 * get_band(i / 16) + get_band(i % 16)));
    for (int entry = 0; entry < 9 * 8; ++entry) {
        constexpr int coordinates[] = {0, 1, 15};
        const int x = coordinates[entry / 8 % 3], y = coordinates[entry / 8 / 3];
        const int next_x = x + direction_x[entry % 8], next_y = y + direction_y[entry % 8];
        zones.wrapped_offsets.entries[entry] = static_cast<NodeIndex>(((next_y & 15) - y) * 16 + (next_x & 15) - x);
        if (const unsigned d = to_direction(next_x >> 4, next_y >> 4); d != no_direction)
            zones.sides[d].entries[zones.sides[d].entry_count++] = static_cast<std::uint8_t>(entry);
    }
    return zones;
}();

}  // namespace gridwend::detail
