// Includes the library after the macros of Windows, X11 and Unreal. Linked beside golden.cpp, it is also the
// second translation unit that exposes a missing `inline`.

#ifdef _WIN32
#include <windows.h>
#else
#if __has_include(<X11/Xlib.h>)
#include <X11/Xlib.h>
#else
#define Status int
#define Bool int
#define None 0L
#define Always 2
#define Success 0
#endif
#define near
#define far
#define IN
#define OUT
#define ERROR 0
#endif

// The standard headers that the library uses do not all survive the macros below, so they come before them.
#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <filesystem>
#if __has_include(<format>)
#include <format>
#endif
#include <fstream>
#include <functional>
#include <limits>
#include <locale>
#include <map>
#include <memory>
#include <memory_resource>
#include <optional>
#include <span>
#include <sstream>
#include <string>
#include <unordered_map>
#include <variant>
#include <vector>

// Any use of these is a syntax error.
#undef min
#undef max
#undef small
#undef interface
#define min(a, b) [hostile]]
#define max(a, b) [hostile]]
#define small [hostile]]
#define interface [hostile]]
#define check(condition) [hostile]]
#define checkf(...) [hostile]]
#define verify(condition) [hostile]]
#define ensure(condition) [hostile]]
#define PI [hostile]]

#include "every_header.hpp"

#if !defined(min) || !defined(max) || !defined(near) || !defined(far) || !defined(small) || !defined(check) || \
    !defined(verify) || !defined(PI) || (!defined(_WIN32) && !(defined(Status) && defined(None) && defined(Always)))
#error "The library removed a macro that is not its own."
#endif
