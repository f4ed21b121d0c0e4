// Finds the tiles that a map's edits may have changed.
#pragma once

#include <cstddef>
#include <cstdint>

#include "cluster_components.hpp"
#include "tile_layout.hpp"
#include "tile_reader.hpp"

namespace gridwend::detail::overlay {

/// A stack of tiles without duplicates.
class TileSet {
public:
    explicit TileSet(std::pmr::memory_resource* memory) : tiles_(memory), is_member_(memory) {}

    bool empty() const { return tiles_.empty(); }
    ListView<TileId> get_tiles() const { return tiles_; }

    /// Returns false if `tile` was already a member.
    bool insert(TileId tile) {
        extend_buffer(is_member_, std::size_t{tile} + 1, false);
        if (is_member_[tile]) return false;
        tiles_.push_back(tile);
        return is_member_[tile] = true;
    }

    TileId pop() {
        is_member_[tiles_.back()] = false;
        return tiles_.pop_back();
    }

    void clear() {
        while (!empty()) pop();
    }

    std::size_t bytes_used() const { return tiles_.bytes_used() + is_member_.bytes_used(); }

private:
    Buffer<TileId> tiles_;
    Buffer<bool> is_member_;
};

class DirtyTiles {
public:
    struct Entry {
        TileId tile;
        /// The cells that may have changed.
        LocalArea area;
        /// Whether its portals may have changed too.
        bool has_portal_change;
    };

    explicit DirtyTiles(std::pmr::memory_resource* memory) : tiles_(memory), entries_(memory), revisions_(memory) {}

    bool empty() const { return tiles_.empty(); }
    Entry pop() { return entries_[tiles_.pop()]; }

    void mark_tile(TileId tile) { mark({tile, {}, true}); }

    /// Whether `collect_changes` has seen the map as it is now.
    bool is_synchronized(const MapSource& source) const {
        if (static_cast<std::size_t>(source.get_floor_count()) != revisions_.size()) return false;
        for (std::size_t floor = 0; floor < revisions_.size(); ++floor) {
            if (get_revision(source.get_grid(static_cast<int>(floor))) != revisions_[floor]) return false;
        }
        return source.get_portals().size() == portal_count_;
    }

    /// The portals added since `collect_changes`.
    ListView<PortalGraph::Portal> get_new_portals(const MapSource& source) const {
        return ListView<PortalGraph::Portal>(source.get_portals().begin() + portal_count_, source.get_portals().end());
    }

    /// Marks the tiles that edits since the last call may have changed. The caller marks the tiles of new floors.
    void collect_changes(const MapSource& source, const TileLayout& layout) {
        for (int floor = 0; floor < source.get_floor_count(); ++floor) {
            const Grid& grid = source.get_grid(floor);
            const auto index = static_cast<std::size_t>(floor);
            extend_buffer(revisions_, index + 1, get_revision(grid));
            for_each_changed_area(grid, std::exchange(revisions_[index], get_revision(grid)),
                                  [&](Area area) { mark_edit(source, layout, floor, area); });
        }
        for (const PortalGraph::Portal& portal : get_new_portals(source)) {
            for (const Cell end : {portal.from, portal.to}) {
                // The floor may have shrunk since the portal was added.
                if (source.get_portal_graph()->contains(from_plane_cell(end))) mark_tile(layout.get_home_tile(end));
            }
        }
        portal_count_ = source.get_portals().size();
    }

    std::size_t bytes_used() const { return tiles_.bytes_used() + entries_.bytes_used() + revisions_.bytes_used(); }

private:
    void mark(const Entry& entry) {
        extend_buffer(entries_, std::size_t{entry.tile} + 1, {});
        Entry& merged = entries_[entry.tile];
        if (tiles_.insert(entry.tile)) merged = entry;
        merged.area = {min_value(merged.area.left, entry.area.left), min_value(merged.area.top, entry.area.top),
                       max_value(merged.area.right, entry.area.right),
                       max_value(merged.area.bottom, entry.area.bottom)};
        merged.has_portal_change = merged.has_portal_change || entry.has_portal_change;
    }

    /// A cell's steps depend on the terrain under its footprint and within one cell of it, across a seam too.
    void mark_edit(const MapSource& source, const TileLayout& layout, int floor, Area area) {
        const Cell size = layout.get_floor_size(floor);
        const PlanarGeometry geometry = source.get_floor_view(floor).make_geometry();
        const int margin = source.get_profile().unit_size;
        for (int y = geometry.wraps_y() ? -1 : 0; y <= (geometry.wraps_y() ? 1 : 0); ++y) {
            for (int x = geometry.wraps_x() ? -1 : 0; x <= (geometry.wraps_x() ? 1 : 0); ++x) {
                const Cell first{area.x + x * size.x, area.y + y * size.y};
                mark_cells(layout, floor, {max_value(first.x - margin, 0), max_value(first.y - margin, 0)},
                           {min_value(first.x + area.width, size.x - 1), min_value(first.y + area.height, size.y - 1)});
            }
        }
    }

    /// Marks the cells from `low` to `high` in every tile that includes them.
    void mark_cells(const TileLayout& layout, int floor, Cell low, Cell high) {
        if (low.x > high.x || low.y > high.y) return;
        const auto get_first_origin = [](int value) { return max_value(value - 1, 0) / tile_pitch * tile_pitch; };
        const auto clip = [](int value) {
            return static_cast<std::uint8_t>(min_value(max_value(value, 0), tile_pitch));
        };
        for (int y = get_first_origin(low.y); y <= high.y; y += tile_pitch) {
            for (int x = get_first_origin(low.x); x <= high.x; x += tile_pitch) {
                mark({layout.get_home_tile(to_plane_cell({x, y, floor})),
                      {clip(low.x - x), clip(low.y - y), clip(high.x - x), clip(high.y - y)},
                      false});
            }
        }
    }

    TileSet tiles_;
    Buffer<Entry> entries_;
    Buffer<Revision> revisions_;
    std::size_t portal_count_ = 0;
};

}  // namespace gridwend::detail::overlay
