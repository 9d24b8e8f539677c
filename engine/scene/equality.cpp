// The structured bindings stop compiling when a struct gains a member that is not compared here.

#include "scene/equality.h"

#include "scene/fields.h"
#include "scene/volume_material.h"

namespace angara::engine {

bool operator==(const InputSource& a, const InputSource& b) {
    const auto& [factor, texture, part, offset, graph, was_frosted] = a;
    return has_same_bits(factor, b.factor) && texture == b.texture && part == b.part &&
           has_same_bits(offset, b.offset) && graph == b.graph &&
           (!texture || !b.texture || has_same_bits(texture->transform, b.texture->transform));
}

bool operator==(const Material& a, const Material& b) {
    return a.name == b.name && a.inputs == b.inputs && a.surface == b.surface &&
           equal_fields(medium_fields, a.interior, b.interior) && equal_fields(material_fields, a, b) &&
           (a.volume && b.volume ? *a.volume == *b.volume : a.volume == b.volume);
}

bool operator==(const VariantMaterial& a, const VariantMaterial& b) {
    const auto& [variant, material] = a;
    return variant == b.variant && material == b.material;
}

bool operator==(const MeshPart& a, const MeshPart& b) {
    const auto& [geometry, material, variants] = a;
    return geometry == b.geometry && material == b.material && variants == b.variants;
}

bool operator==(const Mesh& a, const Mesh& b) {
    const auto& [name, parts] = a;
    return name == b.name && parts == b.parts;
}

} // namespace angara::engine
