// Landmark potentials on the overlay's boundary nodes, which give A* its lower bounds.
//
// See Goldberg and Harrelson, "Computing the Shortest Path: A* Search Meets Graph Theory" (2005). A potential starts as
// the distance from a landmark. The bounds need only that it stays feasible, p(v) <= p(u) + w(u, v), so a raised cost
// needs no repair (Delling and Wagner, "Landmark-Based Routing in Dynamic Graphs", 2007). It only loosens the bounds,
// which reselection tightens again. Each connected component has its own landmarks.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <utility>

#include "../../core/node_heap.hpp"
#include "cluster_components.hpp"
#include "overlay_graph.hpp"

namespace gridwend::detail::overlay {

template <WeightType Weight>
class Landmarks {
public:
    explicit Landmarks(std::pmr::memory_resource* memory)
        : selection_queue_(memory),
          repair_round_(memory),
          next_repair_round_(memory),
          queued_masks_(memory),
          candidates_(memory) {}

    /// The landmarks whose potentials are feasible, once every new cluster has been given to `pull_potentials`.
    unsigned get_feasible_mask() const { return selected_mask_ & ~selecting_mask_ & ~repairing_mask_; }
    /// Whether `continue_selection` has work left.
    bool is_selecting() const { return selecting_mask_ != 0; }
    /// Whether `continue_repair` has work left.
    bool is_repairing() const { return repairing_mask_ != 0; }
    /// Whether a potential has exceeded `max_weight`. Potentials saturate, and stay feasible.
    bool has_overflow() const { return has_overflow_; }

    /// Discards every landmark.
    void clear() {
        selected_mask_ = selecting_mask_ = repairing_mask_ = 0;
        selection_queue_.clear();
        repair_round_.clear();
        next_repair_round_.clear();
        queued_masks_.clear();
    }

    /// Moves `landmark`, in each component, to the cluster that is farthest from the others. No selection or repair
    /// may be in progress.
    void select(OverlayGraph<Weight>& graph, const ClusterComponents& components, std::size_t landmark) {
        constexpr std::size_t min_cluster_count = 4;
        const unsigned other_mask = get_feasible_mask() & ~(1U << landmark);
        candidates_.clear();
        extend_buffer(candidates_, components.get_label_limit(), {no_cluster, -1});
        for (ClusterId id = 0; id < graph.clusters.size(); ++id) {
            const Cluster<Weight>& cluster = graph.clusters[id];
            if (cluster.slot_count == 0) continue;
            reset_potentials(cluster, landmark);
            if (components.get_cluster_count(components.get_label(id)) < min_cluster_count) continue;
            const Weight distance = get_landmark_distance(cluster, other_mask);
            Candidate& best = candidates_[components.get_label(id)];
            if (distance > best.distance) best = {id, distance};
        }
        selecting_mask_ = 1U << landmark;
        selected_mask_ |= selecting_mask_;
        extend_buffer(queued_masks_, graph.clusters.size(), 0U);
        for (const Candidate& candidate : candidates_) {
            if (candidate.cluster == no_cluster) continue;
            lower_potential(graph, landmark, candidate.cluster, 0, 0);
            relax_links(graph, landmark, graph.clusters[candidate.cluster], 0);
        }
    }

    /// Gives a new cluster the potentials that its incoming links imply.
    void pull_potentials(OverlayGraph<Weight>& graph, ClusterId id) {
        extend_buffer(queued_masks_, graph.clusters.size(), 0U);
        const Cluster<Weight>& cluster = graph.clusters[id];
        for (std::size_t slot = 0; slot < cluster.slot_count; ++slot) {
            for (const Link<Weight>& link : cluster.get_links(slot)) {
                const Weight weight = graph.get_reverse_weight(id, slot, link);
                for (unsigned mask = selected_mask_; mask != 0; mask &= mask - 1) {
                    const std::size_t landmark = find_lowest_bit(mask);
                    const Weight potential = graph.clusters[link.cluster].get_potentials(landmark)[link.slot];
                    lower_potential(graph, landmark, id, slot, potential + weight);
                }
            }
        }
    }

