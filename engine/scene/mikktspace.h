// Tangents from UVs, as glTF, Blender and the programs that bake normal maps define them: Mikkelsen 2008, "Simulation
// of Wrinkled Surfaces Revisited".
#pragma once

#include <vector>

#include "scene/mesh.h"

namespace angara::engine {

/// The unit direction in which U rises on a triangle, and the sign of glTF's bitangent. All 0 where the triangle has no
/// area, in space or in these UVs.
vec4 triangle_tangent(const Geometry& geometry, const std::vector<vec2>& uvs, const uvec3& corners);

/// Three for each triangle, in the form of `Geometry::tangents`. The geometry must have normals and these UVs.
std::vector<vec4> mikktspace_tangents(const Geometry& geometry, const std::vector<vec2>& uvs);

} // namespace angara::engine
