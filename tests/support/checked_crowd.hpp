// A crowd whose every tick is checked against the oracle, and random operations on it, for tests and the fuzzer.
#pragma once

#include <algorithm>
#include <map>
#include <stdexcept>
#include <string>
#include <tuple>
#include <vector>

#include <gridwend/crowd.hpp>

#include "map_instance.hpp"
#include "reference_graph.hpp"

namespace support {

/// Throws std::logic_error when the crowd breaks a documented guarantee.
template <class Map>
class CheckedCrowd {
public:
    struct Agent {
        gridwend::AgentId id;
        std::size_t type;
        Node position;
        std::optional<Node> goal = {};
        bool is_pinned = false;
    };

    /// `map` refers to the grids of `spec`. Unit type 0 is `unit`.
    CheckedCrowd(const Map& map, MapSpec& spec, const UnitSpec& unit, const gridwend::CrowdLimits& limits = {},
                 std::pmr::memory_resource* memory = nullptr)
        : crowd(map, unit.options, limits, memory), map_(map), spec_(spec), graphs_{ReferenceGraph(spec, unit)} {}

    gridwend::BasicCrowd<NodeOf<Map>> crowd;
    std::vector<Agent> agents;

    const ReferenceGraph& get_graph(std::size_t type) const { return graphs_[type]; }

    std::size_t add_unit_type(const UnitSpec& unit) {
        const std::size_t type = crowd.add_unit_type(unit.options).index;
        graphs_.emplace_back(spec_, unit);
        return type;
    }

    /// Returns false if the position is not free.
    bool add_agent(Node start, std::size_t type = 0) {
        const gridwend::UnitTypeId type_id{static_cast<std::uint16_t>(type)};
        const Agent agent{{}, type, start};
        const bool is_free =
            graphs_[type].is_traversable(start) && std::ranges::none_of(get_cells(agent), [&](Node cell) {
                return crowd.find_agent(to_map_node(map_, cell)).has_value();
            });
        require(crowd.can_add_agent(to_map_node(map_, start), type_id) == is_free, "can_add_agent is wrong", agent);
        if (is_free) agents.push_back({crowd.add_agent(to_map_node(map_, start), type_id), type, start});
        return is_free;
    }

    void set_goal(Agent& agent, Node goal) {
        crowd.set_goal(agent.id, to_map_node(map_, goal));
        agent.goal = goal;
    }

    /// Call it after an edit of the spec's grids.
    void update_oracle() {
        for (ReferenceGraph& graph : graphs_) graph = ReferenceGraph(spec_, graph.get_unit());
    }

    gridwend::AgentStatus get_status(const Agent& agent) const { return crowd.get_status(agent.id); }

    /// Checks that each move is legal, and that no two agents overlap, swap or cross.
    void move_agents() {
        crowd.move_agents();
        std::map<Key, const Agent*> occupants;
        std::map<std::pair<Key, Key>, const Agent*> steps;
        for (Agent& agent : agents) {
            const std::vector<Node> previous_cells = get_cells(agent);
            const Node from = std::exchange(agent.position, to_node(crowd.get_position(agent.id)));
            if (agent.position != from) check_step(agent, from);
            const std::vector<Node> cells = get_cells(agent);
            for (std::size_t i = 0; i < cells.size(); ++i) {
                const Node a = previous_cells[i];
                const Node b = cells[i];
                require(occupants.emplace(to_key(b), &agent).second, "two agents overlap", agent);
                require(crowd.find_agent(to_map_node(map_, b)) == agent.id, "find_agent is wrong", agent);
                const auto is_taken = [&](Node source, Node target) {
                    const auto step = steps.find({to_key(source), to_key(target)});
                    return step != steps.end() && step->second != &agent;
                };
                require(!is_taken(b, a), "two agents swap places", agent);
                if (graphs_[0].get_distance(a, b) > 1 && graphs_[0].get_distance(a, b) < 1.5 && spec_.portals.empty()) {
                    const Node side{a.x, b.y, a.floor};
                    const Node other_side{b.x, a.y, a.floor};
                    require(!is_taken(side, other_side) && !is_taken(other_side, side), "two agents cross", agent);
                }
                steps[{to_key(a), to_key(b)}] = &agent;
            }
        }
    }

    /// Returns the number of ticks until no agent is moving or waiting; `timeout` if it expires.
    int move_until_at_rest(int timeout) {
        int tick_count = 0;
        do {
            move_agents();
        } while (++tick_count < timeout && !std::ranges::all_of(
                                               agents,
                                               [&](const Agent& agent) {
                                                   return agent.is_pinned ||
                                                          get_status(agent) == gridwend::AgentStatus::arrived ||
                                                          get_status(agent) == gridwend::AgentStatus::unreachable;
                                               }));
        return tick_count;
    }

