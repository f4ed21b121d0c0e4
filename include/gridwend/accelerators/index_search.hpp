// What the structures of a SearchIndex have in common: a search's request and status, and the budget of an update.
#pragma once

#include <cstddef>
#include <cstdint>

#include "../cell.hpp"
#include "../support/cost.hpp"

namespace gridwend::detail {

/// The cells are in the topology's plane, and the unit fits on each.
struct IndexSearchRequest {
    Cell start;
    /// The search ends on the nearest.
    ListView<Cell> goals;
    Cost max_cost = cost_ceiling;
    /// Landmarks depend on the history of edits. Without them, the work of a query does not.
    bool uses_landmarks = true;
    /// Set it only if every edge costs the same in both directions. It tightens the bounds.
    bool is_symmetric = false;
};

/// After `weight_overflow` the query needs wider labels, or another engine.
enum class IndexSearchStatus : std::uint8_t { searching, found, no_path, over_budget, weight_overflow };

/// Work is counted in units of about one A* expansion. A step may overshoot the limit.
struct WorkBudget {
    std::size_t remaining;

    bool is_exhausted() const { return remaining == 0; }
    void consume(std::size_t work) { remaining -= min_value(work, remaining); }
};

}  // namespace gridwend::detail
