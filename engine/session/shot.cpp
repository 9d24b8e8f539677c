#include "session/shot.h"

#include <algorithm>
#include <cmath>
#include <future>
#include <utility>

#include "base/error.h"
#include "import/formats.h"
#include "scene/ground.h"
#include "scene/own_light.h"
#include "scene/pose.h"
#include "scene/variants.h"

namespace angara::engine {
namespace {

std::optional<float> view_aspect(const Scene& scene) {
    if (!scene.view) return std::nullopt;
    const Camera& camera = scene.cameras[*scene.nodes[*scene.view].camera];
    if (camera.projection != Projection::equirectangular) return is_panorama(camera.projection) ? 1.0f : camera.aspect;
    return std::abs((camera.longitudes.y - camera.longitudes.x) / (camera.latitudes.y - camera.latitudes.x));
}

RenderSettings overridden(const ImportedScene& imported, const Overrides& overrides) {
    RenderSettings settings = overrides.settings.applied_to(imported.settings);
    const bool has_size = imported.has_size || overrides.settings.has("size");
    if (const std::optional<float> aspect = view_aspect(imported.scene); aspect && !has_size) {
        const double width = std::round(1.0 * *aspect * settings.height);
        settings.width = static_cast<int>(std::clamp<double>(width, 1, RenderSettings::max_size));
    }
    return settings;
}

/// The sky that replaces the scene's, if any. `map` is its file, where it has one.
std::optional<Sky> load_sky(const SkyOptions& sky, const std::optional<SourceFile>& map) {
    if (const auto* color = std::get_if<Vec3>(&sky.source)) return Sky{.color = *color};
    if (map) return Sky{.map = handle_of(read_sky_map(*map))};
    if (const auto* studio = std::get_if<Studio>(&sky.source)) return studio_sky(*studio);
    return std::nullopt;
}

Studio first_light_studio(const Staging& staging) {
    return staging.shadow_ground && !staging.seen_from_all_sides ? Studio::product : Studio::general;
}

/// A studio that a scene file names stands where the file puts it.
bool sky_follows_view(const Shot& shot, const Staging& staging) {
    return shot.studio_reason != StudioReason::none &&
           (studio_of(shot.scene.sky) == Studio::product || staging.framing.azimuth);
}

Tonemap default_tonemap(const Scene& scene) {
    return studio_of(scene.sky) == Studio::product ? product_tonemap(scene) : OutputOptions{}.tonemap;
}

/// Gives a scene that does not light itself a studio, and says so. Returns whether it did.
bool add_first_light(ImportedScene& imported, const Staging& staging, const Log& log) {
    Scene& scene = imported.scene;
    if (lights_itself(scene, imported.exposure.value_or(0))) {
        if (!scene.sky && !scene.view) {
            log.write(LogLevel::notice,
                      "The model has light of its own and so gets no sky; if it is too dark, add --env studio");
        }
        return false;
    }
    const Studio studio = first_light_studio(staging);
    const char* name = studio == Studio::product ? "product studio" : "studio";
    if (has_light(scene)) {
        log.print(LogLevel::notice,
                  "The model's own light leaves it nearly black; adding the {} sky (--env 0,0,0 leaves it out)", name);
    } else {
        log.print(LogLevel::stage, "The scene has no light; using the {} sky", name);
    }
    scene.sky = studio_sky(studio);
    return true;
}

void scale_and_turn_sky(Scene& scene, const SkyOptions& sky, const Log& log) {
    if (!scene.sky) {
        if (sky.strength || sky.rotation) log.warn("the scene has no sky to scale or turn; give it one with --env");
        return;
    }
    scene.sky->color = to_public(to_engine(scene.sky->color) * sky.strength.value_or(1));
    if (sky.rotation) scene.sky->rotation = std::fmod(*sky.rotation, 360);
    if (scene.sky->color == Vec3{}) scene.sky.reset();
}

/// What the file asks for, or else what keeps the colours true.
OutputOptions own_output(const ImportedScene& imported) {
    OutputOptions output;
    output.backdrop = imported.backdrop;
    output.background = imported.background;
    output.exposure = imported.exposure.value_or(output.exposure);
    output.tonemap = imported.tonemap ? parse_tonemap(*imported.tonemap) : default_tonemap(imported.scene);
    return output;
}

} // namespace

void show_at_rest(Shot& shot) {
    if (!shot.variant.empty()) apply_variant(shot.scene, std::exchange(shot.variant, {}));
    remove_hidden(shot.scene);
}

void show_posed(Shot& shot) {
    show_at_rest(shot);
    if (const auto pose = std::exchange(shot.pose, {})) apply_pose(shot.scene, pose->time, animation_of(*pose));
    remove_switched_off(shot.scene);
}

Shot load_unaimed_shot(const std::filesystem::path& path, const ImportOptions& options, const Overrides& overrides) {
    Staging staging = overrides.staging;
    std::optional<SourceFile> map;
    if (const auto* file = std::get_if<std::filesystem::path>(&staging.sky.source)) map.emplace(*file, options);
    // A large sky map takes as long to decode as a model.
    auto sky = std::async(std::launch::async, [&] { return load_sky(staging.sky, map); });
    ImportedScene imported = import_scene(path, options);
    if (std::optional<Sky> replacement = sky.get()) imported.scene.sky = std::move(replacement);
    staging.shadow_ground |= imported.shadow_ground;
    const bool had_light = has_light(imported.scene), gets_studio = add_first_light(imported, staging, options.log);
    scale_and_turn_sky(imported.scene, staging.sky, options.log);
    if (overrides.camera) {
        try {
            choose_camera(imported.scene, *overrides.camera);
        } catch (const Error& error) {
            fail(error.kind(), "{}: {}", path.string(), error.what());
        }
    }

    const OutputOptions output = own_output(imported);
    const RenderSettings settings = overridden(imported, overrides);
    if (map) {
        imported.files.push_back(map->path());
        for (const std::string& content : map->contents())
            imported.contents.insert(content.starts_with(correction_mark) ? content : "--env " + content);
    }
    Shot shot{std::move(imported.scene),   settings, output, std::move(imported.files), std::move(imported.ignored),
              std::move(imported.contents)};
    if (shot.scene.sky && std::holds_alternative<Studio>(staging.sky.source))
        shot.studio_reason = StudioReason::asked_for;
    if (shot.scene.sky && gets_studio) {
        shot.studio_reason = StudioReason::first_light;
        shot.relit = had_light || studio_of(shot.scene.sky) == Studio::product;
    }
    shot.sky_follows_view = sky_follows_view(shot, staging);
    shot.has_named_tonemap = imported.tonemap.has_value();
    shot.has_own_ground = imported.shadow_ground;
    shot.pose = imported.pose;
    shot.variant = imported.variant;
    shot.frame = imported.frame;
    shot.variant_sets = std::move(imported.variant_sets);
    return shot;
}

void restage_studio(Shot& shot, const Staging& staging) {
    const Studio studio = first_light_studio(staging);
    if (shot.studio_reason == StudioReason::first_light && studio_of(shot.scene.sky) != studio) {
        // Its strength and its rotation stay.
        Sky sky = shot.scene.sky.value();
        sky.map = studio_sky(studio).map;
        change_sky(shot, sky);
    }
    shot.sky_follows_view = sky_follows_view(shot, staging);
}

void change_sky(Shot& shot, std::optional<Sky> sky) {
    const bool is_other_studio = studio_of(sky) != studio_of(shot.scene.sky);
    shot.scene.sky = std::move(sky);
    if (is_other_studio && !shot.has_named_tonemap) shot.output.tonemap = default_tonemap(shot.scene);
}

bool is_staged_around_model(const Scene& scene, const Staging& staging) {
    const Framing& aim = staging.framing;
    return !scene.view || frames_anew(aim) || aim.look_from || aim.aperture_radius || aim.f_stop ||
           staging.shadow_ground;
}

bool frames_shadow(const Scene& scene, const Staging& staging) {
    const Framing& aim = staging.framing;
    const bool frames_ground = !aim.look_from && (!scene.view || frames_anew(aim)) && aim.elevation.value_or(0) >= 0;
    return frames_ground && staging.shadow_ground && studio_of(scene.sky) == Studio::product;
}

bool aim_shot(Shot& shot, const Staging& staging, const Subject& model) {
    std::optional<Scene> room;
    if (frames_shadow(shot.scene, staging)) room = with_room_for_shadow(model);
    aim_camera(shot.scene, staging.framing, aspect_of(shot.settings), {room ? *room : model.scene, model.found});
    if (shot.sky_follows_view) turn_sky_with_view(shot.scene);
    return !staging.shadow_ground || add_shadow_ground(shot.scene, model);
}

void warn_of_no_ground(const Log& log) {
    log.warn("there is no ground: it needs a model, and a camera above the model's lowest point");
}

} // namespace angara::engine
