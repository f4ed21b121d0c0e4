// The overlay against the oracle, in each weight type and instruction set, under random edits.
#include <algorithm>
#include <cstdint>
#include <vector>

#include <gridwend/accelerators/overlay/overlay.hpp>
#include <gridwend/query/index_selection.hpp>

#include "support/catch.hpp"
#include "support/map_instance.hpp"
#include "support/reference_graph.hpp"

namespace {

using gridwend::Cell;
using gridwend::Grid;
using gridwend::detail::IndexSearchRequest;
using gridwend::detail::IndexSearchStatus;
using gridwend::detail::overlay::InstructionSet;
using gridwend::detail::overlay::MapSource;
using Overlay = gridwend::detail::overlay::Overlay<>;
using support::MapSpec;
using support::Node;
using support::Random;
using support::ReferenceGraph;

struct OverlayResult {
    IndexSearchStatus status;
    gridwend::detail::Cost cost;
    std::vector<Node> nodes;

    bool operator==(const OverlayResult&) const = default;
};

OverlayResult run_query(const Overlay& overlay, Overlay::Search& search, const IndexSearchRequest& query) {
    search.start(overlay, query);
    OverlayResult result{search.advance(overlay), search.get_cost(), {}};
    if (result.status != IndexSearchStatus::found) return result;
    gridwend::detail::Buffer<Cell> cells;
    search.write_cells(overlay, cells);
    for (const Cell cell : cells) result.nodes.push_back(gridwend::detail::from_plane_cell(cell));
    return result;
}

MapSource make_source(const support::MapInstance& instance, const gridwend::Options& options) {
    return instance.visit([&](const auto& map) {
        using gridwend::detail::get_view;
        return MapSource(get_view(map), gridwend::detail::make_profile(options));
    });
}

/// Compares `overlay` with the oracle, and with a new overlay that uses the baseline instruction set and no landmarks.
void check_queries(const Overlay& overlay, const MapSource& source, const ReferenceGraph& oracle, Random& random) {
    REQUIRE(overlay.is_current(source));
    Overlay fresh(nullptr, InstructionSet::baseline);
    REQUIRE(fresh.update(source));
    Overlay::Search search(nullptr);
    const Node start = oracle.pick_traversable_node(random);
    if (!oracle.is_traversable(start)) return;
    const std::vector<double> costs = oracle.compute_costs_from(start);
    for (int i = 0; i < 8; ++i) {
        std::vector<Cell> goals;
        double expected_cost = support::infinity;
        const int goal_count = random.pick({1, 1, 1, 4, 30, 200});
        // Otherwise one of many goals would always be in the start's tile.
        const double min_cost = goal_count > 4 ? costs[oracle.get_index(oracle.pick_traversable_node(random))] : 0;
        for (int count = goal_count; count > 0; --count) {
            const Node goal = oracle.pick_traversable_node(random);
            if (!oracle.is_traversable(goal) || costs[oracle.get_index(goal)] < min_cost) continue;
            goals.push_back(gridwend::detail::to_plane_cell(goal));
            expected_cost = std::min(expected_cost, costs[oracle.get_index(goal)]);
        }
        IndexSearchRequest query{.start = gridwend::detail::to_plane_cell(start),
                                 .goals = goals,
                                 .is_symmetric = gridwend::detail::summarize_map(source).is_symmetric};
        const OverlayResult result = run_query(overlay, search, query);
        query.uses_landmarks = false;
        REQUIRE(result == run_query(fresh, search, query));
        REQUIRE(result.status ==
                (expected_cost == support::infinity ? IndexSearchStatus::no_path : IndexSearchStatus::found));
        if (result.status != IndexSearchStatus::found) continue;
        REQUIRE(result.nodes.front() == start);
        REQUIRE(std::ranges::contains(goals, gridwend::detail::to_plane_cell(result.nodes.back())));
        REQUIRE(support::is_same_cost(source.get_profile().get_scale().to_double(result.cost), expected_cost));
        REQUIRE(support::is_same_cost(oracle.get_path_cost(result.nodes), expected_cost));
        std::vector<std::size_t> indices;
        for (const Node node : result.nodes) indices.push_back(oracle.get_index(node));
        std::ranges::sort(indices);
        REQUIRE(std::ranges::adjacent_find(indices) == indices.end());

        query.uses_landmarks = true;
        query.max_cost = result.cost;
        REQUIRE(run_query(overlay, search, query) == result);
        if (query.max_cost-- != 0) REQUIRE(run_query(overlay, search, query).status == IndexSearchStatus::over_budget);
    }
}

}  // namespace

