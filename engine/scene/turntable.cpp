#include "scene/turntable.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include <fmt/core.h>
#include <glm/ext/matrix_transform.hpp>

#include "scene/pose.h"

namespace angara::engine {
namespace {

Scene scene_of(std::vector<vec3> points, const dvec3& origin) {
    Geometry geometry{std::move(points)};
    for (std::uint32_t point = 0; point < geometry.positions.size(); ++point) geometry.triangles.emplace_back(point);
    Scene scene;
    scene.meshes.push_back({"envelope", {{std::make_shared<const Geometry>(std::move(geometry))}}});
    scene.nodes.push_back({.transform = glm::translate(dmat4{1}, origin), .mesh = 0});
    return scene;
}

void add_corners(std::vector<vec3>& points, const Bounds& box) {
    for (int corner = 0; corner < 8 && !box.empty(); ++corner)
        points.push_back(glm::mix(box.low, box.high, glm::bvec3{corner & 1, corner & 2, corner & 4}));
}

/// Of a part that is placed many times, the corners of its box will do.
std::vector<vec3> points_of(const Geometry& geometry, std::size_t copies) {
    std::vector<vec3> points;
    Bounds box;
    for (const vec3& point : geometry.positions) {
        if (!std::isfinite(point.x + point.y + point.z)) continue;
        points.push_back(point);
        box.grow(point);
    }
    if (copies > 1 && points.size() * copies > std::size_t{1} << 23) {
        points.clear();
        add_corners(points, box);
    }
    return points;
}

} // namespace

Scene animation_envelope(const Scene& scene, const std::optional<std::string>& animation) {
    const double duration = animation_duration(scene, animation);
    const int steps = duration > 0 ? 48 : 0;
    std::vector<vec3> points;
    for (int step = 0; step <= steps; ++step)
        add_corners(points, scene_bounds(pose_scene(scene, duration * step / std::max(steps, 1), animation)));
    return scene_of(std::move(points), dvec3{0});
}

Scene turning_envelope(const Scene& scene, const dvec3& pivot) {
    constexpr int slices = 128, spokes = 72;
    const Bounds bounds = scene_bounds(scene);
    if (bounds.empty()) return {};
    const double bottom = bounds.low.y, thickness = (bounds.high.y - bottom) / slices;

    std::array<double, slices> radii{};
    const std::vector<dmat4> to_world = world_transforms(scene), once{dmat4{1}};
    for (std::size_t index = 0; index < scene.nodes.size(); ++index) {
        const Node& node = scene.nodes[index];
        if (!node.mesh) continue;
        for (const MeshPart& part : scene.meshes[*node.mesh].parts) {
            const std::vector<vec3> points = points_of(*part.geometry, node.instances.size());
            for (const dmat4& instance : node.instances.empty() ? once : node.instances) {
                const dmat4 transform = to_world[index] * instance;
                for (const vec3& point : points) {
                    const dvec3 at{transform * glm::dvec4{point, 1}};
                    const double slice = thickness > 0 ? (at.y - bottom) / thickness : 0;
                    double& radius = radii.at(static_cast<std::size_t>(slice > 0 ? std::min(slice, slices - 1.0) : 0));
                    radius = std::max(radius, std::hypot(at.x - pivot.x, at.z - pivot.z));
                }
            }
        }
    }

    std::vector<vec3> rings;
    for (int level = 0; level <= slices; ++level) {
        const double radius = std::max(radii.at(std::max(level - 1, 0)), radii.at(std::min(level, slices - 1)));
        for (int spoke = 0; spoke < spokes; ++spoke) {
            const double angle = 2 * std::numbers::pi * spoke / spokes;
            rings.emplace_back(radius * std::cos(angle), level * thickness, radius * std::sin(angle));
        }
    }
    return scene_of(std::move(rings), {pivot.x, bottom, pivot.z});
}

void turn_table(Scene& scene, const dvec3& pivot, double angle) {
    const dmat4 turn = glm::translate(glm::rotate(glm::translate(dmat4{1}, pivot), -angle, {0, 1, 0}), -pivot);
    // Into nodes of their own, since theirs may hold meshes or children.
    const std::vector<dmat4> to_world = world_transforms(scene);
    for (std::size_t index = 0; index < to_world.size(); ++index) {
        Node turned{.name = fmt::format("turntable {}", index), .transform = turn * to_world[index]};
        std::swap(turned.light, scene.nodes[index].light);
        if (turned.light) turned.instances = scene.nodes[index].instances;
        if (scene.view == index) {
            turned.camera = scene.nodes[index].camera;
            scene.view = scene.nodes.size();
        }
        if (turned.light || turned.camera) scene.nodes.push_back(std::move(turned));
    }
    if (scene.sky) scene.sky->rotation -= static_cast<float>(angle);
}

} // namespace angara::engine
