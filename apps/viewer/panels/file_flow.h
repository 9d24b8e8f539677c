#pragma once

#include "viewer/logic/application.h"
#include "viewer/panels/dialog.h"

namespace angara::viewer {

/// Opening, saving, rendering to files and quitting, with the questions that come before them.
class FileFlow {
public:
    explicit FileFlow(Application& app) : product(product_of(app.order())), app_(app) {}

    /// At most one scene and one sky of them.
    void open(const std::vector<std::filesystem::path>& files);
    void choose_and_open();
    void reload();
    void save_scene(bool under_new_name);
    void save_picture();
    void choose_and_place();
    void choose_image(const ImageUse& use);
    /// Asks where to, and renders this from now on.
    void render(Product chosen);
    /// Saves the scene first, since the command reads it.
    void copy_command();
    void quit();

    /// Draws the dialog that is open, if any.
    void draw();
    bool is_asking() const { return asks_about_render_ || after_question_ || dialog_; }
    bool may_exit() const { return quits_ && !app_.background().is_saving() && !app_.final_render().is_running(); }

    /// What `copy_command` is for.
    Product product;

private:
    using Action = std::function<void()>;

    /// Does something that would lose unsaved edits, after asking about any.
    void leave(Action action);
    void quit_despite_render();
    void draw_file_dialog();
    /// The last one that was chosen for the product, or else one that suits it.
    std::filesystem::path output() const;

    Application& app_;
    /// What waits for the answer, and what waits for saving to end, well or not.
    Action after_question_, after_saving_;
    std::optional<FileDialog> dialog_;
    std::function<void(const std::filesystem::path&)> on_file_;
    std::filesystem::path last_picture_;
    std::map<Product, std::filesystem::path> outputs_;
    bool asks_about_render_ = false, quits_ = false;
};

} // namespace angara::viewer
