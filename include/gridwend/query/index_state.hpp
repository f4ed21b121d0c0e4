// What a SearchIndex owns: its options, its reference to the map, and the precomputed structures.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory_resource>
#include <optional>
#include <utility>

#include "../accelerators/jump_graph/jump_search.hpp"
#include "../accelerators/overlay/overlay.hpp"
#include "../support/deferred.hpp"
#include "index_plan.hpp"
#include "map_connectivity.hpp"

namespace gridwend::detail {

/// The part of an index that needs no overlay code, so that only a program that constructs an index compiles that.
class IndexState {
public:
    IndexState(const IndexState&) = delete;
    IndexState& operator=(const IndexState&) = delete;
    virtual ~IndexState() = default;

    virtual bool apply_edits(std::size_t max_work) = 0;
    virtual bool is_up_to_date() const = 0;
    virtual std::size_t bytes_used() const = 0;
    /// Destroys this object and frees its memory.
    virtual void destroy() noexcept = 0;

    const Options& get_options() const { return options_; }
    const overlay::MapSource& get_source() const { return source_; }

    /// Null unless the map is one square grid that does not wrap.
    GRIDWEND_INLINE const Grid* get_square_grid() const { return square_grid_; }

    /// Returns `visitor(view)`. Rejects a `Node` type that is not the map's.
    template <class Node, class Visitor>
    GRIDWEND_INLINE auto visit_view(const Visitor& visitor) const {
        static_assert(std::same_as<Node, Cell> || std::same_as<Node, FloorCell>, "a node is a Cell or a FloorCell");
        if ((source_.get_portal_graph() != nullptr) != std::same_as<Node, FloorCell>) {
            raise_invalid_argument(
                "gridwend: start and goal must be FloorCells for the index of a LayeredMap, and otherwise Cells");
        }
        if constexpr (std::same_as<Node, FloorCell>) {
            return visitor(LayeredView{source_.get_portal_graph()});
        } else {
            return square_grid_ != nullptr ? visitor(SquareView{square_grid_}) : visitor(source_.get_floor_view(0));
        }
    }

    /// False also for an equal copy of the cost table, which only `validate_movement` compares.
    GRIDWEND_INLINE bool has_same_movement(const Options& options) const {
        return has_same_steps(options) &&
               get_cost_table(options.terrain_costs) == get_cost_table(options_.terrain_costs);
    }

    /// Rejects any rule of movement that is neither the default nor the index's.
    void validate_movement(const Options& options) const {
        constexpr const char* expected = "the index's own, or left at its default";
        if (options.moves != Moves::eight && options.moves != options_.moves)
            raise_invalid_argument("moves", std::to_underlying(options.moves), expected);
        if (!has_default_diagonal(options) && to_bits(options.diagonal_cost) != to_bits(options_.diagonal_cost))
            raise_invalid_argument("diagonal_cost", options.diagonal_cost, expected);
        if (options.unit_size != 1 && options.unit_size != options_.unit_size)
            raise_invalid_argument("unit_size", options.unit_size, expected);
        const TerrainCostTable* table = get_cost_table(options.terrain_costs);
        const TerrainCostTable* own_table = get_cost_table(options_.terrain_costs);
        if (table != nullptr && (own_table == nullptr || table->scale.unit != own_table->scale.unit ||
                                 std::memcmp(&table->costs, &own_table->costs, sizeof table->costs) != 0))
            raise_invalid_argument("gridwend: terrain_costs must be the index's own, or left at its default");
    }

    /// Whether `options` leave none of the index's rules of movement at the default.
    bool is_movement_complete(const Options& options) const {
        return has_same_steps(options) &&
               (get_cost_table(options.terrain_costs) != nullptr || get_cost_table(options_.terrain_costs) == nullptr);
    }

    /// Gives `options` the index's rules of movement, after `validate_movement`.
    void merge_movement(Options& options) const {
        validate_movement(options);
        if (!is_movement_complete(options)) options.terrain_costs = options_.terrain_costs;
        options.moves = options_.moves;
        options.diagonal_cost = options_.diagonal_cost;
        options.unit_size = options_.unit_size;
    }

protected:
    template <MapView View>
    IndexState(const View& view, const Options& options) : options_(options), source_(view, make_profile(options_)) {
        if (source_.get_portal_graph() != nullptr) return;
        const PlanarView& floor = source_.get_floor_view(0);
        if (!floor.layout && !floor.wrap) square_grid_ = floor.grid;
    }

private:
    GRIDWEND_INLINE bool has_same_steps(const Options& options) const {
        return options.moves == options_.moves && to_bits(options.diagonal_cost) == to_bits(options_.diagonal_cost) &&
               options.unit_size == options_.unit_size;
    }

