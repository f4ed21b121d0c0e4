// What each terrain costs one type of unit.
#pragma once

#include <array>
#include <cfloat>
#include <optional>

#include "grid.hpp"
#include "support/cost.hpp"
#include "support/errors.hpp"

namespace gridwend {

/// The cost of a step or a terrain that may not be taken. Infinity means the same, but -ffast-math disallows it.
inline constexpr double forbidden = DBL_MAX;

namespace detail {

struct TerrainCostTable {
    std::array<Cost, 256> costs;  // `infinite_cost` where forbidden.
    CostScale scale;
    Cost min_cost;
};

}  // namespace detail

/// A cost for each terrain. A terrain that is not set costs its own value.
class TerrainCosts {
public:
    // User-provided, so that value initialisation does not zero the unused table.
    constexpr TerrainCosts() : table_(std::nullopt) {}

    /// Makes a terrain cost 0, from 0.001 to 255, or `forbidden`. Walls stay walls.
    TerrainCosts& set(Terrain terrain, double cost) {
        using namespace detail;
        const bool is_forbidden = is_unbounded(cost);
        const bool is_free = is_between(cost, 0, 0);
        if (!is_forbidden && !is_free && !is_between(cost, 0.001, 255))
            raise_invalid_argument("a terrain's cost", cost, "0, from 0.001 to 255, or forbidden");
        if (!is_forbidden && terrain.value() == wall) raise_invalid_argument("a wall's cost", cost, "forbidden");
        if (!table_) {
            table_.emplace();
            for (unsigned i = 0; i < 256; ++i) table_->costs[i] = i == wall ? infinite_cost : i * unit_cost;
        }
        // With at least `unit_cost` integer steps in every cost, rounding stays below one part in 10^7.
        while (!is_forbidden && !is_free && table_->scale.to_cost(cost) < unit_cost) {
            table_->scale.unit *= 10;
            for (Cost& entry : table_->costs) entry = entry == infinite_cost ? entry : 10 * entry;
        }
        table_->costs[terrain.value()] = is_forbidden ? infinite_cost : table_->scale.to_cost(cost);
        table_->min_cost = infinite_cost;
        for (const Cost entry : table_->costs) table_->min_cost = min_value(table_->min_cost, entry);
        return *this;
    }

    /// Makes a terrain act as a wall.
    TerrainCosts& forbid(Terrain terrain) { return set(terrain, forbidden); }

private:
    /// Null if no cost was set.
    friend const detail::TerrainCostTable* get_cost_table(const TerrainCosts& costs) {
        return costs.table_ ? &*costs.table_ : nullptr;
    }

    std::optional<detail::TerrainCostTable> table_;
};

}  // namespace gridwend
