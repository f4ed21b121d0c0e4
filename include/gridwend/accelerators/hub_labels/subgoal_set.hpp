// The nodes of a subgoal graph (Uras, Koenig and Hernández, 2013) on a uniform-cost grid: the cells at the convex
// corners of obstacles, where a canonical path has a forced neighbour.
#pragma once

#include <cstddef>
#include <cstdint>

#include "../../cell.hpp"
#include "../../engines/canonical_ordering.hpp"
#include "../../spaces/movement_model.hpp"
#include "../../storage/jump_point_bitmap.hpp"
#include "hub_label.hpp"

namespace gridwend::detail {

/// Called as `visitor(subgoal, distance, incoming_direction)`.
template <class Visitor>
concept SubgoalVisitor = std::invocable<const Visitor&, std::uint32_t, HubDistance, unsigned>;

/// `Model` decides which steps are legal, and `metric` what they cost. Subgoals are numbered in row-major order.
template <AnyMovementModel Model>
class SubgoalSet {
public:
    /// A subgoal's number fits 16 bits.
    static constexpr std::uint32_t max_count = 0xFFFF;

    SubgoalSet(const Model& model, AxisMetric metric, std::pmr::memory_resource* memory)
        : model_(model), metric_(metric), cells_(memory), rank_blocks_(memory), stops_(memory) {}

    /// Returns false if there are more than `max_count`.
    bool build() {
        const SuccessorTable& successors = get_successor_table<Model>(model_.get_moves());
        bool has_forced_neighbour[256] = {};  // By neighbour mask.
        for (unsigned incoming = 0; incoming < 8; ++incoming) {
            for (unsigned mask = 0; mask < 256; ++mask) {
                if (has_direction(model_.get_legal_steps(mask), get_opposite(incoming)) &&
                    (successors.after[incoming][mask] & ~successors.after[incoming][all_directions]) != 0)
                    has_forced_neighbour[mask] = true;
            }
        }
        const GridLayout& layout = model_.get_layout();
        for (int y = 0; y < layout.height && size() <= max_count; ++y) {
            for (int x = 0; x < layout.width; ++x) {
                if (model_.is_traversable({x, y}) && has_forced_neighbour[model_.get_neighbour_mask({x, y})])
                    cells_.push_back(Cell{x, y});
            }
        }
        if (size() > max_count) return false;
        mark_stops(has_forced_neighbour);
        rank_blocks_.fill_bytes(layout.get_index(0, layout.height) / 32 + 1, 0);
        for (std::uint32_t subgoal = size(); subgoal-- > 0;) {
            const std::size_t index = model_.get_index(cells_[subgoal]);
            rank_blocks_[index / 32] = {rank_blocks_[index / 32].mask | 1U << index % 32, subgoal};
        }
        return true;
    }

    std::uint32_t size() const { return static_cast<std::uint32_t>(cells_.size()); }
    const Model& get_model() const { return model_; }
    const AxisMetric& get_metric() const { return metric_; }
    Cell get_cell(std::uint32_t subgoal) const { return cells_[subgoal]; }

