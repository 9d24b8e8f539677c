#include "import/obj/part_builder.h"

#include "base/error.h"
#include "import/classic_material.h"
#include "import/obj/polygon.h"
#include "import/repair.h"

namespace angara::engine::obj {
namespace {

/// What tinyobjloader gives for an index that is left out.
constexpr int absent = -1;

template <typename Vector>
Vector element(const std::vector<float>& values, int index, std::string_view kind) {
    const std::size_t length = Vector::length(), count = values.size() / length;
    if (index < 0 || static_cast<std::size_t>(index) >= count) {
        fail(ErrorKind::input, "{} index {} is past the file's {}", kind, std::int64_t{index} + 1, count);
    }
    Vector vector{};
    for (int c = 0; c < Vector::length(); ++c) vector[c] = values[index * length + c];
    return vector;
}

} // namespace

std::uint32_t PartBuilder::add_vertex(const tinyobj::index_t& corner, unsigned smoothing_group) {
    const bool has_normal = corner.normal_index != absent && !arrays_.normals.empty();
    const bool has_uv = corner.texcoord_index != absent && !arrays_.texcoords.empty();
    const auto next = static_cast<std::uint32_t>(geometry_.positions.size());
    // Where other faces have normals, a flat one needs vertices of its own.
    if (has_normal || smoothing_group > 0) {
        const Key key{corner.vertex_index, corner.texcoord_index,
                      has_normal ? corner.normal_index : -std::int64_t{smoothing_group}};
        const auto [entry, is_new] = vertices_.try_emplace(key, next);
        if (!is_new) return entry->second;
        if (!has_normal) smooth_vertices_.emplace_back(next, Key{corner.vertex_index, 0, smoothing_group});
        has_normals_ = true;
    }
    has_uvs_ = has_uvs_ || has_uv;
    geometry_.positions.push_back(element<vec3>(arrays_.vertices, corner.vertex_index, "vertex"));
    geometry_.normals.push_back(has_normal ? element<vec3>(arrays_.normals, corner.normal_index, "normal") : vec3{0});
    geometry_.uvs[0].push_back(
        flip_v(has_uv ? element<vec2>(arrays_.texcoords, corner.texcoord_index, "UV") : vec2{0}));
    if (!arrays_.colors.empty()) {
        const auto color = element<vec3>(arrays_.colors, corner.vertex_index, "colour");
        geometry_.colors.emplace_back(srgb_to_linear(color.r), srgb_to_linear(color.g), srgb_to_linear(color.b), 1);
    }
    return next;
}

void PartBuilder::add_face(std::span<const tinyobj::index_t> corners, unsigned smoothing_group) {
    std::vector<std::uint32_t> vertices(corners.size());
    std::vector<vec3> points(corners.size());
    for (std::size_t i = 0; i < corners.size(); ++i) {
        vertices[i] = add_vertex(corners[i], smoothing_group);
        points[i] = geometry_.positions[vertices[i]];
    }
    vec3 area{0};
    for (const uvec3& t : triangulate(points)) {
        geometry_.triangles.emplace_back(vertices[t.x], vertices[t.y], vertices[t.z]);
        area += glm::cross(points[t.y] - points[t.x], points[t.z] - points[t.x]);
    }
    for (const tinyobj::index_t& corner : corners) {
        if (smoothing_group == 0 || (corner.normal_index != absent && !arrays_.normals.empty())) continue;
        smooth_normals_.try_emplace({corner.vertex_index, 0, smoothing_group}, 0.0f).first->second += area;
    }
}

Geometry PartBuilder::finish() {
    for (const auto& [vertex, key] : smooth_vertices_) geometry_.normals[vertex] = smooth_normals_.at(key);
    if (!has_normals_) geometry_.normals = std::vector<vec3>{};
    if (!has_uvs_) geometry_.uvs[0] = std::vector<vec2>{};
    repair(geometry_);
    return std::move(geometry_);
}

} // namespace angara::engine::obj
