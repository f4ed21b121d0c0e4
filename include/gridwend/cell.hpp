// Coordinates on a grid: a cell, a rectangle of cells, and a view of a list.
#pragma once

#include <array>  // For std::data and std::size, without the compile time of <iterator>.
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>  // For std::hash, without the compile time of <functional>.

#include "support/compiler.hpp"
#include "support/directions.hpp"

namespace gridwend {

/// A column and a row. (0, 0) is top left.
struct Cell {
    int x;
    int y;
};

GRIDWEND_INLINE constexpr bool operator==(Cell a, Cell b) { return a.x == b.x && a.y == b.y; }
GRIDWEND_INLINE constexpr bool operator!=(Cell a, Cell b) { return !(a == b); }

/// A rectangle of cells, from its top left.
struct Area {
    int x;
    int y;
    int width;
    int height;
};

/// A view of a vector, an array or a braced list, for passing to a function. It owns nothing.
template <class T>
class ListView {
public:
    constexpr ListView() = default;
    constexpr ListView(std::initializer_list<T> list) : ListView(list.begin(), list.end()) {}

    // A template, so that the cell {0, 0} is not read as two null pointers.
    template <std::convertible_to<const T*> First, std::convertible_to<const T*> Last>
    constexpr explicit ListView(First first, Last last) : begin_(first), end_(last) {}

    template <class List>
        requires requires(const List& list) {
            { std::data(list) } -> std::convertible_to<const T*>;
        }
    constexpr ListView(const List& list) : ListView(std::data(list), std::data(list) + std::size(list)) {}

    constexpr const T* begin() const { return begin_; }
    constexpr const T* end() const { return end_; }
    constexpr std::size_t size() const { return static_cast<std::size_t>(end_ - begin_); }
    constexpr bool empty() const { return begin_ == end_; }
    constexpr const T& operator[](std::size_t i) const { return begin_[i]; }

private:
    const T* begin_ = nullptr;
    const T* end_ = nullptr;
};

namespace detail {

GRIDWEND_INLINE constexpr Cell offset_cell(Cell cell, unsigned direction, int steps = 1) {
    return {cell.x + direction_x[direction] * steps, cell.y + direction_y[direction] * steps};
}

GRIDWEND_INLINE constexpr std::uint64_t pack_cell(Cell cell) {
    return std::uint64_t{static_cast<std::uint32_t>(cell.y)} << 32 | static_cast<std::uint32_t>(cell.x);
}

/// A cell of a grid in one word, for the inner loops.
struct PackedCell {
    std::uint32_t bits;

    GRIDWEND_INLINE constexpr explicit PackedCell(std::uint32_t word) : bits(word) {}
    GRIDWEND_INLINE constexpr PackedCell(Cell cell) : bits(static_cast<std::uint32_t>(cell.y << 16 | cell.x)) {}
    GRIDWEND_INLINE constexpr operator Cell() const {
        return {static_cast<int>(bits & 0xFFFFU), static_cast<int>(bits >> 16)};
    }
    GRIDWEND_INLINE constexpr bool operator==(PackedCell other) const { return bits == other.bits; }
};

/// Whether a path goes through `b` without turning.
constexpr bool runs_straight(Cell a, Cell b, Cell c) {
    return std::int64_t{b.x} - a.x == std::int64_t{c.x} - b.x && std::int64_t{b.y} - a.y == std::int64_t{c.y} - b.y;
}

}  // namespace detail
}  // namespace gridwend

template <>
struct std::hash<gridwend::Cell> {
    std::size_t operator()(gridwend::Cell cell) const noexcept {
        const std::uint64_t product = gridwend::detail::pack_cell(cell) * 0x9E3779B97F4A7C15;
        return static_cast<std::uint32_t>(product >> 32);
    }
};
