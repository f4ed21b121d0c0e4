// The golden hash of path queries on every map type, and of the generic AStar.
#pragma once

#include "golden_part.hpp"

namespace golden {

inline void hash_query(Trial& trial, const Options& options) {
    const Cell start = trial.random.next_bool(0.8) ? trial.pick_cell() : support::pick_cell(trial.grid, trial.random);
    const Cell goal = trial.random.next_bool(0.8) ? trial.pick_cell() : support::pick_cell(trial.grid, trial.random);
    trial.finder.find(trial.grid, start, goal, trial.path, options);
    trial.hash.add_path(trial.path);
}

inline double get_extra_cost(Cell from, Cell to) {
    return to.x % 7 == 3 && to.y > from.y ? forbidden : to.y % 5 == 0 ? 0.3 : 0.0;
}

inline void hash_engines(Trial& trial) {
    for (const Engine engine : support::live_engines) hash_query(trial, {trial.moves, engine});
    const Cell corner = trial.pick_cell();
    trial.grid.fill({corner.x, corner.y, 3, 2}, trial.random.next_int(3));
}

inline void hash_options(Trial& trial) {
    for (int i = 0; i < 4; ++i) {
        Options options = trial.pick_options();
        options.allow_blocked_start = trial.random.next_bool(0.5);
        options.requires_line_of_sight = trial.random.next_bool(0.5);
        hash_query(trial, options);
        trial.hash.add_nodes(trial.path.waypoints());
    }
}

inline void hash_goals_and_slices(Trial& trial) {
    const Cell cells[] = {trial.pick_cell(), trial.pick_cell(), trial.pick_cell(), trial.pick_cell()};
    trial.finder.find_nearest(trial.grid, cells[0], {cells[1], cells[2], cells[3]}, trial.path, trial.pick_options());
    trial.hash.add_path(trial.path);
    Outcome outcome = trial.finder.start(trial.grid, cells[0], cells[1], trial.pick_options());
    for (; outcome == Outcome::searching; outcome = trial.finder.advance(7)) trial.hash.add_integer(outcome);
    trial.hash.add_path(trial.finder.path());
}

inline void hash_rules_and_traces(Trial& trial) {
    const Cell ends[] = {trial.pick_cell(), trial.pick_cell()};
    trial.finder.find(trial.grid, ends[0], ends[1], trial.path, trial.pick_options(), get_extra_cost);
    trial.hash.add_path(trial.path);
    Recorder recorder;
    trial.finder.trace(trial.grid, ends[0], ends[1], trial.path, recorder, trial.pick_options(), get_extra_cost);
    trial.hash.add_path(trial.path);
    for (const auto& event : recorder.events()) trial.hash.add_node(event.node);
}

inline void hash_other_maps(Trial& trial) {
    const Cell start = trial.pick_cell();
    const Cell goal = trial.pick_cell();
    const Options options = trial.pick_options();
    const Options hex_options{.engine = options.engine,
                              .heuristic_weight = options.heuristic_weight,
                              .allow_partial = options.allow_partial,
                              .goal_radius = options.goal_radius,
                              .terrain_costs = options.terrain_costs};
    const HexMap hexes(trial.grid, static_cast<HexLayout>(trial.random.next_int(4)));
    const HexMap cylinder(trial.grid, HexLayout::even_rows, Wrap::x);
    const WrappedMap wrapped(trial.grid, static_cast<Wrap>(trial.random.next_int(3)));
    trial.hash.add_path(find_path(hexes, start, goal, hex_options));
    trial.hash.add_path(find_path(cylinder, start, goal, hex_options));
    trial.hash.add_path(find_path(wrapped, start, goal, options));

    LayeredMap floors;
    floors.add_floor(trial.grid);
    floors.add_floor(wrapped);
    for (int i = 0; i < 3; ++i) {
        const Cell stairs = trial.pick_cell();
        floors.add_stairs({stairs.x, stairs.y, 0}, {stairs.x, stairs.y, 1}, 2.2);
    }
    trial.hash.add_path(find_path(floors, {start.x, start.y, 0}, {goal.x, goal.y, 1}, options));
    const Cell portal = trial.pick_cell();
    floors.add_portal({portal.x, portal.y, 1}, {portal.x, portal.y, floors.add_floor(cylinder)}, 0);
    trial.hash.add_path(find_path(floors, {start.x, start.y, 0}, {goal.x, goal.y, 2}, hex_options));
}

struct KnightSpace {
    using Node = Cell;
    const Grid* grid;

    template <class Step>
    void successors(Cell from, Step step) const {
        for (const Cell offset : {Cell{1, 2}, {2, -1}, {-1, -2}, {-2, 1}}) {
            const Cell to = {from.x + offset.x, from.y + offset.y};
            if (grid->at(to) != wall) step(to, grid->at(to) * 0.25);
        }
    }
};

inline void hash_custom_space(Trial& trial) {
    const KnightSpace space = {&trial.grid};
    const Cell start = trial.pick_cell();
    AStar<KnightSpace>(space).find(start, trial.pick_cell(), trial.path);
    trial.hash.add_path(trial.path);
}

inline const PartRegistration engines_part({"engines", hash_engines});
inline const PartRegistration options_part({"options", hash_options});
inline const PartRegistration goals_part({"goals and slices", hash_goals_and_slices});
inline const PartRegistration rules_part({"rules and traces", hash_rules_and_traces});
inline const PartRegistration other_maps_part({"other maps", hash_other_maps, 3});
inline const PartRegistration custom_space_part({"custom space", hash_custom_space});

}  // namespace golden
