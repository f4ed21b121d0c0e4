# Compiler flags for the project's own programs. None of them reaches a game that embeds the library.
option(GRIDWEND_WERROR "Make warnings errors" OFF)
option(GRIDWEND_ASAN "Build with AddressSanitizer and UndefinedBehaviorSanitizer, and with clang the fuzzers too" OFF)
option(GRIDWEND_TSAN "Build only the tests tagged [threads], with ThreadSanitizer" OFF)
option(GRIDWEND_COVERAGE "Build with line coverage for gcov" OFF)
option(GRIDWEND_FUZZ "Build only the libFuzzer targets, with clang" OFF)

set(CMAKE_CXX_STANDARD 23 CACHE STRING "The C++ standard")
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

if(MSVC)
    add_compile_options(/W4 /permissive-)
    return()
endif()

file(READ "${CMAKE_CURRENT_LIST_DIR}/strict_warnings.txt" strict_warnings)
separate_arguments(strict_warnings UNIX_COMMAND "${strict_warnings}")
add_compile_options(${strict_warnings} $<$<BOOL:${GRIDWEND_WERROR}>:-Werror>)

set(optimisation -O2)
if(GRIDWEND_TESTS AND NOT GRIDWEND_BENCHMARKS AND NOT CMAKE_BUILD_TYPE)
    set(optimisation -O1)
endif()
if(GRIDWEND_ASAN OR GRIDWEND_FUZZ)
    set(instrumentation_flags -g1 -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
elseif(GRIDWEND_TSAN)
    set(instrumentation_flags -g1 -fsanitize=thread)
elseif(GRIDWEND_COVERAGE)
    set(instrumentation_flags --coverage -fprofile-update=atomic)
    set(optimisation -O0)
endif()
add_compile_options(${instrumentation_flags} $<$<BOOL:${GRIDWEND_FUZZ}>:-fsanitize=fuzzer-no-link>)
add_link_options(${instrumentation_flags})
if(instrumentation_flags OR optimisation STREQUAL "-O1")
    # Forced inlining adds half to the compile time of the tests, and more with instrumentation. This turns it off.
    add_compile_definitions(always_inline=unused)
endif()

# With no build type, programs are optimised and keep their asserts.
if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    add_compile_options(${optimisation})
endif()
