// A* with landmarks on the jump point graph.
//
// It is label-correcting, and ends only when every F exceeds the best cost. So it relaxes every edge of every shortest
// path, whatever the landmarks are, and ties between parents can be broken canonically.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

#include "../../engines/path_expansion.hpp"
#include "jump_index.hpp"

namespace gridwend::detail::jump_graph {

/// One thread's scratch and state. The index must be current, and the grid must not change between `start` and
/// `write_cells`.
class JumpSearch {
public:
    explicit JumpSearch(std::pmr::memory_resource* memory)
        : labels_(memory),
          corner_labels_(memory),
          open_set_(memory),
          goals_(memory),
          start_edges_(memory),
          turns_(memory) {}

    GRIDWEND_NOINLINE void start(const JumpIndex& index, const IndexSearchRequest& request) {
        goals_.clear();
        for (const Cell goal : request.goals) {
            if (!index.may_connect(request.start, goal)) continue;
            goal_box_ = goals_.empty() ? Box{goal, goal} : goal_box_.extend_to(goal);
            goals_.push_back(goal);
        }
        goal_diameter_ = index.get_metric().get_cost_between(goal_box_.low, goal_box_.high);
        if (corner_labels_.size() < index.get_corners().size())
            corner_labels_.fill_bytes(index.get_corners().size() * 5 / 4, 0);
        labels_.clear();
        labels_.push_back({0, request.start, no_node, no_node, 1, 1, true});
        open_set_.reset(index.get_metric().per_longer);
        set_max_f(request.max_cost);
        last_label_ = no_node;
        work_ = 0;
        uses_landmarks_ = request.uses_landmarks;
        set_goal_potentials(index);
        const Cost f = index.get_metric()(goal_box_.get_gap_x(request.start), goal_box_.get_gap_y(request.start));
        if (!goals_.empty()) open_set_.push(f, 0);
    }

    /// Runs until the work since `start` reaches `work_limit`.
    GRIDWEND_NOINLINE IndexSearchStatus advance(const JumpIndex& index, std::size_t work_limit = SIZE_MAX) {
        if (landmark_version_ != index.get_landmark_version()) set_goal_potentials(index);
        for (; work_ < work_limit; ++work_) {
            const NodeIndex label = open_set_.pop();
            if (label == no_node) {
                if (last_label_ != no_node) return IndexSearchStatus::found;
                return goals_.empty() ? IndexSearchStatus::no_path : IndexSearchStatus::over_budget;
            }
            expand(index, label);
        }
        return IndexSearchStatus::searching;
    }

    std::size_t get_work() const { return work_; }
    /// `infinite_cost` unless the status is `found`.
    Cost get_cost() const { return last_label_ != no_node ? max_f_ : infinite_cost; }

    /// After `found`: replaces `cells` with the path.
    GRIDWEND_NOINLINE void write_cells(const JumpIndex& index, Buffer<Cell>& cells) {
        turns_.assign(&last_cell_, 1);
        for (NodeIndex label = last_label_; label != 0; label = labels_[label].parent)
            turns_.push_back(labels_[label].cell);
        Cell from = labels_[0].cell;
        RunWriter writer(cells, from, static_cast<std::size_t>(max_f_ / index.get_metric().per_longer));
        for (std::size_t i = turns_.size(); i-- > 0; from = turns_[i]) {
            const auto [diagonal, straight] = make_canonical_segment(Moves::eight, from, turns_[i]);
            writer.write(diagonal, straight);
        }
        writer.finish();
    }

    std::size_t bytes_used() const {
        return labels_.bytes_used() + corner_labels_.bytes_used() + open_set_.bytes_used() + goals_.bytes_used() +
               start_edges_.bytes_used() + turns_.bytes_used();
    }

private:
    /// One for each corner that the search has reached.
    struct Label {
        Cost g;
        PackedCell cell;
        NodeIndex corner;
        NodeIndex parent;
        /// The sides from which paths of cost `g` arrive, and those of them that are still to be expanded.
        std::uint8_t node_mask;
        std::uint8_t open_node_mask;
        /// False if its heuristic is too high for a free-space path to any goal.
        bool may_reach_goal;
    };

    GRIDWEND_INLINE void set_max_f(Cost max_f) {
        max_f_ = max_f;
        open_set_.set_upper_bound(max_f + 1);
    }

    /// An order that depends only on the map.
    GRIDWEND_INLINE bool precedes(NodeIndex a, NodeIndex b) const {
        return labels_[a].cell.bits < labels_[b].cell.bits;
    }

    /// A cell's potentials extend those of the subgoals in its reach.
    static Potentials compute_potentials(const JumpIndex& index, Cell cell) {
        const Landmarks& landmarks = index.get_landmarks();
        if (index.get_subgoals().is_subgoal(cell))
            return landmarks[index.get_corners().find(index.get_grid_storage().get_layout().get_index(cell.x, cell.y))];
        Potentials potentials = Potentials::broadcast(max_potential);
        index.get_subgoals().scan_edges(cell, [&](Edge edge) GRIDWEND_INLINE_LAMBDA {
            potentials.relax(landmarks[edge.target], landmarks.get_weight(edge));
        });
        return potentials;
    }

