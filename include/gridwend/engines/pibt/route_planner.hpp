// Gives each pending agent a field: its own, in a corridor of tiles along one route, or one shared with its group.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>

#include "congestion_landmarks.hpp"
#include "detour_planner.hpp"

namespace gridwend::detail::pibt {

/// The smallest share of the memory budget, in blocks, with which an agent can plan.
inline constexpr std::size_t min_blocks_per_agent = 16;

template <class Map>
class RoutePlanner {
public:
    RoutePlanner(CrowdState<Map>& state, DetourPlanner<Map>& detours, std::pmr::memory_resource* memory)
        : state_(state),
          detours_(detours),
          search_(state.graph, state.traffic, memory),
          landmarks_(state.graph, search_, state.traffic, memory),
          route_(memory),
          corridor_(memory),
          goal_nodes_(memory),
          goal_counts_(memory),
          group_(memory),
          shared_fields_(memory) {}

    /// Serves the queue in order, until it is empty or the searches have expanded `max_expansions` nodes.
    void plan_pending_agents(std::size_t max_expansions) {
        Buffer<AgentIndex>& queue = state_.plan_queue;
        if (queue.empty()) return;
        count_goals();
        const std::uint64_t first_expansion = search_.get_expansion_count();
        for (const AgentIndex index : queue) {
            Agent& agent = state_.agents[index];
            if (agent.state != AgentState::pending || join_shared_field(agent)) continue;
            if (search_.get_expansion_count() - first_expansion >= max_expansions) continue;
            if (get_goal_count(agent) >= min_group_size) plan_group(agent);
            if (agent.state != AgentState::pending) continue;
            const std::uint64_t previous_count = search_.get_expansion_count();
            plan_agent(agent);
            // A landmark takes a search of the whole map, which must fit the limit of one tick.
            if (state_.traffic.get_mean_congestion() != 0 && state_.graph.get_max_node_count() <= max_expansions &&
                state_.is_traversable(agent))
                landmarks_.add_work(agent.type, search_.get_expansion_count() - previous_count, agent.node,
                                    get_min_weight(agent));
        }
        std::size_t kept_count = 0;
        for (const AgentIndex index : queue) {
            Agent& agent = state_.agents[index];
            agent.is_queued = agent.state == AgentState::pending;
            if (agent.is_queued) queue[kept_count++] = index;
        }
        queue.resize(kept_count);
    }

    /// The blocks that one agent's goal field and route may take. The rest of its share is for detours.
    std::size_t get_block_allowance() const {
        return state_.pool.get_capacity() / max_value<std::size_t>(state_.agent_count, 1) - min_blocks_per_agent / 2;
    }

    std::size_t bytes_used() const {
        return search_.bytes_used() + landmarks_.bytes_used() + route_.bytes_used() + corridor_.bytes_used() +
               goal_nodes_.bytes_used() + goal_counts_.bytes_used() + group_.bytes_used() + shared_fields_.bytes_used();
    }

private:
    /// From this many agents, one Dijkstra search costs less than an A* search for each.
    static constexpr std::uint32_t min_group_size = 8;

    static constexpr Congestion max_inflation = 8;  // Of a heuristic, in 16ths.

    struct SharedField {
        NodeId goal;
        TypeIndex type;
        FieldIndex field;
    };

    std::uint32_t& get_goal_count(const Agent& agent) {
        return goal_counts_[((agent.goal + agent.type * 0x61C88647U) * 0x9E3779B1U >> 4) & (goal_counts_.size() - 1)];
    }

    /// Counts the pending agents by a hash of their goal and type, and drops the shared fields that are out of use.
    void count_goals() {
        goal_counts_.fill_bytes(std::bit_ceil(state_.plan_queue.size()), 0);
        for (const AgentIndex index : state_.plan_queue) ++get_goal_count(state_.agents[index]);
        for (std::size_t i = shared_fields_.size(); i-- > 0;) {
            const Field& field = state_.pool.get_field(shared_fields_[i].field);
            if (field.reference_count > 1 && !field.is_stale) continue;
            state_.pool.release_field(shared_fields_[i].field);
            shared_fields_[i] = shared_fields_.back();
            shared_fields_.pop_back();
        }
    }

