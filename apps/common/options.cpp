#include "common/options.h"

#include <algorithm>
#include <cmath>

#include "angara/text.h"
#include "common/signals.h"
#include "common/values.h"

namespace angara::cli {

SceneAndSettings SceneOptions::read(const std::filesystem::path& file) const {
    Scene scene = Scene::load(file, load, staging);
    if (drops_ground && scene.shadow_ground()) scene.set_shadow_ground(false);
    if (settings.has("transparent") && scene.background()) scene.set_background(std::nullopt);
    RenderSettings chosen = settings.applied_to(scene.settings());
    return {std::move(scene), std::move(chosen)};
}

SceneSource SceneOptions::source(const std::filesystem::path& file) const {
    return {file, [this, file] { return read(file); }};
}

Session& start_session(RendererOptions options, Console& console) {
    console.attach(options);
    return *new Session{{std::move(options), SessionMode::final_image}};
}

JobCallbacks console_callbacks(Console& console) {
    return {.progress = [&](double fraction, double seconds) { console.show_progress(fraction, seconds); },
            .progress_ended = [&] { console.end_progress(); },
            .exit_guard = signal_guard()};
}

Option add_output_options(const Group& group, std::vector<std::filesystem::path>& outputs, SaveOptions& set) {
    const Option output =
        group.value("-o,--output", "FILE", "Linear .exr or .pfm, tone-mapped .png, .jpg or .tif; may repeat",
                    [&](Text text) { outputs.push_back(parse_path(text)); });
    add_look_options(group, set);
    add_ocio_options(group, set);
    return output;
}

void add_look_options(const Group& group, SaveOptions& set) {
    group.value("--exposure", "STOPS", "Brighten PNG and JPEG (0)",
                [&](Text text) { set.exposure = parse_number(text); });
    group.value("--tonemap", "neutral|agx|aces|srgb|product",
                "(neutral, or the studio's); agx and aces only approximate Blender's",
                [&](Text text) { set.tonemap = parse_tonemap(text); });
    group.value("--background", "COLOUR", "Hide the sky behind white, black, #rrggbb or r,g,b",
                [&](Text text) { set.background = parse_display_color(text); });
    group.flag("--transparent-glass", "Hide the sky, and make clear glass see-through in alpha",
               [&] { set.transparent_glass = true; });
    group.value("--shadow-strength", "FACTOR", "Lighten or darken a caught shadow (1)",
                [&](Text text) { set.shadow_strength = parse_not_negative(text); });
    group.flag("--half", "Store EXR colours as half floats", [&] { set.half = true; });
    group.value("--compression", "NAME", "For EXR: none, zip, piz, dwaa ... (zip)",
                [&](Text text) { set.compression = text; });
    add_color_options(group, set);
}

void add_color_options(const Group& group, SaveOptions& set) {
    group.value("--color-space", "NAME", "For EXR: acescg, aces2065-1, rec2020, p3-d65 (rec709)", [&](Text text) {
        check_save_options({.color_space = std::string{text}});
        set.color_space = text;
    });
    group.value("--bit-depth", "8|16", "For PNG and TIFF (8)", [&](Text text) {
        set.bit_depth = parse_choice<int>(text, {{"8", 8}, {"16", 16}});
    });
}

void add_ocio_options(const Group& group, SaveOptions& set) {
    group.value("--ocio", "FILE", "An OpenColorIO config, in place of --tonemap",
                [&](Text text) { set.ocio = parse_path(text); });
    group.value("--display", "NAME", "Of that config, or else of $OCIO (its first)",
                [&](Text text) { set.ocio_display = text; });
    group.value("--view", "NAME", "Of that display (its first)", [&](Text text) { set.ocio_view = text; });
    group.value("--look", "NAME", "Of that config, applied before the view", [&](Text text) { set.ocio_look = text; });
}

bool uses_ocio(const SaveOptions& look) { return look.ocio || look.ocio_display || look.ocio_view || look.ocio_look; }

void warn_of_unused_options(const SaveOptions& look, const std::vector<std::filesystem::path>& outputs,
                            const LogCallback& log) {
    const auto check = [&](bool is_set, const char* option, const char* formats, std::initializer_list<Text> endings) {
        const auto takes_it = [&](const std::filesystem::path& output) {
            return std::ranges::count(endings, lower_case(output.extension().string())) > 0;
        };
        if (is_set && std::ranges::none_of(outputs, takes_it))
            log(LogLevel::warning,
                fmt::format("{} has no effect: it is for {}, and no output is one", option, formats));
    };
    check(look.color_space.has_value(), "--color-space", "EXR files", {".exr"});
    check(look.half, "--half", "EXR files", {".exr"});
    check(look.compression.has_value(), "--compression", "EXR files", {".exr"});
    check(look.bit_depth > 8, "--bit-depth", "PNG and TIFF files", {".png", ".tif", ".tiff"});
    check(uses_ocio(look), "an OpenColorIO view", "PNG, JPEG, TIFF and video files",
          {".png", ".jpg", ".jpeg", ".tif", ".tiff", ".mp4", ".webm", ".gif"});
}

TurntableOptions add_sequence_options(const Group& group, SequenceOptions& set, LoadOptions& import,
                                      bool& skip_existing) {
    group.value("--frames", "A[:B[:STEP]]", "Play the animation; #### in a file's name is the number",
                [&](Text text) { set.frames = parse_frames(text); });
    group.value("--fps", "N", "Frames in a second (24, or a USD stage's own)", [&](Text text) {
        set.fps = parse_positive(text);
        set.forces_fps = true;
    });
    group.value("--animation", "NAME", "The one to play; all its frames without --frames",
                [&](Text text) { set.animation = text; });
    group.value("--shutter", "FRACTION", "Of a frame, for motion blur (0)",
                [&](Text text) { set.shutter = parse_not_negative(text); });
    const Option turntable = group.value("--turntable", "N", "Views of the turning model, with one framing",
                                         [&](Text text) { set.turntable = parse_integer(text, 1, FrameRange::limit); });
    const Option turn = group.value("--turn", "OBJECT", "Turn only this, while a backdrop stays; may repeat",
                                    [&](Text text) { set.turned.emplace_back(text); });
    group.value("--variant", "NAME|SET=NAME|all", "Of the materials ({variant} in a file's name), or of a USD stage",
                [&](Text text) {
                    if (!select_variant(text, import)) set.variant = text;
                });
    group.flag("--skip-existing", "Keep the frames that are finished", [&] { skip_existing = true; });
    return {turntable, turn};
}

void add_compositing_options(const Group& group, SceneOptions& set) {
    add_aov_options(group, set.settings);
    group.value("--ground", "shadow|none", "Catch the model's shadow in alpha, and hide the sky", [&](Text text) {
        set.staging.shadow_ground = parse_choice<bool>(text, {{"shadow", true}, {"none", false}});
        set.drops_ground = !set.staging.shadow_ground;
    });
}

namespace {

void add_lens_options(const Group& group, Framing& framing) {
    const Option fov = group.value("--fov", "DEGREES", "The vertical field of view",
                                   [&](Text text) { framing.fov = parse_field_of_view(text); });
    group
        .value("--focal-length", "MM", "The field of view of this lens on the sensor",
               [&](Text text) { framing.focal_length = parse_positive(text); })
        .excludes(fov);
    group.value("--sensor-size", "WxH", "In millimetres (36x24)",
                [&](Text text) { framing.sensor_size = parse_sensor_size(text); });
    group.value("--sensor-fit", "auto|horizontal|vertical", "The side of the picture that it spans (the longer)",
                [&](Text text) {
                    framing.sensor_fit = parse_choice<SensorFit>(text, {{"auto", SensorFit::automatic},
                                                                        {"horizontal", SensorFit::horizontal},
                                                                        {"vertical", SensorFit::vertical}});
                });
    const Option aperture = group.value("--aperture", "RADIUS", "Of the lens, in metres; 0 keeps everything sharp",
                                        [&](Text text) { framing.aperture_radius = parse_not_negative(text); });
    group
        .value("--f-stop", "NUMBER", "The focal length over the lens's diameter",
               [&](Text text) { framing.f_stop = parse_positive(text); })
        .excludes(aperture);
    group.value("--focus-distance", "METRES", "Along the view axis (where the camera looks)",
                [&](Text text) { framing.focus_distance = parse_positive(text); });
    group.value("--near-clip", "METRES", "The camera sees nothing nearer",
                [&](Text text) { framing.near_clip = parse_not_negative(text); });
    group.value("--far-clip", "METRES", "The camera sees only the sky beyond",
                [&](Text text) { framing.far_clip = parse_positive(text); });
}

} // namespace

void add_camera_options(const Group& group, SceneOptions& set) {
    Framing& framing = set.staging.framing;
    group.value("--camera", "NAME", "A camera of the scene (the first; else a framed view)", [&](Text text) {
        if (text.empty()) refuse("expected a name");
        set.load.camera = text;
    });
    const Option from = group.value("--look-from", "X,Y,Z", "Move the camera",
                                    [&](Text text) { framing.look_from = parse_point(text); });
    group.value("--look-at", "X,Y,Z", "Turn the camera", [&](Text text) { framing.look_at = parse_point(text); });
    group
        .value("--elevation", "DEGREES", "Frame the model from this far above the horizon (20)",
               [&](Text text) {
                   if (std::abs(parse_number(text)) > 90) refuse("expected an angle from -90 to 90");
                   framing.elevation = parse_number(text);
               })
        .excludes(from);
    group
        .value("--azimuth", "DEGREES", "Frame it from this far to the right of +Z (35)",
               [&](Text text) { framing.azimuth = parse_number(text); })
        .excludes(from);
    group
        .value("--margin", "SHARE", "Frame it with this much free on each side (0.05)",
               [&](Text text) { framing.margin = parse_margin(text); })
        .excludes(from);
    add_lens_options(group, framing);
}

void add_scene_options(const Group& group, SceneOptions& set) {
    SkyOptions& sky = set.staging.sky;
    group.value("--env", "FILE|R,G,B|studio|product", "The sky (a studio, for a scene that is unlit)",
                [&](Text text) { sky.source = parse_sky(text); });
    group.value("--env-strength", "FACTOR", "Multiply the sky",
                [&](Text text) { sky.strength = parse_not_negative(text); });
    group.value("--env-rotate", "DEGREES", "Turn the sky counter-clockwise, seen from above",
                [&](Text text) { sky.rotation = parse_number(text); });
    add_import_options(group, set.load);
}

void add_cache_directory(const Group& group, RendererOptions& renderer) {
    group.value("--cache-dir", "DIR", "For compiled kernels (~/.cache/angara)",
                [&](Text text) { renderer.cache_directory = parse_path(text); });
}

void add_system_cache(const Group& group, RendererOptions& renderer) {
    group.value("--system-cache", "DIR", "A trusted cache that is only read; may repeat",
                [&](Text text) { renderer.system_caches.push_back(parse_path(text)); });
}

void add_device_options(const Group& group, RendererOptions& renderer) {
    group.value("--device", "auto|gpu|cpu|all|N,...", "Indices are those of `angara devices` (auto)",
                [&](Text text) { renderer.devices = text; });
    group.value("--memory-limit", "BYTES", "The most to use on each device, such as 512M",
                [&](Text text) { renderer.memory_limit = parse_bytes(text); });
    add_cache_directory(group, renderer);
    add_system_cache(group, renderer);
    group.value("--cache-size", "BYTES", "The cache's limit, such as 500M (1G)",
                [&](Text text) { renderer.cache_limit = parse_bytes(text); });
}

} // namespace angara::cli
