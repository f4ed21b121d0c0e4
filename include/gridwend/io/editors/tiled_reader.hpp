// Builds a TiledMap from a parsed document: computes the bounds, rasterizes the selected layers and blends them.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <format>
#include <memory_resource>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "../../support/errors.hpp"
#include "../detail/terrain_cache.hpp"
#include "document.hpp"
#include "rasterizer.hpp"
#include "tile_data.hpp"
#include "tile_geometry.hpp"
#include "tiled_layers.hpp"
#include "tiled_map.hpp"
#include "tiled_object.hpp"
#include "tilesets.hpp"

namespace gridwend::detail::io {

class TiledReader {
public:
    TiledReader(const Json& document, std::optional<std::filesystem::path> directory, Diagnostics& diagnostics)
        : diagnostics_(&diagnostics),
          map_(&document, diagnostics),
          geometry_(read_geometry(map_)),
          layers_(map_, diagnostics),
          tilesets_(map_, std::move(directory), diagnostics) {}

    ReadResult<TiledMap> read_map(ListView<TiledLayer> selections, std::pmr::memory_resource* memory) {
        if (selections.empty()) raise_invalid_argument("gridwend: layers is empty, but must name at least one layer");
        for (const TiledLayer& selection : selections) require_zero_as_empty(selection.legend);
        if (map_.get_string("type", "map") != "map")
            diagnostics_->report("this is a " + quote(map_.get_string("type")) + " document, not a Tiled map");
        if (map_.has_field("jsonVersion"))
            diagnostics_->report("this is an LDtk project: read it with read_ldtk_level");
        compute_bounds();
        for (const TiledLayer& selection : selections) {
            if (!diagnostics_->has_error()) add_selection(selection);
        }
        if (diagnostics_->has_error()) return diagnostics_->get_error();
        return build_map(memory);
    }

private:
    /// A terrain's rank, in which the more restrictive is the greater: 0 for no tile, 1 to 255, then a wall.
    using Rank = std::uint16_t;
    static Rank to_rank(std::uint8_t terrain) { return terrain == wall ? Rank{256} : Rank{terrain}; }

    static TileGeometry read_geometry(const Element& map) {
        return TileGeometry({
            .orientation = static_cast<TiledOrientation>(
                map.get_choice("orientation", {"orthogonal", "isometric", "oblique", "staggered", "hexagonal"})),
            .stagger = make_hex_layout(map.get_choice("staggeraxis", {"y", "x"}) == 0,
                                       map.get_choice("staggerindex", {"odd", "even"}) == 1),
            .tile_width = map.get_integer("tilewidth"),
            .tile_height = map.get_integer("tileheight"),
            .hex_side_length = map.get_integer("hexsidelength"),
            .skew = {map.get_number("skewx"), map.get_number("skewy")},
        });
    }

    void enter_layer(const LayerEntry& layer) { diagnostics_->set_scope("layer " + quote(layer.path)); }

    bool check_tile_size() {
        if (!geometry_.is_invertible())
            diagnostics_->report("'tilewidth' and 'tileheight' must give a tile a positive area");
        return !diagnostics_->has_error();
    }

    /// A tile layer's offset, rounded to the nearest lattice vector.
    Cell get_shift(const LayerEntry& layer) {
        if ((layer.offset.x == 0 && layer.offset.y == 0) || !check_tile_size()) return {0, 0};
        const Vector2 shift = geometry_.to_lattice_vector(layer.offset);
        if (max_value(std::fabs(shift.x), std::fabs(shift.y)) <= Grid::side_limit) {
            return {static_cast<int>(std::ceil(shift.x - 0.5)), static_cast<int>(std::ceil(shift.y - 0.5))};
        }
        diagnostics_->report(std::format("the offset exceeds {} tiles", Grid::side_limit));
        return {0, 0};
    }

    Cell shift_tile(Cell tile, Cell shift) const {
        const Cell point = geometry_.to_lattice(tile);
        return geometry_.to_tile({point.x + shift.x, point.y + shift.y});
    }