    void assign_field(Agent& agent, FieldIndex field) {
        state_.set_goal_field(agent, field);
        agent.state = AgentState::routed;
        if (!agent.is_on_detour() && agent.value == 0) state_.settle_agent(agent);
    }

    bool join_shared_field(Agent& agent) {
        for (const SharedField& shared : shared_fields_) {
            if (shared.goal != agent.goal || shared.type != agent.type) continue;
            if (state_.pool.get_value(shared.field, agent.node) == infinite_weight) continue;
            ++state_.pool.get_field(shared.field).reference_count;
            assign_field(agent, shared.field);
            return true;
        }
        return false;
    }

    /// Lists the positions at which the agent has arrived.
    void find_goal_nodes(const Agent& agent) {
        goal_nodes_.clear();
        const Options& options = state_.graph.get_type(agent.type).options;
        if (to_bits(options.goal_radius) == 0 || !agent.has_goal) {
            if (state_.graph.is_traversable(agent.type, agent.goal)) goal_nodes_.push_back(agent.goal);
            return;
        }
        const Cell goal = state_.graph.to_cell(agent.goal);
        const int reach = static_cast<int>(floor_sqrt(get_squared_radius(options.goal_radius))) + agent.unit_size;
        const Area area{goal.x - reach, get_row(goal) - reach, 2 * reach + 1, 2 * reach + 1};
        state_.graph.add_area(get_floor(goal), area);
        state_.graph.for_each_node(get_floor(goal), area, [&](NodeId node) {
            if (state_.graph.is_traversable(agent.type, node) &&
                state_.graph.get_map().is_within_goal_radius(options, state_.graph.to_cell(node), goal)) {
                goal_nodes_.push_back(node);
            }
        });
    }

    /// Stores the search's values in `tiles`, which have been reserved.
    FieldIndex store_field(const Buffer<TileId>& tiles) {
        const FieldIndex field = state_.pool.add_field();
        for (const TileId tile : tiles) state_.pool.add_tile(field, tile, search_.get_tile_values(tile));
        return field;
    }

    /// Runs Dijkstra until it has reached every pending agent with the goal and type of `leader`. If the field does not
    /// fit the memory budget, they stay pending.
    void plan_group(const Agent& leader) {
        group_.clear();
        for (const AgentIndex index : state_.plan_queue) {
            const Agent& agent = state_.agents[index];
            if (agent.state == AgentState::pending && agent.goal == leader.goal && agent.type == leader.type &&
                agent.has_goal && state_.is_traversable(agent)) {
                group_.push_back(index);
            }
        }
        get_goal_count(leader) -= min_value(get_goal_count(leader), static_cast<std::uint32_t>(group_.size()));
        if (group_.size() < min_group_size || !leader.has_goal) return;

        find_goal_nodes(leader);
        search_.reset(leader.type, get_min_weight(leader));
        for (const NodeId node : goal_nodes_) search_.add_source(node, 0);
        const std::size_t max_tile_count = group_.size() * get_block_allowance();
        std::size_t reached_count = 0;
        search_.run(
            [](NodeId) { return std::uint64_t{0}; },
            [&](NodeId) {
                while (reached_count < group_.size() && search_.is_closed(state_.agents[group_[reached_count]].node))
                    ++reached_count;
                return reached_count == group_.size() || search_.get_open_tiles().size() > max_tile_count;
            });
        const std::size_t tile_count = search_.get_open_tiles().size();
        if (tile_count > max_tile_count || !state_.pool.reserve(tile_count)) return;
        shared_fields_.reserve(std::bit_ceil(shared_fields_.size() + 1));
        shared_fields_.push_reserved({leader.goal, leader.type, store_field(search_.get_open_tiles())});
        for (const AgentIndex index : group_) {
            if (!join_shared_field(state_.agents[index])) state_.agents[index].state = AgentState::unreachable;
        }
    }

    Weight get_min_weight(const Agent& agent) const {
        return state_.graph.get_map().get_min_weight(state_.graph.get_type(agent.type).options,
                                                     state_.graph.to_cell(agent.goal));
    }

