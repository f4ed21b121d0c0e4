// Landmark potentials on the subgoals, which give A* its lower bounds. See Goldberg and Harrelson, "Computing the
// Shortest Path: A* Search Meets Graph Theory" (2005).
//
// The bounds need only that potentials stay feasible, |p(u) - p(v)| <= d(u, v), so a new obstacle needs no repair. It
// only loosens the bounds, which reselection tightens again. Each connected component has its own landmarks.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "../../core/open_set.hpp"
#include "../../storage/component_labels.hpp"
#include "../index_search.hpp"
#include "graph_storage.hpp"

namespace gridwend::detail::jump_graph {

inline constexpr std::size_t landmark_count = 16;

using Potential = std::int32_t;
/// The potential of a subgoal that no landmark has reached. It is feasible like any other value.
inline constexpr Potential max_potential = 1 << 29;

struct Potentials {
    Potential values[landmark_count];

    static constexpr Potentials broadcast(Potential value) {
        Potentials result;
        for (Potential& item : result.values) item = value;
        return result;
    }

    /// A corner that is not a subgoal has no potentials.
    GRIDWEND_INLINE bool empty() const { return values[0] < 0; }

    GRIDWEND_INLINE void relax(const Potentials source, Potential weight) {
        for (std::size_t i = 0; i < landmark_count; ++i) values[i] = min_value(values[i], source.values[i] + weight);
    }
};

class Landmarks {
public:
    Landmarks(const AxisMetric& metric, std::pmr::memory_resource* memory)
        : shift_(static_cast<unsigned>(std::bit_width(metric.per_longer >> step_bit_count))),
          metric_{metric.per_longer >> shift_, metric.per_shorter >> shift_},
          potentials_(memory),
          states_(memory),
          repair_round_(memory),
          next_repair_round_(memory),
          selection_queue_(memory),
          candidates_(memory) {}

    GRIDWEND_INLINE const Potentials& operator[](NodeIndex corner) const { return potentials_[corner]; }
    /// An edge's cost in the unit of the potentials, rounded down.
    GRIDWEND_INLINE Potential get_weight(Edge edge) const { return static_cast<Potential>(edge.get_cost(metric_)); }
    GRIDWEND_INLINE Cost to_cost(Potential bound) const { return static_cast<Cost>(bound) << shift_; }

    /// Whether the potentials are feasible, once every changed node has been given to `invalidate_node`.
    bool is_feasible() const { return repair_round_.empty() && next_repair_round_.empty(); }

    void add_corners(std::size_t corner_count) {
        while (states_.size() < corner_count) {
            potentials_.push_back(Potentials::broadcast(-1));
            states_.push_back({max_potential, false, false});
        }
    }

    /// Call it for each node of the subgoal graph whose edges have changed.
    void invalidate_node(NodeIndex node, bool is_subgoal) {
        if (is_subgoal == potentials_[node].empty()) {
            potentials_[node] = Potentials::broadcast(is_subgoal ? max_potential : -1);
            states_[node].distance = max_potential;
        }
        if (has_landmarks_) enqueue_repair(node);
        if (is_selecting_ && states_[node].distance != max_potential) enqueue_selection(node);
    }

    /// Propagates decreases breadth-first, for all landmarks together.
    void continue_repair(const EdgeLists& edges, WorkBudget& budget) {
        for (; !is_feasible() && !budget.is_exhausted(); budget.consume(2)) {
            if (repair_round_.empty()) std::swap(repair_round_, next_repair_round_);
            const NodeIndex node = repair_round_.pop_back();
            states_[node].needs_repair = false;
            const Potentials source = potentials_[node];
            for (const Edge edge : edges[node]) {
                const Potential weight = get_weight(edge);
                Potentials& target = potentials_[edge.target];
                Potential slack = 0;
                for (std::size_t i = 0; i < landmark_count; ++i) slack |= source.values[i] + weight - target.values[i];
                if (slack >= 0) continue;
                target.relax(source, weight);
                enqueue_repair(edge.target);
            }
        }
    }

