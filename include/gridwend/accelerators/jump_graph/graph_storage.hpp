// What the jump point graph and the subgoal graph are made of: numbered corner cells, and editable edge lists.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "../../cell.hpp"
#include "../../core/heuristics.hpp"
#include "../../core/node_store.hpp"
#include "../../storage/grid_layout.hpp"

namespace gridwend::detail::jump_graph {

/// The diagonal directions in which an open cell touches a convex corner of an obstacle.
GRIDWEND_INLINE constexpr unsigned get_corner_mask(unsigned neighbour_mask) {
    const unsigned sides = neighbour_mask >> 4;
    return sides & (sides >> 1 | sides << 3) & ~neighbour_mask & diagonal_directions;
}

/// Numbers each cell that has been at a corner. The numbers depend on the history of edits, so they never break a tie.
class CornerTable {
public:
    CornerTable(const GridLayout& layout, std::pmr::memory_resource* memory) : corners_(memory), cells_(memory) {
        corners_.fill_bytes(layout.get_index(0, layout.height), 0xFF);
    }

    std::size_t size() const { return cells_.size(); }
    GRIDWEND_INLINE Cell get_cell(NodeIndex corner) const { return cells_[corner]; }
    /// `no_node` if the cell has no number.
    GRIDWEND_INLINE NodeIndex find(std::size_t cell_index) const { return corners_[cell_index]; }

    NodeIndex add(std::size_t cell_index, Cell cell) {
        if (corners_[cell_index] == no_node) {
            corners_[cell_index] = static_cast<NodeIndex>(cells_.size());
            cells_.push_back(cell);
        }
        return corners_[cell_index];
    }

    std::size_t bytes_used() const { return corners_.bytes_used() + cells_.bytes_used(); }

private:
    Buffer<NodeIndex> corners_;
    Buffer<PackedCell> cells_;
};

/// A free-space path to `target`, by its extent along the longer and the shorter axis.
struct Edge {
    NodeIndex target;
    std::uint16_t longer;
    std::uint16_t shorter;

    GRIDWEND_INLINE Cost get_cost(const AxisMetric& metric) const {
        return metric.per_longer * longer + metric.per_shorter * shorter;
    }
};

GRIDWEND_INLINE constexpr Edge make_edge(NodeIndex target, unsigned diagonal_count, unsigned straight_count) {
    return {target, static_cast<std::uint16_t>(diagonal_count + straight_count),
            static_cast<std::uint16_t>(diagonal_count)};
}

/// Each node's edges, and the set of nodes whose edges must be recomputed.
class EdgeLists {
public:
    explicit EdgeLists(std::pmr::memory_resource* memory) : lists_(memory), edges_(memory), dirty_nodes_(memory) {}

    /// `node` has been given to `mark_dirty`.
    GRIDWEND_INLINE ListView<Edge> operator[](NodeIndex node) const {
        const Edge* first = edges_.data() + lists_[node].offset;
        return ListView<Edge>(first, first + lists_[node].size);
    }

    bool has_dirty_nodes() const { return !dirty_nodes_.empty(); }

    GRIDWEND_INLINE void mark_dirty(NodeIndex node) {
        while (GRIDWEND_UNLIKELY(lists_.size() <= node)) lists_.push_back({});
        if (!lists_[node].is_dirty) dirty_nodes_.push_back(node);
        lists_[node].is_dirty = true;
    }

    /// Whether the node has edges that are not to be recomputed.
    GRIDWEND_INLINE bool is_clean(NodeIndex node) const { return node < lists_.size() && !lists_[node].is_dirty; }

    /// Replaces one dirty node's edges with those that `append_edges(node, edges)` appends, and returns the node.
    template <std::invocable<NodeIndex, Buffer<Edge>&> AppendEdges>
    NodeIndex repair_next_node(const AppendEdges& append_edges) {
        const NodeIndex node = dirty_nodes_.pop_back();
        const std::size_t old_end = edges_.size();
        append_edges(node, edges_);
        adopt_edges(node, old_end);
        return node;
    }

    /// Replaces those edges of a clean node that satisfy `is_stale` with `new_edges`.
    template <std::predicate<Edge> IsStale>
    GRIDWEND_INLINE void patch_node(NodeIndex node, const IsStale& is_stale, ListView<Edge> new_edges) {
        List& list = lists_[node];
        std::size_t size = list.size;
        Edge* edges = edges_.data() + list.offset;
        for (std::size_t i = size; i-- > 0;) {
            if (is_stale(edges[i])) edges[i] = edges[--size];
        }
        if (size + new_edges.size() <= list.size) {
            for (const Edge edge : new_edges) edges[size++] = edge;
            edge_count_ -= list.size - size;
            list.size = static_cast<std::uint32_t>(size) & max_list_size;
            return;
        }
        const std::size_t old_end = edges_.size();
        edges_.resize(old_end + size);
        for (std::size_t i = 0; i < size; ++i) edges_[old_end + i] = edges_[list.offset + i];
        for (const Edge edge : new_edges) edges_.push_back(edge);
        adopt_edges(node, old_end);
    }

    std::size_t bytes_used() const { return lists_.bytes_used() + edges_.bytes_used() + dirty_nodes_.bytes_used(); }

private:
    static constexpr std::uint32_t max_list_size = 0x7FFFFFFF;

    struct List {
        std::uint32_t offset;
        std::uint32_t size : 31;
        bool is_dirty : 1;
    };

    /// Makes the edges from `old_end` on those of `node`.
    GRIDWEND_INLINE void adopt_edges(NodeIndex node, std::size_t old_end) {
        const std::size_t size = edges_.size() - old_end;
        List& list = lists_[node];
        edge_count_ += size - list.size;
        if (size <= list.size) {
            for (std::size_t i = 0; i < size; ++i) edges_[list.offset + i] = edges_[old_end + i];
            edges_.resize(old_end);
        } else {
            list.offset = static_cast<std::uint32_t>(old_end);
        }
        list = {list.offset, static_cast<std::uint32_t>(size) & max_list_size, false};
        if (edges_.size() > 2 * edge_count_ + lists_.size()) compact_edges();
    }

    GRIDWEND_COLD void compact_edges() {
        Buffer<Edge> edges(edges_.get_resource());
        edges.reserve(2 * edge_count_);
        for (NodeIndex node = 0; node < lists_.size(); ++node) {
            const auto offset = static_cast<std::uint32_t>(edges.size());
            for (const Edge& edge : (*this)[node]) edges.push_back(edge);
            lists_[node].offset = offset;
        }
        edges_ = std::move(edges);
    }

    Buffer<List> lists_;
    /// A list that grows moves to the end, and leaves a gap.
    Buffer<Edge> edges_;
    Buffer<NodeIndex> dirty_nodes_;
    std::size_t edge_count_ = 0;
};

}  // namespace gridwend::detail::jump_graph
