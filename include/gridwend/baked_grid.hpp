// A snapshot of a map, preprocessed so that a cheapest path takes about a microsecond.
#pragma once

#include <concepts>
#include <cstddef>
#include <memory_resource>

#include "floor_cell.hpp"
#include "grid.hpp"
#include "options.hpp"
#include "pathfinder.hpp"
#include "query/bake_options.hpp"
#include "query/static_index.hpp"
#include "support/shared_pointer.hpp"

namespace gridwend {

/// An immutable copy of a map for one type of unit, for `Pathfinder::find` and `Pathfinder::cost`. Any number of
/// threads may use one. Copies share the same data, so they are cheap.
template <class MapNode>
class BasicBakedMap {
public:
    /// The type of a position on this map.
    using Node = MapNode;

    /// A map with no cells.
    BasicBakedMap() = default;

    /// Bakes for the `moves`, `diagonal_cost`, `terrain_costs` and `unit_size` of `options`, and rejects any other
    /// query option. The result depends only on the arguments, and keeps no reference to them.
    template <detail::GridMap Map = Grid>
        requires std::same_as<detail::NodeOf<Map>, Node>
    explicit BasicBakedMap(const Map& map, const Options& options, const BakeOptions& bake_options = {},
                           std::pmr::memory_resource* memory = nullptr) {
        get_view(map).validate(options);
        detail::validate_bake_options(options, bake_options);
        index_ = Pointer::template make<detail::StaticIndex<detail::ViewOf<Map>>>(memory, get_view(map), options,
                                                                                  bake_options, memory);
    }

    /// The same, with default options apart from `moves`.
    template <detail::GridMap Map = Grid>
        requires std::same_as<detail::NodeOf<Map>, Node>
    explicit BasicBakedMap(const Map& map, Moves moves = Moves::eight, const BakeOptions& bake_options = {},
                           std::pmr::memory_resource* memory = nullptr)
        : BasicBakedMap(map, Options{.moves = moves}, bake_options, memory) {}

    /// The method that the bake selected.
    BakeMethod method() const { return index_ ? index_->get_method() : BakeMethod::live; }
    /// Whether `progress` cancelled the bake. Paths are still the cheapest, by a slower method.
    bool cancelled() const { return index_ && index_->is_cancelled(); }
    /// The bytes that the snapshot has allocated.
    std::size_t bytes_used() const { return index_ ? index_.bytes_used() + index_->bytes_used() : 0; }

protected:
    using Pointer = detail::SharedPointer<detail::StaticIndexInterface<Node>>;

    const Pointer& get_index() const { return index_; }

private:
    /// Pathfinder finds this by argument-dependent lookup.
    friend Outcome find_baked_path(const BasicBakedMap& baked, detail::Workspace& workspace, Node start, Node goal,
                                   bool needs_cells, BasicPath<Node>& path) {
        if (!baked.index_) return detail::PathWriter::fail(path, Outcome::outside_grid);
        return baked.index_->find_path(workspace, start, goal, needs_cells, path);
    }

    Pointer index_;
};

/// A baked Grid, HexMap or WrappedMap.
class BakedGrid : public BasicBakedMap<Cell> {
public:
    using BasicBakedMap::BasicBakedMap;

    /// The number of columns.
    int width() const { return get_index() ? get_index()->get_extent().x : 0; }
    /// The number of rows.
    int height() const { return get_index() ? get_index()->get_extent().y : 0; }
    /// The cell's terrain when it was baked; `wall` outside the grid.
    int at(Cell cell) const { return get_index() ? get_index()->get_terrain(cell) : wall; }
};

/// A baked LayeredMap.
using BakedLayeredMap = BasicBakedMap<FloorCell>;

}  // namespace gridwend
