// The public AStar on a game's own spaces, and what an observer of a search sees.
#include <algorithm>
#include <set>
#include <unordered_map>
#include <vector>

#include <gridwend/gridwend.hpp>

#include "support/catch.hpp"
#include "support/number_line.hpp"
#include "support/reference_graph.hpp"

using namespace gridwend;
using namespace support;

namespace {

/// A directed graph as an adjacency matrix. Some edges cost 0, and most are forbidden.
struct RandomGraph {
    using Node = std::size_t;

    std::vector<std::vector<double>> costs;

    RandomGraph(std::size_t node_count, Random& random) : costs(node_count, std::vector<double>(node_count)) {
        for (std::vector<double>& row : costs) {
            for (double& cost : row) cost = random.next_bool(0.08) ? random.next_int(80) / 4.0 : forbidden;
        }
    }

    template <class Step>
    void successors(Node node, const Step& step) const {
        for (Node next = 0; next < costs.size(); ++next) step(next, costs[node][next]);
    }

    std::vector<double> compute_costs_to(Node goal) const {
        AdjacencyList reversed_edges(costs.size());
        for (Node from = 0; from < costs.size(); ++from) {
            for (Node to = 0; to < costs.size(); ++to) {
                if (costs[from][to] != forbidden) reversed_edges[to].push_back({from, costs[from][to]});
            }
        }
        std::vector<double> initial_costs(costs.size(), infinity);
        initial_costs[goal] = 0;
        return run_dijkstra(reversed_edges, initial_costs);
    }
};

/// Checks the events against the invariants of A*, and returns the number of `closed` events.
template <class SearchNode, class StepCost>
std::size_t check_events(ListView<SearchEvent<SearchNode>> events, SearchNode start, const StepCost& get_step_cost) {
    std::unordered_map<SearchNode, SearchEvent<SearchNode>> latest;
    std::size_t closed_count = 0;
    for (const SearchEvent<SearchNode>& event : events) {
        const auto previous = latest.find(event.node);
        REQUIRE((event.change == NodeChange::opened) == (previous == latest.end()));
        REQUIRE(is_same_cost(event.f, event.g + event.h));
        if (event.change == NodeChange::closed) {
            REQUIRE((previous->second.change != NodeChange::closed && event.g == previous->second.g));
            ++closed_count;
        } else if (event.parent) {
            REQUIRE(is_same_cost(event.g, latest.at(*event.parent).g + get_step_cost(*event.parent, event.node)));
            REQUIRE((event.change == NodeChange::opened || event.g < previous->second.g));
        } else {
            REQUIRE((event.node == start && event.g == 0));
        }
        latest.insert_or_assign(event.node, event);
    }
    return closed_count;
}

}  // namespace

TEST_CASE("an inconsistent heuristic that is admissible gives cheapest paths, whole or in slices") {
    std::size_t reexpansion_count = 0;
    for (std::uint64_t seed = 0; seed < 400; ++seed) {
        CAPTURE(seed);
        Random random(seed);
        const RandomGraph graph(40, random);
        const std::vector<double> costs = graph.compute_costs_to(0);
        std::vector<double> h_values = costs;
        for (double& h : h_values) h = random.next_bool(0.5) ? 0 : std::min(h, 1e6);
        const auto heuristic = [&](std::size_t node, std::size_t /*goal*/) { return h_values[node]; };
        AStar search(graph, heuristic, BasicRecorder<std::size_t>());
        const auto get_edge_cost = [&](std::size_t from, std::size_t to) { return graph.costs[from][to]; };

        for (std::size_t start = 0; start < 4; ++start) {
            BasicPath<std::size_t> path;
            REQUIRE(search.find(start, 0, path) == (costs[start] == infinity ? Outcome::no_path : Outcome::found));
            double path_cost = 0;
            for (std::size_t i = 1; i < path.size(); ++i) path_cost += get_edge_cost(path[i - 1], path[i]);
            if (path) REQUIRE((path.cost() == costs[start] && path_cost == costs[start] && path.front() == start));
            REQUIRE(check_events(search.observer().events(), start, get_edge_cost) == search.expansions());
            reexpansion_count += search.expansions() - search.observer().closed().size();

            BasicPath<std::size_t> sliced;
            search.start(start, 0);
            for (std::size_t work = 2; search.advance(2, sliced) == Outcome::searching; work += 2)
                REQUIRE((search.expansions() == work && sliced.empty()));
            REQUIRE((sliced.outcome() == path.outcome() && std::ranges::equal(sliced, path)));
        }
    }
    CHECK(reexpansion_count > 0);
}

