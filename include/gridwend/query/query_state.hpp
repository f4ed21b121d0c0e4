// The state of one query, which the functions of its phases share.
#pragma once

#include <cstddef>
#include <cstdint>

#include "../engines/blocked_start_search.hpp"
#include "plan.hpp"
#include "reachability_probe.hpp"
#include "search_runner.hpp"
#include "stats.hpp"

namespace gridwend::detail {

/// Most queries go straight to `searching`. The other phases serve unreachable goals and blocked starts.
enum class QueryPhase : std::uint8_t {
    escaping,     ///< Finds the next exits from a blocked start.
    filling,      ///< After exits have failed, fills all that leads to the goal, in order to choose the next ones.
    widening,     ///< For a partial path, finds the nearest cells that may be reachable.
    searching,    ///< Runs an attempt, with a small share of the work for the probe.
    ranking,      ///< For a partial path, finds the nearest cell of a component that A* has exhausted.
    classifying,  ///< After a failed search, tells `blocked_goal` from the other failures.
    finished,
};

struct QueryProgress {
    QueryPhase phase = QueryPhase::searching;
    SearchAttempt attempt = {};
    Outcome outcome = Outcome::no_path;
    bool is_search_started = false;
    std::size_t next_probe = 0;  // In the search's expansions.
    EndRank best = {};           // The rank of `cells`, if they hold a path.

    // For a blocked start.
    bool is_start_blocked = false;
    bool is_goal_side_filled = false;
    std::uint32_t excluded_tile_count = 0;  // Of the latest failed search's tiles. See `exclude_searched_tile`.

    // For a partial path.
    bool can_widen = false;
    bool needs_every_cell = false;   // Whether the search is to find the nearest cell by itself.
    std::size_t widening_count = 0;  // The probe's, when the search started.
    std::size_t widening_work = 0;
    std::size_t abandoned_work = 0;  // In earlier searches; SIZE_MAX once one has failed.
};

template <Topology T>
struct QueryState {
    const Options* options = nullptr;
    T topology;
    Cell start{};
    QueryPlan plan;
    QueryProgress progress;
    Stats stats;
    Buffer<typename T::Node> goals;
    GoalRegion<T> region;
    Buffer<SearchStart> starts;  // The start, or the exits from a blocked one.
    SearchRunner<T> runner;
    ReachabilityProbe<T> probe;
    BlockedStartSearch<T> blocked_start;
    Buffer<Cell> cells;  // The best path so far, from one of `starts`.

    GRIDWEND_COLD explicit QueryState(std::pmr::memory_resource* memory)
        : goals(memory),
          region(memory),
          starts(memory),
          runner(memory),
          probe(memory),
          blocked_start(memory),
          cells(memory) {}

    GRIDWEND_NOINLINE Cost get_max_cost() const { return get_cost_limit(*options, topology.get_scale()); }

    /// Begins again from `starts`. The probe keeps a complete backward fill, for the next exits.
    GRIDWEND_NOINLINE void begin_attempts() {
        region.restore_requested_reach();
        if (progress.can_widen || !progress.is_goal_side_filled)
            probe.reset(topology, region, starts, progress.can_widen);
        restart_with(plan.first_attempt);
        progress.widening_count = 0;
        if (progress.can_widen) progress.phase = QueryPhase::widening;
    }

    void restart_with(const SearchAttempt& attempt) {
        progress.attempt = attempt;
        progress.phase = QueryPhase::searching;
        progress.is_search_started = false;
    }

    void fall_back_to_astar() { restart_with({.allows_pruning = plan.optimal_attempt.allows_pruning}); }

    void discard_path() {
        cells.clear();
        progress.best = {};
    }

    void finish(Outcome outcome) {
        progress.outcome = outcome;
        progress.phase = QueryPhase::finished;
    }

    std::size_t bytes_used() const {
        return goals.bytes_used() + region.bytes_used() + starts.bytes_used() + runner.bytes_used() +
               probe.bytes_used() + blocked_start.bytes_used() + cells.bytes_used();
    }
};

}  // namespace gridwend::detail
