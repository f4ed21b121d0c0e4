# Builds and runs route: cmake -P cmake/route.cmake -- <map file> [<start> <goal>] [<options>]
include("${CMAKE_CURRENT_LIST_DIR}/commands.cmake")
configure(EXAMPLES EDITOR_FORMATS FETCH_DEPENDENCIES)
build(--target route)
launch(route)
