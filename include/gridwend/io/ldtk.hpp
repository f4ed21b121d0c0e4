// Reads an IntGrid layer of a level of the LDtk editor. Needs nlohmann_json.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <map>
#include <memory_resource>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "../grid.hpp"
#include "detail/terrain_cache.hpp"
#include "editors/document.hpp"
#include "file.hpp"
#include "result.hpp"
#include "tile_legend.hpp"

namespace gridwend {

/// The terrain of an LDtk level, and its position.
struct LdtkLevel {
    Grid grid;            ///< The terrain.
    int cell_size = 0;    ///< In pixels.
    int world_x = 0;      ///< The left edge of the grid in world pixels, including the layer's offset.
    int world_y = 0;      ///< The same for the top edge.
    int world_depth = 0;  ///< The level's floor: greater is above.
};

namespace detail::io {

class LdtkReader {
public:
    LdtkReader(const Json& project, const TileLegend& legend, Diagnostics& diagnostics)
        : project_(&project, diagnostics), rules_{legend}, diagnostics_(&diagnostics) {}

    ReadResult<LdtkLevel> read_level(const std::filesystem::path& directory, std::string_view level_name,
                                     std::string_view layer_name, std::pmr::memory_resource* memory) {
        const Element level = select_level(level_name);
        const std::string level_scope = "level " + quote(level.get_string("identifier"));
        diagnostics_->set_scope(level_scope);
        const bool is_external = !level.has_field("layerInstances") && level.has_field("externalRelPath");
        const Json external = is_external
                                  ? load_external_document(directory / to_path(level.get_string("externalRelPath")),
                                                           parse_json, *diagnostics_)
                                  : Json();
        const Element layer = select_layer(is_external ? Element(&external, *diagnostics_) : level, layer_name);
        diagnostics_->set_scope(level_scope + ", layer " + quote(layer.get_string("__identifier")));

        const int width = layer.get_integer("__cWid");
        const int height = layer.get_integer("__cHei");
        std::vector<std::uint8_t> terrain;
        if (diagnostics_->check_size(width, height))
            terrain = read_terrain(layer, static_cast<std::size_t>(width) * static_cast<std::size_t>(height));
        // A linear world layout stores -1 for both coordinates.
        const bool has_position = level.get_integer("worldX") != -1 || level.get_integer("worldY") != -1;
        const int cell_size = layer.get_integer("__gridSize");
        const int world_x = (has_position ? level.get_integer("worldX") : 0) + layer.get_integer("__pxTotalOffsetX");
        const int world_y = (has_position ? level.get_integer("worldY") : 0) + layer.get_integer("__pxTotalOffsetY");
        const int world_depth = level.get_integer("worldDepth");
        if (diagnostics_->has_error()) return diagnostics_->get_error();
        const std::uint8_t* next = terrain.data();
        return LdtkLevel{Grid::generate(
                             width, height, [&](Cell) { return *next++; }, memory),
                         cell_size, world_x, world_y, world_depth};
    }

private:
    struct ValueNames {
        std::string_view identifier;
        std::string_view group;
    };

    Element select_level(std::string_view name) const {
        std::vector<Element> levels = project_.get_children("levels");
        if (project_.has_field("layerInstances")) levels.push_back(project_);  // A .ldtkl file is one level.
        std::vector<std::string_view> world_names(levels.size());
        for (const Element& world : project_.get_children("worlds")) {
            levels.append_range(world.get_children("levels"));
            world_names.resize(levels.size(), world.get_string("identifier"));
        }
        const auto get_path = [&](std::size_t i) {
            return (world_names[i].empty() ? "" : std::string(world_names[i]) + '/') +
                   std::string(levels[i].get_string("identifier"));
        };
        std::vector<std::string> labels;
        labels.reserve(levels.size());
        for (std::size_t i = 0; i < levels.size(); ++i) labels.push_back(quote(get_path(i)));
        const auto matches = [&](std::size_t i) {
            return name.empty() || name == levels[i].get_string("identifier") || name == levels[i].get_string("iid") ||
                   name == get_path(i);
        };
        const auto index = select_one("level", name, labels, matches, *diagnostics_);
        return index ? levels[*index] : Element(nullptr, *diagnostics_);
    }

