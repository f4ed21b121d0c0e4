// The rules for one agent's move in a tick: which moves it prefers, and which conflict with those already chosen.
#pragma once

#include <cstddef>
#include <cstdint>

#include "crowd_state.hpp"
#include "move_list.hpp"

namespace gridwend::detail::pibt {

template <class Map, class Table = StepTable>
class MoveChooser {
public:
    MoveChooser(CrowdState<Map>& state, std::pmr::memory_resource* memory) : state_(state), flags_(memory) {}

    void start_tick() {
        flags_.resize(state_.agents.size() + 1);
        std::uint32_t* flags = flags_.data();
        *flags++ = 0;
        for (const Agent& agent : state_.agents) {
            const bool is_at_rest = agent.is_pinned || agent.state == AgentState::settled;
            const bool has_route_ahead = agent.value != 0 && agent.value != infinite_weight;
            *flags++ = undecided |
                       (is_at_rest        ? may_obstruct
                        : has_route_ahead ? active
                                          : 0) |
                       (unsigned{agent.has_entered_passage} * in_passage);
        }
    }

    /// False for `no_index`.
    GRIDWEND_INLINE bool is_undecided(AgentIndex index) const { return (get_flags(index) & undecided) != 0; }

    /// Whether the agent has yet to choose a move of its own accord. The others move only if they are pushed.
    GRIDWEND_INLINE bool is_active(AgentIndex index) const { return (get_flags(index) & active) != 0; }

    GRIDWEND_INLINE bool has_entered_passage(AgentIndex index) const { return (get_flags(index) & in_passage) != 0; }

    GRIDWEND_INLINE bool is_claimed(const Agent& agent, NodeId node) const {
        return state_.graph.is_any_covered_node(
            node, agent.unit_size, [&](NodeId covered) { return state_.occupancy[covered].claimant != no_index; });
    }

    /// An agent that stays overwrites the claims of those that tried to push it.
    GRIDWEND_INLINE void claim_position(Agent& agent, AgentIndex index, NodeId node) {
        agent.next_node = node;
        flags_[index + 1] &= may_obstruct;
        state_.graph.for_each_covered_node(node, agent.unit_size, [this, index](NodeId covered) {
            GRIDWEND_ASSERT(state_.graph.is_added(covered));
            state_.occupancy[covered].claimant = index;
        });
    }

    /// Whether another agent takes the other diagonal of the square between the agent and `node`. A larger agent cannot
    /// cross another without an overlap.
    GRIDWEND_INLINE bool is_crossing(const Agent& agent, NodeId node, unsigned direction) const {
        const CrowdGraph<Map>& graph = state_.graph;
        if (is_diagonal(direction))
            return is_edge_taken(graph.get_neighbour(agent.node, get_first_side(direction)),
                                 graph.get_neighbour(agent.node, get_second_side(direction)));
        return direction >= no_direction && node != agent.node && is_crossing_anywhere(agent, node);
    }

    /// Lists the unclaimed moves of `agent`, without those onto an agent that it may not push. Returns the best step,
    /// claimed or not. `pusher` is `no_index` for an agent that moves of its own accord, and only that one may wait.
    GRIDWEND_INLINE Move list_moves(const Agent& agent, AgentIndex index, AgentIndex pusher, MoveList& moves) {
        random_state_ = random_state_ * 0x5851F42D4C957F2D + 0x14057B7EF767814F;
        if (pusher == no_index) root_ = &agent;
        moves.clear();
        moves.set_move(no_direction, {pusher == no_index ? Move::wait_key : Move::invalid_key}, agent.node);
        const NodeRecord record = state_.graph.get_record(agent.type, agent.node);
        if (GRIDWEND_UNLIKELY(agent.unit_size > 1 || record.has_flag(NodeRecord::has_extra_edges)))
            return list_any_steps(agent, pusher, moves);
        std::uint64_t flags = 0;
        Move best_move = pusher == no_index ? list_four_steps<east, false>(agent, index, pusher, record, moves, flags)
                                            : list_four_steps<east, true>(agent, index, pusher, record, moves, flags);
        if ((record.direction_mask & diagonal_directions) != 0) {
            const Move diagonal = pusher == no_index
                                      ? list_four_steps<south_east, false>(agent, index, pusher, record, moves, flags)
                                      : list_four_steps<south_east, true>(agent, index, pusher, record, moves, flags);
            best_move.key = min_value(best_move.key, diagonal.key);
        }
        return GRIDWEND_UNLIKELY((flags & may_obstruct) != 0) ? list_any_steps(agent, pusher, moves) : best_move;
    }

    std::size_t bytes_used() const { return flags_.bytes_used(); }

private:
    static constexpr std::uint32_t undecided = 1;
    static constexpr std::uint32_t may_obstruct = 2;
    static constexpr std::uint32_t active = 4;
    static constexpr std::uint32_t in_passage = 8;

    GRIDWEND_INLINE unsigned get_flags(AgentIndex index) const { return flags_[static_cast<AgentIndex>(index + 1)]; }

    GRIDWEND_INLINE bool is_edge_taken(NodeId a, NodeId b) const {
        const auto is_moving = [&](NodeId from, NodeId to) {
            const AgentIndex index = state_.occupancy[from].occupant;
            return index != no_index && state_.agents[index].node == from && state_.agents[index].next_node == to;
        };
        return is_moving(a, b) || is_moving(b, a);
    }

    /// For a step whose direction is unknown, or that crosses a seam.
    GRIDWEND_NOINLINE bool is_crossing_anywhere(const Agent& agent, NodeId node) const {
        const CrowdGraph<Map>& graph = state_.graph;
        const Cell from = graph.to_cell(agent.node);
        const Cell to = graph.to_cell(node);
        return from.x != to.x && from.y != to.y && get_floor(from) == get_floor(to) &&
               is_edge_taken(graph.to_node({from.x, to.y}), graph.to_node({to.x, from.y}));
    }

