"""The Conan 2 recipe: conan create cmake [-o "gridwend/*:editor_formats=True"]"""

import os
import re

from conan import ConanFile
from conan.tools.build import check_min_cppstd
from conan.tools.files import copy, load


class GridwendRecipe(ConanFile):
    name = "gridwend"
    description = "Shortest paths on grids, for games"
    license = "MIT"
    topics = ("pathfinding", "a-star", "jump-point-search", "header-only")
    package_type = "header-library"
    settings = "os", "arch", "compiler", "build_type"
    options = {"editor_formats": [True, False]}
    default_options = {"editor_formats": False}
    no_copy_source = True

    def set_version(self):
        project = load(self, os.path.join(self.recipe_folder, "..", "CMakeLists.txt"))
        self.version = re.search(r"project\(gridwend VERSION ([\d.]+)", project).group(1)

    def export_sources(self):
        for pattern in ("include/*.hpp", "LICENSE"):
            copy(self, pattern, os.path.join(self.recipe_folder, ".."), self.export_sources_folder)

    def requirements(self):
        if self.options.editor_formats:
            self.requires("pugixml/[>=1.15 <2]")
            self.requires("nlohmann_json/[>=3.12 <4]")
            self.requires("zlib/[>=1.3 <2]")
            self.requires("zstd/[>=1.5.7 <2]")

    def validate(self):
        check_min_cppstd(self, 23)

    def package_id(self):
        self.info.clear()

    def package(self):
        copy(self, "include/*.hpp", self.source_folder, self.package_folder)
        copy(self, "LICENSE", self.source_folder, os.path.join(self.package_folder, "licenses"))

    def package_info(self):
        # The default name of the target for all components is gridwend::gridwend, which must not link the libraries.
        self.cpp_info.set_property("cmake_target_name", "gridwend::all")
        self._add_component("core", "gridwend::gridwend", [])
        if self.options.editor_formats:
            libraries = [f"{name}::{name}" for name in ("pugixml", "nlohmann_json", "zlib", "zstd")]
            self._add_component("editor_formats", "gridwend::editor_formats", ["core", *libraries])

    def _add_component(self, name, target_name, requirements):
        component = self.cpp_info.components[name]
        component.set_property("cmake_target_name", target_name)
        component.requires = requirements
        component.bindirs = []
        component.libdirs = []
