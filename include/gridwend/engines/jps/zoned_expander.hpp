// Jump point search with seams, portals or a step rule: jumps end at zones, whose cells take single steps.
#pragma once

#include <concepts>
#include <cstddef>
#include <optional>

#include "../../spaces/remote_zones.hpp"
#include "../../spaces/step_rule.hpp"
#include "../../support/deferred.hpp"
#include "jump_scanner.hpp"

namespace gridwend::detail {

inline constexpr std::size_t max_rule_zones = 16;

template <ScanGoal RegionGoal>
struct ZonedSearchGoal {
    RegionGoal region;         // `on_floor(offset)` gives it in a floor's coordinates.
    std::optional<Cell> cell;  // Set if the region is this one cell.
    int seam_margin;           // How far the region reaches from a goal, and so across a seam.
};

/// The rule applies only to portals, and to steps out of `rule_zones`. That relaxes the problem, so a resulting path
/// on which the rule changes no other step is optimal.
template <Topology T, ScanGoal RegionGoal, AnyRuleReference Rule>
class ZonedJumpExpander {
public:
    ZonedJumpExpander(const T& topology, const ZonedSearchGoal<RegionGoal>& goal, ListView<Box> rule_zones,
                      const Rule& rule)
        : topology_(topology), goal_(goal), rule_zones_(rule_zones), rule_(rule) {}

    template <class Relaxer>
    GRIDWEND_INLINE void expand(Cell cell, const Relaxer& relaxer) const {
        const int offset = get_floor_offset(topology_, cell);
        if (offset != floor_offset_) load_floor(cell);
        JumpSuccessor successors[max_jump_successors];
        const JumpSuccessor* const end =
            list_successors({cell.x, cell.y - offset}, relaxer.get_nodes().get_edge_label(relaxer.index), successors);
        for (const JumpSuccessor* next = successors; next != end; ++next) {
            const Cell local = PackedCell(next->packed_cell);
            relaxer.relax_edge(Cell{local.x, local.y + offset}, next->cost, next->label);
        }
        if constexpr (T::is_layered) {
            if (!get_zones().contains({cell.x, cell.y - offset})) return;
            topology_.for_each_portal_edge(cell, false, [&](Cell next, Cost cost, unsigned direction) {
                const Cost extra_cost = rule_(cell, next, direction);
                if (extra_cost != infinite_cost) relaxer.relax_edge(next, cost + extra_cost);
            });
        }
    }

private:
    using Floor = std::remove_cvref_t<decltype(std::declval<T>().get_floor(Cell{}))>;

    GRIDWEND_INLINE ZoneList get_zones() const {
        return {ListView<Box>(zones_, zones_ + zone_count_), !rule_zones_.empty()};
    }

    GRIDWEND_NOINLINE void load_floor(Cell cell) const {
        floor_offset_ = get_floor_offset(topology_, cell);
        floor_ = topology_.get_floor(cell);
        zone_count_ = 0;
        for_each_remote_zone(topology_, cell, goal_.seam_margin, [&](const Box& box) { zones_[zone_count_++] = box; });
        // Pruning at a cell assumes that the rule changes no edge out of its neighbours.
        for (const Box& box : rule_zones_) {
            if (get_floor_offset(topology_, box.low) == floor_offset_)
                zones_[zone_count_++] =
                    Box{topology_.to_floor_cell(box.low), topology_.to_floor_cell(box.high)}.dilate(1, 1);
        }
        if (goal_.cell && floor_.get_model().is_default()) {
            constexpr Cell off_floor{-4, -4};
            const bool is_here = get_floor_offset(topology_, *goal_.cell) == floor_offset_;
            default_scanner_.emplace(floor_.get_model().to_default_model(),
                                     CellScanGoal{is_here ? topology_.to_floor_cell(*goal_.cell) : off_floor},
                                     get_zones());
        } else {
            general_scanner_.emplace(floor_.get_model(), goal_.region.on_floor(floor_offset_), get_zones());
        }
    }

    GRIDWEND_NOINLINE JumpSuccessor* list_successors(Cell cell, unsigned label, JumpSuccessor* out) const {
        if (get_zones().contains(cell)) return list_steps(cell, to_incoming_direction(label), out);
        return default_scanner_ ? default_scanner_->list_successors(cell, label, out)
                                : general_scanner_->list_successors(cell, label, out);
    }

    GRIDWEND_NOINLINE JumpSuccessor* list_steps(Cell cell, unsigned incoming, JumpSuccessor* out) const {
        const MovementModel& model = floor_.get_model();
        const bool is_at_seam = floor_.is_at_seam(cell);
        const bool is_uniform = !is_at_seam && !model.is_terrain_boundary(cell);
        OutEdges edges = is_uniform   ? model.get_uniform_out_edges(cell, model.get_wall_free_mask(cell))
                         : is_at_seam ? floor_.get_neighbour_costs(cell)
                                      : model.get_neighbour_costs(cell);
        const unsigned neighbour_mask = edges.directions;
        unsigned directions = model.get_legal_steps(neighbour_mask);
        if (rule_zones_.empty()) {
            const unsigned equal_cost_mask =
                is_uniform ? neighbour_mask : get_equal_cost_mask(edges, floor_.get_cell_cost(cell));
            directions &= equal_cost_mask == neighbour_mask
                              ? get_successor_table(model.get_moves()).after[incoming][equal_cost_mask]
                              : get_boundary_successors(model.get_moves(), incoming, equal_cost_mask);
        }
        if (!is_uniform) model.convert_to_out_edges(edges);
        const Cell from{cell.x, cell.y + floor_offset_};
        const bool is_in_rule_zone = ZoneList{rule_zones_}.contains(from);
        for (; directions != 0; directions &= directions - 1) {
            const unsigned d = find_lowest_bit(directions);
            const Cell next = floor_.get_adjacent(cell, d);
            const Cost extra_cost = is_in_rule_zone ? rule_(from, {next.x, next.y + floor_offset_}, d) : 0;
            if (extra_cost != infinite_cost) *out++ = {edges(d) + extra_cost, PackedCell(next).bits, d};
        }
        return out;
    }

    const T& topology_;
    ZonedSearchGoal<RegionGoal> goal_;
    ListView<Box> rule_zones_;  // In the plane's coordinates.
    Rule rule_;

    // The floor of the latest expansion.
    mutable int floor_offset_ = -1;
    mutable Floor floor_;
    mutable std::size_t zone_count_ = 0;
    mutable Box zones_[max_remote_zones + max_rule_zones] = {};
    mutable std::optional<JumpScanner<DefaultMovementModel, Deferred<CellScanGoal, T>, ZoneList>> default_scanner_;
    mutable std::optional<JumpScanner<MovementModel, RegionGoal, ZoneList>> general_scanner_;
};

}  // namespace gridwend::detail