TEST_CASE("overlay: paths are optimal and independent of history on every map type") {
    for (std::uint64_t seed = 0; seed < 40; ++seed) {
        Random random(seed);
        MapSpec spec =
            support::make_random_map_spec(random, support::all_map_types[seed % 5], random.pick({20, 50, 80}));
        support::UnitSpec unit = support::make_random_unit_spec(random, spec);
        unit.rule = {};
        if (random.next_bool(0.2)) unit.set_terrain_cost(random.pick({1, 2}), 0);
        const support::MapInstance instance(spec);
        const MapSource source = make_source(instance, unit.options);
        Overlay overlay(nullptr);
        for (int round = 0; round < 3; ++round) {
            for (int edit = round * 8; edit > 0; --edit) {
                support::apply_random_edit(spec, random);
                overlay.update(source, random.pick<std::size_t>({1, 1500, 5000, SIZE_MAX}));
            }
            while (!overlay.is_current(source)) overlay.update(source, 500);
            if (random.next_bool(0.7)) REQUIRE(overlay.update(source));
            CAPTURE(seed, round, support::to_string(spec));
            check_queries(overlay, source, ReferenceGraph(spec, unit), random);
        }
    }
}

TEST_CASE("overlay: goals in many tiles give the optimal path, with or without landmarks") {
    const support::MapKind kind = GENERATE(support::MapKind::rooms, support::MapKind::weighted);
    const MapSpec spec = support::make_map_spec(support::make_map(kind, 150, 150, 1));
    const support::MapInstance instance(spec);
    const MapSource source = make_source(instance, {});
    Overlay overlay(nullptr);
    REQUIRE(overlay.update(source));
    Random random(1);
    for (int round = 0; round < 4; ++round) check_queries(overlay, source, ReferenceGraph(spec, {}), random);
}

