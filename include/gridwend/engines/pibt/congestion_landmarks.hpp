// A heuristic that knows the walls and the congestion: ALT (Goldberg and Harrelson, 2005) on recent edge weights.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>

#include "route_search.hpp"

namespace gridwend::detail::pibt {

/// Estimates the weight between one start and any node from two landmarks. Without landmarks the estimate is 0.
struct LandmarkEstimate {
    struct Term {
        const std::uint16_t* distances = nullptr;
        int start_distance = 0;
        std::uint64_t scale = 0;

        GRIDWEND_INLINE std::uint64_t operator()(NodeId node) const {
            return static_cast<unsigned>(abs_value(distances[node] - start_distance)) * scale;
        }
    };

    Term terms[2];

    /// In 16ths of a weight.
    GRIDWEND_INLINE std::uint64_t operator()(NodeId node) const {
        return terms[0].distances == nullptr ? 0 : max_value(terms[0](node), terms[1](node));
    }
};

/// The landmarks are replaced in turn, as route searches accumulate work, so they follow edits and congestion with a
/// delay. They are therefore no lower bound, which can lengthen a route but never hides one.
template <class Map>
class CongestionLandmarks {
public:
    CongestionLandmarks(CrowdGraph<Map>& graph, RouteSearch<Map>& search, const TrafficFlow<Map>& traffic,
                        std::pmr::memory_resource* memory)
        : graph_(graph),
          search_(search),
          traffic_(traffic),
          sets_(memory),
          distances_(memory),
          node_count_(graph.get_max_node_count()) {}

    /// Records a route search, and replaces one landmark if that adds only a fraction to the work so far. `node` is
    /// traversable. This resets the search.
    void add_work(TypeIndex type, std::uint64_t expansion_count, NodeId node, Weight bucket_width) {
        while (sets_.size() <= type) sets_.push_back({.refresh_cost = node_count_});
        Set& set = sets_[type];
        set.work += expansion_count;
        if (set.work < (set.refresh_count < landmark_count ? work_per_landmark : work_per_refresh) * set.refresh_cost)
            return;
        if (set.first_distance == SIZE_MAX) {
            graph_.add_all_tiles();
            distances_.reserve(distances_.size() + landmark_count * node_count_);
            set.first_distance = distances_.size();
            distances_.resize(distances_.capacity());
        }
        const std::uint64_t first_expansion = search_.get_expansion_count();
        search_.reset(type, bucket_width);
        search_.reverse_traffic();
        const NodeId farthest_node = find_farthest_node(set, node);
        // An edit may have made it a wall since.
        search_.add_source(graph_.is_traversable(type, farthest_node) ? farthest_node : node, 0);
        search_.run([](NodeId) { return std::uint64_t{0}; }, [](NodeId) { return false; },
                    RouteSearch<Map>::max_batch_size);
        store_distances(set);
        set.work = 0;
        set.refresh_cost = max_value<std::uint64_t>(search_.get_expansion_count() - first_expansion, node_count_ / 4);
    }

    /// Selects the two landmarks that give the highest estimates for the whole route. They are multiplied by
    /// `1 + inflation / 16`, and by the growth of the congestion since their search.
    LandmarkEstimate make_estimate(TypeIndex type, NodeId start, NodeId goal, Congestion inflation) const {
        LandmarkEstimate estimate;
        if (type >= sets_.size()) return estimate;
        const Set& set = sets_[type];
        for (std::size_t i = 0; i < set.get_count(); ++i) {
            const std::uint16_t* distances = get_distances(set, i);
            if (distances[start] == unreached || distances[goal] == unreached) continue;
            const std::uint64_t scale = (std::uint64_t{16 + inflation} << set.shifts[i]) *
                                        (16 + traffic_.get_mean_congestion()) / (16 + set.congestions[i]);
            const LandmarkEstimate::Term term{distances, distances[start], scale};
            if (estimate.terms[0].distances == nullptr)
                estimate = {{term, {distances, 0, 0}}};
            else if (term(goal) > estimate.terms[0](goal))
                estimate = {{term, estimate.terms[0]}};
            else if (term(goal) > estimate.terms[1](goal))
                estimate.terms[1] = term;
        }
        return estimate;
    }

