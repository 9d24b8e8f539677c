#include "viewer/panels/commands.h"

#include <algorithm>
#include <array>

#include <GLFW/glfw3.h>

#include "viewer/panels/dialog.h"
#include "viewer/panels/form.h"

namespace angara::viewer {
namespace {

constexpr std::array<std::pair<const char*, const char*>, 11> gestures{{
    {"Left drag", "Orbit"},
    {"Middle or Shift drag", "Pan"},
    {"Wheel or Ctrl drag", "Zoom"},
    {"Right drag", "Look around"},
    {"W A S D, Q E", "Fly; faster with Shift"},
    {"Click", "Select"},
    {"Double-click", "Focus, and orbit there"},
    {"Drag a handle", "Move, turn or size"},
    {"Drag a number", "Change it; finely with Alt"},
    {"Click a number", "Type it"},
    {"Drop a file", "Open a model or a sky"},
}};

bool is_pressed(std::string_view keys) {
    const auto take = [&](std::string_view prefix) {
        const bool has = keys.starts_with(prefix);
        if (has) keys.remove_prefix(prefix.size());
        return has;
    };
    const ImGuiIO& io = ImGui::GetIO();
    if (keys.empty() || take("Ctrl+") != io.KeyCtrl) return false;
    // Brackets are on other keys, and behind modifiers, on most keyboards but the American.
    if (keys == "[" || keys == "]") return io.InputQueueCharacters.contains(static_cast<ImWchar>(keys[0]));
    if (take("Shift+") != io.KeyShift) return false;
    // GLFW's codes for letters and digits are their ASCII codes.
    const int key = keys.size() == 1  ? keys[0]
                    : keys == "Space" ? GLFW_KEY_SPACE
                    : keys == "Home"  ? GLFW_KEY_HOME
                    : keys == "Esc"   ? GLFW_KEY_ESCAPE
                    : keys == "Del"   ? GLFW_KEY_DELETE
                                      : GLFW_KEY_F1 - 1 + std::stoi(std::string{keys.substr(1)});
    return ImGui::IsKeyPressed(key, false);
}

void help_row(const char* keys, const std::string& meaning, float column) {
    ImGui::TextUnformatted(keys);
    ImGui::SameLine(em(column));
    ImGui::TextDisabled("%s", meaning.c_str());
}

void help_for_menus(const std::vector<Command>& commands, std::initializer_list<std::string_view> menus) {
    for (const Command& command : commands) {
        if (std::ranges::count(menus, command.menu) > 0 && !command.keys.empty())
            help_row(command.keys.c_str(), command.name, 6);
    }
}

} // namespace

float draw_menus(const std::vector<Command>& commands, float tools_x, const std::function<void()>& tools) {
    const float margin = em(0.35f), height = ImGui::GetFrameHeight() + 2 * margin;
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {0, ImGui::GetStyle().FramePadding.y + margin});
    const bool is_shown = ImGui::BeginMainMenuBar();
    ImGui::PopStyleVar();
    if (!is_shown) return height;

    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {em(0.8f), em(0.4f)});
    for (auto command = commands.begin(); command != commands.end();) {
        const std::string_view menu = command->menu;
        const bool is_open = ImGui::BeginMenu(command->menu);
        for (; command != commands.end() && command->menu == menu; ++command) {
            if (!is_open) continue;
            if (command->starts_group) ImGui::Separator();
            if (ImGui::MenuItem(command->name.c_str(), command->keys.c_str(), command->is_checked, command->is_enabled))
                command->run();
        }
        if (is_open) ImGui::EndMenu();
    }
    ImGui::PopStyleVar();

    const float start = std::max(tools_x, ImGui::GetCursorPosX());
    ImGui::SetCursorPos({start, margin});
    ImGui::BeginChild("tools", {std::max(ImGui::GetWindowWidth() - start, 1.0f), ImGui::GetFrameHeight()}, false,
                      ImGuiWindowFlags_NoScrollbar);
    tools();
    ImGui::EndChild();
    ImGui::EndMainMenuBar();
    return height;
}

void run_shortcuts(const std::vector<Command>& commands) {
    for (const Command& command : commands) {
        if (command.is_enabled && is_pressed(command.keys)) command.run();
    }
}

bool draw_help(const std::vector<Command>& commands) {
    constexpr float three_columns = 56, one_column = 24;
    const bool is_wide = ImGui::GetIO().DisplaySize.x >= em(three_columns);
    const auto next_column = [&](float x) { is_wide ? ImGui::SameLine(em(x)) : ImGui::Separator(); };
    if (!begin_dialog("Mouse and keys", is_wide ? three_columns : one_column)) return true;
    ImGui::BeginGroup();
    for (const auto& [gesture, meaning] : gestures) help_row(gesture, meaning, 9.5f);
    ImGui::Dummy({0, em(0.5f)});
    help_for_menus(commands, {"Add", "Render"});
    ImGui::EndGroup();
    next_column(23.5f);
    ImGui::BeginGroup();
    help_for_menus(commands, {"File", "Edit"});
    ImGui::EndGroup();
    next_column(40);
    ImGui::BeginGroup();
    help_for_menus(commands, {"View"});
    ImGui::EndGroup();
    // A click on the scroll bar makes that active.
    const bool clicked = ImGui::IsMouseClicked(ImGuiMouseButton_Left) && !ImGui::IsAnyItemActive();
    const bool closes = escape_pressed() || (!ImGui::IsWindowAppearing() && (is_pressed("F1") || clicked));
    end_dialog(closes);
    return !closes;
}

} // namespace angara::viewer
