# Builds and runs the benchmarks: cmake -P cmake/benchmark.cmake [-- [<map directory>] [--benchmark_filter=<regex>]]
# With -DUNOPTIMISED=ON before -P, it runs the -O0 build.
include("${CMAKE_CURRENT_LIST_DIR}/commands.cmake")
configure(BENCHMARKS EDITOR_FORMATS FETCH_DEPENDENCIES)
set(program gridwend_benchmarks)
if(UNOPTIMISED)
    set(program gridwend_benchmarks_O0)
endif()
build(--target ${program})
launch(${program})
