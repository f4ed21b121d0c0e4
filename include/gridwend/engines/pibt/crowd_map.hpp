// The crowd's one link to the topologies: it reads a map's steps, costs and lower bounds as 32-bit weights.
#pragma once

#include <cstddef>
#include <cstdint>

#include "../../spaces/layered_topology.hpp"
#include "../../spaces/topology.hpp"
#include "node_layout.hpp"

namespace gridwend::detail::pibt {

/// A cost in 256ths. It is half the size of a Cost, because a crowd stores thousands of fields.
using Weight = std::uint32_t;

inline constexpr Weight unit_weight = 256;
inline constexpr Weight max_step_weight = Weight{1} << 24;
inline constexpr Weight infinite_weight = UINT32_MAX;

/// At least 1, so that a field strictly decreases towards its goal even on terrain of cost 0.
inline Weight to_weight(Cost cost, CostScale scale = {}) {
    const Cost limited = min_value(cost, max_step_weight / unit_weight * scale.unit);
    return max_value(Weight{1}, static_cast<Weight>((limited * unit_weight + scale.unit / 2) / scale.unit));
}

GRIDWEND_INLINE constexpr Weight multiply_weights(Weight a, Weight b) {
    return (a * b + unit_weight / 2) / unit_weight;
}

/// One position of one unit type.
struct NodeRecord {
    static constexpr std::uint8_t loaded = 1;
    static constexpr std::uint8_t traversable = 2;
    static constexpr std::uint8_t has_extra_edges = 4;  // Edges that are not in `direction_mask`.
    static constexpr std::uint8_t pinned = 8;           // The footprint overlaps a pinned agent.
    static constexpr std::uint8_t hexagon = 16;

    std::uint8_t direction_mask;
    std::uint8_t flags;
    std::uint16_t weight;  // Of a straight step onto this position.

    GRIDWEND_INLINE bool has_flag(std::uint8_t flag) const { return (flags & flag) != 0; }

    /// Whether it has at most two directions.
    GRIDWEND_INLINE bool is_narrow() const {
        const unsigned later_directions = direction_mask & (direction_mask - 1U);
        return (later_directions & (later_directions - 1)) == 0;
    }
};

/// A seam or portal edge between two cells of the plane.
struct MapEdge {
    Cell cell;
    Cell other_cell;
    Weight weight;
    bool is_incoming;
};

/// `View` is a PlanarView, which also serves a Grid, or a LayeredView.
template <MapView View>
class CrowdMap {
public:
    using Topology = typename View::Topology;

    explicit CrowdMap(const View& view) : view_(view) {}

    const View& get_view() const { return view_; }
    int get_floor_count() const { return view_.get_floor_count(); }
    const Grid& get_grid(int floor) const { return *view_.get_floor_view(floor).grid; }

    FloorShape get_floor_shape(int floor) const {
        const PlanarView view = view_.get_floor_view(floor);
        return {view.grid->width(), view.grid->height(), view.wrap && view.wrap != Wrap::y,
                view.wrap && view.wrap != Wrap::x};
    }

    /// Portals are never removed, so an index stays valid.
    ListView<PortalGraph::Portal> get_portals() const {
        if constexpr (Topology::is_layered) {
            return view_.graph->get_portals();
        } else {
            return {};
        }
    }

    /// Fills the zeroed `records` of the tile at `origin`, and appends the tile's seam and portal edges.
    void read_tile(const Options& options, Cell origin, NodeRecord* records, Buffer<MapEdge>& edges) const {
        const Topology topology = view_.make_topology(make_profile(options));
        const PlanarTopology floor = topology.get_floor(origin);
        const int hexagon_flag = floor.get_geometry().is_hex() ? NodeRecord::hexagon : 0;
        for (int offset = 0; offset < tile_side * tile_side; ++offset) {
            const Cell cell{origin.x + offset % tile_side, origin.y + offset / tile_side};
            const Cost cost = floor.get_cell_cost(topology.to_floor_cell(cell));
            if (cost == infinite_cost) {
                records[offset].flags = NodeRecord::has_extra_edges;  // See `for_each_exit`.
                continue;
            }
            const std::size_t edge_count = edges.size();
            topology.for_each_remote_successor(cell, [&](Cell other, Cost edge_cost, unsigned) {
                edges.push_back({cell, other, to_weight(edge_cost, floor.get_scale()), false});
            });
            topology.for_each_remote_predecessor(cell, [&](Cell other, Cost edge_cost, unsigned) {
                edges.push_back({cell, other, to_weight(edge_cost, floor.get_scale()), true});
            });
            const int edge_flag = edges.size() != edge_count ? NodeRecord::has_extra_edges : 0;
            records[offset] = {static_cast<std::uint8_t>(floor.get_out_edges(topology.to_floor_cell(cell)).directions),
                               static_cast<std::uint8_t>(NodeRecord::traversable | hexagon_flag | edge_flag),
                               static_cast<std::uint16_t>(to_weight(cost, floor.get_scale()))};
        }
    }

