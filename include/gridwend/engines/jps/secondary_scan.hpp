// Where a scan ends for any unit size and corner rule. Jump point search uses these where its fast path does not apply.
#pragma once

#include <cstddef>
#include <cstdint>

#include "../../cell.hpp"
#include "../canonical_ordering.hpp"
#include "primary_scan.hpp"

namespace gridwend::detail {

struct ScanStop {
    unsigned step_count;
    bool is_jump_point;  // Otherwise a dead end.
};

/// The top or left cell of the footprint's trailing edge, for a unit that moves in the direction `straight`.
GRIDWEND_INLINE Cell get_trailing_corner(Cell cell, int unit_size, unsigned straight) {
    return {cell.x + (straight == west ? unit_size - 1 : 0), cell.y + (straight == north ? unit_size - 1 : 0)};
}

GRIDWEND_INLINE unsigned get_edge_direction(unsigned straight) { return direction_x[straight] == 0 ? east : south; }

/// The steps until the trailing edge meets a stop, or the leading edge a terrain boundary. The footprint one step ahead
/// contains no terrain boundary.
template <AnyMovementModel Model>
GRIDWEND_INLINE int count_steps_to_stop(const Model& model, Cell cell, unsigned straight) {
    const GridStorage& storage = model.get_storage();
    const auto last = static_cast<std::size_t>(model.get_unit_size() - 1);
    Cell edge = get_trailing_corner(cell, model.get_unit_size(), straight);
    std::size_t distance = SIZE_MAX;
    for (int line = 0; line < model.get_unit_size(); ++line, edge = offset_cell(edge, get_edge_direction(straight))) {
        const std::size_t entry = model.get_layout().get_position(straight, edge.x, edge.y) + 1;
        std::size_t stop = storage.get_jump_points().get_stop_distance(entry);
        distance = min_value(distance, stop);
        // The leading edge is `last` cells further on, so it may pass other stops before it meets a boundary.
        for (; last != 0 && !storage.is_uniform() && stop < distance + last;
             stop += 1 + storage.get_jump_points().get_stop_distance(entry + stop + 1)) {
            const std::size_t index = model.get_index(offset_cell(edge, straight, static_cast<int>(stop) + 1));
            if (storage.get_terrain()[index] == wall) break;
            if (storage.get_terrain_boundaries().test(index)) distance = stop - last;
        }
    }
    return static_cast<int>(distance) + 1;
}

template <AnyMovementModel Model>
GRIDWEND_NOINLINE ScanStop find_stop(const Model& model, const SuccessorTable& table, Cell cell, unsigned straight) {
    const Cell next = offset_cell(cell, straight);
    if (model.is_terrain_boundary(next)) return {1, model.is_traversable(next)};
    // A path that cuts corners turns beside the end of a wall, one cell before the stop.
    const bool turns_early = cuts_corners(model.get_moves());
    if (turns_early && !model.is_traversable(next)) return {1, false};
    const int step_count = count_steps_to_stop(model, turns_early ? next : cell, straight);
    const Cell end = offset_cell(cell, straight, step_count);
    return {static_cast<unsigned>(step_count),
            model.is_traversable(end) && (!turns_early || table.after[straight][model.get_neighbour_mask(end)] != 0)};
}

/// `scan_primary` for a large unit. A secondary scan can only find a jump point if one of the footprint's lines does.
/// On uniform terrain, that is one of the outer two.
GRIDWEND_NOINLINE inline PrimaryScan scan_primary_for_footprint(const MovementModel& model, const SuccessorTable& table,
                                                                Cell cell, const ScanQuadrant& quadrant,
                                                                unsigned step_limit) {
    const Bitmap& has_jump_point = model.get_storage().get_jump_points().has_jump_point();
    const int size = model.get_unit_size();
    const int line_step = model.get_storage().is_uniform() ? size - 1 : 1;
    std::uint64_t hits = 0;
    bool can_continue = true;
    for (unsigned step = 0;;) {
        for (unsigned i = 0; i < 2; ++i) {
            const ScanQuadrant::SecondaryScan& scan = quadrant.secondaries[i];
            const Cell corner = get_trailing_corner(cell, size, scan.direction);
            for (int line = 0; line < size; line += line_step) {
                const Cell edge = offset_cell(corner, get_edge_direction(scan.direction), line);
                hits |= std::uint64_t{has_jump_point.test(scan.entry.get_position(edge.x, edge.y))} << (32 * i + step);
            }
        }
        if (!can_continue) return {hits, step + 1, false};
        if (++step > step_limit) return {hits, step, true};
        cell = offset_cell(cell, quadrant.primary.direction);
        if (model.is_terrain_boundary(cell)) return {hits, step, true};
        const unsigned successors = table.after[quadrant.primary.direction][model.get_neighbour_mask(cell)];
        if ((successors & ~quadrant.directions) != 0) return {hits, step, true};
        can_continue = (successors & quadrant.primary.mask) != 0;
    }
}

}  // namespace gridwend::detail
