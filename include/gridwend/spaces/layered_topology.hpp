// The graph of a LayeredMap: planar floors, plus portals.
#pragma once

#include <cstdint>

#include "../floor_cell.hpp"
#include "floor_log.hpp"
#include "portal_graph.hpp"
#include "topology.hpp"

namespace gridwend::detail {

/// It makes a floor's topology on demand, so that no call iterates over the floors.
class LayeredTopology {
public:
    using Node = FloorCell;
    static constexpr bool is_square = false;
    static constexpr bool is_layered = true;

    LayeredTopology() = default;
    LayeredTopology(const PortalGraph& graph, const MovementProfile& profile, FloorLog* log = nullptr)
        : graph_(&graph), profile_(profile), log_(log) {}

    GRIDWEND_INLINE const PortalGraph& get_portal_graph() const { return *graph_; }

    GRIDWEND_INLINE static Cell to_cell(Node node) { return to_plane_cell(node); }
    GRIDWEND_INLINE static Node to_node(Cell cell) { return from_plane_cell(cell); }
    bool contains(Node node) const {
        return node.floor >= 0 && node.floor < graph_->get_floor_count() &&
               read_floor(node.floor).grid->contains({node.x, node.y});
    }
    Cell get_extent() const { return {Grid::side_limit, graph_->get_floor_count() << floor_shift}; }

    GRIDWEND_INLINE PlanarTopology get_floor(Cell cell) const {
        return read_floor(get_floor_index(cell)).make_topology(profile_);
    }
    GRIDWEND_INLINE static constexpr int get_floor_index(Cell cell) { return from_plane_cell(cell).floor; }
    GRIDWEND_INLINE static constexpr Cell to_floor_cell(Cell cell) { return {cell.x, from_plane_cell(cell).y}; }

    GRIDWEND_INLINE int get_unit_size() const { return profile_.unit_size; }
    GRIDWEND_INLINE CostScale get_scale() const { return profile_.get_scale(); }

    Cost get_cell_cost(Cell cell) const { return get_floor(cell).get_cell_cost(to_floor_cell(cell)); }
    bool is_traversable(Cell cell) const { return get_cell_cost(cell) != infinite_cost; }
    OutEdges get_out_edges(Cell cell) const { return get_floor(cell).get_out_edges(to_floor_cell(cell)); }
    OutEdges get_in_edges(Cell cell) const { return get_floor(cell).get_in_edges(to_floor_cell(cell)); }

    template <EdgeVisitor Visitor>
    GRIDWEND_INLINE void for_each_remote_successor(Cell cell, const Visitor& visitor) const {
        if (has_seams(cell)) get_floor(cell).for_each_remote_successor(to_floor_cell(cell), translate(cell, visitor));
        for_each_portal_edge(cell, false, visitor);
    }

    template <EdgeVisitor Visitor>
    GRIDWEND_INLINE void for_each_remote_predecessor(Cell cell, const Visitor& visitor) const {
        if (has_seams(cell)) get_floor(cell).for_each_remote_predecessor(to_floor_cell(cell), translate(cell, visitor));
        for_each_portal_edge(cell, true, visitor);
    }

    /// Visits the portals out of `cell` or, if `is_backward`, into it, whose other end the unit fits on.
    template <EdgeVisitor Visitor>
    GRIDWEND_INLINE void for_each_portal_edge(Cell cell, bool is_backward, const Visitor& visitor) const {
        graph_->for_each_portal(cell, is_backward, [&](Cell other, Cost cost) {
            if (is_traversable(other)) visitor(other, get_scale().rescale(cost), unsigned{no_direction});
        });
    }

    /// A path stays on its floor, or leaves through one box of portals and arrives through another.
    Cost get_lower_bound(Cell from, Cell to) const {
        const Cost through_portals = min_value(get_cost_to_portals(from) + get_cost_to_portals(to), cost_ceiling / 2);
        if (get_floor_index(from) != get_floor_index(to)) return through_portals;
        return min_value(through_portals, get_floor(from).get_lower_bound(to_floor_cell(from), to_floor_cell(to)));
    }

    std::uint64_t get_distance_squared(Cell a, Cell b) const {
        if (get_floor_index(a) != get_floor_index(b)) return infinite_cost;
        return get_floor(a).get_distance_squared(to_floor_cell(a), to_floor_cell(b));
    }

private:
    /// Every access to a floor's grid passes through here.
    GRIDWEND_INLINE const PlanarView& read_floor(int floor_index) const {
        const PlanarView& view = graph_->get_floor(floor_index).view;
        if (GRIDWEND_UNLIKELY(log_ != nullptr)) log_->add_floor(floor_index, *view.grid);
        return view;
    }

    GRIDWEND_INLINE bool has_seams(Cell cell) const {
        return graph_->get_floor(get_floor_index(cell)).view.wrap.has_value();
    }

    /// Adapts `visitor` to take coordinates on the floor of `cell`.
    template <EdgeVisitor Visitor>
    static auto translate(Cell cell, const Visitor& visitor) {
        return [floor = get_floor_index(cell), &visitor](Cell other, Cost cost, unsigned direction) {
            visitor(to_plane_cell({other.x, other.y, floor}), cost, direction);
        };
    }

    Cost get_cost_to_portals(Cell cell) const {
        const PlanarTopology floor = get_floor(cell);
        const AxisMetric metric = floor.get_model().get_free_space_metric();
        const PortalGraph::Floor& portals = graph_->get_floor(get_floor_index(cell));
        Cost cost = cost_ceiling;
        for (std::uint32_t i = 0; i < portals.box_count; ++i) {
            const Cell gap = floor.get_geometry().get_gap(to_floor_cell(cell), portals.boxes[i]);
            cost = min_value(cost, metric(gap.x, gap.y));
        }
        return cost;
    }

    const PortalGraph* graph_ = nullptr;
    MovementProfile profile_;
    FloorLog* log_ = nullptr;
};

/// The MapView of a LayeredMap.
struct LayeredView {
    using Topology = LayeredTopology;

    const PortalGraph* graph = nullptr;
    FloorLog* log = nullptr;  // If set, the topology adds each floor that it reads.

    Topology make_topology(const MovementProfile& profile) const { return {*graph, profile, log}; }
    int get_floor_count() const { return graph->get_floor_count(); }
    PlanarView get_floor_view(int floor_index) const { return graph->get_floor(floor_index).view; }

    /// `moves`, `diagonal_cost` and `heuristic` apply to the square floors.
    void validate(const Options& options) const {
        validate_options(options);
        if (graph->has_hex_floor()) PlanarView::require_one_cell_unit(options);
    }
};

}  // namespace gridwend::detail
