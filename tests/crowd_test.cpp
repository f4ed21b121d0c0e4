// Crowd: safety on random maps, edits, limits and misuse.
#include <gridwend/crowd.hpp>

#include "support/counting_resource.hpp"
#include "support/crowd_scene.hpp"

namespace crowd_test {
namespace {

using namespace gridwend;
using namespace support;
using Catch::Matchers::ContainsSubstring;

TEST_CASE("Crowd: random operations keep every guarantee on every map type") {
    for (const MapType type : all_map_types) {
        for (std::uint64_t seed = 0; seed < 30; ++seed) {
            CAPTURE(type, seed);
            Random random(seed);
            REQUIRE_NOTHROW(run_random_crowd(random, type, seed % 5 == 0 ? 40 : 14, 250));
        }
    }
}

TEST_CASE("Crowd: random operations keep every guarantee while agents are deadlocked") {
    for (std::uint64_t seed = 0; seed < 8; ++seed) {
        CAPTURE(seed);
        const Grid maze = make_map(MapKind::maze, 7, 7, seed);
        const int scale = 1 + static_cast<int>(seed % 2);
        CrowdScene scene(
            Grid::generate(7 * scale, 7 * scale, [&](Cell cell) { return maze.at({cell.x / scale, cell.y / scale}); }),
            seed < 4 ? Moves::four : Moves::eight_squeeze);
        Random random(seed);
        for (int tick = 0; tick < 1500; ++tick) {
            for (auto& agent : scene.checked.agents) {
                if (scene.checked.get_status(agent) == AgentStatus::arrived)
                    scene.checked.set_goal(agent, scene.checked.get_graph(agent.type).pick_traversable_node(random));
            }
            if (scene.checked.agents.size() < 10 || tick % 3 == 0) scene.checked.apply_random_operation(random);
            scene.checked.move_agents();
        }
    }
}

TEST_CASE("Crowd: a lone agent takes a cheapest path on every map type") {
    int reachable_count = 0;
    for (std::uint64_t seed = 0; seed < 300; ++seed) {
        CAPTURE(seed);
        Random random(seed);
        MapSpec spec = make_random_map_spec(random, all_map_types[seed % all_map_types.size()], 30);
        MapInstance(spec).visit([&]<class Map>(const Map& map) {
            UnitSpec unit = make_random_crowd_unit(random, spec);
            unit.options.goal_radius = 0;
            CheckedCrowd<Map> checked(map, spec, unit);
            const ReferenceGraph& graph = checked.get_graph(0);
            std::vector<Node> path{graph.pick_traversable_node(random)};
            const Node goal = graph.pick_traversable_node(random);
            if (!checked.add_agent(path[0])) return;
            checked.set_goal(checked.agents[0], goal);
            while (checked.get_status(checked.agents[0]) == AgentStatus::moving && path.size() < 2000) {
                checked.move_agents();
                path.push_back(checked.agents[0].position);
            }
            const double expected_cost = graph.compute_costs_from(path[0])[graph.get_index(goal)];
            REQUIRE(checked.get_status(checked.agents[0]) ==
                    (expected_cost == infinity ? AgentStatus::unreachable : AgentStatus::arrived));
            if (expected_cost == infinity) return;
            ++reachable_count;
            REQUIRE(path.back() == goal);
            REQUIRE(graph.get_path_cost(path) <= 1.02 * expected_cost + static_cast<double>(path.size()) / 128);
        });
    }
    REQUIRE(reachable_count > 100);
}

TEST_CASE("Crowd: the status follows edits of the map") {
    CrowdScene scene(make_two_rooms(1, 1));
    const AgentId agent = scene.add_agent({0, 6}, Cell{24, 6});
    const auto edit_and_tick = [&](int terrain) {
        scene.grid.set({12, 6}, terrain);
        scene.checked.update_oracle();
        scene.checked.move_agents();
        return scene.crowd.get_status(agent);
    };
    REQUIRE(edit_and_tick(1) == AgentStatus::moving);
    REQUIRE(edit_and_tick(wall) == AgentStatus::unreachable);
    REQUIRE(edit_and_tick(1) == AgentStatus::moving);
    scene.require_arrival(30);
}

TEST_CASE("Crowd: an agent leaves a new wall on the side of its goal") {
    Grid grid(11, 3);
    Crowd crowd(grid);
    const int goal_x = GENERATE(0, 10);
    const AgentId agent = crowd.add_agent({5, 1});
    crowd.set_goal(agent, {goal_x, 1});
    grid.fill({5, 0, 1, 3}, wall);
    for (int tick = 0; tick < 5; ++tick) crowd.move_agents();
    REQUIRE(crowd.get_position(agent) == Cell{goal_x, 1});
}

TEST_CASE("Crowd: only allow_blocked_start takes an agent out of a thick wall") {
    Grid grid(15, 15);
    const bool is_allowed = GENERATE(false, true);
    const int size = GENERATE(1, 3);
    Crowd crowd(grid, {.unit_size = size, .allow_blocked_start = is_allowed});
    const AgentId agent = crowd.add_agent({6, 6});
    grid.fill({4, 4, 7, 7}, wall);
    for (int tick = 0; tick < 10; ++tick) crowd.move_agents();
    REQUIRE(crowd.get_status(agent) == (is_allowed ? AgentStatus::arrived : AgentStatus::unreachable));
    REQUIRE((grid.at(crowd.get_position(agent)) != wall) == is_allowed);
}

TEST_CASE("Crowd: agents arrive within the smallest memory budget and a small expansion limit") {
    constexpr std::size_t agent_count = 20;
    const Grid grid = make_map(MapKind::rooms, 200, 200, 5);
    const ReferenceGraph oracle(grid);
    std::size_t growth[2] = {};
    for (const bool is_limited : {false, true}) {
        Crowd crowd(grid, {}, is_limited ? CrowdLimits{4480 * agent_count, 500} : CrowdLimits{});
        Random random(2);
        std::vector<AgentId> agents;
        Cell goal{};
        while (agents.size() < agent_count) {
            const Cell start{random.next_int(20), random.next_int(20)};
            goal = {180 + random.next_int(20), 180 + random.next_int(20)};
            if (!crowd.can_add_agent(start) || oracle.compute_costs_from(start)[oracle.get_index(goal)] == infinity)
                continue;
            crowd.set_goal(agents.emplace_back(crowd.add_agent(start)), goal);
        }
        // A goal in each tile allocates the arrays by cell, which are outside the budget.
        const AgentId last = agents.back();
        for (int i = 0; i < 25 * 25; ++i) crowd.set_goal(last, {i % 25 * 8, i / 25 * 8});
        crowd.set_goal(last, goal);
        const std::size_t initial_bytes = crowd.bytes_used();
        for (int tick = 0; tick < 700; ++tick) crowd.move_agents();
        for (const AgentId agent : agents) REQUIRE(crowd.get_status(agent) == AgentStatus::arrived);
        growth[is_limited ? 1 : 0] = crowd.bytes_used() - initial_bytes;
        if (is_limited)
            REQUIRE_THROWS_WITH(crowd.add_agent(pick_open_cell(grid, random)),
                                ContainsSubstring("max_route_bytes is 89600"));
    }
    constexpr std::size_t search_bytes = 40000;
    REQUIRE(growth[0] > 2 * 4480 * agent_count);
    REQUIRE(growth[1] <= 4480 * agent_count + search_bytes);
}

TEST_CASE("Crowd: memory follows the area that the agents use, not the map") {
    const int size = GENERATE(1, 3);
    Grid grid(2048, 2048);
    const WrappedMap map(grid, Wrap::both);
    Crowd crowd(map, {.unit_size = size});
    const AgentId agent = crowd.add_agent({2000, 2040});
    crowd.set_goal(agent, {50, 30});
    for (int tick = 0; tick < 110; ++tick) {
        grid.set({1000, tick}, wall);
        crowd.move_agents();
    }
    REQUIRE(crowd.get_position(agent) == Cell{50, 30});
    REQUIRE_FALSE(crowd.find_agent({1000, 1000}));
    REQUIRE(crowd.can_add_agent({1500, 1500}));
    REQUIRE_FALSE(crowd.can_add_agent({51 - size, 31 - size}));
    REQUIRE(crowd.bytes_used() < 2048 * 2048 / 2);
}

TEST_CASE("Crowd: it stays valid when any one allocation fails") {
    fail_each_allocation([](CountingResource& resource, const auto& run_with_failure) {
        MapSpec spec = make_map_spec(make_two_rooms(2, 3), MapType::wrapped);
        const WrappedMap map(spec.get_grid(), Wrap::x);
        std::optional<CheckedCrowd<WrappedMap>> checked;

        const auto play = [&] {
            if (!checked) checked.emplace(map, spec, UnitSpec{}, CrowdLimits{}, &resource);
            const std::size_t large_type = checked->add_unit_type({{.unit_size = 2}});
            for (int i = 0; i < 12; ++i) {
                if (!checked->add_agent({i % 3 * 2 + 4, i / 3 * 2, 0}, i < 3 ? large_type : 0)) continue;
                checked->set_goal(checked->agents.back(), {i < 3 ? 16 + 2 * i : 15, 7, 0});
            }
            for (int tick = 0; tick < 16; ++tick) {
                if (tick % 8 == 4 && spec.get_grid().set({tick, 9}, wall)) checked->update_oracle();
                checked->move_agents();
            }
        };
        if (!run_with_failure(play)) play();
        REQUIRE(checked->move_until_at_rest(500) < 500);
        REQUIRE(checked->crowd.get_agent_count() == checked->agents.size());
        REQUIRE(checked->crowd.bytes_used() == resource.byte_count);
    });
}

TEST_CASE("Crowd: misuse is rejected and changes nothing") {
    static_assert(!std::is_constructible_v<Crowd, Grid> && !std::is_move_constructible_v<Crowd>);
    static_assert(!std::is_constructible_v<Crowd, const LayeredMap&> &&
                  std::is_constructible_v<FloorCrowd, const LayeredMap&>);
    Grid grid = parse_grid("..#/...");
    Crowd crowd(grid);
    const AgentId removed = crowd.add_agent({0, 0});
    crowd.remove_agent(removed);
    const AgentId agent = crowd.add_agent({1, 1});
    const UnitTypeId large = crowd.add_unit_type({.unit_size = 2});

    REQUIRE_THROWS_WITH(crowd.add_agent({2, 0}),
                        "gridwend: start is (2, 0), but must be a position where the unit fits");
    REQUIRE_THROWS_WITH(crowd.add_agent({1, 1}), ContainsSubstring("free of other agents"));
    REQUIRE_THROWS_WITH(crowd.add_agent({0, 0}, large), ContainsSubstring("free of other agents"));
    REQUIRE_THROWS_WITH(crowd.add_agent({-1, 0}), ContainsSubstring("on the map"));
    REQUIRE_THROWS_WITH(crowd.add_agent({0, 0}, {7}), ContainsSubstring("unit type's index is 7"));
    REQUIRE_THROWS_WITH(crowd.set_goal(agent, {0, 2}), ContainsSubstring("goal is (0, 2)"));
    REQUIRE_THROWS_WITH(crowd.set_priority(agent, 256), ContainsSubstring("priority is 256"));
    REQUIRE_THROWS_WITH(crowd.add_unit_type({.max_cost = 5}), ContainsSubstring("max_cost is 5"));
    REQUIRE_THROWS_WITH(crowd.add_unit_type({.unit_size = 0}), ContainsSubstring("unit_size is 0"));
    REQUIRE_THROWS_WITH(Crowd(grid, {}, {.max_expansions_per_tick = 0}), ContainsSubstring("max_expansions_per_tick"));
    const HexMap hex_map(grid, HexLayout::odd_rows);
    REQUIRE_THROWS_WITH(Crowd(hex_map, {.unit_size = 2}), ContainsSubstring("on a hex map"));
    for (const AgentId invalid : {removed, AgentId{}, AgentId{5, 1}}) {
        REQUIRE_THROWS_WITH(crowd.get_position(invalid), ContainsSubstring("not removed"));
        REQUIRE_THROWS_AS(crowd.remove_agent(invalid), std::invalid_argument);
    }
    crowd.move_agents();
    REQUIRE(crowd.get_agent_count() == 1);
    REQUIRE(crowd.get_position(agent) == Cell{1, 1});

    grid = Grid(1, 1);
    REQUIRE_THROWS_WITH(crowd.move_agents(), ContainsSubstring("size"));
}

}  // namespace
}  // namespace crowd_test
