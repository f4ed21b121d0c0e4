// A* on the overlay, a cluster at a time: each step relaxes a bucket of nodes with one min-plus product.
//
// It is label-correcting, and ends only when every key exceeds the best distance. So every node on any shortest path
// has its exact label, whatever the landmarks are, and path unpacking can break ties canonically.
#pragma once

#include <cstddef>
#include <cstdint>

#include "../../core/node_heap.hpp"
#include "basic_overlay.hpp"
#include "landmark_heuristic.hpp"
#include "path_unpacker.hpp"
#include "search_endpoints.hpp"
#include "search_space.hpp"

namespace gridwend::detail::overlay {

/// `Label` is at least as wide as `Weight`. The overlay's graph must not change between `start` and `write_cells`.
template <WeightType Weight, WeightType Label>
class OverlaySearch {
public:
    explicit OverlaySearch(std::pmr::memory_resource* memory)
        : space_(memory), queue_(memory), targets_(memory), unpacker_(memory) {}

    void start(const BasicOverlay<Weight>& overlay, const IndexSearchRequest& request) {
        const OverlayGraph<Weight>& graph = overlay.get_graph();
        space_.clear(graph.clusters.size(), graph.tiles.size());
        queue_.clear();
        targets_.clear();
        heuristic_.reset(request.uses_landmarks ? overlay.get_landmark_mask() : 0, request.is_symmetric);
        selection_count_ = overlay.get_selection_count();
        start_ = request.start;
        best_distance_ = infinite_weight<Label>;
        const std::int64_t limit = request.max_cost < cost_ceiling
                                       ? overlay.get_encoding().to_weight_limit(request.max_cost)
                                       : infinite_weight<std::int64_t>;
        max_key_ = limit <= max_weight<Label> ? static_cast<Label>(limit) : no_key<Label> - 1;
        distance_limit_ = limit;
        has_overflow_ = false;
        work_ = 0;
        collect_goal_tiles(overlay, request, space_);
        if (space_.goal_tiles.size() == 0) return;
        search_start_tile(graph, overlay.get_instruction_set(), start_, space_);
        defers_goal_tiles_ = space_.goal_tiles.size() > max_eager_goal_tile_count;
        for (GoalTile& goals : space_.goal_tiles.get_tiles()) {
            if (!defers_goal_tiles_ || goals.tile == space_.endpoints[0].tile)
                search_goal_tile(graph, overlay.get_instruction_set(), goals, space_);
        }
        work_ = endpoint_work * space_.endpoints.size();
        if (defers_goal_tiles_) bound_deferred_goals(overlay, request);
        const Weight distance = get_direct_distance(space_, start_);
        if (distance < infinite_weight<Weight>) offer_distance(distance);
        const StateIndex index = add_start_state(graph, space_, start_);
        if (index != no_state) targets_.push_back(index);
    }

    /// Runs until the work since `start` reaches `work_limit`. One step may overshoot it.
    IndexSearchStatus advance(const BasicOverlay<Weight>& overlay, std::size_t work_limit) {
        // The goals' potentials do not match a landmark that has moved between slices.
        if (selection_count_ != overlay.get_selection_count()) heuristic_.reset(0, false);
        const auto kernel = [&]<InstructionSet Set>()
                                GRIDWEND_INLINE_LAMBDA { run<Set>(overlay.get_graph(), work_limit); };
        if constexpr (std::same_as<Weight, Label>) {
            run_kernel(overlay.get_instruction_set(), kernel);
        } else {
            run_with_baseline(kernel);  // Too rare to be worth compiling twice.
        }
        if (has_open_nodes() || work_ > work_limit) return IndexSearchStatus::searching;
        if (best_distance_ <= min_value<std::int64_t>(max_weight<Label>, distance_limit_))
            return IndexSearchStatus::found;
        if (space_.goal_tiles.size() == 0) return IndexSearchStatus::no_path;
        if (distance_limit_ <= max_weight<Label>) return IndexSearchStatus::over_budget;
        if (has_overflow_ || best_distance_ < infinite_weight<Label>) return IndexSearchStatus::weight_overflow;
        return distance_limit_ < infinite_weight<std::int64_t> ? IndexSearchStatus::over_budget
                                                               : IndexSearchStatus::no_path;
    }

