// Reads the maps (.map) and scenarios (.scen) of the Moving AI Lab's benchmarks.
#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "../cell.hpp"
#include "../grid.hpp"
#include "detail/symbol_rows.hpp"
#include "detail/text.hpp"
#include "file.hpp"
#include "legend.hpp"
#include "result.hpp"

namespace gridwend {

/// One line of a scenario: a query under `Moves::eight`, with its published answer.
struct ScenarioQuery {
    int bucket = 0;        ///< A group of queries of about one length.
    std::string map;       ///< The map's file name, as the scenario gives it.
    int map_width = 0;     ///< The width that the cells refer to; 0 in a file with no version line.
    int map_height = 0;    ///< The same for the height.
    Cell start = {0, 0};   ///< The start cell.
    Cell goal = {0, 0};    ///< The goal cell.
    double cost = 0;       ///< The published cost of a cheapest path.
    double tolerance = 0;  ///< The maximum rounding error of the published cost.

    /// Whether a path's cost is the published one, within `tolerance`.
    bool matches(double path_cost) const { return std::fabs(path_cost - cost) <= tolerance; }
};

namespace detail::io {

/// Takes the text before the first of `separators` off the front of `rest`, with the surrounding blanks.
inline std::string_view take_word(std::string_view& rest, std::string_view separators = " \t") {
    const std::string_view word = rest.substr(0, rest.find_first_of(separators));
    rest = trim(rest.substr(word.size()));
    return trim_end(word);
}

inline bool is_keyword(std::string_view word, std::string_view lower_case) {
    if (word.size() != lower_case.size()) return false;
    for (std::size_t i = 0; i < word.size(); ++i) {
        if (word[i] != lower_case[i] && word[i] != lower_case[i] - 'a' + 'A') return false;
    }
    return true;
}

struct MapSize {
    std::size_t width;
    std::size_t height;
};

inline ReadResult<MapSize> read_map_header(const Source& source, LineReader& lines) {
    std::string_view rest = lines.read_non_blank_line();
    const std::string_view first = rest;
    if (!is_keyword(take_word(rest), "type"))
        return source.make_error(first, "expected 'type octile', not " + quote(first));
    if (!is_keyword(rest, "octile"))
        return source.make_error(rest, "the type is " + quote(rest) + ", but must be 'octile'");

    std::optional<std::uint64_t> width;
    std::optional<std::uint64_t> height;
    while (!width || !height) {
        rest = lines.read_non_blank_line();
        const std::string_view key = take_word(rest);
        const bool is_width = !width && is_keyword(key, "width");
        if (!is_width && (height || !is_keyword(key, "height"))) {
            return source.make_error(
                key, std::string("expected '") + (height ? "width" : "height") + "', not " + quote(key));
        }
        std::optional<std::uint64_t>& length = is_width ? width : height;
        length = parse_number<std::uint64_t>(rest);
        if (length.value_or(0) == 0) return source.make_error(rest, quote(rest) + " is not a size from 1 to 32767");
        if (auto error = source.check_size(rest, width.value_or(1), height.value_or(1))) return *error;
    }
    rest = lines.read_non_blank_line();
    if (!is_keyword(rest, "map")) return source.make_error(rest, "expected 'map', not " + quote(rest));
    return MapSize{static_cast<std::size_t>(*width), static_cast<std::size_t>(*height)};
}

/// The fields of a scenario's line. Only the first nine are kept, but all are counted.
struct QueryFields {
    std::array<std::string_view, 9> text{};
    std::size_t count = 0;

