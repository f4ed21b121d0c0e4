// The golden hash's part for SearchIndex.
#pragma once

#include "golden_part.hpp"

namespace golden {

/// Alternates queries and edits. It leaves out the statistics, which depend on the landmarks.
inline void hash_indexed_paths(Trial& trial, const Options& options) {
    SearchIndex index(trial.grid, options);
    for (int i = 0; i < 6; ++i) {
        index.apply_edits();
        const Cell start = trial.pick_cell();
        trial.finder.find(index, start, trial.pick_cell(), trial.path);
        trial.hash.add_path(trial.path);
        trial.grid.set(trial.pick_cell(), wall);
    }
}

inline void hash_search_index(Trial& trial) {
    Options options = trial.pick_options();
    options.engine = Engine::automatic;
    const Cell patch = trial.pick_cell();
    trial.grid.fill({patch.x, patch.y, 9, 5}, 3);
    hash_indexed_paths(trial, options);
}

/// Long walls with two doors each, for which an index keeps a jump point graph.
inline void hash_jump_graph(Trial& trial) {
    if (trial.moves != Moves::eight) return;
    trial.grid = Grid::generate(72, 72, [](Cell cell) { return cell.y % 4 == 3 ? 0 : 1; });
    for (int i = 0; i < 36; ++i) trial.grid.set({trial.random.next_int(72), i / 2 * 4 + 3}, 1);
    hash_indexed_paths(trial, {});
}

inline const PartRegistration jump_graph_part(
    {.name = "jump_graph", .run = hash_jump_graph, .round_count = 1, .large_size = {13, 9}});

inline const PartRegistration search_index_part(
    {.name = "search_index", .run = hash_search_index, .round_count = 1, .large_size = {50, 35}});

}  // namespace golden
