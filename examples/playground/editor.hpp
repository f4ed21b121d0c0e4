// The playground's state, and the effect of each key and mouse button on it.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <exception>
#include <filesystem>
#include <optional>
#include <string>
#include <utility>

#include <imgui.h>

#include "../common/map_loader.hpp"
#include "camera.hpp"
#include "scene.hpp"
#include "solver.hpp"

namespace playground {

/// What the left mouse button does.
enum class Tool : std::uint8_t { move_goal, move_start, paint_wall, paint_terrain };

class Editor {
public:
    Scene scene{};
    Camera camera;
    example::MapOptions map_options;
    Tool tool = Tool::move_goal;
    int brush_terrain = 1;
    std::string load_error;  ///< Why the latest file did not open.

    explicit Editor(example::MapOptions options) : map_options(std::move(options)) {
        map_options.fallback_legend = "empty=floor,others=wall";
        show_next_demo();
    }

    const Results& get_results() const { return solver_.get_results(); }
    void advance_time(float seconds) { solver_.advance_time(seconds); }
    void update_results() { solver_.update_results(std::exchange(is_grid_edited_, false)); }

    /// Shows the map, or sets `load_error` and changes nothing else.
    void open_file(const std::filesystem::path& file_path) {
        try {
            example::LoadedMap map = example::load_map(file_path, map_options);
            const auto [first, last] = find_outermost_open_cells(map.grid);
            show_scene({file_path.filename().string(),
                        std::move(map.grid),
                        {map.start.value_or(first), map.goal.value_or(last), {map.hex_layout}}});
        } catch (const std::exception& error) {
            load_error = error.what();
        }
    }

    void show_next_demo() {
        if (scene.name == "6x6 demo") return show_scene(make_demo_scene("10x10 demo", example::demo_10x10()));
        show_scene(scene.name == "10x10 demo" ? make_rooms_scene() : make_demo_scene("6x6 demo", example::demo_6x6()));
    }

    void reset_scene() { show_scene(initial_scene_); }

    /// Shows `count` more events of the search, or fewer. Stepping on from its end begins it again.
    void step_search(std::ptrdiff_t count) {
        scene.settings.shows_search = true;
        update_results();
        const auto total = static_cast<std::ptrdiff_t>(get_results().search.events().size());
        const auto shown = static_cast<std::ptrdiff_t>(get_results().event_count);
        scene.settings.event_limit = static_cast<std::size_t>(
            std::clamp<std::ptrdiff_t>((count > 0 && shown == total ? 0 : shown) + count, 0, total));
    }

    void handle_keys() {
        const auto is_pressed = [](ImGuiKey key) { return ImGui::IsKeyPressed(key, false); };
        Settings& settings = scene.settings;
        if (is_pressed(ImGuiKey_Tab)) show_next_demo();
        if (is_pressed(ImGuiKey_R)) reset_scene();
        if (is_pressed(ImGuiKey_G)) tool = Tool::move_goal;
        if (is_pressed(ImGuiKey_S)) tool = Tool::move_start;
        if (is_pressed(ImGuiKey_W)) tool = Tool::paint_wall;
        for (int terrain = 1; terrain <= 9; ++terrain) {
            if (!is_pressed(static_cast<ImGuiKey>(ImGuiKey_0 + terrain))) continue;
            tool = Tool::paint_terrain;
            brush_terrain = terrain;
        }
        if (is_pressed(ImGuiKey_M)) cycle_enum(settings.movement.moves, gridwend::Moves::eight_squeeze);
        if (is_pressed(ImGuiKey_H)) cycle_enum(settings.heuristic, gridwend::Heuristic::zero);
        if (is_pressed(ImGuiKey_U)) settings.movement.unit_size = settings.movement.unit_size % 3 + 1;
        if (is_pressed(ImGuiKey_X))
            settings.movement.hex_layout =
                settings.is_hex() ? std::nullopt : std::optional(gridwend::HexLayout::odd_rows);
        for (const auto& [key, flag] : {std::pair{ImGuiKey_V, &settings.shows_search},
                                        {ImGuiKey_L, &settings.shows_smoothing},
                                        {ImGuiKey_F, &settings.shows_field},
                                        {ImGuiKey_A, &settings.shows_any_angle},
                                        {ImGuiKey_O, &settings.shows_field_of_view},
                                        {ImGuiKey_C, &settings.shows_crowd},
                                        {ImGuiKey_I, &settings.uses_index}}) {
            if (is_pressed(key)) *flag = !*flag;
        }
        const std::ptrdiff_t stride = ImGui::GetIO().KeyShift ? 100 : 1;
        if (ImGui::IsKeyPressed(ImGuiKey_Space) || ImGui::IsKeyPressed(ImGuiKey_RightArrow)) step_search(stride);
        if (ImGui::IsKeyPressed(ImGuiKey_LeftArrow)) step_search(-stride);
        if (is_pressed(ImGuiKey_End) || !settings.shows_search) settings.event_limit = SIZE_MAX;
    }

