// The positions and outlines of square and hexagonal cells, in SVG units.
#pragma once

#include <cstdint>
#include <format>
#include <optional>
#include <string>

#include "../../cell.hpp"
#include "../../spaces/hex.hpp"

namespace gridwend::detail::io {

/// The distance between adjacent cells. It makes every coordinate an integer.
inline constexpr std::int64_t svg_cell_size = 100;

struct SvgPoint {
    std::int64_t x;
    std::int64_t y;
};

inline std::string format_point(SvgPoint point) { return std::format("{} {}", point.x, point.y); }

struct SvgGeometry {
    static constexpr std::int64_t hex_pitch = 87;   // Between lines of hexagons.
    static constexpr std::int64_t hex_radius = 58;  // From the centre to a vertex.

    int width;
    int height;
    std::optional<HexLayout> layout;
    std::optional<Wrap> wrap;

    bool contains(Cell cell) const { return cell.x >= 0 && cell.y >= 0 && cell.x < width && cell.y < height; }
    bool has_hex_columns() const { return layout == HexLayout::odd_columns || layout == HexLayout::even_columns; }

    /// Whether the cell's line is shifted by half a hexagon.
    bool is_shifted(Cell cell) const {
        const bool shifts_even_lines = layout == HexLayout::even_rows || layout == HexLayout::even_columns;
        return layout && (((has_hex_columns() ? cell.x : cell.y) & 1) == 0) == shifts_even_lines;
    }

    /// Converts distances along and across the lines of hexagons to x and y, or the reverse.
    SvgPoint orient(std::int64_t along, std::int64_t across) const {
        return has_hex_columns() ? SvgPoint{across, along} : SvgPoint{along, across};
    }

    SvgPoint get_center(Cell cell) const {
        const auto [position, line] = orient(cell.x, cell.y);
        return orient(position * svg_cell_size + svg_cell_size / (is_shifted(cell) ? 1 : 2),
                      layout ? line * hex_pitch + hex_radius : line * svg_cell_size + svg_cell_size / 2);
    }

    SvgPoint get_extent() const {
        const auto [length, line_count] = orient(max_value(width, 1), max_value(height, 1));
        if (!layout) return {length * svg_cell_size, line_count * svg_cell_size};
        return orient(length * svg_cell_size + svg_cell_size / 2, line_count * hex_pitch + hex_radius / 2);
    }

    /// The neighbour `to` of `from`, moved off the map if the step crosses a seam.
    Cell unwrap_step(Cell from, Cell to) const {
        const auto unwrap = [](int a, int b, int period) {
            const bool crosses_seam = period > 2 && min_value(a, b) == 0 && max_value(a, b) == period - 1;
            return crosses_seam ? b + (a > b ? period : -period) : b;
        };
        return {wrap == Wrap::x || wrap == Wrap::both ? unwrap(from.x, to.x, width) : to.x,
                wrap == Wrap::y || wrap == Wrap::both ? unwrap(from.y, to.y, height) : to.y};
    }

    /// Path data for the outline of `count` cells of a row.
    std::string format_outline(Cell first, int count) const {
        if (!layout) {
            return std::format("M{0} {1}h{2}v{3}h-{2}z", first.x * svg_cell_size, first.y * svg_cell_size,
                               count * svg_cell_size, svg_cell_size);
        }
        constexpr std::int64_t half = svg_cell_size / 2;
        constexpr std::int64_t slant = hex_radius / 2;
        std::string edges;
        for (const SvgPoint edge : {orient(half, slant), orient(0, hex_radius), orient(-half, slant),
                                    orient(-half, -slant), orient(0, -hex_radius)}) {
            edges += 'l' + format_point(edge);
        }
        std::string data;
        for (int x = first.x; x < first.x + count; ++x) {
            const SvgPoint center = get_center({x, first.y});
            const SvgPoint offset = orient(0, -hex_radius);
            data += 'M' + format_point({center.x + offset.x, center.y + offset.y}) + edges + 'z';
        }
        return data;
    }
};

}  // namespace gridwend::detail::io
