# Installs the headers, with relocatable files for find_package and pkg-config.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(config_directory "${CMAKE_INSTALL_DATADIR}/cmake/gridwend")
install(DIRECTORY include/gridwend TYPE INCLUDE FILES_MATCHING PATTERN "*.hpp")
install(FILES LICENSE DESTINATION "${CMAKE_INSTALL_DATADIR}/doc/gridwend")
install(TARGETS gridwend EXPORT gridwend INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(EXPORT gridwend NAMESPACE gridwend:: FILE gridwendTargets.cmake DESTINATION "${config_directory}")
write_basic_package_version_file(gridwendConfigVersion.cmake COMPATIBILITY SameMajorVersion ARCH_INDEPENDENT)
install(FILES cmake/gridwendConfig.cmake cmake/editor_formats.cmake "${PROJECT_BINARY_DIR}/gridwendConfigVersion.cmake"
        DESTINATION "${config_directory}")

file(RELATIVE_PATH include_path "${CMAKE_INSTALL_FULL_DATADIR}/pkgconfig" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
file(WRITE "${PROJECT_BINARY_DIR}/gridwend.pc"
    "includedir=\${pcfiledir}/${include_path}\n\n"
    "Name: gridwend\nDescription: ${PROJECT_DESCRIPTION}\nVersion: ${PROJECT_VERSION}\nCflags: -I\${includedir}\n")
file(WRITE "${PROJECT_BINARY_DIR}/gridwend-editor-formats.pc"
    "Name: gridwend-editor-formats\nDescription: Tiled and LDtk readers for gridwend\nVersion: ${PROJECT_VERSION}\n"
    "Requires: gridwend = ${PROJECT_VERSION}, pugixml, nlohmann_json, zlib, libzstd\n")
install(FILES "${PROJECT_BINARY_DIR}/gridwend.pc" "${PROJECT_BINARY_DIR}/gridwend-editor-formats.pc"
        DESTINATION "${CMAKE_INSTALL_DATADIR}/pkgconfig")
