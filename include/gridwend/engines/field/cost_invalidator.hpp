// The first phase of a field's repair: discards the costs that may have risen.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

#include "field_search.hpp"
#include "tile_bitmap.hpp"

namespace gridwend::detail {

/// A cell is supported if a goal or a valid neighbour still gives it its cost. Afterwards every valid cell is.
///
/// Testing a cell takes three times as long as computing its cost again. So once the region has proved large, as behind
/// a chokepoint, whole parts of tiles are invalidated untested.
template <Topology T>
class CostInvalidator {
public:
    /// `boundary` will include each invalidated cell that can get a cost from a valid cell or a goal.
    CostInvalidator(FieldSearch<T>& search, Buffer<NodeIndex>& boundary)
        : search_(search),
          store_(search.store),
          invalidated_(search.scratch.invalidated_cells),
          boundary_(boundary),
          exact_limit_(store_.get_index_count() / 64) {}

    /// A region is invalidated in straight runs, which is friendly to branch prediction. By the time that a run's cells
    /// are examined for dependants, most have no valid neighbour left.
    ///
    /// Returns false, with the store in no valid state, if a new build is faster.
    GRIDWEND_NOINLINE bool invalidate_cells(ListView<NodeIndex> edited) {
        invalidated_.clear();
        boundary_.clear();
        for (const NodeIndex index : edited) invalidate_if_unsupported(index);
        for (std::size_t i = 0; i < invalidated_.size(); ++i) {
            const auto [index, cost] = invalidated_[i];
            if (!store_.has_flag(index, remote_flags) && !store_.has_reached_neighbour(index)) continue;
            // In a maze a tile has many components, and each takes a pass over the tile.
            if (component_count_ > store_.tiles.size() + 16) return false;
            boundary_.push_back(index);
            const auto is_dependant = [&](NodeIndex child, Cost edge_cost) GRIDWEND_INLINE_LAMBDA {
                return store_.costs[child] - (cost + edge_cost) < infinite_cost - (cost + edge_cost);
            };
            for (unsigned mask = store_.select_steps(index, store_.is_outward, is_dependant); mask != 0;
                 mask &= mask - 1) {
                const unsigned d = find_lowest_bit(mask);
                for (NodeIndex next = index; invalidate_if_unsupported(next = store_.get_neighbour(next, d));) {
                }
            }
            search_.for_each_portal_child(index, [&](NodeIndex child, Cost portal_cost) {
                if (is_dependant(child, portal_cost)) invalidate_if_unsupported(child);
            });
        }
        return true;
    }

private:
    static constexpr NodeIndex tile_area = FieldStore::tile_area;

    /// A cell with one of these can get its cost, or pass it on, other than through an adjacent index.
    static constexpr std::uint8_t remote_flags = FieldFlags::seam | FieldFlags::portal | FieldFlags::goal;

    /// Whether the cell has a path that costs no more than its old one. A portal of cost 0 does not count: it may be in
    /// a cycle.
    GRIDWEND_INLINE bool is_supported(NodeIndex index) const {
        const Cost cost = store_.costs[index];
        if (!store_.is_traversable(index)) return false;
        if (store_.get_start_cost(index) <= cost) return true;
        const unsigned candidates = store_.select_supporting_steps(index, cost);
        if (!store_.has_flag(index, FieldFlags::stored_parents)) return candidates != 0;
        bool has_support = false;
        search_.for_each_parent_cost(index, candidates, [&](NodeIndex parent, Cost candidate_cost) {
            has_support = has_support || (candidate_cost <= cost && store_.costs[parent] < cost);
        });
        return has_support;
    }

    /// Returns whether it invalidated this cell alone, so that a run may continue.
    GRIDWEND_INLINE bool invalidate_if_unsupported(NodeIndex index) {
        if (store_.costs[index] == infinite_cost || is_supported(index)) return false;
        min_cost_ = min_value(min_cost_, store_.costs[index]);
        if (invalidated_.size() >= exact_limit_) {
            invalidate_component(index);
            return false;
        }
        invalidated_.push_back({index, std::exchange(store_.costs[index], infinite_cost)});
        return true;
    }

    /// Invalidates the cell and, without a test of their support, the cells of its tile that are connected to it and
    /// cost at least `min_cost_`. Lists only those that can have an edge to a valid cell.
    GRIDWEND_NOINLINE void invalidate_component(NodeIndex index) {
        const NodeIndex first = index / tile_area * tile_area;
        Cost* const costs = &store_.costs[first];
        const Cost min_cost = min_cost_;
        ++component_count_;
        TileBitmap others = TileBitmap::from_bytes(&store_.cost_classes[first], 0xFF);
        TileBitmap candidates;
        for (unsigned i = 0; i < TileBitmap::word_count; ++i) {
            std::uint64_t word = 0;
            for (unsigned bit = 64; bit != 0; bit -= 4) {
                const auto add_cell = [&](unsigned j) GRIDWEND_INLINE_LAMBDA {
                    word = 2 * word + unsigned{costs[64 * i + bit - j] - min_cost < infinite_cost - min_cost};
                };
                add_cell(1), add_cell(2), add_cell(3), add_cell(4);
            }
            candidates.words[i] = word;
        }
        const TileBitmap component = candidates.find_component(index - first);
        const TileBitmap flagged = TileBitmap::from_bytes(&store_.flags[first], remote_flags);
        for (unsigned i = 0; i < TileBitmap::word_count; ++i) others.words[i] &= ~component.words[i];
        for (unsigned i = 0; i < TileBitmap::word_count; ++i) {
            const std::uint64_t exposed = TileBitmap::dilate_horizontally(others.dilate_vertically(i)) |
                                          TileBitmap::get_perimeter(i) | flagged.words[i];
            for (std::uint64_t bits = component.words[i] & exposed; bits != 0; bits &= bits - 1) {
                const unsigned cell = 64 * i + find_lowest_bit(bits);
                invalidated_.push_back({first + cell, costs[cell]});
            }
            for (std::uint64_t bits = component.words[i]; bits != 0; bits &= bits - 1)
                costs[64 * i + find_lowest_bit(bits)] = infinite_cost;
        }
    }

    FieldSearch<T>& search_;
    FieldStore& store_;
    Buffer<CellCost>& invalidated_;  // With their old costs.
    Buffer<NodeIndex>& boundary_;
    std::size_t exact_limit_;  // The number of cells that are invalidated one at a time.
    std::uint32_t component_count_ = 0;
    Cost min_cost_ = infinite_cost;  // Of the unsupported cells so far.
};

}  // namespace gridwend::detail
