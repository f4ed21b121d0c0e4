// Draws a square or hexagonal map as an SVG picture, with a path, a recorded search or a field on it.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <format>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "../cell.hpp"
#include "../core/recorder.hpp"
#include "../distance_field.hpp"
#include "../grid.hpp"
#include "../spaces/hex.hpp"
#include "colors.hpp"
#include "detail/svg_geometry.hpp"
#include "detail/svg_layer.hpp"
#include "detail/xml_text.hpp"

namespace gridwend {

/// A picture of a map. Each call draws at once and keeps no reference, and the order of calls does not matter.
class Svg {
public:
    /// The longest side of a map whose cells are labelled with numbers.
    static constexpr int label_limit = 20;

    /// Draws the walls and the terrain.
    explicit Svg(const Grid& grid) : Svg(grid, std::nullopt, std::nullopt) {}

    /// Draws a HexMap or a WrappedMap.
    explicit Svg(const detail::PlanarMap& map) : Svg(map.get_grid(), get_view(map).layout, get_view(map).wrap) {}

    /// Sets the line of UTF-8 text above the map.
    Svg& title(std::string_view text) {
        title_ = detail::io::escape_xml(text);
        title_length_ = static_cast<std::int64_t>(text.size());
        return *this;
    }

    /// Draws a line through the cells, such as a Path or smoothed waypoints, and marks its ends.
    Svg& path(ListView<Cell> cells, colors::Rgb color = colors::path) {
        if (cells.empty()) return *this;
        std::vector<Point> points = {geometry_.get_center(cells[0])};
        for (std::size_t i = 1; i < cells.size(); ++i) {
            const Cell next = geometry_.unwrap_step(cells[i - 1], cells[i]);
            points.push_back(geometry_.get_center(next));
            if (next == cells[i]) continue;
            add_polyline(points, color);
            points = {geometry_.get_center(geometry_.unwrap_step(cells[i], cells[i - 1])),
                      geometry_.get_center(cells[i])};
        }
        add_polyline(points, color);
        return mark(cells[cells.size() - 1], colors::goal).mark(cells[0], colors::start);
    }

    /// Puts a dot on a cell.
    Svg& mark(Cell cell, colors::Rgb color = colors::goal) {
        const Point center = geometry_.get_center(cell);
        marks_ += std::format("<circle cx=\"{}\" cy=\"{}\" r=\"{}\" fill=\"{}\"/>\n", center.x, center.y,
                              get_line_width() * 2, detail::io::format_color(color));
        return *this;
    }

    /// Shades the open and closed cells after the first `steps` events. A small map shows G, H and F as well.
    Svg& search(const Recorder& recorder, std::size_t steps = SIZE_MAX) {
        const ListView<Recorder::Event> events = recorder.events();
        detail::io::SvgLayer layer(geometry_);
        for (std::size_t i = 0; i < detail::min_value(steps, events.size()); ++i) {
            if (geometry_.contains(events[i].node))
                layer.set_cell(events[i].node, events[i].change == NodeChange::closed ? 2 : 1);
        }
        search_ += layer.to_svg({{{}, colors::open_cell, colors::closed_cell}});
        if (!has_labels()) return *this;
        for (const std::vector<Recorder::Event>& set : {recorder.closed(steps), recorder.open(steps)}) {
            for (const Recorder::Event& event : set) {
                if (!geometry_.contains(event.node)) continue;
                add_label(event.node, {-26, -32}, {0, -30}, "G " + format_cost(event.g));
                add_label(event.node, {26, -32}, {0, -15}, "H " + format_cost(event.h));
                add_label(event.node, {-25, 43}, {0, 39}, "F " + format_cost(event.f), " font-weight=\"bold\"");
            }
        }
        return *this;
    }

