// The driver of one query on any map type. It can be suspended after any amount of work.
#pragma once

#include <cstddef>

#include "../engines/hex_straightening.hpp"
#include "query_setup.hpp"
#include "query_state.hpp"
#include "scratch_slots.hpp"
#include "search_phase.hpp"

namespace gridwend::detail {

/// `start` makes a plan and tries the direct path. `advance` then runs phases until one finishes the query. The work of
/// every phase counts against `max_expansions`.
template <MapView View>
class Query {
public:
    using T = typename View::Topology;
    using Node = typename T::Node;

    static constexpr ScratchSlot slot = T::is_square    ? ScratchSlot::square_query
                                        : T::is_layered ? ScratchSlot::layered_query
                                                        : ScratchSlot::planar_query;

    explicit Query(std::pmr::memory_resource* memory) : state_(memory) {}

    /// Comes before `start`. `options` are valid, and outlive the query.
    GRIDWEND_INLINE const T& bind(const View& view, const Options& options) {
        state_.options = &options;
        state_.topology = drop_closed_seams(view, options).make_topology(make_profile(options));
        return state_.topology;
    }

    const T& get_topology() const { return state_.topology; }
    Stats get_stats() const { return state_.stats; }
    QueryState<T>& get_state() { return state_; }

    /// Returns `searching` if `advance` is to follow. `goals` may be the nodes of `path`.
    template <AnyRuleReference Rule>
    GRIDWEND_NOINLINE Outcome start(Node start, ListView<Node> goals, const Rule& rule, bool has_observer,
                                    BasicPath<Node>& path) {
        const T& topology = state_.topology;
        state_.stats = {Engine::astar, 0};
        if (!topology.contains(start) || !(goals.empty() || has_goal_on_map(topology, goals)))
            return PathWriter::fail(path, Outcome::outside_grid);
        state_.start = topology.to_cell(start);
        const bool is_blocked = !topology.is_traversable(state_.start);
        if (is_blocked && !state_.options->allow_blocked_start) return PathWriter::fail(path, Outcome::blocked_start);
        if (goals.empty()) return PathWriter::fail(path, Outcome::no_path);

        state_.goals.resize(goals.size());
        for (std::size_t i = 0; i < goals.size(); ++i) state_.goals[i] = goals[i];
        state_.plan = make_plan(topology, *state_.options,
                                {.start = state_.start,
                                 .first_goal = {goals[0].x, goals[0].y},
                                 .has_rule = Rule::is_present,
                                 .has_observer = has_observer});
        state_.stats.engine = state_.plan.first_attempt.engine;
        if (state_.plan.tries_direct_path && !is_blocked && try_direct_path(rule, path)) return Outcome::found;
        return PathWriter::fail(path, prepare_phases(is_blocked));
    }

    /// Does at most `work_limit` units of work. If that ends the query, fills `path`.
    template <AnyRuleReference Rule, class Observer>
    GRIDWEND_NOINLINE Outcome advance(std::size_t work_limit, const Rule& rule, Observer* observer,
                                      BasicPath<Node>& path) {
        const std::size_t max_work = state_.options->max_expansions;
        const std::size_t work_end =
            state_.stats.expansions + min_value(work_limit, max_work - state_.stats.expansions);
        while (state_.progress.phase != QueryPhase::finished) {
            if (run_phase(work_end - state_.stats.expansions, rule, observer)) continue;
            if (state_.stats.expansions != max_work) return Outcome::searching;
            save_nearest(state_);
            state_.finish(Outcome::over_budget);
        }
        return write_result(rule, path);
    }

    std::size_t bytes_used() const { return state_.bytes_used(); }

private:
    template <AnyRuleReference Rule>
    GRIDWEND_INLINE bool try_direct_path(const Rule& rule, BasicPath<Node>& path) {
        const T& topology = state_.topology;
        Buffer<Cell>* cells = &state_.cells;
        if constexpr (T::is_square) cells = &PathWriter::get_nodes(path);
        const Cost cost = find_direct_path(topology, state_.start, ListView<Node>(state_.goals),
                                           get_requested_reach(*state_.options), state_.get_max_cost(), *cells);
        if (cost == infinite_cost) return false;
        if constexpr (Rule::is_present) {
            state_.runner.get_rule_zones().clear();
            if (state_.runner.get_rule_zones().check_path(topology, rule, *cells) != RuleCheck::passed) return false;
        }
        T::is_square ? PathWriter::finish(path, Outcome::found, cost, topology.get_scale())
                     : write_path(topology, *cells, Outcome::found, cost, path);
        if (state_.goals.size() != 1) set_goal_index(path);
        return true;
    }

