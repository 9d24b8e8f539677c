// Where the things of an imported scene end up.
#pragma once

#include <algorithm>
#include <set>

#include "import/source_file.h"
#include "scene/paths.h"
#include "scene/pose.h"
#include "scene/scene.h"

namespace angara::test {

/// The vertices of all meshes, in world space and in the order of their nodes.
inline std::vector<engine::dvec3> world_points(const engine::Scene& scene) {
    const std::vector<engine::dmat4> world = engine::world_transforms(scene);
    std::vector<engine::dvec3> points;
    for (std::size_t i = 0; i < scene.nodes.size(); ++i) {
        const auto mesh = scene.nodes[i].mesh;
        if (!mesh) continue;
        for (const engine::MeshPart& part : scene.meshes[*mesh].parts) {
            for (const engine::vec3& point : part.geometry->positions)
                points.emplace_back(world[i] * glm::dvec4{point, 1});
        }
    }
    return points;
}

/// How far the scene's first vertex is from where it should be, at rest or at a time.
inline double miss(const engine::Scene& scene, const engine::dvec3& expected) {
    return glm::distance(world_points(scene).at(0), expected);
}
inline double miss(const engine::Scene& scene, double time, const engine::dvec3& expected,
                   const std::optional<std::string>& animation = {}) {
    return miss(engine::pose_scene(scene, time, animation), expected);
}

/// The names of the nodes that show a mesh.
inline std::set<std::string> shown(engine::Scene scene) {
    engine::remove_switched_off(scene);
    std::set<std::string> names;
    for (const engine::Node& node : scene.nodes) {
        if (node.mesh) names.insert(node.name);
    }
    return names;
}

/// The paths of the nodes that have a mesh.
inline std::set<std::string> object_paths(const engine::Scene& scene) {
    const engine::NodePaths paths{scene};
    std::set<std::string> found;
    for (std::size_t i = 0; i < scene.nodes.size(); ++i) {
        if (scene.nodes[i].mesh) found.insert(paths[i]);
    }
    return found;
}

/// Why the checkpoints of earlier releases are refused. Empty where they are not.
inline std::string corrections_of(const engine::ImportedScene& imported) {
    std::string reasons;
    for (const std::string& note : imported.contents) {
        if (note.starts_with(engine::correction_mark)) reasons += note + '\n';
    }
    return reasons;
}

/// An axis of the first node that has a camera or a lamp, in world space.
inline engine::vec3 optical_axis(const engine::Scene& scene, const engine::dvec3& axis = {0, 0, -1}) {
    const auto node = std::ranges::find_if(scene.nodes, [](const engine::Node& n) { return n.camera || n.light; });
    return glm::normalize(glm::dmat3{engine::world_transforms(scene).at(node - scene.nodes.begin())} * axis);
}

} // namespace angara::test
