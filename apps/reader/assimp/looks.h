#pragma once

#include <string_view>

#include "import/assimp/looks.h"

namespace angara::engine::assimp {

/// Runs Assimp, which opens no file, on a DAE file that holds materials and lamps.
Looks read_looks(std::string_view bytes);

} // namespace angara::engine::assimp
