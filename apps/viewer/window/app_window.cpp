#include "viewer/window/app_window.h"

#include <algorithm>
#include <utility>

#include <GLFW/glfw3.h>
#include <backends/imgui_impl_glfw.h>
#include <backends/imgui_impl_opengl2.h>
#include <fmt/core.h>
#include <imgui.h>

#include "angara/error.h"
#include "viewer/window/theme.h"

namespace angara::viewer {
namespace {

/// ImGui shows the effect of an event in the next frame, and has measured a new popup in the one after that.
constexpr int frames_to_settle = 3;

[[noreturn]] void fail_to_open(const char* what) {
    const char* reason = nullptr;
    glfwGetError(&reason);
    throw Error(
        ErrorKind::device,
        fmt::format(
            "{} ({}); `angara render SCENE -o FILE` needs no display, and its --preview FILE shows how far it is", what,
            reason != nullptr ? reason : "no reason given"));
}

GLFWwindow* open_window(std::optional<float> chosen_scale) {
    if (!glfwInit()) fail_to_open("there is no display");
    float scale = 1;
    int width = 1600, height = 900;
    if (GLFWmonitor* monitor = glfwGetPrimaryMonitor()) {
        glfwGetMonitorContentScale(monitor, &scale, nullptr);
        scale = chosen_scale.value_or(scale);
        int room_x = 0, room_y = 0;
        glfwGetMonitorWorkarea(monitor, nullptr, nullptr, &room_x, &room_y);
        if (room_x > 0 && room_y > 0) {
            width = std::min(static_cast<int>(width * scale), room_x);
            height = std::min(static_cast<int>(height * scale), room_y);
        }
    }
    glfwWindowHint(GLFW_DEPTH_BITS, 0);
    glfwWindowHint(GLFW_STENCIL_BITS, 0);
    glfwWindowHintString(GLFW_X11_CLASS_NAME, "Angara");
    glfwWindowHintString(GLFW_X11_INSTANCE_NAME, "angara-view");
    GLFWwindow* window = glfwCreateWindow(width, height, "Angara", nullptr, nullptr);
    if (window == nullptr) fail_to_open("the display gives no OpenGL window");
    glfwSetWindowSizeLimits(window, 480, 320, GLFW_DONT_CARE, GLFW_DONT_CARE);
    return window;
}

} // namespace

AppWindow::AppWindow(std::optional<float> scale) : window_(open_window(scale)), chosen_scale_(scale) {
    glfwMakeContextCurrent(window_);
    glfwSwapInterval(1);
    ImGui::CreateContext();
    ImGuiIO& io = ImGui::GetIO();
    io.IniFilename = nullptr;
    io.ConfigDragClickToInputText = true;
    io.ConfigInputTextCursorBlink = false;
    io.ConfigWindowsResizeFromEdges = false;
    ImGui_ImplGlfw_InitForOpenGL(window_, false);
    // Fixed-function OpenGL draws a picture and some panels just as fast, and works over `ssh -X` too.
    ImGui_ImplOpenGL2_Init();
    listen();
    frames_due_ = frames_to_settle;
}

AppWindow& AppWindow::of(GLFWwindow* window) {
    AppWindow& self = *static_cast<AppWindow*>(glfwGetWindowUserPointer(window));
    self.frames_due_ = frames_to_settle;
    return self;
}

void AppWindow::listen() {
    using Kind = Events::Kind;
    glfwSetWindowUserPointer(window_, this);
    glfwSetCursorPosCallback(window_, [](GLFWwindow* window, double x, double y) {
        of(window).events_.add({.kind = Kind::move, .x = static_cast<float>(x), .y = static_cast<float>(y)});
    });
    glfwSetMouseButtonCallback(window_, [](GLFWwindow* window, int button, int action, int) {
        of(window).events_.add({Kind::button, button, action == GLFW_PRESS});
    });
    glfwSetScrollCallback(window_, [](GLFWwindow* window, double, double steps) {
        of(window).events_.add({.kind = Kind::wheel, .y = static_cast<float>(steps)});
    });
    glfwSetKeyCallback(window_, [](GLFWwindow* window, int key, int, int action, int modifiers) {
        Events& events = of(window).events_;
        // ImGui repeats keys itself, given frames.
        if (action != GLFW_REPEAT) events.add_key(key, action == GLFW_PRESS, modifiers);
    });
    glfwSetCharCallback(window_, [](GLFWwindow* window, unsigned character) {
        of(window).events_.add({Kind::character, static_cast<int>(character)});
    });
    glfwSetDropCallback(window_, [](GLFWwindow* window, int count, const char** paths) {
        of(window).dropped_.assign(paths, paths + count);
    });
    glfwSetWindowRefreshCallback(window_, [](GLFWwindow* window) { of(window); });
    glfwSetWindowCloseCallback(window_, [](GLFWwindow* window) { of(window); });
    glfwSetWindowIconifyCallback(window_, [](GLFWwindow* window, int) { of(window); });
    glfwSetFramebufferSizeCallback(window_, [](GLFWwindow* window, int, int) { of(window); });
    glfwSetWindowContentScaleCallback(window_, [](GLFWwindow* window, float, float) { of(window); });
}

void AppWindow::wake() { glfwPostEmptyEvent(); }

void AppWindow::wait(double seconds) { is_due() ? glfwPollEvents() : glfwWaitEventsTimeout(seconds); }

void AppWindow::invalidate() { frames_due_ = std::max(frames_due_, 1); }

void AppWindow::draw(const std::function<void()>& build) {
    if (!is_due()) return;
    frames_due_ = events_.empty() ? frames_due_ - 1 : frames_to_settle - 1;
    follow_scale();
    ImGui_ImplOpenGL2_NewFrame();
    ImGui_ImplGlfw_NewFrame();
    events_.feed_frame();
    ImGui::NewFrame();
    build();
    ImGui::Render();

    glClear(GL_COLOR_BUFFER_BIT);
    ImGui_ImplOpenGL2_RenderDrawData(ImGui::GetDrawData());
    glfwSwapBuffers(window_);
}

void AppWindow::follow_scale() {
    float content = 1;
    int units = 0, pixels = 0;
    glfwGetWindowContentScale(window_, &content, nullptr);
    glfwGetWindowSize(window_, &units, nullptr);
    glfwGetFramebufferSize(window_, &pixels, nullptr);
    // Wayland measures a window in units of several pixels, and X11 in pixels.
    const float density = units > 0 && pixels > 0 ? static_cast<float>(pixels) / units : 1;
    const float scale = std::clamp(chosen_scale_.value_or(content) / density, 0.5f, 4.0f);
    if (scale == scale_ && density == density_) return;
    apply_theme(scale_ = scale, density_ = density);
    ImGui_ImplOpenGL2_DestroyFontsTexture();
}

bool AppWindow::is_minimised() const { return glfwGetWindowAttrib(window_, GLFW_ICONIFIED) != 0; }

void AppWindow::set_title(const std::string& title) {
    if (std::exchange(title_, title) != title) glfwSetWindowTitle(window_, title.c_str());
}

bool AppWindow::take_close_request() {
    if (!glfwWindowShouldClose(window_)) return false;
    glfwSetWindowShouldClose(window_, GLFW_FALSE);
    // A question may follow.
    if (is_minimised()) glfwRestoreWindow(window_);
    return true;
}

std::vector<std::filesystem::path> AppWindow::take_dropped_files() { return std::exchange(dropped_, {}); }

} // namespace angara::viewer
