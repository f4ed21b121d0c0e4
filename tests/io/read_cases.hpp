// Table-driven checks of a reader: each input gives an exact grid, or an error with a known prefix.
#pragma once

#include <initializer_list>
#include <string>

#include <gridwend/io/ascii.hpp>

#include "support/catch.hpp"

namespace support {

/// The rows, with a slash after each.
inline std::string format_result(const gridwend::Grid& grid) {
    std::string text = gridwend::draw_ascii(grid);
    for (char& c : text) c = c == '\n' ? '/' : c;
    return text;
}

/// The rows, or the error as "line:column message".
template <class T>
std::string format_result(const gridwend::ReadResult<T>& result) {
    const gridwend::ReadError& error = result.error();
    if (!result) return std::to_string(error.line) + ':' + std::to_string(error.column) + ' ' + error.message;
    if constexpr (requires { result->grid; }) {
        return format_result(result->grid);
    } else {
        return format_result(*result);
    }
}

struct ReadCase {
    std::string text;
    std::string expected;
};

void check_cases(const auto& read, std::initializer_list<ReadCase> cases) {
    for (const auto& [text, expected] : cases) {
        const auto result = read(text);
        INFO(text.substr(0, 400) << "\ngives " << format_result(result));
        CHECK(format_result(result).substr(0, result ? std::string::npos : expected.size()) == expected);
    }
}

}  // namespace support
