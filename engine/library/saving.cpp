// Scenes to files: `Scene::save` and `pack`.

#include "angara/fields.h"
#include "angara/pack.h"
#include "base/file.h"
#include "base/file_claims.h"
#include "import/archive/archive.h"
#include "import/formats.h"
#include "import/scene_file/save.h"
#include "library/scene_state.h"
#include "library/staging.h"
#include "scene/own_light.h"

namespace angara {

using namespace detail;

namespace {

/// Whether a shadow ground is saved as a mesh, or as the wish for one, which later framing does not see.
enum class GroundAs { mesh, option };

/// Gives a scene at rest the camera, the ground and the sky of its still.
void copy_staging(const engine::Scene& still, GroundAs ground, engine::Scene& scene) {
    scene.view = still.view;
    for (std::size_t index = scene.nodes.size(); index < still.nodes.size(); ++index) {
        engine::Node node = still.nodes[index];
        // A ground that is left out may come before the camera.
        if (still.view == index) scene.view = scene.nodes.size();
        if (node.mesh) {
            if (ground == GroundAs::option) continue;
            scene.meshes.push_back(still.meshes[*node.mesh]);
            scene.materials.push_back(still.materials.back());
            node.mesh = scene.meshes.size() - 1;
        }
        if (node.camera) scene.cameras.push_back(still.cameras[*node.camera]);
        scene.nodes.push_back(std::move(node));
    }
    scene.sky = still.sky;
}

/// Staged for its own size.
engine::Shot shot_to_save(const Scene& scene, GroundAs ground) {
    const SceneState& state = Access::state(scene);
    engine::Shot shot = state.shot;
    if (scene.shadow_ground() && ground == GroundAs::mesh) engine::set_ground_look(shot);
    if (is_staged(state)) copy_staging(still_of(scene, shot.settings, {}).scene, ground, shot.scene);
    return shot;
}

engine::ImportedScene archive_of(const engine::Shot& shot) {
    const engine::OutputOptions& look = shot.output;
    engine::ImportedScene whole{.scene = shot.scene,
                                .settings = shot.settings,
                                .has_size = true,
                                .exposure = look.exposure,
                                .tonemap = std::string{tonemap_names.at(static_cast<std::size_t>(look.tonemap))},
                                .has_default_material = true,
                                .backdrop = look.backdrop,
                                .pose = shot.pose,
                                .background = look.background,
                                .variant = shot.variant};
    // A black sky keeps a dark scene from getting the studio when it is loaded.
    if (!engine::lights_itself(whole.scene, look.exposure)) whole.scene.sky = Sky{.color = {}};
    return whole;
}

/// An ID is the number of objects that came before. Empty where none was removed.
std::vector<std::uint32_t> first_places(const SceneState& state, std::uint32_t nodes) {
    std::vector<std::uint32_t> places;
    if (state.object_ids.id_of(nodes) == nodes) return places;
    for (std::uint32_t node = 0; node < nodes; ++node) places.push_back(state.object_ids.id_of(node));
    return places;
}

void save_as_edits(const std::filesystem::path& path, const engine::Shot& shot, const SceneState& state) {
    const Origin& origin = state.origin;
    if (origin.file.empty()) {
        refuse("cannot save {}: a scene file holds the changes to a file, and this scene came from none; save it as "
               ".angara",
               path.string());
    }
    if (state.needs_archive) {
        refuse("cannot save {}: a scene file cannot hold changes to animations, skins, variants or parents; save it as "
               ".angara",
               path.string());
    }
    engine::save_scene_file(path, origin.file, origin.import,
                            {shot.scene, shot.settings, shot.output.exposure, shot.output.tonemap, shot.pose,
                             shot.output.background, state.staging().shadow_ground,
                             first_places(state, shot.scene.nodes.size()), state.absolute_files, shot.variant});
}

} // namespace

void Scene::save(const std::filesystem::path& path) const {
    if (!engine::is_archive(path) && !engine::is_scene_file(path))
        refuse("cannot save {}: a scene's name ends in .angara or .json", path.string());
    guarded([&] {
        if (engine::is_archive(path))
            return engine::save_archive(path, archive_of(shot_to_save(*this, GroundAs::mesh)));
        save_as_edits(path, shot_to_save(*this, GroundAs::option), Access::state(*this));
    });
}

void pack_quickly(const Scene& scene, const std::filesystem::path& target) {
    guarded([&] {
        engine::check_archive_target(target);
        engine::write_file_atomically(target,
                                      engine::encode_archive(archive_of(shot_to_save(scene, GroundAs::mesh)), false));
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
