// The golden hash of Crowd: a group, lone agents, large agents, a pin and an edit.
#pragma once

#include <vector>

#include <gridwend/crowd.hpp>

#include "golden_part.hpp"

namespace golden {

inline void hash_crowd(Trial& trial) {
    Crowd crowd(trial.grid, {trial.moves});
    Options large_options = {.moves = trial.moves, .unit_size = 2, .allow_blocked_start = true};
    large_options.terrain_costs.set(1, 1.1).forbid(8);
    const UnitTypeId large_type = crowd.add_unit_type(large_options);
    const Cell group_goal = trial.pick_cell();
    std::vector<AgentId> agents;
    for (int i = 0; i < 48; ++i) {
        const Cell start = trial.pick_cell();
        const UnitTypeId type = i % 6 == 5 ? large_type : UnitTypeId{};
        if (!crowd.can_add_agent(start, type)) continue;
        agents.push_back(crowd.add_agent(start, type));
        crowd.set_goal(agents.back(), i % 2 == 0 ? group_goal : trial.pick_cell());
    }
    for (int tick = 0; tick < 40; ++tick) {
        if (tick == 10) crowd.set_pinned(agents.front(), true);
        if (tick == 20) trial.grid.set(trial.pick_cell(), wall);
        crowd.move_agents();
        for (const AgentId agent : agents) {
            trial.hash.add_node(crowd.get_position(agent));
            trial.hash.add_integer(crowd.get_status(agent));
        }
    }
}

inline const PartRegistration crowd_part({"crowd", hash_crowd, 1, {43, 27}});

}  // namespace golden
