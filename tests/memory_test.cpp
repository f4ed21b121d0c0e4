// Memory: where it comes from, how much, none once warm, and what happens when it runs out.
#include <cstdlib>
#include <functional>
#include <memory_resource>
#include <new>
#include <utility>
#include <vector>

#include <gridwend/gridwend.hpp>

#include "support/assertions.hpp"
#include "support/counting_resource.hpp"
#include "support/every_engine.hpp"
#include "support/number_line.hpp"
#include "support/reference_graph.hpp"

using namespace gridwend;
using namespace support;

namespace {

std::size_t global_new_count = 0;

/// While it lives, an allocation from the default resource throws.
struct NoDefaultResource {
    std::pmr::memory_resource* before = std::pmr::set_default_resource(std::pmr::null_memory_resource());
    ~NoDefaultResource() { std::pmr::set_default_resource(before); }
};

/// Maps on which two cells are far apart, with no direct path between them.
struct Fixture {
    static constexpr Cell start{0, 0};
    static constexpr Cell goal{34, 20};

    Grid grid = make_map(MapKind::maze, 35, 21, 1);
    double optimal_cost = ReferenceGraph(grid).compute_costs_from(start).back();
    std::vector<BakedGrid> bakes;
    HexMap cylinder{grid, HexLayout::odd_rows, Wrap::x};
    LayeredMap floors;

    Fixture() {
        for (const BakeMethod method : all_bake_methods) bakes.push_back(bake_grid(grid, Moves::eight, method));
        floors.add_floor(grid);
        floors.add_stairs({0, 0, 0}, {0, 2, 0}, 1e6);
    }

    /// Whether every kind of query gives the optimal cost.
    bool run_queries(Pathfinder& finder, Path& path, FloorPath& floor_path) const {
        bool is_correct = true;
        const auto check = [&](Outcome outcome, const auto& result) {
            is_correct = is_correct && outcome == Outcome::found && is_same_cost(result.cost(), optimal_cost);
        };
        for (const Engine engine : live_engines) {
            Options options{Moves::eight, engine};
            check(finder.find(grid, start, goal, path, options), path);
            check(finder.find(grid, start, goal, path, options, [](Cell, Cell to) { return to != Cell{1, 1}; }), path);
            options.terrain_costs.set(9, 2);
            options.allow_partial = true;
            check(finder.find_nearest(grid, start, {goal, goal}, path, options), path);
            check(finish_search(finder, finder.start(grid, start, goal, options), 50), finder.path());
        }
        // From one wall to another, on a map with seams.
        const Outcome outcome =
            finder.find(cylinder, {1, 1}, {33, 19}, path, {.allow_partial = true, .allow_blocked_start = true});
        is_correct = is_correct && outcome == Outcome::partial;
        for (const BakedGrid& baked : bakes) {
            check(finder.find(baked, start, goal, path), path);
            is_correct = is_correct && is_same_cost(finder.cost(baked, start, goal), optimal_cost);
        }
        check(finder.find(floors, {start.x, start.y, 0}, {goal.x, goal.y, 0}, floor_path), floor_path);
        return is_correct;
    }

    bool build_fields(DistanceField& field, Path& path) const {
        field.build_flee(grid, {start});
        field.build_range(grid, start);
        const double range_cost = field.cost(goal);
        field.build(grid, goal);
        field.path(start, path);
        return is_same_cost(range_cost, optimal_cost) && is_same_cost(path.cost(), optimal_cost);
    }
};

}  // namespace

// Replaced, to catch an allocation that bypasses the memory resource. Inlined, they would cause a false warning.
GRIDWEND_NOINLINE void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept {
    ++global_new_count;
    return std::malloc(size + 1);
}
GRIDWEND_NOINLINE void* operator new(std::size_t size) {
    if (void* block = operator new(size, std::nothrow)) return block;
    throw std::bad_alloc();
}
GRIDWEND_NOINLINE void operator delete(void* block) noexcept { std::free(block); }
GRIDWEND_NOINLINE void operator delete(void* block, std::size_t /*size*/) noexcept { std::free(block); }

TEST_CASE("owners allocate from their resource, report it, and once warm allocate nothing") {
    const Fixture fixture;
    const NoDefaultResource no_default;
    CountingResource resource;
    {
        Pathfinder finder(&resource);
        Path path(&resource);
        FloorPath floor_path(&resource);
        DistanceField field(&resource);
        const NumberLine line;
        AStar search(line, ZeroHeuristic{}, NoObserver{}, &resource);
        BasicPath<int> integer_path(&resource);
        Grid grid(fixture.grid, &resource);
        Regions regions(grid, Moves::eight, &resource);
        const auto run_all = [&] {
            grid.fill({9, 0, 1, 21}, wall);
            const bool is_disconnected = !regions.connected(Fixture::start, Fixture::goal);
            grid.fill({9, 0, 1, 21}, 1);
            return is_disconnected && regions.would_cut(Fixture::goal, Fixture::start, Fixture::goal) &&
                   fixture.run_queries(finder, path, floor_path) && fixture.build_fields(field, path) &&
                   search.find(0, 500, integer_path) == Outcome::found;
        };
        CHECK(run_all());
        CHECK(resource.byte_count == finder.bytes_used() + path.bytes_used() + floor_path.bytes_used() +
                                         field.bytes_used() + search.bytes_used() + integer_path.bytes_used() +
                                         grid.bytes_used() + regions.bytes_used());
        const std::size_t before = resource.allocation_count + global_new_count;
        const bool is_correct_when_warm = run_all();
        const std::size_t after = resource.allocation_count + global_new_count;
        CHECK(is_correct_when_warm);
        CHECK(after == before);
    }
    CHECK(resource.byte_count == 0);
}

