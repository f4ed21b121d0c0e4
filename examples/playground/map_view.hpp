// Draws the map and the results on it, into a Dear ImGui draw list.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <format>
#include <numbers>
#include <string>
#include <vector>

#include <imgui.h>

#include <gridwend/io/colors.hpp>

#include "camera.hpp"
#include "scene.hpp"
#include "solver.hpp"

namespace playground {

namespace colors = gridwend::colors;

inline ImU32 to_color(colors::Rgb color, unsigned alpha = 255) { return IM_COL32(color.r, color.g, color.b, alpha); }

class MapView {
public:
    MapView(const Camera& camera, const Scene& scene, const Results& results)
        : camera_(&camera),
          scene_(&scene),
          settings_(&scene.settings),
          results_(&results),
          transform_(camera.make_transform()),
          scale_(static_cast<float>(camera.get_scale())),
          line_width_(std::clamp(scale_ / 12, 2.0F, 8.0F)) {}

    void draw_map() const {
        list_->AddRectFilled({0, 0}, ImGui::GetIO().DisplaySize, to_color(colors::ink));
        list_->PushClipRect({0, 0}, camera_->get_viewport());
        scale_ >= 6 ? for_each_visible_cell(&MapView::draw_cell) : draw_cell_runs();
        if (settings_->shows_field && scale_ >= 12) for_each_visible_cell(&MapView::draw_arrow);
        if (results_->crowd != nullptr) draw_crowd(*results_->crowd);
        draw_path(results_->get_shown_path(), colors::path);
        draw_path(results_->waypoints, colors::smoothed);
        draw_any_angle_path();
        draw_endpoint(settings_->goal, colors::goal);
        draw_endpoint(settings_->start, colors::start);
        if (scale_ >= 56) for_each_visible_cell(&MapView::draw_labels);
        list_->PopClipRect();
    }

private:
    static ImVec2 to_pixel(gridwend::WorldPoint point) {
        return {static_cast<float>(point.x), static_cast<float>(point.y)};
    }
    int get_unit_size() const { return settings_->make_unit_options().unit_size; }
    ImVec2 get_center(Cell cell, int unit_size = 1) const { return to_pixel(transform_.to_world(cell, unit_size)); }

    /// The first and the last visible cell.
    std::array<Cell, 2> get_visible_range() const {
        const Cell first = camera_->find_cell({0, 0});
        const Cell last = camera_->find_cell(camera_->get_viewport());
        return {Cell{std::max(first.x - 1, 0), std::max(first.y - 1, 0)},
                Cell{std::min(last.x + 1, scene_->grid.width() - 1), std::min(last.y + 1, scene_->grid.height() - 1)}};
    }

    void for_each_visible_cell(void (MapView::*draw)(Cell) const) const {
        const auto [first, last] = get_visible_range();
        for (int y = first.y; y <= last.y; ++y) {
            for (int x = first.x; x <= last.x; ++x) (this->*draw)({x, y});
        }
    }

    ImU32 get_cell_color(Cell cell) const {
        colors::Rgb color = colors::terrain(scene_->grid.at(cell));
        if (results_->field.reaches(cell))
            color = mix(color, colors::field(results_->field.cost(cell) / results_->max_field_cost), 0.8);
        if (const SearchEvent* event = results_->find_event(cell)) {
            color = mix(color, event->change == gridwend::NodeChange::closed ? colors::closed_cell : colors::open_cell,
                        0.6);
        }
        if (settings_->shows_field_of_view && !results_->visible_cells.contains(cell))
            color = mix(color, colors::ink, 0.3);
        return to_color(color);
    }

    void draw_cell(Cell cell) const {
        const ImVec2 center = get_center(cell);
        const float half = scale_ / 2;
        if (!settings_->is_hex()) {
            const ImVec2 low = {std::round(center.x - half), std::round(center.y - half)};
            const ImVec2 high = {std::round(center.x + half), std::round(center.y + half)};
            list_->AddRectFilled(low, high, get_cell_color(cell));
            list_->AddRectFilled(low, {high.x, low.y + 1}, to_color(colors::ink, 40));
            list_->AddRectFilled(low, {low.x + 1, high.y}, to_color(colors::ink, 40));
            return;
        }
        const float radius = (half - 0.3F) * 2 / std::numbers::sqrt3_v<float>;
        const float first_angle = camera_->get_unit_pitch().x == 1 ? 0.5F : 0;
        for (int i = 0; i < 6; ++i) {
            const float angle = (first_angle + static_cast<float>(i)) * std::numbers::pi_v<float> / 3;
            list_->PathLineTo({center.x + radius * std::cos(angle), center.y + radius * std::sin(angle)});
        }
        list_->PathFillConvex(get_cell_color(cell));
    }

