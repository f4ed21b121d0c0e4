// What a jump must not pass over: goals, and zones whose cells are expanded one step at a time.
#pragma once

#include <climits>
#include <concepts>
#include <cstddef>
#include <cstdint>

#include "../../core/heuristics.hpp"
#include "../../storage/grid_storage.hpp"
#include "primary_scan.hpp"

namespace gridwend::detail {

/// A step count for something that a scan never reaches.
inline constexpr unsigned never_reached = INT_MAX;

template <class Goal>
concept ScanGoal = requires(const Goal& goal, Cell cell, unsigned straight, const ScanQuadrant& quadrant) {
    { goal.can_be_in_line(cell) } -> std::same_as<bool>;  // False if no straight scan from the cell hits a goal.
    { goal.count_steps_to_hit(cell, straight) } -> std::same_as<unsigned>;
    // The primary steps to the first cell from which a secondary scan could hit a goal.
    { goal.count_steps_to_align(cell, quadrant, true) } -> std::same_as<unsigned>;
};

/// The ScanGoal for one cell.
struct CellScanGoal {
    Cell goal;

    GRIDWEND_INLINE bool can_be_in_line(Cell cell) const { return cell.x == goal.x || cell.y == goal.y; }

    GRIDWEND_INLINE unsigned count_steps_to_hit(Cell cell, unsigned straight) const {
        const int count = (goal.x - cell.x) * direction_x[straight] + (goal.y - cell.y) * direction_y[straight];
        return count > 0 && offset_cell(cell, straight, count) == goal ? static_cast<unsigned>(count) : never_reached;
    }

    /// A goal that is not ahead gives a negative count, which converts to a huge one.
    GRIDWEND_INLINE unsigned count_steps_to_align(Cell cell, const ScanQuadrant& quadrant, bool has_diagonals) const {
        const int rows = (goal.y - cell.y) * quadrant.heading_y;
        return static_cast<unsigned>(has_diagonals ? min_value(rows, (goal.x - cell.x) * quadrant.heading_x) : rows);
    }
};

/// An inclusive range of step counts.
struct StepRange {
    int first;
    int last;

    /// The lowest positive count in the range.
    GRIDWEND_INLINE unsigned get_first_step() const {
        return last < max_value(1, first) ? never_reached : static_cast<unsigned>(max_value(1, first));
    }
};

/// The step counts after which a coordinate that moves by `heading` lies from `low` to `high`.
GRIDWEND_INLINE StepRange get_step_range(int coordinate, int heading, int low, int high) {
    if (heading == 0) return {0, coordinate >= low && coordinate <= high ? INT_MAX : -1};
    return heading > 0 ? StepRange{low - coordinate, high - coordinate}
                       : StepRange{coordinate - high, coordinate - low};
}

/// The steps in `direction` to the first cell of `box`, not counting `cell` itself.
GRIDWEND_INLINE unsigned count_steps_to_box(Cell cell, unsigned direction, const Box& box) {
    const StepRange columns = get_step_range(cell.x, direction_x[direction], box.low.x, box.high.x);
    const StepRange rows = get_step_range(cell.y, direction_y[direction], box.low.y, box.high.y);
    return StepRange{max_value(columns.first, rows.first), min_value(columns.last, rows.last)}.get_first_step();
}

/// `cell` may be off the grid.
GRIDWEND_INLINE bool may_be_in_dead_end(const GridStorage& storage, Cell cell) {
    return storage.get_layout().contains(cell.x, cell.y) &&
           may_be_in_dead_end(storage.get_layout(), storage.get_jump_points(), cell.x, cell.y);
}

struct NoZones {
    static constexpr bool is_present = false;

    static constexpr bool may_need_dead_end(const GridStorage& /*storage*/) { return false; }
};

/// Boxes on one floor in which every cell is a jump point: portal ends, seams, and where a step rule applies.
struct ZoneList {
    static constexpr bool is_present = true;

    ListView<Box> boxes;
    bool has_rule_zone = false;

    /// Whether an optimal path may enter a dead end, to reach a zone in it or to avoid a rule's cost outside it.
    bool may_need_dead_end(const GridStorage& storage) const {
        if (has_rule_zone) return true;
        int remaining_cell_count = 8;  // A search tests them whenever it changes floor.
        for (const Box& box : boxes) {
            for (int y = box.low.y; y <= box.high.y; ++y) {
                for (int x = box.low.x; x <= box.high.x; ++x) {
                    if (remaining_cell_count-- == 0 || may_be_in_dead_end(storage, {x, y})) return true;
                }
            }
        }
        return false;
    }

    GRIDWEND_INLINE bool contains(Cell cell) const {
        for (const Box& box : boxes) {
            if (box.contains(cell)) return true;
        }
        return false;
    }

    GRIDWEND_INLINE unsigned count_steps_to_enter(Cell cell, unsigned direction) const {
        unsigned count = never_reached;
        for (const Box& box : boxes) count = min_value(count, count_steps_to_box(cell, direction, box));
        return count;
    }

    struct Crossings {
        unsigned primary_steps = never_reached;  // To the first zone cell.
        std::uint64_t hits = 0;                  // The secondary scans that head for a zone, as in PrimaryScan.
    };

    GRIDWEND_INLINE Crossings find_crossings(const GridStorage& storage, Cell cell,
                                             const ScanQuadrant& quadrant) const {
        Crossings crossings;
        for (const Box& box : boxes) {
            const StepRange columns = get_step_range(cell.x, quadrant.heading_x, box.low.x, box.high.x);
            const StepRange rows = get_step_range(cell.y, quadrant.heading_y, box.low.y, box.high.y);
            const StepRange inside{max_value(columns.first, rows.first), min_value(columns.last, rows.last)};
            // With four neighbours the secondary scans go both ways, so only the rows can rule a box out.
            if (rows.last < 0 || (quadrant.heading_x != 0 && columns.last < 0)) continue;
            crossings.primary_steps = min_value(crossings.primary_steps, inside.get_first_step());
            for (unsigned i = 0; i < 2; ++i) {
                const unsigned straight = quadrant.secondaries[i].direction;
                const StepRange range = direction_y[straight] == 0 ? rows : columns;
                const std::uint64_t lines = make_bit_range(range.first, min_value<int>(range.last, max_primary_steps));
                crossings.hits |= drop_blocked_lines(lines, storage, box, cell, quadrant, straight) << (32 * i);
            }
        }
        return crossings;
    }

private:
    /// Clears the bits of `lines` whose scan in the direction `straight` has a wall before `box`, or on entering it.
    /// It samples a few cross-sections, each with one word.
    GRIDWEND_INLINE static std::uint64_t drop_blocked_lines(std::uint64_t lines, const GridStorage& storage,
                                                            const Box& box, Cell cell, const ScanQuadrant& quadrant,
                                                            unsigned straight) {
        const bool is_horizontal = direction_y[straight] == 0;
        const unsigned across =
            is_horizontal ? (quadrant.heading_y > 0 ? south : north) : (quadrant.heading_x > 0 ? east : west);
        for (int distance = is_horizontal ? box.get_gap_x(cell) : box.get_gap_y(cell);
             lines != 0 && distance > int{max_primary_steps}; distance = distance * 5 / 8) {
            const Cell sample = offset_cell(cell, straight, distance);
            if (!storage.get_layout().contains(sample.x, sample.y)) return 0;
            lines &= storage.get_jump_points().get_open_window(
                storage.get_layout().get_position(across, sample.x, sample.y));
        }
        return lines;
    }
};

}  // namespace gridwend::detail
