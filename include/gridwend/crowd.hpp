// Moves thousands of agents to their goals, one step per tick, without collisions.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <memory_resource>
#include <optional>
#include <type_traits>
#include <utility>

#include "engines/pibt/crowd_simulation.hpp"
#include "support/enum_name.hpp"

namespace gridwend {

/// Identifies an agent of one crowd. The default value, and the id of a removed agent, identify none.
struct AgentId {
    /// Below the highest agent count so far, and reused after a removal: an index for your own arrays.
    std::uint32_t index = 0;
    /// Distinguishes the agents that have had one index.
    std::uint32_t generation = 0;

    friend bool operator==(AgentId, AgentId) = default;
};

/// Identifies a unit type of one crowd. The default value is the type given to the constructor.
struct UnitTypeId {
    std::uint16_t index = 0;

    friend bool operator==(UnitTypeId, UnitTypeId) = default;
};

enum class AgentStatus : std::uint8_t {
    moving,       ///< It has not arrived, and it moved in the last tick or has a new goal.
    waiting,      ///< It has not arrived, and it did not move in the last tick.
    arrived,      ///< It is on its goal, has settled in the group around it, or is idle.
    unreachable,  ///< No path leads to its goal. It tries again when the map changes.
};

/// The name as it is spelled in code, such as "arrived".
constexpr const char* to_string(AgentStatus status) {
    return detail::get_enum_name(status, {"moving", "waiting", "arrived", "unreachable"});
}

/// Bounds on the memory and time that a crowd spends on planning.
struct CrowdLimits {
    /// The most memory for routes and their distance fields. With less, agents plan more often. At least 4,480 bytes
    /// for each agent.
    std::size_t max_route_bytes = std::size_t{256} << 20;
    /// A tick starts no further search once it has expanded this many nodes. Agents without a route wait. At least 1.
    std::size_t max_expansions_per_tick = 500'000;
};

/// Agents on one map, which it refers to. `Node` is Cell, or FloorCell on a LayeredMap.
template <class Node>
class BasicCrowd {
    static constexpr bool is_layered = std::same_as<Node, FloorCell>;
    using Map = detail::pibt::CrowdMap<std::conditional_t<is_layered, detail::LayeredView, detail::PlanarView>>;

public:
    /// `options` describes the default unit type. The crowd sees the edits of `map`, whose size must not change.
    template <detail::GridMap AnyMap>
        requires std::same_as<typename AnyMap::Node, Node>
    explicit BasicCrowd(const AnyMap& map, const Options& options = {}, const CrowdLimits& limits = {},
                        std::pmr::memory_resource* memory = nullptr)
        : simulation_(make_map(map), limits.max_route_bytes, memory), limits_(limits) {
        if (limits.max_expansions_per_tick == 0)
            detail::raise_invalid_argument("max_expansions_per_tick", 0, "1 or more");
        add_unit_type(options);
    }

    template <detail::GridMap AnyMap>
    explicit BasicCrowd(const AnyMap&& map, const Options& options = {}, const CrowdLimits& limits = {},
                        std::pmr::memory_resource* memory = nullptr) = delete;

    // A copied or moved struct that held both a map and this crowd would refer to the old map.
    BasicCrowd(const BasicCrowd&) = delete;
    BasicCrowd& operator=(const BasicCrowd&) = delete;
    ~BasicCrowd() = default;

    /// Adds a unit type with its own `moves`, `diagonal_cost`, `unit_size`, `terrain_costs`, `goal_radius` and
    /// `allow_blocked_start`. Any other option must have its default value.
    UnitTypeId add_unit_type(const Options& options) {
        auto& graph = simulation_.get_state().graph;
        graph.get_map().get_view().validate(options);
        reject_unsupported(options);
        if (graph.get_type_count() == max_type_count)
            detail::raise_invalid_argument("the number of unit types", max_type_count + 1, "at most 256");
        return {graph.add_type(options)};
    }

