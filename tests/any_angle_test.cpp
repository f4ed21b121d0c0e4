// Any-angle paths, against the geometric oracle and the reference Dijkstra.
#include <cmath>
#include <limits>
#include <vector>

#include <gridwend/any_angle.hpp>
#include <gridwend/smooth.hpp>

#include "support/assertions.hpp"
#include "support/catch.hpp"
#include "support/disc_oracle.hpp"

using namespace gridwend;
using namespace support;

namespace {

constexpr std::uint64_t scenario_count = 1000;

/// A random map of square cells and a random round unit. Its rule, if any, forbids cells.
struct DiscScenario {
    Random random;
    MapSpec map;
    UnitSpec unit;
    DiscOracle oracle;
    double radius = 0;
    int footprint_size = 1;

    explicit DiscScenario(std::uint64_t seed)
        : random(seed),
          map(make_random_map_spec(random, seed % 4 == 0 ? MapType::wrapped : MapType::square,
                                   seed % 3 == 0 ? 40 : 14)),
          unit(seed % 2 == 0 ? make_random_unit_spec(random, map) : UnitSpec{}),
          oracle(map.floors.front(), unit) {
        unit.rule = {};
        if (random.next_bool(0.2)) {
            oracle.is_forbidden = [](Cell cell) { return (cell.x * 7 + cell.y * 11) % 29 == 3; };
            unit.rule = [this](Node /*from*/, Node to) { return oracle.is_forbidden(to_cell(to)) ? infinity : 0; };
        }
        if (random.next_bool(0.8))
            unit.options.unit_radius = random.pick({0.0, 0.0, 0.1, 1.0 / 3, 0.4, 0.5, 0.6, 1.0, 1.3});
        radius = unit.options.unit_radius.value_or(unit.options.unit_size / 2.0);
        footprint_size = std::max(1, static_cast<int>(std::ceil(2 * radius)));
    }

    const Grid& get_grid() const { return map.floors.front().grid; }

    /// Calls `function(map, rule...)`.
    template <class Function>
    auto visit(const Function& function) const {
        const auto rule = [this](Cell from, Cell to) { return unit.rule(to_node(from), to_node(to)); };
        const auto with_map = [&](const auto& any_map) {
            return unit.rule ? function(any_map, rule) : function(any_map);
        };
        const std::optional<Wrap> wrap = map.floors.front().wrap;
        return wrap ? with_map(WrappedMap(get_grid(), *wrap)) : with_map(get_grid());
    }

    AnyAnglePath find(GridPoint start, GridPoint goal, const Options& options) const {
        return visit([&](const auto& any_map, const auto&... rule) {
            return find_any_angle_path(any_map, start, goal, options, rule...);
        });
    }

    /// The graph of the unit's footprint, without corner cutting.
    ReferenceGraph make_graph() const {
        UnitSpec square_unit = unit;
        square_unit.options.unit_size = footprint_size;
        square_unit.options.moves = Moves::eight;
        return ReferenceGraph(map, square_unit);
    }

    bool fits(GridPoint point) const { return oracle.get_clearance(point, point, radius + 0.01) > radius + 1e-4; }

    GridPoint get_centre(Cell cell) const { return {cell.x + footprint_size / 2.0, cell.y + footprint_size / 2.0}; }

    GridPoint get_nearest_image(GridPoint from, GridPoint to) const {
        const FloorSpec& floor = map.floors.front();
        if (floor.wraps_x()) to.x += std::round((from.x - to.x) / get_grid().width()) * get_grid().width();
        if (floor.wraps_y()) to.y += std::round((from.y - to.y) / get_grid().height()) * get_grid().height();
        return to;
    }

    /// Whether the points are half a period apart, so that either direction is the shorter one.
    bool has_two_images(GridPoint from, GridPoint to) const {
        to = get_nearest_image(from, to);
        return (map.floors.front().wraps_x() && 2 * std::abs(to.x - from.x) > get_grid().width() - 1e-3) ||
               (map.floors.front().wraps_y() && 2 * std::abs(to.y - from.y) > get_grid().height() - 1e-3);
    }

