// The whole library, with the opt-in headers that need only the standard library.
#pragma once

#include <gridwend/gridwend.hpp>
#include <gridwend/io/ascii.hpp>
#include <gridwend/io/csv.hpp>
#include <gridwend/io/file.hpp>
#include <gridwend/io/moving_ai.hpp>
#if __has_include(<format>)  // The 32-bit row has libstdc++ 12.
#include <gridwend/io/svg.hpp>
#endif
