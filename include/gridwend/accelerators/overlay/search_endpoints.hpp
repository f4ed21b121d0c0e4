// Connects a query's start and goals to the overlay, by searching their tiles.
#pragma once

#include <cstddef>
#include <cstdint>

#include "basic_overlay.hpp"
#include "search_space.hpp"

namespace gridwend::detail::overlay {

/// Up to this many goal tiles are searched at the start, which gives the tightest bounds. It covers a `goal_radius` of
/// one tile. Any more are searched only when the search reaches them.
inline constexpr std::size_t max_eager_goal_tile_count = 9;

/// `cell` is on the map. A floor starts on a multiple of the tile pitch.
inline LocalCell to_home_cell(Cell cell) { return to_local_cell({0, 0}, {cell.x % tile_pitch, cell.y % tile_pitch}); }

/// Groups the goals by tile. It drops those in another component than the start, until the tiles are many.
template <WeightType Weight, WeightType Label>
void collect_goal_tiles(const BasicOverlay<Weight>& overlay, const IndexSearchRequest& request,
                        SearchSpace<Weight, Label>& space) {
    const std::int64_t component = overlay.get_component(request.start);
    for (const Cell goal : request.goals) {
        if (space.goal_tiles.size() > max_eager_goal_tile_count || overlay.get_component(goal) == component)
            space.goal_tiles.add_goal(overlay.get_graph().layout.get_home_tile(goal), to_home_cell(goal));
    }
}

template <WeightType Weight, WeightType Label>
EndpointTile<Weight>& add_endpoint(TileId tile, SearchSpace<Weight, Label>& space) {
    space.endpoints.resize(space.endpoints.size() + 1);
    space.endpoints.back().tile = tile;
    space.endpoints.back().distances.fill(infinite_weight<Weight>);
    return space.endpoints.back();
}

template <WeightType Weight, WeightType Label>
void search_start_tile(const OverlayGraph<Weight>& graph, InstructionSet instruction_set, Cell start,
                       SearchSpace<Weight, Label>& space) {
    EndpointTile<Weight>& endpoint = add_endpoint(graph.layout.get_home_tile(start), space);
    endpoint.distances[to_home_cell(start)] = 0;
    compute_tile_distances(graph.tiles[endpoint.tile].graph, SearchDirection::forward, instruction_set,
                           endpoint.distances);
}

/// Adds a state for each cluster of the tile that has a goal. None of its clusters may have a state yet.
template <WeightType Weight, WeightType Label>
GRIDWEND_NOINLINE void search_goal_tile(const OverlayGraph<Weight>& graph, InstructionSet instruction_set,
                                        GoalTile& goals, SearchSpace<Weight, Label>& space) {
    goals.endpoint = static_cast<std::uint32_t>(space.endpoints.size());
    TileArray<Weight>& cell_distances = add_endpoint(goals.tile, space).distances;
    space.goal_tiles.for_each_goal(goals, [&](LocalCell cell) { cell_distances[cell] = 0; });
    compute_tile_distances(graph.tiles[goals.tile].graph, SearchDirection::backward, instruction_set, cell_distances);
    for (const ClusterId id : graph.tiles[goals.tile].clusters) {
        const Cluster<Weight>& cluster = graph.clusters[id];
        if (cell_distances[cluster.slot_cells[0]] == infinite_weight<Weight>) continue;
        const StateIndex index = space.template add_state<InstructionSet::baseline>(id, cluster.slot_count, true);
        Label* distances = space.get_goal_distances(space[index]);
        for (std::size_t slot = 0; slot < space[index].stride; ++slot)
            distances[slot] = slot < cluster.slot_count ? cell_distances[cluster.slot_cells[slot]] : no_key<Label>;
    }
}

/// The distance to a goal without leaving the start's tile, or `infinite_weight`.
template <WeightType Weight, WeightType Label>
Weight get_direct_distance(SearchSpace<Weight, Label>& space, Cell start) {
    const EndpointTile<Weight>* goal = space.find_goal_endpoint(space.endpoints[0].tile);
    return goal != nullptr ? goal->distances[to_home_cell(start)] : infinite_weight<Weight>;
}

/// Labels the boundary nodes of the start's cluster. Returns `no_state` if the start cannot leave its tile.
template <WeightType Weight, WeightType Label>
StateIndex add_start_state(const OverlayGraph<Weight>& graph, SearchSpace<Weight, Label>& space, Cell start) {
    const ClusterId id = graph.get_home_cluster(start);
    if (id == no_cluster) return no_state;
    const Cluster<Weight>& cluster = graph.clusters[id];
    StateIndex index = space.find_state(id);
    if (index == no_state) index = space.template add_state<InstructionSet::baseline>(id, cluster.slot_count, false);
    for (std::size_t slot = 0; slot < cluster.slot_count; ++slot) {
        space.get_labels(space[index])[slot] = space.endpoints[0].distances[cluster.slot_cells[slot]];
        space.get_keys(space[index])[slot] = needs_key<Label>;
    }
    return index;
}

}  // namespace gridwend::detail::overlay
