// Computes what depends on a tile's weights: its clusters' distance matrices and shortest-path trees.
#pragma once

#include <cstddef>
#include <cstdint>
#include <new>
#include <utility>

#include "overlay_graph.hpp"

namespace gridwend::detail::overlay {

/// A few steps on the tile's typical terrain. It is a multiple of an edge weight, so it scales with the encoding.
template <WeightType Weight>
Weight choose_bucket_width(const TileGraph<Weight>& graph) {
    constexpr Weight step_count = 5;
    std::int64_t sum = 0;
    std::int64_t count = 0;
    for (std::size_t cell = 0; cell < tile_cell_count; ++cell) {
        const bool has_steps = graph.cells[0].step_masks[cell] != 0;
        sum += has_steps ? graph.get_step_weights(cell).straight : 0;
        count += has_steps ? 1 : 0;
    }
    Weight typical = 0;
    for (const StepWeights<Weight>& entry : graph.palette) {
        if (entry.straight * count <= sum) typical = max_value(typical, entry.straight);
    }
    return step_count * typical;
}

/// How a tile's matrices differ from their previous values.
template <WeightType Weight>
struct MatrixChanges {
    /// The rows in which a distance has decreased, in any cluster.
    std::uint64_t lowered_row_words[count_slot_words(tile_cell_count)] = {};
    Weight max_increase = 0;
};

template <InstructionSet Set, WeightType Weight>
GRIDWEND_INLINE MatrixChanges<Weight> compute_matrices(const OverlayGraph<Weight>& graph, Tile<Weight>& tile,
                                                       MultiSourceSearch<Weight>& search) {
    MatrixChanges<Weight> changes;
    search.template set_graph<Set>(tile.graph);
    for (std::size_t first = 0; first < tile.parent_tables.size(); first += lane_count) {
        search.template clear_sources<Set>();
        for (const LocalCell cell : tile.slot_cells) {
            const std::size_t lane = tile.partition[0].slots[cell] - first;
            if (lane < lane_count) search.add_source(lane, cell);
        }
        search.template run<Set>();
        search.template write_parent_tables<Set>(&tile.parent_tables[first],
                                                 min_value(lane_count, tile.parent_tables.size() - first));
        for (const ClusterId id : tile.clusters) {
            const Cluster<Weight> cluster = graph.clusters[id];
            for (std::size_t row = first; row < min_value<std::size_t>(cluster.slot_count, first + lane_count); ++row) {
                Weight* entries = cluster.get_row(row);
                Weight max_increase = changes.max_increase;
                Weight differences = 0;
                for (std::size_t column = 0; column < cluster.slot_count; ++column) {
                    const Weight distance = search.get_distances(cluster.slot_cells[column])[row - first];
                    const Weight increase = distance - std::exchange(entries[column], distance);
                    max_increase = max_value(max_increase, increase);
                    differences |= increase;
                }
                changes.max_increase = max_increase;
                changes.lowered_row_words[row / 64] |= std::uint64_t{differences < 0} << (row % 64);
            }
        }
    }
    return changes;
}

/// The tiles that own a step of `cell`, as a bit set over the 3x3 tiles around this one.
inline unsigned get_owner_tiles(const TileCells& cells, LocalCell cell) {
    const unsigned owners = cells.owner_masks[cell];
    const unsigned quadrant = get_quadrant(cell);
    const unsigned home_is_last = (owners & 1U) << 4 | (owners & 2U) << 2 | (owners & 4U) >> 1 | owners >> 3;
    return home_is_last << ((quadrant & 1U) + 3 * (quadrant >> 1));
}

template <WeightType Weight>
void compute_border_steps(const TileGraph<Weight>& graph, const Cluster<Weight>& cluster) {
    const TileCells& cells = graph.cells[0];
    for (std::size_t slot = 0; slot < cluster.slot_count; ++slot) {
        const LocalCell cell = cluster.slot_cells[slot];
        const unsigned owners = get_owner_tiles(cells, cell);
        bool has_one_link = count_bits(owners) == 2;
        for (const PortalEdge<Weight>& portal : graph.portals) has_one_link = has_one_link && portal.cell != cell;
        cluster.get_border_steps(0)[slot] = cluster.get_border_steps(1)[slot] = infinite_weight<Weight>;
        for (std::size_t side = 0; has_one_link && side < 2; ++side) {
            const std::size_t other_slot = slot + 2 * side - 1;
            if (other_slot >= cluster.slot_count) continue;
            const LocalCell other = cluster.slot_cells[other_slot];
            const int offset = other - cell;
            const unsigned direction = offset == 1 ? east : offset == -1 ? west : offset > 0 ? south : north;
            if (offset == local_offsets[direction] && has_direction(cells.step_masks[cell], direction) &&
                (owners & ~get_owner_tiles(cells, other)) == 0) {
                cluster.get_border_steps(side)[slot] = graph.get_step_weights(cell).straight;
            }
        }
    }
}

/// Recomputes what depends on the weights of a tile's graph.
template <WeightType Weight>
MatrixChanges<Weight> customize_clusters(OverlayGraph<Weight>& graph, Tile<Weight>& tile,
                                         InstructionSet instruction_set, Buffer<std::byte>& scratch) {
    if (tile.clusters.empty()) return {};
    const Weight bucket_width = choose_bucket_width(tile.graph);
    for (const ClusterId id : tile.clusters) {
        graph.clusters[id].bucket_width = bucket_width;
        compute_border_steps(tile.graph, graph.clusters[id]);
    }
    // The search is too large for a fiber's or a WebAssembly stack.
    using Search = MultiSourceSearch<Weight>;
    scratch.reserve(sizeof(Search) + alignof(Search));
    const std::size_t padding = (0 - reinterpret_cast<std::uintptr_t>(scratch.data())) % alignof(Search);
    Search& search = *::new (scratch.data() + padding) Search;
    return run_kernel(instruction_set, [&]<InstructionSet Set>() GRIDWEND_INLINE_LAMBDA {
        return compute_matrices<Set>(graph, tile, search);
    });
}

}  // namespace gridwend::detail::overlay
