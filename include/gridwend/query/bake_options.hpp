// The methods and limits of a bake, and the check of its movement options.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

#include "../options.hpp"
#include "../support/callback.hpp"

namespace gridwend {

/// The index that a BakedGrid builds, from the fastest to the smallest.
enum class BakeMethod : std::uint8_t {
    automatic,      ///< The fastest that suits the map, fits the budget and beats the live search.
    cell_labels,    ///< Hub labels for every cell. Needs a Grid of uniform cost.
    corner_labels,  ///< Hub labels for the subgoals at the corners of walls. Needs a Grid of uniform cost.
    hierarchy,      ///< A contraction hierarchy with a transit node table.
    landmarks,      ///< The overlay graph of a SearchIndex, searched by A* with landmarks.
    live,           ///< No index: the same search as on the map.
};

/// The method's name, such as "cell_labels".
constexpr const char* to_string(BakeMethod method) {
    return detail::get_enum_name(method,
                                 {"automatic", "cell_labels", "corner_labels", "hierarchy", "landmarks", "live"});
}

/// The limits on a bake.
struct BakeOptions {
    /// The most bytes that the index may keep, in addition to the copy of the map.
    std::size_t memory_budget = std::size_t{160} << 20;
    /// The first method to try. A map that does not suit it gets a later one. Only `automatic` gives nearby goals to
    /// the live search, which is faster for them.
    BakeMethod method = BakeMethod::automatic;
    /// Called repeatedly with the fraction done, from 0 to 1. Returning false cancels the rest.
    detail::Callback<bool(double)> progress = {};
};

namespace detail {

/// Rejects each option that a baked query would ignore.
inline void validate_bake_options(const Options& options, const BakeOptions& bake_options) {
    if (bake_options.method > BakeMethod::live)
        raise_invalid_argument("method", std::to_underlying(bake_options.method), "one of BakeMethod");
    const auto require_default = [](const char* name, bool is_default, double value) {
        if (!is_default) raise_invalid_argument(name, value, "left at its default in a bake");
    };
    require_default("engine", options.engine == Engine::automatic, std::to_underlying(options.engine));
    require_default("heuristic", options.heuristic == Heuristic::automatic, std::to_underlying(options.heuristic));
    require_default("heuristic_weight", is_between(options.heuristic_weight, 1, 1), options.heuristic_weight);
    require_default("allow_partial", !options.allow_partial, 1);
    require_default("goal_radius", is_between(options.goal_radius, 0, 0), options.goal_radius);
    require_default("max_cost", is_unbounded(options.max_cost), options.max_cost);
    require_default("max_expansions", options.max_expansions == SIZE_MAX, static_cast<double>(options.max_expansions));
    require_default("allow_blocked_start", !options.allow_blocked_start, 1);
    require_default("requires_line_of_sight", !options.requires_line_of_sight, 1);
}

}  // namespace detail
}  // namespace gridwend
