#include "library/options.h"

#include <algorithm>
#include <cmath>

#include <fmt/ranges.h>

#include "angara/fields.h"
#include "base/fields.h"
#include "base/text.h"
#include "image/output_fields.h"

namespace angara::detail {
namespace {

constexpr double largest = std::numeric_limits<float>::max();

void check_range(std::string_view what, std::optional<double> value, double low, double high = largest) {
    if (value && !(*value >= low && *value <= high))
        refuse("{} is {}; it must be from {} to {:.3g}", what, *value, low, high);
}

void check_finite(std::string_view what, std::optional<double> value) {
    if (value && !std::isfinite(*value)) refuse("{} is not finite", what);
}

engine::ColorSpace parse_color_space(const std::string& name) {
    const auto& names = engine::color_space_names;
    const auto* found = std::ranges::find(names, lower_case(name));
    if (found == names.end()) refuse("unknown colour space \"{}\"; use one of {}", name, fmt::join(names, ", "));
    return static_cast<engine::ColorSpace>(found - names.begin());
}

/// Studios set the variable OCIO everywhere, so by itself it asks for nothing.
std::string ocio_config(const SaveOptions& look) {
    if (!look.ocio && !look.ocio_display && !look.ocio_view && !look.ocio_look) return "";
    if (look.tonemap) refuse("a view of OpenColorIO replaces the tone mapping; give one of them, and not both");
    const std::string config = look.ocio ? look.ocio->string() : environment("OCIO");
    if (config.empty())
        refuse("a display, view or look needs an OpenColorIO config; name one with --ocio, or in the variable OCIO");
    return config.starts_with("ocio://") ? config : std::filesystem::absolute(config).string();
}

engine::OutputOptions with_look(engine::OutputOptions output, const SaveOptions& look) {
    output.exposure = look.exposure.value_or(output.exposure);
    if (look.tonemap) output.tonemap = engine::parse_tonemap(*look.tonemap);
    if (look.background) output.background = to_engine(*look.background);
    output.transparent_glass |= look.transparent_glass;
    output.shadow_strength = look.shadow_strength.value_or(output.shadow_strength);
    output.half |= look.half;
    output.compression = look.compression.value_or(output.compression);
    if (look.color_space) output.color_space = parse_color_space(*look.color_space);
    if (look.bit_depth) engine::check_bit_depth(*look.bit_depth);
    output.bit_depth = look.bit_depth.value_or(output.bit_depth);
    if (std::string config = ocio_config(look); !config.empty() || look.tonemap) {
        output.ocio = std::move(config);
        output.display = look.ocio_display.value_or("");
        output.view = look.ocio_view.value_or("");
        output.look = look.ocio_look.value_or("");
    }
    return output;
}

} // namespace

engine::Log make_log(const LogCallback& callback, LogLevel level) {
    if (!callback) return {};
    const auto harmless = [callback](LogLevel of_message, std::string_view message) {
        try {
            callback(of_message, message);
        } catch (...) {
            return;
        }
    };
    return {harmless, level};
}

engine::ImportOptions to_engine(const LoadOptions& options) {
    if (options.scale && !(*options.scale > 0 && std::isfinite(*options.scale)))
        refuse("the scale is {}; it must be above 0", *options.scale);
    if (options.point_radius && !(*options.point_radius > 0 && std::isfinite(*options.point_radius)))
        refuse("the radius of points is {}; it must be above 0", *options.point_radius);
    if (options.max_texture_size && *options.max_texture_size < 1)
        refuse("the largest texture size is {}; it must be above 0", *options.max_texture_size);
    engine::ImportOptions result{
        .light_units = checked_enum<LightUnits>("unit of light", options.light_units, LightUnits::blender),
        .strict = options.strict,
        .log = make_log(options.log, options.log_level),
        .scale = options.scale,
        .max_texture_size = options.max_texture_size,
        .confine = options.confine,
        .point_radius = options.point_radius,
        .frame = options.frame,
        .python = options.python,
        .variants = options.variants};
    if (options.up) result.up = checked_enum<Axis>("axis", *options.up, Axis::z);
    return result;
}

engine::RendererOptions to_engine(const RendererOptions& options) {
    engine::RendererOptions result{.devices = options.devices,
                                   .cache = {.directory = options.cache_directory,
                                             .system_directories = options.system_caches,
                                             .readable_by_all = options.shared_cache},
                                   .log = make_log(options.log, options.log_level),
                                   .profile = options.profile,
                                   .dump_kernels = options.dump_kernels,
                                   .memory_limit = options.memory_limit};
    result.cache.size_limit = options.cache_limit.value_or(result.cache.size_limit);
    return result;
}

const Framing& checked(const Framing& framing) {
    if (framing.fov && !(*framing.fov > 0 && *framing.fov < 180))
        refuse("the field of view is {} degrees; it must be above 0 and below 180", *framing.fov);
    check_range("the aperture's radius", framing.aperture_radius, 0);
    check_range("the focus distance", framing.focus_distance, std::numeric_limits<float>::denorm_min());
    if (framing.fov && framing.focal_length) refuse("give a field of view or a focal length, and not both");
    if (framing.aperture_radius && framing.f_stop) refuse("give an aperture's radius or an f-stop, and not both");
    const Camera lens{.focal_length = framing.focal_length,
                      .sensor_size = framing.sensor_size.value_or(Camera{}.sensor_size),
                      .sensor_fit = framing.sensor_fit.value_or(SensorFit::automatic),
                      .f_stop = framing.f_stop,
                      .near_clip = framing.near_clip.value_or(0),
                      .far_clip = framing.far_clip};
    engine::check_fields(camera_fields, lens);
    if (lens.far_clip && *lens.far_clip <= lens.near_clip)
        refuse("the far clipping distance, {}, must be above the near one, {}", *lens.far_clip, lens.near_clip);
    check_range("the elevation", framing.elevation, -90, 90);
    check_range("the margin", framing.margin, 0, 0.49f);
    check_finite("the azimuth", framing.azimuth);
    for (const auto& point : {framing.look_from, framing.look_at}) {
        if (point) check_finite("a point of the framing", point->x + point->y + point->z);
    }
    return framing;
}

const Staging& checked(const Staging& staging) {
    checked(staging.framing);
    const SkyOptions& sky = staging.sky;
    check_range("the sky's strength", sky.strength, 0);
    check_finite("the sky's rotation", sky.rotation);
    if (const auto* color = std::get_if<Vec3>(&sky.source)) {
        for (const float value : {color->x, color->y, color->z}) check_range("the sky's radiance", value, 0);
    }
    if (const auto* studio = std::get_if<Studio>(&sky.source)) checked_enum<int>("studio", *studio, Studio::product);
    return staging;
}

engine::OutputOptions overridden(engine::OutputOptions output, const SaveOptions& look) {
    engine::check_fields(engine::output_fields, with_look({}, look));
    return with_look(std::move(output), look);
}

} // namespace angara::detail
