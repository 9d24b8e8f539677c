// The two models behind `Atmosphere`. Lengths are in kilometres, and radiances are Blender's.
#pragma once

#include <algorithm>
#include <cmath>
#include <memory>

#include "angara/light.h"
#include "base/math.h"

namespace angara::engine {

/// A ray around a planet, as Bruneton and Neyret 2008 describe one: by its start's distance from the centre, and the
/// cosine between it and the vertical there.
struct AirRay {
    double radius, cosine;

    double radius_at(double distance) const {
        return std::sqrt(std::max(radius * radius + distance * (2 * radius * cosine + distance), 0.0));
    }
    /// For a sphere around its start.
    double distance_out_of(double sphere) const { return half_chord(sphere) - radius * cosine; }
    /// For a sphere below its start.
    bool meets(double sphere) const { return cosine < 0 && half_chord(sphere) > 0; }
    double distance_to(double sphere) const { return -radius * cosine - half_chord(sphere); }

private:
    double half_chord(double sphere) const {
        return std::sqrt(std::max(sphere * sphere - radius * radius * (1 - cosine * cosine), 0.0));
    }
};

/// The cosines between a line of sight, the viewer's vertical and the sun.
struct Sight {
    double view_up, sun_up, view_sun;

    /// The ray towards the sun from a point of `view`.
    AirRay sun_ray(const AirRay& view, double distance) const {
        const double radius = view.radius_at(distance);
        return {radius, std::clamp((view.radius * sun_up + distance * view_sun) / radius, -1.0, 1.0)};
    }
};

/// The light along a line of sight, in linear Rec. 709 that may be negative.
struct AirGlow {
    /// Sunlight that is scattered once, before the phase functions.
    vec3 by_air{0}, by_aerosols{0};
    vec3 rest{0};
};

class AirModel {
public:
    virtual ~AirModel() = default;

    virtual AirGlow glow(const Sight& sight) const = 0;
    virtual double aerosol_phase(double cosine) const = 0;
    /// The sun's irradiance at the viewer, for the sine of its elevation.
    virtual vec3 sunlight(double sun_up) const = 0;
};

std::unique_ptr<AirModel> single_scattering_air(const Atmosphere& atmosphere);
std::unique_ptr<AirModel> multiple_scattering_air(const Atmosphere& atmosphere);

} // namespace angara::engine
