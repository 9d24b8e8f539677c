#include "scene/scene.h"

#include <cmath>

namespace angara::engine {
namespace {

void grow_by_mesh(Bounds& bounds, const Mesh& mesh, const dmat4& transform) {
    for (const MeshPart& part : mesh.parts) {
        for (const vec3& position : part.geometry->positions) {
            const vec3 point = transform_point(transform, position);
            if (std::isfinite(point.x) && std::isfinite(point.y) && std::isfinite(point.z)) bounds.grow(point);
        }
    }
}

} // namespace

std::vector<dmat4> world_transforms(const Scene& scene) {
    std::vector<dmat4> transforms;
    transforms.reserve(scene.nodes.size());
    for (const Node& node : scene.nodes) {
        transforms.push_back(node.parent ? transforms.at(*node.parent) * node.transform : node.transform);
    }
    return transforms;
}

Bounds scene_bounds(const Scene& scene) {
    const std::vector<dmat4> transforms = world_transforms(scene);
    Bounds bounds;
    for (std::size_t i = 0; i < scene.nodes.size(); ++i) {
        const Node& node = scene.nodes[i];
        if (!node.mesh) continue;
        const Mesh& mesh = scene.meshes.at(*node.mesh);
        if (node.instances.empty()) grow_by_mesh(bounds, mesh, transforms[i]);
        for (const dmat4& instance : node.instances) grow_by_mesh(bounds, mesh, transforms[i] * instance);
    }
    return bounds;
}

} // namespace angara::engine
