#include <algorithm>
#include <cmath>
#include <utility>

#include "angara/dataset.h"
#include "cli/arrangement_options.h"
#include "cli/commands.h"
#include "cli/range_values.h"
#include "common/options.h"
#include "common/values.h"

namespace angara::cli {
namespace {

namespace fs = std::filesystem;

struct DatasetCommand {
    std::vector<fs::path> files;
    SceneOptions scene;
    DatasetOptions dataset;
    /// Written besides the data set's products.
    std::set<DatasetProduct> labels;
    fs::path category_file;
    bool arranges = false;
    ArrangementOptions arrangement;
    /// Arrangements have other defaults for these.
    std::optional<Interval> elevation, azimuth;
    RendererOptions renderer;
};

constexpr std::int64_t most_views = DatasetOptions::max_views;

void set_up_views(DatasetCommand& command) {
    DatasetOptions& options = command.dataset;
    options.orbit.elevation = command.elevation.value_or(options.orbit.elevation);
    options.orbit.azimuth = command.azimuth.value_or(options.orbit.azimuth);
    // Only now is --confine known.
    for (const fs::path& place : std::exchange(options.variation.maps, {}))
        std::ranges::move(find_sky_maps(place, command.scene.load), std::back_inserter(options.variation.maps));
    Staging& staging = command.scene.staging;
    staging.seen_from_all_sides = true;
    // So that --env-strength and --env-rotate apply to the maps, and no studio is added.
    if (!options.variation.maps.empty()) staging.sky.source = Vec3{1, 1, 1};
    options.has_size = command.scene.settings.has("size");
}

DatasetResult render_models(DatasetCommand& command, Console& console) {
    set_up_views(command);
    std::vector<fs::path> files;
    for (const fs::path& place : command.files)
        std::ranges::move(find_models(place, command.scene.load), std::back_inserter(files));
    Session& session = start_session(command.renderer, console);
    if (files.size() == 1 && files == command.files)
        return render_dataset(session, command.scene.source(files.front()), command.dataset,
                              console_callbacks(console));

    std::vector<SceneSource> sources(files.size());
    std::ranges::transform(files, sources.begin(), [&](const fs::path& file) { return command.scene.source(file); });
    DatasetResult result = render_datasets(session, sources, command.dataset, console_callbacks(console));
    if (result.failed.empty()) return result;
    // A device's error counts for more than a broken file.
    throw Error(std::ranges::max(result.failed, {}, &FailedModel::kind).kind,
                fmt::format("{} of {} models could not be rendered; {} says why", result.failed.size(), files.size(),
                            (command.dataset.folder / "models.json").string()));
}

/// Takes the options for cameras and skies from the data set, and gives them to the arrangements.
void set_up_arrangements(DatasetCommand& command, const RenderSettings& settings) {
    DatasetOptions& dataset = command.dataset;
    ArrangementOptions& set = command.arrangement;
    const Staging& staging = command.scene.staging;
    const auto* sky_file = std::get_if<fs::path>(&staging.sky.source);
    if (sky_file == nullptr && !std::holds_alternative<std::monostate>(staging.sky.source))
        refuse("with --arrange, --env takes only a sky map's file");
    if (staging.sky.strength || staging.sky.rotation)
        refuse("--arrange turns and scales each sky at random; --brightness takes the place of --env-strength");
    if (staging.shadow_ground) refuse("--arrange lays its own floor; see --surroundings and --backdrop");

    for (const fs::path& place : command.files) {
        // A folder also names its models' classes.
        std::error_code error;
        for (const fs::path& path :
             fs::is_directory(place, error) ? std::vector{place} : find_models(place, command.scene.load))
            set.models.push_back({path});
    }
    set.load = command.scene.load;
    set.seed = settings.seed;
    if (command.scene.settings.has("size")) {
        set.width = settings.width;
        set.height = settings.height;
    }
    if (const std::optional<double> fov = std::exchange(dataset.fov, {})) set.fov = {*fov, *fov};
    set.intrinsics = std::exchange(dataset.intrinsics, {});
    set.elevation = command.elevation.value_or(set.elevation);
    set.azimuth = command.azimuth.value_or(set.azimuth);
    set.distance = std::exchange(dataset.orbit.distance, {});
    set.skies = sky_file != nullptr ? std::vector{*sky_file} : std::exchange(dataset.variation.maps, {});
}

DatasetResult render_arrangements(DatasetCommand& command, Console& console) {
    const RenderSettings settings = command.scene.settings.applied_to({});
    set_up_arrangements(command, settings);
    // First, so that the devices start while the models are read.
    Session& session = start_session(command.renderer, console);
    return render_dataset(session, Arranger{command.arrangement}, settings, command.dataset,
                          console_callbacks(console));
}

void run(DatasetCommand& command, Console& console) {
    DatasetOptions& options = command.dataset;
    if (options.views == 0 && options.poses.empty()) refuse("give --views N for random views, or --poses FILE");
    if (!options.variation.maps.empty() && !std::holds_alternative<std::monostate>(command.scene.staging.sky.source))
        refuse("--env and --vary-env both name the sky; give one of them");
    options.products.merge(command.labels);
    if (!command.category_file.empty()) options.categories = read_categories(command.category_file);
    SaveOptions of_colour = options.look;
    // Depth and normals are EXR files in any case.
    of_colour.half = false;
    of_colour.compression.reset();
    warn_of_unused_options(of_colour, {"color" + std::string{options.extension}}, console.log());
    console.attach(command.scene.load);
    settle_variant(command.files, command.scene.load, command.dataset.variant);
    const DatasetResult holds_the_exit =
        command.arranges ? render_arrangements(command, console) : render_models(command, console);
    console.exit(0);
}

double parse_elevation(Text text) {
    if (std::abs(parse_number(text)) > 90) refuse("expected degrees from -90 to 90");
    return parse_number(text);
}

double parse_tint(Text text) {
    if (parse_not_negative(text) > 1) refuse("expected a number from 0 to 1");
    return parse_number(text);
}

std::array<double, 4> parse_intrinsics(Text text) {
    const std::vector<Text> parts = split(text, ',');
    if (parts.size() != 4) refuse("expected four numbers in pixels, such as 525,525,320,240");
    return {parse_positive(parts[0]), parse_positive(parts[1]), parse_number(parts[2]), parse_number(parts[3])};
}

void set_shard(DatasetOptions& set, Text text) {
    const std::vector<Text> parts = split(text, '/');
    if (parts.size() != 2) refuse("expected I/N, such as 0/4");
    const std::int64_t shards = parse_integer(parts[1], 1, most_views);
    // N/N is 0/N, so that jobs which count from 1 cover the set too.
    set.shard = parse_integer(parts[0], 0, shards) % shards;
    set.shards = shards;
}

std::set<DatasetProduct> parse_products(Text text, bool is_of_labels) {
    using enum DatasetProduct;
    using Products = std::set<DatasetProduct>;
    Products all{poses, amodal, bop, yolo, sheet};
    if (!is_of_labels) all.merge(DatasetOptions{}.products);
    Products products;
    for (const Text name : split(text, ',')) {
        products.merge(parse_choice<Products>(trimmed(name), {{"color", {color}},
                                                              {"depth", {depth}},
                                                              {"depth-mm", {depth_mm}},
                                                              {"normals", {normals}},
                                                              {"masks", {masks}},
                                                              {"coco", {coco}},
                                                              {"poses", {poses}},
                                                              {"amodal", {amodal}},
                                                              {"bop", {bop}},
                                                              {"yolo", {yolo}},
                                                              {"yolo-seg", {yolo_seg}},
                                                              {"sheet", {sheet}},
                                                              {"all", all}}));
    }
    return products;
}

void add_view_options(const Group& group, DatasetCommand& command, const Option& arrange) {
    DatasetOptions& set = command.dataset;
    const Option poses = group.value("--poses", "FILE", "The cameras of a transforms.json",
                                     [&](Text text) { set.poses = parse_path(text); });
    group
        .value("--poses-up", "y|z", "The upward axis of their world; Blender's is z (the file's, or y)",
               [&](Text text) {
                   set.poses_have_z_up = parse_choice<bool>(text, {{"y", false}, {"z", true}});
               })
        .needs(poses);

    const Option views = group.value("--views", "N", "So many random views",
                                     [&](Text text) { set.views = parse_integer(text, 1, most_views); });
    const Option hemisphere = group.flag("--hemisphere", "From above the horizon (the default)", [&] {
        command.elevation = {0, 90};
    });
    const Option sphere = group.flag("--sphere", "From all sides", [&] { command.elevation = {-90, 90}; });
    const Option elevation = group.value("--elevation", "A:B", "From between these degrees above the horizon",
                                         [&](Text text) { command.elevation = parse_range(text, parse_elevation); });
    const Option azimuth = group.value("--azimuth", "A:B", "Degrees from +Z towards +X (0:360)",
                                       [&](Text text) { command.azimuth = parse_range(text, parse_number); });
    const Option target = group.value("--look-at", "X,Y,Z", "What they look at (the middle of the model)",
                                      [&](Text text) { set.orbit.target = parse_point(text); });
    const Option distance = group.value("--distance", "A[:B]", "Metres from there (enough to see all of it)",
                                        [&](Text text) { set.orbit.distance = parse_range(text, parse_positive); });
    for (const Option& random : {views, hemisphere, sphere, elevation, azimuth, target, distance})
        poses.excludes(random);
    const Option seed_by_name =
        group.flag("--seed-by-name", "Other views and light for each model", [&] { set.seed_by_name = true; });
    const Option normalize =
        group.flag("--normalize", "Fit each model into a unit box around the origin", [&] { set.normalize = true; });
    for (const Option& of_one_scene : {poses, target, seed_by_name, normalize}) arrange.excludes(of_one_scene);
    sphere.excludes(hemisphere);
    elevation.excludes(hemisphere);
    elevation.excludes(sphere);

    const Option fov = group.value("--fov", "DEGREES", "The vertical field of view (40)",
                                   [&](Text text) { set.fov = parse_field_of_view(text); });
    group
        .value("--intrinsics", "FX,FY,CX,CY", "In pixels; the first pixel's centre is 0.5,0.5",
               [&](Text text) { set.intrinsics = parse_intrinsics(text); })
        .excludes(fov);
    group.value("--shard", "I/N", "Only the views, or models, I, I + N, I + 2N ...",
                [&](Text text) { set_shard(set, text); });
    group.flag("--skip-existing", "Keep the views that are finished", [&] { set.skip_existing = true; });
}

void add_file_options(const Group& group, DatasetOptions& set) {
    group.value("-o,--output", "FOLDER", "Where the set goes", [&](Text text) { set.folder = parse_path(text); })
        .required();
    group.value("--write", "NAME,...", "color, depth, depth-mm, normals, masks, coco (these six)",
                [&](Text text) { set.products = parse_products(text, false); });
    group.value("--format", "png|jpg|exr", "Of the colour (png)", [&](Text text) {
        set.extension = parse_choice<const char*>(text, {{"png", ".png"}, {"jpg", ".jpg"}, {"exr", ".exr"}});
    });
    group.value("--normal-space", "NAME", "world or camera (world)", [&](Text text) {
        set.normals_in_camera_space = parse_choice<bool>(text, {{"world", false}, {"camera", true}});
    });
}

void add_label_options(const Group& group, DatasetCommand& command) {
    DatasetOptions& set = command.dataset;
    group.value("--labels", "NAME,...", "Also poses, amodal, bop, yolo, yolo-seg, sheet; or all",
                [&](Text text) { command.labels.merge(parse_products(text, true)); });
    group.flag("--polygons", "COCO's masks as polygons, not run-length encoded", [&] { set.polygons = true; });
    const Option names = group.value("--categories", "NAME,...",
                                     "The classes, in the order of their IDs (those that occur)", [&](Text text) {
                                         for (const Text name : split(text, ','))
                                             set.categories.emplace_back(trimmed(name));
                                     });
    group
        .value("--categories-file", "FILE", "The same, one on each line",
               [&](Text text) { command.category_file = parse_path(text); })
        .excludes(names);
    group.value("--instances", "NAME", "One for each object, class, group or model (object)", [&](Text text) {
        set.instances = parse_choice<DatasetInstances>(text, {{"object", DatasetInstances::object},
                                                              {"class", DatasetInstances::category},
                                                              {"group", DatasetInstances::group},
                                                              {"model", DatasetInstances::model}});
    });
}

void add_image_options(const Group& group, SettingOverrides& settings, SaveOptions& set) {
    add_setting_option(group, "size", settings, "In pixels (that of the poses, or as for render)");
    add_setting_option(group, "transparent", settings);
    group.value("--background", "COLOUR", "Hide the sky behind white, black, #rrggbb or r,g,b",
                [&](Text text) { set.background = parse_display_color(text); });
    group.flag("--transparent-glass", "Hide the sky, and make clear glass see-through in alpha",
               [&] { set.transparent_glass = true; });
    group.value("--exposure", "STOPS", "Brighten PNG and JPEG (0)",
                [&](Text text) { set.exposure = parse_number(text); });
    group.value("--tonemap", "NAME", "neutral, srgb; agx and aces only approximate Blender's (neutral)",
                [&](Text text) { set.tonemap = parse_tonemap(text); });
    group.flag("--half", "Store EXR colours as half floats", [&] { set.half = true; });
    group.value("--compression", "NAME", "For EXR: none, zip, piz ... (zip)",
                [&](Text text) { set.compression = text; });
    add_color_options(group, set);
    add_ocio_options(group, set);
}

void add_variation_options(const Group& group, LightVariation& set) {
    group.value("--vary-env", "FILE|FOLDER", "One of these maps for each view; may repeat",
                [&](Text text) { set.maps.push_back(parse_path(text)); });
    group.value("--vary-env-rotate", "A:B", "Turn the sky by so many degrees, such as 0:360",
                [&](Text text) { set.sky_rotation = parse_range(text, parse_number); });
    group.value("--vary-env-strength", "A:B", "Multiply the sky, such as by 0.5:2",
                [&](Text text) { set.sky_strength = parse_range(text, parse_not_negative); });
    group.value("--vary-env-tint", "T", "Multiply its red, green and blue by 1-T to 1+T",
                [&](Text text) { set.sky_tint = parse_tint(text); });
    group.value("--vary-lamp-strength", "A:B", "Multiply each lamp by a factor of its own",
                [&](Text text) { set.lamp_strength = parse_range(text, parse_not_negative); });
    group.value("--vary-lamp-tint", "T", "The same for each lamp's red, green and blue",
                [&](Text text) { set.lamp_tint = parse_tint(text); });
}

} // namespace

void add_dataset(const Command& program) {
    const Command command = program.add("dataset", "Render training data: views with poses, depth and masks");
    DatasetCommand& set = command.runs<DatasetCommand>(run);
    command
        .arguments("SCENE", "A model or a scene file; or several, a folder or a .txt list",
                   [&](Text text) { set.files.push_back(parse_path(text)); })
        .required();
    add_file_options(command.group("Files"), set.dataset);
    add_label_options(command.group("Labels"), set);
    const Option arrange = command.group("Views").flag("--arrange", "Each view is a random arrangement of the models",
                                                       [&] { set.arranges = true; });
    add_view_options(command.group("Views"), set, arrange);
    add_arrangement_options(command, arrange, set.arrangement);
    add_variation_options(command.group("Random light"), set.dataset.variation);
    add_image_options(command.group("Image"), set.scene.settings, set.dataset.look);
    add_denoising_options(command.group("Denoising"), set.scene.settings);
    add_compositing_options(command.group("Compositing"), set.scene);
    add_sampling_options(command.group("Sampling"), set.scene.settings);
    const Group input = command.group("Light and input");
    add_scene_options(input, set.scene);
    input.value("--variant", "NAME|SET=NAME", "Of the materials, or of a USD stage", [&](Text text) {
        if (!select_variant(text, set.scene.load)) set.dataset.variant = text;
    });
    add_device_options(command.group("Devices"), set.renderer);
    command.add_log_options("Reports");
    command.group("Reports").value("--stats", "FILE", "Write times and counts, summed over the views, as JSON",
                                   [&](Text text) { set.dataset.stats = parse_path(text); });
    command.footer("--seed also chooses the views and their light. Examples:\n"
                   "  angara dataset chair.glb -o chair --views 200 --size 800x800 --transparent\n"
                   "  angara dataset room.glb -o room --views 500 --look-at 0,1.5,0 --distance 1:2 --shard 0/4\n"
                   "  angara dataset chair.glb -o again --poses transforms.json --vary-env skies/\n"
                   "  angara dataset models/ -o views --views 12 --size 512x512 --normalize --skip-existing\n"
                   "  angara dataset models/ --arrange -o set --views 1000 --spp 64 --labels all");
}

} // namespace angara::cli
