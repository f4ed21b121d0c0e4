// The panel of results and settings beside the map, and the window title.
#pragma once

#include <cstddef>
#include <format>
#include <optional>
#include <string>
#include <utility>

#include <imgui.h>
#include <imgui_stdlib.h>

#include "../common/report.hpp"
#include "editor.hpp"

namespace playground {

inline constexpr float panel_width = 420;

/// The latest event that is shown, such as "step 3 of 40: opened (1,0)".
inline std::string format_step(const Results& results) {
    std::string text = std::format("step {} of {}", results.event_count, results.search.events().size());
    if (results.event_count == 0) return text;
    const SearchEvent& event = results.search.events()[results.event_count - 1];
    return std::format("{}: {} {}", text, to_string(event.change), example::format_cell(event.node));
}

inline std::string format_crowd(const CrowdDemo& crowd) {
    return std::format("crowd: {} of {} arrived", crowd.get_arrived_count(), crowd.get_agents().size());
}

inline std::string format_title(const Editor& editor) {
    const Settings& settings = editor.scene.settings;
    const Results& results = editor.get_results();
    std::string title = std::format("gridwend | {} | {} | {}, {}", editor.scene.name,
                                    example::format_summary(settings.start, settings.goal, results.path),
                                    settings.is_hex() ? "hex" : to_string(settings.movement.moves),
                                    to_string(settings.make_query_options().heuristic));
    if (settings.shows_search) title += " | " + format_step(results);
    if (!results.waypoints.empty()) title += std::format(" | {} waypoints", results.waypoints.size());
    if (settings.shows_field) title += " | field";
    if (results.any_angle_path) title += std::format(" | any-angle {:.4f}", results.any_angle_path.cost());
    if (results.index_path) title += std::format(" | index {:.4f}", results.index_path.cost());
    if (settings.shows_field_of_view) title += std::format(" | {} visible", results.visible_cells.size());
    if (results.crowd != nullptr) title += " | " + format_crowd(*results.crowd);
    for (const std::string& error : {editor.load_error, results.error}) title += error.empty() ? "" : " | " + error;
    return title;
}

class Panel {
public:
    explicit Panel(Editor& editor) : editor_(&editor), settings_(&editor.scene.settings) {}

    void draw_panel() {
        const ImVec2 display = ImGui::GetIO().DisplaySize;
        ImGui::SetNextWindowPos({display.x - panel_width, 0});
        ImGui::SetNextWindowSize({panel_width, display.y});
        ImGui::Begin(
            "gridwend", nullptr,
            ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoNav);
        ImGui::PushItemWidth(200);
        draw_results();
        ImGui::SetCursorPosY(146);  // Below the longest results, so that the widgets do not move.
        draw_tools();
        draw_unit_settings();
        draw_overlay_settings();
        draw_file_settings();
        draw_error(editor_->load_error);
        draw_error(editor_->get_results().error);
        ImGui::PopItemWidth();
        ImGui::End();
    }

    /// Opens a dropped file, and shows its path so that it can be opened again with another legend or layer.
    void open_file(std::string file_path) {
        file_path_ = std::move(file_path);
        editor_->map_options.layers.assign(layer_.empty() ? 0 : 1, layer_);
        editor_->open_file(file_path_);
    }

private:
    static void draw_text(const std::string& text) { ImGui::TextWrapped("%s", text.c_str()); }

    /// Moves to the second column of the current line.
    static void begin_second_column() { ImGui::SameLine(212); }

    static void draw_error(const std::string& message) {
        ImGui::PushStyleColor(ImGuiCol_Text, IM_COL32(255, 140, 125, 255));
        if (!message.empty()) draw_text(message);
        ImGui::PopStyleColor();
    }

    template <class Enum>
    static void draw_enum_combo(const char* label, Enum& value, Enum last) {
        if (!ImGui::BeginCombo(label, to_string(value))) return;
        for (int i = 0; i <= std::to_underlying(last); ++i) {
            if (ImGui::Selectable(to_string(static_cast<Enum>(i)), value == static_cast<Enum>(i)))
                value = static_cast<Enum>(i);
        }
        ImGui::EndCombo();
    }

    void draw_results() const {
        const Results& results = editor_->get_results();
        const gridwend::Grid& grid = editor_->scene.grid;
        ImGui::SeparatorText(std::format("{}, {} by {}", editor_->scene.name, grid.width(), grid.height()).c_str());

        std::string summary = example::format_summary(settings_->start, settings_->goal, results.path);
        draw_text(summary.replace(summary.find(": "), 2, "\n"));
        draw_text(std::format("live search: {:.1f} us, {} expansions ({})", results.query_microseconds,
                              results.stats.expansions, to_string(results.stats.engine)));
        if (settings_->uses_index)
            draw_text(std::format("index: {:.1f} us; update {:.1f} ms, {} KiB", results.index_query_microseconds,
                                  results.index_update_milliseconds, results.index_bytes / 1024));
        if (settings_->shows_any_angle && !settings_->is_hex()) {
            const gridwend::AnyAnglePath& path = results.any_angle_path;
            draw_text(path ? std::format("any-angle: cost {:.4f}, {} points", path.cost(), path.size())
                           : "any-angle: no path for this radius");
        }
        if (results.crowd != nullptr) draw_text(format_crowd(*results.crowd));
    }

