# Finds the third-party packages of the project's own programs. With GRIDWEND_FETCH_DEPENDENCIES, a missing package is
# installed into GRIDWEND_DEPENDENCY_DIR, without root: from conda-forge where micromamba exists, else from upstream.
include("${CMAKE_CURRENT_LIST_DIR}/run.cmake")

option(GRIDWEND_FETCH_DEPENDENCIES "Install missing packages into GRIDWEND_DEPENDENCY_DIR" OFF)
set(GRIDWEND_DEPENDENCY_DIR "${PROJECT_BINARY_DIR}/dependencies" CACHE PATH "Where fetched packages are installed")
list(PREPEND CMAKE_PREFIX_PATH "${GRIDWEND_DEPENDENCY_DIR}/conda" "${GRIDWEND_DEPENDENCY_DIR}/conda/Library"
     "${GRIDWEND_DEPENDENCY_DIR}/upstream")

# declare_dependency(<find_package name> VERSION <minimum> CONDA <package>
#                    [URL <archive> SHA256 <hash> [SUBDIRECTORY <path>] [OPTIONS <CMake options>...]])
# The cache variables <name>_URL and <name>_SHA256 select another archive, and skip conda-forge.
function(declare_dependency name)
    set_property(GLOBAL PROPERTY gridwend_dependency_${name} ${ARGN})
endfunction()

declare_dependency(Catch2 VERSION 3.16 CONDA catch2
    URL https://github.com/catchorg/Catch2/archive/v3.16.0.tar.gz
    SHA256 0957cae5821b17ce07f0833aaa52b5137643a8382203221f363a8303c109af34
    OPTIONS -DCMAKE_UNITY_BUILD=ON -DCATCH_INSTALL_DOCS=OFF)
declare_dependency(benchmark VERSION 1.9.5 CONDA benchmark
    URL https://github.com/google/benchmark/archive/v1.9.5.tar.gz
    SHA256 9631341c82bac4a288bef951f8b26b41f69021794184ece969f8473977eaa340
    OPTIONS -DBENCHMARK_ENABLE_TESTING=OFF -DBENCHMARK_ENABLE_WERROR=OFF)
declare_dependency(pugixml VERSION 1.15 CONDA pugixml
    URL https://github.com/zeux/pugixml/archive/v1.15.tar.gz
    SHA256 b39647064d9e28297a34278bfb897092bf33b7c487906ddfc094c9e8868bddcb)
declare_dependency(nlohmann_json VERSION 3.12 CONDA nlohmann_json
    URL https://github.com/nlohmann/json/archive/v3.12.0.tar.gz
    SHA256 4b92eb0c06d10683f7447ce9406cb97cd4b453be18d7279320f7b2f025c10187
    OPTIONS -DJSON_BuildTests=OFF)
declare_dependency(ZLIB VERSION 1.3.2 CONDA zlib
    URL https://github.com/madler/zlib/releases/download/v1.3.2/zlib-1.3.2.tar.gz
    SHA256 bb329a0a2cd0274d05519d61c667c062e06990d72e125ee2dfa8de64f0119d16
    OPTIONS -DZLIB_BUILD_TESTING=OFF)
declare_dependency(zstd VERSION 1.5.7 CONDA zstd
    URL https://github.com/facebook/zstd/archive/v1.5.7.tar.gz
    SHA256 37d7284556b20954e56e1ca85b80226768902e2edabd3b649e9e72c0c9012ee3
    SUBDIRECTORY build/cmake OPTIONS -DZSTD_BUILD_PROGRAMS=OFF -DZSTD_BUILD_STATIC=OFF)
declare_dependency(CLI11 VERSION 2.7 CONDA cli11
    URL https://github.com/CLIUtils/CLI11/archive/v2.7.2.tar.gz
    SHA256 46eef3101da70852ec7af026e09d485ccee81813331c8c6052d39344443b83da
    OPTIONS -DCLI11_BUILD_TESTS=OFF -DCLI11_BUILD_EXAMPLES=OFF -DCLI11_BUILD_DOCS=OFF)

function(install_from_conda package)
    find_program(GRIDWEND_MICROMAMBA micromamba)
    if(NOT GRIDWEND_MICROMAMBA)
        return()
    endif()
    set(prefix "${GRIDWEND_DEPENDENCY_DIR}/conda")
    set(command create)
    if(EXISTS "${prefix}/conda-meta")
        set(command install)
    endif()
    message(NOTICE "gridwend: installing ${package} from conda-forge into ${prefix}")
    execute_process(COMMAND "${GRIDWEND_MICROMAMBA}" ${command} --yes --quiet --prefix "${prefix}"
        --root-prefix "${GRIDWEND_DEPENDENCY_DIR}/micromamba" --override-channels --channel conda-forge "${package}")
