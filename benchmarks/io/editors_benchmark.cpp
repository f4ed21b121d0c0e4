// The Tiled reader on each kind of tile data, and the LDtk reader. An item is a cell.
#include <filesystem>
#include <format>
#include <fstream>

#include <gridwend/io/detail/png.hpp>
#include <gridwend/io/ldtk.hpp>
#include <gridwend/io/tiled.hpp>

#include "support/harness.hpp"

namespace bench {
using namespace gridwend;

namespace {

std::string format_gids(const Grid& grid, std::string_view floor_gid, std::string_view wall_gid) {
    std::string text;
    for (int y = 0; y < grid.height(); ++y) {
        for (int x = 0; x < grid.width(); ++x) text += grid.at({x, y}) == wall ? wall_gid : floor_gid;
    }
    return text;
}

std::string format_gid_list(const Grid& grid) {
    std::string text = format_gids(grid, "0,", "1,");
    text.pop_back();
    return text;
}

void time_tmx(State& state, const Grid& grid, const char* attributes, const std::string& data) {
    const std::string text = std::format(R"(<map width="{}" height="{}"><layer><data {}>{}</data></layer></map>)",
                                         grid.width(), grid.height(), attributes, data);
    while (state.KeepRunning()) benchmark::DoNotOptimize(read_tmx(text, TileLegend::empty_is_floor()).value());
    state.SetItemsProcessed(state.iterations() * grid.width() * grid.height());
}

void time_tmx_csv(State& state, const Scene& scene) {
    time_tmx(state, scene.grid, "encoding='csv'", format_gid_list(scene.grid));
}

void time_tmx_zlib(State& state, const Scene& scene) {
    const std::string bytes = format_gids(scene.grid, {"\0\0\0\0", 4}, {"\1\0\0\0", 4});
    const std::string compressed = detail::io::compress_zlib(bytes, 4 * static_cast<std::size_t>(scene.grid.width()));
    time_tmx(state, scene.grid, "encoding='base64' compression='zlib'", detail::io::encode_base64(compressed));
}

void time_ldtk(State& state, const Scene& scene) {
    const Grid& grid = scene.grid;
    const std::filesystem::path file_path = "editors_benchmark.ldtkl";
    std::ofstream(file_path) << R"({"layerInstances": [{"__type": "IntGrid", "__cWid": )" << grid.width()
                             << R"(, "__cHei": )" << grid.height() << R"(, "intGridCsv": [)" << format_gid_list(grid)
                             << "]}]}";
    while (state.KeepRunning())
        benchmark::DoNotOptimize(read_ldtk_level(file_path, TileLegend::empty_is_floor()).value());
    state.SetItemsProcessed(state.iterations() * grid.width() * grid.height());
    std::filesystem::remove(file_path);
}

void add_editor_formats(const std::vector<SceneSource>& maps) {
    add_benchmark("editor_formats", maps.front(), "tmx_csv", time_tmx_csv);
    add_benchmark("editor_formats", maps.front(), "tmx_zlib", time_tmx_zlib);
    add_benchmark("editor_formats", maps.front(), "ldtk", time_ldtk);
}

const Registration editor_formats_registration(add_editor_formats, {1024});

}  // namespace
}  // namespace bench