    /// Calls `visitor(next_cell)` for each step from a cell on which the unit does not fit.
    template <class Visitor>
    void for_each_exit(const Options& options, Cell cell, const Visitor& visitor) const {
        const PlanarTopology floor = view_.make_topology(make_profile(options)).get_floor(cell);
        const PlanarGeometry& geometry = floor.get_geometry();
        const Cell from = Topology::to_floor_cell(cell);
        unsigned directions = floor.get_all_out_edges(from).directions;
        if (options.allow_blocked_start)
            directions |= geometry.is_hex() ? geometry.get_direction_mask(from) : straight_directions;
        for (; directions != 0; directions &= directions - 1) {
            const Cell to = floor.get_adjacent(from, find_lowest_bit(directions));
            const Cell last = geometry.wrap_cell({to.x + options.unit_size - 1, to.y + options.unit_size - 1});
            if (floor.contains(to) && floor.contains(last)) visitor(Cell{to.x, to.y + cell.y - from.y});
        }
    }

    bool is_traversable(const Options& options, Cell cell) const {
        return view_.make_topology(make_profile(options)).is_traversable(cell);
    }

    /// The weight of the cheapest straight step on the floor of `cell`.
    Weight get_min_weight(const Options& options, Cell cell) const {
        const PlanarTopology floor = view_.make_topology(make_profile(options)).get_floor(cell);
        return to_weight(floor.get_model().get_min_cost(), floor.get_scale());
    }

    /// Returns a function of a cell: a lower bound on the weight from `start` to it, multiplied by `scale`.
    auto make_heuristic(const Options& options, Cell start, std::uint64_t scale) const {
        const Topology topology = view_.make_topology(make_profile(options));
        if constexpr (Topology::is_layered) {
            return [=](Cell cell) -> std::uint64_t {
                return to_weight(topology.get_lower_bound(start, cell), topology.get_scale()) * scale;
            };
        } else {
            const Weight straight = get_min_weight(options, start);
            const Weight diagonal =
                options.moves == Moves::four ? 2 * straight : multiply_weights(straight, get_diagonal_length(options));
            return [start, geometry = topology.get_geometry(), is_square = !view_.layout && !view_.wrap,
                    metric = AxisMetric{straight * scale, (diagonal - straight) * scale}](Cell cell)
                       GRIDWEND_INLINE_LAMBDA {
                           const Cell gap = GRIDWEND_UNLIKELY(!is_square)
                                                ? get_gap(geometry, cell, start)
                                                : Cell{abs_value(cell.x - start.x), abs_value(cell.y - start.y)};
                           return metric(gap.x, gap.y);
                       };
        }
    }

    /// Whether a unit at `cell` is within `options.goal_radius` of `goal`, which is on the same floor.
    bool is_within_goal_radius(const Options& options, Cell cell, Cell goal) const {
        const Cell low = Topology::to_floor_cell(cell);
        const Box footprint{low, {low.x + options.unit_size - 1, low.y + options.unit_size - 1}};
        return get_distance_squared(view_.get_floor_view(get_floor(cell)).make_geometry(),
                                    Topology::to_floor_cell(goal),
                                    footprint) <= get_squared_radius(options.goal_radius);
    }

    static Weight get_diagonal_length(const Options& options) {
        return to_weight(make_profile(options).diagonal_length);
    }

private:
    GRIDWEND_NOINLINE static Cell get_gap(const PlanarGeometry& geometry, Cell a, Cell b) {
        return geometry.get_gap(a, {b, b});
    }

    View view_;
};

}  // namespace gridwend::detail::pibt
