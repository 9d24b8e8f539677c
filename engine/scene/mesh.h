#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "angara/attribute.h"
#include "angara/curve_basis.h"
#include "base/math.h"

namespace angara::engine {

struct Volume;

/// Where a geometry's vertices are at one moment. It has normals where the geometry does.
struct VertexKey {
    std::vector<vec3> positions, normals;
};

/// Indexed triangles, counter-clockwise from the front; or curves or points, which have `radii` and no triangles. Every
/// attribute is empty or as long as `positions`.
struct Geometry {
    std::vector<vec3> positions;
    std::vector<uvec3> triangles;
    /// Empty for flat shading.
    std::vector<vec3> normals;
    /// As in glTF: the bitangent is cross(normal, xyz) * w. Where they are missing, or xyz is 0, they follow the UVs.
    std::vector<vec4> tangents;
    /// As in glTF: (0, 0) is the top left of a texture.
    std::array<std::vector<vec2>, 2> uvs;
    /// Linear. They multiply the base colour and the opacity.
    std::vector<vec4> colors;
    /// For shader graphs. Each has a value for every vertex.
    NamedAttributes attributes;
    /// For subdivision: into how many of the triangles, in their order, each polygon was cut. Empty without polygons.
    std::vector<std::uint32_t> polygon_triangles;
    std::vector<float> radii;
    /// How many of the positions each strand has, in their order. Empty for points.
    std::vector<std::uint32_t> strand_sizes;
    CurveBasis basis = CurveBasis::catmull_rom;
    /// Evenly spaced from the shutter's opening to its closing. Only `add_motion` sets them, for vertices that move.
    std::vector<VertexKey> keys;
    /// Makes it a volume. It then has no triangles, and its positions only outline it.
    std::shared_ptr<const Volume> volume;

    /// Whether it is curves or points.
    bool is_round() const { return !radii.empty(); }
};

struct VariantMaterial {
    /// Into `Scene::variants` and `Scene::materials`.
    std::uint32_t variant = 0, material = 0;
};

/// The triangles, curves or points of a mesh that have one material.
struct MeshPart {
    std::shared_ptr<const Geometry> geometry;
    /// Into `Scene::materials`; without it, the scene's default material.
    std::optional<std::uint32_t> material;
    /// What replaces the material in some of the scene's variants.
    std::vector<VariantMaterial> variants;
};

struct Mesh {
    std::string name;
    std::vector<MeshPart> parts;
};

} // namespace angara::engine
