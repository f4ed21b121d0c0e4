// SearchIndex through its public interface: against the oracle under random edits, and its contract.
#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <thread>
#include <type_traits>
#include <vector>

#include <gridwend/search_index.hpp>

#include "support/assertions.hpp"
#include "support/counting_resource.hpp"
#include "support/index_trial.hpp"
#include "support/query_checker.hpp"
#include "support/query_runner.hpp"

using namespace gridwend;
using namespace support;

namespace {

static_assert(!std::is_constructible_v<SearchIndex, Grid> && std::is_constructible_v<SearchIndex, const Grid&>);
static_assert(!std::is_move_constructible_v<SearchIndex> && !std::is_copy_constructible_v<SearchIndex>);

void run_index_trial(IndexTrial& trial, Random& random) {
    for (int round = 0; round < 4; ++round) {
        CAPTURE(round);
        require_no_violation(trial.check_queries());
        for (int edit = random.next_int(12); edit > 0; --edit) {
            trial.edit_map();
            trial.apply_edits();
        }
        require_no_violation(trial.check_edited_search());
    }
}

void check_index_seeds(std::uint64_t first_seed, std::uint64_t seed_count) {
    const MapType type = GENERATE(from_range(all_map_types));
    int indexed_count = 0;
    int maze_indexed_count = 0;
    for (std::uint64_t seed = first_seed; seed < first_seed + seed_count; ++seed) {
        CAPTURE(to_string(type), seed);
        Random random(seed);
        IndexTrial trial(make_random_map_spec(random, type, type == MapType::square || seed % 3 == 0 ? 90 : 50),
                         random);
        run_index_trial(trial, random);
        indexed_count += trial.get_indexed_count();
        if (type != MapType::square) continue;
        IndexTrial maze_trial(64, random);
        run_index_trial(maze_trial, random);
        maze_indexed_count += maze_trial.get_indexed_count();
    }
    CAPTURE(to_string(type), indexed_count, maze_indexed_count);
    CHECK(std::cmp_greater(indexed_count, 2 * seed_count));
    if (type == MapType::square) CHECK(std::cmp_greater(maze_indexed_count, 2 * seed_count));
}

/// Weighted terrain whose corners are open.
Grid make_weighted_grid(int side) {
    Grid grid = make_map(MapKind::weighted, side, side, 1);
    for (const int x : {0, side - 4}) {
        for (const int y : {0, side - 4}) grid.fill({x, y, 4, 4}, 2);
    }
    return grid;
}

bool has_same_cells(const Path& a, const Path& b) { return std::ranges::equal(a, b); }

/// Paths through `index`, which is up to date, must be optimal and equal those through a new index.
void check_against_new_index(const Grid& grid, const SearchIndex& index, Random& random) {
    const ReferenceGraph graph(grid);
    SearchIndex fresh(grid);
    fresh.apply_edits();
    const Cell start = pick_open_cell(grid, random);
    const std::vector<double> costs = graph.compute_costs_from(start);
    for (int i = 0; i < 10; ++i) {
        const Cell goal = pick_open_cell(grid, random);
        const Path path = find_path(index, start, goal);
        REQUIRE(graph.is_optimal_path(path, start, goal, costs[graph.get_index(goal)]));
        REQUIRE(has_same_cells(path, find_path(fresh, start, goal)));
        REQUIRE(path.cost() == find_path(grid, start, goal).cost());
        REQUIRE(Pathfinder().cost(index, start, goal) == path.cost());
    }
}

}  // namespace

TEST_CASE("index: all options combine on every map type, under edits") { check_index_seeds(0, 12); }

TEST_CASE("index: all options combine, for many more seeds", "[.exhaustive]") { check_index_seeds(12, 500); }

TEST_CASE("index: after a long sequence of edits, paths are optimal and equal those of a new index") {
    Random random(1);
    MapSpec map = make_map_spec(make_weighted_grid(96));
    const Grid& grid = map.get_grid();
    SearchIndex index(grid);
    for (int edit = 1; edit <= 600; ++edit) {
        apply_random_edit(map, random);
        REQUIRE(index.apply_edits());
        if (edit % 100 == 0) check_against_new_index(grid, index, random);
    }
}

