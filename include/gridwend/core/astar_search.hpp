// The A* loop (Hart, Nilsson and Raphael, 1968). Grid A* and jump point search run this one.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "../path.hpp"
#include "node_store.hpp"
#include "observer.hpp"
#include "search_state.hpp"

namespace gridwend::detail {

/// Gives H, a lower bound on the cost from a node to the goal.
template <class Heuristic, class Node>
concept CostHeuristic = std::is_invocable_r_v<Cost, const Heuristic&, const Node&>;

/// A short-lived view that joins a search's memory to its problem. The open set is in `state`; G, the parents and the
/// closed set are in `nodes`. `expander.expand(node, relaxer)` calls `relaxer.relax_edge` for each successor.
template <NodeStore Store, class Expander, CostHeuristic<typename Store::Node> Heuristic,
          class Observer = const NoObserver>
class AStarSearch {
public:
    using Node = typename Store::Node;

    /// Expands at most `expansion_limit` nodes, and returns `searching` if that stopped it.
    template <std::predicate<Node, NodeIndex> IsGoal>
    GRIDWEND_NOINLINE Outcome run(IsGoal&& is_goal, std::size_t expansion_limit = SIZE_MAX) {
        const std::size_t final_count = state_.expansion_count + expansion_limit;  // It may wrap.
        // Pop the node with the lowest F from the open set.
        for (NodeIndex index = 0; (index = state_.open_set.pop()) != no_node;) {
            if (nodes_.is_closed(index)) continue;  // A stale entry: the node was pushed again with a lower G.
            const Node node = nodes_.get_node(index);
            const Cost g = nodes_.get_g(index);
            // A bucket is unordered, so the goal's bucket is drained in case it holds a cheaper path.
            if (GRIDWEND_UNLIKELY(state_.goal_index != no_node) && !can_improve_goal(node, g)) continue;
            if (GRIDWEND_UNLIKELY(state_.expansion_count == final_count)) return suspend(index);

            // Move it to the closed set, test for the goal, and relax each outgoing edge.
            nodes_.close(index);
            ++state_.expansion_count;
            notify_observer(NodeChange::closed, index);
            if (GRIDWEND_UNLIKELY(is_goal(node, index))) {
                record_goal(index, g);
            } else {
                expander_.expand(node, EdgeRelaxer{*this, index, node, g});
            }
        }
        if (state_.goal_index != no_node) return Outcome::found;
        return state_.has_hit_cost_limit ? Outcome::over_budget : Outcome::no_path;
    }

    /// Keeps a path of cost `g` to `node` if it is the cheapest so far.
    template <class Parent>
    GRIDWEND_INLINE void relax_node(NodeIndex index, const Node& node, Cost g, Parent parent) {
        if (g < nodes_.get_g(index)) open_node(index, node, g, parent);
    }

    /// Records G and the parent, and pushes the node to the open set with F = G + H.
    template <class Parent>
    GRIDWEND_INLINE void open_node(NodeIndex index, const Node& node, Cost g, Parent parent) {
        const bool is_new = nodes_.get_g(index) == infinite_cost;
        const Cost h = heuristic_(node);
        const Cost f = g + h;
        if (GRIDWEND_UNLIKELY(f >= state_.limit_check_threshold) && !state_.check_limits(nodes_, index, g, f)) return;
        nodes_.open(index, g, parent);
        state_.open_set.push(f, index);
        notify_observer(is_new ? NodeChange::opened : NodeChange::improved, index);
    }

    /// Given to the expander: the node being expanded, and the means to relax its edges.
    struct EdgeRelaxer {
        AStarSearch& search;
        NodeIndex index;
        Node node;
        Cost g;

        GRIDWEND_INLINE void relax_edge(const Node& next, Cost cost, unsigned label = no_direction) const {
            search.relax_node(search.nodes_.add(next), next, g + cost, ParentLink{index, label});
        }

        GRIDWEND_INLINE Store& get_nodes() const { return search.nodes_; }
    };

    AStarSearch(SearchState& state, Store& nodes, const Expander& expander, const Heuristic& heuristic,
                Observer* observer = nullptr)
        : state_(state), nodes_(nodes), expander_(expander), heuristic_(heuristic), observer_(observer) {}

    GRIDWEND_NOINLINE void add_start(const Node& node, Cost g = 0) {
        relax_node(nodes_.add(node), node, g, ParentLink{});
    }

private:
    GRIDWEND_INLINE Outcome suspend(NodeIndex index) {
        state_.open_set.unpop(index);
        return Outcome::searching;
    }

    GRIDWEND_INLINE void record_goal(NodeIndex index, Cost g) {
        state_.goal_index = index;
        state_.goal_cost = g;
        state_.open_set.set_upper_bound(g);
    }

    GRIDWEND_NOINLINE bool can_improve_goal(Node node, Cost g) const { return g + heuristic_(node) < state_.goal_cost; }

    GRIDWEND_INLINE void notify_observer([[maybe_unused]] NodeChange change, [[maybe_unused]] NodeIndex index) {
        if constexpr (!std::is_same_v<std::remove_const_t<Observer>, NoObserver>) {
            const CostScale scale = state_.settings.scale;
            const Node node = nodes_.get_node(index);
            const Cost g = nodes_.get_g(index);
            const Cost h = heuristic_(node);
            SearchEvent<Node> event{change, node, scale.to_double(g), scale.to_double(h), scale.to_double(g + h), {}};
            if (const NodeIndex parent = nodes_.get_parent(index); parent != no_node)
                event.parent = nodes_.get_node(parent);
            (*observer_)(event);
        }
    }

    SearchState& state_;
    Store& nodes_;
    const Expander expander_;
    const Heuristic heuristic_;
    Observer* observer_;
};

/// The goal test of a search that runs until its open set is empty.
struct NoGoal {
    template <class Node>
    GRIDWEND_INLINE bool operator()(const Node& /*node*/, NodeIndex /*index*/) const {
        return false;
    }
};

template <class Node>
struct OneGoal {
    Node goal;
    GRIDWEND_INLINE bool operator()(const Node& node, NodeIndex /*index*/) const { return node == goal; }
};

}  // namespace gridwend::detail
