// A survey with a few thousand rays. Each view is a grid of them, and each point that a ray meets is sorted by what a
// white matte surface would show there, so that a black model in good light counts as lit.
#include "scene/own_light.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <numbers>

#include "scene/lens.h"
#include "scene/light_samples.h"
#include "scene/pose.h"
#include "scene/ray_caster.h"
#include "scene/staging.h"
#include "scene/visibility.h"
#include "scene/volume_material.h"
#include "shared/ray_kind.h"

namespace angara::engine {
namespace {

using glm::dmat3;
using glm::dvec2;
using std::numbers::pi;

/// When a view counts as lit.
struct Standard {
    /// The least radiance of a point that is lit or glows. The default tone mapping shows 0.05 as 33 of 255.
    double radiance;
    /// The least share of the points that are lit.
    double lit_share;
    bool counts_bounce;
    /// Whether that is a share of the whole view, and not only of what it shows of the scene.
    bool is_of_frame = false;
};

/// Someone has composed a camera's view, and may have meant it to be dim, or dark but for a pool of light.
constexpr std::array composed{Standard{0.02, 1.0 / 2, true}, Standard{0.05, 1.0 / 4, true},
                              Standard{0.05, 1.0 / 30, true, true}};
constexpr Standard from_outside{0.05, 1.0 / 6, false};
constexpr Standard from_within{0.05, 1.0 / 6, true};

/// The share of a surface that must glow for it to need no other light.
constexpr double mostly = 0.6;

struct Ray {
    dvec3 origin, direction;
};

/// The ray for a point of the picture, whose coordinates run from -1 to 1.
using View = std::function<Ray(const dvec2&)>;

/// Counts of a view's rays.
struct Sight {
    int rays = 0, hits = 0, fronts = 0, glowing = 0, lit = 0;
    /// The backs of surfaces that are not double-sided, which cannot glow.
    int backs = 0;
    /// Mirrors and glass, of which a lamp without a size shows only a glint.
    int polished = 0;

    bool is_lit(const Standard& standard) const {
        return hits > 0 && lit >= standard.lit_share * (standard.is_of_frame ? rays : hits);
    }
    bool meets(const Standard& standard) const { return glowing > mostly * hits || is_lit(standard); }
};

/// The n-th of `count` directions on a Fibonacci spiral around +Z, whose heights fall evenly from 1 to `lowest`.
dvec3 on_spiral(int n, int count, double lowest) {
    const double height = glm::mix(1.0, lowest, (n + 0.5) / count), angle = 2 * pi * n / std::numbers::phi;
    return {std::sqrt(1 - height * height) * dvec2{std::cos(angle), std::sin(angle)}, height};
}

/// Even in solid angle.
dvec3 any_direction(const dvec2& at) {
    const double across = std::sqrt(1 - at.y * at.y);
    return {across * std::sin(pi * at.x), at.y, across * std::cos(pi * at.x)};
}

View view_of(const Camera& lens, const dmat4& to_world) {
    const dmat3 axes{glm::normalize(dvec3{to_world[0]}), glm::normalize(dvec3{to_world[1]}),
                     glm::normalize(dvec3{to_world[2]})};
    const double aspect = lens.aspect.value_or(16.0f / 9);
    return [camera = resolve_lens(lens, aspect), aspect, axes, eye = dvec3{to_world[3]}](const dvec2& at) -> Ray {
        const dvec2 on_film = at * dvec2{aspect, 1} + 2.0 * dvec2{to_engine(camera.shift)};
        const double near = camera.near_clip;
        if (is_panorama(camera.projection)) return {eye + near * any_direction(at), any_direction(at)};
        if (camera.projection == Projection::orthographic)
            return {eye + axes * dvec3{0.5 * camera.height * on_film, -near}, -axes[2]};
        const dvec3 ahead = axes * dvec3{std::tan(0.5 * to_radians(camera.fov)) * on_film, -1};
        return {eye + near * ahead, glm::normalize(ahead)};
    };
}

bool is_there(const SurfacePoint& point) {
    return point.part->material->alpha_mode == AlphaMode::opaque || point.value(Input::opacity, 1) >= 0.5f;
}

bool is_seen(const SurfacePoint& point) { return (point.part->hidden_from & RAY_CAMERA) == 0 && is_there(point); }

bool is_metal(const SurfacePoint& point) { return point.value(Input::metallic, 0) > 0.5f; }
bool is_glass(const SurfacePoint& point) { return point.value(Input::transmission, 0) > 0.5f && !is_metal(point); }

bool is_polished(const SurfacePoint& point) {
    return (is_glass(point) || is_metal(point)) && point.value(Input::roughness, 1) < 0.3f;
}

bool casts_shadow(const SurfacePoint& point) {
    return (point.part->hidden_from & RAY_SHADOW) == 0 && is_there(point) && !is_glass(point) &&
           point.value(Input::diffuse_transmission, 0) < 0.25f;
}

bool hides_what_is_behind(const SurfacePoint& point) {
    return is_seen(point) && (!is_glass(point) || emission_at(point) > 0);
}

bool has_lamp_with_size(const Scene& scene) {
    return std::ranges::any_of(scene.lights, [](const Light& lamp) {
        return lamp.type == LightType::rectangle || radius_of(lamp) > 0 || to_radians(lamp.angle) > 0;
    });
}

class Survey {
public:
    Survey(const Scene& scene, const Bounds& bounds, double gain)
        : scene_(scene), bounds_(bounds), gain_(gain), parts_(placed_parts(scene)), caster_(parts_, bounds),
          lights_(sample_lights(scene, parts_)) {}

