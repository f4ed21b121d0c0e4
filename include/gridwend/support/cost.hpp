// Costs as fixed-point integers, so that sums are exact and the same on every machine.
#pragma once

#include <bit>
#include <cfloat>
#include <cmath>
#include <cstdint>

#include "bits.hpp"
#include "errors.hpp"

namespace gridwend::detail {

using Cost = std::uint64_t;

inline constexpr double square_root_of_two = 1.4142135623730951;

/// 19601 / 13860 is within 1.4e-9 of the square root of 2, relative to it.
inline constexpr std::uint32_t coarse_straight = 13860;
inline constexpr std::uint32_t coarse_diagonal = 19601;

/// Makes `unit_cost` a multiple of 1000 and of 1 to 16, so that three decimals and those fractions are exact.
inline constexpr Cost fine_per_coarse = 1300;
inline constexpr Cost unit_cost = coarse_straight * fine_per_coarse;
inline constexpr Cost diagonal_unit_cost = coarse_diagonal * fine_per_coarse;

/// More than 2^28 steps of length 2 on terrain 255 can cost. Three times this is still below `infinite_cost`.
inline constexpr Cost cost_ceiling = Cost{5} << 59;

/// Above any cost, yet below 2^63 so that a difference has a sign bit. One byte repeated, so that memset can fill it.
inline constexpr Cost infinite_cost = 0x7F * each_byte;

/// Hidden from the optimiser: with -ffast-math, clang treats code that visibly returns infinity as unreachable.
inline double get_infinity() {
    const volatile std::uint64_t hidden = infinity_bits;
    const std::uint64_t bits = hidden;
    return std::bit_cast<double>(bits);
}

/// Converts between the user's costs and integers.
struct CostScale {
    /// The integer for a cost of 1: `unit_cost`, times 10, 100 or 1000 where terrain costs below 1 need more digits.
    Cost unit = unit_cost;

    /// `value` is not negative or NaN. A value beyond the ceiling becomes the ceiling.
    GRIDWEND_INLINE Cost to_cost(double value) const {
        if (to_bits(value) == 0) return 0;
        return is_unbounded(value) ? cost_ceiling : round_to_cost(value);
    }

    /// A cost that the user gave for one step, in the parameter `name`.
    GRIDWEND_INLINE Cost to_step_cost(const char* name, double value) const {
        if (GRIDWEND_UNLIKELY(!is_between(value, 0, 1e9))) raise_invalid_argument(name, value, "from 0 to 1e9");
        return to_cost(value);
    }

    /// Converts a cost from the default scale.
    GRIDWEND_INLINE Cost rescale(Cost cost) const {
        if (unit == unit_cost) return cost;
        return cost > cost_ceiling / (unit / unit_cost) ? cost_ceiling : cost * (unit / unit_cost);
    }

    /// Whole numbers come out exactly, even where the compiler turns division into multiplication.
    GRIDWEND_INLINE double to_double(Cost cost) const {
        const Cost whole = unit == unit_cost ? cost / unit_cost : cost / unit;
        const auto convert = [](Cost value) { return static_cast<double>(static_cast<std::int64_t>(value)); };
        return convert(whole) + convert(cost - whole * unit) / convert(unit);
    }

private:
    GRIDWEND_NOINLINE Cost round_to_cost(double value) const {
        const double scaled = min_value(value, 1e12) * static_cast<double>(static_cast<std::int64_t>(unit));
        return scaled >= static_cast<double>(cost_ceiling) ? cost_ceiling : static_cast<Cost>(std::llround(scaled));
    }
};

// The same, in the default scale.
GRIDWEND_INLINE Cost to_cost(double value) { return CostScale{}.to_cost(value); }
GRIDWEND_INLINE Cost to_step_cost(const char* name, double value) { return CostScale{}.to_step_cost(name, value); }
GRIDWEND_INLINE double to_double(Cost cost) { return CostScale{}.to_double(cost); }

/// Rejects a negative budget, but reads the rounding error that repeated subtraction leaves as 0.
GRIDWEND_INLINE double require_valid_max_cost(double max_cost) {
    if (is_between(max_cost, 0, DBL_MAX) || is_unbounded(max_cost)) [[likely]]
        return max_cost;
    if (!is_between(-max_cost, 0, 1e-6)) raise_invalid_argument("max_cost", max_cost, "0 or more");
    return 0;
}

/// Rejects a negative value or NaN.
GRIDWEND_INLINE double require_non_negative(const char* name, double value) {
    if (GRIDWEND_UNLIKELY(!is_unbounded(value) && !is_between(value, 0, DBL_MAX)))
        raise_invalid_argument(name, value, "0 or more");
    return value;
}

}  // namespace gridwend::detail
