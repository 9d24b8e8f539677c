#include "viewer/panels/dialog.h"

#include <imgui_internal.h>

#include "viewer/panels/form.h"

namespace angara::viewer {
namespace {

/// The key that opened a dialog does not answer it.
bool pressed(ImGuiKey key) {
    return !ImGui::IsWindowAppearing() && ImGui::IsKeyPressed(ImGui::GetKeyIndex(key), false);
}

} // namespace

bool begin_dialog(const char* title, float width) {
    if (!ImGui::IsPopupOpen(title)) ImGui::OpenPopup(title);
    // Fading in would need frames, which only events bring.
    ImGui::GetCurrentContext()->DimBgRatio = 1;
    const ImVec2 screen = ImGui::GetIO().DisplaySize;
    ImGui::SetNextWindowPos({screen.x / 2, screen.y / 2}, ImGuiCond_Always, {0.5f, 0.5f});
    const float wide = ImMin(em(width), screen.x);
    ImGui::SetNextWindowSizeConstraints({wide, 0}, {wide, screen.y});
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {em(1.1f), em(0.9f)});
    const bool is_open = ImGui::BeginPopupModal(
        title, nullptr, ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_AlwaysAutoResize);
    ImGui::PopStyleVar();
    if (!is_open) return false;
    heading(title);
    ImGui::Spacing();
    return true;
}

void end_dialog(bool closes) {
    if (closes) ImGui::CloseCurrentPopup();
    ImGui::EndPopup();
}

bool enter_pressed() { return pressed(ImGuiKey_Enter) || pressed(ImGuiKey_KeyPadEnter); }
bool escape_pressed() { return pressed(ImGuiKey_Escape); }

void close_popups_on_escape() {
    if (!ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup) || ImGui::GetTopMostPopupModal() != nullptr) return;
    if (!ImGui::GetIO().WantTextInput && ImGui::IsKeyPressed(ImGui::GetKeyIndex(ImGuiKey_Escape), false))
        ImGui::ClosePopupToLevel(0, true);
}

Unsaved ask_about_edits(const std::string& file) {
    Unsaved answer = Unsaved::undecided;
    if (!begin_dialog("Save your edits?", 22)) return answer;
    ImGui::TextWrapped("The edits to %s will be lost unless you save them.", file.c_str());
    ImGui::Dummy({0, em(0.5f)});
    if (colored_button("Save", colors::accent) || enter_pressed()) answer = Unsaved::save;
    ImGui::SameLine();
    if (colored_button("Discard", colors::error)) answer = Unsaved::discard;
    ImGui::SameLine();
    if (colored_button("Cancel", colors::field) || escape_pressed()) answer = Unsaved::cancel;
    end_dialog(answer != Unsaved::undecided);
    return answer;
}

std::optional<bool> ask_about_render(const std::string& file) {
    std::optional<bool> stops;
    if (!begin_dialog("Stop the render?", 22)) return stops;
    ImGui::TextWrapped("%s is still being rendered. Only the images that are finished will be kept.", file.c_str());
    ImGui::Dummy({0, em(0.5f)});
    if (colored_button("Go on", colors::accent) || enter_pressed() || escape_pressed()) stops = false;
    ImGui::SameLine();
    if (colored_button("Quit", colors::error)) stops = true;
    end_dialog(stops.has_value());
    return stops;
}

} // namespace angara::viewer
