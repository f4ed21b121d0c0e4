// A bake's private copy of a map, reduced to the graph of a one-cell unit.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <vector>

#include "../spaces/cost_classes.hpp"
#include "../spaces/layered_topology.hpp"
#include "../support/deferred.hpp"

namespace gridwend::detail {

/// Each cell of the copy holds a terrain with the cost of the unit's footprint there, or a wall if the unit does not
/// fit. Terrains of equal cost become one. So no index needs to know about `unit_size` or forbidden terrain.
template <MapView View>
class MapSnapshot {
public:
    MapSnapshot(const View& source, const Options& options, std::pmr::memory_resource* memory)
        : grids_(get_resource_or_default(memory)),
          portals_(memory),
          source_terrain_(memory),
          options_(options),
          view_(source) {
        options_.unit_size = 1;
        const MovementProfile profile = make_profile(options);
        const bool needs_reduction = profile.unit_size != 1 || profile.cost_table != nullptr;
        grids_.reserve(static_cast<std::size_t>(source.get_floor_count()));
        for (int floor = 0; floor < source.get_floor_count(); ++floor) {
            const PlanarView view = source.get_floor_view(floor);
            grids_.push_back(needs_reduction ? reduce_floor(view, profile, memory) : Grid(*view.grid, memory));
        }
        if constexpr (View::Topology::is_layered) {
            copy_portal_graph(*source.graph);
            view_.graph = &portals_;
        } else {
            view_.grid = grids_.data();
            if (needs_reduction && source.grid->contains({0, 0})) copy_source_terrain(*source.grid);
        }
    }

    MapSnapshot(const MapSnapshot&) = delete;
    MapSnapshot& operator=(const MapSnapshot&) = delete;
    ~MapSnapshot() = default;

    const View& get_view() const { return view_; }
    /// The options that give the unit's costs on the copy.
    const Options& get_options() const { return options_; }

    /// The terrain of the source map, which is not layered.
    int get_source_terrain(Cell cell) const {
        const Grid& grid = grids_.front();
        if (source_terrain_.empty() || !grid.contains(cell)) return grid.at(cell);
        return source_terrain_[get_storage(grid).get_layout().get_index(cell.x, cell.y)];
    }

    std::size_t bytes_used() const {
        std::size_t bytes = grids_.capacity() * sizeof(Grid) + portals_.bytes_used() + source_terrain_.bytes_used();
        for (const Grid& grid : grids_) bytes += grid.bytes_used();
        return bytes;
    }

private:
    static Grid reduce_floor(const PlanarView& view, const MovementProfile& profile,
                             std::pmr::memory_resource* memory) {
        using Window = ClassWindow<PlanarTopology>;
        const PlanarTopology floor = view.make_topology(profile);
        CostClasses classes(memory);
        classes.assign(profile);
        std::uint8_t class_terrain[256] = {};
        for (std::uint8_t terrain = 255; terrain != wall; --terrain)
            class_terrain[classes.get_class(terrain)] = terrain;
        class_terrain[blocked_class] = wall;

        // `Grid::generate` goes row by row, so the classes are computed for one row of tiles at a time.
        constexpr int tile_size = Window::tile_size;
        const int width = view.grid->width();
        const auto stride = static_cast<std::size_t>(width) + tile_size;
        Buffer<std::uint8_t> rows(memory);
        rows.resize(stride * tile_size);
        const auto get_terrain = [&](Cell cell) {
            for (int left = 0; cell.x == 0 && cell.y % tile_size == 0 && left < width; left += tile_size) {
                const Window window(floor, classes, {left, cell.y});
                for (int y = 0; y < tile_size; ++y)
                    std::memcpy(&rows[static_cast<std::size_t>(y) * stride] + left, window.get_row(y), tile_size);
            }
            return class_terrain[rows[static_cast<std::size_t>(cell.y % tile_size) * stride +
                                      static_cast<std::size_t>(cell.x)]];
        };
        return Grid::generate(width, view.grid->height(), get_terrain, memory);
    }

    void copy_portal_graph(const PortalGraph& source) {
        for (int floor = 0; floor < source.get_floor_count(); ++floor) {
            PlanarView view = source.get_floor(floor).view;
            view.grid = &grids_[static_cast<std::size_t>(floor)];
            portals_.add_floor(view);
        }
        for (const PortalGraph::Portal& portal : source.get_portals())
            portals_.add_portals(from_plane_cell(portal.from), from_plane_cell(portal.to), portal.cost, false);
    }

    void copy_source_terrain(const Grid& source) {
        const GridStorage& storage = get_storage(source);
        source_terrain_.assign(storage.get_terrain(), storage.get_layout().get_index(0, source.height()));
    }

    std::pmr::vector<Deferred<Grid, View>> grids_;
    PortalGraph portals_;
    Buffer<std::uint8_t> source_terrain_;  // Empty if the copy has the same terrain.
    Options options_;
    View view_;
};

}  // namespace gridwend::detail
