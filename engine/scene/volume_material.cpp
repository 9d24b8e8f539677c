#include "scene/volume_material.h"

#include <fmt/ranges.h>

#include "base/error.h"
#include "base/fields.h"

namespace angara::engine {

static_assert(member_count<PrincipledVolume>() == 1 + volume_fields.size(), "a volume's field needs a row");

const VolumeMaterial& volume_material_of(const Material& material) {
    static const VolumeMaterial defaults;
    return material.volume ? *material.volume : defaults;
}

InputInfo volume_input(std::string_view name) {
    std::vector<std::string_view> names;
    for (const FieldInfo& field : volume_fields) {
        if (!takes_graph(field)) continue;
        if (field.name == name)
            return {Input{}, field.name, field.type.kind == FieldKind::triple ? InputKind::color : InputKind::scalar};
        names.push_back(field.name);
    }
    fail(ErrorKind::input, "a volume has no input \"{}\" for a graph; it has {}", name, fmt::join(names, ", "));
}

double units_in_a_metre(const VolumeMaterial& material, const dmat4& to_world) {
    if (material.values.space == MapSpace::world) return 1;
    return 1 / glm::length(glm::dmat3{to_world} * glm::normalize(dvec3{1}));
}

bool glows(const VolumeMaterial& material) {
    return material.values.emission_strength > 0 || material.values.blackbody_intensity > 0 ||
           material.graphs.contains("emission_strength") || material.graphs.contains("blackbody_intensity");
}

} // namespace angara::engine
