// The memory that every kind of query on one Pathfinder shares, and the call that runs a live query in it.
#pragma once

#include <cstddef>
#include <cstdint>

#include "../core/observer.hpp"
#include "query.hpp"
#include "scratch_slots.hpp"
#include "stats.hpp"

namespace gridwend::detail {

struct Workspace {
    ScratchSlots scratch;
    Stats stats;

    explicit Workspace(std::pmr::memory_resource* memory) noexcept : scratch(memory) {}

    std::size_t bytes_used() const { return scratch.bytes_used(); }
};

template <MapView View>
using ViewNode = typename View::Topology::Node;

/// Adapts an observer of a map's nodes to the cells of the plane.
template <Topology T, class Observer>
auto make_plane_observer(Observer& observer) {
    return [&observer](const SearchEvent<Cell>& event) {
        SearchEvent<typename T::Node> converted{event.change, T::to_node(event.node), event.g, event.h, event.f, {}};
        if (event.parent) converted.parent = T::to_node(*event.parent);
        observer(converted);
    };
}

/// Runs a query on the live map. `options` are valid. Returns `searching`, with an empty path, if `work_limit` is too
/// low; unlike `max_expansions`, that limit does not change the plan.
template <MapView View, StepRule<ViewNode<View>> Rule, class Observer>
GRIDWEND_INLINE Outcome run_query(Workspace& workspace, const View& view, ViewNode<View> start,
                                  ListView<ViewNode<View>> goals, BasicPath<ViewNode<View>>& path,
                                  const Options& options, Rule& rule, Observer* observer,
                                  std::size_t work_limit = SIZE_MAX) {
    PathClearGuard guard(path);
    Query<View>& query = workspace.scratch.get<Query<View>>();
    with_rule_reference(query.bind(view, options), rule, [&](const auto& reference) GRIDWEND_INLINE_LAMBDA {
        if (query.start(start, goals, reference, observer != nullptr, path) == Outcome::searching)
            query.advance(work_limit, reference, observer, path);
    });
    workspace.stats = query.get_stats();
    return guard.dismiss();
}

}  // namespace gridwend::detail
