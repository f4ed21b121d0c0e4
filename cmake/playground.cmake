# Builds and opens the playground: cmake -P cmake/playground.cmake [-- <map file>]
include("${CMAKE_CURRENT_LIST_DIR}/commands.cmake")
configure(EXAMPLES PLAYGROUND EDITOR_FORMATS FETCH_DEPENDENCIES)
build(--target playground)
launch(playground)
