// Detects the lines above an ASCII map that are not rows of it: titles, size lines and rulers.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "../legend.hpp"
#include "../result.hpp"
#include "symbol_rows.hpp"
#include "text.hpp"

namespace gridwend::detail::io {

/// The text after its first `count` non-blank lines.
inline std::string_view skip_lines(std::string_view text, std::size_t count) {
    LineReader lines(text);
    for (; count > 0 && !lines.is_done(); --count) lines.read_non_blank_line();
    return lines.get_rest();
}

/// Whether a word has two distinct letters that are not in the legend. One could be a symbol missing from it.
inline bool is_title(std::string_view line, const Legend& legend) {
    char unknown_letter = 0;
    for (const char c : line) {
        const bool is_letter = (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || static_cast<unsigned char>(c) > 127;
        if (!is_letter) unknown_letter = 0;
        if (!is_letter || legend.contains(c)) continue;
        if (unknown_letter != 0 && unknown_letter != c) return true;
        unknown_letter = c;
    }
    return false;
}

inline bool is_ruler(std::string_view line) {
    NumberingDetector numbering(10);
    for (std::size_t x = 0; x < line.size() && numbering.add_label(line.substr(x, 1));) ++x;
    return numbering.is_likely_numbering();
}

/// The numbers of a line such as "5 3", "5x3" or "5"; none if it has any other form.
inline std::vector<std::size_t> parse_size_line(std::string_view line) {
    constexpr std::string_view separators = " \t,xX";
    const std::size_t end = min_value(line.find_first_of(separators), line.size());
    const std::string_view rest = line.substr(min_value(line.find_first_not_of(separators, end), line.size()));
    const auto first = parse_number<std::size_t>(line.substr(0, end));
    const auto second = parse_number<std::size_t>(rest);
    if (first && second) return {*first, *second};
    if (first && end == line.size()) return {*first};
    return {};
}

/// The extent of the non-blank text, and whether its first column holds row numbers.
struct TextExtent {
    std::size_t width = 0;
    std::size_t height = 0;
    NumberingDetector first_column{10};

    explicit TextExtent(std::string_view text) {
        std::size_t left = npos;
        std::size_t right = 0;
        for (LineReader lines(text); !lines.is_done();) {
            const std::string_view line = trim_end(lines.read_line());
            if (line.empty()) continue;
            left = min_value(left, line.find_first_not_of(" \t"));
            right = max_value(right, line.size());
            width = right - left;
            ++height;
            first_column.add_label(trim(line).substr(0, 1));
        }
    }

    /// Whether `numbers` are the width and the height in either order, or one of them.
    bool has_size(const std::vector<std::size_t>& numbers) const {
        if (numbers.size() == 1) return numbers[0] == width || numbers[0] == height;
        return numbers == std::vector{width, height} || numbers == std::vector{height, width};
    }
};

/// Whether `line` and the next line of `following` are the size of the text after them.
inline bool is_two_line_size(std::string_view line, LineReader following) {
    const auto first = parse_number<std::size_t>(line);
    const auto second = parse_number<std::size_t>(following.read_non_blank_line());
    return first && second && TextExtent(following.get_rest()).has_size({*first, *second});
}

/// The text below the header, or an error if a line could be either a header or a row.
inline ReadResult<std::string_view> skip_ascii_header(const Source& source, const Legend& legend) {
    LineReader lines(source.get_text());
    std::string_view body = lines.get_rest();
    std::size_t header_line_count = 0;
    const auto report = [&](std::string_view line, const std::string& cause) {
        return source.make_error(
            line, cause + ": pass AsciiFormat{.header_line_count = " + std::to_string(header_line_count + 1) +
                      "} to skip it, or " + std::to_string(header_line_count) + " to read it as a row");
    };
    // Each candidate line takes a pass over the text, so their number is bounded.
    constexpr std::size_t max_header_line_count = 32;
    for (; header_line_count < max_header_line_count; ++header_line_count, body = lines.get_rest()) {
        const std::string_view line = lines.read_non_blank_line();
        const std::vector<std::size_t> numbers = parse_size_line(line);
        const bool has_words = is_title(line, legend);
        if (!has_words && !is_ruler(line) && numbers.empty() && (line.empty() || !has_only(line, "0123456789 "))) break;

        const std::string_view next_line = LineReader(lines).read_non_blank_line();
        const TextExtent extent(lines.get_rest());
        if (extent.height == 0) break;
        const bool is_separated = trim(LineReader(lines.get_rest()).read_line()).empty();
        const bool has_row_width = line.size() == extent.width && !is_separated;
        const bool may_be_row = find_unknown_symbol(line, legend).empty() && !is_separated;
        if (has_words) {
            if (has_row_width && !is_title(next_line, legend)) {
                return report(line, describe_unknown_symbol(find_unknown_symbol(line, legend).front()) +
                                        ", and this line may be a title");
            }
        } else if (is_ruler(line)) {
            if (may_be_row) return report(line, "this line may be a ruler");
        } else if (extent.has_size(numbers) && (numbers.size() == 2 || !has_row_width)) {
            if (may_be_row && has_row_width) return report(line, "this line may be the map's size");
        } else if ((!has_row_width && is_two_line_size(line, lines)) || (is_ruler(next_line) && line.contains(' '))) {
            continue;  // The first of two lines: a width or a height, or the tens digits of a ruler.
        } else if ((!has_row_width || line.contains(' ')) && !has_only(next_line, "0123456789 ")) {
            return report(line, "this line may be a ruler or a size, but the map is " + std::to_string(extent.width) +
                                    " by " + std::to_string(extent.height));
        } else {
            break;
        }
    }
    if (const TextExtent extent(body); extent.width > 1 && extent.first_column.is_likely_numbering()) {
        return source.make_error(
            LineReader(body).read_non_blank_line(),
            "the first column may be row numbers: delete it, or pass AsciiFormat{.header_line_count = " +
                std::to_string(header_line_count) + "} to read it as cells");
    }
    return body;
}

}  // namespace gridwend::detail::io