    /// Finds the range of each landmark's potential over the goals.
    GRIDWEND_NOINLINE void set_goal_potentials(const JumpIndex& index) {
        constexpr unsigned max_anchor_distance = 8;
        landmark_version_ = index.get_landmark_version();
        const bool has_bounds = uses_landmarks_ && index.has_feasible_landmarks();
        Potentials low = Potentials::broadcast(has_bounds ? max_potential : 0);
        Potentials high = Potentials::broadcast(has_bounds ? 0 : max_potential);
        Potentials potentials{};
        for (std::size_t i = 0, anchor = 0; has_bounds && i < goals_.size(); ++i) {
            // The cells of a goal radius share one scan.
            const auto [diagonal, straight] = make_canonical_segment(Moves::eight, goals_[anchor], goals_[i]);
            Edge offset = make_edge(no_node, static_cast<unsigned>(diagonal.step_count),
                                    static_cast<unsigned>(straight.step_count));
            if (i == 0 || offset.longer > max_anchor_distance ||
                !is_directly_reachable(index.get_grid_storage(), goals_[anchor], goals_[i])) {
                potentials = compute_potentials(index, goals_[anchor = i]);
                offset = {};
            }
            const Potential margin = index.get_landmarks().get_weight(offset);
            for (std::size_t j = 0; j < landmark_count; ++j) {
                low.values[j] = min_value(low.values[j], potentials.values[j] - margin);
                high.values[j] = max_value(high.values[j], potentials.values[j] + margin);
            }
        }
        min_goal_potentials_ = low;
        max_goal_potentials_ = high;
    }

    GRIDWEND_INLINE Potential get_landmark_bound(const Potentials& potentials) const {
        Potential bound = 0;
        for (std::size_t i = 0; i < landmark_count; ++i) {
            bound = max_value(bound, max_value(min_goal_potentials_.values[i] - potentials.values[i],
                                               potentials.values[i] - max_goal_potentials_.values[i]));
        }
        return potentials.empty() ? 0 : bound;
    }

    void relax_goal_edges(const JumpIndex& index, NodeIndex label) {
        const Cell cell = labels_[label].cell;
        for (const Cell goal : goals_) {
            const Cost cost = labels_[label].g + index.get_metric().get_cost_between(cell, goal);
            if (cost > max_f_ || (cost == max_f_ && last_label_ != no_node && !precedes(label, last_label_))) continue;
            if (!is_directly_reachable(index.get_grid_storage(), cell, goal)) continue;
            set_max_f(cost);
            last_label_ = label;
            last_cell_ = goal;
        }
    }

    GRIDWEND_INLINE ListView<Edge> get_edges(const JumpIndex& index, const Label& label, unsigned side) {
        if (label.corner != no_node) [[likely]]
            return index.get_jump_points().get_edges()[to_node(label.corner, east + side)];
        start_edges_.clear();
        index.get_jump_points().append_edges(index.get_grid_storage(), label.cell, no_direction, start_edges_);
        return start_edges_;
    }

    GRIDWEND_INLINE void expand(const JumpIndex& index, NodeIndex parent) {
        unsigned sides = std::exchange(labels_[parent].open_node_mask, 0);
        if (sides != 0 && labels_[parent].may_reach_goal) relax_goal_edges(index, parent);
        const Cost g = labels_[parent].g;
        for (; sides != 0; sides &= sides - 1) {
            for (const Edge edge : get_edges(index, labels_[parent], find_lowest_bit(sides)))
                relax_edge(index, parent, edge.target, g + edge.get_cost(index.get_metric()));
        }
    }

    GRIDWEND_INLINE void relax_edge(const JumpIndex& index, NodeIndex parent, NodeIndex node, Cost g) {
        const NodeIndex corner = to_corner(node);
        const auto bit = static_cast<std::uint8_t>(1U << (node % 4));
        std::uint8_t node_mask = bit;
        std::uint8_t open_node_mask = bit;
        // `corner_labels_` is a sparse set, so it is never cleared.
        NodeIndex label = corner_labels_[corner];
        if (label >= labels_.size() || labels_[label].corner != corner) {
            label = corner_labels_[corner] = static_cast<NodeIndex>(labels_.size());
            labels_.resize(labels_.size() + 1);
        } else if (Label& old = labels_[label]; g >= old.g) {
            if (g > old.g) return;
            parent = old.parent = precedes(parent, old.parent) ? parent : old.parent;
            if ((old.node_mask & bit) != 0) return;
            node_mask |= old.node_mask;
            open_node_mask |= old.open_node_mask;
        }
        const Cell cell = index.get_corners().get_cell(corner);
        const Cost free_space_bound = index.get_metric()(goal_box_.get_gap_x(cell), goal_box_.get_gap_y(cell));
        const Cost bound = index.get_landmarks().to_cost(get_landmark_bound(index.get_landmarks()[corner]));
        const bool may_reach_goal = bound <= free_space_bound + goal_diameter_;
        labels_[label] = {g, cell, corner, parent, node_mask, open_node_mask, may_reach_goal};
        GRIDWEND_PREFETCH(index.get_jump_points().get_edges()[node].begin());
        const Cost f = g + max_value(bound, free_space_bound);
        if (f <= max_f_) open_set_.push(f, label);
    }

    /// The start's is first.
    Buffer<Label> labels_;
    Buffer<NodeIndex> corner_labels_;
    OpenSet open_set_;
    Buffer<Cell> goals_;
    Buffer<Edge> start_edges_;
    Buffer<Cell> turns_;
    Potentials min_goal_potentials_{};
    Potentials max_goal_potentials_{};
    std::uint64_t landmark_version_ = 0;
    bool uses_landmarks_ = false;
    Box goal_box_{};
    Cost goal_diameter_ = 0;
    /// The cost limit, and then the cost of the best path, which goes from `last_label_` to the goal `last_cell_`.
    Cost max_f_ = 0;
    NodeIndex last_label_ = no_node;
    Cell last_cell_{};
    std::size_t work_ = 0;
};

}  // namespace gridwend::detail::jump_graph
