// The atmosphere and the treatment of multiple scattering follow Hillaire 2020, "A Scalable and Production Ready Sky
// and Atmosphere Rendering Technique". Lengths are in kilometres, from the centre of the Earth.
#include "controller/light/daylight.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include <glm/exponential.hpp>
#include <tbb/parallel_for.h>

namespace angara::engine {
namespace {

constexpr float pi = std::numbers::pi_v<float>;
constexpr int map_width = 512, map_height = 256;
constexpr float ground_radius = 6360, thickness = 80;
/// The air takes about a tenth of it, which leaves pi.
constexpr float solar_irradiance = 3.5f;
constexpr float rayleigh_height = 8, haze_height = 1.2f, haze_albedo = 0.9f, haze_anisotropy = 0.76f;
constexpr vec3 rayleigh_scattering{5.802e-3f, 13.558e-3f, 33.1e-3f};
constexpr vec3 ozone_absorption{0.650e-3f, 1.881e-3f, 0.085e-3f};

/// Coefficients for one kilometre.
struct Air {
    vec3 rayleigh, haze, extinction;
};

/// Light scattered along a ray.
struct Glow {
    /// Sunlight scattered once, before the phase functions.
    vec3 rayleigh{0}, haze{0};
    /// Light scattered more than once, and that of the ground.
    vec3 diffuse{0};
    /// The share of an even light that is scattered.
    vec3 transfer{0};
};

float height_of(const vec3& point) { return std::max(glm::length(point) - ground_radius, 0.0f); }

/// Where a ray from within the atmosphere leaves it or meets the ground.
struct RayEnd {
    float distance;
    bool on_ground;
};

RayEnd ray_end(const vec3& origin, const vec3& direction) {
    const double along = glm::dot(dvec3{origin}, dvec3{direction});
    const double beside2 = glm::dot(dvec3{origin}, dvec3{origin}) - along * along;
    const double low = ground_radius, high = ground_radius + thickness;
    if (along < 0 && beside2 < low * low) {
        return {static_cast<float>(std::max(-along - std::sqrt(low * low - beside2), 0.0)), true};
    }
    return {static_cast<float>(std::sqrt(std::max(high * high - beside2, 0.0)) - along), false};
}

/// Calls visit(point, length) for steps that lengthen with distance, as the air thins. A point a little before
/// the middle of its step cancels the leading error for a density that falls exponentially.
template <typename Visit>
void march(const vec3& origin, const vec3& direction, float distance, int steps, Visit visit) {
    const float first = distance / static_cast<float>(steps * steps);
    for (int step = 0; step < steps; ++step) {
        const auto i = static_cast<float>(step);
        visit(origin + direction * (first * (i * i + i + 1.0f / 3)), first * (2 * i + 1));
    }
}

class ClearAir {
public:
    /// The sun lies in the XY plane, and the viewer on the Y axis.
    ClearAir(const Daylight& day, const vec3& sun) : sun_{sun}, ground_albedo_{to_engine(day.ground_albedo)} {
        // Angstrom's law with the coefficient of Preetham et al. 1999, at 680, 550 and 440 nm.
        const float turbidity = std::clamp(day.turbidity, 1.0f, 10.0f);
        haze_extinction_ =
            glm::pow(vec3{0.68f, 0.55f, 0.44f}, vec3{-1.3f}) * (0.04608f * turbidity - 0.04586f) / haze_height;

        Layers layers{};
        tbb::parallel_for(std::size_t{0}, layers.size(), [&](std::size_t i) {
            const float share = static_cast<float>(i) / (layer_count - 1);
            layers[i] = even_light_at(0.01f + share * share * (thickness - 1));
        });
        even_light_ = layers;
    }

    vec3 sunlight_at(const vec3& point) const {
        const RayEnd end = ray_end(point, sun_);
        if (end.on_ground) return vec3{0};
        vec3 depth{0};
        march(point, sun_, end.distance, 20,
              [&](const vec3& on_ray, float length) { depth += air_at(height_of(on_ray)).extinction * length; });
        return solar_irradiance * glm::exp(-depth);
    }

    Glow glow(const vec3& origin, const vec3& direction, int steps) const {
        const RayEnd end = ray_end(origin, direction);
        Glow sum;
        vec3 transmittance{1};
        march(origin, direction, end.distance, steps, [&](const vec3& point, float length) {
            const float height = height_of(point);
            const Air air = air_at(height);
            const vec3 passed = glm::exp(-air.extinction * length);
            const vec3 seen = transmittance * (1.0f - passed) / air.extinction;
            const vec3 sunlight = sunlight_at(point);
            sum.rayleigh += seen * air.rayleigh * sunlight;
            sum.haze += seen * air.haze * sunlight;
            sum.diffuse += seen * (air.rayleigh + air.haze) * even_light(height);
            sum.transfer += seen * (air.rayleigh + air.haze);
            transmittance *= passed;
        });
        if (end.on_ground) {
            const vec3 up = glm::normalize(origin + direction * end.distance);
            const vec3 irradiance = sunlight_at(up * (ground_radius + 0.01f)) * std::max(glm::dot(up, sun_), 0.0f);
            sum.diffuse += transmittance * ground_albedo_ * irradiance / pi;
        }
        return sum;
    }

private:
    static constexpr int layer_count = 12;
    using Layers = std::array<vec3, layer_count>;

