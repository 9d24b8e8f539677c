// The structured bindings stop compiling when a struct gains a member that is not compared here.

#include "scene/equality.h"

namespace angara::engine {

bool operator==(const InputSource& a, const InputSource& b) {
    const auto& [factor, texture, part, offset, graph] = a;
    return factor == b.factor && texture == b.texture && part == b.part && offset == b.offset && graph == b.graph;
}

bool operator==(const Medium& a, const Medium& b) {
    const auto& [absorption, scattering, anisotropy] = a;
    return absorption == b.absorption && scattering == b.scattering && anisotropy == b.anisotropy;
}

bool operator==(const Material& a, const Material& b) {
    const auto& [name, inputs, alpha_mode, alpha_cutoff, double_sided, unlit, holdout, shadow_catcher, interior,
                 priority, subsurface_radius, light_group] = a;
    return name == b.name && inputs == b.inputs && alpha_mode == b.alpha_mode && alpha_cutoff == b.alpha_cutoff &&
           double_sided == b.double_sided && unlit == b.unlit && holdout == b.holdout &&
           shadow_catcher == b.shadow_catcher && interior == b.interior && priority == b.priority &&
           subsurface_radius == b.subsurface_radius && light_group == b.light_group;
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
