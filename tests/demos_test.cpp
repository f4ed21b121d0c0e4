// The two demo maps give their known answers.
#include <vector>

#include <gridwend/gridwend.hpp>

#include "../examples/common/demo_maps.hpp"
#include "support/catch.hpp"

using namespace gridwend;

TEST_CASE("the 6x6 demo") {
    const example::Demo demo = example::demo_6x6();
    for (int x = 0; x < 6; ++x) CHECK((demo.grid.at({x, 0}) == wall) == (x == 4));
    const Path path = find_path(demo.grid, demo.start, demo.goal, demo.options);
    const std::vector<Cell> expected = {{0, 0}, {1, 0}, {2, 1}, {3, 2}, {4, 3}, {5, 4}, {5, 5}};
    CHECK(std::vector<Cell>(path.begin(), path.end()) == expected);
    CHECK(path.cost() == Approx(7.6569).margin(5e-5));
    CHECK(find_path(demo.grid, demo.start, {5, 0}, demo.options).outcome() == Outcome::no_path);
    CHECK(find_path(demo.grid, demo.start, {5, 1}, demo.options).outcome() == Outcome::no_path);
}

TEST_CASE("the 10x10 demo") {
    const example::Demo demo = example::demo_10x10();
    const Path path = find_path(demo.grid, demo.start, demo.goal, demo.options);
    REQUIRE(path.size() == 11);
    CHECK(path.cost() == 10);
    CHECK(path[5] == Cell{8, 5});
}