TEST_CASE("index: the nearest of many goals is found, even if others are nearer in a straight line") {
    Random random(1);
    Grid grid = make_weighted_grid(128);
    for (int x = 50; x < 128; x += 12) grid.fill({x, x % 24 == 2 ? 0 : 8, 1, 120}, wall);
    const auto check_map = [&](const auto& map) {
        SearchIndex index(map);
        index.apply_edits();
        Pathfinder finder;
        Path path;
        int indexed_count = 0;
        for (int i = 0; i < 24; ++i) {
            std::vector<Cell> goals(40);
            for (Cell& goal : goals) goal = {64 + random.next_int(30), random.next_int(128)};
            const Cell start{10 + random.next_int(20), random.next_int(128)};
            Options options{.goal_radius = random.pick({0.0, 0.0, 2.0})};
            if (i % 4 == 0) options.max_cost = random.next_int(500);
            const Path expected = find_nearest(map, start, goals, options);
            CAPTURE(i);
            REQUIRE(finder.find_nearest(index, start, goals, path, options) == expected.outcome());
            REQUIRE(path.cost() == expected.cost());
            indexed_count += finder.stats().engine == Engine::index ? 1 : 0;
            Outcome outcome = finder.start_nearest(index, start, goals, options);
            while (outcome == Outcome::searching) outcome = finder.advance(50);
            REQUIRE(has_same_cells(finder.path(), path));
        }
        CHECK(indexed_count > 8);
    };
    check_map(grid);
    check_map(HexMap(grid, HexLayout::odd_rows, Wrap::x));
}

TEST_CASE("index: its path stands if a step rule leaves it alone, and otherwise the live search answers") {
    const Grid grid = make_weighted_grid(256);
    SearchIndex index(grid);
    index.apply_edits();
    const Cell start{0, 0};
    const Cell goal{255, 255};
    const Path plain_path = find_path(index, start, goal);
    Pathfinder finder;
    Path path;
    for (const bool is_on_path : {false, true}) {
        const Cell avoided = is_on_path ? plain_path[plain_path.size() / 2] : Cell{255, 0};
        const auto rule = [avoided](Cell, Cell to) { return to == avoided ? 50.0 : 0.0; };
        finder.find(index, start, goal, path, {}, rule);
        CHECK((finder.stats().engine == Engine::index) != is_on_path);
        CHECK(path.cost() == find_path(grid, start, goal, {}, rule).cost());
        CHECK(!std::ranges::contains(path, avoided));
        Outcome outcome = finder.start(index, start, goal, {}, rule);
        while (outcome == Outcome::searching) outcome = finder.advance(500);
        CHECK(has_same_cells(finder.path(), path));
    }
}

