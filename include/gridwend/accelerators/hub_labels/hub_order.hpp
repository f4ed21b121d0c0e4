// The order of the hubs: path-greedy on a sample of shortest-path trees (SamPG; Delling, Goldberg, Pajor and Werneck,
// 2014). Labels are small if the subgoals that cover the most paths come first.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

#include "../../core/node_heap.hpp"
#include "label_builder.hpp"

namespace gridwend::detail {

template <AnyMovementModel Model>
class HubOrder {
public:
    HubOrder(LabelBuilder<Model>& builder, std::uint32_t subgoal_count, std::pmr::memory_resource* memory)
        : builder_(builder),
          candidates_(memory),
          is_hub_(memory),
          last_samples_(memory),
          samples_(memory),
          queue_(memory) {
        is_hub_.fill_bytes(subgoal_count, 0);
        for (std::uint32_t subgoal = 0; subgoal < subgoal_count; ++subgoal) candidates_.push_back(subgoal);
    }

    bool is_complete() const { return candidates_.empty(); }

    /// Samples trees of uncovered paths, and lists the subgoals that greedily cover half of those. The caller makes
    /// each a hub before the next call. Returns whether the build may continue.
    bool select_next_hubs(Buffer<std::uint32_t>& hubs) {
        hubs.clear();
        if (!sample_trees()) return false;
        queue_.clear();
        for (const std::uint32_t subgoal : candidates_) queue_.push(compute_priority(subgoal), subgoal);
        while (!queue_.empty() && uncovered_path_count_ >= resample_threshold_) {
            // Lazy update: a priority only increases, so one that has not changed is still the minimum.
            const Cost queued_priority = queue_.get_min_key();
            const std::uint32_t subgoal = queue_.pop();
            if (const Cost priority = compute_priority(subgoal); priority != queued_priority) {
                queue_.push(priority, subgoal);
                continue;
            }
            hubs.push_back(subgoal);
            cover_paths(subgoal);
        }
        std::size_t candidate_count = 0;
        for (const std::uint32_t subgoal : candidates_) {
            if (!is_hub_[subgoal]) candidates_[candidate_count++] = subgoal;
        }
        candidates_.resize(candidate_count);
        return true;
    }

private:
    static constexpr std::size_t samples_per_subgoal = 24;
    static constexpr std::uint32_t no_sample = ~std::uint32_t{0};

    /// A node of a sampled tree.
    struct Sample {
        std::uint32_t parent;
        std::uint32_t subtree_size;
        std::uint32_t path_count;       // The uncovered paths through the node.
        std::uint32_t previous_sample;  // The same subgoal in an earlier tree.
    };

    bool sample_trees() {
        samples_.clear();
        last_samples_.fill_bytes(is_hub_.size(), 0xFF);
        std::size_t tree_count = 0;
        for (; tree_count < candidates_.size() && samples_.size() < samples_per_subgoal * is_hub_.size();
             ++tree_count) {
            const std::size_t root_index = tree_count + generator_.next_index(candidates_.size() - tree_count);
            std::swap(candidates_[tree_count], candidates_[root_index]);
            if (!builder_.run_pruned_dijkstra(candidates_[tree_count])) return false;
            const auto root = static_cast<std::uint32_t>(samples_.size());
            for (const auto& node : builder_.get_tree()) {
                const std::uint32_t previous_sample =
                    std::exchange(last_samples_[node.subgoal], static_cast<std::uint32_t>(samples_.size()));
                samples_.push_back({root + node.parent, node.subtree_size, node.subtree_size, previous_sample});
            }
        }
        uncovered_path_count_ = samples_.size();
        resample_threshold_ = tree_count == candidates_.size() ? 0 : uncovered_path_count_ / 2;
        return true;
    }

    /// Lower is earlier. The subgoal's best tree is discarded as an outlier: any node near a root has many descendants.
    Cost compute_priority(std::uint32_t subgoal) const {
        Cost path_count = 0;
        Cost max_path_count = 0;
        for (std::uint32_t i = last_samples_[subgoal]; i != no_sample; i = samples_[i].previous_sample) {
            path_count += samples_[i].path_count;
            max_path_count = max_value<Cost>(max_path_count, samples_[i].path_count);
        }
        return cost_ceiling - (path_count - max_path_count);
    }

    void cover_paths(std::uint32_t hub) {
        is_hub_[hub] = true;
        for (std::uint32_t i = last_samples_[hub]; i != no_sample; i = samples_[i].previous_sample) {
            const std::uint32_t path_count = samples_[i].path_count;
            if (path_count == 0) continue;
            uncovered_path_count_ -= path_count;
            for (std::uint32_t ancestor = i; samples_[ancestor].parent != ancestor;)
                samples_[ancestor = samples_[ancestor].parent].path_count -= path_count;
            for (std::uint32_t descendant = i; descendant < i + samples_[i].subtree_size;) {
                Sample& sample = samples_[descendant];
                descendant += std::exchange(sample.path_count, 0) == 0 ? sample.subtree_size : 1;
            }
        }
    }

    LabelBuilder<Model>& builder_;
    Buffer<std::uint32_t> candidates_;
    Buffer<bool> is_hub_;
    Buffer<std::uint32_t> last_samples_;  // By subgoal.
    Buffer<Sample> samples_;
    NodeHeap queue_;
    std::size_t uncovered_path_count_ = 0;
    std::size_t resample_threshold_ = 0;
    SampleGenerator generator_;
};

}  // namespace gridwend::detail
