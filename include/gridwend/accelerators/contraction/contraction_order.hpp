// The node order of a contraction hierarchy. Queries are fast if the nodes that need few shortcuts are contracted
// first.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>

#include "../build_budget.hpp"
#include "contraction_graph.hpp"

namespace gridwend::detail::contraction {

/// Each round contracts an independent set, chosen from the fifth of the nodes with the lowest priority values.
template <EdgeWeight Weight>
class ContractionOrder {
public:
    using Edge = typename ContractionGraph<Weight>::Edge;

    ContractionOrder(ContractionGraph<Weight>& graph, std::uint32_t node_count, std::pmr::memory_resource* memory)
        : graph_(graph), remaining_nodes_(memory), priorities_(memory) {
        priorities_.fill_bytes(node_count, 0);
        remaining_nodes_.reserve(node_count);
        for (std::uint32_t node = 0; node < node_count; ++node) remaining_nodes_.push_back(node);
    }

    /// Calls `on_contracted(node, edges)` for each node in order. It, and this function, return whether the build may
    /// continue.
    template <std::predicate<std::uint32_t, ListView<Edge>> OnContracted>
    bool contract_all(BuildBudget& budget, const OnContracted& on_contracted) {
        std::size_t contracted_count = 0;
        for (std::uint32_t round = 1; !remaining_nodes_.empty(); ++round) {
            const std::uint32_t threshold = compute_priority_threshold();
            std::size_t remaining_count = 0;
            for (const std::uint32_t node : remaining_nodes_) {
                if (!budget.consume_work(10 + graph_.collect_work(), to_fraction(contracted_count, priorities_.size())))
                    return false;
                if (priorities_[node].last_update_round == round || get_priority(node) > threshold ||
                    update_priority(node) > threshold + priority_tolerance) {
                    remaining_nodes_[remaining_count++] = node;
                    continue;
                }
                const ListView<Edge> edges = graph_.contract_node(node);
                for (const Edge& edge : edges) {
                    // A simulation for each neighbour would triple the work. The decay schedules a lazy update.
                    NodePriority& neighbour = priorities_[edge.head];
                    neighbour = {.depth = max_value(neighbour.depth, priorities_[node].depth + 1),
                                 .edge_quotient = neighbour.edge_quotient - neighbour.edge_quotient / 10,
                                 .last_update_round = round};
                }
                ++contracted_count;
                if (graph_.has_overflow() || !on_contracted(node, edges)) return false;
            }
            remaining_nodes_.resize(remaining_count);
        }
        return true;
    }

private:
    static constexpr std::uint32_t max_priority = 1023;
    static constexpr std::uint32_t priority_tolerance = 2;

    struct NodePriority {
        std::uint32_t depth;              // Of the contracted nodes below it.
        std::uint32_t edge_quotient;      // From the last simulation.
        std::uint32_t last_update_round;  // In which a neighbour was contracted.
    };

    GRIDWEND_INLINE std::uint32_t get_priority(std::uint32_t node) const {
        const auto degree = static_cast<std::uint32_t>(graph_.get_edges(node).size());
        return min_value(degree + 2 * priorities_[node].depth + priorities_[node].edge_quotient / 16, max_priority);
    }

    std::uint32_t update_priority(std::uint32_t node) {
        priorities_[node].edge_quotient = graph_.simulate_contraction(node);
        return get_priority(node);
    }

    /// The 20th percentile.
    std::uint32_t compute_priority_threshold() const {
        std::uint32_t histogram[max_priority + 1] = {};
        for (const std::uint32_t node : remaining_nodes_) ++histogram[get_priority(node)];
        std::uint32_t threshold = 0;
        for (std::size_t count = histogram[0]; 5 * count < remaining_nodes_.size();) count += histogram[++threshold];
        return threshold;
    }

    ContractionGraph<Weight>& graph_;
    Buffer<std::uint32_t> remaining_nodes_;
    Buffer<NodePriority> priorities_;
};

}  // namespace gridwend::detail::contraction
