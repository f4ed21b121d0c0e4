// Zoom and pan: where the map is within its viewport.
#pragma once

#include <algorithm>
#include <optional>

#include <imgui.h>

#include <gridwend/grid_transform.hpp>

#include "scene.hpp"

namespace playground {

inline gridwend::WorldPoint to_world_point(ImVec2 pixel) {
    return {static_cast<double>(pixel.x), static_cast<double>(pixel.y)};
}

class Camera {
public:
    /// Shows the whole map.
    void reset_view() {
        zoom_ = 1;
        origin_ = {0, 0};
    }

    /// Adapts to the viewport's size in pixels and to the map, either of which may change in any frame.
    void set_viewport(ImVec2 size, const Scene& scene) {
        viewport_ = size;
        layout_ = scene.settings.movement.hex_layout;
        // The extent, in distances between cell centres, with the half hexagon that shifted lines add.
        const gridwend::WorldPoint pitch = get_unit_pitch();
        const double margin = layout_ ? 0.5 : 0;
        extent_ = {std::max(scene.grid.width(), 1) * pitch.x + margin,
                   std::max(scene.grid.height(), 1) * pitch.y + margin};
        fit_scale_ = std::min(std::max(to_world_point(size).x, 1.0) / extent_.x,
                              std::max(to_world_point(size).y, 1.0) / extent_.y);
        pan_view({0, 0});
    }

    ImVec2 get_viewport() const { return viewport_; }

    /// The pixels between the centres of adjacent cells.
    double get_scale() const { return fit_scale_ * zoom_; }

    /// The distances between columns and between rows, at a scale of 1.
    gridwend::WorldPoint get_unit_pitch() const {
        constexpr double hex_pitch = 0.8660254037844386;
        if (!layout_) return {1, 1};
        return *layout_ <= gridwend::HexLayout::even_rows ? gridwend::WorldPoint{1, hex_pitch}
                                                          : gridwend::WorldPoint{hex_pitch, 1};
    }

    gridwend::GridTransform make_transform() const {
        return layout_ ? gridwend::GridTransform(*layout_, origin_, get_scale())
                       : gridwend::GridTransform(origin_, get_scale());
    }

    Cell find_cell(ImVec2 pixel) const { return make_transform().to_cell(to_world_point(pixel)); }

    /// Zooms, keeping the point under `pixel` fixed.
    void zoom_view(ImVec2 pixel, double factor) {
        constexpr double max_scale = 120;
        const double zoom = std::clamp(zoom_ * factor, 1.0, std::max(1.0, max_scale / fit_scale_));
        const double growth = zoom / zoom_ - 1;
        const gridwend::WorldPoint fixed = to_world_point(pixel);
        zoom_ = zoom;
        pan_view({(origin_.x - fixed.x) * growth, (origin_.y - fixed.y) * growth});
    }

    void pan_view(gridwend::WorldPoint offset) {
        const gridwend::WorldPoint size = to_world_point(viewport_);
        origin_ = {std::clamp(origin_.x + offset.x, std::min(0.0, size.x - extent_.x * get_scale()), 0.0),
                   std::clamp(origin_.y + offset.y, std::min(0.0, size.y - extent_.y * get_scale()), 0.0)};
    }

private:
    ImVec2 viewport_;
    std::optional<gridwend::HexLayout> layout_;
    gridwend::WorldPoint extent_ = {1, 1};
    gridwend::WorldPoint origin_ = {0, 0};
    double fit_scale_ = 1;
    double zoom_ = 1;
};

}  // namespace playground
