// The jump point graph and its landmarks against the oracle, under random edits.
#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include <gridwend/accelerators/jump_graph/jump_search.hpp>

#include "support/catch.hpp"
#include "support/maps.hpp"
#include "support/reference_graph.hpp"

namespace {

using gridwend::Cell;
using gridwend::Grid;
using gridwend::detail::IndexSearchRequest;
using gridwend::detail::IndexSearchStatus;
using JumpIndex = gridwend::detail::jump_graph::JumpIndex;
using JumpSearch = gridwend::detail::jump_graph::JumpSearch;
using support::MapKind;
using support::Random;

constexpr gridwend::detail::AxisMetric octile_metric{
    gridwend::detail::unit_cost, gridwend::detail::diagonal_unit_cost - gridwend::detail::unit_cost};

/// Empty if there is no path. Between slices the index continues to refresh its landmarks.
std::vector<support::Node> find_jump_path(JumpIndex& index, JumpSearch& search, const IndexSearchRequest& request,
                                          std::size_t slice_work = SIZE_MAX) {
    search.start(index, request);
    IndexSearchStatus status = search.advance(index, slice_work);
    for (; status == IndexSearchStatus::searching; status = search.advance(index, search.get_work() + slice_work))
        index.update(40);
    if (status != IndexSearchStatus::found) return {};
    gridwend::detail::Buffer<Cell> cells;
    search.write_cells(index, cells);
    std::vector<support::Node> nodes;
    for (const Cell cell : cells) nodes.push_back({cell.x, cell.y, 0});
    return nodes;
}

/// Compares `index` with the oracle, and with a new index that uses no landmarks.
void check_jump_paths(JumpIndex& index, const Grid& grid, Random& random) {
    JumpIndex fresh(grid, octile_metric, nullptr);
    REQUIRE(fresh.update(SIZE_MAX));
    JumpSearch search(nullptr);
    const support::ReferenceGraph oracle(grid);
    const Cell start = support::pick_open_cell(grid, random);
    if (grid.at(start) == gridwend::wall) return;
    const std::vector<double> costs = oracle.compute_costs_from(start);
    for (int i = 0; i < 30; ++i) {
        std::vector<Cell> goals{support::pick_open_cell(grid, random)};
        for (int count = random.pick({0, 0, 4}); count > 0; --count) {
            const Cell near_goal{goals[0].x + random.next_int(4), goals[0].y + random.next_int(4)};
            goals.push_back(grid.at(near_goal) != gridwend::wall ? near_goal : support::pick_open_cell(grid, random));
        }
        double expected_cost = support::infinity;
        for (const Cell goal : goals) expected_cost = std::min(expected_cost, costs[oracle.get_index(goal)]);
        const auto nodes = find_jump_path(index, search, {.start = start, .goals = goals}, i % 2 == 0 ? SIZE_MAX : 3);
        REQUIRE(nodes.empty() == (expected_cost == support::infinity));
        if (nodes.empty()) {
            REQUIRE(search.get_work() == 0);
            continue;
        }
        REQUIRE(support::is_same_cost(gridwend::detail::to_double(search.get_cost()), expected_cost));
        REQUIRE(support::is_same_cost(oracle.get_path_cost(nodes), expected_cost));
        REQUIRE(support::to_cell(nodes.front()) == start);
        REQUIRE(std::ranges::contains(goals, support::to_cell(nodes.back())));
        REQUIRE(nodes == find_jump_path(fresh, search, {.start = start, .goals = goals, .uses_landmarks = false}));
    }
}

void check_jump_graph_seeds(std::uint64_t first_seed, std::uint64_t seed_count) {
    for (std::uint64_t seed = first_seed; seed < first_seed + seed_count; ++seed) {
        Random random(seed);
        const MapKind kind = random.pick({MapKind::open, MapKind::rooms, MapKind::caves, MapKind::maze, MapKind::noise,
                                          MapKind::diagonal_walls, MapKind::checkerboard});
        Grid grid =
            support::make_map(kind, 1 + random.next_int(random.pick({20, 100, 200})), 1 + random.next_int(90), seed);
        JumpIndex index(grid, octile_metric, nullptr);
        for (int round = 0; round < 4; ++round) {
            for (int edit = random.pick({1, 10, 60}); edit > 0; --edit) {
                index.update(random.pick<std::size_t>({1, 100, 2000, SIZE_MAX, SIZE_MAX}));
                const Cell cell = support::pick_cell(grid, random);
                grid.fill({cell.x, cell.y, random.pick({1, 1, 3, 30}), random.pick({1, 1, 3, 20})}, random.next_int(2));
            }
            if (random.next_bool(0.05)) grid.fill({0, 0, grid.width(), grid.height()}, random.next_int(2));
            while (!index.is_current()) index.update(random.pick<std::size_t>({50, SIZE_MAX}));
            CAPTURE(seed, round);
            check_jump_paths(index, grid, random);
        }
    }
}

}  // namespace

TEST_CASE("jump graph: paths are optimal and independent of history") { check_jump_graph_seeds(0, 40); }

TEST_CASE("jump graph: the same, for many more seeds", "[.exhaustive]") { check_jump_graph_seeds(40, 2000); }

TEST_CASE("jump graph: the background refresh makes the landmarks see a new wall") {
    Grid grid = support::make_map(MapKind::rooms, 200, 200, 1);
    JumpIndex index(grid, octile_metric, nullptr);
    index.update(SIZE_MAX);
    grid.fill({100, 0, 1, 170}, gridwend::wall);
    const auto measure_work = [&] {
        Random random(1);
        JumpSearch search(nullptr);
        std::size_t work = 0;
        for (int i = 0; i < 50; ++i) {
            const Cell start = support::pick_open_cell(grid, random);
            find_jump_path(index, search, {.start = start, .goals = {support::pick_open_cell(grid, random)}});
            work += search.get_work();
        }
        return work;
    };
    REQUIRE(index.update(SIZE_MAX));
    const std::size_t initial_work = measure_work();
    for (int frame = 0; frame < 10'000; ++frame) index.update(SIZE_MAX);
    CHECK(2 * measure_work() < initial_work);
}
