#pragma once

#include <string_view>
#include <vector>

#include "import/source_file.h"

namespace angara::engine::obj {

/// The vertex colours that ZBrush and SculptGL put in comments: after "#MRGB", eight hex digits for each vertex in
/// turn, which are a mask and then sRGB. Empty without any, and with a warning where they do not fit the vertices.
std::vector<vec3> read_polypaint(std::string_view text, std::size_t vertex_count, const SourceFile& source);

} // namespace angara::engine::obj
