// The two demo maps, each with its query.
#pragma once

#include <gridwend/grid.hpp>
#include <gridwend/options.hpp>

namespace example {

struct Demo {
    gridwend::Grid grid;
    gridwend::Cell start;
    gridwend::Cell goal;
    gridwend::Options options;
};

/// Eight neighbours, with diagonals that may pass between two walls.
inline Demo demo_6x6() {
    using namespace gridwend;
    // Indexed [x][y], so each line here is a column of the map. 1 is a wall.
    static constexpr int walls[6][6] = {
        {0, 0, 0, 1, 0, 0},  //
        {0, 1, 1, 1, 0, 1},  //
        {0, 0, 1, 0, 1, 0},  //
        {0, 0, 0, 0, 1, 0},  //
        {1, 1, 1, 0, 0, 0},  //
        {0, 0, 1, 1, 0, 0},  //
    };
    Options options;
    options.moves = Moves::eight_squeeze;
    options.heuristic = Heuristic::manhattan;  // Easy to follow by hand, but with diagonals it can overestimate.
    return {Grid::generate(6, 6, [](Cell c) { return walls[c.x][c.y] == 1 ? wall : 1; }), {0, 0}, {5, 5}, options};
}

/// Four neighbours, and one wall to walk around.
inline Demo demo_10x10() {
    using namespace gridwend;
    Demo demo = {Grid(10, 10), {6, 2}, {6, 8}, {Moves::four}};
    demo.grid.fill({2, 5, 6, 1}, wall);
    demo.options.heuristic = Heuristic::manhattan;
    return demo;
}

}  // namespace example
