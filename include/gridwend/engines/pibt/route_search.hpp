// A backward search from a goal over congestion-weighted edges: A* for one route, Dijkstra for a shared field or a
// landmark.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "traffic_flow.hpp"
#include "window_queue.hpp"

namespace gridwend::detail::pibt {

/// Its values have a field's layout, so a tile is stored by one copy. Only the open tiles hold finite values.
template <class Map>
class RouteSearch {
public:
    RouteSearch(CrowdGraph<Map>& graph, const TrafficFlow<Map>& traffic, std::pmr::memory_resource* memory)
        : graph_(graph),
          traffic_(traffic),
          queue_(memory),
          values_(graph.get_arrays(), 0xFF),
          parents_(graph.get_arrays()),
          closed_masks_(graph.get_arrays(), 0xFF),
          is_open_(graph.get_arrays()),
          open_tiles_(memory) {}

    void reset(TypeIndex type, std::uint64_t bucket_width, std::uint64_t first_key = 0) {
        while (!open_tiles_.empty()) {
            const TileId tile = open_tiles_.pop_back();
            closed_masks_[tile] = UINT64_MAX;
            is_open_[tile] = false;
            std::memset(&values_[tile * tile_node_count], 0xFF, tile_node_count * sizeof(Weight));
        }
        queue_.reset(bucket_width, first_key);
        type_ = type;
        delay_rotation_ = 0;
    }

    /// Until the next reset, the values approximate the weights from the sources rather than to them.
    void reverse_traffic() { delay_rotation_ = 32; }

    const Buffer<TileId>& get_open_tiles() const { return open_tiles_; }
    const Weight* get_tile_values(TileId tile) const { return &values_[tile * tile_node_count]; }

    bool is_closed(NodeId node) const { return is_open_[get_tile(node)] && has_closed_bit(node); }

    void add_source(NodeId node, std::uint64_t h) {
        open_tile(get_tile(node));
        values_[node] = 0;
        parents_[node] = RouteStep::make(node, no_direction);
        queue_.push(h, node);
    }

    /// Expands nodes until `is_target(node)`, and returns that node, or `no_index` if none is left. A closed node is
    /// not reopened. With a `batch_size` over 1 the order is only approximate, but the processor overlaps the
    /// expansions.
    template <class Heuristic, class IsTarget>
    GRIDWEND_NOINLINE NodeId run(const Heuristic heuristic, const IsTarget is_target, unsigned batch_size = 1) {
        for (;;) {
            Candidate candidates[8 * max_batch_size];
            Candidate* end = candidates;
            unsigned count = 0;
            for (NodeId node = 0; count < batch_size && (node = queue_.pop()) != no_index;) {
                if (has_closed_bit(node)) continue;
                closed_masks_[get_tile(node)] |= std::uint64_t{1} << get_offset(node);
                ++count;
                ++expansion_count_;
                if (is_target(node)) return node;
                end = expand(node, heuristic, end);
            }
            if (count == 0) return no_index;
            for (const Candidate* candidate = candidates; candidate != end; ++candidate)
                open_node(*candidate, heuristic);
        }
    }

    static constexpr unsigned max_batch_size = 8;

    /// The steps from `start` to a source.
    void write_route(NodeId start, Buffer<RouteStep>& steps) const {
        steps.clear();
        for (NodeId node = start; parents_[node].get_node() != node; node = parents_[node].get_node())
            steps.push_back(RouteStep::make(node, parents_[node].get_direction()));
    }

    /// Keeps the first of each tile in `tiles`, all of which are open.
    void remove_repeated_tiles(Buffer<TileId>& tiles) {
        std::size_t count = 0;
        for (const TileId tile : tiles) {
            if (std::exchange(is_open_[tile], false)) tiles[count++] = tile;
        }
        tiles.resize(count);
        for (const TileId tile : tiles) is_open_[tile] = true;
    }

    /// The node after `node` on its route; `node` itself at a source.
    NodeId get_parent(NodeId node) const { return parents_[node].get_node(); }

    /// Of all searches so far.
    std::uint64_t get_expansion_count() const { return expansion_count_; }