    Element select_layer(const Element& level, std::string_view name) const {
        std::vector<Element> layers;
        std::vector<std::string> labels;
        for (const Element& layer : level.get_children("layerInstances")) {
            if (layer.get_string("__type") != "IntGrid") continue;
            layers.push_back(layer);
            labels.push_back(quote(layer.get_string("__identifier")));
        }
        const auto matches = [&](std::size_t i) {
            return name.empty() || name == layers[i].get_string("__identifier");
        };
        const auto index = select_one("IntGrid layer", name, labels, matches, *diagnostics_);
        return index ? layers[*index] : Element(nullptr, *diagnostics_);
    }

    std::map<std::int64_t, ValueNames> read_value_names(const Element& layer) const {
        std::map<std::int64_t, ValueNames> names;
        for (const Element& definition : project_.get_child("defs").get_children("layers")) {
            if (definition.get_integer("uid") != layer.get_integer("layerDefUid")) continue;
            std::map<int, std::string_view> groups;
            for (const Element& group : definition.get_children("intGridValuesGroups"))
                groups[group.get_integer("uid")] = group.get_string("identifier");
            for (const Element& value : definition.get_children("intGridValues")) {
                names[value.get_integer("value")] = {value.get_string("identifier"),
                                                     groups[value.get_integer("groupUid", -1)]};
            }
        }
        return names;
    }

    std::vector<std::uint8_t> read_terrain(const Element& layer, std::size_t cell_count) const {
        if (!layer.has_field("intGridCsv"))
            diagnostics_->report("there is no 'intGridCsv': save the project with LDtk 0.8 or later");
        if (!project_.has_field("defs") && rules_.needs_tileset())
            diagnostics_->report("the legend has names, which only the project file defines: pass the .ldtk file");
        const PackedIntegers values = layer.get_tiles("intGridCsv");
        if (values.size() != cell_count) {
            diagnostics_->report("'intGridCsv' holds " + std::to_string(values.size()) + " values, but " +
                                 std::to_string(cell_count) + " are declared");
        }
        std::map<std::int64_t, ValueNames> names = read_value_names(layer);
        const auto resolve = [&](std::int64_t value) {
            const auto [identifier, group] = names[value];
            for (const auto terrain : {rules_.find_by_id(value), rules_.find_by_name(identifier),
                                       rules_.find_by_name(group), rules_.get_default_terrain()}) {
                if (terrain) return terrain;
            }
            diagnostics_->report("value " + std::to_string(value) +
                                 (identifier.empty() ? "" : " (" + quote(identifier) + ")") + " is not in the legend" +
                                 (value == 0 ? ": call set_empty" : ""));
            return std::optional<std::uint8_t>();
        };
        TerrainCache cache;
        std::vector<std::uint8_t> terrain;
        terrain.reserve(values.size());
        for (std::size_t i = 0; i < values.size() && !diagnostics_->has_error(); ++i)
            terrain.push_back(cache.find_terrain(values[i], resolve).value_or(wall));
        return terrain;
    }

    Element project_;
    LegendRules rules_;
    Diagnostics* diagnostics_;
};

}  // namespace detail::io

/// Reads an IntGrid layer from a project (.ldtk) or a level file (.ldtkl). `level` is an identifier, an iid or
/// "World/Level". `level` and `layer` may be empty where there is only one.
inline ReadResult<LdtkLevel> read_ldtk_level(const std::filesystem::path& file_path, const TileLegend& legend,
                                             std::string_view level = {}, std::string_view layer = {},
                                             std::pmr::memory_resource* memory = nullptr) {
    using namespace detail::io;
    require_zero_as_empty(legend);
    Diagnostics diagnostics(to_utf8(file_path));
    const Json project = take_document(load_document(file_path, parse_json), diagnostics);
    return LdtkReader(project, legend, diagnostics).read_level(file_path.parent_path(), level, layer, memory);
}

}  // namespace gridwend
