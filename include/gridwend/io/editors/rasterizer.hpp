// Conservative rasterization of polygons and polylines on a lattice of convex tiles.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <span>
#include <utility>
#include <vector>

#include "../../cell.hpp"
#include "../../support/bits.hpp"
#include "tile_geometry.hpp"

namespace gridwend::detail::io {

/// Takes lattice coordinates, and calls `visit(Cell)` at least once for each covered lattice point within `bounds`.
class Rasterizer {
public:
    Rasterizer(std::span<const Vector2> tile_outline, Area bounds) : outline_(tile_outline), bounds_(bounds) {}

    /// Visits the tiles whose centres are inside the polygon, by the even-odd rule.
    void fill_polygon(std::span<const Vector2> vertices, const auto& visit) const {
        const auto [top, bottom] = std::ranges::minmax(vertices, {}, &Vector2::y);
        std::vector<double> crossings;
        for (auto [y, y_end] = clip_range(top.y, bottom.y, bounds_.y, bounds_.height); y < y_end; ++y) {
            crossings.clear();
            Vector2 a = vertices.back();
            for (const Vector2 b : vertices) {
                if ((a.y <= y) != (b.y <= y)) crossings.push_back(interpolate_x(a, b, y));
                a = b;
            }
            std::ranges::sort(crossings);
            for (std::size_t i = 0; i + 1 < crossings.size(); i += 2) {
                for (auto [x, x_end] = clip_range(crossings[i], crossings[i + 1], bounds_.x, bounds_.width); x < x_end;
                     ++x)
                    visit(Cell{x, y});
            }
        }
    }

    /// Visits the tiles whose interiors the polygon's edges cross. An edge on a tile border crosses neither tile.
    void trace_polygon(std::span<const Vector2> vertices, const auto& visit) const {
        for (std::size_t i = 0; i < vertices.size(); ++i)
            trace_segment(vertices[i], vertices[(i + 1) % vertices.size()], visit);
    }

    /// Visits the tiles that the polyline crosses. A segment on a tile border takes the tiles on one side of it.
    void trace_polyline(std::span<const Vector2> vertices, const auto& visit) const {
        constexpr Vector2 bias = {3 * tolerance, 7 * tolerance};  // Parallel to no tile border.
        for (std::size_t i = 1; i < vertices.size(); ++i) {
            const Vector2 delta = vertices[i] - vertices[i - 1];
            const double length = std::hypot(delta.x, delta.y);
            if (length == 0) continue;
            // Shortened, so that the bias does not push an end into the next tile.
            const Vector2 inset = delta * min_value(0.5, 10 * tolerance / length);
            trace_segment(vertices[i - 1] + bias + inset, vertices[i] + bias - inset, visit);
        }
    }

private:
    /// The overlap that is ignored, in tiles. It absorbs the rounding of saved coordinates.
    static constexpr double tolerance = 1e-3;

    /// The half-open range of the integers in [low, high] that are also in [first, first + count).
    static std::pair<int, int> clip_range(double low, double high, int first, int count) {
        const auto clip = [&](double value) {
            return static_cast<int>(std::clamp<double>(value, first, first + count));
        };
        return {clip(std::ceil(low)), clip(std::floor(high) + 1)};
    }

    static double interpolate_x(Vector2 a, Vector2 b, double y) {
        return a.x + (b.x - a.x) * std::clamp((y - a.y) / (b.y - a.y), 0.0, 1.0);
    }

    void trace_segment(Vector2 a, Vector2 b, const auto& visit) const {
        if (a.y > b.y) std::swap(a, b);
        // No tile extends more than 1 from its centre along either axis.
        for (auto [y, y_end] = clip_range(a.y - 1, b.y + 1, bounds_.y, bounds_.height); y < y_end; ++y) {
            const double x0 = a.y == b.y ? a.x : interpolate_x(a, b, y - 1);
            const double x1 = a.y == b.y ? b.x : interpolate_x(a, b, y + 1);
            for (auto [x, x_end] = clip_range(min_value(x0, x1) - 1, max_value(x0, x1) + 1, bounds_.x, bounds_.width);
                 x < x_end; ++x) {
                const Vector2 center = {1.0 * x, 1.0 * y};
                if (crosses_tile(a - center, b - center)) visit(Cell{x, y});
            }
        }
    }

    /// Cyrus-Beck clipping against the outline, shrunk by the tolerance.
    bool crosses_tile(Vector2 a, Vector2 b) const {
        double enter = 0;
        double leave = 1;
        for (std::size_t i = 0; i < outline_.size(); ++i) {
            const Vector2 vertex = outline_[i] * (1 - 2 * tolerance);
            const Vector2 edge = outline_[(i + 1) % outline_.size()] - outline_[i];
            const double depth_a = cross_product(edge, a - vertex);
            const double depth_b = cross_product(edge, b - vertex);
            if (depth_a < 0 && depth_b < 0) return false;
            if (depth_a < 0) enter = max_value(enter, depth_a / (depth_a - depth_b));
            if (depth_b < 0) leave = min_value(leave, depth_a / (depth_a - depth_b));
        }
        return enter <= leave;
    }

    std::span<const Vector2> outline_;
    Area bounds_;
};

}  // namespace gridwend::detail::io
