// The golden hash of distance fields and regions.
#pragma once

#include "golden_part.hpp"

namespace golden {

template <class Map, class ToNode>
void hash_field_on(Trial& trial, const Map& map, Options options, const ToNode& to_node) {
    using Node = typename Map::Node;
    const Node nodes[] = {to_node(trial.pick_cell()), to_node(trial.pick_cell())};
    options.allow_blocked_start = trial.random.next_bool(0.2);
    DistanceField field;
    switch (trial.random.next_int(4)) {
        case 0: field.build(map, nodes[0], options); break;
        case 1: field.build(map, {BasicGoal(nodes[0], 0), BasicGoal(nodes[1], 3.3)}, options); break;
        case 2: field.build_flee(map, nodes, options); break;
        default: options.goal_radius = 0; field.build_range(map, nodes[0], options);
    }
    trial.grid.set(trial.pick_cell(), wall);
    field.apply_edits(map);
    for (int i = 0; i < 8; ++i) {
        const Node node = to_node(trial.pick_cell());
        trial.hash.add_cost(field.reaches(node) ? field.cost(node) : -1);
        trial.hash.add_node(field.next(node));
        trial.hash.add_path(field.path(node));
    }
}

inline void hash_fields(Trial& trial) {
    const auto keep_cell = [](Cell cell) { return cell; };
    const Options options = trial.pick_options();
    LayeredMap floors;
    floors.add_floor(trial.grid);
    floors.add_floor(WrappedMap(trial.grid, Wrap::x));
    floors.add_stairs({4, 4, 0}, {8, 3, 1}, 0);
    floors.add_portal({2, 7, 1}, {11, 1, 0}, 2.5);
    switch (trial.random.next_int(4)) {
        case 0: return hash_field_on(trial, trial.grid, options, keep_cell);
        case 1: return hash_field_on(trial, WrappedMap(trial.grid, Wrap::both), options, keep_cell);
        case 2:
            return hash_field_on(trial, HexMap(trial.grid, HexLayout::odd_rows, Wrap::x),
                                 {.goal_radius = options.goal_radius, .terrain_costs = options.terrain_costs},
                                 keep_cell);
        default: return hash_field_on(trial, floors, options, [](Cell c) { return FloorCell{c.x, c.y, c.x % 2}; });
    }
}

inline void hash_regions(Trial& trial) {
    const Cell cells[] = {trial.pick_cell(), trial.pick_cell(), trial.pick_cell()};
    Regions regions(trial.grid, trial.moves);
    trial.hash.add_integer(regions.would_cut(cells[2], cells[0], cells[1]));
    trial.grid.set(cells[2], wall);
    trial.hash.add_integer(regions.connected(cells[0], cells[1]));
    trial.hash.add_integer(regions.count());
    trial.hash.add_nodes(regions.cells(cells[0]));
}

inline const PartRegistration fields_part({"fields", hash_fields, 4, {67, 41}});
inline const PartRegistration regions_part({"regions", hash_regions});

}  // namespace golden
