#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "scene/mesh.h"

namespace angara::engine {

class SourceFile;

/// Polygons whose corners index positions, UVs, normals and colours separately, as in OBJ and PLY.
struct PolygonMesh {
    static constexpr std::uint32_t absent = ~0U;

    struct Corner {
        std::uint32_t position = 0, uv = absent, normal = absent, color = absent;
        bool operator==(const Corner&) const = default;
    };

    /// Three or more of `corners`.
    struct Face {
        std::size_t first = 0;
        std::uint32_t count = 0;
    };

    std::vector<dvec3> positions;
    /// With V from the bottom.
    std::vector<vec2> uvs;
    std::vector<vec3> normals;
    /// sRGB, from 0 to 1.
    std::vector<vec3> colors;
    std::vector<Corner> corners;
    /// With a value for each position.
    NamedAttributes attributes;

    std::span<const Corner> corners_of(const Face& face) const {
        return std::span{corners}.subspan(face.first, face.count);
    }
};

/// Moves a mesh that lies far from the origin for its size, as a surveyed one does, to where floats can hold its
/// detail. Returns the transform that puts it back.
dmat4 recentre(PolygonMesh& mesh);

/// The same, also where vertices that no face uses lie elsewhere, such as a surveyor's at the origin.
dmat4 recentre_by_faces(PolygonMesh& mesh, const SourceFile& source);

/// Divides by 255 if the colours are evidently bytes.
void normalise_colors(std::vector<vec3>& colors);

/// Triangles with one index for all attributes. The corners' indices must be in range. A corner without a normal is
/// flat.
Geometry build_geometry(const PolygonMesh& mesh, std::span<const PolygonMesh::Face> faces);

} // namespace angara::engine
