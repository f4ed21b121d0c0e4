// Pruned landmark labelling (Akiba, Iwata and Yoshida, 2013) of a subgoal graph: a Dijkstra search from each hub in
// turn, pruned wherever earlier hubs already give the distance.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

#include "../../core/astar_search.hpp"
#include "../../core/dense_node_store.hpp"
#include "../../core/heuristics.hpp"
#include "../build_budget.hpp"
#include "../list_pool.hpp"
#include "subgoal_set.hpp"

namespace gridwend::detail {

template <AnyMovementModel Model>
class LabelBuilder {
public:
    /// A node of a shortest-path tree. Trees are in preorder with the largest child first, so that a subtree is a
    /// range, and a long path to the root is mostly contiguous in memory.
    struct TreeNode {
        std::uint32_t subgoal;
        std::uint32_t parent;  // The root is its own parent.
        std::uint32_t subtree_size;
        HubDistance distance;
    };

    /// The build fails if a label would hold a distance above `max_distance`.
    LabelBuilder(const SubgoalSet<Model>& subgoals, HubDistance max_distance, BuildBudget& budget,
                 std::pmr::memory_resource* memory)
        : subgoals_(subgoals),
          budget_(budget),
          max_distance_(max_distance),
          edge_offsets_(memory),
          edges_(memory),
          labels_(memory),
          root_distances_(memory),
          state_(memory),
          nodes_(memory),
          settled_(memory),
          settled_indices_(memory),
          tree_(memory) {
        labels_.reset(subgoals.size());
        settled_indices_.resize(subgoals.size());
        root_distances_.resize(subgoals.size());
        for (HubDistance& distance : root_distances_) distance = infinite_hub_distance;
    }

    /// Adds the edges of the subgoal graph. Returns whether the build may continue.
    bool build_subgoal_graph() {
        const auto add_edge = [&](std::uint32_t head, HubDistance distance, unsigned /*incoming_direction*/) {
            edges_.push_back({head, distance});
        };
        for (std::uint32_t subgoal = 0; subgoal < subgoals_.size(); ++subgoal) {
            edge_offsets_.push_back(edges_.size());
            if (!check_budget(8 * subgoals_.for_each_direct_h_reachable(subgoals_.get_cell(subgoal), add_edge)))
                return false;
        }
        edge_offsets_.push_back(edges_.size());
        return true;
    }

    /// Builds the tree of the shortest paths from `root` that no hub covers yet. Returns whether the build may
    /// continue.
    bool run_pruned_dijkstra(std::uint32_t root) {
        for (const HubEntry& entry : get_label(root)) root_distances_[entry.hub] = entry.distance;
        settled_.clear();
        nodes_.clear(subgoals_.size());
        state_.reset({.bucket_width = subgoals_.get_metric().per_longer, .cost_limit = max_distance_});
        work_ = 0;
        AStarSearch search(state_, nodes_, PruningExpander{*this}, NoHeuristic{});
        search.add_start(root);
        const bool has_overflow = search.run(NoGoal{}) == Outcome::over_budget;
        for (const HubEntry& entry : get_label(root)) root_distances_[entry.hub] = infinite_hub_distance;
        write_preorder();
        return check_budget(work_) && !has_overflow;
    }

    const Buffer<TreeNode>& get_tree() const { return tree_; }

    /// Makes the root of the tree the next hub.
    void add_hub() {
        for (std::size_t i = 0; i < tree_.size(); ++i) {
            labels_.push_back(tree_[i].subgoal, {static_cast<std::uint16_t>(hub_count_), static_cast<std::uint16_t>(i),
                                                 tree_[i].distance});
        }
        ++hub_count_;
    }

    /// In order of rank, so that a hub's own entry is last.
    ListView<HubEntry> get_label(std::uint32_t subgoal) const { return labels_[subgoal]; }