    void check_path(const AnyAnglePath& path, GridPoint start) const {
        REQUIRE(path.front() == start);
        double cost = 0;
        bool is_on_wall_edge = false;
        for (std::size_t i = 1; i < path.size(); ++i) {
            CAPTURE(i, path.size(), path[i - 1].x, path[i - 1].y, path[i].x, path[i].y);
            REQUIRE(path[i - 1] != path[i]);
            REQUIRE(oracle.is_clear(path[i - 1], path[i], radius));
            const double segment_cost = oracle.integrate_cost(path[i - 1], path[i]);
            is_on_wall_edge = is_on_wall_edge || segment_cost == infinity;
            cost += segment_cost;
        }
        // Where a segment crosses a terrain boundary at a shallow angle, the rounding of its ends moves the crossing.
        if (!is_on_wall_edge) REQUIRE(path.cost() == Approx(cost).epsilon(2e-3).margin(0.02));
    }
};

double get_path_length(const AnyAnglePath& path) {
    double length = 0;
    for (std::size_t i = 1; i < path.size(); ++i) length += get_distance(path[i - 1], path[i]);
    return length;
}

}  // namespace

TEST_CASE("an any-angle path keeps its clearance, and exists wherever the footprint has a path") {
    int found_count = 0;
    for (std::uint64_t seed = 0; seed < scenario_count; ++seed) {
        DiscScenario scenario(seed);
        const ReferenceGraph graph = scenario.make_graph();
        for (int query = 0; query < 6; ++query) {
            const GridPoint start = pick_point(scenario.get_grid(), scenario.random);
            const GridPoint goal = pick_point(scenario.get_grid(), scenario.random);
            CAPTURE(seed, query, scenario.radius, start.x, start.y, goal.x, goal.y, to_string(scenario.map));
            if (scenario.unit.rule && !scenario.fits(start)) continue;  // A rule does not make the start blocked.
            const AnyAnglePath path = scenario.find(start, goal, scenario.unit.options);
            if (!scenario.oracle.is_clear(start, start, scenario.radius))
                REQUIRE(path.outcome() == Outcome::blocked_start);
            if (path) {
                ++found_count;
                scenario.check_path(path, start);
                REQUIRE(path.back() == scenario.get_nearest_image(path.back(), goal));
            }
            if (scenario.footprint_size == 1 && scenario.fits(start) && scenario.fits(goal)) {
                const auto get_cell = [](GridPoint point) {
                    return Cell{static_cast<int>(point.x), static_cast<int>(point.y)};
                };
                const double grid_cost = graph.compute_costs_from(get_cell(start)).at(graph.get_index(get_cell(goal)));
                REQUIRE(static_cast<bool>(path) == (grid_cost != infinity));
            }
        }
    }
    CHECK(found_count > 1500);
}

TEST_CASE("an any-angle path costs no more than the integral along the grid path") {
    int cheaper_count = 0;
    for (std::uint64_t seed = 0; seed < scenario_count; ++seed) {
        DiscScenario scenario(seed);
        if (scenario.unit.rule || scenario.map.floors.front().wrap) continue;
        Options options = scenario.unit.options;
        options.unit_size = scenario.footprint_size;
        if (options.moves != Moves::four) options.moves = Moves::eight;
        for (int query = 0; query < 6; ++query) {
            CAPTURE(seed, query, scenario.radius, to_string(scenario.map));
            const Cell start = pick_open_cell(scenario.get_grid(), scenario.random);
            const Path route =
                find_path(scenario.get_grid(), start, pick_open_cell(scenario.get_grid(), scenario.random), options);
            if (!route) continue;
            double route_cost = 0;
            for (std::size_t i = 1; i < route.size(); ++i)
                route_cost +=
                    scenario.oracle.integrate_cost(scenario.get_centre(route[i - 1]), scenario.get_centre(route[i]));
            const AnyAnglePath path =
                scenario.find(scenario.get_centre(start), scenario.get_centre(route.back()), options);
            REQUIRE(path);
            scenario.check_path(path, scenario.get_centre(start));
            REQUIRE(path.cost() <= route_cost * (1 + 1e-6));
            cheaper_count += static_cast<int>(path.cost() < 0.99 * route_cost);
        }
    }
    CHECK(cheaper_count > 500);
}

