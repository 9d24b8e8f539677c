#include "controller/light/atmosphere.h"

#include <array>
#include <numbers>

#include <glm/trigonometric.hpp>
#include <tbb/parallel_for.h>

#include "controller/light/air_model.h"

namespace angara::engine {
namespace {

constexpr double pi = std::numbers::pi;
/// The sky changes much faster with height than around the horizon.
constexpr std::size_t map_width = 512, map_height = 512;
constexpr double earth_radius = 6371e3;
/// Blender's, in radians.
constexpr double least_sun_size = 0.0005;

/// But for the phase functions, the glow changes so slowly around the horizon that a few lines of sight serve a row.
void bake_row(const AirModel& air, const dvec3& sun, double elevation, std::span<vec3> texels) {
    constexpr std::size_t spans = 16;
    const double up = std::sin(elevation), across = std::cos(elevation) * std::hypot(sun.x, sun.z);
    const auto cosine_at = [&](double azimuth) { return up * sun.y + across * std::cos(azimuth); };
    std::array<AirGlow, spans + 1> glows;
    for (std::size_t i = 0; i <= spans; ++i)
        glows[i] = air.glow({up, sun.y, cosine_at(pi * static_cast<double>(i) / spans)});

    const double sun_azimuth = std::atan2(sun.z, sun.x);
    for (std::size_t x = 0; x < texels.size(); ++x) {
        const double own_azimuth = ((static_cast<double>(x) + 0.5) / map_width - 0.5) * 2 * pi;
        const double azimuth = std::abs(std::remainder(own_azimuth - sun_azimuth, 2 * pi)), cosine = cosine_at(azimuth);
        const auto air_phase = static_cast<float>(3 / (16 * pi) * (1 + cosine * cosine));
        const auto aerosol_phase = static_cast<float>(air.aerosol_phase(cosine));
        const auto radiance = [&](const AirGlow& glow) {
            return glow.by_air * air_phase + glow.by_aerosols * aerosol_phase + glow.rest;
        };
        const double place = azimuth / pi * spans;
        const std::size_t before = std::min(static_cast<std::size_t>(place), spans - 1);
        const auto share = static_cast<float>(place - static_cast<double>(before));
        texels[x] = glm::max(glm::mix(radiance(glows[before]), radiance(glows[before + 1]), share), 0.0f);
    }
}

double elevation_of(std::size_t row) { return (0.5 - (static_cast<double>(row) + 0.5) / map_height) * pi; }

/// The single scattering model has no ground. The horizon fades to black within 24 degrees below it.
void fade_below_horizon(const AirModel& air, const dvec3& sun, std::span<vec3> texels) {
    std::vector<vec3> horizon(map_width);
    bake_row(air, sun, 0, horizon);
    for (std::size_t row = map_height / 2; row < map_height; ++row) {
        const auto fade = static_cast<float>(std::max(1 + 2.5 * std::sin(elevation_of(row)), 0.0));
        for (std::size_t x = 0; x < map_width; ++x) texels[row * map_width + x] = horizon[x] * (fade * fade * fade);
    }
}

/// Blender's disc darkens towards its limb, changes colour evenly from bottom to top, and sets behind the Earth. The
/// sun that stands for it is uniform, and gives the same light.
SkySun bake_sun(const Atmosphere& atmosphere, const AirModel& air, const dvec3& sun) {
    const double radius = 0.5 * std::max(glm::radians(atmosphere.sun_size), least_sun_size);
    const double elevation = std::asin(std::clamp(sun.y, -1.0, 1.0));
    const double horizon = -std::acos(earth_radius / (earth_radius + atmosphere.altitude));
    const vec3 bottom = air.sunlight(std::sin(elevation - radius)), top = air.sunlight(std::sin(elevation + radius));

    constexpr int slices = 256;
    constexpr double limb_darkening = 0.6;
    vec3 sum{0};
    for (int i = 0; i < slices; ++i) {
        const double share = (i + 0.5) / slices, y = 2 * share - 1, half_chord = std::sqrt(1 - y * y);
        if (elevation + y * radius < horizon) continue;
        // The integral across the slice of 1 - limb_darkening * (1 - sqrt(1 - r^2)), over the disc's area.
        const double light = (1 - limb_darkening) * 2 * half_chord + limb_darkening * pi / 2 * half_chord * half_chord;
        sum += glm::max(glm::mix(bottom, top, static_cast<float>(share)), 0.0f) *
               static_cast<float>(light * 2 / slices / pi);
    }
    // A wide disc's outer parts shine at a slant.
    const double slant = 0.5 + 0.5 * std::cos(radius);
    const float factor = atmosphere.sun_disc ? atmosphere.sun_intensity * static_cast<float>(slant) : 0;
    return {sun, sum * factor, static_cast<float>(2 * radius)};
}

} // namespace

BakedDaylight bake_atmosphere(const Atmosphere& atmosphere) {
    const double elevation = glm::radians(atmosphere.sun_elevation), rotation = glm::radians(atmosphere.sun_rotation);
    const dvec3 sun{std::cos(elevation) * std::sin(rotation), std::sin(elevation),
                    -std::cos(elevation) * std::cos(rotation)};
    const bool has_ground = atmosphere.multiple_scattering;
    const auto air = has_ground ? multiple_scattering_air(atmosphere) : single_scattering_air(atmosphere);

    std::vector<vec3> texels(map_width * map_height);
    tbb::parallel_for(std::size_t{0}, has_ground ? map_height : map_height / 2, [&](std::size_t row) {
        bake_row(*air, sun, elevation_of(row), std::span{texels}.subspan(row * map_width, map_width));
    });
    if (!has_ground) fade_below_horizon(*air, sun, texels);

    const auto bytes = std::as_bytes(std::span{texels});
    return {{"atmosphere", map_width, map_height, 3, SampleType::float32, {bytes.begin(), bytes.end()}},
            bake_sun(atmosphere, *air, sun)};
}

std::optional<BakedDaylight> bake_outdoor_sky(const Sky& sky) {
    if (sky.daylight) return bake_daylight(*sky.daylight);
    if (sky.atmosphere) return bake_atmosphere(*sky.atmosphere);
    return std::nullopt;
}

} // namespace angara::engine
