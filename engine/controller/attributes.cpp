#include "controller/attributes.h"

#include <cmath>

#include <tbb/parallel_for.h>

#include "controller/objects.h"

namespace angara::engine {
namespace {

float finite_or_zero(float x) { return std::isfinite(x) ? x : 0; }

std::uint32_t pack_halves(float low, float high) {
    const auto half = [](float x) {
        return static_cast<std::uint32_t>(std::lround(glm::clamp(finite_or_zero(x), 0.0f, 1.0f) * 65535));
    };
    return half(low) | half(high) << 16;
}

void pack_uv(const vec2& uv, std::uint32_t*& word) {
    *word++ = std::bit_cast<std::uint32_t>(finite_or_zero(uv.x));
    *word++ = std::bit_cast<std::uint32_t>(finite_or_zero(uv.y));
}

void pack_color(const vec4& color, std::uint32_t*& word) {
    *word++ = pack_halves(color.r, color.g);
    *word++ = pack_halves(color.b, color.a);
}

} // namespace

std::uint32_t encode_direction(const dvec3& v, const dvec3& fallback) {
    const double size = std::abs(v.x) + std::abs(v.y) + std::abs(v.z);
    if (!(size > 0 && std::isfinite(size))) return encode_direction(fallback);
    glm::dvec2 p = glm::dvec2{v} / size;
    if (v.z < 0) p = {std::copysign(1 - std::abs(p.y), p.x), std::copysign(1 - std::abs(p.x), p.y)};
    const auto half = [](double x) {
        return static_cast<std::uint32_t>(static_cast<int>(x * 32767 + std::copysign(0.5, x))) & 0xffffU;
    };
    return half(p.x) | half(p.y) << 16;
}

glm::dmat3 normal_matrix(const dmat4& transform) {
    const glm::dmat3 linear{transform};
    return glm::dmat3{glm::cross(linear[1], linear[2]), glm::cross(linear[2], linear[0]),
                      glm::cross(linear[0], linear[1])} *
           (mirrors(transform) ? -1.0 : 1.0);
}

std::uint32_t attribute_flags(const Geometry& geometry, const CornerTangents* generated) {
    const bool has_tangents = generated != nullptr || !geometry.tangents.empty();
    const std::uint32_t round = geometry.strand_sizes.empty() ? SURFACE_POINTS : SURFACE_CURVES;
    return (geometry.is_round() ? round : 0) | (geometry.normals.empty() ? 0 : SURFACE_NORMALS) |
           (has_tangents ? SURFACE_TANGENTS : 0) | (geometry.uvs[0].empty() ? 0 : SURFACE_UV0) |
           (geometry.uvs[1].empty() ? 0 : SURFACE_UV1) | (geometry.colors.empty() ? 0 : SURFACE_COLORS);
}

void pack_triangles(const GroupPart& part, const CornerTangents* generated, Triangle* triangles,
                    std::uint32_t* attributes) {
    const Geometry& geometry = *part.geometry;
    const std::size_t words = attribute_words(attribute_flags(geometry, generated));
    const bool mirrored = mirrors(part.transform);
    const glm::dmat3 linear{part.transform};
    const glm::dmat3 for_normals = normal_matrix(part.transform);

    const auto pack_one = [&](std::size_t i) {
        const uvec3 corners = wound(geometry.triangles[i], mirrored);
        Triangle& triangle = triangles[i];
        for (int k = 0; k < 3; ++k) triangle.at(k) = transform_point(part.transform, geometry.positions[corners[k]]);

        std::uint32_t* word = attributes + i * words;
        const auto for_corners = [&](const auto& values, const auto& pack) {
            for (int k = 0; k < 3 && !values.empty(); ++k) pack(values[corners[k]]);
        };
        const dvec3 face = glm::cross(dvec3{triangle[1] - triangle[0]}, dvec3{triangle[2] - triangle[0]});
        for_corners(geometry.normals,
                    [&](const vec3& normal) { *word++ = encode_direction(for_normals * dvec3{normal}, face); });
        const auto pack_tangent = [&](const vec4& tangent) {
            *word++ = (encode_direction(linear * dvec3{tangent}) & ~1U) | ((tangent.w < 0) != mirrored ? 1U : 0U);
        };
        if (generated != nullptr) {
            for (int k = 0; k < 3; ++k) pack_tangent((*generated)[3 * i + wound({0, 1, 2}, mirrored)[k]]);
        } else {
            for_corners(geometry.tangents, pack_tangent);
        }
        for (const std::vector<vec2>& set : geometry.uvs) for_corners(set, [&](const vec2& uv) { pack_uv(uv, word); });
        for_corners(geometry.colors, [&](const vec4& color) { pack_color(color, word); });
    };
    tbb::parallel_for(tbb::blocked_range<std::size_t>{0, geometry.triangles.size(), 1024}, [&](const auto& range) {
        for (std::size_t i = range.begin(); i != range.end(); ++i) pack_one(i);
    });
}

void pack_positions(const Geometry& geometry, std::uint32_t* attributes) {
    for (std::size_t i = 0; i < geometry.positions.size(); ++i) {
        for (const std::vector<vec2>& set : geometry.uvs) {
            if (!set.empty()) pack_uv(set[i], attributes);
        }
        if (!geometry.colors.empty()) pack_color(geometry.colors[i], attributes);
    }
}

} // namespace angara::engine
