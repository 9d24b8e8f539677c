// A luminaire's intensity in each direction. Types A, B and C of IES LM-63 differ only in where their pole lies.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "base/math.h"

namespace angara::engine {

/// The name of one that came from no file.
inline constexpr const char* unnamed_profile = "in memory";

struct IesProfile {
    /// For messages.
    std::string name;
    /// The bytes that it was parsed from, which an archive stores.
    std::string text;
    /// Where `angara::IesProfile::load` found it, so that no output replaces that file.
    std::filesystem::path file;

    /// In the lamp's own space: the directions of polar angle 0, and of longitudes 0 and 90 degrees on the equator.
    vec3 pole{0, 0, -1}, meridian{1, 0, 0}, east{0, 1, 0};
    /// In radians, rising, and at least two of each. Symmetries are written out. Beyond them there is no light.
    std::vector<float> polar_angles, longitudes;
    /// For each longitude, one for each polar angle. They are interpolated bilinearly, and some are positive.
    std::vector<float> candela;
    float peak = 0;
    /// Half the angle of a cone about -Z that holds all of its light.
    float beam_angle = 0;
};

/// `direction` is in the lamp's own space, and not zero.
float candela_towards(const IesProfile& profile, const vec3& direction);

double lumens_of(const IesProfile& profile);

/// Sets `peak` and `beam_angle`.
void find_extent(IesProfile& profile);

} // namespace angara::engine
