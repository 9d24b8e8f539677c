#include "viewer/logic/session.h"

#include <algorithm>

#include "angara/fields.h"
#include "base/error.h"
#include "common/signals.h"
#include "image/letter_case.h"
#include "import/scene_file/save.h"
#include "session/report.h"

namespace angara::viewer {
namespace {

namespace fs = std::filesystem;
using namespace engine;
// The public headers have types of the same names.
using engine::Bitmap, engine::Sky;

constexpr double watch_interval = 0.3;

template <typename Options>
Options with_log(Options options, const Log& log) {
    options.log = log;
    return options;
}

/// Those that make sense for any scene.
Overrides without_camera(Overrides overrides) {
    overrides.camera.reset();
    overrides.aim = {};
    return overrides;
}

/// The viewer ignores these two, and a scene that it saves keeps its own.
SettingOverrides without_crop_and_time_limit(const SettingOverrides& all) {
    SettingOverrides kept;
    for (const Field<RenderSettings>& field : setting_fields) {
        if (all.has(field.name) && field.name != "crop" && field.name != "time_limit")
            kept.set(field.name, field.get(all.values()));
    }
    return kept;
}

/// Those that a scene file does not hold.
Overrides output_only(const Overrides& all) {
    return {.background = all.background, .half = all.half, .compression = all.compression};
}

} // namespace

bool is_sky_file(const fs::path& file) {
    constexpr std::array images{".hdr", ".exr", ".pfm", ".png", ".jpg", ".jpeg", ".tif", ".tiff"};
    return std::ranges::count(images, lower_case(file.extension().string())) > 0;
}

Session::Session(SessionOptions options, std::function<void()> wake)
    : wake_(std::move(wake)), notices_(options.console, [this] { announce(); }),
      import_(with_log(std::move(options.import), notices_.log())), overrides_(std::move(options.overrides)),
      live_(with_log(std::move(options.renderer), notices_.log()), [this] { announce(); }),
      background_([this] { announce(); }) {
    overrides_.settings = without_crop_and_time_limit(overrides_.settings);
}

void Session::announce() {
    has_news_ = true;
    wake_();
}

bool Session::update() {
    bool news = has_news_.exchange(false);
    try {
        news |= background_.complete();
    } catch (const std::exception& failure) {
        error = dynamic_cast<const std::bad_alloc*>(&failure) ? "out of memory" : failure.what();
        notices_.log().print(LogLevel::stage, "Failed: {}", error);
        news = true;
    }
    if (since_watch_.seconds() >= watch_interval && background_.activity().empty()) {
        since_watch_ = {};
        if (watch_.has_changed()) {
            load(file_, Load::reload_unless_edited);
            news = true;
        }
    }
    if (document_) {
        const std::uint64_t revision = live_.revision();
        live_.follow(*document_);
        news |= live_.revision() != revision;
    }
    // The notice of a compilation lasts as long as the wait for it.
    if (!live_.render().is_preparing()) news |= notices_.expire();
    return news;
}

double Session::patience() const { return live_.is_moving() ? 0.05 : watch_interval; }

void Session::open(const fs::path& file) { is_sky_file(file) ? load_sky(file) : load(file, Load::open); }

void Session::reload() {
    if (!file_.empty()) load(file_, Load::reload);
}

void Session::load(const fs::path& file, Load kind) {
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
    const Overrides overrides = is_another ? without_camera(overrides_) : overrides_;

    const auto install = [this, file, kind, overrides](const std::shared_ptr<Document>& loaded, FileWatch files) {
        is_stale = kind == Load::reload_unless_edited && is_modified();
        if (is_stale) return;
        if (kind != Load::open && document_) {
            loaded->continue_from(*document_);
            notices_.log().print(LogLevel::notice, "Reloaded {}", file.string());
        } else {
            owns_file_ = false;
            live_.denoise = loaded->shot().settings.denoiser.has_value();
        }
        document_ = loaded;
        file_ = source_ = file;
        overrides_ = overrides;
        watch_ = std::move(files);
        error.clear();
    };
    const auto read = [file, overrides, watch, install, options = import_]() mutable -> Job::Ending {
        const auto loaded = std::make_shared<Document>(load_shot(file, options, overrides));
        std::vector<fs::path> files = loaded->shot().files;
        files.push_back(file);
        watch.add(files);
        watch.keep_only(files);
        return [install, loaded, watch] { install(loaded, watch); };
    };
    background_.add({"Loading " + file.filename().string(), read});
}

void Session::load_sky(const fs::path& file) {
    const auto install = [this, file](const std::shared_ptr<const Bitmap>& map) {
        if (!document_) fail(ErrorKind::input, "{} can only be the sky of a scene; open a model first", file.string());
        const Sky old = document_->scene().sky.value_or(Sky{});
        document_->end_gesture();
        document_->edit("Sky map", {std::optional{Sky{.map = map, .light_group = old.light_group}}});
        document_->end_gesture();
        error.clear();
    };
    const auto read = [file, install, options = import_]() -> Job::Ending {
        return [install, map = import_sky_map(file, options)] { install(map); };
    };
    background_.add({"Loading " + file.filename().string(), read});
}

void Session::save_scene(const fs::path& target) {
    if (!document_) return;
    document_->end_gesture();
    const Shot& shot = document_->shot();
    EditedScene edited{shot.scene, shot.settings, shot.output.exposure, shot.output.tonemap};
    edited.settings.denoiser.reset();
    if (live_.denoise) edited.settings.denoiser = shot.settings.denoiser.value_or(Denoiser::regression);

    const auto finish = [this, target, saved = document_, step = document_->history().position()] {
        notices_.log().print(LogLevel::notice, "Saved {}", target.string());
        if (saved != document_) return;
        document_->mark_saved(step);
        file_ = target;
        owns_file_ = true;
        overrides_ = output_only(overrides_);
        watch_.add({target});
        watch_.accept();
        error.clear();
    };
    const auto write = [target, finish, edits = std::move(edited), source = source_, options = import_] {
        // What there is to say about the source was said when it was loaded.
        save_scene_file(target, source, with_log(options, {}), edits);
        return Job::Ending{finish};
    };
    background_.add({"Saving " + target.filename().string(), write, true});
}

void Session::save_picture(const fs::path& target) {
    const std::shared_ptr<const LivePicture> picture = live_.current_picture();
    if (!picture) {
        error = "there is no picture at the whole resolution yet; let the render run, and save it again";
        return;
    }
    const Shot& shot = document_->shot();
    const auto write = [this, target, picture, settings = shot.settings, output = shot.output,
                        shown = live_.layer.view] {
        RenderResult result{
            .image = *picture->image, .samples_per_pixel = picture->samples, .workers = picture->workers};
        stamp_header(result, settings);
        std::erase_if(result.image.views, [&](const View& view) { return view.name != shown; });
        const auto postponed = cli::postpone_signals();
        write_image(target, result.image, output);
        notices_.log().print(LogLevel::notice, "Saved {}", target.string());
        return Job::Ending{[this] { error.clear(); }};
    };
    background_.add({"Saving " + target.filename().string(), write, true});
}

} // namespace angara::viewer
