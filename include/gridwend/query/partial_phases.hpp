// How a query with `allow_partial` finds the reachable cell that is nearest to its goal.
//
// The probe widens the goal region to the nearest cells that might be reachable, and a search aims for those. Once
// abandoned searches have wasted some work, the probe must prove the region reachable before the next one. Only where a
// rule or `max_cost` makes that search fail does A* look for the nearest cell itself.
#pragma once

#include <cstddef>

#include "query_state.hpp"

namespace gridwend::detail {

/// Keeps the running search's best partial path, if no earlier search had a better one.
template <Topology T>
GRIDWEND_COLD void save_nearest(QueryState<T>& query) {
    const EndRank rank = query.runner.get_nearest_rank();
    if (!query.progress.is_search_started || !rank.is_better_than(query.progress.best) ||
        rank.cost > query.get_max_cost())
        return;
    // Only a search that has ended, or that keeps the exact order, has a consistent G for each closed node.
    if (query.progress.phase == QueryPhase::searching && query.options->max_expansions == SIZE_MAX) return;
    query.runner.write_path(query.runner.get_nearest_index(), query.cells);
    query.progress.best = rank;
}

/// `wasted_work` is SIZE_MAX if the search has failed.
template <Topology T>
GRIDWEND_COLD void abandon_search(QueryState<T>& query, std::size_t wasted_work) {
    save_nearest(query);
    query.progress.abandoned_work += min_value(wasted_work, SIZE_MAX - query.progress.abandoned_work);
    query.restart_with(query.progress.attempt);
    query.progress.phase = QueryPhase::widening;
}

/// Jumps pass over most cells, so only A* can tell which is nearest.
template <Topology T>
void search_every_cell(QueryState<T>& query) {
    query.progress.needs_every_cell = true;
    query.progress.attempt.engine == Engine::jump ? query.fall_back_to_astar()
                                                  : query.restart_with(query.progress.attempt);
}

template <Topology T>
GRIDWEND_COLD void handle_partial_failure(QueryState<T>& query, Outcome outcome) {
    if (!query.runner.is_jump() && query.runner.tracks_nearest()) {
        query.finish(outcome);
        save_nearest(query);
    } else if (!query.runner.is_jump() && outcome == Outcome::no_path) {
        query.progress.phase = QueryPhase::ranking;
    } else if (outcome == Outcome::over_budget || !query.probe.is_running()) {
        save_nearest(query);
        search_every_cell(query);
    } else {
        abandon_search(query, SIZE_MAX);
    }
}

/// If no goal's floor can be reached, every cell is equally far, so the cheapest start is the best end.
template <Topology T>
void finish_at_start(QueryState<T>& query) {
    query.finish(Outcome::no_path);
    for (const SearchStart& start : query.starts) {
        const EndRank rank{infinite_cost, start.cost};
        if (start.cost > query.get_max_cost() || !rank.is_better_than(query.progress.best)) continue;
        query.cells.assign(&start.cell, 1);
        query.progress.best = rank;
    }
}

/// Returns false if it needs more than `work_limit`.
template <Topology T>
GRIDWEND_COLD bool run_widening(QueryState<T>& query, std::size_t work_limit) {
    constexpr std::size_t max_abandoned_work = 100;
    QueryProgress& progress = query.progress;
    ReachabilityProbe<T>& probe = query.probe;
    const std::size_t allowance = query.options->max_expansions / 2 - progress.widening_work;  // The search keeps half.
    if (probe.is_running() && allowance == 0) probe.stop();
    if (probe.get_state() == ProbeState::seeding ||
        (probe.get_state() == ProbeState::flooding && progress.abandoned_work > max_abandoned_work)) {
        const std::size_t step_count = probe.advance(min_value(work_limit, allowance));
        progress.widening_work += step_count;
        query.stats.expansions += step_count;
        return work_limit != 0;
    }
    progress.phase = QueryPhase::searching;
    if (probe.get_state() == ProbeState::unreachable) {
        finish_at_start(query);
    } else if (progress.abandoned_work == SIZE_MAX && probe.get_widening_count() == progress.widening_count) {
        search_every_cell(query);
    }
    return true;
}

/// Returns false if it needs more than `work_limit`.
template <Topology T>
GRIDWEND_COLD bool run_ranking(QueryState<T>& query, std::size_t work_limit) {
    if (work_limit == 0) return false;
    ++query.stats.expansions;
    if (query.runner.rank_next_row()) return true;
    if (T::is_layered && query.runner.get_nearest_rank().distance_squared == infinite_cost) {
        finish_at_start(query);
    } else {
        query.finish(Outcome::no_path);
        save_nearest(query);
    }
    return true;
}

}  // namespace gridwend::detail
