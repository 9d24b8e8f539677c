// A scene's lamps and glowing surfaces as a short list of points, from which its light can be estimated on the host.
#pragma once

#include <cmath>
#include <span>

#include "scene/surface_point.h"

namespace angara::engine {

/// Of the brightest channel, as every amount of light here is.
struct LightSample {
    enum class Kind { point, sun, panel, two_sided_panel };

    Kind kind = Kind::point;
    dvec3 position{0};
    /// Unit: where it shines.
    dvec3 axis{0, 0, -1};
    /// Along the axis. For a sun, its irradiance.
    double intensity = 0;
    /// What it stands for; it bounds the light close by.
    double area = 0;
    /// The cosines between which a point's light falls off, as a spot's does.
    double inner = -1, outer = -2;

    /// Unit, from `receiver` to the light.
    dvec3 direction_from(const dvec3& receiver) const;
    double distance_from(const dvec3& receiver) const;
    /// With nothing in the way.
    double irradiance(const dvec3& receiver, const dvec3& normal) const;
};

/// Whether any part of a surface of this material emits.
bool emits(const Material& material);

/// The radiance of a point's front.
inline float emission_at(const SurfacePoint& point) { return point.value(Input::emission, 1); }

/// A few hundred at most. Together they have the power of the scene's lamps and of the parts that emit.
std::vector<LightSample> sample_lights(const Scene& scene, std::span<const PlacedPart> parts);

/// Chooses `count` times among the weights, in even steps along their sum, and calls `choose(index, times)` for those
/// that are chosen. Returns the step. No weight is negative.
template <typename Choose>
double choose_evenly(std::span<const double> weights, int count, const Choose& choose) {
    double step = 0;
    for (const double weight : weights) step += weight / count;
    if (!(step > 0 && step < HUGE_VAL)) return 0;
    double sum = 0;
    int chosen = 0;
    for (std::size_t index = 0; index < weights.size(); ++index) {
        sum += weights[index];
        const auto due = static_cast<int>(std::round(sum / step));
        if (due > chosen) choose(index, due - chosen);
        chosen = due;
    }
    return step;
}

} // namespace angara::engine
