// Nishita et al. 1993, "Display of the Earth Taking into Account Atmospheric Scattering", at 21 wavelengths and with
// an ozone layer. The coefficients are those of Blender's sky.
#include <array>
#include <numbers>

#include "controller/light/air_model.h"
#include "scene/spectrum.h"

namespace angara::engine {
namespace {

constexpr double pi = std::numbers::pi;
constexpr double ground = 6360, top = 6420;
constexpr double shortest_wavelength = 380, wavelength_step = 20;
/// For each kilometre, where each is densest. Air's is at 500 nm.
constexpr double air_scattering = 18.0984e-3, aerosol_scattering = 20e-3,
                 aerosol_extinction = 1.11 * aerosol_scattering;
constexpr std::array ozone_absorption{0.0033e-3, 0.0059e-3, 0.0198e-3, 0.0731e-3, 0.2008e-3, 0.4038e-3, 0.6355e-3,
                                      0.9671e-3, 1.5480e-3, 2.0904e-3, 2.4613e-3, 2.7355e-3, 2.1513e-3, 1.5905e-3,
                                      1.1236e-3, 0.7353e-3, 0.4645e-3, 0.3310e-3, 0.2251e-3, 0.1488e-3, 0.1683e-3};
/// The sun is a black body that fills this solid angle.
constexpr double sun_kelvin = 5778, sun_solid_angle = 6.7840e-5;

/// One wavelength.
struct Band {
    /// Of air, aerosols and ozone.
    dvec3 extinction;
    /// Of the sunlight above the atmosphere.
    dvec3 color;
};

class SingleScattering : public AirModel {
public:
    explicit SingleScattering(const Atmosphere& atmosphere)
        : viewer_{ground + std::clamp(atmosphere.altitude / 1000.0, 0.001, top - ground - 0.001)},
          amounts_{atmosphere.air_density, atmosphere.aerosol_density, atmosphere.ozone_density} {
        for (std::size_t i = 0; i < bands_.size(); ++i) {
            const double wavelength = shortest_wavelength + wavelength_step * static_cast<double>(i);
            const double irradiance = blackbody_radiance(wavelength, sun_kelvin) * sun_solid_angle * wavelength_step;
            bands_[i] = {{air_scattering * std::pow(500 / wavelength, 4), aerosol_extinction, ozone_absorption.at(i)},
                         xyz_to_rgb(cie_observer(wavelength)) * irradiance};
        }
    }

    /// The look of Blender's horizon comes from these even steps, each of which is dimmed by all of itself.
    AirGlow glow(const Sight& sight) const override {
        constexpr int steps = 32;
        const AirRay view{viewer_, sight.view_up};
        const double length = view.distance_out_of(top) / steps;
        dvec3 column{0}, by_air{0}, by_aerosols{0};
        for (int i = 0; i < steps; ++i) {
            const AirRay to_sun = sight.sun_ray(view, (i + 0.5) * length);
            const dvec3 matter = densities(to_sun.radius) * length;
            column += matter;
            if (to_sun.meets(ground)) continue;
            const dvec3 crossed = column + column_to_space(to_sun);
            for (const Band& band : bands_) {
                const dvec3 light = band.color * std::exp(-glm::dot(band.extinction, crossed));
                by_air += light * (band.extinction.x * matter.x);
                by_aerosols += light * (aerosol_scattering * matter.y);
            }
        }
        return {by_air, by_aerosols};
    }

    // Cornette and Shanks 1992.
    double aerosol_phase(double cosine) const override {
        constexpr double g = 0.76;
        const double base = 1 + g * g - 2 * g * cosine;
        return 3 / (8 * pi) * (1 - g * g) / (2 + g * g) * (1 + cosine * cosine) / (base * std::sqrt(base));
    }

    /// In Blender, ozone does not dim the disc, and it gets no dimmer below the horizon.
    vec3 sunlight(double sun_up) const override {
        const dvec3 column = column_to_space({viewer_, std::max(sun_up, 0.0)}) * dvec3{1, 1, 0};
        dvec3 sum{0};
        for (const Band& band : bands_) sum += band.color * std::exp(-glm::dot(band.extinction, column));
        return sum;
    }

private:
    dvec3 densities(double radius) const {
        const double height = std::max(radius - ground, -10.0);
        return amounts_ *
               dvec3{std::exp(-height / 8), std::exp(-height / 1.2), std::max(1 - std::abs(height - 25) / 15, 0.0)};
    }

    /// The integral of the densities, in steps that lengthen as the air thins.
    dvec3 column_to_space(const AirRay& ray) const {
        constexpr int steps = 16;
        const double first = ray.distance_out_of(top) / (steps * steps);
        dvec3 sum{0};
        for (int i = 0; i < steps; ++i)
            sum += densities(ray.radius_at(first * (i * i + i + 1.0 / 3))) * (first * (2 * i + 1));
        return sum;
    }

    double viewer_;
    dvec3 amounts_;
    std::array<Band, ozone_absorption.size()> bands_{};
};

} // namespace

std::unique_ptr<AirModel> single_scattering_air(const Atmosphere& atmosphere) {
    return std::make_unique<SingleScattering>(atmosphere);
}

} // namespace angara::engine
