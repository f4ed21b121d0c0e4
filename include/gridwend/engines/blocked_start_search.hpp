// Leads a unit out of the cells where it does not fit: a breadth-first search through blocked cells.
#pragma once

#include <cstddef>
#include <cstdint>

#include "../core/key_index.hpp"
#include "../core/node_store.hpp"
#include "../spaces/remote_zones.hpp"
#include "../spaces/step_rule.hpp"

namespace gridwend::detail {

/// Layer n holds the cells that are n steps from the start. Its traversable cells are exits, and are not expanded.
template <Topology T>
class BlockedStartSearch {
public:
    explicit BlockedStartSearch(std::pmr::memory_resource* memory) : nodes_(memory) {}

    GRIDWEND_COLD void reset(Cell start) {
        nodes_.clear();
        nodes_.add_out_of_line(start, {0, no_node, false});
        next_index_ = 0;
        layer_end_ = 1;
        bounds_ = {start, start};
    }

    bool is_exhausted() const { return next_index_ == nodes_.size(); }

    /// Contains every cell reached.
    const Box& get_bounds() const { return bounds_; }

    /// Expands one cell. If that completes a layer, calls `on_exit(cell, cost)` for each of the layer's exits.
    template <AnyRuleReference Rule, std::invocable<Cell, Cost> OnExit>
    GRIDWEND_COLD void advance(const T& topology, const Rule& rule, const OnExit& on_exit) {
        if (!nodes_[next_index_].value.is_exit) expand(topology, rule, next_index_);
        if (++next_index_ != layer_end_) return;
        for (; layer_end_ < nodes_.size(); ++layer_end_) {
            if (nodes_[layer_end_].value.is_exit) on_exit(nodes_[layer_end_].key, nodes_[layer_end_].value.cost);
        }
    }

    /// Inserts the blocked cells before `cells`, which begin with an exit.
    GRIDWEND_COLD void prepend_path(Buffer<Cell>& cells) const {
        const NodeIndex exit = nodes_.find(cells[0]);
        reverse_list(cells);
        for (NodeIndex index = nodes_[exit].value.parent; index != no_node; index = nodes_[index].value.parent)
            cells.push_back(nodes_[index].key);
        reverse_list(cells);
    }

    std::size_t bytes_used() const { return nodes_.bytes_used(); }

private:
    struct Record {
        Cost cost;
        NodeIndex parent;
        bool is_exit;
    };

    template <AnyRuleReference Rule>
    GRIDWEND_INLINE void expand(const T& topology, const Rule& rule, NodeIndex index) {
        const Cell from = nodes_[index].key;
        const auto& floor = topology.get_floor(from);
        const Cell local = topology.to_floor_cell(from);
        unsigned neighbour_mask = 0;
        for (unsigned d = 0; d < 8; ++d)
            neighbour_mask |= unsigned{floor.is_traversable(floor.get_adjacent(local, d))} << d;
        for (unsigned mask = floor.get_geometry().get_direction_mask(local); mask != 0; mask &= mask - 1) {
            const unsigned d = find_lowest_bit(mask);
            const Cell adjacent = floor.get_adjacent(local, d);
            const unsigned legal_steps = floor.get_model().get_legal_steps(neighbour_mask | to_direction_mask(d));
            if (!floor.contains(adjacent) || !has_direction(legal_steps, d)) continue;
            const Cell to{adjacent.x, adjacent.y + get_floor_offset(topology, from)};
            const Cost extra_cost = rule(from, to, d);
            if (extra_cost == infinite_cost) continue;
            const bool is_exit = has_direction(neighbour_mask, d);
            const Cost step_cost =
                floor.get_model().get_step_cost(is_exit ? floor.get_cell_cost(adjacent) : topology.get_scale().unit, d);
            const Record record{min_value(nodes_[index].value.cost + step_cost + extra_cost, cost_ceiling + 1), index,
                                is_exit};
            const NodeIndex next = nodes_.add_out_of_line(to, record);
            if (next >= layer_end_ && record.cost < nodes_[next].value.cost) nodes_[next].value = record;
            bounds_ = bounds_.extend_to(to);
        }
    }

    KeyIndex<Cell, Record> nodes_;  // In breadth-first order.
    NodeIndex next_index_ = 0;
    NodeIndex layer_end_ = 0;
    Box bounds_ = {};
};

}  // namespace gridwend::detail
