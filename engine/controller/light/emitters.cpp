#include "controller/light/emitters.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include <glm/matrix.hpp>

#include "shared/ray_kind.h"

namespace angara::engine {
namespace {

constexpr float pi = std::numbers::pi_v<float>;
/// Floats cannot tell the directions within a narrower sun apart.
constexpr float least_sun_angle = 2e-4f;
/// A smaller radius makes a radiance that overflows.
constexpr float least_radius = 1e-9f;
/// Radians, so that rounding never puts the edge of a spot outside its bounds.
constexpr float spot_margin = 2e-3f;

/// Within a range whose sums and quotients stay finite and positive; 0 for no light, and for NaN.
float tree_intensity(const vec3& emission, double area) {
    const double intensity = grey(emission) * area;
    return intensity > 0 && std::isfinite(intensity) ? static_cast<float>(std::clamp(intensity, 1e-18, 1e24)) : 0;
}

void make_ball(gpu::Lamp& lamp, const vec3& radiance, float radius) {
    lamp.shape = LAMP_SPHERE;
    lamp.position.w = radius;
    lamp.emission = pack(radiance, lamp.emission.w);
}

void make_point(gpu::Lamp& lamp, const Light& light) {
    if (light.type == LightType::spot) {
        const float inner = std::cos(to_radians(light.inner_angle)), outer = std::cos(to_radians(light.outer_angle));
        lamp.axis.w = 1 / std::max(inner - outer, 0.001f);
        lamp.emission.w = -outer * lamp.axis.w;
    }
    const float radius = radius_of(light);
    if (radius > least_radius) make_ball(lamp, emission_of(light) / (pi * radius * radius), radius);
}

bool make_panel(gpu::Lamp& lamp, std::uint32_t shape, const vec2& half_size, const dmat4& transform) {
    const dvec3 x = dvec3{transform[0]} * double{half_size.x}, y = dvec3{transform[1]} * double{half_size.y};
    const dvec3 normal = glm::cross(x, y);
    if (!(glm::length(normal) > least_radius * least_radius)) return false;
    // A mirror turns the normal round, but not the side that shines.
    const bool is_mirrored = glm::dot(normal, dvec3{transform[2]}) < 0;
    lamp.shape = shape;
    lamp.axis = pack(glm::normalize(is_mirrored ? normal : -normal));
    lamp.half_x = pack(x);
    lamp.half_y = pack(y);
    return true;
}

/// Makes a light's cluster hold at another time too.
void sweep(Cluster& cluster, const Cluster& later) {
    if (cluster.intensity == 0 || later.intensity == 0) return;
    const Cluster earlier = cluster;
    cluster = merge(earlier, later);
    cluster.intensity = earlier.intensity;
    cluster.flags = earlier.flags;
}

} // namespace

vec3 light_axis(const dmat4& transform) {
    const dvec3 axis = -dvec3{transform[2]};
    const double length = glm::length(axis);
    return length > 0 && std::isfinite(length) ? vec3{axis / length} : vec3{0};
}

gpu::SunLight make_sun(const vec3& direction, const vec3& irradiance, float angle, bool visible, std::uint32_t group) {
    gpu::SunLight sun{pack(direction), pack(irradiance, grey(irradiance)), 0,
                      group,           visible ? 0 : RAY_CAMERA,           NO_INDEX};
    if (angle < least_sun_angle) return sun;
    const float radius = 0.5f * std::min(angle, pi), half_sine = std::sin(0.5f * radius);
    sun.sin_radius = std::sin(radius);
    sun.direction.w = 2 * half_sine * half_sine;
    sun.emission = pack(irradiance / (pi * sun.sin_radius * sun.sin_radius), sun.emission.w);
    return sun;
}

std::optional<gpu::Lamp> make_lamp(const PlacedLight& placed) {
    const Light& light = placed.light;
    const vec3 axis = light_axis(placed.transform);
    if (light.type == LightType::spot && axis == vec3{0}) return std::nullopt;
    gpu::Lamp lamp{pack(vec3{placed.transform[3]}), pack(axis), pack(emission_of(light), 1), LAMP_POINT, placed.group,
                   light.visible ? 0 : RAY_CAMERA};
    lamp.profile = lamp.image = NO_INDEX;
    lamp.track = placed.track.offset;
    const float radius = radius_of(light);
    if (light.type == LightType::sphere) {
        const auto scale = static_cast<float>(std::cbrt(std::abs(glm::determinant(glm::dmat3{placed.transform}))));
        if (!(radius * scale > least_radius)) return std::nullopt;
        make_ball(lamp, emission_of(light), radius * scale);
    } else if (light.type == LightType::rectangle) {
        if (!make_panel(lamp, LAMP_RECTANGLE, 0.5f * to_engine(light.size), placed.transform)) return std::nullopt;
    } else if (light.type == LightType::disc) {
        if (!make_panel(lamp, LAMP_DISC, vec2{radius}, placed.transform)) return std::nullopt;
    } else {
        make_point(lamp, light);
    }
    return lamp;
}

Cluster bound_lamp(const gpu::Lamp& lamp) {
    const vec3 centre = xyz(lamp.position), x = xyz(lamp.half_x), y = xyz(lamp.half_y);
    const float radius = lamp.position.w;
    const vec3 reach = glm::abs(x) + glm::abs(y) + radius;
    Cluster cluster{{centre - reach, centre + reach}};
    cluster.flags = CLUSTER_LAMP | (lamp.shape == LAMP_POINT ? 0 : CLUSTER_SHAPES);
    if (lamp.shape == LAMP_RECTANGLE || lamp.shape == LAMP_DISC) {
        const double quarter = glm::length(glm::cross(dvec3{x}, dvec3{y}));
        cluster.intensity = tree_intensity(xyz(lamp.emission), quarter * (lamp.shape == LAMP_DISC ? pi : 4));
        cluster.axis = xyz(lamp.axis);
        return cluster;
    }

    // Every direction in which a point or a sphere shines counts as one of its normals.
    cluster.intensity = tree_intensity(xyz(lamp.emission), lamp.shape == LAMP_POINT ? 1 : pi * radius * radius);
    cluster.height = radius;
    cluster.spread = pi;
    if (lamp.axis.w > 0) {
        cluster.axis = xyz(lamp.axis);
        cluster.spread = std::min(std::acos(std::clamp(-lamp.emission.w / lamp.axis.w, -1.0f, 1.0f)) + spot_margin, pi);
        cluster.flags |= CLUSTER_BEAM;
    }
    return cluster;
}

Cluster bound_triangle(const EmissiveTriangle& triangle) {
    const dvec3 corner = triangle.vertices[0];
    const dvec3 normal = glm::cross(dvec3{triangle.vertices[1]} - corner, dvec3{triangle.vertices[2]} - corner);
    const double length = glm::length(normal);
    Cluster cluster;
    cluster.intensity = tree_intensity(triangle.radiance, 0.5 * length);
    if (cluster.intensity == 0) return cluster;

    for (const vec3& vertex : triangle.vertices) cluster.bounds.grow(vertex);
    cluster.axis = normal / length;
    cluster.height = static_cast<float>(glm::dot(normal, dvec3{cluster.bounds.centre()} - corner) / length);
    cluster.flags = CLUSTER_TRIANGLE;
    if (triangle.double_sided) {
        cluster.height = std::abs(cluster.height);
        cluster.flags |= CLUSTER_DOUBLE_SIDED;
    }
    return cluster;
}

Cluster bound_sweep(const PlacedLight& placed, const gpu::Lamp& lamp) {
    Cluster cluster = bound_lamp(lamp);
    for (const dmat4& key : placed.track.keys) {
        std::optional<gpu::Lamp> moved = make_lamp({placed.light, key * placed.transform});
        if (!moved) continue;
        // Kernels keep a sphere's radius.
        moved->position.w = lamp.position.w;
        sweep(cluster, bound_lamp(*moved));
    }
    // No ray finds a spot that the tree overlooks, and between keys it may point out of their cone.
    if ((placed.is_bent || !placed.track.keys.empty()) && (cluster.flags & CLUSTER_BEAM) != 0) {
        cluster.flags &= ~CLUSTER_BEAM;
        cluster.spread = pi;
    }
    return cluster;
}

Cluster bound_sweep(const EmissiveTriangle& triangle) {
    Cluster cluster = bound_triangle(triangle);
    if (triangle.track == nullptr) return cluster;
    for (const dmat4& key : triangle.track->keys) {
        EmissiveTriangle moved = triangle;
        for (vec3& vertex : moved.vertices) vertex = transform_point(key, vertex);
        sweep(cluster, bound_triangle(moved));
    }
    return cluster;
}

} // namespace angara::engine
