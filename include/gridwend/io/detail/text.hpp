// Text handling shared by the readers: lines, numbers, and errors with a line and a column.
#pragma once

#include <charconv>
#include <cstddef>
#include <cstdint>
#include <locale>
#include <optional>
#include <sstream>
#include <string>
#include <string_view>
#include <system_error>
#include <type_traits>
#include <utility>

#include "../../grid.hpp"
#include "../../support/bits.hpp"
#include "../result.hpp"

namespace gridwend::detail::io {

inline constexpr std::size_t npos = std::string_view::npos;

constexpr bool is_blank(char c) { return c == ' ' || c == '\t'; }
constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }

/// Whether `text` consists only of `characters`.
constexpr bool has_only(std::string_view text, std::string_view characters) {
    return text.find_first_not_of(characters) == npos;
}

constexpr std::string_view trim_end(std::string_view text) {
    while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
    return text;
}

constexpr std::string_view trim(std::string_view text) {
    while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
    return trim_end(text);
}

/// The empty view just past `text`: the position of an error about missing input.
constexpr std::string_view get_end(std::string_view text) { return text.substr(text.size()); }

/// Splits text at LF, CRLF or CR. The lines are views into the text.
class LineReader {
public:
    explicit LineReader(std::string_view text) : rest_(text), next_line_feed_(text.find('\n')) {}

    bool is_done() const { return rest_.empty(); }
    std::string_view get_rest() const { return rest_; }

    /// The next line; empty once `is_done`.
    std::string_view read_line() {
        std::string_view line = rest_.substr(0, next_line_feed_);
        line = line.substr(0, line.find('\r'));
        const std::size_t terminator_size = rest_.substr(line.size()).starts_with("\r\n") ? 2 : 1;
        const std::size_t size = min_value(line.size() + terminator_size, rest_.size());
        rest_.remove_prefix(size);
        if (next_line_feed_ != npos)
            next_line_feed_ = next_line_feed_ < size ? rest_.find('\n') : next_line_feed_ - size;
        return line;
    }

    /// The next line that is not blank, trimmed; empty at the end.
    std::string_view read_non_blank_line() {
        std::string_view line = trim(read_line());
        while (line.empty() && !is_done()) line = trim(read_line());
        return line;
    }

private:
    std::string_view rest_;
    std::size_t next_line_feed_;  // Cached, or a file with CR line ends would take quadratic time.
};

/// The reason why no Grid can have this size, if there is one.
inline std::optional<std::string> describe_excess_size(std::uint64_t width, std::uint64_t height) {
    constexpr auto side_limit = static_cast<std::uint64_t>(Grid::side_limit);
    constexpr auto cell_limit = static_cast<std::uint64_t>(Grid::cell_limit);
    if (width <= side_limit && height <= side_limit && width * height <= cell_limit) return std::nullopt;
    return "a map of " + std::to_string(width) + " by " + std::to_string(height) + " is too large: the limits are " +
           std::to_string(side_limit) + " a side and " + std::to_string(cell_limit) + " cells";
}

inline std::string describe_row_length(std::size_t length, std::size_t width) {
    return "this row has " + std::to_string(length) + " cells, but the map is " + std::to_string(width) + " wide";
}

/// A whole file. Readers work on views into it, so a position is computed only when there is an error.
class Source {
public:
    explicit Source(std::string_view text) : text_(text.substr(text.starts_with("\xEF\xBB\xBF") ? 3 : 0)) {}

    /// The text, without any byte-order mark.
    std::string_view get_text() const { return text_; }

    /// An error at the start of `position`, which is a view into the text.
    ReadError make_error(std::string_view position, std::string message) const {
        const auto offset = static_cast<std::size_t>(position.data() - text_.data());
        ReadError error{1, 1, std::move(message)};
        for (std::size_t i = 0; i < offset; ++i) {
            const bool ends_line = text_[i] == '\n' || (text_[i] == '\r' && text_.substr(i + 1, 1) != "\n");
            error.line += ends_line ? 1 : 0;
            error.column = ends_line ? 1 : error.column + 1;
        }
        if (text_.contains('\0')) error.message += "; the file holds zero bytes, so save it as UTF-8 text";
        return error;
    }

    /// An error if no Grid can have this size.
    std::optional<ReadError> check_size(std::string_view position, std::uint64_t width, std::uint64_t height) const {
        if (auto message = describe_excess_size(width, height)) return make_error(position, *std::move(message));
        return std::nullopt;
    }

private:
    std::string_view text_;
};

/// Escapes the bytes that are not printable ASCII, so that a file cannot send control codes to a terminal.
inline std::string escape_bytes(std::string_view text) {
    constexpr std::string_view digits = "0123456789abcdef";
    std::string result;
    for (const char c : text) {
        const auto byte = static_cast<std::uint8_t>(c);
        result +=
            c >= ' ' && c <= '~' ? std::string{c} : std::string{'\\', 'x', digits[byte >> 4U], digits[byte & 15U]};
    }
    return result;
}

/// Input text for an error message: quoted, truncated and escaped.
inline std::string quote(std::string_view text) {
    constexpr std::size_t max_length = 40;
    return "'" + escape_bytes(text.substr(0, max_length)) + (text.size() > max_length ? "...'" : "'");
}

/// The finite number that is the whole of `text`, in any locale.
template <class Number>
std::optional<Number> parse_number(std::string_view text) {
    Number value{};
    if constexpr (std::is_floating_point_v<Number>) {
        // Not from_chars, which Emscripten 4.0.9 has only for integers. A stream may accept "inf" and "0x1p3".
        if (!has_only(text, "0123456789+-.eE")) return std::nullopt;
        std::istringstream stream{std::string(text)};
        stream.imbue(std::locale::classic());
        if (!(stream >> value) || !stream.eof()) return std::nullopt;
    } else {
        const std::from_chars_result result = std::from_chars(text.data(), text.data() + text.size(), value);
        if (result.ec != std::errc{} || result.ptr != text.data() + text.size()) return std::nullopt;
    }
    return value;
}

/// Detects column or row numbers: consecutive integers from 0 or from 1.
class NumberingDetector {
public:
    /// With a `modulus` of 10, only the last digit of each number is compared.
    explicit NumberingDetector(std::int64_t modulus = INT64_MAX) : modulus_(modulus) {}

    /// Adds the next label, and returns whether all labels so far are consecutive.
    bool add_label(std::string_view label) {
        const std::int64_t number = parse_number<std::int64_t>(label).value_or(-1);
        if (count_ == 0) first_ = number == 1 ? 1 : 0;
        is_consecutive_ = is_consecutive_ && number == (first_ + count_) % modulus_;
        ++count_;
        return is_consecutive_;
    }

    bool is_consecutive() const { return is_consecutive_ && count_ > 0; }

    /// Shorter sequences, such as "0,1" and "1,2,3", are ordinary rows of small maps.
    bool is_likely_numbering() const { return is_consecutive_ && count_ >= 3 + first_; }

private:
    std::int64_t modulus_;
    std::int64_t first_ = 0;
    std::int64_t count_ = 0;
    bool is_consecutive_ = true;
};

}  // namespace gridwend::detail::io
