// Arrays by tile or by node, which all grow together as a crowd reaches more of its map.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <utility>

#include "../../support/buffer.hpp"

namespace gridwend::detail::pibt {

/// The untyped part of a TileArray. It holds one or more layers, such as one for each unit type.
class RawTileArray {
public:
    /// The arrays of one crowd.
    class Group {
    public:
        explicit Group(std::pmr::memory_resource* memory) : memory_(memory) {}
        Group(const Group&) = delete;
        Group& operator=(const Group&) = delete;
        ~Group() = default;

        /// In tiles.
        std::size_t get_capacity() const { return capacity_; }

        /// Invalidates pointers into the arrays. After a failure, some are merely larger than the capacity.
        void set_capacity(std::size_t capacity) {
            for (RawTileArray* array = first_; array != nullptr; array = array->next_)
                array->resize(capacity, array->layer_count_);
            capacity_ = capacity;
        }

        std::size_t bytes_used() const {
            std::size_t bytes = 0;
            for (const RawTileArray* array = first_; array != nullptr; array = array->next_)
                bytes += array->bytes_.bytes_used();
            return bytes;
        }

    private:
        friend RawTileArray;

        std::pmr::memory_resource* memory_;
        RawTileArray* first_ = nullptr;
        std::size_t capacity_ = 0;
    };

    RawTileArray(const RawTileArray&) = delete;
    RawTileArray& operator=(const RawTileArray&) = delete;

    void set_layer_count(std::size_t layer_count) { resize(layer_bytes_ / tile_bytes_, layer_count); }

protected:
    RawTileArray(Group& group, std::size_t tile_bytes, std::uint8_t initial_byte)
        : bytes_(group.memory_), tile_bytes_(tile_bytes), initial_byte_(initial_byte) {
        resize(group.capacity_, 1);
        next_ = std::exchange(group.first_, this);
    }
    ~RawTileArray() = default;

    GRIDWEND_INLINE const void* get_bytes(std::size_t layer) const { return bytes_.data() + layer * layer_bytes_; }
    GRIDWEND_INLINE void* get_bytes(std::size_t layer) { return bytes_.data() + layer * layer_bytes_; }

private:
    /// Never shrinks. A failure changes nothing.
    GRIDWEND_NOINLINE void resize(std::size_t capacity, std::size_t layer_count) {
        const std::size_t layer_bytes = capacity * tile_bytes_;
        if (layer_bytes == layer_bytes_ && layer_count <= layer_count_) return;
        // On a 32-bit target the size may overflow. Buffer rejects SIZE_MAX.
        const std::uint64_t size = std::uint64_t{capacity} * tile_bytes_ * layer_count;
        Buffer<std::uint8_t> bytes(bytes_.get_resource());
        bytes.fill_bytes(static_cast<std::size_t>(min_value<std::uint64_t>(size, SIZE_MAX)), initial_byte_);
        for (std::size_t layer = 0; layer < layer_count_ && layer_bytes_ != 0; ++layer)
            std::memcpy(&bytes[layer * layer_bytes], get_bytes(layer), layer_bytes_);
        bytes_ = std::move(bytes);
        layer_bytes_ = layer_bytes;
        layer_count_ = layer_count;
    }

    Buffer<std::uint8_t> bytes_;
    std::size_t layer_bytes_ = 0;
    std::size_t layer_count_ = 1;
    std::size_t tile_bytes_;
    RawTileArray* next_ = nullptr;
    std::uint8_t initial_byte_;
};

/// `ItemsPerTile` items for each tile. It must live until its group's last use, and the group counts its bytes.
template <class T, std::size_t ItemsPerTile = 1>
class TileArray : public RawTileArray {
public:
    /// Each byte of a new item is `initial_byte`.
    explicit TileArray(Group& group, std::uint8_t initial_byte = 0)
        : RawTileArray(group, ItemsPerTile * sizeof(T), initial_byte) {}

    GRIDWEND_INLINE T* data(std::size_t layer = 0) { return static_cast<T*>(get_bytes(layer)); }
    GRIDWEND_INLINE const T* data(std::size_t layer = 0) const { return static_cast<const T*>(get_bytes(layer)); }
    GRIDWEND_INLINE T& operator[](std::size_t index) { return data()[index]; }
    GRIDWEND_INLINE const T& operator[](std::size_t index) const { return data()[index]; }
};

}  // namespace gridwend::detail::pibt
