// One tick of a crowd: follow the map's edits, plan, choose the moves with PIBT, and apply them.
#pragma once

#include <cstddef>
#include <cstdint>

#include "maneuvers.hpp"
#include "pibt.hpp"
#include "progress_monitor.hpp"
#include "route_planner.hpp"

namespace gridwend::detail::pibt {

/// Its arguments have been validated. If an allocation fails, no agent has moved, and the next tick is valid.
template <class Map>
class CrowdSimulation {
public:
    CrowdSimulation(const Map& map, std::size_t max_route_bytes, std::pmr::memory_resource* memory)
        : state_(map, max_route_bytes, memory),
          detours_(state_, memory),
          planner_(state_, detours_, memory),
          monitor_(state_, detours_),
          chooser_(state_, memory),
          maneuvers_(state_, chooser_, memory),
          pibt_(state_, chooser_, memory),
          free_indices_(memory) {}

    CrowdState<Map>& get_state() { return state_; }
    const CrowdState<Map>& get_state() const { return state_; }

    Agent& add_agent(TypeIndex type, Cell start) {
        const int unit_size = state_.graph.get_type(type).options.unit_size;
        const NodeId node = state_.graph.add_position(start, unit_size);
        if (free_indices_.empty()) add_free_index();
        Agent& agent = state_.agents[free_indices_.pop_back()];
        agent = {.node = node,
                 .goal = node,
                 .type = type,
                 .unit_size = static_cast<std::uint8_t>(unit_size),
                 .is_queued = agent.is_queued,
                 .generation = agent.generation + 1};
        state_.load_window(agent);
        state_.set_occupant(agent, state_.get_index(agent));
        state_.renew_rank(agent, 0);
        ++state_.agent_count;
        if (agent.unit_size > 1) ++state_.large_agent_count;
        return agent;
    }

    void remove_agent(Agent& agent) {
        set_pinned(agent, false);
        state_.end_detour(agent);
        state_.set_goal_field(agent, no_index);
        state_.set_occupant(agent, no_index);
        agent.state = AgentState::removed;
        // An index whose generations are exhausted is retired, so that no id is ever valid twice.
        if (agent.generation != UINT32_MAX) free_indices_.push_reserved(state_.get_index(agent));
        --state_.agent_count;
        if (agent.unit_size > 1) --state_.large_agent_count;
        has_vacated_cells_ = true;
    }

    void set_goal(Agent& agent, Cell goal_cell) {
        const NodeId goal = state_.graph.add_position(goal_cell, 1);
        if (agent.has_goal && agent.goal == goal) return;
        // An agent that is redirected on its way keeps its rank, so that one chasing a target does not starve.
        if (agent.state == AgentState::routed || agent.state == AgentState::pending) {
            state_.set_own_rank(agent, agent.priority, agent.own_rank);
        } else {
            state_.renew_rank(agent, agent.priority);
        }
        if (agent.requester == no_index) state_.end_detour(agent);
        agent.goal = goal;
        agent.has_goal = true;
        agent.is_waiting = false;
        agent.is_near_group = false;
        agent.return_count = 0;
        agent.best_settled_value = infinite_weight;
        agent.solver_failure_count = 0;
        agent.stall = {};
        agent.best_node = no_index;
        state_.request_plan(agent);
        // This reads the map itself: the graph may not have seen the latest edits.
        if (goal == agent.node &&
            state_.graph.get_map().is_traversable(state_.graph.get_type(agent.type).options, goal_cell))
            state_.settle_agent(agent);
    }

    void clear_goal(Agent& agent) {
        set_goal(agent, state_.graph.to_cell(agent.node));
        agent.has_goal = false;
    }

    void set_pinned(Agent& agent, bool is_pinned) {
        if (std::exchange(agent.is_pinned, is_pinned) != is_pinned)
            state_.graph.set_pinned(agent.node, agent.unit_size, is_pinned);
    }

