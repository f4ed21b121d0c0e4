// The graph of one grid: square, hex or wrapped.
#pragma once

#include <concepts>
#include <cstdint>
#include <optional>
#include <utility>

#include "../grid.hpp"
#include "geometry.hpp"
#include "movement_model.hpp"

namespace gridwend::detail {

/// Called as `visitor(cell, cost, direction)`. `direction` is that of travel, and `no_direction` for a portal.
template <class Visitor>
concept EdgeVisitor = std::invocable<const Visitor&, Cell, Cost, unsigned>;

/// A Topology with one floor. See topology.hpp for the members that the concept requires.
template <class Geometry>
class FloorTopology {
public:
    using Node = Cell;
    static constexpr bool is_square = std::same_as<Geometry, SquareGeometry>;
    static constexpr bool is_layered = false;

    FloorTopology() = default;
    GRIDWEND_INLINE FloorTopology(const Grid& grid, const Geometry& geometry, const MovementProfile& profile)
        : model_(get_storage(grid), geometry.is_hex() ? to_hex_profile(profile) : profile),
          grid_(&grid),
          geometry_(geometry) {}

    GRIDWEND_INLINE const Grid& get_grid() const { return *grid_; }
    GRIDWEND_INLINE const Geometry& get_geometry() const { return geometry_; }

    /// The steps that stay inside the grid's rectangle. On hexes it allows all eight, for the geometry to mask.
    GRIDWEND_INLINE const MovementModel& get_model() const { return model_; }

    GRIDWEND_INLINE static Cell to_cell(Node node) { return node; }
    GRIDWEND_INLINE static Node to_node(Cell cell) { return cell; }
    GRIDWEND_INLINE bool contains(Node node) const { return model_.get_layout().contains(node.x, node.y); }
    Cell get_extent() const { return {model_.get_layout().width, model_.get_layout().height}; }

    GRIDWEND_INLINE const FloorTopology& get_floor(Cell /*cell*/) const { return *this; }
    GRIDWEND_INLINE static constexpr int get_floor_index(Cell /*cell*/) { return 0; }
    GRIDWEND_INLINE static constexpr Cell to_floor_cell(Cell cell) { return cell; }

    GRIDWEND_INLINE int get_unit_size() const { return model_.get_unit_size(); }
    GRIDWEND_INLINE CostScale get_scale() const { return model_.get_scale(); }

    /// Whether the footprint at `cell`, or one step from it, crosses a wrapped edge.
    GRIDWEND_INLINE bool is_at_seam(Cell cell) const {
        const GridLayout& layout = model_.get_layout();
        return (geometry_.wraps_x() && (cell.x == 0 || cell.x >= layout.width - get_unit_size())) ||
               (geometry_.wraps_y() && (cell.y == 0 || cell.y >= layout.height - get_unit_size()));
    }

    GRIDWEND_INLINE Cost get_cell_cost(Cell cell) const {
        if constexpr (!is_square) {
            if (GRIDWEND_UNLIKELY(is_at_seam(cell))) return get_cell_cost_at_seam(cell);
        }
        return model_.get_cell_cost(cell);
    }

    GRIDWEND_INLINE bool is_traversable(Cell cell) const { return get_cell_cost(cell) != infinite_cost; }

    GRIDWEND_INLINE OutEdges get_out_edges(Cell cell) const {
        if constexpr (is_square) {
            return model_.get_out_edges(cell);
        } else {
            const bool has_seam = is_at_seam(cell);
            OutEdges edges = GRIDWEND_UNLIKELY(has_seam) ? get_all_out_edges(cell) : model_.get_out_edges(cell);
            edges.directions &=
                geometry_.get_direction_mask(cell) & (has_seam ? ~get_seam_directions(cell) : all_directions);
            return edges;
        }
    }

    /// Adjacency is symmetric, but a step costs the cell that it enters.
    GRIDWEND_INLINE OutEdges get_in_edges(Cell cell) const {
        const Cost straight = get_cell_cost(cell);
        const Cost diagonal = model_.get_step_cost(straight, south_east);
        const unsigned directions = is_at_seam(cell) ? get_out_edges(cell).directions
                                                     : model_.get_legal_steps(model_.get_neighbour_mask(cell)) &
                                                           geometry_.get_direction_mask(cell);
        return {directions, {diagonal, diagonal, diagonal, diagonal, straight, straight, straight, straight}};
    }

    template <EdgeVisitor Visitor>
    GRIDWEND_INLINE void for_each_remote_successor(Cell cell, const Visitor& visitor) const {
        if (GRIDWEND_UNLIKELY(is_at_seam(cell))) visit_seam_edges(cell, false, visitor);
    }

    template <EdgeVisitor Visitor>
    GRIDWEND_INLINE void for_each_remote_predecessor(Cell cell, const Visitor& visitor) const {
        if (GRIDWEND_UNLIKELY(is_at_seam(cell))) visit_seam_edges(cell, true, visitor);
    }

    Cost get_lower_bound(Cell from, Cell to) const {
        const Cell gap = geometry_.get_gap(from, {to, to});
        return model_.get_free_space_metric()(gap.x, gap.y);
    }

    std::uint64_t get_distance_squared(Cell a, Cell b) const {
        return detail::get_distance_squared(geometry_, a, {b, b});
    }

    /// The neighbour mask and the neighbours' cell costs, across seams too, for any cell on the grid.
    GRIDWEND_NOINLINE OutEdges get_neighbour_costs(Cell cell) const {
        return model_.compute_neighbour_costs(
            [&](int dx, int dy) { return get_terrain_cost({cell.x + dx, cell.y + dy}); });
    }

