// Finds a sequence of moves, one agent at a time, that takes a stalled agent past those in its way.
// After Luna and Bekris, "Push and Swap" (2011), extended here to agents of several cells.
#pragma once

#include <cstddef>
#include <cstdint>

#include "crowd_state.hpp"

namespace gridwend::detail::pibt {

struct PlannedMove {
    AgentIndex agent;
    NodeId from;
    NodeId to;
};

/// The stalled agent, the leader, takes a path from which the others are first pushed, recursively. If they cannot be,
/// it retreats and tries again from there: a side passage lets them out of a dead end.
template <class Map>
class DeadlockSolver {
public:
    enum class Result : std::uint8_t {
        solved,
        deferred,  // An agent that ranks ahead of the leader was in the way.
        failed,
    };

    DeadlockSolver(CrowdState<Map>& state, std::pmr::memory_resource* memory)
        : state_(state),
          moves_(memory),
          paths_(memory),
          retreats_(memory),
          path_nodes_(memory),
          locked_agents_(memory) {}

    /// Searches for moves after which `leader` is nearer to its goal than ever before, in about `max_visits` visits.
    /// With `is_restoring`, the other agents end where they are now, apart from any on the leader's last position.
    Result solve(Agent& leader, bool is_restoring, std::uint64_t max_visits) {
        leader_ = &leader;
        reserved_node_ = no_index;
        paths_.clear();
        path_nodes_.truncate(0);
        locked_agents_.truncate(0);
        moves_.clear();
        const Rollback rollback{*this};
        is_blocked_by_rank_ = false;
        NodeId previous_target = no_index;
        for (const unsigned step_count : {usual_step_count, is_restoring ? max_step_count : 1U}) {
            const NodeId target = find_target(step_count, is_restoring);
            if (target == leader.node || std::exchange(previous_target, target) == target) continue;
            if (!is_restoring && state_.get_value(leader, target) >= leader.best_value) continue;
            visit_limit_ = visit_count_ + max_visits / 2;
            if (is_restoring ? advance_and_restore(target) : advance_leader(target)) return Result::solved;
        }
        return is_blocked_by_rank_ ? Result::deferred : Result::failed;
    }

    /// After `solved`: in an order in which each move finds its cells free.
    const Buffer<PlannedMove>& get_moves() const { return moves_; }

    /// Of all searches so far.
    std::uint64_t get_visit_count() const { return visit_count_; }

    std::size_t bytes_used() const {
        return moves_.bytes_used() + paths_.bytes_used() + retreats_.bytes_used() + path_nodes_.bytes_used() +
               locked_agents_.bytes_used();
    }

private:
    static constexpr unsigned usual_step_count = 24;
    static constexpr unsigned max_step_count = 256;
    static constexpr unsigned max_depth = 100;
    static constexpr std::size_t retreat_search_limit = 1000;
    static constexpr std::size_t search_limit = 4000;
    static constexpr std::uint32_t push_cost = 3;  // Of a step onto another agent; any other step costs 1.

    /// The solver moves the agents themselves. This returns them, also after a failed allocation.
    struct Rollback {
        DeadlockSolver& solver;

        ~Rollback() { solver.revert_moves(0); }
    };

    void list_retreats() {
        state_.local_search.run_breadth_first(
            leader_->type, leader_->node, retreat_search_limit,
            [&](NodeId node) { return get_cost(*leader_, node) != 0; }, [](Visit) { return false; });
        retreats_.clear();
        const Buffer<Visit>& visits = state_.local_search.get_visits();
        // A longer retreat usually serves as well, so the sample thins out with distance. It differs between calls.
        for (std::size_t i = 1; i < visits.size();
             i += 1 + (i < 8 ? 0 : static_cast<std::size_t>((visit_count_ + i * i) % (i / 3))))
            retreats_.push_back(visits[i].node);
        visit_count_ += visits.size();
    }

