// The recipes of docs/recipes.md, for units of size 1 and 2, with the map rotated to each of its four sides.
#include <algorithm>
#include <vector>

#include <gridwend/pathfinder.hpp>
#include <gridwend/regions.hpp>

#include "support/assertions.hpp"

using namespace gridwend;

namespace {

/// A 12x12 map. Coordinates are given as if the unit came from the west.
struct RotatedScene {
    static constexpr int side = 12;

    int quarter_turns;
    int unit_size;
    Grid grid{side, side};

    /// The top-left cell of a rotated square of `size` cells.
    Cell rotate(Cell cell, int size = 1) const {
        for (int i = 0; i < quarter_turns; ++i) cell = {side - size - cell.y, cell.x};
        return cell;
    }

    Cell to_unrotated(Cell cell) const { return RotatedScene{(4 - quarter_turns) % 4, 1, {}}.rotate(cell); }
    Cell get_position(Cell cell) const { return rotate(cell, unit_size); }
    Options get_options() const { return {.moves = Moves::four, .unit_size = unit_size}; }

    void fill(Area area, int terrain) {
        for (int i = 0; i < area.width * area.height; ++i)
            grid.set(rotate({area.x + i % area.width, area.y + i / area.width}), terrain);
    }
};

RotatedScene generate_scene() { return {GENERATE(0, 1, 2, 3), GENERATE(1, 2)}; }

}  // namespace

TEST_CASE("recipe: get as close as possible, walk up to a chest, and attack a building") {
    RotatedScene scene = generate_scene();
    scene.fill({8, 4, 2, 2}, wall);
    const Cell start = scene.get_position({0, 4});
    const double expected_cost = 8 - scene.unit_size;

    Options partial = scene.get_options();
    partial.allow_partial = true;
    CHECK(find_path(scene.grid, start, scene.rotate({8, 4}), partial).cost() == expected_cost);

    Options melee = scene.get_options();
    melee.goal_radius = 1.5;
    CHECK(find_path(scene.grid, start, scene.rotate({8, 4}), melee).cost() == expected_cost);
    const std::vector keep = {scene.rotate({9, 4}), scene.rotate({9, 5}), scene.rotate({8, 4}), scene.rotate({8, 5})};
    const Path attack = find_nearest(scene.grid, start, keep, melee);
    CHECK((attack.cost() == expected_cost && attack.goal_index() == 2));
}

TEST_CASE("recipe: take a clear shot") {
    RotatedScene scene = generate_scene();
    scene.fill({8, 0, 1, 10}, wall);
    Options archer = scene.get_options();
    archer.goal_radius = 4;
    archer.requires_line_of_sight = true;
    // Down to the gap, through it, and up until the top of the footprint is three rows from the target.
    const Path path = find_path(scene.grid, scene.get_position({0, 2}), scene.rotate({10, 2}), archer);
    CHECK(path.cost() == (scene.unit_size == 1 ? 8 + 10 + 4 : 8 + 9 + 4));
}

TEST_CASE("recipe: free a unit that is stuck in a wall") {
    RotatedScene scene = generate_scene();
    scene.fill({4, 0, 1, 12}, wall);
    Options options = scene.get_options();
    options.allow_blocked_start = true;
    CHECK(find_path(scene.grid, scene.get_position({4, 5}), scene.get_position({9, 5}), options).cost() == 5);
    CHECK(find_path(scene.grid, scene.get_position({4, 5}), scene.get_position({0, 5}), options).cost() == 4);
}

TEST_CASE("recipe: walk around other units") {
    const RotatedScene scene = generate_scene();
    const Cell ally = scene.rotate({4, 5});
    const Cell enemy = scene.rotate({9, 5});
    Options options = scene.get_options();
    options.goal_radius = 1;
    const auto is_free = [&](Cell, Cell to) { return to != ally && to != enemy; };
    // One step aside, and then on until the footprint is below the enemy.
    CHECK(find_path(scene.grid, scene.get_position({0, 5}), enemy, options, is_free).cost() == 11 - scene.unit_size);
}

TEST_CASE("recipe: a fence with a gate that only a one-cell unit passes") {
    const RotatedScene scene = generate_scene();
    const auto fence = [&](Cell from, Cell to) {
        const Cell a = scene.to_unrotated(from);
        const Cell b = scene.to_unrotated(to);
        return (a.x <= 5) == (b.x <= 5) || (a.y == 5 && b.y == 5);
    };
    const Path path = find_path(scene.grid, scene.get_position({0, 0}), scene.get_position({9, 0}),
                                {.unit_size = scene.unit_size}, fence);
    CHECK(path.outcome() == (scene.unit_size == 1 ? Outcome::found : Outcome::no_path));
}

TEST_CASE("recipe: notice that a path has been blocked") {
    RotatedScene scene = generate_scene();
    const Options options = scene.get_options();
    const Path path = find_path(scene.grid, scene.get_position({0, 2}), scene.get_position({8, 2}), options);
    CHECK(std::ranges::contains(scene.grid.get_neighbors(path[0], options), path[1]));
    scene.fill({scene.unit_size, 1 + scene.unit_size, 1, 1}, wall);
    CHECK(!std::ranges::contains(scene.grid.get_neighbors(path[0], options), path[1]));
}

TEST_CASE("find_nearest with regions keeps the caller's goal indices, and searches for no unreachable goal") {
    Grid grid(40, 40);
    grid.fill({20, 0, 1, 40}, wall);
    Regions regions(grid);
    Pathfinder finder;
    Path path;
    CHECK(finder.find_nearest(grid, regions, {19, 5}, {{21, 5}, {-1, 0}, {0, 5}}, path) == Outcome::found);
    CHECK((path.goal_index() == 2 && path.cost() == 19));
    CHECK(finder.find_nearest(grid, regions, {19, 5}, {{21, 5}}, path) == Outcome::no_path);
    CHECK(finder.stats().expansions == 0);
    // With a radius, a goal in another region counts.
    CHECK(find_nearest(grid, regions, {17, 5}, {{21, 5}, {0, 5}}, {.goal_radius = 2}).cost() == 2);
}