    void run_tick(std::size_t max_expansions) {
        if (std::exchange(is_tick_incomplete_, true)) discard_decisions();
        state_.graph.synchronize();
        apply_changes();
        if (state_.pool.is_exhausted()) evict_large_fields();
        start_yields();
        for (Agent& agent : state_.agents) monitor_.prepare_agent(agent, has_vacated_cells_);
        planner_.plan_pending_agents(max_expansions);
        if (monitor_.take_maneuver_request()) maneuvers_.start_maneuvers();
        chooser_.start_tick();
        maneuvers_.claim_moves();
        pibt_.choose_moves();
        maneuvers_.release_reservations();
        apply_moves();
        is_tick_incomplete_ = false;
    }

    std::size_t bytes_used() const {
        return state_.bytes_used() + detours_.bytes_used() + planner_.bytes_used() + chooser_.bytes_used() +
               maneuvers_.bytes_used() + pibt_.bytes_used() + free_indices_.bytes_used();
    }

private:
    void add_free_index() {
        const std::size_t count = state_.agents.size() + 1;
        const std::size_t capacity = std::bit_ceil(count);
        state_.agents.reserve(capacity);
        state_.plan_queue.reserve(capacity);
        free_indices_.reserve(capacity);
        state_.windows.resize(count);
        state_.order.resize(count);
        state_.agents.push_reserved({.state = AgentState::removed});
        free_indices_.push_reserved(static_cast<AgentIndex>(count - 1));
    }

    void discard_decisions() {
        maneuvers_.cancel_all();
        for (std::size_t node = 0; node < state_.graph.get_node_capacity(); ++node)
            state_.occupancy[node].claimant = no_index;
        for (Agent& agent : state_.agents) {
            agent.next_node = no_index;
            agent.is_deciding = false;
        }
    }

    /// Plans again for each agent whose field covers a changed tile, or that is now in a wall.
    void apply_changes() {
        const auto changes = state_.graph.get_changes();
        if (!changes.is_edited) return;
        for (FieldIndex index = 0; index < state_.pool.get_field_count(); ++index) {
            Field& field = state_.pool.get_field(index);
            if (field.reference_count == 0) continue;
            for (BlockIndex block = field.first_block; block != no_index && !field.is_stale;
                 block = state_.pool.get_block(block).next_in_list)
                field.is_stale = state_.graph.is_tile_changed(state_.pool.get_block(block).tile);
        }
        for (Agent& agent : state_.agents) {
            if (agent.state == AgentState::removed) continue;
            const bool is_in_wall = !state_.is_traversable(agent);
            if (agent.is_on_detour() && (is_in_wall || is_stale(agent.field))) state_.end_detour(agent);
            if (is_in_wall && agent.state == AgentState::settled) state_.wake_agent(agent);
            if (is_in_wall || (agent.state == AgentState::routed && is_stale(agent.goal_field)) ||
                (agent.state == AgentState::unreachable && changes.has_new_edges)) {
                state_.request_plan(agent);
            }
        }
        state_.graph.clear_changes();
        has_vacated_cells_ = true;
    }

    bool is_stale(FieldIndex field) { return state_.pool.get_field(field).is_stale; }

    /// Frees the fields that exceed their agents' share of the budget, which shrinks as agents are added.
    void evict_large_fields() {
        state_.pool.clear_exhausted();
        const std::size_t allowance = planner_.get_block_allowance();
        for (Agent& agent : state_.agents) {
            if (agent.goal_field == no_index) continue;
            Field& field = state_.pool.get_field(agent.goal_field);
            // The planner holds one of the references to a shared field.
            const std::size_t share_count = max_value<std::size_t>(field.reference_count - 1, 1);
            if (field.block_count + state_.pool.count_blocks(agent.route) <= allowance * share_count) continue;
            field.is_stale = true;
            if (agent.state == AgentState::settled) {
                state_.set_goal_field(agent, no_index);
            } else {
                state_.request_plan(agent);
            }
        }
    }