    std::size_t bytes_used() const { return sets_.bytes_used() + distances_.bytes_used(); }

private:
    static constexpr std::size_t landmark_count = 8;
    // The work of route searches that earns a new landmark or a replacement, in multiples of its cost.
    static constexpr std::uint64_t work_per_landmark = 2;
    static constexpr std::uint64_t work_per_refresh = 12;
    static constexpr std::uint16_t unreached = UINT16_MAX;

    /// The landmarks of one unit type.
    struct Set {
        std::uint64_t refresh_cost;  // In expansions, like `work`.
        std::uint64_t work = 0;      // Since the last refresh.
        std::uint64_t refresh_count = 0;
        std::size_t first_distance = SIZE_MAX;        // In `distances_`, once allocated.
        std::uint8_t shifts[landmark_count] = {};     // A distance is a weight shifted right by this.
        Congestion congestions[landmark_count] = {};  // The mean, at the time of its search.

        std::size_t get_count() const {
            return static_cast<std::size_t>(min_value<std::uint64_t>(refresh_count, landmark_count));
        }
        std::size_t get_next_index() const { return static_cast<std::size_t>(refresh_count % landmark_count); }
    };

    const std::uint16_t* get_distances(const Set& set, std::size_t index) const {
        return &distances_[set.first_distance + index * node_count_];
    }

    /// The node that is farthest from the other landmarks that `node` reaches; `node` itself if there is none.
    NodeId find_farthest_node(const Set& set, NodeId node) const {
        const std::uint16_t* others[landmark_count] = {};
        unsigned shifts[landmark_count] = {};
        std::size_t other_count = 0;
        for (std::size_t i = 0; i < set.get_count(); ++i) {
            if (i == set.get_next_index() || get_distances(set, i)[node] == unreached) continue;
            shifts[other_count] = set.shifts[i];
            others[other_count++] = get_distances(set, i);
        }
        std::uint64_t max_distance = 0;
        for (NodeId candidate = 0; other_count != 0 && candidate < node_count_; ++candidate) {
            std::uint64_t distance = others[0][candidate] == unreached ? 0 : UINT64_MAX;
            for (std::size_t i = 0; i < other_count && distance > max_distance; ++i)
                distance = min_value(distance, std::uint64_t{others[i][candidate]} << shifts[i]);
            if (distance > max_distance) max_distance = distance, node = candidate;
        }
        return node;
    }

    void store_distances(Set& set) {
        const Weight* values = search_.get_tile_values(0);
        Weight all_bits = 0;
        for (std::size_t node = 0; node < node_count_; ++node) all_bits |= values[node] + 1;  // Infinity wraps to 0.
        const auto shift = static_cast<unsigned>(std::bit_width(all_bits >> 15));
        std::uint16_t* distances = &distances_[set.first_distance + set.get_next_index() * node_count_];
        for (std::size_t node = 0; node < node_count_; ++node)
            distances[node] =
                values[node] == infinite_weight ? unreached : static_cast<std::uint16_t>(values[node] >> shift);
        set.shifts[set.get_next_index()] = static_cast<std::uint8_t>(shift);
        set.congestions[set.get_next_index()] = traffic_.get_mean_congestion();
        ++set.refresh_count;
    }

    CrowdGraph<Map>& graph_;
    RouteSearch<Map>& search_;
    const TrafficFlow<Map>& traffic_;
    Buffer<Set> sets_;  // By unit type.
    Buffer<std::uint16_t> distances_;
    std::size_t node_count_;
};

}  // namespace gridwend::detail::pibt