    /// Shades each cell by its cost. A small map shows the cost, and an arrow towards the next cell.
    Svg& field(const DistanceField& distances) {
        detail::io::SvgLayer layer(geometry_);
        const auto is_reached = [&](Cell cell) { return !detail::is_unbounded(distances.cost(cell)); };
        double max_cost = 1;
        layer.for_each_cell([&](Cell cell) {
            if (is_reached(cell)) max_cost = detail::max_value(max_cost, distances.cost(cell));
        });
        constexpr int band_count = 64;  // Few enough to make long runs, which keep the file small.
        detail::io::Palette palette{};
        for (int band = 0; band <= band_count; ++band) {
            palette[static_cast<std::size_t>(band) + 1] = colors::field(static_cast<double>(band) / band_count);
        }
        layer.fill_cells([&](Cell cell) {
            if (!is_reached(cell)) return 0;
            return 1 + static_cast<int>(distances.cost(cell) / max_cost * band_count);
        });
        field_ += layer.to_svg(palette);
        if (!has_labels()) return *this;
        layer.for_each_cell([&](Cell cell) {
            if (!is_reached(cell)) return;
            add_label(cell, {0, 30}, {0, 26}, format_cost(distances.cost(cell)));
            if (const Cell next = distances.next(cell); next != cell)
                add_arrow(cell, geometry_.unwrap_step(cell, next));
        });
        return *this;
    }

    /// The text of the SVG file.
    std::string str() const {
        using namespace detail;
        const auto [width, height] = geometry_.get_extent();
        const std::int64_t side = get_longest_side() * io::svg_cell_size;
        const std::int64_t title_height = title_.empty() ? 0 : side / 14;
        const std::int64_t side_in_pixels =
            min_value<std::int64_t>(get_longest_side() * 80, has_labels() ? 1200 : 1024);
        const auto to_pixels = [&](std::int64_t units) {
            return max_value<std::int64_t>(1, units * side_in_pixels / side);
        };
        const std::string ink = io::format_color(colors::ink);
        std::string svg = std::format(
            R"(<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink")"
            R"( width="{}" height="{}" viewBox="0 {} {} {}")"
            R"( font-family="sans-serif" text-anchor="middle" fill="{}">{})",
            to_pixels(width), to_pixels(height + title_height), -title_height, width, height + title_height, ink, '\n');
        if (!title_.empty()) svg += "<title>" + title_ + "</title>\n";
        svg += std::format("<rect y=\"{}\" width=\"{}\" height=\"{}\" fill=\"{}\"/>\n", -title_height, width,
                           height + title_height, io::format_color(colors::terrain(1)));
        if (!title_.empty()) {
            const std::int64_t font_size = min_value(title_height / 2, width * 8 / 5 / title_length_ + 1);
            svg += std::format("<text x=\"{}\" y=\"{}\" font-size=\"{}\">{}</text>\n", width / 2, -title_height / 3,
                               font_size, title_);
        }
        const auto add_group = [&](const std::string& attributes, const std::string& content) {
            if (!content.empty()) svg.append("<g").append(attributes).append(">\n").append(content).append("</g>\n");
        };
        const std::string edges = geometry_.layout ? "" : R"( shape-rendering="crispEdges")";
        const std::string stroke = R"( fill="none" stroke-linecap="round" stroke-linejoin="round")";
        add_group(edges, terrain_);
        add_group(edges + R"( opacity="0.8")", field_);
        add_group(edges + R"( opacity="0.6")", search_);
        add_group(std::format(R"({} stroke="{}" stroke-opacity="0.25" stroke-width="2")", stroke, ink),
                  format_grid_lines());
        add_group(std::format(R"({} stroke="{}" stroke-opacity="0.7" stroke-width="3")", stroke, ink), arrows_);
        add_group(std::format(R"({} stroke-width="{}" stroke-opacity="0.8")", stroke, get_line_width()), paths_);
        add_group("", marks_);
        add_group(R"( font-size="14")", labels_);
        return svg + "</svg>\n";
    }

private:
    using Point = detail::io::SvgPoint;

    Svg(const Grid& grid, std::optional<HexLayout> layout, std::optional<Wrap> wrap)
        : geometry_{grid.width(), grid.height(), layout, wrap} {
        // Floor is the background, so it exchanges indices with the wall to become the transparent colour.
        const auto swap_indices = [](int value) { return value < 2 ? 1 - value : value; };
        detail::io::Palette palette{};
        for (int i = 0; i < 256; ++i) palette[static_cast<std::size_t>(i)] = colors::terrain(swap_indices(i));
        detail::io::SvgLayer layer(geometry_);
        layer.fill_cells([&](Cell cell) { return swap_indices(grid.at(cell)); });
        terrain_ = layer.to_svg(palette);
        if (!has_labels()) return;
        layer.for_each_cell([&](Cell cell) {
            if (grid.at(cell) > 1) add_label(cell, {30, 43}, {32, 5}, std::format("&#215;{}", grid.at(cell)));
        });
    }

