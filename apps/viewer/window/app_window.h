#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "viewer/window/events.h"

struct GLFWwindow;

namespace angara::viewer {

/// The program's one window, with an OpenGL context and ImGui. It lasts until the process ends.
class AppWindow {
public:
    /// `scale` replaces the monitor's. Throws a device error where there is no display or no OpenGL.
    explicit AppWindow(std::optional<float> scale);
    AppWindow(const AppWindow&) = delete;
    AppWindow& operator=(const AppWindow&) = delete;

    /// Ends a `wait`. For any thread.
    static void wake();
    /// Takes in events, and where no frame is due first sleeps until there is one, for at most this long.
    void wait(double seconds);
    /// Asks for a frame. Events do so by themselves.
    void invalidate();
    /// Where a frame is due, draws what `build` gives ImGui.
    void draw(const std::function<void()>& build);

    bool is_minimised() const;
    void set_title(const std::string& title);
    /// Both return what has happened since the last call.
    bool take_close_request();
    std::vector<std::filesystem::path> take_dropped_files();

private:
    static AppWindow& of(GLFWwindow* window);
    void listen();
    void follow_scale();
    bool is_due() const { return (frames_due_ > 0 || !events_.empty()) && !is_minimised(); }

    GLFWwindow* window_ = nullptr;
    const std::optional<float> chosen_scale_;
    float scale_ = 0, density_ = 0;
    std::string title_;
    Events events_;
    std::vector<std::filesystem::path> dropped_;
    int frames_due_ = 0;
};

} // namespace angara::viewer
