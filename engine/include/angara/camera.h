#pragma once

#include <optional>
#include <string>

#include "angara/transform.h"

namespace angara {

enum class Projection { perspective, orthographic, equirectangular };

/// Which side of the picture the sensor spans, as in Blender. `automatic` lays its width along the longer side.
enum class SensorFit { automatic, horizontal, vertical };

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
    /// Perspective, in millimetres. Where it is set, it and the sensor decide the field of view, in place of `fov`.
    std::optional<float> focal_length;
    /// Width and height, in millimetres.
    Vec2 sensor_size{36, 24};
    SensorFit sensor_fit = SensorFit::automatic;
    /// Perspective. Where it is set, it decides the size of the lens, in place of `aperture_radius`. Without a focal
    /// length, the lens has the one at which the sensor's height spans `fov`.
    std::optional<float> f_stop;
    /// The camera sees only what lies between these distances: along the view axis, or in a panorama along each ray.
    float near_clip = 0;
    std::optional<float> far_clip;

    /// The same view in a picture of this width over height, with `fov` and `aperture_radius` in place of a focal
    /// length and an f-stop.
    Camera resolved(double picture_aspect) const;
};

} // namespace angara
