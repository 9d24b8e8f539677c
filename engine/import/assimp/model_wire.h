// How a `Model` passes from the reader to the library.
#pragma once

#include "base/wire.h"
#include "import/assimp/model.h"

// The fields that Assimp can fill.
namespace angara {

inline void transfer(engine::Wire& wire, Camera& c) { wire(c.name, c.projection, c.fov, c.height, c.aspect); }
inline void transfer(engine::Wire& wire, Light& l) { wire(l.name, l.type, l.color, l.inner_angle, l.outer_angle); }

} // namespace angara

namespace angara::engine {

inline void transfer(Wire& wire, Geometry& g) {
    wire(g.positions, g.triangles, g.normals, g.uvs[0], g.uvs[1], g.colors);
}
inline void transfer(Wire& wire, Texture& t) { wire(t.srgb, t.uv_set, t.transform, t.wrap_u, t.wrap_v); }
inline void transfer(Wire& wire, Node& n) { wire(n.name, n.parent, n.transform, n.light, n.camera); }

namespace assimp {

inline void transfer(Wire& wire, MapRecord& map) { wire(map.slot, map.name, map.image, map.texture); }
inline void transfer(Wire& wire, MaterialRecord& material) { wire(material.name, material.values, material.maps); }
inline void transfer(Wire& wire, PartRecord& part) { wire(part.name, part.geometry, part.material); }
inline void transfer(Wire& wire, NodeRecord& record) { wire(record.node, record.parts); }
inline void transfer(Wire& wire, Model& m) {
    wire(m.nodes, m.parts, m.materials, m.images, m.cameras, m.lights, m.stated, m.ignored);
}

} // namespace assimp
} // namespace angara::engine