    /// The key of a step of `weight` from `own_value` to `value`, without its low byte and the flags for other agents.
    GRIDWEND_INLINE static std::uint64_t make_key(std::uint64_t own_value, std::uint64_t value, Weight weight) {
        return ((own_value - 1 - value) & Move::retreating) | (value + weight) << Move::weight_shift;
    }

    GRIDWEND_INLINE unsigned get_random() const { return static_cast<unsigned>(random_state_ >> 61); }

    /// The usual case of `list_any_steps`: an agent of one cell, with no seam, portal or obstruction next to it. It
    /// treats open and blocked directions alike, to avoid branches, and adds the neighbours' flags to `all_flags`.
    template <unsigned FirstDirection, bool IsPushed>
    GRIDWEND_INLINE Move list_four_steps(const Agent& agent, AgentIndex index, AgentIndex pusher, NodeRecord record,
                                         MoveList& moves, std::uint64_t& all_flags) const {
        const CrowdGraph<Map>& graph = state_.graph;
        const NodeRecord* records = graph.get_records(agent.type);
        const NodeId from = agent.node;
        const Weight own_value = agent.value;
        const FieldWindow& window = state_.windows[index];
        const FieldWindow& pusher_window = state_.windows[IsPushed ? pusher : index];
        const Weight pusher_value = pusher_window.get_value(from);
        const std::int8_t* low_bits =
            step_table<Table>.low_bits[get_random()][(record.direction_mask >> FirstDirection) & 15];
        Move best_move;
        for_each_of_four(FirstDirection, [&](unsigned direction) GRIDWEND_INLINE_LAMBDA {
            const NodeId node = graph.get_neighbour(from, direction);
            const Occupancy& cell = state_.occupancy[node];
            // A record that is not loaded has the weight 0, but no field descends to it.
            const Weight weight = graph.get_step_weight(agent.type, records[node], direction);
            const std::uint64_t flags = get_flags(cell.occupant);
            all_flags |= flags;
            std::uint64_t key = make_key(own_value, window.get_value(node), weight) |
                                static_cast<std::uint64_t>(low_bits[direction]) | (flags & undecided) * Move::pushing;
            if (IsPushed) key |= (std::uint64_t{pusher_window.get_value(node)} - pusher_value) & Move::hindering;
            best_move.key = min_value(best_move.key, key);
            moves.set_move(direction, {key | (0 - std::uint64_t{cell.claimant != no_index})}, node);
        });
        return best_move;
    }

    GRIDWEND_NOINLINE Move list_any_steps(const Agent& agent, AgentIndex pusher, MoveList& moves) {
        CrowdGraph<Map>& graph = state_.graph;
        const FieldWindow& window = state_.windows[state_.get_index(agent)];
        Move best_move;
        moves.clear();
        for_each_of_four(east, [&](unsigned direction) { moves.set_move(direction, {}, agent.node); });
        const auto add_step = [&](NodeId node, unsigned direction, Weight value, Weight weight) {
            if (is_obstructed(agent, node)) return;
            const std::uint64_t key = make_key(agent.value, value, weight) |
                                      (direction ^ get_random()) << Move::tie_break_shift |
                                      get_push_flags(agent, pusher, node);
            const unsigned slot = direction != no_direction ? direction : moves.take_extra_slot(key);
            if (slot == no_index) return;
            best_move.key = min_value(best_move.key, key | slot);
            moves.set_move(slot, is_claimed(agent, node) ? Move{} : Move{key | slot}, node);
        };
        const NodeRecord record = graph.get_record(agent.type, agent.node);
        for (unsigned mask = record.direction_mask; mask != 0; mask &= mask - 1) {
            const unsigned direction = find_lowest_bit(mask);
            const NodeId node = graph.get_neighbour(agent.node, direction);
            add_step(node, direction, window.get_value(node),
                     graph.get_step_weight(agent.type, graph.get_record(agent.type, node), direction));
        }
        if (!record.has_flag(NodeRecord::has_extra_edges)) return best_move;
        graph.for_each_extra_edge(agent.type, agent.node, false, [&](NodeId node, Weight weight) {
            // No agent is pushed through a one-way portal.
            const Weight value = state_.get_value(agent, node);
            if (node != agent.node && (value < agent.value || graph.has_edge(agent.type, node, agent.node)))
                add_step(node, no_direction, value, weight);
        });
        return best_move;
    }

    bool is_obstructed(const Agent& agent, NodeId node) const {
        return state_.is_obstructed(agent, node) ||
               (root_->is_contending() && state_.is_overlapping_settled(agent, node));
    }

    std::uint64_t get_push_flags(const Agent& agent, AgentIndex pusher, NodeId node) const {
        const bool is_pushing =
            state_.is_overlapping(agent, node, [](const Agent& other) { return !other.is_decided(); });
        // If the pusher is large or comes by a portal, its window may not reach here. That only affects a preference.
        const bool is_hindering = pusher != no_index && agent.unit_size == 1 &&
                                  state_.windows[pusher].get_value(node) < state_.windows[pusher].get_value(agent.node);
        return (is_pushing ? Move::pushing : 0) | (is_hindering ? Move::hindering : 0);
    }

    CrowdState<Map>& state_;
    Buffer<std::uint32_t> flags_;  // By agent index plus 1. Unlike the agents, they fit the cache.
    const Agent* root_ = nullptr;  // Of the current chain of pushes.
    std::uint64_t random_state_ = 0;
};

}  // namespace gridwend::detail::pibt
