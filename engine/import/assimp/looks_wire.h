// How `Looks` pass from the reader to the library.
#pragma once

#include "base/wire.h"
#include "import/assimp/looks.h"

// The fields that Assimp can fill.
namespace angara {

inline void transfer(engine::Wire& wire, Light& l) { wire(l.name, l.type, l.color, l.inner_angle, l.outer_angle); }

} // namespace angara

namespace angara::engine {

inline void transfer(Wire& wire, Texture& t) { wire(t.srgb, t.transform, t.wrap_u, t.wrap_v); }

namespace assimp {

inline void transfer(Wire& wire, MapRecord& map) { wire(map.slot, map.name, map.image, map.texture); }
inline void transfer(Wire& wire, MaterialRecord& material) { wire(material.id, material.values, material.maps); }
inline void transfer(Wire& wire, Looks& looks) { wire(looks.materials, looks.images, looks.lights); }

} // namespace assimp
} // namespace angara::engine
