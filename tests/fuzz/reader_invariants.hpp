// Invariants of every reader's result, for any input.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <string_view>

#include <gridwend/grid.hpp>
#include <gridwend/io/result.hpp>

namespace fuzz {

inline void require(bool condition, const char* invariant) {
    if (condition) return;
    static_cast<void>(std::fprintf(stderr, "invariant violated: %s\n", invariant));
    std::abort();
}

inline std::string_view to_text(const std::uint8_t* data, std::size_t size) {
    return {static_cast<const char*>(static_cast<const void*>(data)), size};
}

inline void check_error(const gridwend::ReadError& error, std::string_view text) {
    require(error.line >= 1 && error.column >= 1, "an error has a position");
    require(error.line + error.column <= text.size() + 2, "the position is inside the text");
    require(!error.message.empty() && error.message.size() < 600, "the message is short");
    for (const char c : error.message) require(c >= ' ' && c <= '~', "the message is printable");
}

inline bool is_same_grid(const gridwend::Grid& a, const gridwend::Grid& b) {
    if (a.width() != b.width() || a.height() != b.height()) return false;
    for (int y = 0; y < a.height(); ++y) {
        for (int x = 0; x < a.width(); ++x) {
            if (a.at({x, y}) != b.at({x, y})) return false;
        }
    }
    return true;
}

/// The text as Windows would save it.
inline std::string convert_to_crlf(std::string_view text) {
    std::string out;
    for (const char c : text) {
        if (c == '\n' && (out.empty() || out.back() != '\r')) out += '\r';
        out += c;
    }
    return out;
}

/// `read(text)` gives a grid in proportion to the text or a well-formed error, and the same again with CRLF line ends.
template <class Read>
gridwend::ReadResult<gridwend::Grid> read_and_check(std::string_view text, const Read& read) {
    gridwend::ReadResult<gridwend::Grid> grid = read(text);
    const gridwend::ReadResult<gridwend::Grid> crlf_grid = read(convert_to_crlf(text));
    if (grid) {
        const std::size_t cells = static_cast<std::size_t>(grid->width()) * static_cast<std::size_t>(grid->height());
        require(cells >= 1 && cells <= 17 * (text.size() + 65536), "the grid is in proportion to the text");
        require(crlf_grid && is_same_grid(*grid, *crlf_grid), "line ends do not change a map");
    } else {
        check_error(grid.error(), text);
    }
    return grid;
}

}  // namespace fuzz
