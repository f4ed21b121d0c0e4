// What A* needs from a node store: each node's G, its parent, and whether it is in the closed set.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "../support/buffer.hpp"
#include "../support/cost.hpp"
#include "../support/directions.hpp"

namespace gridwend::detail {

/// A node's index in its store.
using NodeIndex = std::uint32_t;
inline constexpr NodeIndex no_node = ~NodeIndex{0};

/// The edge by which a node was reached.
struct ParentLink {
    NodeIndex parent = no_node;
    unsigned label = no_direction;  // 16 bits: the edge's direction, and above that any data of the expander's.
};

inline constexpr unsigned direction_bit_count = 4;

GRIDWEND_INLINE constexpr unsigned to_incoming_direction(unsigned label) { return label % (1U << direction_bit_count); }

/// `add` gives a node's index. A node that was never opened has a G of `infinite_cost`.
template <class Store>
concept NodeStore = requires(Store store, typename Store::Node node, NodeIndex index, Cost g) {
    { store.add(node) } -> std::same_as<NodeIndex>;
    { store.get_node(index) } -> std::same_as<typename Store::Node>;
    { store.get_g(index) } -> std::same_as<Cost>;
    { store.get_parent(index) } -> std::same_as<NodeIndex>;
    { store.is_closed(index) } -> std::same_as<bool>;
    store.open(index, g, ParentLink{});
    store.close(index);
};

template <class Node>
GRIDWEND_NOINLINE void reverse_list(Buffer<Node>& list) {
    for (std::size_t i = 0, j = list.size(); i + 1 < j--; ++i) list[i] = std::exchange(list[j], list[i]);
}

/// Lists the nodes from a start to `index`, by following parent links.
template <NodeStore Store>
void list_path(const Store& nodes, NodeIndex index, Buffer<typename Store::Node>& list) {
    list.clear();
    for (; index != no_node; index = nodes.get_parent(index)) list.push_back(nodes.get_node(index));
    reverse_list(list);
}

}  // namespace gridwend::detail