    /// Merges small cells into runs and samples at most one for each pixel, so the time follows the window's size.
    void draw_cell_runs() const {
        const auto [first, last] = get_visible_range();
        const int stride = static_cast<int>(std::ceil(1 / scale_));
        const double half = camera_->get_scale() * stride / 2;
        const ImVec2 margin = to_pixel({half * camera_->get_unit_pitch().x, half * camera_->get_unit_pitch().y});
        for (int y = first.y; y <= last.y; y += stride) {
            for (int x = first.x, end = x; x <= last.x; x = end) {
                const ImU32 color = get_cell_color({x, y});
                for (end = x + stride; end <= last.x && get_cell_color({end, y}) == color;) end += stride;
                const ImVec2 left = get_center({x, y});
                const float right = get_center({end - stride, y}).x;
                // Shifted columns are drawn level, because a run has one height.
                const float row = get_center({0, y}).y;
                list_->AddRectFilled({left.x - margin.x, row - margin.y}, {right + margin.x, row + margin.y}, color);
            }
        }
    }

    void draw_path(const std::vector<Cell>& cells, colors::Rgb color) const {
        for (const Cell cell : cells) list_->PathLineTo(get_center(cell, get_unit_size()));
        list_->PathStroke(to_color(color), line_width_);
    }

    /// The line, over the area that the unit's disc sweeps.
    void draw_any_angle_path() const {
        constexpr colors::Rgb color = {0, 110, 220};
        const float radius = settings_->unit_radius * scale_;
        std::vector<ImVec2> points;
        for (const gridwend::GridPoint point : results_->any_angle_path)
            points.push_back(to_pixel(transform_.to_world_point(point)));
        for (std::size_t i = 0; i < points.size(); ++i) {
            if (i > 0) list_->AddLine(points[i - 1], points[i], to_color(color, 50), 2 * radius);
            list_->AddCircle(points[i], radius, to_color(color));
        }
        list_->AddPolyline(points.data(), static_cast<int>(points.size()), to_color(color), line_width_);
    }

    void draw_crowd(const CrowdDemo& demo) const {
        const float radius = std::max(0.38F * scale_ * static_cast<float>(get_unit_size()), 1.5F);
        for (const CrowdDemo::Agent& agent : demo.get_agents()) {
            const ImVec2 from = get_center(agent.previous_position, get_unit_size());
            const ImVec2 to = get_center(demo.get_crowd().get_position(agent.id), get_unit_size());
            const bool has_arrived = demo.get_crowd().get_status(agent.id) == gridwend::AgentStatus::arrived;
            list_->AddCircleFilled(
                {std::lerp(from.x, to.x, demo.get_tick_fraction()), std::lerp(from.y, to.y, demo.get_tick_fraction())},
                radius, to_color(has_arrived ? colors::Rgb{70, 170, 160} : colors::Rgb{240, 160, 30}));
        }
    }

    void draw_endpoint(Cell cell, colors::Rgb color) const {
        const ImVec2 center = get_center(cell, get_unit_size());
        const float half = scale_ * static_cast<float>(get_unit_size()) / 2;
        if (get_unit_size() > 1)
            list_->AddRectFilled({center.x - half, center.y - half}, {center.x + half, center.y + half},
                                 to_color(color, 80));
        list_->AddCircleFilled(center, 2 * line_width_ + 2, to_color(color));
    }

    void draw_arrow(Cell cell) const {
        if (!results_->field.reaches(cell) || results_->field.next(cell) == cell) return;
        const ImVec2 center = get_center(cell);
        const ImVec2 target = get_center(results_->field.next(cell));
        const float factor = std::max(scale_ / 16, 2.0F) / std::hypot(target.x - center.x, target.y - center.y);
        const ImVec2 unit = {(target.x - center.x) * factor, (target.y - center.y) * factor};
        const auto get_vertex = [&](float along, float across) {
            return ImVec2{center.x + unit.x * along - unit.y * across, center.y + unit.y * along + unit.x * across};
        };
        for (const ImVec2 from : {get_vertex(-2, 0), get_vertex(1, 1), get_vertex(1, -1)})
            list_->AddLine(from, get_vertex(2, 0), to_color(colors::ink));
    }

    void draw_labels(Cell cell) const {
        const float size = std::clamp(scale_ / 7, 11.0F, 17.0F);
        const ImVec2 center = get_center(cell);
        const float inset = scale_ * (settings_->is_hex() ? 0.3F : 0.46F);
        const auto draw_text = [&](float y, const std::string& text) {
            list_->AddText(nullptr, size, {center.x - inset, center.y + y}, to_color(colors::ink), text.c_str());
        };
        if (const SearchEvent* event = results_->find_event(cell)) {
            draw_text(-inset, std::format("G {:.1f}", event->g));
            draw_text(size - inset, std::format("H {:.1f}", event->h));
            draw_text(inset - size, std::format("F {:.1f}", event->f));
            return;
        }
        if (results_->field.reaches(cell)) draw_text(-inset, std::format("{:.1f}", results_->field.cost(cell)));
        if (scene_->grid.at(cell) > 1) draw_text(inset - size, std::format("x{}", scene_->grid.at(cell)));
    }

    ImDrawList* list_ = ImGui::GetBackgroundDrawList();
    const Camera* camera_;
    const Scene* scene_;
    const Settings* settings_;
    const Results* results_;
    gridwend::GridTransform transform_;
    float scale_;
    float line_width_;
};

}  // namespace playground
