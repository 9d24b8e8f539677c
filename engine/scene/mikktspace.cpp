// Vertices that agree in position, normal and UV count as one. Around it, triangles that are joined by edges and whose
// UVs wind the same way form a fan. All corners of a fan get one tangent: the mean of its triangles' tangents in the
// plane of the normal, weighted by their angles in that plane.

#include "scene/mikktspace.h"

#include <algorithm>
#include <cmath>

#include <tbb/parallel_for.h>

#include "scene/welding.h"

namespace angara::engine {
namespace {

using Range = tbb::blocked_range<std::size_t>;

/// Zero where it has no direction.
dvec3 unit(const dvec3& vector) {
    const double square = glm::dot(vector, vector);
    return std::isnormal(square) ? vector * (1 / std::sqrt(square)) : dvec3{0};
}

dvec3 in_plane(const dvec3& vector, const dvec3& normal) { return unit(vector - normal * glm::dot(normal, vector)); }

std::vector<std::uint32_t> welded_corners(const Geometry& geometry, const std::vector<vec2>& uvs) {
    const std::vector<std::uint32_t> firsts = first_equal(geometry.positions.size(), [&](std::size_t i) {
        const vec3 &p = geometry.positions[i], &n = geometry.normals[i];
        return std::array{key_bits(p.x), key_bits(p.y), key_bits(p.z),      key_bits(n.x),
                          key_bits(n.y), key_bits(n.z), key_bits(uvs[i].x), key_bits(uvs[i].y)};
    });
    std::vector<std::uint32_t> vertices;
    vertices.reserve(3 * geometry.triangles.size());
    for (const uvec3& triangle : geometry.triangles) {
        for (int k = 0; k < 3; ++k) vertices.push_back(firsts[triangle[k]]);
    }
    return vertices;
}

/// Gives tangents to the corners at one vertex after another.
class FanFinder {
public:
    FanFinder(const Geometry& geometry, std::span<const std::uint32_t> vertices, std::span<const vec4> of_triangles,
              std::span<vec4> tangents)
        : geometry_(geometry), vertices_(vertices), of_triangles_(of_triangles), tangents_(tangents) {}

    void visit(std::size_t vertex, std::span<const std::uint32_t> corners) {
        normal_ = unit(geometry_.normals[vertex]);
        list_edges(corners);
        const vec4* first = nullptr;
        for (const std::uint32_t corner : corners) {
            if (has_tangent(corner) || sign_at(corner) == 0) continue;
            fill_fan(corner);
            if (first == nullptr) first = &tangents_[corner];
        }
        for (const std::uint32_t corner : corners) {
            if (!has_tangent(corner)) tangents_[corner] = first != nullptr ? *first : vec4{any_tangent(), 1};
        }
    }

private:
    /// The vertex at an edge's other end, and the corner.
    using Edge = std::pair<std::uint32_t, std::uint32_t>;

    std::uint32_t next(std::uint32_t corner) const { return vertices_[corner % 3 == 2 ? corner - 2 : corner + 1]; }
    std::uint32_t previous(std::uint32_t corner) const { return vertices_[corner % 3 == 0 ? corner + 2 : corner - 1]; }
    dvec3 position(std::uint32_t vertex) const { return geometry_.positions[vertex]; }
    float sign_at(std::uint32_t corner) const { return of_triangles_[corner / 3].w; }
    bool has_tangent(std::uint32_t corner) const { return tangents_[corner].w != 0; }

    dvec3 any_tangent() const { return in_plane(std::abs(normal_.x) < 0.9 ? dvec3{1, 0, 0} : dvec3{0, 1, 0}, normal_); }

    void list_edges(std::span<const std::uint32_t> corners) {
        leaving_.clear();
        arriving_.clear();
        for (const std::uint32_t corner : corners) {
            const dvec3 a = position(vertices_[corner]), b = position(next(corner)), c = position(previous(corner));
            // A triangle with a repeated point joins nothing.
            if (a == b || b == c || c == a) continue;
            leaving_.emplace_back(next(corner), corner);
            arriving_.emplace_back(previous(corner), corner);
        }
        std::ranges::sort(leaving_);
        std::ranges::sort(arriving_);
    }

