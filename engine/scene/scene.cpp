#include "scene/scene.h"

#include <cmath>

#include "scene/hull.h"

namespace angara::engine {

std::vector<dmat4> world_transforms(const Scene& scene) {
    std::vector<dmat4> transforms;
    transforms.reserve(scene.nodes.size());
    for (const Node& node : scene.nodes) {
        transforms.push_back(node.parent ? transforms.at(*node.parent) * node.transform : node.transform);
    }
    return transforms;
}

Bounds scene_bounds(const Scene& scene) {
    Bounds bounds;
    for_each_hull(scene, [&](const dmat4& to_world, std::span<const vec3> points) {
        for (const vec3& position : points) {
            const vec3 point = transform_point(to_world, position);
            if (std::isfinite(point.x) && std::isfinite(point.y) && std::isfinite(point.z)) bounds.grow(point);
        }
    });
    return bounds;
}

} // namespace angara::engine