    /// Call it for a cluster that has kept its potentials, with the rows of its matrix in which a distance decreased.
    void invalidate_rows(OverlayGraph<Weight>& graph, ClusterId id, const std::uint64_t* row_words) {
        extend_buffer(queued_masks_, graph.clusters.size(), 0U);
        const Cluster<Weight>& cluster = graph.clusters[id];
        for (std::size_t word = 0; word < count_slot_words(cluster.slot_count); ++word) {
            const std::uint64_t rows =
                row_words[word] & make_bit_range(0, cluster.slot_count - 1 - 64 * static_cast<int>(word));
            for (unsigned mask = rows != 0 ? selected_mask_ : 0; mask != 0; mask &= mask - 1) {
                const std::size_t landmark = find_lowest_bit(mask);
                const Weight potential = cluster.get_min_potentials()[landmark];
                if (potential == infinite_weight<Weight>) continue;
                get_pending_words(cluster, landmark)[word] |= rows;
                if ((queued_masks_[id] >> landmark & 1U) == 0) enqueue(id, 1U << landmark, potential);
            }
        }
    }

    // These two propagate decreased potentials. They stop after about `max_scans` cluster scans, and return the count.

    /// Dijkstra's algorithm from the new landmark.
    std::size_t continue_selection(OverlayGraph<Weight>& graph, std::size_t max_scans, InstructionSet instruction_set) {
        std::size_t scan_count = 0;
        for (; scan_count < max_scans && !selection_queue_.empty(); ++scan_count) {
            scan_cluster(graph, selection_queue_.pop(), selecting_mask_, instruction_set);
        }
        if (selection_queue_.empty()) selecting_mask_ = 0;
        return scan_count;
    }

    /// Breadth-first from the edits, for all landmarks together, because they pass through the same clusters.
    std::size_t continue_repair(OverlayGraph<Weight>& graph, std::size_t max_scans, InstructionSet instruction_set) {
        std::size_t scan_count = 0;
        while (scan_count < max_scans && repairing_mask_ != 0) {
            if (repair_round_.empty()) std::swap(repair_round_, next_repair_round_);
            const ClusterId id = repair_round_.pop_back();
            const unsigned landmark_mask = queued_masks_[id] & ~selecting_mask_;
            scan_cluster(graph, id, landmark_mask, instruction_set);
            scan_count += count_bits(landmark_mask);
            if (repair_round_.empty() && next_repair_round_.empty()) repairing_mask_ = 0;
        }
        return scan_count;
    }

    std::size_t bytes_used() const {
        return selection_queue_.bytes_used() + repair_round_.bytes_used() + next_repair_round_.bytes_used() +
               queued_masks_.bytes_used() + candidates_.bytes_used();
    }

private:
    struct Candidate {
        ClusterId cluster;
        Weight distance;
    };

    static Weight get_landmark_distance(const Cluster<Weight>& cluster, unsigned landmark_mask) {
        Weight distance = infinite_weight<Weight>;
        for (unsigned mask = landmark_mask; mask != 0; mask &= mask - 1) {
            distance = min_value(distance, cluster.get_min_potentials()[find_lowest_bit(mask)]);
        }
        return distance;
    }

    GRIDWEND_INLINE static std::uint64_t* get_pending_words(const Cluster<Weight>& cluster, std::size_t landmark) {
        return cluster.pending_words + landmark * count_slot_words(cluster.slot_count);
    }

    static void reset_potentials(const Cluster<Weight>& cluster, std::size_t landmark) {
        cluster.get_min_potentials()[landmark] = cluster.get_max_potentials()[landmark] = infinite_weight<Weight>;
        Weight* potentials = cluster.get_potentials(landmark);
        const std::size_t slot_count = cluster.slot_count;
        for (std::size_t slot = 0; slot < slot_count; ++slot) potentials[slot] = infinite_weight<Weight>;
        for (std::size_t i = 0; i < count_slot_words(slot_count); ++i) get_pending_words(cluster, landmark)[i] = 0;
    }

    GRIDWEND_INLINE void lower_potential(OverlayGraph<Weight>& graph, std::size_t landmark, ClusterId id,
                                         std::size_t slot, Weight potential) {
        const Cluster<Weight>& cluster = graph.clusters[id];
        Weight& current = cluster.get_potentials(landmark)[slot];
        if (potential >= current) return;
        current = potential;
        get_pending_words(cluster, landmark)[slot / 64] |= std::uint64_t{1} << (slot % 64);
        if ((queued_masks_[id] >> landmark & 1U) == 0) enqueue(id, 1U << landmark, potential);
    }

