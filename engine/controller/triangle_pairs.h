// Two triangles that share an edge are stored, bounded and tested as one quad. It need not be flat.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "base/math.h"
#include "shared/geometry.h"

namespace angara::engine {

/// Embree drops what lies beyond about 1.8e18.
inline constexpr float max_coordinate = 1e18f;

using Triangle = std::array<vec3, 3>;

inline Bounds bounds_of(const Triangle& triangle) {
    Bounds box;
    for (const vec3& vertex : triangle) box.grow(vertex);
    return box;
}

inline vec3 corner_of(const gpu::TrianglePair& pair, std::size_t k) { return {pair.x[k], pair.y[k], pair.z[k]}; }

inline Bounds bounds_of(const gpu::TrianglePair& pair) {
    Bounds box;
    for (std::size_t k = 0; k < 4; ++k) box.grow(corner_of(pair, k));
    return box;
}

inline std::uint32_t triangle_count(const gpu::TrianglePair& pair) { return pair.triangles[1] == NO_INDEX ? 1 : 2; }

/// The first (0) or the second (1), with its vertices in the order that the mesh gave them.
Triangle triangle_of(const gpu::TrianglePair& pair, std::uint32_t which);

/// Whether a ray can hit it.
bool is_proper(const Triangle& triangle);

/// Puts each proper triangle in one pair, alone where no neighbour suits it. Neighbours are found by position, so the
/// order and the indices of a mesh matter little. The pairs count triangles from 0, and have no flags but their turns.
std::vector<gpu::TrianglePair> pair_triangles(std::span<const Triangle> triangles);

} // namespace angara::engine
