// How a model is presented: from where it is seen, under which sky, and on what ground.
#pragma once

#include <filesystem>
#include <optional>
#include <variant>

#include "angara/camera.h"
#include "angara/light.h"

namespace angara {

/// Changes to the scene's view. Each may be given alone. Angles are in degrees.
struct Framing {
    /// Without `look_at`, the camera turns to the centre of the model. Without `look_from`, it turns where it stands.
    std::optional<Point> look_from, look_at;
    /// Vertical. It makes the projection a perspective.
    std::optional<double> fov;
    /// Without `focus_distance`, the focus lies on `look_at`, else where the camera had it, else on the model's centre.
    std::optional<float> aperture_radius, focus_distance;
    /// Above the horizon, and from +Z towards +X. These and `margin` frame the model even where it has a camera.
    std::optional<double> elevation, azimuth;
    /// The share of the frame's width and height that stays free on each side; less than a half.
    std::optional<float> margin;
    /// As in `Camera`. A focal length makes the projection a perspective, and excludes `fov`; an f-stop excludes
    /// `aperture_radius`, and is focused as that is.
    std::optional<float> focal_length, f_stop;
    std::optional<Vec2> sensor_size;
    std::optional<SensorFit> sensor_fit;
    std::optional<float> near_clip, far_clip;

    bool operator==(const Framing&) const = default;
};

struct SkyOptions {
    /// Replaces the file's sky with one radiance, a map's file or a studio.
    std::variant<std::monostate, Vec3, std::filesystem::path, Studio> source;
    /// Multiplies whichever sky there is.
    std::optional<float> strength;
    /// Degrees, counter-clockwise from above.
    std::optional<double> rotation;
};

struct Staging {
    Framing framing;
    SkyOptions sky;
    /// Lays a shadow catcher under the model, and hides the sky. An unlit model then gets the product studio.
    bool shadow_ground = false;
    /// Whether cameras will stand all around the model, as a data set's do. The product studio has a front, and is then
    /// not chosen.
    bool seen_from_all_sides = false;
};

} // namespace angara
