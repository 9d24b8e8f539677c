#pragma once

#include <map>
#include <memory>
#include <string>

#include "angara/principled_volume.h"
#include "scene/material.h"

namespace angara::engine {

struct VolumeMaterial {
    /// Its own `graphs` are empty.
    PrincipledVolume values;
    /// By the names of the fields that they replace.
    std::map<std::string, std::shared_ptr<const InputMap>, std::less<>> graphs;

    bool operator==(const VolumeMaterial& other) const {
        return graphs == other.graphs && equal_fields(volume_fields, values, other.values);
    }
};

/// The material's own, or the defaults.
const VolumeMaterial& volume_material_of(const Material& material);

/// Whether a graph may take its place.
inline bool takes_graph(const FieldInfo& field) {
    return field.type.kind == FieldKind::number || field.type.kind == FieldKind::triple;
}

/// For reading such a graph. Throws an input error for a name that is no such field's.
InputInfo volume_input(std::string_view name);

/// How many of the units that its density and emission are given for make a metre. As in Cycles, that of an object
/// is measured along its diagonal.
double units_in_a_metre(const VolumeMaterial& material, const dmat4& to_world);

/// Whether it may emit light.
bool glows(const VolumeMaterial& material);

/// The radiance that a unit of length adds for each kelvin^4, at a blackbody intensity of 1. As in Blender, it is a
/// millionth of what Stefan and Boltzmann's law gives for a surface.
inline constexpr float blackbody_constant = 5.670373e-14f / 3.14159265f;

} // namespace angara::engine
