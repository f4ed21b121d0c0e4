// The lower bound on the distance from a boundary node to the nearest goal, by the triangle inequality.
#pragma once

#include <cstddef>

#include "overlay_graph.hpp"

namespace gridwend::detail::overlay {

/// For a potential p, d(v, goal) >= p(goal) - p(v). Where distances are symmetric, also d(v, goal) >= p(v) - p(goal).
template <WeightType Weight, WeightType Label>
class LandmarkHeuristic {
public:
    void reset(unsigned landmark_mask, bool is_symmetric) {
        landmark_mask_ = landmark_mask;
        is_symmetric_ = is_symmetric;
        for (std::size_t i = 0; i < landmark_count; ++i) {
            const bool is_used = (landmark_mask >> i & 1U) != 0;
            min_goal_potentials_[i] = is_used ? infinite_weight<Weight> : 0;
            max_goal_potentials_[i] = is_used && is_symmetric ? 0 : infinite_weight<Weight>;
        }
    }

    /// `goal_distances` holds the distance from each slot to a goal, and is padded to whole blocks.
    template <InstructionSet Set>
    GRIDWEND_INLINE void add_goal_cluster(const Cluster<Weight>& cluster, const Label* goal_distances) {
        using Block = Lanes<Label, Set>;
        for (unsigned mask = landmark_mask_; mask != 0; mask &= mask - 1) {
            const std::size_t landmark = find_lowest_bit(mask);
            Block minimum = Block::broadcast(min_goal_potentials_[landmark]);
            Block maximum = Block::broadcast(max_goal_potentials_[landmark]);
            for (std::size_t first = 0; first < cluster.slot_count; first += lane_count) {
                const Block potentials = Block::load(cluster.get_potentials(landmark) + first);
                const Block distances =
                    select_min(Block::load(goal_distances + first), Block::broadcast(infinite_weight<Label>));
                minimum = select_min(minimum, potentials + distances);
                maximum = select_max(maximum, potentials - distances);
            }
            min_goal_potentials_[landmark] = minimum.reduce_min();
            max_goal_potentials_[landmark] = maximum.reduce_max();
        }
    }

    /// For a cluster that may have a goal anywhere.
    void add_whole_cluster(const Cluster<Weight>& cluster) {
        for (std::size_t i = 0; i < landmark_count; ++i) {
            min_goal_potentials_[i] = min_value<Label>(min_goal_potentials_[i], cluster.get_min_potentials()[i]);
            max_goal_potentials_[i] = max_value<Label>(max_goal_potentials_[i], cluster.get_max_potentials()[i]);
        }
    }

    /// Writes whole blocks. It reads only the landmarks that can give the best bound somewhere in the cluster.
    template <InstructionSet Set>
    GRIDWEND_INLINE void compute_bounds(const Cluster<Weight>& cluster, Label* bounds) const {
        using Block = Lanes<Label, Set>;
        const Block min_potentials = Block::load(cluster.get_min_potentials());
        const Block max_potentials = Block::load(cluster.get_max_potentials());
        const Block min_goal = Block::load(min_goal_potentials_);
        const Block max_goal = Block::load(max_goal_potentials_);
        const Block common_bound = Block::broadcast(
            max_value<Label>(select_max(min_goal - max_potentials, min_potentials - max_goal).reduce_max(), 0));
        const Block max_bounds = min_goal - min_potentials;
        unsigned forward_mask = get_less_bits(common_bound, max_bounds);
        // In a corridor most landmarks give the same bounds, and each one read is a cache miss.
        if (cluster.slot_count <= max_corridor_slot_count) {
            const unsigned best_mask = get_less_bits(Block::broadcast(max_bounds.reduce_max() - 1), max_bounds);
            forward_mask &= best_mask & (0 - best_mask);
        }
        const unsigned reverse_mask = is_symmetric_ ? get_less_bits(common_bound, max_potentials - max_goal) : 0;
        for (std::size_t first = 0; first < cluster.slot_count; first += lane_count) {
            Block bound = common_bound;
            for (unsigned mask = forward_mask; mask != 0; mask &= mask - 1) {
                const std::size_t landmark = find_lowest_bit(mask);
                bound = select_max(bound, Block::broadcast(min_goal_potentials_[landmark]) -
                                              Block::load(cluster.get_potentials(landmark) + first));
            }
            for (unsigned mask = reverse_mask; mask != 0; mask &= mask - 1) {
                const std::size_t landmark = find_lowest_bit(mask);
                bound = select_max(bound, Block::load(cluster.get_potentials(landmark) + first) -
                                              Block::broadcast(max_goal_potentials_[landmark]));
            }
            bound.store(bounds + first);
        }
    }

private:
    static constexpr std::size_t max_corridor_slot_count = 2 * lane_count;

    Label min_goal_potentials_[landmark_count] = {};
    Label max_goal_potentials_[landmark_count] = {};
    unsigned landmark_mask_ = 0;
    bool is_symmetric_ = false;
};

}  // namespace gridwend::detail::overlay