    QueryFields(std::string_view line, std::string_view separators) {
        for (; !line.empty(); ++count) {
            const std::string_view field = take_word(line, separators);
            if (count < text.size()) text[count] = field;
        }
    }
};

/// Published costs have two decimals or more, without trailing zeros, and some were summed in single precision.
inline double compute_tolerance(std::string_view printed, double cost) {
    const std::size_t point = printed.find('.');
    const std::size_t decimals = point == npos ? 0 : printed.size() - point - 1;
    return 0.5 * std::pow(10.0, -static_cast<double>(max_value<std::size_t>(decimals, 2))) + cost * 1e-6;
}

inline ReadResult<ScenarioQuery> read_query(const Source& source, std::string_view line, bool has_version) {
    const auto is_valid = [&](const QueryFields& split) {
        return split.count == 9 || (split.count == 7 && !has_version);
    };
    QueryFields fields(line, "\t");  // Tabs first, so that a map's name may hold spaces.
    if (!is_valid(fields)) fields = QueryFields(line, " \t");
    if (!is_valid(fields)) {
        return source.make_error(line, std::string("a query has ") + (has_version ? "9" : "7 or 9") +
                                           " fields between tabs or spaces, but this line has " +
                                           std::to_string(fields.count));
    }
    const std::size_t last = fields.count - 1;
    std::array<int, 8> numbers{};
    for (std::size_t i = 0; i < last; ++i) {
        if (i == 1) continue;
        numbers[i] = parse_number<int>(fields.text[i]).value_or(-1);
        if (numbers[i] < 0)
            return source.make_error(fields.text[i], quote(fields.text[i]) + " is not a non-negative integer");
        const bool is_outside = fields.count == 9 && i >= 4 && numbers[i] >= numbers[2 + i % 2];
        if (is_outside) {
            return source.make_error(fields.text[i], quote(fields.text[i]) + " is outside a map of " +
                                                         std::to_string(numbers[2]) + " by " +
                                                         std::to_string(numbers[3]));
        }
    }
    const std::string_view printed = fields.text[last];
    const double cost = parse_number<double>(printed).value_or(-1);
    if (cost < 0) return source.make_error(printed, quote(printed) + " is not a cost, such as 3.41421");
    return ScenarioQuery{numbers[0],
                         std::string(fields.text[1]),
                         fields.count == 9 ? numbers[2] : 0,
                         fields.count == 9 ? numbers[3] : 0,
                         {numbers[last - 4], numbers[last - 3]},
                         {numbers[last - 2], numbers[last - 1]},
                         cost,
                         compute_tolerance(printed, cost)};
}

}  // namespace detail::io

/// Reads a `.map` file. The grid is allocated only once every row that the header declares has been validated.
inline ReadResult<Grid> read_moving_ai_map(std::string_view text, const Legend& legend = Legend::moving_ai(),
                                           std::pmr::memory_resource* memory = nullptr) {
    using namespace detail::io;
    const Source source(text);
    LineReader lines(source.get_text());
    const ReadResult<MapSize> size = read_map_header(source, lines);
    if (!size) return size.error();

    const std::string prefix = "the header declares " + std::to_string(size->height) + " rows, but ";
    SymbolRows rows;
    for (std::string_view row = lines.read_non_blank_line(); !row.empty(); row = lines.read_non_blank_line()) {
        if (rows.size() == size->height) return source.make_error(row, prefix + "there are more");
        const std::string_view unknown = find_unknown_symbol(row, legend);
        if (!unknown.empty()) return source.make_error(unknown, describe_unknown_symbol(unknown.front()));
        if (row.size() != size->width) {
            return source.make_error(get_end(row.substr(0, size->width)), describe_row_length(row.size(), size->width));
        }
        rows.push_back(row);
    }
    if (rows.size() != size->height) {
        return source.make_error(get_end(source.get_text()), prefix + "there are " + std::to_string(rows.size()));
    }
    return build_grid(rows, size->width, legend, memory);
}

/// Reads a `.scen` file, of version 1 or of the older kind that has no version line.
inline ReadResult<std::vector<ScenarioQuery>> read_moving_ai_scenario(std::string_view text) {
    using namespace detail::io;
    const Source source(text);
    LineReader lines(source.get_text());
    std::string_view line = lines.read_non_blank_line();
    if (line.empty()) return source.make_error(source.get_text(), "there is no scenario: the text is blank");

    std::string_view version = line;
    const bool has_version = is_keyword(take_word(version), "version");
    if (has_version) {
        if (parse_number<double>(version) != 1.0) {
            return source.make_error(version, "the version is " + quote(version) + ", but must be 1");
        }
        line = lines.read_non_blank_line();
    }
    std::vector<ScenarioQuery> queries;
    for (; !line.empty(); line = lines.read_non_blank_line()) {
        ReadResult<ScenarioQuery> query = read_query(source, line, has_version);
        if (!query) return query.error();
        queries.push_back(*std::move(query));
    }
    return queries;
}

}  // namespace gridwend
