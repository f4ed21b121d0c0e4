// A hub label for each subgoal. A query connects both cells to the subgoal graph, and compares those subgoals' labels.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "../../support/gcd.hpp"
#include "hub_order.hpp"
#include "hub_trees.hpp"

namespace gridwend::detail {

/// The labels cover the shortest paths that pass a subgoal. Any other satisfies `has_canonical_path`.
template <AnyMovementModel Model>
class SubgoalLabels {
public:
    /// `step_costs` is the free-space metric of a uniform-cost grid, on which canonical pruning is valid.
    SubgoalLabels(const Model& model, AxisMetric step_costs, std::pmr::memory_resource* memory)
        : cost_per_distance_(compute_gcd(step_costs.per_longer, step_costs.per_shorter)),
          subgoals_(model, {step_costs.per_longer / cost_per_distance_, step_costs.per_shorter / cost_per_distance_},
                    memory),
          trees_(memory),
          labels_(memory),
          hub_subgoals_(memory) {}

    /// Returns false if the labels exceed `budget`, or a distance exceeds 32 bits.
    bool build(BuildBudget& budget) {
        // A query adds two label distances and two connections.
        const GridLayout& layout = subgoals_.get_model().get_layout();
        const Cost max_connection = subgoals_.get_metric()(layout.width, layout.height);
        if (max_connection >= infinite_hub_distance / 4) return false;
        if (layout.get_position_count() / 4 > budget.get_remaining_bytes() || !subgoals_.build()) return false;

        std::pmr::memory_resource* memory = hub_subgoals_.get_resource();
        const auto max_distance = static_cast<HubDistance>(infinite_hub_distance / 2 - 1 - max_connection);
        LabelBuilder<Model> builder(subgoals_, max_distance, budget, memory);
        if (!builder.build_subgoal_graph() || !add_hubs(builder, budget)) return false;
        trees_.shrink_to_fit();
        return split_labels(builder, budget.get_remaining_bytes()) && bytes_used() <= budget.get_remaining_bytes();
    }

    const SubgoalSet<Model>& get_subgoals() const { return subgoals_; }
    const HubTrees<Model>& get_trees() const { return trees_; }
    Cost to_cost(HubDistance distance) const { return distance * cost_per_distance_; }

    ListView<HubEntry> get_hub_label(std::uint32_t hub) const {
        return labels_[get_label_index(hub_subgoals_[hub], no_direction)];
    }

    /// Calls `visitor(label, distance)` for each subgoal that `cell` connects to. Returns the steps scanned.
    template <std::invocable<ListView<HubEntry>, HubDistance> Visitor>
    std::size_t for_each_connected_label(Cell cell, const Visitor& visitor) const {
        return subgoals_.connect_cell(cell, [&](std::uint32_t subgoal, HubDistance distance, unsigned incoming) {
            visitor(labels_[get_label_index(subgoal, incoming)], distance);
        });
    }

    /// Keeps only the subgoals and the trees.
    void release_labels() { labels_ = LabelArray<HubEntry>(hub_subgoals_.get_resource()); }

    CommonHub find_common_hub(Cell start, Cell goal, HubLabelScratch& scratch) const {
        // Pairs of a label index and a distance. All labels are prefetched first, so that the cache misses overlap.
        Buffer<std::uint32_t>& connections = scratch.connections;
        const auto add_connection = [&](std::uint32_t subgoal, HubDistance distance, unsigned incoming) {
            connections.push_back(get_label_index(subgoal, incoming));
            connections.push_back(distance);
        };
        connections.clear();
        subgoals_.connect_cell(start, add_connection);
        const std::size_t goal_offset = connections.size();
        subgoals_.connect_cell(goal, add_connection);
        for (std::size_t i = 0; i < connections.size(); i += 2) {
            const ListView<HubEntry> label = labels_[connections[i]];
            for (std::size_t entry = 0; entry < label.size(); entry += 8) GRIDWEND_PREFETCH(&label[entry]);
        }

        const HubDistanceArray hubs(scratch.hub_slots, subgoals_.size());
        for (std::size_t i = 0; i < goal_offset; i += 2) {
            const DistanceAdder add_distance{connections[i + 1]};
            for (const HubEntry entry : labels_[connections[i]]) hubs.insert(add_distance(entry));
        }
        CommonHub best;
        for (std::size_t i = goal_offset; i < connections.size(); i += 2)
            best = hubs.find_common_hub(labels_[connections[i]], DistanceAdder{connections[i + 1]}, best);
        for (std::size_t i = 0; i < goal_offset; i += 2) {
            for (const HubEntry entry : labels_[connections[i]]) hubs.erase(entry.hub);
        }
        return best;
    }

    std::size_t bytes_used() const {
        return subgoals_.bytes_used() + trees_.bytes_used() + labels_.bytes_used() + hub_subgoals_.bytes_used();
    }

private:
    /// One for each incoming direction, and the complete label for `no_direction`.
    static constexpr std::uint32_t labels_per_subgoal = 9;

    struct DistanceAdder {
        HubDistance distance;

        GRIDWEND_INLINE HubEntry operator()(HubEntry entry) const {
            return {entry.hub, entry.tree_node, entry.distance + distance};
        }
    };

