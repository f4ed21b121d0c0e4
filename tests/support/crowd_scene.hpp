// A checked crowd on a square grid, and the maps that the crowd's tests share.
#pragma once

#include <functional>
#include <optional>

#include "catch.hpp"
#include "checked_crowd.hpp"

namespace support {

/// A checked crowd on a square grid. Unit type n has size n + 1.
struct CrowdScene {
    MapSpec spec;
    gridwend::Grid& grid = spec.get_grid();
    CheckedCrowd<gridwend::Grid> checked;
    gridwend::Crowd& crowd = checked.crowd;

    explicit CrowdScene(const gridwend::Grid& source, gridwend::Moves moves = gridwend::Moves::four,
                        const gridwend::CrowdLimits& limits = {})
        : spec(make_map_spec(source)), checked(grid, spec, {{moves}}, limits) {
        for (const int size : {2, 3}) checked.add_unit_type({{.moves = moves, .unit_size = size}});
    }

    gridwend::AgentId add_agent(gridwend::Cell start, std::optional<gridwend::Cell> goal = {}, std::size_t size = 1) {
        REQUIRE(checked.add_agent(to_node(start), size - 1));
        if (goal) checked.set_goal(checked.agents.back(), to_node(*goal));
        return checked.agents.back().id;
    }

    void remove_agents(const auto& predicate) {
        std::erase_if(checked.agents, [&](const auto& agent) {
            if (!predicate(agent)) return false;
            crowd.remove_agent(agent.id);
            return true;
        });
    }

    /// `agent` must be on `position` within `timeout` ticks.
    void require_position(
        gridwend::AgentId agent, gridwend::Cell position, int timeout,
        const std::function<void()>& prepare_tick = [] {}) {
        for (int tick = 0; tick < timeout && crowd.get_position(agent) != position; ++tick) {
            prepare_tick();
            checked.move_agents();
        }
        REQUIRE(crowd.get_position(agent) == position);
    }

    /// Each agent with a goal must end exactly on it.
    void require_arrival(int timeout) {
        REQUIRE(checked.move_until_at_rest(timeout) < timeout);
        for (const auto& agent : checked.agents) REQUIRE(agent.position == agent.goal.value_or(agent.position));
    }

    /// Each agent must reach its goal once, and is then removed.
    void require_passage(int timeout) {
        for (int tick = 0; tick < timeout && !checked.agents.empty(); ++tick) {
            checked.move_agents();
            remove_agents([](const auto& agent) { return agent.position == agent.goal; });
        }
        REQUIRE(checked.agents.empty());
    }
};

/// Two rooms of 12 columns, joined by a corridor.
inline gridwend::Grid make_two_rooms(int corridor_length, int corridor_width) {
    gridwend::Grid grid(24 + corridor_length, 15);
    grid.fill({12, 0, corridor_length, 15}, gridwend::wall);
    grid.fill({12, 6, corridor_length, corridor_width}, 1);
    return grid;
}

}  // namespace support
