// The positions at which a query may end: its goals, its radius, the unit's footprint and line of sight.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "../engines/jps/scan_limits.hpp"
#include "../spaces/line_walk.hpp"
#include "../spaces/remote_zones.hpp"
#include "goal_kd_tree.hpp"

namespace gridwend::detail {

/// A set of positions around each goal.
struct GoalReach {
    std::uint64_t radius_squared = 0;
    int extent = 0;  // `unit_size - 1` if distance counts from the whole footprint, 0 if from its top-left cell.
    bool requires_line_of_sight = false;

    bool is_exact() const { return radius_squared == 0 && extent == 0; }
};

GRIDWEND_INLINE GoalReach get_requested_reach(const Options& options) {
    if (is_between(options.goal_radius, 0, 0)) return {};
    return {get_squared_radius(options.goal_radius), options.unit_size - 1, options.requires_line_of_sight};
}

/// Goals and positions are cells of the plane. A goal counts only for positions on its own floor.
template <Topology T>
class GoalRegion {
public:
    explicit GoalRegion(std::pmr::memory_resource* memory) : tree_(memory) {}

    /// Keeps the goals that are on the map. `topology` outlives the query.
    void assign(const T& topology, ListView<typename T::Node> goals, const GoalReach& reach) {
        reset(topology, reach);
        for (const auto& goal : goals) {
            if (topology.contains(goal)) add_goal(topology.to_cell(goal));
        }
    }

    /// Removes every goal.
    void reset(const T& topology, const GoalReach& reach = {}) {
        topology_ = &topology;
        requested_reach_ = reach_ = reach;
        tree_.clear();
    }

    /// Comes before any measurement.
    void add_goal(Cell goal) { tree_.add(goal); }

    const Buffer<Cell>& get_goals() const { return tree_.get_cells(); }

    /// What the search aims for: the requested reach, or a wider one for a partial path.
    const GoalReach& get_reach() const { return reach_; }
    void widen(std::uint64_t radius_squared) { reach_ = {radius_squared, topology_->get_unit_size() - 1, false}; }
    void restore_requested_reach() { reach_ = requested_reach_; }

    /// The goal, if the region is one cell.
    std::optional<Cell> get_single_cell() const {
        return get_goals().size() == 1 && reach_.is_exact() ? std::optional(get_goals()[0]) : std::nullopt;
    }

    /// Whether the region lies in so many rows and columns that jumps would be short: jump point search takes single
    /// steps in line with it.
    bool spans_many_lines() const {
        constexpr std::uint64_t max_radius = 48;
        constexpr int max_line_count = 64;
        const Buffer<Cell>& goals = get_goals();
        if (goals.size() > max_line_count) {
            const Box bounds = Box{goals[0], goals[0]}.dilate(max_line_count / 2, max_line_count / 2);
            for (const Cell goal : goals) {
                if (!bounds.contains(goal)) return true;
            }
        }
        return reach_.radius_squared > max_radius * max_radius;
    }

    /// GoalKdTree::find_min over the goals on the floor at `floor_offset`, in that floor's coordinates.
    template <BoxMeasure Measure>
    GRIDWEND_INLINE std::uint64_t find_min(int floor_offset, const Measure& measure,
                                           std::uint64_t limit = infinite_cost, unsigned merged_span = 0) {
        return tree_.find_min(restrict_to_floor(floor_offset, measure), limit, merged_span);
    }

    /// The same for GoalKdTree::estimate_min.
    template <BoxMeasure Measure>
    GRIDWEND_INLINE std::uint64_t estimate_min(int floor_offset, const Measure& measure, std::uint64_t far_measure) {
        return tree_.estimate_min(restrict_to_floor(floor_offset, measure), far_measure);
    }

    /// The squared distance from the footprint at `cell` to the nearest goal, or `limit` if that is lower.
    std::uint64_t get_distance_squared(Cell cell, std::uint64_t limit = infinite_cost) {
        const auto measure = [geometry = topology_->get_floor(cell).get_geometry(),
                              local = topology_->to_floor_cell(cell),
                              extent = topology_->get_unit_size() - 1](const Box& goals) {
            return detail::get_distance_squared(geometry, local, goals.dilate(extent, 0));
        };
        return find_min(get_floor_offset(*topology_, cell), measure, limit);
    }

