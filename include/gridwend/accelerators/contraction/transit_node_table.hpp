// Transit node routing (Arz, Luxen and Sanders, 2013): the distances between all of the highest nodes of a hierarchy,
// among which a search would do most of its work.
#pragma once

#include <cstddef>
#include <cstdint>

#include "upward_graph.hpp"

namespace gridwend::detail::contraction {

/// A transit node's row and column. They are in spatial order, so that one query reads few cache lines.
using TransitNodeIndex = std::uint16_t;

template <EdgeWeight Weight>
class TransitNodeTable {
public:
    explicit TransitNodeTable(std::pmr::memory_resource* memory) : indices_(memory), strips_(memory) {}

    /// `spatial_order` lists every node. Returns false on an overflow, or if no table fits `budget` and `max_bytes`.
    bool build(const UpwardGraph<Weight>& graph, ListView<std::uint32_t> spatial_order, BuildBudget& budget,
               std::uint64_t max_bytes) {
        size_ = select_size(graph, budget.get_work_limit(), max_bytes);
        if (size_ == 0) return false;
        min_rank_ = graph.get_node_count() - size_;
        indices_.fill_bytes(size_, 0);
        TransitNodeIndex next_index = 0;
        for (const std::uint32_t node : spatial_order) {
            if (contains(node)) indices_[node - min_rank_] = next_index++;
        }
        const std::uint32_t strip_count = count_strips(size_);
        strips_.reserve(std::size_t{strip_count} * size_);
        for (std::uint32_t strip = 0; strip < strip_count; ++strip) {
            add_strip(graph, strip);
            if (!budget.consume_work(get_strip_work(graph, size_), to_fraction(strip, strip_count)) || has_overflow_)
                return false;
        }
        return true;
    }

    /// Whether a distance exceeded `max_weight`.
    bool has_overflow() const { return has_overflow_; }

    GRIDWEND_INLINE bool contains(std::uint32_t node) const { return node >= min_rank_; }
    GRIDWEND_INLINE TransitNodeIndex get_index(std::uint32_t node) const { return indices_[node - min_rank_]; }

    /// `infinite_weight` if there is no path.
    GRIDWEND_INLINE Weight get_distance(std::uint32_t from_index, std::uint32_t to_index) const {
        return strips_[to_index / Lanes::count * size_ + from_index].distances[to_index % Lanes::count];
    }

    std::size_t bytes_used() const { return indices_.bytes_used() + strips_.bytes_used(); }

private:
    using Lanes = DistanceLanes<Weight>;

    static std::uint32_t count_strips(std::uint32_t size) { return (size + Lanes::count - 1) / Lanes::count; }

    static std::uint64_t get_required_bytes(std::uint32_t size) {
        return (count_strips(size) * std::uint64_t{sizeof(Lanes)} + sizeof(TransitNodeIndex)) * size;
    }

    static std::uint64_t get_strip_work(const UpwardGraph<Weight>& graph, std::uint32_t size) {
        return 20 * std::uint64_t{size} + 5 * graph.count_core_edges(size);
    }

    /// The table replaces the search of the edges among its nodes, so its size follows their number.
    static std::uint32_t select_size(const UpwardGraph<Weight>& graph, std::uint64_t max_work,
                                     std::uint64_t max_bytes) {
        constexpr std::uint64_t max_table_bytes = std::uint64_t{1} << 28;  // Keeps an index within 16 bits.
        constexpr std::uint64_t max_bytes_per_node = 48 * sizeof(Weight);
        constexpr std::uint64_t max_bytes_per_core_edge = 192 * sizeof(Weight);
        max_bytes = min_value(max_bytes, min_value(max_bytes_per_node * graph.get_node_count(), max_table_bytes));
        std::uint32_t best_size = 0;
        for (std::uint32_t size = 1; size <= graph.get_node_count() && get_required_bytes(size) <= max_bytes; ++size) {
            if (count_strips(size) * get_strip_work(graph, size) >= max_work) break;
            if (get_required_bytes(size) <=
                get_required_bytes(1) + max_bytes_per_core_edge * graph.count_core_edges(size))
                best_size = size;
        }
        return best_size;
    }

    /// PHAST (Delling, Goldberg, Nowatzyk and Werneck, 2011) to one target in each lane: a sweep in increasing rank
    /// finds the downward paths, and one in decreasing rank adds the upward paths before them.
    void add_strip(const UpwardGraph<Weight>& graph, std::uint32_t strip) {
        for (std::uint32_t row = 0; row < size_; ++row) strips_.push_back({});
        Lanes* rows = &strips_[std::size_t{strip} * size_];
        for (std::uint32_t row = strip * Lanes::count; row < min_value(size_, (strip + 1) * Lanes::count); ++row)
            rows[row].distances[row % Lanes::count] = 0;
        for (std::uint32_t node = min_rank_; node < graph.get_node_count(); ++node) {
            const Lanes lanes = rows[get_index(node)];
            for (const auto& edge : graph.get_edges(node))
                rows[get_index(edge.head)].relax(lanes, edge.weights[backward]);
        }
        for (std::uint32_t node = graph.get_node_count(); node-- > min_rank_;) {
            Lanes lanes = rows[get_index(node)];
            for (const auto& edge : graph.get_edges(node))
                lanes.relax(rows[get_index(edge.head)], edge.weights[forward]);
            rows[get_index(node)] = lanes;
            for (const Weight distance : lanes.distances)
                has_overflow_ |= distance > max_weight<Weight> && distance != infinite_weight<Weight>;
        }
    }

    std::uint32_t size_ = 0;
    std::uint32_t min_rank_ = 0;
    Buffer<TransitNodeIndex> indices_;
    Buffer<Lanes> strips_;  // A strip is `Lanes::count` columns of every row.
    bool has_overflow_ = false;
};

}  // namespace gridwend::detail::contraction
