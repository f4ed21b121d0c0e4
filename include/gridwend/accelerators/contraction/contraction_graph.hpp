// The remaining graph during contraction: removing a node adds the shortcuts that preserve all other distances.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

#include "../list_pool.hpp"
#include "edge_path_store.hpp"
#include "upward_edge.hpp"

namespace gridwend::detail::contraction {

template <EdgeWeight Weight>
class ContractionGraph {
public:
    /// Both ends of an edge list it, with `forward` leading away from the owner of the list.
    struct Edge : UpwardEdge<Weight> {
        EdgePathId paths[2];
    };

    ContractionGraph(std::uint32_t node_count, EdgePathStore& paths, std::pmr::memory_resource* memory)
        : paths_(paths),
          edges_(memory),
          incident_edges_(memory),
          shortcuts_(memory),
          local_indices_(memory),
          local_nodes_(memory),
          witness_distances_(memory) {
        edges_.reset(node_count);
        local_indices_.fill_bytes(node_count, 0);
    }

    /// Adds a directed edge, unless it is a loop or a parallel edge has no more weight.
    void add_edge(std::uint32_t tail, std::uint32_t head, std::uint64_t weight, EdgePathId path) {
        has_overflow_ = has_overflow_ || weight > max_weight<Weight>;
        if (tail == head || has_overflow_) return;
        lower_weight(tail, head, forward, static_cast<Weight>(weight), path);
        lower_weight(head, tail, backward, static_cast<Weight>(weight), path);
    }

    GRIDWEND_INLINE ListView<Edge> get_edges(std::uint32_t node) const { return edges_[node]; }

    /// Whether a weight exceeded `max_weight`, which leaves the graph invalid.
    bool has_overflow() const { return has_overflow_; }

    /// The work since the last call.
    std::uint64_t collect_work() { return std::exchange(work_, 0); }

    /// Finds a shortcut for each path through `node` that has no witness path. Returns the edge quotient: the shortcuts
    /// added for every 256 edges removed.
    std::uint32_t simulate_contraction(std::uint32_t node) {
        incident_edges_.assign(edges_[node].begin(), edges_[node].size());
        shortcuts_.clear();
        local_nodes_.clear();
        std::size_t removed_count = 0;
        for (const Edge& edge : incident_edges_) {
            add_local_node(edge.head);
            for (const Weight weight : edge.weights)
                removed_count += static_cast<std::size_t>(weight != infinite_weight<Weight>);
        }
        for (const Edge& edge : incident_edges_) {
            for (const Edge& next : edges_[edge.head]) add_local_node(next.head);
        }
        const auto degree = static_cast<std::uint32_t>(incident_edges_.size());
        for (std::uint32_t first = 0; first < degree; first += Lanes::count) {
            const std::uint32_t end = min_value(first + Lanes::count, degree);
            run_witness_search(node, first, end);
            for (std::uint32_t from = first; from < end; ++from) {
                for (std::uint32_t to = 0; to < degree; ++to) {
                    const Weight weight =
                        incident_edges_[from].weights[backward] + incident_edges_[to].weights[forward];
                    if (weight < witness_distances_[to].distances[from - first])
                        shortcuts_.push_back({from, to, weight});
                }
            }
        }
        for (const std::uint32_t local_node : local_nodes_) local_indices_[local_node] = 0;
        work_ += 100 + 60 * std::uint64_t{degree};
        return static_cast<std::uint32_t>(256 * std::uint64_t{shortcuts_.size()} /
                                          max_value<std::size_t>(removed_count, 1));
    }

    /// `node` is that of the last simulation. Returns the edges that it had.
    ListView<Edge> contract_node(std::uint32_t node) {
        edges_.release_list(node);
        for (const Edge& edge : incident_edges_) edges_.swap_remove(edge.head, find_edge(edge.head, node));
        for (const Shortcut& shortcut : shortcuts_) {
            const Edge& from = incident_edges_[shortcut.from];
            const Edge& to = incident_edges_[shortcut.to];
            add_edge(from.head, to.head, shortcut.weight, paths_.concatenate(from.paths[backward], to.paths[forward]));
        }
        work_ += 100 * std::uint64_t{shortcuts_.size()};
        return incident_edges_;
    }

private:
    using Lanes = DistanceLanes<Weight>;

    struct Shortcut {
        std::uint32_t from;  // Both are indices into `incident_edges_`.
        std::uint32_t to;
        Weight weight;
    };

    GRIDWEND_INLINE void add_local_node(std::uint32_t node) {
        if (local_indices_[node] != 0) return;
        local_nodes_.push_back(node);
        local_indices_[node] = static_cast<std::uint32_t>(local_nodes_.size());
    }

    GRIDWEND_INLINE Lanes& get_witness_distances(std::uint32_t node) {
        return witness_distances_[local_indices_[node] - 1];
    }

    /// A hop-limited witness search from the neighbours `first` to `end`, one in each lane: two Bellman-Ford passes
    /// over the neighbours' edges. It is many times faster than Dijkstra, and a missed witness only adds a needless
    /// shortcut.
    void run_witness_search(std::uint32_t excluded_node, std::uint32_t first, std::uint32_t end) {
        witness_distances_.resize(local_nodes_.size());
        for (Lanes& lanes : witness_distances_) lanes = {};
        for (std::uint32_t source = first; source < end; ++source) {
            witness_distances_[source].distances[source - first] = 0;
            for (const Edge& edge : edges_[local_nodes_[source]])
                get_witness_distances(edge.head).distances[source - first] = edge.weights[forward];
        }
        for (const bool is_last_pass : {false, true}) {
            for (std::size_t neighbour = 0; neighbour < incident_edges_.size(); ++neighbour) {
                const ListView<Edge> edges = edges_[local_nodes_[neighbour]];
                get_witness_distances(excluded_node) = {};
                Lanes lanes = witness_distances_[neighbour];
                for (const Edge& edge : edges) lanes.relax(get_witness_distances(edge.head), edge.weights[backward]);
                witness_distances_[neighbour] = lanes;
                work_ += 5 * std::uint64_t{edges.size()};
                if (is_last_pass) continue;
                for (const Edge& edge : edges) get_witness_distances(edge.head).relax(lanes, edge.weights[forward]);
            }
        }
    }

    /// The index in the list of `node`, or its size if there is no such edge.
    GRIDWEND_INLINE std::size_t find_edge(std::uint32_t node, std::uint32_t head) const {
        const ListView<Edge> edges = edges_[node];
        std::size_t index = 0;
        while (index < edges.size() && edges[index].head != head) ++index;
        return index;
    }

    void lower_weight(std::uint32_t node, std::uint32_t head, unsigned direction, Weight weight, EdgePathId path) {
        const std::size_t index = find_edge(node, head);
        if (index == edges_[node].size()) edges_.push_back(node, {{head, {Lanes::infinite, Lanes::infinite}}, {}});
        Edge& edge = edges_.at(node, index);
        if (weight >= edge.weights[direction]) return;
        edge.weights[direction] = weight;
        edge.paths[direction] = path;
    }

    EdgePathStore& paths_;
    ListPool<Edge> edges_;
    Buffer<Edge> incident_edges_;  // Of the last simulated node.
    Buffer<Shortcut> shortcuts_;
    Buffer<std::uint32_t> local_indices_;  // By node: its index in `local_nodes_` plus 1, or 0.
    Buffer<std::uint32_t> local_nodes_;    // The simulated node's neighbours, and then theirs.
    Buffer<Lanes> witness_distances_;      // By local index.
    std::uint64_t work_ = 0;
    bool has_overflow_ = false;
};

}  // namespace gridwend::detail::contraction