    /// The position on the leader's route that is `step_count` steps beyond its best so far, or the last before that.
    /// If `avoids_settled`, it goes on until it overlaps no settled agent.
    NodeId find_target(unsigned step_count, bool avoids_settled) {
        NodeId target = leader_->node;
        for (unsigned step = 0;
             step < step_count || (avoids_settled && state_.is_overlapping_settled(*leader_, target));) {
            const NodeId next = state_.find_descent(*leader_, target);
            if (next == no_index || state_.is_obstructed(*leader_, next) ||
                !state_.graph.has_edge(leader_->type, next, target))
                break;
            target = next;
            if (state_.get_value(*leader_, target) < leader_->best_value) ++step;
        }
        return target;
    }

    /// Takes the leader to `target`, or beyond it unless that is reserved.
    bool advance_leader(NodeId target) {
        const Weight target_value = state_.get_value(*leader_, target);
        const auto is_target = [&](NodeId node) {
            return node == target || (reserved_node_ == no_index && state_.get_value(*leader_, node) < target_value);
        };
        const std::size_t move_count = moves_.size();
        locked_agents_.truncate(0);
        if (relocate_agent(*leader_, 0, is_target)) return true;
        if (is_blocked_by_rank_) return false;
        locked_agents_.truncate(0);
        list_retreats();
        for (const NodeId retreat : retreats_) {
            if (visit_count_ >= visit_limit_) break;
            locked_agents_.truncate(0);
            if (relocate_agent(*leader_, 0, [&](NodeId node) { return node == retreat; }) &&
                relocate_agent(*leader_, 0, is_target))
                return true;
            undo_moves(move_count);
        }
        return false;
    }

    /// The other agents keep off `target`, so their moves can be reversed once the leader is there.
    bool advance_and_restore(NodeId target) {
        locked_agents_.truncate(0);
        paths_.push_back(target);
        const bool is_vacant = clear_path(*leader_, 0, 0);
        paths_.clear();
        const std::size_t first_move = moves_.size();
        reserved_node_ = target;
        const bool has_advanced = is_vacant && advance_leader(target);
        reserved_node_ = no_index;
        if (!has_advanced) undo_moves(0);
        for (std::size_t i = moves_.size(); i-- > first_move;) {
            if (Agent& agent = state_.agents[moves_[i].agent]; &agent != leader_) move_agent(agent, moves_[i].from);
        }
        return has_advanced;
    }

    /// Moves `agent` to the nearest position for which `is_target` holds. If it fails, it has moved no agent, and
    /// `agent` stays locked, so that the caller's next search avoids it.
    template <class IsTarget>
    bool relocate_agent(Agent& agent, unsigned depth, const IsTarget& is_target) {
        const std::size_t lock_count = locked_agents_.size();
        const std::size_t move_count = moves_.size();
        const std::size_t path_start = paths_.size();
        locked_agents_.insert(state_.get_index(agent));
        while (depth < max_depth && visit_count_ < visit_limit_ && append_path(agent, is_target)) {
            if (clear_path(agent, path_start, depth)) {
                paths_.pop_back();  // Its own position.
                while (paths_.size() > path_start) move_agent(agent, paths_.pop_back());
                locked_agents_.truncate(lock_count);
                return true;
            }
            paths_.resize(path_start);
            undo_moves(move_count);
        }
        return false;
    }

    /// Appends a path to `paths_`, from its end to its start. Returns false if there is none.
    template <class IsTarget>
    bool append_path(const Agent& agent, const IsTarget& is_target) {
        std::uint32_t index = state_.local_search.run_dijkstra(
            agent.type, agent.node, search_limit, [&](NodeId node) { return get_cost(agent, node); },
            [&](Visit visit) { return is_target(visit.node); });
        const Buffer<Visit>& visits = state_.local_search.get_visits();
        visit_count_ += visits.size();
        if (index == no_index) return false;
        for (; index != 0; index = visits[index].parent) paths_.push_back(visits[index].node);
        paths_.push_back(agent.node);
        return true;
    }

