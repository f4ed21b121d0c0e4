// Computes what the documentation allows a query to return, and compares a result with it.
#include "query_checker.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <queue>
#include <sstream>
#include <tuple>
#include <utility>

namespace support {
using gridwend::Engine;
using gridwend::Heuristic;
using gridwend::Moves;
using gridwend::Options;
using gridwend::Outcome;

namespace {

/// The factor by which the heuristic and its weight may exceed the true cost.
double get_suboptimality_bound(const Options& options) {
    const double diagonal_estimate = options.heuristic == Heuristic::manhattan   ? 2
                                     : options.heuristic == Heuristic::euclidean ? std::sqrt(2.0)
                                                                                 : 0;
    const double diagonal_cost = options.moves == Moves::four ? 2 : options.diagonal_cost;
    return std::max(1.0, options.heuristic_weight * std::max(1.0, diagonal_estimate / diagonal_cost));
}

bool is_at_most(double cost, double limit) { return cost <= limit || is_same_cost(cost, limit); }

/// A traversable node that a path from the start reaches first, after `blocked_count` blocked nodes.
struct Exit {
    std::size_t blocked_count;
    double cost;
    std::size_t index;

    auto operator<=>(const Exit&) const = default;
};

/// Dijkstra on (blocked_count, cost) through the blocked nodes. The exits come out in that order.
std::vector<Exit> find_exits(const ReferenceGraph& graph, Node start) {
    std::vector<Exit> exits;
    std::vector<bool> is_closed(graph.get_node_count());
    std::priority_queue<Exit, std::vector<Exit>, std::greater<>> open_set;
    for (open_set.push({0, 0, graph.get_index(start)}); !open_set.empty();) {
        const Exit top = open_set.top();
        open_set.pop();
        if (is_closed[top.index]) continue;
        is_closed[top.index] = true;
        if (graph.is_traversable(graph.get_node(top.index))) {
            exits.push_back(top);
            continue;
        }
        for (const ReferenceEdge& edge : graph.get_edges(top.index))
            open_set.push({top.blocked_count + 1, top.cost + edge.cost, edge.node});
    }
    return exits;
}

class QueryChecker {
public:
    QueryChecker(const ReferenceGraph& graph, const Query& query, const QueryResult& result)
        : graph_(graph), options_(graph.get_unit().options), query_(query), result_(result) {
        for (const Node goal : query.goals) {
            if (graph.get_map().contains(goal)) goals_.push_back(goal);
        }
    }

    std::string find_violation() {
        const bool has_path = result_.outcome == Outcome::found || result_.outcome == Outcome::partial;
        if (result_.nodes.empty() == has_path) return "the outcome does not match the node count";
        if (!has_path && result_.cost != infinity) return "a failed path has a finite cost";
        if (result_.expansion_count > options_.max_expansions) return "more expansions than max_expansions";
        if (!graph_.get_map().contains(query_.start) || (goals_.empty() && !query_.goals.empty()))
            return expect_outcome(Outcome::outside_grid);
        if (!graph_.is_traversable(query_.start) && !options_.allow_blocked_start)
            return expect_outcome(Outcome::blocked_start);

        mark_goal_region();
        const std::vector<Exit> exits = find_exits(graph_, query_.start);
        if (exits.empty()) {
            if (result_.outcome == Outcome::blocked_goal && !has_node_within_radius_) return "";
            const bool is_excused = is_budget_exhausted() && (result_.outcome == Outcome::over_budget ||
                                                              result_.nodes == std::vector{query_.start});
            if (result_.outcome == Outcome::blocked_goal && !has_node_within_radius_) return "";
            return is_excused ? "" : expect_outcome(Outcome::blocked_start);
        }
        compute_costs(exits);
        if (!has_path) return has_ambiguous_goal_ ? "" : check_failure();
        const std::string violation = check_legality();
        return !violation.empty() || has_ambiguous_goal_ ? violation : check_optimality();
    }

private:
    std::string expect_outcome(Outcome expected) const {
        return result_.outcome == expected ? "" : std::string("expected ") + to_string(expected);
    }

    bool is_budget_exhausted() const { return result_.expansion_count == options_.max_expansions; }

    /// Only an explicit heuristic or engine lets an overestimate miss a path that is within `max_cost`.
    bool may_miss_path() const {
        const bool is_explicit = options_.heuristic != Heuristic::automatic || options_.engine != Engine::automatic;
        return is_budget_exhausted() ||
               (is_explicit && get_suboptimality_bound(options_) > 1 && options_.max_cost != Options{}.max_cost);
    }

    bool needs_line_of_sight() const { return options_.requires_line_of_sight && options_.goal_radius > 0; }

