// The canonical ordering of paths (Harabor and Grastien, 2011; Sturtevant and Rabin, 2016): which successors an optimal
// path can need.
//
// Across uniform terrain many paths tie. The canonical one takes its primary steps before its secondary ones: diagonal
// before straight or, with four neighbours, vertical before horizontal. It turns otherwise only at a forced neighbour.
#pragma once

#include <bit>
#include <cstdint>

#include "../cell.hpp"
#include "../spaces/movement_model.hpp"

namespace gridwend::detail {

/// The natural and forced neighbours for one incoming direction.
struct PruningRule {
    std::uint8_t natural;
    struct Forced {
        std::uint8_t obstacle;    // If this neighbour is an obstacle,
        std::uint8_t directions;  // these steps are needed too.
    } forced[2];

    /// `clear` is the mask of neighbours that are not obstacles.
    GRIDWEND_INLINE constexpr unsigned get_successors(unsigned clear) const {
        return natural | (forced[0].directions & (((clear >> forced[0].obstacle) & 1U) - 1)) |
               (forced[1].directions & (((clear >> forced[1].obstacle) & 1U) - 1));
    }
};

consteval PruningRule make_pruning_rule(Moves moves, unsigned incoming) {
    const auto diagonal = [incoming](unsigned quarter_turns) { return (incoming + quarter_turns) & 3U; };
    const auto straight = [&](unsigned quarter_turns) { return east + diagonal(quarter_turns); };
    const auto mask = [](unsigned direction) { return to_direction_mask(direction); };
    const auto make_rule = [](unsigned natural, unsigned right = 0, unsigned to_right = 0, unsigned left = 0,
                              unsigned to_left = 0) {
        const auto narrow = [](unsigned value) { return static_cast<std::uint8_t>(value); };
        return PruningRule{narrow(natural), {{narrow(right), narrow(to_right)}, {narrow(left), narrow(to_left)}}};
    };
    if (incoming == no_direction) return make_rule(all_directions);
    if (is_diagonal(incoming)) {
        const unsigned natural = mask(incoming) | mask(straight(0)) | mask(straight(1));
        if (!cuts_corners(moves)) return make_rule(natural);
        return make_rule(natural, straight(2), mask(diagonal(1)), straight(3), mask(diagonal(3)));
    }
    if (moves == Moves::four && direction_x[incoming] == 0) return make_rule(mask(incoming) | mask(east) | mask(west));
    if (cuts_corners(moves))
        return make_rule(mask(incoming), straight(1), mask(diagonal(0)), straight(3), mask(diagonal(3)));
    return make_rule(mask(incoming), diagonal(1), mask(straight(1)) | mask(diagonal(0)), diagonal(2),
                     mask(straight(3)) | mask(diagonal(3)));
}

struct PruningRuleTable {
    PruningRule rules[4][9];
};

/// For each of `Moves` and each incoming direction.
inline constexpr PruningRuleTable pruning_rules = [] consteval {
    PruningRuleTable table{};
    for (unsigned i = 0; i < 4 * 9; ++i)
        table.rules[i / 9][i % 9] = make_pruning_rule(static_cast<Moves>(i / 9), i % 9);
    return table;
}();

/// For each incoming direction and each neighbour mask: the legal steps that a canonical path may take.
struct SuccessorTable {
    std::uint8_t after[9][256];
};

/// `get_successors` for eight masks in each word, which the compiler evaluates several times faster than single masks.
constexpr SuccessorTable make_successor_table(Moves moves) {
    struct CornerRuleWords {
        std::uint64_t steps[4][32];
    };
    struct SuccessorWords {
        std::uint64_t after[9][32];
    } table{};
    const auto legal = std::bit_cast<CornerRuleWords>(corner_rule_table);
    for (unsigned incoming = 0; incoming < 9; ++incoming) {
        const auto [natural, forced] = pruning_rules.rules[static_cast<unsigned>(moves)][incoming];
        for (unsigned i = 0; i < 32; ++i) {
            const std::uint64_t obstacles = ~legal.steps[static_cast<unsigned>(Moves::eight_squeeze)][i];
            table.after[incoming][i] =
                legal.steps[static_cast<unsigned>(moves)][i] &
                (each_byte * natural | (obstacles >> forced[0].obstacle & each_byte) * forced[0].directions |
                 (obstacles >> forced[1].obstacle & each_byte) * forced[1].directions);
        }
    }
    return std::bit_cast<SuccessorTable>(table);
}

// A template, so that only a translation unit that searches computes the tables.
template <class Unused>
inline constexpr SuccessorTable successor_tables[4] = {
    make_successor_table(Moves::four), make_successor_table(Moves::eight),
    make_successor_table(Moves::eight_cut_corners), make_successor_table(Moves::eight_squeeze)};

template <class Unused = void>
const SuccessorTable& get_successor_table(Moves moves) {
    return successor_tables<Unused>[static_cast<unsigned>(moves)];
}

/// Pruning keeps an optimal path only if a diagonal is strictly cheaper than two straight steps, and no step is free.
/// It also needs square cells, and no step rule.
inline bool allows_canonical_pruning(const MovementModel& model) {
    return model.get_length(south_east) < 2 * unit_cost && model.get_min_cost() != 0;
}

/// The successors at a terrain boundary; `equal_cost_mask` has the neighbours with the cell's own cost. Other terrain
/// may be an obstacle to go around, like a wall, yet it does not block a diagonal, and it may be worth entering.
GRIDWEND_NOINLINE inline unsigned get_boundary_successors(Moves moves, unsigned incoming, unsigned equal_cost_mask) {
    const auto get_successors = [&](Moves rule) GRIDWEND_INLINE_LAMBDA {
        return pruning_rules.rules[static_cast<unsigned>(rule)][incoming].get_successors(equal_cost_mask);
    };
    if (moves == Moves::four) return get_successors(moves) | ~equal_cost_mask;
    return get_successors(Moves::eight) | get_successors(Moves::eight_squeeze) | ~equal_cost_mask;
}

GRIDWEND_INLINE std::uint64_t count_open_cells(const GridStorage& storage) {
    return storage.get_layout().get_cell_count() - storage.get_histogram().cell_counts[wall];
}

/// Whether each jump point is beside a wall, and each jump has one cost per step. Jumps are then fastest.
GRIDWEND_INLINE bool are_jumps_simple(const MovementModelBase& model) {
    return model.get_storage().is_uniform() && !cuts_corners(model.get_moves());
}

/// Any other jump costs several single steps, so it is slower where most cells are a jump point in some direction.
inline bool is_jps_beneficial(const MovementModelBase& model) {
    const GridStorage& storage = model.get_storage();
    return are_jumps_simple(model) || storage.get_jump_points().get_jump_point_count() <= count_open_cells(storage);
}

GRIDWEND_INLINE constexpr unsigned get_secondary_directions(Moves moves) {
    return moves == Moves::four ? to_direction_mask(east) | to_direction_mask(west) : straight_directions;
}

/// Steps in one direction.
struct Run {
    unsigned direction;
    int step_count;
};

/// The canonical path between two cells, if nothing obstructs it.
struct CanonicalSegment {
    Run primary;
    Run secondary;
};

GRIDWEND_INLINE CanonicalSegment make_canonical_segment(Moves moves, Cell from, Cell to) {
    const int dx = abs_value(to.x - from.x);
    const int dy = abs_value(to.y - from.y);
    // Arithmetic, since a branch on a direction would be mispredicted.
    const auto is_west = static_cast<unsigned>(to.x < from.x);
    const auto is_north = static_cast<unsigned>(to.y < from.y);
    const unsigned horizontal = east + (west - east) * is_west;
    const unsigned vertical = south + (north - south) * is_north;
    if (moves == Moves::four) return {{vertical, dy}, {horizontal, dx}};
    const unsigned straight = vertical + (horizontal - vertical) * static_cast<unsigned>(dx > dy);
    return {{3 * is_north ^ is_west, min_value(dx, dy)}, {straight, abs_value(dx - dy)}};
}

}  // namespace gridwend::detail
