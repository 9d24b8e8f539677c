#include "scene/turntable.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include <fmt/core.h>
#include <glm/ext/matrix_transform.hpp>

#include "base/error.h"
#include "scene/hull.h"
#include "scene/paths.h"
#include "scene/pose.h"
#include "scene/visibility.h"

namespace angara::engine {
namespace {

/// Counter-clockwise from above.
dmat4 turn_about(const dvec3& pivot, double angle) {
    return glm::translate(glm::rotate(glm::translate(dmat4{1}, pivot), angle, {0, 1, 0}), -pivot);
}

/// For each node, whether it is one of `nodes` or lies below one.
std::vector<bool> with_descendants(const Scene& scene, const std::vector<std::uint32_t>& nodes) {
    std::vector<bool> included(scene.nodes.size());
    for (const std::uint32_t node : nodes) included[node] = true;
    for (std::size_t index = 0; index < included.size(); ++index) {
        if (const auto& parent = scene.nodes[index].parent; parent && included[*parent]) included[index] = true;
    }
    return included;
}

} // namespace

Scene animation_envelope(const Scene& scene, const std::optional<std::string>& animation) {
    const double duration = animation_duration(scene, animation);
    const int steps = duration > 0 ? 48 : 0;
    std::vector<vec3> points;
    for (int step = 0; step <= steps; ++step) {
        const Bounds box = scene_bounds(pose_scene(scene, duration * step / std::max(steps, 1), animation));
        for (const vec3& corner : corners_of(box)) points.push_back(corner);
    }
    return scene_of_points(std::move(points), dvec3{0});
}

Scene turning_envelope(const Scene& scene, const dvec3& pivot) {
    constexpr int slices = 128, spokes = 72;
    const Bounds bounds = scene_bounds(scene);
    if (bounds.empty()) return {};
    const double bottom = bounds.low.y, thickness = (bounds.high.y - bottom) / slices;

    std::array<double, slices> radii{};
    for_each_hull(scene, [&](const PlacedHull& hull) {
        for (const vec3& point : hull.points) {
            const dvec3 at{hull.to_world * glm::dvec4{point, 1}};
            const double slice = thickness > 0 ? (at.y - bottom) / thickness : 0;
            double& radius = radii.at(static_cast<std::size_t>(slice > 0 ? std::min(slice, slices - 1.0) : 0));
            radius = std::max(radius, std::hypot(at.x - pivot.x, at.z - pivot.z));
        }
    });

    std::vector<vec3> rings;
    for (int level = 0; level <= slices; ++level) {
        const double radius = std::max(radii.at(std::max(level - 1, 0)), radii.at(std::min(level, slices - 1)));
        for (int spoke = 0; spoke < spokes; ++spoke) {
            const double angle = 2 * std::numbers::pi * spoke / spokes;
            rings.emplace_back(radius * std::cos(angle), level * thickness, radius * std::sin(angle));
        }
    }
    return scene_of_points(std::move(rings), {pivot.x, bottom, pivot.z});
}

void turn_table(Scene& scene, const dvec3& pivot, double angle) {
    const dmat4 turn = turn_about(pivot, -angle);
    // Into nodes of their own, since theirs may hold meshes or children.
    const std::vector<dmat4> to_world = world_transforms(scene);
    const std::vector<std::uint32_t> hidden_from = hidden_from_rays(scene);
    for (std::size_t index = 0; index < to_world.size(); ++index) {
        Node turned{.name = fmt::format("turntable {}", index), .transform = turn * to_world[index]};
        std::swap(turned.light, scene.nodes[index].light);
        if (turned.light) turned.instances = scene.nodes[index].instances;
        for (const RayKindInfo& kind : ray_kinds)
            turned.visibility.*kind.is_seen = (hidden_from[index] & kind.bit) == 0;
        if (scene.view == index) {
            turned.camera = scene.nodes[index].camera;
            scene.view = scene.nodes.size();
        }
        if (turned.light || turned.camera) scene.nodes.push_back(std::move(turned));
    }
    if (scene.sky) turn_sky(*scene.sky, -static_cast<float>(angle));
}

std::vector<std::uint32_t> find_nodes(const Scene& scene, const std::vector<std::string>& names) {
    const NodePaths paths{scene};
    std::vector<std::uint32_t> found;
    for (const std::string& name : names) {
        const std::size_t before = found.size();
        for (std::uint32_t index = 0; index < paths.size(); ++index) {
            if (name == paths[index] || name == scene.nodes[index].name) found.push_back(index);
        }
        if (found.size() == before)
            fail(ErrorKind::input, "there is no object \"{}\" to turn; `angara info` lists the objects", name);
    }
    return found;
}

Scene only_nodes(Scene scene, const std::vector<std::uint32_t>& nodes) {
    const std::vector<bool> included = with_descendants(scene, nodes);
    for (std::size_t index = 0; index < included.size(); ++index) {
        if (!included[index]) scene.nodes[index].mesh.reset();
    }
    return scene;
}

void turn_nodes(Scene& scene, const std::vector<std::uint32_t>& nodes, const dvec3& pivot, double angle) {
    const std::vector<bool> turns = with_descendants(scene, nodes);
    const std::vector<dmat4> to_world = node_transforms(scene);
    for (std::size_t index = 0; index < turns.size(); ++index) {
        Node& node = scene.nodes[index];
        if (!turns[index] || (node.parent && turns[*node.parent])) continue;
        node.moves = true;
        const dmat4 above = node.parent ? to_world[*node.parent] : dmat4{1};
        // Under a parent without extent there is nothing to see.
        if (glm::determinant(above) != 0)
            node.transform = glm::inverse(above) * turn_about(pivot, angle) * to_world[index];
    }
}

} // namespace angara::engine
