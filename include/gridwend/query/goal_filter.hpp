// Drops the goals that connected regions show to be unreachable, before a search.
#pragma once

#include <concepts>
#include <cstddef>

#include "workspace.hpp"

namespace gridwend::detail {

template <class AnyRegions, class Node>
concept Connectivity = requires(AnyRegions& regions, Node node) {
    { regions.connected(node, node) } -> std::same_as<bool>;
};

template <class Node>
struct GoalFilterScratch {
    static constexpr ScratchSlot slot = std::same_as<Node, Cell> ? ScratchSlot::cell_goals : ScratchSlot::floor_goals;

    Buffer<Node> goals;
    Buffer<std::size_t> indices;  // In the caller's list.

    explicit GoalFilterScratch(std::pmr::memory_resource* memory) : goals(memory), indices(memory) {}
    std::size_t bytes_used() const { return goals.bytes_used() + indices.bytes_used(); }
};

template <MapView View, Connectivity<ViewNode<View>> AnyRegions, StepRule<ViewNode<View>> Rule>
Outcome run_filtered_query(Workspace& workspace, const View& view, AnyRegions& regions, ViewNode<View> start,
                           ListView<ViewNode<View>> goals, BasicPath<ViewNode<View>>& path, const Options& options,
                           Rule& rule) {
    // The regions may be those of a smaller unit, which fits on a start where this one is blocked.
    const auto topology = view.make_topology(make_profile(options));
    const bool is_blocked = !topology.contains(start) || !topology.is_traversable(topology.to_cell(start));
    // With a radius, a partial path or a blocked start, a goal in another region still counts.
    if (!is_between(options.goal_radius, 0, 0) || options.allow_partial || is_blocked ||
        !regions.connected(start, start))
        return run_query(workspace, view, start, goals, path, options, rule, no_observer);
    PathClearGuard guard(path);
    auto& kept = workspace.scratch.get<GoalFilterScratch<ViewNode<View>>>();
    kept.goals.clear();
    kept.indices.clear();
    for (std::size_t i = 0; i < goals.size(); ++i) {
        if (!regions.connected(start, goals[i])) continue;
        kept.goals.push_back(goals[i]);
        kept.indices.push_back(i);
    }
    if (run_query(workspace, view, start, ListView<ViewNode<View>>(kept.goals), path, options, rule, no_observer) ==
        Outcome::found)
        PathWriter::set_goal_index(path, kept.indices[path.goal_index()]);
    return guard.dismiss();
}

}  // namespace gridwend::detail
