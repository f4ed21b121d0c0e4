// The overlay graph: clusters, each a clique of boundary nodes with a dense distance matrix, joined by links.
//
// A cluster is a connected component of one tile. Its boundary nodes are the cells that it shares with other tiles,
// and the ends of its portals. See Delling, Goldberg, Pajor and Werneck, "Customizable Route Planning" (2011).
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <vector>

#include "tile_graph.hpp"
#include "tile_layout.hpp"
#include "tile_search.hpp"

namespace gridwend::detail::overlay {

/// Identifiers are recycled, so they depend on the history of edits and must never break a tie between paths.
using ClusterId = std::uint32_t;
inline constexpr ClusterId no_cluster = UINT32_MAX;

/// A boundary node's index in its cluster.
using Slot = std::uint16_t;
inline constexpr Slot no_slot = UINT16_MAX;

/// The number of words in a bit set of `slot_count` slots.
constexpr std::size_t count_slot_words(std::size_t slot_count) { return (slot_count + 63) / 64; }

inline constexpr std::size_t landmark_count = lane_count;

/// An edge to a node of another cluster: to a twin, which is the same cell and has weight 0, or through a portal.
/// Every link has a reverse link, of `infinite_weight` if the portal is one-way.
template <WeightType Weight>
struct Link {
    ClusterId cluster;
    Slot slot;
    /// False if the target's own links lead only to twins, which the source also links to.
    bool needs_forwarding;
    Weight weight;
};

/// A view of one cluster's part of its tile's arrays.
template <WeightType Weight>
struct Cluster {
    /// The arrays of the accessors below, in their order.
    Weight* weights = nullptr;
    /// For each landmark, the bit set of slots whose potential has decreased and is not yet propagated.
    std::uint64_t* pending_words = nullptr;
    /// The links of slot `i` are `links[link_offsets[i]]` to `links[link_offsets[i + 1]]`.
    const std::uint32_t* link_offsets = nullptr;
    const Link<Weight>* links = nullptr;
    const LocalCell* slot_cells = nullptr;
    /// The tree from each slot.
    const ParentTable* parent_tables = nullptr;
    TileId tile = 0;
    /// 0 for an unused identifier.
    std::uint16_t slot_count = 0;
    bool has_portals = false;
    /// A search scans together the nodes whose keys are within this of each other.
    Weight bucket_width = 0;

    static constexpr std::size_t count_weights(std::size_t count) {
        return 2 * landmark_count + (2 + landmark_count + count) * count;
    }

    // The arrays are not padded, but a whole block can be loaded from any entry.

    /// The range of each landmark's potentials in the cluster.
    GRIDWEND_INLINE Weight* get_min_potentials() const { return weights; }
    GRIDWEND_INLINE Weight* get_max_potentials() const { return weights + landmark_count; }
    /// For each slot, the weight of the step to it from the previous slot (`side` 0) or the next (1), if its only link
    /// leads to a tile that has that step too. Otherwise `infinite_weight`. See `get_dominance_margin`.
    GRIDWEND_INLINE Weight* get_border_steps(std::size_t side) const {
        return weights + 2 * landmark_count + side * slot_count;
    }
    GRIDWEND_INLINE Weight* get_potentials(std::size_t landmark) const { return get_border_steps(2 + landmark); }
    /// The distances from `slot` to every slot.
    GRIDWEND_INLINE Weight* get_row(std::size_t slot) const { return get_potentials(landmark_count + slot); }
    GRIDWEND_INLINE ListView<Link<Weight>> get_links(std::size_t slot) const {
        return ListView<Link<Weight>>(links + link_offsets[slot], links + link_offsets[slot + 1]);
    }
    ListView<Link<Weight>> get_all_links() const {
        return ListView<Link<Weight>>(links + link_offsets[0], links + link_offsets[slot_count]);
    }
};

/// The clusters and slots of a tile's cells.
struct TilePartition {
    static constexpr std::uint8_t no_component = UINT8_MAX;

    /// An index into `Tile::clusters`, or `no_component` if the cell cannot reach a boundary node.
    std::uint8_t components[tile_cell_count];
    Slot slots[tile_cell_count];
};

template <WeightType Weight>
struct Tile {
    Tile(Cell tile_origin, std::pmr::memory_resource* memory)
        : origin(tile_origin),
          graph(memory),
          partition(memory),
          parent_tables(memory),
          clusters(memory),
          weights(memory),
          pending_words(memory),
          slot_cells(memory),
          link_offsets(memory),
          links(memory) {}

    Cell origin;
    TileGraph<Weight> graph;
    /// One item, or none if there is no cluster.
    Buffer<TilePartition> partition;
    /// Table `i` holds the tree from slot `i` of every cluster, since clusters have no cell in common.
    Buffer<ParentTable> parent_tables;
    Buffer<ClusterId> clusters;

    // The arrays that the clusters refer to.
    Buffer<Weight> weights;
    Buffer<std::uint64_t> pending_words;
    Buffer<LocalCell> slot_cells;
    Buffer<std::uint32_t> link_offsets;
    Buffer<Link<Weight>> links;

