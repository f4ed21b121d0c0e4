// Computes a tile's clusters and links from its graph.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

#include "overlay_graph.hpp"

namespace gridwend::detail::overlay {

/// Resizes `buffer` without keeping its items. It allocates only if the capacity is too small or twice too large.
template <class T>
void resize_tightly(Buffer<T>& buffer, std::size_t size) {
    if (buffer.capacity() > 2 * size) buffer = Buffer<T>(buffer.get_resource());
    buffer.clear();
    buffer.reserve(size);
    buffer.resize(size);
}

template <class T>
void assign_tightly(Buffer<T>& buffer, const Buffer<T>& source) {
    resize_tightly(buffer, source.size());
    buffer.assign(source.data(), source.size());
}

/// The connected components of a tile that have boundary nodes.
struct TileComponents {
    TilePartition partition;
    /// The boundary nodes, component by component.
    LocalCell slot_cells[tile_cell_count];
    Slot slot_counts[tile_cell_count];
    std::size_t component_count = 0;
    std::size_t total_slot_count = 0;
    std::size_t max_slot_count = 0;

    template <WeightType Weight>
    explicit TileComponents(const TileGraph<Weight>& graph) {
        if (graph.cells.empty()) return;
        const TileCells& cells = graph.cells[0];
        bool has_portal[tile_cell_count] = {};
        for (const PortalEdge<Weight>& portal : graph.portals) has_portal[portal.cell] = true;
        for (std::uint8_t& component : partition.components) component = TilePartition::no_component;
        for (Slot& slot : partition.slots) slot = no_slot;

        LocalCell boundary_cells[tile_cell_count];
        const auto add_if_boundary = [&](int x, int y) {
            const LocalCell cell = to_local_cell({0, 0}, {x, y});
            const unsigned owners = cells.owner_masks[cell];
            const bool is_shared = owners > home_owner && (owners >> get_quadrant(cell) & 1U) != 0;
            if ((!is_shared && !has_portal[cell]) || partition.slots[cell] != no_slot) return;
            if (partition.components[cell] == TilePartition::no_component) fill_component(cells, cell);
            partition.slots[cell] = slot_counts[partition.components[cell]]++;
            boundary_cells[total_slot_count++] = cell;
        };
        // Side by side, so that the rows that a search scans together are adjacent in memory.
        for (int i = 0; i < tile_pitch; ++i) add_if_boundary(i, 0);
        for (int i = 0; i < tile_pitch; ++i) add_if_boundary(tile_pitch, i);
        for (int i = tile_pitch; i > 0; --i) add_if_boundary(i, tile_pitch);
        for (int i = tile_pitch; i > 0; --i) add_if_boundary(0, i);
        for (const PortalEdge<Weight>& portal : graph.portals) {
            add_if_boundary(portal.cell % tile_side, portal.cell / tile_side);
        }

        std::size_t first_slots[tile_cell_count];
        for (std::size_t i = 0, first = 0; i < component_count; first += slot_counts[i++]) {
            first_slots[i] = first;
            max_slot_count = max_value<std::size_t>(max_slot_count, slot_counts[i]);
        }
        for (std::size_t i = 0; i < total_slot_count; ++i) {
            const LocalCell cell = boundary_cells[i];
            slot_cells[first_slots[partition.components[cell]] + partition.slots[cell]] = cell;
        }
    }

    ListView<LocalCell> get_slot_cells() const {
        return ListView<LocalCell>(slot_cells, slot_cells + total_slot_count);
    }

    std::size_t count_weights() const {
        std::size_t count = component_count == 0 ? 0 : lane_count;
        for (std::size_t i = 0; i < component_count; ++i) count += Cluster<std::int32_t>::count_weights(slot_counts[i]);
        return count;
    }

