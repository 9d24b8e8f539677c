// What a lamp's temperature, IES profile, texture and spread make of its emission.
#pragma once

#include "scene/light.h"

namespace angara::engine {

inline bool takes_profile(LightType type) {
    return type == LightType::point || type == LightType::spot || type == LightType::sphere;
}

/// These take a texture and a spread.
inline bool is_panel(LightType type) { return type == LightType::rectangle || type == LightType::disc; }

/// Null where the lamp has none, or is of a type that takes none.
inline const IesProfile* used_profile(const Light& light) {
    return takes_profile(light.type) ? profile_of(light).get() : nullptr;
}
inline const Bitmap* used_texture(const Light& light) {
    return is_panel(light.type) ? texture_of(light).get() : nullptr;
}

/// As `emission_of`, with the temperature, and in the direction where its profile is greatest.
vec3 peak_emission(const Light& light);

/// Of a point, spot or sphere: half the angle of a cone about its axis that holds all of its light, in radians.
float beam_angle(const Light& light);

} // namespace angara::engine