    GRIDWEND_NOINLINE Outcome prepare_phases(bool is_blocked) {
        const Options& options = *state_.options;
        GoalRegion<T>& region = state_.region;
        region.assign(state_.topology, state_.goals, get_requested_reach(options));
        const bool has_goal_cell =
            region.get_reach().is_exact() && has_traversable_goal(state_.topology, region.get_goals());
        if (region.get_reach().is_exact() && !has_goal_cell && !options.allow_partial) return Outcome::blocked_goal;
        state_.progress = {.is_start_blocked = is_blocked, .can_widen = options.allow_partial && !is_blocked};
        state_.cells.clear();
        state_.starts.clear();
        state_.runner.get_rule_zones().clear();
        if (is_blocked) {
            state_.blocked_start.reset(state_.start);
            state_.probe.reset(state_.topology, region, state_.starts, false);
            state_.progress.phase = QueryPhase::escaping;
        } else {
            state_.starts.push_back({state_.start, 0});
            state_.begin_attempts();
            if (has_goal_cell) state_.progress.phase = QueryPhase::searching;
        }
        return Outcome::searching;
    }

    /// Returns false if the phase needs more than `work_limit` to continue.
    template <AnyRuleReference Rule, class Observer>
    GRIDWEND_INLINE bool run_phase(std::size_t work_limit, const Rule& rule, Observer* observer) {
        switch (state_.progress.phase) {
            case QueryPhase::searching: return run_search(state_, work_limit, rule, observer);
            case QueryPhase::escaping: return run_escape(state_, work_limit, rule);
            case QueryPhase::widening: return run_widening(state_, work_limit);
            case QueryPhase::ranking: return run_ranking(state_, work_limit);
            default: return run_failure_analysis(state_, work_limit);
        }
    }

    template <AnyRuleReference Rule>
    GRIDWEND_INLINE Outcome write_result([[maybe_unused]] const Rule& rule, BasicPath<Node>& path) {
        const QueryProgress& progress = state_.progress;
        Buffer<Cell>& cells = state_.cells;
        Outcome outcome = progress.outcome;
        if (outcome != Outcome::found && (!state_.options->allow_partial || outcome == Outcome::blocked_start))
            return PathWriter::fail(path, outcome);
        const bool is_start_alone = cells.empty();
        if (is_start_alone) cells.assign(&state_.start, 1);
        if (state_.options->allow_partial) {
            const bool is_complete =
                !(is_start_alone && progress.is_start_blocked) && state_.region.satisfies_request(cells.back());
            outcome = is_complete ? Outcome::found : Outcome::partial;
        }
        Cost cost = is_start_alone ? 0 : progress.best.cost;
        if constexpr (T::is_square) {
            if (state_.plan.is_diagonal_shortened) cost = recount_cost();
        } else {
            if (has_hex_cells(state_.topology)) straighten_hex_path(state_.topology, rule, cells);
        }
        if (progress.is_start_blocked) state_.blocked_start.prepend_path(cells);
        write_path(state_.topology, cells, outcome, cost, path);
        if (state_.goals.size() != 1) set_goal_index(path);
        return outcome;
    }

    GRIDWEND_COLD Cost recount_cost() {
        set_diagonal_shortened(state_, false);
        Cost cost = 0;
        for (std::size_t i = 1; i < state_.cells.size(); ++i) {
            const Cell from = state_.cells[i - 1];
            const Cell to = state_.cells[i];
            cost += state_.topology.get_model().get_entry_cost(to, to_direction(to.x - from.x, to.y - from.y));
        }
        return cost;
    }

    GRIDWEND_COLD void set_goal_index(BasicPath<Node>& path) const {
        const GoalReach reach = get_requested_reach(*state_.options);
        const Cell end = state_.topology.to_cell(path.back());
        PathWriter::set_goal_index(
            path, GoalRegion<T>::find_goal_index(state_.topology, state_.goals, reach, end, path.outcome()));
    }

    QueryState<T> state_;
};

}  // namespace gridwend::detail
