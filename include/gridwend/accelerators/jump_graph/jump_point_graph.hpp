// The successors of every jump point, stored and repaired after edits. See Harabor, Uras, Stuckey and Koenig,
// "Regarding Jump Point Search and Subgoal Graphs" (2019). It is for `Moves::eight` on a grid of one terrain.
#pragma once

#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>

#include "../../engines/canonical_ordering.hpp"
#include "graph_storage.hpp"

namespace gridwend::detail::jump_graph {

/// A node is a corner together with the straight direction in which a path arrives.
GRIDWEND_INLINE constexpr NodeIndex to_node(NodeIndex corner, unsigned straight) {
    return 4 * corner + straight - east;
}
GRIDWEND_INLINE constexpr NodeIndex to_corner(NodeIndex node) { return node / 4; }

/// Whether the canonical path between two open cells is legal and passes no jump point.
GRIDWEND_INLINE bool is_directly_reachable(const GridStorage& storage, Cell from, Cell to) {
    const auto [diagonal, straight] = make_canonical_segment(Moves::eight, from, to);
    const Cell turn = offset_cell(from, diagonal.direction, diagonal.step_count);
    const GridLayout& layout = storage.get_layout();
    const std::size_t entry = layout.get_position(straight.direction, turn.x, turn.y) + 1;
    if (storage.get_jump_points().get_stop_distance(entry) + 1 < static_cast<unsigned>(straight.step_count))
        return false;
    const ScanQuadrant& quadrant = layout.quadrants[diagonal.direction];
    const std::uint8_t* mask = storage.get_neighbour_masks() + layout.get_index(from.x, from.y);
    for (int step = 0; step < diagonal.step_count; ++step, mask += quadrant.offset) {
        if ((~unsigned{*mask} & quadrant.required_neighbours) != 0) return false;
    }
    return true;
}

class JumpPointGraph {
public:
    JumpPointGraph(CornerTable& corners, std::pmr::memory_resource* memory)
        : corners_(&corners), successors_(&get_successor_table(Moves::eight)), edges_(memory), patch_(memory) {}

    GRIDWEND_INLINE const EdgeLists& get_edges() const { return edges_; }

    void mark_all_nodes() {
        for (auto node = static_cast<NodeIndex>(4 * corners_->size()); node-- > 0;) edges_.mark_dirty(node);
    }

    /// Marks the jump points that lie in `box`, or whose diagonals enter it. Those of which only some straight scans
    /// enter it are repaired at once.
    void mark_nodes_around(const GridStorage& storage, const Box& box) {
        for (int y = box.low.y; y <= box.high.y; ++y) {
            for (int x = box.low.x; x <= box.high.x; ++x) {
                const std::size_t index = storage.get_layout().get_index(x, y);
                if (storage.get_open_cells().test(index) && get_corner_mask(storage.get_neighbour_masks()[index]) != 0)
                    corners_->add(index, {x, y});
            }
        }
        for (unsigned diagonal = 0; diagonal < east; ++diagonal) {
            mark_octant(storage, box, diagonal, 0);
            mark_octant(storage, box, diagonal, 1);
        }
    }

    /// Recomputes the edges of one dirty node. Every jump point must have been marked since it appeared.
    void repair_next_node(const GridStorage& storage) {
        edges_.repair_next_node([&](NodeIndex node, Buffer<Edge>& edges) {
            const Cell cell = corners_->get_cell(to_corner(node));
            const unsigned incoming = east + node % 4;
            const std::size_t index = storage.get_layout().get_index(cell.x, cell.y);
            if (is_jump_point(storage, index, incoming)) append_edges(storage, cell, incoming, edges);
        });
    }

    /// Appends the edges of an open cell that a path enters in the direction `incoming`, which may be `no_direction`.
    GRIDWEND_NOINLINE void append_edges(const GridStorage& storage, Cell from, unsigned incoming,
                                        Buffer<Edge>& edges) const {
        const GridLayout& layout = storage.get_layout();
        const std::uint8_t* masks = storage.get_neighbour_masks();
        const std::size_t origin = layout.get_index(from.x, from.y);
        for (unsigned directions = successors_->after[incoming][masks[origin]]; directions != 0;
             directions &= directions - 1) {
            const unsigned d = find_lowest_bit(directions);
            if (!is_diagonal(d)) {
                scan_straight(storage, origin, 0, d, layout.get_position(d, from.x, from.y) + 1, edges);
                continue;
            }
            const ScanQuadrant quadrant = layout.quadrants[d];
            const auto& [first, second] = quadrant.secondaries;
            std::size_t first_entry = first.entry.get_position(from.x, from.y);
            std::size_t second_entry = second.entry.get_position(from.x, from.y);
            std::size_t turn = origin;
            for (unsigned step = 1; (~unsigned{masks[turn]} & quadrant.required_neighbours) == 0; ++step) {
                turn += static_cast<std::size_t>(quadrant.offset);
                scan_straight(storage, turn, step, first.direction,
                              first_entry += static_cast<std::size_t>(first.stride), edges);
                scan_straight(storage, turn, step, second.direction,
                              second_entry += static_cast<std::size_t>(second.stride), edges);
            }
        }
    }