    const Grid* square_grid_ = nullptr;
    Options options_;
    overlay::MapSource source_;
};

/// Maintains the structure that suits the map. `Overlay` is always `overlay::Overlay<>`: it is a parameter in order to
/// defer instantiation.
template <class Overlay>
class IndexStructures final : public IndexState {
public:
    template <MapView View>
    IndexStructures(const View& view, const Options& options, std::pmr::memory_resource* memory)
        : IndexState(view, options), memory_(memory), connectivity_(view, options, memory), overlay_(memory) {}

    bool apply_edits(std::size_t max_work) override {
        if (!is_up_to_date()) {
            ++generation_;
            summary_ = summarize_map(get_source());
            if (!should_keep(IndexStructure::overlay, !overlay_.empty())) overlay_.clear();
            if (!should_keep(IndexStructure::jump_graph, jump_index_.has_value())) jump_index_.reset();
            if (summary_.structure == IndexStructure::none) connectivity_.synchronize();
        }
        const bool is_complete = summary_.structure == IndexStructure::overlay
                                     ? overlay_.update(get_source(), max_work)
                                     : !needs_jump_index() || update_jump_index(max_work);
        is_built_ = is_built_ || is_complete;
        return is_complete;
    }

    bool is_up_to_date() const override {
        return summary_.structure == IndexStructure::none ? connectivity_.is_current()
                                                          : get_current_structure() != IndexStructure::none;
    }

    std::size_t bytes_used() const override {
        return sizeof *this + connectivity_.bytes_used() + overlay_.bytes_used() +
               (jump_index_ ? jump_index_->bytes_used() : 0);
    }

    void destroy() noexcept override { std::pmr::polymorphic_allocator<>(memory_).delete_object(this); }

    /// `none` if queries are to use the live search.
    IndexStructure get_current_structure() const {
        const bool is_current = summary_.structure == IndexStructure::jump_graph
                                    ? jump_index_ && jump_index_->is_current()
                                    : overlay_.is_current(get_source());
        return is_current ? summary_.structure : IndexStructure::none;
    }

    /// Of the map at the last `apply_edits`.
    GRIDWEND_INLINE const MapSummary& get_summary() const { return summary_; }

    /// Changes whenever the current structure's graph may have.
    std::uint64_t get_generation() const { return generation_; }

    /// False if no path leads from one cell to the other. The index must be up to date.
    bool may_connect(Cell a, Cell b) const {
        if (summary_.structure == IndexStructure::none)
            return connectivity_.is_connected(from_plane_cell(a), from_plane_cell(b));
        return summary_.structure == IndexStructure::overlay ? overlay_.may_connect(a, b)
                                                             : jump_index_->may_connect(a, b);
    }

    // These need a current structure.
    const Overlay& get_overlay() const { return overlay_; }
    const jump_graph::JumpIndex& get_jump_index() const { return *jump_index_; }

private:
    static constexpr unsigned standby_percent = 125;

    /// A structure that is not selected is kept while twice or half as many jump points would select it, so that it is
    /// not built again and again. It follows the edits when it is next selected.
    bool should_keep(IndexStructure structure, bool exists) const {
        if (!exists || summary_.structure == structure) return true;
        for (const std::uint64_t percent : {200U, standby_percent, 50U}) {
            if (select_structure(get_source(), percent) == structure) return true;
        }
        return false;
    }

    /// The first build includes a jump point graph that some more obstacles would select, so that it is not built
    /// during play.
    bool needs_jump_index() const {
        return summary_.structure == IndexStructure::jump_graph ||
               (!is_built_ && select_structure(get_source(), standby_percent) == IndexStructure::jump_graph);
    }

    bool update_jump_index(std::size_t max_work) {
        const Grid& grid = get_source().get_grid(0);
        const AxisMetric metric = MovementModel(get_storage(grid), get_source().get_profile()).get_free_space_metric();
        if (!jump_index_ || !jump_index_->can_update(metric)) jump_index_.emplace(grid, metric, memory_);
        return jump_index_->update(max_work);
    }

    std::pmr::memory_resource* memory_;
    /// Follows the map only while no structure is selected. Each structure has components of its own.
    MapConnectivity connectivity_;
    Overlay overlay_;
    std::optional<jump_graph::JumpIndex> jump_index_;
    MapSummary summary_;
    std::uint64_t generation_ = 0;
    bool is_built_ = false;
};

/// Depends on `T`, so that naming it in a template instantiates nothing.
template <class T>
using DeferredOverlay = overlay::Overlay<Deferred<std::int32_t, T>>;

}  // namespace gridwend::detail
