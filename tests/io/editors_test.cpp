// The Tiled and LDtk readers, which share a file because nlohmann_json is slow to compile.
#include <algorithm>
#include <filesystem>
#include <fstream>
#include <memory_resource>
#include <random>
#include <string>

#include <gridwend/gridwend.hpp>
#include <gridwend/io/ldtk.hpp>
#include <gridwend/io/tiled.hpp>

#include "io/read_cases.hpp"

using namespace gridwend;
using support::check_cases;
using support::format_result;

namespace {

class TemporaryDirectory {
public:
    TemporaryDirectory() = default;
    TemporaryDirectory(const TemporaryDirectory&) = delete;
    TemporaryDirectory& operator=(const TemporaryDirectory&) = delete;
    ~TemporaryDirectory() { std::filesystem::remove_all(path_); }

    std::filesystem::path write_file(const char* name, const std::string& text) const {
        std::filesystem::create_directories((path_ / name).parent_path());
        std::ofstream(path_ / name, std::ios::binary) << text;
        return path_ / name;
    }

private:
    std::filesystem::path path_ =
        std::filesystem::temp_directory_path() / ("gridwend_" + std::to_string(std::random_device()()));
};

/// A map of 10-pixel tiles.
std::string make_tmx(const std::string& content, const std::string& attributes = "width='3' height='2'") {
    return "<map tilewidth='10' tileheight='10' " + attributes + ">" + content + "</map>";
}

std::string make_layer(const std::string& csv, const std::string& attributes = "name='Walls'") {
    return "<layer " + attributes + "><data encoding='csv'>" + csv + "</data></layer>";
}

std::string make_json_map(const std::string& tiles) {
    return R"({"layers": [{"data": [)" + tiles +
           R"(], "name": "Walls", "type": "tilelayer"}], "width": 3, "height": 2})";
}

std::string make_base64_map(const std::string& compression, const std::string& data,
                            const std::string& size = "width='3' height='2'") {
    return make_tmx("<layer name='Walls'><data encoding='base64' compression='" + compression + "'>\n " + data +
                        "\n</data></layer>",
                    size);
}

TileLegend make_collision_legend() { return TileLegend::empty_is_floor(TileIds::tmx).set(5, 3); }

ReadResult<Grid> read_collision_map(const std::string& text) { return read_tmx(text, make_collision_legend()); }

TiledMap load_tmx(const std::string& text) {
    return read_tiled_map(TemporaryDirectory().write_file("a.tmx", text), make_collision_legend()).value();
}

// The tiles 0, 0, 1, 2, 5 with all flip flags, and 0.
constexpr const char* raw_tiles = "AAAAAAAAAAABAAAAAgAAAAUAAPAAAAAA";
constexpr const char* zlib_tiles = "eJxjYIAARiBmAmJWBoYPID4ABRgA+Q==";
constexpr const char* gzip_tiles = "H4sIAAAAAAACA2NggABGIGYCYlYGhg8gPgAXm0bhGAAAAA==";
constexpr const char* zstd_tiles = "KLUv/QRYwQAAAAAAAAAAAAABAAAAAgAAAAUAAPAAAAAAFbPIrg==";

}  // namespace

TEST_CASE("Tiled: every encoding gives the same grid") {
    const std::string json = R"({"type": "map", "width": 3, "height": 2, "layers": [{"type": "tilelayer", )";
    for (const std::string& text : {
             make_tmx(make_layer("\r\n0,0,1,\r\n2,4026531845,0\r\n")),
             "\xEF\xBB\xBF<!-- <layer> -->" + make_tmx(make_layer("0,0,1,<!-- comment -->2,5,0")),
             make_tmx("<layer><data><tile/><tile/><tile gid='1'/><tile gid='2'/><tile gid='5'/><tile/></data></layer>"),
             make_base64_map("", raw_tiles),
             make_base64_map("zlib", zlib_tiles),
             make_base64_map("gzip", gzip_tiles),
             make_base64_map("zstd", zstd_tiles),
             json + R"("data": [0, 0, 1, 2, 4026531845, 0]}]})",
             json + R"("encoding": "base64", "compression": "zlib", "data": ")" + zlib_tiles + "\"}]}",
         }) {
        check_cases(read_collision_map, {{text, "..#/#3./"}});
    }
}

