// The shortest-path tree of each hub, from which the cells of a path are retrieved.
#pragma once

#include <cstddef>
#include <cstdint>

#include "../../engines/direct_path.hpp"
#include "../../engines/path_expansion.hpp"
#include "label_builder.hpp"

namespace gridwend::detail {

/// Whether the canonical path between two cells of a uniform-cost grid is legal, which makes `to` h-reachable.
template <AnyMovementModel Model>
GRIDWEND_INLINE bool has_canonical_path(const Model& model, Cell from, Cell to) {
    const CanonicalSegment segment = make_canonical_segment(model.get_moves(), from, to);
    const MovementModel general(model.get_storage(), {.moves = model.get_moves()});
    return is_clear(model, from, segment.primary, segment.secondary, general.get_free_space_metric());
}

template <AnyMovementModel Model>
class HubTrees {
public:
    explicit HubTrees(std::pmr::memory_resource* memory) : roots_(memory), nodes_(memory) {}

    /// Adds the tree of the next hub. A node's parent becomes its furthest h-reachable ancestor, so that a path has
    /// fewer segments to write.
    void add_tree(const SubgoalSet<Model>& subgoals, const LabelBuilder<Model>& builder) {
        const auto& tree = builder.get_tree();
        const std::size_t root = nodes_.size();
        roots_.push_back(static_cast<std::uint32_t>(root));
        for (const auto& node : tree) {
            const Cell cell = subgoals.get_cell(node.subgoal);
            nodes_.push_back({cell, node.parent});
            const std::uint32_t ancestor = nodes_[root + node.parent].parent;
            const Cell from = nodes_[root + ancestor].cell;
            if (subgoals.get_metric().get_cost_between(from, cell) == node.distance - tree[ancestor].distance &&
                has_canonical_path(subgoals.get_model(), from, cell))
                nodes_.back().parent = ancestor;
        }
    }

    /// The subgoal at which the entry's path enters the tree.
    Cell get_cell(HubEntry entry) const { return nodes_[roots_[entry.hub] + entry.tree_node].cell; }

    /// The direction of the first step from that subgoal towards the hub.
    unsigned get_first_direction(Moves moves, HubEntry entry) const {
        if (entry.tree_node == 0) return no_direction;
        const HubTreeNode* tree = &nodes_[roots_[entry.hub]];
        const HubTreeNode node = tree[entry.tree_node];
        const CanonicalSegment segment = make_canonical_segment(moves, tree[node.parent].cell, node.cell);
        return get_opposite((segment.secondary.step_count != 0 ? segment.secondary : segment.primary).direction);
    }

    /// Lists every cell from `start` to the hub, and from there to `goal`.
    void write_path(const SubgoalSet<Model>& subgoals, Cell start, Cell goal, const CommonHub& common,
                    Buffer<Cell>& waypoints, Buffer<Cell>& cells) const {
        const HubTreeNode* tree = nodes_.data() + roots_[common.hub];
        waypoints.clear();
        for (std::uint32_t node = common.goal_tree_node; node != 0; node = tree[node].parent)
            waypoints.push_back(tree[node].cell);

        // A segment is canonical from the end nearer to the root, or from the query's cell.
        const Moves moves = subgoals.get_model().get_moves();
        RunWriter writer(cells, start, common.distance / static_cast<HubDistance>(subgoals.get_metric().per_longer));
        Cell current = start;
        const auto write_segment = [&](Cell to, bool is_forward) GRIDWEND_INLINE_LAMBDA {
            const auto [primary, secondary] = make_canonical_segment(moves, current, to);
            writer.write(is_forward ? primary : secondary, is_forward ? secondary : primary);
            current = to;
        };
        write_segment(tree[common.start_tree_node].cell, true);
        for (std::uint32_t node = common.start_tree_node; node != 0;)
            write_segment(tree[node = tree[node].parent].cell, false);
        while (!waypoints.empty()) write_segment(waypoints.pop_back(), true);
        write_segment(goal, false);
        writer.finish();
    }

    void shrink_to_fit() { nodes_.shrink_to_fit(); }
    std::size_t bytes_used() const { return roots_.bytes_used() + nodes_.bytes_used(); }

private:
    struct HubTreeNode {
        PackedCell cell;
        std::uint32_t parent;
    };

    Buffer<std::uint32_t> roots_;  // By hub: the offset of its tree in `nodes_`.
    Buffer<HubTreeNode> nodes_;
};

}  // namespace gridwend::detail
