// The open set of a field: delta-stepping (Meyer and Sanders, 2003) around a bucket queue, for locality of memory.
#pragma once

#include <cstddef>
#include <cstdint>

#include "../../core/open_set.hpp"
#include "field_store.hpp"

namespace gridwend::detail {

/// On a large map the frontier of Dijkstra's algorithm does not fit in the cache. So costs are cut into bands, and a
/// band is finished for one block of the map before the next. Where blocks meet, a few cells are expanded twice.
class BandedQueue {
public:
    explicit BandedQueue(std::pmr::memory_resource* memory)
        : open_set_(memory), deferred_(memory), seeds_(memory), blocks_(memory) {}

    /// Without `has_bands`, cells are popped in order of cost, to within `bucket_width`.
    void reset(Cost bucket_width, bool has_bands) {
        open_set_.reset(bucket_width);
        deferred_.clear();
        blocks_.clear();
        seeds_.clear();
        bucket_width_ = bucket_width;
        band_width_ = target_depth * bucket_width;
        band_begin_ = 0;
        band_end_ = has_bands ? 0 : infinite_cost;
        block_index_ = 0;
        push_count_ = 0;
    }

    GRIDWEND_INLINE void push(Cost cost, NodeIndex index) {
        if (GRIDWEND_UNLIKELY(cost >= band_end_)) return defer(cost, index);
        ++push_count_;
        open_set_.push(cost - band_begin_, index);
    }

    /// The next cell, or `no_node`. The store must hold each cell's lowest pushed cost, or a lower one.
    GRIDWEND_INLINE NodeIndex pop(const FieldStore& store) {
        const NodeIndex index = open_set_.pop();
        return GRIDWEND_UNLIKELY(index == no_node) ? start_block(store) : index;
    }

    std::size_t bytes_used() const {
        return open_set_.bytes_used() + deferred_.bytes_used() + seeds_.bytes_used() + blocks_.bytes_used();
    }

private:
    static constexpr int block_shift = 8;
    static constexpr std::size_t max_cached_frontier = 1024;
    static constexpr std::uint64_t target_depth = 48;  // The width of a band, in expansions for each of its seeds.
    static constexpr std::uint32_t no_seed = ~std::uint32_t{0};

    struct Entry {
        Cost cost;
        NodeIndex index;
        std::uint32_t next;  // In the same block.
    };

    GRIDWEND_NOINLINE void defer(Cost cost, NodeIndex index) { deferred_.push_back({cost, index, no_seed}); }

    GRIDWEND_NOINLINE NodeIndex start_block(const FieldStore& store) {
        while (block_index_ < blocks_.size() || start_band(store)) {
            open_set_.reset(bucket_width_);
            for (std::uint32_t i = blocks_[block_index_++].value; i != no_seed; i = seeds_[i].next) {
                if (store.costs[seeds_[i].index] == seeds_[i].cost) push(seeds_[i].cost, seeds_[i].index);
            }
            if (const NodeIndex index = open_set_.pop(); index != no_node) return index;
        }
        return no_node;
    }

    /// Moves the deferred cells of the next band to a list for each block. Returns false if there is none.
    bool start_band(const FieldStore& store) {
        if (deferred_.empty()) return false;
        // A band must also do enough work to amortise the scan of the deferred cells.
        const std::uint64_t target = max_value<std::uint64_t>(target_depth * seeds_.size(), deferred_.size() / 2);
        if (push_count_ > 2 * target) band_width_ = max_value(bucket_width_, band_width_ / 2);
        if (2 * push_count_ < target && band_width_ < cost_ceiling / 2) band_width_ *= 2;
        band_begin_ = infinite_cost;
        for (const Entry& entry : deferred_) band_begin_ = min_value(band_begin_, entry.cost);
        band_end_ = band_begin_ + band_width_;

        seeds_.clear();
        std::size_t kept_count = 0;
        for (const Entry entry : deferred_) {
            if (entry.cost < band_end_) {
                seeds_.push_back(entry);
            } else {
                deferred_[kept_count++] = entry;
            }
        }
        deferred_.resize(kept_count);
        blocks_.clear();
        for (std::uint32_t i = 0; i < seeds_.size(); ++i) {
            const Cell cell = seeds_.size() > max_cached_frontier ? store.get_cell(seeds_[i].index) : Cell{};
            const std::uint32_t block = blocks_.add({cell.x >> block_shift, cell.y >> block_shift}, no_seed);
            seeds_[i].next = std::exchange(blocks_[block].value, i);
        }
        block_index_ = 0;
        push_count_ = 0;
        return true;
    }

    OpenSet open_set_;
    Buffer<Entry> deferred_;
    Buffer<Entry> seeds_;
    KeyIndex<Cell, std::uint32_t> blocks_;  // From a block to its first seed.
    Cost bucket_width_ = 0;
    Cost band_width_ = 0;
    Cost band_begin_ = 0;
    Cost band_end_ = 0;
    std::uint32_t block_index_ = 0;
    std::uint64_t push_count_ = 0;
};

}  // namespace gridwend::detail
