// The expanders of A* over adjacent cells.
#pragma once

#include <cstddef>
#include <cstdint>

#include "../cell.hpp"
#include "../spaces/step_rule.hpp"
#include "canonical_ordering.hpp"
#include "neighbour_relaxation.hpp"

namespace gridwend::detail {

/// Narrow buckets reopen fewer nodes; wide ones keep the most expensive step inside the ring.
inline Cost select_bucket_width(CostRange range) {
    return min_value(range.min_cost / 2, max_value(range.min_cost / 4, range.max_cost / 128));
}

/// The cost of a diagonal and of a straight step onto each terrain that is on the map, for a one-cell unit.
class StepCostTable {
public:
    explicit StepCostTable(std::pmr::memory_resource* memory) : costs_(memory) {}

    void clear() { costs_.clear(); }

    /// Fills the table, unless it already covers the map's range of terrain.
    GRIDWEND_NOINLINE void update(const MovementModel& model) {
        const TerrainHistogram& histogram = model.get_storage().get_histogram();
        if (!costs_.empty() && histogram.min_terrain >= min_terrain_ && histogram.max_terrain < costs_.size()) return;
        min_terrain_ = histogram.min_terrain;
        has_forbidden_terrain_ = false;
        costs_.resize(histogram.max_terrain + std::size_t{1});
        costs_[wall] = {{infinite_cost, infinite_cost}};
        for (unsigned terrain = min_terrain_; terrain <= histogram.max_terrain; ++terrain) {
            const Cost cost = model.get_terrain_cost(static_cast<std::uint8_t>(terrain));
            costs_[terrain] = {{cost == infinite_cost ? cost : model.get_step_cost(cost, south_east), cost}};
            has_forbidden_terrain_ = has_forbidden_terrain_ || cost == infinite_cost;
        }
    }

    /// Indexed by terrain.
    const UniformCosts* get_costs() const { return costs_.data(); }
    bool has_forbidden_terrain() const { return has_forbidden_terrain_; }

    std::size_t bytes_used() const { return costs_.bytes_used(); }

private:
    Buffer<UniformCosts> costs_;
    unsigned min_terrain_ = 0;
    bool has_forbidden_terrain_ = false;
};

/// For a one-cell unit on a square grid. With a `pruning_table`, it follows only canonical paths across uniform terrain
/// (Sturtevant and Rabin's canonical A*).
template <AnyRuleReference Rule>
class SquareGridExpander {
public:
    SquareGridExpander(const MovementModel& model, const StepCostTable& table, const SuccessorTable* pruning_table,
                       const Rule& rule)
        : model_(model.to_default_model()),
          rule_(rule),
          step_costs_(table.get_costs()),
          pruning_table_(pruning_table),
          is_uniform_(model.get_storage().is_uniform()),
          has_forbidden_terrain_(table.has_forbidden_terrain()),
          uniform_costs_(step_costs_[model.get_storage().get_histogram().min_terrain]) {}