endfunction()

function(install_from_archive name url sha256 subdirectory)
    set(directory "${GRIDWEND_DEPENDENCY_DIR}/downloads/${name}")
    message(NOTICE "gridwend: installing ${name} from ${url} into ${GRIDWEND_DEPENDENCY_DIR}/upstream")
    file(REMOVE_RECURSE "${directory}")
    file(DOWNLOAD "${url}" "${directory}/archive" STATUS status INACTIVITY_TIMEOUT 20 TLS_VERIFY ON)
    if(NOT status MATCHES "^0;")
        message(NOTICE "gridwend: the download failed: ${status}")
        return()
    endif()
    file(SHA256 "${directory}/archive" actual_sha256)
    if(NOT actual_sha256 STREQUAL sha256)
        message(FATAL_ERROR "${url} has the SHA-256 ${actual_sha256}, expected ${sha256}")
    endif()
    file(ARCHIVE_EXTRACT INPUT "${directory}/archive" DESTINATION "${directory}/source")
    file(GLOB source "${directory}/source/*")
    cmake_host_system_information(RESULT job_count QUERY NUMBER_OF_LOGICAL_CORES)
    run("${CMAKE_COMMAND}" -S "${source}/${subdirectory}" -B "${directory}/build" -G "${CMAKE_GENERATOR}"
        --log-level=WARNING "-DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER}" -DCMAKE_CXX_STANDARD=23
        -DCMAKE_BUILD_TYPE=Release "-DCMAKE_INSTALL_PREFIX=${GRIDWEND_DEPENDENCY_DIR}/upstream"
        -DCMAKE_INSTALL_MESSAGE=NEVER ${ARGN})
    run("${CMAKE_COMMAND}" --build "${directory}/build" --config Release --parallel ${job_count} --target install)
endfunction()

# find_dependency_or_fetch(<name>): like find_package(<name>), for a declared dependency. Sets <name>_FOUND. With
# GRIDWEND_FETCH_DEPENDENCIES, a package that cannot be installed is an error.
function(find_dependency_or_fetch name)
    get_property(declaration GLOBAL PROPERTY gridwend_dependency_${name})
    cmake_parse_arguments(arg "" "VERSION;CONDA;URL;SHA256;SUBDIRECTORY" "OPTIONS" ${declaration})
    set(origins conda upstream)
    if(DEFINED ${name}_URL)
        set(origins upstream)
        set(arg_URL "${${name}_URL}")
        set(arg_SHA256 "${${name}_SHA256}")
    endif()
    foreach(origin IN LISTS origins ITEMS none)
        find_package(${name} ${arg_VERSION} QUIET GLOBAL)
        if(${name}_FOUND OR NOT GRIDWEND_FETCH_DEPENDENCIES)
            return(PROPAGATE ${name}_FOUND)
        endif()
        # A find module caches the files of a version that it then rejects.
        unset(${name}_INCLUDE_DIR CACHE)
        unset(${name}_LIBRARY_RELEASE CACHE)
        unset(${name}_LIBRARY)
        if(origin STREQUAL "conda")
            install_from_conda("${arg_CONDA}>=${arg_VERSION}")
        elseif(origin STREQUAL "upstream" AND arg_URL)
            install_from_archive(${name} "${arg_URL}" "${arg_SHA256}" "${arg_SUBDIRECTORY}" ${arg_OPTIONS})
        endif()
    endforeach()
    message(FATAL_ERROR "Could not get ${name} ${arg_VERSION}. Install it, and add its prefix to CMAKE_PREFIX_PATH.")
endfunction()

# Removes from the list `variable` each source that includes an editor-format header, unless the component is enabled.
function(exclude_editor_format_sources variable)
    if(NOT TARGET gridwend::editor_formats)
        foreach(source IN LISTS ${variable})
            file(STRINGS "${source}" includes REGEX "^#include <gridwend/io/(tiled|ldtk|editors/)")
            if(includes)
                list(REMOVE_ITEM ${variable} "${source}")
            endif()
        endforeach()
    endif()
    return(PROPAGATE ${variable})
endfunction()
