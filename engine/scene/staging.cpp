#include "scene/staging.h"

#include <algorithm>
#include <cmath>

#include <glm/trigonometric.hpp>

#include "base/error.h"
#include "base/printable.h"
#include "scene/lens.h"
#include "scene/paths.h"

namespace angara::engine {
namespace {

using glm::dmat3;
using glm::dvec2;

/// Degrees. A portrait lens, which distorts a model less than the default of a camera.
constexpr double framing_fov = 30;
/// The share of the frame's width or height that a framed model takes, unless there is a margin.
constexpr double framing_fill = 0.9;

dmat4 pose(const dmat3& axes, const dvec3& eye) {
    dmat4 transform{axes};
    transform[3] = {eye, 1};
    return transform;
}

dvec3 model_centre(const Subject& subject) {
    const Bounds bounds = bounds_of(subject);
    return bounds.empty() ? dvec3{0} : dvec3{bounds.centre()};
}

/// The four sides of a view pyramid, each pushed inwards until it touches the model. In the camera's axes, an eye sees
/// a point p where |p.xy - eye.xy| <= slope * (eye.z - p.z).
struct Pyramid {
    /// The greatest p.xy + slope * p.z, and the greatest -p.xy + slope * p.z.
    dvec2 high, low;
    double nearest, farthest;
};

Pyramid pyramid_around(const Subject& subject, const dmat3& axes, const dvec2& slope) {
    const auto sides = find_maxima<6>(subject, -HUGE_VAL, [&](const dmat4& to_world) {
        return [&slope, to_axes = dmat4{glm::transpose(axes)} * to_world](const vec3& position) {
            const dvec3 point{to_axes * glm::dvec4{position, 1}};
            const dvec2 high = slope * point.z + dvec2{point}, low = slope * point.z - dvec2{point};
            return std::array{high.x, high.y, low.x, low.y, point.z, -point.z};
        };
    });
    return {{sides[0], sides[1]}, {sides[2], sides[3]}, sides[4], -sides[5]};
}

/// The nearest place from which a camera with these axes sees the whole model, and `target` in the middle if given.
dvec3 framing_eye(const Subject& subject, const dmat3& axes, const dvec2& slope, const std::optional<dvec3>& target) {
    const Pyramid pyramid = pyramid_around(subject, axes, slope);
    if (pyramid.nearest < pyramid.farthest) return target.value_or(dvec3{0}) + axes[2];

    const dvec3 aimed = glm::transpose(axes) * target.value_or(dvec3{0});
    const dvec2 across = target ? dvec2{aimed} : 0.5 * (pyramid.high - pyramid.low);
    const dvec2 back = glm::max(pyramid.high - across, pyramid.low + across) / slope;
    // The pyramid's tip would lie on a model that points at the camera, or before a target that is nearer still.
    const double front = target ? std::max(pyramid.nearest, aimed.z) : pyramid.nearest;
    const double distance = std::max({back.x, back.y, front + 0.1 * (front - pyramid.farthest)});
    return axes * dvec3{across, distance > pyramid.farthest ? distance : front + 1};
}

dmat4 looking(const dvec3& from, const dvec3& at) {
    if (!(glm::length(from - at) > 0)) {
        fail(ErrorKind::input, "the camera would look at the point where it stands ({:g},{:g},{:g}); move either one",
             at.x, at.y, at.z);
    }
    return pose(level_axes(from - at), from);
}

dmat4 aimed_pose(const Scene& scene, const Framing& aim, float fov, double aspect, const Subject& subject) {
    const std::optional<dvec3> target = aim.look_at ? std::optional{to_engine(*aim.look_at)} : std::nullopt;
    if (aim.look_from) return looking(to_engine(*aim.look_from), target ? *target : model_centre(subject));
    if (scene.view && !frames_anew(aim)) {
        const dmat4 own = world_transform(scene, *scene.view);
        return target ? looking(dvec3{own[3]}, *target) : own;
    }
    const double elevation = aim.elevation ? glm::degrees(staged_radians(*aim.elevation)) : three_quarters.elevation;
    const double azimuth = aim.azimuth ? glm::degrees(staged_radians(*aim.azimuth)) : three_quarters.azimuth;
    // Seen from straight above, the picture still turns with the azimuth.
    const dmat3 axes =
        level_axes(direction_of({azimuth, aim.azimuth ? std::clamp(elevation, -89.999, 89.999) : elevation}));
    const double fill = aim.margin ? 1 - 2.0 * *aim.margin : framing_fill;
    const dvec2 slope = fill * std::tan(0.5 * fov) * dvec2{aspect, 1};
    return pose(axes, framing_eye(subject, axes, slope, target));
}

/// Gives the camera the field of view and the clipping planes that `aim` asks for.
void set_field(Camera& camera, const Framing& aim) {
    if (aim.fov || aim.focal_length) {
        camera.projection = Projection::perspective;
        camera.fov = aim.fov.value_or(camera.fov);
        camera.focal_length = aim.focal_length;
    }
    if ((aim.sensor_size || aim.sensor_fit) && !camera.focal_length && !aim.f_stop && !camera.f_stop)
        fail(ErrorKind::input, "a sensor has no effect on this camera; give a focal length too");
    camera.sensor_size = aim.sensor_size.value_or(camera.sensor_size);
    camera.sensor_fit = aim.sensor_fit.value_or(camera.sensor_fit);
    camera.near_clip = aim.near_clip.value_or(camera.near_clip);
    if (aim.far_clip) camera.far_clip = aim.far_clip;
}

void set_lens(Camera& camera, const dmat4& to_world, const Subject& model, const Framing& aim) {
    const bool had_lens = lens_radius(camera) > 0;
    if (aim.f_stop && camera.projection != Projection::perspective)
        fail(ErrorKind::input, "an f-stop needs a perspective camera; give a focal length or an aperture's radius");
    if (aim.f_stop || aim.aperture_radius) camera.f_stop = aim.f_stop;
    camera.aperture_radius = aim.aperture_radius.value_or(camera.aperture_radius);
    camera.focus_distance = aim.focus_distance.value_or(camera.focus_distance);
    if (aim.focus_distance || lens_radius(camera) == 0 || (had_lens && !aim.look_at && !aim.look_from)) return;

    const dvec3 subject = aim.look_at ? to_engine(*aim.look_at) : model_centre(model);
    const double depth = glm::dot(dvec3{to_world[3]} - subject, glm::normalize(dvec3{to_world[2]}));
    if (!(depth > 0)) fail(ErrorKind::input, "the model's centre is not before the camera; give a focus distance");
    camera.focus_distance = static_cast<float>(depth);
}

} // namespace

dvec3 direction_of(const Bearing& bearing) {
    const double azimuth = glm::radians(bearing.azimuth), elevation = glm::radians(bearing.elevation);
    return {std::sin(azimuth) * std::cos(elevation), std::sin(elevation), std::cos(azimuth) * std::cos(elevation)};
}

dmat3 level_axes(const dvec3& backwards) {
    const dvec3 back = glm::normalize(backwards);
    const dvec3 side{back.z, 0, -back.x};
    const dvec3 right = glm::length(side) > 1e-9 ? glm::normalize(side) : dvec3{1, 0, 0};
    return {right, glm::cross(back, right), back};
}

void choose_camera(Scene& scene, std::string_view name) {
    std::string names;
    for (std::uint32_t index = 0; index < scene.nodes.size(); ++index) {
        const Node& node = scene.nodes[index];
        if (!node.camera) continue;
        const std::string& own = scene.cameras[*node.camera].name;
        if (name == own || name == node.name) {
            scene.view = index;
            return;
        }
        names += fmt::format("{}\"{}\"", names.empty() ? "" : ", ", node.name.empty() ? own : node.name);
        if (!own.empty() && !node.name.empty() && own != node.name) names += fmt::format(" (or \"{}\")", own);
    }
    const NodePaths paths{scene};
    for (std::uint32_t index = 0; index < scene.nodes.size(); ++index) {
        if (!scene.nodes[index].camera || name != printable(paths[index])) continue;
        scene.view = index;
        return;
    }
    if (names.empty()) fail(ErrorKind::input, "there is no camera \"{}\": the scene has no cameras", name);
    fail(ErrorKind::input, "there is no camera \"{}\"; the scene has {}", name, names);
}

void aim_camera(Scene& scene, const Framing& aim, double aspect, const Subject& subject) {
    if (scene.view && aim == Framing{}) return;

    const bool has_own = scene.view && !frames_anew(aim);
    Camera camera = has_own ? scene.cameras[*scene.nodes[*scene.view].camera] : Camera{};
    if (!has_own && !aim.look_from) camera.fov = framing_fov;
    set_field(camera, aim);
    if (aim.look_at) camera.shift = {};
    const dmat4 to_world = aimed_pose(scene, aim, to_radians(resolve_lens(camera, aspect).fov), aspect, subject);
    set_lens(camera, to_world, subject, aim);

    // Other nodes may share the camera, and the view's node may have children, so both are new.
    camera.name = "staged camera";
    scene.view = static_cast<std::uint32_t>(scene.nodes.size());
    scene.nodes.push_back(
        {.name = camera.name, .transform = to_world, .camera = static_cast<std::uint32_t>(scene.cameras.size())});
    scene.cameras.push_back(camera);
}

} // namespace angara::engine