TEST_CASE("Tiled: invalid data is reported with its layer, before the grid is allocated") {
    const auto read = [](const std::string& text) {
        return read_tmx(text, make_collision_legend(), "", std::pmr::null_memory_resource());
    };
    const std::string walls = "0:0 layer 'Walls': ";
    check_cases(
        read,
        {
            {make_tmx(make_layer("0,0")), walls + "the data holds 2 tiles, but 6 are declared"},
            {make_tmx(make_layer("0,-1")), walls + "'-1' is not an unsigned 32-bit tile id"},
            {make_json_map("0, 0, 1.5, 0, 0, 0"), walls + "tile 3 of 'data' is not an unsigned 32-bit tile id"},
            {make_json_map("0, [0, {}], 0, 0, 0"), walls + "tile 2 of 'data' is not"},
            {make_json_map("0, 0, 0, 0, 0, 0, null"), walls + "tile 7 of 'data' is not"},
            {make_json_map("4294967296"), walls + "tile 1 of 'data' is not"},
            {make_json_map("0, 1.0"), walls + "the data holds 2 tiles, but 6 are declared"},
            {make_tmx("<layer name='Walls'><data><tile/><tile gid='-1'/></data></layer>"),
             walls + "tile 2 of 'data' is not"},
            {make_base64_map("", "AA!A"), walls + "the base64 data holds '!'"},
            {make_base64_map("lzma", "AAAA"), walls + "'compression' is 'lzma', but must be one of"},
            {make_base64_map("zlib", std::string(zlib_tiles, 12)),
             walls + "cannot decompress the data: it is truncated"},
            {make_base64_map("zstd", std::string(zstd_tiles, 20)),
             walls + "cannot decompress the data: it is truncated"},
            {make_base64_map("zstd", raw_tiles), walls + "cannot decompress"},
            {make_base64_map("gzip", gzip_tiles, "width='2' height='1'"),
             walls + "the data holds more than the 2 tiles"},
            {make_base64_map("zstd", zstd_tiles, "width='2' height='1'"),
             walls + "the data holds more than the 2 tiles"},
            {make_base64_map("zlib", zlib_tiles, "width='16384' height='16384'"), walls + "the data holds 6 tiles"},
            {make_tmx(make_layer("0"), "width='40000' height='1'"), "0:0 a map of 40000 by 1 is too large"},
            {make_tmx(make_layer("0"), "width='wide' height='1'"), "0:0 'width' is 'wide', but must be a number"},
            {make_tmx(make_layer("0"), "orientation='polar'"), "0:0 'orientation' is 'polar'"},
            {"<tileset/>", "0:0 this is a 'tileset' document"},
            {"<map>\n<layer></map>", "2:10 invalid XML"},
            {"{\n\"width\": x}", "2:10 invalid JSON"},
        });
    std::string nested;
    for (int i = 0; i < 20000; ++i) nested += "<group>";
    for (int i = 0; i < 20000; ++i) nested += "</group>";
    check_cases(read, {{make_tmx(nested), "0:0 a group exceeds 64 levels"}});
    CHECK_THROWS_AS(read_tmx(make_tmx(""), TileLegend(TileIds::tiled_export)), std::invalid_argument);
    CHECK(read_tiled_map("missing.tmx", TileLegend()).error().message.starts_with("missing.tmx: cannot read"));
}

TEST_CASE("Tiled: layers are selected by name, path or position, and shifted by their offsets") {
    const std::string text = make_tmx(
        "<group name='A'>" + make_layer("1,0,0,0,0,0") + make_layer("0,0,0,0,0,5", "name='Bob&apos;s'") +
        "</group><group name='B' offsetx='14'>" + make_layer("1,0,1,0,0,0", "name='Walls' offsety='6'") + "</group>");
    check_cases(
        [&](const std::string& layer) { return read_tmx(text, make_collision_legend(), layer); },
        {{"A/Walls", "#../.../"},
         {"Bob's", ".../..3/"},
         {"A", "#../..3/"},
         {"B/Walls", ".../.#./"},
         {"#5", ".../.#./"},
         {"/", "#../.#3/"},
         {"Walls", "0:0 there is more than one layer named 'Walls': pass one of 'A/Walls' (#2), 'B/Walls' (#5)"},
         {"", "0:0 there is more than one layer: pass one of"},
         {"walls", "0:0 there is no layer named 'walls': pass one of 'A' (#1), "}});
}

