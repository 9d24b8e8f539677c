// The spectral sky of Fernando Garcia Linan's master's thesis, which Blender 5 uses: Hillaire 2020, "A Scalable and
// Production Ready Sky and Atmosphere Rendering Technique", at 630, 560, 490 and 430 nm, with an analytic fit for the
// light that is scattered more than once. The numbers of steps and the table's size are Blender's, since they show.
#include <numbers>
#include <vector>

#include <glm/exponential.hpp>
#include <tbb/parallel_for.h>

#include "controller/light/air_model.h"
#include "scene/spectrum.h"

namespace angara::engine {
namespace {

using Spectrum = vec4;

constexpr float pi = std::numbers::pi_v<float>;
constexpr double ground = 6371, thickness = 100, top = ground + thickness;
constexpr float ground_albedo = 0.3f;
constexpr int steps = 64;

/// In W / (m^2 nm).
constexpr Spectrum solar_irradiance{1.679f, 1.828f, 1.986f, 1.307f};
/// For each kilometre at sea level. The aerosols are a city's.
constexpr Spectrum air_scattering{6.605e-3f, 10.67e-3f, 18.42e-3f, 31.56e-3f};
constexpr Spectrum aerosol_scattering{21.764e-3f, 24.230e-3f, 28.651e-3f, 32.880e-3f};
constexpr Spectrum aerosol_absorption{0.3929e-3f, 0.6316e-3f, 1.0905e-3f, 1.8576e-3f};
/// For 334.5 Dobson units. It multiplies a log-normal profile in 1 / km.
constexpr Spectrum ozone_absorption{43.964e-3f, 49.561e-3f, 17.082e-3f, 1.3967e-3f};
/// The radiance of light from the rest of the sky, under a high sun of irradiance 1.
constexpr Spectrum skylight{4.34e-3f, 6.94e-3f, 11.88e-3f, 20e-3f};

/// The weights make four wavelengths stand for the whole of the sky's spectrum.
vec3 color_in_sunlight(const Spectrum& share) {
    const Spectrum light = share * solar_irradiance;
    return xyz_to_rgb({glm::dot(light, Spectrum{53.3869f, 43.9048f, 1.6137f, 20.7627f}),
                       glm::dot(light, Spectrum{22.9813f, 71.3478f, 18.4230f, 2.3614f}),
                       glm::dot(light, Spectrum{0, 0.1025f, 31.7429f, 110.4801f})});
}

/// For one kilometre.
struct Coefficients {
    Spectrum air, aerosols, extinction;
};

class MultipleScattering : public AirModel {
public:
    explicit MultipleScattering(const Atmosphere& atmosphere)
        : atmosphere_{atmosphere}, viewer_{ground + std::clamp(atmosphere.altitude / 1000.0, 0.001, thickness - 0.001)},
          table_(std::size_t{heights} * cosines) {
        tbb::parallel_for(0, heights * cosines, [&](int i) {
            const int row = i / cosines, column = i % cosines;
            table_[i] = transmittance({ground + thickness * row / (heights - 1), 2.0 * column / (cosines - 1) - 1});
        });
    }

    AirGlow glow(const Sight& sight) const override {
        const AirRay view{viewer_, sight.view_up};
        const double length = (view.meets(ground) ? view.distance_to(ground) : view.distance_out_of(top)) / steps;
        Spectrum seen{1}, by_air{0}, by_aerosols{0}, rest{0};
        for (int i = 0; i < steps; ++i) {
            const AirRay to_sun = sight.sun_ray(view, (i + 0.5) * length);
            const Coefficients here = coefficients(to_sun.radius);
            const Spectrum passed = glm::exp(here.extinction * static_cast<float>(-length));
            const Spectrum weight = seen * (1.0f - passed) / glm::max(here.extinction, 1e-7f);
            const Spectrum lit = weight * tabulated_transmittance(to_sun);
            by_air += lit * here.air;
            by_aerosols += lit * here.aerosols;
            rest += weight * (here.air + here.aerosols) * indirect_light(to_sun);
            seen *= passed;
        }
        return {color_in_sunlight(by_air), color_in_sunlight(by_aerosols), color_in_sunlight(rest)};
    }

    // Henyey and Greenstein 1941.
    double aerosol_phase(double cosine) const override {
        constexpr double g = 0.8;
        const double base = 1 + g * g - 2 * g * cosine;
        return (1 - g * g) / (4 * pi * base * std::sqrt(base));
    }

    vec3 sunlight(double sun_up) const override { return color_in_sunlight(transmittance({viewer_, sun_up})); }

private:
    static constexpr int heights = 64, cosines = 256;

    /// The Earth counts as air of the sea's level, so its shadow has a soft edge.
    Coefficients coefficients(double radius) const {
        const float height = std::max(static_cast<float>(radius - ground), 1e-4f), log_height = std::log(height);
        const float air = atmosphere_.air_density * std::exp(-0.07771971f * std::exp(1.16364243f * log_height));
        const float aerosols = atmosphere_.aerosol_density * std::exp(-height / 0.73f);
        const float from_layer = (log_height - 3.22261f) / 0.3f;
        const float ozone = atmosphere_.ozone_density * std::exp(-0.5f * from_layer * from_layer) / height;
        return {air * air_scattering, aerosols * aerosol_scattering,
                air * air_scattering + aerosols * (aerosol_scattering + aerosol_absorption) + ozone * ozone_absorption};
    }

    /// All the way to space.
    Spectrum transmittance(const AirRay& ray) const {
        const double length = ray.distance_out_of(top) / steps;
        Spectrum depth{0};
        for (int i = 0; i < steps; ++i) depth += coefficients(ray.radius_at((i + 0.5) * length)).extinction;
        return glm::exp(depth * static_cast<float>(-length));
    }

    Spectrum tabulated_transmittance(const AirRay& ray) const {
        const double x = (0.5 + 0.5 * ray.cosine) * (cosines - 1);
        const double y = std::clamp((ray.radius - ground) / thickness, 0.0, 1.0) * (heights - 1);
        const int column = std::min(static_cast<int>(x), cosines - 2), row = std::min(static_cast<int>(y), heights - 2);
        const auto along = [&](int at) { return glm::mix(table_[at], table_[at + 1], static_cast<float>(x - column)); };
        return glm::mix(along(row * cosines + column), along((row + 1) * cosines + column),
                        static_cast<float>(y - row));
    }

    /// The mean radiance of what the ground and the rest of the sky send to the start of a ray towards the sun.
    Spectrum indirect_light(const AirRay& to_sun) const {
        const auto cosine = static_cast<float>(to_sun.cosine);
        const double sine = std::min(ground / to_sun.radius, 1.0);
        const auto ground_share = static_cast<float>(0.5 - 0.5 * std::sqrt(1 - sine * sine));
        const Spectrum from_ground =
            tabulated_transmittance({ground, 1}) / glm::max(tabulated_transmittance({to_sun.radius, 1}), 1e-30f);
        const Spectrum on_ground = tabulated_transmittance({ground, to_sun.cosine}) * std::max(cosine, 0.0f);
        return on_ground * from_ground * (ground_share * ground_albedo / pi) +
               skylight / (1 + 5 * std::exp(-17.92f * cosine));
    }

    Atmosphere atmosphere_;
    double viewer_;
    std::vector<Spectrum> table_;
};

} // namespace

std::unique_ptr<AirModel> multiple_scattering_air(const Atmosphere& atmosphere) {
    return std::make_unique<MultipleScattering>(atmosphere);
}

} // namespace angara::engine
