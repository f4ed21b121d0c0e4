// The simulation of the colony game, which examples/colony.cpp checks and benchmarks/colony_benchmark.cpp times.
#pragma once

#include <algorithm>
#include <random>
#include <vector>

#include <gridwend/gridwend.hpp>

namespace colony {
using namespace gridwend;

enum Tile { rock = wall, paving, grass, sand, forest, marsh, door };
inline constexpr double tile_costs[] = {forbidden, 1, 1.4, 2, 3, 5, 4};

/// Colonists fetch the nearest item of a kind, and haul it to a workshop anywhere on the map. Animals wander.
enum class Task { fetch, haul, wander };

inline Options make_options(bool can_open_doors) {
    Options options;
    for (const Tile tile : {paving, grass, sand, forest, marsh, door})
        options.terrain_costs.set(tile, tile_costs[tile]);
    if (!can_open_doors) options.terrain_costs.forbid(door);
    return options;
}

struct Colony {
    struct Actor {
        Cell cell;
        Task task;
        double delay;  // Frames until the next step.
        Path path = {};
        std::size_t path_index = 0;
    };

    static constexpr int side = 512;
    std::minstd_rand random{1};  // NOLINT(bugprone-random-generator-seed): the game is deterministic.
    Grid grid = generate_terrain();
    const Options colonist_options = make_options(true), animal_options = make_options(false);
    std::vector<Actor> actors;
    std::vector<Cell> workshops, items[4];
    Cell fence_end = {}, fence_step = {};
    int edit_count = 0, delivery_count = 0, replan_count = 0;

    Colony() {
        for (int i = 0; i < 40; ++i) {  // Workshops have a door, and every fourth is on a road across the map.
            const Cell cell = workshops.emplace_back(Cell{16 + i % 8 * 64 + pick(32), 16 + i / 8 * 100 + pick(64)});
            if (i % 4 == 0) grid.fill(i % 8 == 0 ? Area{0, cell.y + 6, side, 2} : Area{cell.x + 7, 0, 2, side}, paving);
        }
        for (const Cell cell : workshops) {
            grid.fill({cell.x - 7, cell.y - 6, 15, 13}, paving);
            grid.fill({cell.x - 6, cell.y - 5, 13, 11}, wall);
            grid.fill({cell.x - 5, cell.y - 4, 11, 9}, paving);
            grid.set({cell.x, cell.y + 5}, door);
        }
        for (std::size_t i = 0; i < 800; ++i) items[i % 4].push_back(pick_outdoor_cell());
        for (int i = 0; i < 150; ++i)  // 100 colonists and 50 animals.
            actors.push_back({pick_outdoor_cell(), i < 100 ? Task::haul : Task::wander, 1.0 * pick(200)});
    }

    /// `planner` has `apply_edits()` and `find_nearest(task, start, goals, path)`.
    void run_frame(auto& planner, int edits_per_frame = 2) {
        for (int i = 0; i < edits_per_frame; ++i) ++edit_count % 2 == 0 ? extend_fence() : change_landscape();
        planner.apply_edits();
        for (Actor& actor : actors) {
            if (--actor.delay > 0) continue;
            if (actor.path_index + 1 >= actor.path.size()) {
                start_task(actor, planner);
            } else if (line_of_sight(grid, actor.cell, actor.path[actor.path_index + 1], get_options(actor.task))) {
                actor.cell = actor.path[++actor.path_index];
                actor.delay += tile_costs[grid.at(actor.cell)];
            } else {
                ++replan_count;
                plan_path(actor, planner, {Cell{actor.path.back()}});
            }
        }
    }

    const Options& get_options(Task task) const { return task == Task::wander ? animal_options : colonist_options; }

private:
    int pick(int count) { return static_cast<int>(random() % static_cast<unsigned>(count)); }
    auto& pick_element(auto& list) { return list[random() % std::size(list)]; }
    Cell pick_near(Cell cell, int range) {
        return {cell.x - range + pick(2 * range), cell.y - range + pick(2 * range)};
    }

    Cell pick_outdoor_cell() {
        const Cell cell{pick(side), pick(side)};
        return grid.at(cell) > paving && grid.at(cell) != door ? cell : pick_outdoor_cell();
    }

    /// Grassland with overlapping round patches, which are ragged at the edge.
    Grid generate_terrain() {
        Grid terrain(side, side, grass);
        for (int i = 0; i < 500; ++i) {
            constexpr Tile patch_tiles[] = {rock, grass, sand, forest, forest, marsh};
            const Tile tile = pick_element(patch_tiles);
            const Cell centre{pick(side), pick(side)};
            const int radius = 4 + pick(20);
            for (int y = -radius; y <= radius; ++y) {
                for (int x = -radius; x <= radius; ++x) {
                    if (x * x + y * y < radius * (radius - pick(5))) terrain.set({centre.x + x, centre.y + y}, tile);
                }
            }
        }
        return terrain;
    }

    /// Fences of 16 cells, with a door in the middle, are built near the workshops.
    void extend_fence() {
        const int index = (edit_count / 2 - 1) % 16;
        if (index == 0) fence_end = pick_near(pick_element(workshops), 40);
        if (index == 0) fence_step = pick(2) == 0 ? Cell{1, 0} : Cell{0, 1};
        fence_end = {fence_end.x + fence_step.x, fence_end.y + fence_step.y};
        if (grid.at(fence_end) != paving && !std::ranges::contains(actors, fence_end, &Actor::cell))
            grid.set(fence_end, index == 8 ? door : rock);
    }

    /// A tree grows, or is felled.
    void change_landscape() {
        const Cell cell = pick_outdoor_cell();
        grid.set(cell, grid.at(cell) == forest ? grass : forest);
    }

    void start_task(Actor& actor, auto& planner) {
        if (actor.task == Task::wander) return plan_path(actor, planner, {pick_near(actor.cell, 16)});
        if (actor.task == Task::haul && actor.path) ++delivery_count;
        actor.task = actor.task == Task::fetch && actor.path ? Task::haul : Task::fetch;
        if (actor.task == Task::haul) return plan_path(actor, planner, {pick_element(workshops)});
        std::vector<Cell>& candidates = pick_element(items);
        plan_path(actor, planner, candidates);
        if (actor.path) candidates[actor.path.goal_index()] = pick_outdoor_cell();  // Reserved: another one appears.
    }

    void plan_path(Actor& actor, auto& planner, ListView<Cell> goals) {
        planner.find_nearest(actor.task, actor.cell, goals, actor.path);
        actor.path_index = 0;
        actor.delay = actor.path ? 0 : 30;
    }
};

}  // namespace colony
