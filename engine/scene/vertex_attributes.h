// What graphs read of a mesh's vertices, besides its named attributes.
#pragma once

#include <span>
#include <string>

#include "scene/mesh.h"

namespace angara::engine {

/// `width` numbers for each vertex, within a geometry.
struct VertexValues {
    std::size_t width = 0;
    std::span<const float> numbers;
};

template <int Width>
VertexValues vertex_values(const std::vector<glm::vec<Width, float>>& vectors) {
    if (vectors.empty()) return {};
    return {Width, {&vectors[0].x, Width * vectors.size()}};
}

/// The geometry's own of this name, or else its colours or a UV set under their standard names. Without numbers where
/// it has none.
VertexValues vertex_attribute(const Geometry& geometry, const std::string& name);

/// Takes a mesh's positions to its generated coordinates, which run from 0 to 1 over its box.
struct GeneratedSpace {
    GeneratedSpace() = default;
    explicit GeneratedSpace(const Bounds& box);

    vec3 operator()(const vec3& position) const { return dvec3{position} * scale + offset; }
    /// As the attribute "generated".
    AttributeValues attribute_for(std::span<const vec3> positions) const;

    dvec3 scale{1}, offset{0};
};

/// Of those that are finite.
Bounds finite_box(std::span<const vec3> points);

} // namespace angara::engine
