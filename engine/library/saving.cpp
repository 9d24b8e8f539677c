// Scenes to files: `Scene::save` and `pack`.

#include "angara/pack.h"
#include "import/archive/archive.h"
#include "import/formats.h"
#include "import/scene_file/save.h"
#include "import/scene_file/vocabulary.h"
#include "library/scene_state.h"
#include "library/staging.h"
#include "scene/own_light.h"

namespace angara {

using namespace detail;

namespace {

/// In its variant and without what is hidden, but at rest.
engine::Scene shown_at_rest(SceneState state) {
    state.pose.reset();
    return state.posed();
}

void save_as_archive(const std::filesystem::path& path, const SceneState& state) {
    const engine::OutputOptions& look = state.shot.output;
    engine::ImportedScene whole{.scene = shown_at_rest(state),
                                .settings = state.shot.settings,
                                .has_size = true,
                                .exposure = look.exposure,
                                .tonemap = std::string{engine::scene_file::name_of(look.tonemap, "tonemap")},
                                .has_default_material = true};
    drop_channels_of_hidden_lamps(whole.scene);
    // A black sky keeps a dark scene from getting the studio when it is loaded.
    if (!engine::lights_itself(whole.scene, look.exposure)) whole.scene.sky = engine::Sky{.color = engine::vec3{0}};
    engine::save_archive(path, whole);
}

void save_as_edits(const std::filesystem::path& path, const SceneState& state) {
    if (state.origin.file.empty()) {
        refuse("cannot save {}: a scene file holds the changes to a file, and this scene came from none; save it as "
               ".angara",
               path.string());
    }
    if (state.needs_archive) {
        refuse("cannot save {}: a scene file cannot hold changes to animations, skins or variants; save it as .angara",
               path.string());
    }
    const engine::Shot& shot = state.shot;
    engine::save_scene_file(path, state.origin.file, state.origin.import,
                            {shown_at_rest(state), shot.settings, shot.output.exposure, shot.output.tonemap});
}

} // namespace

void Scene::save(const std::filesystem::path& path) const {
    if (!engine::is_archive(path) && !engine::is_scene_file(path))
        refuse("cannot save {}: a scene's name ends in .angara or .json", path.string());
    guarded([&] { (engine::is_archive(path) ? save_as_archive : save_as_edits)(path, Access::state(*this)); });
}

void pack(const std::filesystem::path& source, const std::filesystem::path& target, const LoadOptions& options) {
    guarded([&] {
        engine::check_archive_target(target);
        engine::ImportedScene imported = engine::import_scene(source, to_engine(options));
        if (!options.camera.empty())
            engine::within(source.string(), [&] { engine::choose_camera(imported.scene, options.camera); });
        engine::save_archive(target, imported);
    });
}

} // namespace angara
