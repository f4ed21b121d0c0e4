// Checks each agent between ticks: has it arrived, left its field, met its group or stalled?
#pragma once

#include <cstdint>

#include "detour_planner.hpp"

namespace gridwend::detail::pibt {

template <class Map>
class ProgressMonitor {
public:
    ProgressMonitor(CrowdState<Map>& state, DetourPlanner<Map>& detours) : state_(state), detours_(detours) {}

    /// Before a tick. `has_vacated_cells` is false if no cell has been vacated since the last one.
    GRIDWEND_INLINE void prepare_agent(Agent& agent, bool has_vacated_cells) {
        if (GRIDWEND_UNLIKELY(agent.is_on_detour())) update_detour(agent);
        // Where two goals overlap, the agent that was displaced gives way.
        if (GRIDWEND_UNLIKELY(agent.return_count != 0) && !agent.is_near_group && agent.state != AgentState::settled) {
            agent.is_near_group = is_goal_taken(agent, [&](const Agent& other) {
                return other.state == AgentState::settled &&
                       (!other.is_near_group || agent.resettle_count > max_resettle_count);
            });
        }
        if (GRIDWEND_UNLIKELY(agent.state == AgentState::settled)) {
            if (has_vacated_cells && agent.field != no_index && can_move_nearer(agent)) state_.wake_agent(agent);
        } else if (agent.state == AgentState::routed && !agent.is_on_detour()) {
            if (GRIDWEND_UNLIKELY(agent.value == infinite_weight || agent.value == 0 || agent.is_blocked() ||
                                  agent.is_near_group || agent.stall.tick_count > max_stall_tick_count))
                repair_route(agent);
        }
    }

    /// After a tick, for an agent that follows its goal field. Allocates nothing.
    GRIDWEND_INLINE void record_progress(Agent& agent, Weight previous_value, NodeRecord previous_record) {
        const bool has_advanced = agent.value < previous_value;
        const bool is_retreating = agent.is_swapping && !agent.is_waiting;
        agent.has_entered_passage = has_advanced && state_.graph.get_records(agent.type)[agent.node].is_narrow() &&
                                    !previous_record.is_narrow();
        if (agent.value < agent.best_value) {
            agent.stall = {};
            agent.best_node = agent.node;
            agent.best_value = agent.value;
        } else if (!has_advanced && !is_retreating) {
            ++agent.stall.tick_count;
        }
        if (GRIDWEND_UNLIKELY(agent.value == 0)) state_.settle_agent(agent);
    }

    /// Whether an agent has set `needs_maneuver` since the last call.
    bool take_maneuver_request() { return std::exchange(has_maneuver_request_, false); }

private:
    static constexpr std::uint16_t max_stall_tick_count = 20;

    /// After more, a member of a group stops returning, or two could take a cell from each other forever.
    static constexpr std::uint8_t max_resettle_count = 8;

    /// The detours without progress after which an agent settles where it is.
    static constexpr std::uint8_t max_settle_attempt_count = 4;

    void request_maneuver(Agent& agent) { agent.needs_maneuver = has_maneuver_request_ = true; }

    GRIDWEND_NOINLINE void update_detour(Agent& agent) {
        if (agent.value == infinite_weight) extend_field(agent);
        // An agent that yields stays aside until the timeout.
        const bool is_finished = (agent.value == 0 || agent.is_blocked()) && agent.requester == no_index;
        if (!is_finished && agent.detour_timeout-- != 0 && agent.value != infinite_weight) return;
        state_.end_detour(agent);
        agent.blocked_node = no_index;
        if (agent.state == AgentState::unreachable && !state_.is_traversable(agent)) state_.request_plan(agent);
    }

    GRIDWEND_NOINLINE void repair_route(Agent& agent) {
        if (agent.stall.tick_count > max_stall_tick_count) resolve_stall(agent);
        if (agent.state != AgentState::routed) return;
        if (agent.value == infinite_weight && !extend_field(agent)) return state_.request_plan(agent);
        if (agent.value == 0 || (agent.is_near_group && agent.resettle_count > max_resettle_count))
            return state_.settle_agent(agent);
        // A field has local minima at the edge of its tiles.
        const NodeId blocked_node = std::exchange(agent.blocked_node, no_index);
        if (blocked_node != no_index && state_.find_descent(agent, blocked_node) == no_index)
            return state_.request_plan(agent);

        const bool is_at_group = is_next_to_group(agent, agent.node);
        agent.is_near_group =
            agent.is_near_group || is_at_group || (blocked_node != no_index && is_next_to_group(agent, blocked_node));
        if (blocked_node != no_index && agent.is_contending()) request_maneuver(agent);
        if (!is_at_group ||
            has_descent(agent, agent.node, [&](NodeId node) { return !state_.is_obstructed(agent, node); }))
            return;
        if (++agent.stall.settle_attempt_count > max_settle_attempt_count || !detours_.start_settling(agent))
            state_.settle_agent(agent);
    }

