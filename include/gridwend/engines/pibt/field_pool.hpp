// Sparse distance fields and routes, stored in fixed-size blocks under one memory budget.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <new>

#include "crowd_graph.hpp"

namespace gridwend::detail::pibt {

using FieldIndex = std::uint32_t;
using BlockIndex = std::uint32_t;

/// One tile of a field, or up to 64 steps of a route.
struct Block {
    std::uint32_t values[tile_node_count];
    FieldIndex field;
    TileId tile;  // In a route: the number of steps.
    BlockIndex next_in_bucket;
    BlockIndex next_in_list;  // Of the same field or route, or of the free list.
};

/// The path weights to a goal, known only in some tiles. Every other node has `infinite_weight`.
struct Field {
    BlockIndex first_block = no_index;  // The next free field, while `reference_count` is 0.
    std::uint32_t block_count = 0;
    std::uint32_t reference_count = 1;
    bool is_stale = false;
};

template <class Tile>
inline constexpr Tile unknown_tile = [] {
    Tile tile{};
    for (Weight& value : tile.values) value = infinite_weight;
    return tile;
}();

/// One hash table, chained through the blocks, finds the block of a field and a tile.
template <class Map, class BlockType = Block>
class FieldPool {
public:
    /// A block and its share of the hash table, which has at most two buckets for each block.
    static constexpr std::size_t bytes_per_block = sizeof(Block) + 2 * sizeof(BlockIndex);

    FieldPool(std::size_t max_bytes, std::pmr::memory_resource* memory)
        : pages_(memory),
          buckets_(memory),
          fields_(memory),
          capacity_(min_value<std::size_t>(max_bytes / bytes_per_block, INT32_MAX) / page_size * page_size) {}
    FieldPool(const FieldPool&) = delete;
    FieldPool& operator=(const FieldPool&) = delete;
    ~FieldPool() {
        for (Block* page : pages_) pages_.get_resource()->deallocate(page, page_size * sizeof(Block));
    }

    /// The budget, in blocks.
    std::size_t get_capacity() const { return capacity_; }

    /// Allocates so that `block_count` blocks and one field can then be added without failure. Returns false if that
    /// would exceed the budget.
    bool reserve(std::size_t block_count) {
        if (used_count_ + block_count > capacity_) {
            is_exhausted_ = true;
            return false;
        }
        while (used_count_ + block_count > pages_.size() * page_size) add_page();
        if (first_free_field_ == no_index) {
            fields_.push_back({.reference_count = 0});
            first_free_field_ = static_cast<FieldIndex>(fields_.size() - 1);
        }
        return true;
    }

    /// Whether `reserve` has returned false since `clear_exhausted`.
    bool is_exhausted() const { return is_exhausted_; }
    void clear_exhausted() { is_exhausted_ = false; }

    std::size_t count_blocks(BlockIndex list) const {
        std::size_t count = 0;
        for (; list != no_index; list = get_block(list).next_in_list) ++count;
        return count;
    }

    GRIDWEND_INLINE Block& get_block(BlockIndex index) const { return pages_[index / page_size][index % page_size]; }
    GRIDWEND_INLINE Field& get_field(FieldIndex index) { return fields_[index]; }
    std::size_t get_field_count() const { return fields_.size(); }

    /// Prepends a reserved block to a list.
    Block& add_block(BlockIndex& list) {
        const BlockIndex index = first_free_block_;
        Block& block = get_block(index);
        first_free_block_ = std::exchange(block.next_in_list, list);
        list = index;
        ++used_count_;
        return block;
    }

    void release_blocks(BlockIndex& list) {
        while (list != no_index) {
            Block& block = get_block(list);
            if (block.field != no_index) remove_from_bucket(list);
            first_free_block_ = std::exchange(list, std::exchange(block.next_in_list, first_free_block_));
            --used_count_;
        }
    }

    /// Adds a reserved field, with one reference.
    FieldIndex add_field() {
        const FieldIndex index = first_free_field_;
        first_free_field_ = std::exchange(fields_[index], Field{}).first_block;
        return index;
    }