TEST_CASE("an any-angle path of a point is near-optimal, and its cost is its length") {
    double total_length = 0;
    double total_optimal_length = 0;
    for (std::uint64_t seed = 0; seed < 80; ++seed) {
        Random random(seed);
        const FloorSpec floor{
            make_map(random.pick({MapKind::rooms, MapKind::caves, MapKind::noise, MapKind::maze}), 24, 18, seed)};
        const UnitSpec unit{.options = {.unit_radius = 0}};
        const GridPoint start = pick_point(floor.grid, random);
        const GridPoint goal = pick_point(floor.grid, random);
        const AnyAnglePath path = find_any_angle_path(floor.grid, start, goal, unit.options);
        if (!path) continue;
        CAPTURE(seed);
        const double optimal_length = DiscOracle(floor, unit).find_optimal_length(start, goal);
        REQUIRE(path.cost() == Approx(get_path_length(path)).epsilon(0).margin(2e-6));
        REQUIRE(path.cost() >= optimal_length - 1e-4);
        total_length += path.cost();
        total_optimal_length += optimal_length;
    }
    CHECK(total_optimal_length > 500);
    CHECK(total_length < 1.01 * total_optimal_length);
}

TEST_CASE("goal_radius, partial paths and budgets hold on any-angle paths") {
    int in_range_count = 0;
    int partial_count = 0;
    for (std::uint64_t seed = 0; seed < scenario_count; ++seed) {
        DiscScenario scenario(seed);
        Random& random = scenario.random;
        const ReferenceGraph graph = scenario.make_graph();
        const Node start_node = graph.pick_traversable_node(random);
        const GridPoint start = scenario.get_centre(to_cell(start_node));
        if (!scenario.oracle.is_clear(start, start, scenario.footprint_size / 2.0) ||
            !graph.is_traversable(start_node) || start.x >= scenario.get_grid().width() ||
            start.y >= scenario.get_grid().height()) {
            continue;
        }
        const std::vector<double> grid_costs = graph.compute_costs_from(start_node);
        for (int query = 0; query < 4; ++query) {
            const GridPoint goal = pick_point(scenario.get_grid(), random);
            Options options = scenario.unit.options;
            options.goal_radius = random.pick({0.0, 0.3, 1.5, 4.2, 9.0, 18.0});
            options.allow_partial = random.next_bool(0.5);
            options.requires_line_of_sight = random.next_bool(0.3);
            const bool has_budget = random.next_bool(0.3);
            if (has_budget) options.max_cost = random.next_int(200) / 7.0;
            if (has_budget && random.next_bool(0.5))
                options.max_expansions = static_cast<std::size_t>(random.next_int(20));
            CAPTURE(seed, query, scenario.radius, start.x, start.y, goal.x, goal.y, options.goal_radius,
                    options.allow_partial, options.requires_line_of_sight, std::min(options.max_cost, 1e9),
                    to_string(scenario.map));
            const auto get_goal_distance = [&](GridPoint point) {
                return get_distance(point, scenario.get_nearest_image(point, goal));
            };
            double min_distance = infinity;
            for (std::size_t i = 0; i < grid_costs.size(); ++i) {
                if (grid_costs[i] != infinity)
                    min_distance =
                        std::min(min_distance, get_goal_distance(scenario.get_centre(to_cell(graph.get_node(i)))));
            }

            const AnyAnglePath path = scenario.find(start, goal, options);
            const double range = options.goal_radius + (options.goal_radius == 0 ? 0 : (options.unit_size - 1) / 2.0);
            if (!has_budget && !options.requires_line_of_sight && min_distance < range - 1e-4) REQUIRE(path);
            if (options.allow_partial) REQUIRE_FALSE(path.empty());
            if (path.empty()) continue;
            scenario.check_path(path, start);
            REQUIRE(path.cost() <= options.max_cost + 1e-7);
            if (path) {
                in_range_count += static_cast<int>(path.size() > 1 && range > 0);
                REQUIRE(get_goal_distance(path.back()) <= range + 5e-5);
                if (options.requires_line_of_sight && range > 0 && scenario.oracle.get_cost_at(goal) != infinity &&
                    !scenario.has_two_images(path.back(), goal))
                    REQUIRE(DiscOracle(scenario.map.floors.front(), {})
                                .is_point_path_valid(path.back(), scenario.get_nearest_image(path.back(), goal)));
            } else {
                ++partial_count;
                REQUIRE(get_goal_distance(path.back()) <= get_goal_distance(start) + 1e-4);
                if (!has_budget)
                    REQUIRE(get_goal_distance(path.back()) <=
                            std::max(min_distance, range) + scenario.footprint_size * 1.5);
            }
        }
    }
    CHECK(in_range_count > 300);
    CHECK(partial_count > 300);
}