    /// Pushes each agent on the last path of `paths_` to a position that is on none of the paths.
    bool clear_path(const Agent& agent, std::size_t path_start, unsigned depth) {
        const std::size_t node_count = path_nodes_.size();
        for (std::size_t i = path_start; i < paths_.size(); ++i)
            state_.graph.for_each_covered_node(paths_[i], agent.unit_size,
                                               [&](NodeId node) { path_nodes_.insert(node); });
        bool is_clear = true;
        for (std::size_t i = paths_.size(); is_clear && i-- > path_start;) {
            is_clear = !state_.is_overlapping(agent, paths_[i], [&](const Agent& other) {
                return !push_agent(state_.agents[state_.get_index(other)], depth + 1);
            });
        }
        path_nodes_.truncate(node_count);
        return is_clear;
    }

    GRIDWEND_NOINLINE bool push_agent(Agent& agent, unsigned depth) {
        return !is_immovable(agent) && relocate_agent(agent, depth, [&](NodeId position) {
            return !state_.graph.is_any_covered_node(position, agent.unit_size,
                                                     [&](NodeId node) { return path_nodes_.contains(node); });
        });
    }

    bool is_immovable(const Agent& agent) {
        const bool ranks_ahead = agent.state == AgentState::routed && agent.own_rank < leader_->own_rank;
        is_blocked_by_rank_ = is_blocked_by_rank_ || (ranks_ahead && !agent.is_pinned);
        return ranks_ahead || agent.is_pinned || locked_agents_.contains(state_.get_index(agent)) ||
               !state_.is_traversable(agent);
    }

    /// The cost of a step of `agent` onto `node`; 0 if it is forbidden.
    GRIDWEND_NOINLINE std::uint32_t get_cost(const Agent& agent, NodeId node) {
        if (reserved_node_ != no_index && &agent != leader_ && is_on_reserved_node(agent, node)) return 0;
        std::uint32_t cost = 1;
        const bool is_forbidden = state_.is_overlapping(agent, node, [&](const Agent& other) {
            cost = max_value(cost, 1 + push_cost * other.unit_size * (other.state == AgentState::settled ? 3U : 1U));
            return is_immovable(other);
        });
        return is_forbidden ? 0 : cost;
    }

    bool is_on_reserved_node(const Agent& agent, NodeId position) const {
        return state_.graph.is_any_covered_node(reserved_node_, leader_->unit_size, [&](NodeId reserved) {
            return state_.graph.is_any_covered_node(position, agent.unit_size,
                                                    [&](NodeId node) { return node == reserved; });
        });
    }

    void move_agent(Agent& agent, NodeId node) {
        moves_.push_back({state_.get_index(agent), agent.node, node});
        set_position(agent, node);
    }

    GRIDWEND_NOINLINE void set_position(Agent& agent, NodeId node) {
        state_.set_occupant(agent, no_index);
        agent.node = node;
        state_.set_occupant(agent, state_.get_index(agent));
    }

    /// Returns the agents to where they were after `move_count` moves.
    void revert_moves(std::size_t move_count) {
        for (std::size_t i = moves_.size(); i-- > move_count;)
            set_position(state_.agents[moves_[i].agent], moves_[i].from);
    }

    void undo_moves(std::size_t move_count) {
        revert_moves(move_count);
        moves_.resize(move_count);
    }

    CrowdState<Map>& state_;
    Buffer<PlannedMove> moves_;
    Buffer<NodeId> paths_;  // One for each call of `relocate_agent` on the stack.
    Buffer<NodeId> retreats_;
    IndexSet<Map> path_nodes_;  // The cells that `paths_` cover.
    IndexSet<Map> locked_agents_;
    Agent* leader_ = nullptr;
    NodeId reserved_node_ = no_index;  // A position of the leader that no other agent may overlap.
    std::uint64_t visit_count_ = 0;
    std::uint64_t visit_limit_ = 0;
    bool is_blocked_by_rank_ = false;
};

}  // namespace gridwend::detail::pibt
