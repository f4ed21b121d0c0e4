// A simple subgoal graph on its own editable copy of a map. See Uras, Koenig and Hernández, "Subgoal Graphs for Optimal
// Pathfinding in Eight-Neighbor Grids" (2013). Unlike the jump point graph it is undirected, and has the true distance
// between any two corners, which landmarks need.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>

#include "../../storage/jump_point_bitmap.hpp"
#include "graph_storage.hpp"

namespace gridwend::detail::jump_graph {

/// A subgoal is an open cell at a corner, and its node is its number in `corners`. Every cell starts blocked.
class SubgoalGraph {
public:
    SubgoalGraph(const GridLayout& layout, CornerTable& corners, std::pmr::memory_resource* memory)
        : layout_(layout), corners_(&corners), neighbour_masks_(memory), stops_(memory), edges_(memory) {
        neighbour_masks_.fill_bytes(layout.get_index(0, layout.height + 1), 0);
        stops_.reset(layout.get_position_count());
    }

    GRIDWEND_INLINE bool is_open(Cell cell) const { return has_direction(neighbour_masks_[get_index(cell) + 1], west); }
    GRIDWEND_INLINE bool is_subgoal(Cell cell) const {
        return is_open(cell) && get_corner_mask(neighbour_masks_[get_index(cell)]) != 0;
    }
    GRIDWEND_INLINE const EdgeLists& get_edges() const { return edges_; }

    /// Opens a blocked cell or blocks an open one. `update_subgoals` must follow for it and for its neighbours.
    GRIDWEND_INLINE void toggle_cell(Cell cell) {
        std::uint8_t* mask = &neighbour_masks_[get_index(cell)];
        for (unsigned d = 0; d < 8; ++d)
            mask[layout_.offsets[d]] ^= static_cast<std::uint8_t>(to_direction_mask(get_opposite(d)));
    }

    /// Marks as dirty each cell of `box` that is or was a subgoal.
    void update_subgoals(const Box& box) {
        for (int y = box.low.y; y <= box.high.y; ++y) {
            for (int x = box.low.x; x <= box.high.x; ++x) update_subgoal({x, y});
        }
    }

    /// Marks the subgoals outside `box` whose edges may enter it. They are those in reach of its border.
    void mark_subgoals_around(const Box& box) {
        for (int y = box.low.y; y <= box.high.y; ++y) {
            const int step = y == box.low.y || y == box.high.y ? 1 : max_value(box.high.x - box.low.x, 1);
            for (int x = box.low.x; x <= box.high.x; x += step) {
                if (is_open({x, y})) scan_edges({x, y}, [&](Edge edge) { edges_.mark_dirty(edge.target); });
            }
        }
    }

    /// Recomputes the edges of one dirty node, and returns it.
    NodeIndex repair_next_node() {
        return edges_.repair_next_node([&](NodeIndex node, Buffer<Edge>& edges) {
            const Cell cell = corners_->get_cell(node);
            if (is_subgoal(cell)) scan_edges(cell, [&](Edge edge) GRIDWEND_INLINE_LAMBDA { edges.push_back(edge); });
        });
    }

    /// Visits an edge to each subgoal that is direct-h-reachable from the open cell `from`: no path that is shortest in
    /// free space meets an obstacle or another subgoal. The relation is symmetric.
    template <std::invocable<Edge> Visitor>
    GRIDWEND_INLINE void scan_edges(Cell from, const Visitor& visitor) const {
        const auto visit = [&](std::size_t turn, unsigned step, unsigned straight,
                               unsigned clearance) GRIDWEND_INLINE_LAMBDA {
            const auto offset = static_cast<std::size_t>(std::ptrdiff_t{layout_.offsets[straight]}) * clearance;
            visitor(make_edge(corners_->find(turn + offset), step, clearance));
        };
        unsigned clearances[8];
        for (unsigned d = east; d <= north; ++d) {
            clearances[d] = min_value(get_clearance(layout_.get_position(d, from.x, from.y) + 1), no_subgoal);
            if (clearances[d] != no_subgoal) visit(get_index(from), 0, d, clearances[d]);
        }
        for (unsigned diagonal = 0; diagonal < east; ++diagonal) {
            const ScanQuadrant& quadrant = layout_.quadrants[diagonal];
            const auto& [first, second] = quadrant.secondaries;
            std::size_t positions[2] = {first.entry.get_position(from.x, from.y),
                                        second.entry.get_position(from.x, from.y)};
            // An obstacle that narrows the scan has a corner in it, so only subgoals need to lower these.
            unsigned bounds[2] = {clearances[first.direction], clearances[second.direction]};
            std::size_t turn = get_index(from);
            for (unsigned step = 1; (~unsigned{neighbour_masks_[turn]} & quadrant.required_neighbours) == 0; ++step) {
                turn += static_cast<std::size_t>(quadrant.offset);
                if (stops_.is_stop(turn)) {
                    visit(turn, step, east, 0);
                    break;
                }
                const auto scan_side = [&](unsigned side) GRIDWEND_INLINE_LAMBDA {
                    positions[side] += static_cast<std::size_t>(quadrant.secondaries[side].stride);
                    const unsigned clearance = get_clearance(positions[side]);
                    if (clearance < bounds[side])
                        visit(turn, step, quadrant.secondaries[side].direction, bounds[side] = clearance);
                };
                scan_side(0);
                scan_side(1);
            }
        }
    }

    std::size_t bytes_used() const { return neighbour_masks_.bytes_used() + stops_.bytes_used() + edges_.bytes_used(); }

private:
    static constexpr unsigned no_subgoal = 1U << 16;

    GRIDWEND_INLINE std::size_t get_index(Cell cell) const { return layout_.get_index(cell.x, cell.y); }

    /// The steps from the cell before `position` to a subgoal; more than `no_subgoal` if an obstacle is first.
    GRIDWEND_INLINE unsigned get_clearance(std::size_t position) const {
        return static_cast<unsigned>(stops_.get_stop_distance(position)) + 1 +
               (stops_.has_jump_point().test(position) ? 0 : no_subgoal);
    }

    void update_subgoal(Cell cell) {
        const bool is_open_cell = is_open(cell);
        const bool is_stop = !is_open_cell || is_subgoal(cell);
        for (unsigned d = east; d <= north; ++d)
            stops_.write(layout_.get_position(d, cell.x, cell.y), is_stop ? 1 : 0, is_open_cell ? 1 : 0, 1);
        if (is_open_cell && is_stop) corners_->add(get_index(cell), cell);
        if (const NodeIndex node = corners_->find(get_index(cell)); node != no_node) edges_.mark_dirty(node);
    }

    GridLayout layout_;
    CornerTable* corners_;
    Buffer<std::uint8_t> neighbour_masks_;
    JumpPointBitmap stops_;  // At obstacles and subgoals.
    EdgeLists edges_;
};

}  // namespace gridwend::detail::jump_graph
