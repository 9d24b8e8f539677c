#pragma once

#include <memory>
#include <optional>
#include <string>

#include "image/bitmap.h"

namespace angara::engine {

enum class LightType { point, spot, sun, rectangle, disc, sphere };

/// A lamp at its node's origin that shines down the node's -Z axis. Lamps cast no shadows of their own.
struct Light {
    std::string name;
    LightType type = LightType::point;
    /// Point and spot: intensity. Sun: irradiance on a surface that faces it. The others: radiance.
    vec3 emission{1};
    /// Point and spot, where the node's scale does not apply and 0 gives hard shadows; disc and sphere.
    float radius = 0;
    /// Rectangle: along X and Y.
    vec2 size{1};
    /// Spot: radians from the axis, with glTF's falloff between them.
    float inner_angle = 0, outer_angle = 0.7853982f;
    /// Sun: its diameter in radians.
    float angle = 0;
    /// Whether the camera sees a lamp that has a size. Reflections always do.
    bool visible = false;
    /// Empty for the default group.
    std::string light_group;
};

/// A clear sky with its sun.
struct Daylight {
    /// Towards the sun.
    vec3 sun_direction{0.5f, 0.7071f, 0.5f};
    /// Haze, from 1 (none) to 10.
    float turbidity = 3;
    vec3 ground_albedo{0.3f};
};

/// The light from infinitely far away: `color`, times the map or the daylight where there is one.
struct Sky {
    vec3 color{1};
    /// Equirectangular, with +Y at the top and +X in the centre. Integer samples are sRGB.
    std::shared_ptr<const Bitmap> map;
    std::optional<Daylight> daylight;
    /// Radians about +Y, counter-clockwise from above.
    float rotation = 0;
    /// Empty for the default group.
    std::string light_group;
};

} // namespace angara::engine
