// The geometry of Tiled's orientations. In each, the tile centres are an affine image of the integer lattice.
#pragma once

#include <cmath>
#include <cstdint>
#include <vector>

#include "../../cell.hpp"
#include "../../spaces/hex.hpp"
#include "../../support/bits.hpp"

namespace gridwend {

/// The orientation of a Tiled map.
enum class TiledOrientation : std::uint8_t { orthogonal, isometric, oblique, staggered, hexagonal };

namespace detail::io {

struct Vector2 {
    double x = 0;
    double y = 0;

    friend Vector2 operator+(Vector2 a, Vector2 b) { return {a.x + b.x, a.y + b.y}; }
    friend Vector2 operator-(Vector2 a, Vector2 b) { return {a.x - b.x, a.y - b.y}; }
    friend Vector2 operator*(Vector2 a, double factor) { return {a.x * factor, a.y * factor}; }
};

inline double cross_product(Vector2 a, Vector2 b) { return a.x * b.y - a.y * b.x; }

constexpr bool staggers_rows(HexLayout layout) {
    return layout == HexLayout::odd_rows || layout == HexLayout::even_rows;
}
constexpr int get_stagger_parity(HexLayout layout) {
    return layout == HexLayout::even_rows || layout == HexLayout::even_columns ? 1 : 0;
}

constexpr HexLayout make_hex_layout(bool in_rows, bool is_even) {
    if (in_rows) return is_even ? HexLayout::even_rows : HexLayout::odd_rows;
    return is_even ? HexLayout::even_columns : HexLayout::odd_columns;
}

/// Converts staggered tile coordinates to the lattice whose axes point south-east and south-west.
constexpr Cell unstagger_tile(Cell tile, HexLayout layout) {
    const int parity = get_stagger_parity(layout);
    const Cell doubled = staggers_rows(layout) ? Cell{2 * tile.x + ((tile.y + parity) & 1), tile.y}
                                               : Cell{tile.x, 2 * tile.y + ((tile.x + parity) & 1)};
    return {(doubled.y + doubled.x - parity) / 2, (doubled.y - doubled.x + parity) / 2};
}

/// The inverse of `unstagger_tile`.
constexpr Cell stagger_tile(Cell point, HexLayout layout) {
    const Cell doubled = {point.x - point.y + get_stagger_parity(layout), point.x + point.y};
    return staggers_rows(layout) ? Cell{doubled.x >> 1, doubled.y} : Cell{doubled.x, doubled.y >> 1};
}

/// The bounding box of rectangles of tiles, each under a shift or a conversion to the lattice.
class BoundingBox {
public:
    void add_area(Area tiles, const auto& transform) {
        // With staggering, an extreme may lie in the second row or column from a corner.
        for (const int x : {0, 1, tiles.width - 2, tiles.width - 1}) {
            for (const int y : {0, 1, tiles.height - 2, tiles.height - 1}) {
                if (x < 0 || y < 0 || x >= tiles.width || y >= tiles.height) continue;
                const Cell point = transform(Cell{tiles.x + x, tiles.y + y});
                low_ = {min_value(low_.x, point.x), min_value(low_.y, point.y)};
                high_ = {max_value(high_.x, point.x), max_value(high_.y, point.y)};
            }
        }
    }

    bool is_empty() const { return low_.x > high_.x; }
    Area get_area() const { return {low_.x, low_.y, high_.x - low_.x + 1, high_.y - low_.y + 1}; }

private:
    Cell low_ = {INT32_MAX, INT32_MAX};
    Cell high_ = {INT32_MIN, INT32_MIN};
};

/// Converts between tiles, lattice points, screen pixels and the coordinates in which objects are stored.
class TileGeometry {
public:
    struct Parameters {
        TiledOrientation orientation;
        HexLayout stagger;
        int tile_width;
        int tile_height;
        int hex_side_length;
        Vector2 skew;
    };

