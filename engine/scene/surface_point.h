// A rough look at a scene's surfaces on the host, for decisions that are made before anything is compiled.
#pragma once

#include <array>
#include <vector>

#include "scene/scene.h"

namespace angara::engine {

/// A mesh part at one of its places.
struct PlacedPart {
    const Geometry* geometry = nullptr;
    const Material* material = nullptr;
    dmat4 to_world{1};
    /// The kinds of ray that do not see it.
    std::uint32_t hidden_from = 0;
    /// The curves or points that `geometry` stands in for, if any.
    const Geometry* round = nullptr;

    /// In world space, counter-clockwise from the front also under a transform that mirrors.
    std::array<dvec3, 3> corners(std::uint32_t triangle) const;
};

/// It points into `part`.
PlacedPart place_part(const MeshPart& part, const Material& material, const dmat4& to_world,
                      std::uint32_t hidden_from = 0);

/// They point into the scene.
std::vector<PlacedPart> placed_parts(const Scene& scene);

/// Perpendicular to a triangle, towards its front, and as long as its area.
inline dvec3 area_vector(const std::array<dvec3, 3>& corners) {
    return 0.5 * glm::cross(corners[1] - corners[0], corners[2] - corners[0]);
}

struct SurfacePoint {
    const PlacedPart* part = nullptr;
    std::uint32_t triangle = 0;
    /// Of the triangle's second and third vertex.
    vec2 weights{0};

    dvec3 position() const;
    /// Unit and towards the front; zero for a triangle without area.
    dvec3 normal() const;
    /// The greatest component of a material input, from the nearest texel. A graph is not run: it counts as
    /// `of_graph`.
    float value(Input input, float of_graph) const;
};

} // namespace angara::engine
