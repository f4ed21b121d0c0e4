// The labels of one overlay query, stored for the clusters that it has reached.
#pragma once

#include <cstddef>
#include <cstdint>

#include "cluster_components.hpp"
#include "goal_tiles.hpp"
#include "overlay_graph.hpp"

namespace gridwend::detail::overlay {

/// The key of a slot, or of a cluster, that is not in the queue.
template <WeightType Label>
inline constexpr Label no_key = 2 * infinite_weight<Label> + 1;

/// Stands for a slot's key until its heuristic is known.
template <WeightType Label>
inline constexpr Label needs_key = -1;

using StateIndex = std::uint32_t;
inline constexpr StateIndex no_state = UINT32_MAX;

template <WeightType Label>
struct ClusterState {
    static constexpr std::size_t word_count = count_slot_words(tile_cell_count);

    ClusterId cluster;
    /// The length of each of its arrays: the slot count, rounded up to whole blocks.
    std::uint32_t stride;
    std::size_t offset;
    /// The key of its entry in the queue.
    Label key;
    /// Whether it has a fourth array, of the distance from each slot to the nearest goal within the cluster.
    bool has_goal;
    bool has_heuristics;
    bool is_relaxation_target;
    /// The slots whose labels a link has improved: since the last min-plus product, and in the whole query.
    std::uint64_t new_entry_words[word_count];
    std::uint64_t entry_words[word_count];
};

/// The distances within one tile, from the start or to its goals.
template <WeightType Weight>
struct EndpointTile {
    TileId tile;
    TileArray<Weight> distances;
};

template <WeightType Weight, WeightType Label>
class SearchSpace {
public:
    using State = ClusterState<Label>;

    explicit SearchSpace(std::pmr::memory_resource* memory)
        : endpoints(memory), goal_tiles(memory), states_(memory), state_indices_(memory), arena_(memory) {}

    /// The start's tile, then each goal tile that has been searched.
    Buffer<EndpointTile<Weight>> endpoints;
    GoalTiles goal_tiles;

    /// Null unless `tile` has a goal and has been searched.
    const EndpointTile<Weight>* find_goal_endpoint(TileId tile) {
        const GoalTile* goals = goal_tiles.find(tile);
        return goals != nullptr && goals->endpoint != 0 ? &endpoints[goals->endpoint] : nullptr;
    }

    void clear(std::size_t cluster_limit, std::size_t tile_count) {
        endpoints.clear();
        goal_tiles.clear(tile_count);
        states_.clear();
        extend_buffer(state_indices_, cluster_limit, no_state);
        // The first labels start on a cache line, after some padding that can be read.
        arena_.fill_bytes(lane_count, 0);
        arena_.resize((64 - reinterpret_cast<std::uintptr_t>(arena_.data()) % 64) / sizeof(Label));
    }

    /// `state_indices_` is a sparse set, so it is never cleared.
    GRIDWEND_INLINE StateIndex find_state(ClusterId cluster) const {
        const StateIndex index = state_indices_[cluster];
        return index < states_.size() && states_[index].cluster == cluster ? index : no_state;
    }

    /// Writes only the labels and the keys. It invalidates references to other states and their arrays.
    template <InstructionSet Set>
    GRIDWEND_INLINE StateIndex add_state(ClusterId cluster, std::size_t slot_count, bool has_goal) {
        using Block = Lanes<Label, Set>;
        const auto index = static_cast<StateIndex>(states_.size());
        const std::size_t offset = arena_.size();
        const auto stride = static_cast<std::uint32_t>(round_up_to_lanes(slot_count));
        arena_.resize(offset + std::size_t{stride} * (has_goal ? 4 : 3));
        states_.resize(states_.size() + 1);
        states_[index] = {cluster, stride, offset, no_key<Label>, has_goal, false, false, {}, {}};
        Label* labels = get_labels(states_[index]);
        Label* keys = get_keys(states_[index]);
        for (std::size_t first = 0; first < slot_count; first += lane_count) {
            select_first_lanes(slot_count - first, Block::broadcast(infinite_weight<Label>), Block::broadcast(-1))
                .store(labels + first);
            Block::broadcast(no_key<Label>).store(keys + first);
        }
        return state_indices_[cluster] = index;
    }

    std::size_t get_state_count() const { return states_.size(); }
    GRIDWEND_INLINE State& operator[](StateIndex index) { return states_[index]; }

    /// The distance from the start to each slot. The padding is -1, so that it never improves.
    GRIDWEND_INLINE Label* get_labels(const State& state) { return arena_.data() + state.offset; }
    GRIDWEND_INLINE Label* get_heuristics(const State& state) { return get_labels(state) + state.stride; }
    /// The label plus the heuristic of each slot whose links are still to be relaxed, and otherwise `no_key`.
    GRIDWEND_INLINE Label* get_keys(const State& state) { return get_heuristics(state) + state.stride; }
    GRIDWEND_INLINE Label* get_goal_distances(const State& state) { return get_keys(state) + state.stride; }

    std::size_t bytes_used() const {
        return endpoints.bytes_used() + goal_tiles.bytes_used() + states_.bytes_used() + state_indices_.bytes_used() +
               arena_.bytes_used();
    }

private:
    Buffer<State> states_;
    Buffer<StateIndex> state_indices_;
    Buffer<Label> arena_;
};

}  // namespace gridwend::detail::overlay
