// Packs the attributes of triangles, curves and points.
#pragma once

#include <bit>

#include "controller/meshes.h"
#include "controller/tangents.h"

namespace angara::engine {

/// As in kernels/geometry/octahedral.cl. It takes the first of `v`, `fallback` and +Z that has a direction.
std::uint32_t encode_direction(const dvec3& v, const dvec3& fallback = {0, 0, 1});

/// The inverse transpose but for a positive factor, which exists also for a transform that flattens.
glm::dmat3 normal_matrix(const dmat4& transform);

/// The flags of gpu::Surface that say which attributes it has.
std::uint32_t attribute_flags(const Geometry& geometry, const CornerTangents* generated);

/// The length of one triangle's attributes, or of one position's on a round surface.
inline std::size_t attribute_words(std::uint32_t flags) {
    return ((flags & SURFACE_ROUND) != 0 ? 1 : 3) * static_cast<std::size_t>(std::popcount(flags & SURFACE_ATTRIBUTES));
}

/// Fills in every triangle of the part, and its attributes, in the group's space. Tangents that were `generated` take
/// the place of the geometry's.
void pack_triangles(const GroupPart& part, const CornerTangents* generated, Triangle* triangles,
                    std::uint32_t* attributes);

/// Fills in the attributes of curves or points.
void pack_positions(const Geometry& geometry, std::uint32_t* attributes);

} // namespace angara::engine
