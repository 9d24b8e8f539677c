#pragma once

#include <array>
#include <map>
#include <string>
#include <string_view>

#include "angara/field_types.h"
#include "angara/input_map.h"

namespace angara {

/// What fills a volume, with the definitions and the defaults of Blender's Principled Volume. Each `_attribute` names a
/// grid that multiplies the input before it; a grid that the volume lacks counts as 1.
struct PrincipledVolume {
    Vec3 color{0.5f, 0.5f, 0.5f};
    std::string color_attribute;
    float density = 1;
    std::string density_attribute = "density";
    float anisotropy = 0;
    Vec3 absorption_color;
    float emission_strength = 0;
    Vec3 emission_color{1, 1, 1};
    float blackbody_intensity = 0;
    Vec3 blackbody_tint{1, 1, 1};
    float temperature = 1000;
    std::string temperature_attribute = "temperature";
    MapSpace space = MapSpace::object;
    int resolution = 128;
    /// Each takes the place of the number or the colour of its name. An "attribute" node reads a grid.
    std::map<std::string, InputMap> graphs;
};

inline constexpr std::array<std::string_view, 2> volume_space_names{"object", "world"};

/// All but the graphs.
inline constexpr std::array volume_fields{
    field<&PrincipledVolume::color>({.name = "color",
                                     .help = "The share of the density that scatters",
                                     .range = FieldRange::at_least(0),
                                     .control = {.label = "Colour", .triple = FieldControl::Triple::color}}),
    field<&PrincipledVolume::color_attribute>({.name = "color_attribute", .help = "A grid that multiplies `color`"}),
    field<&PrincipledVolume::density>({.name = "density",
                                       .help = "Collisions for each unit of length",
                                       .range = FieldRange::at_least(0),
                                       .control = {"Density"}}),
    field<&PrincipledVolume::density_attribute>(
        {.name = "density_attribute", .help = "A grid that multiplies `density`"}),
    field<&PrincipledVolume::anisotropy>({.name = "anisotropy",
                                          .help = "Below 0 light scatters backwards, and above 0 forwards",
                                          .range = {-1, 1},
                                          .control = {"Forwardness", FieldRange{-0.99, 0.99}}}),
    field<&PrincipledVolume::absorption_color>(
        {.name = "absorption_color",
         .help = "Its square root is the share of the rest that is not absorbed",
         .range = FieldRange::at_least(0),
         .control = {.label = "Absorption colour", .triple = FieldControl::Triple::color}}),
    field<&PrincipledVolume::emission_strength>({.name = "emission_strength",
                                                 .help = "The radiance for each unit of length, whatever the density",
                                                 .range = FieldRange::at_least(0),
                                                 .control = {"Emission strength"}}),
    field<&PrincipledVolume::emission_color>(
        {.name = "emission_color",
         .help = "Multiplies `emission_strength`",
         .range = FieldRange::at_least(0),
         .control = {.label = "Emission colour", .triple = FieldControl::Triple::color}}),
    field<&PrincipledVolume::blackbody_intensity>({.name = "blackbody_intensity",
                                                   .help = "How strongly it glows by its temperature",
                                                   .range = FieldRange::at_least(0),
                                                   .control = {"Blackbody intensity"}}),
    field<&PrincipledVolume::blackbody_tint>(
        {.name = "blackbody_tint",
         .help = "Multiplies that glow",
         .range = FieldRange::at_least(0),
         .control = {.label = "Blackbody tint", .triple = FieldControl::Triple::light}}),
    field<&PrincipledVolume::temperature>(
        {.name = "temperature", .help = "In kelvin", .range = FieldRange::at_least(0), .control = {"Temperature"}}),
    field<&PrincipledVolume::temperature_attribute>(
        {.name = "temperature_attribute", .help = "A grid that multiplies `temperature`"}),
    field<&PrincipledVolume::space>({.name = "space",
                                     .help = "Whose unit of length counts; with the object's, scaling keeps the look",
                                     .choices = volume_space_names}),
    field<&PrincipledVolume::resolution>({.name = "resolution",
                                          .help = "Graphs run at this many points along the longest side, or more",
                                          .range = {1, 4096}}),
};

} // namespace angara
