// Whole queries with eight neighbours: the library beside a textbook A*, Boost.Graph and libtcod.
#include <cstdint>
#include <memory>
#include <utility>

#ifdef WITH_BOOST
#include <boost/graph/astar_search.hpp>
#include <boost/graph/compressed_sparse_row_graph.hpp>
#endif
#ifdef WITH_LIBTCOD
#include <libtcod/path.h>
#endif

#include "support/harness.hpp"
#include "support/textbook.hpp"

namespace bench {
using namespace gridwend;

namespace {

void time_textbook(State& state, const Scene& scene) {
    TextbookAStar textbook(scene.grid);
    check_and_time(state, scene, Moves::eight, [&](const Query& q) { return textbook.find(q.start, q.goal); });
}

#ifdef WITH_BOOST
using Vertex = std::uint32_t;
using Graph = boost::compressed_sparse_row_graph<boost::directedS, boost::no_property, double, boost::no_property,
                                                 Vertex, std::size_t>;

Graph make_graph(const PlainMap& map) {
    std::vector<std::pair<Vertex, Vertex>> edges;
    std::vector<double> weights;
    for (Vertex from = 0; from < map.size(); ++from) {
        if (map.at(map.to_cell(from)) == wall) continue;
        map.for_each_successor(from, [&](std::size_t to, double cost) {
            edges.emplace_back(from, static_cast<Vertex>(to));
            weights.push_back(cost);
        });
    }
    return {boost::edges_are_sorted, edges.begin(), edges.end(), weights.begin(), static_cast<Vertex>(map.size())};
}

/// Boost.Graph stops a search only through an exception.
struct StopAtGoal : boost::default_astar_visitor {
    std::size_t goal = 0;

    void examine_vertex(Vertex vertex, const Graph& /*graph*/) const {
        if (vertex == goal) throw StopAtGoal();
    }
};

void time_boost(State& state, const Scene& scene) {
    const PlainMap map(scene.grid);
    const Graph graph = make_graph(map);
    std::vector<Vertex> parents(map.size());
    std::vector<double> g(map.size());
    std::vector<double> f(map.size());
    std::vector<boost::default_color_type> colours(map.size());
    state.SetLabel("same rules; a graph built beforehand; resets every vertex for each query");
    check_and_time(state, scene, Moves::eight, [&](const Query& query) {
        StopAtGoal stop;
        stop.goal = map.to_index(query.goal);
        try {
            boost::astar_search(
                graph, static_cast<Vertex>(map.to_index(query.start)),
                [&](Vertex vertex) { return map.get_heuristic(map.to_cell(vertex), query.goal); },
                boost::visitor(stop)
                    .predecessor_map(parents.data())
                    .distance_map(g.data())
                    .rank_map(f.data())
                    .color_map(colours.data())
                    .weight_map(boost::get(boost::edge_bundle, graph)));
        } catch (const StopAtGoal&) {
            return g[stop.goal];
        }
        return unreachable;
    });
}
#endif

#ifdef WITH_LIBTCOD
void time_libtcod(State& state, const Scene& scene) {
    PlainMap map(scene.grid);
    // libtcod has no corner rule, so the callback applies it. libtcod itself multiplies by the diagonal's length.
    const auto terrain_entered = [](int x, int y, int to_x, int to_y, void* data) {
        const auto& plain = *static_cast<const PlainMap*>(data);
        return plain.get_step_cost({x, y}, {to_x, to_y}) > 0 ? static_cast<float>(plain.at({to_x, to_y})) : 0.0F;
    };
    const std::unique_ptr<TCOD_Path, void (*)(TCOD_Path*)> path(
        TCOD_path_new_using_function(scene.grid.width(), scene.grid.height(), terrain_entered, &map,
                                     static_cast<float>(diagonal)),
        TCOD_path_delete);
    const auto get_cost = [&](const Query& query) {
        if (!TCOD_path_compute(path.get(), query.start.x, query.start.y, query.goal.x, query.goal.y)) {
            return unreachable;
        }
        double cost = 0;
        Cell from = query.start;
        for (Cell to = from; TCOD_path_walk(path.get(), &to.x, &to.y, false); from = to) {
            cost += map.get_step_cost(from, to);
        }
        return cost;
    };
    int suboptimal_count = 0;
    for (std::size_t i = 0; i < scene.queries.size(); ++i) {
        const double cost = get_cost(scene.queries[i]);
        const double optimal_cost = scene.get_costs(Moves::eight)[i];
        if (is_same_cost(cost, optimal_cost)) continue;
        if (!expect(state, cost > optimal_cost && cost < unreachable, "libtcod gave no legal path")) return;
        ++suboptimal_count;
    }
    state.SetLabel("float costs; Euclidean heuristic; corner rule by callback; " + std::to_string(suboptimal_count) +
                   " of " + std::to_string(scene.queries.size()) + " paths suboptimal");
    time_queries(state, scene.queries, get_cost);
}
#endif

void add_paths(const std::vector<SceneSource>& maps) {
    for (const SceneSource& map : maps) {
        add_both_engines("paths", map, "gridwend_", Moves::eight);
        add_benchmark("paths", map, "textbook", time_textbook);
#ifdef WITH_BOOST
        add_benchmark("paths", map, "boost", time_boost);
#endif
#ifdef WITH_LIBTCOD
        // It searches its whole heap to improve one node, which on larger maps would take the run past minutes.
        if (map.cell_count <= 512 * 512) add_benchmark("paths", map, "libtcod", time_libtcod);
#endif
    }
}

const Registration paths_registration(add_paths, {64, 256, 1024, 2048});

}  // namespace
}  // namespace bench
