// The data that the parts of a crowd share, and the transitions of one agent's state.
#pragma once

#include <cstddef>
#include <cstdint>

#include "agent_table.hpp"
#include "field_window.hpp"
#include "local_search.hpp"
#include "traffic_flow.hpp"

namespace gridwend::detail::pibt {

/// The transitions allocate nothing: the queues have capacity for every agent.
template <class Map>
struct CrowdState {
    CrowdGraph<Map> graph;
    FieldPool<Map> pool;
    TrafficFlow<Map> traffic;
    LocalSearch<Map> local_search;
    RankOrder<Map> order;
    Buffer<Agent> agents;
    Buffer<FieldWindow> windows;  // By agent.
    NodeArray<Occupancy> occupancy;
    Buffer<AgentIndex> plan_queue;
    std::size_t agent_count = 0;  // Without removed agents.
    std::size_t large_agent_count = 0;
    std::uint64_t departure_count = std::uint64_t{1} << 48;  // The values below are for `rank_ahead_of`.

    CrowdState(const Map& map, std::size_t max_route_bytes, std::pmr::memory_resource* memory)
        : graph(map, memory),
          pool(max_route_bytes, memory),
          traffic(pool, graph.get_arrays()),
          local_search(graph, memory),
          order(memory),
          agents(memory),
          windows(memory),
          occupancy(graph.get_arrays(), 0xFF),
          plan_queue(memory) {}

    GRIDWEND_INLINE AgentIndex get_index(const Agent& agent) const {
        return static_cast<AgentIndex>(&agent - agents.data());
    }

    /// Whether the agent fits where it is. An edit may have put it in a wall.
    bool is_traversable(const Agent& agent) { return graph.is_traversable(agent.type, agent.node); }

    /// The value of `node` in the field that the agent follows.
    GRIDWEND_INLINE Weight get_value(const Agent& agent, NodeId node) const {
        return pool.get_value(agent.field, node);
    }

    GRIDWEND_NOINLINE void load_window(Agent& agent) {
        FieldWindow& window = windows[get_index(agent)];
        window.invalidate();
        FieldWindow::Quadrant quadrants[4];
        const FieldWindow::Quadrant* end = window.list_missing(graph, agent.field, agent.node, quadrants);
        for (const FieldWindow::Quadrant* quadrant = quadrants; quadrant != end; ++quadrant) quadrant->load(pool);
        agent.value = window.get_value(agent.node);
    }

    GRIDWEND_INLINE void set_occupant(const Agent& agent, AgentIndex occupant) {
        graph.for_each_covered_node(agent.node, agent.unit_size, [&](NodeId node) {
            GRIDWEND_ASSERT(graph.is_added(node));
            occupancy[node].occupant = occupant;
        });
    }

    /// Whether `other` has settled in the group of `agent`, which therefore does not push it. Once an agent has met its
    /// group, that includes adjacent groups, which would otherwise displace each other forever.
    GRIDWEND_INLINE static bool is_settled_peer(const Agent& agent, const Agent& other) {
        return other.state == AgentState::settled && (other.goal == agent.goal || agent.is_near_group) &&
               &other != &agent;
    }

    /// Whether `agent` at `node` would overlap another agent for which `predicate` holds.
    template <class Predicate>
    GRIDWEND_INLINE bool is_overlapping(const Agent& agent, NodeId node, const Predicate& predicate) const {
        return graph.is_any_covered_node(node, agent.unit_size, [&](NodeId covered) {
            const AgentIndex occupant = occupancy[covered].occupant;
            return occupant != no_index && &agents[occupant] != &agent && predicate(agents[occupant]);
        });
    }

    /// Whether `agent` at `node` would overlap an agent that it may not push.
    GRIDWEND_INLINE bool is_obstructed(const Agent& agent, NodeId node) const {
        return is_overlapping(agent, node,
                              [&](const Agent& other) { return other.is_pinned || is_settled_peer(agent, other); });
    }

    bool is_overlapping_settled(const Agent& agent, NodeId node) const {
        return is_overlapping(agent, node, [](const Agent& other) { return other.state == AgentState::settled; });
    }

