// Reads paths and lists of cells from a finished field.
#pragma once

#include <concepts>
#include <memory_resource>
#include <utility>
#include <vector>

#include "flee_search.hpp"

namespace gridwend::detail {

/// Cell or FloorCell.
template <class Node>
concept MapNode = std::same_as<Node, Cell> || std::same_as<Node, FloorCell>;

template <MapNode Node>
GRIDWEND_INLINE Node get_field_node(const FieldStore& store, NodeIndex index) {
    if constexpr (std::same_as<Node, Cell>) {
        return store.get_cell(index);
    } else {
        return from_plane_cell(store.get_cell(index));
    }
}

/// Of two tied steps on hexes, takes each in proportion to how many the straight line to the field's only goal has.
/// The threshold is the van der Corput sequence, which keeps the deviation logarithmic in the distance.
GRIDWEND_NOINLINE inline unsigned select_hex_direction(const FieldStore& store, NodeIndex index, unsigned parents) {
    unsigned first = FieldStore::select_direction(parents), second = find_lowest_bit(parents);
    const FloorCell node = from_plane_cell(store.get_cell(index));
    if (first == second || !store.only_goal || store.only_goal->floor != node.floor) return first;
    const PlanarGeometry& geometry = store.get_floor(index).geometry;
    const Cell cell{node.x, node.y}, origin = geometry.to_axial(cell);
    const auto get_offset = [&](Cell other) {
        return Cell{geometry.to_axial(other).x - origin.x, geometry.to_axial(other).y - origin.y};
    };
    const Cell goal = get_offset(geometry.get_nearest_image(cell, {store.only_goal->x, store.only_goal->y}));
    const auto cross = [](Cell a, Cell b) { return a.x * b.y - a.y * b.x; };
    const auto get_step = [&](unsigned direction) { return get_offset(offset_cell(cell, direction)); };
    // The order of the two must not depend on the parity of the line, as their direction numbers do.
    if (cross(get_step(first), get_step(second)) < 0) std::swap(first, second);
    const auto second_count = static_cast<std::uint32_t>(abs_value(cross(goal, get_step(first))));
    const auto step_count = second_count + static_cast<std::uint32_t>(abs_value(cross(goal, get_step(second))));
    std::uint32_t threshold = 0;  // A fraction of 2^32: the bits of `step_count` in reverse order.
    for (std::uint32_t bits = step_count; bits != 0; bits &= bits - 1)
        threshold |= 0x80000000U >> find_lowest_bit(bits);
    return (std::uint64_t{threshold} * step_count >> 32) < second_count ? second : first;
}

/// The parent that `next` gives; `no_node` for a root.
GRIDWEND_INLINE NodeIndex select_parent(const FieldStore& store, NodeIndex index) {
    const unsigned parents = store.has_flag(index, FieldFlags::hex) ? store.get_parent_mask(index) : 0;
    return parents == 0 ? store.get_parent(index)
                        : store.get_neighbour(index, select_hex_direction(store, index, parents));
}

/// Calls `visitor` with each index of a path from `index` to its root.
///
/// On hexes many paths tie, and no rule for one step at a time keeps all of them near their straight lines. So each
/// part of the path on a hex floor is the straight line if that is one of the cheapest.
template <std::invocable<NodeIndex> Visitor>
void for_each_ancestor(const FieldStore& store, NodeIndex index, const Visitor& visitor) {
    for (; index != no_node; index = store.get_parent(index)) {
        visitor(index);
        if (!store.has_flag(index, FieldFlags::hex)) continue;
        const auto follow_parents = [&](NodeIndex last, const auto& step_visitor) {
            for (unsigned mask = 0; (mask = store.get_parent_mask(last)) != 0;)
                step_visitor(last = store.get_neighbour(last, select_hex_direction(store, last, mask)));
            return last;
        };
        const auto ignore = [](NodeIndex) {};
        const NodeIndex end = follow_parents(index, ignore);
        const auto follow_line = [&](NodeIndex last, const auto& step_visitor) {
            const FloorCell from = from_plane_cell(store.get_cell(last)), to = from_plane_cell(store.get_cell(end));
            return walk_line(store.get_floor(last).geometry, {from.x, from.y}, {to.x, to.y}, true,
                             [&](Cell, unsigned d) {
                                 if (!has_direction(store.get_parent_mask(last), d)) return false;
                                 step_visitor(last = store.get_neighbour(last, d));
                                 return true;
                             });
        };
        if (!follow_line(index, ignore) || !follow_line(index, visitor)) follow_parents(index, visitor);
        index = end;
    }
}

template <MapNode Node>
void write_field_path(const FieldStore& store, const FleePenalties& penalties, NodeIndex index, CostScale scale,
                      BasicPath<Node>& path) {
    Buffer<Node>& nodes = PathWriter::get_nodes(path);
    nodes.clear();
    Cost cost = store.costs[index];
    NodeIndex root = index;
    for_each_ancestor(store, index, [&](NodeIndex ancestor) {
        nodes.push_back(get_field_node<Node>(store, root = ancestor));
        if (const std::uint32_t slot = penalties.find(ancestor); slot != FleePenalties::absent)
            cost -= penalties[slot].value;
    });
    if (store.is_outward) reverse_list(nodes);
    PathWriter::finish(path, Outcome::found, cost - store.costs[root], scale);
    if constexpr (std::same_as<Node, FloorCell>) {
        mark_turns(path, [&](Node node) { return store.floors[store.floors.find(node.floor)].value.geometry; });
    } else if (const PlanarGeometry& geometry = store.get_floor(index).geometry; geometry != PlanarGeometry{}) {
        mark_turns(path, [&](Node) { return geometry; });
    }
}

/// The tiles are sorted, because the order of their allocation depends on the history of edits.
template <MapNode Node>
std::vector<Node> list_field_cells(const FieldStore& store) {
    NodeHeap tiles(std::pmr::new_delete_resource());
    for (std::uint32_t tile = 1; tile < store.tiles.size(); ++tile)
        tiles.push(pack_cell(store.tiles[tile].key), tile * FieldStore::tile_area);
    std::size_t count = 0;
    for (const Cost cost : store.costs) count += static_cast<std::size_t>(cost != infinite_cost);
    std::vector<Node> nodes;
    nodes.reserve(count);
    while (!tiles.empty()) {
        for (NodeIndex index = tiles.pop(), end = index + FieldStore::tile_area; index < end; ++index) {
            if (store.costs[index] != infinite_cost) nodes.push_back(get_field_node<Node>(store, index));
        }
    }
    return nodes;
}

}  // namespace gridwend::detail
