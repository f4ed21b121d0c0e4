// Many short, growable lists in one array: adjacency lists and labels under construction.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

#include "../cell.hpp"
#include "../support/buffer.hpp"

namespace gridwend::detail {

/// Appending to any list invalidates the views of all lists.
template <class Item>
class ListPool {
public:
    explicit ListPool(std::pmr::memory_resource* memory) : lists_(memory), items_(memory) {}

    /// Becomes `list_count` empty lists.
    void reset(std::size_t list_count) {
        lists_.fill_bytes(list_count, 0);
        items_.clear();
        items_.reserve(list_count * min_capacity);
        total_capacity_ = 0;
    }

    GRIDWEND_INLINE ListView<Item> operator[](std::size_t list) const {
        const Item* first = items_.data() + lists_[list].offset;
        return ListView<Item>(first, first + lists_[list].size);
    }

    GRIDWEND_INLINE Item& at(std::size_t list, std::size_t index) { return items_[lists_[list].offset + index]; }

    GRIDWEND_INLINE void push_back(std::size_t list, Item item) {
        if (GRIDWEND_UNLIKELY(lists_[list].size == lists_[list].capacity)) grow_list(list);
        at(list, lists_[list].size++) = item;
    }

    /// Replaces the item with the list's last one.
    GRIDWEND_INLINE void swap_remove(std::size_t list, std::size_t index) {
        at(list, index) = at(list, --lists_[list].size);
    }

    /// Empties a list, and frees its capacity.
    void release_list(std::size_t list) { total_capacity_ -= std::exchange(lists_[list], List{}).capacity; }

    std::size_t get_total_capacity() const { return total_capacity_; }

private:
    static constexpr std::uint32_t min_capacity = 8;

    struct List {
        std::size_t offset;
        std::uint32_t size;
        std::uint32_t capacity;
    };

    void grow_list(std::size_t list) {
        const std::uint32_t increase = max_value(min_capacity, lists_[list].capacity);
        total_capacity_ += increase;
        lists_[list].capacity += increase;
        if (items_.size() + lists_[list].capacity <= items_.capacity()) return move_to_end(lists_[list], items_);

        // Moved lists leave gaps, and compaction takes far less memory than doubling the array.
        Buffer<Item> compacted(items_.get_resource());
        compacted.reserve(total_capacity_ + total_capacity_ / 2 + lists_.size());
        for (List& other : lists_) move_to_end(other, compacted);
        items_ = std::move(compacted);
    }

    /// `target` has the capacity.
    void move_to_end(List& list, Buffer<Item>& target) const {
        const std::size_t old_offset = std::exchange(list.offset, target.size());
        target.resize(list.offset + list.capacity);
        for (std::size_t i = 0; i < list.size; ++i) target[list.offset + i] = items_[old_offset + i];
    }

    Buffer<List> lists_;
    Buffer<Item> items_;
    std::size_t total_capacity_ = 0;
};

}  // namespace gridwend::detail
