#pragma once

#include <optional>
#include <string>

#include "import/json.h"
#include "import/source_file.h"

namespace angara::engine::gltf {

/// What a `data:` URI holds, whatever its media type. Nothing for another kind of URI.
std::optional<std::string> embedded_bytes(const Json& uri);

/// The name of the file that a URI means.
std::string file_name(const Json& uri, const SourceFile& source);

} // namespace angara::engine::gltf
