// Reads a map that is drawn in text, and draws a grid with its path in text.
#pragma once

#include <array>
#include <cstddef>
#include <memory_resource>
#include <optional>
#include <string>
#include <string_view>

#include "../cell.hpp"
#include "../grid.hpp"
#include "detail/ascii_frame.hpp"
#include "detail/ascii_header.hpp"
#include "detail/symbol_rows.hpp"
#include "detail/text.hpp"
#include "file.hpp"
#include "legend.hpp"
#include "result.hpp"

namespace gridwend {

/// A map that was drawn in text.
struct AsciiMap {
    Grid grid;                  ///< The terrain.
    std::optional<Cell> start;  ///< The cell of the legend's start character, if any.
    std::optional<Cell> goal;   ///< The cell of the legend's goal character, if any.
};

/// Settles what `read_ascii` would otherwise detect, or report as ambiguous.
struct AsciiFormat {
    /// The number of non-blank lines above the map: titles, size lines and rulers.
    std::optional<std::size_t> header_line_count = std::nullopt;
};

namespace detail::io {

inline ReadResult<std::optional<Cell>> find_marker(const Source& source, const SymbolRows& rows,
                                                   std::optional<char> marker) {
    std::optional<Cell> cell;
    for (std::size_t y = 0; marker && y < rows.size(); ++y) {
        for (std::size_t x = rows[y].find(*marker); x != npos; x = rows[y].find(*marker, x + 1)) {
            const std::string_view symbol = rows[y].substr(x, 1);
            if (cell) {
                return source.make_error(
                    symbol, "a second " + quote(symbol) + ": to allow several, give it a terrain with Legend::set");
            }
            cell = Cell{static_cast<int>(x), static_cast<int>(y)};
        }
    }
    return cell;
}

}  // namespace detail::io

/// Reads one character for each cell, below the header lines that `format` specifies.
inline ReadResult<AsciiMap> read_ascii(std::string_view text, const Legend& legend, const AsciiFormat& format,
                                       std::pmr::memory_resource* memory = nullptr) {
    using namespace detail::io;
    const Source source(text);
    const ReadResult<std::string_view> body = format.header_line_count
                                                  ? skip_lines(source.get_text(), *format.header_line_count)
                                                  : skip_ascii_header(source, legend);
    if (!body) return body.error();
    AsciiFrame frame(source, *body, legend);
    if (const std::optional<ReadError> error = frame.locate_rows()) return *error;
    const auto start = find_marker(source, frame.get_rows(), legend.start());
    if (!start) return start.error();
    const auto goal = find_marker(source, frame.get_rows(), legend.goal());
    if (!goal) return goal.error();
    return AsciiMap{build_grid(frame.get_rows(), frame.get_width(), legend, memory), *start, *goal};
}

/// Reads one character for each cell. Skips a title, a size line, surrounding blank lines and shared indentation.
inline ReadResult<AsciiMap> read_ascii(std::string_view text, const Legend& legend = Legend::standard(),
                                       std::pmr::memory_resource* memory = nullptr) {
    return read_ascii(text, legend, AsciiFormat{}, memory);
}

/// The grid, a line for each row. The path is `*`, between the legend's start and goal characters if it has them.
inline std::string draw_ascii(const Grid& grid, ListView<Cell> path = {}, const Legend& legend = Legend::standard()) {
    const std::array<char, 256> symbols = legend.symbols();
    const std::size_t stride = static_cast<std::size_t>(grid.width()) + 1;
    std::string text(stride * static_cast<std::size_t>(grid.height()), '\n');
    const auto draw_cell = [&](Cell cell, char symbol) {
        if (!grid.contains(cell)) return;
        text[static_cast<std::size_t>(cell.y) * stride + static_cast<std::size_t>(cell.x)] = symbol;
    };
    for (int y = 0; y < grid.height(); ++y) {
        for (int x = 0; x < grid.width(); ++x) draw_cell({x, y}, symbols[static_cast<std::size_t>(grid.at({x, y}))]);
    }
    for (const Cell cell : path) draw_cell(cell, '*');
    if (!path.empty()) {
        draw_cell(path[path.size() - 1], legend.goal().value_or('*'));
        draw_cell(path[0], legend.start().value_or('*'));
    }
    return text;
}

}  // namespace gridwend