    /// Adds an idle agent with its top-left cell on `start`, where it must fit and overlap no other agent.
    AgentId add_agent(Node start, UnitTypeId type = {}) {
        auto& state = simulation_.get_state();
        if (const char* requirement = find_placement_error(start, type))
            raise_invalid_node("start", start, requirement);
        if ((state.agent_count + 1) * detail::pibt::min_blocks_per_agent > state.pool.get_capacity()) {
            detail::raise_invalid_argument("max_route_bytes", static_cast<double>(limits_.max_route_bytes),
                                           "at least 4480 for each agent");
        }
        const detail::pibt::Agent& agent = simulation_.add_agent(type.index, Map::Topology::to_cell(start));
        return {state.get_index(agent), agent.generation};
    }

    /// Whether an agent of `type` fits on `start` and would overlap no other agent.
    bool can_add_agent(Node start, UnitTypeId type = {}) const { return find_placement_error(start, type) == nullptr; }

    /// Frees the agent's cells at once. Its id is never valid again.
    void remove_agent(AgentId agent) { simulation_.remove_agent(get_agent(agent)); }

    /// Sends the agent to `goal`, which must be on the map. Repeating the current goal changes nothing.
    void set_goal(AgentId agent, Node goal) {
        detail::pibt::Agent& record = get_agent(agent);
        if (!is_on_map(goal)) raise_invalid_node("goal", goal, "on the map");
        simulation_.set_goal(record, Map::Topology::to_cell(goal));
    }

    /// Makes the agent idle where it is: it steps aside for others, and returns.
    void clear_goal(AgentId agent) { simulation_.clear_goal(get_agent(agent)); }

    /// A pinned agent neither moves nor is pushed, and others plan around it. It keeps its goal.
    void set_pinned(AgentId agent, bool is_pinned) { simulation_.set_pinned(get_agent(agent), is_pinned); }

    /// From 0, the default, to 255. On its way to a goal, an agent has the right of way over any of lower priority.
    void set_priority(AgentId agent, int priority) {
        detail::pibt::Agent& record = get_agent(agent);
        if (priority < 0 || priority > UINT8_MAX) detail::raise_invalid_argument("priority", priority, "from 0 to 255");
        record.priority = static_cast<std::uint8_t>(priority);
        simulation_.get_state().set_own_rank(record, record.priority, record.own_rank);
    }

    /// One tick: each agent takes one step or waits.
    void move_agents() { simulation_.run_tick(limits_.max_expansions_per_tick); }

    /// The agent's top-left cell.
    Node get_position(AgentId agent) const {
        return Map::Topology::to_node(simulation_.get_state().graph.to_cell(get_agent(agent).node));
    }

    /// As of the last tick, or of the last call that changed the agent's goal.
    AgentStatus get_status(AgentId agent) const {
        const detail::pibt::Agent& record = get_agent(agent);
        if (record.state == detail::pibt::AgentState::settled) return AgentStatus::arrived;
        if (record.state == detail::pibt::AgentState::unreachable) return AgentStatus::unreachable;
        return record.is_waiting ? AgentStatus::waiting : AgentStatus::moving;
    }

    /// The agent that covers `cell`, if any.
    std::optional<AgentId> find_agent(Node cell) const {
        const auto& state = simulation_.get_state();
        const std::uint32_t index =
            is_on_map(cell) ? state.occupancy[to_node_id(cell)].occupant : detail::pibt::no_index;
        if (index == detail::pibt::no_index) return std::nullopt;
        return AgentId{index, state.agents[index].generation};
    }

    /// Whether `agent` was added and has not been removed.
    bool contains(AgentId agent) const {
        const auto& agents = simulation_.get_state().agents;
        return agent.index < agents.size() && agents[agent.index].generation == agent.generation &&
               agents[agent.index].state != detail::pibt::AgentState::removed;
    }

    /// The number of agents.
    std::size_t get_agent_count() const { return simulation_.get_state().agent_count; }

    /// The bytes that the crowd has allocated.
    std::size_t bytes_used() const { return simulation_.bytes_used(); }

private:
    static constexpr std::size_t max_type_count = 256;

    template <class AnyMap>
    static Map make_map(const AnyMap& map) {
        if constexpr (is_layered) {
            return Map(get_view(map));
        } else {
            return Map(get_view(map).get_floor_view(0));
        }
    }

