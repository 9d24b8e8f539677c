#include "dataset/dataset.h"

#include <algorithm>
#include <tuple>

#include <fmt/ranges.h>

#include "base/error.h"
#include "controller/scene_controller.h"
#include "dataset/choices.h"
#include "dataset/poses.h"
#include "image/composite.h"
#include "import/file_access.h"
#include "render/renderer.h"
#include "scene/ground.h"
#include "scene/variants.h"
#include "session/corrections.h"
#include "session/fingerprints.h"

namespace angara::engine {
namespace {

namespace fs = std::filesystem;

/// Every recipe begins with this. Whether a later release changes a view is for the picture revision to say.
constexpr std::string_view first_release = "0.1.0";

/// Random views are outside a model unless they are told otherwise, which for a room is rarely meant.
void note_interior(const Scene& scene, const Log& log) {
    if (!scene.view) return;
    const Bounds bounds = scene_bounds(scene);
    const vec3 eye{world_transforms(scene)[*scene.view][3]};
    if (bounds.empty() || glm::clamp(eye, bounds.low, bounds.high) != eye) return;
    log.print(LogLevel::notice,
              "The scene's camera stands within it, at {:.3g},{:.3g},{:.3g}, and these views see it from outside; for "
              "the inside, give --look-at and --distance",
              eye.x, eye.y, eye.z);
}

void warn_of_idle_variation(const LightVariation& variation, const Scene& scene, const Log& log) {
    if (changes_sky(variation) && !scene.sky) log.warn("the scene has no sky to vary; give it one with --env");
    if (changes_lamps(variation) && scene.lights.empty()) log.warn("the scene has no lamps to vary");
}

/// A background colour adds the AOV "shadow" for its own use.
bool asks_for_layers(const RenderSettings& settings, const OutputOptions& output) {
    return settings.denoise_debug || settings.aovs.size() > (output.background ? 1U : 0U);
}

std::vector<std::string> digests_of(const std::vector<fs::path>& files, const ImportOptions& import) {
    const FileAccess access{import.confine};
    std::vector<std::string> digests(files.size());
    std::ranges::transform(files, digests.begin(),
                           [&](const fs::path& file) { return digest(access.read(file)).hex(); });
    return digests;
}

auto listed(const vec3& color) { return std::tuple{color.r, color.g, color.b}; }
auto listed(const Interval& range) { return std::tuple{range.low, range.high}; }

template <typename Enum>
int listed(const std::optional<Enum>& choice) {
    return choice ? static_cast<int>(*choice) : -1;
}

std::string describe_scene(const Shot& shot, const ImportOptions& import, const Overrides& overrides) {
    const Sky sky = shot.scene.sky.value_or(Sky{.color = {}});
    return fmt::format("{}",
                       std::tuple{file_contents(shot.contents), static_cast<int>(import.light_units), listed(import.up),
                                  import.scale.value_or(0), import.max_texture_size.value_or(0),
                                  overrides.staging.sky.source.index(), listed(to_engine(sky.color)),
                                  to_radians(sky.rotation), overrides.staging.shadow_ground}) +
           (studio_of(shot.scene.sky) == Studio::product ? " product studio" : "");
}

std::string describe_options(const DatasetOptions& options, bool has_layers, const ImportOptions& import) {
    const LightVariation& light = options.variation;
    constexpr int layers_bit = 1 << 6;
    int products = has_layers ? layers_bit : 0;
    for (const DatasetProduct product : options.products) products |= 1 << static_cast<int>(product);
    return fmt::format("{}", std::tuple{digests_of(light.maps, import), listed(in_radians(light.sky_rotation)),
                                        listed(light.sky_strength), listed(light.lamp_strength), light.sky_tint,
                                        light.lamp_tint, options.variant.value_or(""), products, options.extension,
                                        options.normals_in_camera_space, static_cast<int>(options.instances)});
}

} // namespace

Dataset::Dataset(Shot shot, const ImportOptions& import, const Overrides& overrides, DatasetOptions options)
    : options_(std::move(options)), shot_(std::move(shot)) {
    // A scene file's crop belongs to its own camera.
    shot_.settings.crop.reset();
    validate(shot_.settings);
    if (options_.variant) apply_variant(shot_.scene, *options_.variant);
    warn_of_idle_variation(options_.variation, shot_.scene, import.log);
    options_.products.insert(DatasetProduct::color);
    has_layers_ = asks_for_layers(shot_.settings, shot_.output);
    place_cameras(overrides, import);

    Scene& staged = shot_.scene;
    const std::size_t own_nodes = staged.nodes.size();
    staged.view.reset();
    if (overrides.staging.shadow_ground && !add_shadow_ground(staged))
        import.log.warn("there is no ground: it needs a model");
    staged.view = staged.nodes.size();
    staged.nodes.push_back({.name = "dataset camera", .camera = staged.cameras.size()});
    staged.cameras.emplace_back();
    if (has(DatasetProduct::masks) || has(DatasetProduct::coco)) instances_ = {staged, own_nodes, options_.instances};

    const std::string choices =
        describe_choices(shot_.settings, shot_.output, describe_options(options_, has_layers_, import));
    const auto recipe_of = [&](const Shot& of) {
        return digest(fmt::format("{} {} {}", first_release, describe_scene(of, import, overrides), choices)).hex();
    };
    reading_ = reading_digest(shot_.contents);
    recipe_ = recipe_of(shot_);
    // A scene that is lit anew had no sky.
    first_recipe_ = shot_.relit ? recipe_of({.contents = shot_.contents}) : recipe_;
}

Intrinsics Dataset::chosen_lens(const glm::ivec2& size, const std::optional<double>& fov) const {
    if (options_.intrinsics) {
        const auto [fx, fy, cx, cy] = *options_.intrinsics;
        return {size.x, size.y, fx, fy, cx, cy};
    }
    const double length = focal_length(size.y, to_radians(fov.value_or(Camera{}.fov)));
    return {size.x, size.y, length, length, 0.5 * size.x, 0.5 * size.y};
}

void Dataset::place_cameras(const Overrides& overrides, const ImportOptions& import) {
    const Log& log = import.log;
    if (!options_.poses.empty()) {
        const bool replaces_lenses = options_.intrinsics || overrides.staging.framing.fov;
        std::optional<glm::ivec2> size;
        if (overrides.settings.has("size")) size = {shot_.settings.width, shot_.settings.height};
        poses_ = read_poses(options_.poses, {size, !replaces_lenses, options_.poses_have_z_up, import.confine}, log);
        for (Pinhole& pose : poses_) {
            Intrinsics& lens = pose.intrinsics;
            if (replaces_lenses) lens = chosen_lens({lens.width, lens.height}, overrides.staging.framing.fov);
        }
        return;
    }
    lens_ = chosen_lens({shot_.settings.width, shot_.settings.height}, overrides.staging.framing.fov);
    if (options_.intrinsics && !overrides.settings.has("size"))
        log.print(LogLevel::notice, "Without --size, the intrinsics are taken for {}x{}", lens_.width, lens_.height);
    if (!options_.orbit.distance) note_interior(shot_.scene, log);
    options_.orbit = fitted(options_.orbit, shot_.scene, lens_);
}

Pinhole Dataset::camera(std::size_t view) const {
    return poses_.empty() ? Pinhole{lens_, random_pose(options_.orbit, chance(view))} : poses_.at(view);
}

Lighting Dataset::lighting(std::size_t view) const {
    return random_lighting(options_.variation, shot_.scene.lights.size(), chance(view));
}

RenderSettings Dataset::settings(std::size_t view) const {
    RenderSettings settings = shot_.settings;
    const Intrinsics lens = camera(view).intrinsics;
    settings.width = lens.width;
    settings.height = lens.height;
    settings.seed = static_cast<std::uint32_t>(chance(view).bits("noise"));
    settings.depth_miss = 0;
    if (has(DatasetProduct::depth) || has(DatasetProduct::depth_mm) || has(DatasetProduct::normals))
        settings.aovs.emplace_back("depth");
    if (has(DatasetProduct::normals)) settings.aovs.emplace_back("normal");
    if (has(DatasetProduct::masks) || has(DatasetProduct::coco)) settings.aovs.emplace_back("object-id");
    return settings;
}

std::string Dataset::fingerprint(std::size_t view, int revision) const {
    const auto [lens, to_world] = camera(view);
    std::string text =
        fmt::format("{} {} {} {} {} {} {} {} {}", revision == 0 ? first_recipe_ : recipe_, shot_.settings.seed, view,
                    lens.width, lens.height, lens.fx, lens.fy, lens.cx, lens.cy);
    // As floats, since two machines' sines may differ in the last bit of a double.
    for (int cell = 0; cell < 16; ++cell) text += fmt::format(" {}", static_cast<float>(to_world[cell / 4][cell % 4]));
    return digest(text).hex();
}

PictureRevision Dataset::revision() const {
    const std::shared_ptr<const CompiledScene> compiled = SceneController{{}}.compile(shot_.scene);
    // No earlier revision could make glass see-through in alpha, so this can only be a background.
    const bool has_background = shows_through_glass(output_format("view" + options_.extension), shot_.output);
    return revision_of({shot_.scene, *compiled, shot_.settings, shot_.relit, has_background});
}

} // namespace angara::engine
