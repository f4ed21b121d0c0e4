# Builds and runs the demos: cmake -P cmake/demos.cmake
include("${CMAKE_CURRENT_LIST_DIR}/commands.cmake")
configure(EXAMPLES)
build(--target run_demos)
