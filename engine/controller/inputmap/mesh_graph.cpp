#include "controller/inputmap/mesh_graph.h"

#include <glm/matrix.hpp>

#include "scene/vertex_attributes.h"

namespace angara::engine {

MeshGraph::MeshGraph(const GraphProgram& program, const Geometry& geometry, const dmat4& transform, ObjectValues object)
    : program_(program), geometry_(geometry), transform_(transform),
      normal_matrix_(glm::transpose(glm::inverse(glm::dmat3{transform}))), object_(std::move(object)) {}

/// As `named_attribute` in kernels/geometry/named_attributes.cl.
vec4 MeshGraph::attribute(const std::string& name, const uvec3& corners, const vec3& shares) const {
    const auto [width, numbers] = vertex_attribute(geometry_, name);
    if (numbers.empty()) {
        const auto constant = object_.attributes.find(name);
        return constant != object_.attributes.end() ? constant->second : vec4{0};
    }
    vec4 sum{0, 0, 0, width < 4 ? 1 : 0};
    for (int corner = 0; corner < 3; ++corner) {
        for (std::size_t i = 0; i < width; ++i)
            sum[static_cast<int>(i)] += shares[corner] * numbers[corners[corner] * width + i];
    }
    return width == 1 ? vec4{vec3{sum.x}, 1} : sum;
}

vec3 MeshGraph::operator()(const uvec3& corners, const vec2& weights, std::uint32_t ray_kind) const {
    const vec3 shares{1 - weights.x - weights.y, weights};
    const auto mixed = [&](const auto& values) {
        return shares.x * values[corners.x] + shares.y * values[corners.y] + shares.z * values[corners.z];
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
    point.ray_depth = ray_kind == RAY_CAMERA ? 0 : 1;
    point.ray_length = 1;
    return evaluate_graph(
        program_, point,
        {.object = {object_.generated_scale, object_.generated_offset, vec3{transform_[3]}, object_.random},
         .attribute = [&](const std::string& name) { return attribute(name, corners, shares); }});
}

ObjectValues values_of_geometry(const Geometry& geometry) {
    const GeneratedSpace generated{finite_box(geometry.positions)};
    return {generated.scale, generated.offset};
}

} // namespace angara::engine