    /// The boundary nodes scanned, plus a charge for each tile searched.
    std::size_t get_work() const { return work_; }

    // These need the status `found`.

    Cost get_cost(const BasicOverlay<Weight>& overlay) const { return overlay.get_encoding().to_cost(best_distance_); }

    /// Replaces `cells` with the path. Call it once for each search.
    void write_cells(const BasicOverlay<Weight>& overlay, Buffer<Cell>& cells) {
        unpacker_.write_cells(overlay.get_graph(), space_, start_, best_distance_, cells);
    }

    std::size_t bytes_used() const {
        return space_.bytes_used() + queue_.bytes_used() + targets_.bytes_used() + unpacker_.bytes_used();
    }

private:
    using State = ClusterState<Label>;

    static constexpr std::size_t endpoint_work = 32;

    /// Gives the heuristic each cluster of the goal tiles as a whole.
    void bound_deferred_goals(const BasicOverlay<Weight>& overlay, const IndexSearchRequest& request) {
        // Among more goal tiles than this, on all sides of the start, the bounds would be 0.
        constexpr std::size_t max_surrounding_tile_count = 32;
        Box bounds{request.goals[0], request.goals[0]};
        for (const Cell goal : request.goals) bounds = bounds.extend_to(goal);
        if (space_.goal_tiles.size() > max_surrounding_tile_count && bounds.contains(start_))
            return heuristic_.reset(0, false);
        const std::int64_t component = overlay.get_component(start_);
        for (const GoalTile& goals : space_.goal_tiles.get_tiles()) {
            for (const ClusterId id : overlay.get_graph().tiles[goals.tile].clusters) {
                if (overlay.get_cluster_component(id) == component)
                    heuristic_.add_whole_cluster(overlay.get_graph().clusters[id]);
            }
        }
    }

    GRIDWEND_INLINE static void prefetch_row(const Cluster<Weight>& cluster, std::size_t slot) {
        const Weight* row = cluster.get_row(slot);
        for (std::size_t quarter = 0; quarter < 4; ++quarter) GRIDWEND_PREFETCH(row + quarter * cluster.slot_count / 4);
    }

    GRIDWEND_INLINE bool has_open_nodes() const {
        return !queue_.empty() && queue_.get_min_key() <= static_cast<Cost>(max_key_);
    }

    template <InstructionSet Set>
    GRIDWEND_INLINE void run(const OverlayGraph<Weight>& graph, std::size_t work_limit) {
        // Only the first call has a target, the start's cluster. The goals' states come first.
        for (StateIndex i = 0; !targets_.empty() && i < space_.get_state_count() && space_[i].has_goal; ++i) {
            heuristic_.template add_goal_cluster<Set>(graph.clusters[space_[i].cluster],
                                                      space_.get_goal_distances(space_[i]));
        }
        for (;;) {
            for (const StateIndex target : targets_) relax_rows<Set>(graph.clusters[space_[target].cluster], target);
            targets_.clear();
            if (!has_open_nodes() || work_ >= work_limit) return;
            const auto key = static_cast<Label>(queue_.get_min_key());
            const StateIndex index = queue_.pop();
            if (space_[index].key == key) scan_cluster<Set>(graph, index);
        }
    }

    template <InstructionSet Set>
    GRIDWEND_INLINE const Label* get_heuristics(const Cluster<Weight>& cluster, State& state) {
        if (!std::exchange(state.has_heuristics, true)) {
            heuristic_.template compute_bounds<Set>(cluster, space_.get_heuristics(state));
        }
        return space_.get_heuristics(state);
    }