    std::size_t get_edge_count() const { return edges_.size(); }

private:
    struct Edge {
        std::uint32_t head;
        HubDistance distance;
    };

    struct SettledNode {
        std::uint32_t subgoal;
        std::uint32_t parent;
        std::uint32_t subtree_size = 1;
        std::uint32_t largest_child = 0;
        std::uint32_t preorder_index = 0;
        std::uint32_t next_child_index = 0;
    };

    struct PruningExpander {
        LabelBuilder& builder;

        template <class Relaxer>
        GRIDWEND_INLINE void expand(std::uint32_t subgoal, const Relaxer& relaxer) const {
            if (!builder.settle_if_uncovered(subgoal, static_cast<HubDistance>(relaxer.g))) return;
            const Edge* const end = builder.edges_.data() + builder.edge_offsets_[subgoal + 1];
            for (const Edge* edge = builder.edges_.data() + builder.edge_offsets_[subgoal]; edge != end; ++edge)
                relaxer.relax_edge(edge->head, edge->distance);
        }
    };

    /// Counts the bytes of a 64-bit build, so that every platform selects the same method.
    bool check_budget(std::uint64_t work) {
        const std::uint64_t bytes = 8 * (std::uint64_t{edges_.size()} + 2 * labels_.get_total_capacity());
        return budget_.consume_work(work, to_fraction(hub_count_, subgoals_.size())) &&
               bytes <= budget_.get_remaining_bytes();
    }

    bool settle_if_uncovered(std::uint32_t subgoal, HubDistance distance) {
        work_ += 30 + get_label(subgoal).size();
        for (const HubEntry& entry : get_label(subgoal)) {
            if (root_distances_[entry.hub] + entry.distance <= distance) return false;
        }
        work_ += 3 * std::uint64_t{edge_offsets_[subgoal + 1] - edge_offsets_[subgoal]};
        settled_indices_[subgoal] = static_cast<std::uint32_t>(settled_.size());
        settled_.push_back({subgoal, settled_.empty() ? 0 : settled_indices_[nodes_.get_parent(subgoal)]});
        return true;
    }

    void write_preorder() {
        for (auto i = static_cast<std::uint32_t>(settled_.size()); i-- > 1;) {
            SettledNode& parent = settled_[settled_[i].parent];
            parent.subtree_size += settled_[i].subtree_size;
            if (parent.largest_child == 0 || settled_[i].subtree_size > settled_[parent.largest_child].subtree_size)
                parent.largest_child = i;
        }
        tree_.resize(settled_.size());
        for (std::uint32_t i = 0; i < settled_.size(); ++i) {
            SettledNode& node = settled_[i];
            SettledNode& parent = settled_[node.parent];
            if (i != 0) {
                node.preorder_index =
                    parent.largest_child == i
                        ? parent.preorder_index + 1
                        : std::exchange(parent.next_child_index, parent.next_child_index + node.subtree_size);
            }
            node.next_child_index =
                node.preorder_index + 1 + (node.largest_child != 0 ? settled_[node.largest_child].subtree_size : 0);
            tree_[node.preorder_index] = {node.subgoal, parent.preorder_index, node.subtree_size,
                                          static_cast<HubDistance>(nodes_.get_g(node.subgoal))};
        }
    }

    const SubgoalSet<Model>& subgoals_;
    BuildBudget& budget_;
    HubDistance max_distance_;
    Buffer<std::size_t> edge_offsets_;
    Buffer<Edge> edges_;
    ListPool<HubEntry> labels_;
    Buffer<HubDistance> root_distances_;  // By hub.
    SearchState state_;
    DenseNodeStore nodes_;
    Buffer<SettledNode> settled_;
    Buffer<std::uint32_t> settled_indices_;  // By subgoal.
    Buffer<TreeNode> tree_;
    std::uint32_t hub_count_ = 0;
    std::uint64_t work_ = 0;
};

}  // namespace gridwend::detail
