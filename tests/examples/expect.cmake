# Runs a program, and fails unless its exit status and its output are as expected.
cmake_minimum_required(VERSION 4.4)

function(expect_output status pattern)
    execute_process(COMMAND ${ARGN} RESULT_VARIABLE actual OUTPUT_VARIABLE output ERROR_VARIABLE output)
    if(NOT actual STREQUAL status OR NOT output MATCHES "${pattern}")
        message(SEND_ERROR "${ARGN}\nshould exit with ${status} and print: ${pattern}\nbut gave ${actual}:\n${output}")
    endif()
endfunction()
