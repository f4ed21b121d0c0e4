// Marks the cells within `goal_radius` of one goal at a time, where a distance transform does not apply.
#pragma once

#include <cstdint>

#include "../../spaces/line_walk.hpp"
#include "field_search.hpp"
#include "tile_bitmap.hpp"

namespace gridwend::detail {

/// Goals must come in order of start cost, so that the first to reach a cell is its best. A bitmap for each tile holds
/// the cells that are still unmarked, and so a goal among many costs one test for each tile of its disc.
template <Topology T>
class DiscMarker {
public:
    DiscMarker(FieldSearch<T>& search, Buffer<TileBitmap>& unmarked_cells, const Options& options)
        : search_(search),
          store_(search.store),
          unmarked_cells_(unmarked_cells),
          squared_radius_(get_squared_radius(options.goal_radius)),
          radius_(static_cast<int>(floor_sqrt(squared_radius_))),
          overhang_(search.topology.get_unit_size() - 1),
          requires_line_of_sight_(options.requires_line_of_sight) {
        unmarked_cells_.clear();
    }

    /// `goal` is a cell of the plane.
    void mark_disc(Cell goal, Cost start_cost) {
        const auto& floor = search_.topology.get_floor(goal);
        const auto& geometry = floor.get_geometry();
        const Cell target = search_.topology.to_floor_cell(goal);
        const Box covering_positions = Box{target, target}.dilate(overhang_, 0);
        const auto get_range = [&](int coordinate, int length, bool wraps) {
            const int low = coordinate - radius_ - overhang_, high = coordinate + radius_;
            return wraps && high - low >= length ? Cell{0, length - 1} : Cell{low, high};
        };
        const auto [left, right] = get_range(target.x, floor.get_extent().x, geometry.wraps_x());
        const auto [top, bottom] = get_range(target.y, floor.get_extent().y, geometry.wraps_y());
        for_each_aligned_area<tile_size>(floor, {{left, top}, {right, bottom}}, [&](Area area) {
            const Cell origin = FieldStore::get_tile_origin({area.x, area.y});
            const NodeIndex first = search_.loader.add_cell({origin.x, origin.y + (goal.y - target.y)});
            TileBitmap& unmarked = get_unmarked_cells(first);
            if (unmarked.is_empty()) return;
            for (unsigned i = 0; i < TileBitmap::word_count; ++i) {
                const std::uint64_t in_area =
                    TileBitmap::get_area_word({area.x - origin.x, area.y - origin.y, area.width, area.height}, i);
                for (std::uint64_t bits = unmarked.words[i] & in_area; bits != 0; bits &= bits - 1) {
                    const unsigned offset = 64 * i + find_lowest_bit(bits);
                    const Cell cell{origin.x + static_cast<int>(offset % tile_size),
                                    origin.y + static_cast<int>(offset / tile_size)};
                    if (get_distance_squared(geometry, cell, covering_positions) > squared_radius_ ||
                        (requires_line_of_sight_ && !is_visible(floor, get_viewpoint(floor, cell, target), target)))
                        continue;
                    store_.add_goal(first + offset, start_cost);
                    unmarked.words[i] ^= std::uint64_t{1} << (offset % 64);
                }
            }
        });
    }

private:
    static constexpr int tile_size = FieldStore::tile_size;

    /// Without line of sight a blocked cell is marked too, because a repair may open it.
    GRIDWEND_INLINE TileBitmap& get_unmarked_cells(NodeIndex first) {
        while (unmarked_cells_.size() <= first / FieldStore::tile_area) {
            const std::uint8_t* const classes = &store_.cost_classes[unmarked_cells_.size() * FieldStore::tile_area];
            unmarked_cells_.push_back(requires_line_of_sight_ ? TileBitmap::from_bytes(classes, 0xFF)
                                                              : TileBitmap::make_full());
        }
        return unmarked_cells_[first / FieldStore::tile_area];
    }

    /// The cell of the footprint at `position` that is nearest to `target`.
    template <class Floor>
    Cell get_viewpoint(const Floor& floor, Cell position, Cell target) const {
        const auto get_nearest = [&](int first, int coordinate, int length, bool wraps) {
            if (!wraps) return max_value(first, min_value(coordinate, first + overhang_));
            const int offset = (coordinate - first + length) % length;
            return offset <= overhang_ ? coordinate : offset - overhang_ < length - offset ? first + overhang_ : first;
        };
        const auto& geometry = floor.get_geometry();
        return geometry.wrap_cell({get_nearest(position.x, target.x, floor.get_extent().x, geometry.wraps_x()),
                                   get_nearest(position.y, target.y, floor.get_extent().y, geometry.wraps_y())});
    }

    FieldSearch<T>& search_;
    FieldStore& store_;
    Buffer<TileBitmap>& unmarked_cells_;
    std::uint64_t squared_radius_;
    int radius_;
    int overhang_;
    bool requires_line_of_sight_;
};

}  // namespace gridwend::detail