    explicit TileGeometry(const Parameters& map) : map_(map) {
        const Vector2 size = {static_cast<double>(map.tile_width), static_cast<double>(map.tile_height)};
        if (is_staggered()) {
            // Tiled rounds the slanted part of a tile down to whole pixels.
            const int side = map.orientation == TiledOrientation::hexagonal ? map.hex_side_length : 0;
            const Vector2 flat = staggers_rows(map.stagger) ? Vector2{0, 1.0 * side} : Vector2{1.0 * side, 0};
            const Vector2 slant = {std::floor((size.x - flat.x) / 2), std::floor((size.y - flat.y) / 2)};
            const Vector2 pitch = slant + flat;
            const Vector2 half = slant + flat * 0.5;
            axis_u_ = pitch;
            axis_v_ = {-pitch.x, pitch.y};
            center_ = half + Vector2{get_stagger_parity(map.stagger) * pitch.x, 0};
            if (side != 0 && is_invertible()) {
                const Vector2 first = staggers_rows(map.stagger) ? Vector2{half.x, -flat.y / 2} : Vector2{half.x, 0};
                const Vector2 second =
                    staggers_rows(map.stagger) ? Vector2{half.x, flat.y / 2} : Vector2{flat.x / 2, half.y};
                const Vector2 third = {-flat.x / 2, half.y};
                outline_ = {first, second, third, first * -1, second * -1, third * -1};
                for (Vector2& vertex : outline_) vertex = to_lattice_vector(vertex);
            }
        } else {
            const bool is_isometric = map.orientation == TiledOrientation::isometric;
            const Vector2 skew = map.orientation == TiledOrientation::oblique ? map.skew : Vector2{};
            axis_u_ = is_isometric ? size * 0.5 : Vector2{size.x, skew.y};
            axis_v_ = is_isometric ? Vector2{-size.x / 2, size.y / 2} : Vector2{skew.x, size.y};
            center_ = (axis_u_ + axis_v_) * 0.5;
        }
    }

    const Parameters& get_parameters() const { return map_; }

    /// Whether alternate rows or columns are shifted: a staggered or hexagonal map.
    bool is_staggered() const { return map_.orientation >= TiledOrientation::staggered; }

    /// Whether tiles have an area, without which pixels cannot be converted to tiles.
    bool is_invertible() const {
        return map_.tile_width > 0 && map_.tile_height > 0 && cross_product(axis_u_, axis_v_) != 0;
    }

    Cell to_lattice(Cell tile) const { return is_staggered() ? unstagger_tile(tile, map_.stagger) : tile; }
    Cell to_tile(Cell point) const { return is_staggered() ? stagger_tile(point, map_.stagger) : point; }

    Vector2 to_lattice_vector(Vector2 pixels) const {
        const double determinant = cross_product(axis_u_, axis_v_);
        return {cross_product(pixels, axis_v_) / determinant, cross_product(axis_u_, pixels) / determinant};
    }

    /// A screen position in lattice coordinates, in which tile centres are integers.
    Vector2 to_lattice_position(Vector2 screen) const { return to_lattice_vector(screen - center_); }

    /// Projects object coordinates to the screen. An isometric map measures both of them in tile heights.
    Vector2 to_screen(Vector2 position) const {
        if (is_staggered()) return position;
        const int unit_x = map_.orientation == TiledOrientation::isometric ? map_.tile_height : map_.tile_width;
        return axis_u_ * (position.x / unit_x) + axis_v_ * (position.y / map_.tile_height);
    }

    /// The convex outline of the tile at lattice point (0, 0).
    const std::vector<Vector2>& get_outline() const { return outline_; }

private:
    Parameters map_;
    Vector2 axis_u_;  // The screen displacement of one lattice step along each axis.
    Vector2 axis_v_;
    Vector2 center_;  // The screen position of lattice point (0, 0).
    std::vector<Vector2> outline_ = {{-0.5, -0.5}, {0.5, -0.5}, {0.5, 0.5}, {-0.5, 0.5}};
};

}  // namespace detail::io
}  // namespace gridwend
