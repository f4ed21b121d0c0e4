// Locates the tiles in a CSV file: below any title and header, and right of any index column.
#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "../result.hpp"
#include "../tile_legend.hpp"
#include "csv_fields.hpp"
#include "text.hpp"

namespace gridwend {

/// Settles what `read_csv` would otherwise detect, or report as ambiguous.
struct CsvFormat {
    std::optional<bool> has_header = std::nullopt;      ///< Whether the table's first row holds column labels.
    std::optional<bool> has_index = std::nullopt;       ///< Whether its first column holds row labels.
    std::optional<bool> has_digit_rows = std::nullopt;  ///< Whether each digit is a tile, with no separator.
};

namespace detail::io {

using Records = std::span<const std::string_view>;

struct CsvLayout {
    Records rows;
    char separator = ',';
    bool has_index = false;
    bool has_digit_rows = false;
};

class CsvLayoutDetector {
public:
    CsvLayoutDetector(const Source& source, const TileLegend& legend, const CsvFormat& format)
        : source_(source), legend_(&legend), format_(format), is_blank_a_tile_(legend.terrain_named("")) {}

    ReadResult<CsvLayout> detect_layout(Records records) {
        std::size_t title_count = 0;
        for (; title_count < records.size(); ++title_count) {
            if (auto error = check_field_count(records[title_count])) return *error;
            if (!is_title(records[title_count])) break;
        }
        titles_ = records.first(title_count);
        layout_.rows = records.subspan(title_count);
        if (!layout_.rows.empty()) {
            layout_.separator = detect_separator(layout_.rows[0]);
            if (auto error = detect_labels()) return *error;
            if (auto error = detect_digit_rows()) return *error;
        }
        if (auto error = check_titles()) return *error;
        return CsvLayout(layout_);
    }

private:
    /// Detection makes several passes over the first records, so one that is far too long is rejected before them.
    std::optional<ReadError> check_field_count(std::string_view record) const {
        constexpr std::size_t max_field_count = std::size_t{2} * Grid::side_limit;
        if (record.size() < max_field_count) return std::nullopt;
        FieldReader fields(record, detect_separator(record.substr(0, max_field_count)));
        for (std::size_t i = 0; i < max_field_count && !fields.is_done(); ++i) fields.read_field();
        if (fields.is_done()) return std::nullopt;
        return source_.make_error(record, "a map has at most " + std::to_string(Grid::side_limit) + " columns");
    }

    bool may_be_tile(std::string_view field) const {
        return (!field.empty() && has_only(field.substr(0, 1), "0123456789+-.<")) ||
               legend_->terrain_named(unescape_field(field));
    }

    /// Whether the record begins with a word that is not a tile, and is not a row with a label.
    bool is_title(std::string_view record) const {
        FieldReader fields(record, detect_separator(record));
        const std::string_view word = fields.read_non_blank_field();
        if (word.empty() || may_be_tile(word)) return word.empty() && !is_blank_a_tile_;
        const std::string_view second = fields.read_non_blank_field();
        return format_.has_index != true || second.empty() || !may_be_tile(second) || detect_separator(record) == ' ';
    }

    std::size_t count_fields(std::string_view record, char separator) const {
        std::size_t count = 0;
        for (FieldReader fields(record, separator); !fields.read_non_blank_field().empty();) ++count;
        return count;
    }

    NumberingDetector scan_first_column(Records rows) const {
        NumberingDetector numbering;
        for (const std::string_view row : rows) {
            FieldReader fields(row, layout_.separator);
            const std::string_view label = is_blank_a_tile_ ? fields.read_field() : fields.read_non_blank_field();
            if ((is_blank_a_tile_ || !label.empty()) && !numbering.add_label(label)) break;
        }
        return numbering;
    }

