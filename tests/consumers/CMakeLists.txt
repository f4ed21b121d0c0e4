# One test for each method of getting the library into a game, with and without the editor formats.
set(methods copy single_header subdirectory)
find_package(Git QUIET)
find_package(PkgConfig QUIET)
find_program(GRIDWEND_CONAN conan)
if(Git_FOUND)
    list(APPEND methods fetch_content)
endif()
if(GRIDWEND_INSTALL)
    list(APPEND methods find_package cpack)
    if(PKG_CONFIG_FOUND)
        list(APPEND methods pkg_config)
    endif()
endif()

function(add_consumer_test name method editor_formats)
    add_test(NAME ${name} COMMAND "${CMAKE_COMMAND}" -DMETHOD=${method} -DEDITOR_FORMATS=${editor_formats}
        "-DSOURCE_DIR=${PROJECT_SOURCE_DIR}" "-DBINARY_DIR=${PROJECT_BINARY_DIR}"
        "-DWORK_DIR=${CMAKE_CURRENT_BINARY_DIR}/${name}" "-DPREFIX_PATH=${CMAKE_PREFIX_PATH}"
        "-DGENERATOR=${CMAKE_GENERATOR}" "-DCOMPILER=${CMAKE_CXX_COMPILER}" "-DCONAN=${GRIDWEND_CONAN}"
        -P "${CMAKE_CURRENT_SOURCE_DIR}/consume.cmake")
endfunction()

foreach(method IN LISTS methods)
    add_consumer_test(consumer_${method} ${method} OFF)
    if(TARGET gridwend::editor_formats)
        add_consumer_test(consumer_${method}_editor_formats ${method} ON)
        # Each of these compiles three libraries' headers, and shares its mechanism with one that always runs.
        if(method MATCHES "^(copy|fetch_content|cpack)$")
            set_tests_properties(consumer_${method}_editor_formats PROPERTIES LABELS exhaustive)
        endif()
    endif()
endforeach()
if(GRIDWEND_CONAN)
    add_consumer_test(consumer_conan conan OFF)
endif()
