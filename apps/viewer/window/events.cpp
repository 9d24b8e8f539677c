#include "viewer/window/events.h"

#include <algorithm>

#include <GLFW/glfw3.h>
#include <imgui.h>

namespace angara::viewer {

void Events::add(Event event) {
    event.time = glfwGetTime();
    queue_.push_back(event);
}

void Events::add_key(int key, bool down, int modifiers) {
    if (key < 0) return;
    if (down) {
        const char* name = (modifiers & GLFW_MOD_CONTROL) != 0 ? glfwGetKeyName(key, 0) : nullptr;
        const bool is_letter = name != nullptr && name[0] >= 'a' && name[0] <= 'z';
        meanings_[key] = is_letter ? GLFW_KEY_A + (name[0] - 'a') : key;
    }
    if (meanings_.contains(key)) add({Kind::key, meanings_[key], down});
}

void Events::feed_frame() {
    ImGuiIO& io = ImGui::GetIO();
    double now = glfwGetTime();
    // A press or a release has a frame to itself, and sees the pointer where a frame before has seen it too.
    for (bool is_first = true; !queue_.empty(); is_first = false) {
        const Event event = queue_.front();
        const bool is_switch = event.kind == Kind::button || event.kind == Kind::key;
        if (is_switch && !is_first) break;
        queue_.pop_front();
        switch (event.kind) {
        case Kind::move: pointer_ = event; break;
        case Kind::button: buttons_[event.code] = event.down; break;
        case Kind::key: io.KeysDown[event.code] = event.down; break;
        case Kind::wheel: io.MouseWheel += event.y; break;
        case Kind::character: io.AddInputCharacter(event.code); break;
        }
        if (is_switch) break;
    }
    // Time waits with the events, so that a double click stays one.
    if (!queue_.empty()) now = queue_.front().time;
    io.DeltaTime = static_cast<float>(std::max(now - time_, 1e-4));
    time_ = std::max(now, time_);

    io.MousePos = {pointer_.x, pointer_.y};
    for (int button = 0; button < ImGuiMouseButton_COUNT; ++button) io.MouseDown[button] = buttons_[button];
    io.KeyCtrl = io.KeysDown[GLFW_KEY_LEFT_CONTROL] || io.KeysDown[GLFW_KEY_RIGHT_CONTROL];
    io.KeyShift = io.KeysDown[GLFW_KEY_LEFT_SHIFT] || io.KeysDown[GLFW_KEY_RIGHT_SHIFT];
    io.KeyAlt = io.KeysDown[GLFW_KEY_LEFT_ALT] || io.KeysDown[GLFW_KEY_RIGHT_ALT];
}

} // namespace angara::viewer
