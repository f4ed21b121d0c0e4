// Turns rows of characters into a Grid, for the ASCII and Moving AI readers.
#pragma once

#include <cstddef>
#include <memory_resource>
#include <string>
#include <string_view>
#include <vector>

#include "../../grid.hpp"
#include "../legend.hpp"
#include "../result.hpp"
#include "text.hpp"

namespace gridwend::detail::io {

using SymbolRows = std::vector<std::string_view>;

inline std::string describe_unknown_symbol(char symbol) {
    std::string message = quote({&symbol, 1}) + " is not in the legend";
    if (symbol == '0') return message + ": 0 is floor in some maps and wall in others, so the legend must say which";
    if (symbol == '\t') return message + ": a tab has no fixed width, so indent every row alike";
    if (symbol == ',' || symbol == ';') return message + ": if these are numbers, read the file as CSV";
    if (static_cast<unsigned char>(symbol) > 127) return message + ": a cell is one ASCII character";
    return message;
}

/// The first character that is not in the legend, and what follows it; empty if there is none.
inline std::string_view find_unknown_symbol(std::string_view row, const Legend& legend) {
    std::size_t x = 0;
    while (x < row.size() && legend.contains(row[x])) ++x;
    return row.substr(x);
}

/// The rows must be in the legend and within the limits. Short rows are padded with spaces.
inline Grid build_grid(const SymbolRows& rows, std::size_t width, const Legend& legend,
                       std::pmr::memory_resource* memory) {
    const auto get_terrain = [&](Cell cell) {
        const std::string_view row = rows[static_cast<std::size_t>(cell.y)];
        const auto x = static_cast<std::size_t>(cell.x);
        return legend.terrain(x < row.size() ? row[x] : ' ');
    };
    return Grid::generate(static_cast<int>(width), static_cast<int>(rows.size()), get_terrain, memory);
}

}  // namespace gridwend::detail::io