    /// Drops one reference, and sets `index` to `no_index`.
    void release_field(FieldIndex& index) {
        if (index != no_index && --fields_[index].reference_count == 0) {
            release_blocks(fields_[index].first_block);
            fields_[index].first_block = std::exchange(first_free_field_, index);
        }
        index = no_index;
    }

    /// Adds a reserved tile to a field, as a copy of `values`.
    Weight* add_tile(FieldIndex field, TileId tile, const Weight* values) {
        Block& block = add_block(fields_[field].first_block);
        ++fields_[field].block_count;
        std::memcpy(block.values, values, sizeof block.values);
        block.field = field;
        block.tile = tile;
        block.next_in_bucket = std::exchange(buckets_[get_bucket(field, tile)], fields_[field].first_block);
        return block.values;
    }

    /// Sets one value. A missing tile must have been reserved.
    void set_value(FieldIndex field, NodeId node, Weight value) {
        Block* block = find_block(field, get_tile(node));
        (block != nullptr ? block->values : add_tile(field, get_tile(node), get_unknown_values()))[get_offset(node)] =
            value;
    }

    static const Weight* get_unknown_values() { return unknown_tile<BlockType>.values; }

    /// The 64 values of a tile. They keep their address until the field is released.
    GRIDWEND_INLINE const Weight* find_values(FieldIndex field, TileId tile) const {
        const Block* block = field == no_index ? nullptr : find_block(field, tile);
        return block != nullptr ? block->values : get_unknown_values();
    }

    GRIDWEND_INLINE Weight get_value(FieldIndex field, NodeId node) const {
        return find_values(field, get_tile(node))[get_offset(node)];
    }

    std::size_t bytes_used() const {
        return pages_.size() * page_size * sizeof(Block) + pages_.bytes_used() + buckets_.bytes_used() +
               fields_.bytes_used();
    }

private:
    static constexpr std::size_t page_size = 16;

    GRIDWEND_INLINE std::size_t get_bucket(FieldIndex field, TileId tile) const {
        return (field * 0x9E3779B1U + tile) & (buckets_.size() - 1);
    }

    GRIDWEND_INLINE Block* find_block(FieldIndex field, TileId tile) const {
        for (BlockIndex index = buckets_[get_bucket(field, tile)]; index != no_index;) {
            Block& block = get_block(index);
            if (block.field == field && block.tile == tile) return &block;
            index = block.next_in_bucket;
        }
        return nullptr;
    }

    void remove_from_bucket(BlockIndex index) {
        Block& block = get_block(index);
        BlockIndex* link = &buckets_[get_bucket(block.field, block.tile)];
        while (*link != index) link = &get_block(*link).next_in_bucket;
        *link = block.next_in_bucket;
        block.field = no_index;
    }

    GRIDWEND_NOINLINE void add_page() {
        const auto first = static_cast<BlockIndex>(pages_.size() * page_size);
        if (first == buckets_.size()) rehash(max_value(2 * buckets_.size(), page_size));
        if (pages_.size() == pages_.capacity()) pages_.reserve(2 * pages_.size() + 1);
        auto* page = static_cast<Block*>(pages_.get_resource()->allocate(page_size * sizeof(Block)));
        pages_.push_reserved(page);
        for (BlockIndex i = 0; i < page_size; ++i) {
            Block* block = ::new (page + i) Block;
            block->field = no_index;
            block->next_in_list = std::exchange(first_free_block_, first + i);
        }
    }

    void rehash(std::size_t bucket_count) {
        buckets_.fill_bytes(bucket_count, 0xFF);
        for (BlockIndex index = 0; index < pages_.size() * page_size; ++index) {
            Block& block = get_block(index);
            if (block.field != no_index)
                block.next_in_bucket = std::exchange(buckets_[get_bucket(block.field, block.tile)], index);
        }
    }

    Buffer<Block*> pages_;
    Buffer<BlockIndex> buckets_;
    Buffer<Field> fields_;
    std::size_t capacity_;
    std::size_t used_count_ = 0;
    BlockIndex first_free_block_ = no_index;
    FieldIndex first_free_field_ = no_index;
    bool is_exhausted_ = false;
};

}  // namespace gridwend::detail::pibt