    std::optional<ReadError> detect_labels() {
        const char separator = layout_.separator;
        const std::string_view first_row = layout_.rows[0];
        const std::size_t width = count_fields(first_row, separator);
        NumberingDetector first_row_numbering;
        for (FieldReader fields(first_row, separator); !fields.is_done();) {
            const std::string_view label = fields.read_non_blank_field();
            if (label.empty() || !first_row_numbering.add_label(label)) break;
        }

        // pandas writes a header with a blank first field, above rows that begin with their numbers.
        const auto labels_indexed_rows = [&](std::string_view header, Records rows) {
            return format_.has_header != false && format_.has_index != false && !rows.empty() &&
                   FieldReader(header, separator).read_field().empty() && scan_first_column(rows).is_consecutive() &&
                   (is_blank_a_tile_ || count_fields(header, separator) + 1 == count_fields(rows[0], separator));
        };
        // A header of words has been classified as a title.
        const std::string_view last_title = titles_.empty() ? "" : titles_.back();
        const std::size_t title_width = count_fields(last_title, separator);
        const bool is_pandas_header = title_width > 0 && labels_indexed_rows(last_title, layout_.rows);
        bool is_indexed = is_pandas_header;
        if (is_pandas_header || (format_.has_header == true && title_width > 0 &&
                                 title_width + (format_.has_index == true ? 1 : 0) >= width)) {
            titles_ = titles_.first(titles_.size() - 1);
        } else {
            is_indexed = width > 1 && first_row_numbering.is_consecutive() &&
                         labels_indexed_rows(first_row, layout_.rows.subspan(1));
            if (format_.has_header.value_or(is_indexed)) {
                layout_.rows = layout_.rows.subspan(1);
            } else if (!format_.has_header && layout_.rows.size() > 1 && first_row_numbering.is_likely_numbering()) {
                return report_ambiguity(first_row, "this row may be column numbers", "has_header");
            }
        }
        layout_.has_index = format_.has_index.value_or(is_indexed);
        if (!format_.has_index && !is_indexed && width > 1 && scan_first_column(layout_.rows).is_likely_numbering()) {
            return report_ambiguity(layout_.rows[0], "the first column may be row numbers", "has_index");
        }
        return std::nullopt;
    }

    /// One column of multi-digit numbers is probably rows of digits, and certainly so with a leading zero.
    std::optional<ReadError> detect_digit_rows() {
        layout_.has_digit_rows = format_.has_digit_rows.value_or(false);
        if (format_.has_digit_rows || layout_.rows.empty()) return std::nullopt;
        bool has_leading_zero = false;
        bool has_single_digit = false;
        for (const std::string_view row : layout_.rows) {
            FieldReader fields(row, layout_.separator);
            const std::string_view digits = fields.read_non_blank_field();
            if (!std::ranges::all_of(digits, is_digit) || !fields.read_non_blank_field().empty()) return std::nullopt;
            has_leading_zero = has_leading_zero || (digits.size() > 1 && digits.starts_with('0'));
            has_single_digit = has_single_digit || digits.size() == 1;
        }
        layout_.has_digit_rows = has_leading_zero;
        if (has_leading_zero || has_single_digit || count_fields(layout_.rows[0], layout_.separator) == 0)
            return std::nullopt;
        return report_ambiguity(layout_.rows[0], "each digit may be a tile, with no separator", "has_digit_rows");
    }

    /// A title as wide as the map may be a row of tiles whose names are not in the legend.
    std::optional<ReadError> check_titles() const {
        if (layout_.has_digit_rows) return std::nullopt;
        const std::size_t width = layout_.rows.empty() ? 0 : count_fields(layout_.rows[0], layout_.separator);
        for (const std::string_view title : titles_) {
            const char separator = layout_.rows.empty() ? detect_separator(title) : layout_.separator;
            const std::string_view word = FieldReader(title, separator).read_non_blank_field();
            if (word.empty() || (count_fields(title, separator) < width && !is_blank_a_tile_)) continue;
            return source_.make_error(
                word, quote(word) +
                          " is neither a number nor a name in the legend: add it with "
                          "set_named, or for labels pass CsvFormat{.has_header = true} or {.has_index = true}");
        }
        return std::nullopt;
    }

    ReadError report_ambiguity(std::string_view position, const std::string& cause, const char* member) const {
        return source_.make_error(position, cause + ": pass CsvFormat{." + member + " = true} if so, or false if not");
    }

    Source source_;
    const TileLegend* legend_;
    CsvFormat format_;
    bool is_blank_a_tile_;
    Records titles_;
    CsvLayout layout_;
};

}  // namespace detail::io
}  // namespace gridwend
