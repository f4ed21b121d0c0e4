// The overlay's edge weights: costs divided by their greatest common divisor, so that most maps need only 32 bits.
#pragma once

#include <concepts>
#include <cstdint>

#include "../../support/bits.hpp"
#include "../../support/cost.hpp"

namespace gridwend::detail::overlay {

template <class T>
concept WeightType = std::same_as<T, std::int32_t> || std::same_as<T, std::int64_t>;

/// The sum of two infinite weights does not overflow.
template <WeightType Weight>
inline constexpr Weight infinite_weight = (Weight{1} << (8 * sizeof(Weight) - 2)) - 1;

/// The sum of two weights up to this is finite. A greater weight needs a wider type.
template <WeightType Weight>
inline constexpr Weight max_weight = infinite_weight<Weight> / 2;

/// Converts exactly between costs and weights.
struct WeightEncoding {
    /// Divides every edge cost.
    Cost divisor = 1;
    /// Where terrain may cost 0, a step onto it weighs 1, so that path unpacking meets no cycle of weight 0. Other
    /// weights are then multiplied by this, which exceeds the number of cells. Otherwise it is 1.
    Cost multiplier = 1;

    bool operator==(const WeightEncoding&) const = default;

    /// Saturates at `infinite_weight`.
    std::int64_t to_weight(Cost cost) const {
        constexpr auto limit = static_cast<Cost>(infinite_weight<std::int64_t>);
        const Cost quotient = cost / divisor;
        return static_cast<std::int64_t>(quotient > limit / multiplier ? limit : quotient * multiplier);
    }

    std::int64_t to_step_weight(Cost cost) const { return cost == 0 ? 1 : to_weight(cost); }

    /// The greatest weight of a path that costs at most `max_cost`.
    std::int64_t to_weight_limit(Cost max_cost) const {
        return min_value(to_weight(max_cost) + static_cast<std::int64_t>(multiplier - 1),
                         infinite_weight<std::int64_t>);
    }

    /// The cost of a path. Saturates above `cost_ceiling`.
    Cost to_cost(std::int64_t weight) const {
        const Cost quotient = static_cast<Cost>(weight) / multiplier;
        return quotient > cost_ceiling / divisor ? cost_ceiling + 1 : quotient * divisor;
    }
};

}  // namespace gridwend::detail::overlay
