// The open set: a bucket queue (Dial, 1969) of the nodes to expand, lowest F first, and newest first among equals.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "node_heap.hpp"
#include "node_store.hpp"

namespace gridwend::detail {

/// A ring of narrow buckets on F, each a stack, makes a push or a pop a few instructions. An F beyond the ring goes
/// to an overflow heap. The order within a bucket is not exact, which the search corrects by reopening nodes.
class OpenSet {
public:
    static constexpr unsigned ring_size = 1024;

    explicit OpenSet(std::pmr::memory_resource* memory) : heads_(memory), links_(memory), overflow_heap_(memory) {}

    /// Clears the set. Buckets will be at most `bucket_width` wide; with 0 the order is exact, with `tie_break`.
    GRIDWEND_NOINLINE void reset(Cost bucket_width, TieBreak tie_break = TieBreak::newest_first) {
        if (heads_.empty()) heads_.fill_bytes(ring_size, 0);
        for (unsigned word = 0; word < ring_word_count; ++word) {
            for (std::uint64_t bits = std::exchange(occupied_[word], 0); bits != 0; bits &= bits - 1)
                heads_[word * 64 + find_lowest_bit(bits)].next = 0;
        }
        links_.resize(1);  // Link 0 marks an empty stack.
        free_link_ = 0;
        overflow_heap_.clear(tie_break);
        current_bucket_ = 0;
        ring_limit_ = end_bucket_ = infinite_cost;
        ring_span_ = bucket_width == 0 ? 0 : ring_size;
        bucket_shift_ = static_cast<unsigned>(std::bit_width(bucket_width | 1U) - 1);
    }

    GRIDWEND_INLINE void push(Cost f, NodeIndex index) {
        const Cost bucket = f >> bucket_shift_;
        if (GRIDWEND_UNLIKELY(bucket - current_bucket_ >= ring_span_)) {
            push_outside_ring(f, index);
        } else {
            push_to_bucket(static_cast<unsigned>(bucket % ring_size), index);
        }
    }

    /// Undoes the last pop.
    GRIDWEND_NOINLINE void unpop(NodeIndex index) {
        push_to_bucket(static_cast<unsigned>(current_bucket_ % ring_size), index);
    }

    /// From now on `pop` may stop once every remaining F is `bound` or more.
    void set_upper_bound(Cost bound) {
        end_bucket_ = bound == 0 ? 0 : min_value(end_bucket_, ((bound - 1) >> bucket_shift_) + 1);
        ring_limit_ = min_value(ring_limit_, end_bucket_);
    }

    /// The lowest F of the bucket that was popped last.
    Cost get_current_f() const { return current_bucket_ << bucket_shift_; }

    /// The next node, or `no_node`.
    GRIDWEND_INLINE NodeIndex pop() {
        if (heads_[current_bucket_ % ring_size].next == 0) {
            const Cost bucket = find_next_bucket();
            if (GRIDWEND_UNLIKELY(bucket >= ring_limit_)) return pop_overflow();
            current_bucket_ = bucket;
        }
        Link& head = heads_[current_bucket_ % ring_size];
        const Link top = head;
        head = links_[top.next];
        links_[top.next].next = free_link_;
        free_link_ = top.next;
        return top.index;
    }

    std::size_t bytes_used() const { return heads_.bytes_used() + links_.bytes_used() + overflow_heap_.bytes_used(); }

private:
    static constexpr unsigned ring_word_count = ring_size / 64;

    struct Link {
        NodeIndex index;
        std::uint32_t next;
    };

    GRIDWEND_INLINE void push_to_bucket(unsigned bucket, NodeIndex index) {
        if (GRIDWEND_UNLIKELY(free_link_ == 0)) add_free_links();
        const std::uint32_t link = free_link_;
        free_link_ = links_[link].next;
        links_[link] = heads_[bucket];
        heads_[bucket] = {index, link};
        occupied_[bucket / 64] |= std::uint64_t{1} << (bucket % 64);
    }

    GRIDWEND_NOINLINE void add_free_links() {
        constexpr std::uint32_t batch_size = 32;
        const auto first = static_cast<std::uint32_t>(links_.size());
        links_.resize(first + batch_size);
        for (std::uint32_t i = 0; i < batch_size; ++i) links_[first + i].next = first + i + 1;
        links_.back().next = 0;
        free_link_ = first;
    }

    GRIDWEND_NOINLINE void push_outside_ring(Cost f, NodeIndex index) {
        // Only an inconsistent heuristic gives an F below the current bucket.
        if (ring_span_ != 0 && (f >> bucket_shift_) < current_bucket_) {
            unpop(index);
        } else {
            overflow_heap_.push(f, index);
            ring_limit_ = min_value(ring_limit_, f >> bucket_shift_);
        }
    }

    GRIDWEND_NOINLINE NodeIndex pop_overflow() {
        if (ring_limit_ == end_bucket_) return no_node;
        current_bucket_ = ring_limit_;
        const NodeIndex index = overflow_heap_.pop();
        ring_limit_ = end_bucket_;
        if (!overflow_heap_.empty())
            ring_limit_ = min_value(end_bucket_, overflow_heap_.get_min_key() >> bucket_shift_);
        return index;
    }

    /// Marks the current bucket as empty, and finds the next occupied one.
    GRIDWEND_INLINE Cost find_next_bucket() {
        const std::size_t position = current_bucket_ % ring_size;
        std::uint64_t& occupied = occupied_[position / 64];
        occupied &= ~(std::uint64_t{1} << (position % 64));
        if (const std::uint64_t ahead = occupied >> (position % 64); ahead != 0)
            return current_bucket_ + find_lowest_bit(ahead);
        for (unsigned skipped = 1; skipped <= ring_word_count && ring_span_ != 0; ++skipped) {
            const std::uint64_t later = occupied_[(position / 64 + skipped) % ring_word_count];
            if (later != 0) return current_bucket_ - position % 64 + skipped * 64 + find_lowest_bit(later);
        }
        return infinite_cost;
    }

    Buffer<Link> heads_;  // The top of each stack is stored here, which saves a dependent load in `pop`.
    Buffer<Link> links_;
    std::uint32_t free_link_ = 0;
    std::uint64_t occupied_[ring_word_count] = {};  // A bit for each bucket with a node, and perhaps the current one.
    Cost current_bucket_ = 0;
    Cost end_bucket_ = 0;  // The first bucket that need not be popped.
    Cost ring_limit_ = 0;  // That, or the overflow heap's lowest bucket if it is lower.
    Cost ring_span_ = 0;
    unsigned bucket_shift_ = 0;
    NodeHeap overflow_heap_;
};

}  // namespace gridwend::detail