TEST_CASE("Tiled: several layers blend") {
    const TemporaryDirectory directory;
    const auto file_path =
        directory.write_file("a.tmx", make_tmx(make_layer("1,0,0,1,5,5", "name='Ground'") + make_layer("0,0,0,1,0,0") +
                                               make_layer("0,1,0,0,1,0", "name='Roads'")));
    const TiledLayer ground = {"Ground", TileLegend::empty_is_wall().set(5, 3)};
    CHECK(format_result(read_tiled_map(file_path, {ground, {"Walls", TileLegend::empty_is_floor()}})) == ".##/#33/");
    CHECK(format_result(read_tiled_map(file_path, {ground, {"Roads", TileLegend().set(1, 2)}})) == ".##/.33/");
    CHECK(format_result(read_tiled_map(
              file_path, {ground, {"Roads", TileLegend::empty_is_wall(), LayerBlend::replace}})) == "..#/..3/");
    CHECK(read_tiled_map(file_path, TileLegend().set(1, 1), "Walls")
              .error()
              .message.contains("a.tmx: layer 'Walls': there are empty cells"));
}

TEST_CASE("Tiled: an infinite map spans the chunks of all layers") {
    const std::string text = make_tmx(
        make_layer(
            "<chunk x='-2' y='-1' width='2' height='1'>1,0</chunk><chunk x='1' y='0' width='1' height='1'>5</chunk>") +
            make_layer("<chunk x='2' y='0' width='1' height='1'>1</chunk>", "") + make_layer("", "name='Empty'"),
        "width='30' height='20' infinite='1'");
    const TemporaryDirectory directory;
    const TiledMap map = read_tiled_map(directory.write_file("a.tmx", text), make_collision_legend(), "Walls").value();
    CHECK(format_result(map.grid) == "#..../...3./");
    CHECK(map.origin == Cell{-2, -1});
    CHECK(map.to_cell({1, 0}) == Cell{3, 1});
    CHECK(map.tile_width == 10);
    CHECK(format_result(read_tiled_map(directory.write_file("a.tmx", text), make_collision_legend(), "Empty")) ==
          "...../...../");
    CHECK(read_tmx(text, make_collision_legend(), "Walls").error().message.contains("read_tiled_map"));
}

TEST_CASE("Tiled: hexagonal and staggered maps have their true adjacency") {
    const bool is_hexagonal = GENERATE(true, false);
    const bool in_rows = GENERATE(true, false);
    const int parity = GENERATE(0, 1);
    const int first = GENERATE(0, -3);
    const std::string corner = std::to_string(first);
    const std::string text = make_tmx(
        make_layer("<chunk x='" + corner + "' y='" + corner + "' width='4' height='3'>0,0,0,0,0,0,0,0,0,0,0,0</chunk>"),
        std::string("infinite='1' orientation='") + (is_hexagonal ? "hexagonal" : "staggered") + "' staggeraxis='" +
            (in_rows ? "y" : "x") + "' staggerindex='" + (parity == 1 ? "even" : "odd") + "'");
    CHECK(read_collision_map(text).error().message.contains("not a square grid"));
    const TiledMap map = load_tmx(text);
    CHECK(map.hex_layout.has_value() == is_hexagonal);

    // A tile's position in half tiles along its line, and its line.
    const auto get_position = [&](Cell tile) {
        const Cell along = in_rows ? tile : Cell{tile.y, tile.x};
        return Cell{2 * along.x + ((along.y + parity) & 1), along.y};
    };
    Pathfinder finder;
    Path path;
    for (int i = 0; i < 12 * 12; ++i) {
        const Cell a = {first + i % 4, first + i / 4 % 3};
        const Cell b = {first + i / 12 % 4, first + i / 48};
        const int dx = std::abs(get_position(a).x - get_position(b).x);
        const int dy = std::abs(get_position(a).y - get_position(b).y);
        map.visit([&](const auto& space) { finder.find(space, map.to_cell(a), map.to_cell(b), path); });
        CHECK((path.cost() == 1) == ((dx == 1 && dy == 1) || (is_hexagonal && dx == 2 && dy == 0)));
        CHECK(map.to_tile(map.to_cell(a)) == a);
    }
    CHECK(std::ranges::count(format_result(map.grid), '.') == 12);
}

