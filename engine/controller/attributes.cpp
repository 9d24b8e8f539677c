#include "controller/attributes.h"

#include <cmath>

#include <tbb/parallel_for.h>

#include "controller/objects.h"

namespace angara::engine {
namespace {

/// As in kernels/geometry/octahedral.cl. It takes the first of `v`, `fallback` and +Z that has a direction.
std::uint32_t encode_direction(const dvec3& v, const dvec3& fallback = {0, 0, 1}) {
    const double size = std::abs(v.x) + std::abs(v.y) + std::abs(v.z);
    if (!(size > 0 && std::isfinite(size))) return encode_direction(fallback);
    glm::dvec2 p = glm::dvec2{v} / size;
    if (v.z < 0) p = {std::copysign(1 - std::abs(p.y), p.x), std::copysign(1 - std::abs(p.x), p.y)};
    const auto half = [](double x) {
        return static_cast<std::uint32_t>(static_cast<int>(x * 32767 + std::copysign(0.5, x))) & 0xffffU;
    };
    return half(p.x) | half(p.y) << 16;
}

float finite_or_zero(float x) { return std::isfinite(x) ? x : 0; }

template <typename Record>
void pack_uvs(const std::vector<vec2>& uvs, const uvec3& corners, Record& record) {
    if (uvs.empty()) return;
    const auto uv = [&](int corner, int axis) { return finite_or_zero(uvs[corners[corner]][axis]); };
    record.uv_ab = {uv(0, 0), uv(0, 1), uv(1, 0), uv(1, 1)};
    record.uv_c = {uv(2, 0), uv(2, 1)};
}

void pack_extras(const Geometry& geometry, const uvec3& corners, gpu::TriangleExtras& extras) {
    pack_uvs(geometry.uvs[geometry.uvs[1].empty() ? 0 : 1], corners, extras);
    const auto half = [](float x) {
        return static_cast<std::uint32_t>(std::lround(glm::clamp(finite_or_zero(x), 0.0f, 1.0f) * 65535));
    };
    std::uint32_t* word = std::begin(extras.colors);
    for (int corner = 0; corner < 3; ++corner) {
        const vec4 color = geometry.colors.empty() ? vec4{1} : geometry.colors[corners[corner]];
        *word++ = half(color.r) | half(color.g) << 16;
        *word++ = half(color.b) | half(color.a) << 16;
    }
}

} // namespace

void pack_triangles(const GroupPart& part, Triangle* triangles, gpu::TriangleAttributes* attributes,
                    gpu::TriangleExtras* extras) {
    const Geometry& geometry = *part.geometry;
    const bool mirrored = mirrors(part.transform);
    const glm::dmat3 linear{part.transform};
    // The inverse transpose but for a positive factor, which exists also for a transform that flattens.
    const glm::dmat3 for_normals = glm::dmat3{glm::cross(linear[1], linear[2]), glm::cross(linear[2], linear[0]),
                                              glm::cross(linear[0], linear[1])} *
                                   (mirrored ? -1.0 : 1.0);

    const auto pack_one = [&](std::size_t i) {
        const uvec3 corners = wound(geometry.triangles[i], mirrored);
        Triangle& triangle = triangles[i];
        for (int k = 0; k < 3; ++k) triangle.at(k) = transform_point(part.transform, geometry.positions[corners[k]]);

        gpu::TriangleAttributes& packed = attributes[i];
        pack_uvs(geometry.uvs[0], corners, packed);
        if (!geometry.normals.empty()) {
            const dvec3 face = glm::cross(dvec3{triangle[1] - triangle[0]}, dvec3{triangle[2] - triangle[0]});
            const auto normal = [&](int k) {
                return encode_direction(for_normals * dvec3{geometry.normals[corners[k]]}, face);
            };
            packed.normal_a = normal(0);
            packed.normal_b = normal(1);
            packed.normal_c = normal(2);
        }
        if (!geometry.tangents.empty()) {
            const auto tangent = [&](int k) {
                const vec4& given = geometry.tangents[corners[k]];
                return (encode_direction(linear * dvec3{given}) & ~1U) | ((given.w < 0) != mirrored ? 1U : 0U);
            };
            packed.tangent_a = tangent(0);
            packed.tangent_b = tangent(1);
            packed.tangent_c = tangent(2);
        }
        if (extras != nullptr) pack_extras(geometry, corners, extras[i]);
    };
    tbb::parallel_for(tbb::blocked_range<std::size_t>{0, geometry.triangles.size(), 1024}, [&](const auto& range) {
        for (std::size_t i = range.begin(); i != range.end(); ++i) pack_one(i);
    });
}

} // namespace angara::engine
