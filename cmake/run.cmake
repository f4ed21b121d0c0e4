# Runs a command from a CMake script, and stops the script if it fails.
function(run)
    execute_process(COMMAND ${ARGN} RESULT_VARIABLE exit_code)
    if(NOT exit_code EQUAL 0)
        list(JOIN ARGN " " command_line)
        message(FATAL_ERROR "Failed (${exit_code}): ${command_line}")
    endif()
endfunction()
