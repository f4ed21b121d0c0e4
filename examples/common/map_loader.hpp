// Loads a map in any format that gridwend reads, for `route` and the playground.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include <gridwend/io/ascii.hpp>
#include <gridwend/io/csv.hpp>
#include <gridwend/io/editors/tiled_map.hpp>

namespace example {

enum class MapFormat : std::uint8_t { ascii, moving_ai, csv, tiled, ldtk };

struct MapOptions {
    std::optional<MapFormat> format;  ///< By default, that of the file's extension.
    std::string legend;               ///< Such as "empty=floor,others=wall".
    std::string fallback_legend;      ///< For a format of tiles, if `legend` is empty.
    gridwend::TileIds ids = gridwend::TileIds::plain;
    std::vector<std::string> layers;
    std::string level;
    gridwend::AsciiFormat ascii_format;
    gridwend::CsvFormat csv_format;
};

/// A map of any format. TiledMap is the most general result: the other formats leave its geometry at the defaults.
struct LoadedMap : gridwend::TiledMap {
    std::optional<gridwend::Cell> start = std::nullopt;  ///< Only an ASCII map has markers.
    std::optional<gridwend::Cell> goal = std::nullopt;
};

/// The extension in lower case, such as ".tmx".
std::string get_extension(const std::filesystem::path& file_path);

/// Throws std::runtime_error if the file or the options are invalid.
LoadedMap load_map(const std::filesystem::path& file_path, const MapOptions& options);

/// The value, or an exception that names the file, the line and the column.
template <class T>
T get_value(gridwend::ReadResult<T> result, const std::filesystem::path& file_path) {
    if (result) return *std::move(result);
    const bool names_file = result.error().message.starts_with(file_path.string());
    throw std::runtime_error((names_file ? "" : file_path.string() + ": ") + to_string(result.error()));
}

}  // namespace example
