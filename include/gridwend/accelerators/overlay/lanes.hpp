// Sixteen integers in SIMD registers, and the run-time selection of the instruction set.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>

#include "../../support/bits.hpp"
#include "../../support/compiler.hpp"

#if defined(__GNUC__) && (defined(__x86_64__) || defined(__i386__)) && !defined(_MSC_VER)
#define GRIDWEND_HAS_AVX2_DISPATCH 1
#else
#define GRIDWEND_HAS_AVX2_DISPATCH 0
#endif

// A sanitizer instruments each lane of each inlined operation, which takes minutes to compile.
#if defined(__has_feature)
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer) || __has_feature(undefined_behavior_sanitizer)
#define GRIDWEND_LANES_INLINE GRIDWEND_NOINLINE
#endif
#endif
#ifndef GRIDWEND_LANES_INLINE
#define GRIDWEND_LANES_INLINE GRIDWEND_INLINE
#endif

namespace gridwend::detail::overlay {

/// The kernels use integer arithmetic only, so every instruction set gives the same results.
enum class InstructionSet : std::uint8_t { baseline, avx2 };

inline InstructionSet detect_instruction_set() {
#if GRIDWEND_HAS_AVX2_DISPATCH
    __builtin_cpu_init();  // The caller may be a static constructor.
    if (__builtin_cpu_supports("avx2")) return InstructionSet::avx2;
#endif
    return InstructionSet::baseline;
}

inline constexpr std::size_t lane_count = 16;

constexpr std::size_t round_up_to_lanes(std::size_t count) { return (count + lane_count - 1) & ~(lane_count - 1); }

#if GRIDWEND_HAS_AVX2_DISPATCH
template <class Vector>
[[gnu::target("avx2")]] inline unsigned get_sign_bits_avx2(const Vector& vector) {
    using Floats [[gnu::vector_size(32)]] = float;
    using Doubles [[gnu::vector_size(32)]] = double;
    if constexpr (sizeof vector[0] == 4) {
        return static_cast<unsigned>(__builtin_ia32_movmskps256(__builtin_bit_cast(Floats, vector)));
    } else {
        return static_cast<unsigned>(__builtin_ia32_movmskpd256(__builtin_bit_cast(Doubles, vector)));
    }
}

/// Outside an AVX2 function, GCC builds a 32-byte vector one element at a time.
template <class Vector, class T>
[[gnu::target("avx2")]] inline void broadcast_avx2(Vector& vector, T value) {
    vector = Vector{} + value;
}

template <class Kernel>
[[gnu::target("avx2")]] GRIDWEND_NOINLINE auto run_with_avx2(const Kernel& kernel) {
    return kernel.template operator()<InstructionSet::avx2>();
}
#endif

template <class Kernel>
GRIDWEND_NOINLINE auto run_with_baseline(const Kernel& kernel) {
    return kernel.template operator()<InstructionSet::baseline>();
}

/// Calls `kernel<instruction_set>()`. Only the code that is inlined into it is compiled for that instruction set.
template <class Kernel>
auto run_kernel([[maybe_unused]] InstructionSet instruction_set, const Kernel& kernel) {
#if GRIDWEND_HAS_AVX2_DISPATCH
    if (instruction_set == InstructionSet::avx2) return run_with_avx2(kernel);
#endif
    return run_with_baseline(kernel);
}

/// `lane_count` signed integers. Loads and stores need no alignment.
template <class T, InstructionSet Set>
class Lanes {
#if defined(__GNUC__)
    // Few baseline instruction sets compare 64-bit lanes, and the emulation is slow to compile.
    using Simd[[gnu::vector_size(Set == InstructionSet::avx2 ? 32 : 16)]] = T;
    using Vector = std::conditional_t<Set == InstructionSet::avx2 || sizeof(T) == 4, Simd, T>;
#else
    using Vector = T;
#endif
    static constexpr std::size_t vector_width = sizeof(Vector) / sizeof(T);  // NOLINT(bugprone-sizeof-expression)
    static constexpr std::size_t vector_count = lane_count / vector_width;

public:
    GRIDWEND_LANES_INLINE static Lanes broadcast(T value) {
        return generate([&](Vector& lane, std::size_t) GRIDWEND_INLINE_LAMBDA {
#if GRIDWEND_HAS_AVX2_DISPATCH
            if constexpr (Set == InstructionSet::avx2) return broadcast_avx2(lane, value);
#endif
            lane = Vector{} + value;
        });
    }

    GRIDWEND_LANES_INLINE static Lanes load(const T* values) {
        return generate([&](Vector& lane, std::size_t i)
                            GRIDWEND_INLINE_LAMBDA { std::memcpy(&lane, values + i * vector_width, sizeof lane); });
    }

    /// Widens the values of a narrower type.
    template <class Narrow>
    GRIDWEND_LANES_INLINE static Lanes load(const Narrow* values) {
        T widened[lane_count];
        for (std::size_t i = 0; i < lane_count; ++i) widened[i] = values[i];
        return load(widened);
    }

    GRIDWEND_LANES_INLINE void store(T* values) const {
        for_each_vector([&](std::size_t i) GRIDWEND_INLINE_LAMBDA {
            std::memcpy(values + i * vector_width, &vectors_[i], sizeof(Vector));
        });
    }

