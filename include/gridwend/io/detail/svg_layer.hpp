// One colour for each cell of a picture: shapes on a small map, and an embedded PNG on a large one.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <format>
#include <string>

#include "../../cell.hpp"
#include "../colors.hpp"
#include "png.hpp"
#include "svg_geometry.hpp"

namespace gridwend::detail::io {

inline std::string format_color(colors::Rgb color) {
    return std::format("#{:02x}{:02x}{:02x}", color.r, color.g, color.b);
}

class SvgLayer {
public:
    /// A transparent layer. On a huge map one pixel represents a square of cells.
    explicit SvgLayer(const SvgGeometry& geometry) : geometry_(geometry) {
        constexpr std::size_t max_pixel_count = std::size_t{2048} * 2048;
        while (get_width() * get_height() > max_pixel_count) ++stride_;
        pixels_.resize(get_width() * get_height());
    }

    void set_cell(Cell cell, int color_index) {
        pixels_[static_cast<std::size_t>(cell.y / stride_) * get_width() + static_cast<std::size_t>(cell.x / stride_)] =
            static_cast<char>(color_index);
    }

    /// Calls `visitor(Cell)` for the first cell of each pixel, row by row.
    void for_each_cell(const auto& visitor) const {
        for (int y = 0; y < geometry_.height; y += stride_) {
            for (int x = 0; x < geometry_.width; x += stride_) visitor(Cell{x, y});
        }
    }

    /// Sets every pixel to `get_color_index(Cell)`.
    void fill_cells(const auto& get_color_index) {
        char* next = pixels_.data();
        for_each_cell([&](Cell cell) { *next++ = static_cast<char>(get_color_index(cell)); });
    }

    std::string to_svg(const Palette& palette) const {
        constexpr std::size_t max_shape_count = std::size_t{64} * 64;
        if (pixels_.size() <= max_shape_count) return format_shapes(palette);
        const std::string png = geometry_.layout && stride_ == 1 ? encode_staggered_png(palette)
                                                                 : encode_png(pixels_, get_width(), palette);
        // Hexagons are drawn as bricks, which omit the tips of the first and the last line.
        const SvgPoint inset = geometry_.orient(0, geometry_.layout ? SvgGeometry::hex_radius / 4 : 0);
        return std::format(
            R"(<image preserveAspectRatio="none" image-rendering="optimizeSpeed" style="image-rendering:pixelated")"
            R"( x="{}" y="{}" width="{}" height="{}" xlink:href="data:image/png;base64,{}"/>{})",
            inset.x, inset.y, geometry_.get_extent().x - 2 * inset.x, geometry_.get_extent().y - 2 * inset.y,
            encode_base64(png), '\n');
    }

private:
    std::size_t get_width() const { return static_cast<std::size_t>((geometry_.width + stride_ - 1) / stride_); }
    std::size_t get_height() const { return static_cast<std::size_t>((geometry_.height + stride_ - 1) / stride_); }

    /// Two pixels for each hexagon, so that alternate lines can shift by one.
    std::string encode_staggered_png(const Palette& palette) const {
        const bool in_columns = geometry_.has_hex_columns();
        const std::size_t width = in_columns ? get_width() : 2 * get_width() + 1;
        const std::size_t step = in_columns ? width : 1;
        std::string image(width * (in_columns ? 2 * get_height() + 1 : get_height()), '\0');
        const char* next = pixels_.data();
        for_each_cell([&](Cell cell) {
            const auto x = static_cast<std::size_t>(cell.x);
            const auto y = static_cast<std::size_t>(cell.y);
            const std::size_t index =
                (in_columns ? 2 * y * width + x : y * width + 2 * x) + (geometry_.is_shifted(cell) ? step : 0);
            image[index] = image[index + step] = *next++;
        });
        return encode_png(image, width, palette);
    }

    /// One path for each colour, made of its runs along the rows.
    std::string format_shapes(const Palette& palette) const {
        std::array<std::string, 256> runs;
        const std::size_t width = get_width();
        for (std::size_t begin = 0, end = 0; begin < pixels_.size(); begin = end) {
            end = min_value(pixels_.find_first_not_of(pixels_[begin], begin), begin - begin % width + width);
            const Cell first = {static_cast<int>(begin % width), static_cast<int>(begin / width)};
            runs[static_cast<unsigned char>(pixels_[begin])] +=
                geometry_.format_outline(first, static_cast<int>(end - begin));
        }
        std::string svg;
        for (std::size_t i = 1; i < runs.size(); ++i) {
            if (!runs[i].empty())
                svg += std::format("<path fill=\"{}\" d=\"{}\"/>\n", format_color(palette[i]), runs[i]);
        }
        return svg;
    }

    SvgGeometry geometry_;
    int stride_ = 1;
    std::string pixels_;  // Palette indices.
};

}  // namespace gridwend::detail::io
