#pragma once

#include <optional>

#include "scene/mesh.h"

namespace angara::engine {

struct Material;

/// How far along a ray a volume has become half opaque, as for the AOV "object-id", though no graph is run. The ray is
/// in the object's space, and the distance counts lengths of its direction. Nothing for other geometry.
std::optional<double> half_opaque_distance(const Geometry& geometry, const Material& material, const dmat4& to_world,
                                           const dvec3& origin, const dvec3& direction);

} // namespace angara::engine
