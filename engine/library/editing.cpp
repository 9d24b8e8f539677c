#include "angara/editing.h"

#include <utility>

#include "import/scene_file/addresses.h"
#include "import/scene_file/vocabulary.h"
#include "library/materials.h"
#include "library/scene_state.h"
#include "library/staging.h"
#include "library/values.h"
#include "session/aim_shot.h"

namespace angara {

using namespace detail;

std::vector<std::string> list_tonemaps() {
    const engine::scene_file::Names& names = engine::scene_file::vocabulary().at("tonemap");
    return {names.begin(), names.end()};
}

void apply_staging(Scene& scene, const RenderSettings& settings, const SaveOptions& options, const LogCallback& log) {
    StagedShot staged = shot_of(scene, settings, options);
    // What is hidden, the pose and the variant stay choices, and do not enter the model.
    staged.shot.scene = model_of(std::as_const(scene));
    guarded([&] { engine::aim_shot(staged.shot, staged.origin.overrides, make_log(log, LogLevel::warning)); });

    SceneState& state = Access::state(scene);
    state.shot = std::move(staged.shot);
    state.forget_loaded_sky();
    state.origin.overrides.aim = {};
    state.origin.overrides.shadow_ground = false;
    state.mesh_index = {};
}

std::vector<std::filesystem::path> source_files(const Scene& scene) { return Access::state(scene).shot.files; }

std::vector<ObjectDescription> objects_without_paths(const Scene& scene) {
    const SceneState& state = Access::state(scene);
    std::vector<ObjectDescription> list;
    list.reserve(state.shot.scene.nodes.size());
    for (const engine::Node& node : state.shot.scene.nodes) {
        const std::optional<ObjectId> parent =
            node.parent ? std::optional{state.object_at(*node.parent)} : std::nullopt;
        list.push_back({state.object_at(list.size()), node.name, "", parent, node.mesh.has_value(),
                        node.light.has_value(), node.camera.has_value()});
    }
    return list;
}

std::string path_of(const Scene& scene, ObjectId id) {
    return engine::scene_file::NodeAddresses{model_of(scene)}[Access::state(scene).index_of(id)];
}

std::string label_of(const Scene& scene, ObjectId id) {
    const engine::Scene& model = model_of(scene);
    const engine::Node& node = node_of(scene, id);
    const auto either = [](const std::string& name, const char* kind) { return name.empty() ? kind : name; };
    if (!node.name.empty()) return node.name;
    if (node.mesh) return either(model.meshes[*node.mesh].name, "mesh");
    if (node.light) return either(model.lights[*node.light].name, "lamp");
    return node.camera ? either(model.cameras[*node.camera].name, "camera") : "group";
}

Sky studio_sky(Studio studio) {
    return to_public(engine::studio_sky(checked_enum<engine::Studio>("studio", studio, Studio::product)));
}

std::optional<Studio> studio_of(const Sky& sky) {
    if (!sky.map) return std::nullopt;
    const std::optional<engine::Studio> studio = engine::studio_of(engine::Sky{.map = Access::state(*sky.map).bitmap});
    return studio ? std::optional{static_cast<Studio>(*studio)} : std::nullopt;
}

Vec3 input_factor(const Material& material, std::string_view input) {
    const engine::InputInfo& info = find_input(input);
    const engine::vec3 factor = Access::state(material).material.source(info.input).factor;
    return to_public(info.kind == engine::InputKind::scalar ? engine::vec3{factor.x} : factor);
}

void set_input_factor(Material& material, std::string_view input, const Vec3& factor) {
    // It refuses what no constant of this input may be.
    Material{}.set(input, factor);
    const engine::Input which = find_input(input).input;
    engine::Material changed = Access::state(material).material;
    engine::InputSource source = changed.source(which);
    source.factor = to_engine(factor);
    changed.inputs[which] = std::move(source);
    material = Access::make<Material>(MaterialState{std::move(changed)});
}

} // namespace angara
