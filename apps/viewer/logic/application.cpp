#include "viewer/logic/application.h"

#include <algorithm>
#include <utility>

#include "angara/error.h"
#include "angara/fields.h"
#include "angara/text.h"
#include "common/signals.h"

namespace angara::viewer {
namespace {

namespace fs = std::filesystem;

constexpr double watch_interval = 0.3;

/// The viewer always renders the whole frame, for as long as it takes.
SettingOverrides without_crop_and_time_limit(const SettingOverrides& given) {
    SettingOverrides kept;
    for (const auto& field : setting_fields) {
        if (given.has(field.name) && field.name != "crop" && field.name != "time_limit")
            kept.set(field.name, field.get(given.values()));
    }
    return kept;
}

/// Those that make sense for any scene.
OpenOptions without_camera(OpenOptions options) {
    options.load.camera.clear();
    options.staging.framing = {};
    return options;
}

/// Those that a saved scene file does not replace.
OpenOptions after_saving(const OpenOptions& all) {
    return {.load = without_camera(all).load,
            .look = {.half = all.look.half,
                     .compression = all.look.compression,
                     .background = all.look.background,
                     .color_space = all.look.color_space,
                     .bit_depth = all.look.bit_depth}};
}

Scene read_scene(const fs::path& file, const OpenOptions& options) {
    Scene scene = Scene::load(file, options.load, options.staging);
    scene.apply_staging(options.settings.applied_to(scene.settings()), options.look, options.load.log);
    return scene;
}

} // namespace

bool is_sky_file(const fs::path& file) {
    constexpr std::array images{".hdr", ".exr", ".pfm", ".png", ".jpg", ".jpeg", ".tif", ".tiff"};
    return std::ranges::count(images, lower_case(file.extension().string())) > 0;
}

Application::Application(ApplicationOptions options, std::function<void()> wake)
    : wake_(std::move(wake)), notices_(std::move(options.console), options.console_level, [this] { announce(); }),
      options_(std::move(options.open)), live_(notices_.attached(std::move(options.renderer)), [this] { announce(); }),
      background_([this] { announce(); }) {
    options_.load = notices_.attached(options_.load);
    options_.settings = without_crop_and_time_limit(options_.settings);
    live_.background = options_.look.background;
}

void Application::announce() {
    has_news_ = true;
    wake_();
}

bool Application::update() {
    bool news = has_news_.exchange(false);
    try {
        news |= background_.complete();
    } catch (const std::exception& failure) {
        error = dynamic_cast<const std::bad_alloc*>(&failure) ? "out of memory" : failure.what();
        notices_.report(LogLevel::stage, "Failed: " + error);
        news = true;
    }
    if (seconds_since(last_watch_) >= watch_interval && background_.activity().empty()) {
        last_watch_ = Clock::now();
        if (watch_.has_changed()) {
            load(file_, Load::reload_unless_edited);
            news = true;
        }
    }
    if (document_) {
        const std::uint64_t frame = live_.frame();
        if (!document_->refusal.empty()) {
            error = std::exchange(document_->refusal, {});
            news = true;
        }
        live_.follow(*document_);
        news |= live_.frame() != frame;
    }
    // The notice of a compilation lasts as long as the wait for it.
    if (!live_.session().is_preparing()) news |= notices_.expire();
    return news;
}

double Application::patience() const { return live_.is_moving() ? 0.05 : watch_interval; }

void Application::open(const fs::path& file) { is_sky_file(file) ? load_sky(file) : load(file, Load::open); }

void Application::reload() {
    if (!file_.empty()) load(file_, Load::reload);
}

void Application::load(const fs::path& file, Load kind) {
    if (kind != Load::open) watch_.accept();
    is_stale = kind == Load::reload_unless_edited && is_modified();
    if (is_stale) return;
    // With nothing to keep, a file that fails is still the one to wait for.
    if (!document_) {
        file_ = file;
        watch_ = {};
        watch_.add({file});
    }
    // From before the load, so that a change during it is not missed.
    FileWatch watch = kind == Load::open ? FileWatch{} : watch_;
    watch.add({file});
    const bool is_another = kind == Load::open && document_;
    const OpenOptions options = is_another ? without_camera(options_) : options_;

    const auto install = [this, file, kind, options](const std::shared_ptr<Document>& loaded, FileWatch files) {
        is_stale = kind == Load::reload_unless_edited && is_modified();
        if (is_stale) return;
        if (kind != Load::open && document_) {
            loaded->continue_from(*document_);
            notices_.report(LogLevel::notice, "Reloaded " + file.string());
        } else {
            owns_file_ = false;
            live_.denoise = loaded->scene().settings().denoiser.has_value();
        }
        document_ = loaded;
        file_ = file;
        options_ = options;
        watch_ = std::move(files);
        error.clear();
    };
    const auto read = [file, options, watch, install]() mutable -> Job::Ending {
        const auto loaded = std::make_shared<Document>(read_scene(file, options));
        std::vector<fs::path> files = loaded->scene().source_files();
        files.push_back(file);
        watch.add(files);
        watch.keep_only(files);
        return [install, loaded, watch] { install(loaded, watch); };
    };
    background_.add({"Loading " + file.filename().string(), read});
}

void Application::load_sky(const fs::path& file) {
    const auto install = [this, file](const Bitmap& map) {
        if (!document_)
            throw Error{ErrorKind::input, file.string() + " can only be the sky of a scene; open a model first"};
        const Sky old = document_->scene().sky().value_or(Sky{});
        document_->end_gesture();
        document_->edit("Sky map", {std::optional{Sky{.map = map, .light_group = old.light_group}}});
        document_->end_gesture();
        error.clear();
    };
    const auto read = [file, install, options = options_.load]() -> Job::Ending {
        return [install, map = Bitmap::load(file, options)] { install(map); };
    };
    background_.add({"Loading " + file.filename().string(), read});
}

void Application::save_scene(const fs::path& target) {
    if (!document_) return;
    document_->end_gesture();
    Scene edited = document_->scene();
    RenderSettings settings = edited.settings();
    settings.denoiser = live_.denoise ? std::optional{settings.denoiser.value_or(Denoiser::regression)} : std::nullopt;
    edited.set_settings(settings);

    const auto finish = [this, target, saved = document_, step = document_->history().position()] {
        notices_.report(LogLevel::notice, "Saved " + target.string());
        if (saved != document_) return;
        document_->mark_saved(step);
        file_ = target;
        owns_file_ = true;
        options_ = after_saving(options_);
        watch_.add({target});
        watch_.accept();
        error.clear();
    };
    const auto write = [target, finish, scene = std::move(edited)] {
        scene.save(target);
        return Job::Ending{finish};
    };
    background_.add({"Saving " + target.filename().string(), write, true});
}

void Application::save_picture(const fs::path& target) {
    const std::optional<DisplayImage> picture = live_.current_picture();
    if (!picture) {
        error = "there is no picture at the whole resolution yet; let the render run, and save it again";
        return;
    }
    const auto write = [this, target, picture, look = document_->look(), shown = live_.layer.view] {
        const auto postponed = cli::postpone_signals();
        picture->save(target, {.exposure = look.exposure, .tonemap = look.tonemap}, shown);
        notices_.report(LogLevel::notice, "Saved " + target.string());
        return Job::Ending{[this] { error.clear(); }};
    };
    background_.add({"Saving " + target.filename().string(), write, true});
}

} // namespace angara::viewer
