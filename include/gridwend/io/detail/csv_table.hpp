// Converts the rows of a CSV table to a Grid, looking up each tile in the legend.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "../../grid.hpp"
#include "../result.hpp"
#include "../tile_legend.hpp"
#include "csv_fields.hpp"
#include "csv_layout.hpp"
#include "terrain_cache.hpp"
#include "text.hpp"

namespace gridwend::detail::io {

class CsvTable {
public:
    CsvTable(const Source& source, const TileLegend& legend, const CsvLayout& layout)
        : source_(source), legend_(&legend), layout_(layout), is_blank_a_tile_(legend.terrain_named("")) {}

    ReadResult<Grid> read_grid(std::pmr::memory_resource* memory) {
        for (const std::string_view row : layout_.rows) {
            if (layout_.separator != '\t' && trim(row).empty()) continue;
            if (auto error = read_row(row)) return *error;
        }
        if (height_ == 0) return source_.make_error(source_.get_text(), "there is no map: the text holds no tiles");
        if (first_blank_ && terrain_.find_first_not_of('\0') == npos) {
            return source_.make_error(*first_blank_,
                                      "only walls are filled in, so blank cells may be floor: "
                                      "give them a terrain with set_named(\"\", terrain)");
        }
        const char* next = terrain_.data();
        const auto get_terrain = [&](Cell) { return static_cast<std::uint8_t>(*next++); };
        return Grid::generate(static_cast<int>(width_), static_cast<int>(height_), get_terrain, memory);
    }

private:
    /// Unless the legend names the blank cell, blank fields before and after the tiles are a margin.
    std::optional<ReadError> read_row(std::string_view row) {
        // Each tile takes at least one byte of the row, except for a blank last field.
        row_terrain_.resize(max_value(row_terrain_.size(), row.size() + 1));
        char* const begin = row_terrain_.data();
        char* end = begin;
        std::size_t margin = 0;
        std::optional<std::string_view> gap;
        FieldReader fields = open_row(row);
        while (!fields.is_done()) {
            if (!gap && !layout_.has_digit_rows) end = read_integer_fields(fields, end);
            if (fields.is_done()) break;
            const std::string_view field = fields.read_field();
            if (field.empty() && !is_blank_a_tile_) {
                if (!first_blank_) first_blank_ = field;
                if (end == begin) ++margin;
                if (end != begin && !gap) gap = field;
                continue;
            }
            if (gap) return source_.make_error(*gap, blank_cell_message);
            const std::size_t tile_count = layout_.has_digit_rows ? field.size() : 1;
            if (tile_count > Grid::side_limit) return source_.check_size(row, tile_count, layout_.rows.size());
            for (std::size_t i = 0; i < tile_count; ++i) {
                const std::string_view tile = layout_.has_digit_rows ? field.substr(i, 1) : field;
                const std::optional<std::uint8_t> terrain = find_cached_terrain(tile);
                if (!terrain) return source_.make_error(tile, describe_unknown_tile(tile));
                *end++ = static_cast<char>(*terrain);
            }
        }
        const auto length = static_cast<std::size_t>(end - begin);
        if (length == 0) return std::nullopt;
        if (height_++ == 0) {
            width_ = length;
            margin_ = margin;
            const std::size_t row_count = count_rows();
            if (auto error = source_.check_size(row, width_, row_count)) return error;
            terrain_.reserve(min_value(width_ * row_count, source_.get_text().size()));
        }
        if (margin > margin_) return source_.make_error(row, blank_cell_message);
        if (margin < margin_) return source_.make_error(layout_.rows[0], blank_cell_message);
        if (length > width_ && height_ == 2 && first_blank_ && !gap)
            return source_.make_error(*first_blank_, blank_cell_message);
        if (length < width_ && gap) return source_.make_error(*gap, blank_cell_message);
        if (length != width_) return source_.make_error(get_end(row), describe_row_length(length, width_));
        terrain_.append(begin, length);
        return source_.check_size(row, width_, height_);
    }

    /// At most the map's height. It reads only the start of each row, so that a map past the limits is rejected early.
    std::size_t count_rows() const {
        std::size_t count = 0;
        for (const std::string_view row : layout_.rows) {
            FieldReader fields = open_row(row);
            if (is_blank_a_tile_ ? !fields.is_done() && !trim(row).empty() : !fields.read_non_blank_field().empty())
                ++count;
        }
        return count;
    }

