#include "viewer/panels/file_flow.h"

#include <algorithm>
#include <utility>

#include <imgui.h>

namespace angara::viewer {

namespace fs = std::filesystem;

void FileFlow::open(const std::vector<fs::path>& files) {
    const auto scene = std::ranges::find_if_not(files, is_sky_file), sky = std::ranges::find_if(files, is_sky_file);
    std::vector<fs::path> chosen;
    if (scene != files.end()) chosen.push_back(*scene);
    if (sky != files.end()) chosen.push_back(*sky);
    const auto open_all = [this, chosen, is_new_scene = scene != files.end()] {
        // Those names were chosen for the old one.
        if (is_new_scene) {
            outputs_.clear();
            last_picture_.clear();
        }
        for (const fs::path& file : chosen) app_.open(file);
    };
    scene == files.end() ? open_all() : leave(open_all);
}

void FileFlow::choose_and_open() {
    std::vector<std::string> extensions = Scene::extensions();
    extensions.insert(extensions.end(), {".hdr", ".exr"});
    dialog_.emplace("Open a scene, a model or a sky", app_.file().parent_path() / "", extensions, false);
    on_file_ = [this](const fs::path& file) { open({file}); };
}

void FileFlow::reload() {
    leave([this] { app_.reload(); });
}

void FileFlow::save_scene(bool under_new_name) {
    fs::path file = app_.file();
    if (app_.owns_file() && !under_new_name) return app_.save_scene(file);
    if (file.extension() != ".json") file.replace_extension(".json");
    dialog_.emplace("Save the scene", file, std::vector<std::string>{".json"}, true);
    on_file_ = [this](const fs::path& target) { app_.save_scene(target); };
}

void FileFlow::save_picture() {
    const fs::path suggestion = last_picture_.empty() ? fs::path{app_.file()}.replace_extension(".png") : last_picture_;
    dialog_.emplace("Save the picture", suggestion,
                    std::vector<std::string>{".png", ".jpg", ".jpeg", ".tif", ".exr", ".pfm"}, true);
    on_file_ = [this](const fs::path& target) { app_.save_picture(last_picture_ = target); };
}

void FileFlow::choose_and_place() {
    dialog_.emplace("Place a model", app_.file().parent_path() / "", Scene::extensions(), false);
    on_file_ = [this](const fs::path& file) { app_.place_model(file); };
}

void FileFlow::choose_image(const ImageUse& use) {
    dialog_.emplace(use.target == Target{} ? "Load a sky" : "Load a texture", app_.file().parent_path() / "",
                    std::vector<std::string>{".png", ".jpg", ".jpeg", ".webp", ".tif", ".tiff", ".tga", ".bmp", ".hdr",
                                             ".exr", ".pfm"},
                    false);
    on_file_ = [this, use](const fs::path& file) { app_.load_image(file, use); };
}

fs::path FileFlow::output() const {
    if (const auto chosen = outputs_.find(product); chosen != outputs_.end()) return chosen->second;
    const std::vector<fs::path>& given = app_.order().batch.outputs;
    if (!given.empty() && product == product_of(app_.order())) return given.front();
    return fs::path{app_.file()}.replace_extension(product == Product::picture ? ".png" : ".mp4");
}

void FileFlow::render(Product chosen) {
    product = chosen;
    std::vector<std::string> extensions{".png", ".jpg", ".jpeg", ".tif", ".exr", ".pfm"};
    if (product != Product::picture) extensions.insert(extensions.begin(), {".mp4", ".webm", ".gif"});
    constexpr std::array titles{"Render the picture", "Render a turntable", "Render the animation"};
    dialog_.emplace(titles.at(static_cast<std::size_t>(product)), output(), extensions, true);
    dialog_->find_replaced = [this](const fs::path& target) { return app_.replaced_by(product, target); };
    on_file_ = [this](const fs::path& target) { app_.render(product, outputs_[product] = target); };
}

void FileFlow::copy_command() {
    app_.error.clear();
    after_saving_ = [this] {
        if (app_.owns_file() && app_.error.empty())
            ImGui::SetClipboardText(app_.command_for(product, output()).c_str());
    };
    save_scene(false);
}

void FileFlow::quit() {
    asks_about_render_ = app_.final_render().is_running();
    if (!asks_about_render_) return quit_despite_render();
    dialog_.reset();
    after_question_ = {};
}

void FileFlow::quit_despite_render() {
    leave([this] {
        quits_ = true;
        app_.final_render().cancel();
    });
}

void FileFlow::leave(Action action) {
    if (!app_.is_modified()) return action();
    dialog_.reset();
    // Edits that are being saved need no question.
    if (app_.background().is_saving()) {
        after_saving_ = [this, action] { leave(action); };
    } else {
        after_question_ = std::move(action);
    }
}

void FileFlow::draw() {
    if (Document* document = app_.document(); document != nullptr && document->image_request)
        choose_image(*std::exchange(document->image_request, {}));
    if (asks_about_render_) {
        const std::optional<bool> stops = ask_about_render(app_.final_render().name());
        asks_about_render_ = !stops.has_value();
        if (stops.value_or(false)) quit_despite_render();
    } else if (after_question_) {
        const Unsaved answer = ask_about_edits(app_.file().filename().string());
        if (answer == Unsaved::undecided) return;
        Action action = std::exchange(after_question_, {});
        if (answer == Unsaved::discard) action();
        if (answer != Unsaved::save) return;
        // Where saving fails or is cancelled, the edits stay open.
        after_saving_ = [this, action] {
            if (!app_.is_modified()) action();
        };
        save_scene(false);
    } else if (dialog_) {
        draw_file_dialog();
    } else if (after_saving_ && !app_.background().is_saving()) {
        std::exchange(after_saving_, {})();
    }
}

void FileFlow::draw_file_dialog() {
    const FileDialog::Answer answer = dialog_->draw();
    if (answer == FileDialog::Answer::undecided) return;
    const fs::path file = dialog_->file();
    dialog_.reset();
    if (answer == FileDialog::Answer::chosen) on_file_(file);
}

} // namespace angara::viewer
