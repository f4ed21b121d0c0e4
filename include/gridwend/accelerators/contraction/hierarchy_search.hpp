// One query on a contraction hierarchy: a bidirectional upward search that stops at transit nodes, then table lookups.
#pragma once

#include <cstddef>
#include <cstdint>

#include "../../core/astar_search.hpp"
#include "../../core/dense_node_store.hpp"
#include "../../core/heuristics.hpp"
#include "transit_node_table.hpp"

namespace gridwend::detail::contraction {

/// A transit node at which an upward search stopped.
struct AccessNode {
    std::uint32_t node;
    std::uint32_t table_index;
    Cost distance;
};

/// The memory of one thread's queries.
struct HierarchyScratch {
    SearchState state;
    DenseNodeStore nodes;
    Buffer<AccessNode> access_nodes[2];  // By direction.
    Buffer<EdgePathId> edge_paths[2];    // By direction, from the query's cell upwards.

    explicit HierarchyScratch(std::pmr::memory_resource* memory)
        : state(memory),
          nodes(memory),
          access_nodes{Buffer<AccessNode>(memory), Buffer<AccessNode>(memory)},
          edge_paths{Buffer<EdgePathId>(memory), Buffer<EdgePathId>(memory)} {}

    std::size_t bytes_used() const {
        return state.open_set.bytes_used() + nodes.bytes_used() + access_nodes[forward].bytes_used() +
               access_nodes[backward].bytes_used() + edge_paths[forward].bytes_used() +
               edge_paths[backward].bytes_used();
    }
};

/// Both directions share one open set. A search node is `2 * node + direction`, and one more is the goal, which is
/// reached where the directions meet.
template <EdgeWeight Weight>
class HierarchySearch {
public:
    HierarchySearch(const UpwardGraph<Weight>& graph, const TransitNodeTable<Weight>& table, HierarchyScratch& scratch)
        : graph_(graph), table_(table), scratch_(scratch) {}

    /// Returns the distance, or `infinite_cost`. No edge has less than `min_weight`.
    Cost run(std::uint32_t source, std::uint32_t target, Cost min_weight) {
        scratch_.nodes.clear(get_meeting_index() + 1);
        for (Buffer<AccessNode>& access_nodes : scratch_.access_nodes) access_nodes.clear();
        scratch_.state.reset({.bucket_width = min_weight});
        AStarSearch search(scratch_.state, scratch_.nodes, UpwardExpander{*this}, NoHeuristic{});
        search.add_start(2 * source + forward);
        search.add_start(2 * target + backward);
        if (search.run(OneGoal<NodeIndex>{get_meeting_index()}) == Outcome::found) {
            distance_ = scratch_.state.goal_cost;
            top_nodes_[forward] = top_nodes_[backward] = scratch_.nodes.get_parent(get_meeting_index()) / 2;
        }
        join_access_nodes();
        return distance_;
    }

    /// Unpacks the path that `run` found.
    void write_path(Cell start, Buffer<Cell>& cells) const {
        auto& [forward_paths, backward_paths] = scratch_.edge_paths;
        list_upward_path(forward, forward_paths);
        list_upward_path(backward, backward_paths);
        // Between transit nodes, the lower end of a shortest path always has an upward edge along it.
        for (std::uint32_t from = top_nodes_[forward], to = top_nodes_[backward]; from != to;) {
            const TransitNodeIndex from_index = table_.get_index(from);
            const TransitNodeIndex to_index = table_.get_index(to);
            const Weight distance = table_.get_distance(from_index, to_index);
            const Edge* edge = graph_.get_edges(min_value(from, to)).begin();
            if (from < to) {
                while (edge->weights[forward] + table_.get_distance(table_.get_index(edge->head), to_index) != distance)
                    ++edge;
                forward_paths.push_back(graph_.get_path(*edge, forward));
                from = edge->head;
            } else {
                while (table_.get_distance(from_index, table_.get_index(edge->head)) + edge->weights[backward] !=
                       distance)
                    ++edge;
                backward_paths.push_back(graph_.get_path(*edge, backward));
                to = edge->head;
            }
        }
        while (!backward_paths.empty()) forward_paths.push_back(backward_paths.pop_back());
        cells.clear();
        cells.push_back(start);
        graph_.get_paths().unpack_paths(forward_paths, cells);
    }

private:
    using Edge = UpwardEdge<Weight>;

    GRIDWEND_INLINE NodeIndex get_meeting_index() const { return 2 * graph_.get_node_count(); }

    GRIDWEND_INLINE static Cost widen_weight(Weight weight) {
        return weight == infinite_weight<Weight> ? infinite_cost : weight;
    }

