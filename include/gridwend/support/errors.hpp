// Reports misuse by throwing, or by aborting where exceptions are disabled, and asserts internal invariants.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <stdexcept>

#include "compiler.hpp"

// Opt-in rather than tied to NDEBUG, so that a game's debug build keeps its speed. The project's tests define it.
#ifdef GRIDWEND_ASSERTIONS
#define GRIDWEND_ASSERT(condition) \
    ((condition) ? static_cast<void>(0) : ::gridwend::detail::fail_assertion(#condition, __FILE__, __LINE__))
#else
#define GRIDWEND_ASSERT(condition) static_cast<void>(0)
#endif

namespace gridwend::detail {

[[noreturn]] GRIDWEND_COLD inline void fail_assertion(const char* condition, const char* file, int line) {
    static_cast<void>(std::fprintf(stderr, "%s:%d: gridwend: assertion failed: %s\n", file, line, condition));
    std::abort();
}

[[noreturn]] GRIDWEND_COLD inline void raise_invalid_argument(const char* message) {
#if defined(__cpp_exceptions) || defined(_CPPUNWIND)
    throw std::invalid_argument(message);
#else
    static_cast<void>(std::fprintf(stderr, "%s\n", message));
    std::abort();
#endif
}

/// Raises "gridwend: <name> is <value>, but must be <expected>".
[[noreturn]] GRIDWEND_COLD inline void raise_invalid_argument(const char* name, double value, const char* expected) {
    char message[256];
    static_cast<void>(
        std::snprintf(message, sizeof message, "gridwend: %s is %.15g, but must be %s", name, value, expected));
    raise_invalid_argument(message);
}

}  // namespace gridwend::detail
