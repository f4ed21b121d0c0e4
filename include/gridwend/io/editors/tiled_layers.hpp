// The layers of a Tiled map: their paths through groups, their offsets, their chunks, and selection by name.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <format>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "../../cell.hpp"
#include "document.hpp"
#include "tile_geometry.hpp"
#include "tmx_document.hpp"

namespace gridwend::detail::io {

enum class LayerKind : std::uint8_t { tiles, objects, group };

struct LayerEntry {
    Element element;
    LayerKind kind;
    std::string path;  ///< Such as "Floor1/Walls".
    Vector2 offset;    ///< In screen pixels, including the offsets of its groups.
    std::size_t subtree_size = 1;
};

/// A rectangle of tile data: a chunk of an infinite map, or a whole layer of a finite one.
struct TileChunk {
    Element element;
    Area area;
};

class LayerTree {
public:
    LayerTree(const Element& map, Diagnostics& diagnostics) : map_(map), diagnostics_(&diagnostics) {
        add_layers(map, "", {}, 0);
    }

    /// All layers, in pre-order.
    std::span<const LayerEntry> get_layers() const { return layers_; }

    /// The layer that `name` selects, followed by its descendants if it is a group. Empty after an error.
    std::span<const LayerEntry> select_layers(std::string_view name) const {
        if (name == "/") return layers_;
        std::vector<std::string> labels;
        bool has_tile_layer = false;
        bool is_path = false;
        for (const LayerEntry& layer : layers_) {
            labels.push_back(std::format("{} (#{})", quote(layer.path), labels.size() + 1));
            has_tile_layer = has_tile_layer || layer.kind == LayerKind::tiles;
            is_path = is_path || layer.path == name;
        }
        const auto matches = [&](std::size_t i) {
            if (name.empty()) return layers_[i].kind == (has_tile_layer ? LayerKind::tiles : LayerKind::objects);
            if (is_path) return layers_[i].path == name;
            return layers_[i].element.get_string("name") == name || name == std::format("#{}", i + 1);
        };
        const auto index = select_one("layer", name, labels, matches, *diagnostics_);
        return index ? get_layers().subspan(*index, layers_[*index].subtree_size) : std::span<const LayerEntry>();
    }

    /// The chunks of a tile layer. Their sizes, and the sum of those, are within the limits of a Grid.
    std::vector<TileChunk> get_chunks(const LayerEntry& layer) const {
        const bool is_chunked = layer.element.has_field("chunks");
        // An empty layer of an infinite map has a <data> element with no content.
        const Json* const data = layer.element.find_field("data");
        const bool is_empty =
            data == nullptr || (data->is_string() && has_only(layer.element.get_string("data"), " \t\r\n"));
        if (!is_chunked && is_empty && map_.get_flag("infinite")) return {};

        std::vector<TileChunk> chunks;
        std::int64_t tile_count = 0;
        for (const Element& chunk : is_chunked ? layer.element.get_children("chunks") : std::vector{layer.element}) {
            const Area area = {chunk.get_integer("x"), chunk.get_integer("y"),
                               chunk.get_integer("width", map_.get_integer("width")),
                               chunk.get_integer("height", map_.get_integer("height"))};
            if (!diagnostics_->check_size(area.width, area.height)) return {};
            tile_count += std::int64_t{area.width} * area.height;
            chunks.push_back({chunk, area});
        }
        if (tile_count <= Grid::cell_limit) return chunks;
        diagnostics_->report(
            std::format("the chunks hold {} tiles, but the limit is {}", tile_count, Grid::cell_limit));
        return {};
    }

private:
    void add_layers(const Element& group, const std::string& prefix, Vector2 offset, int depth) {
        // Every path repeats its prefix, so without a limit their total size would be quadratic.
        constexpr std::size_t max_prefix_length = 1024;
        if (depth > max_group_depth || prefix.size() > max_prefix_length) {
            diagnostics_->report(std::format("a group exceeds {} levels of nesting or a path of {} bytes",
                                             max_group_depth, max_prefix_length));
            return;
        }
        for (const Element& layer : group.get_children("layers")) {
            const std::string_view type = layer.get_string("type");
            if (type != "tilelayer" && type != "objectgroup" && type != "group") continue;
            const LayerKind kind = type == "tilelayer" ? LayerKind::tiles
                                   : type == "group"   ? LayerKind::group
                                                       : LayerKind::objects;
            const std::string path = prefix + std::string(layer.get_string("name"));
            const Vector2 total_offset = offset + Vector2{layer.get_number("offsetx"), layer.get_number("offsety")};
            const std::size_t index = layers_.size();
            layers_.push_back({layer, kind, path, total_offset});
            if (kind == LayerKind::group) add_layers(layer, path + '/', total_offset, depth + 1);
            layers_[index].subtree_size = layers_.size() - index;
        }
    }

    Element map_;
    Diagnostics* diagnostics_;
    std::vector<LayerEntry> layers_;
};

}  // namespace gridwend::detail::io