    /// The successor of `node` with the lowest value, if that is lower than its own; otherwise `no_index`.
    NodeId find_descent(const Agent& agent, NodeId node) {
        NodeId best_node = no_index;
        Weight best_value = get_value(agent, node);
        graph.for_each_successor(agent.type, node, [&](NodeId successor) {
            if (const Weight value = get_value(agent, successor); value < best_value) {
                best_value = value;
                best_node = successor;
            }
        });
        return best_node;
    }

    /// Ranks the agent after every other agent of `priority`.
    void renew_rank(Agent& agent, std::uint8_t priority) {
        set_own_rank(agent, priority, ++departure_count << 2 | base_rank);
    }

    void rank_ahead_of(Agent& agent, const Agent& other) {
        if (agent.own_rank < other.own_rank) return;
        set_own_rank(agent, get_priority(other.own_rank), other.own_rank - (base_rank + 1));
    }

    void set_own_rank(Agent& agent, std::uint8_t priority, Rank low_bits) {
        agent.own_rank = Rank{255U - priority} << priority_shift | (low_bits & ((Rank{1} << priority_shift) - 1));
        if (agent.requester == no_index) order.set_rank(get_index(agent), agent.own_rank);
    }

    /// Takes over one reference to `field`.
    void begin_detour(Agent& agent, FieldIndex field, std::uint32_t timeout) {
        end_detour(agent);
        agent.field = field;
        agent.detour_timeout = static_cast<std::uint16_t>(min_value<std::uint32_t>(timeout, UINT16_MAX));
        agent.blocked_node = no_index;
        load_window(agent);
    }

    void end_detour(Agent& agent) {
        if (!agent.is_on_detour()) return;
        pool.release_field(agent.field);
        agent.field = agent.goal_field;
        load_window(agent);
        if (std::exchange(agent.requester, no_index) != no_index) order.set_rank(get_index(agent), agent.own_rank);
    }

    /// Takes over one reference to `field`, which may be `no_index`. A detour continues.
    void set_goal_field(Agent& agent, FieldIndex field) {
        if (!agent.is_on_detour()) agent.field = field;
        traffic.remove_route(agent.route);
        pool.release_field(agent.goal_field);
        agent.goal_field = field;
        agent.best_value = agent.best_node == no_index ? infinite_weight : pool.get_value(field, agent.best_node);
        load_window(agent);
    }

    void request_plan(Agent& agent) {
        set_goal_field(agent, no_index);
        agent.state = AgentState::pending;
        agent.blocked_node = no_index;
        if (!std::exchange(agent.is_queued, true)) plan_queue.push_reserved(get_index(agent));
    }

    /// An agent that is not on its goal keeps its field, to see when it can move nearer.
    void settle_agent(Agent& agent) {
        end_detour(agent);
        traffic.remove_route(agent.route);
        agent.is_near_group = agent.field != no_index && agent.value != 0;
        if (!agent.is_near_group) set_goal_field(agent, no_index);
        if (agent.value < agent.best_settled_value) {
            agent.best_settled_value = agent.value;
            agent.resettle_count = 0;
        } else if (agent.resettle_count != UINT8_MAX) {
            ++agent.resettle_count;
        }
        agent.state = AgentState::settled;
        agent.stall = {};
        agent.has_entered_passage = false;
        agent.best_node = no_index;
        agent.blocked_node = no_index;
    }

    /// Makes a settled agent follow its route again, last in the order so that it yields to the agent that displaced
    /// it.
    void wake_agent(Agent& agent) {
        renew_rank(agent, 0);
        // The count wraps, so that PIBT's random tie-breaks end a cycle of maneuvers.
        agent.return_count = static_cast<std::uint8_t>(agent.return_count % 16 + 1);
        agent.state = AgentState::routed;
        agent.best_value = infinite_weight;
        if (agent.goal_field == no_index || pool.get_field(agent.goal_field).is_stale) request_plan(agent);
    }

    std::size_t bytes_used() const {
        return graph.bytes_used() + pool.bytes_used() + local_search.bytes_used() + order.bytes_used() +
               agents.bytes_used() + windows.bytes_used() + plan_queue.bytes_used();
    }
};

}  // namespace gridwend::detail::pibt
