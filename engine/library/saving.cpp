// Scenes to files: `Scene::save` and `pack`.

#include "angara/pack.h"
#include "base/file_claims.h"
#include "import/archive/archive.h"
#include "import/formats.h"
#include "import/scene_file/save.h"
#include "import/scene_file/vocabulary.h"
#include "library/scene_state.h"
#include "library/staging.h"
#include "scene/own_light.h"
#include "session/sequence.h"

namespace angara {

using namespace detail;

namespace {

/// In its variant, without what is hidden, and staged for its own size, but at rest.
engine::Shot shot_to_save(Scene scene) {
    scene.set_pose(std::nullopt);
    StagedShot staged = shot_of(scene, scene.settings());
    if (is_staged(Access::state(scene)))
        staged.shot.scene = engine::Sequence{staged.shot, staged.origin.overrides, {}, {}}.scene(0, {});
    return std::move(staged.shot);
}

void save_as_archive(const std::filesystem::path& path, const engine::Shot& shot) {
    const engine::OutputOptions& look = shot.output;
    engine::ImportedScene whole{.scene = shot.scene,
                                .settings = shot.settings,
                                .has_size = true,
                                .exposure = look.exposure,
                                .tonemap = std::string{engine::scene_file::name_of(look.tonemap, "tonemap")},
                                .has_default_material = true,
                                .backdrop = look.backdrop};
    // A black sky keeps a dark scene from getting the studio when it is loaded.
    if (!engine::lights_itself(whole.scene, look.exposure)) whole.scene.sky = engine::Sky{.color = engine::vec3{0}};
    engine::save_archive(path, whole);
}

void save_as_edits(const std::filesystem::path& path, const engine::Shot& shot, const SceneState& state) {
    const Origin& origin = state.origin;
    if (origin.file.empty()) {
        refuse("cannot save {}: a scene file holds the changes to a file, and this scene came from none; save it as "
               ".angara",
               path.string());
    }
    if (state.needs_archive) {
        refuse("cannot save {}: a scene file cannot hold changes to animations, skins or variants; save it as .angara",
               path.string());
    }
    engine::save_scene_file(path, origin.file, origin.import,
                            {shot.scene, shot.settings, shot.output.exposure, shot.output.tonemap});
}

} // namespace

void Scene::save(const std::filesystem::path& path) const {
    if (!engine::is_archive(path) && !engine::is_scene_file(path))
        refuse("cannot save {}: a scene's name ends in .angara or .json", path.string());
    guarded([&] {
        const engine::Shot shot = shot_to_save(*this);
        if (engine::is_archive(path)) return save_as_archive(path, shot);
        save_as_edits(path, shot, Access::state(*this));
    });
}

void pack(const std::filesystem::path& source, const std::filesystem::path& target, const LoadOptions& options) {
    guarded([&] {
        engine::check_archive_target(target);
        engine::ImportedScene imported = engine::import_scene(source, to_engine(options));
        engine::FileClaims{imported.files}.check_output(target);
        if (!options.camera.empty())
            engine::within(source.string(), [&] { engine::choose_camera(imported.scene, options.camera); });
        engine::save_archive(target, imported);
    });
}

} // namespace angara
