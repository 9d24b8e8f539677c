#include "library/staging.h"

#include "controller/scene_controller.h"
#include "library/options.h"
#include "library/scene_state.h"
#include "scene/rig.h"
#include "session/sequence.h"

namespace angara {

using namespace detail;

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
    Access::state(scene).origin.overrides.aim = aim;
}

void set_shadow_ground(Scene& scene, bool has_ground) {
    Access::state(scene).origin.overrides.shadow_ground = has_ground;
}

void detail::drop_channels_of_hidden_lamps(engine::Scene& scene) {
    if (!scene.rig) return;
    const auto rig = std::make_shared<engine::Rig>(*scene.rig);
    for (engine::Animation& animation : rig->animations) {
        std::erase_if(animation.channels, [&](const engine::AnimationChannel& channel) {
            return channel.what == engine::Animated::emission && !scene.nodes[channel.target].light;
        });
    }
    scene.rig = rig;
}

StagedShot detail::shot_of(const Scene& scene, const RenderSettings& settings, const SaveOptions& look) {
    const SceneState& state = Access::state(scene);
    if (state.pose && state.pose->shutter > 0)
        refuse("a pose's shutter blurs only a still without staging; give a batch the frame and the shutter instead");
    engine::validate(settings);
    StagedShot staged{state.shot, state.origin};
    engine::Shot& shot = staged.shot;
    const engine::Overrides& overrides = staged.origin.overrides = with_look(state.origin.overrides, look);
    if (!state.origin.is_as_loaded) shot.scene = state.posed();
    if (!state.hidden.empty()) drop_channels_of_hidden_lamps(shot.scene);
    shot.output = engine::overridden(shot.output, overrides);
    shot.settings = settings;
    if (look.transparent_glass || look.background || overrides.shadow_ground) shot.settings.transparent = true;
    if (look.background) shot.settings.aovs.emplace_back("shadow");
    // An edit may have taken the sky away.
    if (!shot.scene.sky) shot.sky_follows_view = false;
    return staged;
}

Still detail::still_of(const Scene& scene, const RenderSettings& settings, const engine::Log& log) {
    const SceneState& state = Access::state(scene);
    if (is_staged(state)) {
        StagedShot staged = shot_of(scene, settings);
        const engine::Sequence still{std::move(staged.shot), staged.origin.overrides, {}, log};
        return {still.scene(0, {}), still.settings(0), still.output()};
    }
    if (!state.pose && state.hidden.empty() && state.variant.empty() && state.shot.scene.view)
        return {state.shot.scene, settings, state.shot.output};
    engine::validate(settings);
    return {state.staged(settings), settings, state.shot.output};
}

engine::LiveFrame detail::compile_still(const Scene& scene, const RenderSettings& settings,
                                        engine::SceneController& controller, const engine::Log& log) {
    const SceneState& state = Access::state(scene);
    engine::validate(settings);
    if (!is_staged(state)) return {state.compiled(controller, settings), settings, state.shot.output};
    const Still still = still_of(scene, settings, log);
    return {controller.compile(still.scene), still.settings, still.output};
}

} // namespace angara
