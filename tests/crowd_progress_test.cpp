// Crowd: agents reach their goals past each other, and groups come to rest.
#include <gridwend/crowd.hpp>

#include "support/crowd_scene.hpp"

namespace crowd_progress_test {
namespace {

using namespace gridwend;
using namespace support;

TEST_CASE("Crowd: two groups pass each other in a doorway or a corridor") {
    const Moves moves = GENERATE(Moves::four, Moves::eight, Moves::eight_squeeze);
    const int length = GENERATE(1, 10);
    const int width = GENERATE(1, 2);
    CAPTURE(moves, length, width);
    CrowdScene scene(make_two_rooms(length, width), moves);
    for (int i = 0; i < 30; ++i) {
        const Cell left{i % 3 * 2 + 1, i / 3 + 2};
        const Cell right{scene.grid.width() - 1 - left.x, left.y};
        scene.add_agent(left, right);
        scene.add_agent(right, left);
    }
    scene.require_arrival(1000);
}

TEST_CASE("Crowd: two groups of mixed sizes pass each other in a corridor") {
    const Moves moves = GENERATE(Moves::four, Moves::eight);
    const int length = GENERATE(1, 8);
    const int width = GENERATE(3, 4);
    CAPTURE(moves, length, width);
    CrowdScene scene(make_two_rooms(length, width), moves);
    for (int i = 0; i < 12; ++i) {
        const Cell left{i % 3 * 3, i / 3 * 4};
        const Cell right{scene.grid.width() - 3 - left.x, left.y};
        scene.add_agent(left, right, static_cast<std::size_t>(1 + i % 3));
        scene.add_agent(right, left, static_cast<std::size_t>(1 + (i / 2) % 3));
    }
    scene.require_passage(1000);
}

TEST_CASE("Crowd: agents reverse their order in a dead end") {
    const int count = GENERATE(2, 3, 4, 5, 6);
    CrowdScene scene(parse_grid("....######/........../....######/....######"));
    for (int i = 0; i < count; ++i) scene.add_agent({9 - i, 1}, Cell{10 - count + i, 1});
    scene.require_arrival(200);
}

TEST_CASE("Crowd: two agents exchange places by a side passage") {
    CrowdScene scene(parse_grid("........./##.######"));
    scene.add_agent({0, 0}, Cell{8, 0});
    scene.add_agent({8, 0}, Cell{0, 0});
    scene.require_arrival(100);
}

TEST_CASE("Crowd: a large agent reaches the back of a dead end that idle agents fill") {
    const std::size_t idle_size = GENERATE(1U, 2U, 3U);
    CrowdScene scene(
        parse_grid("........#########/........#########/........#########/................./................./"
                   "................./........#########/........#########/........#########"));
    const AgentId large = scene.add_agent({0, 3}, Cell{14, 3}, 3);
    scene.add_agent({10, idle_size == 1 ? 4 : 3}, {}, idle_size);
    scene.require_position(large, {14, 3}, 300);
}

TEST_CASE("Crowd: idle agents step aside and return") {
    const std::size_t size = GENERATE(1U, 2U, 3U);
    const Moves moves = GENERATE(Moves::four, Moves::eight);
    CAPTURE(size, moves);
    CrowdScene scene(make_two_rooms(3, static_cast<int>(size)), moves);
    const Cell homes[] = {{13, 6}, {11, 7}, {8, 7}, {16, 6}, {17, 7}};
    for (const Cell home : homes) scene.crowd.set_priority(scene.add_agent(home), 9);
    scene.add_agent({1, 6}, Cell{23, 6}, size);
    scene.require_arrival(150);
    for (std::size_t i = 0; i < std::size(homes); ++i) REQUIRE(to_cell(scene.checked.agents[i].position) == homes[i]);
}

TEST_CASE("Crowd: agents exchange their order in a corridor, and then stay on their goals") {
    // Each goal is beyond the other agents, and the only side passage is far away.
    const int count = GENERATE(2, 3, 4);
    CrowdScene scene(
        parse_grid("............................../#####.########################/#####.########################"));
    for (int i = 0; i < count; ++i) scene.add_agent({16 + 2 * i, 0}, Cell{23 - 2 * i, 0});
    scene.require_arrival(600);
}

TEST_CASE("Crowd: an agent reaches the end of a branched dead end that idle agents fill") {
    CrowdScene scene(parse_grid(".....#####.##/............./.....#####.##/.....########"));
    for (const Cell home : {Cell{10, 0}, {10, 1}, {10, 2}, {11, 1}, {9, 1}, {8, 1}, {7, 1}}) scene.add_agent(home);
    const AgentId walker = scene.add_agent({0, 0}, Cell{12, 1});
    scene.require_position(walker, {12, 1}, 200);
}

TEST_CASE("Crowd: an agent passes an idle one that plugs a corridor, which then returns") {
    const std::size_t size = GENERATE(1U, 2U, 3U);
    const Moves moves = GENERATE(Moves::four, Moves::eight);
    CAPTURE(size, moves);
    Grid grid(50, 6);
    grid.fill({0, 3, 50, 3}, wall);
    grid.fill({6, 3, 3, 3}, 1);
    CrowdScene scene(grid, moves);
    scene.add_agent({30, 0}, Cell{30, 0}, 3);
    scene.add_agent({20, 0}, Cell{40, 0}, size);
    scene.require_arrival(600);
}

TEST_CASE("Crowd: agents with distinct goals all come to rest on them") {
    const auto [kind, max_size, count] = GENERATE(table<MapKind, int, std::size_t>(
        {{MapKind::maze, 1, 15}, {MapKind::maze, 1, 40}, {MapKind::noise, 1, 200}, {MapKind::caves, 3, 40}}));
    const std::uint64_t seed = GENERATE(0U, 1U, 2U);
    CAPTURE(to_string(kind), max_size, count, seed);
    const Grid grid = make_map(kind, 32, 32, seed);
    CrowdScene scene(grid, seed == 1 ? Moves::eight : Moves::four);
    CrowdScene goals(grid);  // Its agents stand on the goals, which therefore do not overlap.
    Random random(seed);
    while (scene.checked.agents.size() < count) {
        const auto type = static_cast<std::size_t>(random.next_int(max_size));
        const ReferenceGraph& graph = scene.checked.get_graph(type);
        const Node start = graph.pick_traversable_node(random);
        const Node goal = graph.pick_traversable_node(random);
        if (graph.compute_costs_from(start)[graph.get_index(goal)] != infinity && goals.checked.add_agent(goal, type) &&
            scene.checked.add_agent(start, type))
            scene.checked.set_goal(scene.checked.agents.back(), goal);
    }
    scene.require_arrival(3000);
}

TEST_CASE("Crowd: agents cross a doorway against an endless stream") {
    CrowdScene scene(make_two_rooms(1, 1));
    const AgentId walker = scene.add_agent({24, 0}, Cell{0, 0});
    scene.require_position(walker, {0, 0}, 150, [&] {
        scene.remove_agents([&](const auto& agent) { return agent.id != walker && agent.position.x > 18; });
        if (scene.checked.add_agent({10, 6, 0})) scene.checked.set_goal(scene.checked.agents.back(), {24, 14, 0});
    });
}

TEST_CASE("Crowd: no agent starves while goals keep changing") {
    const auto [kind, max_size] = GENERATE(table<MapKind, int>({{MapKind::rooms, 1},
                                                                {MapKind::noise, 1},
                                                                {MapKind::checkerboard, 1},
                                                                {MapKind::caves, 1},
                                                                {MapKind::rooms, 3},
                                                                {MapKind::diagonal_walls, 3},
                                                                {MapKind::open, 3}}));
    CAPTURE(to_string(kind), max_size);
    CrowdScene scene(make_map(kind, 32, 32, 7), max_size == 1 ? Moves::four : Moves::eight);
    Random random(1);
    while (scene.checked.agents.size() < 60)
        scene.checked.add_agent(pick_node(scene.spec, random), static_cast<std::size_t>(random.next_int(max_size)));
    std::vector<int> departure_ticks(60);
    for (int tick = 0; tick < 800; ++tick) {
        for (auto& agent : scene.checked.agents) {
            const AgentStatus status = scene.checked.get_status(agent);
            if (status == AgentStatus::arrived || status == AgentStatus::unreachable) {
                scene.checked.set_goal(agent, scene.checked.get_graph(agent.type).pick_traversable_node(random));
                departure_ticks[agent.id.index] = tick;
            }
        }
        scene.checked.move_agents();
    }
    REQUIRE(std::ranges::min(departure_ticks) > 300);
}

TEST_CASE("Crowd: the agent of higher priority takes a corridor first") {
    const bool is_left_first = GENERATE(true, false);
    CrowdScene scene(make_two_rooms(10, 1));
    const AgentId left = scene.add_agent({11, 6}, Cell{25, 6});
    const AgentId right = scene.add_agent({22, 6}, Cell{8, 6});
    scene.crowd.set_priority(is_left_first ? left : right, 1);
    for (int tick = 0; tick < 14; ++tick) scene.checked.move_agents();
    REQUIRE(scene.crowd.get_status(is_left_first ? left : right) == AgentStatus::arrived);
    scene.require_arrival(60);
}

TEST_CASE("Crowd: agents go around a pinned agent, or wait behind it") {
    CrowdScene scene(parse_grid(".....#...../.........../.....#...../.....#...../..........."));
    const AgentId guard = scene.add_agent({5, 1});
    const AgentId second_guard = scene.add_agent({5, 4});
    const AgentId walker = scene.add_agent({0, 1}, Cell{10, 1});
    scene.checked.move_agents();
    for (const std::size_t i : {0U, 1U})
        scene.crowd.set_pinned(scene.checked.agents[i].id, scene.checked.agents[i].is_pinned = true);
    REQUIRE(scene.checked.move_until_at_rest(20) == 20);
    REQUIRE(scene.crowd.get_status(walker) == AgentStatus::waiting);

    scene.crowd.set_pinned(second_guard, scene.checked.agents[1].is_pinned = false);
    scene.require_arrival(30);

    scene.crowd.set_goal(walker, scene.crowd.get_position(guard));
    REQUIRE(scene.checked.move_until_at_rest(30) < 30);
    REQUIRE(scene.grid.get_distance(scene.crowd.get_position(walker), {5, 1}) == 1);
}

TEST_CASE("Crowd: a pinned agent with a goal does not displace its neighbours") {
    CrowdScene scene(Grid(12, 12));
    const AgentId pinned = scene.add_agent({5, 5}, Cell{11, 5});
    const AgentId idle = scene.add_agent({5, 6});
    scene.crowd.set_pinned(pinned, true);
    for (int tick = 0; tick < 50; ++tick) {
        scene.checked.move_agents();
        REQUIRE(scene.crowd.get_position(idle) == Cell{5, 6});
    }
    scene.crowd.set_pinned(pinned, false);
    scene.require_arrival(10);
}

TEST_CASE("Crowd: a group settles around its goal and stops") {
    const Moves moves = GENERATE(Moves::four, Moves::eight);
    const int max_size = GENERATE(1, 3);
    const int count = GENERATE(5, 80);
    CAPTURE(moves, max_size, count);
    CrowdScene scene(Grid(70, 50), moves);
    const Node goal{50, 25, 0};
    Random random(3);
    int area = 0;
    while (std::ssize(scene.checked.agents) < count) {
        const int size = 1 + random.next_int(max_size);
        if (!scene.checked.add_agent({random.next_int(25), random.next_int(47), 0}, static_cast<std::size_t>(size - 1)))
            continue;
        scene.checked.set_goal(scene.checked.agents.back(), goal);
        area += size * size;
    }
    REQUIRE(scene.checked.move_until_at_rest(300) < 300);
    for (int tick = 0; tick < 20; ++tick) scene.checked.move_agents();
    const auto settled_agents = scene.checked.agents;
    for (int tick = 0; tick < 20; ++tick) scene.checked.move_agents();
    for (std::size_t i = 0; i < settled_agents.size(); ++i) {
        const auto& agent = scene.checked.agents[i];
        REQUIRE(agent.position == settled_agents[i].position);
        REQUIRE(scene.checked.get_status(agent) == AgentStatus::arrived);
        // A disc of the same area has a radius of 0.56 times the square root.
        REQUIRE(scene.checked.get_graph(agent.type).get_footprint_distance(agent.position, goal) <=
                std::sqrt(area) + 1);
    }
}

TEST_CASE("Crowd: agents come to rest although their goals overlap") {
    for (std::uint64_t seed = 0; seed < 12; ++seed) {
        CAPTURE(seed);
        Random random(seed);
        CrowdScene scene(make_two_rooms(2, 3), seed % 2 == 0 ? Moves::four : Moves::eight);
        Node goal{18, 7, 0};
        while (scene.checked.agents.size() < 15) {
            const Node start = pick_node(scene.spec, random);
            if (!scene.checked.add_agent(start, static_cast<std::size_t>(random.next_int(3)))) continue;
            if (random.next_bool(0.5)) goal = {15 + random.next_int(8), 3 + random.next_int(8), 0};
            scene.checked.set_goal(scene.checked.agents.back(), goal);
        }
        REQUIRE(scene.checked.move_until_at_rest(500) < 500);
    }
}

TEST_CASE("Crowd: the next agent of a group takes a vacated goal") {
    CrowdScene scene(Grid(9, 9));
    for (int y = 0; y < 4; ++y) scene.add_agent({0, y}, Cell{6, 4});
    for (int count = 4; count > 0; --count) {
        REQUIRE(scene.checked.move_until_at_rest(40) < 40);
        const AgentId first = scene.crowd.find_agent({6, 4}).value();
        scene.remove_agents([&](const auto& agent) { return agent.id == first; });
    }
}

}  // namespace
}  // namespace crowd_progress_test
