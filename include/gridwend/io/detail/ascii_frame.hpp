// Finds the rectangle of an ASCII map within its surrounding blanks, which may be indentation or may be floor.
#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "../legend.hpp"
#include "../result.hpp"
#include "symbol_rows.hpp"
#include "text.hpp"

namespace gridwend::detail::io {

class AsciiFrame {
public:
    /// `text` is the part of `source` below any header lines.
    AsciiFrame(const Source& source, std::string_view text, const Legend& legend)
        : source_(source), text_(text), legend_(&legend) {}

    /// Finds the rows, or returns an error.
    std::optional<ReadError> locate_rows() {
        if (auto error = collect_lines()) return error;
        measure_bounds();
        if (auto error = source_.check_size(lines_.front(), width_, lines_.size())) return error;
        for (const std::string_view line : lines_)
            rows_.push_back(line.substr(min_value(indent_, line.size()), width_));
        if (auto error = check_symbols()) return error;
        if (auto error = check_row_lengths()) return error;
        return spaces_are_cells_ ? check_ambiguous_spaces() : std::nullopt;
    }

    const SymbolRows& get_rows() const { return rows_; }
    std::size_t get_width() const { return width_; }

private:
    /// Keeps the lines from the first to the last that is not blank, and one more on each side.
    std::optional<ReadError> collect_lines() {
        LineReader lines(text_);
        std::size_t row_count = 0;
        while (!lines.is_done()) {
            const std::string_view line = lines.read_line();
            const bool is_empty = trim_end(line).empty();
            if (is_empty && lines_.empty()) {
                above_ = line;
            } else if (lines_.size() <= static_cast<std::size_t>(Grid::side_limit)) {
                lines_.push_back(line);
                if (!is_empty) row_count = lines_.size();
            } else if (!is_empty) {
                return source_.make_error(line, "a map has at most " + std::to_string(Grid::side_limit) + " rows");
            }
        }
        if (row_count == 0) return source_.make_error(text_, "there is no map: the text is blank");
        // A raw string literal ends with the indentation of its closing quote, which is never a row.
        const bool closes_literal = is_literal() && lines_.size() == row_count + 1 && is_blank(text_.back());
        if (row_count < lines_.size() && !closes_literal) below_ = lines_[row_count];
        lines_.resize(row_count);
        return std::nullopt;
    }

    void measure_bounds() {
        const std::string_view first = lines_.front();
        indent_ = first.find_first_not_of(" \t");
        std::size_t right = 0;
        for (const std::string_view line : lines_) {
            if (trim_end(line).empty()) continue;
            while (!line.starts_with(first.substr(0, indent_))) --indent_;
            right = max_value(right, trim_end(line).size());
            spaces_are_cells_ = spaces_are_cells_ || trim(line).contains(' ');
        }
        width_ = right - indent_;
    }

    bool is_literal() const { return LineReader(source_.get_text()).read_line().empty(); }

    std::optional<ReadError> check_symbols() const {
        for (const std::string_view row : rows_) {
            const std::string_view unknown = find_unknown_symbol(row, *legend_);
            if (!unknown.empty()) return source_.make_error(unknown, describe_unknown_symbol(unknown.front()));
        }
        return std::nullopt;
    }

    /// Editors strip spaces from the ends of lines, so rows may be short in a map that is drawn with spaces.
    std::optional<ReadError> check_row_lengths() const {
        constexpr std::size_t padding_allowance = 65536;
        constexpr std::size_t cells_per_byte = 16;
        const bool is_mostly_padding = width_ * rows_.size() / cells_per_byte > text_.size() + padding_allowance;
        for (const std::string_view row : rows_) {
            if (row.size() == width_) continue;
            if (trim_end(row).empty()) return source_.make_error(row, "a blank line splits the map");
            if (!spaces_are_cells_ || is_mostly_padding) {
                return source_.make_error(get_end(row), describe_row_length(row.size(), width_));
            }
        }
        return std::nullopt;
    }

    /// Where spaces are cells, a whole row or column of them at the edge could be part of the map or not.
    std::optional<ReadError> check_ambiguous_spaces() const {
        const auto report = [&](std::string_view where, const char* what) {
            return source_.make_error(where, std::string(what) +
                                                 ", which may or may not be cells: delete them, or draw " +
                                                 "those cells with another character");
        };
        const std::size_t right = indent_ + width_;
        const auto has_trailing_space = [&](std::string_view line) {
            return line.size() > right && line[right] == ' ';
        };
        const std::string_view first = lines_.front();
        if (indent_ > 0 && first[indent_ - 1] == ' ' && !is_literal() && !is_wall_column(0)) {
            return report(first, "every row begins with spaces");
        }
        if (std::ranges::all_of(lines_, has_trailing_space) && !is_wall_column(width_ - 1)) {
            return report(first.substr(right), "every row ends with spaces");
        }
        if (above_.size() >= right) return report(above_, "this line is all spaces");
        if (below_.size() >= right) return report(below_, "this line is all spaces");
        if (rows_.size() > 1 && std::ranges::all_of(rows_, is_spaced_out)) {
            return report(rows_.front().substr(1), "every second column is spaces");
        }
        return std::nullopt;
    }

    bool is_wall_column(std::size_t x) const {
        return std::ranges::all_of(
            rows_, [&](std::string_view row) { return x < row.size() && legend_->terrain(row[x]) == wall; });
    }

    static bool is_spaced_out(std::string_view row) {
        for (std::size_t x = 0; x < row.size(); ++x) {
            if ((row[x] == ' ') != (x % 2 == 1)) return false;
        }
        return true;
    }

    Source source_;
    std::string_view text_;
    const Legend* legend_;
    SymbolRows lines_;
    SymbolRows rows_;  // The lines, without their margins.
    std::string_view above_;
    std::string_view below_;
    std::size_t indent_ = 0;
    std::size_t width_ = 0;
    bool spaces_are_cells_ = false;
};

}  // namespace gridwend::detail::io
