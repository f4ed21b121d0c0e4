# gridwend_benchmarks holds every *_benchmark.cpp under this directory.
# Merging is off by default, because it changes what the compiler inlines, and so the times.
set(GRIDWEND_BENCHMARK_UNITS 0 CACHE STRING "The number of translation units to merge the benchmarks into")

find_dependency_or_fetch(benchmark)
if(NOT benchmark_FOUND)
    message(STATUS "gridwend: no Google Benchmark. `cmake -P cmake/benchmark.cmake` gets it.")
    return()
endif()

link_libraries(gridwend::gridwend $<TARGET_NAME_IF_EXISTS:gridwend::editor_formats> benchmark::benchmark)
include_directories(. ../tests)
add_compile_definitions(NDEBUG)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp ../tests/support/maps.cpp)
file(GLOB_RECURSE benchmarks CONFIGURE_DEPENDS *_benchmark.cpp)
exclude_editor_format_sources(benchmarks)
merge_sources(benchmarks ${GRIDWEND_BENCHMARK_UNITS} "namespace bench { using namespace ::bench; }")
add_executable(gridwend_benchmarks ${benchmarks} ${support_sources} query/features.cpp)

# A separate program, so that the linker cannot substitute optimised copies of inline functions.
add_executable(gridwend_benchmarks_O0 EXCLUDE_FROM_ALL ${support_sources} pathfinder_benchmark.cpp)
target_compile_options(gridwend_benchmarks_O0 PRIVATE $<IF:$<BOOL:${MSVC}>,/Od,-O0>)

find_package(Boost CONFIG QUIET)
if(Boost_FOUND AND EXISTS "${Boost_INCLUDE_DIRS}/boost/graph/astar_search.hpp")
    target_link_libraries(gridwend_benchmarks PRIVATE Boost::headers)
    target_compile_definitions(gridwend_benchmarks PRIVATE WITH_BOOST)
endif()

find_path(libtcod_headers libtcod/path.h)
find_library(libtcod_library NAMES tcod libtcod)
if(libtcod_headers AND libtcod_library)
    target_include_directories(gridwend_benchmarks SYSTEM PRIVATE "${libtcod_headers}")
    target_link_libraries(gridwend_benchmarks PRIVATE "${libtcod_library}")
    target_compile_definitions(gridwend_benchmarks PRIVATE WITH_LIBTCOD)
endif()
