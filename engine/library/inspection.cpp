#include "angara/inspection.h"

#include <algorithm>

#include <glm/trigonometric.hpp>

#include "controller/compiled_scene.h"
#include "controller/names.h"
#include "controller/scene_controller.h"
#include "import/scene_file/addresses.h"
#include "import/variant_sets.h"
#include "library/access.h"
#include "library/scene_state.h"
#include "library/staging.h"
#include "render/memory_need.h"
#include "scene/paths.h"
#include "scene/pose.h"
#include "scene/volume.h"

namespace angara::engine {
namespace {

std::vector<CameraSummary> list_cameras(const Scene& scene, double aspect) {
    std::vector<CameraSummary> cameras;
    if (scene.cameras.empty()) return cameras;
    const NodePaths paths{scene};
    const std::vector<dmat4> transforms = world_transforms(scene);
    for (std::uint32_t i = 0; i < scene.nodes.size(); ++i) {
        const Node& node = scene.nodes[i];
        if (!node.camera) continue;
        const Camera camera = scene.cameras[*node.camera].resolved(aspect);
        cameras.push_back({node.name.empty() ? camera.name : node.name, paths[i], camera.projection,
                           glm::degrees(to_radians(camera.fov)), camera.height, to_public(dvec3{transforms[i][3]}),
                           scene.view == i});
    }
    return cameras;
}

/// The default material has the index after the others.
struct Uses {
    std::vector<bool> meshes, materials;
};

Uses count_things(const Scene& scene, SceneSummary& info) {
    const std::vector<std::size_t> placements = count_uses(scene);
    info.lamps = std::ranges::count_if(scene.nodes, [](const Node& node) { return node.light.has_value(); });
    Uses uses{{placements.begin(), placements.end()}, std::vector<bool>(scene.materials.size() + 1)};
    for (std::size_t i = 0; i < scene.meshes.size(); ++i) {
        if (placements[i] == 0) continue;
        for (const MeshPart& part : scene.meshes[i].parts) {
            info.triangles += part.geometry->triangles.size();
            if (const auto& volume = part.geometry->volume) {
                ++info.volumes;
                info.voxels += count_voxels(*volume);
            } else {
                info.vertices += part.geometry->positions.size();
            }
            info.strands += part.geometry->strand_sizes.size();
            if (part.geometry->strand_sizes.empty()) info.points += part.geometry->radii.size();
            info.placed_triangles += placements[i] * part.geometry->triangles.size();
            uses.materials[part.material.value_or(scene.materials.size())] = true;
        }
    }
    info.nodes = scene.nodes.size();
    info.textures = scene_file::Images{scene}.bitmaps.size();
    return uses;
}

SharedList<Identity> sorted(std::vector<Identity> identities) {
    std::ranges::sort(identities, {}, &Identity::name);
    return SharedList{std::move(identities)};
}

void list_identities(const Scene& scene, const CompiledScene& compiled, const Uses& uses, SceneSummary& info) {
    info.objects = compiled.objects;
    info.groups = sorted(compiled.groups);
    const std::vector<Identity> all = material_identities(scene);
    std::vector<Identity> materials;
    for (std::size_t i = 0; i < all.size(); ++i) {
        if (uses.materials[i]) materials.push_back(all[i]);
    }
    info.materials = sorted(materials);
    std::vector<Identity> meshes;
    for (std::size_t i = 0; i < uses.meshes.size(); ++i) {
        if (uses.meshes[i]) meshes.push_back(compiled.meshes[i]);
    }
    info.meshes = sorted(meshes);
}

SceneSummary summary_of(Shot shot, const Log& log) {
    SceneSummary info;
    const Uses uses = count_things(shot.scene, info);
    if (const Bounds bounds = scene_bounds(shot.scene); !bounds.empty()) info.bounds = to_public(bounds);
    info.cameras = list_cameras(shot.scene, aspect_of(shot.settings));
    info.variants = shot.scene.variants;
    for (std::string& choice : list_variants(shot.variant_sets)) info.variants.push_back(std::move(choice));
    info.animations = list_animations(shot.scene);
    info.files = std::move(shot.files);
    info.unsupported = std::move(shot.ignored);

    aim_camera(shot.scene, {}, aspect_of(shot.settings));
    const auto compiled = SceneController{log}.compile(shot.scene, shot.settings);
    list_identities(shot.scene, *compiled, uses, info);
    const MemoryNeed need = memory_need(*compiled, shot.settings);
    info.memory = {need.geometry, need.textures, need.sky, need.film, need.other};
    return info;
}

} // namespace
} // namespace angara::engine

namespace angara {

SceneSummary inspect(const Scene& scene, const RenderSettings& settings, const LogCallback& log, LogLevel log_level) {
    return detail::guarded(
        [&] { return engine::summary_of(detail::shot_of(scene, settings).shot, detail::make_log(log, log_level)); });
}

std::optional<FrameSummary> inspect_frames(const Scene& scene) {
    const std::optional<engine::FileFrame>& own = detail::Access::state(scene).shot.frame;
    if (!own) return std::nullopt;
    return FrameSummary{own->fps, own->start, own->kind != engine::FileFrame::Kind::whole};
}

std::map<ObjectId, Transform> inspect_pose(const Scene& scene) {
    const detail::SceneState& state = detail::Access::state(scene);
    const std::optional<Pose>& pose = state.shot.pose;
    if (!pose) return {};
    // Without meshes nothing is deformed, and a transform that is no longer zero was set by the pose.
    const engine::dmat4 unset{0};
    engine::Scene bare = state.shot.scene;
    for (engine::Node& node : bare.nodes) {
        node.mesh.reset();
        node.transform = unset;
    }
    detail::guarded([&] { engine::apply_pose(bare, pose->time, engine::animation_of(*pose)); });
    std::map<ObjectId, Transform> placed;
    for (std::uint32_t index = 0; index < bare.nodes.size(); ++index) {
        if (const engine::dmat4& transform = bare.nodes[index].transform; transform != unset)
            placed.emplace(state.object_at(index), detail::to_public(transform));
    }
    return placed;
}

} // namespace angara
