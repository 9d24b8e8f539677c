#include "viewer/panels/workspace.h"

#include <algorithm>
#include <utility>

#include "viewer/panels/bars.h"
#include "viewer/panels/editors.h"

namespace angara::viewer {
namespace {

/// A window with a fixed place, for the length of a scope.
class Pane {
public:
    Pane(const char* name, ImVec2 corner, ImVec2 size, ImU32 color, ImVec2 padding = ImGui::GetStyle().WindowPadding) {
        ImGui::SetNextWindowPos(corner);
        ImGui::SetNextWindowSize(size);
        ImGui::PushStyleColor(ImGuiCol_WindowBg, color);
        ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, 0);
        ImGui::PushStyleVar(ImGuiStyleVar_WindowMinSize, {1, 1});
        ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, padding);
        ImGui::Begin(name, nullptr,
                     ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoScrollWithMouse |
                         ImGuiWindowFlags_NoBringToFrontOnFocus | ImGuiWindowFlags_NoFocusOnAppearing);
        ImGui::PopStyleVar(3);
        ImGui::PopStyleColor();
    }
    ~Pane() { ImGui::End(); }
    Pane(const Pane&) = delete;
    Pane& operator=(const Pane&) = delete;
};

/// A strip that changes a panel's width when it is dragged.
void splitter(const char* id, ImVec2 size, float& lines, float direction) {
    ImGui::InvisibleButton(id, size);
    if (ImGui::IsItemHovered() || ImGui::IsItemActive()) ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeEW);
    if (ImGui::IsItemActive()) lines = std::clamp(lines + direction * ImGui::GetIO().MouseDelta.x / em(1), 9.0f, 45.0f);
}

void tab(const char* name, Document& document, const std::function<void(Document&)>& content, bool is_wanted = false) {
    if (!ImGui::BeginTabItem(name, nullptr, is_wanted ? ImGuiTabItemFlags_SetSelected : 0)) return;
    ImGui::Spacing();
    ImGui::BeginChild("content");
    content(document);
    ImGui::EndChild();
    ImGui::EndTabItem();
}

} // namespace

void Workspace::draw() {
    // As the last frame left things, so that the key that ends typing or a dialog does nothing else.
    const bool has_keyboard = !ImGui::GetIO().WantTextInput && !ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup);
    const std::vector<Command> table = commands();
    if (has_keyboard) run_shortcuts(table);
    close_popups_on_escape();
    Document* document = app_.document();
    const float top = draw_menus(table, em(outliner_width_ + 0.4f), [&] {
        if (document != nullptr) draw_toolbar(app_);
    });

    const ImVec2 screen = ImGui::GetIO().DisplaySize;
    const float status_height = em(1.7f), height = screen.y - top - status_height;
    const float left = has_panels() ? std::min(em(outliner_width_), std::floor(0.3f * screen.x)) : 0;
    const float right = has_panels() ? std::min(em(properties_width_), std::floor(0.4f * screen.x)) : 0;
    const float middle = screen.x - left - right, strip = ImGui::GetFrameHeight() + 2 * em(0.3f);
    const float above = has_panels() ? strip : 0, below = has_panels() && is_animated() ? strip : 0;
    draw_centre({left, top + above}, {middle, height - above - below}, has_keyboard);
    if (below > 0) {
        const Pane pane{
            "timeline", {left, top + height - below}, {middle, below}, colors::canvas, {em(0.4f), em(0.3f)}};
        draw_timeline(*document, app_.player());
    }
    if (above > 0) {
        const Pane pane{"tools", {left, top}, {middle, above}, colors::canvas, {em(0.4f), em(0.3f)}};
        draw_tools(*document, viewport_.tool());
    }
    if (has_panels()) {
        draw_outliner({0, top}, {left, height});
        draw_properties({screen.x - right, top}, {right, height});
    }
    {
        const Pane pane{"status", {0, top + height}, {screen.x, status_height}, colors::bar, {em(0.6f), em(0.38f)}};
        if (document != nullptr) draw_status(app_, viewport_.pointer());
    }

    files_.draw();
    if (shows_help_) shows_help_ = !files_.is_asking() && draw_help(table);
    if (document != nullptr && !ImGui::IsAnyItemActive() && !app_.player().is_playing()) document->end_gesture();
}

void Workspace::draw_outliner(ImVec2 corner, ImVec2 size) {
    const Pane pane{"outliner", corner, size, colors::panel};
    const std::optional<DisplayImage> picture = app_.live().picture();
    outliner_.draw(*app_.document(), picture ? devices_height(*picture) : 0);
    if (picture) draw_devices(*picture);
}

void Workspace::draw_properties(ImVec2 corner, ImVec2 size) {
    const Pane pane{"properties", corner, size, colors::panel};
    Document& document = *app_.document();
    const bool is_new = std::exchange(last_selection_, document.selection) != document.selection && document.selection;
    if (!ImGui::BeginTabBar("tabs")) return;
    tab(" Object ", document, edit_selection, is_new);
    tab(" Camera ", document, edit_view);
    tab(" World ", document, edit_world);
    tab(" Render ", document, [this](Document& edited) {
        if (section("Final render")) draw_output();
        edit_settings(edited);
    });
    ImGui::EndTabBar();
}

void Workspace::draw_output() {
    Form form;
    Product& product = files_.product;
    if (is_animated()) {
        form.choice("Of", product, {"The picture", "A turntable", "The animation"});
    } else {
        if (product == Product::animation) product = Product::picture;
        form.choice("Of", product, {"The picture", "A turntable"});
    }
    if (product == Product::turntable) form.integers("Views", &app_.order().views, 1, 1, 100'000);
    ImGui::BeginDisabled(app_.final_render().is_running());
    if (form.button("To a file", "Render…")) files_.render(product);
    ImGui::EndDisabled();
    if (form.button("Command line", "Save, and copy it")) files_.copy_command();
}

void Workspace::draw_centre(ImVec2 corner, ImVec2 size, bool has_keyboard) {
    banners_are_new_ = false;
    const float edge = has_panels() ? em(0.4f) : 0;
    if (size.x <= 2 * edge || size.y <= 0) return;
    const Pane pane{"viewport", corner, size, colors::canvas, {0, 0}};
    if (has_panels()) {
        splitter("left", {edge, size.y}, outliner_width_, 1);
        ImGui::SetCursorPos({size.x - edge, 0});
        splitter("right", {edge, size.y}, properties_width_, -1);
        ImGui::SetCursorPos({edge, 0});
    }
    viewport_.draw(app_, {size.x - 2 * edge, size.y}, has_keyboard);
    const std::string banners = draw_messages(app_, corner, size);
    banners_are_new_ = std::exchange(banners_, banners) != banners;
}

} // namespace angara::viewer
