#include "refine/polygon_surface.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "scene/polygon.h"
#include "scene/welding.h"

namespace angara::engine {
namespace {

/// `picked` holds new faces, whose corners are the numbers of the surface's old corners.
void replace_faces(PolygonSurface& surface, PolygonSurface picked) {
    const auto pick = [&](std::vector<std::uint32_t>& of_corners) {
        std::vector<std::uint32_t> kept(picked.corners.size());
        std::ranges::transform(picked.corners, kept.begin(), [&](std::uint32_t corner) { return of_corners[corner]; });
        of_corners = std::move(kept);
    };
    pick(surface.corners);
    for (CornerChannel& channel : surface.channels) pick(channel.indices);
    surface.face_starts = std::move(picked.face_starts);
    surface.face_parts = std::move(picked.face_parts);
}

} // namespace

std::uint32_t CornerChannel::append(std::span<const float> numbers) {
    const auto first = static_cast<std::uint32_t>(values.size());
    for (std::size_t i = 0; i < numbers.size(); i += width) std::copy_n(&numbers[i], width, &values.emplace_back(0).x);
    return first;
}

CornerChannel* PolygonSurface::normals() {
    const auto found = std::ranges::find(channels, ChannelKind::normals, &CornerChannel::kind);
    return found != channels.end() ? &*found : nullptr;
}

dvec3 unit_or_zero(const dvec3& vector) {
    const double length = glm::length(vector);
    return std::isnormal(length) ? vector / length : dvec3{0};
}

dvec3 face_normal(const PolygonSurface& surface, std::size_t face) {
    const std::span<const std::uint32_t> points = surface.face(face);
    const auto offset = [&](std::size_t k) { return surface.points[points[k]] - surface.points[points[0]]; };
    dvec3 sum{0};
    for (std::size_t k = 1; k + 1 < points.size(); ++k) sum += glm::cross(offset(k), offset(k + 1));
    return sum;
}

std::vector<dvec3> mean_face_normals(const PolygonSurface& surface, const CornerChannel& channel) {
    std::vector<dvec3> sums(channel.values.size(), dvec3{0});
    for (std::size_t face = 0; face < surface.face_count(); ++face) {
        const dvec3 normal = face_normal(surface, face);
        for (std::uint32_t corner = surface.face_starts[face]; corner < surface.face_starts[face + 1]; ++corner)
            sums[channel.indices[corner]] += normal;
    }
    for (dvec3& sum : sums) sum = unit_or_zero(sum);
    return sums;
}

void triangulate_face(const PolygonSurface& surface, std::size_t face, std::vector<uvec3>& triangles) {
    const std::span<const std::uint32_t> points = surface.face(face);
    const auto offset = [&](std::size_t k) { return surface.points[points[k]] - surface.points[points[0]]; };
    if (points.size() == 3) {
        triangles = {{0, 1, 2}};
    } else if (points.size() == 4 &&
               glm::dot(glm::cross(offset(1), offset(2)), glm::cross(offset(2), offset(3))) >= 0) {
        triangles = {{0, 1, 2}, {0, 2, 3}};
    } else {
        std::vector<vec3> outline(points.size());
        for (std::size_t k = 0; k < points.size(); ++k) outline[k] = surface.points[points[k]];
        triangles = triangulate(outline);
    }
}

void triangulate_faces(PolygonSurface& surface) {
    PolygonSurface picked;
    std::vector<uvec3> triangles;
    for (std::size_t face = 0; face < surface.face_count(); ++face) {
        triangulate_face(surface, face, triangles);
        for (const uvec3& triangle : triangles) {
            for (int k = 0; k < 3; ++k) picked.corners.push_back(surface.face_starts[face] + triangle[k]);
            picked.end_face(surface.face_parts[face]);
        }
    }
    replace_faces(surface, std::move(picked));
}

void drop_degenerate_faces(PolygonSurface& surface) {
    PolygonSurface picked;
    for (std::size_t face = 0; face < surface.face_count(); ++face) {
        if (!std::isfinite(glm::length(face_normal(surface, face)))) continue;
        const std::span<const std::uint32_t> points = surface.face(face);
        for (std::uint32_t k = 0; k < points.size(); ++k) {
            if (points[k] != points[(k + 1) % points.size()]) picked.corners.push_back(surface.face_starts[face] + k);
        }
        if (picked.corners.size() >= picked.face_starts.back() + 3) picked.end_face(surface.face_parts[face]);
        picked.corners.resize(picked.face_starts.back());
    }
    replace_faces(surface, std::move(picked));
}

void add_flat_normals(PolygonSurface& surface) {
    if (surface.normals() == nullptr) {
        surface.channels.push_back({.kind = ChannelKind::normals,
                                    .width = 3,
                                    .indices = std::vector<std::uint32_t>(surface.corners.size()),
                                    .is_in_part = std::vector<bool>(surface.part_count)});
    }
    CornerChannel& normals = *surface.normals();
    for (std::size_t face = 0; face < surface.face_count(); ++face) {
        if (normals.is_in_part[surface.face_parts[face]]) continue;
        std::fill_n(&normals.indices[surface.face_starts[face]], surface.face(face).size(), normals.values.size());
        normals.values.emplace_back(unit_or_zero(face_normal(surface, face)), 0);
    }
    normals.is_in_part.assign(surface.part_count, true);
}

void join_equal_values(PolygonSurface& surface) {
    // Faces in one plane have normals that differ by their rounding.
    constexpr float normal_steps = 1024;
    for (CornerChannel& channel : surface.channels) {
        const std::vector<std::uint32_t> firsts = first_equal(surface.corners.size(), [&](std::size_t corner) {
            vec4 value = channel.values[channel.indices[corner]];
            if (channel.kind == ChannelKind::normals) value = glm::round(value * normal_steps);
            return std::array{surface.corners[corner], key_bits(value.x), key_bits(value.y), key_bits(value.z),
                              key_bits(value.w)};
        });
        std::vector<vec4> values;
        for (std::size_t corner = 0; corner < firsts.size(); ++corner) {
            if (firsts[corner] == corner) values.push_back(channel.values[channel.indices[corner]]);
            channel.indices[corner] = firsts[corner] == corner ? values.size() - 1 : channel.indices[firsts[corner]];
        }
        channel.values = std::move(values);
    }
}

} // namespace angara::engine
