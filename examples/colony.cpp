// A headless colony game on a map that is edited in every frame. It exits with 1 if a check fails.
#include <cstdlib>
#include <print>

#include "common/colony.hpp"

using namespace colony;

namespace {

void require(bool condition, const char* description) {
    if (condition) return;
    std::println(stderr, "check failed: {}", description);
    std::exit(1);
}

/// Colonists cross the map, so they use a SearchIndex. Animals' paths are too short to repay the repairs of another.
struct Planner {
    const Colony& game;
    SearchIndex index{game.grid, game.colonist_options};
    Pathfinder finder = {};
    int indexed_count = 0;

    void apply_edits() { index.apply_edits(); }

    void find_nearest(Task task, Cell start, ListView<Cell> goals, Path& path) {
        if (task == Task::wander) {
            finder.find_nearest(game.grid, start, goals, path, game.animal_options);
            for (const Cell cell : path) require(game.grid.at(cell) != door, "no animal opens a door");
            return;
        }
        finder.find_nearest(index, start, goals, path);
        if (finder.stats().engine != Engine::index || ++indexed_count % 8 != 0) return;
        const Path expected = gridwend::find_nearest(game.grid, start, goals, game.colonist_options);
        require(path.cost() == expected.cost(), "the index and the grid give the same cost");
    }
};

}  // namespace

int main() {
    Colony game;
    Planner planner{game};
    for (int frame = 0; frame < 600; ++frame) {
        game.run_frame(planner);
        for (const auto& actor : game.actors) require(game.grid.at(actor.cell) != wall, "no actor is inside a wall");
    }
    std::println("{} deliveries, and {} blocked paths planned again", game.delivery_count, game.replan_count);
    require(game.delivery_count >= 50 && game.replan_count > 0, "items are delivered, and fences block paths");
    require(planner.indexed_count >= game.delivery_count, "the index answers the long queries");
}
