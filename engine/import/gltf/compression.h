#pragma once

#include "import/gltf/document.h"

namespace angara::engine::gltf {

inline constexpr std::string_view meshopt_extension = "EXT_meshopt_compression";
inline constexpr std::string_view draco_extension = "KHR_draco_mesh_compression";

/// Decodes meshopt and Draco data into new buffers, and points the model at them as if it had never been compressed.
/// tinygltf's own Draco path is not used: it follows the file's indices unchecked, and carries on after a failure.
void decompress(Document& document);

} // namespace angara::engine::gltf
