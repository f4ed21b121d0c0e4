// Jump point search (Harabor and Grastien, 2011), with block scans and pruning of intermediate jump points (2014): a
// node's successors are the next cells at which a canonical path may have to turn.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>

#include "../../cell.hpp"
#include "../../core/node_store.hpp"
#include "../../spaces/movement_model.hpp"
#include "primary_scan.hpp"
#include "scan_limits.hpp"
#include "secondary_scan.hpp"

namespace gridwend::detail {

struct JumpSuccessor {
    Cost cost;
    std::uint32_t packed_cell;
    /// See ParentLink. Its high bits are the directions to scan from the cell, or 0 if they are unknown.
    unsigned label;
};

/// Two secondary scans from each cell of four primary scans, a suspension of each, and a goal in each straight
/// direction.
inline constexpr std::size_t max_jump_successors = 4 * (2 * (max_primary_steps + 1) + 2);

/// The directions whose neighbour costs the same as `cell`.
GRIDWEND_NOINLINE inline unsigned get_equal_cost_mask(const DefaultMovementModel& model, Cell cell) {
    const std::uint8_t* terrain = model.get_storage().get_terrain() + model.get_index(cell);
    unsigned mask = 0;
    for (unsigned d = 0; d < 8; ++d)
        mask |= static_cast<unsigned>(terrain[model.get_layout().offsets[d]] == *terrain) << d;
    return mask;
}

GRIDWEND_INLINE unsigned get_equal_cost_mask(const OutEdges& neighbours, Cost cell_cost) {
    unsigned mask = 0;
    for (unsigned d = 0; d < 8; ++d) mask |= static_cast<unsigned>(neighbours(d) == cell_cost) << d;
    return mask;
}

GRIDWEND_NOINLINE inline unsigned get_equal_cost_mask(const MovementModel& model, Cell cell) {
    return get_equal_cost_mask(model.get_neighbour_costs(cell), model.get_cell_cost(cell));
}

/// Scans one grid. It is the expander of a search on a square grid with no zones.
template <AnyMovementModel Model, ScanGoal Goal, class Zones = NoZones>
class JumpScanner {
public:
    GRIDWEND_INLINE JumpScanner(const Model& model, const Goal& goal, const Zones& zones = {})
        : model_(model),
          goal_(goal),
          zones_(zones),
          table_(&get_successor_table(model.get_moves())),
          jump_points_(&select_jump_points(model, goal, zones)),
          covering_quadrants_(quadrant_table.covering[model.get_moves() == Moves::four ? 1 : 0]),
          scan_function_(select_scan_function(model)),
          has_boundaries_(!model.get_storage().is_uniform()),
          uniform_costs_{model.get_uniform_cost(south_east), model.get_uniform_cost(east)} {}

    template <class Relaxer>
    GRIDWEND_INLINE void expand(PackedCell cell, const Relaxer& relaxer) const {
        JumpSuccessor successors[max_jump_successors];
        const JumpSuccessor* const end =
            list_successors(cell, relaxer.get_nodes().get_edge_label(relaxer.index), successors);
        for (const JumpSuccessor* next = successors; next != end; ++next)
            relaxer.relax_edge(PackedCell(next->packed_cell), next->cost, next->label);
    }

    /// Writes the successors from `out` on, and returns their end. `label` is that of the edge into `cell`.
    GRIDWEND_INLINE JumpSuccessor* list_successors(PackedCell cell, unsigned label, JumpSuccessor* out) const {
        // An edit between two slices may have added terrain boundaries, for which a label's directions do not hold.
        unsigned directions = has_special_cases && !has_boundaries_ ? label >> direction_bit_count : 0;
        if (directions == 0) {
            const unsigned incoming = to_incoming_direction(label);
            const unsigned neighbour_mask = model_.get_neighbour_mask(cell);
            directions = table_->after[incoming][neighbour_mask];
            if (has_boundaries_ && model_.is_terrain_boundary(cell)) {
                directions = model_.get_legal_steps(neighbour_mask) &
                             get_boundary_successors(model_.get_moves(), incoming, get_equal_cost_mask(model_, cell));
            }
            if (GRIDWEND_UNLIKELY(goal_.can_be_in_line(cell))) {
                const JumpSuccessor* const first = out;
                out = scan_to_goals(cell, directions, out);
                for (const JumpSuccessor* hit = first; hit != out; ++hit) directions &= ~to_direction_mask(hit->label);
            }
        }
        while (directions != 0) {
            const ScanQuadrant& quadrant = model_.get_layout().quadrants[covering_quadrants_[directions]];
            out = (this->*scan_function_)(cell, quadrant, directions, out);
            directions &= ~quadrant.directions;
        }
        return out;
    }

private:
    static constexpr bool is_default_model = std::same_as<Model, DefaultMovementModel>;
    static constexpr bool has_special_cases = is_default_model && std::same_as<Goal, CellScanGoal>;

    /// The first two are for one goal cell on uniform terrain, with no corner cutting.
    enum class ScanCase : std::uint8_t { four, eight, general };

