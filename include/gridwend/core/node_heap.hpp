// A binary heap of node indices with a total order, which std::priority_queue does not promise.
#pragma once

#include <cstddef>
#include <cstdint>

#include "node_store.hpp"

namespace gridwend::detail {

/// Which of several entries with one key is popped first.
enum class TieBreak : std::uint8_t { newest_first, oldest_first };

class NodeHeap {
public:
    explicit NodeHeap(std::pmr::memory_resource* memory) : entries_(memory) {}

    void clear(TieBreak tie_break = TieBreak::newest_first) {
        entries_.clear();
        push_count_ = 0;
        sequence_mask_ = tie_break == TieBreak::newest_first ? 0 : ~std::uint32_t{0};
    }

    bool empty() const { return entries_.empty(); }
    Cost get_min_key() const { return entries_[0].key; }

    GRIDWEND_NOINLINE void push(Cost key, NodeIndex index) {
        entries_.resize(entries_.size() + 1);
        sift_up(entries_.size() - 1, {key, push_count_++ ^ sequence_mask_, index});
    }

    GRIDWEND_NOINLINE NodeIndex pop() {
        const NodeIndex top = entries_[0].index;
        const Entry last = entries_.pop_back();
        const std::size_t size = entries_.size();
        std::size_t hole = 0;
        for (std::size_t child = 1; child < size; child = 2 * hole + 1) {
            child += static_cast<std::size_t>(child + 1 < size && precedes(entries_[child + 1], entries_[child]));
            entries_[hole] = entries_[child];
            hole = child;
        }
        sift_up(hole, last);
        return top;
    }

    std::size_t bytes_used() const { return entries_.bytes_used(); }

private:
    struct Entry {
        Cost key;
        std::uint32_t sequence;
        NodeIndex index;
    };

    GRIDWEND_INLINE static bool precedes(const Entry& a, const Entry& b) {
        return a.key < b.key + static_cast<Cost>(a.sequence > b.sequence);
    }

    GRIDWEND_INLINE void sift_up(std::size_t hole, Entry entry) {
        for (; hole > 0 && precedes(entry, entries_[(hole - 1) / 2]); hole = (hole - 1) / 2)
            entries_[hole] = entries_[(hole - 1) / 2];
        entries_[hole] = entry;
    }

    Buffer<Entry> entries_;
    std::uint32_t push_count_ = 0;
    std::uint32_t sequence_mask_ = 0;
};

}  // namespace gridwend::detail
