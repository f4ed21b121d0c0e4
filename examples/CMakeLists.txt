# The example programs. Each NAME.cpp is built, and is a test that must exit with 0 when it has no arguments.
# `route` and the demos have scripted tests in tests/examples.
find_package(Threads REQUIRED)
link_libraries(gridwend::gridwend Threads::Threads)
set(scripts "${PROJECT_SOURCE_DIR}/tests/examples")
set(images "${PROJECT_SOURCE_DIR}/docs/images")

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/route\\.cpp$")
foreach(source IN LISTS sources)
    cmake_path(GET source STEM name)
    add_executable(${name} "${source}")
    add_test(NAME example_${name} COMMAND ${name})
endforeach()

add_custom_target(run_demos
    COMMAND "${CMAKE_COMMAND}" -E echo "The 6x6 demo: eight neighbours"
    COMMAND demo_6x6
    COMMAND "${CMAKE_COMMAND}" -E echo ""
    COMMAND "${CMAKE_COMMAND}" -E echo "The 10x10 demo: four neighbours"
    COMMAND demo_10x10
    VERBATIM USES_TERMINAL)
add_custom_target(draw_demos
    COMMAND demo_6x6 --svg "${images}/demo_6x6.svg"
    COMMAND demo_10x10 --svg "${images}/demo_10x10.svg"
    VERBATIM)
add_test(NAME example_demos
    COMMAND "${CMAKE_COMMAND}" -DDEMO_6X6=$<TARGET_FILE:demo_6x6> -DDEMO_10X10=$<TARGET_FILE:demo_10x10>
            "-DIMAGES=${images}" -P "${scripts}/demos.cmake")

if(TARGET gridwend::editor_formats)
    find_dependency_or_fetch(CLI11)
endif()
if(NOT CLI11_FOUND)
    message(STATUS "gridwend: route and the playground need CLI11 and GRIDWEND_EDITOR_FORMATS. "
                   "`cmake -P cmake/route.cmake` gets them.")
    return()
endif()

# CLI11 and nlohmann_json are compiled once, for both tools. Optimising CLI11 would only lengthen the build.
add_library(example_tools STATIC common/arguments.cpp common/map_loader.cpp)
target_link_libraries(example_tools PRIVATE gridwend::editor_formats CLI11::CLI11)
set_source_files_properties(common/arguments.cpp PROPERTIES COMPILE_OPTIONS $<$<NOT:$<BOOL:${MSVC}>>:-O0>)

add_executable(route route.cpp)
target_link_libraries(route PRIVATE example_tools)
add_test(NAME example_route COMMAND "${CMAKE_COMMAND}" -DROUTE=$<TARGET_FILE:route> -P "${scripts}/route.cmake")

if(GRIDWEND_PLAYGROUND)
    add_subdirectory(playground)
endif()
