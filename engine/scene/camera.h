#pragma once

#include <optional>
#include <string>

#include "base/math.h"

namespace angara::engine {

enum class Projection { perspective, orthographic, equirectangular };

/// A camera at its node's origin that looks down the node's -Z axis, with +Y up. The node's scale does not apply.
struct Camera {
    std::string name;
    Projection projection = Projection::perspective;
    /// Perspective: the vertical field of view in radians.
    float fov = 0.6981317f;
    /// Orthographic: the height of the view in metres.
    float height = 2;
    /// The lens's radius in metres; 0 keeps everything sharp.
    float aperture_radius = 0;
    /// Along the view axis.
    float focus_distance = 1;
    /// Moves the view right and up without turning it, in frame heights.
    vec2 shift{0};
    /// Width over height as its author framed it; it only suggests an image size.
    std::optional<float> aspect;
};

} // namespace angara::engine
