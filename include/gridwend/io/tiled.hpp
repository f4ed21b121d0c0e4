// Reads the maps of the Tiled editor, in TMX or JSON. Needs pugixml, nlohmann_json, zlib and zstd.
#pragma once

#include <filesystem>
#include <memory_resource>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "../cell.hpp"
#include "../grid.hpp"
#include "editors/document.hpp"
#include "editors/tiled_map.hpp"
#include "editors/tiled_reader.hpp"
#include "editors/tmx_document.hpp"
#include "file.hpp"
#include "result.hpp"
#include "tile_legend.hpp"

namespace gridwend {

/// Reads several layers, each with its own legend, and blends them in order.
inline ReadResult<TiledMap> read_tiled_map(const std::filesystem::path& file_path, ListView<TiledLayer> layers,
                                           std::pmr::memory_resource* memory = nullptr) {
    using namespace detail::io;
    Diagnostics diagnostics(to_utf8(file_path));
    const Json document = take_document(load_document(file_path, parse_tiled_document), diagnostics);
    return TiledReader(document, file_path.parent_path(), diagnostics).read_map(layers, memory);
}

/// Reads a tile layer, an object layer or a group. `layer` is a name, a path such as "Floor1/Walls", or "/" for
/// all layers. A map with one tile layer needs no name.
inline ReadResult<TiledMap> read_tiled_map(const std::filesystem::path& file_path, const TileLegend& legend,
                                           std::string_view layer = {}, std::pmr::memory_resource* memory = nullptr) {
    return read_tiled_map(file_path, {TiledLayer{std::string(layer), legend}}, memory);
}

/// Reads a layer from a map's text. Rejects a map for which a Grid alone would be misleading: a hexagonal or
/// staggered one, or an infinite one whose origin is not (0, 0).
inline ReadResult<Grid> read_tmx(std::string_view text, const TileLegend& legend, std::string_view layer = {},
                                 std::pmr::memory_resource* memory = nullptr) {
    using namespace detail::io;
    Diagnostics diagnostics("");
    const Json document = take_document(parse_tiled_document(text), diagnostics);
    ReadResult<TiledMap> map =
        TiledReader(document, std::nullopt, diagnostics).read_map({TiledLayer{std::string(layer), legend}}, memory);
    if (!map) return map.error();
    if (map->orientation >= TiledOrientation::staggered) {
        return ReadError{0, 0,
                         std::string("the map is ") + (map->hex_layout ? "hexagonal" : "staggered") +
                             ", not a square grid: read it with read_tiled_map"};
    }
    if (map->origin != Cell{0, 0})
        return ReadError{0, 0, "the map is infinite and its origin is not (0, 0): read it with read_tiled_map"};
    return std::move(map->grid);
}

}  // namespace gridwend
