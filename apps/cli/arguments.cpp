// Every command and option. This is the only file that includes CLI11, which is slow to compile.

#include "arguments.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include "angara/version.h"
#include "base/text.h"
#include "film/aovs.h"
#include "values.h"

namespace angara::cli {
namespace {

using Text = std::string_view;
using Setter = std::function<void(Text)>;

/// Options under one heading of a command's help.
struct Group {
    CLI::App* command;
    std::string heading;

    /// Where the option is repeated, `set` gets each value in turn.
    CLI::Option* value(const std::string& names, const char* form, const char* help, const Setter& set) const {
        const auto set_all = [name = names.substr(0, names.find(',')), set](const CLI::results_t& texts) {
            for (const std::string& text : texts) {
                try {
                    set(text);
                } catch (const Error& error) {
                    engine::fail(error.kind(), "{} \"{}\": {}", name, text, error.what());
                }
            }
            return true;
        };
        return command->add_option(names, CLI::callback_t{set_all}, help)
            ->option_text(form)
            ->group(heading)
            ->take_all();
    }

    CLI::Option* flag(const std::string& names, const char* help, const std::function<void()>& set) const {
        return command->add_flag_callback(names, set, help)->group(heading);
    }
};

CLI::Option* add_scene(CLI::App* command, const std::function<void(const std::string&)>& set) {
    return command->add_option_function<std::string>("SCENE", set, "A model or a scene file")->type_name("");
}

void add_output_options(const Group& group, std::vector<std::filesystem::path>& outputs, engine::Overrides& set) {
    group
        .value("-o,--output", "FILE", "Linear .exr or .pfm, tone-mapped .png or .jpg; may repeat",
               [&](Text text) { outputs.push_back(parse_path(text)); })
        ->required();
    group.value("--exposure", "STOPS", "Brighten PNG and JPEG (0)",
                [&](Text text) { set.exposure = parse_number(text); });
    group.value("--tonemap", "NAME", "neutral, agx, aces or srgb (neutral)",
                [&](Text text) { set.tonemap = engine::parse_tonemap(text); });
    group.value("--background", "COLOUR", "Hide the sky behind white, black, #rrggbb or r,g,b",
                [&](Text text) { set.background = parse_display_color(text); });
    group.flag("--half", "Store EXR colours as half floats", [&] { set.half = true; });
    group.value("--compression", "NAME", "For EXR: none, zip, piz, dwaa ... (zip)",
                [&](Text text) { set.compression = text; });
}

void add_frame_options(const Group& group, engine::Overrides& set) {
    group.value("--size", "WxH", "In pixels (720 high, with the camera's aspect)",
                [&](Text text) { set.size = parse_size(text); });
    group.value("--crop", "X,Y,W,H", "Render only this part, counted from the top left",
                [&](Text text) { set.crop = parse_window(text); });
    group.flag("--transparent", "Hide the sky, leaving alpha 0", [&] { set.transparent = true; });
}

void use_a_denoiser(engine::Overrides& set) { set.denoiser = set.denoiser.value_or(Denoiser::regression); }

void add_denoiser_options(const Group& group, engine::Overrides& set) {
    group.value("--denoiser", "NAME", "regression, or oidn for Open Image Denoise (the first)", [&](Text text) {
        set.denoiser = parse_choice<Denoiser>(text, {{"regression", Denoiser::regression}, {"oidn", Denoiser::oidn}});
    });
    group.flag("--denoise-debug", "Add the regression's features and bandwidths to EXR", [&] {
        use_a_denoiser(set);
        set.denoise_debug = true;
    });
}

void add_compositing_options(const Group& group, engine::Overrides& set) {
    group.value("--aov", "NAME,...|all", "More layers: depth, normal, albedo, object-id ...", [&](Text text) {
        for (const Text name : engine::split(text, ','))
            engine::check_aov_name(set.aovs.emplace_back(engine::trimmed(name)));
    });
    group.value("--depth-miss", "VALUE|inf", "The depth where a pixel shows nothing (0)", [&](Text text) {
        set.depth_miss = text == "inf" ? std::numeric_limits<double>::infinity() : parse_number(text);
    });
    group.value("--ao-distance", "METRES", "The reach of the AOV ao (1)",
                [&](Text text) { set.ao_distance = parse_positive(text); });
    group.value("--ground", "shadow|none", "Catch the model's shadow in alpha, and hide the sky", [&](Text text) {
        set.shadow_ground = parse_choice<bool>(text, {{"shadow", true}, {"none", false}});
    });
}

void add_sampling_options(const Group& group, engine::Overrides& set) {
    group.value("--spp", "N", "Samples for each pixel (128)",
                [&](Text text) { set.samples = parse_integer(text, 1, RenderSettings::max_samples); });
    group.value("--time-limit", "SECONDS", "Stop sampling after this long, or at --spp if given",
                [&](Text text) { set.time_limit = parse_positive(text); });
    group.value("--noise-threshold", "T", "Stop each pixel at this relative noise, such as 0.01",
                [&](Text text) { set.noise_threshold = parse_positive(text); });
    group.value("--seed", "N", "Another seed gives other noise (0)",
                [&](Text text) { set.seed = parse_integer(text, 0, UINT32_MAX); });
    group.value("--max-bounces", "N", "0 is direct light only (12)",
                [&](Text text) { set.max_bounces = parse_integer(text, 0, RenderSettings::max_bounce_limit); });
    group.value("--clamp", "VALUE", "Limit each sample, trading light for less noise",
                [&](Text text) { set.clamp = parse_positive(text); });
    group.value("--filter", "NAME", "box, gaussian or blackman-harris (the last)", [&](Text text) {
        set.filter = parse_choice<PixelFilter>(text, {{"box", PixelFilter::box},
                                                      {"gaussian", PixelFilter::gaussian},
                                                      {"blackman-harris", PixelFilter::blackman_harris}});
    });
}

void add_camera_options(const Group& group, engine::Overrides& set) {
    group.value("--camera", "NAME", "A camera of the scene (the first; else a framed view)",
                [&](Text text) { set.camera = text; });
    group.value("--look-from", "X,Y,Z", "Move the camera", [&](Text text) { set.aim.look_from = parse_point(text); });
    group.value("--look-at", "X,Y,Z", "Turn the camera", [&](Text text) { set.aim.look_at = parse_point(text); });
    group.value("--fov", "DEGREES", "The vertical field of view",
                [&](Text text) { set.aim.fov = parse_field_of_view(text); });
    group.value("--aperture", "RADIUS", "Of the lens, in metres; 0 keeps everything sharp",
                [&](Text text) { set.aim.aperture_radius = parse_not_negative(text); });
    group.value("--focus-distance", "METRES", "Along the view axis (where the camera looks)",
                [&](Text text) { set.aim.focus_distance = parse_positive(text); });
}

void add_scene_options(const Group& group, engine::SkyOverrides& sky, engine::ImportOptions& import) {
    using engine::LightUnits;
    group.value("--env", "FILE|R,G,B|studio", "The sky (studio, for a scene without any light)",
                [&](Text text) { sky.source = parse_sky(text); });
    group.value("--env-strength", "FACTOR", "Multiply the sky",
                [&](Text text) { sky.strength = parse_not_negative(text); });
    group.value("--env-rotate", "DEGREES", "Turn the sky counter-clockwise, seen from above",
                [&](Text text) { sky.rotation = parse_angle(text); });
    group.value("--light-units", "NAME", "uniform, or blender for lamps from its exporter", [&](Text text) {
        import.light_units = parse_choice<LightUnits>(text, {{"uniform", LightUnits::uniform},
                                                             { "blender",
                                                               LightUnits::blender }});
    });
    group.flag("--strict", "Make a warning about the input an error", [&] { import.strict = true; });
}

void add_cache_directory(const Group& group, engine::CacheOptions& cache) {
    group.value("--cache-dir", "DIR", "For compiled kernels (~/.cache/angara)",
                [&](Text text) { cache.directory = parse_path(text); });
}

void add_system_cache(const Group& group, engine::CacheOptions& cache) {
    group.value("--system-cache", "DIR", "A trusted cache that is only read; may repeat",
                [&](Text text) { cache.system_directories.push_back(parse_path(text)); });
}

void add_device_options(const Group& group, engine::RendererOptions& renderer) {
    group.value("--device", "CHOICE", "auto, gpu, cpu, all, or indices such as 0,1 (auto)",
                [&](Text text) { renderer.devices = text; });
    group.value("--memory-limit", "BYTES", "The most to use on each device, such as 512M",
                [&](Text text) { renderer.memory_limit = parse_bytes(text); });
    add_cache_directory(group, renderer.cache);
    add_system_cache(group, renderer.cache);
    group.value("--cache-size", "BYTES", "The cache's limit, such as 500M (1G)",
                [&](Text text) { renderer.cache.size_limit = parse_bytes(text); });
}

void add_log_options(const Group& group, LogLevel& level) {
    CLI::Option* verbose = group.value("--verbose", "0..4", "1: stages, 2: the cache, 3: kernel times, 4: launches",
                                       [&](Text text) { level = static_cast<LogLevel>(parse_integer(text, 0, 4)); });
    group.flag("--quiet,-q", "Show only warnings and errors", [&] { level = LogLevel::warning; })
        ->excludes(verbose)
        ->option_text(" ");
}

void add_report_options(const Group& group, RenderCommand& render) {
    group.value("--stats", "FILE", "Write times and counts as JSON",
                [&](Text text) { render.stats = parse_path(text); });
    group.value("--profile", "FILE", "Time each kernel, and write a trace for Perfetto",
                [&](Text text) { render.profile = parse_path(text); });
    group.value("--dump-kernels", "DIR", "Write each worker's generated source",
                [&](Text text) { render.renderer.dump_kernels = parse_path(text); });
}

/// A subcommand of the parser, and the values that its options set.
template <typename Values>
struct Subcommand {
    CLI::App* parser;
    Values& values;
};

template <typename Values>
Subcommand<Values> add_command(CLI::App& parent, const char* name, const char* help, Invocation& invocation) {
    const auto values = std::make_shared<Values>();
    CLI::App* parser = parent.add_subcommand(name, help);
    parser->callback([values, &invocation] { invocation.command = *values; });
    return {parser, *values};
}

void add_render(CLI::App& app, Invocation& invocation) {
    const auto command = add_command<RenderCommand>(app, "render", "Render a scene to image files", invocation);
    RenderCommand& render = command.values;
    add_scene(command.parser, [&](Text text) { render.scene = parse_path(text); })->required();
    add_output_options({command.parser, "Image"}, render.outputs, render.overrides);
    add_frame_options({command.parser, "Image"}, render.overrides);
    const Group denoising{command.parser, "Denoising"};
    denoising.flag("--denoise", "Remove the noise; EXR keeps noisy.R ...", [&] { use_a_denoiser(render.overrides); });
    add_denoiser_options(denoising, render.overrides);
    add_compositing_options({command.parser, "Compositing"}, render.overrides);
    add_sampling_options({command.parser, "Sampling"}, render.overrides);
    add_camera_options({command.parser, "Camera"}, render.overrides);
    add_scene_options({command.parser, "Light and input"}, render.overrides.sky, render.import_options);
    add_device_options({command.parser, "Devices"}, render.renderer);
    add_log_options({command.parser, "Reports"}, invocation.log_level);
    add_report_options({command.parser, "Reports"}, render);
    command.parser->footer("Defaults are in parentheses; a scene file may set others. Examples:\n"
                           "  angara render model.glb -o model.png\n"
                           "  angara render room.gltf --env sky.hdr --size 1920x1080 --spp 1024 -o room.exr\n"
                           "  angara render part.stl --look-from -1,2,3 --background white -o part.jpg");
}

void add_bench(CLI::App& app, Invocation& invocation) {
    const auto command = add_command<BenchCommand>(app, "bench", "Measure how fast scenes render", invocation);
    BenchCommand& bench = command.values;
    command.parser->add_option("SCENE", bench.scenes, "Models or scene files")->type_name("")->required();
    Group{command.parser, "Image"}.value("--size", "WxH", "In pixels (720 high, with the camera's aspect)",
                                         [&](Text text) { bench.overrides.size = parse_size(text); });
    add_sampling_options({command.parser, "Sampling"}, bench.overrides);
    add_camera_options({command.parser, "Camera"}, bench.overrides);
    add_scene_options({command.parser, "Light and input"}, bench.overrides.sky, bench.import_options);
    add_device_options({command.parser, "Devices"}, bench.renderer);
    add_log_options({command.parser, "Reports"}, invocation.log_level);
    Group{command.parser, "Reports"}.flag("--json", "As JSON", [&] { bench.json = true; });
}

void add_denoise(CLI::App& app, Invocation& invocation) {
    const auto command = add_command<DenoiseCommand>(app, "denoise", "Denoise a rendered image", invocation);
    DenoiseCommand& denoise = command.values;
    command.parser->add_option("IMAGE", denoise.input, "An EXR rendered with --aov denoise")->type_name("")->required();
    add_output_options({command.parser, "Image"}, denoise.outputs, denoise.overrides);
    add_denoiser_options({command.parser, "Denoising"}, denoise.overrides);
    add_device_options({command.parser, "Devices"}, denoise.renderer);
    add_log_options({command.parser, "Reports"}, invocation.log_level);
}

void add_devices(CLI::App& app, Invocation& invocation) {
    const auto devices = add_command<DevicesCommand>(app, "devices", "List the OpenCL devices", invocation);
    Group{devices.parser, "Options"}.flag("--json", "As JSON", [devices] { devices.values.json = true; });
}

void add_cache(CLI::App& app, Invocation& invocation) {
    CLI::App& cache = *app.add_subcommand("cache", "List, fill or empty the cache of compiled kernels");
    cache.require_subcommand(1);

    const auto list = add_command<CacheListCommand>(cache, "list", "List the programs", invocation);
    add_cache_directory({list.parser, "Options"}, list.values.cache);
    add_system_cache({list.parser, "Options"}, list.values.cache);

    const auto warm = add_command<CacheWarmCommand>(cache, "warm", "Compile ahead of time", invocation);
    const Group warm_options{warm.parser, "Options"};
    add_scene(warm.parser, [warm](Text text) { warm.values.scene = parse_path(text); });
    add_device_options(warm_options, warm.values.renderer);
    warm_options.flag("--shared", "Let every user read the cache, for --system-cache",
                      [warm] { warm.values.renderer.cache.readable_by_all = true; });
    add_log_options(warm_options, invocation.log_level);

    const auto clear = add_command<CacheClearCommand>(cache, "clear", "Remove the cache's own files", invocation);
    add_cache_directory({clear.parser, "Options"}, clear.values.cache);
    add_log_options({clear.parser, "Options"}, invocation.log_level);
}

void add_thresholds(const Group& group, engine::CompareOptions& set) {
    group.value("--tolerance", "VALUE", "The absolute error that any value may have (0.0001)",
                [&](Text text) { set.absolute = parse_not_negative(text); });
    group.value("--relative", "SHARE", "And this share of the reference's value (0.001)",
                [&](Text text) { set.relative = parse_not_negative(text); });
    group.value("--outliers", "SHARE", "Of the pixels, may be off by more (0; 0.005 if noisy)", [&](Text text) {
        set.outliers = parse_not_negative(text);
        if (*set.outliers > 1) engine::fail(ErrorKind::input, "expected a share from 0 to 1");
    });
    group.value("--sigmas", "N", "Standard deviations of known noise to allow (6)",
                [&](Text text) { set.sigmas = parse_positive(text); });
    group.value("--variance-factor", "F", "Allow this multiple of the known variance (1.5)",
                [&](Text text) { set.variance_factor = parse_positive(text); });
    group.value("--max-rmse", "VALUE", "Judge each layer but IDs by its RMSE alone",
                [&](Text text) { set.max_rmse = parse_not_negative(text); });
}

void add_compare(CLI::App& app, Invocation& invocation) {
    const auto command = add_command<CompareCommand>(app, "compare", "Compare an image with a reference", invocation);
    CompareCommand& compare = command.values;
    command.parser->add_option("IMAGE", compare.image, "EXR, PFM, PNG or JPEG")->type_name("")->required();
    command.parser->add_option("REFERENCE", compare.reference, "Its noise is known if `angara average` made it")
        ->type_name("")
        ->required();
    const Group group{command.parser, "Options"};
    group.value("--layers", "NAME,...", "Only these: color, alpha, depth, normal ...", [&](Text text) {
        for (const Text name : engine::split(text, ',')) compare.options.layers.emplace_back(engine::trimmed(name));
    });
    group.value("--diff", "FILE", "The difference: signed in .exr or .pfm, a picture in .png or .jpg",
                [&](Text text) { compare.diff = parse_path(text); });
    group.value("--page", "FILE", "An HTML page with expected, actual and difference",
                [&](Text text) { compare.page = parse_path(text); });
    group.flag("--json", "The figures as JSON", [&] { compare.json = true; });
    add_thresholds({command.parser, "Thresholds"}, compare.options);
    command.parser->footer("The exit status is 5 where the images differ.");
}

void add_average(CLI::App& app, Invocation& invocation) {
    const auto command =
        add_command<AverageCommand>(app, "average", "Make a reference that knows its noise", invocation);
    AverageCommand& average = command.values;
    command.parser->add_option("RENDER", average.renders, "EXR files that differ only in --seed")
        ->type_name("")
        ->required();
    Group{command.parser, "Options"}
        .value("-o,--output", "FILE", "An EXR with their mean and standard deviation",
               [&](Text text) { average.output = parse_path(text); })
        ->allow_extra_args(false)
        ->required();
}

/// As far as the arguments named one, such as "angara cache warm".
std::string chosen_command(const CLI::App& app) {
    const std::vector<CLI::App*> chosen = app.get_subcommands();
    return chosen.empty() ? app.get_name() : app.get_name() + " " + chosen_command(*chosen.front());
}

} // namespace

Invocation parse_arguments(int argc, const char* const* argv) {
    Invocation invocation;
    CLI::App app{"Angara, a path tracer for every OpenCL device in a machine", "angara"};
    app.set_version_flag("--version", fmt::format("angara {}", version()), "Print the version and exit");
    app.require_subcommand(0, 1);
    app.get_formatter()->column_width(28);
    add_render(app, invocation);
    add_denoise(app, invocation);
    add_compare(app, invocation);
    add_average(app, invocation);
    add_bench(app, invocation);
    add_devices(app, invocation);
    add_cache(app, invocation);

    try {
        app.parse(argc, argv);
    } catch (const CLI::Success& request) {
        std::ostringstream text;
        app.exit(request, text);
        return {PrintCommand{text.str()}};
    } catch (const CLI::ParseError& error) {
        engine::fail(ErrorKind::input, "{}; see `{} --help`", error.what(), chosen_command(app));
    }
    if (app.get_subcommands().empty()) engine::fail(ErrorKind::input, "name a command\n\n{}", app.help());
    return invocation;
}

} // namespace angara::cli