TEST_CASE("Tiled: terrain from properties, classes and colliders, in external tilesets of either format") {
    const TemporaryDirectory directory;
    directory.write_file("sets/a.tsx", R"(<tileset><tile id="0" type="mud"/><tile id="1" class="mud"><properties>
        <property name="solid" type="bool" value="true"/></properties></tile>
        <tile id="2"><objectgroup><object width="1" height="1"/></objectgroup></tile></tileset>)");
    directory.write_file("sets/b.tsj", R"({"type": "tileset", "tiles": [
        {"id": 0, "properties": [{"name": "cost", "value": 7}]}, {"id": 1, "properties": [{"name": "solid", "value": true}]},
        {"id": 2, "properties": [{"name": "cost", "value": 1.5}]}]})");
    const TileLegend legend = TileLegend()
                                  .set_others(1)
                                  .set_named("mud", 4)
                                  .set_property("solid", "true", wall)
                                  .set_terrain_property("cost")
                                  .set_colliders(9);
    const auto read = [&](const std::string& csv) {
        return read_tiled_map(
            directory.write_file("a.tmx",
                                 make_tmx("<tileset firstgid='1' source='sets/a.tsx'/><tileset firstgid='11' "
                                          "source='sets/b.tsj'/><tileset firstgid='21' source='missing.tsx'/>" +
                                          make_layer(csv))),
            legend);
    };
    CHECK(format_result(read("1,2,3,4,11,12")) == "4#9/.7#/");
    CHECK(read("13,0,0,0,0,0").error().message.contains("the property 'cost' is '1.5'"));
    CHECK(read("21,0,0,0,0,0").error().message.contains("missing.tsx: cannot read"));
    CHECK(format_result(read_tmx(make_tmx(make_layer("7,0,0,0,0,0")), TileLegend().set_empty(1))) ==
          "0:0 layer 'Walls': tile 7 is not in the legend");
}

TEST_CASE("Tiled: shapes cover the cells that they overlap") {
    const TemporaryDirectory directory;
    directory.write_file("t/a.tsx", "<tileset tilewidth='10' tileheight='20'><tile id='1' type='mud'/></tileset>");
    directory.write_file(
        "t/a.tx",
        "<template><tileset firstgid='1' source='a.tsx'/><object gid='2' width='20' height='10'/></template>");
    const auto read = [&](const std::string& objects, const std::string& attributes = "", ShapeCoverage coverage = {}) {
        const std::string text =
            make_tmx("<tileset firstgid='7' source='t/a.tsx'/><objectgroup>" + objects + "</objectgroup>",
                     "width='4' height='3' " + attributes);
        return read_tiled_map(directory.write_file("a.tmx", text),
                              {{"", TileLegend::empty_is_floor().set_named("mud", 4), {}, coverage}});
    };
    check_cases(read, {
                          {"<object x='10' y='10' width='20' height='10'/>", "..../.##./..../"},
                          {"<object x='11' y='-50' width='1' height='500' type='mud'/>", ".4../.4../.4../"},
                          {"<object x='20' y='0' width='30' height='10' rotation='90'/>", ".#../.#../.#../"},
                          {"<object x='-24' y='-24' width='48' height='48'><ellipse/></object>", "###./###./##../"},
                          {"<object x='-24' y='-24' width='48' height='48'><capsule/></object>", "###./###./##../"},
                          {"<object><polygon points='0,0 30,0 0,30'/></object>", "###./##../#.../"},
                          {"<object><polyline points='0,10 20,10'/></object>", "..../##../..../"},
                          {"<object x='5' y='5'><point/></object><object width='20' height='20'><text/></object>",
                           "..../..../..../"},
                          {"<object x='10' y='30' gid='7'/>", "..../.#../.#../"},
                          {"<object x='10' y='10' template='t/a.tx'/>", ".44./..../..../"},
                      });
    CHECK(format_result(read("<object x='8' y='8' width='14' height='14'/>", "", ShapeCoverage::center)) ==
          "..../.#../..../");
    CHECK(format_result(read("<object x='10' y='0' width='10' height='20'/>", "orientation='isometric'")) ==
          ".#../.#../..../");
    CHECK(format_result(read("<object x='10' y='0' width='10' height='20'/>", "orientation='oblique' skewx='7'")) ==
          ".#../.#../..../");
    // Hexagon (1, 1) spans x from 15 to 25 and y from 7 to 17. Its neighbours above and below end at y = 10 and 14.
    CHECK(format_result(read("<object x='15' y='10' width='10' height='4'/>",
                             "orientation='hexagonal' hexsidelength='4'")) == "..../.#../..../");
    CHECK(format_result(read("<object x='15' y='9' width='10' height='4'/>",
                             "orientation='hexagonal' hexsidelength='4'")) == ".##./.#../..../");
}

