// Detects when two agents must exchange their order because of a dead end, where pushing cannot succeed.
// Okumura, "Improving LaCAM for Scalable Eventually Optimal Multi-Agent Pathfinding" (2023).
#pragma once

#include <cstdint>

#include "crowd_state.hpp"

namespace gridwend::detail::pibt {

/// For agents of one cell. The agent that retreats pulls its partner behind it as far as a junction.
template <class Map>
class SwapDetector {
public:
    explicit SwapDetector(CrowdState<Map>& state) : state_(state) {}

    /// The agent that `agent` must pull instead of advancing by a step in `direction` to `target`, or null.
    GRIDWEND_INLINE Agent* find_partner(const Agent& agent, NodeId target, unsigned direction) {
        // Pinned and settled agents make dead ends too, but those are looked for only once the agent is delayed.
        const bool is_delayed = agent.stall.failure_count > 2 || agent.is_swapping;
        if (!is_delayed && !may_be_dead_end(agent, target, direction)) return nullptr;
        return find_partner_in_corridor(agent, target);
    }

private:
    struct Step {
        NodeId from;
        NodeId to;
    };

    /// A quick test by the walls alone: false if a junction is within a few steps.
    GRIDWEND_INLINE bool may_be_dead_end(const Agent& agent, NodeId node, unsigned direction) {
        for (int step = 0; step < 3 && direction < no_direction; ++step) {
            const unsigned exits =
                state_.graph.get_record(agent.type, node).direction_mask & ~to_direction_mask(get_opposite(direction));
            if ((exits & (exits - 1)) != 0) return false;
            if (exits == 0) break;
            direction = find_lowest_bit(exits);
            node = state_.graph.get_neighbour(node, direction);
        }
        return true;
    }

    GRIDWEND_NOINLINE Agent* find_partner_in_corridor(const Agent& agent, NodeId target) {
        const Step step{agent.node, target};
        Step next = step;
        const unsigned exit_count = count_exits(agent, next);
        if (exit_count > 1) return nullptr;

        Agent* partner = get_small_occupant(target);
        // An agent that goes on ahead is not in the way yet, unless the retreat has begun.
        if (partner != nullptr &&
            (partner->is_decided() || (!agent.is_swapping && exit_count == 1 && is_advancing(*partner, next))))
            partner = nullptr;
        Step back{target, agent.node};
        const bool is_at_junction = count_exits(agent, back) > 1;
        if ((partner == nullptr && !is_at_junction) || leads_to_junction(agent, step)) return nullptr;
        if (partner != nullptr && is_swap_required(agent, *partner, step) &&
            leads_to_junction(agent, {target, agent.node}))
            return partner;

        // At the entrance, let a neighbour that goes deeper enter first.
        partner = nullptr;
        state_.graph.for_each_successor(agent.type, agent.node, [&](NodeId node) {
            Agent* other = node != target && is_at_junction ? get_small_occupant(node) : nullptr;
            if (partner == nullptr && other != nullptr && is_swap_required(*other, agent, step)) partner = other;
        });
        return partner;
    }

    Agent* get_small_occupant(NodeId node) const {
        const AgentIndex index = state_.occupancy[node].occupant;
        if (index == no_index || state_.agents[index].unit_size != 1 || state_.agents[index].is_pinned) return nullptr;
        return &state_.agents[index];
    }

    bool is_advancing(const Agent& agent, Step step) const {
        return state_.get_value(agent, step.to) < state_.get_value(agent, step.from);
    }

    /// Counts the exits from `step.to`, and moves `step` along the last one. A dead end that holds a settled agent
    /// is no exit.
    unsigned count_exits(const Agent& agent, Step& step) {
        const Step current = step;
        unsigned count = 0;
        state_.graph.for_each_successor(agent.type, current.to, [&](NodeId node) {
            const NodeRecord record = state_.graph.get_record(agent.type, node);
            if (node == current.from || record.has_flag(NodeRecord::pinned)) return;
            if ((record.direction_mask & (record.direction_mask - 1)) == 0 &&
                !record.has_flag(NodeRecord::has_extra_edges)) {
                const Agent* occupant = get_small_occupant(node);
                if (occupant != nullptr && occupant->state == AgentState::settled) return;
            }
            step = {current.to, node};
            ++count;
        });
        return count;
    }

    /// False for a dead end. A loop counts as a junction. Brent's algorithm detects it, also behind a one-way portal.
    bool leads_to_junction(const Agent& agent, Step step) {
        NodeId checkpoint = step.from;
        for (std::uint32_t length = 1; step.to != checkpoint; ++length) {
            if ((length & (length - 1)) == 0) checkpoint = step.to;
            if (const unsigned count = count_exits(agent, step); count != 1) return count > 1;
        }
        return true;
    }

    /// Whether `follower`, which enters a dead end by `step`, goes at least as deep as `leader`, which is ahead of it.
    bool is_swap_required(const Agent& follower, const Agent& leader, Step step) {
        if (follower.goal == leader.goal || !is_advancing(follower, step)) return false;
        while (is_advancing(follower, step)) {
            if (count_exits(follower, step) != 1)
                return is_advancing(leader, {step.to, step.from}) || !is_advancing(leader, step);
        }
        return !is_advancing(leader, step);
    }

    CrowdState<Map>& state_;
};

}  // namespace gridwend::detail::pibt