TEST_CASE("a bake allocates from its resource, and reports it") {
    const Fixture fixture;
    const NoDefaultResource no_default;
    for (const BakeMethod method : all_bake_methods) {
        CAPTURE(to_string(method));
        CountingResource resource;
        const BakedGrid baked = bake_grid(fixture.grid, Moves::eight, method, &resource);
        CHECK(baked.bytes_used() <= resource.byte_count);
        CHECK(baked.bytes_used() + 64 >= resource.byte_count);  // The shared pointer's own count is not reported.
    }
}

TEST_CASE("a grid takes under 4.5 bytes a cell, and A* 16 with its open set") {
    constexpr std::size_t cells = 600'000;
    Grid grid = make_map(MapKind::weighted, 1000, 600, 1);
    CHECK(grid.bytes_used() <= 4 * cells + cells / 2);
    grid.set({0, 0}, 1);
    grid.fill({990, 590, 10, 10}, 255);
    Pathfinder finder;
    Path path;
    REQUIRE(finder.find(grid, {0, 0}, {999, 599}, path, {Moves::eight, Engine::astar}) == Outcome::found);
    CHECK(finder.stats().expansions > cells * 9 / 10);
    CHECK(finder.bytes_used() <= 16 * cells);
}

TEST_CASE("a finder and a field survive the failure of any allocation") {
    const Fixture fixture;
    fail_each_allocation([&](CountingResource& resource, const auto& run_with_failure) {
        Pathfinder finder(&resource);
        Path path(&resource);
        FloorPath floor_path(&resource);
        run_with_failure([&] { fixture.run_queries(finder, path, floor_path); });
        REQUIRE(path.empty() == (!path && path.outcome() != Outcome::partial));
        REQUIRE(fixture.run_queries(finder, path, floor_path));
    });
    fail_each_allocation([&](CountingResource& resource, const auto& run_with_failure) {
        DistanceField field(&resource);
        Path path(&resource);
        run_with_failure([&] { fixture.build_fields(field, path); });
        REQUIRE(fixture.build_fields(field, path));
    });
}

TEST_CASE("a grid, regions and floors survive the failure of any allocation") {
    const Grid noise = make_map(MapKind::noise, 140, 70, 1);
    fail_each_allocation([&](CountingResource& resource, const auto& run_with_failure) {
        Grid grid(3, 2, 7, &resource);
        const bool is_assigned = run_with_failure([&] { grid = noise; });
        REQUIRE(to_string(make_map_spec(grid)) == to_string(make_map_spec(is_assigned ? noise : Grid(3, 2, 7))));
    });
    fail_each_allocation([&](CountingResource& resource, const auto& run_with_failure) {
        Grid grid(70, 3);
        Regions regions(grid, Moves::eight, &resource);
        run_with_failure([&] {
            grid = noise;
            regions.update();
            for (int x = 0; x < 140; x += 2) grid.fill({x, 20, 1, 50}, wall);
            regions.would_cut_area({0, 10, 140, 1}, {5, 5}, {100, 15});
        });
        const Regions expected(grid);
        for (int i = 0; i < 140 * 70; i += 13)
            REQUIRE(regions.size({i % 140, i / 140}) == expected.size({i % 140, i / 140}));
        REQUIRE(regions.count() == expected.count());
    });
    const Grid row(40, 1);
    fail_each_allocation([&](CountingResource& resource, const auto& run_with_failure) {
        LayeredMap map(&resource);
        map.add_floor(row);
        map.add_floor(row);
        int x = 0;
        run_with_failure([&] {
            for (; x < 39; ++x) map.add_stairs({x, 0, 0}, {x, 0, 1});
        });
        // add_stairs adds both portals or neither.
        REQUIRE(find_path(map, {x, 0, 0}, {x, 0, 1}).cost() == (x == 0 ? infinity : 3));
        REQUIRE(find_path(map, {x, 0, 1}, {x, 0, 0}).cost() == (x == 0 ? infinity : 3));
    });
}

TEST_CASE("a bake that runs out of memory leaks nothing") {
    const Fixture fixture;
    for (const BakeMethod method : all_bake_methods) {
        fail_each_allocation([&](CountingResource& resource, const auto& run_with_failure) {
            BakedGrid baked = fixture.bakes.back();
            run_with_failure([&] { baked = bake_grid(fixture.grid, Moves::eight, method, &resource); });
            REQUIRE(is_same_cost(Pathfinder().cost(baked, Fixture::start, Fixture::goal), fixture.optimal_cost));
        });
    }
}
