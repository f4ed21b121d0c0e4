// Decodes the tile data of a Tiled layer or chunk: an array, CSV, or base64 with zlib, gzip or zstd compression.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <format>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <zlib.h>
#include <zstd.h>

#include "../detail/text.hpp"
#include "document.hpp"

namespace gridwend::detail::io {

constexpr bool is_whitespace(char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; }

/// Decodes RFC 4648 base64, ignoring whitespace.
inline Bytes decode_base64(std::string_view text, Diagnostics& diagnostics) {
    static constexpr auto values = [] {
        constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
        std::array<std::uint8_t, 256> table{};
        for (std::size_t i = 0; i < table.size(); ++i)
            table[i] = static_cast<std::uint8_t>(digits.find(static_cast<char>(i)));
        return table;
    }();
    text = text.substr(0, text.find_last_not_of("= \t\r\n") + 1);
    Bytes bytes(text.size() - text.size() / 4);
    std::uint8_t* output = bytes.data();
    std::uint32_t bits = 0;
    unsigned bit_count = 0;
    for (const char c : text) {
        const std::uint8_t value = values[static_cast<unsigned char>(c)];
        if (value > 63) {
            if (is_whitespace(c)) continue;
            diagnostics.report("the base64 data holds " + quote({&c, 1}));
            break;
        }
        bits = bits << 6U | value;
        bit_count += 6;
        if (bit_count >= 8) *output++ = static_cast<std::uint8_t>(bits >> (bit_count -= 8));
    }
    bytes.resize(static_cast<std::size_t>(output - bytes.data()));
    return bytes;
}

/// Grows `output` geometrically, to at most one byte more than `limit`, and returns the new space. So memory is
/// bounded by both the declared size and the data present. The result is empty once the limit is exceeded.
inline std::span<std::uint8_t> grow_output(Bytes& output, std::size_t used, std::size_t limit) {
    const std::size_t doubled = max_value<std::size_t>(2 * used, 65536);
    const std::size_t size = doubled < limit ? doubled : limit + 1;
    output.reserve(size);
    output.resize(size);
    return std::span(output).subspan(used);
}

/// Decompresses zlib or gzip data. A result longer than `limit` is truncated to `limit + 1` bytes.
inline Bytes decompress_zlib(Bytes& input, std::size_t limit, Diagnostics& diagnostics) {
    z_stream stream{};
    constexpr int detect_header = 32;
    int status = inflateInit2_(&stream, MAX_WBITS + detect_header, ZLIB_VERSION, static_cast<int>(sizeof stream));
    const std::unique_ptr<z_stream, int (*)(z_stream*)> guard(&stream, inflateEnd);
    stream.next_in = input.data();
    stream.avail_in = static_cast<uInt>(input.size());
    Bytes output;
    while (status == Z_OK && stream.total_out <= limit) {
        const std::span<std::uint8_t> space = grow_output(output, stream.total_out, limit);
        stream.next_out = space.data();
        stream.avail_out = static_cast<uInt>(space.size());
        status = inflate(&stream, Z_NO_FLUSH);
    }
    if (status != Z_OK && status != Z_STREAM_END) {
        diagnostics.report(std::string("cannot decompress the data: ") + (status == Z_BUF_ERROR   ? "it is truncated"
                                                                          : stream.msg != nullptr ? stream.msg
                                                                                                  : zError(status)));
    }
    output.resize(stream.total_out);
    return output;
}

/// Decompresses zstd data. A result longer than `limit` is truncated to `limit + 1` bytes.
inline Bytes decompress_zstd(const Bytes& input, std::size_t limit, Diagnostics& diagnostics) {
    const std::unique_ptr<ZSTD_DCtx, std::size_t (*)(ZSTD_DCtx*)> context(ZSTD_createDCtx(), ZSTD_freeDCtx);
    ZSTD_inBuffer source = {input.data(), input.size(), 0};
    Bytes output;
    std::size_t used = 0;
    const char* failure = context ? nullptr : "out of memory";
    for (std::size_t status = 1; failure == nullptr && (status != 0 || source.pos < source.size) && used <= limit;) {
        const std::span<std::uint8_t> space = grow_output(output, used, limit);
        ZSTD_outBuffer target = {space.data(), space.size(), 0};
        status = ZSTD_decompressStream(context.get(), &target, &source);
        used += target.pos;
        if (status != 0 && source.pos == source.size && target.pos < target.size) failure = "it is truncated";
        if (ZSTD_isError(status) != 0) failure = ZSTD_getErrorName(status);
    }
    if (failure != nullptr) diagnostics.report(std::string("cannot decompress the data: ") + failure);
    output.resize(used);
    return output;
}

/// Returns PackedIntegers.
inline Bytes parse_csv_gids(std::string_view text, std::size_t tile_count, Diagnostics& diagnostics) {
    Bytes gids;
    gids.reserve(PackedIntegers::item_bytes * min_value(tile_count, text.size()));
    const char* cursor = text.data();
    const char* const end = cursor + text.size();
    const auto skip_whitespace = [&] {
        while (cursor != end && is_whitespace(*cursor)) ++cursor;
    };
    for (skip_whitespace(); cursor != end; skip_whitespace()) {
        const std::string_view field(cursor, end);
        std::uint32_t gid = 0;
        const std::from_chars_result result = std::from_chars(cursor, end, gid);
        PackedIntegers::append(gids, gid);
        cursor = result.ptr;
        const bool is_delimited = cursor == end || *cursor == ',' || is_whitespace(*cursor);
        if (result.ec != std::errc{} || !is_delimited) {
            diagnostics.report(quote(field.substr(0, field.find_first_of(",\r\n"))) +
                               " is not an unsigned 32-bit tile id");
            break;
        }
        skip_whitespace();
        if (cursor != end && *cursor == ',') ++cursor;
    }
    return gids;
}

/// The global tile ids in `chunk`, with their flip flags. `layer` has the encoding. The result refers to the document
/// or to `storage`, and is empty after an error.
inline PackedIntegers decode_tile_data(const Element& layer, const Element& chunk, std::size_t tile_count,
                                       Bytes& storage, Diagnostics& diagnostics) {
    const Json* const data = chunk.find_field("data");
    const bool is_array = data != nullptr && data->is_binary();
    if (!is_array && layer.get_choice("encoding", {"csv", "base64"}) == 0) {
        storage = parse_csv_gids(chunk.get_string("data"), tile_count, diagnostics);
    } else if (!is_array) {
        const std::size_t expected_size = PackedIntegers::item_bytes * tile_count;
        const std::size_t compression = layer.get_choice("compression", {"", "zstd", "zlib", "gzip"});
        storage = decode_base64(chunk.get_string("data"), diagnostics);
        if (compression != 0)
            storage = compression == 1 ? decompress_zstd(storage, expected_size, diagnostics)
                                       : decompress_zlib(storage, expected_size, diagnostics);
        if (storage.size() > expected_size)
            diagnostics.report(std::format("the data holds more than the {} tiles declared", tile_count));
    }
    const PackedIntegers gids = is_array ? chunk.get_tiles("data") : PackedIntegers(storage);
    if (gids.size() != tile_count)
        diagnostics.report(std::format("the data holds {} tiles, but {} are declared", gids.size(), tile_count));
    return diagnostics.has_error() ? PackedIntegers() : gids;
}

}  // namespace gridwend::detail::io
