#include "controller/light/emitters.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include <glm/matrix.hpp>
#include <glm/trigonometric.hpp>

#include "scene/ies_profile.h"
#include "scene/lamp_emission.h"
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
/// Half of a spread, in radians. Floats cannot tell the directions within a narrower one apart.
constexpr double least_half_spread = 1e-3;
/// The tree takes a panel for a beam up to the second half spread. Near by, a beam's light does not grow as it narrows,
/// so the tree widens it to the first.
constexpr float narrowest_panel_beam = 0.15f, widest_panel_beam = 0.8f;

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
    if (radius > least_radius) make_ball(lamp, xyz(lamp.emission) / (pi * radius * radius), radius);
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

/// The radiance along the axis, over that of a panel of the same power without a spread.
double spread_gain(double half_spread) { return std::tan(half_spread) / (std::tan(half_spread) - half_spread); }

void narrow_panel(gpu::Lamp& lamp, double spread) {
    if (spread >= 180) return;
    const double half_spread = std::max(0.5 * glm::radians(spread), least_half_spread);
    lamp.spread_tangent = static_cast<float>(std::tan(half_spread));
    lamp.emission = pack(dvec3{xyz(lamp.emission)} * spread_gain(half_spread), lamp.emission.w);
}

/// A profile turns and is mirrored with its node, but takes no scale or shear.
bool orient_profile(gpu::Lamp& lamp, const dmat4& transform) {
    const dvec3 z = -dvec3{xyz(lamp.axis)}, y = glm::normalize(glm::cross(z, dvec3{transform[0]}));
    if (!std::isfinite(y.x + y.y + y.z)) return false;
    lamp.half_x = pack(glm::cross(y, z));
    lamp.half_y = pack(glm::dot(y, dvec3{transform[1]}) < 0 ? -y : y);
    return true;
}

