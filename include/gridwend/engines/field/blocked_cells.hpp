// Extends a field into the cells on which the unit does not fit, for `allow_blocked_start`.
#pragma once

#include <bit>
#include <cstddef>

#include "parent_writer.hpp"

namespace gridwend::detail {

/// A breadth-first search, so that a path has the fewest blocked cells, and among those the lowest cost.
template <Topology T>
class BlockedCellSearch {
public:
    explicit BlockedCellSearch(FieldSearch<T>& search)
        : search_(search), store_(search.store), queue_(search.scratch.changed_cells) {
        queue_.clear();
    }

    /// Gives each blocked cell a path to the cells that an inward field reaches.
    void extend_field() {
        for (NodeIndex index = FieldStore::tile_area, end = store_.get_index_count(); index < end; ++index) {
            if (store_.costs[index] != infinite_cost && store_.is_traversable(index) &&
                store_.neighbour_masks[index] != all_directions)
                relax_blocked_neighbours(index);
        }
        while (close_level()) expand_level();
    }

    /// Computes a range from a blocked origin, through the exits that have the fewest blocked cells.
    void solve_range(NodeIndex origin) {
        write_cell(origin, 0, 0);
        bool has_exit = false;
        while (!has_exit && close_level()) {
            for_each_exit([&](NodeIndex exit, Cost cost, unsigned /*direction*/) {
                has_exit = true;
                store_.add_goal(exit, cost);
            });
            if (!has_exit) expand_level();
        }
        if (has_exit) solve_field(search_);

        // Keep only the blocked cells that are on a path, and of their parents only the one that `get_parent` gives.
        for_each_exit([&](NodeIndex exit, Cost cost, unsigned direction) {
            if (cost != store_.costs[exit]) return;
            store_.flags[exit] |= FieldFlags::stored_parents;
            store_.links[exit] = static_cast<FieldStore::Link>(to_direction_mask(get_opposite(direction)));
            for (NodeIndex index = store_.get_parent(exit);
                 index != no_node && !store_.has_flag(index, FieldFlags::pending); index = store_.get_parent(index))
                store_.flags[index] |= FieldFlags::pending;
        });
        for (const NodeIndex index : queue_) {
            if (!store_.has_flag(index, FieldFlags::pending)) store_.costs[index] = infinite_cost;
            store_.links[index] =
                static_cast<FieldStore::Link>(std::bit_floor(static_cast<unsigned>(store_.links[index])));
        }
    }

private:
    /// Finalises the cells that were added since the last call. Returns false if there is none, or no budget for them.
    bool close_level() {
        std::size_t& budget = search_.settings.expansion_limit;
        const std::size_t count = queue_.size() - level_end_;
        for (std::size_t i = level_end_; i < queue_.size(); ++i) {
            store_.clear_flag(queue_[i], FieldFlags::pending);
            if (count > budget) store_.costs[queue_[i]] = infinite_cost;
        }
        if (count == 0 || count > budget) return false;
        if (budget != SIZE_MAX) budget -= count;
        level_begin_ = std::exchange(level_end_, queue_.size());
        return true;
    }

    void expand_level() {
        for (std::size_t i = level_begin_; i < level_end_; ++i) relax_blocked_neighbours(queue_[i]);
    }

    /// The child's cost through this parent, or at least `infinite_cost` if the step is illegal.
    Cost get_child_cost(NodeIndex parent, NodeIndex child, unsigned direction) const {
        const NodeIndex from = store_.is_outward ? parent : child;
        const unsigned heading = store_.is_outward ? direction : get_opposite(direction);
        if (!has_direction(store_.to_steps(from, store_.neighbour_masks[from] | to_direction_mask(heading)), heading))
            return infinite_cost;
        return store_.costs[parent] + store_.get_step_cost(parent, child, direction) +
               search_.get_extra_cost(parent, child, direction);
    }

    void relax_blocked_neighbours(NodeIndex index) {
        for (unsigned mask = store_.get_map_directions(index) & ~unsigned{store_.neighbour_masks[index]}; mask != 0;
             mask &= mask - 1) {
            const unsigned d = find_lowest_bit(mask);
            const NodeIndex child = search_.loader.add_neighbour(index, d);
            if (store_.costs[child] != infinite_cost && !store_.has_flag(child, FieldFlags::pending)) continue;
            const Cost cost = get_child_cost(index, child, d);
            if (cost <= min_value(store_.costs[child], search_.settings.cost_limit))
                write_cell(child, cost, to_direction_mask(get_opposite(d)));
        }
    }

    void write_cell(NodeIndex index, Cost cost, unsigned parents) {
        if (store_.costs[index] == infinite_cost) queue_.push_back(index);
        if (store_.costs[index] == cost) parents |= static_cast<unsigned>(store_.links[index]);
        store_.costs[index] = cost;
        store_.links[index] = static_cast<FieldStore::Link>(parents);
        store_.flags[index] |= FieldFlags::stored_parents | FieldFlags::pending;
    }

    /// Calls `visitor(exit, cost, direction)` for each step from the last level to a cell on which the unit fits.
    template <std::invocable<NodeIndex, Cost, unsigned> Visitor>
    void for_each_exit(const Visitor& visitor) {
        for (std::size_t i = level_begin_; i < level_end_; ++i) {
            for (unsigned mask = store_.neighbour_masks[queue_[i]]; mask != 0; mask &= mask - 1) {
                const unsigned d = find_lowest_bit(mask);
                const NodeIndex exit = search_.loader.add_neighbour(queue_[i], d);
                if (const Cost cost = get_child_cost(queue_[i], exit, d); cost < infinite_cost) visitor(exit, cost, d);
            }
        }
    }

    FieldSearch<T>& search_;
    FieldStore& store_;
    Buffer<NodeIndex>& queue_;
    std::size_t level_begin_ = 0;
    std::size_t level_end_ = 0;
};

}  // namespace gridwend::detail
