// Settings, sessions, streams and images.

#include "angara/denoise.h"
#include "angara/develop.h"
#include "angara/fields.h"
#include "angara/setting_overrides.h"
#include "angara/stream.h"
#include "functions.h"

namespace angara::python {

template <>
inline constexpr const char* handle_name<DisplayImage> = "DisplayImage";
template <>
inline constexpr const char* handle_name<std::shared_ptr<FrameStream>> = "FrameStream";

template <>
struct Argument<FrameStream&> : ThreadedArgument<FrameStream> {
    using ThreadedArgument::ThreadedArgument;
};

template <>
struct Convert<SettingOverrides> {
    static SettingOverrides read(const Value& value) {
        const Record& record = record_of(typeid(RenderSettings));
        SettingOverrides overrides;
        for (const Value& entry : value.entries("a dict")) {
            const auto& field = setting_fields.at(&record.row(entry) - record.rows.data());
            overrides.set(field.name, read_field(field, entry));
        }
        return overrides;
    }
};

namespace {

/// Without a scene, `name` is the file to load.
struct SceneRequest {
    std::filesystem::path name;
    std::optional<SharedScene> scene;
    LoadOptions load;
    Staging staging;
    std::optional<RenderSettings> settings;
    SettingOverrides overrides;

    SceneAndSettings operator()() const {
        SceneAndSettings made{scene ? **scene : Scene::load(name, load, staging)};
        made.settings = overrides.applied_to(settings.value_or(made.scene.settings()));
        return made;
    }
};

/// The engine limits a wait that is too long for its clock.
std::chrono::milliseconds from_seconds(double seconds) {
    return std::chrono::milliseconds{static_cast<std::int64_t>(seconds > 0 ? std::min(seconds * 1000, 1e15) : 0)};
}

void add_option_records() {
    add_choices<Denoiser>({denoiser_names.begin(), denoiser_names.end()});
    add_choices<SessionMode>({"final_image", "progressive", "interactive", "display"});
    add_tuple<Window>("tuple[int, int, int, int]", "(x, y, width, height)",
                      {member("x", &Window::x), member("y", &Window::y), member("width", &Window::width),
                       member("height", &Window::height)});
    add_record<RenderSettings>("RenderSettings", "Everything besides the scene that decides the pixels.",
                               table_rows(setting_fields));
    add_record<SaveOptions>(
        "SaveOptions", "How an image becomes a file. What is not set is as its scene says.",
        {member("exposure", &SaveOptions::exposure, "PNG and JPEG: in stops"),
         member("tonemap", &SaveOptions::tonemap,
                "PNG and JPEG: \"neutral\", \"agx\", \"aces\", \"srgb\", \"product\""),
         member("half", &SaveOptions::half, "EXR: stores colours as half floats"),
         member("compression", &SaveOptions::compression, "EXR: \"none\", \"zip\", \"piz\", \"dwaa\" and so on"),
         member("background", &SaveOptions::background, "Lays a transparent picture over this sRGB colour, 0 to 1"),
         member("transparent_glass", &SaveOptions::transparent_glass, "Makes clear glass see-through in alpha"),
         member("shadow_strength", &SaveOptions::shadow_strength, "Multiplies the opacity of a caught shadow"),
         member("color_space", &SaveOptions::color_space,
                "EXR: \"rec709\", \"acescg\", \"aces2065-1\", \"rec2020\", \"p3-d65\""),
         member("bit_depth", &SaveOptions::bit_depth, "PNG and TIFF: 8 or 16"),
         member("ocio", &SaveOptions::ocio, "An OpenColorIO config, whose view replaces the tone mapping"),
         member("ocio_display", &SaveOptions::ocio_display, "Of that config, or else of $OCIO; by default its first"),
         member("ocio_view", &SaveOptions::ocio_view, "Of that display; by default its first"),
         member("ocio_look", &SaveOptions::ocio_look, "Of that config, applied before the view")});
    using Options = RendererOptions;
    add_record<Options>(
        "RendererOptions", "The devices, and their cache of compiled kernels.",
        {member("devices", &Options::devices, "\"auto\", \"gpu\", \"cpu\", \"all\", or indices with commas"),
         member("cache_directory", &Options::cache_directory, "By default ANGARA_CACHE_DIR, or ~/.cache/angara"),
         member("system_caches", &Options::system_caches, "Caches that are searched first, and never written"),
         member("memory_limit", &Options::memory_limit, "The most bytes to use on each device"),
         member("cache_limit", &Options::cache_limit, "The most bytes to keep in the cache"),
         member("shared_cache", &Options::shared_cache, "Lets every user read what is added to the cache"),
         member("profile", &Options::profile, "Times every launch on the device"),
         member("dump_kernels", &Options::dump_kernels, "A folder for each worker's generated source")})
        .complete = attach_log<Options>;
    add_record<DisplayOptions>(
        "DisplayOptions", "How a session draws its pictures for a screen.",
        {member("exposure", &DisplayOptions::exposure, "In stops"), member("tonemap", &DisplayOptions::tonemap),
         member("background", &DisplayOptions::background, "An sRGB colour under a transparent picture"),
         member("view", &DisplayOptions::view, "That of a `Layer`; where empty, the picture itself"),
         member("denoise", &DisplayOptions::denoise, "It needs a denoiser or the AOV \"denoise\" in the settings")});
    add_record<Layer>("Layer", "One of the pictures that an AOV gives. Without names, the picture itself.",
                      {member("aov", &Layer::aov), member("view", &Layer::view)});
}

void add_result_records() {
    add_result<Progress>("Progress", "How far a render has come, in camera paths.",
                         {result("done", &Progress::done), result("total", &Progress::total),
                          result("seconds", &Progress::seconds, "Since sampling began")});
    add_result<Snapshot>("Snapshot", "A frame at one moment.",
                         {result("image", &Snapshot::image),
                          result("frame", &Snapshot::frame, "What `Session.start` returned for it"),
                          result("reduction", &Snapshot::reduction, "How many times smaller it is than was asked for"),
                          result("is_finished", &Snapshot::is_finished)});
    add_result<DeviceWork>("DeviceWork", "What one device has done for a picture.",
                           {result("device", &DeviceWork::device), result("samples", &DeviceWork::samples),
                            result("memory", &DeviceWork::memory, "In bytes"), result("failed", &DeviceWork::failed)});
    add_result<ChannelValue>("ChannelValue", "One channel of one pixel.",
                             {result("channel", &ChannelValue::channel), result("value", &ChannelValue::value),
                              result("name", &ChannelValue::name, "For an ID: the path or name that it stands for")});
}

/// It is writable because DLPack's older consumers take nothing else. The engine trusts no pixel's value.
Memory image_channel(const Image& image, std::string_view name) {
    return {std::as_bytes(image.channel(name)), std::make_shared<Image>(image), true};
}

Memory develop_image(const Image& image, const SaveOptions& options) {
    const auto bitmap = std::make_shared<Bitmap>(develop(image, options));
    return {std::visit([](auto samples) { return std::as_bytes(samples); }, bitmap->samples()), bitmap, true};
}

Memory develop_image_png(const Image& image) {
    const auto file = std::make_shared<std::string>(develop_png(image));
    return {std::as_bytes(std::span{*file}), file};
}

void save_image(const Image& image, const std::filesystem::path& path, const SaveOptions& options) {
    const ExitHold hold = exit_guard().hold();
    image.save(path, options);
}

Image denoise_image(const Image& image, Denoiser denoiser, bool debug, const RendererOptions& renderer) {
    return denoised(image, {denoiser, debug, renderer});
}

void bind_images(Module& module) {
    module.handle<Image>();
    module.slow("image_load", Image::load);
    module.quick("image_window", &Image::window);
    module.quick("image_samples_per_pixel", &Image::samples_per_pixel);
    module.quick("image_channel_names", &Image::channel_names);
    module.quick("image_metadata", &Image::metadata);
    module.quick("image_channel", image_channel);
    module.slow("image_thumbnail", &Image::thumbnail);
    module.slow("image_develop", develop_image);
    module.slow("image_png", develop_image_png);
    module.slow("image_save", save_image);
    module.slow("denoised", denoise_image);
    module.slow("check_image_path", check_image_path);
}

Memory display_pixels(const DisplayImage& image) {
    return {std::as_bytes(image.pixels()), std::make_shared<DisplayImage>(image), true};
}

void save_display(const DisplayImage& image, const std::filesystem::path& path, const SaveOptions& options,
                  std::string_view view) {
    const ExitHold hold = exit_guard().hold();
    image.save(path, options, view);
}

void bind_display_images(Module& module) {
    module.handle<DisplayImage>();
    module.quick("display_frame", &DisplayImage::frame);
    module.quick("display_reduction", &DisplayImage::reduction);
    module.quick("display_is_finished", &DisplayImage::is_finished);
    module.quick("display_width", &DisplayImage::width);
    module.quick("display_height", &DisplayImage::height);
    module.quick("display_pixels", display_pixels);
    module.quick("display_samples_per_pixel", &DisplayImage::samples_per_pixel);
    module.quick("display_seconds", &DisplayImage::seconds);
    module.quick("display_devices", &DisplayImage::devices);
    module.quick("display_layers", &DisplayImage::layers);
    module.quick("display_image", &DisplayImage::image);
    module.quick("display_values_at", &DisplayImage::values_at);
    module.quick("display_equals", &DisplayImage::operator==);
    module.slow("display_save", save_display);
}

std::shared_ptr<Session> new_session(const RendererOptions& options, SessionMode mode) {
    return threaded(std::make_unique<Session>(SessionOptions{options, mode}));
}

void warm_cache(Session& session, const std::optional<SharedScene>& scene) {
    session.warm_cache(scene ? scene->get() : nullptr);
}

void bind_sessions(Module& module) {
    module.quick("overridden_settings", &SettingOverrides::applied_to);

    module.handle<std::shared_ptr<Session>>();
    module.slow("session_new", new_session);
    module.slow("session_update", &Session::update);
    module.quick("session_start", &Session::start);
    module.quick("session_restart", &Session::restart);
    module.quick("session_set_paused", &Session::set_paused);
    module.quick("session_cancel", &Session::cancel);
    module.slow("session_wait", &Session::wait);
    module.slow(
        "session_wait_for", +[](Session& session, double timeout) { return session.wait_for(from_seconds(timeout)); });
    module.quick("session_snapshot", &Session::snapshot);
    module.quick("session_progress", &Session::progress);
    module.quick("session_error", &Session::error);
    module.quick("session_is_preparing", &Session::is_preparing);
    module.quick("session_set_display", &Session::set_display);
    module.quick("session_display", &Session::display);
    module.slow("session_wait_for_devices", &Session::wait_for_devices);
    module.slow("session_warm_cache", warm_cache);
    module.slow(
        "session_finish_compiling",
        +[](Session& session, double timeout) { return session.finish_compiling(from_seconds(timeout)); });
}

std::shared_ptr<FrameStream> new_stream(const std::shared_ptr<Session>& session) {
    return threaded(std::make_unique<FrameStream>(*session, exit_guard()), session);
}

void push_frame(FrameStream& stream, const SceneSource& scene, const std::optional<std::filesystem::path>& output,
                const SaveOptions& look) {
    stream.push(scene, output, look);
}

void bind_streams(Module& module) {
    module.handle<std::shared_ptr<FrameStream>>();
    module.slow("stream_new", new_stream);
    module.quick("stream_push", push_frame);
    module.slow("stream_next", &FrameStream::next);
    module.quick("stream_cancel", &FrameStream::cancel);
}

} // namespace

SceneSource Convert<SceneSource>::read(const Value& value) {
    const std::vector<Value> parts = value.entries("a scene");
    if (parts.size() != 6) value.refuse_type("a scene");
    const SceneRequest request{python::read<std::optional<std::filesystem::path>>(parts[0]).value_or(""),
                               python::read<std::optional<SharedScene>>(parts[1]),
                               python::read<LoadOptions>(parts[2]),
                               python::read<Staging>(parts[3]),
                               python::read<std::optional<RenderSettings>>(parts[4]),
                               python::read<SettingOverrides>(parts[5])};
    return {request.name, request};
}

void bind_rendering(Module& module) {
    add_option_records();
    add_result_records();
    bind_images(module);
    bind_display_images(module);
    bind_sessions(module);
    bind_streams(module);
}

} // namespace angara::python
