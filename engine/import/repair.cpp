#include "import/repair.h"

#include <algorithm>
#include <cmath>

#include "base/error.h"

namespace angara::engine {
namespace {

bool is_direction(const vec3& vector) { return std::isnormal(glm::dot(vector, vector)); }

void repair_normals(Geometry& geometry) {
    std::vector<vec3>& normals = geometry.normals;
    if (!std::all_of(normals.begin(), normals.end(), is_direction)) {
        std::vector<dvec3> sums(normals.size(), dvec3{0});
        for (const uvec3& triangle : geometry.triangles) {
            const auto corner = [&](int i) { return dvec3{geometry.positions[triangle[i]]}; };
            const dvec3 area = glm::cross(corner(1) - corner(0), corner(2) - corner(0));
            if (!std::isfinite(glm::dot(area, area))) continue;
            for (int i = 0; i < 3; ++i) sums[triangle[i]] += area;
        }
        for (std::size_t i = 0; i < normals.size(); ++i) {
            if (!is_direction(normals[i])) normals[i] = glm::normalize(sums[i]);
            if (!is_direction(normals[i])) normals[i] = {0, 1, 0};
        }
    }
    for (vec3& normal : normals) normal = glm::normalize(normal);
}

template <typename Vector>
void zero_non_finite(std::vector<Vector>& values) {
    for (Vector& value : values) {
        for (int c = 0; c < Vector::length(); ++c) {
            if (!std::isfinite(value[c])) value[c] = 0;
        }
    }
}

/// The default material is grey, and would darken the colours of a scan.
void show_vertex_colors(Scene& scene) {
    const auto white = static_cast<std::uint32_t>(scene.materials.size());
    for (Mesh& mesh : scene.meshes) {
        for (MeshPart& part : mesh.parts) {
            if (part.material || part.geometry->colors.empty()) continue;
            if (scene.materials.size() == white) scene.materials.push_back(matte_material("vertex colours", vec3{1}));
            part.material = white;
        }
    }
}

void view_first_camera(Scene& scene) {
    for (std::uint32_t i = 0; i < scene.nodes.size() && !scene.view; ++i) {
        if (scene.nodes[i].camera) scene.view = i;
    }
}

} // namespace

void repair(Geometry& geometry) {
    for (const uvec3& triangle : geometry.triangles) {
        const std::uint32_t highest = std::max({triangle.x, triangle.y, triangle.z});
        if (highest >= geometry.positions.size()) {
            fail(ErrorKind::input, "index {} is past its {} vertices", highest, geometry.positions.size());
        }
    }
    repair_normals(geometry);
    if (geometry.normals.empty() || std::ranges::none_of(geometry.tangents, is_direction)) geometry.tangents.clear();
    for (vec4& tangent : geometry.tangents)
        tangent = {is_direction(tangent) ? glm::normalize(vec3{tangent}) : vec3{0}, tangent.w < 0 ? -1 : 1};
    for (auto& uvs : geometry.uvs) zero_non_finite(uvs);
    zero_non_finite(geometry.colors);
}

void complete(Scene& scene) {
    validate(scene);
    show_vertex_colors(scene);
    view_first_camera(scene);
}

} // namespace angara::engine
