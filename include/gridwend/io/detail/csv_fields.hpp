// Splits CSV into records and fields, with the quoting of RFC 4180.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "../result.hpp"
#include "text.hpp"

namespace gridwend::detail::io {

/// The index of the quote that closes the one at `open`, skipping doubled quotes; npos if there is none.
constexpr std::size_t find_closing_quote(std::string_view text, std::size_t open) {
    std::size_t index = text.find('"', open + 1);
    while (index != npos && text.substr(index + 1).starts_with('"')) index = text.find('"', index + 2);
    return index;
}

/// Whether a quoted field begins at `index`. A quote inside an unquoted field is an ordinary character.
constexpr bool is_opening_quote(std::string_view text, std::size_t index) {
    return text[index] == '"' && (index == 0 || std::string_view(",; \t[{").contains(text[index - 1]));
}

/// A row that was pasted from source code, such as `{0, 1, 0},`, without its brackets. Other records are unchanged.
inline std::string_view strip_brackets(std::string_view record) {
    const std::string_view inner = trim(record);
    if (inner.empty() || !has_only(inner.substr(0, 1), "[]{}")) return record;
    const std::size_t first = inner.find_first_not_of("[]{},; \t");
    if (first == npos) return get_end(record);
    return inner.substr(first, inner.find_last_not_of("]},; \t") + 1 - first);
}

/// The records that are not empty lines. A record continues past a line break inside quotes.
inline ReadResult<std::vector<std::string_view>> split_records(const Source& source) {
    std::vector<std::string_view> records;
    for (LineReader lines(source.get_text()); !lines.is_done();) {
        const std::string_view rest = lines.get_rest();
        std::string_view record = lines.read_line();
        for (std::size_t index = record.find('"'); index != npos; index = record.find('"', index + 1)) {
            if (!is_opening_quote(record, index)) continue;
            const std::size_t close = find_closing_quote(rest, index);
            if (close == npos) return source.make_error(rest.substr(index), "this quote is never closed");
            while (record.size() <= close) {
                const std::string_view line = lines.read_line();
                record = rest.substr(0, static_cast<std::size_t>(line.data() - rest.data()) + line.size());
            }
            index = close;
        }
        record = strip_brackets(record);
        if (has_only(record, " ")) continue;
        if (records.size() > std::size_t{2} * Grid::side_limit) {
            return source.make_error(record, "a map has at most " + std::to_string(Grid::side_limit) + " rows");
        }
        records.push_back(record);
    }
    return records;
}

/// The record's separator. Semicolons have precedence, since the files that use them may hold decimal commas.
inline char detect_separator(std::string_view record) {
    constexpr std::string_view separators = ";,\t";
    const std::string_view inner = trim(record);
    std::size_t rank = npos;
    for (std::size_t i = 0; i < inner.size(); ++i) {
        rank = min_value(rank, separators.find(inner[i]));
        if (is_opening_quote(inner, i)) i = min_value(find_closing_quote(inner, i), inner.size());
    }
    if (rank != npos) return separators[rank];
    return record.contains('\t') && !inner.contains(' ') ? '\t' : ' ';
}

/// A field's text, with each doubled quote replaced by one quote and each line break by LF.
inline std::string unescape_field(std::string_view field) {
    std::string text;
    for (std::size_t i = 0; i < field.size(); ++i) {
        text += field[i] == '\r' ? '\n' : field[i];
        if (field.substr(i, 2) == "\"\"" || field.substr(i, 2) == "\r\n") ++i;
    }
    return text;
}

/// Iterates over the fields of one record.
class FieldReader {
public:
    FieldReader(std::string_view record, char separator)
        : rest_(separator == ' ' ? trim(record) : record), separator_(separator) {}

    bool is_done() const { return is_done_; }

    /// The next field, without the surrounding blanks and quotes.
    std::string_view read_field() {
        std::size_t begin = 0;
        while (begin < rest_.size() && is_blank(rest_[begin]) && rest_[begin] != separator_) ++begin;
        const std::size_t close = rest_.substr(begin).starts_with('"') ? find_closing_quote(rest_, begin) : npos;
        const std::size_t end = min_value(rest_.find(separator_, close == npos ? begin : close), rest_.size());
        const std::string_view field = trim(rest_.substr(begin, end - begin));
        skip_past(end);
        return close == begin + field.size() - 1 && close != npos ? trim(field.substr(1, field.size() - 2)) : field;
    }

    /// The next field that is not blank; empty at the end.
    std::string_view read_non_blank_field() {
        std::string_view field = read_field();
        while (field.empty() && !is_done()) field = read_field();
        return field;
    }

    /// The fast path: consumes unquoted integer fields for as long as `accept(number)` returns true.
    void read_integers(const auto& accept) {
        constexpr std::ptrdiff_t max_digit_count = 18;
        const char separator = separator_;
        const char* field = rest_.data();
        const char* const end = field + rest_.size();
        while (field != end) {
            const char* cursor = field;
            while (cursor + 1 != end && *cursor == ' ') ++cursor;
            const bool is_negative = *cursor == '-';
            const char* const digits = cursor += is_negative ? 1 : 0;
            std::uint64_t magnitude = 0;
            for (; cursor != end && is_digit(*cursor); ++cursor)
                magnitude = magnitude * 10 + static_cast<unsigned>(*cursor - '0');
            if (cursor == digits || cursor - digits > max_digit_count || (cursor != end && *cursor != separator)) break;
            if (!accept(static_cast<std::int64_t>(is_negative ? 0 - magnitude : magnitude))) break;
            is_done_ = cursor == end;
            field = is_done_ ? end : cursor + 1;
        }
        rest_ = {field, end};
        if (separator == ' ') rest_ = trim(rest_);
    }

private:
    void skip_past(std::size_t end) {
        is_done_ = end == rest_.size();
        rest_.remove_prefix(is_done_ ? end : end + 1);
        if (separator_ == ' ') rest_ = trim(rest_);
    }

    std::string_view rest_;
    char separator_;
    bool is_done_ = false;
};

}  // namespace gridwend::detail::io
