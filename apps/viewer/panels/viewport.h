#pragma once

#include <set>

#include "viewer/logic/application.h"
#include "viewer/panels/gizmo.h"
#include "viewer/window/picture_texture.h"

namespace angara::viewer {

/// The picture, and what the mouse and the flying keys do in it.
class Viewport {
public:
    /// Takes so much room from the cursor on.
    void draw(Application& app, ImVec2 size, bool has_keyboard);

    /// The place of the frame that the pointer is on.
    std::optional<dvec2> pointer() const { return pointer_; }
    /// Whether it needs frames although no events come.
    bool is_flying() const { return !flying_.empty(); }

    Tool& tool() { return gizmo_.tool; }

    bool shows_outlines = true;

private:
    enum class Drag { none, orbit, pan, dolly, look, handle };

    void draw_picture(Application& app);
    void follow_mouse(Document& document);
    void click(Document& document, const dvec2& place);
    Drag drag_for_press(const Document& document);
    void fly(Document& document, bool has_keyboard);

    FrameArea area_;
    PictureTexture texture_;
    Gizmo gizmo_;
    std::optional<dvec2> pointer_;
    Drag drag_ = Drag::none;
    /// Whether the press may still turn out to be a click.
    bool is_click_ = false;
    /// The point of the last double click, which is marked until the next press.
    std::optional<dvec3> focus_;
    /// The keys.
    std::set<int> flying_;
};

} // namespace angara::viewer