    GRIDWEND_INLINE void offer_distance(Label distance) {
        if (distance >= best_distance_) return;
        best_distance_ = distance;
        max_key_ = min_value(max_key_, distance);
    }

    GRIDWEND_INLINE void enqueue(StateIndex index, Label key) {
        if (key >= space_[index].key || key > max_key_) return;
        space_[index].key = key;
        queue_.push(static_cast<Cost>(key), index);
    }

    /// Relaxes the links of the cluster's slots that are in the current bucket.
    template <InstructionSet Set>
    GRIDWEND_INLINE void scan_cluster(const OverlayGraph<Weight>& graph, StateIndex index) {
        using Block = Lanes<Label, Set>;
        State& state = space_[index];
        const Cluster<Weight>& cluster = graph.clusters[state.cluster];
        const Block bucket_end =
            Block::broadcast(state.key + min_value<Label>(cluster.bucket_width, max_key_ - state.key) + 1);
        const Block absent = Block::broadcast(no_key<Label>);
        Block next_key = absent;
        std::uint64_t slot_words[State::word_count] = {};
        Label* keys = space_.get_keys(state);
        for (std::size_t first = 0; first < cluster.slot_count; first += lane_count) {
            const Block block = Block::load(keys + first);
            const Block remaining = select_less(block, bucket_end, absent, block);
            remaining.store(keys + first);
            next_key = select_min(next_key, remaining);
            slot_words[first / 64] |= std::uint64_t{get_less_bits(block, bucket_end)} << (first % 64);
        }
        state.key = no_key<Label>;
        enqueue(index, next_key.reduce_min());

        relax_links<Set>(graph, index, slot_words);
    }

    template <InstructionSet Set>
    GRIDWEND_INLINE void relax_links(const OverlayGraph<Weight>& graph, StateIndex index,
                                     const std::uint64_t* slot_words) {
        const Cluster<Weight> cluster = graph.clusters[space_[index].cluster];
        // Consecutive links mostly lead to one cluster.
        ClusterId target_id = no_cluster;
        State* target = nullptr;
        Label* target_labels = nullptr;
        const Label* labels = space_.get_labels(space_[index]);
        std::size_t work = 0;
        for (std::size_t word = 0; word < count_slot_words(cluster.slot_count); ++word) {
            for (std::uint64_t bits = slot_words[word]; bits != 0; bits &= bits - 1, ++work) {
                const std::size_t slot = word * 64 + find_lowest_bit(bits);
                for (const Link<Weight>& link : cluster.get_links(slot)) {
                    const Label label = labels[slot] + link.weight;
                    if (GRIDWEND_UNLIKELY(link.weight == infinite_weight<Weight> || label > max_weight<Label>)) {
                        has_overflow_ = has_overflow_ || link.weight != infinite_weight<Weight>;
                        continue;
                    }
                    if (link.cluster != target_id) {
                        target_id = link.cluster;
                        target = &add_target<Set>(graph, target_id);
                        target_labels = space_.get_labels(*target);
                        labels = space_.get_labels(space_[index]);
                    }
                    if (label >= target_labels[link.slot]) continue;
                    target_labels[link.slot] = label;
                    target->new_entry_words[link.slot / 64] |= std::uint64_t{1} << (link.slot % 64);
                    space_.get_keys(*target)[link.slot] = link.needs_forwarding ? needs_key<Label> : no_key<Label>;
                    prefetch_row(graph.clusters[target_id], link.slot);
                }
            }
        }
        work_ += work;
    }