TEST_CASE("index: the first build includes a jump point graph that a few more obstacles select") {
    Grid grid(200, 200);
    // Each wall is attached to the top edge, so the obstacles are not scattered.
    int wall_count = 0;
    const auto add_wall = [&] {
        const int x = 2 + 3 * wall_count++;
        for (int y = 0; y < 190; ++y) grid.set({x, y}, wall);
        for (int y = 0; y < 190; y += 4) grid.set({x + 1, y}, wall);
    };
    const auto is_indexed = [](const SearchIndex& index) {
        Pathfinder finder;
        return finder.cost(index, {0, 0}, {199, 0}) < infinity && finder.stats().engine == Engine::index;
    };
    std::optional<SearchIndex> previous;
    for (add_wall(); wall_count < 60; add_wall()) {
        SearchIndex index(grid);
        index.apply_edits();
        if (is_indexed(index)) break;
        previous.emplace(grid).apply_edits();
    }
    REQUIRE(previous);
    CHECK(previous->bytes_used() > 400'000);  // Twice what the connected components take.
    CHECK(!previous->is_up_to_date());
    previous->apply_edits();
    CHECK(is_indexed(*previous));
    Random random(1);
    check_against_new_index(grid, *previous, random);
}

TEST_CASE("index: unapplied edits fall back on the live search, and a work limit spreads the build") {
    Grid grid = make_weighted_grid(96);
    SearchIndex index(grid);
    Pathfinder finder;
    Path path;
    const auto get_engine = [&] {
        finder.find(index, {0, 0}, {95, 95}, path);
        CHECK(path.cost() == find_path(grid, {0, 0}, {95, 95}).cost());
        return finder.stats().engine;
    };
    CHECK(!index.is_up_to_date());
    CHECK(get_engine() != Engine::index);
    int call_count = 1;
    for (; !index.apply_edits(2000); ++call_count) get_engine();
    CHECK(call_count > 18);  // 36 tiles, at most two in each call.
    CHECK(get_engine() == Engine::index);

    grid.set(path[path.size() / 2], wall);
    CHECK(!index.is_up_to_date());
    CHECK(get_engine() != Engine::index);
    index.apply_edits();
    CHECK(index.is_up_to_date());
    CHECK(get_engine() == Engine::index);
}

TEST_CASE("index: an unreachable goal takes no work") {
    Grid grid = make_weighted_grid(96);
    SearchIndex index(grid);
    index.apply_edits();
    grid.fill({40, 0, 1, 96}, wall);
    index.apply_edits();
    Pathfinder finder;
    Path path;
    CHECK(finder.find(index, {0, 0}, {95, 95}, path) == Outcome::no_path);
    CHECK(finder.stats().expansions == 0);
    CHECK(finder.find(index, {0, 0}, {50, 50}, path, {.allow_partial = true}) == Outcome::partial);
    CHECK(finder.stats().engine == Engine::index);
    CHECK(path.cost() == find_path(grid, {0, 0}, {50, 50}, {.allow_partial = true}).cost());
}

TEST_CASE("index: a map that is left to the live search still answers an unreachable goal early") {
    Grid grid(400, 400);
    for (int i = 0; i < 40; ++i) grid.fill({10 + i % 8 * 50, 20 + i / 8 * 75, 3, 30}, wall);
    SearchIndex index(grid);
    index.apply_edits();
    Pathfinder finder;
    Path path;
    const auto check_outcome = [&](Outcome expected, bool is_indexed) {
        CHECK(finder.find(index, {0, 0}, {399, 390}, path) == expected);
        CHECK((finder.stats().engine == Engine::index) == is_indexed);
        CHECK((finder.stats().expansions <= 24) == is_indexed);
    };
    grid.fill({200, 0, 1, 400}, wall);
    check_outcome(Outcome::no_path, false);
    index.apply_edits();
    check_outcome(Outcome::no_path, true);
    grid.set({200, 0}, 1);
    CHECK(finder.find(index, {0, 0}, {399, 390}, path) == Outcome::found);
    index.apply_edits();
    CHECK(finder.find(index, {0, 0}, {399, 390}, path) == Outcome::found);
    CHECK(finder.stats().engine == Engine::jump);
}

TEST_CASE("index: an open map of one terrain is left to the live search, until terrain is added") {
    Grid grid(200, 200);
    grid.fill({100, 0, 1, 190}, wall);
    SearchIndex index(grid);
    index.apply_edits();
    CHECK(index.is_up_to_date());
    CHECK(index.bytes_used() < 200'000);  // Connected components only.
    CHECK(has_same_cells(find_path(index, {0, 0}, {199, 0}), find_path(grid, {0, 0}, {199, 0})));
    grid = make_weighted_grid(200);
    index.apply_edits();
    CHECK(index.bytes_used() > 1'000'000);
}

TEST_CASE("index: a sliced search survives an edit in every slice") {
    Grid grid = make_weighted_grid(160);
    SearchIndex index(grid);
    index.apply_edits();
    Pathfinder finder;
    Outcome outcome = finder.start(index, {0, 0}, {40, 2}, {.goal_radius = 1});
    int slice_count = 0;
    for (; outcome == Outcome::searching; outcome = finder.advance(20)) {
        grid.set({159, 159}, 1 + ++slice_count % 2);
        index.apply_edits();
    }
    CHECK(slice_count > 3);
    CHECK(outcome == Outcome::found);
    CHECK(finder.path().cost() == find_path(grid, {0, 0}, {40, 2}, {.goal_radius = 1}).cost());
}

TEST_CASE("index: floors and portals may be added, and a floor may shrink") {
    const Grid ground = make_weighted_grid(40);
    Grid upper = make_weighted_grid(50);
    LayeredMap map;
    map.add_floor(ground);
    SearchIndex index(map);
    const FloorCell start{0, 0, 0};
    const FloorCell goal{1, 1, 1};
    const auto get_cost = [&] {
        index.apply_edits();
        const double cost = Pathfinder().cost(index, start, goal);
        CHECK(cost == find_path(map, start, goal).cost());
        return cost;
    };
    index.apply_edits();
    map.add_floor(upper);
    CHECK(get_cost() == infinity);
    map.add_portal({39, 39, 0}, {49, 49, 1}, 3);
    const double first_cost = get_cost();
    CHECK(first_cost < infinity);
    map.add_portal({39, 39, 0}, {49, 49, 1}, 1.0 / 7919);  // It changes the weights' divisor.
    CHECK(get_cost() < first_cost);
    upper = Grid(10, 10);
    CHECK(get_cost() == infinity);
}

TEST_CASE("index: a portal's end may be toggled twice between the slices of a repair") {
    const int terrain = GENERATE(0, 2);
    for (int slice_count = 1; slice_count < 12; ++slice_count) {
        Grid ground(40, 40, 2);
        Grid upper(40, 40, 3);
        ground.set({38, 38}, terrain);
        LayeredMap map;
        map.add_floor(ground);
        map.add_floor(upper);
        map.add_stairs({38, 38, 0}, {2, 2, 1});
        SearchIndex index(map);
        index.apply_edits();
        ground.set({38, 38}, 2 - terrain);
        upper.set({5, 5}, wall);
        for (int i = 0; i < slice_count; ++i) index.apply_edits(1);
        ground.set({38, 38}, terrain);
        index.apply_edits();
        CAPTURE(terrain, slice_count);
        CHECK(Pathfinder().cost(index, FloorCell{0, 0, 0}, {39, 39, 1}) ==
              find_path(map, {0, 0, 0}, {39, 39, 1}).cost());
    }
}

TEST_CASE("index: a query keeps the index's rules of movement, and rejects others") {
    const Grid grid = make_weighted_grid(64);
    Options options{.moves = Moves::four, .allow_partial = true};
    options.terrain_costs.set(2, 0.5);
    SearchIndex index(grid, options);
    index.apply_edits();
    CHECK(find_path(index, {0, 0}, {63, 63}, {.max_cost = 1e6}).cost() ==
          find_path(grid, {0, 0}, {63, 63}, options).cost());

    Options other_costs;
    other_costs.terrain_costs.set(2, 4);
    CHECK_REJECTED(find_path(index, {0, 0}, {9, 9}, other_costs),
                   "terrain_costs must be the index's own, or left at its default");
    CHECK_REJECTED(find_path(index, {0, 0}, {9, 9}, {.unit_size = 2}),
                   "unit_size is 2, but must be the index's own, or left at its default");
    CHECK_REJECTED(find_path(index, FloorCell{0, 0, 0}, {9, 9, 0}),
                   "start and goal must be FloorCells for the index of a LayeredMap, and otherwise Cells");
    CHECK_REJECTED(SearchIndex(grid, {.unit_size = 0}), "unit_size is 0, but must be from 1 to 64");
}

TEST_CASE("index: bytes_used is exact, and warm queries allocate nothing") {
    Grid grid = make_weighted_grid(96);
    CountingResource index_memory;
    CountingResource query_memory;
    SearchIndex index(grid, {}, &index_memory);
    index.apply_edits();
    grid.fill({10, 10, 50, 50}, wall);
    index.apply_edits();
    CHECK(index.bytes_used() == index_memory.byte_count);
    Pathfinder finder(&query_memory);
    Path path(&query_memory);
    finder.find(index, {0, 0}, {95, 95}, path);
    const std::size_t allocation_count = query_memory.allocation_count;
    finder.find(index, {0, 0}, {95, 95}, path);
    CHECK(finder.stats().engine == Engine::index);
    CHECK(query_memory.allocation_count == allocation_count);
    CHECK(finder.bytes_used() + path.bytes_used() == query_memory.byte_count);
}

TEST_CASE("index: it stays correct when any allocation fails") {
    Grid initial = GENERATE(make_weighted_grid(24), make_map(MapKind::maze, 63, 63, 1));
    const Cell start{0, 0};
    const Cell goal{initial.width() - 1, initial.height() - 1};
    initial.fill({0, 0, 2, 2}, 1);
    initial.fill({goal.x - 1, goal.y - 1, 2, 2}, 1);
    fail_each_allocation([&](CountingResource& memory, const auto& run_with_failure) {
        Grid grid = initial;
        std::optional<SearchIndex> index;
        Pathfinder finder(&memory);
        Path path(&memory);
        run_with_failure([&] {
            index.emplace(grid, Options{}, &memory);
            index->apply_edits();
            grid.fill({5, 14, 18, 3}, wall);
            grid.fill({5, 13, 18, 1}, 1);
            index->apply_edits();
            finder.find(*index, start, goal, path);
        });
        if (!index) return;
        const double expected_cost = find_path(grid, start, goal).cost();
        CHECK(finder.cost(*index, start, goal) == expected_cost);
        index->apply_edits();
        CHECK(finder.cost(*index, start, goal) == expected_cost);
        CHECK(finder.stats().engine == Engine::index);
    });
}

TEST_CASE("index: it follows a map that changes between a maze, noise, terrain and no obstacles") {
    Random random(1);
    Grid grid(1, 1);
    SearchIndex index(grid);
    const auto check_paths = [&] {
        while (!index.apply_edits(20'000))
            CHECK(Pathfinder().cost(index, {0, 0}, {0, 0}) == find_path(grid, {0, 0}, {0, 0}).cost());
        check_against_new_index(grid, index, random);
    };
    for (const MapKind kind : {MapKind::maze, MapKind::noise, MapKind::maze, MapKind::weighted}) {
        grid = make_map(kind, 90 + random.next_int(20), 90, random.next_uint64());
        check_paths();
        grid.set(pick_cell(grid, random), 2);
        check_paths();
        // The same maze twice, so that only the cost of its terrain changes.
        const Grid maze = make_map(MapKind::maze, grid.width(), grid.height(), 1);
        for (const int terrain : {1, 3}) {
            for (int i = 0; i < grid.width() * grid.height(); ++i) {
                const Cell cell{i % grid.width(), i / grid.width()};
                grid.set(cell, maze.at(cell) == wall ? 0 : terrain);
            }
            check_paths();
        }
        grid.fill({0, 0, grid.width(), grid.height()}, 1);
        check_paths();
    }
}

TEST_CASE("index: threads share a const index", "[threads]") {
    const Grid grid = make_weighted_grid(96);
    SearchIndex index(grid);
    index.apply_edits();
    const auto find_paths = [&grid, &shared = std::as_const(index)](std::vector<Path>& paths) {
        Random random(1);
        Pathfinder finder;
        for (Path& path : paths) {
            const Cell start = pick_open_cell(grid, random);
            finder.find(shared, start, pick_open_cell(grid, random), path);
        }
    };
    std::vector<std::vector<Path>> results(4, std::vector<Path>(40));
    find_paths(results[0]);
    {
        std::vector<std::jthread> threads;
        for (std::size_t i = 1; i < results.size(); ++i) threads.emplace_back(find_paths, std::ref(results[i]));
    }
    for (const std::vector<Path>& paths : results) CHECK(std::ranges::equal(paths, results[0], has_same_cells));
}
