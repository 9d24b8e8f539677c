// At a seam, a hard edge or a border between materials, one point is several vertices, and a graph may give each
// another value. The point moves by their mean, and a height acts along the mean of their normals. So no crack opens.

#include "refine/displace.h"

#include <algorithm>
#include <cmath>

#include <tbb/parallel_for.h>

#include "base/error.h"
#include "controller/inputmap/mesh_graph.h"
#include "scene/mikktspace.h"

namespace angara::engine {
namespace {

void check(const GraphDisplacement& displacement, std::size_t part_count) {
    if (!std::isfinite(displacement.scale) || !std::isfinite(displacement.midlevel.value_or(0)))
        fail(ErrorKind::input, "a displacement's midlevel and scale must be finite");
    if (!displacement.parts) return;
    for (const std::uint32_t part : *displacement.parts) {
        if (part >= part_count)
            fail(ErrorKind::input, "a displacement's part {} is past the {} parts", part, part_count);
    }
}

/// For each vertex, a triangle's corner that has it.
std::vector<std::uint32_t> first_corners(const Geometry& geometry) {
    std::vector<std::uint32_t> corners(geometry.positions.size());
    for (std::size_t i = 3 * geometry.triangles.size(); i-- > 0;)
        corners[geometry.triangles[i / 3][static_cast<int>(i % 3)]] = i;
    return corners;
}

/// For each vertex: a height in x, or a vector in the mesh's space.
std::vector<dvec3> evaluate(const GraphDisplacement& displacement, const GraphProgram& program,
                            const Geometry& geometry) {
    std::vector<vec4> tangents;
    if (displacement.kind == DisplacementKind::tangent_vector && !geometry.triangles.empty()) {
        if (geometry.uvs[0].empty())
            fail(ErrorKind::input, "a displacement in tangent space needs UVs; give it in object space");
        tangents = mikktspace_tangents(geometry, geometry.uvs[0]);
    }
    const double midlevel = displacement.midlevel.value_or(displacement.kind == DisplacementKind::height ? 0.5f : 0);
    const MeshGraph graph{program, geometry, dmat4{1}, {}};
    const std::vector<std::uint32_t> corners = first_corners(geometry);
    std::vector<dvec3> values(corners.size());
    tbb::parallel_for(std::size_t{0}, values.size(), [&](std::size_t vertex) {
        const uvec3& triangle = geometry.triangles[corners[vertex] / 3];
        const auto k = static_cast<int>(corners[vertex] % 3);
        const vec3 value = graph({triangle[k], triangle[(k + 1) % 3], triangle[(k + 2) % 3]}, vec2{0}, RAY_CAMERA);
        values[vertex] = (dvec3{value} - midlevel) * double{displacement.scale};
        if (tangents.empty()) return;
        const vec4& tangent = tangents[corners[vertex]];
        const vec3& normal = geometry.normals[vertex];
        values[vertex] =
            glm::dmat3{vec3{tangent}, normal, glm::cross(normal, vec3{tangent}) * tangent.w} * values[vertex];
    });
    return values;
}

std::vector<dvec3> point_normals(const PolygonSurface& surface, const CornerChannel& normals) {
    std::vector<dvec3> sums(surface.points.size(), dvec3{0});
    std::vector<bool> is_counted(normals.values.size());
    for (std::size_t corner = 0; corner < surface.corners.size(); ++corner) {
        const std::uint32_t index = normals.indices[corner];
        if (!is_counted[index]) sums[surface.corners[corner]] += unit_or_zero(dvec3{normals.values[index]});
        is_counted[index] = true;
    }
    for (dvec3& sum : sums) sum = unit_or_zero(sum);
    return sums;
}

void move_points(PolygonSurface& surface, const std::vector<SplitPart>& parts,
                 std::span<const GraphDisplacement> displacements) {
    const std::vector<dvec3> normals = point_normals(surface, *surface.normals());
    std::vector<std::uint32_t> vertex_counts(surface.points.size());
    for (const SplitPart& part : parts) {
        for (const std::uint32_t corner : part.corners) ++vertex_counts[surface.corners[corner]];
    }
    for (const GraphDisplacement& displacement : displacements) {
        check(displacement, parts.size());
        const bool is_height = displacement.kind == DisplacementKind::height;
        const GraphOutput output{displacement.graph.get(), is_height ? InputKind::scalar : InputKind::color,
                                 "a displacement"};
        const GraphProgram program = compile_graph({&output, 1});
        for (std::uint32_t p = 0; p < parts.size(); ++p) {
            if (displacement.parts && std::ranges::count(*displacement.parts, p) == 0) continue;
            const std::vector<dvec3> values = evaluate(displacement, program, parts[p].geometry);
            for (std::size_t vertex = 0; vertex < values.size(); ++vertex) {
                const std::uint32_t point = surface.corners[parts[p].corners[vertex]];
                const dvec3 offset = is_height ? values[vertex].x * normals[point] : values[vertex];
                surface.points[point] += offset / static_cast<double>(vertex_counts[point]);
            }
        }
    }
}

/// By the least rotation that takes one unit vector to the other. A half turn has none, and gives `to`.
dvec3 turned(const dvec3& vector, const dvec3& from, const dvec3& to) {
    const dvec3 axis = glm::cross(from, to);
    const double cosine = glm::dot(from, to);
    if (to == dvec3{0}) return vector;
    if (from == dvec3{0} || cosine < -0.999) return to;
    return vector * cosine + glm::cross(axis, vector) + axis * (glm::dot(axis, vector) / (1 + cosine));
}

} // namespace

void displace(PolygonSurface& surface, const std::vector<SplitPart>& parts,
              std::span<const GraphDisplacement> displacements) {
    // A normal turns as its faces do. So one that is smoother than the faces stays so, and no displacement is none.
    CornerChannel& normals = *surface.normals();
    const std::vector<dvec3> before = mean_face_normals(surface, normals);
    move_points(surface, parts, displacements);
    const std::vector<dvec3> after = mean_face_normals(surface, normals);
    for (std::size_t i = 0; i < after.size(); ++i)
        normals.values[i] = {turned(dvec3{normals.values[i]}, before[i], after[i]), 0};
}

} // namespace angara::engine
