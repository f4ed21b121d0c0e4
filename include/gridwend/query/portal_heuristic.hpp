// The heuristic on a layered map: a path ends on its floor, or leaves it through one of the floor's boxes of portals.
#pragma once

#include <cstddef>
#include <cstdint>

#include "../core/astar_search.hpp"
#include "../core/hashed_node_store.hpp"
#include "../spaces/layered_topology.hpp"
#include "goal_heuristic.hpp"

namespace gridwend::detail {

/// A backward Dijkstra search over the boxes bounds the cost from each box to the goals. It stops well past the start's
/// own estimate, and the boxes that it did not close get its radius. So it does not visit every floor.
template <Topology T>
    requires T::is_layered
class GoalHeuristic<T> {
public:
    explicit GoalHeuristic(std::pmr::memory_resource* memory)
        : state_(memory), boxes_(memory), floors_(memory), tile_exits_(memory) {}

    GRIDWEND_NOINLINE void reset(const T& topology, GoalRegion<T>& region, HeuristicChoice choice, Cost /*min_cost*/,
                                 Cell start) {
        topology_ = &topology;
        region_ = &region;
        choice_ = choice;
        floors_.clear();
        tile_exits_.clear();
        latest_floor_ = 0;
        boxes_.clear();
        state_.reset({});
        AStarSearch search(state_, boxes_, BoxExpander{*this}, NoHeuristic{});
        Metric max_metric;
        for (const Cell goal : region.get_goals()) {
            const int floor_index = T::get_floor_index(goal);
            if (std::exchange(get_floor(floor_index).has_goals, true)) continue;
            const AxisMetric axes = get_floor(floor_index).metric.metric.axes;
            max_metric.axes = {max_value(max_metric.axes.per_longer, axes.per_longer),
                               max_value(max_metric.axes.per_shorter, axes.per_shorter)};
            for (std::uint32_t box = 0; box < get_portals(floor_index).box_count; ++box) {
                const Box& local = get_portals(floor_index).boxes[box];
                const Box in_plane{to_plane_cell({local.low.x, local.low.y, floor_index}),
                                   to_plane_cell({local.high.x, local.high.y, floor_index})};
                search.add_start(to_node(floor_index, box, Side::entry),
                                 get_floor(floor_index).metric.estimate_cost(region, in_plane));
            }
        }
        goal_metric_ = {max_metric, region.get_reach()};

        const int start_floor = T::get_floor_index(start);
        Cost start_cost = min_value(estimate_on_floor(get_floor(start_floor), start), dead_end_cost);
        const auto is_far_enough = [&](std::uint32_t node, NodeIndex index) {
            radius_ = boxes_.get_g(index);
            if (get_side(node) == Side::exit && get_floor_index(node) == start_floor)
                start_cost =
                    min_value(start_cost, radius_ + measure_to_box(get_floor(start_floor), start, get_box(node)));
            return radius_ / 4 > start_cost;
        };
        radius_ = 0;
        if (search.run(is_far_enough, max_box_expansions) == Outcome::no_path) radius_ = dead_end_cost;
        radius_ = min_value(radius_, dead_end_cost);
    }

    GRIDWEND_NOINLINE Cost estimate_cost(Cell cell) {
        FloorRecord& floor = get_floor(T::get_floor_index(cell));
        if (GRIDWEND_UNLIKELY(!floor.has_exit_costs)) load_exit_costs(floor);
        Cost best = min_value(estimate_on_floor(floor, cell), dead_end_cost);
        for (std::uint64_t exits = get_useful_exits(floor, cell); exits != 0; exits &= exits - 1) {
            const std::uint32_t box = find_lowest_bit(exits);
            if (floor.exit_costs[box] < best)
                best = min_value(best, floor.exit_costs[box] + measure_to_box(floor, cell, box));
        }
        return best;
    }

    const FloorMetric& get_goal_metric() const { return goal_metric_; }

    bool is_admissible(Cell cell) const {
        const std::uint32_t index = floors_.find(static_cast<std::uint32_t>(T::get_floor_index(cell)));
        return index == floors_.absent ||
               topology_->get_floor(cell).get_model().get_min_cost() >= floors_[index].value.min_cost;
    }

    std::size_t bytes_used() const {
        return state_.open_set.bytes_used() + boxes_.bytes_used() + floors_.bytes_used() + tile_exits_.bytes_used();
    }

private:
    static constexpr Cost dead_end_cost = cost_ceiling / 2;
    static constexpr std::size_t max_box_expansions = 4096;
    static constexpr std::uint32_t boxes_per_floor = PortalGraph::boxes_per_floor;
    static constexpr int tile_size = 8;
    static_assert(boxes_per_floor <= 64);

    /// A box is two nodes: arriving in it through a portal, and leaving it through one.
    enum class Side : std::uint8_t { entry, exit };

    struct FloorRecord {
        int index = 0;
        const PortalGraph::Floor* portals = nullptr;
        PlanarGeometry geometry = {};
        Cost min_cost = 0;
        FloorMetric metric = {};
        bool has_goals = false;
        bool has_exit_costs = false;
        Cost exit_costs[boxes_per_floor] = {};
    };

    struct BoxExpander {
        GoalHeuristic& heuristic;