Cluster bound_panel(const gpu::Lamp& lamp) {
    const vec3 centre = xyz(lamp.position), x = xyz(lamp.half_x), y = xyz(lamp.half_y);
    const vec3 reach = glm::abs(x) + glm::abs(y);
    Cluster cluster{{centre - reach, centre + reach}};
    cluster.flags = CLUSTER_LAMP | CLUSTER_SHAPES;
    cluster.axis = xyz(lamp.axis);
    double area = glm::length(glm::cross(dvec3{x}, dvec3{y})) * (lamp.shape == LAMP_DISC ? pi : 4);
    if (const float half_spread = std::atan(lamp.spread_tangent); half_spread > 0 && half_spread < widest_panel_beam) {
        cluster.spread = std::max(half_spread + spot_margin, narrowest_panel_beam);
        cluster.flags |= CLUSTER_BEAM;
        area *= spread_gain(cluster.spread) / spread_gain(half_spread);
    }
    cluster.intensity = tree_intensity(xyz(lamp.emission), area);
    return cluster;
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

float tree_intensity(const vec3& emission, double area) {
    const double intensity = grey(emission) * area;
    return intensity > 0 && std::isfinite(intensity) ? static_cast<float>(std::clamp(intensity, 1e-18, 1e24)) : 0;
}

vec3 light_axis(const dmat4& transform) {
    const dvec3 axis = -dvec3{transform[2]};
    const double length = glm::length(axis);
    return length > 0 && std::isfinite(length) ? vec3{axis / length} : vec3{0};
}

gpu::SunLight make_sun(const vec3& direction, const vec3& irradiance, float angle, std::uint32_t hidden_from,
                       std::uint32_t group) {
    gpu::SunLight sun{pack(direction), pack(irradiance, grey(irradiance)), 0, group, hidden_from, NO_INDEX};
    if (angle < least_sun_angle) return sun;
    const float radius = 0.5f * std::min(angle, pi), half_sine = std::sin(0.5f * radius);
    sun.sin_radius = std::sin(radius);
    sun.direction.w = 2 * half_sine * half_sine;
    sun.emission = pack(irradiance / (pi * sun.sin_radius * sun.sin_radius), sun.emission.w);
    return sun;
}

std::uint32_t hidden_from(const Light& light) {
    return (light.visible ? 0 : RAY_CAMERA) | (light.casts_shadows ? 0 : RAY_SHADOW) |
           (light.visible_to_diffuse ? 0 : RAY_DIFFUSE) | (light.visible_to_glossy ? 0 : RAY_GLOSSY) |
           (light.visible_to_transmission ? 0 : RAY_TRANSMISSION);
}

std::optional<gpu::Lamp> make_lamp(const PlacedLight& placed) {
    const Light& light = placed.light;
    const vec3 axis = light_axis(placed.transform);
    if (light.type == LightType::spot && axis == vec3{0}) return std::nullopt;
    gpu::Lamp lamp{pack(vec3{placed.transform[3]}),
                   pack(axis),
                   pack(peak_emission(light), 1),
                   LAMP_POINT,
                   placed.group,
                   hidden_from(light)};
    lamp.profile = lamp.image = NO_INDEX;
    lamp.track = placed.track.offset;
    const float radius = radius_of(light);
    switch (light.type) {
    case LightType::sphere: {
        const auto scale = static_cast<float>(std::cbrt(std::abs(glm::determinant(glm::dmat3{placed.transform}))));
        if (!(radius * scale > least_radius)) return std::nullopt;
        make_ball(lamp, xyz(lamp.emission), radius * scale);
        break;
    }
    case LightType::rectangle:
        if (!make_panel(lamp, LAMP_RECTANGLE, 0.5f * to_engine(light.size), placed.transform)) return std::nullopt;
        break;
    case LightType::disc:
        if (!make_panel(lamp, LAMP_DISC, vec2{radius}, placed.transform)) return std::nullopt;
        break;
    case LightType::point:
    case LightType::spot:
    case LightType::sun: make_point(lamp, light); break;
    }
    if (is_panel(light.type)) narrow_panel(lamp, light.spread);
    if (used_profile(light) != nullptr && !orient_profile(lamp, placed.transform)) return std::nullopt;
    if (light.soft_falloff && light.type != LightType::sphere) lamp.half_x.w = 1;
    return lamp;
}

Cluster bound_lamp(const Light& light, const gpu::Lamp& lamp) {
    if (is_panel(light.type)) return bound_panel(lamp);
    const vec3 centre = xyz(lamp.position);
    const float radius = lamp.position.w;
    Cluster cluster{{centre - radius, centre + radius}};
    cluster.flags = CLUSTER_LAMP | (lamp.shape == LAMP_POINT ? 0 : CLUSTER_SHAPES);

    // Every direction in which a point or a sphere shines counts as one of its normals.
    cluster.intensity = tree_intensity(xyz(lamp.emission), lamp.shape == LAMP_POINT ? 1 : pi * radius * radius);
    cluster.height = radius;
    cluster.spread = pi;
    if (lamp.axis.w > 0) {
        cluster.axis = xyz(lamp.axis);
        cluster.spread = std::min(std::acos(std::clamp(-lamp.emission.w / lamp.axis.w, -1.0f, 1.0f)) + spot_margin, pi);
        cluster.flags |= CLUSTER_BEAM;
    }
    if (const IesProfile* profile = used_profile(light);
        profile != nullptr && profile->beam_angle + spot_margin < cluster.spread) {
        cluster.axis = xyz(lamp.axis);
        cluster.spread = profile->beam_angle + spot_margin;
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
    Cluster cluster = bound_lamp(placed.light, lamp);
    for (const dmat4& key : placed.track.keys) {
        std::optional<gpu::Lamp> moved = make_lamp({placed.light, key * placed.transform});
        if (!moved) continue;
        // Kernels keep a sphere's radius.
        moved->position.w = lamp.position.w;
        sweep(cluster, bound_lamp(placed.light, *moved));
    }
    // No ray finds a spot that the tree overlooks, and between keys it may point out of their cone.
    if ((placed.is_bent || !placed.track.keys.empty()) && (cluster.flags & CLUSTER_BEAM) != 0) {
        // A panel's beam is much brighter than the rest of its light. Both are misjudged by the same factor.
        if (is_panel(placed.light.type) && placed.track.keys.empty())
            cluster.intensity /= static_cast<float>(std::sqrt(spread_gain(cluster.spread)));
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
