#pragma once

#include "viewer/panels/commands.h"
#include "viewer/panels/file_flow.h"
#include "viewer/panels/outliner.h"
#include "viewer/panels/viewport.h"

namespace angara::viewer {

/// All that the window shows, and where.
class Workspace {
public:
    explicit Workspace(Application& app) : app_(app), files_(app) {}

    /// Between ImGui's new frame and its rendering.
    void draw();

    FileFlow& files() { return files_; }
    /// Whether it needs another frame although nothing happens.
    bool is_animating() const { return viewport_.is_flying() || banners_are_new_; }

private:
    std::vector<Command> commands();
    std::vector<Command> file_menu();
    std::vector<Command> edit_menu();
    std::vector<Command> add_menu();
    std::vector<Command> view_menu();
    std::vector<Command> render_menu();
    void draw_output();
    void draw_outliner(ImVec2 corner, ImVec2 size);
    void draw_properties(ImVec2 corner, ImVec2 size);
    void draw_centre(ImVec2 corner, ImVec2 size, bool has_keyboard);
    bool is_animated() { return app_.document() != nullptr && !app_.document()->catalogue().animations.empty(); }
    bool has_panels() { return shows_panels_ && app_.document() != nullptr; }

    Application& app_;
    FileFlow files_;
    Outliner outliner_;
    Viewport viewport_;
    /// In lines of text.
    float outliner_width_ = 14, properties_width_ = 21;
    bool shows_panels_ = true, shows_help_ = false;
    std::optional<Selection> last_selection_;
    /// ImGui takes a frame to measure a banner before it shows it.
    std::string banners_;
    bool banners_are_new_ = false;
};

} // namespace angara::viewer