TEST_CASE("overlay: a path that outgrows 32 bits after the landmarks were selected is exact") {
    // Each wall is too small an edit to reselect the landmarks.
    Grid grid = Grid::generate(200, 64, [](Cell) { return 40; });
    const MapSource source(gridwend::detail::get_view(grid), {});
    Overlay overlay(nullptr);
    overlay.update(source);
    for (int wall = 0; wall < 6; ++wall) {
        for (int x = 0; x < 199; x += 50) {
            grid.fill({x + wall % 2, 5 + 10 * wall, std::min(50, 199 - x), 1}, gridwend::wall);
            overlay.update(source, 6000);
        }
    }
    while (!overlay.is_current(source)) overlay.update(source, 1);
    REQUIRE(!overlay.has_wide_weights());
    const ReferenceGraph oracle(grid);
    const Cell goal{0, 63};
    const double expected_cost = oracle.compute_costs_from(Cell{0, 0})[oracle.get_index(goal)];
    REQUIRE(expected_cost > 40'000);  // 2^29 / 13860 is 38,736.
    Overlay::Search search(nullptr);
    const OverlayResult result = run_query(overlay, search, {.start = {0, 0}, .goals = {goal}});
    CHECK(support::is_same_cost(oracle.get_path_cost(result.nodes), expected_cost));

    Overlay fresh(nullptr);
    fresh.update(source);
    CHECK(fresh.has_wide_weights());
    CHECK(run_query(fresh, search, {.start = {0, 0}, .goals = {goal}}) == result);
}

TEST_CASE("overlay: components follow splits and merges, so an unreachable goal takes no work") {
    Random random(1);
    Grid grid = support::make_map(support::MapKind::maze, 97, 97, 1);
    const MapSource source(gridwend::detail::get_view(grid), {});
    Overlay overlay(nullptr);
    Overlay::Search search(nullptr);
    int unreachable_count = 0;
    for (int edit = 0; edit < 60; ++edit) {
        grid.set(support::pick_cell(grid, random), random.pick({0, 0, 1}));
        overlay.update(source);
        const ReferenceGraph oracle(grid);
        const Cell start = support::pick_open_cell(grid, random);
        const std::vector<double> costs = oracle.compute_costs_from(start);
        for (int i = 0; i < 10; ++i) {
            const Cell goal = support::pick_open_cell(grid, random);
            const IndexSearchStatus status =
                run_query(overlay, search, {.start = start, .goals = {goal}, .is_symmetric = true}).status;
            const double expected_cost = costs[oracle.get_index(goal)];
            if (expected_cost != support::infinity) {
                REQUIRE(support::is_same_cost(gridwend::detail::to_double(search.get_cost()), expected_cost));
            } else if (start.x / 16 != goal.x / 16 || start.y / 16 != goal.y / 16) {
                REQUIRE((status == IndexSearchStatus::no_path && search.get_work() == 0));
                ++unreachable_count;
            }
        }
    }
    CHECK(unreachable_count > 100);
}

TEST_CASE("overlay: components are exact after several edits in one update") {
    for (std::uint64_t seed = 0; seed < 6; ++seed) {
        Random random(seed);
        Grid grid = support::make_map(support::MapKind::maze, 129, 129, seed);
        const MapSource source(gridwend::detail::get_view(grid), {});
        Overlay overlay(nullptr);
        for (int round = 0; round < 25; ++round) {
            for (int edit = 0; edit < 4; ++edit) {
                const Cell cell = support::pick_cell(grid, random);
                grid.fill({cell.x, cell.y, random.pick({1, 1, 3, 20}), random.pick({1, 3})}, random.pick({0, 1, 1}));
            }
            overlay.update(source);
            Overlay fresh(nullptr);
            while (!fresh.is_current(source)) fresh.update(source, 5000);
            int mismatch_count = 0;
            for (int i = 0; i < 200; ++i) {
                const Cell a = support::pick_open_cell(grid, random);
                const Cell b = support::pick_open_cell(grid, random);
                mismatch_count += overlay.may_connect(a, b) != fresh.may_connect(a, b) ? 1 : 0;
            }
            CAPTURE(seed, round);
            REQUIRE(mismatch_count == 0);
        }
    }
}

TEST_CASE("overlay: a sliced search is exact while the landmarks are selected between its slices") {
    const Grid grid = support::make_map(support::MapKind::noise, 96, 96, 1);
    const MapSource source(gridwend::detail::get_view(grid), {});
    const ReferenceGraph oracle(grid);
    Random random(1);
    Overlay overlay(nullptr);
    int step_count = 0;
    while (!overlay.update(source, 200)) ++step_count;
    // The last steps move a landmark that the searches are using.
    overlay.clear();
    for (int step = 0; step < step_count - 25; ++step) overlay.update(source, 200);
    REQUIRE(overlay.is_current(source));
    struct SlicedSearch {
        Cell start;
        Cell goal;
        Overlay::Search search{nullptr};
    } searches[30];
    for (auto& [start, goal, search] : searches) {
        start = support::pick_open_cell(grid, random);
        goal = support::pick_open_cell(grid, random);
        search.start(overlay, {.start = start, .goals = {goal}, .is_symmetric = true});
        search.advance(overlay, 70);
    }
    while (!overlay.update(source, 200)) {
        for (SlicedSearch& sliced : searches) sliced.search.advance(overlay, sliced.search.get_work() + 1);
    }
    for (auto& [start, goal, search] : searches) {
        const double expected_cost = oracle.compute_costs_from(start)[oracle.get_index(goal)];
        if (search.advance(overlay) == IndexSearchStatus::no_path && expected_cost == support::infinity) continue;
        CHECK(support::is_same_cost(gridwend::detail::to_double(search.get_cost()), expected_cost));
    }
}

TEST_CASE("overlay: the memory estimate is within 15%") {
    for (const support::MapKind kind : support::all_map_kinds) {
        const Grid grid = support::make_map(kind, 160, 120, 1);
        const MapSource source(gridwend::detail::get_view(grid), {});
        Overlay overlay(nullptr);
        overlay.update(source);
        const double ratio =
            static_cast<double>(Overlay::estimate_bytes(source, nullptr)) / static_cast<double>(overlay.bytes_used());
        CAPTURE(support::to_string(kind), ratio);
        CHECK((ratio > 0.85 && ratio < 1.15));
    }
}