    std::size_t count_pending_words() const {
        std::size_t count = 0;
        for (std::size_t i = 0; i < component_count; ++i) count += landmark_count * count_slot_words(slot_counts[i]);
        return count;
    }

private:
    void fill_component(const TileCells& cells, LocalCell seed) {
        const auto component = static_cast<std::uint8_t>(component_count++);
        slot_counts[component] = 0;
        // A queue, and not a stack, so that no cell waits for the stores of the one before it.
        LocalCell queue[tile_cell_count + 1];
        std::size_t queue_size = 0;
        const auto visit = [&](LocalCell cell) GRIDWEND_INLINE_LAMBDA {
            queue[queue_size] = cell;
            queue_size += std::exchange(partition.components[cell], component) != component ? 1U : 0U;
        };
        visit(seed);
        for (std::size_t i = 0; i < queue_size; ++i) {
            const LocalCell cell = queue[i];
            const unsigned steps = cells.step_masks[cell];
            GRIDWEND_UNROLL
            for (unsigned d = east; d <= north; ++d)
                visit(static_cast<LocalCell>(cell + local_offsets[d] * static_cast<int>(steps >> d & 1U)));
            // A diagonal with a legal step to one of its sides adds nothing.
            const unsigned sides = steps >> 4U;
            for (unsigned diagonals = steps & diagonal_directions & ~(sides | sides >> 1 | sides << 3); diagonals != 0;
                 diagonals &= diagonals - 1)
                visit(offset_local_cell(cell, find_lowest_bit(diagonals)));
        }
    }
};

/// Whether a tile without portals keeps its clusters, slots and links if it gets these cells and their `components`.
template <WeightType Weight>
bool has_same_boundary(const OverlayGraph<Weight>& graph, const Tile<Weight>& tile, const TileGraph<Weight>& new_graph,
                       const TileComponents& components) {
    if (!tile.graph.portals.empty() || !new_graph.portals.empty()) return false;
    if (tile.clusters.empty() || tile.clusters.size() != components.component_count) return false;
    for (std::size_t i = 0; i < components.component_count; ++i) {
        if (graph.clusters[tile.clusters[i]].slot_count != components.slot_counts[i]) return false;
    }
    for (std::size_t i = 0; i < components.total_slot_count; ++i) {
        const LocalCell cell = components.slot_cells[i];
        if (cell != tile.slot_cells[i] || tile.graph.cells[0].owner_masks[cell] != new_graph.cells[0].owner_masks[cell])
            return false;
    }
    return true;
}

/// Replaces the clusters of a tile whose graph has changed. The new ones have infinite weights and no links.
template <WeightType Weight>
void build_clusters(OverlayGraph<Weight>& graph, TileId tile_id, const TileComponents& components) {
    Tile<Weight>& tile = graph.tiles[tile_id];
    for (const ClusterId id : tile.clusters) {
        graph.clusters[id] = {};
        graph.unused_clusters.push_back(id);
    }
    resize_tightly(tile.partition, components.component_count == 0 ? 0 : 1);
    resize_tightly(tile.parent_tables, components.max_slot_count);
    resize_tightly(tile.clusters, components.component_count);
    resize_tightly(tile.weights, components.count_weights());
    resize_tightly(tile.pending_words, components.count_pending_words());
    resize_tightly(tile.slot_cells, components.total_slot_count);
    resize_tightly(tile.link_offsets, 0);
    if (components.component_count == 0) return resize_tightly(tile.links, 0);

    tile.partition[0] = components.partition;
    tile.slot_cells.assign(components.slot_cells, components.total_slot_count);
    tile.pending_words.fill_bytes(tile.pending_words.size(), 0);
    for (Weight& weight : tile.weights) weight = infinite_weight<Weight>;

    Cluster<Weight> cluster{.weights = tile.weights.data(),
                            .pending_words = tile.pending_words.data(),
                            .slot_cells = tile.slot_cells.data(),
                            .parent_tables = tile.parent_tables.data(),
                            .tile = tile_id,
                            .has_portals = !tile.graph.portals.empty()};
    for (std::size_t i = 0; i < components.component_count; ++i) {
        if (graph.unused_clusters.empty()) {
            graph.unused_clusters.push_back(static_cast<ClusterId>(graph.clusters.size()));
            graph.clusters.push_back({});
        }
        tile.clusters[i] = graph.unused_clusters.pop_back();
        cluster.slot_count = components.slot_counts[i];
        graph.clusters[tile.clusters[i]] = cluster;
        cluster.weights += Cluster<Weight>::count_weights(cluster.slot_count);
        cluster.pending_words += landmark_count * count_slot_words(cluster.slot_count);
        cluster.slot_cells += cluster.slot_count;
    }
}

/// Calls `visitor(tile_id, cell, weight, is_portal)` for each link of the boundary node `slot_cell` of `tile`.
template <WeightType Weight, class Visitor>
void for_each_link_target(const TileLayout& layout, const Tile<Weight>& tile, LocalCell slot_cell,
                          const Visitor& visitor) {
    const Cell cell = to_map_cell(tile.origin, slot_cell);
    const unsigned other_owners = tile.graph.cells[0].owner_masks[slot_cell] & ~(1U << get_quadrant(slot_cell));
    for (unsigned owners = other_owners; owners != 0; owners &= owners - 1) {
        visitor(layout.get_owner_tile(cell, find_lowest_bit(owners)), cell, Weight{0}, false);
    }
    for (const PortalEdge<Weight>& portal : tile.graph.portals) {
        if (portal.cell == slot_cell)
            visitor(layout.get_home_tile(portal.other_end), portal.other_end, portal.weight, true);
    }
}

template <WeightType Weight>
std::size_t count_links(const TileGraph<Weight>& graph, ListView<LocalCell> slot_cells) {
    std::size_t count = graph.portals.size();
    for (const LocalCell cell : slot_cells) count += count_bits(graph.cells[0].owner_masks[cell]) - 1;
    return count;
}

/// Resolves a tile's links. The clusters of every tile must be up to date.
template <WeightType Weight>
void link_clusters(OverlayGraph<Weight>& graph, TileId tile_id) {
    Tile<Weight>& tile = graph.tiles[tile_id];
    if (tile.clusters.empty()) return;
    resize_tightly(tile.links, count_links(tile.graph, tile.slot_cells));
    resize_tightly(tile.link_offsets, tile.slot_cells.size() + 1);

    std::uint32_t offset = 0;
    const auto add_link = [&](TileId target_id, Cell cell, Weight weight, bool is_portal) {
        const Tile<Weight>& target = graph.tiles[target_id];
        const LocalCell target_cell = to_local_cell(target.origin, cell);
        GRIDWEND_ASSERT(target.get_cluster(target_cell) != no_cluster &&
                        target.partition[0].slots[target_cell] != no_slot);
        tile.links[offset++] = {.cluster = target.get_cluster(target_cell),
                                .slot = target.partition[0].slots[target_cell],
                                .needs_forwarding = is_portal || !target.graph.portals.empty(),
                                .weight = weight};
    };
    for (std::size_t i = 0; i < tile.slot_cells.size(); ++i) {
        tile.link_offsets[i] = offset;
        for_each_link_target(graph.layout, tile, tile.slot_cells[i], add_link);
    }
    tile.link_offsets.back() = offset;
    for (const ClusterId id : tile.clusters) {
        Cluster<Weight>& cluster = graph.clusters[id];
        cluster.links = tile.links.data();
        cluster.link_offsets = tile.link_offsets.data() + (cluster.slot_cells - tile.slot_cells.data());
    }
}

}  // namespace gridwend::detail::overlay
