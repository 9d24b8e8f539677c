// One row for each field. Flags, the keys of scene files, checks, the viewer's forms, and what checkpoints and data
// sets compare all follow from these rows. `Material::fields` has those of materials.
#pragma once

#include <array>
#include <cstdint>

#include "angara/camera.h"
#include "angara/field_types.h"
#include "angara/light.h"
#include "angara/pose.h"
#include "angara/settings.h"

namespace angara {

inline constexpr std::array<std::string_view, 3> pixel_filter_names{"box", "gaussian", "blackman-harris"};
inline constexpr std::array<std::string_view, 3> pixel_filter_labels{"Box", "Gaussian", "Blackman-Harris"};
inline constexpr std::array<std::string_view, 2> sampler_names{"learned", "plain"};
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
    field<&RenderSettings::sampler>({.name = "sampler",
                                     .help = "Whether to learn where the light comes from (the first)",
                                     .choices = sampler_names}),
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

inline constexpr std::array<std::string_view, 6> light_type_names{"point",     "spot", "sun",
                                                                  "rectangle", "disc", "sphere"};

/// All but the name, the IES profile and the texture.
inline constexpr std::array light_fields{
    field<&Light::type>({.name = "type", .help = "Required", .choices = light_type_names}),
    field<&Light::color>(
        {.name = "color", .help = "Multiplies the intensity", .noun = "colour", .range = FieldRange::at_least(0)}),
    field<&Light::intensity>(
        {.name = "intensity",
         .help = "A point's or spot's radiant intensity, a sun's irradiance, and the others' radiance",
         .range = FieldRange::at_least(0)}),
    field<&Light::radius>({.name = "radius",
                           .help = "By default 0 for a point or spot, and 0.5 for a disc or sphere",
                           .range = FieldRange::at_least(0),
                           .unit = FieldUnit::metres,
                           .used_by = only_for(LightType::point, LightType::spot, LightType::disc, LightType::sphere),
                           .control = {"Radius"}}),
    field<&Light::size>({.name = "size",
                         .help = "Along X and Y",
                         .range = FieldRange::at_least(0),
                         .unit = FieldUnit::metres,
                         .used_by = only_for(LightType::rectangle),
                         .control = {"Size", FieldRange::above(0)}}),
    field<&Light::outer_angle>({.name = "outer_angle",
                                .help = "From the axis to where the light ends",
                                .range = {0, 180},
                                .unit = FieldUnit::degrees,
                                .used_by = only_for(LightType::spot),
                                .control = {"Outer angle", FieldRange{0.1, 179.9}}}),
    field<&Light::inner_angle>({.name = "inner_angle",
                                .help = "From the axis to where the light starts to fade; at most the outer angle",
                                .range = {0, 180},
                                .unit = FieldUnit::degrees,
                                .used_by = only_for(LightType::spot),
                                .control = {"Inner angle", FieldRange{0, 179.9}}}),
    field<&Light::angle>({.name = "angle",
                          .help = "The diameter",
                          .range = {0, 180},
                          .unit = FieldUnit::degrees,
                          .used_by = only_for(LightType::sun),
                          .control = {"Diameter", FieldRange{0, 90}}}),
    field<&Light::visible>(
        {.name = "visible", .help = "Whether the camera sees a lamp that has a size", .control = {"Seen by camera"}}),
    field<&Light::light_group>({.name = "light_group", .help = "For the AOV light-groups"}),
    field<&Light::temperature>({.name = "temperature",
                                .help = "In kelvin; a black body's colour, of luminance 1, multiplies `color`",
                                .range = {800, 40000},
                                .control = {"Kelvin", FieldRange{800, 20000}, "%.0f", "Temperature", 6500}}),
    field<&Light::ies_in_candela>({.name = "ies_in_candela",
                                   .help = "Whether the IES profile keeps its candela, instead of having a peak of 1",
                                   .used_by = only_for(LightType::point, LightType::spot, LightType::sphere)}),
    field<&Light::spread>({.name = "spread",
                           .help = "The full angle of the cone that each point shines into; the power stays the same",
                           .range = {0, 180},
                           .unit = FieldUnit::degrees,
                           .used_by = only_for(LightType::rectangle, LightType::disc),
                           .control = {"Spread"}}),
    field<&Light::visible_to_diffuse>(
        {.name = "visible_to_diffuse", .help = "Whether it lights diffuse reflection", .control = {"Diffuse"}}),
    field<&Light::visible_to_glossy>(
        {.name = "visible_to_glossy", .help = "Whether highlights and mirrors show it", .control = {"Glossy"}}),
    field<&Light::visible_to_transmission>({.name = "visible_to_transmission",
                                            .help = "Whether it lights what surfaces let through",
                                            .control = {"Transmission"}}),
    field<&Light::casts_shadows>({.name = "casts_shadows",
                                  .help = "Without it, its light passes through every object",
                                  .control = {"Casts shadows"}}),
};

inline constexpr std::array<std::string_view, 3> projection_names{"perspective", "orthographic", "equirectangular"};
inline constexpr std::array<std::string_view, 3> projection_labels{"Perspective", "Orthographic", "Panorama"};
inline constexpr std::array<std::string_view, 3> sensor_fit_names{"auto", "horizontal", "vertical"};

/// All but the name and the aspect.
inline constexpr std::array camera_fields{
    field<&Camera::projection>({.name = "projection",
                                .help = "An equirectangular camera sees all directions",
                                .choices = projection_names,
                                .control = {.label = "Projection", .choices = projection_labels}}),
    field<&Camera::fov>({.name = "fov",
                         .help = "The vertical field of view",
                         .noun = "field of view",
                         .range = {.low = 0, .high = 180, .excludes_low = true, .excludes_high = true},
                         .unit = FieldUnit::degrees,
                         .used_by = only_for(Projection::perspective),
                         .control = {"Field of view", FieldRange{0.5, 170}}}),
    field<&Camera::height>({.name = "height",
                            .help = "Of the view",
                            .range = FieldRange::above(0),
                            .unit = FieldUnit::metres,
                            .used_by = only_for(Projection::orthographic),
                            .control = {"Height"}}),
    field<&Camera::aperture_radius>({.name = "aperture_radius",
                                     .help = "Above 0 for depth of field",
                                     .range = FieldRange::at_least(0),
                                     .unit = FieldUnit::metres,
                                     .used_by = only_for(Projection::perspective, Projection::orthographic),
                                     .control = {.label = "Aperture radius", .format = "%.3g", .fine = 0.01}}),
    field<&Camera::focus_distance>({.name = "focus_distance",
                                    .help = "Along the view axis",
                                    .range = FieldRange::above(0),
                                    .unit = FieldUnit::metres,
                                    .used_by = only_for(Projection::perspective, Projection::orthographic),
                                    .control = {"Focus distance"}}),
    field<&Camera::shift>({.name = "shift",
                           .help = "Moves the view right and up, in frame heights",
                           .used_by = only_for(Projection::perspective, Projection::orthographic),
                           .control = {"Shift", FieldRange{-2, 2}}}),
    field<&Camera::focal_length>({.name = "focal_length",
                                  .help = "In millimetres; in place of `fov`",
                                  .range = {0.001, 1e6},
                                  .used_by = only_for(Projection::perspective),
                                  .control = {"Focal length", FieldRange{1, 5000}, "%.4g", "Real lens", 50}}),
    field<&Camera::sensor_size>({.name = "sensor_size",
                                 .help = "Width and height, in millimetres",
                                 .range = {0.001, 1e4},
                                 .used_by = only_for(Projection::perspective),
                                 .control = {"Sensor", FieldRange{1, 100}}}),
    field<&Camera::sensor_fit>({.name = "sensor_fit",
                                .help = "The side of the picture that the sensor spans; by default its width spans "
                                        "the longer one",
                                .choices = sensor_fit_names,
                                .used_by = only_for(Projection::perspective),
                                .control = {"Sensor fit"}}),
    field<&Camera::f_stop>({.name = "f_stop",
                            .help = "The focal length over the lens's diameter; in place of `aperture_radius`",
                            .noun = "f-stop",
                            .range = FieldRange::at_least(0.001),
                            .used_by = only_for(Projection::perspective),
                            .control = {"F-stop", FieldRange{0.1, 128}, "%.3g", "By f-stop", 2.8}}),
    field<&Camera::near_clip>({.name = "near_clip",
                               .help = "The camera sees nothing nearer",
                               .noun = "near clipping distance",
                               .range = FieldRange::at_least(0),
                               .unit = FieldUnit::metres,
                               .control = {"Near clip"}}),
    field<&Camera::far_clip>({.name = "far_clip",
                              .help = "The camera sees only the sky beyond",
                              .noun = "far clipping distance",
                              .range = FieldRange::above(0),
                              .unit = FieldUnit::metres,
                              .control = {.label = "Far clip", .switch_label = "Limit distance", .first_value = 100}}),
};

/// All but what is no plain value, such as the map and the daylight.
inline constexpr std::array sky_fields{
    field<&Sky::color>({.name = "color",
                        .help = "The radiance, or what multiplies the map, the daylight or the atmosphere",
                        .noun = "colour",
                        .range = FieldRange::at_least(0),
                        .control = {.label = "Colour", .triple = FieldControl::Triple::light}}),
    field<&Sky::rotation>({.name = "rotation",
                           .help = "About +Y, counter-clockwise from above",
                           .unit = FieldUnit::degrees,
                           .control = {"Rotation", FieldRange{-360, 360}}}),
    field<&Sky::light_group>({.name = "light_group", .help = "For the AOV light-groups"}),
};

inline constexpr std::array daylight_fields{
    field<&Daylight::sun_direction>({.name = "sun_direction", .help = "Towards the sun"}),
    field<&Daylight::turbidity>({.name = "turbidity", .help = "Haze", .range = {1, 10}, .control = {"Turbidity"}}),
    field<&Daylight::ground_albedo>({.name = "ground_albedo",
                                     .help = "The colour below the horizon",
                                     .range = {0, 1},
                                     .control = {.label = "Ground", .triple = FieldControl::Triple::color}}),
};

inline constexpr std::array atmosphere_fields{
    field<&Atmosphere::multiple_scattering>({.name = "multiple_scattering",
                                             .help = "Without it, the single scattering (Nishita) model",
                                             .control = {"Multiple scattering"}}),
    field<&Atmosphere::sun_elevation>({.name = "sun_elevation",
                                       .help = "Above the horizon",
                                       .unit = FieldUnit::degrees,
                                       .control = {"Sun elevation", FieldRange{-10, 90}}}),
    field<&Atmosphere::sun_rotation>({.name = "sun_rotation",
                                      .help = "From -Z towards +X",
                                      .unit = FieldUnit::degrees,
                                      .control = {"Sun rotation", FieldRange{-360, 360}}}),
    field<&Atmosphere::sun_disc>(
        {.name = "sun_disc", .help = "Without it, the sun lights only the air", .control = {"Sun disc"}}),
    field<&Atmosphere::sun_size>({.name = "sun_size",
                                  .help = "The disc's diameter, which does not change its light",
                                  .range = {0, 90},
                                  .unit = FieldUnit::degrees,
                                  .control = {"Sun size"}}),
    field<&Atmosphere::sun_intensity>({.name = "sun_intensity",
                                       .help = "Multiplies the disc's light",
                                       .range = {0, 1000},
                                       .control = {"Sun intensity", FieldRange{0, 10}}}),
    field<&Atmosphere::altitude>({.name = "altitude",
                                  .help = "Of the viewer, above the sea",
                                  .range = {0, 100000},
                                  .unit = FieldUnit::metres,
                                  .control = {.label = "Altitude", .format = "%.0f", .fine = 100}}),
    field<&Atmosphere::air_density>(
        {.name = "air_density", .help = "1 is usual", .range = {0, 1000}, .control = {"Air", FieldRange{0, 10}}}),
    field<&Atmosphere::aerosol_density>({.name = "aerosol_density",
                                         .help = "Dust and haze; 1 is a city's",
                                         .range = {0, 1000},
                                         .control = {"Aerosols", FieldRange{0, 10}}}),
    field<&Atmosphere::ozone_density>({.name = "ozone_density",
                                       .help = "More makes a bluer sky; 1 is usual",
                                       .range = {0, 1000},
                                       .control = {"Ozone", FieldRange{0, 10}}}),
};

/// Of a solid's interior, and of fog.
inline constexpr std::array medium_fields{
    field<&Medium::absorption>({.name = "absorption",
                                .help = "For each metre",
                                .range = FieldRange::at_least(0),
                                .control = {.label = "Absorption", .triple = FieldControl::Triple::light}}),
    field<&Medium::scattering>({.name = "scattering",
                                .help = "For each metre",
                                .range = FieldRange::at_least(0),
                                .control = {.label = "Scattering", .triple = FieldControl::Triple::light}}),
    field<&Medium::anisotropy>({.name = "anisotropy",
                                .help = "Below 0 light scatters backwards, and above 0 forwards",
                                .noun = "medium's anisotropy",
                                .range = {-1, 1},
                                .control = {"Forwardness", FieldRange{-0.99, 0.99}}}),
};

inline constexpr std::array pose_fields{
    field<&Pose::time>({.name = "time", .help = "The moment", .noun = "pose's time", .unit = FieldUnit::seconds}),
    field<&Pose::animation>({.name = "animation", .help = "By default, all that drive different things"}),
    field<&Pose::shutter>({.name = "shutter",
                           .help = "The fraction of a frame for which it is open",
                           .noun = "pose's shutter",
                           .range = FieldRange::at_least(0)}),
    field<&Pose::fps>({.name = "fps", .help = "Frames a second", .noun = "pose's fps", .range = FieldRange::above(0)}),
};

/// For `SaveOptions::tonemap` and `Scene::set_tonemap`.
inline constexpr std::array<std::string_view, 7> tonemap_names{"neutral", "agx",           "aces",         "srgb",
                                                               "product", "product-rough", "product-matte"};

} // namespace angara
