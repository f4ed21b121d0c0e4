// A node store for graphs whose nodes are the integers from 0 to a known count.
#pragma once

#include <cstddef>
#include <cstdint>

#include "../cell.hpp"
#include "node_store.hpp"

namespace gridwend::detail {

class DenseNodeStore {
public:
    using Node = std::uint32_t;

    explicit DenseNodeStore(std::pmr::memory_resource* memory) : records_(memory), touched_(memory) {}

    /// Clears the store, in time that follows the nodes touched.
    void clear(std::uint32_t node_count) {
        while (!touched_.empty()) records_[touched_.pop_back()].g = infinite_cost;
        records_.reserve(node_count);
        while (records_.size() < node_count) records_.push_back({infinite_cost, no_node, false});
    }

    GRIDWEND_INLINE static NodeIndex add(Node node) { return node; }
    GRIDWEND_INLINE static Node get_node(NodeIndex index) { return index; }
    GRIDWEND_INLINE Cost get_g(NodeIndex index) const { return records_[index].g; }
    GRIDWEND_INLINE NodeIndex get_parent(NodeIndex index) const { return records_[index].parent; }
    GRIDWEND_INLINE bool is_closed(NodeIndex index) const { return records_[index].is_closed; }
    GRIDWEND_INLINE void close(NodeIndex index) { records_[index].is_closed = true; }

    GRIDWEND_INLINE void open(NodeIndex index, Cost g, ParentLink link) {
        if (get_g(index) == infinite_cost) touched_.push_back(index);
        records_[index] = {g, link.parent, false};
    }

    std::size_t bytes_used() const { return records_.bytes_used() + touched_.bytes_used(); }

private:
    struct Record {
        Cost g;
        NodeIndex parent;
        bool is_closed;
    };

    Buffer<Record> records_;
    Buffer<NodeIndex> touched_;
};

struct DenseEdge {
    DenseNodeStore::Node to;
    Cost cost;  // `infinite_cost` forbids the edge.
};

/// Relaxes `to_edge(arc)` for each arc. Few arcs improve a node, unpredictably, so those are selected without a
/// branch. `prefetch(node)` is called for all of them first, so that the cache misses overlap.
template <class Relaxer, class Arc, std::invocable<Arc> ToEdge, std::invocable<DenseNodeStore::Node> Prefetch>
GRIDWEND_INLINE void relax_dense_edges(const Relaxer& relaxer, ListView<Arc> arcs, const ToEdge& to_edge,
                                       const Prefetch& prefetch) {
    for (std::size_t first = 0; first < arcs.size(); first += 64) {
        std::uint64_t improving = 0;
        for (std::size_t i = min_value(first + 64, arcs.size()); i-- != first;) {
            const DenseEdge edge = to_edge(arcs[i]);
            improving = improving * 2 + ((relaxer.g + edge.cost - relaxer.get_nodes().get_g(edge.to)) >> 63);
        }
        for (std::uint64_t remaining = improving; remaining != 0; remaining &= remaining - 1)
            prefetch(to_edge(arcs[first + find_lowest_bit(remaining)]).to);
        for (; improving != 0; improving &= improving - 1) {
            const DenseEdge edge = to_edge(arcs[first + find_lowest_bit(improving)]);
            relaxer.relax_edge(edge.to, edge.cost);
        }
    }
}

}  // namespace gridwend::detail