    std::size_t bytes_used() const { return queue_.bytes_used() + open_tiles_.bytes_used(); }

private:
    struct Candidate {
        NodeId node;
        Weight value;
        RouteStep parent;
    };

    GRIDWEND_INLINE bool has_closed_bit(NodeId node) const {
        return ((closed_masks_[get_tile(node)] >> get_offset(node)) & 1) != 0;
    }

    /// Returns false if it was open.
    GRIDWEND_INLINE bool open_tile(TileId tile) {
        if (is_open_[tile]) return false;
        open_tiles_.push_back(tile);
        is_open_[tile] = true;
        closed_masks_[tile] = 0;
        return true;
    }

    template <class Heuristic>
    GRIDWEND_INLINE void open_node(const Candidate& candidate, const Heuristic& heuristic) {
        const NodeId node = candidate.node;
        const Weight value = candidate.value;
        if (GRIDWEND_UNLIKELY(has_closed_bit(node)) && !open_tile(get_tile(node))) return;
        if (GRIDWEND_UNLIKELY(value >= values_[node])) return;  // Another of the batch was better.
        values_[node] = value;
        parents_[node] = candidate.parent;
        queue_.push(value + heuristic(node), node);
    }

    template <class Heuristic>
    GRIDWEND_NOINLINE void relax_extra_edges(NodeId node, std::uint64_t g, const Heuristic& heuristic) {
        const Weight step_weight = graph_.get_records(type_)[node].weight;
        const std::uint64_t delay =
            add_congestion(step_weight, traffic_.get_straight_delays()[node].get_min_delay()) - step_weight;
        graph_.for_each_extra_edge(type_, node, true, [&](NodeId predecessor, Weight weight) {
            if (g + weight + delay < values_[predecessor])
                open_node({predecessor, static_cast<Weight>(g + weight + delay), RouteStep::make(node, no_direction)},
                          heuristic);
        });
    }

    /// Writes the neighbours that improve to `output`, without a branch on them, and returns their end.
    template <class Heuristic>
    GRIDWEND_INLINE Candidate* expand(NodeId node, const Heuristic& heuristic, Candidate* output) {
        const NodeRecord record = graph_.get_record(type_, node);
        const NodeDelays straight_delays = traffic_.get_straight_delays()[node].rotate(delay_rotation_);
        // A pinned agent is passable at a high cost, so that agents queue behind it where there is no other route.
        const std::uint64_t g =
            values_[node] + std::uint64_t{record.has_flag(NodeRecord::pinned) ? max_step_weight : 0};
        if (GRIDWEND_UNLIKELY(record.has_flag(NodeRecord::has_extra_edges))) relax_extra_edges(node, g, heuristic);

        const auto compare_neighbours = [&](unsigned first_direction, NodeDelays delays) GRIDWEND_INLINE_LAMBDA {
            const Weight weight = graph_.get_step_weight(type_, record, first_direction);
            for_each_of_four(first_direction, [&](unsigned direction) GRIDWEND_INLINE_LAMBDA {
                const NodeId neighbour = graph_.get_neighbour(node, direction);
                const std::uint64_t value = g + add_congestion(weight, delays.get_delay(direction));
                *output = {neighbour, static_cast<Weight>(value), RouteStep::make(node, get_opposite(direction))};
                output += unsigned{value < values_[neighbour]} & (record.direction_mask >> direction);
            });
        };
        compare_neighbours(east, straight_delays);
        if ((record.direction_mask & diagonal_directions) != 0)
            compare_neighbours(south_east, traffic_.get_diagonal_delays(node).rotate(delay_rotation_));
        return output;
    }

    CrowdGraph<Map>& graph_;
    const TrafficFlow<Map>& traffic_;
    WindowQueue<Map> queue_;
    NodeArray<Weight> values_;
    NodeArray<RouteStep> parents_;           // The parent, and the direction of the step to it.
    TileArray<std::uint64_t> closed_masks_;  // All ones if the tile is not open, so that one test finds both cases.
    TileArray<bool> is_open_;
    Buffer<TileId> open_tiles_;
    TypeIndex type_ = 0;
    int delay_rotation_ = 0;
    std::uint64_t expansion_count_ = 0;
};

}  // namespace gridwend::detail::pibt
