#include "scene/lamp_emission.h"

#include <numbers>

#include "scene/ies_profile.h"
#include "scene/spectrum.h"

namespace angara::engine {

vec3 peak_emission(const Light& light) {
    vec3 emission = emission_of(light);
    if (light.temperature) emission *= blackbody_color(*light.temperature);
    if (const IesProfile* profile = used_profile(light); profile != nullptr && light.ies_in_candela)
        emission *= profile->peak;
    return emission;
}

float beam_angle(const Light& light) {
    const float cone = light.type == LightType::spot ? to_radians(light.outer_angle) : std::numbers::pi_v<float>;
    const IesProfile* profile = used_profile(light);
    return profile != nullptr ? std::min(cone, profile->beam_angle) : cone;
}

} // namespace angara::engine
