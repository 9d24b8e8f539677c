#pragma once

#include "import/gltf/document.h"
#include "scene/rig.h"

namespace angara::engine::gltf {

/// Whether it has positions, and is made of triangles, a strip or a fan. Notes what is left out.
bool is_surface(const Document& document, const Json& primitive, SourceFile& source);

/// For a primitive that is a surface. Morph targets are large, and read only on request.
Deformable read_primitive(const Document& document, const Json& primitive, bool with_targets,
                          std::vector<std::string>& warnings);

} // namespace angara::engine::gltf
