// A growable array of trivially copyable values in a memory resource.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory_resource>
#include <type_traits>
#include <utility>

#include "bits.hpp"
#include "errors.hpp"

namespace gridwend::detail {

inline std::pmr::memory_resource* get_resource_or_default(std::pmr::memory_resource* memory) noexcept {
    return memory != nullptr ? memory : std::pmr::get_default_resource();
}

/// The untyped part of a Buffer, so that a program holds one copy of the code that allocates.
class RawBuffer {
public:
    GRIDWEND_NOINLINE explicit RawBuffer(std::pmr::memory_resource* memory) noexcept
        : memory_(get_resource_or_default(memory)) {}
    RawBuffer(const RawBuffer&) = delete;
    RawBuffer& operator=(const RawBuffer&) = delete;
    GRIDWEND_NOINLINE ~RawBuffer() { release(); }

    std::pmr::memory_resource* get_resource() const { return memory_; }
    std::size_t bytes_used() const { return bytes_; }
    GRIDWEND_INLINE std::size_t size() const { return size_; }
    GRIDWEND_INLINE std::size_t capacity() const { return capacity_; }
    GRIDWEND_INLINE bool empty() const { return size_ == 0; }
    GRIDWEND_INLINE void clear() { size_ = 0; }

protected:
    GRIDWEND_COLD void reallocate(std::size_t count, std::size_t item_bytes) {
        if (count > SIZE_MAX / 2 / item_bytes)
            raise_invalid_argument("an array's size", static_cast<double>(count), "addressable");
        void* new_data = memory_->allocate(count * item_bytes);
        if (size_ != 0) std::memcpy(new_data, data_, size_ * item_bytes);
        release();
        data_ = new_data;
        capacity_ = count;
        bytes_ = count * item_bytes;
    }

    GRIDWEND_COLD void grow(std::size_t count, std::size_t item_bytes) {
        constexpr std::size_t min_bytes = 512;
        reallocate(max_value(count, max_value(2 * capacity_, min_bytes / item_bytes)), item_bytes);
    }

    GRIDWEND_NOINLINE void fill_items(std::size_t count, std::size_t item_bytes, std::uint8_t byte) {
        if (count > capacity_) reallocate(count, item_bytes);
        size_ = count;
        if (count != 0) std::memset(data_, byte, count * item_bytes);
    }

    GRIDWEND_NOINLINE void move_from(RawBuffer& other) noexcept {
        if (this == &other) return;
        release();
        memory_ = other.memory_;
        data_ = std::exchange(other.data_, nullptr);
        size_ = std::exchange(other.size_, 0);
        capacity_ = std::exchange(other.capacity_, 0);
        bytes_ = std::exchange(other.bytes_, 0);
    }

private:
    template <class T>
    friend class Buffer;

    void release() noexcept {
        if (data_ != nullptr) memory_->deallocate(data_, bytes_);
    }

    void* data_ = nullptr;
    std::size_t size_ = 0;
    std::size_t capacity_ = 0;
    std::size_t bytes_ = 0;
    std::pmr::memory_resource* memory_;
};

/// Unlike std::vector it does not initialise new items, which would slow a search, and it is fast to
/// compile and fast unoptimised. A move transfers the memory resource; a copy does not.
template <class T>
class Buffer : public RawBuffer {
    static_assert(std::is_trivially_copyable_v<T> && alignof(T) <= alignof(std::max_align_t),
                  "gridwend stores only trivially copyable values of ordinary alignment");

public:
    explicit Buffer(std::pmr::memory_resource* resource = nullptr) noexcept : RawBuffer(resource) {}
    Buffer(const Buffer& other, std::pmr::memory_resource* resource = nullptr) : RawBuffer(resource) {
        assign(other.data(), other.size());
    }
    Buffer(Buffer&& other) noexcept : RawBuffer(other.get_resource()) { move_from(other); }
    Buffer& operator=(const Buffer& other) {
        if (this != &other) assign(other.data(), other.size());
        return *this;
    }
    Buffer& operator=(Buffer&& other) noexcept {
        move_from(other);
        return *this;
    }
    ~Buffer() = default;

    GRIDWEND_INLINE T* data() { return static_cast<T*>(data_); }
    GRIDWEND_INLINE const T* data() const { return static_cast<const T*>(data_); }
    GRIDWEND_INLINE T& operator[](std::size_t i) { return static_cast<T*>(data_)[i]; }
    GRIDWEND_INLINE const T& operator[](std::size_t i) const { return static_cast<const T*>(data_)[i]; }
    T* begin() { return data(); }
    T* end() { return data() + size_; }
    const T* begin() const { return data(); }
    const T* end() const { return data() + size_; }
    T& back() { return data()[size_ - 1]; }
    const T& back() const { return data()[size_ - 1]; }

    GRIDWEND_INLINE T pop_back() {
        GRIDWEND_ASSERT(size_ != 0);
        return data()[--size_];
    }

    /// Allocates capacity for exactly `count` items.
    GRIDWEND_INLINE void reserve(std::size_t count) {
        if (GRIDWEND_UNLIKELY(count > capacity_)) reallocate(count, sizeof(T));
    }

    /// New items are uninitialised.
    GRIDWEND_INLINE void resize(std::size_t count) {
        if (GRIDWEND_UNLIKELY(count > capacity_)) grow(count, sizeof(T));
        size_ = count;
    }

    GRIDWEND_INLINE void push_back(T item) {
        if (GRIDWEND_UNLIKELY(size_ == capacity_)) grow(size_ + 1, sizeof(T));
        static_cast<T*>(data_)[size_++] = item;
    }

    GRIDWEND_INLINE void push_reserved(T item) {
        GRIDWEND_ASSERT(size_ < capacity_);
        static_cast<T*>(data_)[size_++] = item;
    }

    void shrink_to_fit() { *this = Buffer(*this, get_resource()); }

    /// Resizes to `count` items and sets every byte to `byte`.
    GRIDWEND_INLINE void fill_bytes(std::size_t count, std::uint8_t byte) { fill_items(count, sizeof(T), byte); }

    void assign(const T* items, std::size_t count) {
        reserve(count);
        size_ = count;
        if (count != 0) std::memcpy(data_, items, count * sizeof(T));
    }
};

/// A member that a move resets to its initial value, so that a moved-from owner is simply empty.
template <class T>
struct ResetOnMove {
    T value{};

    ResetOnMove() = default;
    ResetOnMove(const ResetOnMove&) = default;
    ResetOnMove(ResetOnMove&& other) noexcept : value(std::exchange(other.value, T{})) {}
    ResetOnMove& operator=(const ResetOnMove&) = default;
    ResetOnMove& operator=(ResetOnMove&& other) noexcept {
        value = std::exchange(other.value, T{});
        return *this;
    }
    ~ResetOnMove() = default;
};

}  // namespace gridwend::detail
