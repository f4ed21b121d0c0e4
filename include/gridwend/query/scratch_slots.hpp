// Lazily allocated scratch memory for optional features, so that a Pathfinder does not depend on their types.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <new>
#include <utility>

#include "../support/buffer.hpp"

namespace gridwend::detail {

/// Each slot belongs to one scratch type.
enum class ScratchSlot : std::uint8_t {
    square_query,
    planar_query,
    layered_query,
    square_slices,
    planar_slices,
    layered_slices,
    cell_goals,
    floor_goals,
    baked_grid,
    square_index,
    planar_index,
    layered_index,
    any_angle,
    count
};

/// Names its slot, is constructed from a memory resource, and reports its allocations.
template <class T>
concept Scratch = std::constructible_from<T, std::pmr::memory_resource*> && requires(const T& scratch) {
    { T::slot } -> std::convertible_to<ScratchSlot>;
    { scratch.bytes_used() } -> std::same_as<std::size_t>;
};

class ScratchSlots {
public:
    /// If GCC saw that a new slot is empty, and so that the cold `create` must follow, it would optimise the rest of
    /// the user's function for size.
    GRIDWEND_NOINLINE explicit ScratchSlots(std::pmr::memory_resource* memory) noexcept
        : memory_(get_resource_or_default(memory)) {}
    ScratchSlots(const ScratchSlots&) = delete;
    ScratchSlots(ScratchSlots&& other) noexcept : memory_(other.memory_) { *this = std::move(other); }
    ScratchSlots& operator=(const ScratchSlots&) = delete;
    ScratchSlots& operator=(ScratchSlots&& other) noexcept {
        if (this == &other) return *this;
        release();
        memory_ = other.memory_;
        for (std::size_t i = 0; i < slot_count; ++i) entries_[i] = std::exchange(other.entries_[i], {});
        return *this;
    }
    ~ScratchSlots() { release(); }

    /// Constructs the scratch on first use. Its address is stable, even if the slots are moved.
    template <Scratch T>
    GRIDWEND_INLINE T& get() {
        Entry& entry = entries_[static_cast<std::size_t>(T::slot)];
        if (GRIDWEND_UNLIKELY(entry.object == nullptr)) entry = create<T>();
        return *static_cast<T*>(entry.object);
    }

    std::size_t bytes_used() const {
        std::size_t bytes = 0;
        for (const Entry& entry : entries_) bytes += entry.object != nullptr ? entry.count_bytes(entry.object) : 0;
        return bytes;
    }

private:
    static constexpr auto slot_count = static_cast<std::size_t>(ScratchSlot::count);

    struct Entry {
        void* object = nullptr;
        void (*destroy)(void*, std::pmr::memory_resource*) = nullptr;
        std::size_t (*count_bytes)(const void*) = nullptr;
    };

    template <Scratch T>
    GRIDWEND_COLD Entry create() {
        return {
            .object = std::pmr::polymorphic_allocator<>(memory_).new_object<T>(memory_),
            .destroy =
                [](void* object, std::pmr::memory_resource* memory) {
                    std::pmr::polymorphic_allocator<>(memory).delete_object(static_cast<T*>(object));
                },
            .count_bytes = [](const void* object) { return sizeof(T) + static_cast<const T*>(object)->bytes_used(); }};
    }

    GRIDWEND_NOINLINE void release() noexcept {
        for (const Entry& entry : entries_) {
            if (entry.object != nullptr) entry.destroy(entry.object, memory_);
        }
    }

    Entry entries_[slot_count];
    std::pmr::memory_resource* memory_;
};

}  // namespace gridwend::detail
