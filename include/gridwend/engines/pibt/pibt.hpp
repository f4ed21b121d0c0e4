// Priority inheritance with backtracking (PIBT): chooses one collision-free move for every agent.
// Okumura, Machida, Défago and Tamura, "Priority Inheritance with Backtracking for Iterative Multi-agent Path Finding"
// (2022). Extended here to agents of several cells, which may have to push several agents at once.
#pragma once

#include <cstddef>
#include <cstdint>

#include "move_chooser.hpp"
#include "swap_detection.hpp"

namespace gridwend::detail::pibt {

/// `blocker` is in the way of `requester`, and pushing it by one step does not help.
struct YieldRequest {
    AgentIndex requester;
    AgentIndex blocker;
};

template <class Map>
class Pibt {
public:
    Pibt(CrowdState<Map>& state, MoveChooser<Map>& chooser, std::pmr::memory_resource* memory)
        : state_(state),
          chooser_(chooser),
          swaps_(state),
          stack_(memory),
          early_agents_(memory),
          yield_requests_(memory) {}

    /// Sets `next_node` and claims its cells, for each agent that moves or insists on waiting.
    void choose_moves() {
        yield_requests_.clear();
        const Buffer<AgentIndex>& order = state_.order.sort();
        // The doorway rule pauses for 8 ticks in 64, so that a stream of agents starves none that go the other way.
        // Among large agents, yielding needs the order of the ranks.
        if (++tick_count_ % 64 >= 8 && state_.large_agent_count == 0) decide_in_order(list_early_agents(order));
        decide_in_order(order);
    }

    Buffer<YieldRequest>& get_yield_requests() { return yield_requests_; }

    std::size_t bytes_used() const {
        return stack_.bytes_used() + early_agents_.bytes_used() + yield_requests_.bytes_used();
    }

private:
    /// The failures after which an agent of one cell asks another of one cell to yield.
    static constexpr std::uint16_t yield_threshold = 3;

    /// One call of the paper's recursive procedure. A chain of pushes can be too long for the machine's stack.
    struct Frame {
        Agent* agent;
        Agent* swap_partner;
        AgentIndex index;
        AgentIndex pusher;  // `no_index` for the root of the chain.
        bool can_rotate;    // The chain has only agents of one cell, so a cycle that closes is certain to move.
        Move best_move;
        Move move;  // The one being tried; invalid if all have failed.
        MoveList moves;
    };

    /// The doorway rule: an agent that has entered a doorway moves before those that would push it back in, unless they
    /// have a priority.
    const Buffer<AgentIndex>& list_early_agents(const Buffer<AgentIndex>& order) {
        early_agents_.clear();
        for (const AgentIndex index : order) {
            if (get_priority(state_.order.get_rank(index)) != 0 ||
                (chooser_.has_entered_passage(index) && is_between_wide_positions(state_.agents[index])))
                early_agents_.push_back(index);
        }
        return early_agents_;
    }

    /// False in a corridor, where a younger agent would push an older one a long way back.
    GRIDWEND_INLINE bool is_between_wide_positions(const Agent& agent) {
        bool has_narrow_successor = false;
        state_.graph.for_each_successor(agent.type, agent.node, [&](NodeId node) GRIDWEND_INLINE_LAMBDA {
            has_narrow_successor |= state_.graph.get_record(agent.type, node).is_narrow();
        });
        return !has_narrow_successor;
    }

    GRIDWEND_NOINLINE void decide_in_order(const Buffer<AgentIndex>& order) {
        if (stack_.empty()) stack_.resize(1);
        for (const AgentIndex index : order) {
            if (chooser_.is_active(index)) decide_move(index);
        }
    }

    GRIDWEND_INLINE void decide_move(AgentIndex root) {
        Frame* frame = stack_.data();
        frame->index = root;
        frame->pusher = no_index;
        frame->can_rotate = true;
        while (open_frame(*frame)) {
            AgentIndex blocker = try_next_move(*frame);
            while (blocker == no_index) {
                const bool has_push_failed = !close_frame(*frame);
                if (frame->pusher == no_index) return;
                blocker = resume_move(*--frame, has_push_failed);
            }
            if (GRIDWEND_UNLIKELY(++frame == stack_.end())) frame = grow_stack();
            frame->index = blocker;
            frame->pusher = frame[-1].index;
            frame->can_rotate = frame[-1].can_rotate;
        }
    }