    ClusterId get_cluster(LocalCell cell) const {
        if (partition.empty() || partition[0].components[cell] == TilePartition::no_component) return no_cluster;
        return clusters[partition[0].components[cell]];
    }

    std::size_t bytes_used() const {
        return graph.bytes_used() + partition.bytes_used() + parent_tables.bytes_used() + clusters.bytes_used() +
               weights.bytes_used() + pending_words.bytes_used() + slot_cells.bytes_used() + link_offsets.bytes_used() +
               links.bytes_used();
    }
};

template <WeightType Weight>
struct OverlayGraph {
    explicit OverlayGraph(std::pmr::memory_resource* memory)
        : layout(memory), tiles(get_resource_or_default(memory)), clusters(memory), unused_clusters(memory) {}

    TileLayout layout;
    std::pmr::vector<Tile<Weight>> tiles;
    Buffer<Cluster<Weight>> clusters;
    Buffer<ClusterId> unused_clusters;

    /// The weight of the lightest link that is the reverse of `link`, which leaves slot `slot` of cluster `id`.
    GRIDWEND_INLINE Weight get_reverse_weight(ClusterId id, std::size_t slot, const Link<Weight>& link) const {
        if (!link.needs_forwarding) return 0;
        Weight weight = infinite_weight<Weight>;
        for (const Link<Weight>& reverse : clusters[link.cluster].get_links(link.slot)) {
            if (reverse.cluster == id && reverse.slot == slot) weight = min_value(weight, reverse.weight);
        }
        return weight;
    }

    /// The cluster of a cell of the map in its home tile, or `no_cluster`.
    ClusterId get_home_cluster(Cell cell) const {
        const Tile<Weight>& tile = tiles[layout.get_home_tile(cell)];
        return tile.get_cluster(to_local_cell(tile.origin, cell));
    }

    std::size_t get_cluster_count() const { return clusters.size() - unused_clusters.size(); }

    std::size_t bytes_used() const {
        std::size_t bytes = layout.bytes_used() + tiles.capacity() * sizeof(Tile<Weight>) + clusters.bytes_used() +
                            unused_clusters.bytes_used();
        for (const Tile<Weight>& tile : tiles) bytes += tile.bytes_used();
        return bytes;
    }
};

/// Negative for each slot of a block whose link must be relaxed. Another slot's label comes along the tile's border
/// from an adjacent slot, so its twin gets the same label from that slot's twin. It reads one label beyond each end.
template <InstructionSet Set, WeightType Weight, WeightType Label>
GRIDWEND_INLINE Lanes<Label, Set> get_dominance_margin(const Cluster<Weight>& cluster, const Label* labels,
                                                       std::size_t first) {
    using Block = Lanes<Label, Set>;
    const auto get_margin = [&](std::size_t side, const Label* adjacent_labels) GRIDWEND_INLINE_LAMBDA {
        Block steps = Block::load(cluster.get_border_steps(side) + first);
        if constexpr (!std::same_as<Weight, Label>) {
            steps = select_less(steps, Block::broadcast(infinite_weight<Weight>), steps,
                                Block::broadcast(infinite_weight<Label>));
        }
        const Block adjacent =
            select_min(Block::load(adjacent_labels + first), Block::broadcast(infinite_weight<Label>));
        return Block::load(labels + first) - steps - adjacent;
    };
    return select_max(get_margin(0, labels - 1), get_margin(1, labels + 1));
}

/// Some rows of one cluster's matrix, each with the label of its slot, for a min-plus product.
template <WeightType Weight, WeightType Label>
class RowSelection {
public:
    /// Selects the slots in the bit set `slot_words`.
    GRIDWEND_INLINE RowSelection(const Cluster<Weight>& cluster, const std::uint64_t* slot_words, const Label* labels) {
        for (std::size_t word = 0; word < count_slot_words(cluster.slot_count); ++word) {
            for (std::uint64_t bits = slot_words[word]; bits != 0; bits &= bits - 1) {
                const std::size_t slot = word * 64 + find_lowest_bit(bits);
                rows_[size_++] = {cluster.get_row(slot), labels[slot]};
            }
        }
    }

    std::size_t size() const { return size_; }

    /// The minimum of `labels` and the distances through the rows, for the block of slots that starts at `first`.
    template <InstructionSet Set>
    GRIDWEND_INLINE Lanes<Label, Set> relax_block(std::size_t first, const Lanes<Label, Set>& labels) const {
        using Block = Lanes<Label, Set>;
        Block best = labels;
        for (std::size_t i = 0; i < size_; ++i) {
            best = select_min(best, Block::load(rows_[i].distances + first) + Block::broadcast(rows_[i].label));
        }
        return best;
    }

private:
    struct Row {
        const Weight* distances;
        Label label;
    };

    Row rows_[tile_cell_count];
    std::size_t size_ = 0;
};

}  // namespace gridwend::detail::overlay
