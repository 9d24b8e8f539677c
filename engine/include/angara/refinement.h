// Subdivision and displacement. They make new meshes of triangles, at once.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "angara/ids.h"
#include "angara/input_map.h"
#include "angara/mesh.h"
#include "angara/polygons.h"
#include "angara/subdivision.h"

namespace angara {

class Scene;

enum class DisplacementKind {
    /// A number, along the normal.
    height,
    /// A vector along the tangent, the normal and the bitangent.
    tangent_vector,
    /// A vector along the mesh's own axes.
    object_vector,
};

/// Moves each vertex by `(map - midlevel) * scale`, in the mesh's own units.
struct Displacement {
    InputMap map;
    DisplacementKind kind = DisplacementKind::height;
    /// By default 0.5 for a height, and 0 for a vector.
    std::optional<float> midlevel;
    float scale = 1;
    /// The parts that it moves; by default, all.
    std::optional<std::vector<std::uint32_t>> parts;
};

struct Refinement {
    std::optional<Subdivision> subdivision;
    /// They follow the subdivision, and add up.
    std::vector<Displacement> displacements;
};

/// A mesh for each part. These throw an input error for a value that is not valid, and where the subdivision would make
/// more than its `max_triangles`.
std::vector<Mesh> refined(const Polygons& polygons, const Refinement& refinement = {});

/// The parts count as one surface, whose vertices are joined wherever they lie in one place.
std::vector<Mesh> refined(const std::vector<Mesh>& parts, const Refinement& refinement);

/// A copy of the scene, in which an object and those below it have their meshes refined. None may have a deformer.
Scene refined(const Scene& scene, ObjectId object, const Refinement& refinement);

} // namespace angara
