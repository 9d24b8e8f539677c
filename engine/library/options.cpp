#include "library/options.h"

#include <cmath>

#include <glm/trigonometric.hpp>

namespace angara::detail {
namespace {

constexpr double largest = std::numeric_limits<float>::max();

void check_range(std::string_view what, std::optional<double> value, double low, double high = largest) {
    if (value && !(*value >= low && *value <= high))
        refuse("{} is {}; it must be from {} to {:.3g}", what, *value, low, high);
}

std::optional<float> radians_of(std::string_view what, std::optional<double> degrees) {
    if (!degrees) return {};
    if (!std::isfinite(*degrees)) refuse("{} is not finite", what);
    return static_cast<float>(glm::radians(std::fmod(*degrees, 360)));
}

std::optional<engine::dvec3> place_of(const std::optional<Point>& point) {
    if (!point) return {};
    if (!std::isfinite(point->x + point->y + point->z)) refuse("a point of the framing is not finite");
    return to_engine(*point);
}

engine::SkyOverrides to_engine(const SkyOptions& sky) {
    check_range("the sky's strength", sky.strength, 0);
    engine::SkyOverrides result{.strength = sky.strength, .rotation = radians_of("the sky's rotation", sky.rotation)};
    if (const auto* color = std::get_if<Vec3>(&sky.source)) {
        for (const float value : {color->x, color->y, color->z}) check_range("the sky's radiance", value, 0);
        result.source = detail::to_engine(*color);
    }
    if (const auto* file = std::get_if<std::filesystem::path>(&sky.source)) result.source = *file;
    if (const auto* studio = std::get_if<Studio>(&sky.source))
        result.source = checked_enum<engine::Studio>("studio", *studio, Studio::product);
    return result;
}

} // namespace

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

engine::Aim to_engine(const Framing& framing) {
    if (framing.fov && !(*framing.fov > 0 && *framing.fov < 180))
        refuse("the field of view is {} degrees; it must be above 0 and below 180", *framing.fov);
    check_range("the aperture's radius", framing.aperture_radius, 0);
    check_range("the focus distance", framing.focus_distance, std::numeric_limits<float>::denorm_min());
    check_range("the elevation", framing.elevation, -90, 90);
    check_range("the margin", framing.margin, 0, 0.49f);
    return {.look_from = place_of(framing.look_from),
            .look_at = place_of(framing.look_at),
            .fov = radians_of("the field of view", framing.fov),
            .aperture_radius = framing.aperture_radius,
            .focus_distance = framing.focus_distance,
            .elevation = radians_of("the elevation", framing.elevation),
            .azimuth = radians_of("the azimuth", framing.azimuth),
            .margin = framing.margin};
}

engine::Overrides to_engine(const Staging& staging, const LoadOptions& load) {
    engine::Overrides overrides{.shadow_ground = staging.shadow_ground,
                                .seen_from_all_sides = staging.seen_from_all_sides,
                                .aim = to_engine(staging.framing),
                                .sky = to_engine(staging.sky)};
    if (!load.camera.empty()) overrides.camera = load.camera;
    return overrides;
}

engine::Overrides with_look(engine::Overrides overrides, const SaveOptions& look) {
    if (!std::isfinite(look.exposure.value_or(0))) refuse("the exposure is not finite");
    check_range("the shadow's strength", look.shadow_strength, 0);
    overrides.exposure = look.exposure;
    overrides.tonemap = look.tonemap ? std::optional{engine::parse_tonemap(*look.tonemap)} : std::nullopt;
    overrides.background.reset();
    if (const auto& color = look.background) {
        for (const float value : {color->x, color->y, color->z}) {
            if (!(value >= 0 && value <= 1)) refuse("the background holds {}; its values must be from 0 to 1", value);
        }
        overrides.background = to_engine(*color);
    }
    overrides.transparent_glass = look.transparent_glass;
    overrides.shadow_strength = look.shadow_strength;
    overrides.half = look.half;
    overrides.compression = look.compression;
    return overrides;
}

} // namespace angara::detail
