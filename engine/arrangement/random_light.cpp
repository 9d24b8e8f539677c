#include "arrangement/random_light.h"

#include <cstring>

#include <fmt/core.h>

namespace angara::engine::arrangement {
namespace {

/// Mostly between the warm white of a bulb and the blue of shade, with a luminance of 1.
vec3 random_tint(Rng& rng) {
    const double warmth = rng.uniform(-0.15, 0.22), green = rng.uniform(-0.03, 0.03);
    vec3 color{1 + warmth, 1 + green, 1 - 1.3 * warmth};
    if (rng.chance(0.1)) color *= from_hsv(rng.uniform(), 0.15, 1);
    return color / luminance(color);
}

/// A gradient with a few bright patches, which show in glossy surfaces.
std::shared_ptr<const Bitmap> generated_sky(Rng& rng) {
    constexpr int width = 64, height = 32;
    struct Patch {
        vec3 direction, radiance;
        double sharpness;
    };
    const vec3 zenith = random_tint(rng), ground = random_tint(rng) * 0.3f;
    const vec3 horizon = glm::mix(zenith, random_tint(rng), 0.7f);
    const auto haze = static_cast<float>(rng.uniform(0.8, 1.6));
    std::vector<Patch> patches(rng.between(1, 4));
    for (Patch& patch : patches) {
        patch = {rng.direction({10, 80}), random_tint(rng), rng.log_uniform(8, 80)};
        patch.radiance *= patch.sharpness * rng.uniform(0.1, 0.5);
    }
    Bitmap map{
        "generated sky", width, height, 3, SampleType::float32, std::vector<std::byte>(sizeof(vec3) * width * height)};
    for (int y = 0; y < height; ++y) {
        const auto up = static_cast<float>(std::cos(pi * (y + 0.5) / height)), across = std::sqrt(1 - up * up);
        const vec3 gradient = glm::mix(haze * horizon, up > 0 ? zenith : ground, std::sqrt(std::abs(up)));
        for (int x = 0; x < width; ++x) {
            const auto around = static_cast<float>(2 * pi * x / width);
            const vec3 direction{across * std::cos(around), up, across * std::sin(around)};
            vec3 color = gradient;
            for (const Patch& patch : patches) {
                const float exponent = static_cast<float>(patch.sharpness) * (glm::dot(direction, patch.direction) - 1);
                if (exponent > -12) color += patch.radiance * std::exp(exponent);
            }
            std::memcpy(&map.samples[sizeof color * (y * width + x)], &color, sizeof color);
        }
    }
    return std::make_shared<const Bitmap>(std::move(map));
}

class Lighter {
public:
    Lighter(Scene& scene, const Layout& layout, const Obstacles& obstacles, Rng rng)
        : scene_(scene), obstacles_(obstacles), centre_(layout.free_point()), radius_(layout.radius()), rng_(rng) {}

    /// The share of an even sky's light that reaches the objects from above.
    double open_share() const {
        constexpr int rays = 48;
        double open = 0, all = 0;
        for (int i = 0; i < rays; ++i) {
            const dvec3 direction = spiral_direction(i, 2 * rays);
            all += direction.y;
            if (is_open(direction)) open += direction.y;
        }
        return open / all;
    }

    /// Walls give back some of the light that they take.
    void set_sky(const SkyMap& map, double irradiance) {
        const auto strength = static_cast<float>(irradiance / (map.irradiance * (0.2 + 0.8 * open_share())));
        scene_.sky =
            Sky{.color = to_public(vec3{strength}), .map = handle_of(map.bitmap), .rotation = rng_.uniform(0, 360)};
    }

    /// Returns false where it would not reach the objects.
    bool add_sun(double irradiance) {
        const dvec3 direction = rng_.direction({20, 75});
        if (!is_open(direction)) return false;
        add("sun", {.type = LightType::sun, .angle = rng_.log_uniform(0.5, 6)}, direction, 0, irradiance);
        return true;
    }