        template <class Relaxer>
        void expand(std::uint32_t node, const Relaxer& relaxer) const {
            const int floor_index = get_floor_index(node);
            const PortalGraph::Floor& portals = heuristic.get_portals(floor_index);
            if (get_side(node) == Side::exit) {
                const FloorRecord& floor = heuristic.get_floor(floor_index);
                for (std::uint32_t box = 0; box < portals.box_count; ++box) {
                    const Cell gap = get_box_gap(floor.geometry, portals.boxes[box], portals.boxes[get_box(node)]);
                    relaxer.relax_edge(to_node(floor_index, box, Side::entry), floor.metric.metric(gap.x, gap.y));
                }
                return;
            }
            for (std::uint32_t link = portals.first_box_edges[get_box(node)]; link != PortalGraph::no_link;) {
                const PortalGraph::BoxEdge& edge = heuristic.topology_->get_portal_graph().get_box_edge(link);
                relaxer.relax_edge(2 * edge.from_box_id + 1, heuristic.topology_->get_scale().rescale(edge.min_cost));
                link = edge.next;
            }
        }
    };

    static std::uint32_t to_node(int floor_index, std::uint32_t box, Side side) {
        return 2 * (static_cast<std::uint32_t>(floor_index) * boxes_per_floor + box) + std::to_underlying(side);
    }
    static Side get_side(std::uint32_t node) { return static_cast<Side>(node % 2); }
    static std::uint32_t get_box(std::uint32_t node) { return node / 2 % boxes_per_floor; }
    static int get_floor_index(std::uint32_t node) { return static_cast<int>(node / 2 / boxes_per_floor); }

    const PortalGraph::Floor& get_portals(int floor_index) const {
        return topology_->get_portal_graph().get_floor(floor_index);
    }

    /// Valid until the next call for another floor.
    GRIDWEND_INLINE FloorRecord& get_floor(int floor_index) {
        if (latest_floor_ >= floors_.size() || floors_[latest_floor_].value.index != floor_index)
            select_floor(floor_index);
        return floors_[latest_floor_].value;
    }

    GRIDWEND_NOINLINE void select_floor(int floor_index) {
        const auto key = static_cast<std::uint32_t>(floor_index);
        latest_floor_ = floors_.find(key);
        if (latest_floor_ != floors_.absent) return;
        const PlanarTopology floor = topology_->get_floor(to_plane_cell({0, 0, floor_index}));
        const Cost min_cost = floor.get_model().get_min_cost();
        latest_floor_ =
            floors_.add(key, {.index = floor_index,
                              .portals = &get_portals(floor_index),
                              .geometry = floor.get_geometry(),
                              .min_cost = min_cost,
                              .metric = {make_metric(floor.get_model(), min_cost, choice_), region_->get_reach()}});
    }

    GRIDWEND_NOINLINE void load_exit_costs(FloorRecord& floor) const {
        for (std::uint32_t box = 0; box < floor.portals->box_count; ++box) {
            const NodeIndex index = boxes_.find(to_node(floor.index, box, Side::exit));
            // Dijkstra's algorithm has closed every node below its radius.
            floor.exit_costs[box] = index == no_node ? radius_ : min_value(boxes_.get_g(index), radius_);
        }
        floor.has_exit_costs = true;
    }

    /// A mask that includes the box that gives the lowest estimate for `cell`.
    GRIDWEND_INLINE std::uint64_t get_useful_exits(const FloorRecord& floor, Cell cell) {
        constexpr std::uint32_t max_unfiltered_count = 6;
        const std::uint32_t box_count = floor.portals->box_count;
        if (box_count <= max_unfiltered_count) return (std::uint64_t{1} << box_count) - 1;
        const Cell origin{cell.x & -tile_size, cell.y & -tile_size};
        std::uint64_t& exits = tile_exits_[tile_exits_.add(origin, 0)].value;
        if (exits == 0) exits = find_tile_exits(floor, T::to_floor_cell(origin));
        return exits;
    }

    /// Across a tile, each box's estimate differs from that at `origin` by at most the tile's diameter.
    GRIDWEND_NOINLINE static std::uint64_t find_tile_exits(const FloorRecord& floor, Cell origin) {
        Cost costs[boxes_per_floor];
        Cost min_cost = infinite_cost;
        for (std::uint32_t box = 0; box < floor.portals->box_count; ++box) {
            costs[box] = floor.exit_costs[box] + measure_to_box(floor, origin, box);
            min_cost = min_value(min_cost, costs[box]);
        }
        const Cost diameter = floor.metric.metric.axes.per_longer * (2 * tile_size);
        std::uint64_t exits = 0;
        for (std::uint32_t box = 0; box < floor.portals->box_count; ++box)
            exits |= std::uint64_t{costs[box] <= min_cost + 2 * diameter} << box;
        return exits;
    }

    GRIDWEND_INLINE Cost estimate_on_floor(const FloorRecord& floor, Cell cell) const {
        if (!floor.has_goals) return infinite_cost;
        return floor.metric.estimate_cost(*region_, floor.geometry, floor.index << floor_shift, T::to_floor_cell(cell));
    }

    GRIDWEND_INLINE static Cost measure_to_box(const FloorRecord& floor, Cell cell, std::uint32_t box) {
        const Cell gap = floor.geometry.get_gap(T::to_floor_cell(cell), floor.portals->boxes[box]);
        return floor.metric.metric(gap.x, gap.y);
    }

    const T* topology_ = nullptr;
    GoalRegion<T>* region_ = nullptr;
    HeuristicChoice choice_;
    FloorMetric goal_metric_;
    SearchState state_;
    HashedNodeStore<std::uint32_t> boxes_;
    Cost radius_ = 0;
    KeyIndex<std::uint32_t, FloorRecord> floors_;
    std::uint32_t latest_floor_ = 0;
    KeyIndex<Cell, std::uint64_t> tile_exits_;  // By the tile's origin.
};

}  // namespace gridwend::detail
