// Decodes the PNG that Svg embeds for a large map, with zlib as the independent decoder.
#include <string>

#include <zlib.h>

#include <gridwend/io/editors/tile_data.hpp>
#include <gridwend/io/svg.hpp>

#include "support/catch.hpp"
#include "support/maps.hpp"

using namespace gridwend;
using detail::io::Bytes;

namespace {

struct DecodedPng {
    std::uint32_t width = 0;
    std::uint32_t height = 0;
    Bytes palette;
    Bytes scanlines;

    colors::Rgb get_pixel(int x, int y) const {
        const std::size_t index =
            scanlines.at(static_cast<std::size_t>(y) * (width + 1) + static_cast<std::size_t>(x) + 1);
        return {palette.at(3 * index), palette.at(3 * index + 1), palette.at(3 * index + 2)};
    }
};

DecodedPng decode_embedded_png(const std::string& svg) {
    const std::size_t begin = svg.find("base64,") + 7;
    detail::io::Diagnostics diagnostics("");
    const Bytes png = detail::io::decode_base64(svg.substr(begin, svg.find('"', begin) - begin), diagnostics);
    REQUIRE(std::string(png.begin(), png.begin() + 8) == "\x89PNG\r\n\x1A\n");
    const auto read_uint32 = [&](std::size_t offset) {
        std::uint32_t value = 0;
        for (std::size_t i = 0; i < 4; ++i) value = value << 8U | png.at(offset + i);
        return value;
    };
    DecodedPng result = {read_uint32(16), read_uint32(20), {}, {}};
    std::string chunk_types;
    for (std::size_t offset = 8; offset < png.size(); offset += 12 + read_uint32(offset)) {
        const std::uint32_t size = read_uint32(offset);
        const std::uint8_t* const data = &png.at(offset + 8);
        CHECK(read_uint32(offset + 8 + size) == crc32(0, data - 4, size + 4));
        chunk_types.append(data - 4, data);
        if (chunk_types.ends_with("PLTE")) result.palette.assign(data, data + size);
        if (!chunk_types.ends_with("IDAT")) continue;
        uLongf length = (result.width + 1) * result.height;
        result.scanlines.resize(length);
        REQUIRE(uncompress(result.scanlines.data(), &length, data, size) == Z_OK);
        CHECK(length == result.scanlines.size());
    }
    CHECK(chunk_types == "IHDRPLTEtRNSIDATIEND");
    return result;
}

}  // namespace

TEST_CASE("the embedded PNG has the colour of every cell") {
    const Grid grid = support::make_map(GENERATE(support::MapKind::caves, support::MapKind::weighted), 601, 70, 1);
    const DecodedPng squares = decode_embedded_png(Svg(grid).str());
    const DecodedPng rows = decode_embedded_png(Svg(HexMap(grid, HexLayout::odd_rows)).str());
    const DecodedPng columns = decode_embedded_png(Svg(HexMap(grid, HexLayout::even_columns)).str());
    REQUIRE((squares.width == 601 && squares.height == 70));
    int mismatch_count = 0;
    for (int y = 0; y < grid.height(); ++y) {
        for (int x = 0; x < grid.width(); ++x) {
            const colors::Rgb expected = colors::terrain(grid.at({x, y}));
            for (const colors::Rgb pixel : {squares.get_pixel(x, y), rows.get_pixel(2 * x + 2 * (y % 2), y),
                                            columns.get_pixel(x, 2 * y + 2 * (1 - x % 2))}) {
                if (pixel.r != expected.r || pixel.g != expected.g || pixel.b != expected.b) ++mismatch_count;
            }
        }
    }
    CHECK(mismatch_count == 0);
}
