// The tilesets and object templates of a Tiled map, and the legend lookup of tiles and objects.
#pragma once

#include <cmath>
#include <cstdint>
#include <filesystem>
#include <format>
#include <functional>
#include <initializer_list>
#include <iterator>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "../tile_legend.hpp"
#include "document.hpp"
#include "tmx_document.hpp"

namespace gridwend::detail::io {

/// A tile's entry in its tileset. A tile with no custom data has no entry, and so reads as empty.
struct TileDefinition {
    Element tileset;
    Element tile;
};

/// Loads external files on first use, so a legend of ids needs none of them.
class Tilesets {
public:
    /// `directory` is that of the map file; empty for a map that was passed as text.
    Tilesets(const Element& map, std::optional<std::filesystem::path> directory, Diagnostics& diagnostics)
        : directory_(std::move(directory)), diagnostics_(&diagnostics) {
        for (const Element& tileset : map.get_children("tilesets")) {
            tilesets_.emplace(tileset.get_integer("firstgid", 1), Tileset{tileset, std::nullopt});
        }
    }

    TileDefinition find_tile(std::uint32_t gid) {
        const Element absent(nullptr, *diagnostics_);
        const auto next = tilesets_.upper_bound(gid);
        if (gid == 0 || next == tilesets_.begin()) return {absent, absent};
        auto& [first_gid, tileset] = *std::prev(next);
        const std::string_view source = tileset.reference.get_string("source");
        const Element definition = source.empty() ? tileset.reference : load_document(source, "tileset");
        if (!tileset.tiles) {
            if (definition.has_field("tileproperties"))
                diagnostics_->report("the tileset is in the JSON format of Tiled 1.1 or older: save it again");
            tileset.tiles.emplace();
            for (const Element& tile : definition.get_children("tiles"))
                tileset.tiles->emplace(tile.get_integer("id"), tile);
        }
        const auto found = tileset.tiles->find(gid - first_gid);
        return {definition, found == tileset.tiles->end() ? absent : found->second};
    }

    /// Loads the tileset or template at `source`, which is relative to the map.
    Element load_document(std::string_view source, std::string_view type) {
        if (!directory_) diagnostics_->report("the map refers to " + quote(source) + ": read it with read_tiled_map");
        const auto [entry, is_new] = documents_.try_emplace(std::string(source));
        if (is_new && directory_ && !diagnostics_->has_error()) {
            entry->second = load_external_document(*directory_ / to_path(source), parse_tiled_document, *diagnostics_);
        }
        const Element document(&entry->second, *diagnostics_);
        if (document.get_string("type", type) != type)
            diagnostics_->report(std::format("{} is not a {}", quote(source), type));
        return document;
    }

    /// Converts a gid of the template at `source`, which numbers its own tileset, to a gid of the map.
    std::uint32_t convert_template_gid(std::string_view source, std::uint32_t gid) {
        const Element reference = load_document(source, "template").get_child("tileset");
        const auto resolve = [&](const std::filesystem::path& base, const Element& tileset) {
            return (directory_.value_or("") / base / to_path(tileset.get_string("source"))).lexically_normal();
        };
        for (const auto& [first_gid, tileset] : tilesets_) {
            if (resolve("", tileset.reference) != resolve(to_path(source).parent_path(), reference)) continue;
            return static_cast<std::uint32_t>(first_gid + gid - reference.get_integer("firstgid", 1));
        }
        diagnostics_->report("the tileset of the template " + quote(source) + " is not one of the map's tilesets");
        return 0;
    }

private:
    struct Tileset {
        Element reference;
        std::optional<std::map<std::int64_t, Element>> tiles;  // By local id.
    };

    std::optional<std::filesystem::path> directory_;
    Diagnostics* diagnostics_;
    std::map<std::int64_t, Tileset> tilesets_;  // By first gid.
    std::map<std::string, Json> documents_;
};

/// The class of a tile or an object. Tiled 1.9 saved it as "class", and other versions save it as "type".
inline std::string_view get_class(const Element& element) {
    return element.get_string("class", element.get_string("type"));
}

/// A custom property's value as text, from the first of `elements` that has it.
inline std::optional<std::string> find_property(std::initializer_list<Element> elements, std::string_view name) {
    for (const Element& element : elements) {
        for (const Element& property : element.get_children("properties")) {
            const Json* const value = property.find_field("value");
            if (property.get_string("name") != name || value == nullptr || value->is_structured()) continue;
            if (value->is_boolean()) return value->get<bool>() ? "true" : "false";
            if (value->is_number()) return std::format("{}", value->get<double>());
            return std::string(property.get_string("value"));
        }
    }
    return std::nullopt;
}

/// Applies the legend's rules in order of precedence: id, property, class, name, collider, others. `elements` are
/// an object, its template and its tile, or a tile alone; each inherits from those after it.
inline std::optional<std::uint8_t> classify_tile(const TileLegend& legend, std::uint32_t gid,
                                                 std::initializer_list<Element> elements, Diagnostics& diagnostics) {
    const LegendRules rules{legend};
    if (const auto terrain = gid == 0 ? std::nullopt : rules.find_by_id(gid)) return terrain;
    for (const auto& rule : rules.get_property_rules()) {
        const std::optional<std::string> value = find_property(elements, rule.name);
        if (value && rule.value == value) return rule.terrain;
        if (!value || rule.value) continue;
        const std::optional<std::uint8_t> terrain = parse_number<std::uint8_t>(*value);
        if (!terrain)
            diagnostics.report(std::format("the property {} is {}, but must be an integer from 0 to 255",
                                           quote(rule.name), quote(*value)));
        return terrain;
    }
    std::string_view class_name;
    std::string_view name;
    for (const Element& element : elements) {
        if (class_name.empty()) class_name = get_class(element);
        if (name.empty()) name = element.get_string("name");
    }
    if (const auto terrain = rules.find_by_name(class_name)) return terrain;
    if (const auto terrain = rules.find_by_name(name)) return terrain;
    const Element& tile = *std::rbegin(elements);
    if (rules.get_collider_terrain() && !tile.get_child("objectgroup").get_array("objects").empty())
        return rules.get_collider_terrain();
    if (!rules.get_default_terrain()) {
        diagnostics.report(
            (gid != 0 ? std::format("tile {}", gid) : "an object" + (name.empty() ? "" : " named " + quote(name))) +
            (class_name.empty() ? "" : " of class " + quote(class_name)) + " is not in the legend");
    }
    return rules.get_default_terrain();
}

}  // namespace gridwend::detail::io
