#include <cmath>

#include <glm/trigonometric.hpp>

#include "base/text.h"
#include "cli/commands.h"
#include "cli/dataset_job.h"
#include "common/options.h"
#include "common/values.h"

namespace angara::cli {
namespace {

using namespace engine;

constexpr int most_views = 10'000'000;
constexpr double right_angle = std::numbers::pi / 2;

/// "A:B", or "A" for both ends.
Range parse_range(Text text, double (*parse)(Text)) {
    const std::vector<Text> ends = split(text, ':');
    const Range range{parse(ends.front()), parse(ends.back())};
    if (ends.size() > 2 || range.low > range.high) fail(ErrorKind::input, "expected LOW:HIGH, or one number");
    return range;
}

double parse_degrees(Text text) { return glm::radians(parse_number(text)); }

double parse_elevation(Text text) {
    if (std::abs(parse_number(text)) > 90) fail(ErrorKind::input, "expected degrees from -90 to 90");
    return parse_degrees(text);
}

double parse_tint(Text text) {
    if (parse_not_negative(text) > 1) fail(ErrorKind::input, "expected a number from 0 to 1");
    return parse_number(text);
}

glm::dvec4 parse_intrinsics(Text text) {
    const std::vector<Text> parts = split(text, ',');
    if (parts.size() != 4) fail(ErrorKind::input, "expected four numbers in pixels, such as 525,525,320,240");
    return {parse_positive(parts[0]), parse_positive(parts[1]), parse_number(parts[2]), parse_number(parts[3])};
}

void set_shard(DatasetCommand& command, Text text) {
    const std::vector<Text> parts = split(text, '/');
    if (parts.size() != 2) fail(ErrorKind::input, "expected I/N, such as 0/4");
    const std::int64_t shards = parse_integer(parts[1], 1, most_views);
    // N/N is 0/N, so that jobs which count from 1 cover the set too.
    command.shard = parse_integer(parts[0], 0, shards) % shards;
    command.shards = shards;
}

std::set<Product> parse_products(Text text) {
    std::set<Product> products;
    for (const Text name : split(text, ',')) {
        products.insert(parse_choice<Product>(trimmed(name), {{"color", Product::color},
                                                              {"depth", Product::depth},
                                                              {"depth-mm", Product::depth_mm},
                                                              {"normals", Product::normals},
                                                              {"masks", Product::masks},
                                                              {"coco", Product::coco}}));
    }
    return products;
}

void add_view_options(const Group& group, DatasetCommand& command) {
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
    const Option hemisphere = group.flag("--hemisphere", "From above the horizon (the default)", [] {});
    const Option sphere = group.flag("--sphere", "From all sides", [&] { set.orbit.elevation.low = -right_angle; });
    const Option elevation = group.value("--elevation", "A:B", "From between these degrees above the horizon",
                                         [&](Text text) { set.orbit.elevation = parse_range(text, parse_elevation); });
    const Option azimuth = group.value("--azimuth", "A:B", "Degrees from +Z towards +X (0:360)",
                                       [&](Text text) { set.orbit.azimuth = parse_range(text, parse_degrees); });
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
                                   [&](Text text) { command.overrides.aim.fov = parse_field_of_view(text); });
    group
        .value("--intrinsics", "FX,FY,CX,CY", "In pixels; the first pixel's centre is 0.5,0.5",
               [&](Text text) { set.intrinsics = parse_intrinsics(text); })
        .excludes(fov);
    group.value("--shard", "I/N", "Only the views I, I + N, I + 2N ...", [&](Text text) { set_shard(command, text); });
    group.flag("--skip-existing", "Keep the views that are finished", [&] { command.skip_existing = true; });
}

void add_file_options(const Group& group, DatasetCommand& command) {
    DatasetOptions& set = command.dataset;
    group.value("-o,--output", "FOLDER", "Where the set goes", [&](Text text) { command.folder = parse_path(text); })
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
        set.instances = parse_choice<InstanceLevel>(
            text,
            {{"object", InstanceLevel::object}, {"class", InstanceLevel::category}, {"group", InstanceLevel::group}});
    });
}

void add_image_options(const Group& group, Overrides& set) {
    add_setting_option(group, "size", set.settings, "In pixels (that of the poses, or as for render)");
    add_setting_option(group, "transparent", set.settings);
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

void add_variation_options(const Group& group, Variation& set) {
    group.value("--vary-env", "FILE|FOLDER", "One of these maps for each view; may repeat", [&](Text text) {
        for (const std::filesystem::path& map : sky_maps_at(parse_path(text))) set.maps.push_back(map);
    });
    group.value("--vary-env-rotate", "A:B", "Turn the sky by so many degrees, such as 0:360",
                [&](Text text) { set.sky_rotation = parse_range(text, parse_degrees); });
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
    DatasetCommand& set = command.runs<DatasetCommand>(run_dataset);
    command.argument("SCENE", "A model or a scene file", [&](Text text) { set.scene = parse_path(text); }).required();
    add_file_options(command.group("Files"), set);
    add_view_options(command.group("Views"), set);
    add_variation_options(command.group("Random light"), set.dataset.variation);
    add_image_options(command.group("Image"), set.overrides);
    add_denoising_options(command.group("Denoising"), set.overrides.settings);
    add_compositing_options(command.group("Compositing"), set.overrides);
    add_sampling_options(command.group("Sampling"), set.overrides.settings);
    const Group input = command.group("Light and input");
    add_scene_options(input, set.overrides.sky, set.import_options);
    input.value("--variant", "NAME", "Of the materials", [&](Text text) { set.dataset.variant = text; });
    add_device_options(command.group("Devices"), set.renderer);
    command.add_log_options("Reports");
    command.group("Reports").value("--stats", "FILE", "Write times and counts, summed over the views, as JSON",
                                   [&](Text text) { set.stats = parse_path(text); });
    command.footer("--seed also chooses the views and their light. Examples:\n"
                   "  angara dataset chair.glb -o chair --views 200 --size 800x800 --transparent\n"
                   "  angara dataset room.glb -o room --views 500 --look-at 0,1.5,0 --distance 1:2 --shard 0/4\n"
                   "  angara dataset chair.glb -o again --poses transforms.json --vary-env skies/");
}

} // namespace angara::cli
