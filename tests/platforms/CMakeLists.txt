# The golden hash and the embedding checks, with this build's compiler. matrix.sh covers other compilers and CPUs.
if(MSVC)
    add_compile_options(/EHs-c- /GR- /D_HAS_EXCEPTIONS=0)
else()
    add_compile_options(-fno-exceptions -fno-rtti)
endif()

add_executable(golden golden.cpp hostile_macros.cpp ../support/maps.cpp)
file(GLOB parts CONFIGURE_DEPENDS golden_*.hpp)
list(TRANSFORM parts PREPEND "$<IF:$<BOOL:${MSVC}>,/FI,--include=>")
set_source_files_properties(golden.cpp PROPERTIES COMPILE_OPTIONS "${parts}")
add_test(NAME golden COMMAND golden)

add_executable(misuse misuse.cpp)
add_test(NAME misuse_aborts COMMAND misuse)
set_tests_properties(misuse_aborts PROPERTIES PASS_REGULAR_EXPRESSION "gridwend: terrain is 256[^\n]*\naborted")

if(NOT MSVC)
    foreach(result_type int Danger)
        add_test(NAME rule_returning_${result_type}_does_not_compile
            COMMAND "${CMAKE_CXX_COMPILER}" -std=c++23 -fsyntax-only "-I${PROJECT_SOURCE_DIR}/include"
                    -DRESULT_TYPE=${result_type} "${CMAKE_CURRENT_SOURCE_DIR}/rule_result_type.cpp")
        set_tests_properties(rule_returning_${result_type}_does_not_compile PROPERTIES
            PASS_REGULAR_EXPRESSION "error: static assertion failed[^\n]*must return bool or a floating-point cost")
    endforeach()
endif()
