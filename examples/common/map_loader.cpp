// The only source of the examples that includes the editor formats, which are slow to compile.
#include "map_loader.hpp"

#include <algorithm>
#include <array>
#include <cctype>

#include <gridwend/io/ldtk.hpp>
#include <gridwend/io/moving_ai.hpp>
#include <gridwend/io/tiled.hpp>

#include "parse.hpp"

namespace example {
using namespace gridwend;

namespace {

MapFormat get_format(const std::filesystem::path& file_path) {
    const std::string extension = get_extension(file_path);
    if (extension == ".map") return MapFormat::moving_ai;
    if (extension == ".csv" || extension == ".tsv") return MapFormat::csv;
    if (extension == ".tmx" || extension == ".tmj" || extension == ".json" || extension == ".xml")
        return MapFormat::tiled;
    return extension == ".ldtk" || extension == ".ldtkl" ? MapFormat::ldtk : MapFormat::ascii;
}

std::pair<std::string, std::uint8_t> parse_legend_entry(const std::string& entry) {
    const std::size_t equals = entry.rfind('=');
    const std::string value = equals == std::string::npos ? "" : entry.substr(equals + 1);
    const auto terrain = parse_integer<std::uint8_t>(value == "wall" ? "0" : value == "floor" ? "1" : value);
    if (!terrain || equals == 0) {
        throw std::runtime_error("in --legend, '" + entry + "' must be like 5=wall, 5=floor or 5=3, up to 255");
    }
    return {entry.substr(0, equals), *terrain};
}

Legend extend_legend(Legend legend, const MapOptions& options) {
    for (const std::string& entry : split_list(options.legend)) {
        const auto [key, terrain] = parse_legend_entry(entry);
        if (key.size() != 1) throw std::runtime_error("in --legend, '" + key + "' must be one character");
        legend.set(key, terrain);
    }
    return legend;
}

TileLegend make_tile_legend(const MapOptions& options, TileIds ids) {
    const std::vector<std::string> entries =
        split_list(options.legend.empty() ? options.fallback_legend : options.legend);
    if (entries.empty())
        throw std::runtime_error("say which tiles are walls, as in --legend empty=floor,others=wall: see --help");
    TileLegend legend = std::ranges::contains(entries, "costs") ? TileLegend::costs(ids) : TileLegend(ids);
    for (const std::string& entry : entries) {
        if (entry == "costs") continue;
        if (entry.ends_with(":*")) {
            legend.set_terrain_property(entry.substr(0, entry.size() - 2));
            continue;
        }
        const auto [key, terrain] = parse_legend_entry(entry);
        if (const std::optional<std::int64_t> id = parse_integer<std::int64_t>(key)) {
            legend.set(*id, terrain);
        } else if (key == "empty") {
            legend.set_empty(terrain);
        } else if (key == "others") {
            legend.set_others(terrain);
        } else if (key == "colliders") {
            legend.set_colliders(terrain);
        } else {
            legend.set_named(key == "blank" ? "" : key, terrain);
            if (const std::size_t colon = key.find(':'); colon != std::string::npos)
                legend.set_property(key.substr(0, colon), key.substr(colon + 1), terrain);
        }
    }
    return legend;
}

LoadedMap to_loaded_map(Grid grid) {
    LoadedMap map;
    map.grid = std::move(grid);
    return map;
}

LoadedMap read_map(const std::filesystem::path& file_path, const MapOptions& options) {
    const MapFormat format = options.format.value_or(get_format(file_path));
    if (options.layers.size() > (format == MapFormat::tiled ? SIZE_MAX : format == MapFormat::ldtk ? 1U : 0U)) {
        throw std::runtime_error("--layer is for Tiled maps, or once for an LDtk project");
    }
    if (!options.level.empty() && format != MapFormat::ldtk) throw std::runtime_error("--level is for LDtk projects");
    const std::vector<std::string> layer_names = options.layers.empty() ? std::vector<std::string>(1) : options.layers;
    const auto read_text = [&] { return get_value(read_file(file_path), file_path); };
    switch (format) {
        case MapFormat::tiled: {
            std::vector<TiledLayer> layers;
            layers.reserve(layer_names.size());
            for (const std::string& name : layer_names)
                layers.push_back({name, make_tile_legend(options, TileIds::tmx)});
            return {get_value(read_tiled_map(file_path, layers), file_path)};
        }
        case MapFormat::ldtk:
            return to_loaded_map(get_value(read_ldtk_level(file_path, make_tile_legend(options, TileIds::plain),
                                                           options.level, layer_names[0]),
                                           file_path)
                                     .grid);
        case MapFormat::csv:
            return to_loaded_map(get_value(
                read_csv(read_text(), make_tile_legend(options, options.ids), options.csv_format), file_path));
        case MapFormat::moving_ai:
            return to_loaded_map(
                get_value(read_moving_ai_map(read_text(), extend_legend(Legend::moving_ai(), options)), file_path));
        case MapFormat::ascii: break;
    }
    AsciiMap ascii =
        get_value(read_ascii(read_text(), extend_legend(Legend::standard(), options), options.ascii_format), file_path);
    return {to_loaded_map(std::move(ascii.grid)), ascii.start, ascii.goal};
}

}  // namespace

std::string get_extension(const std::filesystem::path& file_path) {
    std::string extension = file_path.extension().string();
    for (char& c : extension) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
    return extension;
}

LoadedMap load_map(const std::filesystem::path& file_path, const MapOptions& options) {
    // The readers' messages name C++ arguments, so the matching options are appended.
    constexpr auto hints = std::to_array<std::pair<const char*, const char*>>({
        {"header_line_count", "--header-lines COUNT"},
        {"has_header", "--header or --no-header"},
        {"has_index", "--index or --no-index"},
        {"has_digit_rows", "--digit-rows or --no-digit-rows"},
        {"set_named(\"\"", "blank=floor in --legend"},
        {"set_empty", "empty=floor in --legend"},
        {"TileIds::tiled_export", "--ids tiled_export"},
        {"more than one layer", "--layer NAME"},
        {"more than one IntGrid layer", "--layer NAME"},
        {"more than one level", "--level NAME"},
    });
    try {
        return read_map(file_path, options);
    } catch (const std::runtime_error& error) {
        std::string message = error.what();
        for (const auto& [argument, option] : hints) {
            if (message.contains(argument)) message += std::string(" [option: ") + option + ']';
        }
        throw std::runtime_error(message);
    }
}

}  // namespace example