    GRIDWEND_INLINE void enqueue(ClusterId id, unsigned landmark_bit, Weight potential) {
        if (landmark_bit == selecting_mask_) {
            selection_queue_.push(static_cast<Cost>(potential), id);
        } else {
            if ((queued_masks_[id] & ~selecting_mask_) == 0) next_repair_round_.push_back(id);
            repairing_mask_ |= landmark_bit;
        }
        queued_masks_[id] |= landmark_bit;
        has_overflow_ = has_overflow_ || potential > max_weight<Weight>;
    }

    void scan_cluster(OverlayGraph<Weight>& graph, ClusterId id, unsigned landmark_mask,
                      InstructionSet instruction_set) {
        queued_masks_[id] &= ~landmark_mask;
        if (graph.clusters[id].slot_count == 0) return;
        run_kernel(instruction_set, [&]<InstructionSet Set>() GRIDWEND_INLINE_LAMBDA {
            for (unsigned mask = landmark_mask; mask != 0; mask &= mask - 1) {
                propagate<Set>(graph, graph.clusters[id], find_lowest_bit(mask));
            }
        });
    }

    GRIDWEND_INLINE void relax_links(OverlayGraph<Weight>& graph, std::size_t landmark, const Cluster<Weight>& cluster,
                                     std::size_t slot) {
        const Weight potential = cluster.get_potentials(landmark)[slot];
        for (const Link<Weight>& link : cluster.get_links(slot)) {
            lower_potential(graph, landmark, link.cluster, link.slot, potential + link.weight);
        }
    }

    /// Relaxes the rows of the pending slots, then the links of every slot that has changed.
    template <InstructionSet Set>
    GRIDWEND_INLINE void propagate(OverlayGraph<Weight>& graph, const Cluster<Weight>& cluster, std::size_t landmark) {
        using Block = Lanes<Weight, Set>;
        const std::size_t slot_count = cluster.slot_count;
        Weight* potentials = cluster.get_potentials(landmark);
        std::uint64_t* pending_words = get_pending_words(cluster, landmark);
        const RowSelection<Weight, Weight> rows(cluster, pending_words, potentials);
        std::uint64_t changed_words[count_slot_words(tile_cell_count)];
        for (std::size_t i = 0; i < count_slot_words(slot_count); ++i) {
            // A link from a twin has lowered all the twins. A portal has not.
            changed_words[i] = cluster.has_portals ? pending_words[i] : 0;
            pending_words[i] = 0;
        }

        Block minimum = Block::broadcast(infinite_weight<Weight>);
        Block maximum = Block::broadcast(0);
        for (std::size_t first = 0; first < slot_count; first += lane_count) {
            // The lanes past the last slot belong to another array, and are stored unchanged.
            const Block previous = Block::load(potentials + first);
            const Block best = select_first_lanes(slot_count - first, rows.relax_block(first, previous), previous);
            best.store(potentials + first);
            changed_words[first / 64] |= std::uint64_t{get_less_bits(best, previous)} << (first % 64);
            minimum = select_first_lanes(slot_count - first, select_min(minimum, best), minimum);
            maximum = select_first_lanes(slot_count - first, select_max(maximum, best), maximum);
        }
        for (std::size_t first = 0; first < slot_count; first += lane_count) {
            const unsigned open_bits =
                get_less_bits(get_dominance_margin<Set>(cluster, potentials, first), Block::broadcast(0));
            changed_words[first / 64] &= ~(std::uint64_t{open_bits ^ 0xFFFFU} << (first % 64));
        }
        cluster.get_min_potentials()[landmark] = minimum.reduce_min();
        cluster.get_max_potentials()[landmark] = maximum.reduce_max();

        for (std::size_t word = 0; word < count_slot_words(slot_count); ++word) {
            for (std::uint64_t bits = changed_words[word]; bits != 0; bits &= bits - 1) {
                relax_links(graph, landmark, cluster, word * 64 + find_lowest_bit(bits));
            }
        }
    }

    NodeHeap selection_queue_;
    Buffer<ClusterId> repair_round_;
    Buffer<ClusterId> next_repair_round_;
    /// For each cluster identifier, the landmarks for which it is queued. It outlives the cluster, as the entries do.
    Buffer<unsigned> queued_masks_;
    Buffer<Candidate> candidates_;
    unsigned selected_mask_ = 0;
    unsigned selecting_mask_ = 0;
    unsigned repairing_mask_ = 0;
    bool has_overflow_ = false;
};

}  // namespace gridwend::detail::overlay
