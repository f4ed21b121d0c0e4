// The result of contraction: for each node, its edges and shortcuts to nodes of a higher rank.
#pragma once

#include <cstddef>
#include <cstdint>

#include "contraction_order.hpp"

namespace gridwend::detail::contraction {

/// A node is identified by its rank.
template <EdgeWeight Weight>
class UpwardGraph {
public:
    using Edge = UpwardEdge<Weight>;

    explicit UpwardGraph(std::pmr::memory_resource* memory)
        : edge_offsets_(memory), edges_(memory), edge_paths_(memory), paths_(memory) {}

    /// Contracts every node of `graph`, whose paths are in `get_paths()`, and writes each one's rank to `ranks`.
    /// Returns false on an overflow, or if the result exceeds `budget` or `max_bytes`.
    bool build(ContractionGraph<Weight>& graph, Buffer<std::uint32_t>& ranks, BuildBudget& budget,
               std::uint64_t max_bytes) {
        using Order = ContractionOrder<Weight>;
        const auto add_node = [&](std::uint32_t node, ListView<typename Order::Edge> edges) {
            ranks[node] = get_node_count();
            for (const typename Order::Edge& edge : edges) {
                edges_.push_back(edge);
                for (const EdgePathId path : edge.paths) edge_paths_.push_back(path);
            }
            edge_offsets_.push_back(static_cast<std::uint32_t>(edges_.size()));
            return get_required_bytes() <= min_value<std::uint64_t>(max_bytes, INT32_MAX);
        };
        edge_offsets_.reserve(ranks.size() + 1);
        edge_offsets_.push_back(0);
        if (!Order(graph, static_cast<std::uint32_t>(ranks.size()), ranks.get_resource())
                 .contract_all(budget, add_node))
            return false;
        for (Edge& edge : edges_) edge.head = ranks[edge.head];
        return true;
    }

    void shrink_to_fit() {
        edges_.shrink_to_fit();
        edge_paths_.shrink_to_fit();
        paths_.shrink_to_fit();
    }

    GRIDWEND_INLINE std::uint32_t get_node_count() const {
        return static_cast<std::uint32_t>(edge_offsets_.size() - 1);
    }

    GRIDWEND_INLINE ListView<Edge> get_edges(std::uint32_t node) const {
        return ListView<Edge>(edges_.data() + edge_offsets_[node], edges_.data() + edge_offsets_[node + 1]);
    }

    /// The number of edges among the `core_size` highest nodes.
    std::uint64_t count_core_edges(std::uint32_t core_size) const {
        return edges_.size() - edge_offsets_[get_node_count() - core_size];
    }

    GRIDWEND_INLINE void prefetch_edges(std::uint32_t node) const {
        const ListView<Edge> edges = get_edges(node);
        GRIDWEND_PREFETCH(edges.begin());
        GRIDWEND_PREFETCH(edges.begin() + edges.size() / 2);
        GRIDWEND_PREFETCH(edges.end());
    }

    GRIDWEND_INLINE EdgePathId get_path(const Edge& edge, unsigned direction) const {
        return edge_paths_[2 * static_cast<std::size_t>(&edge - edges_.data()) + direction];
    }

    EdgePathStore& get_paths() { return paths_; }
    const EdgePathStore& get_paths() const { return paths_; }

    /// The same on every platform, unlike `bytes_used`.
    std::uint64_t get_required_bytes() const {
        return 4 * std::uint64_t{edge_offsets_.size()} + (3 * sizeof(Weight) + 8) * std::uint64_t{edges_.size()} +
               paths_.size();
    }

    std::size_t bytes_used() const {
        return edge_offsets_.bytes_used() + edges_.bytes_used() + edge_paths_.bytes_used() + paths_.bytes_used();
    }

private:
    Buffer<std::uint32_t> edge_offsets_;
    Buffer<Edge> edges_;
    Buffer<EdgePathId> edge_paths_;  // Separate from `edges_`, because a search does not read them.
    EdgePathStore paths_;
};

}  // namespace gridwend::detail::contraction
