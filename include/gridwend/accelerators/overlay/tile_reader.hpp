// Reads tile graphs from a map.
#pragma once

#include <concepts>
#include <cstdint>

#include "map_source.hpp"
#include "tile_graph.hpp"

namespace gridwend::detail::overlay {

/// A rectangle of a tile's cells, with inclusive bounds.
struct LocalArea {
    std::uint8_t left = 0;
    std::uint8_t top = 0;
    std::uint8_t right = tile_pitch;
    std::uint8_t bottom = tile_pitch;

    bool operator==(const LocalArea&) const = default;
};

template <WeightType Weight>
class TileReader {
public:
    /// `origin` is the tile's first cell in the plane.
    TileReader(const MapSource& source, const WeightEncoding& encoding, Cell origin)
        : source_(source),
          encoding_(encoding),
          floor_index_(from_plane_cell(origin).floor),
          origin_{origin.x, from_plane_cell(origin).y},
          floor_(source.make_floor_topology(floor_index_)) {}

    /// False if the cells of `area` are as in `graph`. It does not compare portals, other than those of seams.
    bool may_differ(const TileGraph<Weight>& graph, LocalArea area) {
        read_costs(area);
        for (int y = area.top; y <= area.bottom; ++y) {
            for (int x = area.left; x <= area.right; ++x) {
                const LocalCell cell = to_local_cell({0, 0}, {x, y});
                const CellState state = read_cell(x, y);
                if (state.owner_mask != (graph.cells.empty() ? 0 : graph.cells[0].owner_masks[cell])) return true;
                if (state.owner_mask == 0) continue;
                if (state.step_mask != graph.cells[0].step_masks[cell] ||
                    state.cost != graph.get_step_weights(cell).cell_cost ||
                    floor_.is_at_seam({origin_.x + x, origin_.y + y})) {
                    return true;
                }
            }
        }
        return false;
    }

    /// Returns false if a distance within the tile, or a portal's weight, may exceed `max_weight`.
    bool read(TileGraph<Weight>& graph) {
        read_costs({});
        TileCells cells{};
        graph.palette.clear();
        graph.portals.clear();
        std::size_t entry = 0;
        std::int64_t weight_sum = 0;
        for (int y = 0; y < tile_side; ++y) {
            for (int x = 0; x < tile_side; ++x) {
                const CellState state = read_cell(x, y);
                if (state.owner_mask == 0) continue;
                if (graph.palette.empty() || graph.palette[entry].cell_cost != state.cost) {
                    entry = find_or_add_entry(graph.palette, state.cost);
                }
                const LocalCell cell = to_local_cell({0, 0}, {x, y});
                cells.step_masks[cell] = state.step_mask;
                cells.owner_masks[cell] = state.owner_mask;
                cells.palette_indices[cell] = static_cast<std::uint8_t>(entry);
                weight_sum = min_value(weight_sum + graph.palette[entry].diagonal, infinite_weight<std::int64_t>);
                if (x < tile_pitch && y < tile_pitch) read_portals({origin_.x + x, origin_.y + y}, cell, graph.portals);
            }
        }
        graph.cells.assign(&cells, graph.palette.empty() ? 0 : 1);
        return !has_overflow_ && weight_sum <= max_weight<Weight>;
    }

private:
    struct CellState {
        Cost cost;
        std::uint8_t step_mask;
        std::uint8_t owner_mask;
    };

    static constexpr unsigned west_steps = 1U << west | 1U << north_west | 1U << south_west;
    static constexpr unsigned east_steps = 1U << east | 1U << north_east | 1U << south_east;
    static constexpr unsigned north_steps = 1U << north | 1U << north_west | 1U << north_east;
    static constexpr unsigned south_steps = 1U << south | 1U << south_west | 1U << south_east;

    static constexpr int window_side = tile_side + 2;

    /// Reads each cell of `area` and around it once.
    void read_costs(LocalArea area) {
        const MovementModel& model = floor_.get_model();
        for (int y = area.top - 1; y <= area.bottom + 1; ++y) {
            for (int x = area.left - 1; x <= area.right + 1; ++x) {
                const Cell cell{origin_.x + x, origin_.y + y};
                const Cost cost = model.get_unit_size() == 1 && floor_.contains(cell)
                                      ? model.get_terrain_cost(model.get_storage().get_terrain()[model.get_index(cell)])
                                      : floor_.get_cell_cost(cell);
                costs_[y + 1][x + 1] = cost;
                is_open_[y + 1][x + 1] = cost != infinite_cost;
            }
        }
    }

