// Prints and saves the result of a query.
#pragma once

#include <cstddef>
#include <format>
#include <fstream>
#include <functional>
#include <iostream>
#include <stdexcept>
#include <string>

#include <gridwend/io/ascii.hpp>
#include <gridwend/path.hpp>

namespace example {

inline std::string format_cell(gridwend::Cell cell) { return std::format("({},{})", cell.x, cell.y); }

/// `to_label(cell)` gives the coordinates to print.
template <class ToLabel = std::identity>
std::string format_cells(gridwend::ListView<gridwend::Cell> cells, const ToLabel& to_label = {}) {
    std::string text;
    for (const gridwend::Cell cell : cells) text += (text.empty() ? "" : " ") + format_cell(to_label(cell));
    return text;
}

/// The query and its result, on one line.
inline std::string format_summary(gridwend::Cell start, gridwend::Cell goal, const gridwend::Path& path) {
    const std::string query = format_cell(start) + " to " + format_cell(goal);
    if (path) return std::format("{}: cost {:.4f}", query, path.cost());
    switch (path.outcome()) {
        case gridwend::Outcome::blocked_start: return query + ": no path, as the start is a wall";
        case gridwend::Outcome::blocked_goal: return query + ": no path, as the goal is a wall";
        case gridwend::Outcome::outside_grid: return query + ": no path, as a cell is off the map";
        default: return query + ": no path, as the goal cannot be reached";
    }
}

/// Prints the map with the path if it fits a terminal, then the result.
template <class ToLabel = std::identity>
void print_result(const gridwend::Grid& grid, gridwend::Cell start, gridwend::Cell goal, const gridwend::Path& path,
                  std::size_t expansion_count, const ToLabel& to_label = {}) {
    if (grid.width() <= 120 && grid.height() <= 120) std::cout << gridwend::draw_ascii(grid, path) << '\n';
    std::cout << format_summary(to_label(start), to_label(goal), path) << '\n';
    if (path) std::cout << "cells: " << format_cells(path, to_label) << '\n';
    std::cout << "expansions: " << expansion_count << '\n';
}

inline void write_file(const std::string& file_path, const std::string& bytes) {
    std::ofstream file(file_path, std::ios::binary);
    if (!(file << bytes).flush()) throw std::runtime_error(file_path + ": cannot write the file");
}

}  // namespace example
