// A polyline with the cost of each segment, and the local improvements that lower its total.
#pragma once

#include <cstddef>

#include "../../support/buffer.hpp"
#include "../../support/cost.hpp"
#include "fixed_point.hpp"
#include "segment_model.hpp"

namespace gridwend::detail {

struct Vertex {
    FixedPoint point;
    Cost cost;          // Of the segment that ends here.
    bool is_taut;       // The funnel put it on an obstacle's corner, so moving it gains nothing.
    bool is_necessary;  // Removing it was tried, and its neighbours have not changed since.
};

/// An upper bound on the computed cost of a segment whose parts sum to `cost`.
GRIDWEND_INLINE constexpr Cost add_rounding_error(Cost cost) { return cost + (cost >> 24) + 4; }

/// Edits a buffer of vertices. No improvement raises the cost, or adds a segment that `Segments` forbids.
template <AnySegmentModel Segments>
class Polyline {
public:
    Polyline(const Segments& segments, Buffer<Vertex>& vertices) : segments_(segments), vertices_(vertices) {}

    const Segments& get_segments() const { return segments_; }
    std::size_t size() const { return vertices_.size(); }
    const Vertex& operator[](std::size_t i) const { return vertices_[i]; }
    FixedPoint get_end() const { return vertices_[size() - 1].point; }

    /// The cost of the segments that end on vertex `first` and after it.
    Cost get_cost(std::size_t first = 0) const {
        Cost total = 0;
        for (std::size_t i = first; i < size(); ++i) total = min_value(total + vertices_[i].cost, cost_ceiling);
        return total;
    }

    void reset(FixedPoint start) {
        vertices_.clear();
        vertices_.push_back({start, 0, true, true});
    }

    void truncate(std::size_t count) { vertices_.resize(count); }

    /// Adds a segment that is known to be allowed.
    GRIDWEND_INLINE void append(FixedPoint point, bool is_taut = false) {
        if (point != get_end())
            vertices_.push_back({point, segments_.get_travel_cost(get_end(), point), is_taut, false});
    }

    /// Replaces the vertices after `index` by `point`, if that segment is allowed and costs at most `max_cost`.
    bool try_replace_tail(std::size_t index, FixedPoint point, Cost max_cost) {
        const Cost cost = segments_.get_cost(vertices_[index].point, point, max_cost);
        if (cost > max_cost) return false;
        truncate(index + 1);
        if (point != get_end()) vertices_.push_back({point, cost, false, false});
        vertices_[index].is_necessary = false;
        return true;
    }

    /// Removes every vertex whose neighbours can be joined at no extra cost. A pass removes at most every second
    /// vertex, so that collapsing n vertices into one segment reads each cell O(log n) times.
    void remove_redundant_vertices() {
        for (bool has_changed = size() > 2; has_changed;) {
            has_changed = false;
            std::size_t count = 1;
            for (std::size_t i = 1; i < size(); ++i) {
                if (i + 1 < size() && !vertices_[i].is_necessary) {
                    Vertex& previous = vertices_[count - 1];
                    Vertex& next = vertices_[i + 1];
                    const Cost max_cost = add_rounding_error(vertices_[i].cost + next.cost);
                    const Cost cost = segments_.get_cost(previous.point, next.point, max_cost);
                    vertices_[i].is_necessary = true;
                    if (cost <= max_cost) {
                        next.cost = cost;
                        previous.is_necessary = next.is_necessary = false;
                        has_changed = true;
                        ++i;
                        if (next.point == previous.point) continue;
                    }
                }
                vertices_[count++] = vertices_[i];
            }
            truncate(count);
        }
    }

    /// Moves each vertex that is not taut towards a local minimum of the cost. Returns whether any moved.
    bool relax_vertices() {
        bool has_moved = false;
        for (std::size_t i = 1; i + 1 < size(); ++i) {
            if (vertices_[i].is_taut) continue;
            for (Fixed step = max_step; step >= min_step; step /= 4) {
                for (int move = 0; move < max_moves_per_step && try_move_vertex(i, step); ++move) has_moved = true;
            }
        }
        return has_moved;
    }

private:
    static constexpr Fixed max_step = 2 * fixed_one;
    static constexpr Fixed min_step = fixed_one / 8;
    static constexpr int max_moves_per_step = 4;
    static constexpr Cost min_gain = unit_cost / 256;

    /// One iteration of a pattern search. A move along a segment keeps it tangent to an obstacle, and a move along an
    /// axis follows a terrain boundary.
    bool try_move_vertex(std::size_t index, Fixed step) {
        Vertex& previous = vertices_[index - 1];
        Vertex& vertex = vertices_[index];
        Vertex& next = vertices_[index + 1];
        const FixedPoint backward = move_towards(vertex.point, previous.point, step) - vertex.point;
        const FixedPoint forward = move_towards(vertex.point, next.point, step) - vertex.point;
        const Cost current_cost = vertex.cost + next.cost;
        if (current_cost < min_gain) return false;
        const Cost max_cost = current_cost - min_gain;
        // Only a move that shortens the two segments is tried, unless a segment's cost depends on its position.
        const FixedPoint downhill = backward + forward;
        for (const FixedPoint move : {backward, forward, {step, 0}, {-step, 0}, {0, step}, {0, -step}}) {
            const FixedPoint point = vertex.point + move;
            if (point == previous.point || point == next.point) continue;
            if (segments_.is_euclidean() && get_dot_product(move, downhill) <= 0) continue;
            const Cost min_next_cost = segments_.get_lower_bound(point, next.point);
            if (min_next_cost > max_cost) continue;
            const Cost cost = segments_.get_cost(previous.point, point, max_cost - min_next_cost);
            if (cost > max_cost - min_next_cost) continue;
            const Cost next_cost = segments_.get_cost(point, next.point, max_cost - cost);
            if (next_cost > max_cost - cost) continue;
            vertex.point = point;
            vertex.cost = cost;
            next.cost = next_cost;
            previous.is_necessary = vertex.is_necessary = next.is_necessary = false;
            return true;
        }
        return false;
    }

    const Segments& segments_;
    Buffer<Vertex>& vertices_;
};

}  // namespace gridwend::detail