    void mark_goal_region() {
        is_goal_.assign(graph_.get_node_count(), false);
        for (std::size_t i = 0; i < is_goal_.size(); ++i) {
            const Node node = graph_.get_node(i);
            if (!graph_.is_traversable(node)) continue;
            bool is_ambiguous = false;
            for (const Node goal : goals_) {
                if (is_goal_[i] || !graph_.is_within_goal_radius(node, goal)) continue;
                has_node_within_radius_ = true;
                const Visibility visibility =
                    needs_line_of_sight() ? graph_.get_visibility(node, goal) : Visibility::visible;
                is_goal_[i] = visibility == Visibility::visible;
                is_ambiguous = is_ambiguous || visibility == Visibility::ambiguous;
            }
            has_ambiguous_goal_ = has_ambiguous_goal_ || (is_ambiguous && !is_goal_[i]);
        }
    }

    /// Searches from the exits with the fewest blocked nodes that lead to the goal region, else from the first exits.
    void compute_costs(const std::vector<Exit>& exits) {
        blocked_count_ = exits.front().blocked_count;
        std::vector<double> costs(is_goal_.size(), infinity);
        if (blocked_count_ != 0) {
            for (std::size_t i = 0; i < costs.size(); ++i) costs[i] = is_goal_[i] ? 0 : infinity;
            costs = graph_.compute_costs_to_sources(costs);
            const auto exit = std::ranges::find_if(exits, [&](const Exit& e) { return costs[e.index] != infinity; });
            if (exit != exits.end()) blocked_count_ = exit->blocked_count;
            std::ranges::fill(costs, infinity);
        }
        for (const Exit& exit : exits) {
            if (exit.blocked_count == blocked_count_) costs[exit.index] = exit.cost;
        }
        costs_ = graph_.compute_costs_from_sources(costs);
        for (std::size_t i = 0; i < costs_.size(); ++i) {
            if (is_goal_[i]) goal_cost_ = std::min(goal_cost_, costs_[i]);
        }
    }

    bool is_affordable(double cost) const { return cost != infinity && cost <= options_.max_cost; }

    std::string check_failure() const {
        const bool can_leave_start = std::ranges::any_of(costs_, [&](double cost) { return is_affordable(cost); });
        if (options_.allow_partial && (blocked_count_ == 0 || (can_leave_start && !may_miss_path())))
            return "expected a partial path";
        if (result_.outcome == Outcome::over_budget && is_budget_exhausted()) return "";
        if (!has_node_within_radius_ && !options_.allow_partial) return expect_outcome(Outcome::blocked_goal);
        if (result_.outcome == Outcome::blocked_goal && !std::ranges::contains(is_goal_, true)) return "";
        if (result_.outcome == Outcome::no_path) return goal_cost_ == infinity ? "" : "a path exists";
        if (result_.outcome != Outcome::over_budget) return "expected no_path or over_budget";
        if (options_.max_cost == Options{}.max_cost) return "over_budget, but no budget ran out";
        return is_affordable(goal_cost_) && !may_miss_path() ? "a path within max_cost exists" : "";
    }

    std::string check_legality() const {
        if (result_.nodes.front() != query_.start) return "the path does not begin at the start";
        const double path_cost = graph_.get_path_cost(result_.nodes);
        if (path_cost == infinity) return "the path has an illegal step";
        if (!is_same_cost(result_.cost, path_cost)) return "the steps cost " + std::to_string(path_cost);
        if (!is_at_most(result_.cost, options_.max_cost)) return "the cost exceeds max_cost";
        return result_.outcome == Outcome::partial && !options_.allow_partial ? "a partial path without allow_partial"
                                                                              : "";
    }

    std::string check_optimality() const {
        const Node end = result_.nodes.back();
        const bool is_found = result_.outcome == Outcome::found;
        if (is_found != is_goal_[graph_.get_index(end)]) return "the outcome does not match the end";
        if (result_.goal_index >= query_.goals.size() || !has_expected_goal_index(end)) return "wrong goal_index";
        if (!is_found && may_miss_path()) return check_interrupted_path(end);

        const auto [best_distance, best_cost] = is_found ? std::pair(0.0, goal_cost_) : find_best_partial_end();
        if (!is_found) {
            if (is_affordable(goal_cost_)) return "a complete path exists";
            if (best_distance == infinity)
                return result_.nodes.size() == 1 || blocked_count_ != 0 ? "" : "expected the start alone";
            if (get_goal_distance(graph_, end, goals_) != best_distance)
                return "expected an end at distance " + std::to_string(best_distance);
        }
        const auto is_blocked = [&](Node node) { return !graph_.is_traversable(node); };
        if (std::cmp_not_equal(std::ranges::count_if(result_.nodes, is_blocked), blocked_count_))
            return "expected " + std::to_string(blocked_count_) + " blocked nodes";
        return is_at_most(result_.cost, best_cost * get_suboptimality_bound(options_))
                   ? ""
                   : "expected the cost " + std::to_string(best_cost);
    }