    GRIDWEND_LANES_INLINE friend Lanes operator+(const Lanes& a, const Lanes& b) {
        return generate([&](Vector& lane, std::size_t i) GRIDWEND_INLINE_LAMBDA { lane = a[i] + b[i]; });
    }
    GRIDWEND_LANES_INLINE friend Lanes operator-(const Lanes& a, const Lanes& b) {
        return generate([&](Vector& lane, std::size_t i) GRIDWEND_INLINE_LAMBDA { lane = a[i] - b[i]; });
    }
    GRIDWEND_LANES_INLINE friend Lanes operator&(const Lanes& a, const Lanes& b) {
        return generate([&](Vector& lane, std::size_t i) GRIDWEND_INLINE_LAMBDA { lane = a[i] & b[i]; });
    }
    GRIDWEND_LANES_INLINE friend Lanes operator|(const Lanes& a, const Lanes& b) {
        return generate([&](Vector& lane, std::size_t i) GRIDWEND_INLINE_LAMBDA { lane = a[i] | b[i]; });
    }
    GRIDWEND_LANES_INLINE friend Lanes operator<<(const Lanes& a, int count) {
        return generate([&](Vector& lane, std::size_t i) GRIDWEND_INLINE_LAMBDA { lane = a[i] << count; });
    }

    /// `a < b ? if_less : otherwise`, in each lane.
    GRIDWEND_LANES_INLINE friend Lanes select_less(const Lanes& a, const Lanes& b, const Lanes& if_less,
                                                   const Lanes& otherwise) {
        return generate([&](Vector& lane, std::size_t i) GRIDWEND_INLINE_LAMBDA {
            const Vector left = a[i], right = b[i], first = if_less[i], second = otherwise[i];
            lane = left < right ? first : second;
        });
    }

    /// The first `count` lanes of `first`, and the other lanes of `rest`.
    GRIDWEND_LANES_INLINE friend Lanes select_first_lanes(std::size_t count, const Lanes& first, const Lanes& rest) {
        static constexpr T indices[lane_count] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
        return select_less(load(indices), broadcast(static_cast<T>(count)), first, rest);
    }

    GRIDWEND_LANES_INLINE friend Lanes select_min(const Lanes& a, const Lanes& b) {
        return generate([&](Vector& lane, std::size_t i) GRIDWEND_INLINE_LAMBDA {
            const Vector left = a[i], right = b[i];
            lane = left < right ? left : right;
        });
    }

    GRIDWEND_LANES_INLINE friend Lanes select_max(const Lanes& a, const Lanes& b) {
        return generate([&](Vector& lane, std::size_t i) GRIDWEND_INLINE_LAMBDA {
            const Vector left = a[i], right = b[i];
            lane = left < right ? right : left;
        });
    }

    /// Bit `i` is set if lane `i` of `a` is less than that of `b`. Their difference must not overflow.
    GRIDWEND_LANES_INLINE friend unsigned get_less_bits(const Lanes& a, const Lanes& b) {
        return (a - b).get_sign_bits();
    }

    GRIDWEND_LANES_INLINE T reduce_min() const {
        Vector minimum = vectors_[0];
        for_each_vector([&](std::size_t i) GRIDWEND_INLINE_LAMBDA {
            const Vector left = minimum, right = vectors_[i];
            minimum = left < right ? left : right;
        });
        T values[vector_width];
        std::memcpy(values, &minimum, sizeof(Vector));
        T result = values[0];
        for (const T value : values) result = min_value(result, value);
        return result;
    }

    GRIDWEND_LANES_INLINE T reduce_max() const { return -(broadcast(0) - *this).reduce_min(); }

private:
    GRIDWEND_INLINE const Vector& operator[](std::size_t i) const { return vectors_[i]; }

    template <class Visitor>
    GRIDWEND_INLINE static void for_each_vector(const Visitor& visitor) {
        if constexpr (vector_count <= 4) {
            visitor(0), visitor(1);
            if constexpr (vector_count == 4) visitor(2), visitor(3);
        } else {
            for (std::size_t i = 0; i < vector_count; ++i) visitor(i);
        }
    }

    // Vectors are passed by reference only: their calling convention depends on the instruction set.
    template <class Operation>
    GRIDWEND_INLINE static Lanes generate(const Operation& operation) {
        Lanes result;
        for_each_vector([&](std::size_t i) GRIDWEND_INLINE_LAMBDA { operation(result.vectors_[i], i); });
        return result;
    }

    GRIDWEND_INLINE unsigned get_sign_bits() const {
        unsigned bits = 0;
#if GRIDWEND_HAS_AVX2_DISPATCH
        if constexpr (Set == InstructionSet::avx2) {
            for_each_vector([&](std::size_t i) GRIDWEND_INLINE_LAMBDA {
                bits |= get_sign_bits_avx2(vectors_[i]) << (i * vector_width);
            });
            return bits;
        }
#endif
        static constexpr T lane_bits[lane_count] = {1,     2,     4,     8,     0x10,   0x20,   0x40,   0x80,
                                                    0x100, 0x200, 0x400, 0x800, 0x1000, 0x2000, 0x4000, 0x8000};
        T selected[lane_count];
        select_less(*this, broadcast(0), load(lane_bits), broadcast(0)).store(selected);
        for (const T bit : selected) bits |= static_cast<unsigned>(bit);
        return bits;
    }

    Vector vectors_[vector_count];
};

}  // namespace gridwend::detail::overlay