    void add_lamp(int number, double irradiance) {
        const double wanted = radius_ * rng_.uniform(2.5, 5);
        dvec3 direction = up_axis;
        double distance = 0;
        // It stays on this side of walls and ceilings, as far away as it can.
        for (int tries = 0; tries < 8 && distance < 0.6 * wanted; ++tries) {
            const dvec3 other = rng_.direction({20, 85});
            const std::optional<Obstacles::Hit> wall = obstacles_.cast(centre_, other, wanted / 0.75);
            const double room = wall ? 0.75 * wall->distance : wanted;
            if (room <= distance) continue;
            direction = other;
            distance = room;
        }
        const auto size = static_cast<float>(distance * rng_.log_uniform(0.02, 0.2));
        Light light{.type = LightType::disc, .radius = size};
        // What turns its radiance or intensity into the irradiance on a surface that faces it.
        double reach = pi * size * size / (distance * distance);
        if (const double kind = rng_.uniform(); kind < 0.35) {
            light = {.type = LightType::rectangle, .size = {static_cast<float>(pi) * size, size}};
        } else if (kind < 0.6) {
            light.type = LightType::sphere;
        } else if (kind < 0.75) {
            light.type = LightType::spot;
            light.outer_angle = glm::degrees(std::atan(radius_ * rng_.uniform(1.3, 2) / distance));
            light.inner_angle = light.outer_angle * rng_.uniform(0.4, 0.9);
            reach = 1 / (distance * distance);
        }
        add(fmt::format("lamp {}", number), light, direction, distance, irradiance / reach);
    }

private:
    bool is_open(const dvec3& direction) const { return !obstacles_.cast(centre_, direction, max_coordinate); }

    void add(const std::string& name, Light light, const dvec3& direction, double distance, double strength) {
        light.name = name;
        light.color = to_public(random_tint(rng_));
        // Light from the side meets the floor at a slant, but the objects head-on.
        light.intensity = static_cast<float>(strength / (0.4 + 0.6 * direction.y));
        const dmat3 frame = frame_around(direction) * yaw(rng_.angle());
        const dmat4 transform{{frame[2], 0}, {frame[0], 0}, {direction, 0}, {centre_ + distance * direction, 1}};
        scene_.nodes.push_back({.name = name, .transform = transform, .light = scene_.lights.size()});
        scene_.lights.push_back(std::move(light));
    }

    Scene& scene_;
    const Obstacles& obstacles_;
    dvec3 centre_;
    double radius_;
    Rng rng_;
};

} // namespace

void add_random_light(Scene& scene, const Layout& layout, const Obstacles& obstacles, const Catalogue& catalogue,
                      const ArrangementOptions& options, Rng rng) {
    Lighter lighter{scene, layout, obstacles, rng.stream("lamps")};
    const BackdropLight& own = catalogue.backdrop_light();
    const double irradiance = pi * rng.uniform(options.brightness) * std::exp2(-own.exposure);
    const int lamps = rng.between(options.lamp_count.low, options.lamp_count.high);
    double sky_share = lamps == 0 ? 1 : rng.uniform(0.15, 0.55);
    double lamp_share = lighter.open_share() < 0.2 ? 1 : 1 - sky_share;
    if (own.lights_itself) lamp_share = rng.uniform(0.1, 0.4);

    if (catalogue.sky_count() > 0) {
        if (lamps > 0 && !own.lights_itself && lamp_share < 1) {
            // A user's sky leads, and the lamps help.
            lamp_share /= 2;
            sky_share = 1 - lamp_share;
        }
        lighter.set_sky(*catalogue.sky(rng.below(catalogue.sky_count())), sky_share * irradiance);
    } else if (!own.lights_itself) {
        if (rng.chance(0.3) && lighter.add_sun(0.6 * irradiance)) {
            sky_share *= 0.5;
            lamp_share *= 0.3;
        }
        lighter.set_sky(measured_sky(generated_sky(rng)), sky_share * irradiance);
    }

    std::vector<double> weights(lamps);
    double sum = 0;
    for (double& weight : weights) sum += weight = rng.log_uniform(0.15, 1);
    for (int i = 0; i < lamps; ++i) lighter.add_lamp(i + 1, lamp_share * irradiance * weights[i] / sum);
}

} // namespace angara::engine::arrangement
