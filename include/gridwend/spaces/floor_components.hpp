// Fills ComponentLabels with the positions of a floor on which a unit fits.
#pragma once

#include <concepts>
#include <cstdint>

#include "../storage/component_labels.hpp"
#include "traversable_rows.hpp"

namespace gridwend::detail {

/// Calls `visitor(box)` with boxes on the floor that cover the positions whose footprint overlaps `area`.
template <class Floor, std::invocable<Box> Visitor>
void for_each_overlapping_box(const Floor& floor, Area area, const Visitor& visitor) {
    if (area.width == 0 || area.height == 0) return;
    const Cell low{area.x - floor.get_unit_size() + 1, area.y - floor.get_unit_size() + 1};
    const Cell extent = floor.get_extent();
    for (int i = 0; i < 4; ++i) {
        // The part that is before the first column or row is at the other end of a wrapped axis.
        const bool is_across_x = i % 2 != 0, is_across_y = i / 2 != 0;
        if ((is_across_x && (low.x >= 0 || !floor.get_geometry().wraps_x())) ||
            (is_across_y && (low.y >= 0 || !floor.get_geometry().wraps_y())))
            continue;
        visitor(Box{
            {max_value(0, low.x + (is_across_x ? extent.x : 0)), max_value(0, low.y + (is_across_y ? extent.y : 0))},
            {is_across_x ? extent.x - 1 : area.x + area.width - 1,
             is_across_y ? extent.y - 1 : area.y + area.height - 1}});
    }
}

/// Reads the positions that an edit in `area` can have changed.
template <class Floor>
void load_floor_area(ComponentLabels& labels, int floor_index, const Floor& floor, Area area) {
    const MovementModel& model = floor.get_model();
    for_each_overlapping_box(floor, area, [&](const Box& box) {
        const auto write_rows = [&](const auto& get_row) {
            labels.write_rows(floor_index, box.low.x, box.low.y, box.high.x, box.high.y, get_row);
        };
        if (model.is_default()) {
            write_rows([&](int x, int y, std::uint64_t) GRIDWEND_INLINE_LAMBDA {
                return model.get_storage().get_open_cells().get_window(model.get_index({x, y}));
            });
        } else {
            write_rows([&](int x, int y, std::uint64_t) { return get_traversable_row(floor, {x, y}); });
        }
    });
}

/// Appends a floor. `labels.relabel()` comes next.
template <class Floor>
void add_floor_components(ComponentLabels& labels, const Floor& floor) {
    const auto& geometry = floor.get_geometry();
    const auto [width, height] = floor.get_extent();
    // Only hexes and squeezing reach a cell that straight steps cannot. A hex floor's model has `eight_squeeze`.
    DiagonalAdjacency adjacency{};
    for (int i = 0; i < 4 && floor.get_model().get_moves() == Moves::eight_squeeze; ++i)
        adjacency.directions[i / 2][i % 2] = static_cast<std::uint8_t>(geometry.get_direction_mask({i % 2, i / 2}));
    labels.add_floor({width, height, geometry.wraps_x(), geometry.wraps_y(), adjacency});
    load_floor_area(labels, labels.get_floor_count() - 1, floor, {0, 0, width, height});
}

}  // namespace gridwend::detail
