// The rules of movement and the limits of one query.
#pragma once

#include <cfloat>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>

#include "grid.hpp"
#include "support/cost.hpp"
#include "support/enum_name.hpp"
#include "support/errors.hpp"
#include "terrain_costs.hpp"

namespace gridwend {

/// Which steps a unit may take on square cells.
enum class Moves : std::uint8_t {
    four,               ///< No diagonals.
    eight,              ///< A diagonal needs both cells beside it open.
    eight_cut_corners,  ///< A diagonal needs one cell beside it open.
    eight_squeeze,      ///< A diagonal may pass between two walls.
};

/// How a path is found. Every engine gives the same cost.
enum class Engine : std::uint8_t {
    automatic,  ///< Whichever suits the map and the options.
    astar,      ///< Plain A*, one cell at a time.
    jump,       ///< Jump point search wherever the options allow it, even on a map that suits it badly.
    baked,      ///< Only in `stats()`: a BakedGrid answered.
    index,      ///< Only in `stats()`: a SearchIndex answered.
};

/// The heuristic that guides A*. Any but `automatic` runs plain A*.
enum class Heuristic : std::uint8_t {
    automatic,  ///< Manhattan for four neighbours, octile for eight, and steps on hexes.
    manhattan,  ///< Overestimates with diagonals, so the path may not be the cheapest.
    octile,     ///< Exact across open terrain with eight neighbours.
    euclidean,  ///< Overestimates where `diagonal_cost` is below the square root of 2.
    chebyshev,  ///< The longer of the two axis distances.
    zero,       ///< Dijkstra's algorithm.
};

/// The name as it is spelled in code, such as "eight_squeeze".
constexpr const char* to_string(Moves moves) {
    return detail::get_enum_name(moves, {"four", "eight", "eight_cut_corners", "eight_squeeze"});
}
constexpr const char* to_string(Engine engine) {
    return detail::get_enum_name(engine, {"automatic", "astar", "jump", "baked", "index"});
}
constexpr const char* to_string(Heuristic heuristic) {
    return detail::get_enum_name(heuristic, {"automatic", "manhattan", "octile", "euclidean", "chebyshev", "zero"});
}

/// The rules and limits of a query. They all combine, and the defaults give a cheapest path.
struct Options {
    /// Which steps are legal on square cells.
    Moves moves = Moves::eight;
    /// The search algorithm. It changes the speed, and which of several cheapest paths is returned.
    Engine engine = Engine::automatic;
    /// The estimate of the remaining cost.
    Heuristic heuristic = Heuristic::automatic;
    /// From 0 to 1000. Above 1 the search may be greedy, and the path costs at most this many times the cheapest.
    double heuristic_weight = 1;
    /// The length of a diagonal step, from 1 to 2.
    double diagonal_cost = detail::square_root_of_two;
    /// Where the goal is blocked, unreachable or over budget, go to the reachable cell nearest to it.
    bool allow_partial = false;
    /// Stop when any cell of the unit is within this distance of the goal, which may then be a wall.
    double goal_radius = 0;
    /// The most that a path may cost.
    double max_cost = DBL_MAX;
    /// The most work that a query may do, in expanded nodes.
    std::size_t max_expansions = SIZE_MAX;
    /// The side of a square unit, from 1 to 64. Its position is its top-left cell, and a step costs the maximum
    /// terrain cost in its footprint.
    int unit_size = 1;
    /// What each terrain costs this unit.
    TerrainCosts terrain_costs = {};
    /// If the unit does not fit on the start, leave through the fewest blocked cells that lead to the goal.
    bool allow_blocked_start = false;
    /// For any-angle paths and `smooth`: the unit's radius in cells, from 0 to 32. Empty means `unit_size / 2`.
    std::optional<double> unit_radius = std::nullopt;
    /// With `goal_radius`, stop only where no wall hides the goal.
    bool requires_line_of_sight = false;
};

namespace detail {

template <bool ChecksMovement>
GRIDWEND_INLINE void validate_option_values(const Options& options) {
    if (ChecksMovement && options.moves > Moves::eight_squeeze)
        raise_invalid_argument("moves", std::to_underlying(options.moves), "one of Moves");
    if (options.engine > Engine::jump)
        raise_invalid_argument("engine", std::to_underlying(options.engine), "automatic, astar or jump");
    if (options.heuristic > Heuristic::zero)
        raise_invalid_argument("heuristic", std::to_underlying(options.heuristic), "one of Heuristic");
    if (!is_between(options.heuristic_weight, 0, 1000))
        raise_invalid_argument("heuristic_weight", options.heuristic_weight, "from 0 to 1000");
    if (ChecksMovement && !is_between(options.diagonal_cost, 1, 2))
        raise_invalid_argument("diagonal_cost", options.diagonal_cost, "from 1 to 2");
    require_non_negative("goal_radius", options.goal_radius);
    require_valid_max_cost(options.max_cost);
    if (ChecksMovement && (options.unit_size < 1 || options.unit_size > 64))
        raise_invalid_argument("unit_size", options.unit_size, "from 1 to 64");
    if (options.unit_radius && !is_between(*options.unit_radius, 0, 32))
        raise_invalid_argument("unit_radius", *options.unit_radius, "from 0 to 32");
    // A negative budget arrives as a huge unsigned one. Only -1 is indistinguishable from the default.
    if (options.max_expansions > SIZE_MAX - 0x10000000 && options.max_expansions != SIZE_MAX)
        raise_invalid_argument("max_expansions", -static_cast<double>(SIZE_MAX - options.max_expansions + 1),
                               "0 or more");
}

inline void validate_options(const Options& options) { validate_option_values<true>(options); }

/// `max_cost` as an integer.
GRIDWEND_INLINE Cost get_cost_limit(const Options& options, CostScale scale) {
    return scale.to_cost(require_valid_max_cost(options.max_cost));
}

/// The largest integer that is at most `radius` squared. A radius such as `std::sqrt(2.0)` includes the cells that it
/// is meant to.
inline std::uint64_t get_squared_radius(double radius) {
    if (to_bits(radius) == 0) return 0;
    constexpr double beyond_any_grid = 50000;
    if (!is_between(radius, 0, beyond_any_grid)) radius = beyond_any_grid;
    return static_cast<std::uint64_t>(radius * radius * (1 + 1e-12) + 1e-6);
}

}  // namespace detail
}  // namespace gridwend