    static void reject_unsupported(const Options& options) {
        const auto require_default = [](const char* name, bool is_default, auto value) {
            if (!is_default)
                detail::raise_invalid_argument(name, static_cast<double>(value), "left at its default in a Crowd");
        };
        require_default("engine", options.engine == Engine::automatic, std::to_underlying(options.engine));
        require_default("heuristic", options.heuristic == Heuristic::automatic, std::to_underlying(options.heuristic));
        require_default("heuristic_weight", detail::is_between(options.heuristic_weight, 1, 1),
                        options.heuristic_weight);
        require_default("allow_partial", !options.allow_partial, 1);
        require_default("max_cost", detail::is_unbounded(options.max_cost), options.max_cost);
        require_default("max_expansions", options.max_expansions == SIZE_MAX, options.max_expansions);
        require_default("unit_radius", !options.unit_radius, options.unit_radius.value_or(0));
        require_default("requires_line_of_sight", !options.requires_line_of_sight, 1);
    }

    [[noreturn]] GRIDWEND_COLD static void raise_invalid_node(const char* name, Node node, const char* requirement) {
        char floor_text[32] = "";
        if constexpr (is_layered)
            static_cast<void>(std::snprintf(floor_text, sizeof floor_text, " on floor %d", node.floor));
        char message[192];
        static_cast<void>(std::snprintf(message, sizeof message, "gridwend: %s is (%d, %d)%s, but must be %s", name,
                                        node.x, node.y, floor_text, requirement));
        detail::raise_invalid_argument(message);
    }

    /// By the size that the map had at construction, which the crowd's tiles cover.
    bool is_on_map(Node node) const {
        const auto& graph = simulation_.get_state().graph;
        int floor = 0;
        if constexpr (is_layered) floor = node.floor;
        return floor >= 0 && floor < graph.get_floor_count() && node.x >= 0 && node.y >= 0 &&
               node.x < graph.get_floor_shape(floor).width && node.y < graph.get_floor_shape(floor).height;
    }

    detail::pibt::NodeId to_node_id(Node node) const {
        return simulation_.get_state().graph.to_node(Map::Topology::to_cell(node));
    }

    /// What `start` must be, or null if it is valid.
    const char* find_placement_error(Node start, UnitTypeId type) const {
        const auto& state = simulation_.get_state();
        if (type.index >= state.graph.get_type_count())
            detail::raise_invalid_argument("the unit type's index", type.index, "one that add_unit_type returned");
        if (!is_on_map(start)) return "on the map";
        const Options& options = state.graph.get_type(type.index).options;
        if (!state.graph.get_map().is_traversable(options, Map::Topology::to_cell(start)))
            return "a position where the unit fits";
        const Cell cell = Map::Topology::to_cell(start);
        bool is_occupied = false;
        state.graph.for_each_node(detail::pibt::get_floor(cell),
                                  {start.x, start.y, options.unit_size, options.unit_size},
                                  [&](detail::pibt::NodeId node) {
                                      is_occupied |= state.occupancy[node].occupant != detail::pibt::no_index;
                                  });
        return is_occupied ? "free of other agents" : nullptr;
    }

    template <class Self>
    auto& get_agent(this Self& self, AgentId agent) {
        if (GRIDWEND_UNLIKELY(!self.contains(agent)))
            detail::raise_invalid_argument("the agent's index", agent.index,
                                           "that of an agent that was added and not removed");
        return self.simulation_.get_state().agents[agent.index];
    }

    detail::pibt::CrowdSimulation<Map> simulation_;
    CrowdLimits limits_;
};

/// A crowd on a Grid, a HexMap or a WrappedMap.
using Crowd = BasicCrowd<Cell>;

/// A crowd on a LayeredMap.
using FloorCrowd = BasicCrowd<FloorCell>;

}  // namespace gridwend

template <>
struct std::hash<gridwend::AgentId> {
    std::size_t operator()(gridwend::AgentId agent) const noexcept {
        return agent.index + agent.generation * 0x9E3779B9U;
    }
};
