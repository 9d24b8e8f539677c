#include <algorithm>
#include <cmath>

#include <glm/trigonometric.hpp>

#include "scene/studio.h"
#include "viewer/panels/editors.h"

namespace angara::viewer {
namespace {

using namespace engine;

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
            lamp.type >= LightType::disc && lamp.radius == 0) {
            lamp.radius = 0.5f;
        }
        const bool is_sun = lamp.type == LightType::sun, has_area = lamp.type >= LightType::rectangle;
        form.light(has_area ? "Radiance" : is_sun ? "Irradiance" : "Intensity", lamp.emission);
        if (is_sun) {
            form.angle("Diameter", lamp.angle, {0, 90});
        } else if (lamp.type == LightType::rectangle) {
            form.numbers("Size", &lamp.size.x, 2, above_zero);
        } else {
            form.number("Radius", lamp.radius, has_area ? above_zero : not_negative, "%.4g m");
        }
        if (lamp.type == LightType::spot) {
            form.angle("Outer angle", lamp.outer_angle, {0.1f, 179.9f});
            form.angle("Inner angle", lamp.inner_angle, {0, 179.9f});
            lamp.inner_angle = std::min(lamp.inner_angle, lamp.outer_angle);
        }
        form.toggle("Seen by camera", lamp.visible);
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
