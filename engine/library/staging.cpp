#include "library/staging.h"

#include "controller/scene_controller.h"
#include "library/options.h"
#include "library/scene_state.h"
#include "scene/rig.h"

namespace angara {

using namespace detail;

namespace {

/// Hiding a lamp takes it from its node, and leaves nothing for its channels to drive.
void drop_channels_of_hidden_lamps(engine::Scene& scene) {
    if (!scene.rig) return;
    const auto rig = std::make_shared<engine::Rig>(*scene.rig);
    for (engine::Animation& animation : rig->animations) {
        std::erase_if(animation.channels, [&](const engine::AnimationChannel& channel) {
            return channel.what == engine::Animated::emission && !scene.nodes[channel.target].light;
        });
    }
    scene.rig = rig;
}

/// Its scene is the model.
StagedShot with_settings(const SceneState& state, const RenderSettings& settings, const SaveOptions& look) {
    engine::validate(settings);
    StagedShot staged{state.shot, state.origin};
    engine::Shot& shot = staged.shot;
    const engine::Overrides& overrides = staged.origin.overrides = with_look(state.origin.overrides, look);
    shot.output = engine::overridden(shot.output, overrides);
    shot.settings = settings;
    if (overrides.shadow_ground) engine::set_ground_look(shot);
    if (look.transparent_glass || look.background) shot.settings.transparent = true;
    if (look.background) shot.settings.aovs.emplace_back("shadow");
    return staged;
}

/// Whether a still is the model itself, which then needs no copy.
bool renders_as_it_is(const SceneState& state) {
    return state.shows_model() && state.shot.scene.view && !is_staged(state);
}

} // namespace

bool detail::is_staged(const SceneState& state) {
    const engine::Aim& aim = state.origin.overrides.aim;
    return aim.look_from || aim.look_at || aim.fov || aim.aperture_radius || aim.focus_distance || aim.frames_anew() ||
           state.origin.overrides.shadow_ground || state.shot.sky_follows_view;
}

Scene load_staged(const std::filesystem::path& path, const LoadOptions& options, const Staging& staging) {
    Scene scene;
    SceneState& state = Access::state(scene);
    Origin origin{{}, to_engine(options), to_engine(staging, options), true};
    state.shot = guarded([&] { return engine::load_unaimed_shot(path, origin.import, origin.overrides); });
    origin.file = std::filesystem::absolute(path);
    origin.import.log = {};
    state.origin = std::move(origin);
    return scene;
}

Scene Scene::load(const std::filesystem::path& path, const LoadOptions& options) {
    return load_staged(path, options, {});
}

void set_framing(Scene& scene, const Framing& framing) {
    const engine::Aim aim = to_engine(framing);
    SceneState& state = Access::state(scene);
    state.origin.overrides.aim = aim;
    engine::restage_studio(state.shot, state.origin.overrides);
}

void set_shadow_ground(Scene& scene, bool has_ground) {
    SceneState& state = Access::state(scene);
    state.origin.overrides.shadow_ground = has_ground;
    guarded([&] { engine::restage_studio(state.shot, state.origin.overrides); });
}

StagedShot detail::shot_of(const Scene& scene, const RenderSettings& settings, const SaveOptions& look) {
    const SceneState& state = Access::state(scene);
    StagedShot staged = with_settings(state, settings, look);
    if (!state.shows_model()) staged.shot.scene = state.posed();
    if (!state.hidden.empty()) drop_channels_of_hidden_lamps(staged.shot.scene);
    return staged;
}

engine::Sequence detail::sequence_of(const Scene& scene, const RenderSettings& settings, const engine::Log& log,
                                     const SequenceOptions& options, const SaveOptions& look) {
    const SceneState& state = Access::state(scene);
    StagedShot staged = with_settings(state, settings, look);
    engine::Showing showing{.hidden_lamps = state.show_at_rest(staged.shot.scene)};
    if (const auto& pose = state.pose) showing.pose = {pose->time, animation_of(*pose), pose->fps, pose->shutter};
    return {std::move(staged.shot), staged.origin.overrides, options, log, std::move(showing)};
}

Still detail::still_of(const Scene& scene, const RenderSettings& settings, const engine::Log& log) {
    const SceneState& state = Access::state(scene);
    if (renders_as_it_is(state)) return {state.shot.scene, settings, state.shot.output};
    const engine::Sequence still = sequence_of(scene, settings, log);
    return {still.scene(0, {}), still.settings(0), still.output()};
}

engine::LiveFrame detail::compile_still(const Scene& scene, const RenderSettings& settings,
                                        engine::SceneController& controller, const engine::Log& log) {
    const SceneState& state = Access::state(scene);
    engine::validate(settings);
    if (renders_as_it_is(state)) return {controller.compile(state.shot.scene), settings, state.shot.output};
    const Still still = still_of(scene, settings, log);
    return {controller.compile(still.scene), still.settings, still.output};
}

} // namespace angara
