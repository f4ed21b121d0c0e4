// The table of query features.
#include "query/features.hpp"

namespace bench {
using namespace gridwend;

namespace {

void prepare_nothing(QueryContext& /*context*/) {}

template <int Count>
void scatter_goals(QueryContext& context) {
    support::Random random(Count);
    for (int i = 0; i < Count; ++i) context.goals.push_back(support::pick_open_cell(context.grid, random));
}

Outcome run_plain(QueryContext& a, const Query& q) { return a.finder.find(a.grid, q.start, q.goal, a.path, a.options); }

Outcome run_nearest(QueryContext& a, const Query& q) {
    return a.finder.find_nearest(a.grid, q.start, a.goals, a.path, a.options);
}

Outcome run_to_wall(QueryContext& a, const Query& q) {
    Cell goal = q.goal;
    while (goal.x + 1 < a.grid.width() && a.grid.at(goal) != wall) ++goal.x;
    return run_plain(a, {q.start, goal});
}

Outcome run_sliced(QueryContext& a, const Query& q) {
    Outcome outcome = a.finder.start(a.grid, q.start, q.goal, a.options);
    while (outcome == Outcome::searching) outcome = a.finder.advance(100);
    return outcome;
}

Outcome run_with_rule(QueryContext& a, const Query& q) {
    return a.finder.find(a.grid, q.start, q.goal, a.path, a.options, [](Cell, Cell) { return true; });
}

}  // namespace

QueryContext::QueryContext(const Grid& map, Engine engine) : grid(map), options{Moves::eight, engine} {}

const std::vector<Feature>& get_features() {
    static const std::vector<Feature> all = {
        {"plain", prepare_nothing, run_plain},
        {"goal_radius", [](QueryContext& a) { a.options.goal_radius = 3; }, run_plain},
        {"nearest_of_4", scatter_goals<4>, run_nearest},
        {"nearest_of_2000", scatter_goals<2000>, run_nearest},
        {"max_cost", [](QueryContext& a) { a.options.max_cost = 1e6; }, run_plain},
        {"max_expansions", [](QueryContext& a) { a.options.max_expansions = 100000000; }, run_plain},
        {"sliced", prepare_nothing, run_sliced},
        {"diagonal_cost", [](QueryContext& a) { a.options.diagonal_cost = 1; }, run_plain},
        {"unit_size", [](QueryContext& a) { a.options.unit_size = 2; }, run_plain},
        {"terrain_costs", [](QueryContext& a) { a.options.terrain_costs.set(1, 2.5); }, run_plain},
        {"heuristic_weight", [](QueryContext& a) { a.options.heuristic_weight = 1.5; }, run_plain},
        {"partial_to_wall", [](QueryContext& a) { a.options.allow_partial = true; }, run_to_wall},
        {"step_rule", prepare_nothing, run_with_rule},
    };
    return all;
}

}  // namespace bench