    /// Continues to replace the oldest landmark, by Dijkstra's algorithm. Returns true when it has done so.
    bool continue_selection(const EdgeLists& edges, const CornerTable& corners, const ComponentLabels& components,
                            WorkBudget& budget) {
        if (!std::exchange(is_selecting_, true)) start_selection(corners, components);
        for (; !budget.is_exhausted(); budget.consume(3)) {
            const NodeIndex node = selection_queue_.pop();
            if (node == no_node) {
                finish_selection();
                budget.consume(states_.size() / 2);
                return true;
            }
            if (!std::exchange(states_[node].is_open, false)) continue;
            const Potential distance = states_[node].distance;
            for (const Edge edge : edges[node]) {
                if (distance + get_weight(edge) >= states_[edge.target].distance) continue;
                states_[edge.target].distance = distance + get_weight(edge);
                enqueue_selection(edge.target);
            }
        }
        return false;
    }

    std::size_t bytes_used() const {
        return potentials_.bytes_used() + states_.bytes_used() + repair_round_.bytes_used() +
               next_repair_round_.bytes_used() + selection_queue_.bytes_used() + candidates_.bytes_used();
    }

private:
    /// The bits in a straight step's weight. So potentials reach 130,000 steps, and lose under 0.1% to rounding.
    static constexpr unsigned step_bit_count = 12;

    struct NodeState {
        Potential distance;  // From the landmark that is being selected.
        bool is_open;
        bool needs_repair;
    };

    struct Candidate {
        NodeIndex node;
        Potential distance;
    };

    GRIDWEND_INLINE void enqueue_repair(NodeIndex node) {
        if (!std::exchange(states_[node].needs_repair, true)) next_repair_round_.push_back(node);
    }

    GRIDWEND_INLINE void enqueue_selection(NodeIndex node) {
        states_[node].is_open = true;
        selection_queue_.push(static_cast<Cost>(states_[node].distance), node);
    }

    /// In each component, the new landmark is the subgoal that is farthest from the others.
    void start_selection(const CornerTable& corners, const ComponentLabels& components) {
        candidates_.fill_bytes(components.get_component_count(), 0xFF);
        for (NodeIndex node = 0; node < states_.size(); ++node) {
            states_[node].distance = max_potential;
            const Cell cell = corners.get_cell(node);
            const std::uint32_t component = components.get_component(0, cell.x, cell.y);
            if (potentials_[node].empty() || component == ComponentLabels::no_component) continue;
            Potentials others = potentials_[node];
            others.values[oldest_landmark_] = max_potential;
            Potential distance = max_potential;
            for (const Potential value : others.values) distance = min_value(distance, value);
            if (distance > candidates_[component].distance) candidates_[component] = {node, distance};
        }
        selection_queue_.reset(metric_.per_longer);
        for (const Candidate& candidate : candidates_) {
            if (candidate.node == no_node) continue;
            states_[candidate.node].distance = 0;
            enqueue_selection(candidate.node);
        }
    }

    void finish_selection() {
        for (std::size_t node = 0; node < states_.size(); ++node) {
            if (!potentials_[node].empty()) potentials_[node].values[oldest_landmark_] = states_[node].distance;
        }
        oldest_landmark_ = (oldest_landmark_ + 1) % landmark_count;
        is_selecting_ = false;
        has_landmarks_ = true;
    }

    unsigned shift_;
    AxisMetric metric_;
    Buffer<Potentials> potentials_;
    Buffer<NodeState> states_;
    Buffer<NodeIndex> repair_round_;
    Buffer<NodeIndex> next_repair_round_;
    OpenSet selection_queue_;
    Buffer<Candidate> candidates_;
    std::size_t oldest_landmark_ = 0;
    bool is_selecting_ = false;
    bool has_landmarks_ = false;
};

}  // namespace gridwend::detail::jump_graph
