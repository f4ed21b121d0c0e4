// What follows a failed search: naming the failure or, from a blocked start, trying the next exits.
#pragma once

#include <cstddef>
#include <utility>

#include "partial_phases.hpp"
#include "query_setup.hpp"

namespace gridwend::detail {

template <Topology T>
GRIDWEND_COLD void conclude_failure(QueryState<T>& query, Outcome outcome) {
    save_nearest(query);
    QueryProgress& progress = query.progress;
    progress.outcome = outcome;
    progress.is_search_started = false;
    progress.phase = progress.is_start_blocked ? QueryPhase::filling : QueryPhase::classifying;
    if (progress.is_start_blocked && !std::exchange(progress.is_goal_side_filled, true))
        query.probe.reset(query.topology, query.region, {}, false);
}

template <Topology T>
GRIDWEND_COLD void handle_failure(QueryState<T>& query, Outcome outcome) {
    if (query.progress.attempt.is_greedy && outcome == Outcome::over_budget) {
        save_nearest(query);
        return query.restart_with(query.plan.optimal_attempt);
    }
    query.progress.can_widen ? handle_partial_failure(query, outcome) : conclude_failure(query, outcome);
}

template <Topology T>
GRIDWEND_COLD bool has_exit_to_goal(const QueryState<T>& query) {
    for (const SearchStart& start : query.starts) {
        if (query.probe.leads_to_goal(start.cell)) return true;
    }
    return false;
}

/// Ends a query from a blocked start with its outcome so far, unless a partial path is allowed. That takes the current
/// exits if `keeps_exits`, and otherwise the nearest.
template <Topology T>
GRIDWEND_COLD void finish_without_goal(QueryState<T>& query, bool keeps_exits) {
    if (!query.options->allow_partial) return query.finish(query.progress.outcome);
    query.progress.can_widen = true;
    query.discard_path();
    if (keeps_exits) return query.begin_attempts();
    query.blocked_start.reset(query.start);
    query.starts.clear();
    query.progress.phase = QueryPhase::escaping;
}

/// Runs the `classifying` and `filling` phases. Returns false if it needs more than `work_limit`.
template <Topology T>
GRIDWEND_COLD bool run_failure_analysis(QueryState<T>& query, std::size_t work_limit) {
    QueryProgress& progress = query.progress;
    const bool is_exact = query.region.get_reach().is_exact();
    const bool is_classified = is_exact || query.probe.has_found_goal_cell();
    if (query.probe.is_running() && (progress.phase == QueryPhase::filling || !is_classified)) {
        query.stats.expansions += query.probe.advance(work_limit);
        return work_limit != 0;
    }
    const bool has_goal_cell =
        is_exact ? has_traversable_goal(query.topology, query.region.get_goals()) : is_classified;
    if (!has_goal_cell) progress.outcome = Outcome::blocked_goal;
    if (progress.phase == QueryPhase::classifying) {
        query.finish(progress.outcome);
    } else if (!has_goal_cell || (progress.outcome == Outcome::over_budget && has_exit_to_goal(query))) {
        finish_without_goal(query, has_goal_cell);
    } else {
        progress.outcome = Outcome::no_path;
        query.starts.clear();
        progress.phase = QueryPhase::escaping;
    }
    return true;
}

/// The backward fill ignores the rule, so without this each layer of exits would repeat the search that failed. Removes
/// one tile of that search's cells from the fill, or returns false if none is left.
template <Topology T>
bool exclude_searched_tile(QueryState<T>& query) {
    const bool has_tile = query.runner.visit_reached_cells(query.progress.excluded_tile_count,
                                                           [&](Cell cell) { query.probe.exclude_cell(cell); });
    if (has_tile) ++query.progress.excluded_tile_count;
    return has_tile;
}

/// Returns false if it needs more than `work_limit`.
template <Topology T, AnyRuleReference Rule>
GRIDWEND_COLD bool run_escape(QueryState<T>& query, std::size_t work_limit, const Rule& rule) {
    QueryProgress& progress = query.progress;
    if (query.blocked_start.is_exhausted()) {
        progress.is_goal_side_filled ? finish_without_goal(query, false) : query.finish(Outcome::blocked_start);
        return true;
    }
    if (work_limit == 0) return false;
    ++query.stats.expansions;
    const bool is_retry = progress.is_goal_side_filled && !progress.can_widen;
    if constexpr (Rule::is_present) {
        if (is_retry && exclude_searched_tile(query)) return true;
    }
    query.blocked_start.advance(query.topology, rule, [&](Cell cell, Cost cost) {
        if constexpr (Rule::is_present) {
            // Where `max_cost` makes the path partial, it may begin at any exit of the layer.
            const bool needs_every_exit = query.options->allow_partial && !is_unbounded(query.options->max_cost);
            if (is_retry && !needs_every_exit && !query.probe.leads_to_goal(cell)) return;
        }
        query.starts.push_back({cell, cost});
    });
    if (is_retry && !has_exit_to_goal(query)) query.starts.clear();
    if (query.starts.empty()) return true;
    query.begin_attempts();
    if constexpr (Rule::is_present) {
        progress.excluded_tile_count = 0;
        // Jumps do not record the cells that they pass.
        if (is_retry && progress.attempt.engine == Engine::jump) query.fall_back_to_astar();
    }
    return true;
}

}  // namespace gridwend::detail