    struct UpwardExpander {
        const HierarchySearch& search;

        template <class Relaxer>
        GRIDWEND_INLINE void expand(NodeIndex index, const Relaxer& relaxer) const {
            const std::uint32_t node = index / 2;
            const unsigned direction = index % 2;
            const Cost opposite_g = relaxer.get_nodes().get_g(index ^ 1U);
            if (GRIDWEND_UNLIKELY(opposite_g != infinite_cost))
                relaxer.relax_edge(search.get_meeting_index(), opposite_g);
            if (search.table_.contains(node))
                return search.scratch_.access_nodes[direction].push_back(
                    {node, search.table_.get_index(node), relaxer.g});

            // Stall-on-demand: a node that is reached as cheaply from a higher one need not be expanded.
            const ListView<Edge> edges = search.graph_.get_edges(node);
            Cost g_from_above = infinite_cost;
            for (const Edge& edge : edges) {
                g_from_above = min_value(g_from_above, relaxer.get_nodes().get_g(2 * edge.head + direction) +
                                                           widen_weight(edge.weights[direction ^ 1U]));
            }
            if (g_from_above <= relaxer.g) return;
            relax_dense_edges(
                relaxer, edges,
                [direction](const Edge& edge) GRIDWEND_INLINE_LAMBDA {
                    return DenseEdge{2 * edge.head + direction, widen_weight(edge.weights[direction])};
                },
                [&](NodeIndex next) GRIDWEND_INLINE_LAMBDA {
                    if (!search.table_.contains(next / 2)) search.graph_.prefetch_edges(next / 2);
                });
        }
    };

    /// Removes each access node that is reached as cheaply through one of the nearest. The others would remove few
    /// more.
    template <unsigned Direction>
    void prune_dominated(Buffer<AccessNode>& access_nodes) const {
        constexpr std::size_t max_tested_count = 8;
        std::size_t count = 0;
        for (const AccessNode access : access_nodes) {
            Cost indirect_distance = infinite_cost;
            for (std::size_t i = 0; i < min_value(count, max_tested_count); ++i) {
                const AccessNode& other = access_nodes[i];
                const Weight between = Direction == forward
                                           ? table_.get_distance(other.table_index, access.table_index)
                                           : table_.get_distance(access.table_index, other.table_index);
                indirect_distance = min_value(indirect_distance, other.distance + between);
            }
            access_nodes[count] = access;
            const bool is_dominated =
                indirect_distance <= min_value<Cost>(access.distance, infinite_weight<Weight> - 1);
            count += static_cast<std::size_t>(!is_dominated);
        }
        access_nodes.resize(count);
    }

    void join_access_nodes() {
        prune_dominated<forward>(scratch_.access_nodes[forward]);
        prune_dominated<backward>(scratch_.access_nodes[backward]);
        const ListView<AccessNode> forward_nodes = scratch_.access_nodes[forward];
        for (const AccessNode to : scratch_.access_nodes[backward]) {
            // Few rows improve the result, so each is first reduced without a branch.
            const auto get_distance_from = [&](const AccessNode& from) GRIDWEND_INLINE_LAMBDA {
                return table_.get_distance(from.table_index, to.table_index);
            };
            Cost min_distance = infinite_cost;
            for (const AccessNode& from : forward_nodes)
                min_distance = min_value(min_distance, from.distance + get_distance_from(from));
            if (min_distance + to.distance >= distance_) continue;
            for (const AccessNode& from : forward_nodes) {
                const Cost distance = from.distance + widen_weight(get_distance_from(from)) + to.distance;
                if (distance >= distance_) continue;
                distance_ = distance;
                top_nodes_[forward] = from.node;
                top_nodes_[backward] = to.node;
            }
        }
    }

    void list_upward_path(unsigned direction, Buffer<EdgePathId>& paths) const {
        // First the search nodes, each of which is then replaced by the path to the next.
        list_path(scratch_.nodes, 2 * top_nodes_[direction] + direction, paths);
        for (std::size_t i = 0; i + 1 < paths.size(); ++i) {
            const Edge* edge = graph_.get_edges(paths[i] / 2).begin();
            while (edge->head != paths[i + 1] / 2) ++edge;
            paths[i] = graph_.get_path(*edge, direction);
        }
        paths.pop_back();
    }

    const UpwardGraph<Weight>& graph_;
    const TransitNodeTable<Weight>& table_;
    HierarchyScratch& scratch_;
    Cost distance_ = infinite_cost;
    std::uint32_t top_nodes_[2] = {};  // By direction: where the upward path ends.
};

}  // namespace gridwend::detail::contraction
