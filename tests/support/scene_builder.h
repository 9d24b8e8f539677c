// Short ways to make the scenes of tests.
#pragma once

#include "scene/scene.h"

namespace angara::test {

inline engine::dmat4 moved(const engine::dvec3& offset) {
    engine::dmat4 transform{1};
    transform[3] = {offset, 1};
    return transform;
}

/// With nothing but a camera, which looks down -Z. `fov` is in radians.
inline engine::Scene scene_seen_from(const engine::dvec3& eye, float fov = 0.7f) {
    engine::Scene scene;
    scene.cameras.push_back({.fov = engine::to_degrees(fov)});
    scene.nodes.push_back({.name = "camera", .transform = moved(eye), .camera = 0});
    scene.view = 0;
    return scene;
}

/// Adds a node with a mesh of its own, and returns the mesh's index.
inline std::uint32_t add_object(engine::Scene& scene, const std::string& name, engine::Geometry geometry,
                                std::optional<engine::Material> material,
                                const engine::dmat4& transform = engine::dmat4{1}) {
    engine::MeshPart part{std::make_shared<const engine::Geometry>(std::move(geometry))};
    if (material) {
        part.material = static_cast<std::uint32_t>(scene.materials.size());
        scene.materials.push_back(std::move(*material));
    }
    const auto mesh = static_cast<std::uint32_t>(scene.meshes.size());
    scene.meshes.push_back({name, {part}});
    scene.nodes.push_back({.name = name, .transform = transform, .mesh = mesh});
    return mesh;
}

} // namespace angara::test
