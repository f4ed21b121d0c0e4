// Starts a maneuver, a solution of DeadlockSolver, for each stalled agent, and executes its moves ahead of PIBT's.
// The execution follows the minimal communication policy of Ma, Kumar and Koenig (2017).
#pragma once

#include <cstddef>
#include <cstdint>

#include "deadlock_solver.hpp"
#include "move_chooser.hpp"

namespace gridwend::detail::pibt {

/// A maneuver reserves the cells of its remaining moves. Each move waits only for the earlier ones that share a cell
/// with it, so its agents move in parallel.
template <class Map>
class Maneuvers {
public:
    Maneuvers(CrowdState<Map>& state, MoveChooser<Map>& chooser, std::pmr::memory_resource* memory)
        : state_(state),
          chooser_(chooser),
          solver_(state, memory),
          maneuvers_(memory),
          moves_(memory),
          new_nodes_(memory) {}

    /// Serves the agents with `needs_maneuver` by rank, within a limit on the work of one tick.
    void start_maneuvers() {
        const std::uint64_t visit_limit = solver_.get_visit_count() + min_solver_visits;
        for (const AgentIndex index : state_.order.sort()) {
            Agent& agent = state_.agents[index];
            if (!std::exchange(agent.needs_maneuver, false) || solver_.get_visit_count() >= visit_limit) continue;
            if (agent.state == AgentState::routed && !agent.is_pinned) start_maneuver(agent);
        }
    }

    /// Decides the move of each agent in a maneuver, and claims the reserved cells.
    void claim_moves() {
        std::size_t kept_count = 0;
        std::size_t kept_move_count = 0;
        for (Maneuver maneuver : maneuvers_) {
            const std::size_t first_move = kept_move_count;
            const Agent& leader = state_.agents[maneuver.leader];
            bool is_valid = leader.goal == maneuver.goal && leader.state != AgentState::removed;
            for (const PlannedMove move : get_moves(maneuver)) {
                is_valid = is_valid && is_executable(move);
                if (is_valid && !claim_move(move)) moves_[kept_move_count++] = move;
            }
            const std::size_t move_count = kept_move_count - first_move;
            if (is_valid && move_count != 0 && move_count != maneuver.move_count) {
                maneuver.first_move = first_move;
                maneuver.move_count = move_count;
                maneuvers_[kept_count++] = maneuver;
            }
        }
        maneuvers_.resize(kept_count);
        moves_.resize(kept_move_count);
    }

    /// Call it once the other agents have chosen their moves.
    void release_reservations() {
        for (const PlannedMove move : moves_) replace_claimant(move, reserved_claimant, no_index);
    }

    void cancel_all() {
        maneuvers_.clear();
        moves_.clear();
    }

    std::size_t bytes_used() const {
        return solver_.bytes_used() + maneuvers_.bytes_used() + moves_.bytes_used() + new_nodes_.bytes_used();
    }

private:
    using Result = typename DeadlockSolver<Map>::Result;

    static constexpr AgentIndex reserved_claimant = no_index - 1;
    static constexpr std::uint64_t min_solver_visits = 20'000;
    static constexpr std::uint8_t max_failure_count = 3;

    /// Only the agent of the lowest rank within this many steps starts a maneuver.
    static constexpr std::uint32_t rank_radius = 6;

    struct Maneuver {
        AgentIndex leader;
        NodeId goal;
        Rank rank;
        std::size_t first_move;
        std::size_t move_count;
    };

    ListView<PlannedMove> get_moves(const Maneuver& maneuver) const {
        const PlannedMove* first = moves_.data() + maneuver.first_move;
        return ListView<PlannedMove>(first, first + maneuver.move_count);
    }

    void start_maneuver(Agent& leader) {
        if (is_in_maneuver(leader) || is_near_higher_rank(leader)) return;
        state_.end_detour(leader);
        const Result result = solver_.solve(
            leader, leader.is_contending(),
            min_solver_visits << (leader.is_contending() ? max_failure_count : leader.solver_failure_count));
        if (result == Result::solved) {
            leader.solver_failure_count = 0;
            add_maneuver(leader);
        } else if (result == Result::failed) {
            // It gives up its rank, so that it cannot defer the others forever.
            if (leader.solver_failure_count != 0 && !leader.is_contending()) state_.renew_rank(leader, 0);
            if (leader.solver_failure_count < max_failure_count) ++leader.solver_failure_count;
            leader.return_count = 0;
        }
    }