TEST_CASE("a budget ends the search of an unbounded world") {
    const NumberLine line;
    AStar search(line);
    BasicPath<int> path;
    CHECK(search.find(3, -7, path, {10}) == Outcome::found);
    CHECK(path.size() == 11);
    CHECK(search.find(3, -7, path, {9.99}) == Outcome::over_budget);
    CHECK(path.empty());
    CHECK(search.find(0, 1'000'000, path, {infinity, 5000}) == Outcome::over_budget);
    CHECK(search.expansions() == 5000);
    search.start(0, 1'000'000, {infinity, 10});
    CHECK(search.advance(6, path) == Outcome::searching);
    CHECK(search.advance(6, path) == Outcome::over_budget);
    CHECK(search.expansions() == 10);
}

TEST_CASE("a trace reports every event of the search that found the path") {
    Pathfinder finder;
    Recorder recorder;
    for (std::uint64_t seed = 0; seed < 200; ++seed) {
        CAPTURE(seed);
        Random random(seed);
        const Grid grid = make_random_map(random, 30);
        const Moves moves = all_moves[seed % 4];
        const ReferenceGraph oracle(grid, {moves});
        const Cell start = pick_open_cell(grid, random);
        const Cell goal = pick_open_cell(grid, random);
        const std::vector<double> costs = oracle.compute_costs_from(start);
        Path path;
        finder.trace(grid, start, goal, path, recorder, {moves});
        REQUIRE(oracle.is_optimal_path(path, start, goal, costs[oracle.get_index(goal)]));
        REQUIRE(std::ranges::equal(path, find_path(grid, start, goal, {moves, Engine::astar})));
        REQUIRE(finder.stats().engine == Engine::astar);
        const auto get_step_cost = [&](Cell from, Cell to) { return oracle.get_step_cost(to_node(from), to_node(to)); };
        REQUIRE(check_events(recorder.events(), start, get_step_cost) == finder.stats().expansions);
    }
}

TEST_CASE("a trace accepts NoObserver") {
    Path path;
    CHECK(Pathfinder().trace(Grid(4, 1), {1, 0}, {3, 0}, path, NoObserver{}) == Outcome::found);
}

TEST_CASE("a recorder gives the open and closed sets at any step") {
    Recorder recorder;
    Path path;
    Pathfinder().trace(Grid(4, 1), {1, 0}, {3, 0}, path, recorder, {Moves::four});
    const auto get_columns = [](const std::vector<Recorder::Event>& events) {
        std::set<int> xs;
        for (const Recorder::Event& event : events) xs.insert(event.node.x);
        return xs;
    };
    CHECK(recorder.open(0).empty());
    CHECK(get_columns(recorder.open(1)) == std::set<int>{1});
    CHECK(get_columns(recorder.open(4)) == std::set<int>{0, 2});
    CHECK(get_columns(recorder.closed(4)) == std::set<int>{1});
    CHECK(get_columns(recorder.open()) == std::set<int>{0});
    CHECK(get_columns(recorder.closed()) == std::set<int>{1, 2, 3});
    CHECK(to_string(recorder.events()[0].change) == std::string("opened"));
    CHECK(to_string(recorder.events()[1].change) == std::string("closed"));
}

TEST_CASE("each heuristic has its documented value") {
    const double octile = 1 + 3 * std::sqrt(2.0);
    const std::array<double, 6> expected_h = {octile, 7, octile, 5, 4, 0};
    Recorder recorder;
    Path path;
    for (std::size_t i = 0; i < expected_h.size(); ++i) {
        for (const double weight : {1.0, 2.5}) {
            const Options options = {.heuristic = static_cast<Heuristic>(i), .heuristic_weight = weight};
            Pathfinder().trace(Grid(5, 4, 3), {0, 0}, {4, 3}, path, recorder, options);
            CHECK(recorder.events()[0].h == Approx(3 * weight * expected_h[i]));
        }
    }
}