    void draw_tools() const {
        ImGui::SeparatorText("Left button");
        for (const auto& [label, tool] : {std::pair{"Goal (G)", Tool::move_goal},
                                          {"Start (S)", Tool::move_start},
                                          {"Wall (W)", Tool::paint_wall},
                                          {"Cost", Tool::paint_terrain}}) {
            if (tool != Tool::move_goal) ImGui::SameLine();
            if (ImGui::RadioButton(label, editor_->tool == tool)) editor_->tool = tool;
        }
        if (ImGui::SliderInt("Cost (1-9)", &editor_->brush_terrain, 1, 9, "%d", ImGuiSliderFlags_AlwaysClamp))
            editor_->tool = Tool::paint_terrain;
        ImGui::TextDisabled("Right: start. Wheel: zoom. Middle: pan.");
    }

    void draw_unit_settings() const {
        ImGui::SeparatorText("Movement");
        std::optional<gridwend::HexLayout>& layout = settings_->movement.hex_layout;
        int shape = layout ? std::to_underlying(*layout) + 1 : 0;
        if (ImGui::Combo("Cells (X)", &shape,
                         "squares\0hex, odd rows\0hex, even rows\0hex, odd columns\0hex, even columns\0")) {
            layout = shape == 0 ? std::nullopt : std::optional(static_cast<gridwend::HexLayout>(shape - 1));
        }
        ImGui::BeginDisabled(settings_->is_hex());
        draw_enum_combo("Moves (M)", settings_->movement.moves, gridwend::Moves::eight_squeeze);
        ImGui::SliderInt("Unit size (U)", &settings_->movement.unit_size, 1, 8, "%d", ImGuiSliderFlags_AlwaysClamp);
        ImGui::EndDisabled();
        draw_enum_combo("Heuristic (H)", settings_->heuristic, gridwend::Heuristic::zero);
    }

    void draw_overlay_settings() const {
        const Results& results = editor_->get_results();
        ImGui::SeparatorText("Show");
        ImGui::Checkbox("A* open and closed sets (V)", &settings_->shows_search);
        if (settings_->shows_search) {
            if (ImGui::Button("Back (Left)")) editor_->step_search(-1);
            ImGui::SameLine();
            if (ImGui::Button("Step (Space)")) editor_->step_search(1);
            ImGui::SameLine();
            if (ImGui::Button("Finish (End)")) settings_->event_limit = SIZE_MAX;
            draw_text(format_step(results));
        }
        ImGui::Checkbox("Flow field (F)", &settings_->shows_field);
        begin_second_column();
        ImGui::Checkbox("Smoothing (L)", &settings_->shows_smoothing);
        ImGui::BeginDisabled(settings_->is_hex());
        ImGui::Checkbox("Any-angle path (A)", &settings_->shows_any_angle);
        begin_second_column();
        ImGui::SliderFloat("##unit_radius", &settings_->unit_radius, 0, 4, "unit radius %.2f",
                           ImGuiSliderFlags_AlwaysClamp);
        ImGui::EndDisabled();
        ImGui::Checkbox("Field of view (O)", &settings_->shows_field_of_view);
        begin_second_column();
        ImGui::SliderInt("##view_radius", &settings_->view_radius, 1, 100, "view radius %d",
                         ImGuiSliderFlags_AlwaysClamp);
        ImGui::Checkbox("Crowd (C)", &settings_->shows_crowd);
        begin_second_column();
        ImGui::SliderInt("##agent_count", &settings_->agent_count, 1, 5000, "%d agents",
                         ImGuiSliderFlags_AlwaysClamp | ImGuiSliderFlags_Logarithmic);
        ImGui::Checkbox("SearchIndex query time (I)", &settings_->uses_index);
    }

    void draw_file_settings() {
        ImGui::SeparatorText("Map");
        if (ImGui::Button("Next demo (Tab)")) editor_->show_next_demo();
        ImGui::SameLine();
        if (ImGui::Button("Reset (R)")) editor_->reset_scene();
        constexpr ImGuiInputTextFlags flags = ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll;
        example::MapOptions& options = editor_->map_options;
        if (!ImGui::GetIO().WantTextInput && ImGui::IsKeyPressed(ImGuiKey_Enter, false)) ImGui::SetKeyboardFocusHere();
        bool is_submitted = ImGui::InputTextWithHint("File (Enter)", "type, or drop a file", &file_path_, flags);
        is_submitted |= ImGui::InputTextWithHint("Legend", options.fallback_legend.c_str(), &options.legend, flags);
        is_submitted |= ImGui::InputText("Layer", &layer_, flags);
        is_submitted |= ImGui::InputText("Level", &options.level, flags);
        if (is_submitted && !file_path_.empty()) open_file(file_path_);
    }

    Editor* editor_;
    Settings* settings_;
    std::string file_path_;
    std::string layer_ = editor_->map_options.layers.empty() ? "" : editor_->map_options.layers[0];
};

}  // namespace playground
