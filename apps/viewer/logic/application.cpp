#include "viewer/logic/application.h"

#include <algorithm>
#include <utility>

#include "angara/error.h"
#include "angara/fields.h"
#include "angara/text.h"
#include "common/signals.h"
#include "viewer/logic/arranging.h"
#include "viewer/logic/studio.h"

namespace angara::viewer {
namespace {

namespace fs = std::filesystem;

constexpr double watch_interval = 0.3;

/// The live picture is always the whole frame, for as long as it takes.
SettingOverrides without_crop_and_time_limit(const SettingOverrides& given) {
    SettingOverrides kept;
    for (const auto& field : setting_fields) {
        if (given.has(field.name) && field.name != "crop" && field.name != "time_limit")
            kept.set(field.name, field.get(given.values()));
    }
    return kept;
}

/// Those that make sense for any scene.
SequenceOptions for_any_scene(SequenceOptions sequence) {
    if (!sequence.turntable) sequence.frames.reset();
    sequence.animation.reset();
    sequence.turned.clear();
    return sequence;
}

OpenOptions for_any_scene(OpenOptions options) {
    options.given.load.camera.clear();
    options.given.load.variants.clear();
    options.given.staging.framing = {};
    options.variant.clear();
    options.sequence = for_any_scene(options.sequence);
    return options;
}

/// Those that a saved scene file does not hold.
SaveOptions unsaved_look(SaveOptions look) {
    look.exposure.reset();
    look.tonemap.reset();
    look.background.reset();
    return look;
}

RenderOrder given_order(const ApplicationOptions& options) {
    const RenderSettings& given = options.open.given.settings.values();
    RenderOrder order{options.batch, given.crop, given.time_limit, options.renderer.devices};
    order.batch.look = unsaved_look(options.open.look);
    order.views = order.batch.sequence.turntable.value_or(order.views);
    return order;
}

/// The image lies on the surface as the one that it replaces.
Texture in_place_of(const std::optional<Texture>& old, const Bitmap& image) {
    if (!old) return {image};
    return {.bitmap = image,
            .wrap_u = old->wrap_u,
            .wrap_v = old->wrap_v,
            .uv_set = old->uv_set,
            .uv_matrix = old->uv_matrix};
}

/// The label of an object that has this material, and no UVs to lay an image by.
std::optional<std::string> user_without_uvs(const Document& document, MaterialId material) {
    const auto lacks_them = [&](const MeshPart& part) {
        const MeshView mesh = part.mesh.view();
        return shown_material(document.scene(), part) == material && !mesh.triangles.empty() && mesh.uvs.empty();
    };
    for (const ObjectId object : document.catalogue().all) {
        if (std::ranges::any_of(document.scene().mesh_parts(object), lacks_them))
            return document.catalogue()[object].label;
    }
    return std::nullopt;
}

Change with_image(const Scene& scene, const ImageUse& use, const Bitmap& image) {
    if (const auto* id = std::get_if<MaterialId>(&use.target)) {
        Material material = scene.material(*id);
        return {material.set_texture(use.input, in_place_of(material.texture(use.input), image)), *id};
    }
    if (const auto* id = std::get_if<ObjectId>(&use.target)) {
        Light lamp = scene.light(*id).value_or(Light{});
        lamp.texture = image;
        return {lamp, *id};
    }
    return {std::optional{Sky{.map = image, .light_group = scene.sky().value_or(Sky{}).light_group}}};
}

} // namespace

bool is_sky_file(const fs::path& file) {
    constexpr std::array images{".hdr", ".exr", ".pfm", ".png", ".jpg", ".jpeg", ".tif", ".tiff"};
    return std::ranges::count(images, lower_case(file.extension().string())) > 0;
}

Application::Application(ApplicationOptions options, std::function<void()> wake)
    : wake_(std::move(wake)), notices_(std::move(options.console), options.console_level, [this] { announce(); }),
      options_(options.open), order_(given_order(options)),
      live_(notices_.attached(options.renderer), [this] { announce(); }),
      final_(notices_.attached(options.renderer), [this] { announce(); }), background_([this] { announce(); }) {
    options_.given.load = notices_.attached(options_.given.load);
    options_.given.settings = without_crop_and_time_limit(options_.given.settings);
}

void Application::announce() {
    has_news_ = true;
    wake_();
}

bool Application::complete_jobs() {
    try {
        const std::optional<std::string> outcome = final_.complete();
        if (outcome) notices_.report(LogLevel::notice, *outcome);
        return background_.complete() || outcome;
    } catch (const std::exception& failure) {
        error = dynamic_cast<const std::bad_alloc*>(&failure) ? "out of memory" : failure.what();
        notices_.report(LogLevel::stage, "Failed: " + error);
        // The other kind of work may have ended too.
        announce();
        return true;
    }
}

bool Application::update() {
    bool news = has_news_.exchange(false);
    news |= complete_jobs();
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
        // Each moment gets its picture, however long that takes.
        if (!live_.session().is_preparing()) player_.advance(*document_);
        live_.yields = final_.is_running();
        live_.follow(*document_);
        news |= live_.frame() != frame;
    }
    // The notice of a compilation lasts as long as the wait for it.
    if (!live_.session().is_preparing()) news |= notices_.expire();
    return news;
}

double Application::patience() const {
    if (player_.is_playing()) return 0.01;
    return live_.is_moving() ? 0.05 : watch_interval;
}

