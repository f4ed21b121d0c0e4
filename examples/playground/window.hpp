// An SDL window with an OpenGL context and Dear ImGui's backends.
#pragma once

#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>

#include <SDL.h>
#include <imgui.h>
#include <imgui_impl_opengl3.h>
#include <imgui_impl_sdl2.h>

namespace playground {

class Window {
public:
    Window(int width, int height) {
        require_success(SDL_Init(SDL_INIT_VIDEO) == 0);
        SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
        SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
        SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 2);
        SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
        window_.reset(SDL_CreateWindow("gridwend", SDL_WINDOWPOS_UNDEFINED, SDL_WINDOWPOS_UNDEFINED, width, height,
                                       SDL_WINDOW_OPENGL | SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI));
        require_success(window_ != nullptr);
        SDL_SetWindowMinimumSize(window_.get(), 640, 360);
        context_.reset(SDL_GL_CreateContext(window_.get()));
        require_success(context_ != nullptr);
        SDL_GL_SetSwapInterval(1);

        ImGui::CreateContext();
        ImGui::GetIO().IniFilename = nullptr;
        ImGui::GetStyle().FontSizeBase = 15;
        ImGui_ImplSDL2_InitForOpenGL(window_.get(), context_.get());
        ImGui_ImplOpenGL3_Init("#version 150");
    }

    Window(const Window&) = delete;
    Window& operator=(const Window&) = delete;

    ~Window() {
        ImGui_ImplOpenGL3_Shutdown();
        ImGui_ImplSDL2_Shutdown();
        ImGui::DestroyContext();
        context_.reset();
        window_.reset();
        SDL_Quit();
    }

    /// Waits for input or the next frame, and begins that frame. Returns false once the window is closed.
    bool begin_frame(bool is_animating) {
        // Dear ImGui spreads a burst of input over several frames, so frames continue for a while after an event.
        const bool is_idle = !is_animating && SDL_GetTicks64() > last_event_time_ + 1000;
        SDL_Event event;
        for (int timeout = is_idle ? 500 : 15; SDL_WaitEventTimeout(&event, timeout) != 0; timeout = 0) {
            last_event_time_ = SDL_GetTicks64();
            ImGui_ImplSDL2_ProcessEvent(&event);
            if (event.type == SDL_QUIT) return false;
            if (event.type != SDL_DROPFILE) continue;
            dropped_file_ = event.drop.file;
            SDL_free(event.drop.file);
        }
        ImGui_ImplOpenGL3_NewFrame();
        ImGui_ImplSDL2_NewFrame();
        ImGui::NewFrame();
        return true;
    }

    void end_frame(const std::string& title) {
        ImGui::Render();
        ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
        SDL_GL_SwapWindow(window_.get());
        if (title != SDL_GetWindowTitle(window_.get())) SDL_SetWindowTitle(window_.get(), title.c_str());
    }

    /// The path of a file that was dropped on the window since the last call.
    std::optional<std::string> take_dropped_file() { return std::exchange(dropped_file_, std::nullopt); }

private:
    static void require_success(bool succeeded) {
        if (!succeeded) throw std::runtime_error(std::string("cannot open a window: ") + SDL_GetError());
    }

    std::unique_ptr<SDL_Window, void (*)(SDL_Window*)> window_{nullptr, SDL_DestroyWindow};
    std::unique_ptr<void, void (*)(SDL_GLContext)> context_{nullptr, SDL_GL_DeleteContext};
    std::optional<std::string> dropped_file_;
    Uint64 last_event_time_ = 0;
};

}  // namespace playground
