// A memory resource that counts allocations, and a loop that fails each allocation of a scenario in turn.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory_resource>
#include <new>

#include "catch.hpp"

namespace support {

/// Counts what is allocated, and can fail one allocation.
class CountingResource : public std::pmr::memory_resource {
public:
    std::size_t allocation_count = 0;
    std::size_t byte_count = 0;
    std::size_t failing_index = SIZE_MAX;  // The index of the allocation that fails.

private:
    void* do_allocate(std::size_t size, std::size_t alignment) override {
        if (allocation_count++ == failing_index) throw std::bad_alloc();
        byte_count += size;
        return std::pmr::new_delete_resource()->allocate(size, alignment);
    }

    void do_deallocate(void* block, std::size_t size, std::size_t alignment) override {
        byte_count -= size;
        std::pmr::new_delete_resource()->deallocate(block, size, alignment);
    }

    bool do_is_equal(const memory_resource& other) const noexcept override { return this == &other; }
};

/// Runs `scenario(resource, run_with_failure)` once for each allocation that it makes, failing that one.
/// `run_with_failure(call)` runs the part that may fail, and returns whether it completed.
template <class Scenario>
void fail_each_allocation(const Scenario& scenario) {
    for (std::size_t index = 0;; ++index) {
        CAPTURE(index);
        CountingResource resource;
        bool has_failed = false;
        scenario(resource, [&](const std::function<void()>& call) {
            resource.failing_index = resource.allocation_count + index;
            try {
                call();
            } catch (const std::bad_alloc&) {
                has_failed = true;
            }
            resource.failing_index = SIZE_MAX;
            return !has_failed;
        });
        REQUIRE(resource.byte_count == 0);
        if (has_failed) continue;
        REQUIRE(index > 0);
        return;
    }
}

}  // namespace support