    /// The steps out of a cell, those across a seam included.
    GRIDWEND_INLINE OutEdges get_all_out_edges(Cell cell) const {
        OutEdges edges = get_neighbour_costs(cell);
        model_.convert_to_out_edges(edges);
        edges.directions &= geometry_.get_direction_mask(cell);
        return edges;
    }

    /// The cell one step in `direction`, across a seam if there is one.
    GRIDWEND_INLINE Cell get_adjacent(Cell cell, unsigned direction) const {
        return geometry_.wrap_cell(offset_cell(cell, direction));
    }

private:
    static MovementProfile to_hex_profile(MovementProfile profile) {
        profile.moves = Moves::eight_squeeze;
        profile.diagonal_length = unit_cost;
        return profile;
    }

    GRIDWEND_NOINLINE Cost get_terrain_cost(Cell cell) const {
        return model_.get_terrain_cost(static_cast<std::uint8_t>(grid_->at(geometry_.wrap_cell(cell))));
    }

    GRIDWEND_NOINLINE Cost get_cell_cost_at_seam(Cell cell) const {
        if (!contains(cell) || get_unit_size() > min_value(grid_->width(), grid_->height())) return infinite_cost;
        Cost cost = 0;
        for (int y = 0; y < get_unit_size(); ++y) {
            for (int x = 0; x < get_unit_size(); ++x)
                cost = max_value(cost, get_terrain_cost({cell.x + x, cell.y + y}));
        }
        return cost;
    }

    /// The directions that leave the grid's rectangle.
    unsigned get_seam_directions(Cell cell) const {
        unsigned directions = 0;
        for (unsigned d = 0; d < 8; ++d) directions |= static_cast<unsigned>(!contains(offset_cell(cell, d))) << d;
        return directions;
    }

    template <EdgeVisitor Visitor>
    GRIDWEND_NOINLINE void visit_seam_edges(Cell cell, bool is_backward, const Visitor& visitor) const {
        const OutEdges edges = get_all_out_edges(cell);
        for (unsigned mask = edges.directions & get_seam_directions(cell); mask != 0; mask &= mask - 1) {
            const unsigned d = find_lowest_bit(mask);
            visitor(get_adjacent(cell, d), is_backward ? model_.get_step_cost(get_cell_cost(cell), d) : edges(d),
                    is_backward ? get_opposite(d) : d);
        }
    }

    MovementModel model_;
    const Grid* grid_ = nullptr;
    Geometry geometry_{};
};

using SquareTopology = FloorTopology<SquareGeometry>;
using PlanarTopology = FloorTopology<PlanarGeometry>;

/// The MapView of a HexMap, a WrappedMap, or a floor of a LayeredMap.
struct PlanarView {
    using Topology = PlanarTopology;

    const Grid* grid = nullptr;
    std::optional<HexLayout> layout = std::nullopt;
    std::optional<Wrap> wrap = std::nullopt;

    GRIDWEND_INLINE PlanarGeometry make_geometry() const { return {grid->width(), grid->height(), layout, wrap}; }
    GRIDWEND_INLINE Topology make_topology(const MovementProfile& profile) const {
        return {*grid, make_geometry(), profile};
    }
    static constexpr int get_floor_count() { return 1; }
    PlanarView get_floor_view(int /*floor_index*/) const { return *this; }

    void validate(const Options& options) const {
        validate_options(options);
        static_cast<void>(make_geometry());
        if (!layout) return;
        require_one_cell_unit(options);
        if (options.moves != Moves::eight)
            raise_invalid_argument("moves", std::to_underlying(options.moves), "left at its default on a hex map");
        if (!has_default_diagonal(options))
            raise_invalid_argument("diagonal_cost", options.diagonal_cost, "left at its default on a hex map");
        if (options.heuristic != Heuristic::automatic && options.heuristic != Heuristic::zero)
            raise_invalid_argument("heuristic", std::to_underlying(options.heuristic),
                                   "automatic or zero on a hex map");
    }

    static void require_one_cell_unit(const Options& options) {
        if (options.unit_size != 1) raise_invalid_argument("unit_size", options.unit_size, "1 on a hex map");
    }
};

/// The MapView of a Grid.
struct SquareView {
    using Topology = SquareTopology;

    const Grid* grid = nullptr;

    GRIDWEND_INLINE Topology make_topology(const MovementProfile& profile) const { return {*grid, {}, profile}; }
    static constexpr int get_floor_count() { return 1; }
    PlanarView get_floor_view(int /*floor_index*/) const { return {.grid = grid}; }
    static void validate(const Options& options) { validate_options(options); }
};

GRIDWEND_INLINE SquareView get_view(const Grid& grid) { return {&grid}; }

/// The base of a map that refers to one grid.
class PlanarMap : public MapInterface<Cell> {
public:
    // A copied or moved struct that held both a grid and this map would refer to the old grid.
    PlanarMap(const PlanarMap&) = delete;
    PlanarMap& operator=(const PlanarMap&) = delete;

    /// The grid that the map refers to.
    const Grid& get_grid() const { return *view_.grid; }

protected:
    explicit PlanarMap(const PlanarView& view) : view_(view) {
        if (view.layout > HexLayout::even_columns)
            raise_invalid_argument("layout", std::to_underlying(*view.layout), "one of HexLayout");
        if (view.wrap > Wrap::both) raise_invalid_argument("wrap", std::to_underlying(*view.wrap), "one of Wrap");
        static_cast<void>(view.make_geometry());  // Rejects an odd period.
    }
    ~PlanarMap() = default;

private:
    friend PlanarView get_view(const PlanarMap& map) { return map.view_; }

    PlanarView view_;
};

}  // namespace gridwend::detail
