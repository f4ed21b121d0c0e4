// The agents of a crowd, the cells that they cover, and the order in which they choose their moves.
#pragma once

#include <cstddef>
#include <cstdint>

#include "../../core/node_heap.hpp"
#include "field_pool.hpp"

namespace gridwend::detail::pibt {

using AgentIndex = std::uint32_t;

enum class AgentState : std::uint8_t {
    removed,
    pending,      // Needs a field.
    routed,       // Follows a field.
    settled,      // On its goal, or as near as its group allows.
    unreachable,  // Pending again when an edit adds an edge.
};

/// A lower rank moves first. From the high bits down: the inverted priority, the order of departure, and the depth
/// below `base_rank` of an agent that has inherited another's rank.
using Rank = std::uint64_t;

inline constexpr Rank base_rank = 3;
inline constexpr int priority_shift = 54;

GRIDWEND_INLINE constexpr std::uint8_t get_priority(Rank rank) {
    return static_cast<std::uint8_t>(255 - (rank >> priority_shift));
}

/// What has happened to an agent since it was last nearer to its goal than ever before.
struct Stall {
    std::uint16_t tick_count = 0;  // Ticks without a step towards the goal, since the last timeout.
    std::uint16_t timeout_count = 0;
    std::uint16_t failure_count = 0;  // Ticks in which it had the right of way, and did not advance.
    std::uint16_t settle_attempt_count = 0;
};

struct Agent {
    NodeId node = 0;
    NodeId next_node = no_index;     // During a tick: the move chosen, or being tried.
    NodeId blocked_node = no_index;  // Where it had no step towards the goal in the last tick, before any push.
    NodeId goal = 0;
    FieldIndex field = no_index;     // The one that it follows now: `goal_field` or a detour.
    Weight value = infinite_weight;  // Of `node` in `field`.
    Weight best_value = infinite_weight;
    NodeId best_node = no_index;  // Where it had `best_value`. It outlasts the field, so a new route hides no stall.
    TypeIndex type = 0;
    std::uint8_t unit_size = 1;
    AgentState state = AgentState::settled;

    bool is_deciding = false;  // On the stack of Pibt::decide_move.
    bool is_pinned = false;
    bool is_near_group = false;        // It has met a settled member of its group.
    bool is_waiting = false;           // It did not move in the last tick.
    bool is_swapping = false;          // It retreats to let another agent out of a dead end.
    bool has_entered_passage = false;  // It advanced in the last tick, from a wide position to a narrow one.
    bool needs_maneuver = false;
    bool is_queued = false;
    bool has_goal = false;  // Otherwise `goal` is the position to which it returns when displaced.
    std::uint8_t priority = 0;
    std::uint8_t return_count = 0;  // How often it has been displaced since its goal was set.
    std::uint8_t solver_failure_count = 0;
    Stall stall = {};
    std::uint16_t detour_timeout = 0;  // In ticks.

    std::uint8_t resettle_count = 0;  // How often it has settled without improving on `best_settled_value`.
    Weight best_settled_value = infinite_weight;

    FieldIndex goal_field = no_index;
    BlockIndex route = no_index;
    AgentIndex requester = no_index;  // The agent for which it is stepping aside.
    std::uint32_t generation = 0;
    Rank own_rank = 0;

    GRIDWEND_INLINE bool is_on_detour() const { return field != goal_field; }
    /// Whether it may be one of several agents that displace each other from their goals in turn. It passes settled
    /// agents only by a maneuver, which puts them back.
    bool is_contending() const { return return_count >= 2 && !is_near_group; }
    GRIDWEND_INLINE bool is_blocked() const { return blocked_node != no_index; }
    GRIDWEND_INLINE bool is_decided() const { return next_node != no_index; }
};

struct Occupancy {
    AgentIndex occupant;
    AgentIndex claimant;  // For the next tick.
};

/// The agents, sorted by rank. Only those whose rank changed are sorted again, and merged with the others.
template <class Map>
class RankOrder {
public:
    explicit RankOrder(std::pmr::memory_resource* memory)
        : ranks_(memory), is_changed_(memory), changed_(memory), order_(memory), merged_(memory), heap_(memory) {}

    /// After this, `set_rank` cannot fail for an index below `agent_count`.
    void resize(std::size_t agent_count) {
        ranks_.resize(agent_count);
        for (Buffer<AgentIndex>* list : {&changed_, &order_, &merged_}) list->reserve(ranks_.capacity());
        while (is_changed_.size() < agent_count) is_changed_.push_back(false);
    }

    Rank get_rank(AgentIndex index) const { return ranks_[index]; }

    void set_rank(AgentIndex index, Rank rank) {
        ranks_[index] = rank;
        if (!std::exchange(is_changed_[index], true)) changed_.push_reserved(index);
    }

    const Buffer<AgentIndex>& sort() {
        if (changed_.empty()) return order_;
        heap_.clear(TieBreak::oldest_first);
        for (const AgentIndex index : changed_) heap_.push(ranks_[index], index);
        merged_.clear();
        for (const AgentIndex index : order_) {
            if (is_changed_[index]) continue;
            while (!heap_.empty() && heap_.get_min_key() < ranks_[index]) merged_.push_reserved(heap_.pop());
            merged_.push_reserved(index);
        }
        while (!heap_.empty()) merged_.push_reserved(heap_.pop());
        while (!changed_.empty()) is_changed_[changed_.pop_back()] = false;
        std::swap(order_, merged_);
        return order_;
    }

    std::size_t bytes_used() const {
        return ranks_.bytes_used() + is_changed_.bytes_used() + changed_.bytes_used() + order_.bytes_used() +
               merged_.bytes_used() + heap_.bytes_used();
    }

private:
    Buffer<Rank> ranks_;
    Buffer<bool> is_changed_;
    Buffer<AgentIndex> changed_;
    Buffer<AgentIndex> order_;
    Buffer<AgentIndex> merged_;
    NodeHeap heap_;
};

}  // namespace gridwend::detail::pibt
