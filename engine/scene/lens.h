// What follows from a camera's focal length, sensor and f-stop.
#pragma once

#include "angara/camera.h"
#include "base/math.h"

namespace angara::engine {

/// How much a camera sees along one side of its picture.
struct ViewSpan {
    /// In metres for a parallel view. Otherwise over the focal length, or 0 for an equisolid fisheye without one.
    float length = 0;
    SensorFit side = SensorFit::vertical;
};

ViewSpan view_span(const Camera& camera);

/// Of the view, in a picture of this width over height.
double view_height(const ViewSpan& span, double aspect);

/// In metres.
float lens_radius(const Camera& camera);

/// As `Camera::resolved`.
Camera resolve_lens(Camera camera, double aspect);

/// As those of `Camera`.
dvec3 panorama_direction(const Camera& camera, const glm::dvec2& place, double aspect);
glm::dvec2 panorama_place(const Camera& camera, const dvec3& direction, double aspect);

} // namespace angara::engine
