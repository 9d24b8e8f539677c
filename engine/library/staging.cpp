// The public Scene: loading it, and its staging.

#include "library/staging.h"

#include "controller/scene_controller.h"
#include "import/formats.h"
#include "library/options.h"
#include "scene/pose.h"
#include "scene/turntable.h"
#include "scene/visibility.h"

namespace angara {

using namespace detail;

namespace {

/// A background hides the sky, and needs a catcher's shadow as a channel of its own.
RenderSettings for_background(RenderSettings settings, const engine::OutputOptions& output) {
    if (!output.background) return settings;
    settings.transparent = true;
    settings.aovs.emplace_back("shadow");
    return settings;
}

engine::Shot with_settings(const SceneState& state, const RenderSettings& settings, const SaveOptions& look) {
    engine::validate(settings);
    engine::Shot shot = state.shot;
    if (look.transparent_glass) shot.output.background.reset();
    shot.output = overridden(shot.output, look);
    shot.has_named_tonemap |= look.tonemap.has_value();
    shot.settings = for_background(settings, shot.output);
    if (state.staging().shadow_ground) engine::set_ground_look(shot);
    if (look.transparent_glass) shot.settings.transparent = true;
    return shot;
}

/// As when it is rendered, a posed model's framing and ground fit its whole animation.
bool aim_at_model(engine::Shot& shot, const Staging& staging) {
    const std::optional<engine::Scene> shown = engine::without_hidden(shot.scene);
    const engine::Scene& model = shown ? *shown : shot.scene;
    if (!shot.pose || engine::list_animations(model).empty()) return engine::aim_shot(shot, staging, model);
    return engine::aim_shot(shot, staging, engine::animation_envelope(model, engine::animation_of(*shot.pose)));
}

/// Whether a still is the model itself, which then needs no copy.
bool renders_as_it_is(const SceneState& state) {
    return state.shot.scene.view && !is_staged(state) && state.shows_model();
}

} // namespace

bool detail::is_staged(const SceneState& state) {
    return state.staging().framing != Framing{} || state.staging().shadow_ground || state.shot.sky_follows_view;
}

Scene Scene::load(const std::filesystem::path& path, const LoadOptions& options) { return load(path, options, {}); }

Scene Scene::load(const std::filesystem::path& path, const LoadOptions& options, const Staging& staging) {
    Scene scene;
    SceneState& state = Access::state(scene);
    Origin origin{{}, to_engine(options), {.staging = checked(staging)}, true};
    if (!options.camera.empty()) origin.overrides.camera = options.camera;
    state.shot = guarded([&] { return engine::load_unaimed_shot(path, origin.import, origin.overrides); });
    origin.overrides.staging.shadow_ground |= state.shot.has_own_ground;
    origin.file = std::filesystem::absolute(path);
    for (const auto& file : state.shot.files) state.absolute_files.push_back(std::filesystem::absolute(file));
    origin.import.log = {};
    state.origin = std::move(origin);
    return scene;
}

std::vector<std::string> Scene::extensions() { return engine::scene_extensions(); }
std::vector<std::filesystem::path> Scene::source_files() const { return Access::state(*this).shot.files; }

void Scene::set_framing(const Framing& framing) {
    checked(framing);
    Access::state(*this).staging().framing = framing;
    engine::restage_studio(state_->shot, state_->staging());
}

void Scene::set_shadow_ground(bool has_ground) {
    Access::state(*this).staging().shadow_ground = has_ground;
    guarded([&] { engine::restage_studio(state_->shot, state_->staging()); });
}

bool Scene::shadow_ground() const { return Access::state(*this).staging().shadow_ground; }

std::optional<Vec3> Scene::background() const {
    const std::optional<engine::vec3>& color = Access::state(*this).shot.output.background;
    return color ? std::optional{to_public(*color)} : std::nullopt;
}

void Scene::set_background(const std::optional<Vec3>& color) {
    const engine::OutputOptions checked_look = overridden({}, {.background = color});
    Access::state(*this).shot.output.background = checked_look.background;
}

void Scene::apply_staging(const RenderSettings& settings, const SaveOptions& options, const LogCallback& log) {
    // What is hidden, the pose and the variant stay choices, and do not enter the model.
    engine::Shot shot = with_settings(Access::state(std::as_const(*this)), settings, options);
    if (!guarded([&] { return aim_at_model(shot, state_->staging()); }))
        engine::warn_of_no_ground(make_log(log, LogLevel::warning));

    // Each render adds again what the background needs.
    shot.settings.aovs = settings.aovs;
    SceneState& state = Access::state(*this);
    state.shot = std::move(shot);
    state.forget_loaded_sky();
    state.staging().framing = {};
    state.staging().shadow_ground = false;
    state.mesh_index = {};
}

StagedShot detail::shot_of(const Scene& scene, const RenderSettings& settings, const SaveOptions& look,
                           const std::optional<std::string>& variant) {
    const SceneState& state = Access::state(scene);
    StagedShot staged{with_settings(state, settings, look), state.origin};
    if (variant) staged.shot.variant = *variant;
    engine::show_posed(staged.shot);
    return staged;
}

engine::Sequence detail::sequence_of(const Scene& scene, const RenderSettings& settings, const engine::Log& log,
                                     const SequenceOptions& options, const SaveOptions& look) {
    const SceneState& state = Access::state(scene);
    engine::Shot shot = with_settings(state, settings, look);
    if (shot.frame && state.origin.is_as_loaded) {
        shot.read_frame = [origin = state.origin](int number, const engine::Playback& playback) {
            engine::ImportOptions import = origin.import;
            import.frame = number;
            import.playback = playback;
            return engine::load_unaimed_shot(origin.file, import, origin.overrides);
        };
    }
    return {std::move(shot), state.staging(), options, log};
}

engine::Shot detail::still_of(const Scene& scene, const RenderSettings& settings, const engine::Log& log) {
    const SceneState& state = Access::state(scene);
    const RenderSettings backed = for_background(settings, state.shot.output);
    if (renders_as_it_is(state)) return {state.shot.scene, backed, state.shot.output};
    return std::move(engine::Stager{}.show(state.shot, state.staging(), backed, log));
}

engine::LiveFrame detail::compile_still(const Scene& scene, const RenderSettings& settings,
                                        engine::SceneController& controller, const engine::Log& log,
                                        engine::Stager* kept) {
    const SceneState& state = Access::state(scene);
    engine::validate(settings);
    const RenderSettings backed = for_background(settings, state.shot.output);
    if (renders_as_it_is(state)) return {controller.compile(state.shot.scene, backed), backed, state.shot.output};
    engine::Stager fresh;
    const engine::Shot& still = (kept != nullptr ? *kept : fresh).show(state.shot, state.staging(), backed, log);
    return {controller.compile(still.scene, still.settings), still.settings, still.output};
}

} // namespace angara
