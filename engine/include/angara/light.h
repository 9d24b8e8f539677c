// Colours are linear Rec. 709, and angles are in degrees.
#pragma once

#include <optional>
#include <string>

#include "angara/bitmap.h"
#include "angara/material_types.h"
#include "angara/transform.h"

namespace angara {

enum class LightType { point, spot, sun, rectangle, disc, sphere };

/// A lamp at its object's origin that shines down the object's -Z axis.
struct Light {
    LightType type = LightType::point;
    /// Their product is a point's or spot's radiant intensity, a sun's irradiance, and the others' radiance.
    Vec3 color{1, 1, 1};
    float intensity = 1;
    /// By default 0 for a point or spot, and 0.5 for a disc or sphere.
    std::optional<float> radius;
    /// Rectangle: along X and Y.
    Vec2 size{1, 1};
    /// Spot: from the axis.
    double inner_angle = 0, outer_angle = 45;
    /// Sun: its diameter.
    double angle = 0;
    /// Whether the camera sees a lamp that has a size. Reflections always do.
    bool visible = false;
    /// For the AOV "light-groups".
    std::string light_group;
    /// Its own, as in glTF. Where empty, it gets its object's.
    std::string name;
};

/// The built-in skies: three soft boxes, and a white tent that shows a product in its own colours.
enum class Studio { general, product };

/// A clear sky with its sun.
struct Daylight {
    /// Towards the sun.
    Vec3 sun_direction{0.5f, 0.7071f, 0.5f};
    /// Haze, from 1 to 10.
    float turbidity = 3;
    Vec3 ground_albedo{0.3f, 0.3f, 0.3f};
};

/// The light from infinitely far away: `color`, times either the map or the daylight where there is one.
struct Sky {
    Vec3 color{1, 1, 1};
    /// Equirectangular, with +Y at the top and +X in the centre. Integer samples are sRGB.
    std::optional<Bitmap> map;
    std::optional<Daylight> daylight;
    /// About +Y, counter-clockwise from above.
    double rotation = 0;
    std::string light_group;

    /// The soft boxes that a file without any light gets.
    static Sky studio();
    static Sky studio(Studio which);
    /// Nothing unless its map is a studio's.
    std::optional<Studio> which_studio() const;
};

/// A medium that fills the space outside solids, within a box.
struct Fog {
    Medium medium;
    /// Without it, the box around all meshes, the lamps and the camera.
    std::optional<Box> bounds;
};

} // namespace angara
