#include "scene/hull.h"

#include <algorithm>
#include <cmath>

#include <glm/ext/matrix_transform.hpp>

#include "scene/curves.h"

#include "scene/visibility.h"

namespace angara::engine {

std::vector<vec3> hull_points(const Mesh& mesh, std::size_t uses) {
    constexpr std::size_t most_visits = std::size_t{1} << 23;
    std::vector<vec3> points;
    if (uses == 0) return points;
    for (const MeshPart& part : mesh.parts) {
        if (part.geometry->volume)
            points.insert(points.end(), part.geometry->positions.begin(), part.geometry->positions.end());
        if (part.geometry->is_round()) std::ranges::copy(*outline_of(part.geometry), std::back_inserter(points));
        std::vector<bool> seen(part.geometry->positions.size());
        for (const uvec3& triangle : part.geometry->triangles) {
            for (const std::uint32_t vertex : {triangle.x, triangle.y, triangle.z}) {
                const vec3& point = part.geometry->positions[vertex];
                if (!seen[vertex] && is_finite(point)) points.push_back(point);
                seen[vertex] = true;
            }
        }
    }
    if (uses == 1) return points;
    if (points.size() * uses <= most_visits) {
        // Faces with normals or UVs of their own repeat their corners.
        std::ranges::sort(points, {}, [](const vec3& point) { return std::array{point.x, point.y, point.z}; });
        points.erase(std::unique(points.begin(), points.end()), points.end());
        return points;
    }

    Bounds box;
    for (const vec3& point : points) box.grow(point);
    return corners_of(box);
}

std::vector<vec3> corners_of(const Bounds& box) {
    std::vector<vec3> corners;
    for (int corner = 0; corner < 8 && !box.empty(); ++corner)
        corners.push_back(glm::mix(box.low, box.high, glm::bvec3{corner & 1, corner & 2, corner & 4}));
    return corners;
}

std::vector<std::size_t> count_uses(const Scene& scene) {
    std::vector<std::size_t> uses(scene.meshes.size());
    for (const Node& node : scene.nodes) {
        if (node.mesh) uses.at(*node.mesh) += std::max<std::size_t>(node.instances.size(), 1);
    }
    return uses;
}

void for_each_hull(const Scene& scene, const std::function<void(const PlacedHull&)>& visit) {
    const std::vector<std::size_t> uses = count_uses(scene);
    std::vector<std::vector<vec3>> hulls(uses.size());
    for (std::size_t mesh = 0; mesh < uses.size(); ++mesh) hulls[mesh] = hull_points(scene.meshes[mesh], uses[mesh]);

    const std::vector<std::uint32_t> hidden_from = hidden_from_rays(scene);
    const auto is_seen = [&](std::size_t i) { return scene.nodes[i].mesh && (hidden_from[i] & RAY_CAMERA) == 0; };
    bool sees_any = false;
    for (std::size_t i = 0; i < scene.nodes.size() && !sees_any; ++i) sees_any = is_seen(i);

    const std::vector<dmat4> to_world = world_transforms(scene);
    for (std::uint32_t index = 0; index < scene.nodes.size(); ++index) {
        const Node& node = scene.nodes[index];
        if (!node.mesh || (sees_any && !is_seen(index))) continue;
        if (node.instances.empty()) visit({index, 0, to_world[index], hulls[*node.mesh]});
        for (std::uint32_t k = 0; k < node.instances.size(); ++k)
            visit({index, k, to_world[index] * node.instances[k], hulls[*node.mesh]});
    }
}

Bounds bounds_of(const Subject& subject) {
    using Sides = std::array<double, 6>;
    const Sides sides = find_maxima<6>(subject, -HUGE_VAL, [](const dmat4& to_world) {
        return [&to_world](const vec3& position) {
            const vec3 at = transform_point(to_world, position);
            return is_finite(at) ? Sides{-at.x, -at.y, -at.z, at.x, at.y, at.z} : Sides{NAN, NAN, NAN, NAN, NAN, NAN};
        };
    });
    return {-vec3{sides[0], sides[1], sides[2]}, {sides[3], sides[4], sides[5]}};
}

Mesh mesh_of_points(std::vector<vec3> points) {
    Geometry geometry{std::move(points)};
    for (std::uint32_t point = 0; point < geometry.positions.size(); ++point) geometry.triangles.emplace_back(point);
    return {"envelope", {{std::make_shared<const Geometry>(std::move(geometry))}}};
}

Scene scene_of_points(std::vector<vec3> points, const dvec3& origin) {
    Scene scene{.meshes = {mesh_of_points(std::move(points))}};
    scene.nodes.push_back({.transform = glm::translate(dmat4{1}, origin), .mesh = 0});
    return scene;
}

} // namespace angara::engine