    bool is_in_maneuver(const Agent& agent) const {
        for (const PlannedMove move : moves_) {
            if (move.agent == state_.get_index(agent)) return true;
        }
        return false;
    }

    /// Whether a moving agent within `rank_radius` steps ranks ahead of `agent`.
    bool is_near_higher_rank(const Agent& agent) {
        bool is_found = false;
        state_.local_search.run_breadth_first(
            agent.type, agent.node, SIZE_MAX, [](NodeId) { return true; },
            [&](Visit visit) {
                is_found = state_.is_overlapping(agent, visit.node, [&](const Agent& other) {
                    return other.state == AgentState::routed && other.own_rank < agent.own_rank && !other.is_pinned;
                });
                return is_found || visit.cost > rank_radius;
            });
        return is_found;
    }

    /// Of two maneuvers that share a cell, only the one of the lower rank continues.
    void add_maneuver(const Agent& leader) {
        new_nodes_.truncate(0);
        for (const PlannedMove move : solver_.get_moves()) {
            for (const NodeId position : {move.from, move.to}) {
                state_.graph.for_each_covered_node(position, state_.agents[move.agent].unit_size,
                                                   [&](NodeId node) { new_nodes_.insert(node); });
            }
        }
        for (const Maneuver& other : maneuvers_) {
            if (other.rank < leader.own_rank && covers_new_node(other)) return;
        }
        for (Maneuver& other : maneuvers_) {
            if (covers_new_node(other)) other.move_count = 0;
        }
        const std::size_t first_move = moves_.size();
        for (const PlannedMove move : solver_.get_moves()) moves_.push_back(move);
        maneuvers_.push_back(
            {state_.get_index(leader), leader.goal, leader.own_rank, first_move, moves_.size() - first_move});
    }

    bool covers_new_node(const Maneuver& maneuver) const {
        for (const PlannedMove move : get_moves(maneuver)) {
            for (const NodeId position : {move.from, move.to}) {
                if (state_.graph.is_any_covered_node(position, state_.agents[move.agent].unit_size,
                                                     [&](NodeId node) { return new_nodes_.contains(node); }))
                    return true;
            }
        }
        return false;
    }

    /// False if an edit, or an agent that was added, removed or pinned, has invalidated the move.
    bool is_executable(PlannedMove move) {
        const Agent& agent = state_.agents[move.agent];
        if (agent.state == AgentState::removed || agent.is_pinned) return false;
        if (agent.is_decided()) return true;
        return agent.node == move.from && state_.graph.has_edge(agent.type, move.from, move.to) &&
               !state_.is_overlapping(agent, move.to, [](const Agent& other) { return !other.is_decided(); });
    }

    /// Returns false if the move must wait for a later tick.
    bool claim_move(PlannedMove move) {
        Agent& agent = state_.agents[move.agent];
        if (!agent.is_decided()) {
            const bool can_move =
                !chooser_.is_claimed(agent, move.to) && !chooser_.is_crossing(agent, move.to, no_direction);
            chooser_.claim_position(agent, move.agent, can_move ? move.to : agent.node);
            if (can_move) return true;
        }
        replace_claimant(move, no_index, reserved_claimant);
        return false;
    }

    void replace_claimant(PlannedMove move, AgentIndex old_claimant, AgentIndex new_claimant) {
        state_.graph.for_each_covered_node(move.to, state_.agents[move.agent].unit_size, [&](NodeId node) {
            if (state_.occupancy[node].claimant == old_claimant) state_.occupancy[node].claimant = new_claimant;
        });
    }

    CrowdState<Map>& state_;
    MoveChooser<Map>& chooser_;
    DeadlockSolver<Map> solver_;
    Buffer<Maneuver> maneuvers_;
    Buffer<PlannedMove> moves_;  // Those that remain, by maneuver.
    IndexSet<Map> new_nodes_;    // The cells of the solver's moves.
};

}  // namespace gridwend::detail::pibt
