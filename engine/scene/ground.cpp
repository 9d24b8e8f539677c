#include "scene/ground.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include <glm/ext/matrix_transform.hpp>

#include "scene/shapes.h"
#include "scene/studio.h"

namespace angara::engine {
namespace {

using glm::dvec2;

/// In diagonals of the model: wide enough for a low sun's shadow, and clear of a flat underside.
constexpr float wide_ground = 50, gap = 1e-4f;

/// 0 where there is no model to lay a ground under.
float diagonal_of(const Bounds& bounds) {
    const float size = bounds.empty() ? 0 : glm::length(bounds.size());
    return std::isfinite(wide_ground * size) ? size : 0;
}

/// The convex patch of ground that holds a model's shadow, in X and Z from the middle of its box. It reaches farthest
/// beyond the parts that are lowest, whose shadow is darkest.
class ShadowPatch {
public:
    ShadowPatch(const Subject& subject, const Bounds& bounds) {
        const dvec3 size{bounds.size()}, centre{bounds.centre()};
        const double height = std::max(size.y, 0.01 * diagonal_of(bounds));
        fade_ = 0.33 * std::sqrt(height * std::clamp(std::max(size.x, size.z), 0.1 * height, height));
        fade_ = std::max(fade_, 0.05 * diagonal_of(bounds));
        for (int side = 0; side < sides; ++side) {
            const double angle = 2 * std::numbers::pi * side / sides;
            normals_.at(side) = {std::cos(angle), std::sin(angle)};
        }
        extents_ = find_maxima<sides>(subject, 0, [&](const dmat4& to_world) {
            return [&](const vec3& point) {
                const dvec3 at{to_world * glm::dvec4{point, 1}};
                const double reach = fade_ * std::max(1 - (at.y - bounds.low.y) / height, 0.2);
                const dvec2 under{at.x - centre.x, at.z - centre.z};
                std::array<double, sides> reaches{};
                for (int side = 0; side < sides; ++side) reaches[side] = glm::dot(under, normals_[side]) + reach;
                return reaches;
            };
        });
    }

    /// From 1 inside to 0 at the rim.
    float opacity(const dvec2& at) const {
        double depth = HUGE_VAL;
        for (int side = 0; side < sides; ++side)
            depth = std::min(depth, extents_.at(side) - glm::dot(at, normals_.at(side)));
        return static_cast<float>(glm::smoothstep(0.0, fade_, depth));
    }

    /// Of a rectangle around the middle that holds it.
    vec2 size() const {
        return 2.0 * dvec2{std::max(extents_[0], extents_[sides / 2]),
                           std::max(extents_[sides / 4], extents_[3 * sides / 4])};
    }

    /// Where the shadow has become too faint to see.
    std::vector<vec3> outline() const {
        std::vector<vec3> corners;
        for (int side = 0; side < sides; ++side) {
            const int next = (side + 1) % sides;
            const dvec2 corner = (dvec2{extents_.at(side), extents_.at(next)} - 0.1 * fade_) *
                                 glm::inverse(glm::dmat2{normals_.at(side), normals_.at(next)});
            corners.emplace_back(corner.x, 0, corner.y);
        }
        return corners;
    }

private:
    static constexpr int sides = 32;
    /// The width of the band in which it fades.
    double fade_ = 0;
    /// The direction of each side, and its distance from the middle.
    std::array<dvec2, sides> normals_{};
    std::array<double, sides> extents_{};
};

Geometry fading_ground(const ShadowPatch& patch) {
    constexpr int side = 65;
    std::vector<float> opacities;
    for (int z = 0; z < side; ++z) {
        for (int x = 0; x < side; ++x)
            opacities.push_back(patch.opacity(dvec2{patch.size()} * (dvec2{x, z} / (side - 1.0) - 0.5)));
    }
    return make_faded_plane(patch.size(), opacities);
}

} // namespace

bool add_shadow_ground(Scene& scene, const Subject& subject) {
    const Bounds bounds = bounds_of(subject);
    const float size = diagonal_of(bounds);
    if (size == 0) return false;
    const dvec3 centre{bounds.centre().x, bounds.low.y - gap * size, bounds.centre().z};
    if (scene.view && world_transform(scene, *scene.view)[3].y <= centre.y) return false;

    const bool fades = studio_of(scene.sky) == Studio::product;
    const std::string name = "shadow ground";
    Material material = matte_material(name, vec3{fades ? 0.95f : 0.5f});
    material.shadow_catcher = true;
    if (fades) material.alpha_mode = AlphaMode::blend;
    const MeshPart part{std::make_shared<const Geometry>(fades ? fading_ground({subject, bounds})
                                                               : make_plane(vec2{wide_ground * size})),
                        static_cast<std::uint32_t>(scene.materials.size())};
    scene.nodes.push_back({.name = name,
                           .transform = glm::translate(dmat4{1}, centre),
                           .mesh = static_cast<std::uint32_t>(scene.meshes.size())});
    scene.meshes.push_back({name, {part}});
    scene.materials.push_back(std::move(material));
    return true;
}

Scene with_room_for_shadow(const Subject& subject) {
    Scene room = subject.scene;
    const Bounds bounds = bounds_of(subject);
    if (diagonal_of(bounds) == 0) return room;
    const Scene shadow =
        scene_of_points(ShadowPatch{subject, bounds}.outline(), {bounds.centre().x, bounds.low.y, bounds.centre().z});
    room.nodes.push_back(shadow.nodes.front());
    room.nodes.back().mesh = room.meshes.size();
    room.meshes.push_back(shadow.meshes.front());
    return room;
}

} // namespace angara::engine
