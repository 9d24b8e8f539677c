#pragma once

#include <optional>

#include "controller/arena.h"
#include "scene/light.h"
#include "shared/light.h"

namespace angara::engine {

/// Lights are weighed by this, not by luminance, which would leave a blue one noisy.
inline float grey(const vec3& color) { return (color.r + color.g + color.b) / 3; }

/// The sun that goes with daylight or an atmosphere.
struct SkySun {
    /// Unit, towards the sun.
    vec3 direction{0, 1, 0};
    vec3 irradiance{0};
    /// Its diameter in radians.
    float angle = 0.00925f;
    /// Whether rays that run the sky's graph find it there.
    bool is_in_graph = false;

    bool operator==(const SkySun&) const = default;
};

struct CompiledSky {
    gpu::SkyLayout layout{};
    /// Empty for a uniform sky. It depends on neither colour nor rotation.
    Arena arena;
    /// The greatest radiance in any channel, a daylight's sun included.
    float brightest = 0;
    /// The radiance averaged over all directions, without that sun.
    vec3 mean{0};
    /// compile_lights() adds it to the scene's suns.
    std::optional<SkySun> sun;

    /// The figures before colour and rotation.
    struct Plain {
        vec3 brightest{1}, mean{1};
        float sampled_irradiance = 0;
        std::optional<SkySun> sun;
    } plain;
};

/// No sky is a black one.
CompiledSky compile_sky(const std::optional<Sky>& sky);

/// Gives a compiled sky another colour and rotation, and leaves its arena alone. With daylight, compile the lights
/// again, since the sun follows.
void adjust_sky(CompiledSky& sky, const vec3& color, float rotation);

} // namespace angara::engine
