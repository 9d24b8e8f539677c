#include <algorithm>
#include <cmath>
#include <utility>

#include "angara/dataset.h"
#include "cli/commands.h"
#include "common/options.h"
#include "common/values.h"

namespace angara::cli {
namespace {

struct DatasetCommand {
    std::filesystem::path file;
    SceneOptions scene;
    DatasetOptions dataset;
    RendererOptions renderer;
};

constexpr std::int64_t most_views = DatasetOptions::max_views;

void run(DatasetCommand& command, Console& console) {
    DatasetOptions& options = command.dataset;
    if (options.views == 0 && options.poses.empty()) refuse("give --views N for random views, or --poses FILE");
    // Only now is --confine known.
    for (const std::filesystem::path& place : std::exchange(options.variation.maps, {}))
        std::ranges::move(find_sky_maps(place, command.scene.load), std::back_inserter(options.variation.maps));
    Staging& staging = command.scene.staging;
    staging.seen_from_all_sides = true;
    if (!options.variation.maps.empty()) {
        if (!std::holds_alternative<std::monostate>(staging.sky.source))
            refuse("--env and --vary-env both name the sky; give one of them");
        // So that --env-strength and --env-rotate apply to the maps, and no studio is added.
        staging.sky.source = Vec3{1, 1, 1};
    }
    options.has_size = command.scene.settings.has("size");
    console.attach(command.scene.load);
    const DatasetResult holds_the_exit =
        render_dataset(start_session(command.renderer, console), command.scene.source(command.file), options,
                       console_callbacks(console));
    console.exit(0);
}

/// "A:B", or "A" for both ends.
Interval parse_range(Text text, double (*parse)(Text)) {
    const std::vector<Text> ends = split(text, ':');
    const Interval range{parse(ends.front()), parse(ends.back())};
    if (ends.size() > 2 || range.low > range.high) refuse("expected LOW:HIGH, or one number");
    return range;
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

std::set<DatasetProduct> parse_products(Text text) {
    std::set<DatasetProduct> products;
    for (const Text name : split(text, ',')) {
        products.insert(parse_choice<DatasetProduct>(trimmed(name), {{"color", DatasetProduct::color},
                                                                     {"depth", DatasetProduct::depth},
                                                                     {"depth-mm", DatasetProduct::depth_mm},
                                                                     {"normals", DatasetProduct::normals},
                                                                     {"masks", DatasetProduct::masks},
                                                                     {"coco", DatasetProduct::coco}}));
    }
    return products;
}

void add_view_options(const Group& group, DatasetOptions& set) {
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
    const Option hemisphere = group.flag("--hemisphere", "From above the horizon (the default)", [] {});
    const Option sphere = group.flag("--sphere", "From all sides", [&] { set.orbit.elevation.low = -90; });
    const Option elevation = group.value("--elevation", "A:B", "From between these degrees above the horizon",
                                         [&](Text text) { set.orbit.elevation = parse_range(text, parse_elevation); });
    const Option azimuth = group.value("--azimuth", "A:B", "Degrees from +Z towards +X (0:360)",
                                       [&](Text text) { set.orbit.azimuth = parse_range(text, parse_number); });
    const Option target = group.value("--look-at", "X,Y,Z", "What they look at (the middle of the model)",
                                      [&](Text text) { set.orbit.target = parse_point(text); });
    const Option distance = group.value("--distance", "A[:B]", "Metres from there (enough to see all of it)",
                                        [&](Text text) { set.orbit.distance = parse_range(text, parse_positive); });
    for (const Option& random : {views, hemisphere, sphere, elevation, azimuth, target, distance})
        poses.excludes(random);
    sphere.excludes(hemisphere);
    elevation.excludes(hemisphere);
    elevation.excludes(sphere);

    const Option fov = group.value("--fov", "DEGREES", "The vertical field of view (40)",
                                   [&](Text text) { set.fov = parse_field_of_view(text); });
    group
        .value("--intrinsics", "FX,FY,CX,CY", "In pixels; the first pixel's centre is 0.5,0.5",
               [&](Text text) { set.intrinsics = parse_intrinsics(text); })
        .excludes(fov);
    group.value("--shard", "I/N", "Only the views I, I + N, I + 2N ...", [&](Text text) { set_shard(set, text); });
    group.flag("--skip-existing", "Keep the views that are finished", [&] { set.skip_existing = true; });
}

void add_file_options(const Group& group, DatasetOptions& set) {
    group.value("-o,--output", "FOLDER", "Where the set goes", [&](Text text) { set.folder = parse_path(text); })
        .required();
    group.value("--write", "NAME,...", "color, depth, depth-mm, normals, masks, coco (all)",
                [&](Text text) { set.products = parse_products(text); });
    group.value("--format", "png|jpg|exr", "Of the colour (png)", [&](Text text) {
        set.extension = parse_choice<const char*>(text, {{"png", ".png"}, {"jpg", ".jpg"}, {"exr", ".exr"}});
    });
    group.value("--normal-space", "NAME", "world or camera (world)", [&](Text text) {
        set.normals_in_camera_space = parse_choice<bool>(text, {{"world", false}, {"camera", true}});
    });
    group.value("--instances", "NAME", "One for each object, class node or group (object)", [&](Text text) {
        set.instances = parse_choice<DatasetInstances>(text, {{"object", DatasetInstances::object},
                                                              {"class", DatasetInstances::category},
                                                              {"group", DatasetInstances::group}});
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
    group.value("--tonemap", "NAME", "neutral, agx, aces or srgb (neutral)",
                [&](Text text) { set.tonemap = parse_tonemap(text); });
    group.flag("--half", "Store EXR colours as half floats", [&] { set.half = true; });
    group.value("--compression", "NAME", "For EXR: none, zip, piz ... (zip)",
                [&](Text text) { set.compression = text; });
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
    command.argument("SCENE", "A model or a scene file", [&](Text text) { set.file = parse_path(text); }).required();
    add_file_options(command.group("Files"), set.dataset);
    add_view_options(command.group("Views"), set.dataset);
    add_variation_options(command.group("Random light"), set.dataset.variation);
    add_image_options(command.group("Image"), set.scene.settings, set.dataset.look);
    add_denoising_options(command.group("Denoising"), set.scene.settings);
    add_compositing_options(command.group("Compositing"), set.scene);
    add_sampling_options(command.group("Sampling"), set.scene.settings);
    const Group input = command.group("Light and input");
    add_scene_options(input, set.scene);
    input.value("--variant", "NAME", "Of the materials", [&](Text text) { set.dataset.variant = text; });
    add_device_options(command.group("Devices"), set.renderer);
    command.add_log_options("Reports");
    command.group("Reports").value("--stats", "FILE", "Write times and counts, summed over the views, as JSON",
                                   [&](Text text) { set.dataset.stats = parse_path(text); });
    command.footer("--seed also chooses the views and their light. Examples:\n"
                   "  angara dataset chair.glb -o chair --views 200 --size 800x800 --transparent\n"
                   "  angara dataset room.glb -o room --views 500 --look-at 0,1.5,0 --distance 1:2 --shard 0/4\n"
                   "  angara dataset chair.glb -o again --poses transforms.json --vary-env skies/");
}

} // namespace angara::cli
