#pragma once

#include "viewer/logic/application.h"
#include "viewer/panels/dialog.h"

namespace angara::viewer {

/// Opening, saving and quitting, with the questions that come before them.
class FileFlow {
public:
    explicit FileFlow(Application& app) : app_(app) {}

    /// At most one scene and one sky of them.
    void open(const std::vector<std::filesystem::path>& files);
    void choose_and_open();
    void reload();
    void save_scene(bool under_new_name);
    void save_picture();
    void quit();

    /// Draws the dialog that is open, if any.
    void draw();
    bool is_asking() const { return after_question_ || dialog_; }
    bool may_exit() const { return quits_ && !app_.background().is_saving(); }

private:
    using Action = std::function<void()>;

    /// Does something that would lose unsaved edits, after asking about any.
    void leave(Action action);
    void draw_file_dialog();

    Application& app_;
    /// What waits for the answer, and what waits for the edits to be saved.
    Action after_question_, after_saving_;
    std::optional<FileDialog> dialog_;
    std::function<void(const std::filesystem::path&)> on_file_;
    std::filesystem::path last_picture_;
    bool quits_ = false;
};

} // namespace angara::viewer
