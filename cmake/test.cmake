# Builds and runs the tests: cmake -P cmake/test.cmake [-- <options for ctest>]
# With -DEXHAUSTIVE=ON before -P, it also runs the slow tests tagged [.exhaustive].
include("${CMAKE_CURRENT_LIST_DIR}/commands.cmake")
configure(TESTS EXAMPLES EDITOR_FORMATS FETCH_DEPENDENCIES)
build()
if(NOT EXHAUSTIVE)
    list(PREPEND arguments --label-exclude exhaustive)
endif()
run("${CMAKE_CTEST_COMMAND}" --test-dir "${BUILD_DIR}" -C Release --parallel ${JOBS} --output-on-failure
    --no-tests=error ${arguments})
