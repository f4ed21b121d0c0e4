// Draws the options and queries, and runs the checks that need more than one call.
#include "query_trial.hpp"

#include <algorithm>
#include <utility>

namespace support {
using gridwend::Engine;
using gridwend::Heuristic;
using gridwend::Options;
using gridwend::Outcome;

UnitSpec make_random_query_unit(Random& random, const MapSpec& map) {
    UnitSpec unit = make_random_unit_spec(random, map);
    Options& options = unit.options;
    options.engine = random.pick({Engine::automatic, Engine::astar, Engine::jump, Engine::jump});
    if (random.next_bool(0.12))
        options.heuristic = map.has_hex_floor() ? Heuristic::zero : static_cast<Heuristic>(random.next_int(6));
    if (random.next_bool(0.12)) options.heuristic_weight = random.pick({0.0, 0.5, 1.5, 4.0});
    if (random.next_bool(0.3)) {
        options.goal_radius = random.pick({0.5, 1.0, 1.5, 2.0, 3.7, 9.0});
        options.requires_line_of_sight = random.next_bool(0.3);
    }
    // The fraction differs from any sum of steps, so that the oracle's rounding cannot decide a case.
    if (random.next_bool(0.2)) options.max_cost = random.next_int(60) + 0.123456;
    if (random.next_bool(0.12)) options.max_expansions = static_cast<std::size_t>(random.next_int(80));
    options.allow_partial = random.next_bool(0.33);
    options.allow_blocked_start = random.next_bool(0.15);
    return unit;
}

Query make_random_query(Random& random, const ReferenceGraph& graph) {
    const auto pick = [&](double uniform_probability) {
        return random.next_bool(uniform_probability) ? pick_node(graph.get_map(), random)
                                                     : graph.pick_traversable_node(random);
    };
    Query query{pick(graph.get_unit().options.allow_blocked_start ? 1 : 0), {}};
    query.goals.resize(random.next_bool(0.25) ? random.pick({2U, 2U, 3U, 12U, 90U}) : 1);
    for (Node& goal : query.goals) goal = pick(0.25);
    if (query.goals.size() > 1 && random.next_bool(0.1)) query.goals[0].x = -1;
    return query;
}

QueryTrial::QueryTrial(MapSpec map, Random& random) : map_(std::move(map)), random_(random) {}

void QueryTrial::edit_map() { apply_random_edit(map_, random_); }

std::string QueryTrial::check_queries() {
    const ReferenceGraph graph(map_, make_random_query_unit(random_, map_));
    std::string violation;
    for (int i = 0; i < 3 && violation.empty(); ++i) {
        const Query query = make_random_query(random_, graph);
        const QueryResult result = runner_.find(query, graph.get_unit());
        violation = find_violation(graph, query, result);
        if (!violation.empty()) break;
        violation = check_slices(graph, query, result);
        if (violation.empty()) violation = check_interrupted_search(graph, query, result);
        if (!violation.empty()) violation += '\n' + describe_query(graph, query, result);
    }
    return violation;
}

std::string QueryTrial::check_slices(const ReferenceGraph& graph, const Query& query, const QueryResult& expected) {
    const auto work = random_.pick<std::size_t>({1, 3, 50});
    Outcome outcome = runner_.start(query, graph.get_unit());
    while (outcome == Outcome::searching) {
        const std::size_t previous_count = runner_.get_sliced_result().expansion_count;
        outcome = runner_.advance(work);
        if (runner_.get_sliced_result().expansion_count > previous_count + work) return "a slice exceeded its work";
    }
    const QueryResult sliced = runner_.get_sliced_result();
    if (outcome == expected.outcome && sliced.nodes == expected.nodes && sliced.cost == expected.cost) return "";
    return "slices of " + std::to_string(work) + " changed the result to " + to_string(outcome) + ", cost " +
           std::to_string(sliced.cost);
}

std::string QueryTrial::check_interrupted_search(const ReferenceGraph& graph, const Query& query,
                                                 const QueryResult& result) {
    const Options& options = graph.get_unit().options;
    if (result.outcome != Outcome::partial || result.expansion_count != options.max_expansions ||
        !graph.is_traversable(query.start))
        return "";
    const auto get_distance = [&](Node node) { return get_goal_distance(graph, node, query.goals); };
    const double distance = get_distance(result.nodes.back());

    UnitSpec smaller_budget = graph.get_unit();
    smaller_budget.options.max_expansions /= 2;
    const QueryResult earlier = runner_.find(query, smaller_budget);
    // A larger budget may widen the goal region, and jump point search then takes more single steps beside a seam.
    const bool may_end_further = result.engine == Engine::jump && map_.get_floor(query.start.floor).wrap.has_value();
    if (earlier.nodes.empty() || (!may_end_further && get_distance(earlier.nodes.back()) < distance))
        return "half of max_expansions ends nearer to the goal";

    if (options.engine != Engine::astar || query.goals.size() != 1) return "";
    std::vector<Node> closed_nodes;
    const QueryResult traced = runner_.trace(query, graph.get_unit(), closed_nodes);
    if (traced.nodes != result.nodes) return "trace changed the path";
    double min_distance = get_distance(query.start);
    for (const Node node : closed_nodes) min_distance = std::min(min_distance, get_distance(node));
    return distance == min_distance ? "" : "the end is not the nearest closed node";
}

std::string QueryTrial::check_edited_search() {
    const UnitSpec unit = make_random_query_unit(random_, map_);
    const Query query = make_random_query(random_, ReferenceGraph(map_, unit));
    const auto work = random_.pick<std::size_t>({2, 20, 100});
    Outcome outcome = runner_.start(query, unit);
    for (int edit_count = 0; outcome == Outcome::searching; outcome = runner_.advance(work)) {
        if (edit_count < 3 && random_.next_bool(0.5)) {
            edit_map();
            ++edit_count;
        }
    }
    const QueryResult result = runner_.get_sliced_result();
    if (outcome == Outcome::grid_changed) return result.nodes.empty() ? "" : "grid_changed with a path";
    return find_violation(ReferenceGraph(map_, unit), query, result);
}

}  // namespace support
