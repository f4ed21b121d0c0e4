// Counts the routes on each node and edge, and turns the counts into congestion penalties.
// Chen, Harabor, Li and Stuckey, "Traffic Flow Optimisation for Lifelong Multi-Agent Path Finding" (2024).
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>

#include "field_pool.hpp"

namespace gridwend::detail::pibt {

/// A node, and the direction of the step that leaves it: `no_direction` for a seam or portal edge.
struct RouteStep {
    std::uint32_t bits;

    GRIDWEND_INLINE static RouteStep make(NodeId node, unsigned direction) { return {node << 4 | direction}; }
    GRIDWEND_INLINE NodeId get_node() const { return bits >> 4; }
    GRIDWEND_INLINE unsigned get_direction() const { return bits & 15U; }
};

/// A delay, in 16ths of a step. Each route through a node adds 1, and each opposing route `contraflow_factor` more.
using Congestion = std::uint32_t;

inline constexpr Congestion contraflow_factor = 4;
inline constexpr Congestion max_congestion = 1024;  // A node with this much counts no further route.

GRIDWEND_INLINE constexpr std::uint64_t add_congestion(std::uint64_t weight, Congestion congestion) {
    return weight + weight * congestion / 16;
}

/// For the four straight or the four diagonal directions: the delay for entering a node from that neighbour, against
/// the routes that go there. One addition updates all four.
struct NodeDelays {
    static constexpr std::uint64_t one_in_each = 0x0001000100010001;

    std::uint64_t lanes;

    GRIDWEND_INLINE Congestion get_delay(unsigned direction) const {
        return static_cast<std::uint16_t>(lanes >> (direction % 4 * 16));
    }

    /// Exchanges opposite directions if `bit_count` is 32, and nothing if it is 0.
    GRIDWEND_INLINE NodeDelays rotate(int bit_count) const { return {std::rotl(lanes, bit_count)}; }

    /// Of the straight directions, this approximates the delay without contraflow.
    GRIDWEND_INLINE Congestion get_min_delay() const {
        return min_value(min_value(get_delay(0), get_delay(1)), min_value(get_delay(2), get_delay(3)));
    }

    GRIDWEND_INLINE bool is_saturated() const { return (lanes & ~(one_in_each * (max_congestion - 1))) != 0; }
};

template <class Map>
class TrafficFlow {
public:
    TrafficFlow(FieldPool<Map>& pool, RawTileArray::Group& arrays)
        : pool_(pool), straight_delays_(arrays), diagonal_delays_(arrays) {}

    /// By node.
    GRIDWEND_INLINE const NodeDelays* get_straight_delays() const { return straight_delays_.data(); }

    GRIDWEND_INLINE NodeDelays get_diagonal_delays(NodeId node) const {
        return {diagonal_delays_[node].lanes + straight_delays_[node].get_min_delay() * NodeDelays::one_in_each};
    }

    static std::size_t count_blocks(std::size_t step_count) {
        return (step_count + tile_node_count - 1) / tile_node_count;
    }

    /// Counts a route, and stores it in reserved blocks.
    BlockIndex add_route(const Buffer<RouteStep>& steps) {
        BlockIndex route = no_index;
        std::uint64_t congestion_sum = 0;
        for (std::size_t first = 0; first < steps.size(); first += tile_node_count) {
            Block& block = pool_.add_block(route);
            unsigned count = 0;
            for (std::size_t i = first; i < min_value<std::size_t>(first + tile_node_count, steps.size()); ++i) {
                const RouteStep step = steps[i];
                const NodeDelays delays = straight_delays_[step.get_node()];
                const bool is_straight = (step.get_direction() & east) != 0;
                congestion_sum += (is_straight ? delays : get_diagonal_delays(step.get_node()))
                                      .get_delay(get_opposite(step.get_direction()));
                if (GRIDWEND_UNLIKELY(delays.is_saturated())) continue;
                block.values[count++] = step.bits;
                count_step(step, 1);
            }
            block.tile = count;
        }
        if (route == no_index) return route;
        ++route_count_;
        const auto mean = static_cast<Congestion>(congestion_sum / steps.size());
        congestion_average_ += mean - congestion_average_ / average_length;
        return route;
    }

    /// Sets `route` to `no_index`.
    void remove_route(BlockIndex& route) {
        if (route == no_index) return;
        for (BlockIndex index = route; index != no_index; index = pool_.get_block(index).next_in_list) {
            const Block& block = pool_.get_block(index);
            for (unsigned i = 0; i < block.tile; ++i) count_step({block.values[i]}, UINT64_MAX);
        }
        pool_.release_blocks(route);
        if (--route_count_ == 0) congestion_average_ = 0;
    }

    /// A moving average of the congestion per step on recent routes.
    Congestion get_mean_congestion() const { return congestion_average_ / average_length; }

private:
    static constexpr Congestion average_length = 64;

    /// `sign` is 1 or -1.
    GRIDWEND_INLINE void count_step(RouteStep step, std::uint64_t sign) {
        const unsigned direction = step.get_direction();
        straight_delays_[step.get_node()].lanes += sign * NodeDelays::one_in_each;
        if (direction == no_direction) return;
        (is_diagonal(direction) ? diagonal_delays_ : straight_delays_)[step.get_node()].lanes +=
            sign * contraflow_factor << (direction % 4 * 16);
    }

    FieldPool<Map>& pool_;
    NodeArray<NodeDelays> straight_delays_;
    NodeArray<NodeDelays> diagonal_delays_;  // Only the contraflow.
    std::size_t route_count_ = 0;
    Congestion congestion_average_ = 0;
};

}  // namespace gridwend::detail::pibt