    /// The minimum of `metric` from any position in `box`, on one floor, to the nearest footprint that covers a goal.
    GRIDWEND_COLD Cost get_lower_bound(const Box& box, const Metric* metric) {
        const auto geometry = topology_->get_floor(box.low).get_geometry();
        const Box local{topology_->to_floor_cell(box.low), topology_->to_floor_cell(box.high)};
        return find_min(get_floor_offset(*topology_, box.low), [&](const Box& goals) {
            const Cell gap = get_box_gap(geometry, local, goals.dilate(topology_->get_unit_size() - 1, 0));
            return metric != nullptr ? (*metric)(gap.x, gap.y) : get_squared_length(gap.x, gap.y);
        });
    }

    /// A lower bound on `get_distance_squared` within `box`.
    std::uint64_t get_min_distance_squared(const Box& box) { return get_lower_bound(box, nullptr); }

    /// Whether the search may end on `cell`, given `get_distance_squared(cell)`.
    GRIDWEND_INLINE bool contains(Cell cell, std::uint64_t distance_squared) {
        return distance_squared <= reach_.radius_squared && is_within(cell, reach_);
    }

    /// Whether a path that ends on `cell` is complete.
    bool satisfies_request(Cell cell) { return is_within(cell, requested_reach_); }

    /// The index of the first goal that a path to `end` reaches and is nearest to; failing that, the first nearest.
    /// A partial path reaches no goal, even if it ends on a blocked start that is one.
    static std::size_t find_goal_index(const T& topology, ListView<typename T::Node> goals, const GoalReach& reach,
                                       Cell end, Outcome outcome) {
        const auto& floor = topology.get_floor(end);
        const Cell from = topology.to_floor_cell(end);
        std::size_t best_index = 0;
        std::uint64_t best_rank = ~std::uint64_t{0};
        for (std::size_t i = 0; i < goals.size(); ++i) {
            if (!topology.contains(goals[i])) continue;
            const Cell goal{goals[i].x, goals[i].y};
            std::uint64_t rank = infinite_cost;
            if (topology.get_floor_index(topology.to_cell(goals[i])) == topology.get_floor_index(end)) {
                rank = detail::get_distance_squared(floor.get_geometry(), from,
                                                    Box{goal, goal}.dilate(floor.get_unit_size() - 1, 0));
                if (outcome == Outcome::partial || rank > reach.radius_squared ||
                    !can_reach_box(floor, from, {goal, goal}, reach))
                    rank += std::uint64_t{1} << 40;
            }
            if (rank < best_rank) best_index = i, best_rank = rank;
        }
        return best_index;
    }

    std::size_t bytes_used() const { return tree_.bytes_used(); }

private:
    template <BoxMeasure Measure>
    GRIDWEND_INLINE static auto restrict_to_floor([[maybe_unused]] int floor_offset, const Measure& measure) {
        if constexpr (T::is_layered) {
            return [floor_offset, &measure](const Box& box) -> std::uint64_t {
                const int top = max_value(box.low.y - floor_offset, 0);
                const int bottom = min_value(box.high.y - floor_offset, Grid::side_limit);
                return top > bottom ? infinite_cost : measure(Box{{box.low.x, top}, {box.high.x, bottom}});
            };
        } else {
            return measure;
        }
    }

    GRIDWEND_COLD bool is_within(Cell cell, const GoalReach& reach) {
        const auto& floor = topology_->get_floor(cell);
        return find_min(get_floor_offset(*topology_, cell), [&](const Box& goals) {
                   return can_reach_box(floor, topology_->to_floor_cell(cell), goals, reach) ? 0 : infinite_cost;
               }) == 0;
    }

