// Packs the attributes of triangles.
#pragma once

#include <bit>

#include "controller/meshes.h"
#include "controller/tangents.h"

namespace angara::engine {

/// The flags of gpu::Surface that say which attributes it has.
std::uint32_t attribute_flags(const Geometry& geometry, const CornerTangents* generated);

/// The length of one triangle's attributes.
inline std::size_t attribute_words(std::uint32_t flags) {
    return 3 * static_cast<std::size_t>(std::popcount(flags & SURFACE_ATTRIBUTES));
}

/// Fills in every triangle of the part, and its attributes, in the group's space. Tangents that were `generated` take
/// the place of the geometry's.
void pack_triangles(const GroupPart& part, const CornerTangents* generated, Triangle* triangles,
                    std::uint32_t* attributes);

} // namespace angara::engine
