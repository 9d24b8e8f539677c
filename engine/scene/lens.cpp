#include "scene/lens.h"

#include <cmath>

#include <glm/trigonometric.hpp>

#include "scene/conversions.h"

namespace angara::engine {
namespace {

/// As in kernels/integrator/panorama.cl.
glm::dvec2 fisheye_extent(const Camera& camera, double aspect) {
    const double fov = glm::radians(camera.fisheye_fov);
    if (camera.projection == Projection::fisheye_equidistant) return glm::dvec2{fov};
    return camera.focal_length ? glm::dvec2{aspect, 1} * view_height(view_span(camera), aspect)
                               : glm::dvec2{4 * std::sin(fov / 4)};
}

} // namespace

ViewSpan view_span(const Camera& camera) {
    const bool is_equisolid = camera.projection == Projection::fisheye_equisolid;
    if (camera.projection != Projection::perspective && !is_equisolid) return {camera.height};
    if (!camera.focal_length) return {is_equisolid ? 0 : 2 * std::tan(to_radians(camera.fov) / 2)};
    const float sensor = camera.sensor_fit == SensorFit::vertical ? camera.sensor_size.y : camera.sensor_size.x;
    return {sensor / *camera.focal_length, camera.sensor_fit};
}

double view_height(const ViewSpan& span, double aspect) {
    const bool spans_height = span.side == SensorFit::vertical || (span.side == SensorFit::automatic && aspect <= 1);
    return spans_height ? span.length : span.length / aspect;
}

float lens_radius(const Camera& camera) {
    if (camera.projection != Projection::perspective || !camera.f_stop) return camera.aperture_radius;
    const float millimetres = camera.focal_length.value_or(camera.sensor_size.y / view_span(camera).length);
    return millimetres / (2000 * *camera.f_stop);
}

Camera resolve_lens(Camera camera, double aspect) {
    camera.aperture_radius = lens_radius(camera);
    if (camera.projection == Projection::perspective && camera.focal_length)
        camera.fov = glm::degrees(2 * std::atan(view_height(view_span(camera), aspect) / 2));
    if (camera.projection != Projection::fisheye_equisolid) camera.focal_length.reset();
    camera.f_stop.reset();
    return camera;
}

dvec3 panorama_direction(const Camera& camera, const glm::dvec2& place, double aspect) {
    if (camera.projection == Projection::equirectangular) {
        const double around = glm::radians(std::lerp(camera.longitudes.x, camera.longitudes.y, place.x));
        const double up = glm::radians(std::lerp(camera.latitudes.y, camera.latitudes.x, place.y));
        return {std::sin(around) * std::cos(up), std::sin(up), -std::cos(around) * std::cos(up)};
    }
    const glm::dvec2 point = (place - 0.5) * glm::dvec2{1, -1} * fisheye_extent(camera, aspect);
    const double radius = glm::length(point);
    const double angle =
        camera.projection == Projection::fisheye_equidistant ? radius : 2 * std::asin(std::min(radius / 2, 1.0));
    return {radius > 0 ? point * (std::sin(angle) / radius) : point, -std::cos(angle)};
}

glm::dvec2 panorama_place(const Camera& camera, const dvec3& direction, double aspect) {
    if (camera.projection == Projection::equirectangular) {
        const double around = glm::degrees(std::atan2(direction.x, -direction.z));
        const double up = glm::degrees(std::atan2(direction.y, std::hypot(direction.x, direction.z)));
        return {(around - camera.longitudes.x) / (camera.longitudes.y - camera.longitudes.x),
                (up - camera.latitudes.y) / (camera.latitudes.x - camera.latitudes.y)};
    }
    const double across = std::hypot(direction.x, direction.y), angle = std::atan2(across, -direction.z);
    const double radius = camera.projection == Projection::fisheye_equidistant ? angle : 2 * std::sin(angle / 2);
    const glm::dvec2 point = across > 0 ? glm::dvec2{direction} * (radius / across) : glm::dvec2{0};
    return 0.5 + point * glm::dvec2{1, -1} / fisheye_extent(camera, aspect);
}

} // namespace angara::engine
