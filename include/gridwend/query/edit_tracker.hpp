// Decides whether the edits between two slices of a query affect it.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>

#include "../spaces/floor_log.hpp"
#include "query_setup.hpp"
#include "query_state.hpp"

namespace gridwend::detail {

/// An edit is harmless if the query has read nothing near it: the query sees the new terrain when it gets there. Any
/// other edit is harmless as long as the result is cheaper than every path through the edited area could be.
template <MapView View>
class EditTracker {
public:
    using T = typename View::Topology;

    explicit EditTracker(std::pmr::memory_resource* memory) : floors_(memory) {}

    /// Returns the view through which the query must read the map.
    const View& reset(const View& view) {
        view_ = view;
        cost_bound_ = infinite_cost;
        floors_.clear();
        if constexpr (T::is_layered) {
            graph_revision_ = view.graph->get_revision();
            view_.log = &floors_;
        } else {
            floors_.add_floor(0, *view.grid);
        }
        return view_;
    }

    /// Examines the edits since the last call. Returns false if the query cannot continue.
    bool synchronize(QueryState<T>& query) {
        if constexpr (T::is_layered) {
            if (view_.graph->get_revision() != graph_revision_) return false;
        }
        for (std::uint32_t entry = 0; entry < floors_.size(); ++entry) {
            const int i = floors_.get_floor_index(entry);
            const Grid& grid = *view_.get_floor_view(i).grid;
            const Revision revision = floors_.exchange_revision(entry, get_revision(grid));
            if (revision == get_revision(grid)) continue;
            if (is_replaced_since(grid, revision)) return false;
            if constexpr (std::same_as<View, PlanarView>) {
                if (drop_closed_seams(view_, *query.options).make_geometry() != query.topology.get_geometry())
                    return false;
            }
            for_each_changed_area(grid, revision, [&](Area area) { examine_area(query, i << floor_shift, area); });
        }
        return cost_bound_ > (query.progress.is_search_started ? query.runner.get_current_f() : 0);
    }

    /// Whether a finished query's result is right for the map as it is now.
    bool accepts(Outcome outcome, Cost cost) const {
        return cost_bound_ == infinite_cost || (outcome == Outcome::found && cost < cost_bound_);
    }

    std::size_t bytes_used() const { return floors_.bytes_used(); }

private:
    void examine_area(QueryState<T>& query, int floor_offset, Area area) {
        const T& topology = query.topology;
        const auto& floor = topology.get_floor({0, floor_offset});
        const Cell extent = floor.get_extent();
        // The positions whose edges depend on the area.
        const Box affected = Box{{area.x, area.y}, {area.x + area.width - 1, area.y + area.height - 1}}.dilate(
            topology.get_unit_size(), 1);
        // An edit near a goal also changes which positions within the radius can see it.
        const GoalReach reach = get_requested_reach(*query.options);
        const Box in_plane{{affected.low.x, max_value(affected.low.y, 0) + floor_offset},
                           {affected.high.x, min_value(affected.high.y, extent.y - 1) + floor_offset}};
        const bool changes_sight =
            reach.requires_line_of_sight && query.region.get_min_distance_squared(in_plane) <= reach.radius_squared;
        const int margin = changes_sight ? static_cast<int>(floor_sqrt(reach.radius_squared)) + 1 : 0;
        const auto [low, high] = affected.dilate(margin, margin);
        const int image_x = floor.get_geometry().wraps_x() ? extent.x : 0;
        const int image_y = floor.get_geometry().wraps_y() ? extent.y : 0;
        for (int dy = -image_y; dy <= image_y; dy += max_value(image_y, 1)) {
            for (int dx = -image_x; dx <= image_x; dx += max_value(image_x, 1)) {
                const Box box{
                    {max_value(low.x + dx, 0), max_value(low.y + dy, 0) + floor_offset},
                    {min_value(high.x + dx, extent.x - 1), min_value(high.y + dy, extent.y - 1) + floor_offset}};
                if (box.low.x <= box.high.x && box.low.y <= box.high.y) examine_box(query, box);
            }
        }
        if constexpr (T::is_layered) {
            // Whether a portal is open depends on both of its ends.
            const auto examine_end = [&](Cell other, Cost) { examine_box(query, {other, other}); };
            for (int y = affected.low.y; y <= affected.high.y; ++y) {
                for (int x = affected.low.x; x <= affected.high.x; ++x) {
                    const Cell local = floor.get_geometry().wrap_cell({x, y});
                    if (!floor.contains(local)) continue;
                    for (const bool is_backward : {false, true})
                        view_.graph->for_each_portal({local.x, local.y + floor_offset}, is_backward, examine_end);
                }
            }
        }
    }

    void examine_box(QueryState<T>& query, const Box& box) {
        auto& progress = query.progress;
        const bool is_widened = query.probe.get_widening_count() != 0;
        // These depend on searches and fills whose nodes were discarded.
        if (progress.is_goal_side_filled || progress.phase == QueryPhase::classifying || !query.cells.empty() ||
            (progress.is_start_blocked && query.blocked_start.get_bounds().overlaps(box)) ||
            (is_widened && query.probe.has_read(box, true))) {
            cost_bound_ = 0;
            return;
        }
        if (query.probe.is_running() && query.probe.has_read(box, false)) {
            is_widened ? query.probe.stop()
                       : query.probe.reset(query.topology, query.region, query.starts, progress.can_widen);
        }
        const bool has_read = box.contains(query.start) ||
                              (progress.is_search_started &&
                               (query.runner.has_read(box) || !query.runner.get_heuristic().is_admissible(box.low)));
        if (has_read)
            cost_bound_ =
                min_value(cost_bound_, is_widened || progress.is_start_blocked ? 0 : get_cost_through(query, box));
    }

    /// A lower bound on a path from the start through `box` to the goal, before or after the edit.
    static Cost get_cost_through([[maybe_unused]] QueryState<T>& query, [[maybe_unused]] const Box& box) {
        if constexpr (T::is_layered) {
            return 0;
        } else {
            if (!query.progress.is_search_started) return 0;
            const MovementModel& model = query.topology.get_model();
            const Cost min_cost = min_value(model.get_min_cost(), query.runner.get_heuristic().get_min_cost());
            const FloorMetric metric(Metric{model.get_free_space_metric(min_cost)}, query.region.get_reach());
            const Cell gap = query.topology.get_geometry().get_gap(query.start, box);
            return metric.metric(gap.x, gap.y) + metric.estimate_cost(query.region, box);
        }
    }

    View view_;
    FloorLog floors_;
    Revision graph_revision_ = 0;
    Cost cost_bound_ = infinite_cost;
};

}  // namespace gridwend::detail