    void handle_mouse() {
        const ImGuiIO& io = ImGui::GetIO();
        const std::optional<Cell> stroke_start = std::exchange(last_painted_cell_, std::nullopt);
        if (io.WantCaptureMouse || !ImGui::IsMousePosValid()) return;
        if (io.MouseWheel != 0) camera.zoom_view(io.MousePos, std::pow(1.25, static_cast<double>(io.MouseWheel)));
        if (ImGui::IsMouseDown(ImGuiMouseButton_Middle) && !ImGui::IsMouseClicked(ImGuiMouseButton_Middle))
            camera.pan_view(to_world_point(io.MouseDelta));
        const Cell cell = camera.find_cell(io.MousePos);
        const bool is_left_down = ImGui::IsMouseDown(ImGuiMouseButton_Left);
        if (!scene.grid.contains(cell) || (!is_left_down && !ImGui::IsMouseDown(ImGuiMouseButton_Right))) return;
        scene.settings.event_limit = SIZE_MAX;
        load_error.clear();
        if (!is_left_down || tool == Tool::move_start) {
            scene.settings.start = cell;
        } else if (tool == Tool::move_goal) {
            scene.settings.goal = cell;
        } else {
            paint_line(stroke_start.value_or(cell), cell, tool == Tool::paint_wall ? gridwend::wall : brush_terrain);
            last_painted_cell_ = cell;
        }
    }

private:
    template <class Enum>
    static void cycle_enum(Enum& value, Enum last) {
        value = value == last ? Enum{} : static_cast<Enum>(std::to_underlying(value) + 1);
    }

    static std::pair<Cell, Cell> find_outermost_open_cells(const gridwend::Grid& grid) {
        std::optional<Cell> first;
        Cell last = {0, 0};
        for (int y = 0; y < grid.height(); ++y) {
            for (int x = 0; x < grid.width(); ++x) {
                if (grid.at({x, y}) == gridwend::wall) continue;
                last = {x, y};
                if (!first) first = last;
            }
        }
        return {first.value_or(last), last};
    }

    void show_scene(Scene new_scene) {
        solver_.reset_map();
        scene = new_scene;
        initial_scene_ = std::move(new_scene);
        camera.reset_view();
        tool = Tool::move_goal;
        load_error.clear();
    }

    /// A quick stroke skips cells between two frames, so they are interpolated.
    void paint_line(Cell from, Cell to, int terrain) {
        const int length = std::max({std::abs(to.x - from.x), std::abs(to.y - from.y), 1});
        for (int i = 0; i < length; ++i) {
            const Cell cell = {to.x - (to.x - from.x) * i / length, to.y - (to.y - from.y) * i / length};
            is_grid_edited_ = is_grid_edited_ || scene.grid.at(cell) != terrain;
            scene.grid.set(cell, terrain);
        }
    }

    Scene initial_scene_{};
    Solver solver_{scene};
    std::optional<Cell> last_painted_cell_;
    bool is_grid_edited_ = false;
};

}  // namespace playground