    void start_yields() {
        for (const YieldRequest request : pibt_.get_yield_requests()) {
            Agent& requester = state_.agents[request.requester];
            Agent& blocker = state_.agents[request.blocker];
            if (requester.field == no_index || requester.state == AgentState::settled ||
                blocker.state == AgentState::removed || blocker.is_pinned)
                continue;
            if (state_.order.get_rank(request.blocker) > state_.order.get_rank(request.requester) &&
                state_.is_traversable(blocker)) {
                detours_.start_yielding(blocker, requester);
            }
        }
        pibt_.get_yield_requests().clear();
    }

    /// Allocates nothing.
    void apply_moves() {
        // The windows are reloaded in batches, which spares unpredictable branches and overlaps the cache misses.
        constexpr AgentIndex batch_size = 64;
        const auto agent_count = static_cast<AgentIndex>(state_.agents.size());
        bool has_any_moved = false;
        for (AgentIndex first = 0; first < agent_count; first += batch_size) {
            AgentIndex outdated[batch_size];
            std::size_t outdated_count = 0;
            for (AgentIndex index = first; index < min_value(first + batch_size, agent_count); ++index) {
                Agent& agent = state_.agents[index];
                const NodeId previous_node = agent.node;
                apply_move(agent, index);
                has_any_moved |= !agent.is_waiting;
                outdated[outdated_count] = index;
                outdated_count +=
                    unsigned{!FieldWindow::is_same(agent.node, previous_node)} & unsigned{agent.field != no_index};
            }
            FieldWindow::Quadrant quadrants[4 * batch_size];
            FieldWindow::Quadrant* end = quadrants;
            for (std::size_t i = 0; i < outdated_count; ++i) {
                const Agent& agent = state_.agents[outdated[i]];
                end = state_.windows[outdated[i]].list_missing(state_.graph, agent.field, agent.node, end);
            }
            for (const FieldWindow::Quadrant* quadrant = quadrants; quadrant != end; ++quadrant)
                quadrant->load(state_.pool);
        }
        has_vacated_cells_ = has_any_moved;
    }

    GRIDWEND_INLINE void apply_move(Agent& agent, AgentIndex index) {
        const NodeId previous_node = agent.node;
        const Weight previous_value = agent.value;
        const NodeRecord previous_record = state_.graph.get_records(agent.type)[previous_node];
        if (agent.is_decided()) {
            agent.node = std::exchange(agent.next_node, no_index);
            Occupancy* occupancy = state_.occupancy.data();
            // An agent of lower index may have entered the cell already.
            state_.graph.for_each_covered_node(previous_node, agent.unit_size, [=](NodeId node) GRIDWEND_INLINE_LAMBDA {
                occupancy[node].occupant |= 0 - AgentIndex{occupancy[node].occupant == index};
            });
            state_.graph.for_each_covered_node(agent.node, agent.unit_size, [=](NodeId node) GRIDWEND_INLINE_LAMBDA {
                occupancy[node] = {index, no_index};
            });
            if (GRIDWEND_UNLIKELY(previous_record.has_flag(NodeRecord::has_extra_edges))) state_.load_window(agent);
            agent.value = state_.windows[index].get_value(agent.node);
        }
        agent.is_waiting = agent.node == previous_node;
        if (GRIDWEND_UNLIKELY(agent.state == AgentState::settled) && !agent.is_waiting) state_.wake_agent(agent);
        if (agent.state == AgentState::routed && !agent.is_on_detour() && !agent.is_pinned)
            monitor_.record_progress(agent, previous_value, previous_record);
    }

    CrowdState<Map> state_;
    DetourPlanner<Map> detours_;
    RoutePlanner<Map> planner_;
    ProgressMonitor<Map> monitor_;
    MoveChooser<Map> chooser_;
    Maneuvers<Map> maneuvers_;
    Pibt<Map> pibt_;
    Buffer<AgentIndex> free_indices_;
    bool has_vacated_cells_ = false;  // Whether a cell next to a settled agent may have been vacated.
    bool is_tick_incomplete_ = false;
};

}  // namespace gridwend::detail::pibt
