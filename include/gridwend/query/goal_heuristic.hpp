// The heuristic to a GoalRegion on one floor.
#pragma once

#include <cstddef>
#include <optional>

#include "goal_region.hpp"
#include "plan.hpp"

namespace gridwend::detail {

/// The H of a floor's own goals: the metric to the nearest, less the most that the radius can save.
struct FloorMetric {
    Metric metric;
    Cost radius_cost = 0;

    FloorMetric() = default;
    FloorMetric(const Metric& base, const GoalReach& reach)
        : metric(base), radius_cost(base.get_radius_cost(reach.radius_squared)) {}

    /// `cell` is in the coordinates of the floor at `floor_offset`, which has a goal.
    template <Topology T, class Geometry>
    GRIDWEND_INLINE Cost estimate_cost(GoalRegion<T>& region, const Geometry& geometry, int floor_offset,
                                       Cell cell) const {
        if (metric.axes.per_longer == 0) return 0;  // With free terrain, no goal need be measured.
        const int extent = region.get_reach().extent;
        const auto measure = [&](const Box& goals) {
            const Cell gap = geometry.get_gap(cell, goals.dilate(extent, 0));
            return metric(gap.x, gap.y);
        };
        return subtract_radius(region.estimate_min(floor_offset, measure, 2 * metric.axes.per_longer + 1));
    }

    /// A lower bound on `estimate_cost` within a box of the plane.
    template <Topology T>
    Cost estimate_cost(GoalRegion<T>& region, const Box& box) const {
        return subtract_radius(region.get_lower_bound(box, &metric));
    }

    /// An upper bound on `estimate_cost` where the footprint is within `distance_squared` of a goal.
    Cost get_max_estimate(std::uint64_t distance_squared, int unit_size) const {
        return subtract_radius(metric.get_radius_cost(distance_squared) +
                               2 * metric.axes.per_longer * static_cast<unsigned>(unit_size));
    }

private:
    GRIDWEND_INLINE Cost subtract_radius(Cost cost) const {
        return cost == infinite_cost ? cost : cost - min_value(cost, radius_cost);
    }
};

/// For a map with one floor. portal_heuristic.hpp specialises it for a layered map.
template <Topology T>
class GoalHeuristic {
public:
    explicit GoalHeuristic(std::pmr::memory_resource* /*memory*/) {}

    /// `min_cost` is that of the floor of `start`. The topology and the region outlive the search.
    void reset(const T& topology, GoalRegion<T>& region, HeuristicChoice choice, Cost min_cost, Cell /*start*/) {
        topology_ = &topology;
        region_ = &region;
        min_cost_ = min_cost;
        floor_metric_ = {make_metric(topology.get_model(), min_cost, choice), region.get_reach()};
        if constexpr (!T::is_square) {
            cell_metric_.reset();
            if (const std::optional<Cell> goal = region.get_single_cell(); goal && !get_metric().is_euclidean)
                cell_metric_.emplace(topology.get_geometry(), get_metric().axes, *goal);
        }
    }

    Cost get_min_cost() const { return min_cost_; }
    const Metric& get_metric() const { return floor_metric_.metric; }

    /// Gives the highest estimates among the floors that have a goal.
    const FloorMetric& get_goal_metric() const { return floor_metric_; }

    GRIDWEND_INLINE Cost estimate_cost(Cell cell) {
        return !T::is_square && cell_metric_ ? (*cell_metric_)(cell) : estimate_region(cell);
    }

    /// False once an edit has added cheaper terrain to the floor of `cell`.
    bool is_admissible(Cell /*cell*/) const { return topology_->get_model().get_min_cost() >= min_cost_; }

    static constexpr std::size_t bytes_used() { return 0; }

private:
    GRIDWEND_NOINLINE Cost estimate_region(Cell cell) {
        return floor_metric_.estimate_cost(*region_, topology_->get_geometry(), 0, cell);
    }

    std::optional<PlanarGeometry::CellMetric> cell_metric_;  // For one goal cell.
    const T* topology_ = nullptr;
    GoalRegion<T>* region_ = nullptr;
    Cost min_cost_ = 0;
    FloorMetric floor_metric_;
};

}  // namespace gridwend::detail
