// A search of the positions around one agent, with a limit on their number.
#pragma once

#include <cstddef>
#include <cstdint>

#include "../../core/node_heap.hpp"
#include "crowd_graph.hpp"

namespace gridwend::detail::pibt {

/// A set of small integers, from which the latest can be removed.
template <class Map>
class IndexSet {
public:
    explicit IndexSet(std::pmr::memory_resource* memory) : words_(memory), indices_(memory) {}

    GRIDWEND_INLINE bool contains(std::uint32_t index) const {
        return index / 64 < words_.size() && ((words_[index / 64] >> (index % 64)) & 1) != 0;
    }

    GRIDWEND_INLINE void insert(std::uint32_t index) {
        if (contains(index)) return;
        while (words_.size() <= index / 64) words_.push_back(0);
        indices_.push_back(index);
        words_[index / 64] |= std::uint64_t{1} << (index % 64);
    }

    std::size_t size() const { return indices_.size(); }

    /// Keeps the first `count` indices that were inserted.
    void truncate(std::size_t count) {
        while (indices_.size() > count) {
            const std::uint32_t index = indices_.pop_back();
            words_[index / 64] &= ~(std::uint64_t{1} << (index % 64));
        }
    }

    std::size_t bytes_used() const { return words_.bytes_used() + indices_.bytes_used(); }

private:
    Buffer<std::uint64_t> words_;
    Buffer<std::uint32_t> indices_;
};

struct Visit {
    NodeId node;
    std::uint32_t parent;  // An index of a visit. The start is visit 0.
    std::uint32_t cost;
};

/// A search takes no one-way portal, visits about `limit` positions, and returns the index of the first visit for which
/// `is_target(visit)` holds, or `no_index`.
template <class Map>
class LocalSearch {
public:
    LocalSearch(CrowdGraph<Map>& graph, std::pmr::memory_resource* memory)
        : graph_(graph), visits_(memory), visited_nodes_(memory), heap_(memory) {}

    /// Each step costs 1.
    template <class CanEnter, class IsTarget>
    std::uint32_t run_breadth_first(TypeIndex type, NodeId start, std::size_t limit, const CanEnter& can_enter,
                                    const IsTarget& is_target) {
        reset(start);
        for (std::uint32_t index = 0; index < visits_.size(); ++index) {
            const Visit from = visits_[index];
            if (is_target(from)) return index;
            if (visits_.size() >= limit) continue;
            for_each_new_successor(type, from.node, [&](NodeId node) {
                if (can_enter(node)) visits_.push_back({node, index, from.cost + 1});
            });
        }
        return no_index;
    }

    /// A step onto a node costs `get_cost(node)`, where 0 forbids it. The first path to a node is thus its cheapest.
    template <class GetCost, class IsTarget>
    std::uint32_t run_dijkstra(TypeIndex type, NodeId start, std::size_t limit, const GetCost& get_cost,
                               const IsTarget& is_target) {
        reset(start);
        heap_.clear(TieBreak::oldest_first);
        for (heap_.push(0, 0); !heap_.empty();) {
            const std::uint32_t index = heap_.pop();
            const Visit from = visits_[index];
            if (is_target(from)) return index;
            if (visits_.size() >= limit) continue;
            for_each_new_successor(type, from.node, [&](NodeId node) {
                const std::uint32_t cost = get_cost(node);
                if (cost == 0) return;
                heap_.push(from.cost + cost, static_cast<std::uint32_t>(visits_.size()));
                visits_.push_back({node, index, from.cost + cost});
            });
        }
        return no_index;
    }

    /// Of the last search.
    const Buffer<Visit>& get_visits() const { return visits_; }

    std::size_t bytes_used() const { return visits_.bytes_used() + visited_nodes_.bytes_used() + heap_.bytes_used(); }

private:
    void reset(NodeId start) {
        visited_nodes_.truncate(0);
        visited_nodes_.insert(start);
        visits_.clear();
        visits_.push_back({start, 0, 0});
    }

    template <class Visitor>
    void for_each_new_successor(TypeIndex type, NodeId from, const Visitor& visitor) {
        const NodeRecord record = graph_.get_record(type, from);
        const bool may_be_one_way =
            record.has_flag(NodeRecord::traversable) && record.has_flag(NodeRecord::has_extra_edges);
        graph_.for_each_successor(type, from, [&](NodeId node) {
            if (visited_nodes_.contains(node) || (may_be_one_way && !graph_.has_edge(type, node, from))) return;
            visited_nodes_.insert(node);
            visitor(node);
        });
    }

    CrowdGraph<Map>& graph_;
    Buffer<Visit> visits_;
    IndexSet<Map> visited_nodes_;
    NodeHeap heap_;
};

}  // namespace gridwend::detail::pibt