    /// An infinite map spans the chunks of all its layers, so that grids read from different layers align.
    void compute_bounds() {
        bounds_ = {0, 0, map_.get_integer("width"), map_.get_integer("height")};
        const bool has_fixed_size = !map_.get_flag("infinite") && map_.has_field("width");
        BoundingBox box;
        for (const LayerEntry& layer : layers_.get_layers()) {
            if (layer.kind != LayerKind::tiles || (has_fixed_size && !layer.element.has_field("chunks"))) continue;
            enter_layer(layer);
            const Cell shift = get_shift(layer);
            for (const auto& [element, area] : layers_.get_chunks(layer)) {
                box.add_area(area, [&](Cell tile) { return shift_tile(tile, shift); });
            }
        }
        if (!box.is_empty()) bounds_ = box.get_area();
        diagnostics_->set_scope("");
        if (!diagnostics_->check_size(bounds_.width, bounds_.height)) return;
        BoundingBox lattice_box;
        lattice_box.add_area(bounds_, [&](Cell tile) { return geometry_.to_lattice(tile); });
        lattice_bounds_ = lattice_box.get_area();
        if (is_rotated()) diagnostics_->check_size(lattice_bounds_.width, lattice_bounds_.height);
    }

    bool is_rotated() const { return geometry_.get_parameters().orientation == TiledOrientation::staggered; }
    std::size_t get_tile_count() const {
        return static_cast<std::size_t>(bounds_.width) * static_cast<std::size_t>(bounds_.height);
    }

    /// The row-major index of a tile; npos outside the bounds.
    std::size_t to_index(Cell tile) const {
        const auto x = static_cast<unsigned>(tile.x - bounds_.x);
        const auto y = static_cast<unsigned>(tile.y - bounds_.y);
        const auto width = static_cast<unsigned>(bounds_.width);
        return x < width && y < static_cast<unsigned>(bounds_.height) ? std::size_t{y} * width + x : npos;
    }

    void raise_rank(Cell tile, Rank rank) {
        if (const std::size_t index = to_index(tile); index != npos) ranks_[index] = max_value(ranks_[index], rank);
    }

    void add_selection(const TiledLayer& selection) {
        diagnostics_->set_scope("");
        ranks_.clear();
        const std::span<const LayerEntry> layers = layers_.select_layers(selection.name);
        for (const LayerEntry& layer : layers) {
            enter_layer(layer);
            if (layer.kind == LayerKind::tiles) add_tile_layer(layer, selection.legend);
            if (layer.kind == LayerKind::objects) add_object_layer(layer, selection);
        }
        if (diagnostics_->has_error()) return;
        if (!layers.empty()) enter_layer(layers.front());
        ranks_.resize(get_tile_count());

        const bool is_first = blended_ranks_.empty();
        const bool replaces = selection.blend == LayerBlend::replace && !is_first;
        const std::optional<std::uint8_t> empty_terrain = selection.legend.terrain(0);
        const Rank empty_rank = empty_terrain && !replaces ? to_rank(*empty_terrain) : Rank{0};
        for (std::size_t i = 0; i < ranks_.size(); ++i) {
            Rank& rank = ranks_[i];
            if (rank == 0) rank = empty_rank;
            if (!is_first && (rank == 0 || !replaces)) rank = max_value(rank, blended_ranks_[i]);
            if (rank == 0)
                return diagnostics_->report(
                    "there are empty cells, but the legend has no terrain for them: call set_empty");
        }
        blended_ranks_.swap(ranks_);
    }

