#pragma once

#include "controller/inputmap/evaluate.h"
#include "controller/inputmap/object_values.h"
#include "scene/mesh.h"

namespace angara::engine {

/// Runs a graph on the triangles of a placed mesh, as seen from straight above each. The geometry and the program must
/// outlive it.
class MeshGraph {
public:
    MeshGraph(const GraphProgram& program, const Geometry& geometry, const dmat4& transform, ObjectValues object);

    /// `weights` are those of the second and the third corner.
    vec3 operator()(const uvec3& corners, const vec2& weights, std::uint32_t ray_kind) const;

private:
    vec4 attribute(const std::string& name, const uvec3& corners, const vec3& shares) const;

    const GraphProgram& program_;
    const Geometry& geometry_;
    dmat4 transform_;
    /// Its columns are the rows of the inverse of the transform.
    glm::mat3 normal_matrix_;
    ObjectValues object_;
};

/// For where only the geometry is at hand.
ObjectValues values_of_geometry(const Geometry& geometry);

} // namespace angara::engine
