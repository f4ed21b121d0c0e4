// The one definition of a legal step within a grid, and of its cost, for one type of unit.
#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>

#include "../cell.hpp"
#include "../core/heuristics.hpp"
#include "../storage/grid_storage.hpp"
#include "movement_profile.hpp"

namespace gridwend::detail {

/// The steps from one cell to adjacent cells. The cost of a direction that is not in the mask is unspecified.
struct OutEdges {
    unsigned directions;
    Cost costs[8];

    GRIDWEND_INLINE Cost operator()(unsigned direction) const { return costs[direction]; }
};

/// The minimum and maximum cost of a straight step, over the terrain that is on the map and not forbidden.
struct CostRange {
    Cost min_cost;
    Cost max_cost;
};

/// What both models share. A model is a short-lived view that holds nothing derived from the terrain.
class MovementModelBase {
public:
    MovementModelBase() = default;
    GRIDWEND_INLINE MovementModelBase(const GridStorage& storage, Moves moves,
                                      Cost diagonal_length = diagonal_unit_cost)
        : storage_(&storage),
          legal_steps_(corner_rule_table.steps[static_cast<unsigned>(moves)]),
          lengths_{diagonal_length, unit_cost},
          moves_(moves) {}

    GRIDWEND_INLINE const GridStorage& get_storage() const { return *storage_; }
    GRIDWEND_INLINE const GridLayout& get_layout() const { return storage_->get_layout(); }
    GRIDWEND_INLINE Moves get_moves() const { return moves_; }
    GRIDWEND_INLINE Cost get_length(unsigned direction) const { return lengths_[direction / 4]; }
    GRIDWEND_INLINE std::size_t get_index(Cell cell) const { return get_layout().get_index(cell.x, cell.y); }
    GRIDWEND_INLINE unsigned get_legal_steps(unsigned neighbour_mask) const { return legal_steps_[neighbour_mask]; }

private:
    const GridStorage* storage_ = nullptr;
    const std::uint8_t* legal_steps_ = nullptr;
    Cost lengths_[2] = {};
    Moves moves_ = Moves::eight;
};

/// The common case, specialised for speed: a one-cell unit for which each terrain costs its own value. See
/// MovementModel for the members' meanings.
class DefaultMovementModel : public MovementModelBase {
public:
    using MovementModelBase::MovementModelBase;

    /// Like OutEdges, but computes a cost only on request.
    struct LazyOutEdges {
        unsigned directions;
        const DefaultMovementModel& model;
        const std::uint8_t* terrain;

        GRIDWEND_INLINE Cost operator()(unsigned direction) const {
            return model.get_length(direction) *
                   terrain[direction_y[direction] * std::ptrdiff_t{model.get_layout().row_stride} +
                           direction_x[direction]];
        }
    };

    GRIDWEND_INLINE static constexpr int get_unit_size() { return 1; }

    /// `cell` is on the grid or its border.
    GRIDWEND_INLINE bool is_traversable(Cell cell) const {
        return get_storage().get_terrain()[get_index(cell)] != wall;
    }

    GRIDWEND_INLINE bool is_terrain_boundary(Cell cell) const {
        return get_storage().get_terrain_boundaries().test(get_index(cell));
    }

    GRIDWEND_INLINE unsigned get_neighbour_mask(Cell cell) const {
        return get_storage().get_neighbour_masks()[get_index(cell)];
    }

    GRIDWEND_INLINE LazyOutEdges get_out_edges(Cell cell) const {
        return {get_legal_steps(get_neighbour_mask(cell)), *this, get_storage().get_terrain() + get_index(cell)};
    }

    GRIDWEND_INLINE Cost get_entry_cost(Cell cell, unsigned direction) const {
        return get_length(direction) * get_storage().get_terrain()[get_index(cell)];
    }

    GRIDWEND_INLINE Cost get_uniform_cost(unsigned direction) const {
        return get_length(direction) * get_storage().get_histogram().min_terrain;
    }
};

/// Any unit: of any size, with its own terrain costs. A cell stands for the unit's top-left cell.
class MovementModel : public MovementModelBase {
public:
    MovementModel() = default;
    GRIDWEND_INLINE MovementModel(const GridStorage& storage, const MovementProfile& profile)
        : MovementModelBase(storage, profile.moves, profile.diagonal_length),
          cost_table_(profile.cost_table),
          unit_size_(profile.unit_size) {}

    /// Whether `to_default_model` gives the same answers.
    GRIDWEND_INLINE bool is_default() const { return cost_table_ == nullptr && unit_size_ == 1; }
    GRIDWEND_INLINE DefaultMovementModel to_default_model() const {
        return {get_storage(), get_moves(), get_length(south_east)};
    }

    GRIDWEND_INLINE int get_unit_size() const { return unit_size_; }
    GRIDWEND_INLINE bool has_cost_table() const { return cost_table_ != nullptr; }
    GRIDWEND_INLINE CostScale get_scale() const { return has_cost_table() ? cost_table_->scale : CostScale{}; }

