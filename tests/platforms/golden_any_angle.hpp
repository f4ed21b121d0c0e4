// The golden hash of any-angle paths, lines between points, and fields of view.
#pragma once

#include "golden_part.hpp"

namespace golden {

/// Multiples of 1/1024, so that the input is the same at any floating-point precision.
inline GridPoint pick_grid_point(Trial& trial) {
    const Cell cell = trial.pick_cell();
    if (trial.random.next_bool(0.5)) return {cell.x + 0.5, cell.y + 0.5};
    return {cell.x + trial.random.next_int(1024) / 1024.0, cell.y + trial.random.next_int(1024) / 1024.0};
}

template <class Map, class... Rule>
void hash_any_angle_query(Trial& trial, const Map& map, const Rule&... rule) {
    Options options = trial.pick_options();
    if (trial.random.next_bool(0.7)) options.unit_radius = trial.random.pick({0.0, 0.0, 0.3, 0.7, 1.25});
    options.requires_line_of_sight = trial.random.next_bool(0.3);
    const GridPoint ends[] = {pick_grid_point(trial), pick_grid_point(trial)};
    AnyAnglePath path;
    trial.hash.add_integer(trial.finder.find_any_angle_path(map, ends[0], ends[1], path, options, rule...));
    trial.hash.add_cost(path.empty() ? 0 : path.cost());
    for (const GridPoint point : path) {
        trial.hash.add_cost(point.x);
        trial.hash.add_cost(point.y);
    }
    trial.hash.add_integer(line_of_sight(map, ends[0], {ends[0].x + 3.25, ends[0].y - 1.5}, options, rule...));
}

inline void hash_any_angle_paths(Trial& trial) {
    hash_any_angle_query(trial, trial.grid);
    hash_any_angle_query(trial, WrappedMap(trial.grid, Wrap::both));
    hash_any_angle_query(trial, trial.grid, [](Cell, Cell to) { return (to.x * 7 + to.y * 11) % 29 != 3; });
}

inline void hash_fields_of_view(Trial& trial) {
    const Cell origin = trial.pick_cell();
    const auto add_cell = [&](Cell cell) { trial.hash.add_node(cell); };
    compute_field_of_view(trial.grid, origin, 12.5, add_cell);
    compute_field_of_view(WrappedMap(trial.grid, Wrap::x), origin, 9, add_cell,
                          [&](Cell cell) { return trial.grid.at(cell) != 1; });
    const HexMap hexagons(trial.grid, HexLayout::odd_rows);
    compute_field_of_view(hexagons, origin, 9, add_cell);
    trial.finder.find(hexagons, origin, trial.pick_cell(), trial.path);
    trial.hash.add_nodes(smooth(hexagons, trial.path));
}

inline const PartRegistration any_angle_part({"any_angle", hash_any_angle_paths});
inline const PartRegistration visibility_part({"visibility", hash_fields_of_view});

}  // namespace golden
