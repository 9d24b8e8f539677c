#include <algorithm>
#include <cmath>

#include <glm/trigonometric.hpp>

#include "scene/fields.h"
#include "scene/studio.h"
#include "viewer/panels/editors.h"
#include "viewer/panels/field_rows.h"

namespace angara::viewer {

using namespace engine;
// The public headers have types of the same names.
using engine::Daylight, engine::Light, engine::LightType, engine::Sky;

namespace {

void daylight_rows(Form& form, Daylight& daylight) {
    const vec3 sun = glm::normalize(daylight.sun_direction);
    float azimuth = std::atan2(sun.x, sun.z), elevation = std::asin(std::clamp(sun.y, -1.0f, 1.0f));
    const bool turned = form.angle("Sun azimuth", azimuth, {-179.9f, 179.9f});
    if (form.angle("Sun elevation", elevation, {-10, 89.9f}) || turned) {
        const float level = std::cos(elevation);
        daylight.sun_direction = {level * std::sin(azimuth), std::sin(elevation), level * std::cos(azimuth)};
    }
    form.number("Turbidity", daylight.turbidity, {1, 10});
    form.color("Ground", daylight.ground_albedo);
}

void sky_rows(Form& form, std::optional<Sky>& sky) {
    enum class Kind { none, plain, daylight, studio, product, image };
    Kind kind = !sky ? Kind::none : sky->daylight ? Kind::daylight : Kind::plain;
    if (sky && sky->map) kind = Kind::image;
    if (const auto studio = studio_of(sky)) kind = studio == Studio::product ? Kind::product : Kind::studio;

    const Kind before = kind;
    if (kind == Kind::image) {
        form.choice("Kind of sky", kind, {"None", "Plain", "Daylight", "Studio", "Product studio", "Image"});
    } else {
        form.choice("Kind of sky", kind, {"None", "Plain", "Daylight", "Studio", "Product studio"});
    }
    if (kind != before) {
        sky = Sky{.light_group = sky ? sky->light_group : ""};
        if (kind == Kind::studio) sky = studio_sky();
        if (kind == Kind::product) sky = studio_sky(Studio::product);
        if (kind == Kind::daylight) sky->daylight.emplace();
        if (kind == Kind::none) sky.reset();
    }
    if (!sky) return;
    if (kind == Kind::image) form.fact("File", std::filesystem::path{sky->map->name}.filename().string());
    form.light("Colour", sky->color);
    if (kind != Kind::plain) form.angle("Rotation", sky->rotation, {-360, 360});
    if (sky->daylight) daylight_rows(form, *sky->daylight);
}

} // namespace

void medium_rows(Form& form, Medium& medium) {
    form.light("Absorption", medium.absorption);
    form.light("Scattering", medium.scattering);
    form.number("Forwardness", medium.anisotropy, {-0.99f, 0.99f});
}

void edit_lamp(Document& document, std::uint32_t light) {
    if (!section("Lamp")) return;
    edit_part(document, document.scene().lights[light], light, [](Form& form, Light& lamp) {
        if (form.choice("Type", lamp.type, {"Point", "Spot", "Sun", "Rectangle", "Disc", "Sphere"}) &&
            lamp.radius == 0) {
            lamp.radius = default_radius(lamp.type);
        }
        const bool is_sun = lamp.type == LightType::sun, has_area = lamp.type >= LightType::rectangle;
        form.light(has_area ? "Radiance" : is_sun ? "Irradiance" : "Intensity", lamp.emission);
        const float old_radius = lamp.radius;
        field_rows(form, light_parameters, lamp, [&](const FieldInfo& field) { return field.is_used_by(lamp.type); });
        if (has_area && lamp.radius != old_radius) lamp.radius = std::max(lamp.radius, above_zero.low);
        lamp.inner_angle = std::min(lamp.inner_angle, lamp.outer_angle);
    });
}

void edit_world(Document& document) {
    if (section("Sky")) {
        edit_part(document, document.scene().sky, 0, sky_rows);
        hint("Drop an HDR or EXR file on the window to make it the sky.");
    }
    if (!section("Fog")) return;
    edit_part(document, document.scene().fog, 0, [&](Form& form, std::optional<Fog>& fog) {
        const auto thin = static_cast<float>(0.1 / glm::length(document.viewpoint().pivot));
        form.presence("Fog", fog, Fog{{.scattering = vec3{thin}}});
        if (fog) medium_rows(form, fog->medium);
    });
}

} // namespace angara::viewer