    template <InstructionSet Set>
    GRIDWEND_INLINE State& add_target(const OverlayGraph<Weight>& graph, ClusterId id) {
        if (GRIDWEND_UNLIKELY(defers_goal_tiles_)) {
            GoalTile* goals = space_.goal_tiles.find(graph.clusters[id].tile);
            if (goals != nullptr && goals->endpoint == 0) {
                search_goal_tile(graph, Set, *goals, space_);
                work_ += endpoint_work;
            }
        }
        StateIndex index = space_.find_state(id);
        if (index == no_state) {
            const Cluster<Weight>& cluster = graph.clusters[id];
            // The bounds are computed later, so that these loads overlap with those of the matrix.
            GRIDWEND_PREFETCH(cluster.get_min_potentials());
            GRIDWEND_PREFETCH(cluster.get_max_potentials());
            GRIDWEND_PREFETCH(cluster.get_border_steps(0));
            GRIDWEND_PREFETCH(cluster.link_offsets);
            index = space_.template add_state<Set>(id, cluster.slot_count, false);
        }
        if (!std::exchange(space_[index].is_relaxation_target, true)) targets_.push_back(index);
        return space_[index];
    }

    /// Propagates the labels that links have improved through the cluster's matrix, and requeues the cluster.
    template <InstructionSet Set>
    GRIDWEND_INLINE void relax_rows(const Cluster<Weight>& cluster, StateIndex index) {
        using Block = Lanes<Label, Set>;
        State& state = space_[index];
        state.is_relaxation_target = false;
        Label* labels = space_.get_labels(state);
        const Label* heuristics = get_heuristics<Set>(cluster, state);
        Label* keys = space_.get_keys(state);
        const std::size_t slot_count = cluster.slot_count;
        const RowSelection<Weight, Label> rows(cluster, state.new_entry_words, labels);
        for (std::size_t word = 0; word < count_slot_words(slot_count); ++word) {
            state.entry_words[word] |= std::exchange(state.new_entry_words[word], 0);
        }
        for (std::size_t first = 0; first < slot_count; first += lane_count) {
            const Block previous = Block::load(labels + first);
            const Block best = rows.relax_block(first, previous);
            const Block previous_key = Block::load(keys + first);
            // Negative where the label has improved, or where the key is `needs_key`.
            const Block is_open = (best - previous) | previous_key;
            const Block key =
                select_less(is_open, Block::broadcast(0), best + Block::load(heuristics + first), previous_key);
            best.store(labels + first);
            key.store(keys + first);
        }
        const Block absent = Block::broadcast(no_key<Label>);
        Block min_key = absent;
        for (std::size_t first = 0; first < slot_count; first += lane_count) {
            const Block margin = get_dominance_margin<Set>(cluster, labels, first);
            const Block key = select_less(margin, Block::broadcast(0), Block::load(keys + first), absent);
            key.store(keys + first);
            min_key = select_min(min_key, key);
        }
        if (GRIDWEND_UNLIKELY(state.has_goal)) {
            Block distances = Block::broadcast(no_key<Label>);
            for (std::size_t first = 0; first < slot_count; first += lane_count) {
                distances = select_min(
                    distances, Block::load(labels + first) + Block::load(space_.get_goal_distances(state) + first));
            }
            offer_distance(distances.reduce_min());
        }
        enqueue(index, min_key.reduce_min());
        GRIDWEND_PREFETCH(cluster.get_all_links().begin());
        GRIDWEND_PREFETCH(cluster.get_all_links().end() - 1);
    }

    SearchSpace<Weight, Label> space_;
    NodeHeap queue_;
    /// The clusters that the current scan's links lead to.
    Buffer<StateIndex> targets_;
    PathUnpacker<Weight, Label> unpacker_;
    LandmarkHeuristic<Weight, Label> heuristic_;
    Cell start_{};
    Label best_distance_ = 0;
    Label max_key_ = 0;
    std::int64_t distance_limit_ = 0;
    std::size_t work_ = 0;
    std::size_t selection_count_ = 0;
    bool has_overflow_ = false;
    bool defers_goal_tiles_ = false;
};

}  // namespace gridwend::detail::overlay
