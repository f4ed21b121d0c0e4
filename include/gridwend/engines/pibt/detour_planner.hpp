// Short paths for one agent that solve what one-step planning cannot: stepping aside, settling, leaving a wall.
#pragma once

#include <cstddef>
#include <cstdint>

#include "crowd_state.hpp"

namespace gridwend::detail::pibt {

/// A detour is a field along one short path, which an agent follows instead of its goal field until a timeout.
template <class Map>
class DetourPlanner {
public:
    DetourPlanner(CrowdState<Map>& state, std::pmr::memory_resource* memory)
        : state_(state), visits_(state.local_search.get_visits()), marked_nodes_(memory) {}

    /// Sends the agent around its settled group to the nearby position with the lowest value. Returns false if that
    /// is its own.
    bool start_settling(Agent& agent) {
        Visit best_visit{agent.node, 0, 0};
        std::uint64_t best_score = agent.value;
        const std::uint64_t step_weight = state_.graph.get_record(agent.type, agent.node).weight;
        state_.local_search.run_breadth_first(
            agent.type, agent.node, settle_search_limit,
            [&](NodeId node) { return !state_.is_obstructed(agent, node); },
            [&](Visit visit) {
                const std::uint64_t penalty = step_weight * visit.cost / settle_steps_per_gain;
                if (const std::uint64_t score = state_.get_value(agent, visit.node) + penalty; score < best_score) {
                    best_score = score;
                    best_visit = visit;
                }
                return best_score <= penalty;
            });
        return best_visit.cost != 0 && start_detour(agent, best_visit, 2 * best_visit.cost + 4);
    }

    /// Sends `blocker` off the next steps of `requester`, with a rank just ahead of it.
    void start_yielding(Agent& blocker, Agent& requester) {
        const Rank rank = state_.order.get_rank(state_.get_index(requester));
        if ((rank & base_rank) == 0) return;
        mark_next_steps(requester, 2 * (requester.unit_size + blocker.unit_size) + 4);
        const std::uint32_t target = state_.local_search.run_breadth_first(
            blocker.type, blocker.node, yield_search_limit,
            [&](NodeId node) {
                return !state_.is_overlapping(blocker, node, [&](const Agent& other) {
                    return other.is_pinned || &other == &requester || state_.is_settled_peer(blocker, other);
                });
            },
            [&](Visit visit) {
                return !state_.graph.is_any_covered_node(visit.node, blocker.unit_size,
                                                         [&](NodeId node) { return marked_nodes_.contains(node); });
            });
        if (target == no_index || target == 0) return;
        if (!start_detour(blocker, visits_[target], visits_[target].cost + requester.unit_size + 2U)) return;
        if (blocker.state == AgentState::settled) state_.wake_agent(blocker);
        blocker.requester = state_.get_index(requester);
        state_.order.set_rank(state_.get_index(blocker), rank - 1);
    }

    /// For an agent that does not fit where it is: finds the nearest positions where it does. Returns false if there
    /// is none.
    bool find_exits(const Agent& agent) {
        const auto is_traversable = [&](Visit visit) { return state_.graph.is_traversable(agent.type, visit.node); };
        first_exit_ = state_.local_search.run_breadth_first(
            agent.type, agent.node, exit_search_limit, [](NodeId) { return true; }, is_traversable);
        if (first_exit_ == no_index) return false;
        marked_nodes_.truncate(0);
        for (const Visit& visit : visits_) {
            if (visit.cost == visits_[first_exit_].cost && is_traversable(visit)) marked_nodes_.insert(visit.node);
        }
        return true;
    }

    // These three use the result of `find_exits`.

    bool is_exit(NodeId node) const { return marked_nodes_.contains(node); }
    NodeId get_first_exit() const { return visits_[first_exit_].node; }

    void start_exiting(Agent& agent, NodeId exit) {
        std::size_t index = first_exit_;
        while (visits_[index].node != exit) ++index;
        start_detour(agent, visits_[index], 2 * visits_[index].cost + 4);
    }

    std::size_t bytes_used() const { return marked_nodes_.bytes_used(); }

private:
    // The limits count positions.
    static constexpr std::size_t settle_search_limit = 600;
    static constexpr std::size_t yield_search_limit = 1000;
    static constexpr std::size_t exit_search_limit = 20000;

    /// An agent walks at most this many steps around its group for each step that it ends nearer to the goal.
    static constexpr std::uint64_t settle_steps_per_gain = 6;

    /// Marks the cells that `agent` covers now and in its next `step_count` steps.
    void mark_next_steps(const Agent& agent, int step_count) {
        marked_nodes_.truncate(0);
        NodeId position = agent.node;
        for (int step = 0; step <= step_count && position != no_index; ++step) {
            state_.graph.for_each_covered_node(position, agent.unit_size,
                                               [&](NodeId node) { marked_nodes_.insert(node); });
            position = state_.find_descent(agent, position);
        }
    }

    /// Returns false if the memory budget is exhausted.
    bool start_detour(Agent& agent, Visit target, std::uint32_t timeout) {
        std::size_t tile_count = 1;
        for (Visit visit = target; visit.cost != 0; visit = visits_[visit.parent])
            tile_count += get_tile(visit.node) != get_tile(visits_[visit.parent].node) ? 1U : 0U;
        if (!state_.pool.reserve(tile_count)) return false;
        const FieldIndex field = state_.pool.add_field();
        for (Visit visit = target;; visit = visits_[visit.parent]) {
            state_.pool.set_value(field, visit.node, (target.cost - visit.cost) * unit_weight);
            if (visit.cost == 0) break;
        }
        state_.begin_detour(agent, field, timeout);
        return true;
    }

    CrowdState<Map>& state_;
    const Buffer<Visit>& visits_;
    IndexSet<Map> marked_nodes_;  // A requester's next steps, or the exits from a wall.
    std::uint32_t first_exit_ = 0;
};

}  // namespace gridwend::detail::pibt
