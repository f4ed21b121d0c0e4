// Shared ownership of an immutable object, without the compile time of <memory> and <atomic>.
#pragma once

#include <concepts>
#include <cstddef>
#include <memory_resource>
#include <utility>

#include "buffer.hpp"

#if !defined(__GNUC__) && !defined(__clang__)
#include <atomic>
#endif

namespace gridwend::detail {

/// Returns the previous value.
inline std::ptrdiff_t add_atomically(std::ptrdiff_t& value, std::ptrdiff_t increment) {
#if defined(__GNUC__) || defined(__clang__)
    return __atomic_fetch_add(&value, increment, __ATOMIC_ACQ_REL);
#else
    return std::atomic_ref(value).fetch_add(increment, std::memory_order_acq_rel);
#endif
}

/// A std::shared_ptr<const Base> whose object and reference count are allocated from a memory resource.
template <class Base>
class SharedPointer {
public:
    SharedPointer() = default;
    SharedPointer(const SharedPointer& other) noexcept : object_(other.object_), block_(other.block_) {
        if (block_ != nullptr) add_atomically(block_->reference_count, 1);
    }
    SharedPointer(SharedPointer&& other) noexcept
        : object_(std::exchange(other.object_, nullptr)), block_(std::exchange(other.block_, nullptr)) {}
    SharedPointer& operator=(SharedPointer other) noexcept {
        std::swap(object_, other.object_);
        std::swap(block_, other.block_);
        return *this;
    }
    ~SharedPointer() {
        if (block_ != nullptr && add_atomically(block_->reference_count, -1) == 1) block_->destroy(block_);
    }

    template <std::derived_from<Base> Derived, class... Arguments>
    static SharedPointer make(std::pmr::memory_resource* memory, Arguments&&... arguments) {
        std::pmr::polymorphic_allocator<> allocator(get_resource_or_default(memory));
        auto* block = allocator.new_object<Block<Derived>>(allocator.resource(), std::forward<Arguments>(arguments)...);
        SharedPointer pointer;
        pointer.object_ = &block->object;
        pointer.block_ = block;
        return pointer;
    }

    explicit operator bool() const { return object_ != nullptr; }
    GRIDWEND_INLINE const Base* operator->() const { return object_; }

    /// The size of the one allocation.
    std::size_t bytes_used() const { return block_ != nullptr ? block_->size : 0; }

private:
    struct ControlBlock {
        std::ptrdiff_t reference_count;
        std::size_t size;
        std::pmr::memory_resource* memory;
        void (*destroy)(ControlBlock*);
    };

    template <class Derived>
    struct Block : ControlBlock {
        Derived object;

        template <class... Arguments>
        explicit Block(std::pmr::memory_resource* resource, Arguments&&... arguments)
            : ControlBlock{1, sizeof(Block), resource, destroy_block}, object(std::forward<Arguments>(arguments)...) {}

        static void destroy_block(ControlBlock* block) {
            std::pmr::polymorphic_allocator<>(block->memory).delete_object(static_cast<Block*>(block));
        }
    };

    const Base* object_ = nullptr;
    ControlBlock* block_ = nullptr;
};

}  // namespace gridwend::detail
