#include "import/polygon_mesh.h"

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "import/classic_material.h"
#include "import/model_frame.h"
#include "import/repair.h"
#include "scene/polygon.h"

namespace angara::engine {
namespace {

using Corner = PolygonMesh::Corner;
using Face = PolygonMesh::Face;
constexpr std::uint32_t absent = PolygonMesh::absent;

struct CornerHash {
    std::size_t operator()(const Corner& corner) const {
        constexpr std::size_t odd = 0x9E3779B97F4A7C15;
        return ((corner.position * odd + corner.uv) * odd + corner.normal) * odd + corner.color;
    }
};

class GeometryBuilder {
public:
    GeometryBuilder(const PolygonMesh& mesh, std::span<const Face> faces) : mesh_(mesh) {
        std::size_t count = 0, highest = 0;
        for (const Face& face : faces) {
            for (const Corner& corner : mesh.corners_of(face)) {
                lowest_ = std::min(lowest_, corner.position);
                highest = std::max<std::size_t>(highest, corner.position);
                has_uvs_ = has_uvs_ || corner.uv != absent;
                has_normals_ = has_normals_ || corner.normal != absent;
                has_colors_ = has_colors_ || corner.color != absent;
                ++count;
            }
        }
        first_vertex_.resize(std::min(count, highest + 1 - lowest_), absent);
    }

    void add(const Face& face) {
        vertices_.clear();
        for (const Corner& corner : mesh_.corners_of(face)) vertices_.push_back(vertex_for(corner));
        if (face.count == 3) {
            geometry_.triangles.emplace_back(vertices_[0], vertices_[1], vertices_[2]);
            geometry_.polygon_triangles.push_back(1);
            return;
        }
        points_.clear();
        for (const std::uint32_t vertex : vertices_) points_.push_back(geometry_.positions[vertex]);
        const std::vector<uvec3> triangles = triangulate(points_);
        for (const uvec3& t : triangles)
            geometry_.triangles.emplace_back(vertices_[t.x], vertices_[t.y], vertices_[t.z]);
        geometry_.polygon_triangles.push_back(triangles.size());
    }

    Geometry finish() {
        for (const auto& [name, attribute] : mesh_.attributes) {
            AttributeValues& own = geometry_.attributes[name] = {attribute.width};
            for (const Corner& corner : sources_) {
                const float* value = &attribute.values[std::size_t{corner.position} * attribute.width];
                own.values.insert(own.values.end(), value, value + attribute.width);
            }
        }
        drop_trivial_polygons(geometry_);
        repair(geometry_);
        return std::move(geometry_);
    }

private:
    std::uint32_t vertex_for(const Corner& corner) {
        // Where other faces have normals, a flat one needs vertices of its own, whose normals `repair` fills in.
        if (has_normals_ && corner.normal == absent) return add_vertex(corner);
        if (const std::size_t slot = corner.position - lowest_; slot < first_vertex_.size()) {
            std::uint32_t& first = first_vertex_[slot];
            if (first == absent) first = add_vertex(corner);
            if (sources_[first] == corner) return first;
        }
        const auto [entry, is_new] = other_vertices_.try_emplace(corner);
        if (is_new) entry->second = add_vertex(corner);
        return entry->second;
    }

    std::uint32_t add_vertex(const Corner& corner) {
        sources_.push_back(corner);
        geometry_.positions.emplace_back(mesh_.positions[corner.position]);
        if (has_normals_) geometry_.normals.push_back(corner.normal != absent ? mesh_.normals[corner.normal] : vec3{0});
        if (has_uvs_) geometry_.uvs[0].push_back(flip_v(corner.uv != absent ? mesh_.uvs[corner.uv] : vec2{0}));
        if (has_colors_)
            geometry_.colors.emplace_back(corner.color != absent ? decode_srgb(mesh_.colors[corner.color]) : vec3{1},
                                          1);
        return static_cast<std::uint32_t>(sources_.size() - 1);
    }

    const PolygonMesh& mesh_;
    Geometry geometry_;
    bool has_uvs_ = false, has_normals_ = false, has_colors_ = false;
    /// The corner that each vertex came from.
    std::vector<Corner> sources_;
    /// Most positions make one vertex, which is found by their index less `lowest_`; only seams need the hash table.
    std::uint32_t lowest_ = absent;
    std::vector<std::uint32_t> first_vertex_;
    std::unordered_map<Corner, std::uint32_t, CornerHash> other_vertices_;
    /// Of the current face.
    std::vector<std::uint32_t> vertices_;
    std::vector<vec3> points_;
};

} // namespace

dmat4 recentre(PolygonMesh& mesh) {
    Bounds bounds;
    for (const dvec3& position : mesh.positions) {
        if (const vec3 point{position}; std::isfinite(point.x + point.y + point.z)) bounds.grow(point);
    }
    constexpr float nearest = 1024, least_sizes_away = 8;
    const float distance = bounds.empty() ? 0 : max_component(glm::abs(bounds.centre()));
    dmat4 back{1};
    if (distance < nearest || distance < least_sizes_away * max_component(bounds.size())) return back;
    const dvec3 origin = glm::round(bounds.centre());
    for (dvec3& position : mesh.positions) position -= origin;
    back[3] = {origin, 1};
    return back;
}

dmat4 recentre_by_faces(PolygonMesh& mesh, const SourceFile& source) {
    if (const dmat4 back = recentre(mesh); back != dmat4{1} || mesh.corners.empty()) return back;
    std::vector<bool> is_used(mesh.positions.size());
    for (const Corner& corner : mesh.corners) is_used[corner.position] = true;
    for (std::size_t i = 0; i < is_used.size(); ++i) {
        if (!is_used[i]) mesh.positions[i] = mesh.positions[mesh.corners.front().position];
    }
    const dmat4 back = recentre(mesh);
    if (back != dmat4{1}) note_recentring(source);
    return back;
}

void normalise_colors(std::vector<vec3>& colors) {
    if (std::none_of(colors.begin(), colors.end(), [](const vec3& color) { return max_component(color) >= 2; })) return;
    for (vec3& color : colors) color /= 255;
}

Geometry build_geometry(const PolygonMesh& mesh, std::span<const Face> faces) {
    GeometryBuilder builder{mesh, faces};
    for (const Face& face : faces) builder.add(face);
    return builder.finish();
}

} // namespace angara::engine
