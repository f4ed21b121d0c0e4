// Converts Tiled's XML formats (TMX, TSX, TX) to the structure of its JSON formats, so that one reader serves both.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>

#include <pugixml.hpp>

#include "../detail/text.hpp"
#include "../result.hpp"
#include "document.hpp"

namespace gridwend::detail::io {

/// The limit on nested groups, which bounds recursion.
inline constexpr int max_group_depth = 64;

/// Converts `points="0,0 16,8"`. A malformed coordinate is kept as text, and is reported if the shape is read.
inline Json convert_points(std::string_view text) {
    Json points = Json::array();
    for (text = trim(text); !text.empty();) {
        const std::string_view pair = text.substr(0, text.find(' '));
        const std::size_t comma = pair.find(',');
        Json& point = points.emplace_back();
        point["x"] = pair.substr(0, comma);
        point["y"] = comma == npos ? "" : pair.substr(comma + 1);
        text = trim(text.substr(pair.size()));
    }
    return points;
}

inline void copy_attributes(pugi::xml_node node, Json& target, const std::string& prefix = "") {
    for (const pugi::xml_attribute attribute : node.attributes()) target[prefix + attribute.name()] = attribute.value();
}

/// Appends to the array `key`, replacing any attribute of that name.
inline Json& append_child(Json& parent, const char* key) {
    Json& array = parent[key];
    if (!array.is_array()) array = Json::array();
    return array.emplace_back(Json::object());
}

/// Converts the content of `<data>` or `<chunk>`: encoded text, or the deprecated `<tile>` elements.
inline void convert_tile_data(pugi::xml_node node, Json& target) {
    std::string text;
    Json::binary_t gids;
    for (const pugi::xml_node child : node.children()) {
        text += child.value();
        if (std::string_view(child.name()) != "tile" || gids.has_subtype()) continue;
        if (const auto gid = parse_number<std::uint32_t>(child.attribute("gid").as_string("0"))) {
            PackedIntegers::append(gids, *gid);
        } else {
            gids.set_subtype(DocumentBuilder::has_invalid_item);
        }
    }
    target["data"] = node.child("tile") ? Json(std::move(gids)) : Json(std::move(text));
}

inline void convert_element(pugi::xml_node node, Json& target, int depth) {
    copy_attributes(node, target);
    // The reader reports groups below the limit. A layer's own elements take the extra levels.
    if (depth > max_group_depth + 4) return;
    const std::string_view parent = node.name();
    for (const pugi::xml_node child : node.children()) {
        const std::string_view name = child.name();
        const auto convert_child = [&](Json& result) -> Json& {
            convert_element(child, result, depth + 1);
            return result;
        };
        if (parent == "template" || name == "tileoffset" || (parent == "tile" && name == "objectgroup")) {
            convert_child(target[child.name()] = Json::object());
        } else if (name == "layer" || name == "objectgroup" || name == "imagelayer" || name == "group") {
            convert_child(append_child(target, "layers"))["type"] = name == "layer" ? "tilelayer" : name;
        } else if (name == "tileset" || name == "tile" || name == "object") {
            convert_child(append_child(target, (std::string(name) + 's').c_str()));
        } else if (name == "properties") {
            for (const pugi::xml_node property : child.children("property")) {
                Json& result = append_child(target, "properties");
                result["value"] = property.child_value();  // A multi-line string has no value attribute.
                copy_attributes(property, result);
            }
        } else if (name == "data") {
            copy_attributes(child, target);
            if (!child.child("chunk")) convert_tile_data(child, target);
            for (const pugi::xml_node chunk : child.children("chunk")) {
                Json& result = append_child(target, "chunks");
                copy_attributes(chunk, result);
                convert_tile_data(chunk, result);
            }
        } else if (name == "polygon" || name == "polyline") {
            target[child.name()] = convert_points(child.attribute("points").value());
        } else if (name == "ellipse" || name == "capsule" || name == "point" || name == "text") {
            target[child.name()] = true;
        } else if (name == "image") {
            copy_attributes(child, target, "image");
        }
    }
}

/// Parses any of Tiled's files. As in its JSON formats, the result's "type" is "map", "tileset" or "template".
inline ReadResult<Json> parse_tiled_document(std::string_view bytes) {
    const Source source(bytes);
    const std::string_view text = source.get_text();
    // XML begins with a tag or, in UTF-16, with a byte-order mark.
    const std::size_t first = text.find_first_not_of(" \t\r\n");
    if (first != npos && !has_only(text.substr(first, 1), "<\xFE\xFF")) return parse_json(bytes);
    pugi::xml_document xml;
    if (const pugi::xml_parse_result result = xml.load_buffer(text.data(), text.size()); !result) {
        const std::string_view position = text.substr(min_value(static_cast<std::size_t>(result.offset), text.size()));
        return source.make_error(position, std::string("invalid XML: ") + result.description());
    }
    Json document = Json::object();
    convert_element(xml.document_element(), document, 0);
    document["type"] = xml.document_element().name();
    return document;
}

}  // namespace gridwend::detail::io
