// What follows from a camera's focal length, sensor and f-stop.
#pragma once

#include "angara/camera.h"

namespace angara::engine {

/// How much a camera sees along one side of its picture.
struct ViewSpan {
    /// At a distance of 1 for a perspective, and otherwise in metres.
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

} // namespace angara::engine