    bool is_lit_in_a_camera() const {
        constexpr int most_cameras = 16;
        const std::vector<dmat4> to_world = world_transforms(scene_);
        int cameras = 0;
        for (std::size_t index = 0; index < scene_.nodes.size(); ++index) {
            const std::optional<std::uint32_t>& camera = scene_.nodes[index].camera;
            if (!camera || (++cameras > most_cameras && scene_.view != index)) continue;
            const View view = view_of(scene_.cameras[*camera], to_world[index]);
            for (const Standard& standard : composed) {
                if (look(view, standard).meets(standard)) return true;
            }
        }
        return false;
    }

    /// Whether most of it glows, or one side is lit. Also where nothing can be seen of it.
    bool is_lit_from_outside() const {
        constexpr int sides = 32;
        std::vector<std::pair<Sight, double>> seen;
        double widest = 0, glowing = 0, surface = 0;
        for (int side = 0; side < sides; ++side) {
            const auto [sight, extent] = look_from(on_spiral(side, sides, -1));
            seen.emplace_back(sight, sight.hits * extent.x * extent.y);
            glowing += sight.glowing * extent.x * extent.y;
            surface += (sight.hits - sight.backs) * extent.x * extent.y;
            widest = std::max(widest, seen.back().second);
        }
        if (widest == 0 || glowing > mostly * surface) return true;
        if (!scene_.view) {
            // Light on its back alone would leave the picture black.
            const Sight framed = look_from(direction_of(three_quarters)).first;
            if (30 * (framed.lit + framed.glowing) < framed.hits) return false;
        }
        const bool shows_in_mirrors = has_lamp_with_size(scene_);
        return std::ranges::any_of(seen, [&](const auto& side) {
            const auto& [sight, area] = side;
            // Seen edge-on, a small part can hide the rest.
            if (area < 0.7 * widest) return false;
            return sight.is_lit(from_outside) && (shows_in_mirrors || 2 * sight.polished < sight.hits);
        });
    }

    /// A room's walls face its middle; from within a solid model one sees the backs of its faces.
    bool is_a_lit_room() const {
        const View view = [&](const dvec2& at) -> Ray { return {bounds_.centre(), any_direction(at)}; };
        const Sight sight = look(view, from_within);
        return 4 * sight.fronts > 3 * sight.rays && sight.meets(from_within);
    }

private:
    /// With parallel rays. Also gives half the size of what they span.
    std::pair<Sight, dvec3> look_from(const dvec3& side) const {
        const dmat3 axes = level_axes(side);
        const dvec3 half = 0.5 * (dvec3{bounds_.high} - dvec3{bounds_.low});
        const dvec3 extent = half * dmat3{glm::abs(axes[0]), glm::abs(axes[1]), glm::abs(axes[2])};
        const View view = [&](const dvec2& at) -> Ray {
            return {dvec3{bounds_.centre()} + axes * (extent * dvec3{at, 2}), -axes[2]};
        };
        return {look(view, from_outside), extent};
    }

    Sight look(const View& view, const Standard& standard) const {
        constexpr int rays = 400;
        Sight sight{rays};
        for (int n = 0; n < rays; ++n) {
            // A Fibonacci lattice, which falls in step with no row of things.
            const Ray ray = view(2.0 * dvec2{glm::fract((n + 0.5) / std::numbers::phi), (n + 0.5) / rays} - 1.0);
            std::optional<SurfacePoint> point = caster_.cast(ray.origin, ray.direction, HUGE_VAL, hides_what_is_behind);
            if (!point) point = caster_.cast(ray.origin, ray.direction, HUGE_VAL, is_seen);
            if (point) count(*point, ray.direction, standard, sight);
        }
        return sight;
    }