TEST_CASE("line_of_sight between points agrees with the oracle") {
    int clear_count = 0;
    for (std::uint64_t seed = 0; seed < scenario_count; ++seed) {
        DiscScenario scenario(seed);
        for (int query = 0; query < 10; ++query) {
            const GridPoint from = pick_point(scenario.get_grid(), scenario.random);
            const GridPoint goal = pick_point(scenario.get_grid(), scenario.random);
            const GridPoint to = scenario.get_nearest_image(from, goal);
            if (scenario.has_two_images(from, goal) || (scenario.unit.rule && !scenario.fits(from))) continue;
            CAPTURE(seed, query, scenario.radius, from.x, from.y, to.x, to.y, to_string(scenario.map));
            const bool is_clear = scenario.visit([&](const auto& map, const auto&... rule) {
                return line_of_sight(map, from, goal, scenario.unit.options, rule...);
            });
            if (is_clear) REQUIRE(scenario.oracle.is_clear(from, to, scenario.radius));
            const double footprint_radius =
                scenario.unit.rule && scenario.footprint_size > 1 ? scenario.footprint_size : scenario.radius;
            if (scenario.oracle.get_clearance(from, to, footprint_radius + 1) > footprint_radius + 1e-4)
                REQUIRE(is_clear);
            clear_count += static_cast<int>(is_clear);
        }
    }
    CHECK(clear_count > 1000);
}

TEST_CASE("a point may touch a wall, but not pass between two that meet at a corner") {
    const Options point{.unit_radius = 0};
    const Grid grid = parse_grid("..#./.#../....");
    CHECK(line_of_sight(grid, {0.0, 1.0}, {1.5, 1.0}, point));
    CHECK_FALSE(line_of_sight(grid, {0.0, 1.0}, {4.0, 1.0}, point));
    CHECK_FALSE(line_of_sight(grid, {1.5, 0.5}, {2.5, 1.5}, point));
    const AnyAnglePath path = find_any_angle_path(grid, {1.5, 0.5}, {2.5, 1.5}, point);
    CHECK(path.waypoints() == std::vector<GridPoint>{{1.5, 0.5}, {1, 1}, {1, 2}, {2, 2}, {2.5, 1.5}});
    CHECK(path.cost() == Approx(2 + std::sqrt(2.0)));
    for (const Moves moves : all_moves)
        CHECK(find_any_angle_path(parse_grid(".#/#."), {0.5, 0.5}, {1.5, 1.5}, {.moves = moves, .unit_radius = 0})
                  .outcome() == Outcome::no_path);
}

TEST_CASE("the default radius is inscribed in the footprint") {
    const Grid grid = parse_grid("....#..../....#..../........./....#..../....#....");
    CHECK(find_any_angle_path(grid, {1, 1}, {8, 1}));
    CHECK(find_any_angle_path(grid, {1, 1}, {8, 1}, {.unit_size = 2}).outcome() == Outcome::no_path);
    CHECK(find_any_angle_path(grid, {1, 1}, {8, 1}, {.unit_radius = 0.51}).outcome() == Outcome::no_path);
    CHECK(find_any_angle_path(grid, {3.6, 1}, {8, 1}).outcome() == Outcome::blocked_start);
    CHECK(find_any_angle_path(grid, {1, 1}, {5.4, 1}).outcome() == Outcome::blocked_goal);
    CHECK(find_any_angle_path(grid, {1, 1}, {5.4, 1}, {.unit_radius = 0.4}));
}

TEST_CASE("an any-angle path refracts at a terrain boundary") {
    Grid grid(40, 20);
    grid.fill({0, 10, 40, 10}, 3);
    double optimal_cost = infinity;
    for (int i = 0; i < 4000; ++i) {
        const double x = i / 100.0;
        optimal_cost = std::min(optimal_cost, std::hypot(x - 2, 9) + 3 * std::hypot(38 - x, 9));
    }
    const AnyAnglePath path = find_any_angle_path(grid, {2, 1}, {38, 19});
    CHECK(path.cost() == Approx(optimal_cost).epsilon(1e-3));
    CHECK(path.size() <= 4);
}

