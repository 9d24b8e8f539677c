#pragma once

#include "import/three_mf/project.h"
#include "import/three_mf/properties.h"

namespace angara::engine::three_mf {

/// What all meshes of one model part refer to.
struct MeshContext {
    Package& package;
    Palette& palette;
    const Properties& properties;
    const Project& project;
    SourceFile& source;
};

struct PlacedMesh {
    /// With a part for each look, and none without triangles.
    Mesh mesh;
    /// To its object's space. See `recentre`.
    dmat4 transform{1};
};

/// The mesh of an <object>. `slicing` says which triangles to leave out, and their filaments.
PlacedMesh read_mesh(const pugi::xml_node& object, const SlicerObject& slicing, const MeshContext& context);

/// Notes that earlier releases showed the file otherwise.
void note_misreading(const SourceFile& source);

} // namespace angara::engine::three_mf
