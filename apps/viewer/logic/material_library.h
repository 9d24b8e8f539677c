#pragma once

#include <string>
#include <vector>

#include "angara/scene.h"

namespace angara::viewer {

struct LibraryMaterial {
    std::string name;
    Material material;
};

/// The built-in materials. They need no file and no UVs.
const std::vector<LibraryMaterial>& material_library();

} // namespace angara::viewer