    GRIDWEND_NOINLINE Frame* grow_stack() {
        stack_.resize(stack_.size() + 1);
        return &stack_.back();
    }

    /// Returns false for a root that has no step towards its goal, which then stays undecided.
    GRIDWEND_INLINE bool open_frame(Frame& frame) {
        Agent& agent = state_.agents[frame.index];
        frame.agent = &agent;
        frame.can_rotate &= agent.unit_size == 1;
        frame.best_move = chooser_.list_moves(agent, frame.index, frame.pusher, frame.moves);
        frame.swap_partner = nullptr;
        if (GRIDWEND_UNLIKELY(!frame.best_move.is_advance())) {
            if (frame.pusher == no_index) {
                agent.blocked_node = agent.node;
                return false;
            }
        } else {
            const NodeId target = frame.moves.get_node(frame.best_move);
            if (frame.pusher == no_index) has_right_of_way_ = !chooser_.is_claimed(agent, target);
            if (agent.unit_size == 1)
                frame.swap_partner = swaps_.find_partner(agent, target, frame.best_move.get_slot());
            if (GRIDWEND_UNLIKELY(frame.swap_partner != nullptr)) frame.moves.reverse();
        }
        // A long retreat counts as one tick of a stall, but one that keeps restarting as many.
        if (GRIDWEND_UNLIKELY(agent.is_swapping != (frame.swap_partner != nullptr))) {
            agent.is_swapping = !agent.is_swapping;
            ++agent.stall.tick_count;
        }
        agent.is_deciding = true;
        return true;
    }

    /// Claims the next move that has no conflict. Returns an agent that must be pushed for it, or `no_index`.
    GRIDWEND_INLINE AgentIndex try_next_move(Frame& frame) {
        Agent& agent = *frame.agent;
        if (GRIDWEND_UNLIKELY(agent.unit_size > 1)) return try_next_large_move(frame);
        while ((frame.move = frame.moves.pop()).is_valid()) {
            const NodeId node = frame.moves.get_node(frame.move);
            const Occupancy& cell = state_.occupancy[node];
            if (cell.claimant != no_index || chooser_.is_crossing(agent, node, frame.move.get_slot())) continue;
            if ((cell.occupant == frame.pusher) & (frame.pusher != no_index)) continue;
            if (!frame.can_rotate && cell.occupant != no_index && state_.agents[cell.occupant].is_deciding) continue;
            chooser_.claim_position(agent, frame.index, node);
            return chooser_.is_undecided(cell.occupant) ? cell.occupant : no_index;
        }
        return no_index;
    }

    /// Continues after a push. The result is as for `try_next_move`.
    GRIDWEND_INLINE AgentIndex resume_move(Frame& frame, bool has_push_failed) {
        if (GRIDWEND_UNLIKELY(frame.agent->unit_size > 1)) return resume_large_move(frame);
        return has_push_failed ? try_next_move(frame) : no_index;
    }

    GRIDWEND_NOINLINE AgentIndex try_next_large_move(Frame& frame) {
        while ((frame.move = frame.moves.pop()).is_valid()) {
            const NodeId node = frame.moves.get_node(frame.move);
            if (chooser_.is_claimed(*frame.agent, node) ||
                state_.is_overlapping(*frame.agent, node, [](const Agent& other) { return other.is_deciding; }))
                continue;
            chooser_.claim_position(*frame.agent, frame.index, node);
            return find_blocker(frame);
        }
        return no_index;
    }