    std::size_t bytes_used() const { return edges_.bytes_used() + patch_.bytes_used(); }

private:
    /// The cells of a word that are swept at once. The other bits are margins for their neighbours.
    static constexpr int sweep_width = 60;
    static constexpr int max_line_count = TileRevisions::tile_size + 2;

    GRIDWEND_INLINE bool is_jump_point(const GridStorage& storage, std::size_t index, unsigned incoming) const {
        const unsigned mask = storage.get_neighbour_masks()[index];
        return storage.get_open_cells().test(index) && has_direction(mask, get_opposite(incoming)) &&
               (successors_->after[incoming][mask] & ~to_direction_mask(incoming)) != 0;
    }

    /// Appends the edge that turns on the cell `turn`, after `step` diagonal steps, if there is one. `entry` is the
    /// position of the next cell in the direction `straight`.
    GRIDWEND_INLINE void scan_straight(const GridStorage& storage, std::size_t turn, unsigned step, unsigned straight,
                                       std::size_t entry, Buffer<Edge>& edges) const {
        const JumpPointBitmap& stops = storage.get_jump_points();
        if (!stops.has_jump_point().test(entry)) return;
        const std::size_t count = stops.get_stop_distance(entry) + 1;
        const std::size_t end =
            turn + static_cast<std::size_t>(std::ptrdiff_t{storage.get_layout().offsets[straight]}) * count;
        // A scan also stops before a diagonal gap, which only a path that cuts corners can use.
        if (successors_->after[straight][storage.get_neighbour_masks()[end]] == 0) return;
        edges.push_back(make_edge(to_node(corners_->find(end), straight), step, static_cast<unsigned>(count)));
    }

    /// Repeats the straight scans on one side of a clean node's diagonal, from `first_step`, which the diagonal
    /// reaches, to `last_step`.
    void patch_scans(const GridStorage& storage, NodeIndex node, Cell from, const ScanQuadrant& quadrant, unsigned side,
                     unsigned first_step, unsigned last_step) {
        const ScanQuadrant::SecondaryScan& scan = quadrant.secondaries[side];
        const auto stride = static_cast<std::size_t>(scan.stride);
        const auto offset = static_cast<std::size_t>(quadrant.offset);
        const std::size_t origin = storage.get_layout().get_index(from.x, from.y);
        const std::size_t entry = scan.entry.get_position(from.x, from.y);
        patch_.clear();
        for (unsigned step = first_step; step <= last_step; ++step) {
            const std::size_t turn = origin + step * offset;
            scan_straight(storage, turn, step, scan.direction, entry + step * stride, patch_);
            if ((~unsigned{storage.get_neighbour_masks()[turn]} & quadrant.required_neighbours) != 0) break;
        }
        for (const Edge edge : patch_) {
            // A jump point of an edit that is still to be marked has no number.
            if (to_corner(edge.target) >= corners_->size()) return edges_.mark_dirty(node);
        }
        const auto is_stale = [&](Edge edge) GRIDWEND_INLINE_LAMBDA {
            if (edge.shorter - first_step > last_step - first_step || east + edge.target % 4 != scan.direction)
                return false;
            // The node's other diagonal may have scans in the same direction.
            const Cell target = corners_->get_cell(to_corner(edge.target));
            return (target.x - from.x) * quadrant.heading_x > 0 && (target.y - from.y) * quadrant.heading_y > 0;
        };
        edges_.patch_node(node, is_stale, patch_);
    }

