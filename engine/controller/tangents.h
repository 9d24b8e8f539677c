// The tangents that a material needs and its mesh lacks.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include <glm/ext/vector_int4_sized.hpp>

#include "base/math.h"

namespace angara::engine {

struct Geometry;
struct Material;
struct Scene;

/// The UV set that its tangents follow. Nothing where it looks the same with any tangents.
std::optional<int> tangent_uv_set(const Material& material);

/// Three for each triangle, as in `Geometry::tangents` but scaled to 16-bit integers.
using CornerTangents = std::vector<glm::i16vec4>;

/// MikkTSpace's tangents, around any that the geometry has. They are made once for each geometry and UV set.
///
/// Null where kernels need none: the geometry has all of its own; or it has none, and there is no `uv_set`, or each
/// triangle's own tangent is the right one.
std::shared_ptr<const CornerTangents> generated_tangents(const std::shared_ptr<const Geometry>& geometry,
                                                         std::optional<int> uv_set);

/// Frees those of the geometries that are gone.
void free_unused_tangents();

/// Whether any mesh of a node gets them.
bool has_generated_tangents(const Scene& scene);

} // namespace angara::engine