TEST_CASE("LDtk: levels, worlds, external files and value names") {
    const TemporaryDirectory directory;
    const std::string layers = R"("layerInstances": [{"__type": "Entities", "__identifier": "Items"},
        {"__type": "IntGrid", "__identifier": "Walls", "layerDefUid": 4, "__cWid": 3, "__cHei": 2, "__gridSize": 16,
         "__pxTotalOffsetX": 8, "autoLayerTiles": [{"px": [0, 16], "data": [], "__cWid": 9}],
         "intGridCsv": [0, 0, 1, 2, 3, 0]}])";
    const auto level_path = directory.write_file("levels/b.ldtkl", '{' + layers + '}');
    const auto project_path = directory.write_file("a.ldtk", R"({"defs": {"layers": [{"uid": 4,
        "intGridValuesGroups": [{"uid": 1, "identifier": "solid"}], "intGridValues": [{"value": 3, "identifier": "mud", "groupUid": 1},
        {"value": 1, "identifier": null, "groupUid": 1}, {"value": 2, "identifier": "rock", "groupUid": 0}]}]},
        "levels": [], "worlds": [{"identifier": "W", "levels": [{"identifier": "A", "worldX": 32, "worldY": -16, )" +
                                                                 layers + R"(},
        {"identifier": "B", "iid": "b-1", "layerInstances": null, "externalRelPath": "levels/b.ldtkl"},
        {"identifier": "C", "externalRelPath": "c.ldtkl"}]}]})");
    const TileLegend legend =
        TileLegend().set_empty(1).set_named("mud", 3).set_named("solid", wall).set_named("rock", wall);
    for (const char* level : {"A", "W/A", "B", "b-1"})
        CHECK(format_result(read_ldtk_level(project_path, legend, level)) == "..#/#3./");
    CHECK(format_result(read_ldtk_level(level_path, TileLegend::empty_is_floor())) == "..#/##./");
    const LdtkLevel level = read_ldtk_level(project_path, legend, "A", "Walls").value();
    CHECK((level.cell_size == 16 && level.world_x == 40 && level.world_y == -16));

    const auto get_message = [&](const TileLegend& tiles, const char* level_name, const char* layer) {
        return read_ldtk_level(project_path, tiles, level_name, layer).error().message;
    };
    CHECK(
        get_message(legend, "", "").ends_with("a.ldtk: there is more than one level: pass one of 'W/A', 'W/B', 'W/C'"));
    CHECK(get_message(legend, "A", "Items")
              .ends_with("level 'A': there is no IntGrid layer named 'Items': pass one of 'Walls'"));
    CHECK(get_message(legend, "C", "").contains("c.ldtkl: cannot read"));
    CHECK(get_message(TileLegend().set({0, 1}, 1), "A", "")
              .ends_with("level 'A', layer 'Walls': value 2 ('rock') is not in the legend"));
    CHECK(read_ldtk_level(level_path, legend).error().message.contains("pass the .ldtk file"));
    // The values are never reached, or their syntax would be the error.
    const auto oversized_path =
        directory.write_file("d.ldtkl", R"({"__cWid": 16385, "__cHei": 16384, "intGridCsv": [?)");
    CHECK(read_ldtk_level(oversized_path, legend).error().message.contains("a map of 16385 by 16384 is too large"));
}
