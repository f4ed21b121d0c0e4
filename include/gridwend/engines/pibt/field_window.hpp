// A copy of a field around one agent. Reading the pool instead would cost a cache and a TLB miss in every tick.
#pragma once

#include <cstring>

#include "field_pool.hpp"

namespace gridwend::detail::pibt {

/// Holds 8x8 cells, each at its offset within its own tile, so that a lookup needs no test. The cells are the four
/// tile quadrants that are nearest to a centre, and include all within two cells of it.
class FieldWindow {
public:
    /// A part of a window that has yet to be copied from a tile of a field.
    struct Quadrant {
        Weight* window_values;
        FieldIndex field;
        TileId tile;
        unsigned first_offset;

        template <class Map>
        GRIDWEND_INLINE void load(const FieldPool<Map>& pool) const {
            const Weight* source = pool.find_values(field, tile) + first_offset;
            Weight* target = window_values + first_offset;
            for_each_of_four(0, [&](std::size_t row) GRIDWEND_INLINE_LAMBDA {
                std::memcpy(target + row * tile_side, source + row * tile_side, half_side * sizeof(Weight));
            });
        }
    };

    /// `node` is within two cells of the centre, and not across a seam.
    GRIDWEND_INLINE Weight get_value(NodeId node) const { return values_[get_offset(node)]; }

    /// Whether two centres, which are equal or adjacent and not across a seam, have the same window.
    GRIDWEND_INLINE static bool is_same(NodeId a, NodeId b) {
        constexpr NodeId row = tile_side;
        return ((((a + 2) ^ (b + 2)) & half_side) | (((a + 2 * row) ^ (b + 2 * row)) & (half_side * row))) == 0;
    }

    /// Call it when the field or its values change.
    void invalidate() { std::memset(tiles_, 0xFF, sizeof tiles_); }

    /// Writes the quadrants that the window needs for `centre` and does not hold, which the caller must then load, to
    /// `output`, which has capacity for four. Returns their end.
    template <class Map>
    GRIDWEND_INLINE Quadrant* list_missing(const NodeLayout<Map>& layout, FieldIndex field, NodeId centre,
                                           Quadrant* output) {
        const unsigned x = centre % tile_side;
        const unsigned y = get_offset(centre) / tile_side;
        // For the left and the right half, or the upper and the lower: which tile supplies it.
        const int dx[2] = {x >= 6 ? 1 : 0, x < 2 ? -1 : 0};
        const int dy[2] = {y >= 6 ? 1 : 0, y < 2 ? -1 : 0};
        for_each_of_four(0, [&](unsigned index) GRIDWEND_INLINE_LAMBDA {
            const TileId tile = layout.get_adjacent_tile(get_tile(centre), dx[index % 2], dy[index / 2]);
            *output = {values_, field, tile, (index / 2 * tile_side + index % 2) * half_side};
            output += std::exchange(tiles_[index], tile) != tile;
        });
        return output;
    }

private:
    static constexpr unsigned half_side = tile_side / 2;

    Weight values_[tile_node_count];
    TileId tiles_[4];  // From which each quadrant was copied.
};

}  // namespace gridwend::detail::pibt
