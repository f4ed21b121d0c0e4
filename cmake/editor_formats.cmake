# The optional component gridwend::editor_formats: the libraries behind io/tiled.hpp and io/ldtk.hpp.
# Both the source tree and the installed package include this file. It sets gridwend_editor_formats_FOUND, and lists
# the packages that it did not find in gridwend_missing_packages.
set(gridwend_missing_packages "")
foreach(gridwend_package pugixml nlohmann_json ZLIB zstd)
    find_package(${gridwend_package} QUIET GLOBAL)
    if(NOT ${gridwend_package}_FOUND)
        list(APPEND gridwend_missing_packages ${gridwend_package})
    endif()
endforeach()
string(COMPARE EQUAL "${gridwend_missing_packages}" "" gridwend_editor_formats_FOUND)

if(gridwend_editor_formats_FOUND AND NOT TARGET gridwend::editor_formats)
    add_library(gridwend::editor_formats INTERFACE IMPORTED GLOBAL)
    # zstd names its target after the kind of library that was built.
    target_link_libraries(gridwend::editor_formats INTERFACE gridwend::gridwend pugixml::pugixml
        nlohmann_json::nlohmann_json ZLIB::ZLIB
        $<IF:$<TARGET_EXISTS:zstd::libzstd_shared>,zstd::libzstd_shared,zstd::libzstd_static>)
endif()
