// The golden hash of what is derived from a grid or a path: smoothed paths and bakes.
#pragma once

#include "golden_part.hpp"

namespace golden {

inline void hash_smoothing(Trial& trial) {
    const Options options = trial.pick_options();
    const Cell start = trial.pick_cell();
    trial.finder.find(trial.grid, start, trial.pick_cell(), trial.path, options);
    trial.hash.add_nodes(smooth(trial.grid, trial.path, options));
    trial.hash.add_integer(line_of_sight(trial.grid, start, {start.x + 6, start.y - 3}, options));
}

inline void hash_bakes(Trial& trial) {
    for (int method = 0; method <= static_cast<int>(BakeMethod::live); ++method) {
        BakeOptions options;
        options.method = static_cast<BakeMethod>(method);
        const BakedGrid baked(trial.grid, trial.moves, options);
        trial.hash.add_integer(baked.method());
        for (int i = 0; i < 8; ++i) {
            const Cell ends[] = {trial.pick_cell(), trial.pick_cell()};
            trial.finder.find(baked, ends[0], ends[1], trial.path);
            trial.hash.add_path(trial.path);
            if (trial.path) trial.hash.add_cost(trial.finder.cost(baked, ends[1], ends[0]));
        }
    }
}

inline const PartRegistration smoothing_part({"smoothing", hash_smoothing});
inline const PartRegistration bakes_part({"bakes", hash_bakes, 1, {67, 26}});

}  // namespace golden
