#pragma once

#include <deque>
#include <map>

namespace angara::viewer {

/// Hands a window's mouse and key events to ImGui in their order, over as many frames as it takes for none to hide
/// another. ImGui 1.86 only samples their state, and so loses quick clicks and keys whenever a frame is slow.
class Events {
public:
    enum class Kind { move, button, key, wheel, character };

    struct Event {
        Kind kind;
        /// The button, key or character.
        int code = 0;
        bool down = false;
        /// The pointer's place, or the wheel's steps.
        float x = 0, y = 0;
        double time = 0;
    };

    void add(Event event);
    /// With Ctrl, a letter key counts as the letter on it, wherever the keyboard's layout has put it.
    void add_key(int key, bool down, int modifiers);
    bool empty() const { return queue_.empty(); }

    /// Call it between the backend's new frame and ImGui's.
    void feed_frame();

private:
    std::deque<Event> queue_;
    /// What each key that is down counts as.
    std::map<int, int> meanings_;
    Event pointer_{Kind::move, 0, false, -1e9f, -1e9f};
    std::map<int, bool> buttons_;
    double time_ = 0;
};

} // namespace angara::viewer
