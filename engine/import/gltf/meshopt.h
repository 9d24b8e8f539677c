#pragma once

#include <string>
#include <string_view>

#include "import/json.h"

namespace angara::engine::gltf {

/// The contents of a buffer view, from its `KHR_` or `EXT_meshopt_compression` object and the bytes which that names.
std::string decode_meshopt(const Json& extension, std::string_view packed);

} // namespace angara::engine::gltf