    /// An agent that stayed has overwritten a claim. Those that were pushed keep their moves: they are valid anyway.
    GRIDWEND_NOINLINE AgentIndex resume_large_move(Frame& frame) {
        const auto is_lost = [&](NodeId node) { return state_.occupancy[node].claimant != frame.index; };
        if (!state_.graph.is_any_covered_node(frame.moves.get_node(frame.move), frame.agent->unit_size, is_lost))
            return find_blocker(frame);
        state_.graph.for_each_covered_node(frame.moves.get_node(frame.move), frame.agent->unit_size, [&](NodeId node) {
            if (!is_lost(node)) state_.occupancy[node].claimant = no_index;
        });
        return try_next_large_move(frame);
    }

    AgentIndex find_blocker(const Frame& frame) const {
        AgentIndex blocker = no_index;
        state_.graph.for_each_covered_node(frame.moves.get_node(frame.move), frame.agent->unit_size, [&](NodeId node) {
            if (chooser_.is_undecided(state_.occupancy[node].occupant)) blocker = state_.occupancy[node].occupant;
        });
        return blocker;
    }

    /// Returns false if the agent must stay.
    GRIDWEND_INLINE bool close_frame(const Frame& frame) {
        Agent& agent = *frame.agent;
        const bool has_move = frame.move.is_valid();
        agent.is_deciding = false;
        if (!has_move) chooser_.claim_position(agent, frame.index, agent.node);
        if (GRIDWEND_UNLIKELY(frame.swap_partner != nullptr)) {
            finish_swap(frame);
        } else if (frame.pusher == no_index && has_right_of_way_) {
            const bool has_advanced = frame.move.is_advance();
            if (!has_advanced && agent.is_contending()) agent.blocked_node = agent.node;
            if (!has_advanced && agent.stall.failure_count != UINT16_MAX) ++agent.stall.failure_count;
            if (state_.large_agent_count != 0 || (!has_advanced && agent.stall.failure_count >= yield_threshold))
                request_yields(agent, frame.moves.get_node(has_advanced ? frame.move : frame.best_move), has_advanced);
        }
        return has_move;
    }

    /// Pulls the partner into the cell that the agent leaves.
    GRIDWEND_NOINLINE void finish_swap(const Frame& frame) {
        Agent& agent = *frame.agent;
        Agent& partner = *frame.swap_partner;
        // The agents that push it into the dead end must let it retreat.
        if (!frame.move.is_valid() && frame.pusher != no_index) state_.rank_ahead_of(agent, *stack_[0].agent);
        if (partner.is_decided() || agent.next_node == frame.moves.get_node(frame.best_move) ||
            chooser_.is_claimed(partner, agent.node) || chooser_.is_crossing(partner, agent.node, no_direction)) {
            return;
        }
        if (state_.graph.has_edge(partner.type, partner.node, agent.node) &&
            state_.graph.has_edge(partner.type, agent.node, partner.node))
            chooser_.claim_position(partner, state_.get_index(partner), agent.node);
    }

    /// One step sideways does not get an agent out of the way of a large one, so those ask at once.
    GRIDWEND_NOINLINE void request_yields(const Agent& agent, NodeId target, bool has_advanced) {
        state_.graph.for_each_covered_node(target, agent.unit_size, [&](NodeId node) {
            const AgentIndex index = state_.occupancy[node].occupant;
            if (index == no_index) return;
            const Agent& blocker = state_.agents[index];

            const bool is_urgent = agent.unit_size + blocker.unit_size > 2 && index != agent.requester;
            if (!is_urgent && (has_advanced || agent.stall.failure_count < yield_threshold)) return;
            if (&blocker == &agent || blocker.requester == state_.get_index(agent)) return;
            if (blocker.is_decided() && state_.get_value(blocker, blocker.next_node) < blocker.value) return;
            if (yield_requests_.empty() || yield_requests_.back().blocker != index)
                yield_requests_.push_back({state_.get_index(agent), index});
        });
    }

    CrowdState<Map>& state_;
    MoveChooser<Map>& chooser_;
    SwapDetector<Map> swaps_;
    Buffer<Frame> stack_;
    Buffer<AgentIndex> early_agents_;
    Buffer<YieldRequest> yield_requests_;
    std::uint32_t tick_count_ = 0;
    bool has_right_of_way_ = false;  // Whether the best move of the chain's root was unclaimed.
};

}  // namespace gridwend::detail::pibt