void Application::open(const fs::path& file) { is_sky_file(file) ? load_image(file, {}) : load(file, Load::open); }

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
    const OpenOptions options = is_another ? for_any_scene(options_) : options_;

    const auto step = [this] { return document_ ? document_->history().position() : 0; };
    const auto install = [this, file, kind, options, is_another, step,
                          given_up = step()](const std::shared_ptr<Document>& loaded, FileWatch files) {
        is_stale = kind == Load::reload_unless_edited && is_modified();
        if (is_stale) return;
        if (is_modified() && step() != given_up)
            throw Error{ErrorKind::input,
                        file.string() + " was not opened, since the scene was edited while it loaded"};
        if (is_another) order_.batch.sequence = for_any_scene(order_.batch.sequence);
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
        const auto loaded = std::make_shared<Document>(read_scene(file, options), options.sequence);
        std::vector<fs::path> files = loaded->scene().source_files();
        files.push_back(file);
        watch.add(files);
        watch.keep_only(files);
        return [install, loaded, watch] { install(loaded, watch); };
    };
    background_.add({"Loading " + file.filename().string(), read});
}

void Application::load_image(const fs::path& file, const ImageUse& use) {
    const auto install = [this, file, use, asked_in = document_ ? document_->id() : 0](const Bitmap& image) {
        if (!document_)
            throw Error{ErrorKind::input, file.string() + " can only be the sky of a scene; open a model first"};
        // A sky may be for a scene that was dropped with it, but an ID means nothing in another scene.
        if (use.target != Target{} && asked_in != document_->id())
            throw Error{ErrorKind::input, file.string() + " was not used, since the scene was replaced meanwhile"};
        document_->end_gesture();
        document_->edit(use.target == Target{} ? "Sky map" : "Texture", with_image(document_->scene(), use, image));
        document_->end_gesture();
        const auto* material = std::get_if<MaterialId>(&use.target);
        if (const auto bare = material != nullptr ? user_without_uvs(*document_, *material) : std::nullopt)
            notices_.report(LogLevel::warning, '"' + *bare + "\" has no UVs, so an image gives it only one colour");
        watch_.add({file});
        error.clear();
    };
    const auto read = [file, install, options = options_.given.load]() -> Job::Ending {
        return [install, image = Bitmap::load(file, options)] { install(image); };
    };
    background_.add({"Loading " + file.filename().string(), read});
}

void Application::place_model(const fs::path& file) {
    if (!document_) return open(file);
    const auto read = [this, file, options = for_any_scene(options_).given.load]() -> Job::Ending {
        return [this, file, model = Scene::load(file, options)] {
            viewer::place_model(*document_, file.stem().string(), model);
            watch_.add(model.source_files());
            error.clear();
        };
    };
    background_.add({"Loading " + file.filename().string(), read});
}

Scene Application::finished_scene() const {
    Scene scene = document_->scene();
    RenderSettings settings = scene.settings();
    settings.denoiser = live_.denoise ? std::optional{settings.denoiser.value_or(Denoiser::regression)} : std::nullopt;
    change_settings(scene, settings);
    return scene;
}

void Application::render(Product product, const fs::path& output) {
    if (!document_ || final_.is_running()) return;
    player_.stop();
    error.clear();
    const RenderOrder order = order_for(product, output, order_, *document_);
    warn_of_unused_options(order.batch.look, order.batch.outputs);
    if (product == Product::turntable && turns_out_of_frame(*document_))
        notices_.report(LogLevel::warning, "the model leaves the frame as it turns; zoom out to keep all of it");
    SceneAndSettings shot{finished_scene(), {}};
    shot.settings = shot.scene.settings();
    if (order.crop) shot.settings.crop = order.crop;
    if (order.time_limit) shot.settings.time_limit = order.time_limit;
    final_.start({file_, [shot] { return shot; }}, order.batch);
}

std::optional<fs::path> Application::replaced_by(Product product, const fs::path& output) const {
    return replaced_file(order_for(product, output, order_, *document_));
}

void Application::warn_of_unused_options(const SaveOptions& look, const std::vector<fs::path>& outputs) {
    cli::warn_of_unused_options(look, outputs,
                                [this](LogLevel level, std::string_view text) { notices_.report(level, text); });
}

std::string Application::command_for(Product product, const fs::path& output) {
    std::string command = command_line(order_for(product, output, order_, *document_), file_);
    notices_.report(LogLevel::notice, command);
    return command;
}

void Application::save_scene(const fs::path& target) {
    if (!document_) return;
    player_.stop();
    document_->end_gesture();

    const auto finish = [this, target, saved = document_, step = document_->history().position()] {
        notices_.report(LogLevel::notice, "Saved " + target.string());
        if (saved != document_) return;
        document_->mark_saved(step);
        file_ = target;
        owns_file_ = true;
        const OpenOptions kept = for_any_scene(options_);
        options_ = {.given = {.load = kept.given.load}, .look = unsaved_look(kept.look), .sequence = kept.sequence};
        watch_.add({target});
        watch_.accept();
        error.clear();
    };
    const auto write = [this, target, finish, scene = finished_scene()] {
        if (const std::string note = write_scene(scene, target); !note.empty()) notices_.report(LogLevel::notice, note);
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
    SaveOptions look = order_.batch.look;
    look.exposure = document_->look().exposure;
    if (!cli::uses_ocio(look)) look.tonemap = document_->look().tonemap;
    look.background = document_->scene().background();
    warn_of_unused_options(look, {target});
    const auto write = [this, target, picture, look, shown = live_.layer.view] {
        const auto postponed = cli::postpone_signals();
        picture->save(target, look, shown);
        notices_.report(LogLevel::notice, "Saved " + target.string());
        return Job::Ending{[this] { error.clear(); }};
    };
    background_.add({"Saving " + target.filename().string(), write, true});
}

} // namespace angara::viewer
