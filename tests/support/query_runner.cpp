// Dispatches each call to the library's overload for the map type.
#include "query_runner.hpp"

#include <gridwend/pathfinder.hpp>

#include "map_instance.hpp"

namespace support {
using gridwend::BasicPath;
using gridwend::Outcome;

struct QueryRunner::State {
    explicit State(const MapSpec& spec) : instance(spec), is_layered(spec.is_layered) {}

    /// Calls `function(map, start, goals)` or `function(map, start, goals, rule)`, with the map's own node type.
    template <class Function>
    auto dispatch(const Query& query, const UnitSpec& unit, const Function& function) const {
        return instance.visit([&](const auto& map) {
            std::vector<NodeOf<decltype(map)>> goals;
            for (const Node goal : query.goals) goals.push_back(to_map_node(map, goal));
            if (unit.rule) return function(map, to_map_node(map, query.start), goals, RuleAdapter{&unit.rule});
            return function(map, to_map_node(map, query.start), goals);
        });
    }

    template <class MapNode>
    QueryResult make_result(const BasicPath<MapNode>& path) const {
        return {path.outcome(),       to_nodes(path), path.cost(), path.goal_index(), finder.stats().expansions,
                finder.stats().engine};
    }

    MapInstance instance;
    bool is_layered;
    gridwend::Pathfinder finder;
};

namespace {

struct ClosedNodeCollector {
    std::vector<Node>* closed_nodes;

    template <class MapNode>
    void operator()(const gridwend::SearchEvent<MapNode>& event) const {
        if (event.change == gridwend::NodeChange::closed) closed_nodes->push_back(to_node(event.node));
    }
};

}  // namespace

QueryRunner::QueryRunner(const MapSpec& map) : state_(std::make_unique<State>(map)) {}

QueryRunner::~QueryRunner() = default;

QueryResult QueryRunner::find(const Query& query, const UnitSpec& unit) {
    return state_->dispatch(query, unit, [&](const auto& map, auto start, const auto& goals, auto... rule) {
        BasicPath<decltype(start)> path;
        if (goals.size() == 1) {
            state_->finder.find(map, start, goals[0], path, unit.options, rule...);
        } else {
            state_->finder.find_nearest(map, start, goals, path, unit.options, rule...);
        }
        return state_->make_result(path);
    });
}

Outcome QueryRunner::start(const Query& query, const UnitSpec& unit) {
    return state_->dispatch(query, unit, [&](const auto& map, auto start, const auto& goals, auto... rule) {
        if (goals.size() == 1) return state_->finder.start(map, start, goals[0], unit.options, rule...);
        return state_->finder.start_nearest(map, start, goals, unit.options, rule...);
    });
}

Outcome QueryRunner::advance(std::size_t work) { return state_->finder.advance(work); }

QueryResult QueryRunner::get_sliced_result() const {
    return state_->is_layered ? state_->make_result(state_->finder.floor_path())
                              : state_->make_result(state_->finder.path());
}

QueryResult QueryRunner::trace(const Query& query, const UnitSpec& unit, std::vector<Node>& closed_nodes) {
    return state_->dispatch(query, unit, [&](const auto& map, auto start, const auto& goals, auto... rule) {
        BasicPath<decltype(start)> path;
        ClosedNodeCollector collector{&closed_nodes};
        state_->finder.trace(map, start, goals.at(0), path, collector, unit.options, rule...);
        return state_->make_result(path);
    });
}

std::vector<Node> QueryRunner::get_neighbors(Node node, const gridwend::Options& options) const {
    return state_->instance.visit(
        [&](const auto& map) { return to_nodes(map.get_neighbors(to_map_node(map, node), options)); });
}

double QueryRunner::get_distance(Node a, Node b) const {
    return state_->instance.visit(
        [&](const auto& map) { return map.get_distance(to_map_node(map, a), to_map_node(map, b)); });
}

std::size_t QueryRunner::get_bytes_used() const { return state_->finder.bytes_used(); }

QueryResult run_query(const MapSpec& map, const Query& query, const UnitSpec& unit) {
    return QueryRunner(map).find(query, unit);
}

}  // namespace support