    /// Checks that an agent is `unreachable` exactly if the oracle finds no path. A tick must have run since the last
    /// change, without a limit that defers planning.
    void check_reachability(const Agent& agent) const {
        const ReferenceGraph& graph = graphs_[agent.type];
        if (!agent.goal || !graph.is_traversable(agent.position) || get_status(agent) == gridwend::AgentStatus::arrived)
            return;
        const std::vector<double> costs = graph.compute_costs_from(agent.position);
        bool is_reachable = false;
        for (std::size_t i = 0; i < costs.size() && !is_reachable; ++i)
            is_reachable = costs[i] != infinity && graph.is_within_goal_radius(graph.get_node(i), *agent.goal);
        require(is_reachable == (get_status(agent) != gridwend::AgentStatus::unreachable), "the status is wrong",
                agent);
    }

    /// One call that changes the crowd or the map, or one tick.
    void apply_random_operation(Random& random) {
        const int operation = random.next_int(20);
        if (operation < 5 || agents.empty()) {
            const Node start = pick_node(spec_, random);
            if (agents.size() < max_agent_count)
                add_agent(start, static_cast<std::size_t>(random.next_int(static_cast<int>(graphs_.size()))));
            return;
        }
        const auto agent = agents.begin() + random.next_int(static_cast<int>(agents.size()));
        switch (operation) {
            case 5:
            case 6: set_goal(*agent, graphs_[agent->type].pick_traversable_node(random)); break;
            case 7: set_goal(*agent, agents.front().goal.value_or(agents.front().position)); break;
            case 8: apply_rare_operation(random, agent); break;
            case 9: crowd.set_priority(agent->id, random.next_int(3)); break;
            default: move_agents();
        }
    }

    static constexpr std::size_t max_agent_count = 60;

private:
    using Key = std::tuple<int, int, int>;

    static Key to_key(Node node) { return {node.x, node.y, node.floor}; }

    void require(bool condition, const char* failure, const Agent& agent) const {
        if (!condition)
            throw std::logic_error(std::string(failure) + " at " + to_string(agent.position) + " on\n" +
                                   to_string(spec_));
    }

    std::vector<Node> get_cells(const Agent& agent) const {
        const int size = graphs_[agent.type].get_unit().options.unit_size;
        std::vector<Node> cells;
        for (int i = 0; i < size * size; ++i) {
            const gridwend::Cell cell = spec_.get_floor(agent.position.floor)
                                            .wrap_cell({agent.position.x + i % size, agent.position.y + i / size});
            cells.push_back({cell.x, cell.y, agent.position.floor});
        }
        return cells;
    }

    void check_step(const Agent& agent, Node from) const {
        const ReferenceGraph& graph = graphs_[agent.type];
        require(!agent.is_pinned, "a pinned agent moved", agent);
        require(graph.get_step_cost(from, agent.position) != infinity, "a step is illegal", agent);
        require(graph.is_traversable(agent.position) || graph.get_unit().options.allow_blocked_start,
                "an agent entered a wall", agent);
        require(get_status(agent) != gridwend::AgentStatus::waiting, "an agent that moved is waiting", agent);
    }

    void apply_rare_operation(Random& random, typename std::vector<Agent>::iterator agent) {
        switch (random.next_int(6)) {
            case 0:
                crowd.remove_agent(agent->id);
                require(!crowd.contains(agent->id), "a removed id is valid", *agent);
                agents.erase(agent);
                break;
            case 1:
                crowd.set_pinned(agent->id, !agent->is_pinned);
                agent->is_pinned = !agent->is_pinned;
                break;
            case 2:
                crowd.clear_goal(agent->id);
                agent->goal.reset();
                break;
            case 3: {
                const Node goal = pick_node(spec_, random);
                for (Agent& member : agents) set_goal(member, goal);
                break;
            }
            default: apply_random_edit(spec_, random), update_oracle();
        }
    }

    const Map& map_;
    MapSpec& spec_;
    std::vector<ReferenceGraph> graphs_;  // By unit type.
};

/// A random unit with only the options that a crowd supports.
inline UnitSpec make_random_crowd_unit(Random& random, const MapSpec& map) {
    UnitSpec unit = make_random_unit_spec(random, map);
    unit.rule = {};
    unit.options.goal_radius = random.next_bool(0.2) ? 2.3 : 0;
    unit.options.allow_blocked_start = random.next_bool(0.3);
    return unit;
}

/// Runs `operation_count` random operations on a random map with three unit types.
inline void run_random_crowd(Random& random, MapType type, int max_side, int operation_count) {
    MapSpec spec = make_random_map_spec(random, type, max_side);
    MapInstance(spec).visit([&]<class Map>(const Map& map) {
        gridwend::CrowdLimits limits;
        const bool is_limited = random.next_bool(0.25);
        if (is_limited) limits = {4480 * CheckedCrowd<Map>::max_agent_count, 50};
        CheckedCrowd<Map> checked(map, spec, make_random_crowd_unit(random, spec), limits);
        for (int i = 0; i < 2; ++i) checked.add_unit_type(make_random_crowd_unit(random, spec));
        for (int i = 0; i < operation_count; ++i) checked.apply_random_operation(random);
        if (is_limited) return;
        for (int tick = 0; tick < 40; ++tick) checked.move_agents();
        for (const auto& agent : checked.agents) checked.check_reachability(agent);
    });
}

}  // namespace support
