#pragma once

#include "import/scene_file/library.h"

namespace angara::engine::scene_file {

/// Refuses a scene file that includes itself, nests files too deeply, or multiplies into more than fits in memory. It
/// reads the models, but makes no shape and places nothing.
void check_expansion(const SourceFile& file, Library& library);

} // namespace angara::engine::scene_file
