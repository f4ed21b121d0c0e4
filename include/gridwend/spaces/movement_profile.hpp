// The part of `Options` that decides which steps exist and what they cost.
#pragma once

#include <cstdint>

#include "../options.hpp"
#include "../support/cost.hpp"
#include "../support/directions.hpp"

namespace gridwend::detail {

/// It points to the options' cost table, which must outlive it.
struct MovementProfile {
    Moves moves = Moves::eight;
    int unit_size = 1;
    Cost diagonal_length = diagonal_unit_cost;     // A straight step's length is `unit_cost`, in any scale.
    const TerrainCostTable* cost_table = nullptr;  // Null if each terrain costs its own value.

    GRIDWEND_INLINE CostScale get_scale() const { return cost_table != nullptr ? cost_table->scale : CostScale{}; }
};

GRIDWEND_INLINE bool has_default_diagonal(const Options& options) {
    return to_bits(options.diagonal_cost) == to_bits(square_root_of_two);
}

GRIDWEND_INLINE MovementProfile make_profile(const Options& options) {
    return {.moves = options.moves,
            .unit_size = options.unit_size,
            .diagonal_length = has_default_diagonal(options) ? diagonal_unit_cost : to_cost(options.diagonal_cost),
            .cost_table = get_cost_table(options.terrain_costs)};
}

constexpr bool cuts_corners(Moves moves) { return moves >= Moves::eight_cut_corners; }

/// The definition of `Moves`: the legal steps, given the directions in which the unit fits.
constexpr unsigned apply_corner_rule(Moves moves, unsigned neighbour_mask) {
    const unsigned first_sides = neighbour_mask >> 4;
    const unsigned second_sides = (first_sides >> 1 | first_sides << 3) & diagonal_directions;
    const unsigned diagonals = moves == Moves::four                ? 0
                               : moves == Moves::eight             ? first_sides & second_sides
                               : moves == Moves::eight_cut_corners ? first_sides | second_sides
                                                                   : diagonal_directions;
    return neighbour_mask & (straight_directions | diagonals);
}

struct CornerRuleTable {
    std::uint8_t steps[4][256];
};

inline constexpr CornerRuleTable corner_rule_table = [] {
    CornerRuleTable table{};
    for (unsigned i = 0; i < 4 * 256; ++i)
        table.steps[i / 256][i % 256] =
            static_cast<std::uint8_t>(apply_corner_rule(static_cast<Moves>(i / 256), i % 256));
    return table;
}();

}  // namespace gridwend::detail