    /// Adds the first corner that has this edge. A triangle whose UVs have no area may join any fan.
    void join(const std::vector<Edge>& edges, std::uint32_t end, float sign) {
        const auto edge = std::ranges::lower_bound(edges, Edge{end, 0});
        if (edge == edges.end() || edge->first != end || has_tangent(edge->second)) return;
        if (sign_at(edge->second) == -sign) return;
        tangents_[edge->second].w = sign;
        fan_.push_back(edge->second);
    }

    dvec3 weighted_tangent(std::uint32_t corner) const {
        const dvec3 here = position(vertices_[corner]);
        const double cosine = glm::dot(in_plane(position(next(corner)) - here, normal_),
                                       in_plane(position(previous(corner)) - here, normal_));
        const double angle = std::acos(static_cast<float>(std::clamp(cosine, -1.0, 1.0)));
        return angle * in_plane(dvec3{of_triangles_[corner / 3]}, normal_);
    }

    void fill_fan(std::uint32_t start) {
        const float sign = tangents_[start].w = sign_at(start);
        fan_.assign(1, start);
        dvec3 sum{0};
        for (std::size_t done = 0; done < fan_.size();) {
            const std::uint32_t corner = fan_[done++];
            join(arriving_, next(corner), sign);
            join(leaving_, previous(corner), sign);
            sum += weighted_tangent(corner);
        }
        const dvec3 mean = unit(sum);
        const vec4 tangent{mean != dvec3{0} ? mean : any_tangent(), sign};
        for (const std::uint32_t corner : fan_) tangents_[corner] = tangent;
    }

    const Geometry& geometry_;
    std::span<const std::uint32_t> vertices_;
    std::span<const vec4> of_triangles_;
    /// A corner's w is 0 until it is in a fan.
    std::span<vec4> tangents_;

    // Of the vertex in hand.
    dvec3 normal_{0};
    std::vector<Edge> leaving_, arriving_;
    std::vector<std::uint32_t> fan_;
};

} // namespace

vec4 triangle_tangent(const Geometry& geometry, const std::vector<vec2>& uvs, const uvec3& corners) {
    const dvec3 origin = geometry.positions[corners.x];
    const dvec3 b = dvec3{geometry.positions[corners.y]} - origin, c = dvec3{geometry.positions[corners.z]} - origin;
    const glm::dvec2 uv = uvs[corners.x], to_b = glm::dvec2{uvs[corners.y]} - uv,
                     to_c = glm::dvec2{uvs[corners.z]} - uv;
    const double area = to_b.x * to_c.y - to_b.y * to_c.x;
    const dvec3 tangent = unit(area * (b * to_c.y - c * to_b.y));
    if (tangent == dvec3{0} || b == dvec3{0} || c == dvec3{0} || b == c) return vec4{0};
    // V runs down a texture, so UVs that are not mirrored have a negative area.
    return {tangent, area < 0 ? 1 : -1};
}

std::vector<vec4> mikktspace_tangents(const Geometry& geometry, const std::vector<vec2>& uvs) {
    std::vector<vec4> of_triangles(geometry.triangles.size());
    tbb::parallel_for(Range{0, of_triangles.size(), 1024}, [&](const Range& range) {
        for (std::size_t i = range.begin(); i != range.end(); ++i)
            of_triangles[i] = triangle_tangent(geometry, uvs, geometry.triangles[i]);
    });
    const std::vector<std::uint32_t> vertices = welded_corners(geometry, uvs);
    const VertexCorners corners{vertices, geometry.positions.size()};
    std::vector<vec4> tangents(vertices.size(), vec4{0});
    tbb::parallel_for(Range{0, geometry.positions.size(), 256}, [&](const Range& range) {
        FanFinder finder{geometry, vertices, of_triangles, tangents};
        for (std::size_t vertex = range.begin(); vertex != range.end(); ++vertex) finder.visit(vertex, corners[vertex]);
    });
    return tangents;
}

} // namespace angara::engine
