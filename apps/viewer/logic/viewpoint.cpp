#include "viewer/logic/viewpoint.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include <glm/ext/matrix_transform.hpp>
#include <glm/trigonometric.hpp>

namespace angara::viewer {
namespace {

constexpr double pi = std::numbers::pi;
constexpr dvec3 up{0, 1, 0};
/// The share of the frame that a framed box takes.
constexpr double framing_fill = 0.85;

glm::dmat3 axes_of(const dmat4& to_world) {
    const dvec3 back = glm::normalize(dvec3{to_world[2]});
    const dvec3 right = glm::normalize(glm::cross(dvec3{to_world[1]}, back));
    return std::isfinite(right.x) ? glm::dmat3{right, glm::cross(back, right), back} : glm::dmat3{1};
}

} // namespace

std::optional<double> nearest_along(const Ray& line, const Ray& ray) {
    const double cosine = glm::dot(line.direction, ray.direction), sine_squared = 1 - cosine * cosine;
    if (sine_squared < 1e-3) return std::nullopt;
    return glm::dot(ray.origin - line.origin, line.direction - cosine * ray.direction) / sine_squared;
}

Corners corners_of(const Box& box, const dmat4& transform) {
    Corners corners;
    for (int i = 0; i < 8; ++i)
        corners[i] =
            transform * glm::dvec4{glm::mix(to_glm(box.low), to_glm(box.high), glm::bvec3{i & 1, i & 2, i & 4}), 1};
    return corners;
}

Viewpoint::Viewpoint(const dmat4& to_world, const Camera& lens, double width_over_height, const dvec3& pivot_before_eye)
    : eye(to_world[3]), axes(axes_of(to_world)), camera(lens.resolved(width_over_height)), aspect(width_over_height),
      pivot(pivot_before_eye) {}

dmat4 Viewpoint::pose() const {
    dmat4 transform{axes};
    transform[3] = {eye, 1};
    return transform;
}

glm::dmat3 Viewpoint::level_axes() const {
    const dvec3 side = glm::cross(up, axes[2]);
    const dvec3 right = glm::normalize(glm::length(side) > 1e-6 ? side : axes[0]);
    return {right, up, glm::cross(right, up)};
}

double Viewpoint::span_at(const dvec3& local) const {
    if (camera.projection == Projection::orthographic) return camera.height;
    if (is_panorama(camera.projection)) return pi * glm::length(local);
    return -2 * local.z * std::tan(0.5 * glm::radians(camera.fov));
}

Ray Viewpoint::ray(const dvec2& place) const {
    if (is_panorama(camera.projection)) {
        const glm::vec2 at{place};
        return {eye, axes * glm::normalize(dvec3{to_glm(camera.panorama_direction({at.x, at.y}, aspect))})};
    }
    const dvec2 plane = ((place - 0.5) * dvec2{aspect, -1} + dvec2{to_glm(camera.shift)}) * span_at({0, 0, -1});
    if (camera.projection == Projection::orthographic) return {eye + axes * dvec3{plane, 0}, -axes[2]};
    return {eye, axes * glm::normalize(dvec3{plane, -1})};
}

dvec2 Viewpoint::clipped_span(const Ray& through_lens) const {
    const dvec2 span{camera.near_clip, camera.far_clip.value_or(HUGE_VALF)};
    return is_panorama(camera.projection) ? span : span / -glm::dot(through_lens.direction, axes[2]);
}

std::optional<dvec2> Viewpoint::project(const dvec3& point) const {
    const dvec3 local = to_local(point);
    if (is_panorama(camera.projection)) {
        const glm::vec3 towards{local};
        return dvec2{to_glm(camera.panorama_place({towards.x, towards.y, towards.z}, aspect))};
    }
    if (!(local.z < 0)) return std::nullopt;
    return (dvec2{local} / span_at(local) - dvec2{to_glm(camera.shift)}) / dvec2{aspect, -1} + 0.5;
}

void Viewpoint::orbit(const dvec2& angles) {
    const dvec3 centre = eye + axes * pivot;
    look_around(angles);
    eye = centre - axes * pivot;
}

void Viewpoint::look_around(const dvec2& angles) {
    const double elevation = std::asin(std::clamp(axes[2].y, -1.0, 1.0));
    const double rise = std::clamp(elevation + angles.y, -pi / 2, pi / 2) - elevation;
    const dvec3 side = glm::cross(up, axes[2]);
    const dvec3 hinge = glm::length(side) > 1e-6 ? side : axes[0];
    axes = glm::dmat3{glm::rotate(glm::rotate(dmat4{1}, -angles.x, up), -rise, hinge)} * axes;
}

void Viewpoint::pan(const dvec2& drag) { eye += axes * dvec3{-drag.x, drag.y, 0} * span_at(pivot); }

void Viewpoint::zoom(double factor) {
    // Much nearer, and a float could not tell the eye from the pivot.
    const double nearest = 1e-5 * std::max(glm::length(eye), 1e-3), farthest = 1e12;
    const bool parallel = camera.projection == Projection::orthographic;
    const double size = parallel ? camera.height : glm::length(pivot);
    const double share = std::clamp(size / factor, nearest, farthest) / size;
    const dvec3 next = parallel ? dvec3{share * dvec2{pivot}, pivot.z} : share * pivot;
    eye += axes * (pivot - next);
    pivot = next;
    if (parallel) camera.height = static_cast<float>(share * size);
}

void Viewpoint::fly(const dvec3& step) { eye += axes * step * glm::length(pivot); }

void Viewpoint::frame(const Corners& box) {
    const dvec3 centre = 0.5 * (box.front() + box.back());
    // The height of the frame that each corner needs, were it as far away as the centre.
    double height = 0, distance = 0, radius = 0;
    for (const dvec3& corner : box) {
        const dvec3 local = (corner - centre) * axes;
        const double needed = 2 * std::max(std::abs(local.x) / aspect, std::abs(local.y)) / framing_fill;
        height = std::max(height, needed);
        distance = std::max(distance, local.z + needed / span_at({0, 0, -1}));
        radius = std::max(radius, glm::length(local));
    }
    if (!(height > 0)) {
        distance = radius + glm::length(pivot);
    } else if (camera.projection != Projection::perspective) {
        distance = 2 * radius;
        if (camera.projection == Projection::orthographic) camera.height = static_cast<float>(height);
    }
    pivot = {dvec2{to_glm(camera.shift)} * span_at({0, 0, -distance}), -distance};
    eye = centre - axes * pivot;
}

} // namespace angara::viewer
