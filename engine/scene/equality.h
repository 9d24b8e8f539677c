// Whether parts of scenes compile to the same bytes. So numbers are compared by their bits, and geometry, bitmaps and
// graphs by address.
#pragma once

#include <cstring>

#include "scene/scene.h"

namespace angara::engine {

template <typename Value>
bool has_same_bits(const Value& a, const Value& b) {
    return std::memcmp(&a, &b, sizeof(Value)) == 0; // NOLINT(bugprone-suspicious-memory-comparison)
}

bool operator==(const InputSource& a, const InputSource& b);
bool operator==(const Material& a, const Material& b);
bool operator==(const VariantMaterial& a, const VariantMaterial& b);
bool operator==(const MeshPart& a, const MeshPart& b);
bool operator==(const Mesh& a, const Mesh& b);

} // namespace angara::engine
