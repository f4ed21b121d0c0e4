// Whether a unit can travel between two cells, without a search: the connected components of a map.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <vector>

#include "cell.hpp"
#include "floor_cell.hpp"
#include "grid.hpp"
#include "options.hpp"
#include "query/map_connectivity.hpp"

namespace gridwend {

/// The connected regions of a map, for one type of unit. After an edit, the next query updates them first. A const
/// Regions cannot update, and rejects the query instead. On a LayeredMap, the members take a FloorCell.
class Regions {
public:
    /// Keeps a reference to `map`. Of the options, `moves`, `unit_size` and forbidden terrain decide what is connected.
    template <detail::GridMap Map>
    explicit Regions(const Map& map, const Options& options = {}, std::pmr::memory_resource* memory = nullptr)
        : connectivity_(get_view(map), options, memory) {
        get_view(map).validate(options);
        reject_query_options(options);
        update();
    }

    /// For a one-cell unit with these moves.
    template <detail::GridMap Map>
    explicit Regions(const Map& map, Moves moves, std::pmr::memory_resource* memory = nullptr)
        : Regions(map, Options{moves}, memory) {}

    template <detail::GridMap Map>
    explicit Regions(const Map&& map, const Options& options = {},
                     std::pmr::memory_resource* memory = nullptr) = delete;
    template <detail::GridMap Map>
    explicit Regions(const Map&& map, Moves moves, std::pmr::memory_resource* memory = nullptr) = delete;

    // A copied or moved struct that held both a grid and its regions would refer to the old grid.
    Regions(const Regions&) = delete;
    Regions& operator=(const Regions&) = delete;
    ~Regions() = default;

    // The FloorCell overloads are templates, so that a braced pair of coordinates selects Cell.

    /// Whether a path leads from `a` to `b`. False where the unit does not fit, even to the cell itself.
    bool connected(Cell a, Cell b) { return get_updated().connected(a, b); }
    bool connected(Cell a, Cell b) const { return get_current().is_connected(to_node(a), to_node(b)); }
    template <std::same_as<FloorCell> Node = FloorCell>
    bool connected(Node a, FloorCell b) {
        return connectivity_.is_connected_on_floor(a, b) || get_updated().connected(a, b);
    }
    template <std::same_as<FloorCell> Node = FloorCell>
    bool connected(Node a, FloorCell b) const {
        return get_current().is_connected(a, b);
    }

    /// The number of cells in this cell's region: those with a path both to it and from it. 0 where the unit does not
    /// fit.
    std::size_t size(Cell cell) { return get_updated().size(cell); }
    std::size_t size(Cell cell) const { return get_current().get_region_size(to_node(cell)); }
    template <std::same_as<FloorCell> Node = FloorCell>
    std::size_t size(Node cell) {
        return get_updated().size(cell);
    }
    template <std::same_as<FloorCell> Node = FloorCell>
    std::size_t size(Node cell) const {
        return get_current().get_region_size(cell);
    }

    /// The cells of this cell's region.
    std::vector<Cell> cells(Cell cell) { return get_updated().cells(cell); }
    std::vector<Cell> cells(Cell cell) const { return get_current().list_region<Cell>(to_node(cell)); }
    template <std::same_as<FloorCell> Node = FloorCell>
    std::vector<Node> cells(Node cell) {
        return get_updated().cells(cell);
    }
    template <std::same_as<FloorCell> Node = FloorCell>
    std::vector<Node> cells(Node cell) const {
        return get_current().list_region<Node>(cell);
    }

    /// The number of regions.
    std::size_t count() { return get_updated().count(); }
    std::size_t count() const { return get_current().get_region_count(); }

    /// Whether no path would lead from `a` to `b` with a wall on `cell`. The map is not changed.
    bool would_cut(Cell cell, Cell a, Cell b) { return would_cut_area({cell.x, cell.y, 1, 1}, a, b); }
    template <std::same_as<FloorCell> Node = FloorCell>
    bool would_cut(Node cell, FloorCell a, FloorCell b) {
        return would_cut_area({cell.x, cell.y, 1, 1}, cell.floor, a, b);
    }

    /// The same for a building that covers an area.
    bool would_cut_area(Area area, Cell a, Cell b) { return would_cut_area(area, 0, to_node(a), to_node(b)); }
    bool would_cut_area(Area area, int floor, FloorCell a, FloorCell b) {
        update();
        return connectivity_.is_cut_by_area(area, floor, a, b);
    }

    /// Applies the map's edits now. Only needed before sharing a const Regions, between threads for instance.
    void update() {
        if (!connectivity_.is_current()) connectivity_.synchronize();
    }

    /// The bytes that the regions have allocated.
    std::size_t bytes_used() const { return connectivity_.bytes_used(); }

private:
    /// Step costs, `allow_partial` and the search hints do not change what is connected, and are accepted.
    static void reject_query_options(const Options& options) {
        using namespace detail;
        const auto reject = [](const char* name, double value) {
            raise_invalid_argument(name, value, "left at its default for Regions");
        };
        if (!is_between(options.goal_radius, 0, 0)) reject("goal_radius", options.goal_radius);
        if (!is_unbounded(options.max_cost)) reject("max_cost", options.max_cost);
        if (options.max_expansions != SIZE_MAX) reject("max_expansions", static_cast<double>(options.max_expansions));
        if (options.allow_blocked_start) reject("allow_blocked_start", 1);
        if (options.unit_radius) reject("unit_radius", *options.unit_radius);
        if (options.requires_line_of_sight) reject("requires_line_of_sight", 1);
    }

    GRIDWEND_INLINE FloorCell to_node(Cell cell) const {
        if (GRIDWEND_UNLIKELY(connectivity_.is_layered()))
            detail::raise_invalid_argument("gridwend: the Regions is for a LayeredMap: pass a FloorCell");
        return {cell.x, cell.y, 0};
    }

    const Regions& get_updated() {
        update();
        return *this;
    }

    GRIDWEND_INLINE const detail::MapConnectivity& get_current() const {
        if (GRIDWEND_UNLIKELY(!connectivity_.is_current()))
            detail::raise_invalid_argument(
                "gridwend: the map has changed, and a const Regions cannot update: call update()");
        return connectivity_;
    }

    detail::MapConnectivity connectivity_;
};

}  // namespace gridwend
