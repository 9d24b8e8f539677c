#include "dataset/scene_dataset.h"

#include <tuple>

#include <fmt/ranges.h>

#include "dataset/poses.h"
#include "dataset/scene_stage.h"
#include "scene/ground.h"
#include "session/fingerprints.h"

namespace angara::engine {
namespace {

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

auto listed(const vec3& color) { return std::tuple{color.r, color.g, color.b}; }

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
           (studio_of(shot.scene.sky) == Studio::product ? " product studio" : "") +
           (import.point_radius ? fmt::format(" point radius {}", *import.point_radius) : "") +
           (import.variants.empty() ? "" : fmt::format(" variants {}", import.variants)) +
           (import.frame && shot.frame && shot.frame->kind != FileFrame::Kind::blurred
                ? fmt::format(" frame {}", *import.frame)
                : "");
}

} // namespace

SceneDataset::SceneDataset(Shot shot, ImportOptions import, const Overrides& overrides, const DatasetOptions& options,
                           const std::string& name, std::shared_ptr<SkyMaps> maps)
    : Dataset(options, shot.settings, shot.output), shot_(std::move(shot)), import_(std::move(import)),
      maps_(maps ? std::move(maps) : std::make_shared<SkyMaps>(options.variation.maps)) {
    if (options.normalize) normalization_ = normalize_scene(shot_.scene);
    warn_of_idle_variation(options.variation, shot_.scene, import_.log);
    place_cameras(overrides);

    Scene& staged = shot_.scene;
    const std::size_t own_nodes = staged.nodes.size();
    staged.view.reset();
    if (overrides.staging.shadow_ground && !add_shadow_ground(staged))
        import_.log.warn("there is no ground: it needs a model");
    staged.view = staged.nodes.size();
    staged.nodes.push_back({.name = "dataset camera", .camera = staged.cameras.size()});
    staged.cameras.emplace_back();
    if (needs_instances()) find_instances(own_nodes, name);

    std::string chosen = choices(maps_->digests(import_));
    if (options.instances == DatasetInstances::model) chosen += " name=" + digest(name).hex();
    const auto recipe_of = [&](const Shot& of) {
        return digest(fmt::format("{} {} {}", first_release, describe_scene(of, import_, overrides), chosen)).hex();
    };
    reading_ = reading_digest(shot_.contents);
    recipe_ = recipe_of(shot_);
    // A scene that is lit anew had no sky.
    first_recipe_ = shot_.relit ? recipe_of({.contents = shot_.contents}) : recipe_;
}

void SceneDataset::find_instances(std::size_t nodes, const std::string& name) {
    *instances_ = {shot_.scene, nodes, {options().instances, options().categories, name}};
    if (needs_models()) models_ = assign_models(*instances_);
}

Intrinsics SceneDataset::chosen_lens(const glm::ivec2& size, const std::optional<double>& fov) const {
    if (options().intrinsics) {
        const auto [fx, fy, cx, cy] = *options().intrinsics;
        return {size.x, size.y, fx, fy, cx, cy};
    }
    const double length = focal_length(size.y, to_radians(fov.value_or(Camera{}.fov)));
    return {size.x, size.y, length, length, 0.5 * size.x, 0.5 * size.y};
}

void SceneDataset::place_cameras(const Overrides& overrides) {
    const Log& log = import_.log;
    if (!options().poses.empty()) {
        const bool replaces_lenses = options().intrinsics || overrides.staging.framing.fov;
        std::optional<glm::ivec2> size;
        if (overrides.settings.has("size")) size = {shot_.settings.width, shot_.settings.height};
        poses_ = read_poses(options().poses, {size, !replaces_lenses, options().poses_have_z_up, import_.confine}, log);
        for (Pinhole& pose : poses_) {
            Intrinsics& lens = pose.intrinsics;
            if (replaces_lenses) lens = chosen_lens({lens.width, lens.height}, overrides.staging.framing.fov);
        }
        return;
    }
    lens_ = chosen_lens({shot_.settings.width, shot_.settings.height}, overrides.staging.framing.fov);
    if (options().intrinsics && !overrides.settings.has("size"))
        log.print(LogLevel::notice, "Without --size, the intrinsics are taken for {}x{}", lens_.width, lens_.height);
    if (!options().orbit.distance) note_interior(shot_.scene, log);
    orbit_ = fitted(options().orbit, shot_.scene, lens_);
}

Pinhole SceneDataset::camera(std::size_t view) const {
    return poses_.empty() ? Pinhole{lens_, random_pose(orbit_, chance(view))} : poses_.at(view);
}

Lighting SceneDataset::lighting(std::size_t view) const {
    return random_lighting(options().variation, shot_.scene.lights.size(), chance(view));
}

std::string SceneDataset::fingerprint(std::size_t view, int revision) const {
    const auto [lens, to_world] = camera(view);
    std::string text =
        fmt::format("{} {} {} {} {} {} {} {} {}", revision == 0 ? first_recipe_ : recipe_, shot_.settings.seed, view,
                    lens.width, lens.height, lens.fx, lens.fy, lens.cx, lens.cy);
    // As floats, since two machines' sines may differ in the last bit of a double.
    for (int cell = 0; cell < 16; ++cell) text += fmt::format(" {}", static_cast<float>(to_world[cell / 4][cell % 4]));
    return digest(text).hex();
}

std::unique_ptr<ViewStage> SceneDataset::stage(std::vector<std::size_t> views, const StageContext& /*context*/) const {
    maps_->check(import_);
    return std::make_unique<SceneStage>(*this, instances_, std::move(views));
}

} // namespace angara::engine
