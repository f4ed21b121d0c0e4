# The demo programs' output, and that the pictures in the docs are the ones that they draw.
include("${CMAKE_CURRENT_LIST_DIR}/expect.cmake")

expect_output(0 "cost 7.6569\ncells: .0,0. .1,0. .2,1. .3,2. .4,3. .5,4. .5,5.\nexpansions: [1-9]" "${DEMO_6X6}" --svg demo_6x6.svg)
expect_output(0 "closed +.2,1. +G 2.4142 +H +7.0000 +F +9.4142 +parent .1,0." "${DEMO_6X6}" --trace)
expect_output(0 "cost 2.0000" "${DEMO_6X6}" 2 0)
expect_output(0 "cannot be reached" "${DEMO_6X6}" 5,0)
expect_output(0 "cannot be reached" "${DEMO_6X6}" 5,1)
expect_output(0 "the goal is a wall" "${DEMO_6X6}" 4,0)
expect_output(2 "off the map" "${DEMO_6X6}" 6,0)
expect_output(2 "is not a cell" "${DEMO_6X6}" five)
expect_output(0 "######\\*.*cost 10.0000\ncells: .6,2.* .8,5. .*6,8" "${DEMO_10X10}" --svg demo_10x10.svg)

foreach(picture demo_6x6.svg demo_10x10.svg)
    execute_process(COMMAND "${CMAKE_COMMAND}" -E compare_files --ignore-eol ${picture} "${IMAGES}/${picture}"
                    RESULT_VARIABLE differs)
    if(differs)
        message(SEND_ERROR "docs/images/${picture} is out of date: build the target draw_demos")
    endif()
endforeach()
