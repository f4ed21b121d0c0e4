// Hints for the optimiser, spelled for each compiler.
#pragma once

// The hot loops are made of tiny functions. Forcing them inline also keeps unoptimised builds fast.
#if defined(__GNUC__) || defined(__clang__)
#define GRIDWEND_INLINE [[gnu::always_inline]] inline
#define GRIDWEND_INLINE_LAMBDA __attribute__((always_inline))
#define GRIDWEND_NOINLINE [[gnu::noinline]]
#define GRIDWEND_COLD [[gnu::noinline, gnu::cold]]
#define GRIDWEND_UNLIKELY(condition) (__builtin_expect(static_cast<long>(condition), 0) != 0)
#define GRIDWEND_PREFETCH(address) __builtin_prefetch(address)
#define GRIDWEND_UNROLL _Pragma("GCC unroll 16")
#elif defined(_MSC_VER)
#define GRIDWEND_INLINE __forceinline
#define GRIDWEND_INLINE_LAMBDA
#define GRIDWEND_NOINLINE __declspec(noinline)
#define GRIDWEND_COLD __declspec(noinline)
#define GRIDWEND_UNLIKELY(condition) (condition)
#define GRIDWEND_PREFETCH(address) static_cast<void>(address)
#define GRIDWEND_UNROLL
#else
#define GRIDWEND_INLINE inline
#define GRIDWEND_INLINE_LAMBDA
#define GRIDWEND_NOINLINE
#define GRIDWEND_COLD
#define GRIDWEND_UNLIKELY(condition) (condition)
#define GRIDWEND_PREFETCH(address) static_cast<void>(address)
#define GRIDWEND_UNROLL
#endif
