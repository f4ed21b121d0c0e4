// Runs a Pathfinder's queries on a SearchIndex, whole or in slices, for the index's type of map.
#pragma once

#include <concepts>
#include <cstddef>

#include "index_query.hpp"
#include "sliced_query.hpp"

namespace gridwend::detail {

template <class Node>
struct IndexDriver {
    /// Rejects invalid arguments, and returns `function(view, options)` with the index's rules of movement.
    template <class Index, class Function>
    GRIDWEND_INLINE static Outcome with_arguments(const Index& index, const Options& options,
                                                  const Function& function) {
        const IndexState& state = get_state(index);
        if (GRIDWEND_UNLIKELY(!state.has_same_movement(options)))
            return with_merged_movement(state, options, Function(function));
        // A query on a Grid may take only tens of nanoseconds, so that case is inline. The others get a copy of
        // `function`, which lets this one keep it in registers.
        if constexpr (std::same_as<Node, Cell>) {
            if (const Grid* grid = state.get_square_grid(); grid != nullptr) [[likely]] {
                validate_option_values<false>(options);  // The rules of movement equal valid ones.
                return function(SquareView{grid}, options);
            }
        }
        return with_view(state, options, Function(function));
    }

    /// Most short queries end in the first live slice, so up to there this does little more than a query on the map.
    template <class Index, MapView View, class Rule>
    GRIDWEND_INLINE static Outcome find(Workspace& workspace, const Index& index, const View& view, Node start,
                                        ListView<Node> goals, BasicPath<Node>& path, const Options& options, Rule& rule,
                                        bool needs_cells) {
        PathClearGuard guard(path);
        Query<View>& live = workspace.scratch.get<Query<View>>();
        with_rule_reference(live.bind(view, options), rule, [&](const auto& reference) GRIDWEND_INLINE_LAMBDA {
            if (live.start(start, goals, reference, false, path) != Outcome::searching) {
                workspace.stats = live.get_stats();
                return;
            }
            const auto& state = static_cast<const typename SearchIndexQuery<View>::State&>(get_state(index));
            const auto advance_live = [&workspace, &live, &reference,
                                       &path](std::size_t work_limit) GRIDWEND_INLINE_LAMBDA {
                const Outcome outcome = live.advance(work_limit, reference, no_observer, path);
                workspace.stats = live.get_stats();
                return outcome;
            };
            const std::size_t work_limit =
                get_first_slice_work(state.get_summary(), start, ListView<Node>(live.get_state().goals), options);
            if (work_limit != 0 && advance_live(work_limit) != Outcome::searching) return;
            SearchIndexQuery<View>& query = workspace.scratch.get<SearchIndexQuery<View>>();
            query.reset(state, view, work_limit);
            workspace.stats = live.get_stats();
            query.plan(live, has_rule<Rule>);
            query.advance(SIZE_MAX, reference, advance_live, needs_cells, path, workspace.stats);
        });
        return guard.dismiss();
    }

    template <class Index, MapView View, class Rule>
    static Outcome start(Workspace& workspace, const Index& index, const View& view, Node from, ListView<Node> goals,
                         BasicPath<Node>& path, const Options& options, const Rule& rule) {
        const auto& state = static_cast<const typename SearchIndexQuery<View>::State&>(get_state(index));
        workspace.scratch.get<SearchIndexQuery<View>>().reset(
            state, view, get_first_slice_work(state.get_summary(), from, goals, options));
        return workspace.scratch.get<SlicedQuery<View>>().start(workspace, view, from, goals, path, options, rule);
    }

    /// `View` and `Rule` are the types that `start` was given.
    template <MapView View, class Rule>
    static Outcome advance(Workspace& workspace, std::size_t work_limit, BasicPath<Node>& path) {
        SlicedQuery<View>& live = workspace.scratch.get<SlicedQuery<View>>();
        SearchIndexQuery<View>& query = workspace.scratch.get<SearchIndexQuery<View>>();
        const auto advance_live = [&](std::size_t limit) {
            return live.template advance<Rule>(workspace, limit, path);
        };
        Query<View>& live_query = workspace.scratch.get<Query<View>>();
        if (!query.is_planned()) {
            const std::size_t remaining = query.get_first_slice_work() - live_query.get_stats().expansions;
            const Outcome outcome = advance_live(min_value(work_limit, remaining));
            if (outcome != Outcome::searching || work_limit < remaining) return outcome;
            work_limit -= remaining;
            query.plan(live_query, has_rule<Rule>);
        }
        PathClearGuard guard(path);
        with_rule_reference(live_query.get_topology(), live.template get_rule<Rule>(), [&](const auto& reference) {
            query.advance(work_limit, reference, advance_live, true, path, workspace.stats);
        });
        return guard.dismiss();
    }

private:
    template <class Function>
    GRIDWEND_NOINLINE static Outcome with_view(const IndexState& state, const Options& options,
                                               const Function& function) {
        return state.visit_view<Node>([&](const auto& view) GRIDWEND_INLINE_LAMBDA {
            view.validate(options);
            return function(view, options);
        });
    }

    template <class Function>
    GRIDWEND_NOINLINE static Outcome with_merged_movement(const IndexState& state, const Options& options,
                                                          const Function& function) {
        // Options are slow to copy, because of their cost table.
        if (state.is_movement_complete(options)) {
            state.validate_movement(options);
            return with_view(state, options, function);
        }
        Options merged = options;
        state.merge_movement(merged);
        return with_view(state, merged, function);
    }
};

}  // namespace gridwend::detail
