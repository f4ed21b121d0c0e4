// Hub labels (Cohen, Halperin, Kaplan and Zwick, 2003; Abraham, Delling, Goldberg and Werneck, 2011), and the query on
// two of them. By the cover property, any two labels share a hub that is on a shortest path between their nodes.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>

#include "../../cell.hpp"
#include "../../support/buffer.hpp"

namespace gridwend::detail {

/// A cost divided by the greatest common divisor of the step costs, so that it fits 32 bits.
using HubDistance = std::uint32_t;

inline constexpr HubDistance infinite_hub_distance = HubDistance{1} << 31;

struct HubEntry {
    std::uint16_t hub;        // Its rank: 0 is the most important.
    std::uint16_t tree_node;  // Where the path to the hub enters the hub's shortest-path tree.
    HubDistance distance;
};

/// The query packs the index of an entry into 16 bits.
inline constexpr std::size_t max_label_size = 0xFFFF;

/// Many labels in one array.
template <class Entry>
struct LabelArray {
    Buffer<std::uint32_t> offsets;
    Buffer<Entry> entries;

    explicit LabelArray(std::pmr::memory_resource* memory) : offsets(memory), entries(memory) {}

    GRIDWEND_INLINE ListView<Entry> operator[](std::size_t index) const {
        return ListView<Entry>(entries.data() + offsets[index], entries.data() + offsets[index + 1]);
    }

    /// Called before the first label, and after each.
    void push_offset() { offsets.push_back(static_cast<std::uint32_t>(entries.size())); }

    std::size_t bytes_used() const { return offsets.bytes_used() + entries.bytes_used(); }
};

/// The hub that minimises the sum of the distances in two labels.
struct CommonHub {
    HubDistance distance = infinite_hub_distance;
    std::uint32_t hub = 0;
    std::uint32_t start_tree_node = 0;
    std::uint32_t goal_tree_node = 0;
};

/// Converts a stored entry to a HubEntry with the distance from the query's cell.
template <class Decoder, class Entry>
concept EntryDecoder = std::same_as<std::invoke_result_t<const Decoder&, Entry>, HubEntry>;

/// One label scattered into an array indexed by hub, which a second label is then looked up in. Unlike a merge of
/// sorted labels, this has no unpredictable branch. It is a view of scratch memory that is empty between queries.
class HubDistanceArray {
public:
    HubDistanceArray(Buffer<std::uint64_t>& slots, std::uint32_t hub_count) {
        while (slots.size() < hub_count) slots.push_back(empty_slot);
        slots_ = slots.data();
    }

    GRIDWEND_INLINE bool contains(std::size_t hub) const { return slots_[hub] != empty_slot; }
    GRIDWEND_INLINE HubDistance get_distance(std::size_t hub) const {
        return static_cast<HubDistance>(slots_[hub] >> 32);
    }
    GRIDWEND_INLINE HubEntry get_entry(std::uint16_t hub) const {
        return {hub, static_cast<std::uint16_t>(slots_[hub] >> 16), get_distance(hub)};
    }

    /// Keeps the entry if its distance is the least for its hub.
    GRIDWEND_INLINE void insert(HubEntry entry) const {
        const std::uint64_t slot = std::uint64_t{entry.distance} << 32 | std::uint32_t{entry.tree_node} << 16;
        slots_[entry.hub] = min_value(slots_[entry.hub], slot);
    }

    GRIDWEND_INLINE void erase(std::size_t hub) const { slots_[hub] = empty_slot; }

    /// The nearer of `best` and the best hub that `goal_label` has in common with this array.
    template <class Entry, EntryDecoder<Entry> Decoder>
    GRIDWEND_INLINE CommonHub find_common_hub(ListView<Entry> goal_label, const Decoder& decode, CommonHub best) const {
        std::uint64_t min_sum = empty_slot;
        for (std::size_t i = 0; i < goal_label.size(); ++i) {
            const HubEntry entry = decode(goal_label[i]);
            min_sum = min_value<std::uint64_t>(min_sum, slots_[entry.hub] + (std::uint64_t{entry.distance} << 32) + i);
        }
        if (min_sum >> 32 >= best.distance) return best;
        const HubEntry entry = decode(goal_label[min_sum & 0xFFFFU]);
        return {.distance = static_cast<HubDistance>(min_sum >> 32),
                .hub = entry.hub,
                .start_tree_node = static_cast<std::uint32_t>(min_sum >> 16) & 0xFFFFU,
                .goal_tree_node = entry.tree_node};
    }

private:
    static constexpr std::uint64_t empty_slot = std::uint64_t{infinite_hub_distance} << 32;

    std::uint64_t* slots_;  // From the high bits: the distance, the tree node, and 16 zeros.
};

/// The memory of one thread's queries.
struct HubLabelScratch {
    Buffer<std::uint64_t> hub_slots;
    Buffer<std::uint32_t> connections;
    Buffer<Cell> waypoints;

    explicit HubLabelScratch(std::pmr::memory_resource* memory)
        : hub_slots(memory), connections(memory), waypoints(memory) {}

    std::size_t bytes_used() const {
        return hub_slots.bytes_used() + connections.bytes_used() + waypoints.bytes_used();
    }
};

}  // namespace gridwend::detail
