// Scenes in motion, and their pictures.
#pragma once

#include <functional>
#include <numbers>

#include <glm/ext/matrix_transform.hpp>

#include "controller/scene_controller.h"
#include "render/renderer.h"
#include "scene/motion.h"
#include "scene/shapes.h"
#include "support/scene_builder.h"
#include "support/test_device.h"

namespace angara::test {

inline constexpr double pi = std::numbers::pi;

/// Changes a scene to what it is at a time in frames.
using Play = std::function<void(engine::Scene&, double)>;

inline engine::Scene at_time(engine::Scene scene, const Play& play, double time) {
    play(scene, time);
    return scene;
}

/// At time 0.
inline engine::Scene in_motion(const engine::Scene& scene, const Play& play, double shutter, bool vectors = false) {
    engine::Scene now = at_time(scene, play, 0);
    add_motion(
        now, [&](double time) { return at_time(scene, play, time); }, shutter, vectors);
    return now;
}

inline engine::dmat4 turned(double angle, const engine::dvec3& axis) {
    return glm::rotate(engine::dmat4{1}, angle, axis);
}

/// A rectangle around the origin that faces +Z.
inline engine::Geometry card(float width, float height) {
    const float x = width / 2, y = height / 2;
    return {.positions = {{-x, -y, 0}, {x, -y, 0}, {x, y, 0}, {-x, y, 0}}, .triangles = {{0, 1, 2}, {0, 2, 3}}};
}

inline engine::Image render(const engine::Scene& scene, const RenderSettings& settings) {
    static auto* const renderer = new engine::Renderer{{std::to_string(device().info().index), cache_options()}};
    return renderer->render(engine::SceneController{}.compile(scene), settings).image;
}

inline const std::vector<float>& values(const engine::Image& image, const std::string& channel) {
    return image.find(channel)->values;
}

} // namespace angara::test
