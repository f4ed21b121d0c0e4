# The interface target gridwend::gridwend. Tests, examples and benchmarks exist only at top level.
cmake_minimum_required(VERSION 3.18...3.31)
project(gridwend VERSION 1.0.0 DESCRIPTION "Shortest paths on grids, for games" LANGUAGES CXX)

add_library(gridwend INTERFACE)
add_library(gridwend::gridwend ALIAS gridwend)
target_include_directories(gridwend INTERFACE "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>")
target_compile_features(gridwend INTERFACE cxx_std_17)

if(NOT CMAKE_SOURCE_DIR STREQUAL PROJECT_SOURCE_DIR)
    return()
endif()

option(GRIDWEND_TESTS "Build the tests, where Catch2 is found" ON)
option(GRIDWEND_EXAMPLES "Build the examples" ON)
option(GRIDWEND_BENCHMARKS "Build the benchmarks, which need Google Benchmark" OFF)

include(cmake/flags.cmake)
enable_testing()
if(GRIDWEND_EXAMPLES AND EXISTS "${PROJECT_SOURCE_DIR}/examples/CMakeLists.txt")
    add_subdirectory(examples)
endif()
if(GRIDWEND_TESTS)
    add_subdirectory(tests)
endif()
if(GRIDWEND_BENCHMARKS)
    add_subdirectory(benchmarks)
endif()