    /// The fields after any row label.
    FieldReader open_row(std::string_view row) const {
        FieldReader fields(row, layout_.separator);
        if (layout_.has_index) is_blank_a_tile_ ? fields.read_field() : fields.read_non_blank_field();
        return fields;
    }

    /// Writes the terrain of the leading integer fields to `output`, and returns the end of what it wrote.
    char* read_integer_fields(FieldReader& fields, char* output) {
        fields.read_integers([&](std::int64_t number) {
            const auto terrain = find_cached_terrain(number);
            if (terrain) *output++ = static_cast<char>(*terrain);
            return terrain.has_value();
        });
        return output;
    }

    /// `set_others` does not cover negative plain ids: they indicate Tiled's export, in which 0 is not empty.
    std::optional<std::uint8_t> find_terrain(std::int64_t number) const {
        if (number < 0 && legend_->ids() == TileIds::plain) return LegendRules{*legend_}.find_by_id(number);
        return legend_->terrain(number);
    }

    std::optional<std::uint8_t> find_terrain(std::string_view field) const {
        if (const auto number = parse_number<std::int64_t>(field)) return find_terrain(*number);
        if (const auto terrain = legend_->terrain_named(unescape_field(field))) return terrain;
        if (const auto number = parse_integral_decimal(field)) return find_terrain(*number);
        return std::nullopt;
    }

    std::optional<std::uint8_t> find_cached_terrain(std::int64_t number) {
        return cache_.find_terrain(number, [this](std::int64_t key) { return find_terrain(key); });
    }

    /// Names and decimals are slow to look up, and a map has few distinct ones.
    std::optional<std::uint8_t> find_cached_terrain(std::string_view field) {
        constexpr std::size_t max_entry_count = 4096;
        if (field.size() == 1 && is_digit(field[0])) return find_cached_terrain(field[0] - '0');
        if (const auto entry = field_cache_.find(field); entry != field_cache_.end()) return entry->second;
        const std::optional<std::uint8_t> terrain = find_terrain(field);
        if (terrain && field_cache_.size() < max_entry_count) field_cache_.emplace(field, *terrain);
        return terrain;
    }

    /// An integer that was saved as floating point, such as 3.0 or 3.00e+00, unless digits may have been lost.
    std::optional<std::int64_t> parse_integral_decimal(std::string_view field) const {
        const std::optional<double> value = parse_number<double>(field);
        if (!value || *value != std::floor(*value)) return std::nullopt;
        const bool has_exponent = field.find_first_of("eE") != npos;
        const bool may_be_thousands = layout_.separator == ';' && field.size() > 4 && field[field.size() - 4] == '.';
        if (may_be_thousands || std::fabs(*value) >= (has_exponent ? 1e5 : 1e15)) return std::nullopt;
        return static_cast<std::int64_t>(*value);
    }

    std::string describe_unknown_tile(std::string_view field) const {
        if (const auto number =
                parse_number<std::int64_t>(field).or_else([&] { return parse_integral_decimal(field); })) {
            const std::optional<std::int64_t> id = legend_->id_of(*number);
            if (*number < 0 && legend_->ids() != TileIds::tiled_export) {
                return "tile " + std::to_string(*number) +
                       " is negative, as in Tiled's CSV export: make the legend with TileIds::tiled_export" +
                       (id ? ", or set this id" : "");
            }
            return id ? "tile " + std::to_string(*id) + " is not in the legend"
                      : quote(field) + " is not one of Tiled's 32-bit ids";
        }
        if (field.starts_with('<')) return "this is XML, not CSV: read it with read_tiled_map";
        if (has_only(field, "0123456789+-.,eE") && field.find_first_of("0123456789") != npos) {
            return quote(field) + " is not a tile: write an integer, in plain digits";
        }
        return quote(field) + " is neither a number nor a name in the legend";
    }

    static constexpr const char* blank_cell_message =
        "a cell is blank: fill it in, or give blank cells a terrain with set_named(\"\", terrain)";

    Source source_;
    const TileLegend* legend_;
    CsvLayout layout_;
    bool is_blank_a_tile_;
    TerrainCache cache_;
    std::unordered_map<std::string_view, std::uint8_t> field_cache_;
    std::string terrain_;
    std::vector<char> row_terrain_;
    std::optional<std::string_view> first_blank_;  // The first blank field that was treated as a margin.
    std::size_t width_ = 0;
    std::size_t height_ = 0;
    std::size_t margin_ = 0;
};

}  // namespace gridwend::detail::io