    using ScanFunction = JumpSuccessor* (JumpScanner::*)(PackedCell, const ScanQuadrant&, unsigned,
                                                         JumpSuccessor*) const;

    /// The bitmap with dead ends pruned, unless an optimal path may enter one.
    GRIDWEND_INLINE static const JumpPointBitmap& select_jump_points(const Model& model,
                                                                     [[maybe_unused]] const Goal& goal,
                                                                     [[maybe_unused]] const Zones& zones) {
        const GridStorage& storage = model.get_storage();
        if constexpr (has_special_cases) {
            if (are_jumps_simple(model) && !may_be_in_dead_end(storage, goal.goal) && !zones.may_need_dead_end(storage))
                return storage.get_pruned_jump_points();
        }
        return storage.get_jump_points();
    }

    /// Each instance is a function of its own, which improves its register allocation.
    GRIDWEND_INLINE static ScanFunction select_scan_function(const Model& model) {
        if constexpr (has_special_cases) {
            if (are_jumps_simple(model))
                return model.get_moves() == Moves::four ? &JumpScanner::scan_quadrant<ScanCase::four>
                                                        : &JumpScanner::scan_quadrant<ScanCase::eight>;
        }
        return &JumpScanner::scan_quadrant<ScanCase::general>;
    }

    /// Scans those of the quadrant's three directions that are in `directions`.
    template <ScanCase Case>
    JumpSuccessor* scan_quadrant(PackedCell origin, const ScanQuadrant& quadrant, unsigned directions,
                                 JumpSuccessor* out) const {
        constexpr bool is_general = Case == ScanCase::general;
        const bool has_diagonals = is_general ? quadrant.heading_x != 0 : Case == ScanCase::eight;
        const Cell cell = origin;
        const bool has_primary = (directions & quadrant.primary.mask) != 0;
        unsigned step_limit = has_primary ? max_primary_steps : 0;
        // A primary scan is suspended in line with a goal, unless it is cheap to try that secondary scan in passing.
        const unsigned steps_to_align = goal_.count_steps_to_align(cell, quadrant, has_diagonals);
        if constexpr (is_general) step_limit = min_value(step_limit, steps_to_align - 1);
        [[maybe_unused]] ZoneList::Crossings crossings;
        if constexpr (Zones::is_present) {
            crossings = zones_.find_crossings(model_.get_storage(), cell, quadrant);
            step_limit = min_value(step_limit, crossings.primary_steps - 1);
        }
        const std::size_t entries[2] = {quadrant.secondaries[0].entry.get_position(cell.x, cell.y),
                                        quadrant.secondaries[1].entry.get_position(cell.x, cell.y)};
        if constexpr (!is_general) {
            jump_points_->prefetch_stops(entries[0]);
            jump_points_->prefetch_stops(entries[1]);
        }
        PrimaryScan primary{};
        if (model_.get_unit_size() == 1) {
            primary = scan_primary<is_general>(model_.get_storage(), *jump_points_, *table_, model_.get_index(cell),
                                               quadrant, entries, step_limit, has_diagonals);
        } else if constexpr (!is_default_model) {
            primary = scan_primary_for_footprint(model_, *table_, cell, quadrant, step_limit);
        }

        // A jump ends where the terrain is about to change, so each step of a scan costs what its last step does.
        const Cost primary_cost = get_step_cost<is_general>(offset_cell(origin, quadrant.primary.direction),
                                                            has_diagonals ? south_east : south);
        const auto get_primary_cell = [&](unsigned step) GRIDWEND_INLINE_LAMBDA {
            return PackedCell(origin.bits + step * quadrant.primary.packed_step);
        };
        if (GRIDWEND_UNLIKELY(primary.is_suspended && has_primary))
            *out++ = {primary.cell_count * primary_cost, get_primary_cell(primary.cell_count).bits,
                      quadrant.primary.direction};
        std::uint64_t hits = primary.hits;
        if constexpr (Zones::is_present) {
            crossings.hits &= ((std::uint64_t{1} << primary.cell_count) - 1) * 0x100000001;
            hits |= crossings.hits;
        }
        for (hits &= ~get_excluded_hits(quadrant, directions); hits != 0; hits &= hits - 1) {
            const unsigned bit = find_lowest_bit(hits);
            const unsigned step = bit % 32;
            const ScanQuadrant::SecondaryScan& scan = quadrant.secondaries[bit / 32];
            const PackedCell turn = get_primary_cell(step);
            ScanStop stop{};
            if (Zones::is_present && ((crossings.hits >> bit) & 1U) != 0) {
                stop = find_stop_or_zone(turn, scan.direction);
            } else {
                stop = find_flagged_stop<is_general>(turn, scan,
                                                     entries[bit / 32] + step * static_cast<std::size_t>(scan.stride));
            }
            if (!stop.is_jump_point) continue;
            const PackedCell end(turn.bits + stop.step_count * scan.packed_step);
            // Computing `next_directions` here overlaps its loads with the relaxation of this edge.
            const unsigned next_directions =
                is_general ? 0 : table_->after[scan.direction][model_.get_neighbour_mask(end)];
            *out++ = {step * primary_cost + stop.step_count * get_step_cost<is_general>(end, east), end.bits,
                      next_directions << direction_bit_count | scan.direction};
        }
        if constexpr (!is_general) {
            if (GRIDWEND_UNLIKELY(steps_to_align < primary.cell_count))
                return scan_to_aligned_goal(get_primary_cell(steps_to_align), steps_to_align * primary_cost, quadrant,
                                            out);
        }
        return out;
    }

