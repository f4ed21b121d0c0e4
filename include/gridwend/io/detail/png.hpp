// Encodes an indexed-colour image as a PNG, for the layers of a large SVG.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "../../support/bits.hpp"
#include "../colors.hpp"

namespace gridwend::detail::io {

/// Index 0 is transparent.
using Palette = std::array<colors::Rgb, 256>;

/// One block of RFC 1951, with its fixed codes.
class DeflateBlock {
public:
    static constexpr std::size_t min_match_length = 3;
    static constexpr std::size_t max_match_length = 257;
    static constexpr std::size_t max_match_distance = 32768;

    DeflateBlock() { write_bits(3, 3); }

    void write_literal(char byte) { write_symbol(static_cast<unsigned char>(byte)); }

    /// Repeats `length` bytes from `distance` bytes back.
    void write_match(std::size_t length, std::size_t distance) {
        const Range lengths = find_range(length - min_match_length, 4);
        write_symbol(257 + lengths.code);
        write_bits(lengths.offset, lengths.bits);
        const Range distances = find_range(distance - 1, 2);
        write_code(distances.code, 5);
        write_bits(distances.offset, distances.bits);
    }

    std::string finish() {
        write_symbol(256);
        write_bits(0, 7);
        return std::move(bytes_);
    }

private:
    struct Range {
        unsigned code;
        unsigned offset;
        unsigned bits;
    };

    /// Lengths and distances are both coded as ranges that double in size after every `group` codes.
    static Range find_range(std::size_t number, unsigned group) {
        const auto value = static_cast<unsigned>(number);
        unsigned bits = 0;
        while ((value >> bits) >= 2 * group) ++bits;
        return {bits * group + (value >> bits), value & ((1U << bits) - 1), bits};
    }

    void write_symbol(unsigned value) {
        if (value < 144) return write_code(0x30 + value, 8);
        if (value < 256) return write_code(0x190 + value - 144, 9);
        if (value < 280) return write_code(value - 256, 7);
        write_code(0xC0 + value - 280, 8);
    }

    /// Huffman codes are written most significant bit first, unlike all other fields.
    void write_code(unsigned code, unsigned count) {
        unsigned reversed = 0;
        for (unsigned i = 0; i < count; ++i) reversed = reversed << 1U | (code >> i & 1U);
        write_bits(reversed, count);
    }

    void write_bits(unsigned bits, unsigned count) {
        pending_ |= bits << pending_count_;
        for (pending_count_ += count; pending_count_ >= 8; pending_count_ -= 8, pending_ >>= 8U) {
            bytes_ += static_cast<char>(pending_ & 255U);
        }
    }

    std::string bytes_;
    std::uint32_t pending_ = 0;
    unsigned pending_count_ = 0;
};

inline std::string to_big_endian(std::size_t value) {
    return {static_cast<char>(value >> 24U & 255U), static_cast<char>(value >> 16U & 255U),
            static_cast<char>(value >> 8U & 255U), static_cast<char>(value & 255U)};
}

/// A zlib stream. A map mostly repeats the cell to the left or the row above, so only those are tried.
inline std::string compress_zlib(std::string_view bytes, std::size_t stride) {
    DeflateBlock block;
    for (std::size_t offset = 0; offset < bytes.size();) {
        const auto get_match_length = [&](std::size_t distance) {
            if (distance > offset || distance > DeflateBlock::max_match_distance) return std::size_t{0};
            const std::size_t max_length = min_value(DeflateBlock::max_match_length, bytes.size() - offset);
            std::size_t length = 0;
            while (length < max_length && bytes[offset + length] == bytes[offset + length - distance]) ++length;
            return length;
        };
        const std::size_t left = get_match_length(1);
        const std::size_t above = get_match_length(stride);
        const std::size_t length = max_value(left, above);
        if (length < DeflateBlock::min_match_length) {
            block.write_literal(bytes[offset++]);
        } else {
            block.write_match(length, left == length ? 1 : stride);
            offset += length;
        }
    }
    // Adler-32. In 64 bits the sums need reducing only once, for any layer under 380 million bytes.
    std::uint64_t sum = 1;
    std::uint64_t sum_of_sums = 0;
    for (const char byte : bytes) sum_of_sums += sum += static_cast<unsigned char>(byte);
    const auto adler = static_cast<std::size_t>(sum_of_sums % 65521 << 16U | sum % 65521);
    return "\x78\x01" + block.finish() + to_big_endian(adler);
}

inline std::string make_png_chunk(const char* type, const std::string& data) {
    std::array<std::uint32_t, 256> table{};
    for (std::uint32_t i = 0; i < table.size(); ++i) {
        table[i] = i;
        for (int bit = 0; bit < 8; ++bit) table[i] = table[i] >> 1U ^ (table[i] & 1U) * 0xEDB88320U;
    }
    const std::string body = type + data;
    std::uint32_t crc = UINT32_MAX;
    for (const char byte : body) crc = crc >> 8U ^ table[(crc ^ static_cast<unsigned char>(byte)) & 255U];
    return to_big_endian(data.size()) + body + to_big_endian(~crc);
}

/// `pixels` holds a palette index for each pixel, row by row.
inline std::string encode_png(std::string_view pixels, std::size_t width, const Palette& palette) {
    std::string scanlines;
    for (std::size_t offset = 0; offset < pixels.size(); offset += width)
        (scanlines += '\0') += pixels.substr(offset, width);
    std::string entries;
    for (const colors::Rgb color : palette) {
        entries += {static_cast<char>(color.r), static_cast<char>(color.g), static_cast<char>(color.b)};
    }
    const std::string eight_bit_palette = {8, 3, 0, 0, 0};
    return "\x89PNG\r\n\x1A\n" +
           make_png_chunk("IHDR", to_big_endian(width) + to_big_endian(pixels.size() / width) + eight_bit_palette) +
           make_png_chunk("PLTE", entries) + make_png_chunk("tRNS", std::string(1, '\0')) +
           make_png_chunk("IDAT", compress_zlib(scanlines, width + 1)) + make_png_chunk("IEND", "");
}

inline std::string encode_base64(std::string_view bytes) {
    constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::string out;
    for (std::size_t offset = 0; offset < bytes.size(); offset += 3) {
        const std::size_t count = min_value<std::size_t>(3, bytes.size() - offset);
        std::uint32_t group = 0;
        for (std::size_t i = 0; i < 3; ++i) {
            group = group << 8U | (i < count ? static_cast<unsigned char>(bytes[offset + i]) : 0U);
        }
        for (std::size_t i = 0; i < 4; ++i) out += i <= count ? digits[group >> (18 - 6 * i) & 63U] : '=';
    }
    return out;
}

}  // namespace gridwend::detail::io