    void add_tile_layer(const LayerEntry& layer, const TileLegend& legend) {
        const Cell shift = get_shift(layer);
        const bool is_shifted = shift != Cell{0, 0};
        const bool needs_tileset = LegendRules{legend}.needs_tileset();
        const auto resolve = [&](std::int64_t number) {
            const auto gid = static_cast<std::uint32_t>(number);
            return classify_tile(legend, gid, {tilesets_.find_tile(needs_tileset ? gid : 0).tile}, *diagnostics_);
        };
        TerrainCache cache;
        for (const auto& [element, area] : layers_.get_chunks(layer)) {
            const auto tile_count = static_cast<std::size_t>(area.width) * static_cast<std::size_t>(area.height);
            Bytes storage;
            const PackedIntegers gids = decode_tile_data(layer.element, element, tile_count, storage, *diagnostics_);
            if (diagnostics_->has_error()) return;
            ranks_.resize(get_tile_count());  // Only now, so that a declared size with no data allocates nothing.
            std::size_t next = 0;
            for (int y = area.y; y < area.y + area.height; ++y) {
                for (int x = area.x; x < area.x + area.width; ++x) {
                    const std::uint32_t gid = without_tiled_flags(gids[next++]);
                    if (gid == 0) continue;
                    const std::optional<std::uint8_t> terrain = cache.find_terrain(gid, resolve);
                    if (!terrain) return;
                    raise_rank(is_shifted ? shift_tile({x, y}, shift) : Cell{x, y}, to_rank(*terrain));
                }
            }
        }
    }

    void add_object_layer(const LayerEntry& layer, const TiledLayer& selection) {
        if (!check_tile_size()) return;
        ranks_.resize(get_tile_count());
        const Rasterizer rasterizer(geometry_.get_outline(), lattice_bounds_);
        for (const Element& element : layer.element.get_children("objects")) {
            const TiledObject object(element, tilesets_);
            std::vector<Vector2> outline = object.compute_outline(geometry_);
            if (outline.empty()) continue;
            const std::optional<std::uint8_t> terrain = object.find_terrain(selection.legend, *diagnostics_);
            if (!terrain || diagnostics_->has_error()) return;
            for (Vector2& vertex : outline) vertex = geometry_.to_lattice_position(vertex + layer.offset);
            const auto cover = [&](Cell point) { raise_rank(geometry_.to_tile(point), to_rank(*terrain)); };
            if (object.is_line()) {
                rasterizer.trace_polyline(outline, cover);
            } else {
                rasterizer.fill_polygon(outline, cover);
                if (selection.coverage == ShapeCoverage::overlap) rasterizer.trace_polygon(outline, cover);
            }
        }
    }

    TiledMap build_map(std::pmr::memory_resource* memory) const {
        const TileGeometry::Parameters& parameters = geometry_.get_parameters();
        const Area area = is_rotated() ? lattice_bounds_ : bounds_;
        const auto to_tile = [&, rotates = is_rotated()](Cell cell) {
            const Cell point = {area.x + cell.x, area.y + cell.y};
            return rotates ? geometry_.to_tile(point) : point;
        };
        const auto get_terrain = [&](Cell cell) {
            const std::size_t index = to_index(to_tile(cell));
            return index == npos ? wall : static_cast<std::uint8_t>(blended_ranks_[index] % 256);
        };
        std::optional<HexLayout> hex_layout;
        if (parameters.orientation == TiledOrientation::hexagonal) {
            // An odd origin along the stagger axis exchanges odd and even lines.
            const bool in_rows = staggers_rows(parameters.stagger);
            hex_layout = make_hex_layout(
                in_rows, (((in_rows ? area.y : area.x) + get_stagger_parity(parameters.stagger)) & 1) != 0);
        }
        return {Grid::generate(area.width, area.height, get_terrain, memory),
                hex_layout,
                to_tile({0, 0}),
                parameters.tile_width,
                parameters.tile_height,
                parameters.orientation,
                parameters.stagger};
    }

    Diagnostics* diagnostics_;
    Element map_;
    TileGeometry geometry_;
    LayerTree layers_;
    Tilesets tilesets_;
    Area bounds_{};  // In tiles.
    Area lattice_bounds_{};
    std::vector<Rank> ranks_;  // Of the current selection.
    std::vector<Rank> blended_ranks_;
};

}  // namespace gridwend::detail::io
