// The playground: click on a map, and watch the library search it.
#include <exception>
#include <iostream>

#include "../common/arguments.hpp"
#include "editor.hpp"
#include "map_view.hpp"
#include "panel.hpp"
#include "window.hpp"

namespace {

void run_playground(const example::PlaygroundArguments& arguments) {
    using namespace playground;
    Editor editor(arguments.map_options);
    if (!arguments.file_path.empty()) editor.open_file(arguments.file_path);
    if (!editor.load_error.empty()) throw std::runtime_error(editor.load_error);

    Window window(1140, 720);
    Panel panel(editor);
    while (window.begin_frame(editor.scene.settings.shows_crowd)) {
        const ImGuiIO& io = ImGui::GetIO();
        if (const std::optional<std::string> file_path = window.take_dropped_file()) panel.open_file(*file_path);
        if (!io.WantTextInput) {
            if (ImGui::IsKeyPressed(ImGuiKey_Escape, false)) break;
            editor.handle_keys();
        }
        editor.handle_mouse();
        editor.update_results();
        panel.draw_panel();
        editor.update_results();  // The panel may have changed the scene.
        editor.advance_time(io.DeltaTime);
        editor.camera.set_viewport({io.DisplaySize.x - panel_width, io.DisplaySize.y}, editor.scene);
        MapView(editor.camera, editor.scene, editor.get_results()).draw_map();
        window.end_frame(format_title(editor));
    }
}

}  // namespace

int main(int argc, char** argv) {
    try {
        const auto arguments = example::parse_playground_arguments(argc, argv);
        if (!arguments) return arguments.error();
        run_playground(*arguments);
        return 0;
    } catch (const std::exception& error) {
        std::cerr << "playground: " << error.what() << '\n';
        return 2;
    }
}
