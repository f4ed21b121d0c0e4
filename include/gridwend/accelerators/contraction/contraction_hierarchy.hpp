// A contraction hierarchy (Geisberger, Sanders, Schultes and Delling, 2008) of any map: the nodes are ranked, and
// joined by shortcuts, so that between any two there is a shortest path that goes only upward and then only downward.
#pragma once

#include <cstddef>
#include <cstdint>

#include "graph_summary.hpp"
#include "hierarchy_search.hpp"

namespace gridwend::detail::contraction {

/// It keeps no reference to the map. Cells are those of the topology's plane.
template <EdgeWeight Weight>
class ContractionHierarchy {
public:
    explicit ContractionHierarchy(std::pmr::memory_resource* memory)
        : floors_(memory), nodes_(memory), graph_(memory), table_(memory) {}

    /// Returns false if the hierarchy exceeds `budget`, or `has_overflow`. No edge may cost 0, because a path could
    /// then contain a cycle.
    template <MapView View>
    bool build(const View& view, const typename View::Topology& topology, const GraphSummary& summary,
               BuildBudget& budget) {
        GRIDWEND_ASSERT(summary.min_cost != 0);
        cost_per_weight_ = max_value<Cost>(summary.cost_divisor, 1);
        min_weight_ = summary.min_cost / cost_per_weight_;
        std::uint64_t cell_count = 0;
        for (int floor = 0; floor < view.get_floor_count(); ++floor) {
            const Grid& grid = *view.get_floor_view(floor).grid;
            floors_.push_back({static_cast<std::uint32_t>(cell_count), static_cast<std::uint32_t>(grid.width())});
            cell_count += std::uint64_t{floors_.back().width} * static_cast<std::uint32_t>(grid.height());
        }
        floors_.shrink_to_fit();
        const std::uint64_t node_map_bytes = 4 * cell_count + 8 * std::uint64_t{floors_.size()};
        if (node_map_bytes > min_value<std::uint64_t>(budget.get_remaining_bytes(), INT32_MAX)) return false;
        const std::uint64_t max_bytes = budget.get_remaining_bytes() - node_map_bytes;
        nodes_.fill_bytes(static_cast<std::size_t>(cell_count), 0);

        Buffer<std::uint32_t> ranks(nodes_.get_resource());
        ranks.resize(summary.node_count);
        if (!contract_graph(view, topology, ranks, budget, max_bytes)) return false;
        graph_.shrink_to_fit();
        for (std::uint32_t& node : nodes_) node = ranks[node];

        budget.begin_stage(budget.get_work_limit() / 2, 1);
        const bool is_built = table_.build(graph_, ranks, budget, max_bytes - graph_.get_required_bytes());
        has_overflow_ = table_.has_overflow();
        return is_built;
    }

    /// Whether `build` failed because `Weight` is too narrow.
    bool has_overflow() const { return has_overflow_; }

    /// Returns the cost between two traversable cells, or `infinite_cost`. Writes the path to `cells` unless it is
    /// null.
    Cost find_path(Cell start, Cell goal, HierarchyScratch& scratch, Buffer<Cell>* cells) const {
        HierarchySearch<Weight> search(graph_, table_, scratch);
        const Cost distance = search.run(nodes_[get_cell_index(start)], nodes_[get_cell_index(goal)], min_weight_);
        if (distance == infinite_cost) return infinite_cost;
        if (cells != nullptr) search.write_path(start, *cells);
        return distance * cost_per_weight_;
    }

    std::size_t bytes_used() const {
        return floors_.bytes_used() + nodes_.bytes_used() + graph_.bytes_used() + table_.bytes_used();
    }

private:
    struct FloorRange {
        std::uint32_t first_index;
        std::uint32_t width;
    };

    GRIDWEND_INLINE std::uint32_t get_cell_index(Cell cell) const {
        const auto [x, y, floor] = from_plane_cell(cell);
        const FloorRange range = floors_[static_cast<std::size_t>(floor)];
        return range.first_index + static_cast<std::uint32_t>(y) * range.width + static_cast<std::uint32_t>(x);
    }

    /// Numbers the nodes in spatial order, and writes the rank of each to `ranks`.
    template <MapView View>
    bool contract_graph(const View& view, const typename View::Topology& topology, Buffer<std::uint32_t>& ranks,
                        BuildBudget& budget, std::uint64_t max_bytes) {
        std::uint32_t node_count = 0;
        for_each_node(view, topology, [&](Cell cell) {
            nodes_[get_cell_index(cell)] = node_count++;
            return true;
        });
        EdgePathStore& paths = graph_.get_paths();
        ContractionGraph<Weight> graph(node_count, paths, nodes_.get_resource());
        for_each_node(view, topology, [&](Cell tail) {
            for_each_successor(topology, tail, [&](Cell head, Cost cost, unsigned direction) {
                const bool is_adjacent = direction != no_direction && head == offset_cell(tail, direction);
                graph.add_edge(nodes_[get_cell_index(tail)], nodes_[get_cell_index(head)], cost / cost_per_weight_,
                               is_adjacent ? EdgePathStore::get_adjacent_step(direction) : paths.add_remote_step(head));
            });
            return !graph.has_overflow();
        });
        const bool is_built = !graph.has_overflow() && graph_.build(graph, ranks, budget, max_bytes);
        has_overflow_ = graph.has_overflow();
        return is_built;
    }

    Buffer<FloorRange> floors_;
    Buffer<std::uint32_t> nodes_;  // By cell index.
    UpwardGraph<Weight> graph_;
    TransitNodeTable<Weight> table_;
    Cost cost_per_weight_ = 1;
    Cost min_weight_ = 1;
    bool has_overflow_ = false;
};

}  // namespace gridwend::detail::contraction
