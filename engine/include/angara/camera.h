#pragma once

#include <optional>
#include <string>

#include "angara/transform.h"

namespace angara {

enum class Projection { perspective, orthographic, equirectangular, fisheye_equidistant, fisheye_equisolid };

/// Whether its rays fan out from one point in directions that need not lie ahead.
constexpr bool is_panorama(Projection projection) { return projection >= Projection::equirectangular; }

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
    /// Equirectangular, in degrees: from the picture's left to its right, and from its bottom to its top.
    Vec2 longitudes{-180, 180}, latitudes{-90, 90};
    /// Fisheye: the degrees that its circle spans. That fills the picture, unless an equisolid lens has a focal length.
    double fisheye_fov = 180;
    /// From 3 on, the lens is a polygon with its corners on the circle. Its rotation is in degrees, and at 0 the middle
    /// of a side points right.
    int aperture_blades = 0;
    double aperture_rotation = 0;
    /// The lens is this many times narrower than it is high, as an anamorphic one is.
    float aperture_ratio = 1;

    /// The same view in a picture of this width over height, with `fov` and `aperture_radius` in place of a focal
    /// length and an f-stop.
    Camera resolved(double picture_aspect) const;

    /// For a panorama: the direction in its own space that shows at a place of the picture, and the reverse. Places run
    /// from (0, 0) at the top left to (1, 1).
    Vec3 panorama_direction(const Vec2& place, double picture_aspect) const;
    Vec2 panorama_place(const Vec3& direction, double picture_aspect) const;
};

} // namespace angara