    GRIDWEND_INLINE static std::uint32_t get_label_index(std::uint32_t subgoal, unsigned incoming) {
        return subgoal * labels_per_subgoal + incoming;
    }

    bool add_hubs(LabelBuilder<Model>& builder, const BuildBudget& budget) {
        HubOrder<Model> order(builder, subgoals_.size(), hub_subgoals_.get_resource());
        Buffer<std::uint32_t> next_hubs(hub_subgoals_.get_resource());
        std::uint64_t entry_count = 0;
        for (bool is_first_round = true; !order.is_complete(); is_first_round = false) {
            // The first round covers half of all paths in about 5% of the work, and predicts the final label size: from
            // its hub count at first, and better from its entries. These are fits to game maps, mazes, noise and
            // pillars.
            const auto is_predicted_to_fit = [&](std::uint64_t label_size) {
                return !is_first_round || fits_budget(label_size, builder.get_edge_count(), budget);
            };
            if (!order.select_next_hubs(next_hubs) || !is_predicted_to_fit(next_hubs.size() + 20)) return false;
            for (const std::uint32_t subgoal : next_hubs) {
                if (!builder.run_pruned_dijkstra(subgoal)) return false;
                builder.add_hub();
                hub_subgoals_.push_back(subgoal);
                trees_.add_tree(subgoals_, builder);
                entry_count += builder.get_tree().size();
                if (!is_predicted_to_fit(extrapolate_label_size(entry_count))) return false;
            }
        }
        return true;
    }

    /// There are about log2(n) rounds, and later ones add fewer entries the smaller the first trees are.
    std::uint64_t extrapolate_label_size(std::uint64_t entry_count) const {
        const std::uint64_t mean_tree_size = entry_count / hub_subgoals_.size();
        const auto round_count = static_cast<std::uint64_t>(std::bit_width(subgoals_.size()));
        return 5 + 3 * round_count * entry_count * mean_tree_size / subgoals_.size() / subgoals_.size() / 4;
    }

    /// Estimates, within a factor of about 2, the work and the memory for labels with a mean of `label_size` entries.
    bool fits_budget(std::uint64_t label_size, std::uint64_t edge_count, const BuildBudget& budget) const {
        const std::uint64_t node_count = subgoals_.size();
        label_size = min_value(label_size, node_count / 2);
        const std::uint64_t work = 8 * label_size * (node_count * (30 + label_size) + 3 * edge_count);
        return work <= budget.get_work_limit() && 44 * node_count * label_size <= budget.get_remaining_bytes();
    }

    /// The directions in which a shortest path can leave a subgoal: the canonical successors, and the turns that tie.
    unsigned get_taut_directions(Cell cell, unsigned incoming) const {
        const Model& model = subgoals_.get_model();
        const unsigned neighbour_mask = model.get_neighbour_mask(cell);
        if (incoming != no_direction && !has_direction(model.get_legal_steps(neighbour_mask), get_opposite(incoming)))
            return 0;
        unsigned directions = get_successor_table<Model>(model.get_moves()).after[incoming][neighbour_mask] |
                              to_direction_mask(no_direction);
        const bool do_right_angles_tie = model.get_moves() == Moves::four || subgoals_.get_metric().per_shorter == 0;
        for (unsigned d = 0; d < 8; ++d) {
            const int dot_product = direction_x[incoming] * direction_x[d] + direction_y[incoming] * direction_y[d];
            if (dot_product >= (do_right_angles_tie ? 0 : 1)) directions |= to_direction_mask(d);
        }
        return directions;
    }

    /// Stores, for each incoming direction, only the entries whose path is taut.
    bool split_labels(const LabelBuilder<Model>& builder, std::uint64_t max_bytes) {
        Buffer<unsigned> first_directions(hub_subgoals_.get_resource());
        labels_.offsets.reserve(std::size_t{subgoals_.size()} * labels_per_subgoal + 1);
        labels_.push_offset();
        for (std::uint32_t subgoal = 0; subgoal < subgoals_.size(); ++subgoal) {
            const ListView<HubEntry> label = builder.get_label(subgoal);
            first_directions.clear();
            for (const HubEntry entry : label)
                first_directions.push_back(trees_.get_first_direction(subgoals_.get_model().get_moves(), entry));
            for (unsigned incoming = 0; incoming <= no_direction; ++incoming) {
                const unsigned directions = get_taut_directions(subgoals_.get_cell(subgoal), incoming);
                for (std::size_t i = 0; i < label.size(); ++i) {
                    if (has_direction(directions, first_directions[i])) labels_.entries.push_back(label[i]);
                }
                labels_.push_offset();
            }
            if (labels_.entries.size() > min_value<std::uint64_t>(max_bytes / sizeof(HubEntry), INT32_MAX))
                return false;
        }
        labels_.entries.shrink_to_fit();
        return true;
    }

    Cost cost_per_distance_;
    SubgoalSet<Model> subgoals_;
    HubTrees<Model> trees_;
    LabelArray<HubEntry> labels_;
    Buffer<std::uint32_t> hub_subgoals_;  // By hub.
};

}  // namespace gridwend::detail
