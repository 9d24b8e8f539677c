#pragma once

#include <cstdint>

#include "base/math.h"
#include "shared/light.h"

namespace angara::engine {

/// Bounds on a set of emitters: what gpu::LightCluster holds, in a form that can be merged.
struct Cluster {
    Bounds bounds;
    /// The sum of the emitters' greatest intensities in grey, where a spot's is spread over the whole cone.
    float intensity = 0;
    /// Every emitter's normal lies within `spread` radians of `axis`.
    vec3 axis{0, 0, 1};
    float spread = 0;
    /// The greatest height of bounds.centre() over the plane of an emitter.
    float height = 0;
    /// CLUSTER_ flags.
    std::uint32_t flags = 0;
};

Cluster merge(const Cluster& a, const Cluster& b);

gpu::LightCluster pack(const Cluster& cluster);

} // namespace angara::engine
