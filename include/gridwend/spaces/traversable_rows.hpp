// Where a unit fits, for 64 cells of a row at a time.
#pragma once

#include <cstdint>

#include "floor_topology.hpp"

namespace gridwend::detail {

/// Which of the 64 cells from `first` on are open. `first` is on the grid.
GRIDWEND_INLINE std::uint64_t get_open_row(const MovementModel& model, Cell first) {
    const int excess = max_value(first.x + 64 - model.get_layout().width, 0);
    return model.get_storage().get_open_cells().get_window(model.get_index(first)) & ~std::uint64_t{0} >> excess;
}

/// Which of the 64 cells from `first` on are on the grid and neither walls nor forbidden terrain.
GRIDWEND_NOINLINE inline std::uint64_t get_passable_row(const MovementModel& model, Cell first) {
    const GridStorage& storage = model.get_storage();
    if (!model.get_layout().contains(first.x, first.y)) return 0;
    const std::size_t index = model.get_index(first);
    const std::uint64_t open = get_open_row(model, first);
    if (!model.has_cost_table()) return open;
    // Any other open cell has the terrain of the cell before it.
    const std::uint64_t checked = open & (~(open << 1) | storage.get_terrain_boundaries().get_window(index));
    std::uint64_t allowed = 0;
    for (std::uint64_t bits = checked; bits != 0; bits &= bits - 1) {
        const unsigned bit = find_lowest_bit(bits);
        allowed |= std::uint64_t{model.get_terrain_cost(storage.get_terrain()[index + bit]) != infinite_cost} << bit;
    }
    const std::uint64_t rest = open & ~checked;
    return allowed | (((((allowed << 1) & rest) + rest) ^ rest) & rest);
}

/// On which of the 64 cells from `first` on the unit fits. `first` is on the grid.
template <class Geometry>
GRIDWEND_NOINLINE std::uint64_t get_traversable_row(const FloorTopology<Geometry>& floor, Cell first) {
    if (floor.get_model().is_default()) return get_open_row(floor.get_model(), first);
    const int size = floor.get_unit_size();
    std::uint64_t low = get_passable_row(floor.get_model(), first);
    if (size == 1) return low;
    std::uint64_t high = ~std::uint64_t{0};
    for (int y = 0; y < size; ++y) {
        if (y != 0) low &= get_passable_row(floor.get_model(), {first.x, first.y + y});
        high &= get_passable_row(floor.get_model(), {first.x + 64, first.y + y});
    }
    std::uint64_t traversable = low;
    for (int x = 1; x < size; ++x) traversable &= low >> x | high << (64 - x);
    if constexpr (!FloorTopology<Geometry>::is_square) {
        if (!floor.get_geometry().wraps_x() && !floor.get_geometry().wraps_y()) return traversable;
        for (int x = 0; x < 64; ++x) {
            const Cell cell{first.x + x, first.y};
            if (floor.is_at_seam(cell)) traversable |= std::uint64_t{floor.is_traversable(cell)} << x;
        }
    }
    return traversable;
}

}  // namespace gridwend::detail
