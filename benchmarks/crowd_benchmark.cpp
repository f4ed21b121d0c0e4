// Crowd: agents that get a new goal on each arrival, and one group of mixed sizes that is sent to one cell.
#include <algorithm>
#include <chrono>
#include <string>
#include <vector>

#include <gridwend/crowd.hpp>

#include "support/harness.hpp"

namespace bench {
using namespace gridwend;

namespace {

/// Runs one tick, and returns its duration in milliseconds.
double time_tick(Crowd& crowd) {
    const auto start_time = std::chrono::steady_clock::now();
    crowd.move_agents();
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start_time).count();
}

/// The cells from which a unit reaches `goal`, in a seeded random order.
std::vector<Cell> list_connected_cells(const Grid& grid, Cell goal, const Options& options) {
    DistanceField field;
    field.build(grid, goal, options);
    support::Random random(static_cast<std::uint64_t>(options.unit_size));
    std::vector<Cell> cells;
    for (int y = 0; y < grid.height(); ++y) {
        for (int x = 0; x < grid.width(); ++x) {
            if (field.cost({x, y}) >= forbidden) continue;
            cells.push_back({x, y});
            std::swap(cells.back(), cells[static_cast<std::size_t>(random.next_int(static_cast<int>(cells.size())))]);
        }
    }
    return cells;
}

/// One iteration is the set-up and 300 ticks. The item rate counts one agent in one tick.
void time_lifelong(State& state, const Scene& scene, Moves moves) {
    constexpr int tick_count = 300;
    const std::vector<Cell> cells = list_connected_cells(scene.grid, scene.queries[0].goal, {moves});
    const std::size_t agent_count = std::clamp<std::size_t>(cells.size() / 10, 1, 500);
    double max_tick_ms = 0;
    double arrival_count = 0;
    while (state.KeepRunning()) {
        support::Random random(1);
        Crowd crowd(scene.grid, {moves});
        std::vector<AgentId> agents;
        for (std::size_t i = 0; i < agent_count; ++i) agents.push_back(crowd.add_agent(cells[i]));
        arrival_count = -static_cast<double>(agent_count);  // An idle agent counts as arrived.
        for (int tick = 0; tick < tick_count; ++tick) {
            for (const AgentId agent : agents) {
                if (crowd.get_status(agent) != AgentStatus::arrived) continue;
                crowd.set_goal(agent, cells[static_cast<std::size_t>(random.next_int(static_cast<int>(cells.size())))]);
                ++arrival_count;
            }
            max_tick_ms = std::max(max_tick_ms, time_tick(crowd));
        }
        state.counters["bytes"] = static_cast<double>(crowd.bytes_used());
    }
    expect(state, arrival_count > 0, "no agent arrived");
    state.SetItemsProcessed(state.iterations() * tick_count * static_cast<std::int64_t>(agent_count));
    state.counters["agents"] = static_cast<double>(agent_count);
    state.counters["goals_per_tick"] = arrival_count / tick_count;
    state.counters["max_tick_ms"] = max_tick_ms;
}

/// The counters of a group that has come to rest. An agent is in the group if a chain of touching agents joins it to
/// the goal.
void check_group(State& state, const Crowd& crowd, const Grid& grid, Cell goal) {
    Grid covered =
        Grid::generate(grid.width(), grid.height(), [&](Cell cell) { return crowd.find_agent(cell) ? 1 : 0; });
    std::vector<bool> is_in_group(crowd.get_agent_count());
    for (const Cell cell : list_connected_cells(covered, goal, {Moves::eight_squeeze}))
        is_in_group[crowd.find_agent(cell).value_or(AgentId{}).index] = true;
    state.counters["agents"] = static_cast<double>(crowd.get_agent_count());
    state.counters["in_group"] = static_cast<double>(std::ranges::count(is_in_group, true));
    expect(state, std::ranges::count(is_in_group, false) == 0, "an agent is not in the group");
}

/// One iteration is the set-up and every tick until 500 agents of sizes 1 to 3 have arrived.
void time_group(State& state, const Scene& scene) {
    // Of several goals, the one that the largest unit reaches from the most cells.
    Cell goal = {};
    std::vector<Cell> starts[3];
    for (std::size_t i = 0; i < std::min<std::size_t>(scene.queries.size(), 8); ++i) {
        std::vector<Cell> cells = list_connected_cells(scene.grid, scene.queries[i].goal, {.unit_size = 3});
        if (cells.size() <= starts[2].size()) continue;
        goal = scene.queries[i].goal;
        starts[2] = std::move(cells);
    }
    if (starts[2].empty()) return state.SkipWithMessage("a unit of size 3 fits on none of the goals");
    for (const int size : {1, 2}) starts[size - 1] = list_connected_cells(scene.grid, goal, {.unit_size = size});

    double max_tick_ms = 0;
    while (state.KeepRunning()) {
        Crowd crowd(scene.grid);
        const UnitTypeId types[] = {{}, crowd.add_unit_type({.unit_size = 2}), crowd.add_unit_type({.unit_size = 3})};
        std::vector<AgentId> agents;
        for (std::size_t i = 0; i < starts[2].size() && agents.size() < 500; ++i) {
            const std::size_t type = agents.size() % 3;
            if (crowd.can_add_agent(starts[type][i], types[type]))
                crowd.set_goal(agents.emplace_back(crowd.add_agent(starts[type][i], types[type])), goal);
        }
        const auto has_arrived = [&](AgentId agent) { return crowd.get_status(agent) == AgentStatus::arrived; };
        int tick_count = 0;
        for (; !std::ranges::all_of(agents, has_arrived); ++tick_count) {
            if (!expect(state, tick_count < 20000, "the group does not come to rest")) return;
            max_tick_ms = std::max(max_tick_ms, time_tick(crowd));
        }
        state.PauseTiming();
        state.counters["ticks"] = tick_count;
        state.counters["max_tick_ms"] = max_tick_ms;
        state.counters["bytes"] = static_cast<double>(crowd.bytes_used());
        check_group(state, crowd, scene.grid, goal);
        state.ResumeTiming();
    }
}

void add_crowds(const std::vector<SceneSource>& sources) {
    for (const SceneSource& source : sources) {
        if (source.name.starts_with("maze")) continue;  // Too few trips end within the timed ticks.
        for (const Moves moves : {Moves::four, Moves::eight}) {
            add_benchmark("crowd", source, std::string("lifelong_") + to_string(moves),
                          [=](State& state, const Scene& scene) { time_lifelong(state, scene, moves); });
        }
        if (source.cell_count >= 256 * 256) add_benchmark("crowd", source, "group", time_group);
    }
}

const Registration crowd_registration(add_crowds, {64, 512});

}  // namespace
}  // namespace bench
