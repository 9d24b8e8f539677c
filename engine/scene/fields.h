// The field table of materials. The others are public.
#pragma once

#include "angara/fields.h"
#include "scene/material.h"

namespace angara::engine {

inline constexpr std::array<std::string_view, 3> alpha_mode_names{"opaque", "mask", "blend"};

/// All but a material's name, inputs and interior. `angara::Material::fields` shows these rows to programs.
inline constexpr std::array material_fields{
    field<&Material::alpha_mode>({.name = "alpha_mode",
                                  .help = "How `opacity` is used; giving one makes an opaque material blend",
                                  .choices = alpha_mode_names,
                                  .control = {"Alpha"}}),
    field<&Material::alpha_cutoff>({.name = "alpha_cutoff",
                                    .help = "The opacity below which a mask is cut away",
                                    .control = {"Cut-off", FieldRange{0, 1}}}),
    field<&Material::double_sided>(
        {.name = "double_sided", .help = "The back emits too", .control = {"Back emits too"}}),
    field<&Material::unlit>(
        {.name = "unlit", .help = "Shows the base colour whatever the light", .control = {"Unlit"}}),
    field<&Material::holdout>({.name = "holdout", .help = "A hole in the picture", .control = {"Holdout"}}),
    field<&Material::shadow_catcher>(
        {.name = "shadow_catcher", .help = "A hole that holds shadows in its alpha", .control = {"Shadow catcher"}}),
    field<&Material::refracts_alone>({.name = "refracts_alone",
                                      .help = "Each face refracts as against air, so a solid need not be closed",
                                      .control = {"Refracts alone"}}),
    field<&Material::shadows_bumps>({.name = "shadows_bumps",
                                     .help = "Steep slopes of `normal` lose light, as in Cycles",
                                     .control = {"Bumps have shadows"}}),
    field<&Material::priority>({.name = "priority",
                                .help = "Where solids overlap, the highest fills the space",
                                .range = {-100, 100},
                                .control = {"Priority"}}),
    field<&Material::subsurface_radius>(
        {.name = "subsurface_radius",
         .help = "The mean free path of each colour",
         .range = FieldRange::at_least(0),
         .unit = FieldUnit::metres,
         .control = {.label = "Subsurface radius", .range = FieldRange::above(0), .fine = 0.001}}),
    field<&Material::light_group>({.name = "light_group", .help = "Of its emission"}),
};

} // namespace angara::engine
