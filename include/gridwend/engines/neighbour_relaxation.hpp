// Relaxes the edges to a cell's adjacent cells in a TiledNodeStore, without a hash lookup for each.
#pragma once

#include <concepts>

#include "../cell.hpp"
#include "../core/tiled_node_store.hpp"

namespace gridwend::detail {

/// Gives a cost for a direction.
template <class Function>
concept DirectionCost = std::is_invocable_r_v<Cost, const Function&, unsigned>;

/// Step costs that depend only on whether the step is diagonal.
struct UniformCosts {
    Cost costs[2];  // Diagonal, then straight.
    GRIDWEND_INLINE Cost operator()(unsigned direction) const { return costs[direction / 4]; }
};

/// For a few directions: tests each.
template <class Relaxer, DirectionCost GetCost>
GRIDWEND_INLINE void relax_each(const Relaxer& relaxer, unsigned directions, const GetCost& get_cost) {
    const NodeIndex* offsets = relaxer.get_nodes().get_neighbour_offsets(relaxer.index);
    for (; directions != 0; directions &= directions - 1) {
        const unsigned d = find_lowest_bit(directions);
        relaxer.search.relax_node(relaxer.index + offsets[d], offset_cell(relaxer.node, d), relaxer.g + get_cost(d),
                                  TiledNodeStore::AdjacentParent{d});
    }
}

/// For many directions: compares all eight without a branch, so `get_cost` must accept any direction.
/// `get_extra_cost` is called only for an improving step, and may forbid it with `infinite_cost`.
template <class Relaxer, DirectionCost GetCost, DirectionCost GetExtraCost>
GRIDWEND_INLINE void relax_neighbours(const Relaxer& relaxer, unsigned directions, const GetCost& get_cost,
                                      const GetExtraCost& get_extra_cost) {
    const NodeIndex* offsets = relaxer.get_nodes().get_neighbour_offsets(relaxer.index);
    Cost tentative_g[8];
    Cost improving = 0;
    GRIDWEND_UNROLL
    for (unsigned i = 0; i < 8; ++i) {
        const unsigned d = 7 - i;
        tentative_g[d] = relaxer.g + get_cost(d);
        improving = improving * 2 + ((tentative_g[d] - relaxer.get_nodes().get_g(relaxer.index + offsets[d])) >> 63);
    }
    for (improving &= directions; improving != 0; improving &= improving - 1) {
        const unsigned d = find_lowest_bit(improving);
        const NodeIndex index = relaxer.index + offsets[d];
        const Cost extra_cost = get_extra_cost(d);
        if (extra_cost != 0 &&
            (extra_cost == infinite_cost || tentative_g[d] + extra_cost >= relaxer.get_nodes().get_g(index)))
            continue;
        relaxer.search.open_node(index, offset_cell(relaxer.node, d), tentative_g[d] + extra_cost,
                                 TiledNodeStore::AdjacentParent{d});
    }
}

}  // namespace gridwend::detail
