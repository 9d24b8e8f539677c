// How bright and how dim a scene's light is, which the film must know before the first sample.
#pragma once

#include <span>
#include <vector>

#include "controller/emitters.h"

namespace angara::engine {

/// Radiances, as in CompiledScene.
struct LightRange {
    float brightest = 0, peak = 0, dimmest = std::numeric_limits<float>::infinity();
};

/// What the range takes from the emissive surfaces, wherever the camera is.
struct EmitterSummary {
    struct Source {
        vec3 position;
        /// Radiance times area.
        double intensity;
    };

    LightRange seen;
    std::vector<Source> sources;
};

EmitterSummary summarise_emitters(std::span<const EmissiveSurface> surfaces,
                                  std::span<const EmissiveTriangle> triangles);

/// `bounds` lie around all objects, if there are lamps.
LightRange light_range(const Scene& scene, const CompiledSky& sky, const EmitterSummary& emitters,
                       std::span<const PlacedLight> lamps, const vec3& eye, const Bounds& bounds);

} // namespace angara::engine
