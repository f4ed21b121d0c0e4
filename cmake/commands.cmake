# What the one-line commands share: configuring, building and launching.
# Settings go before -P: -DBUILD_DIR=<directory>, -DJOBS=<count>, -DOPTIONS=<list of configure options>.
cmake_minimum_required(VERSION 4.4)
include("${CMAKE_CURRENT_LIST_DIR}/run.cmake")

cmake_path(GET CMAKE_CURRENT_LIST_DIR PARENT_PATH source_directory)
if(NOT BUILD_DIR)
    cmake_path(GET CMAKE_SCRIPT_MODE_FILE STEM command)
    set(BUILD_DIR "${source_directory}/build/${command}")
endif()
cmake_path(ABSOLUTE_PATH BUILD_DIR)
if(NOT JOBS)
    cmake_host_system_information(RESULT JOBS QUERY NUMBER_OF_LOGICAL_CORES)
endif()

# Whatever follows "--" on the command line.
set(arguments "")
foreach(i RANGE ${CMAKE_ARGC})
    if(is_after_separator AND DEFINED CMAKE_ARGV${i})
        list(APPEND arguments "${CMAKE_ARGV${i}}")
    elseif("${CMAKE_ARGV${i}}" STREQUAL "--")
        set(is_after_separator TRUE)
    endif()
endforeach()

# Configures the project with exactly the given GRIDWEND_<name> options on.
function(configure)
    foreach(name TESTS EXAMPLES PLAYGROUND BENCHMARKS EDITOR_FORMATS FETCH_DEPENDENCIES)
        if(name IN_LIST ARGN)
            list(APPEND definitions -DGRIDWEND_${name}=ON)
        else()
            list(APPEND definitions -DGRIDWEND_${name}=OFF)
        endif()
    endforeach()
    run("${CMAKE_COMMAND}" -S "${source_directory}" -B "${BUILD_DIR}" --log-level=WARNING ${definitions} ${OPTIONS})
endfunction()

function(build)
    run("${CMAKE_COMMAND}" --build "${BUILD_DIR}" --config Release --parallel ${JOBS} ${ARGN})
endfunction()

# Runs a program that `build` made, with the command's arguments.
function(launch name)
    file(GLOB_RECURSE program "${BUILD_DIR}/${name}" "${BUILD_DIR}/${name}.exe")
    run(${program} ${arguments})
endfunction()