    void count(const SurfacePoint& point, const dvec3& direction, const Standard& standard, Sight& sight) const {
        const Material& material = *point.part->material;
        const dvec3 normal = facing(point, direction), position = point.position();
        const bool is_front = glm::dot(point.normal(), direction) < 0;
        const double least = standard.radiance / gain_;
        const float glow = material.unlit                      ? point.value(Input::base_color, 1)
                           : is_front || material.double_sided ? emission_at(point)
                                                               : 0;
        ++sight.hits;
        if (is_front) ++sight.fronts;
        if (!is_front && !material.double_sided && !material.unlit) ++sight.backs;
        if (glow >= least) {
            ++sight.glowing;
            return;
        }
        if (is_polished(point)) ++sight.polished;
        double radiance = direct(position, normal);
        if (point.value(Input::diffuse_transmission, 0) > 0 || is_glass(point)) radiance += direct(position, -normal);
        if (radiance < least && standard.counts_bounce) radiance += bounced(position, normal);
        if (radiance >= least) ++sight.lit;
    }

    static dvec3 facing(const SurfacePoint& point, const dvec3& direction) {
        const dvec3 normal = point.normal();
        return glm::dot(normal, direction) < 0 ? normal : -normal;
    }

    /// The radiance of white in the light that comes straight from lamps and emitters.
    double direct(const dvec3& position, const dvec3& normal) const {
        constexpr int shadow_rays = 8;
        std::vector<double> weights(lights_.size());
        std::ranges::transform(lights_, weights.begin(),
                               [&](const LightSample& light) { return light.irradiance(position, normal); });
        int arrived = 0;
        const double step = choose_evenly(weights, shadow_rays, [&](std::size_t index, int times) {
            const LightSample& light = lights_[index];
            if (!caster_.cast(position, light.direction_from(position), light.distance_from(position), casts_shadow))
                arrived += times;
        });
        return arrived * step / pi;
    }

    /// The same for light that has bounced once, which is all that most of a room gets from an uplight or the sun.
    double bounced(const dvec3& position, const dvec3& normal) const {
        constexpr int rays = 16;
        const dmat3 axes = level_axes(normal);
        double sum = 0;
        for (int n = 0; n < rays; ++n) {
            const dvec3 direction = axes * glm::normalize(on_spiral(n, rays, -1) + dvec3{0, 0, 1});
            if (const std::optional<SurfacePoint> point = caster_.cast(position, direction, HUGE_VAL, casts_shadow))
                sum += point->value(Input::base_color, 0.5f) * direct(point->position(), facing(*point, direction));
        }
        return sum / rays;
    }

    const Scene& scene_;
    const Bounds bounds_;
    const double gain_;
    const std::vector<PlacedPart> parts_;
    const RayCaster caster_;
    const std::vector<LightSample> lights_;
};

bool has_glowing_volume(const Scene& scene) {
    const auto is_glowing = [&](const MeshPart& part) {
        return part.geometry->volume &&
               glows(volume_material_of(part.material ? scene.materials[*part.material] : scene.default_material));
    };
    return std::ranges::any_of(scene.nodes, [&](const Node& node) {
        return node.mesh && std::ranges::any_of(scene.meshes[*node.mesh].parts, is_glowing);
    });
}

bool is_lit_as_it_stands(const Scene& scene, double gain) {
    const Bounds bounds = scene_bounds(scene);
    if (bounds.empty() || bounds.low == bounds.high) return true;
    const Survey survey{scene, bounds, gain};
    return survey.is_lit_in_a_camera() || survey.is_lit_from_outside() || survey.is_a_lit_room();
}

} // namespace

bool has_light(const Scene& scene) {
    if (const std::optional<Scene> rest = without_hidden(scene)) return has_light(*rest);
    if (scene.sky || has_glowing_volume(scene)) return true;
    // The last stands for the default material.
    std::vector<bool> used(scene.materials.size() + 1);
    for (const Node& node : scene.nodes) {
        if (node.light) return true;
        if (!node.mesh) continue;
        for (const MeshPart& part : scene.meshes[*node.mesh].parts) {
            used[part.material.value_or(scene.materials.size())] = true;
        }
    }
    for (std::size_t index = 0; index < scene.materials.size(); ++index) {
        if (used[index] && emits(scene.materials[index])) return true;
    }
    return used.back() && emits(scene.default_material);
}

bool lights_itself(const Scene& scene, float exposure) {
    if (const std::optional<Scene> rest = without_hidden(scene)) return lights_itself(*rest, exposure);
    if (!has_light(scene)) return false;
    // Fog shows a beam that lights no surface.
    if (scene.sky || scene.fog || has_glowing_volume(scene)) return true;
    const double gain = std::exp2(std::max(exposure, 0.0f));
    std::optional<Scene> shown;
    if (std::ranges::any_of(scene.nodes, &Node::switched_off)) remove_switched_off(shown.emplace(scene));
    if (is_lit_as_it_stands(shown ? *shown : scene, gain)) return true;

    const double duration = animation_duration(scene);
    constexpr int steps = 3;
    for (int step = 0; duration > 0 && step <= steps; ++step) {
        if (is_lit_as_it_stands(pose_scene(scene, duration * step / steps), gain)) return true;
    }
    return false;
}

} // namespace angara::engine