    /// `find_stop` where the bitmap has flagged a jump point ahead of the position `entry`.
    template <bool IsGeneralCase>
    GRIDWEND_INLINE ScanStop find_flagged_stop(PackedCell from, const ScanQuadrant::SecondaryScan& scan,
                                               std::size_t entry) const {
        if (IsGeneralCase && model_.get_unit_size() > 1) return find_stop(model_, *table_, from, scan.direction);
        const auto distance = static_cast<unsigned>(jump_points_->get_stop_distance(entry));
        if (!IsGeneralCase || !cuts_corners(model_.get_moves())) return {distance + 1, true};
        // A path that cuts corners turns one cell before the stop, so a stop on the first cell does not count.
        if (distance != 0) return {distance, true};
        if (has_boundaries_) return find_stop(model_, *table_, from, scan.direction);
        const auto step_count = static_cast<unsigned>(jump_points_->get_stop_distance(entry + 1)) + 1;
        const PackedCell end(from.bits + step_count * scan.packed_step);
        return {step_count, table_->after[scan.direction][model_.get_neighbour_mask(end)] != 0};
    }

    GRIDWEND_INLINE ScanStop find_stop_or_zone(Cell cell, unsigned straight) const {
        const ScanStop stop = find_stop(model_, *table_, cell, straight);
        const unsigned steps_to_zone = count_steps_to_zone(cell, straight);
        if (steps_to_zone > stop.step_count) return stop;
        return {steps_to_zone, model_.is_traversable(offset_cell(cell, straight, static_cast<int>(steps_to_zone)))};
    }

    GRIDWEND_INLINE unsigned count_steps_to_zone([[maybe_unused]] Cell cell, [[maybe_unused]] unsigned straight) const {
        if constexpr (Zones::is_present) return zones_.count_steps_to_enter(cell, straight);
        return never_reached;
    }

    template <bool IsGeneralCase>
    GRIDWEND_INLINE Cost get_step_cost(Cell entered, unsigned direction) const {
        return IsGeneralCase && has_boundaries_ ? model_.get_entry_cost(entered, direction)
                                                : uniform_costs_[direction / 4];
    }

    /// From a cell of a primary scan, perhaps its origin, that is in line with the one goal and `cost` from the origin.
    GRIDWEND_NOINLINE JumpSuccessor* scan_to_aligned_goal(Cell cell, Cost cost, const ScanQuadrant& quadrant,
                                                          JumpSuccessor* out) const {
        const Cell goal = goal_.goal;
        const ScanQuadrant::SecondaryScan& scan =
            quadrant
                .secondaries[goal_.count_steps_to_hit(cell, quadrant.secondaries[0].direction) == never_reached ? 1
                                                                                                                : 0];
        const auto step_count = static_cast<unsigned>(abs_value(goal.x - cell.x + goal.y - cell.y));
        const std::size_t stop_distance = jump_points_->get_stop_distance(scan.entry.get_position(cell.x, cell.y));
        *out = {cost + step_count * uniform_costs_[1], PackedCell(goal).bits, scan.direction};
        const bool is_reached = step_count <= stop_distance + std::size_t{model_.is_traversable(goal)};
        return out + static_cast<int>(is_reached && step_count <= count_steps_to_zone(cell, scan.direction));
    }

    /// Ends each secondary scan that would pass over a goal on that goal.
    GRIDWEND_NOINLINE JumpSuccessor* scan_to_goals(Cell cell, unsigned directions, JumpSuccessor* out) const {
        for (directions &= get_secondary_directions(model_.get_moves()); directions != 0;
             directions &= directions - 1) {
            const unsigned straight = find_lowest_bit(directions);
            const unsigned step_count = goal_.count_steps_to_hit(cell, straight);
            if (step_count == never_reached || step_count > find_stop(model_, *table_, cell, straight).step_count ||
                step_count > count_steps_to_zone(cell, straight))
                continue;
            const Cell end = offset_cell(cell, straight, static_cast<int>(step_count));
            if (model_.is_traversable(end))
                *out++ = {step_count * model_.get_entry_cost(end, straight), PackedCell(end).bits, straight};
        }
        return out;
    }

    Model model_;
    Goal goal_;
    Zones zones_;
    const SuccessorTable* table_;
    const JumpPointBitmap* jump_points_;
    const std::uint8_t* covering_quadrants_;
    ScanFunction scan_function_;
    bool has_boundaries_;
    Cost uniform_costs_[2];  // Of a diagonal and a straight step, on a map of one terrain.
};

}  // namespace gridwend::detail
