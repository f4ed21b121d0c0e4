// Repairs a field after edits, with the dynamic shortest-path algorithm of Ramalingam and Reps (1996).
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "cost_invalidator.hpp"
#include "parent_writer.hpp"

namespace gridwend::detail {

/// It invalidates the cells that no neighbour supports any longer, and searches again from their boundary and from the
/// edited cells. No step to an adjacent cell may cost 0.
template <Topology T>
class FieldRepair {
public:
    explicit FieldRepair(FieldSearch<T>& search)
        : search_(search),
          store_(search.store),
          boundary_(search.scratch.work_list),
          edited_(search.scratch.changed_cells) {
        edited_.clear();
        boundary_.clear();
    }

    /// Reloads the tiles whose steps an edit in `area` can have changed. `floor_origin` is the floor's cell (0, 0).
    /// Returns false if so many cells were edited that a new build is faster.
    bool add_area(Cell floor_origin, Area area) {
        const auto& floor = search_.topology.get_floor(floor_origin);
        const Box box = Box{{area.x, area.y}, {area.x + area.width - 1, area.y + area.height - 1}};
        for_each_aligned_area<tile_size>(floor, box.dilate(floor.get_unit_size(), 1), [&](Area part) {
            const NodeIndex corner = store_.find({part.x, floor_origin.y + part.y});
            if (FieldStore::is_sentinel(corner)) return;
            reload_tile(corner);
            // A rule may depend on terrain that has the same cost.
            for (int i = 0; i < part.width * part.height && search_.settings.rule.is_present(); ++i)
                add_edited(corner + static_cast<NodeIndex>(i / part.width * tile_size + i % part.width));
        });
        return edited_.size() <= 4 * tile_area + store_.get_index_count() / 8;
    }

    void add_portal_end(Cell cell) {
        const NodeIndex index = search_.loader.add_cell(cell);
        reload_tile(index);
        add_edited(index);
    }

    /// Returns false, with the store in no valid state, if a new build is faster.
    bool repair_costs() {
        if (edited_.empty() && boundary_.empty()) return true;
        const bool has_rule = search_.settings.rule.is_present();
        add_neighbours(edited_);
        for (const NodeIndex index : boundary_) add_edited(index);
        for (std::size_t i = 0; i < edited_.size() && has_rule; ++i)
            store_.flags[edited_[i]] |= FieldFlags::stored_parents;
        for (const NodeIndex index : edited_) store_.clear_flag(index, FieldFlags::pending);
        if (!CostInvalidator<T>(search_, boundary_).invalidate_cells(edited_)) return false;

        // Costs are written only after all are read, so that only the boundary enters the open set.
        search_.reset_open_set();
        Buffer<CellCost>& seeds = search_.scratch.seeds;
        seeds.clear();
        for (const Buffer<NodeIndex>* cells : {&boundary_, &edited_}) {
            for (const NodeIndex index : *cells) {
                const Cost cost = get_best_cost(index);
                if (cost < store_.costs[index] || (cost != infinite_cost && store_.can_lower_neighbour(index)))
                    seeds.push_back({index, cost});
            }
        }
        for (const auto [index, cost] : seeds) search_.open_cell(index, cost);
        search_.run(has_rule ? &boundary_ : nullptr);
        if (has_rule) list_changed_cells();

        ParentWriter<T> writer(search_);
        for (std::size_t i = 0; i < edited_.size() && has_rule; ++i) writer.add_cell(edited_[i]);
        writer.add_portal_cells();
        writer.finish();
        return true;
    }

private:
    static constexpr int tile_size = FieldStore::tile_size;
    static constexpr NodeIndex tile_area = FieldStore::tile_area;

    GRIDWEND_INLINE void add_once(Buffer<NodeIndex>& list, NodeIndex index) {
        if (FieldStore::is_sentinel(index) || store_.has_flag(index, FieldFlags::pending)) return;
        store_.flags[index] |= FieldFlags::pending;
        list.push_back(index);
    }

    void add_edited(NodeIndex index) { add_once(edited_, index); }

    /// Adds the other end of each edge of the listed cells.
    void add_neighbours(Buffer<NodeIndex>& list) {
        for (std::size_t i = 0, count = list.size(); i < count; ++i) {
            const NodeIndex index = list[i];
            for (unsigned mask = store_.get_steps(index); mask != 0; mask &= mask - 1)
                add_once(list, store_.get_neighbour(index, find_lowest_bit(mask)));
            const auto add_other_end = [&](NodeIndex other, Cost /*cost*/) { add_once(list, other); };
            search_.for_each_portal_child(index, add_other_end);
            search_.for_each_portal_parent(index, add_other_end);
        }
    }

    void reload_tile(NodeIndex any_index) {
        const NodeIndex first = any_index / tile_area * tile_area;
        std::uint8_t masks[tile_area], classes[tile_area], flags[tile_area];
        std::memcpy(masks, &store_.neighbour_masks[first], tile_area);
        std::memcpy(classes, &store_.cost_classes[first], tile_area);
        std::memcpy(flags, &store_.flags[first], tile_area);
        search_.loader.load_tile(first);
        constexpr std::uint64_t kept_flags =
            (FieldFlags::goal | FieldFlags::stored_parents | FieldFlags::pending) * each_byte;
        for (NodeIndex i = 0; i < tile_area; i += 8) {
            std::uint8_t* const new_flags = &store_.flags[first + i];
            store_bytes(new_flags, load_bytes(new_flags) | (load_bytes(flags + i) & kept_flags));
            const auto for_each_change = [&](const std::uint8_t* old, const std::uint8_t* now, const auto& visitor) {
                const std::uint64_t difference = load_bytes(old + i) ^ load_bytes(now + i);
                if (difference == 0) return;
                for (std::uint64_t bytes = flag_nonzero_bytes(difference); bytes != 0; bytes &= bytes - 1)
                    visitor(first + i + find_lowest_bit(bytes) / 8);
            };
            for_each_change(classes, &store_.cost_classes[first], [&](NodeIndex index) { add_edited(index); });
            for_each_change(masks, &store_.neighbour_masks[first],
                            [&](NodeIndex index) { boundary_.push_back(index); });
        }
    }

    GRIDWEND_INLINE Cost get_best_cost(NodeIndex index) const {
        if (!store_.is_traversable(index)) return infinite_cost;
        Cost best = min_value(store_.costs[index], store_.get_start_cost(index));
        const unsigned improving = store_.select_supporting_steps(index, min_value(best, infinite_cost - 1));
        search_.for_each_parent_cost(index, improving, [&](NodeIndex /*parent*/, Cost candidate_cost) {
            best = min_value(best, candidate_cost);
        });
        return best;
    }

    /// Adds to `edited_` the other cells whose parents can have changed.
    void list_changed_cells() {
        for (const NodeIndex index : edited_) store_.flags[index] |= FieldFlags::pending;
        for (const CellCost& cell : search_.scratch.invalidated_cells) add_edited(cell.index);
        for (const NodeIndex index : boundary_) add_edited(index);
        add_neighbours(edited_);
        for (const NodeIndex index : edited_) store_.clear_flag(index, FieldFlags::pending);
    }

    FieldSearch<T>& search_;
    FieldStore& store_;
    // At first the cells whose neighbour mask changed: both ends of a changed step are among them or in `edited_`.
    // After the invalidation, its boundary.
    Buffer<NodeIndex>& boundary_;
    Buffer<NodeIndex>& edited_;
};

}  // namespace gridwend::detail
