#pragma once

#include <optional>
#include <string>

#include "angara/transform.h"

namespace angara {

enum class Projection { perspective, orthographic, equirectangular };

/// A camera at its object's origin that looks down the object's -Z axis, with +Y up. No scale applies to it.
struct Camera {
    Projection projection = Projection::perspective;
    /// Perspective: the vertical field of view, in degrees.
    double fov = 40;
    /// Orthographic: the height of the view.
    float height = 2;
    /// Of the lens; 0 keeps everything sharp.
    float aperture_radius = 0;
    /// Along the view axis.
    float focus_distance = 1;
    /// Moves the view right and up without turning it, in frame heights.
    Vec2 shift;
    /// Its own, as in glTF. Where empty, it gets its object's.
    std::string name;
    /// Width over height as its author framed it. It only suggests the size of a file's pictures.
    std::optional<float> aspect;
};

} // namespace angara
