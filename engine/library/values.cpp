#include "library/values.h"

#include <cmath>

#include <glm/trigonometric.hpp>

#include "scene/fields.h"
#include "scene/studio.h"

namespace angara::detail {
namespace {

float radians(double degrees) { return static_cast<float>(glm::radians(degrees)); }
double degrees(float radians) { return glm::degrees(double{radians}); }

/// Between a public struct and the engine's, whose tables have the same rows. What is not set stays as it is.
template <typename From, typename To, std::size_t Count>
void copy_fields(const std::array<Field<From>, Count>& from_rows, const From& from,
                 const std::array<Field<To>, Count>& to_rows, To& to) {
    for (std::size_t i = 0; i < Count; ++i) {
        const FieldValue value = from_rows[i].get(from);
        if (!std::holds_alternative<std::monostate>(value)) to_rows[i].set(to, value);
    }
}

} // namespace

engine::Light to_engine(const Light& light, const std::string& name) {
    if (light.intensity < 0) refuse("light \"{}\": its intensity is negative", name);
    engine::Light result{.name = name,
                         .type = checked_enum<engine::LightType>("type of light", light.type, LightType::sphere),
                         .emission = to_engine(light.color) * light.intensity};
    result.radius = engine::default_radius(result.type);
    copy_fields(light_parameters_of<Light>, light, engine::light_parameters, result);
    if (!(0 <= light.inner_angle && light.inner_angle <= light.outer_angle && result.outer_angle <= radians(180)))
        refuse("light \"{}\": its inner and outer angle must rise from 0 to at most 180 degrees", name);
    if (!(light.angle >= 0 && result.angle <= radians(180)))
        refuse("light \"{}\": its angle must be from 0 to 180 degrees", name);
    engine::validate(engine::Scene{.lights = {result}});
    return result;
}

Light to_public(const engine::Light& light) {
    Light result{.type = static_cast<LightType>(light.type), .color = to_public(light.emission)};
    copy_fields(engine::light_parameters, light, light_parameters_of<Light>, result);
    return result;
}

engine::Camera to_engine(const Camera& camera, const std::string& name) {
    checked_enum<engine::Projection>("projection", camera.projection, Projection::equirectangular);
    engine::Camera result{.name = name};
    copy_fields(camera_fields, camera, engine::camera_parameters, result);
    if (!(camera.fov > 0)) refuse("camera \"{}\": its field of view is {}, and must be above 0", name, camera.fov);
    engine::validate(engine::Scene{.cameras = {result}});
    return result;
}

Camera to_public(const engine::Camera& camera) {
    Camera result;
    copy_fields(engine::camera_parameters, camera, camera_fields, result);
    return result;
}

engine::Sky to_engine(const Sky& sky) {
    if (sky.map && sky.daylight) refuse("the sky: it cannot have both a map and daylight");
    engine::Sky result{
        .color = to_engine(sky.color), .rotation = radians(sky.rotation), .light_group = sky.light_group};
    if (sky.map) result.map = Access::state(*sky.map).bitmap;
    if (const auto& day = sky.daylight)
        result.daylight = {to_engine(day->sun_direction), day->turbidity, to_engine(day->ground_albedo)};
    engine::validate(engine::Scene{.sky = result});
    return result;
}

Sky to_public(const engine::Sky& sky) {
    Sky result{.color = to_public(sky.color), .rotation = degrees(sky.rotation), .light_group = sky.light_group};
    if (sky.map) result.map = Access::make<Bitmap>(BitmapState{sky.map});
    if (const auto& day = sky.daylight)
        result.daylight = {to_public(day->sun_direction), day->turbidity, to_public(day->ground_albedo)};
    return result;
}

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
    if (options.max_texture_size && *options.max_texture_size < 1)
        refuse("the largest texture size is {}; it must be above 0", *options.max_texture_size);
    engine::ImportOptions result{
        .light_units = checked_enum<engine::LightUnits>("unit of light", options.light_units, LightUnits::blender),
        .strict = options.strict,
        .log = make_log(options.log, options.log_level),
        .scale = options.scale,
        .max_texture_size = options.max_texture_size,
        .confine = options.confine};
    if (options.up) result.up = checked_enum<engine::UpAxis>("axis", *options.up, Axis::z);
    return result;
}

} // namespace angara::detail

angara::Sky angara::Sky::studio() { return detail::to_public(engine::studio_sky()); }
