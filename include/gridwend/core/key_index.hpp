// A hash table that indexes its keys in insertion order, and is cleared in constant time.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "../cell.hpp"
#include "../support/buffer.hpp"

namespace gridwend::detail {

/// Open addressing with linear probing. Stored indices continue from one `clear` to the next, so that stale slots
/// need not be erased until they pass `IndexLimit`.
template <class Key, class Value, std::uint32_t IndexLimit = std::uint32_t{1} << 31>
class KeyIndex {
public:
    struct Entry {
        Key key;
        Value value;
    };

    static constexpr std::uint32_t absent = ~std::uint32_t{0};

    explicit KeyIndex(std::pmr::memory_resource* memory) : entries_(memory), slots_(memory) {}

    KeyIndex(const KeyIndex& other) : KeyIndex(nullptr) { *this = other; }
    KeyIndex(KeyIndex&&) noexcept = default;
    KeyIndex& operator=(const KeyIndex& other) {
        if (this == &other) return *this;
        clear();
        for (const Entry& entry : other.entries_) add(entry.key, entry.value);
        return *this;
    }
    KeyIndex& operator=(KeyIndex&&) noexcept = default;
    ~KeyIndex() = default;

    /// Also shrinks the part of the table in use, so that it stays in the cache.
    GRIDWEND_NOINLINE void clear() {
        base_index_ += size();
        entries_.clear();
        if (base_index_ >= IndexLimit) {
            slots_.fill_bytes(slots_.size(), 0);
            base_index_ = 1;
        }
        set_capacity(min_value(capacity_.value, cached_capacity));
    }

    GRIDWEND_INLINE std::uint32_t size() const { return static_cast<std::uint32_t>(entries_.size()); }
    GRIDWEND_INLINE Entry& operator[](std::uint32_t index) { return entries_[index]; }
    GRIDWEND_INLINE const Entry& operator[](std::uint32_t index) const { return entries_[index]; }

    /// The key's index, or `absent`.
    GRIDWEND_INLINE std::uint32_t find(const Key& key) const {
        if (entries_.empty()) return absent;
        const std::uint32_t stored = slots_[find_slot(key)];
        return stored < base_index_ ? absent : stored - base_index_;
    }

    /// The key's index. A new key starts with `value`.
    GRIDWEND_INLINE std::uint32_t add(const Key& key, const Value& value) {
        if (GRIDWEND_UNLIKELY(entries_.size() >= capacity_.value)) grow();
        for (std::size_t slot = get_home_slot(key);; slot = (slot + 1) & slot_mask_) {
            const std::uint32_t stored = slots_[slot];
            if (stored < base_index_) {
                const std::uint32_t index = size();
                slots_[slot] = base_index_ + index;
                entries_.push_reserved({key, value});
                return index;
            }
            if (entries_[stored - base_index_].key == key) return stored - base_index_;
        }
    }

    /// `add`, for callers outside an inner loop, which then share one copy of its code.
    GRIDWEND_NOINLINE std::uint32_t add_out_of_line(const Key& key, const Value& value) { return add(key, value); }

    /// The number of keys that it holds before it grows.
    std::size_t capacity() const { return capacity_.value; }

    std::size_t bytes_used() const { return entries_.bytes_used() + slots_.bytes_used(); }

private:
    static constexpr std::size_t slots_per_key = 4;  // A collision costs a mispredicted branch.
    static constexpr std::size_t cached_capacity = 2048;
    static constexpr std::uint32_t entry_limit = std::uint32_t{1} << 29;

    GRIDWEND_INLINE std::size_t get_home_slot(const Key& key) const {
        std::uint64_t hash = 0;
        if constexpr (std::is_same_v<Key, Cell>) {
            // A product carries bits only upwards, and floors differ only in the high bits of y.
            hash = pack_cell(key) ^ static_cast<std::uint32_t>(key.y);
        } else if constexpr (std::is_same_v<Key, PackedCell>) {
            hash = key.bits;
        } else {
            hash = std::hash<Key>{}(key);
        }
        return static_cast<std::uint32_t>((hash * 0x9E3779B97F4A7C15) >> 32) & slot_mask_;
    }

    GRIDWEND_INLINE std::size_t find_slot(const Key& key) const {
        std::size_t slot = get_home_slot(key);
        while (slots_[slot] >= base_index_ && !(entries_[slots_[slot] - base_index_].key == key))
            slot = (slot + 1) & slot_mask_;
        return slot;
    }

    void set_capacity(std::size_t key_count) {
        capacity_.value = key_count;
        slot_mask_ = key_count * slots_per_key - 1;
    }

    GRIDWEND_COLD void grow() {
        if (entries_.size() >= entry_limit) raise_invalid_argument("a search's node count", size(), "below 2^29");
        const std::size_t key_count = capacity() == 0 ? 32 : (capacity() < 4096 ? 4 : 2) * capacity();
        entries_.reserve(key_count);
        if (slots_.size() < key_count * slots_per_key) slots_.fill_bytes(key_count * slots_per_key, 0);
        set_capacity(key_count);
        base_index_ += size();
        for (std::uint32_t index = 0; index < size(); ++index)
            slots_[find_slot(entries_[index].key)] = base_index_ + index;
    }

    Buffer<Entry> entries_;
    Buffer<std::uint32_t> slots_;  // `base_index_` plus an index. A lower value is stale, and means an empty slot.
    ResetOnMove<std::size_t> capacity_;
    std::uint32_t base_index_ = 1;
    std::size_t slot_mask_ = 0;
};

}  // namespace gridwend::detail