    /// Exact for a box of one goal. For a larger box it ignores line of sight.
    template <class Floor>
    GRIDWEND_COLD static bool can_reach_box(const Floor& floor, Cell cell, const Box& goals, const GoalReach& reach) {
        const auto& geometry = floor.get_geometry();
        if (detail::get_distance_squared(geometry, cell, goals.dilate(reach.extent, 0)) > reach.radius_squared)
            return false;
        if (!reach.requires_line_of_sight || goals.low != goals.high) return true;
        // Line of sight is tested from the cell of the footprint that is nearest to the goal.
        const auto get_gap = [&](Cell from) { return geometry.get_gap(geometry.wrap_cell(from), goals); };
        Cell viewpoint = cell;
        for (int i = 1; i <= reach.extent; ++i) {
            if (get_gap({cell.x + i, viewpoint.y}).x < get_gap(viewpoint).x) viewpoint.x = cell.x + i;
            if (get_gap({viewpoint.x, cell.y + i}).y < get_gap(viewpoint).y) viewpoint.y = cell.y + i;
        }
        return is_visible(floor, geometry.wrap_cell(viewpoint), goals.low);
    }

    GoalKdTree tree_;
    const T* topology_ = nullptr;
    GoalReach requested_reach_;
    GoalReach reach_;
};

/// A GoalRegion as the ScanGoal of one floor. Images of goals across a seam are left to the seam's zones.
template <Topology T>
class RegionScanGoal {
public:
    explicit RegionScanGoal(GoalRegion<T>& region)
        : region_(&region), reach_(region.get_reach()), radius_(static_cast<int>(floor_sqrt(reach_.radius_squared))) {}

    RegionScanGoal on_floor(int floor_offset) const {
        RegionScanGoal copy = *this;
        copy.floor_offset_ = floor_offset;
        return copy;
    }

    /// The furthest that a position in the region lies from its goal, along one axis.
    int get_max_offset() const { return radius_ + reach_.extent; }

    GRIDWEND_NOINLINE bool can_be_in_line(Cell cell) const {
        return find_min([cell](const Box& box) {
                   return static_cast<unsigned>(min_value(box.get_gap_x(cell), box.get_gap_y(cell)));
               }) <= static_cast<unsigned>(radius_);
    }

    GRIDWEND_COLD unsigned count_steps_to_hit(Cell cell, unsigned straight) const {
        return find_min([&](const Box& box) {
            const int offset = direction_y[straight] == 0 ? box.get_gap_y(cell) : box.get_gap_x(cell);
            if (offset > radius_) return never_reached;
            const auto half_chord = static_cast<int>(floor_sqrt(reach_.radius_squared - get_squared_length(offset, 0)));
            const Box chord = box.dilate(half_chord, half_chord);
            return (direction_y[straight] == 0
                        ? get_step_range(cell.x, direction_x[straight], chord.low.x, chord.high.x)
                        : get_step_range(cell.y, direction_y[straight], chord.low.y, chord.high.y))
                .get_first_step();
        });
    }

    GRIDWEND_NOINLINE unsigned count_steps_to_align(Cell cell, const ScanQuadrant& quadrant, bool has_diagonals) const {
        return find_min([&](const Box& goals) {
            const Box box = goals.dilate(radius_, radius_);
            const StepRange rows = get_step_range(cell.y, quadrant.heading_y, box.low.y, box.high.y);
            const StepRange columns =
                has_diagonals ? get_step_range(cell.x, quadrant.heading_x, box.low.x, box.high.x) : rows;
            return StepRange{min_value(rows.first, columns.first), min_value(rows.last, columns.last)}.get_first_step();
        });
    }

private:
    template <class Measure>
    GRIDWEND_INLINE unsigned find_min(const Measure& measure) const {
        const auto measure_dilated = [&](const Box& box) -> std::uint64_t {
            return measure(box.dilate(reach_.extent, 0));
        };
        // A jump may stop early, so a small group of goals can count as one box.
        constexpr unsigned merged_span = 24;
        return static_cast<unsigned>(region_->find_min(floor_offset_, measure_dilated, never_reached, merged_span));
    }

    GoalRegion<T>* region_;
    GoalReach reach_;
    int radius_;
    int floor_offset_ = 0;
};

}  // namespace gridwend::detail
