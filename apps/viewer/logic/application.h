#pragma once

#include <atomic>

#include "viewer/logic/background.h"
#include "viewer/logic/file_watch.h"
#include "viewer/logic/final_render.h"
#include "viewer/logic/live_view.h"
#include "viewer/logic/notices.h"
#include "viewer/logic/player.h"
#include "viewer/logic/render_order.h"
#include "viewer/logic/scene_files.h"

namespace angara::viewer {

struct ApplicationOptions {
    OpenOptions open;
    RendererOptions renderer;
    LogCallback console;
    LogLevel console_level = LogLevel::notice;
    /// The outputs and the frames of a final render. Its look is that of `open`.
    BatchOptions batch;
};

/// Whether opening this file gives the scene a sky, rather than replacing it.
bool is_sky_file(const std::filesystem::path& file);

/// All of the viewer but its window: a document, its render and its files. For use by one thread; no call waits for a
/// file, a device or a compiler. What fails shows in `error`, and leaves the document as it was.
class Application {
public:
    /// `wake` is called on any thread when there is something for `update` to do.
    Application(ApplicationOptions options, std::function<void()> wake);

    /// Passes edits on to the render, and takes in what has happened meanwhile. Returns whether there is anything new
    /// to show. Call it after any change, when woken, and at the latest after `patience` seconds.
    bool update();
    double patience() const;

    /// Both drop any unsaved edits, except for opening a sky, which is an edit. They fail where more edits are made
    /// while the file loads.
    void open(const std::filesystem::path& file);
    void reload();

    /// These are edits.
    void place_model(const std::filesystem::path& file);
    void load_image(const std::filesystem::path& file, const ImageUse& use);

    /// Renders the scene as it is now to files, while the live picture rests. Editing may go on.
    void render(Product product, const std::filesystem::path& output);
    /// A file that this would replace.
    std::optional<std::filesystem::path> replaced_by(Product product, const std::filesystem::path& output) const;
    /// The command that does the same with the saved scene. It is reported too.
    std::string command_for(Product product, const std::filesystem::path& output);

    void save_scene(const std::filesystem::path& target);
    /// The samples so far. With a format that has no layers, an AOV that is shown goes to a file beside it.
    void save_picture(const std::filesystem::path& target);

    /// Null until a file has loaded.
    Document* document() { return document_.get(); }
    LiveView& live() { return live_; }
    Player& player() { return player_; }
    FinalRender& final_render() { return final_; }
    /// As the command line gave it.
    RenderOrder& order() { return order_; }
    const Notices& notices() const { return notices_; }
    const Background& background() const { return background_; }

    /// The one that was last opened or saved.
    const std::filesystem::path& file() const { return file_; }
    /// Whether `file` was saved from here, so that it may be again without a question.
    bool owns_file() const { return owns_file_; }
    bool is_modified() const { return document_ && document_->history().is_modified(); }

    /// Why a file could not be read or written. Clear it to dismiss it.
    std::string error;
    /// The files have changed on disk, and were not read again because of unsaved edits.
    bool is_stale = false;

private:
    enum class Load { open, reload, reload_unless_edited };

    void load(const std::filesystem::path& file, Load kind);
    void warn_of_unused_options(const SaveOptions& look, const std::vector<std::filesystem::path>& outputs);
    /// With the denoiser as the window has it.
    Scene finished_scene() const;
    /// Takes in the ends of slow work, and returns whether there were any.
    bool complete_jobs();
    void announce();

    const std::function<void()> wake_;
    std::atomic<bool> has_news_ = false;
    Notices notices_;
    OpenOptions options_;
    RenderOrder order_;

    std::shared_ptr<Document> document_;
    std::filesystem::path file_;
    bool owns_file_ = false;
    FileWatch watch_;
    Clock::time_point last_watch_ = Clock::now();

    Player player_;
    LiveView live_;
    FinalRender final_;
    Background background_;
};

} // namespace angara::viewer
