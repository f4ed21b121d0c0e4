// A crowd that gathers at the playground's goal, with positions interpolated between ticks.
#pragma once

#include <algorithm>
#include <cstddef>
#include <random>
#include <vector>

#include <gridwend/crowd.hpp>

#include "scene.hpp"

namespace playground {

class CrowdDemo {
public:
    struct Agent {
        gridwend::AgentId id;
        Cell previous_position;
    };

    /// Places the agents at random, as far as they fit. Keeps a reference to `map`.
    CrowdDemo(const auto& map, const Scene& scene) : crowd_(map, scene.settings.make_unit_options()) {
        std::minstd_rand random;  // NOLINT(bugprone-random-generator-seed): the same crowd appears in every run.
        const auto pick_index = [&](int count) { return static_cast<int>(random() % static_cast<unsigned>(count)); };
        const auto agent_count = static_cast<std::size_t>(scene.settings.agent_count);
        for (std::size_t attempt = 0; attempt < 20 * agent_count && agents_.size() < agent_count; ++attempt) {
            const Cell cell = {pick_index(scene.grid.width()), pick_index(scene.grid.height())};
            if (crowd_.can_add_agent(cell)) agents_.push_back({crowd_.add_agent(cell), cell});
        }
    }

    /// Runs a tick if one is due after `seconds` more.
    void advance_time(float seconds, Cell goal) {
        constexpr float ticks_per_second = 8;
        tick_fraction_ += seconds * ticks_per_second;
        if (tick_fraction_ < 1) return;
        tick_fraction_ = 0;
        for (Agent& agent : agents_) {
            agent.previous_position = crowd_.get_position(agent.id);
            crowd_.set_goal(agent.id, goal);
        }
        crowd_.move_agents();
        arrived_count_ = std::ranges::count_if(
            agents_, [&](const Agent& agent) { return crowd_.get_status(agent.id) == gridwend::AgentStatus::arrived; });
    }

    const gridwend::Crowd& get_crowd() const { return crowd_; }
    const std::vector<Agent>& get_agents() const { return agents_; }
    std::ptrdiff_t get_arrived_count() const { return arrived_count_; }

    /// The progress of the current step, from 0 to 1.
    float get_tick_fraction() const { return tick_fraction_; }

private:
    gridwend::Crowd crowd_;
    std::vector<Agent> agents_;
    std::ptrdiff_t arrived_count_ = 0;
    float tick_fraction_ = 0;
};

}  // namespace playground
