// An agent's candidate moves for one tick, in its order of preference.
// The hindrance term is from Okumura and Nagai, "Lightweight and Effective Preference Construction in PIBT" (2025).
#pragma once

#include <cstdint>

#include "node_layout.hpp"

namespace gridwend::detail::pibt {

/// A move's preference and its slot in a MoveList, so that a lower key is a better move. From the high bits down: the
/// three flags, the path weight to the goal through this move, a tie-break, and the slot.
struct Move {
    static constexpr std::uint64_t retreating = std::uint64_t{1} << 63;  // It does not lower the agent's value.
    static constexpr std::uint64_t hindering = std::uint64_t{1} << 62;   // It stays in the pushing agent's way.
    static constexpr std::uint64_t pushing = std::uint64_t{1} << 61;
    static constexpr int weight_shift = 8;
    static constexpr int tie_break_shift = 4;
    static constexpr std::uint64_t slot_mask = 0x0F;

    /// After every advance, and before every retreat.
    static constexpr std::uint64_t wait_key = (retreating - 1 - slot_mask) | no_direction;
    static constexpr std::uint64_t invalid_key = UINT64_MAX;

    std::uint64_t key = invalid_key;

    /// The direction of a step; `no_direction` for a wait; higher for a seam or portal edge.
    GRIDWEND_INLINE unsigned get_slot() const { return static_cast<unsigned>(key & slot_mask); }
    GRIDWEND_INLINE bool is_advance() const { return key < wait_key; }
    GRIDWEND_INLINE bool is_valid() const { return key != invalid_key; }
};

/// The low byte of the key of each step, by direction, for each random value and each mask of four directions. It is -1
/// for a blocked direction, which makes the whole key invalid.
struct StepTable {
    std::int8_t low_bits[8][16][8];
};

template <class Table>
inline constexpr Table step_table = [] {
    Table table{};
    for (unsigned index = 0; index < 8 * 16 * 8; ++index) {
        const unsigned random = index / 128;
        const unsigned mask = index / 8 % 16;
        const unsigned direction = index % 8;
        table.low_bits[random][mask][direction] =
            has_direction(mask, direction % 4)
                ? static_cast<std::int8_t>((direction ^ random) << Move::tie_break_shift | direction)
                : -1;
    }
    return table;
}();

/// It is never sorted: the first move usually succeeds, and a scan for the next has no branch to mispredict.
class MoveList {
public:
    /// The four straight steps and the wait must then be set.
    GRIDWEND_INLINE void clear() {
        for_each_of_four(south_east, [&](unsigned slot) { keys_[slot] = Move::invalid_key; });
        slot_count_ = no_direction + 1;
    }

    /// `move` may be invalid.
    GRIDWEND_INLINE void set_move(unsigned slot, Move move, NodeId node) {
        keys_[slot] = move.key;
        nodes_[slot] = node;
    }

    /// A slot for a seam or portal edge with the key `key`. If all are in use, that of the worst such move, or
    /// `no_index` if `key` is worse still.
    unsigned take_extra_slot(std::uint64_t key) {
        if (slot_count_ < capacity) return slot_count_++;
        unsigned worst_slot = no_index;
        for (unsigned slot = no_direction + 1; slot < capacity; ++slot) {
            if (keys_[slot] <= key) continue;
            key = keys_[slot];
            worst_slot = slot;
        }
        return worst_slot;
    }

    GRIDWEND_INLINE NodeId get_node(Move move) const { return nodes_[move.get_slot()]; }

    /// Makes the worst move the first. It leaves `is_advance` meaningless.
    void reverse() {
        for_each_key([](std::uint64_t& key) {
            if (key != Move::invalid_key) key ^= ~Move::slot_mask;
        });
    }

    /// Removes the best move, and returns it; an invalid one at the end.
    GRIDWEND_INLINE Move pop() {
        Move move;
        for_each_key([&](std::uint64_t key) GRIDWEND_INLINE_LAMBDA { move.key = min_value(move.key, key); });
        keys_[move.get_slot()] = Move::invalid_key;
        return move;
    }

private:
    static constexpr unsigned capacity = 15;

    template <class Visitor>
    GRIDWEND_INLINE void for_each_key(const Visitor& visitor) {
        const auto visit_slot = [&](unsigned slot) GRIDWEND_INLINE_LAMBDA { visitor(keys_[slot]); };
        for_each_of_four(east, visit_slot);
        visit_slot(no_direction);
        for_each_of_four(south_east, visit_slot);
        for (unsigned slot = no_direction + 1; slot < slot_count_; ++slot) visit_slot(slot);
    }

    unsigned slot_count_;
    std::uint64_t keys_[capacity + 1];  // The last is the slot of an invalid move.
    NodeId nodes_[capacity + 1];
};

}  // namespace gridwend::detail::pibt