    template <class Relaxer>
    GRIDWEND_INLINE void expand(Cell cell, const Relaxer& relaxer) const {
        unsigned neighbour_mask = model_.get_neighbour_mask(cell);
        const std::uint8_t* terrain = model_.get_storage().get_terrain() + model_.get_index(cell);
        if (!Rule::is_present && pruning_table_ != nullptr && (is_uniform_ || !model_.is_terrain_boundary(cell))) {
            const UniformCosts costs = is_uniform_ ? uniform_costs_ : step_costs_[*terrain];
            const unsigned incoming = relaxer.get_nodes().get_incoming_direction(relaxer.index);
            return relax_each(relaxer, pruning_table_->after[incoming][neighbour_mask], costs);
        }
        const auto get_extra_cost = [&](unsigned d)
                                        GRIDWEND_INLINE_LAMBDA { return rule_(cell, offset_cell(cell, d), d); };
        if (is_uniform_)
            return relax_neighbours(relaxer, model_.get_legal_steps(neighbour_mask), uniform_costs_, get_extra_cost);
        if (has_forbidden_terrain_ && model_.is_terrain_boundary(cell)) neighbour_mask = get_allowed_mask(terrain);
        const auto get_cost =
            [&, stride = std::ptrdiff_t{model_.get_layout().row_stride}](unsigned d)
                GRIDWEND_INLINE_LAMBDA { return step_costs_[terrain[direction_y[d] * stride + direction_x[d]]](d); };
        relax_neighbours(relaxer, model_.get_legal_steps(neighbour_mask), get_cost, get_extra_cost);
    }

private:
    GRIDWEND_NOINLINE unsigned get_allowed_mask(const std::uint8_t* terrain) const {
        unsigned mask = 0;
        for (unsigned d = 0; d < 8; ++d)
            mask |= static_cast<unsigned>(step_costs_[terrain[model_.get_layout().offsets[d]]](east) != infinite_cost)
                    << d;
        return mask;
    }

    DefaultMovementModel model_;  // For walls only.
    Rule rule_;
    const UniformCosts* step_costs_;
    const SuccessorTable* pruning_table_;
    bool is_uniform_;
    bool has_forbidden_terrain_;
    UniformCosts uniform_costs_;
};

/// For any unit on any topology. There is no `pruning_table` on a map with hexes.
template <Topology T, AnyRuleReference Rule>
class TopologyExpander {
public:
    TopologyExpander(const T& topology, const SuccessorTable* pruning_table, const Rule& rule)
        : topology_(topology), rule_(rule), pruning_table_(pruning_table) {}

    template <class Relaxer>
    GRIDWEND_INLINE void expand(Cell cell, const Relaxer& relaxer) const {
        const auto& floor = topology_.get_floor(cell);
        const MovementModel& model = floor.get_model();
        const Cell local = topology_.to_floor_cell(cell);
        const auto relax = [&](unsigned directions, const auto& get_cost) GRIDWEND_INLINE_LAMBDA {
            relax_neighbours(relaxer, directions, get_cost,
                             [&](unsigned d) GRIDWEND_INLINE_LAMBDA { return rule_(cell, offset_cell(cell, d), d); });
        };
        const auto select_steps = [&](unsigned neighbour_mask, bool is_uniform) GRIDWEND_INLINE_LAMBDA -> unsigned {
            if (pruning_table_ != nullptr && is_uniform)
                return pruning_table_->after[relaxer.get_nodes().get_incoming_direction(relaxer.index)][neighbour_mask];
            return model.get_legal_steps(neighbour_mask) & floor.get_geometry().get_direction_mask(local);
        };
        // On a square grid, SquareGridExpander serves most one-cell units.
        if (!T::is_square && model.is_default() && !floor.is_at_seam(local)) {
            const DefaultMovementModel default_model = model.to_default_model();
            relax(select_steps(default_model.get_neighbour_mask(local),
                               pruning_table_ != nullptr && !default_model.is_terrain_boundary(local)),
                  default_model.get_out_edges(local));
            if constexpr (!T::is_layered) return;
        } else {
            const OutEdges edges =
                floor.is_at_seam(local) || model.is_terrain_boundary(local)
                    ? floor.get_out_edges(local)
                    : model.get_uniform_out_edges(local, select_steps(model.get_wall_free_mask(local), true));
            relax(edges.directions, edges);
        }
        if constexpr (!T::is_square) {
            topology_.for_each_remote_successor(cell, [&](Cell next, Cost cost, unsigned direction) {
                const Cost extra_cost = rule_(cell, next, direction);
                if (extra_cost != infinite_cost) relaxer.relax_edge(next, cost + extra_cost);
            });
        }
    }

private:
    const T topology_;
    Rule rule_;
    const SuccessorTable* pruning_table_;
};

}  // namespace gridwend::detail
