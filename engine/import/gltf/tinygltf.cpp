// tinygltf is compiled here and not linked: Debian's libdraco exports an older copy of it under the same names, and
// which copy a program got would depend on the order of its libraries.
#include <fstream>

#include <nlohmann/json.hpp>

#define TINYGLTF_IMPLEMENTATION
#define TINYGLTF_NO_INCLUDE_JSON
#include "import/gltf/tinygltf.h"
