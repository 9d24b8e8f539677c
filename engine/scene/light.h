// What follows from the members of the public `Light` and `Sky`.
#pragma once

#include <memory>

#include "angara/light.h"
#include "image/bitmap.h"
#include "scene/access.h"
#include "scene/conversions.h"

namespace angara::engine {

/// Point and spot: intensity. Sun: irradiance on a surface that faces it. The others: radiance. It is without the
/// temperature, the IES profile and the texture; see scene/lamp_emission.h.
inline vec3 emission_of(const Light& light) { return to_engine(light.color) * light.intensity; }

inline void set_emission(Light& light, const vec3& emission) {
    light.color = to_public(emission);
    light.intensity = 1;
}

/// The node's scale applies to that of a disc or a sphere only.
inline float radius_of(const Light& light) {
    return light.radius.value_or(light.type == LightType::disc || light.type == LightType::sphere ? 0.5f : 0);
}

/// The same light, with a radius, and with all of its emission in the colour.
inline Light normalized(Light light) {
    set_emission(light, emission_of(light));
    light.radius = radius_of(light);
    return light;
}

inline angara::Bitmap handle_of(std::shared_ptr<const Bitmap> bitmap) {
    return detail::Access::wrap<angara::Bitmap>(std::move(bitmap));
}

/// Null without one.
inline std::shared_ptr<const Bitmap> map_of(const Sky& sky) {
    return sky.map ? detail::Access::pointer(*sky.map) : nullptr;
}

/// Null without one.
inline std::shared_ptr<const Bitmap> texture_of(const Light& light) {
    return light.texture ? detail::Access::pointer(*light.texture) : nullptr;
}

/// Null without one.
inline std::shared_ptr<const IesProfile> profile_of(const Light& light) {
    return light.ies ? detail::Access::pointer(*light.ies) : nullptr;
}

/// Null without one.
inline std::shared_ptr<const InputMap> graph_of(const Sky& sky) {
    return sky.graph ? detail::Access::pointer(*sky.graph) : nullptr;
}

/// Counter-clockwise from above.
inline void turn_sky(Sky& sky, float radians) { sky.rotation = to_degrees(to_radians(sky.rotation) + radians); }

} // namespace angara::engine
