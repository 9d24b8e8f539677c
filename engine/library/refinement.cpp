// The public `refined`.

#include "angara/refinement.h"

#include "library/materials.h"
#include "library/scene_state.h"
#include "refine/refine.h"
#include "scene/input_map.h"

namespace angara {

using namespace detail;

namespace {

std::vector<engine::GraphDisplacement> displacements_of(const Refinement& refinement) {
    const engine::InputInfo input{engine::Input::roughness, "displacement", InputKind::scalar};
    std::vector<engine::GraphDisplacement> displacements;
    for (const auto& [map, kind, midlevel, scale, parts] : refinement.displacements) {
        displacements.push_back(
            {std::make_shared<const engine::InputMap>(to_engine(map, input)),
             checked_enum<DisplacementKind>("kind of displacement", kind, DisplacementKind::object_vector), midlevel,
             scale, parts});
    }
    return displacements;
}

/// The parts of each surface. They share one budget.
std::vector<std::vector<Mesh>> refine_all(std::vector<engine::PolygonSurface> surfaces, const Refinement& refinement) {
    const Subdivision subdivision = refinement.subdivision.value_or(Subdivision{.levels = 0});
    check_triangle_budget(surfaces, subdivision);
    const std::vector<engine::GraphDisplacement> displacements = displacements_of(refinement);
    std::vector<std::vector<Mesh>> meshes(surfaces.size());
    for (std::size_t i = 0; i < surfaces.size(); ++i) {
        for (const auto& part : guarded([&] { return refine(std::move(surfaces[i]), subdivision, displacements); }))
            meshes[i].push_back(Access::wrap<Mesh>(part));
    }
    return meshes;
}

} // namespace

std::vector<Mesh> refined(const Polygons& polygons, const Refinement& refinement) {
    return refine_all({engine::surface_of(polygons)}, refinement).front();
}

std::vector<Mesh> refined(const std::vector<Mesh>& parts, const Refinement& refinement) {
    engine::PartGeometries geometries;
    for (const Mesh& part : parts) geometries.push_back(Access::pointer(part));
    return refine_all({engine::surface_of(geometries)}, refinement).front();
}

Scene refined(const Scene& scene, ObjectId object, const Refinement& refinement) {
    const SceneState& state = Access::state(scene);
    // Objects with the same triangles go on sharing them.
    std::map<engine::PartGeometries, std::size_t> places;
    std::vector<engine::PolygonSurface> surfaces;
    std::vector<std::pair<ObjectId, std::size_t>> users;
    for (const std::uint32_t node : engine::subtree(state.shot.scene, state.index_of(object))) {
        const ObjectId id = state.object_at(node);
        engine::PartGeometries geometries;
        for (const MeshPart& part : scene.mesh_parts(id)) geometries.push_back(Access::pointer(part.mesh));
        if (geometries.empty()) continue;
        if (scene.deformer(id))
            refuse("object \"{}\" has a skin or morph targets, so it cannot be refined", scene.label(id));
        const auto [place, is_new] = places.try_emplace(geometries, surfaces.size());
        if (is_new) surfaces.push_back(engine::surface_of(geometries));
        users.emplace_back(id, place->second);
    }
    const std::vector<std::vector<Mesh>> meshes = refine_all(std::move(surfaces), refinement);

    Scene result = scene;
    for (const auto& [id, place] : users) {
        std::vector<MeshPart> parts = scene.mesh_parts(id);
        for (std::size_t p = 0; p < parts.size(); ++p) parts[p].mesh = meshes[place][p];
        result.set_mesh_parts(id, parts);
        result.set_mesh_name(id, scene.mesh_name(id));
    }
    return result;
}

} // namespace angara
