# The playground, on SDL and Dear ImGui. conda-forge builds Dear ImGui with the SDL2 backend only, so it uses that API.

# Dear ImGui has no CMake project of its own, and conda-forge's package file demands the Vulkan SDK.
macro(find_imgui)
    find_path(IMGUI_INCLUDE_DIR imgui_impl_sdl2.h)
    find_library(IMGUI_LIBRARY imgui HINTS "${IMGUI_INCLUDE_DIR}/../lib" NO_CMAKE_SYSTEM_PATH)
endmacro()
find_imgui()
if(NOT (IMGUI_INCLUDE_DIR AND IMGUI_LIBRARY) AND GRIDWEND_FETCH_DEPENDENCIES AND NOT FETCHCONTENT_SOURCE_DIR_IMGUI)
    install_from_conda("imgui>=1.92.8")
    find_imgui()
endif()

# After Dear ImGui, so that a fetched copy is used with the SDL that it was built for.
declare_dependency(SDL2 VERSION 2.26 CONDA sdl2)
find_dependency_or_fetch(SDL2)

if(SDL2_FOUND AND IMGUI_INCLUDE_DIR AND IMGUI_LIBRARY AND NOT FETCHCONTENT_SOURCE_DIR_IMGUI)
    add_library(imgui UNKNOWN IMPORTED)
    set_target_properties(imgui PROPERTIES
        IMPORTED_LOCATION "${IMGUI_LIBRARY}" INTERFACE_INCLUDE_DIRECTORIES "${IMGUI_INCLUDE_DIR}")
elseif(GRIDWEND_FETCH_DEPENDENCIES)
    include(FetchContent)
    FetchContent_Declare(imgui URL https://github.com/ocornut/imgui/archive/v1.92.8.tar.gz
        URL_HASH SHA256=fecb33d33930e12ff53a34064e9d3a06c8f7c3e04408f14cd36c80e3faac863b)
    FetchContent_MakeAvailable(imgui)
    set(sources imgui.cpp imgui_draw.cpp imgui_tables.cpp imgui_widgets.cpp misc/cpp/imgui_stdlib.cpp
        backends/imgui_impl_sdl2.cpp backends/imgui_impl_opengl3.cpp)
    list(TRANSFORM sources PREPEND "${imgui_SOURCE_DIR}/")
    add_library(imgui STATIC ${sources})
    target_include_directories(imgui SYSTEM PUBLIC
        "${imgui_SOURCE_DIR}" "${imgui_SOURCE_DIR}/backends" "${imgui_SOURCE_DIR}/misc/cpp")
    target_compile_options(imgui PRIVATE -w)
    target_link_libraries(imgui PRIVATE SDL2::SDL2 ${CMAKE_DL_LIBS})
else()
    message(FATAL_ERROR "GRIDWEND_PLAYGROUND needs SDL2 and Dear ImGui. `cmake -P cmake/playground.cmake` gets them.")
endif()

add_executable(playground main.cpp)
target_link_libraries(playground PRIVATE example_tools imgui $<TARGET_NAME_IF_EXISTS:SDL2::SDL2main> SDL2::SDL2)
if(LINUX)
    add_test(NAME example_playground COMMAND sh "${scripts}/playground.sh" $<TARGET_FILE:playground> screenshots)
    set_tests_properties(example_playground PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 300)
endif()