    Air air_at(float height) const {
        const vec3 rayleigh = rayleigh_scattering * std::exp(-height / rayleigh_height);
        const vec3 haze = haze_extinction_ * std::exp(-height / haze_height);
        const vec3 ozone = ozone_absorption * std::max(1 - std::abs(height - 25) / 15, 0.0f);
        return {rayleigh, haze * haze_albedo, rayleigh + haze + ozone};
    }

    /// The mean radiance of scattered light. Each order is taken to be the same share of the one before.
    vec3 even_light_at(float height) const {
        constexpr int count = 48;
        vec3 once{0}, transfer{0};
        for (int i = 0; i < count; ++i) {
            const float y = 1 - (2 * static_cast<float>(i) + 1) / count, across = std::sqrt(1 - y * y);
            const float angle = static_cast<float>(i) * 2 * pi * std::numbers::phi_v<float>;
            const Glow ray =
                glow({0, ground_radius + height, 0}, {across * std::cos(angle), y, across * std::sin(angle)}, 12);
            once += ((ray.rayleigh + ray.haze) / (4 * pi) + ray.diffuse) / float{count};
            transfer += ray.transfer / float{count};
        }
        return once / (1.0f - transfer);
    }

    vec3 even_light(float height) const {
        const float place = std::min(std::sqrt(height / thickness), 0.999f) * (layer_count - 1);
        const auto below = static_cast<std::size_t>(place);
        return glm::mix(even_light_[below], even_light_[below + 1], place - std::floor(place));
    }

    vec3 sun_, ground_albedo_, haze_extinction_{0};
    Layers even_light_{};
};

float rayleigh_phase(float cosine) { return 3 / (16 * pi) * (1 + cosine * cosine); }

// Cornette and Shanks 1992.
float haze_phase(float cosine) {
    constexpr float g = haze_anisotropy;
    const float base = 1 + g * g - 2 * g * cosine;
    return 3 / (8 * pi) * (1 - g * g) / (2 + g * g) * (1 + cosine * cosine) / (base * std::sqrt(base));
}

constexpr vec3 viewer{0, ground_radius + 0.01f, 0};

/// Fills a row above the horizon, and returns the irradiance that it gives the ground. But for the phase functions, the
/// glow changes so slowly with the angle from the sun that a few rays serve.
vec3 bake_row(const ClearAir& air, const vec3& sun, int row, std::span<vec3> texels) {
    const float theta = (static_cast<float>(row) + 0.5f) * pi / map_height;
    const float up = std::cos(theta), across = std::sin(theta);
    constexpr std::size_t spans = 4;
    std::array<Glow, spans + 1> rays;
    for (std::size_t i = 0; i <= spans; ++i) {
        const float towards = 1 - 2 * static_cast<float>(i) / spans;
        rays[i] = air.glow(viewer, {across * towards, up, across * std::sqrt(1 - towards * towards)}, 32);
    }

    const float sun_phi = std::atan2(sun.z, sun.x), sun_across = std::hypot(sun.x, sun.z);
    vec3 sum{0};
    for (std::size_t x = 0; x < texels.size(); ++x) {
        const float towards = std::cos(((static_cast<float>(x) + 0.5f) / map_width - 0.5f) * 2 * pi - sun_phi);
        const float cosine = across * sun_across * towards + up * sun.y;
        const float rayleigh = rayleigh_phase(cosine), haze = haze_phase(cosine);
        const auto radiance = [&](const Glow& ray) { return ray.rayleigh * rayleigh + ray.haze * haze + ray.diffuse; };
        const float place = std::clamp(0.5f - 0.5f * towards, 0.0f, 0.9999f) * spans;
        const auto before = static_cast<std::size_t>(place);
        texels[x] = glm::mix(radiance(rays[before]), radiance(rays[before + 1]), place - std::floor(place));
        sum += texels[x];
    }
    return sum * (up * across * 2 * pi * pi / (map_width * map_height));
}

} // namespace

BakedDaylight bake_daylight(const Daylight& daylight) {
    const float length = glm::length(to_engine(daylight.sun_direction));
    if (!(length > 0 && std::isfinite(length)))
        fail(ErrorKind::input, "daylight: the sun's direction must not be zero");
    const vec3 sun = to_engine(daylight.sun_direction) / length;
    const ClearAir air{daylight, {std::hypot(sun.x, sun.z), sun.y, 0}};
    const vec3 sunlight = air.sunlight_at(viewer);

    std::vector<vec3> texels(std::size_t{map_width} * map_height);
    std::array<vec3, map_height / 2> row_irradiance{};
    tbb::parallel_for(0, map_height / 2, [&](int row) {
        const auto y = static_cast<std::size_t>(row);
        row_irradiance[y] = bake_row(air, sun, row, std::span{texels}.subspan(y * map_width, map_width));
    });
    vec3 irradiance = sunlight * std::max(sun.y, 0.0f);
    for (const vec3& part : row_irradiance) irradiance += part;
    std::ranges::fill(std::span{texels}.last(texels.size() / 2), to_engine(daylight.ground_albedo) * irradiance / pi);

    const auto bytes = std::as_bytes(std::span{texels});
    return {{"daylight", map_width, map_height, 3, SampleType::float32, {bytes.begin(), bytes.end()}}, {sun, sunlight}};
}

} // namespace angara::engine
