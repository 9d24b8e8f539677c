// Turns a scene's lights into the tables that kernels/light/lights.cl reads.
#pragma once

#include <cstdint>
#include <span>

#include "controller/light/sky.h"

namespace angara::engine {

/// How a light moves while the shutter is open.
struct LightTrack {
    /// As in shared/motion.h.
    std::uint32_t offset = NO_INDEX;
    /// From its place at the frame's own time. Empty where it stands still.
    std::vector<dmat4> keys;
    bool operator==(const LightTrack&) const = default;
};

struct EmissiveTriangle {
    /// World space, counter-clockwise from the emitting side. May be degenerate.
    vec3 vertices[3];
    /// Its mean, for choosing it. May be 0 only if it never emits.
    vec3 radiance{0};
    bool double_sided = false;
    /// Handed back in a LightSample.
    std::uint32_t instance = 0, triangle = 0;
    /// Null where it stands still.
    const LightTrack* track = nullptr;
    /// With a graph: the greatest radiance that was found on it, for any kind of ray.
    float peak = 0;
};

struct PlacedLight {
    Light light;
    dmat4 transform{1};
    std::uint32_t group = 0;
    LightTrack track;
    /// For a spot, or a lamp with a profile or a spread: whether glass may bend its light out of its cone.
    bool is_bent = false;
};

struct CompiledLights {
    gpu::LightLayout layout{};
    Arena arena;
    /// Whether some lamp has a size or a profile, or some light is hidden from more than the camera. Only kernels built
    /// with LAMP_SHAPES handle those.
    bool has_lamp_shapes = false;
};

/// Kernels know a triangle by its index in `triangles`. Lights that emit nothing are left out.
CompiledLights compile_lights(std::span<const EmissiveTriangle> triangles, std::span<const PlacedLight> lights,
                              const CompiledSky& sky, std::uint32_t sky_group);

} // namespace angara::engine