    /// Visits each subgoal that is direct-h-reachable from `from` by a canonical path: the path costs the heuristic's
    /// value, and passes no other subgoal. Returns the number of primary steps scanned.
    template <SubgoalVisitor Visitor>
    std::size_t for_each_direct_h_reachable(Cell from, const Visitor& visitor) const {
        const AxisMetric metric = metric_;
        const auto visit_cell = [&](Cell cell, unsigned incoming) {
            visitor(get_subgoal(cell), static_cast<HubDistance>(metric.get_cost_between(from, cell)), incoming);
        };
        // The clearance: the steps from the cell before `position` to the next subgoal.
        const auto get_clearance = [&](std::size_t position) GRIDWEND_INLINE_LAMBDA {
            return static_cast<int>(stops_.get_stop_distance(position)) + 1;
        };
        const GridLayout& layout = model_.get_layout();
        int clearances[8] = {};
        for (unsigned mask = get_secondary_directions(model_.get_moves()); mask != 0; mask &= mask - 1) {
            const unsigned d = find_lowest_bit(mask);
            const std::size_t position = layout.get_position(d, from.x, from.y) + 1;
            clearances[d] = stops_.has_jump_point().test(position) ? get_clearance(position) : no_subgoal;
            if (clearances[d] != no_subgoal) visit_cell(offset_cell(from, d, clearances[d]), d);
        }
        const bool has_diagonals = model_.get_moves() != Moves::four;
        const unsigned end_quadrant = has_diagonals ? south_quadrant : north_quadrant + 1;
        std::size_t total_step_count = 0;
        for (unsigned i = has_diagonals ? 0 : south_quadrant; i < end_quadrant; ++i) {
            const ScanQuadrant& quadrant = layout.quadrants[i];
            const std::uint8_t* masks = model_.get_storage().get_neighbour_masks() + model_.get_index(from);
            const auto has_primary_step = [&](std::ptrdiff_t offset) GRIDWEND_INLINE_LAMBDA {
                return (model_.get_legal_steps(masks[offset]) & quadrant.primary.mask) != 0;
            };
            const auto make_bound = [&](const ScanQuadrant::SecondaryScan& scan) {
                return ScanBound{scan.entry.get_position(from.x, from.y), clearances[scan.direction], 0};
            };
            ScanBound bounds[2] = {make_bound(quadrant.secondaries[0]), make_bound(quadrant.secondaries[1])};
            const auto scan_secondary = [&](ScanBound& bound, const ScanQuadrant::SecondaryScan& scan,
                                            int step) GRIDWEND_INLINE_LAMBDA {
                bound.position += static_cast<std::size_t>(scan.stride);
                if (!stops_.has_jump_point().test(bound.position)) return;
                const int clearance = get_clearance(bound.position);
                if (clearance >= bound.clearance) {
                    const std::ptrdiff_t offset = std::ptrdiff_t{bound.clearance} * layout.offsets[scan.direction];
                    while (bound.verified_step < step &&
                           has_primary_step(bound.verified_step * quadrant.offset + offset))
                        ++bound.verified_step;
                    if (bound.verified_step == step) return;
                }
                bound = {bound.position, clearance, step};
                visit_cell(offset_cell(offset_cell(from, quadrant.primary.direction, step), scan.direction, clearance),
                           scan.direction);
            };
            int step = 0;
            while (has_primary_step(step * quadrant.offset)) {
                ++step;
                if (stops_.is_stop(model_.get_index(from) + static_cast<std::size_t>(step * quadrant.offset))) {
                    visit_cell(offset_cell(from, quadrant.primary.direction, step), quadrant.primary.direction);
                    break;
                }
                scan_secondary(bounds[0], quadrant.secondaries[0], step);
                scan_secondary(bounds[1], quadrant.secondaries[1], step);
            }
            total_step_count += static_cast<std::size_t>(step);
        }
        return total_step_count;
    }

    /// Connects a query's cell to the subgoal graph: the same, except that a subgoal is connected to itself alone.
    template <SubgoalVisitor Visitor>
    std::size_t connect_cell(Cell cell, const Visitor& visitor) const {
        if (!stops_.is_stop(model_.get_index(cell))) return for_each_direct_h_reachable(cell, visitor);
        visitor(get_subgoal(cell), HubDistance{0}, unsigned{no_direction});
        return 0;
    }

    std::size_t bytes_used() const { return cells_.bytes_used() + rank_blocks_.bytes_used() + stops_.bytes_used(); }

private:
    static constexpr int no_subgoal = Grid::side_limit + 1;

    /// For 32 consecutive cells: which are subgoals, and the number of the first.
    struct RankBlock {
        std::uint32_t mask;
        std::uint32_t first_subgoal;
    };

    /// A subgoal bounds the later secondary scans, because a cell with a larger clearance is reached at the same cost
    /// through it. That needs legal primary steps from the subgoal, which are verified lazily.
    struct ScanBound {
        std::size_t position;
        int clearance;
        int verified_step;
    };

    GRIDWEND_INLINE std::uint32_t get_subgoal(Cell cell) const {
        const RankBlock block = rank_blocks_[model_.get_index(cell) / 32];
        return block.first_subgoal + count_bits(block.mask & ((1U << model_.get_index(cell) % 32) - 1));
    }

    void mark_stops(const bool (&is_subgoal)[256]) {
        const GridLayout& layout = model_.get_layout();
        stops_.reset(layout.get_position_count());
        for (int y = 0; y < layout.height; ++y) {
            for (int x = 0; x < layout.width; ++x) {
                for (unsigned d = east; d <= north && model_.is_traversable({x, y}); ++d) {
                    stops_.write(layout.get_position(d, x, y), is_subgoal[model_.get_neighbour_mask({x, y})] ? 1 : 0, 1,
                                 1);
                }
            }
        }
    }

    Model model_;
    AxisMetric metric_;
    Buffer<PackedCell> cells_;
    Buffer<RankBlock> rank_blocks_;
    JumpPointBitmap stops_;  // At walls and subgoals.
};

}  // namespace gridwend::detail