    /// `infinite_cost` for a wall and for forbidden terrain.
    GRIDWEND_INLINE Cost get_terrain_cost(std::uint8_t terrain) const {
        if (has_cost_table()) return cost_table_->costs[terrain];
        return terrain == wall ? infinite_cost : terrain * unit_cost;
    }

    /// The cost of a step in `direction` onto a cell of the finite `cell_cost`.
    GRIDWEND_INLINE Cost get_step_cost(Cost cell_cost, unsigned direction) const {
        if (!is_diagonal(direction)) return cell_cost;
        // In two parts, because the product can exceed 64 bits.
        const Cost length = get_length(south_east);
        return cell_cost / unit_cost * length + (cell_cost % unit_cost * length + unit_cost / 2) / unit_cost;
    }

    /// The cost of a step in `direction` on a map of one terrain.
    GRIDWEND_INLINE Cost get_uniform_cost(unsigned direction) const {
        return get_step_cost(get_terrain_cost(static_cast<std::uint8_t>(get_storage().get_histogram().min_terrain)),
                             direction);
    }

    /// The minimum cost of any terrain, on this map or not.
    Cost get_min_possible_cost() const { return has_cost_table() ? cost_table_->min_cost : unit_cost; }
    bool has_free_terrain() const { return get_min_possible_cost() == 0; }

    /// With a cost table this scans the map's range of terrain, so a caller keeps the result.
    GRIDWEND_INLINE CostRange get_cost_range() const {
        const TerrainHistogram& histogram = get_storage().get_histogram();
        if (has_cost_table()) return scan_cost_range();
        return {histogram.min_terrain * unit_cost, histogram.max_terrain * unit_cost};
    }

    GRIDWEND_INLINE Cost get_min_cost() const { return get_cost_range().min_cost; }

    /// The cost across free space whose cells cost `cell_cost`.
    GRIDWEND_INLINE AxisMetric get_free_space_metric(Cost cell_cost) const {
        return {cell_cost, get_moves() == Moves::four ? cell_cost : get_step_cost(cell_cost, south_east) - cell_cost};
    }

    /// The same at the minimum cost: the tightest admissible heuristic that ignores walls.
    GRIDWEND_INLINE AxisMetric get_free_space_metric() const {
        if (has_cost_table()) return get_free_space_metric(get_min_cost());
        const Cost terrain = get_storage().get_histogram().min_terrain;
        return {terrain * unit_cost,
                terrain * (get_moves() == Moves::four ? unit_cost : get_length(south_east) - unit_cost)};
    }

    /// The maximum terrain cost in the footprint, or `infinite_cost` where the unit does not fit. Any cell is valid.
    GRIDWEND_NOINLINE Cost get_cell_cost(Cell cell) const {
        if (!get_layout().contains(cell.x, cell.y)) return infinite_cost;
        return unit_size_ == 1 ? get_terrain_cost(get_storage().get_terrain()[get_index(cell)])
                               : get_footprint_cost(cell);
    }

    GRIDWEND_INLINE bool is_traversable(Cell cell) const { return get_cell_cost(cell) != infinite_cost; }

    // The rest take a cell on which the unit fits.

    /// The cost of a step in `direction` that ends on `cell`.
    GRIDWEND_INLINE Cost get_entry_cost(Cell cell, unsigned direction) const {
        return get_step_cost(get_cell_cost(cell), direction);
    }

    /// Whether the footprint is adjacent to, or contains, open cells of more than one terrain. If not, only walls
    /// matter, and every step from `cell` costs as its own terrain does.
    GRIDWEND_INLINE bool is_terrain_boundary(Cell cell) const {
        if (get_storage().is_uniform()) return false;
        std::uint64_t boundaries = 0;
        for (int y = 0; y < unit_size_; ++y)
            boundaries |= get_storage().get_terrain_boundaries().get_window(get_index({cell.x, cell.y + y}));
        return boundaries << (64 - unit_size_) != 0;
    }

    /// A step is free of walls if it is for each cell of the footprint's perimeter.
    GRIDWEND_INLINE unsigned get_wall_free_mask(Cell cell) const {
        const std::uint8_t* masks = get_storage().get_neighbour_masks() + get_index(cell);
        const std::ptrdiff_t stride = get_layout().row_stride;
        const std::ptrdiff_t last = unit_size_ - 1;
        unsigned directions = masks[0];
        for (std::ptrdiff_t i = 1; i <= last; ++i)
            directions &= masks[i] & masks[i * stride] & masks[i * stride + last] & masks[last * stride + i];
        return directions;
    }

    /// The directions in which the unit fits.
    GRIDWEND_NOINLINE unsigned get_neighbour_mask(Cell cell) const {
        if (!has_cost_table() || !is_terrain_boundary(cell)) return get_wall_free_mask(cell);
        return get_neighbour_costs(cell).directions;
    }

    GRIDWEND_NOINLINE OutEdges get_out_edges(Cell cell) const {
        const bool is_boundary = is_terrain_boundary(cell);
        OutEdges edges = is_boundary ? get_neighbour_costs(cell)
                                     : get_uniform_out_edges(cell, get_legal_steps(get_wall_free_mask(cell)));
        if (is_boundary) convert_to_out_edges(edges);
        return edges;
    }