    void plan_agent(Agent& agent) {
        const bool is_in_wall = !state_.is_traversable(agent);
        if (is_in_wall && !detours_.find_exits(agent)) {
            agent.state = AgentState::unreachable;
            return;
        }
        // An idle agent whose position is now a wall takes a new one as its goal.
        if (!agent.has_goal && !state_.graph.is_traversable(agent.type, agent.goal))
            agent.goal = is_in_wall ? detours_.get_first_exit() : agent.node;
        const NodeId start = find_route(agent, is_in_wall);
        if (is_in_wall) detours_.start_exiting(agent, start != no_index ? start : detours_.get_first_exit());
        if (start == no_index) {
            if (!agent.has_goal && !is_in_wall) return settle_idle_agent(agent);
            agent.state = AgentState::unreachable;
            return;
        }
        search_.write_route(start, route_);
        select_corridor(start);
        route_.resize(min_value(route_.size(), (get_block_allowance() - corridor_.size()) * tile_node_count));
        if (!state_.pool.reserve(corridor_.size() + state_.traffic.count_blocks(route_.size()))) return;
        assign_field(agent, store_field(corridor_));
        if (agent.state == AgentState::routed) agent.route = state_.traffic.add_route(route_);
    }

    void settle_idle_agent(Agent& agent) {
        agent.goal = agent.node;
        state_.settle_agent(agent);
    }

    /// Returns the agent's node or, from a wall, the best exit; `no_index` if the goal is unreachable.
    NodeId find_route(const Agent& agent, bool is_in_wall) {
        const CrowdGraph<Map>& graph = state_.graph;
        // Under congestion the heuristic overestimates: that saves most of the expansions and costs little throughput.
        const Congestion congestion = state_.traffic.get_mean_congestion();
        const Congestion inflation = min_value(congestion * 5 / 16, max_inflation);
        const std::uint64_t free_space_scale = 16 + congestion + inflation;
        const auto get_free_space_estimate = graph.get_map().make_heuristic(
            graph.get_type(agent.type).options, graph.to_cell(agent.node), free_space_scale);
        const LandmarkEstimate get_landmark_estimate =
            congestion == 0 ? LandmarkEstimate{}
                            : landmarks_.make_estimate(agent.type, agent.node, agent.goal, inflation);
        const auto heuristic = [&graph, get_free_space_estimate,
                                get_landmark_estimate](NodeId node) GRIDWEND_INLINE_LAMBDA {
            return max_value<std::uint64_t>(get_free_space_estimate(graph.to_cell(node)), get_landmark_estimate(node)) /
                   16;
        };
        find_goal_nodes(agent);
        // F may then fall by much of H, which must fit the part of the queue's window below the first key.
        const std::uint64_t first_key = heuristic(agent.goal);
        search_.reset(
            agent.type,
            add_congestion(get_min_weight(agent), 2 * congestion) / 16 + (congestion == 0 ? 0 : first_key / 1024),
            first_key);
        for (const NodeId node : goal_nodes_) search_.add_source(node, heuristic(node));
        return search_.run(
            heuristic,
            [&](NodeId node) GRIDWEND_INLINE_LAMBDA {
                return GRIDWEND_UNLIKELY(is_in_wall) ? detours_.is_exit(node) : node == agent.node;
            },
            congestion == 0 ? 1 : 2);
    }

    /// Lists the tiles of the route. If they exceed the allowance, the corridor ends early, and the agent plans again
    /// there.
    void select_corridor(NodeId start) {
        const std::size_t max_tile_count = get_block_allowance() * 3 / 4;
        corridor_.clear();
        corridor_.push_back(get_tile(start));
        NodeId end = start;
        for (std::size_t step = 1; step <= route_.size(); ++step) {
            const NodeId next = step < route_.size() ? route_[step].get_node() : search_.get_parent(end);
            if (get_tile(next) != get_tile(end)) {
                if (corridor_.size() == max_tile_count) break;
                corridor_.push_back(get_tile(next));
            }
            end = next;
        }
        search_.remove_repeated_tiles(corridor_);
    }

    CrowdState<Map>& state_;
    DetourPlanner<Map>& detours_;
    RouteSearch<Map> search_;
    CongestionLandmarks<Map> landmarks_;
    Buffer<RouteStep> route_;
    Buffer<TileId> corridor_;
    Buffer<NodeId> goal_nodes_;
    Buffer<std::uint32_t> goal_counts_;
    Buffer<AgentIndex> group_;
    Buffer<SharedField> shared_fields_;  // Each holds one reference.
};

}  // namespace gridwend::detail::pibt
