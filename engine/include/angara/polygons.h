#pragma once

#include <cstdint>
#include <vector>

#include "angara/attribute.h"
#include "angara/transform.h"

namespace angara {

/// An edge that subdivision leaves sharp for `sharpness` levels, and from 10 on for ever.
struct Crease {
    /// Indices into the positions.
    std::uint32_t from = 0, to = 0;
    float sharpness = 10;
};

/// The same for a vertex.
struct SharpVertex {
    std::uint32_t vertex = 0;
    float sharpness = 10;
};

/// Faces of three or more corners, which `refined` (angara/refinement.h) turns into meshes.
struct Polygons {
    std::vector<Vec3> positions;
    /// The number of corners of each face.
    std::vector<std::uint32_t> face_sizes;
    /// The position at each corner, face after face, counter-clockwise from the front.
    std::vector<std::uint32_t> indices;
    /// Empty, or for each face the number of the mesh that it goes to, for a surface with several materials.
    std::vector<std::uint32_t> parts;

    /// These are empty, or have a value for each corner. They mean what they do in `MeshData`.
    std::vector<Vec3> normals;
    std::vector<Vec2> uvs, second_uvs;
    std::vector<Vec4> colors;
    /// For shader graphs: with a value for each position, and for each corner.
    NamedAttributes attributes, corner_attributes;

    std::vector<Crease> creases;
    std::vector<SharpVertex> sharp_vertices;
};

} // namespace angara
