#include "viewer/logic/manipulation.h"

#include <cmath>

#include <glm/ext/matrix_transform.hpp>
#include <glm/matrix.hpp>
#include <glm/trigonometric.hpp>

namespace angara::viewer {
namespace {

dmat4 about(const dvec3& centre, const dmat4& linear) {
    return glm::translate(glm::translate(dmat4{1}, centre) * linear, -centre);
}

/// The half angle, in degrees, of a cone whose base is this many times wider.
double widened(double degrees, double factor) {
    return std::clamp(glm::degrees(std::atan(factor * std::tan(glm::radians(std::min(degrees, 89.0))))), 0.1, 89.0);
}

Light sized_lamp(Light lamp, const vec3& factors, float least_radius) {
    if (lamp.type == LightType::rectangle) {
        lamp.size = {lamp.size.x * factors.x, lamp.size.y * factors.y};
    } else if (lamp.type == LightType::spot) {
        const double outer = widened(lamp.outer_angle, factors.x);
        lamp.inner_angle = lamp.outer_angle > 0 ? outer * (lamp.inner_angle / lamp.outer_angle) : 0;
        lamp.outer_angle = outer;
    } else if (lamp.type == LightType::sun) {
        lamp.angle = 2 * widened(std::max(lamp.angle, 0.5) / 2, factors.x);
    } else {
        lamp.radius = factors.x * (lamp.radius.value_or(0) > 0 ? *lamp.radius : least_radius);
    }
    return lamp;
}

Camera sized_camera(Camera camera, float factor) {
    if (camera.projection == Projection::orthographic) {
        camera.height *= factor;
    } else if (camera.focal_length) {
        *camera.focal_length /= factor;
    } else {
        camera.fov = 2 * widened(camera.fov / 2, factor);
    }
    return camera;
}

} // namespace

Manipulation::Manipulation(const Document& document, ObjectId object)
    : object_(object), parent_(document.world_transform(document.scene().parent(object))),
      own_(to_glm(document.scene().transform(object))), box_(document.picker().bounds(document.scene(), object)),
      lamp_(document.scene().light(object)), camera_(document.scene().camera(object)),
      least_radius_(static_cast<float>(0.01 * glm::length(document.viewpoint().pivot))) {}

Change Manipulation::moved(const dvec3& offset) const {
    dmat4 transform = own_;
    transform[3] += glm::dvec4{glm::inverse(glm::dmat3{parent_}) * offset, 0};
    return {from_glm(transform), object_};
}

Change Manipulation::turned(const dvec3& centre, const dvec3& axis, double radians) const {
    return transformed(about(centre, glm::rotate(dmat4{1}, radians, axis)) * parent_ * own_);
}

Change Manipulation::sized(double factor, std::optional<int> axis) const {
    factor = std::clamp(factor, 0.01, 100.0);
    dvec3 factors{axis ? 1 : factor};
    if (axis) factors[*axis] = factor;
    if (lamp_) return {sized_lamp(*lamp_, factors, least_radius_), object_};
    if (camera_) return {sized_camera(*camera_, static_cast<float>(factor)), object_};

    const dmat4 to_world = parent_ * own_, scale = glm::scale(dmat4{1}, factors);
    const Corners before = corners_of(box_.value_or(Box{}), to_world);
    const Corners after = corners_of(box_.value_or(Box{}), to_world * scale);
    const auto foot = [](const Corners& box) {
        dvec3 middle = 0.5 * (box.front() + box.back());
        for (const dvec3& corner : box) middle.y = std::min(middle.y, corner.y);
        return middle;
    };
    return transformed(glm::translate(dmat4{1}, foot(before) - foot(after)) * to_world * scale);
}

Change Manipulation::aimed(const dvec3& target) const {
    const dmat4 to_world = parent_ * own_;
    dmat4 turned = to_glm(Transform::look_at(from_glm(dvec3{to_world[3]}), from_glm(target)));
    for (int axis = 0; axis < 3; ++axis) turned[axis] *= glm::length(to_world[axis]);
    return transformed(turned);
}

Change Manipulation::transformed(const dmat4& in_world) const {
    return {from_glm(glm::inverse(parent_) * in_world), object_};
}

int sizable_axes(const Scene& scene, ObjectId object) {
    if (const std::optional<Light> lamp = scene.light(object)) return lamp->type == LightType::rectangle ? 2 : 0;
    return scene.camera(object) ? 0 : 3;
}

bool can_aim(const Document& document) {
    if (!document.selection) return false;
    const ObjectDescription& object = document.catalogue()[document.selection->object];
    return object.has_light || object.has_camera;
}

bool aim_selection(Document& document, const dvec2& place) {
    const std::optional<Hit> hit = can_aim(document) ? document.pick(place) : std::nullopt;
    if (!hit || hit->point == dvec3{document.world_transform(document.selection->object)[3]}) return false;
    document.end_gesture();
    document.edit("Aim", Manipulation{document, document.selection->object}.aimed(hit->point));
    document.end_gesture();
    return true;
}

} // namespace angara::viewer
