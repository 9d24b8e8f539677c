// Asks the lights' kernel code questions, and estimates irradiance with it.
#pragma once

#include <limits>
#include <vector>

#include "controller/light/lights.h"

namespace angara::test {

using engine::dvec3;
using engine::vec3;

struct Receiver {
    vec3 position{0}, normal{0, 1, 0};
};

struct Sampled {
    gpu::float4 wi, radiance;
    gpu::float2 barycentrics;
    float distance, pdf;
    std::uint32_t is_delta, instance, triangle, group;
};

/// Sums over the lights that a ray meets. A triangle's radiance counts as 1.
struct Met {
    gpu::float4 radiance;
    /// By the balance heuristic against Ray::pdf.
    gpu::float4 weighted;
    float pdf;
    /// Of the last light, as is `group`.
    float distance;
    std::uint32_t count, group;
};

struct Ray {
    vec3 direction;
    float distance = std::numeric_limits<float>::infinity();
    /// The triangle that it hits; without one, it looks for the other lights.
    std::uint32_t emitter = NO_INDEX;
    bool from_camera = false;
    float pdf = 1;
};

struct LightScene {
    std::vector<engine::EmissiveTriangle> triangles;
    std::vector<engine::PlacedLight> lights;
    std::optional<Sky> sky;
};

struct Irradiance {
    dvec3 by_lights{0}, by_directions{0}, by_both{0};
    /// Of one light sample's grey value, relative to the mean.
    double deviation = 0;
};

inline constexpr std::uint32_t sky_group = 7;

/// Nothing casts a shadow. The kernel variant is the one that the renderer would choose.
class LightProbe {
public:
    /// Sets each triangle's `triangle` to its index.
    explicit LightProbe(LightScene scene);

    const engine::CompiledSky& sky() const { return sky_; }
    const engine::CompiledLights& lights() const { return lights_; }

    std::vector<Sampled> sample(const Receiver& receiver, const std::vector<vec3>& numbers) const;
    std::vector<Met> meet(const Receiver& receiver, const std::vector<Ray>& rays) const;
    /// In the tree's order.
    std::vector<float> leaf_probabilities(const Receiver& receiver) const;
    /// For a receiver without a normal, the integral of radiance over the sphere.
    Irradiance irradiance(const Receiver& receiver, std::size_t count = 1 << 17) const;

private:
    struct Query;
    template <typename Result>
    std::vector<Result> run(const char* kernel, std::vector<Query> queries) const;
    void add_light_samples(const Receiver& receiver, std::size_t count, Irradiance& sums) const;
    void add_direction_samples(const Receiver& receiver, std::size_t count, Irradiance& sums) const;

    LightScene scene_;
    engine::CompiledSky sky_;
    engine::CompiledLights lights_;
};

/// Halton points, cut to 24 bits like the renderer's.
std::vector<vec3> even_numbers(std::size_t count);
std::vector<vec3> random_numbers(std::size_t count, std::uint32_t seed = 1);

/// Of SkyLayout, SunLight, TriangleLight, Lamp, LightNode and LightLayout.
std::vector<std::uint32_t> device_struct_sizes();

/// Puts a light at `position`, shining along `direction`.
engine::PlacedLight place(const Light& light, const vec3& position, const vec3& direction = {0, -1, 0});

/// The greatest relative difference in a channel.
double relative_error(const dvec3& value, const dvec3& expected);

} // namespace angara::test
