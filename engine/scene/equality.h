// Comparisons by value. Geometry and bitmaps are compared by address.
#pragma once

#include "scene/scene.h"

namespace angara::engine {

bool operator==(const InputSource& a, const InputSource& b);
bool operator==(const Medium& a, const Medium& b);
bool operator==(const Material& a, const Material& b);
bool operator==(const VariantMaterial& a, const VariantMaterial& b);
bool operator==(const MeshPart& a, const MeshPart& b);
bool operator==(const Mesh& a, const Mesh& b);

} // namespace angara::engine
