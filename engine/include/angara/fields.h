// One row for each field. Flags, the keys of scene files, checks, the viewer's forms, and what checkpoints and data
// sets compare all follow from these rows.
#pragma once

#include <array>
#include <cstdint>

#include "angara/field_types.h"
#include "angara/settings.h"

namespace angara {

inline constexpr std::array<std::string_view, 3> pixel_filter_names{"box", "gaussian", "blackman-harris"};
inline constexpr std::array<std::string_view, 3> pixel_filter_labels{"Box", "Gaussian", "Blackman-Harris"};
inline constexpr std::array<std::string_view, 2> denoiser_names{"regression", "oidn"};

inline constexpr std::array setting_fields{
    size_field<&RenderSettings::width, &RenderSettings::height>(
        {.name = "size",
         .help = "In pixels (720 high, with the camera's aspect)",
         .range = {1, RenderSettings::max_size},
         .group = FieldGroup::frame,
         .control = {"Size"}}),
    field<&RenderSettings::crop>({.name = "crop",
                                  .help = "Render only this part, counted from the top left",
                                  .range = {0, RenderSettings::max_size},
                                  .group = FieldGroup::frame}),
    field<&RenderSettings::samples>({.name = "spp",
                                     .help = "Samples for each pixel",
                                     .noun = "number of samples",
                                     .range = {1, RenderSettings::max_samples},
                                     .effect = FieldEffect::sample_count,
                                     .control = {"Samples"}}),
    field<&RenderSettings::time_limit>({.name = "time_limit",
                                        .help = "Stop sampling after this long, or at --spp if given",
                                        .range = FieldRange::above(0),
                                        .unit = FieldUnit::seconds,
                                        .effect = FieldEffect::sample_count}),
    field<&RenderSettings::noise_threshold>(
        {.name = "noise_threshold",
         .help = "Stop each pixel at this relative noise, such as 0.01",
         .range = FieldRange::above(0),
         .flag = {.placeholder = "T"},
         .control = {"Noise threshold", FieldRange{0.001, 0.2}, "%.3f", "Adaptive", 0.02}}),
    field<&RenderSettings::seed>({.name = "seed", .help = "Another seed gives other noise", .range = {0, UINT32_MAX}}),
    field<&RenderSettings::max_bounces>({.name = "max_bounces",
                                         .help = "0 is direct light only",
                                         .noun = "number of bounces",
                                         .range = {0, RenderSettings::max_bounce_limit},
                                         .control = {"Bounces"}}),
    field<&RenderSettings::clamp>(
        {.name = "clamp",
         .help = "Limit each sample, trading light for less noise",
         .range = FieldRange::above(0),
         .control = {.label = "Brightest sample", .switch_label = "Clamp", .first_value = 10}}),
    field<&RenderSettings::clamp_indirect>({.name = "clamp_indirect",
                                            .help = "The same, for light that has bounced more than once",
                                            .noun = "clamp of indirect light",
                                            .range = FieldRange::above(0)}),
    field<&RenderSettings::filter_glossy>({.name = "filter_glossy",
                                           .help = "Blur caustics, trading sharpness for less noise; 1 is usual (0)",
                                           .noun = "glossy filter",
                                           .range = FieldRange::above(0),
                                           .flag = {.zero_is_off = true}}),
    field<&RenderSettings::filter>(
        {.name = "filter",
         .help = "Of the pixels (the last)",
         .noun = "pixel filter",
         .choices = pixel_filter_names,
         .control = {.label = "Pixel filter", .choices = pixel_filter_labels, .group = FieldGroup::frame}}),
    field<&RenderSettings::transparent>({.name = "transparent",
                                         .help = "Hide the sky, leaving alpha 0",
                                         .group = FieldGroup::frame,
                                         .control = {"Transparent sky"}}),
    field<&RenderSettings::aovs>({.name = "aovs",
                                  .help = "More layers: depth, normal, albedo, object-id ...",
                                  .group = FieldGroup::aovs,
                                  .flag = {"aov", "NAME,...|all"}}),
    field<&RenderSettings::depth_miss>({.name = "depth_miss",
                                        .help = "The depth where a pixel shows nothing",
                                        .noun = "depth of a miss",
                                        .range = FieldRange::with_infinity(),
                                        .unit = FieldUnit::metres,
                                        .group = FieldGroup::aovs,
                                        .flag = {.placeholder = "VALUE|inf"}}),
    field<&RenderSettings::ao_distance>({.name = "ao_distance",
                                         .help = "The reach of the AOV ao",
                                         .noun = "distance of ambient occlusion",
                                         .range = FieldRange::above(0),
                                         .unit = FieldUnit::metres,
                                         .group = FieldGroup::aovs}),
    field<&RenderSettings::denoiser>({.name = "denoiser",
                                      .help = "Angara's own, or Open Image Denoise (the first)",
                                      .choices = denoiser_names,
                                      .effect = FieldEffect::finishing,
                                      .group = FieldGroup::denoising}),
    field<&RenderSettings::denoise_debug>({.name = "denoise_debug",
                                           .help = "Add the regression's features and bandwidths to EXR",
                                           .effect = FieldEffect::finishing,
                                           .group = FieldGroup::denoising,
                                           .in_scene_files = false}),
};

} // namespace angara