    /// A path that a budget interrupted never leads away from the goal, and plain A* closes its end at the optimal
    /// cost.
    std::string check_interrupted_path(Node end) const {
        if (blocked_count_ != 0) return "";
        if (get_goal_distance(graph_, end, goals_) > get_goal_distance(graph_, query_.start, goals_))
            return "the end is further from the goal than the start";
        const double cost_limit = costs_[graph_.get_index(end)] * get_suboptimality_bound(options_);
        return options_.engine != Engine::astar || is_at_most(result_.cost, cost_limit)
                   ? ""
                   : "the path to the end is suboptimal";
    }

    /// The least distance to a goal among the nodes within `max_cost`, and the least cost at that distance.
    std::pair<double, double> find_best_partial_end() const {
        std::pair best(infinity, infinity);
        for (std::size_t i = 0; i < costs_.size(); ++i) {
            if (is_affordable(costs_[i]))
                best = std::min(best, {get_goal_distance(graph_, graph_.get_node(i), goals_), costs_[i]});
        }
        return best;
    }

    bool has_expected_goal_index(Node end) const {
        const Node goal = query_.goals[result_.goal_index];
        if (result_.outcome == Outcome::found && needs_line_of_sight()) {
            return graph_.is_within_goal_radius(end, goal) && graph_.get_visibility(end, goal) != Visibility::hidden;
        }
        const double distance = get_goal_distance(graph_, end, goals_);
        const auto is_expected = [&](Node candidate) {
            if (result_.outcome == Outcome::found && options_.goal_radius == 0) return candidate == end;
            return graph_.get_map().contains(candidate) && graph_.get_footprint_distance(end, candidate) == distance;
        };
        return distance == infinity ||
               std::cmp_equal(std::ranges::find_if(query_.goals, is_expected) - query_.goals.begin(),
                              result_.goal_index);
    }

    const ReferenceGraph& graph_;
    const Options& options_;
    const Query& query_;
    const QueryResult& result_;
    std::vector<Node> goals_;  // Those on the map.
    std::vector<bool> is_goal_;
    std::vector<double> costs_;
    double goal_cost_ = infinity;
    std::size_t blocked_count_ = 0;
    bool has_node_within_radius_ = false;
    bool has_ambiguous_goal_ = false;
};

}  // namespace

std::string find_violation(const ReferenceGraph& graph, const Query& query, const QueryResult& result) {
    const std::string violation = QueryChecker(graph, query, result).find_violation();
    return violation.empty() ? "" : violation + '\n' + describe_query(graph, query, result);
}

double get_goal_distance(const ReferenceGraph& graph, Node node, std::span<const Node> goals) {
    double min_distance = infinity;
    for (const Node goal : goals) {
        if (graph.get_map().contains(goal))
            min_distance = std::min(min_distance, graph.get_footprint_distance(node, goal));
    }
    return min_distance;
}

std::string describe_query(const ReferenceGraph& graph, const Query& query, const QueryResult& result) {
    const Options& options = graph.get_unit().options;
    const Options defaults;
    std::ostringstream text;
    text << to_string(graph.get_map()) << to_string(options.moves) << ", engine " << to_string(options.engine)
         << ", heuristic " << to_string(options.heuristic);
    const auto print_option = [&](const char* name, auto member) {
        if (options.*member != defaults.*member) text << ", " << name << ' ' << options.*member;
    };
    print_option("heuristic_weight", &Options::heuristic_weight);
    print_option("diagonal_cost", &Options::diagonal_cost);
    print_option("allow_partial", &Options::allow_partial);
    print_option("goal_radius", &Options::goal_radius);
    print_option("max_cost", &Options::max_cost);
    print_option("max_expansions", &Options::max_expansions);
    print_option("unit_size", &Options::unit_size);
    print_option("allow_blocked_start", &Options::allow_blocked_start);
    print_option("requires_line_of_sight", &Options::requires_line_of_sight);
    for (const auto& [terrain, cost] : graph.get_unit().terrain_costs)
        text << ", terrain " << terrain << " costs " << cost;
    text << (graph.get_unit().rule ? ", step rule" : "") << "\nfrom " << to_string(query.start) << " to";
    for (const Node goal : query.goals) text << ' ' << to_string(goal);
    text << '\n'
         << to_string(result.outcome) << " by " << to_string(result.engine) << ", cost " << result.cost
         << ", goal_index " << result.goal_index << ", " << result.expansion_count << " expansions:";
    for (const Node node : result.nodes) text << ' ' << to_string(node);
    return text.str();
}

}  // namespace support
