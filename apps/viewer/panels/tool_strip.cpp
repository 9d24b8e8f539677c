#include "viewer/panels/bars.h"
#include "viewer/panels/form.h"

namespace angara::viewer {

void draw_tools(Document& document, Tool& tool) {
    const auto button = [](const char* label, bool is_on, const char* help, float width = 3.2f) {
        const bool pressed = colored_button(label, is_on ? colors::gauge : colors::field, width);
        tooltip(help);
        ImGui::SameLine(0, em(0.2f));
        return pressed;
    };
    if (button("Move", tool == Tool::move, "Drag an arrow of the selection (G)")) tool = Tool::move;
    if (button("Turn", tool == Tool::turn, "Drag a ring of the selection (R)")) tool = Tool::turn;
    if (button("Size", tool == Tool::size, "Drag a handle, or the ring for all sides (T)")) tool = Tool::size;
    ImGui::BeginDisabled(!can_aim(document));
    if (button("Aim", tool == Tool::aim, "Click where the lamp or camera is to point (L)")) tool = Tool::aim;
    ImGui::EndDisabled();
    ImGui::Dummy({em(0.5f), 0});
    ImGui::SameLine();
    if (button("Outside", document.is_outside(), "See the lamps and the camera, and leave the camera alone (V)", 4.8f))
        document.set_outside(!document.is_outside());
    ImGui::AlignTextToFramePadding();
    if (tool == Tool::aim) ImGui::TextDisabled(" Click the model");
}

} // namespace angara::viewer
