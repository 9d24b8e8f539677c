#include "controller/inputmap/mesh_graph.h"

#include <glm/matrix.hpp>

namespace angara::engine {
namespace {

nodes::GraphObject object_of(const Geometry& geometry, const dmat4& transform) {
    Bounds box;
    for (const vec3& position : geometry.positions) box.grow(position);
    const vec3 scale = glm::mix(vec3{0}, 1.0f / box.size(), glm::greaterThan(box.size(), vec3{0}));
    return {scale, 0.5f - box.centre() * scale, vec3{transform[3]}, 0.5f};
}

} // namespace

MeshGraph::MeshGraph(const GraphProgram& program, const Geometry& geometry, const dmat4& transform)
    : program_(program), geometry_(geometry), transform_(transform),
      normal_matrix_(glm::transpose(glm::inverse(glm::dmat3{transform}))), object_(object_of(geometry, transform)) {}

vec3 MeshGraph::operator()(const uvec3& corners, const vec2& weights, std::uint32_t ray_kind) const {
    const auto mixed = [&](const auto& values) {
        return (1 - weights.x - weights.y) * values[corners.x] + weights.x * values[corners.y] +
               weights.y * values[corners.z];
    };
    const std::vector<vec3>& positions = geometry_.positions;
    const vec3 edge = positions[corners.y] - positions[corners.x];
    const vec3 flat = glm::cross(edge, positions[corners.z] - positions[corners.x]);

    GraphPoint point = plain_point();
    point.object_position = mixed(positions);
    point.position = transform_ * glm::dvec4{point.object_position, 1};
    point.to_object = {normal_matrix_[0], normal_matrix_[1], normal_matrix_[2]};
    point.geometric_normal = point.incoming = nodes::unit_or(normal_matrix_ * flat, point.incoming);
    const vec3 normal =
        nodes::unit_or(normal_matrix_ * (geometry_.normals.empty() ? flat : mixed(geometry_.normals)), point.incoming);
    const vec3 across = nodes::unit_or(glm::cross(normal, glm::mat3{transform_} * edge), point.basis.y);
    point.basis = {glm::cross(across, normal), across, normal};
    const vec2 uv = geometry_.uvs[0].empty() ? vec2{0} : mixed(geometry_.uvs[0]);
    point.uv = {uv, geometry_.uvs[1].empty() ? uv : mixed(geometry_.uvs[1])};
    point.ray_kind = ray_kind;
    point.ray_length = 1;
    return evaluate_graph(program_, point, {.object = object_});
}

} // namespace angara::engine