    GRIDWEND_INLINE unsigned read_steps(int x, int y) const {
        const Cell cell{origin_.x + x, origin_.y + y};
        if (GRIDWEND_UNLIKELY(floor_.is_at_seam(cell))) return floor_.get_in_edges(cell).directions;
        unsigned neighbour_mask = 0;
        GRIDWEND_UNROLL
        for (unsigned d = 0; d < 8; ++d)
            neighbour_mask |= unsigned{is_open_[y + 1 + direction_y[d]][x + 1 + direction_x[d]]} << d;
        return floor_.get_model().get_legal_steps(neighbour_mask) & floor_.get_geometry().get_direction_mask(cell);
    }

    /// Follows `read_costs`.
    GRIDWEND_INLINE CellState read_cell(int x, int y) const {
        const Cost cost = costs_[y + 1][x + 1];
        if (cost == infinite_cost) return {};
        const unsigned steps = read_steps(x, y);
        const unsigned leaving = (x == 0 ? west_steps : 0) | (x == tile_pitch ? east_steps : 0) |
                                 (y == 0 ? north_steps : 0) | (y == tile_pitch ? south_steps : 0);
        const unsigned western = x % tile_pitch == 0 ? steps & west_steps : 0;
        const unsigned northern = y % tile_pitch == 0 ? steps & north_steps : 0;
        const unsigned owners = home_owner | ((western & ~northern) != 0 ? 2U : 0U) |
                                ((northern & ~western) != 0 ? 4U : 0U) | ((western & northern) != 0 ? 8U : 0U);
        return {cost, static_cast<std::uint8_t>(steps & ~leaving), static_cast<std::uint8_t>(owners)};
    }

    Weight narrow_weight(std::int64_t weight) {
        // In 64 bits a heavier portal is kept, because only the paths that take it overflow.
        if (weight > max_weight<Weight> && std::same_as<Weight, std::int32_t>) has_overflow_ = true;
        return static_cast<Weight>(min_value<std::int64_t>(weight, max_weight<Weight> + 1));
    }

    std::size_t find_or_add_entry(Buffer<StepWeights<Weight>>& palette, Cost cost) {
        for (std::size_t i = 0; i < palette.size(); ++i) {
            if (palette[i].cell_cost == cost) return i;
        }
        const Cost diagonal_cost = floor_.get_model().get_step_cost(cost, south_east);
        palette.push_back({cost, narrow_weight(encoding_.to_step_weight(cost)),
                           narrow_weight(encoding_.to_step_weight(diagonal_cost))});
        return palette.size() - 1;
    }

    GRIDWEND_INLINE void read_portals(Cell cell, LocalCell local_cell, Buffer<PortalEdge<Weight>>& portals) {
        // A step across a seam is legal in both directions, so it needs no incoming entry.
        floor_.for_each_remote_successor(cell, [&](Cell other, Cost cost, unsigned) {
            portals.push_back({local_cell, to_plane_cell({other.x, other.y, floor_index_}),
                               narrow_weight(encoding_.to_step_weight(cost))});
        });
        if (source_.get_portal_graph() == nullptr) return;
        const LayeredTopology topology(*source_.get_portal_graph(), source_.get_profile());
        const Cell plane_cell = to_plane_cell({cell.x, cell.y, floor_index_});
        topology.for_each_portal_edge(plane_cell, false, [&](Cell other, Cost cost, unsigned) {
            portals.push_back({local_cell, other, narrow_weight(encoding_.to_weight(cost))});
        });
        topology.for_each_portal_edge(plane_cell, true, [&](Cell other, Cost, unsigned) {
            portals.push_back({local_cell, other, infinite_weight<Weight>});
        });
    }

    const MapSource& source_;
    const WeightEncoding& encoding_;
    int floor_index_;
    Cell origin_;  // On the floor.
    PlanarTopology floor_;
    Cost costs_[window_side][window_side];
    bool is_open_[window_side][window_side];
    bool has_overflow_ = false;
};

}  // namespace gridwend::detail::overlay