    std::int64_t get_longest_side() const {
        return detail::max_value(1, detail::max_value(geometry_.width, geometry_.height));
    }
    bool has_labels() const { return get_longest_side() <= label_limit; }

    /// At least about three pixels, however large the map.
    std::int64_t get_line_width() const { return 6 + get_longest_side() * detail::io::svg_cell_size / 340; }

    /// With one decimal where that fits a cell.
    static std::string format_cost(double cost) {
        const long long tenths = std::llround(std::fabs(cost) * 10);
        if (tenths % 10 == 0 || tenths >= 1000) return std::to_string(std::llround(cost));
        return std::format("{}{}.{}", cost < 0 ? "-" : "", tenths / 10, tenths % 10);
    }

    /// The offsets are from the cell's centre.
    void add_label(Cell cell, Point square_offset, Point hex_offset, const std::string& text, const char* style = "") {
        const Point center = geometry_.get_center(cell);
        const Point offset = geometry_.layout ? hex_offset : square_offset;
        labels_ +=
            std::format("<text x=\"{}\" y=\"{}\"{}>{}</text>\n", center.x + offset.x, center.y + offset.y, style, text);
    }

    /// Omits the points in the middle of straight runs.
    void add_polyline(const std::vector<Point>& points, colors::Rgb color) {
        std::string list = format_point(points[0]);
        for (std::size_t i = 1; i < points.size(); ++i) {
            const bool is_straight = i + 1 < points.size() && 2 * points[i].x == points[i - 1].x + points[i + 1].x &&
                                     2 * points[i].y == points[i - 1].y + points[i + 1].y;
            if (!is_straight) list += ',' + format_point(points[i]);
        }
        paths_ += std::format("<polyline stroke=\"{}\" points=\"{}\"/>\n", detail::io::format_color(color), list);
    }

    void add_arrow(Cell from, Cell to) {
        const Point center = geometry_.get_center(from);
        const auto dx = static_cast<double>(geometry_.get_center(to).x - center.x);
        const auto dy = static_cast<double>(geometry_.get_center(to).y - center.y);
        const double scale = 7 / std::hypot(dx, dy);
        const auto format_vertex = [&](int along, int across) {
            return format_point(Point{center.x + std::llround((dx * along - dy * across) * scale),
                                      center.y + std::llround((dy * along + dx * across) * scale)});
        };
        arrows_ += std::format("<path d=\"M{0}L{1}M{2}L{1}L{3}\"/>\n", format_vertex(-2, 0), format_vertex(2, 0),
                               format_vertex(1, 1), format_vertex(1, -1));
    }

    /// The borders between cells, on a map that is small enough to show them.
    std::string format_grid_lines() const {
        constexpr std::int64_t cell_size = detail::io::svg_cell_size;
        if (get_longest_side() > 64) return "";
        std::string data;
        if (geometry_.layout) {
            for (int y = 0; y < geometry_.height; ++y) data += geometry_.format_outline({0, y}, geometry_.width);
        } else {
            for (int x = 0; x <= geometry_.width; ++x)
                data += std::format("M{} 0v{}", x * cell_size, geometry_.height * cell_size);
            for (int y = 0; y <= geometry_.height; ++y)
                data += std::format("M0 {}h{}", y * cell_size, geometry_.width * cell_size);
        }
        return "<path d=\"" + data + "\"/>\n";
    }

    detail::io::SvgGeometry geometry_;
    std::int64_t title_length_ = 0;
    std::string title_;
    // The layers, lowest first.
    std::string terrain_;
    std::string field_;
    std::string search_;
    std::string arrows_;
    std::string paths_;
    std::string marks_;
    std::string labels_;
};

}  // namespace gridwend
