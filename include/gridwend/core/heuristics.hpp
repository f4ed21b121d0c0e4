// Distance metrics and heuristics for an obstacle-free plane.
#pragma once

#include <cstdint>

#include "../cell.hpp"
#include "../support/bits.hpp"
#include "../support/cost.hpp"

namespace gridwend::detail {

/// A rectangle of cells, both corners included.
struct Box {
    Cell low;
    Cell high;

    GRIDWEND_INLINE int get_gap_x(Cell cell) const { return max_value(0, max_value(low.x - cell.x, cell.x - high.x)); }
    GRIDWEND_INLINE int get_gap_y(Cell cell) const { return max_value(0, max_value(low.y - cell.y, cell.y - high.y)); }

    GRIDWEND_INLINE bool contains(Cell cell) const {
        return cell.x >= low.x && cell.x <= high.x && cell.y >= low.y && cell.y <= high.y;
    }

    bool overlaps(const Box& other) const {
        return other.high.x >= low.x && other.low.x <= high.x && other.high.y >= low.y && other.low.y <= high.y;
    }

    GRIDWEND_INLINE Box extend_to(Cell cell) const {
        return {{min_value(low.x, cell.x), min_value(low.y, cell.y)},
                {max_value(high.x, cell.x), max_value(high.y, cell.y)}};
    }

    /// Grown by `before` cells to the left and up, and by `after` cells to the right and down.
    GRIDWEND_INLINE Box dilate(int before, int after) const {
        return {{low.x - before, low.y - before}, {high.x + after, high.y + after}};
    }
};

/// Manhattan, octile, Chebyshev and zero: each is a cost per cell of the longer axis plus one of the shorter.
struct AxisMetric {
    Cost per_longer = 0;
    Cost per_shorter = 0;

    /// `dx` and `dy` are not negative.
    GRIDWEND_INLINE Cost operator()(int dx, int dy) const {
        const auto longer = static_cast<unsigned>(max_value(dx, dy));
        return (per_longer - per_shorter) * longer + per_shorter * static_cast<unsigned>(dx + dy);
    }

    GRIDWEND_INLINE Cost get_cost_between(Cell a, Cell b) const {
        return (*this)(abs_value(a.x - b.x), abs_value(a.y - b.y));
    }
};

GRIDWEND_INLINE std::uint64_t get_squared_length(int dx, int dy) {
    return static_cast<std::uint64_t>(std::int64_t{dx} * dx + std::int64_t{dy} * dy);
}

/// Any heuristic that `Options` can name.
struct Metric {
    AxisMetric axes;
    bool is_euclidean = false;  // Then `axes.per_longer` is the cost of a unit of length.

    GRIDWEND_INLINE Cost operator()(int dx, int dy) const {
        return GRIDWEND_UNLIKELY(is_euclidean) ? get_euclidean_cost(get_squared_length(dx, dy)) : axes(dx, dy);
    }

    /// An upper bound on the metric over all offsets whose squared length is at most `radius_squared`.
    GRIDWEND_NOINLINE Cost get_radius_cost(std::uint64_t radius_squared) const {
        if (radius_squared == 0) return 0;
        // Cauchy-Schwarz, in a scale that cannot overflow, rounded up at every step.
        const Cost scale = (axes.per_longer >> 30) + 1;
        const Cost longer = axes.per_longer / scale + 1;
        const Cost shorter = axes.per_shorter / scale + 1;
        const Cost per_length = (floor_sqrt(longer * longer + shorter * shorter) + 1) * scale;
        return multiply_by_length(per_length, floor_sqrt(radius_squared << (2 * fraction_bits)) + 1) + 1;
    }

private:
    static constexpr unsigned fraction_bits = 15;

    static Cost multiply_by_length(Cost per_length, std::uint64_t fixed_point_length) {
        const std::uint64_t fraction = fixed_point_length & ((1U << fraction_bits) - 1);
        return per_length * (fixed_point_length >> fraction_bits) + ((per_length * fraction) >> fraction_bits);
    }

    GRIDWEND_NOINLINE Cost get_euclidean_cost(std::uint64_t length_squared) const {
        // A diagonal step's cost may be rounded down, and the heuristic must stay admissible.
        const Cost per_length = axes.per_longer - (axes.per_longer >> 25) - static_cast<Cost>(axes.per_longer != 0);
        return multiply_by_length(per_length, floor_sqrt(length_squared << (2 * fraction_bits)));
    }
};

/// An AxisMetric to one goal, arranged for the inner loop.
class CellHeuristic {
public:
    CellHeuristic(const AxisMetric& metric, Cell goal)
        : longer_extra_(metric.per_longer - metric.per_shorter), per_either_(metric.per_shorter), goal_(goal) {}

    GRIDWEND_INLINE Cost operator()(Cell cell) const {
        const int offset_x = cell.x - goal_.x;
        const int offset_y = cell.y - goal_.y;
        const auto dx = static_cast<unsigned>(offset_x < 0 ? -offset_x : offset_x);
        const auto dy = static_cast<unsigned>(offset_y < 0 ? -offset_y : offset_y);
        return longer_extra_ * (dx < dy ? dy : dx) + per_either_ * (dx + dy);
    }

private:
    Cost longer_extra_;
    Cost per_either_;
    Cell goal_;
};

/// Turns A* into Dijkstra's algorithm.
struct NoHeuristic {
    template <class Node>
    GRIDWEND_INLINE Cost operator()(const Node& /*node*/) const {
        return 0;
    }
};

}  // namespace gridwend::detail