    void resolve_stall(Agent& agent) {
        agent.stall.tick_count = 0;
        if (agent.is_near_group || (agent.solver_failure_count != 0 && is_group_ahead(agent)))
            return state_.settle_agent(agent);
        const bool is_behind_pinned_agent = agent.value >= max_step_weight && agent.value != infinite_weight;
        if (is_behind_pinned_agent) return;
        // A maneuver halts the traffic around it, so an agent that only queues behind others waits longer for one.
        // Near its goal it may be outside a full dead end, where a wait builds up a crowd.
        const std::uint64_t near_value = std::uint64_t{16} * state_.graph.get_record(agent.type, agent.node).weight;
        const bool is_queueing = agent.stall.failure_count < 15 && !agent.is_swapping &&
                                 state_.large_agent_count == 0 && agent.best_value >= near_value;
        if (++agent.stall.timeout_count % (is_queueing ? 16 : 1 << agent.solver_failure_count) == 0)
            request_maneuver(agent);
    }

    /// Whether `predicate` holds for a successor of `position` with a lower value.
    template <class Predicate>
    bool has_descent(const Agent& agent, NodeId position, const Predicate& predicate) {
        const Weight value = state_.get_value(agent, position);
        bool is_found = false;
        state_.graph.for_each_successor(agent.type, position, [&](NodeId node) {
            is_found = is_found || (predicate(node) && state_.get_value(agent, node) < value);
        });
        return is_found;
    }

    /// Whether a step from `position` towards the goal meets a settled peer, or an agent that is pinned on the goal.
    bool is_next_to_group(const Agent& agent, NodeId position) {
        return has_descent(agent, position, [&](NodeId node) {
            return state_.is_overlapping(agent, node, [&](const Agent& other) {
                return state_.is_settled_peer(agent, other) ||
                       (other.is_pinned &&
                        is_goal_taken(agent, [&](const Agent& occupant) { return &occupant == &other; }));
            });
        });
    }

    /// Whether the agent's next few steps meet its group.
    bool is_group_ahead(const Agent& agent) {
        NodeId position = agent.node;
        for (int step = 0; step < 8 && position != no_index; ++step) {
            if (is_next_to_group(agent, position)) return true;
            position = state_.find_descent(agent, position);
        }
        return false;
    }

    /// Whether the agent, on its goal, would overlap another for which `predicate` holds.
    template <class Predicate>
    bool is_goal_taken(const Agent& agent, const Predicate& predicate) const {
        return state_.is_overlapping(agent, agent.goal, predicate);
    }

    /// For an agent that was pushed off its field: gives its node a value that leads back.
    bool extend_field(Agent& agent) {
        // Another agent may have extended a shared field.
        if (state_.get_value(agent, agent.node) != infinite_weight) {
            state_.load_window(agent);
            return true;
        }
        const NodeId next = state_.find_descent(agent, agent.node);
        if (next == no_index || !state_.is_traversable(agent)) return false;
        const Weight next_value = state_.get_value(agent, next);
        const Weight step_weight = state_.graph.get_record(agent.type, next).weight;
        const std::uint64_t value = next_value + add_congestion(step_weight, state_.traffic.get_mean_congestion());
        if (value >= infinite_weight || !state_.pool.reserve(1)) return false;
        state_.pool.set_value(agent.field, agent.node, static_cast<Weight>(value));
        state_.load_window(agent);
        return true;
    }

    bool can_move_nearer(const Agent& agent) {
        const Weight limit = agent.resettle_count > max_resettle_count ? agent.best_settled_value : infinite_weight;
        return !agent.is_pinned && has_descent(agent, agent.node, [&](NodeId node) {
            return !state_.is_overlapping(agent, node, [](const Agent&) { return true; }) &&
                   state_.get_value(agent, node) < limit;
        });
    }

    CrowdState<Map>& state_;
    DetourPlanner<Map>& detours_;
    bool has_maneuver_request_ = false;
};

}  // namespace gridwend::detail::pibt