    /// The steps back from `position` to the previous stop.
    static int count_steps_from_stop(const JumpPointBitmap& stops, std::size_t position) {
        for (std::size_t end = position;; end -= 64) {
            const std::size_t first = max_value<std::size_t>(end, 64) - 64;
            const std::uint64_t bits = (~stops.get_open_window(first) | stops.get_jump_point_window(first))
                                       << (64 - (end - first));
            if (bits != 0) return static_cast<int>(position - end) + 1 + std::countl_zero(bits);
        }
    }

    /// Runs the scans of one octant backwards from `box`: along the straight lines that enter it, and from each cell of
    /// those along its diagonal. Cell `(i, line)` is `i` straight and `line` diagonal steps from `origin`.
    void mark_octant(const GridStorage& storage, const Box& box, unsigned diagonal, unsigned side) {
        const GridLayout& layout = storage.get_layout();
        const JumpPointBitmap& stops = storage.get_jump_points();
        const ScanQuadrant& quadrant = layout.quadrants[diagonal];
        const unsigned straight = quadrant.secondaries[side].direction;
        const unsigned across = quadrant.secondaries[1 - side].direction;
        const Cell origin{quadrant.heading_x > 0 ? box.low.x : box.high.x,
                          quadrant.heading_y > 0 ? box.low.y : box.high.y};
        const auto get_extent = [&](unsigned d) {
            return direction_x[d] != 0 ? box.high.x - box.low.x : box.high.y - box.low.y;
        };
        const auto get_position =
            [first = static_cast<std::ptrdiff_t>(layout.get_position(straight, origin.x, origin.y)),
             stride = quadrant.secondaries[side].stride](int i, int line) { return first + i + line * stride; };
        const auto get_open_bits = [&](int i, int line) GRIDWEND_INLINE_LAMBDA {
            const std::ptrdiff_t position = get_position(i, line);
            if (GRIDWEND_UNLIKELY(position < 0)) return position <= -64 ? 0 : stops.get_open_window(0) << -position;
            return stops.get_open_window(static_cast<std::size_t>(position));
        };
        const int last_line = get_extent(across);
        const auto mark_nodes = [&](std::uint64_t bits, int first, int line, unsigned incoming) {
            for (; bits != 0; bits &= bits - 1) {
                const int i = first + static_cast<int>(find_lowest_bit(bits));
                const Cell cell = offset_cell(offset_cell(origin, diagonal, line), straight, i);
                const std::size_t index = layout.get_index(cell.x, cell.y);
                if (!is_jump_point(storage, index, incoming)) continue;
                const NodeIndex node = to_node(corners_->add(index, cell), incoming);
                // The diagonal starts before the lines of the box, and crosses them before the box.
                const bool is_diagonal_unchanged = line < 0 && i < -last_line;
                if (!is_diagonal_unchanged || !edges_.is_clean(node)) {
                    edges_.mark_dirty(node);
                } else if (has_direction(successors_->after[incoming][storage.get_neighbour_masks()[index]],
                                         diagonal)) {
                    patch_scans(storage, node, cell, quadrant, side, static_cast<unsigned>(-line),
                                static_cast<unsigned>(last_line - line));
                }
            }
        };

        GRIDWEND_ASSERT(last_line < max_line_count);
        int run_starts[max_line_count];
        int min_start = 0;
        for (int line = 0; line <= last_line; ++line) {
            run_starts[line] =
                -line - count_steps_from_stop(stops, static_cast<std::size_t>(get_position(-line, line)));
            min_start = min_value(min_start, run_starts[line]);
        }
        const int run_end = get_extent(straight);
        for (int first = min_start - 2; first + 2 <= run_end; first += sweep_width) {
            std::uint64_t next = get_open_bits(first, last_line + 1);
            std::uint64_t current = get_open_bits(first, last_line);
            std::uint64_t active = 0;
            for (int line = last_line; line >= 0 || active != 0; --line) {
                if (line >= 0) {
                    active |= make_bit_range(run_starts[line] - first, run_end - line - first) & current &
                              make_bit_range(2, sweep_width + 1);
                }
                const std::uint64_t previous = get_open_bits(first, line - 1);
                mark_nodes(active & current << 1 & next << 1 & ~next << 2, first, line, straight);
                mark_nodes(active & previous >> 1 & current >> 1 & ~previous >> 2, first, line, across);
                active &= previous & previous >> 1 & current << 1;
                next = std::exchange(current, previous);
            }
        }
    }

    CornerTable* corners_;
    const SuccessorTable* successors_;
    EdgeLists edges_;
    Buffer<Edge> patch_;
};

}  // namespace gridwend::detail::jump_graph
