#pragma once

#include <vector>

#include "controller/light/lights.h"
#include "controller/top_level.h"

namespace angara::engine {

/// All that a surface's emissive triangles follow from.
struct EmissiveSurface {
    std::shared_ptr<const Geometry> geometry;
    dmat4 transform{1};
    /// Of its emission's InputSource.
    vec3 factor{1}, offset{0};
    std::optional<Texture> texture;
    TexelPart part = TexelPart::rgb;
    bool double_sided = false;
    /// Among the surfaces.
    std::uint32_t index = 0;
    /// As in PlacedSurface.
    std::uint32_t first_triangle = 0, first_emitter = 0;
    bool flattened = false;
    LightTrack track;
    /// It takes the place of the factor and the texture.
    EmissionGraph graph;
    ObjectValues object;

    bool is_sampled() const { return first_emitter != NO_INDEX; }
    bool operator==(const EmissiveSurface&) const = default;
};

/// In the order of their `first_emitter`, so those that are not sampled come last.
std::vector<EmissiveSurface> emissive_surfaces(const Scene& scene, const std::vector<Placement>& objects,
                                               const TopLevel& top_level, const CompiledMaterials& materials,
                                               MotionArena& motion);

/// About the greatest radiance of a surface that is not sampled, for texels of 1.
float unsampled_peak(const EmissiveSurface& surface);

/// Each one's `instance` is its surface, to whose track it points.
std::vector<EmissiveTriangle> emissive_triangles(const std::vector<EmissiveSurface>& all);

} // namespace angara::engine