    /// For a cell that is not at a terrain boundary.
    GRIDWEND_INLINE OutEdges get_uniform_out_edges(Cell cell, unsigned directions) const {
        const Cost straight = get_terrain_cost(get_storage().get_terrain()[get_index(cell)]);
        const Cost diagonal = get_step_cost(straight, south_east);
        return {directions, {diagonal, diagonal, diagonal, diagonal, straight, straight, straight, straight}};
    }

    /// The neighbour mask, and the cell cost in each direction.
    GRIDWEND_NOINLINE OutEdges get_neighbour_costs(Cell cell) const {
        const std::uint8_t* terrain = get_storage().get_terrain() + get_index(cell);
        const std::ptrdiff_t stride = get_layout().row_stride;
        return compute_neighbour_costs(
            [&](int dx, int dy) GRIDWEND_INLINE_LAMBDA { return get_terrain_cost(terrain[dy * stride + dx]); });
    }

    /// The same, from the terrain cost at each offset from the top-left cell. Reads each offset once.
    template <std::invocable<int, int> GetCost>
    GRIDWEND_INLINE OutEdges compute_neighbour_costs(const GetCost& get_cost) const {
        OutEdges neighbours{0, {}};
        if (unit_size_ == 1) {
            for (unsigned d = 0; d < 8; ++d) neighbours.costs[d] = get_cost(direction_x[d], direction_y[d]);
        } else {
            // The three positions along each axis share all but the outer two lines on each side.
            using Triple = std::array<Cost, 3>;
            const auto slide = [](Cost before, Cost first, Cost inner, Cost last, Cost after) GRIDWEND_INLINE_LAMBDA {
                first = max_value(first, inner), last = max_value(last, inner);
                return Triple{max_value(before, first), max_value(first, last), max_value(last, after)};
            };
            Triple rows[5] = {};  // In the order of the parameters of `slide`.
            for (int y = -1; y <= unit_size_; ++y) {
                Cost inner = 0;
                for (int x = 1; x < unit_size_ - 1; ++x) inner = max_value(inner, get_cost(x, y));
                const Triple row =
                    slide(get_cost(-1, y), get_cost(0, y), inner, get_cost(unit_size_ - 1, y), get_cost(unit_size_, y));
                Triple& maxima = rows[y < 1 ? y + 1 : max_value(2, y - unit_size_ + 4)];
                maxima = {max_value(maxima[0], row[0]), max_value(maxima[1], row[1]), max_value(maxima[2], row[2])};
            }
            const auto get_column = [&](std::size_t x) GRIDWEND_INLINE_LAMBDA {
                return slide(rows[0][x], rows[1][x], rows[2][x], rows[3][x], rows[4][x]);
            };
            const Triple left = get_column(0), centre = get_column(1), right = get_column(2);
            neighbours = {0, {right[2], left[2], left[0], right[0], right[1], centre[2], left[1], centre[0]}};
        }
        for (unsigned d = 0; d < 8; ++d)
            neighbours.directions |= static_cast<unsigned>(neighbours.costs[d] != infinite_cost) << d;
        return neighbours;
    }

    /// Applies the corner rule and the step lengths to the result of `get_neighbour_costs`.
    GRIDWEND_INLINE void convert_to_out_edges(OutEdges& neighbours) const {
        neighbours.directions = get_legal_steps(neighbours.directions);
        for (unsigned d = 0; d < east; ++d) neighbours.costs[d] = get_step_cost(neighbours.costs[d], d);
    }

private:
    GRIDWEND_NOINLINE Cost get_footprint_cost(Cell cell) const {
        const int last = unit_size_ - 1;
        if (!get_layout().contains(cell.x + last, cell.y + last)) return infinite_cost;
        Cost cost = 0;
        for (int y = 0; y <= last && cost != infinite_cost; ++y) {
            const std::uint8_t* row = get_storage().get_terrain() + get_index({cell.x, cell.y + y});
            for (int x = 0; x <= last; ++x) cost = max_value(cost, get_terrain_cost(row[x]));
        }
        return cost;
    }

    GRIDWEND_NOINLINE CostRange scan_cost_range() const {
        const TerrainHistogram& histogram = get_storage().get_histogram();
        CostRange range{255 * cost_table_->scale.unit, 0};
        for (unsigned terrain = histogram.min_terrain; terrain <= histogram.max_terrain; ++terrain) {
            const Cost cost = cost_table_->costs[terrain];
            if (histogram.cell_counts[terrain] != 0 && cost != infinite_cost)
                range = {min_value(range.min_cost, cost), max_value(range.max_cost, cost)};
        }
        return range;
    }

    const TerrainCostTable* cost_table_ = nullptr;
    int unit_size_ = 1;
};

/// DefaultMovementModel or MovementModel.
template <class Model>
concept AnyMovementModel = std::derived_from<Model, MovementModelBase>;

}  // namespace gridwend::detail
