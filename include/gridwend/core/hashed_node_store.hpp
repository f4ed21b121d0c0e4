// A node store for searches that touch few or scattered nodes.
#pragma once

#include <cstddef>
#include <cstdint>

#include "key_index.hpp"
#include "node_store.hpp"

namespace gridwend::detail {

template <class Key>
class HashedNodeStore {
public:
    using Node = Key;

    explicit HashedNodeStore(std::pmr::memory_resource* memory) : records_(memory) {}

    void clear() { records_.clear(); }

    GRIDWEND_INLINE NodeIndex add(const Node& node) { return records_.add(node, {infinite_cost, 0}); }

    /// The index of a node that was added, or `no_node`.
    NodeIndex find(const Node& node) const { return records_.find(node); }

    /// Indices count from 0, in the order of `add`.
    NodeIndex get_index_count() const { return records_.size(); }

    GRIDWEND_INLINE Node get_node(NodeIndex index) const { return records_[index].key; }
    GRIDWEND_INLINE Cost get_g(NodeIndex index) const { return records_[index].value.g; }
    GRIDWEND_INLINE NodeIndex get_parent(NodeIndex index) const {
        return static_cast<NodeIndex>(records_[index].value.link);
    }
    GRIDWEND_INLINE bool is_closed(NodeIndex index) const { return (records_[index].value.link & closed_flag) != 0; }

    GRIDWEND_INLINE unsigned get_edge_label(NodeIndex index) const {
        return static_cast<std::uint16_t>(records_[index].value.link >> 32);
    }

    GRIDWEND_INLINE void open(NodeIndex index, Cost g, ParentLink link) {
        records_[index].value = {g, std::uint64_t{link.label} << 32 | link.parent};
    }

    GRIDWEND_INLINE void close(NodeIndex index) { records_[index].value.link |= closed_flag; }

    std::size_t bytes_used() const { return records_.bytes_used(); }

private:
    static constexpr std::uint64_t closed_flag = std::uint64_t{1} << 63;

    struct Record {
        Cost g;
        std::uint64_t link;  // The parent, the label and the closed flag, written in one store.
    };

    KeyIndex<Node, Record> records_;
};

}  // namespace gridwend::detail