TEST_CASE("an any-angle path stops at the goal radius, in sight of the goal if required") {
    const Grid grid = parse_grid("........./....#..../....#..../....#..../.........");
    Options options{.goal_radius = 3.5};
    const AnyAnglePath blind = find_any_angle_path(grid, {0.5, 2.5}, {5.5, 2.5}, options);
    CHECK(blind.waypoints() == std::vector<GridPoint>{{0.5, 2.5}, {2, 2.5}});
    options.requires_line_of_sight = true;
    const AnyAnglePath sighted = find_any_angle_path(grid, {0.5, 2.5}, {5.5, 2.5}, options);
    REQUIRE(sighted);
    CHECK(sighted.back().x > 4.5);
    CHECK(line_of_sight(grid, sighted.back(), {5.5, 2.5}, {.unit_radius = 0}));
    CHECK(find_any_angle_path(grid, {0.5, 2.5}, {4.5, 2.5}, options).cost() == Approx(0.5));
}

TEST_CASE("max_cost bounds the any-angle cost, and a partial path spends all of it") {
    const Grid grid(30, 30);
    CHECK(find_any_angle_path(grid, {1, 1}, {25, 11}, {.max_cost = 26}).cost() == 26);
    CHECK(find_any_angle_path(grid, {1, 1}, {25, 11}, {.max_cost = 25.9}).outcome() == Outcome::over_budget);
    const AnyAnglePath partial = find_any_angle_path(grid, {1, 1}, {25, 11}, {.allow_partial = true, .max_cost = 13});
    CHECK(partial.outcome() == Outcome::partial);
    CHECK(get_distance(partial.back(), {13, 6}) < 1e-3);
}

TEST_CASE("allow_blocked_start moves the disc clear, on the side of the goal") {
    const Grid grid = parse_grid("..#.../..#.../..#...");
    const Options options{.allow_blocked_start = true};
    const AnyAnglePath inside = find_any_angle_path(grid, {2.2, 1.5}, {5.5, 1.5}, options);
    CHECK(inside.waypoints() == std::vector<GridPoint>{{2.2, 1.5}, {3.5, 1.5}, {5.5, 1.5}});
    CHECK(inside.cost() == Approx(3.3));
    CHECK(find_any_angle_path(grid, {3.2, 1.5}, {5.5, 0.5}, options)[1] == GridPoint{3.5, 1.5});
    CHECK(find_any_angle_path(grid, {2.5, 1.5}, {5.5, 1.5}, {.goal_radius = 9, .allow_blocked_start = true}).cost() ==
          1);
}

TEST_CASE("a partial any-angle path ends touching the wall in front of the goal") {
    const Grid grid = parse_grid(".....#../.....#../.....#..");
    for (const double radius : {0.0, 0.3, 1.0}) {
        const AnyAnglePath path =
            find_any_angle_path(grid, {1, 1}, {6.5, 1.7}, {.allow_partial = true, .unit_radius = radius});
        CHECK(path.outcome() == Outcome::partial);
        CHECK(get_distance(path.back(), {5 - radius, 1.7}) < 1e-3);
        CHECK(path.size() == 2);
    }
}

TEST_CASE("a unit can search again from any point of its path") {
    for (std::uint64_t seed = 0; seed < scenario_count; ++seed) {
        DiscScenario scenario(seed);
        if (scenario.unit.rule || scenario.map.floors.front().wrap) continue;
        const GridPoint start = pick_point(scenario.get_grid(), scenario.random);
        const AnyAnglePath path =
            scenario.find(start, pick_point(scenario.get_grid(), scenario.random), scenario.unit.options);
        for (std::size_t i = 1; i < path.size(); ++i) {
            const GridPoint position = interpolate(path[i - 1], path[i], scenario.random.next_int(1000) / 1000.0);
            CAPTURE(seed, i, scenario.radius, position.x, position.y, to_string(scenario.map));
            REQUIRE(scenario.find(position, path.back(), scenario.unit.options));
            REQUIRE(line_of_sight(scenario.get_grid(), position, path[i], scenario.unit.options));
        }
    }
}

