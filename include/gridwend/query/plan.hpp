// Chooses the engine and the heuristic for a query. Every function here is pure.
#pragma once

#include <cstddef>
#include <cstdint>

#include "../core/heuristics.hpp"
#include "../engines/canonical_ordering.hpp"
#include "../options.hpp"
#include "../spaces/remote_zones.hpp"

namespace gridwend::detail {

/// A heuristic, apart from the terrain that scales it. The default is admissible.
struct HeuristicChoice {
    static constexpr unsigned weight_bits = 20;
    static constexpr Cost unit_weight = Cost{1} << weight_bits;

    Heuristic kind = Heuristic::automatic;
    Cost weight = unit_weight;

    bool is_default() const { return kind == Heuristic::automatic && weight == unit_weight; }
};

GRIDWEND_COLD inline Metric make_named_metric(const MovementModel& model, Cost min_cost, HeuristicChoice choice) {
    AxisMetric axes = model.get_free_space_metric(min_cost);
    switch (choice.kind) {
        case Heuristic::automatic: break;
        case Heuristic::manhattan: axes = {min_cost, min_cost}; break;
        case Heuristic::octile: axes = {min_cost, model.get_step_cost(min_cost, south_east) - min_cost}; break;
        case Heuristic::euclidean:
        case Heuristic::chebyshev: axes = {min_cost, 0}; break;
        case Heuristic::zero: axes = {0, 0}; break;
    }
    const auto apply_weight = [&](Cost cost) {
        const Cost weighted = (cost >> choice.weight_bits) * choice.weight +
                              ((cost % choice.unit_weight * choice.weight) >> choice.weight_bits);
        return min_value(weighted, cost_ceiling >> 17);  // So that H stays below the ceiling on any grid.
    };
    return {{apply_weight(axes.per_longer), apply_weight(axes.per_shorter)}, choice.kind == Heuristic::euclidean};
}

/// The metric for terrain whose minimum cost is `min_cost`.
GRIDWEND_INLINE Metric make_metric(const MovementModel& model, Cost min_cost, HeuristicChoice choice) {
    return choice.is_default() ? Metric{model.get_free_space_metric(min_cost)}
                               : make_named_metric(model, min_cost, choice);
}

/// A metric that is too high anywhere is too high along an axis or along a diagonal.
GRIDWEND_COLD inline bool is_inadmissible(const MovementModel& model, HeuristicChoice choice) {
    const Metric metric = make_named_metric(model, unit_cost, choice);
    const AxisMetric exact = model.get_free_space_metric(unit_cost);
    return metric.axes.per_longer > exact.per_longer || metric(1024, 1024) > exact(1024, 1024);
}

/// One search. A query runs its first attempt, and may fall back on others.
struct SearchAttempt {
    Engine engine = Engine::astar;
    HeuristicChoice heuristic = {};
    bool is_greedy = false;       // The heuristic is inadmissible.
    bool allows_pruning = false;  // For A*: whether to follow only canonical paths.
};

struct QueryPlan {
    SearchAttempt first_attempt;
    SearchAttempt optimal_attempt;  // Follows a greedy attempt that fails, or that runs out of `greedy_limit`.
    std::size_t greedy_limit = SIZE_MAX;
    bool tries_direct_path = false;
    bool is_diagonal_shortened = false;  // By one unit, for jump point search. The result's cost is then recounted.
};

/// Whether jump points are dense between two cells, judged from a few samples.
GRIDWEND_NOINLINE inline bool is_cluttered_between(const GridStorage& storage, Cell from, Cell to) {
    constexpr int sample_count = 8;
    constexpr int sample_width = 16;
    if (!storage.get_layout().contains(to.x, to.y)) return false;
    unsigned jump_point_count = 0;
    for (int i = 0; i < sample_count; ++i) {
        const int x = max_value(from.x + (to.x - from.x) * i / (sample_count - 1) - sample_width / 2, 0);
        const int y = from.y + (to.y - from.y) * i / (sample_count - 1);
        const std::uint64_t window =
            storage.get_jump_points().get_jump_point_window(storage.get_layout().get_index(x, y));
        jump_point_count += count_bits(window << (64 - sample_width));
    }
    return jump_point_count > sample_count * sample_width / 5;
}

/// What a plan depends on besides the map and the options.
struct QueryShape {
    Cell start;       // In the plane.
    Cell first_goal;  // On its floor; it may be off the map.
    bool has_rule;
    bool has_observer;
};

/// Whether jump point search is likely to be faster than A*.
template <Topology T>
GRIDWEND_INLINE bool should_jump(const T& topology, const MovementModel& model, const QueryShape& shape) {
    const GridStorage& storage = model.get_storage();
    if (!is_jps_beneficial(model)) return false;
    // A rule may need several searches, so each must be far cheaper than A*.
    const std::size_t cell_count = storage.get_layout().get_cell_count();
    if (shape.has_rule && storage.get_jump_points().get_jump_point_count() > cell_count / 3) return false;
    if constexpr (T::is_layered) {
        std::uint64_t zone_area = 0;
        for_each_remote_zone(topology, shape.start, 0, [&](const Box& box) {
            zone_area +=
                static_cast<unsigned>(box.high.x - box.low.x + 1) * static_cast<unsigned>(box.high.y - box.low.y + 1);
        });
        if (zone_area > cell_count / 4) return false;
    }
    // A map that suits jumps may have a part that does not, which matters where jumps are most expensive.
    return are_jumps_simple(model) ||
           !is_cluttered_between(storage, topology.to_floor_cell(shape.start), shape.first_goal);
}

template <Topology T>
GRIDWEND_INLINE bool has_hex_cells(const T& topology) {
    if constexpr (T::is_layered) {
        return topology.get_portal_graph().has_hex_floor();
    } else {
        return topology.get_geometry().is_hex();
    }
}

/// The start is on the map.
template <Topology T>
GRIDWEND_INLINE QueryPlan make_plan(const T& topology, const Options& options, const QueryShape& shape) {
    const auto& floor = topology.get_floor(shape.start);
    const MovementModel& model = floor.get_model();
    const bool is_textbook =
        shape.has_observer || options.engine == Engine::astar || options.heuristic != Heuristic::automatic;
    const bool has_short_diagonal = model.get_length(south_east) < 2 * unit_cost;
    const bool has_free_terrain = model.has_free_terrain() && (T::is_layered || model.get_min_cost() == 0);
    const bool can_prune = !is_textbook && !has_free_terrain && !has_hex_cells(topology);

    // Jumps count a diagonal of length 2 as slightly shorter, which only the simplest query can correct afterwards.
    const bool can_shorten_diagonal =
        T::is_square && !shape.has_rule && is_unbounded(options.max_cost) && !options.allow_blocked_start;
    // A path to a jump point is not checked against the rule until the search ends.
    const bool needs_checked_nodes = shape.has_rule && options.allow_partial && options.max_expansions != SIZE_MAX;
    const bool can_jump = can_prune && (has_short_diagonal || can_shorten_diagonal) && !needs_checked_nodes;
    const bool jumps = can_jump && (options.engine == Engine::jump || should_jump(topology, model, shape));

    QueryPlan plan;
    // Where many paths tie, plain A* follows any one of them, and the canonical ordering only slows it down.
    plan.optimal_attempt = {
        .engine = jumps ? Engine::jump : Engine::astar,
        .allows_pruning = can_prune && has_short_diagonal && !shape.has_rule && options.moves == Moves::eight};
    plan.first_attempt = plan.optimal_attempt;
    plan.is_diagonal_shortened = jumps && !has_short_diagonal;
    plan.tries_direct_path = !is_textbook && !has_hex_cells(topology);
    if (options.heuristic == Heuristic::automatic && to_bits(options.heuristic_weight) == to_bits(1)) return plan;

    const HeuristicChoice choice{options.heuristic,
                                 static_cast<Cost>(options.heuristic_weight * HeuristicChoice::unit_weight)};
    if (!is_textbook) {
        // An optimal path meets any weight's bound. Weighted A* is tried only where it is likely to be faster.
        if (options.heuristic_weight < 1.5 ||
            (jumps && (options.engine == Engine::jump || model.get_storage().is_uniform())))
            return plan;
        const Cell start = topology.to_floor_cell(shape.start);
        const Cell goal = floor.contains(shape.first_goal) ? shape.first_goal : start;
        plan.greedy_limit =
            64 + 6 * static_cast<std::size_t>(abs_value(goal.x - start.x) + abs_value(goal.y - start.y));
    }
    // On a layered map a named heuristic may overestimate on other floors than the start's.
    const bool may_differ = T::is_layered && options.heuristic != Heuristic::automatic && has_hex_cells(topology);
    plan.first_attempt = {.heuristic = choice, .is_greedy = may_differ || is_inadmissible(model, choice)};
    return plan;
}

}  // namespace gridwend::detail
