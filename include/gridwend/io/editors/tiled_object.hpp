// An object of a Tiled object layer: resolves its template and its tile, and computes its outline.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numbers>
#include <optional>
#include <string_view>
#include <vector>

#include "../tile_legend.hpp"
#include "document.hpp"
#include "tile_geometry.hpp"
#include "tilesets.hpp"

namespace gridwend::detail::io {

class TiledObject {
public:
    TiledObject(const Element& instance, Tilesets& tilesets)
        : instance_(instance),
          template_(instance.has_field("template")
                        ? tilesets.load_document(instance.get_string("template"), "template").get_child("object")
                        : instance),
          gid_(resolve_gid(tilesets)),
          definition_(tilesets.find_tile(gid_)) {}

    std::optional<std::uint8_t> find_terrain(const TileLegend& legend, Diagnostics& diagnostics) const {
        return classify_tile(legend, gid_, {instance_, template_, definition_.tile}, diagnostics);
    }

    /// Whether the outline is a polyline rather than a polygon. A shape with no width or no height is a line.
    bool is_line() const {
        if (get_shape_owner().has_field("polygon")) return false;
        return get_shape_owner().has_field("polyline") || get_size().x == 0 || get_size().y == 0;
    }

    /// The outline in screen pixels; empty for a point or a text, which covers nothing.
    std::vector<Vector2> compute_outline(const TileGeometry& geometry) const {
        const bool is_isometric = geometry.get_parameters().orientation == TiledOrientation::isometric;
        std::vector<Vector2> vertices = gid_ != 0 ? compute_image_outline(is_isometric) : compute_shape_outline();
        const Vector2 position = geometry.to_screen({instance_.get_number("x"), instance_.get_number("y")});
        const double angle = get_owner("rotation").get_number("rotation") * std::numbers::pi / 180;
        const Vector2 axis_x = {std::cos(angle), std::sin(angle)};
        for (Vector2& vertex : vertices) {
            // An isometric map projects shapes, but draws images upright. Rotation follows the projection.
            if (gid_ == 0 || !is_isometric) vertex = geometry.to_screen(vertex);
            vertex = position + axis_x * vertex.x + Vector2{-axis_x.y, axis_x.x} * vertex.y;
        }
        return vertices;
    }

private:
    /// The instance if it overrides the field, and otherwise its template.
    const Element& get_owner(const char* key) const { return instance_.has_field(key) ? instance_ : template_; }

    const Element& get_shape_owner() const {
        for (const char* shape : {"polygon", "polyline", "ellipse", "capsule", "point", "text"}) {
            if (instance_.has_field(shape)) return instance_;
        }
        return template_;
    }

    std::uint32_t resolve_gid(Tilesets& tilesets) const {
        const auto number = static_cast<std::int64_t>(get_owner("gid").get_number("gid", 0, UINT32_MAX));
        const std::uint32_t gid = without_tiled_flags(static_cast<std::uint32_t>(number));
        return gid == 0 || instance_.has_field("gid")
                   ? gid
                   : tilesets.convert_template_gid(instance_.get_string("template"), gid);
    }

    Vector2 get_image_size() const {
        return {
            definition_.tile.get_number(
                "width", definition_.tile.get_number("imagewidth", definition_.tileset.get_number("tilewidth"))),
            definition_.tile.get_number(
                "height", definition_.tile.get_number("imageheight", definition_.tileset.get_number("tileheight")))};
    }

    /// A tile object with no size has that of its image.
    Vector2 get_size() const {
        const Vector2 size = {get_owner("width").get_number("width"), get_owner("height").get_number("height")};
        return {size.x != 0 ? size.x : get_image_size().x, size.y != 0 ? size.y : get_image_size().y};
    }

    std::vector<Vector2> compute_image_outline(bool is_isometric) const {
        const std::size_t choice = definition_.tileset.get_choice(
            "objectalignment", {"unspecified", "topleft", "top", "topright", "left", "center", "right", "bottomleft",
                                "bottom", "bottomright"});
        const std::size_t anchor = choice != 0 ? choice - 1 : is_isometric ? 7 : 6;  // Row-major in a 3 by 3 table.
        const std::size_t anchor_row = anchor / 3;
        const Vector2 size = get_size();
        const Vector2 image_size = get_image_size();
        const Element offset = definition_.tileset.get_child("tileoffset");
        const Vector2 corner = {
            size.x * (offset.get_number("x") / max_value(image_size.x, 1.0) - 0.5 * static_cast<double>(anchor % 3)),
            size.y * (offset.get_number("y") / max_value(image_size.y, 1.0) - 0.5 * static_cast<double>(anchor_row))};
        return {corner, corner + Vector2{size.x, 0}, corner + size, corner + Vector2{0, size.y}};
    }

    std::vector<Vector2> compute_shape_outline() const {
        const Element& shape = get_shape_owner();
        std::vector<Vector2> vertices;
        if (shape.has_field("polygon") || shape.has_field("polyline")) {
            for (const Element& point : shape.get_children(shape.has_field("polygon") ? "polygon" : "polyline")) {
                vertices.push_back({point.get_number("x"), point.get_number("y")});
            }
            return vertices;
        }
        const Vector2 size = get_size();
        if (shape.get_flag("point") || shape.has_field("text") || (size.x == 0 && size.y == 0)) return {};
        if (is_line()) return {{0, 0}, size};
        if (!shape.get_flag("ellipse") && !shape.get_flag("capsule")) return {{0, 0}, {size.x, 0}, size, {0, size.y}};

        // Both are rectangles with rounded corners.
        const Vector2 half = {std::fabs(size.x) / 2, std::fabs(size.y) / 2};
        const Vector2 radius = shape.get_flag("ellipse") ? half : Vector2{1, 1} * min_value(half.x, half.y);
        constexpr int arc_segment_count = 32;
        for (int quadrant = 0; quadrant < 4; ++quadrant) {
            const Vector2 center = size * 0.5 + Vector2{(half.x - radius.x) * (quadrant == 0 || quadrant == 3 ? 1 : -1),
                                                        (half.y - radius.y) * (quadrant < 2 ? 1 : -1)};
            for (int i = 0; i <= arc_segment_count; ++i) {
                const double angle = (quadrant + 1.0 * i / arc_segment_count) * std::numbers::pi / 2;
                vertices.push_back(center + Vector2{radius.x * std::cos(angle), radius.y * std::sin(angle)});
            }
        }
        return vertices;
    }

    Element instance_;
    Element template_;
    std::uint32_t gid_;
    TileDefinition definition_;
};

}  // namespace gridwend::detail::io