TEST_CASE("an any-angle path crosses a seam in continuous coordinates") {
    const Grid grid = parse_grid("....#...../....#...../....#.....");
    const AnyAnglePath path = find_any_angle_path(WrappedMap(grid, Wrap::x), {2.5, 1.5}, {6.5, 1.5});
    CHECK(path.waypoints() == std::vector<GridPoint>{{2.5, 1.5}, {-3.5, 1.5}});
    CHECK(path.cost() == 6);
}

TEST_CASE("an any-angle path obeys a rule's fence, and pays its toll") {
    const Grid grid(12, 8);
    const auto make_fence = [](double toll) {
        // On the left of column 6, with a gate in the last row.
        return
            [toll](Cell from, Cell to) { return (from.x < 6) != (to.x < 6) && (from.y != 7 || to.y != 7) ? toll : 0; };
    };
    CHECK(find_any_angle_path(grid, {0.5, 0.5}, {11.5, 0.5}, {}, make_fence(2)).cost() == 13);
    const AnyAnglePath path = find_any_angle_path(grid, {0.5, 0.5}, {11.5, 0.5}, {}, make_fence(forbidden));
    REQUIRE(path);
    CHECK(path.cost() < 19);
    for (std::size_t i = 1; i < path.size(); ++i) CHECK(get_distance_to_segment({6, 7}, path[i - 1], path[i]) >= 0.5);
}

TEST_CASE("a warm Pathfinder finds any-angle paths on an edited grid without allocating") {
    Grid grid(20, 9);
    Pathfinder finder;
    AnyAnglePath path;
    grid.fill({10, 0, 1, 7}, wall);
    REQUIRE(finder.find_any_angle_path(grid, {2.3, 1.9}, {17.5, 2.25}, path) == Outcome::found);
    CHECK(path.size() > 2);
    const std::size_t bytes = finder.bytes_used() + path.bytes_used();
    grid.fill({10, 0, 1, 7}, 1);
    finder.find_any_angle_path(grid, {2.3, 1.9}, {17.5, 2.25}, path);
    CHECK(path.waypoints() == std::vector<GridPoint>{{2.3, 1.9}, {17.5, 2.25}});
    CHECK(finder.stats().expansions == 0);
    CHECK(finder.bytes_used() + path.bytes_used() == bytes);
}

TEST_CASE("any-angle queries reject NaN and infinity by name, and report other points as outside") {
    const Grid grid(4, 4);
    const double nan = std::numeric_limits<double>::quiet_NaN();
    CHECK_REJECTED(find_any_angle_path(grid, {nan, 1}, {1, 1}), "start.x is nan, but must be finite");
    CHECK_REJECTED(find_any_angle_path(grid, {1, 1}, {1, infinity}), "goal.y is inf, but must be finite");
    CHECK_REJECTED(line_of_sight(grid, {1, -infinity}, {1, 1}), "from.y is -inf, but must be finite");
    CHECK_REJECTED(find_any_angle_path(grid, {1, 1}, {2, 2}, {.unit_radius = -1}),
                   "unit_radius is -1, but must be from 0 to 32");
    for (const double x : {-1e-9, 4.0, 1e300, -1e300}) {
        CHECK(find_any_angle_path(grid, {x, 1}, {1, 1}).outcome() == Outcome::outside_grid);
        CHECK(find_any_angle_path(grid, {1, 1}, {1, x}).cost() == infinity);
        CHECK_FALSE(line_of_sight(grid, {x, 1}, {1, 1}));
    }
    CHECK_FALSE(line_of_sight(Grid(), {0.0, 0.0}, {0.0, 0.0}, {.unit_radius = 0}));
    CHECK(find_any_angle_path(Grid(), {0, 0}, {0, 0}).outcome() == Outcome::outside_grid);
    CHECK(find_any_angle_path(grid, {1.5, 1.5}, {1.5, 1.5}).size() == 1);
}

TEST_CASE("any-angle arithmetic does not overflow on the widest grid") {
    Grid grid(Grid::side_limit, 70, 255);
    grid.fill({16000, 0, 1, 5}, wall);
    Options options{.unit_radius = 32};
    options.terrain_costs.set(1, 0.001);
    const AnyAnglePath path = find_any_angle_path(grid, {32, 32}, {32735, 33}, options);
    REQUIRE(path);
    CHECK(path.cost() == Approx(255 * get_path_length(path)).epsilon(1e-9));
    CHECK(get_path_length(path) < 32704);
}
