// Parses the integers, lists and cells that users type.
#pragma once

#include <charconv>
#include <cstddef>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

#include <gridwend/cell.hpp>

namespace example {

template <class Integer>
std::optional<Integer> parse_integer(std::string_view text) {
    Integer value{};
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    return error == std::errc{} && end == text.data() + text.size() ? std::optional(value) : std::nullopt;
}

/// The non-empty items between `separators`, without surrounding spaces.
inline std::vector<std::string> split_list(const std::string& text, const char* separators = ",") {
    std::vector<std::string> items;
    const std::string skipped = std::string(separators) + ' ';
    for (std::size_t begin = text.find_first_not_of(skipped); begin != std::string::npos;) {
        const std::size_t end = text.find_first_of(separators, begin);
        const std::string item = text.substr(begin, end - begin);
        items.push_back(item.substr(0, item.find_last_not_of(' ') + 1));
        begin = text.find_first_not_of(skipped, end);
    }
    return items;
}

/// Cells written as `3,4`, `3 4` or `(3, 4)`.
inline std::vector<gridwend::Cell> parse_cells(const std::vector<std::string>& operands) {
    constexpr int max_coordinate = 1 << 28;  // Conversion from Tiled's coordinates must not overflow.
    std::vector<int> numbers;
    for (const std::string& operand : operands) {
        for (const std::string& item : split_list(operand, ", ()")) {
            const std::optional<int> number = parse_integer<int>(item);
            if (!number || *number > max_coordinate || *number < -max_coordinate)
                throw std::runtime_error("'" + operand + "' is not a cell: write x,y, as in 3,4");
            numbers.push_back(*number);
        }
    }
    if (numbers.size() % 2 != 0) throw std::runtime_error("a cell needs two numbers: write x,y, as in 3,4");
    std::vector<gridwend::Cell> cells;
    for (std::size_t i = 0; i < numbers.size(); i += 2) cells.push_back({numbers[i], numbers[i + 1]});
    return cells;
}

}  // namespace example
