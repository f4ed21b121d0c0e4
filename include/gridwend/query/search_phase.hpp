// The `searching` phase of a query: runs the current attempt, and gives the reachability probe its share of the work.
#pragma once

#include <cstddef>
#include <cstdint>

#include "failure_phases.hpp"

namespace gridwend::detail {

/// Pruning needs a diagonal to be strictly shorter than two straight steps. See `make_plan`.
template <Topology T>
GRIDWEND_COLD void set_diagonal_shortened([[maybe_unused]] QueryState<T>& query, [[maybe_unused]] bool is_shortened) {
    if constexpr (T::is_square) {
        MovementProfile profile = make_profile(*query.options);
        if (is_shortened) profile.diagonal_length = min_value(profile.diagonal_length, 2 * unit_cost - 1);
        query.topology = {query.topology.get_grid(), {}, profile};
    }
}

/// The goal region or, for a partial path, the probe's candidates.
template <Topology T>
GRIDWEND_INLINE GoalRegion<T>& select_target(QueryState<T>& query, bool can_end_early) {
    GoalRegion<T>* const candidates = query.probe.get_candidates();
    if (candidates == nullptr || query.progress.needs_every_cell) return query.region;
    // A search that may be cut short heads for the goal itself, unless that rules out jumps.
    if (can_end_early && !query.region.spans_many_lines()) return query.region;
    // A* measures the distance to its target from every cell, and on hexes a whole side of a ring may tie.
    const bool has_many_candidates =
        candidates->get_goals().size() > max_value(GoalKdTree::leaf_size, query.region.get_goals().size());
    return has_many_candidates && query.progress.attempt.engine != Engine::jump ? query.region : *candidates;
}

template <Topology T>
GRIDWEND_NOINLINE void start_search(QueryState<T>& query, bool has_rule) {
    constexpr std::size_t first_probe_interval = 96;
    const Options& options = *query.options;
    QueryProgress& progress = query.progress;
    const bool can_end_early = options.max_expansions != SIZE_MAX;
    GoalRegion<T>& target = select_target(query, can_end_early);
    if (progress.attempt.engine == Engine::jump && options.engine != Engine::jump && target.spans_many_lines())
        query.fall_back_to_astar();
    if (query.plan.is_diagonal_shortened) set_diagonal_shortened(query, progress.attempt.engine == Engine::jump);
    // With a rule, only a search can tell whether a blocked start's exits lead to the goal at any cost.
    const bool defers_limit = has_rule && progress.is_start_blocked && !progress.can_widen;
    query.runner.start(query.topology, query.region, target, query.starts,
                       {.attempt = progress.attempt,
                        .cost_limit = defers_limit ? cost_ceiling : query.get_max_cost(),
                        .tracks_nearest = options.allow_partial && (can_end_early || progress.needs_every_cell),
                        .can_end_early = can_end_early});
    query.stats.engine = progress.attempt.engine;
    progress.is_search_started = true;
    progress.widening_count = query.probe.get_widening_count();
    progress.next_probe = query.probe.is_running() ? first_probe_interval : SIZE_MAX;
}

/// The probe's share is a few percent of the search's time, so each ratio is inverse to the time of an expansion.
template <Topology T>
std::size_t get_expansions_per_probe_step(const QueryState<T>& query) {
    constexpr std::size_t many_goals_ratio = 1, general_ratio = 6, weighted_ratio = 28, uniform_ratio = 48;
    // Most enclosures are small, so the first steps come sooner.
    constexpr std::size_t early_step_count = 32, early_ratio = 24;
    // Jumps exhaust a component many times faster than A* does, so they need the probe less.
    constexpr std::size_t jump_ratio = 64;
    if (query.region.get_goals().size() > GoalKdTree::leaf_size) return many_goals_ratio;
    if (!query.runner.is_plain()) return general_ratio;
    if (query.probe.get_step_count() < early_step_count) return early_ratio;
    if (query.runner.is_jump()) return jump_ratio;
    return query.topology.get_floor(query.start).get_model().get_storage().is_uniform() ? uniform_ratio
                                                                                        : weighted_ratio;
}

/// The probe runs at fixed expansion counts, so that slicing changes nothing.
template <Topology T>
GRIDWEND_COLD void share_work_with_probe(QueryState<T>& query) {
    constexpr std::size_t max_step_count = 16;
    QueryProgress& progress = query.progress;
    ReachabilityProbe<T>& probe = query.probe;
    const std::size_t ratio = get_expansions_per_probe_step(query);
    const std::size_t interval = min_value(progress.next_probe, max_step_count * ratio);
    const auto has_widened = [&] { return probe.get_widening_count() != progress.widening_count; };
    // A plain search is quick to exhaust the start's component itself.
    constexpr std::size_t plain_forward_interval = 8, general_forward_interval = 2;
    const std::size_t forward_interval = progress.can_widen        ? ReachabilityProbe<T>::widening_forward_interval
                                         : query.runner.is_plain() ? plain_forward_interval
                                                                   : general_forward_interval;
    for (std::size_t step_count = interval / ratio; step_count != 0 && probe.is_running() && !has_widened();)
        step_count -= probe.advance(step_count, forward_interval);
    progress.next_probe = probe.is_running() ? progress.next_probe + interval : SIZE_MAX;
    const bool is_unreachable = probe.get_state() == ProbeState::unreachable;
    if (has_widened() || (is_unreachable && progress.can_widen)) {
        abandon_search(query, query.runner.get_expansion_count());
        // Whatever made the search fall back may not apply to the new target.
        progress.attempt = query.plan.first_attempt;
        progress.needs_every_cell = false;
    } else if (is_unreachable) {
        conclude_failure(query, Outcome::no_path);
    }
}

/// Finishes with the search's path, unless jump point search has yet to apply the rule to it.
template <Topology T, AnyRuleReference Rule>
GRIDWEND_INLINE void accept_path(QueryState<T>& query, [[maybe_unused]] const Rule& rule) {
    SearchRunner<T>& runner = query.runner;
    query.progress.best.cost = runner.write_path(runner.get_goal_index(), query.cells);
    if constexpr (Rule::is_present) {
        const RuleCheck check = runner.is_jump() ? runner.get_rule_zones().check_path(query.topology, rule, query.cells)
                                                 : RuleCheck::passed;
        if (check != RuleCheck::passed || query.progress.best.cost > query.get_max_cost()) {
            query.discard_path();
            if (check == RuleCheck::passed) return handle_failure(query, Outcome::over_budget);
            return check == RuleCheck::too_dense ? query.fall_back_to_astar()
                                                 : query.restart_with(query.progress.attempt);
        }
    }
    query.finish(Outcome::found);
}

/// Returns false if it needs more than `work_limit`.
template <Topology T, AnyRuleReference Rule, class Observer>
GRIDWEND_INLINE bool run_search(QueryState<T>& query, std::size_t work_limit, const Rule& rule, Observer* observer) {
    if (!query.progress.is_search_started) start_search(query, Rule::is_present);
    const std::size_t greedy_limit = query.progress.attempt.is_greedy ? query.plan.greedy_limit : SIZE_MAX;
    const std::size_t initial_count = query.runner.get_expansion_count();
    const std::size_t next_stop = min_value(query.progress.next_probe, greedy_limit);
    const Outcome outcome = query.runner.advance(min_value(work_limit, next_stop - initial_count), rule, observer);
    const std::size_t expansion_count = query.runner.get_expansion_count();
    query.stats.expansions += expansion_count - initial_count;
    if (outcome == Outcome::found) {
        accept_path(query, rule);
    } else if (outcome != Outcome::searching || expansion_count == greedy_limit) {
        handle_failure(query, outcome == Outcome::searching ? Outcome::over_budget : outcome);
    } else if (expansion_count == next_stop) {
        share_work_with_probe(query);
    } else {
        return false;
    }
    return true;
}

}  // namespace gridwend::detail
