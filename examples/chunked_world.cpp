// Searches a game's own world through AStar: made of chunks, without edges, and never copied into a Grid.
#include <array>
#include <cstddef>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <functional>
#include <limits>
#include <unordered_map>

#include <gridwend/core/astar.hpp>

using gridwend::Cell;
using gridwend::Outcome;

namespace {

/// The game's world. It knows nothing of pathfinding, and a chunk that was never built on is open plain.
class World {
public:
    static constexpr int rock = 0;
    static constexpr int plain = 1;
    static constexpr int forest = 4;

    int at(Cell tile) const {
        const auto chunk = chunks_.find(chunk_of(tile));
        return chunk == chunks_.end() ? plain : chunk->second[index_in_chunk(tile)];
    }

    void fill(Cell from, Cell to, int ground) {
        for (int y = from.y; y <= to.y; ++y) {
            for (int x = from.x; x <= to.x; ++x) {
                const auto [chunk, is_new] = chunks_.try_emplace(chunk_of({x, y}));
                if (is_new) chunk->second.fill(plain);
                chunk->second[index_in_chunk({x, y})] = ground;
            }
        }
    }

private:
    static constexpr int side = 16;

    // Plain `%` and `/` round towards zero, which would fold the negative chunks onto chunk 0.
    static int within(int coordinate) { return (coordinate % side + side) % side; }
    static Cell chunk_of(Cell tile) { return {(tile.x - within(tile.x)) / side, (tile.y - within(tile.y)) / side}; }
    static std::size_t index_in_chunk(Cell tile) {
        const int index = within(tile.y) * side + within(tile.x);
        return static_cast<std::size_t>(index);
    }

    std::unordered_map<Cell, std::array<int, std::size_t{side} * side>> chunks_;
};

/// All that AStar needs to know: what a node is, and where one can step from it at what cost.
struct Walking {
    using Node = Cell;

    const World* world;

    template <class Step>
    void successors(Cell from, const Step& step) const {
        for (const Cell way : {Cell{1, 0}, Cell{0, 1}, Cell{-1, 0}, Cell{0, -1}}) {
            const Cell to = {from.x + way.x, from.y + way.y};
            const int ground = world->at(to);
            if (ground != World::rock) step(to, ground);
        }
    }
};

/// No step costs less than 1, so this never overestimates.
struct Manhattan {
    double operator()(Cell from, Cell goal) const { return std::abs(from.x - goal.x) + std::abs(from.y - goal.y); }
};

bool explore() {
    World world;
    world.fill({-3, -40}, {-3, 25}, World::rock);     // A ridge across the origin,
    world.fill({-3, 10}, {-3, 11}, World::forest);    // with a wooded pass.
    world.fill({-72, -72}, {-68, -68}, World::rock);  // A sealed vault.
    world.fill({-70, -70}, {-70, -70}, World::plain);

    const Walking walking = {&world};
    gridwend::AStar<Walking, Manhattan> search(walking);
    gridwend::Path path;
    // In a world without edges, only a budget ends the search for a place that cannot be reached.
    gridwend::Budget budget;
    budget.max_expansions = 20000;

    constexpr double infinity = std::numeric_limits<double>::infinity();
    const auto expect = [&](Cell start, Cell goal, Outcome outcome, double cost) {
        search.find(start, goal, path, budget);
        std::printf("(%d,%d) to (%d,%d): %s, cost %g, after %zu expansions\n", start.x, start.y, goal.x, goal.y,
                    to_string(path.outcome()), path.cost(), search.expansions());
        return path.outcome() == outcome && path.cost() == cost && search.expansions() <= budget.max_expansions;
    };
    return expect({20, 0}, {-30, -5}, Outcome::found, 50 + 10 + 15 + 3) &&  // Through the pass, paying for one tree.
           expect({-1000000, -1000000}, {-1000040, -999970}, Outcome::found, 70) &&
           expect({0, 0}, {-70, -70}, Outcome::over_budget, infinity) &&  //
           expect({-70, -70}, {0, 0}, Outcome::no_path, infinity);
}

}  // namespace

int main() try {
    if (explore()) return 0;
    std::puts("FAILED: that is not the expected answer");
    return 1;
} catch (const std::exception& error) {
    std::puts(error.what());
    return 1;
}
