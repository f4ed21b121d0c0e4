# Delivers the library from SOURCE_DIR to WORK_DIR by one METHOD, then builds and runs the game on it.
# With EDITOR_FORMATS, the game finds the third-party libraries in PREFIX_PATH or the environment's CMAKE_PREFIX_PATH.
cmake_minimum_required(VERSION 4.4)
include("${SOURCE_DIR}/cmake/run.cmake")
set(location "${WORK_DIR}/gridwend")
file(REMOVE_RECURSE "${WORK_DIR}")
file(COPY "${CMAKE_CURRENT_LIST_DIR}/game" DESTINATION "${WORK_DIR}")
if(EDITOR_FORMATS)
    cmake_path(CONVERT "$ENV{CMAKE_PREFIX_PATH}" TO_CMAKE_PATH_LIST environment_prefixes)
    list(APPEND PREFIX_PATH ${environment_prefixes})
    cmake_path(CONVERT "${PREFIX_PATH}" TO_NATIVE_PATH_LIST native_prefix_path)
    set(ENV{CMAKE_PREFIX_PATH} "${native_prefix_path}")
endif()

if(METHOD STREQUAL "conan")
    set(ENV{CONAN_HOME} "${WORK_DIR}/conan")
    set(ENV{CXX} "${COMPILER}")
    # Conan's list of compiler versions may be older than the compiler.
    file(WRITE "$ENV{CONAN_HOME}/settings_user.yml" "compiler:\n  gcc:\n    version: [ANY]\n  clang:\n    version: [ANY]\n")
    run("${CONAN}" profile detect -verror)
    run("${CONAN}" create "${SOURCE_DIR}/cmake" --test-folder "${WORK_DIR}/game" --no-remote -s compiler.cppstd=23
        -s build_type=Debug)
    return()
elseif(METHOD STREQUAL "copy")
    file(COPY "${SOURCE_DIR}/include/" DESTINATION "${location}")
elseif(METHOD STREQUAL "single_header")
    run("${CMAKE_COMMAND}" "-DOUTPUT=${location}/gridwend.hpp" -P "${SOURCE_DIR}/cmake/single_header.cmake")
elseif(METHOD STREQUAL "subdirectory")
    set(location "${SOURCE_DIR}")
elseif(METHOD STREQUAL "fetch_content")
    # A new repository, so that the test sees uncommitted work and also runs from an archive.
    file(COPY "${SOURCE_DIR}/CMakeLists.txt" "${SOURCE_DIR}/cmake" "${SOURCE_DIR}/include" DESTINATION "${location}")
    set(git git -C "${location}" --git-dir=.git -c user.name=test -c user.email=test@example.com -c commit.gpgsign=false)
    run(${git} -c init.defaultBranch=release init --quiet)
    run(${git} --work-tree=. add .)
    run(${git} --work-tree=. commit --quiet --no-verify -m Release)
elseif(METHOD STREQUAL "cpack")
    run("${CMAKE_CPACK_COMMAND}" --config "${BINARY_DIR}/CPackConfig.cmake" -C Release -G TGZ -B "${WORK_DIR}/package")
    file(GLOB archive "${WORK_DIR}/package/*.tar.gz")
    file(ARCHIVE_EXTRACT INPUT "${archive}" DESTINATION "${location}")
else()
    # Moving the installed directory shows that no file in it holds an absolute path.
    run("${CMAKE_COMMAND}" --install "${BINARY_DIR}" --prefix "${WORK_DIR}/installed")
    file(RENAME "${WORK_DIR}/installed" "${location}")
endif()

run("${CMAKE_COMMAND}" -S "${WORK_DIR}/game" -B "${WORK_DIR}/build" -G "${GENERATOR}" "-DCMAKE_CXX_COMPILER=${COMPILER}"
    -DMETHOD=${METHOD} -DEDITOR_FORMATS=${EDITOR_FORMATS} "-DGRIDWEND_LOCATION=${location}")
run("${CMAKE_COMMAND}" --build "${WORK_DIR}/build")
