#include "scene/stand_in.h"

#include <cmath>
#include <numbers>

#include "scene/curves.h"
#include "scene/once_for_geometry.h"

namespace angara::engine {
namespace {

constexpr std::size_t most_triangles = 1 << 20;

/// Each sphere has this many rings besides its pole, and a ring has four times as many vertices.
constexpr std::uint32_t fine = 3, coarse = 1;

constexpr std::size_t triangles_per_capsule(std::size_t rings) { return 16 * rings * rings; }

void add_capsule(const Capsule& capsule, std::uint32_t rings, Geometry& mesh) {
    const vec3 axis = capsule.is_sphere() ? vec3{0, 1, 0} : glm::normalize(vec3{capsule.end - capsule.start});
    const vec3 x = glm::normalize(glm::cross(axis, std::abs(axis.x) < 0.5f ? vec3{1, 0, 0} : vec3{0, 1, 0}));
    const vec3 y = glm::cross(axis, x);
    const std::uint32_t sides = 4 * rings, rows = 2 * rings + 2;
    const float step = 2 * std::numbers::pi_v<float> / static_cast<float>(sides);
    for (std::uint32_t row = 0; row < rows; ++row) {
        const vec4& sphere = row <= rings ? capsule.start : capsule.end;
        const float polar = step * static_cast<float>(row <= rings ? row : row - 1);
        const auto first = static_cast<std::uint32_t>(mesh.positions.size());
        for (std::uint32_t side = 0; side < sides; ++side) {
            const float turn = step * static_cast<float>(side);
            const vec3 normal = std::sin(polar) * (std::cos(turn) * x + std::sin(turn) * y) - std::cos(polar) * axis;
            mesh.positions.push_back(vec3{sphere} + sphere.w * normal);
            const std::uint32_t own = first + side, next = first + (side + 1) % sides;
            if (row > 1) mesh.triangles.emplace_back(own - sides, next - sides, next);
            if (row > 0 && row + 1 < rows) mesh.triangles.emplace_back(own - sides, next, own);
        }
    }
}

/// Of too many capsules it keeps a few, and makes those so much thicker that they cover as much.
Geometry make_stand_in(const Geometry& geometry) {
    const std::vector<CurvePiece> pieces = cut_into_pieces(geometry);
    const std::uint32_t rings = pieces.size() * triangles_per_capsule(fine) <= most_triangles ? fine : coarse;
    const std::size_t stride = 1 + pieces.size() * triangles_per_capsule(rings) / (most_triangles + 1);
    const float thickening = std::pow(static_cast<float>(stride), geometry.strand_sizes.empty() ? 0.5f : 1.0f);
    Geometry mesh;
    for (std::size_t i = 0; i < pieces.size(); i += stride) {
        Capsule capsule = capsule_of(geometry, geometry.positions, pieces[i]);
        if (!capsule.is_proper()) continue;
        capsule.start.w *= thickening;
        capsule.end.w *= thickening;
        add_capsule(capsule, rings, mesh);
        const auto repeat = [&](const auto& values, auto& copies) {
            if (!values.empty()) copies.resize(mesh.positions.size(), values[pieces[i].position]);
        };
        repeat(geometry.uvs[0], mesh.uvs[0]);
        repeat(geometry.uvs[1], mesh.uvs[1]);
        repeat(geometry.colors, mesh.colors);
    }
    return mesh;
}

} // namespace

const Geometry& as_triangles(const std::shared_ptr<const Geometry>& geometry) {
    return geometry->is_round() ? *once_for_geometry<make_stand_in>(geometry) : *geometry;
}

} // namespace angara::engine
