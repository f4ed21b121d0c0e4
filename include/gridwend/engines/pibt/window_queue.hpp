// A bucket queue whose keys may also decrease, as they do under an inflated heuristic. OpenSet assumes that they rise.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "../../core/node_heap.hpp"
#include "node_layout.hpp"

namespace gridwend::detail::pibt {

/// A window of 4096 buckets, each a stack, with a two-level bitmap that finds the lowest without a branch. A key below
/// the window joins its first bucket. One above it waits in a heap until the window is empty and moves there.
template <class Map>
class WindowQueue {
public:
    explicit WindowQueue(std::pmr::memory_resource* memory) : heads_(memory), links_(memory), overflow_heap_(memory) {
        heads_.fill_bytes(window_size, 0);
    }

    /// Clears the queue. Buckets will be at most `bucket_width` wide, and the window begins a little below `first_key`.
    void reset(std::uint64_t bucket_width, std::uint64_t first_key) {
        for (; summary_ != 0; summary_ &= summary_ - 1) {
            const unsigned word = find_lowest_bit(summary_);
            std::memset(&heads_[word * 64], 0, 64 * sizeof heads_[0]);
            occupied_[word] = 0;
        }
        links_.resize(1);  // Link 0 ends a stack, and the free list.
        free_link_ = 0;
        overflow_heap_.clear();
        bucket_shift_ = static_cast<unsigned>(std::bit_width(bucket_width | 1U) - 1);
        move_window(first_key >> bucket_shift_);
    }

    GRIDWEND_INLINE void push(std::uint64_t key, NodeId node) {
        const std::uint64_t bucket = (key >> bucket_shift_) - first_bucket_;
        if (GRIDWEND_UNLIKELY(bucket >= window_size)) return push_outside_window(key >> bucket_shift_, node);
        push_to_bucket(bucket, node);
    }

    /// The next node, or `no_index`.
    GRIDWEND_INLINE NodeId pop() {
        if (GRIDWEND_UNLIKELY(summary_ == 0) && !refill_window()) return no_index;
        const unsigned word = find_lowest_bit(summary_);
        std::uint64_t& occupied = occupied_[word];
        std::uint32_t& head = heads_[word * 64 + find_lowest_bit(occupied)];
        const Link link = links_[head];
        links_[head].next = free_link_;
        free_link_ = std::exchange(head, link.next);
        occupied &= occupied - static_cast<std::uint64_t>(link.next == 0);
        summary_ &= summary_ - static_cast<std::uint64_t>(occupied == 0);
        return link.node;
    }

    std::size_t bytes_used() const { return heads_.bytes_used() + links_.bytes_used() + overflow_heap_.bytes_used(); }

private:
    static constexpr std::uint64_t window_size = 64 * 64;

    struct Link {
        NodeId node;
        std::uint32_t next;
    };

    void move_window(std::uint64_t bucket) { first_bucket_ = bucket - min_value(bucket, window_size / 4); }

    GRIDWEND_INLINE void push_to_bucket(std::uint64_t bucket, NodeId node) {
        if (free_link_ == 0) {
            links_.push_back({});
            free_link_ = static_cast<std::uint32_t>(links_.size() - 1);
        }
        const std::uint32_t index = std::exchange(free_link_, links_[free_link_].next);
        links_[index].node = node;
        links_[index].next = std::exchange(heads_[static_cast<std::size_t>(bucket)], index);
        occupied_[bucket / 64] |= std::uint64_t{1} << (bucket % 64);
        summary_ |= std::uint64_t{1} << (bucket / 64);
    }

    GRIDWEND_NOINLINE void push_outside_window(std::uint64_t bucket, NodeId node) {
        if (bucket < first_bucket_) return push_to_bucket(0, node);
        overflow_heap_.push(bucket, node);
    }

    GRIDWEND_NOINLINE bool refill_window() {
        if (overflow_heap_.empty()) return false;
        move_window(overflow_heap_.get_min_key());
        while (!overflow_heap_.empty() && overflow_heap_.get_min_key() - first_bucket_ < window_size) {
            const std::uint64_t bucket = overflow_heap_.get_min_key() - first_bucket_;
            push_to_bucket(bucket, overflow_heap_.pop());
        }
        return true;
    }

    Buffer<std::uint32_t> heads_;
    Buffer<Link> links_;
    NodeHeap overflow_heap_;
    std::uint64_t occupied_[64] = {};  // A bit for each bucket.
    std::uint64_t summary_ = 0;        // A bit for each word of `occupied_`.
    std::uint64_t first_bucket_ = 0;
    std::uint32_t free_link_ = 0;
    unsigned bucket_shift_ = 0;
};

}  // namespace gridwend::detail::pibt
