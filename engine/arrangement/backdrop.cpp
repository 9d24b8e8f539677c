#include "arrangement/backdrop.h"

#include "base/error.h"
#include "controller/boxes.h"
#include "scene/conversions.h"
#include "scene/editing.h"
#include "scene/lens.h"

namespace angara::engine::arrangement {
namespace {

/// The cosine of 5 degrees, at which the most precarious stable pose would tip over.
constexpr double least_level = 0.9962;

dvec3 upward_normal(const Corners& triangle) {
    const dvec3 normal = glm::normalize(area_vector(triangle));
    return normal.y < 0 ? -normal : normal;
}

/// Adds the triangles of the nodes that are in the rising list, or of those that are not.
void add_triangles(Scene scene, const std::vector<std::uint32_t>& nodes, bool listed, std::vector<Corners>& triangles) {
    for (std::uint32_t i = 0; i < scene.nodes.size(); ++i) {
        if (std::ranges::binary_search(nodes, i) != listed) scene.nodes[i].mesh.reset();
    }
    for_each_triangle(placed_parts(scene), [&](const Corners& corners) { triangles.push_back(corners); });
}

} // namespace

Backdrop::Backdrop(Scene scene, std::optional<std::uint32_t> surface, const std::optional<Box>& region, bool floating)
    : scene_(std::move(scene)) {
    check_triangle_count(placed_parts(scene_));
    const std::vector<std::uint32_t> named = surface ? subtree(scene_, *surface) : std::vector<std::uint32_t>{};
    std::vector<Corners> triangles;
    add_triangles(scene_, named, surface.has_value(), triangles);
    // Triangles that face down count only in a surface that is wound the wrong way.
    for (const double side : {1.0, -1.0}) {
        for (std::uint32_t i = 0; i < triangles.size(); ++i) {
            const dvec3 area = area_vector(triangles[i]);
            Bounds box;
            for (const dvec3& corner : triangles[i]) box.grow(vec3{corner});
            if (!(side * area.y > least_level * glm::length(area))) continue;
            if (region && !overlap(leaf_box(box), to_engine(*region))) continue;
            surface_.push_back(i);
            areas_.push_back(surface_area() + glm::length(area));
        }
        if (!surface_.empty()) break;
    }
    if (surface_.empty() && !(floating && region)) {
        fail(ErrorKind::input, "{} has no level triangle{} for objects to rest on; is its +Y up?",
             surface ? "the surface" : "it", region ? " within the region" : "");
    }
    if (surface) add_triangles(scene_, named, false, triangles);
    obstacles_ = Obstacles{std::move(triangles)};
    if (!surface && !region && scene_.view) find_points_in_view(*scene_.view);
}

void Backdrop::find_points_in_view(std::uint32_t view) {
    constexpr int side = 100;
    const Camera& camera = scene_.cameras[scene_.nodes[view].camera.value()];
    if (camera.projection != Projection::perspective) return;
    const dmat4 to_world = world_transform(scene_, view);
    const dvec3 eye{to_world[3]}, right = glm::normalize(dvec3{to_world[0]}), up = glm::normalize(dvec3{to_world[1]});
    const double aspect = camera.aspect.value_or(1.5f);
    const double height = 2 * std::tan(glm::radians(resolve_lens(camera, aspect).fov) / 2), width = height * aspect;
    for (int i = 0; i < side * side; ++i) {
        const glm::dvec2 place = (glm::dvec2{glm::ivec2{i % side, i / side}} + 0.5) / double{side} - 0.5;
        const dvec3 direction =
            glm::normalize(place.x * width * right + place.y * height * up - glm::normalize(dvec3{to_world[2]}));
        if (!(direction.y < 0)) continue;
        if (const std::optional<Obstacles::Hit> hit = hit_surface(eye, direction, max_coordinate))
            points_in_view_.push_back(eye + hit->distance * direction);
    }
}

std::optional<Obstacles::Hit> Backdrop::hit_surface(const dvec3& origin, const dvec3& direction, double reach) const {
    const std::optional<Obstacles::Hit> hit = obstacles_.cast(origin, direction, reach);
    return hit && std::ranges::binary_search(surface_, hit->triangle) ? hit : std::nullopt;
}

dvec3 Backdrop::random_point(Rng& rng) const {
    if (!points_in_view_.empty()) return points_in_view_[rng.below(points_in_view_.size())];
    const auto place = std::ranges::lower_bound(areas_, rng.uniform(0, surface_area())) - areas_.begin();
    const Corners& triangle = obstacles_.triangles()[surface_.at(place)];
    const double outwards = std::sqrt(rng.uniform()), across = rng.uniform();
    return glm::mix(triangle[0], glm::mix(triangle[1], triangle[2], across), outwards);
}

std::optional<Backdrop::Spot> Backdrop::spot_below(const dvec3& point, double reach) const {
    const std::optional<Obstacles::Hit> hit = hit_surface(point, -up_axis, reach);
    if (!hit) return std::nullopt;
    return Spot{point - hit->distance * up_axis, upward_normal(obstacles_.triangles()[hit->triangle])};
}

} // namespace angara::engine::arrangement
