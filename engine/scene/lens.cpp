#include "scene/lens.h"

#include <cmath>

#include <glm/trigonometric.hpp>

#include "scene/conversions.h"

namespace angara::engine {

ViewSpan view_span(const Camera& camera) {
    if (camera.projection != Projection::perspective) return {camera.height};
    if (!camera.focal_length) return {2 * std::tan(to_radians(camera.fov) / 2)};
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
    camera.focal_length = camera.f_stop = std::nullopt;
    return camera;
}

} // namespace angara::engine
