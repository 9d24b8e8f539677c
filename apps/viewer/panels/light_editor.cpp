#include <algorithm>
#include <cmath>

#include <glm/trigonometric.hpp>

#include "angara/fields.h"
#include "viewer/logic/arranging.h"
#include "viewer/panels/editors.h"
#include "viewer/panels/field_rows.h"

namespace angara::viewer {

namespace {

void daylight_rows(Form& form, Daylight& daylight) {
    const dvec3 sun{glm::normalize(to_glm(daylight.sun_direction))};
    double azimuth = glm::degrees(std::atan2(sun.x, sun.z));
    double elevation = glm::degrees(std::asin(std::clamp(sun.y, -1.0, 1.0)));
    const bool turned = form.angle("Sun azimuth", azimuth, {-179.9f, 179.9f});
    if (form.angle("Sun elevation", elevation, {-10, 89.9f}) || turned) {
        const double around = glm::radians(azimuth), up = glm::radians(elevation), level = std::cos(up);
        daylight.sun_direction = from_glm(vec3{level * std::sin(around), std::sin(up), level * std::cos(around)});
    }
    field_rows(form, daylight_fields, daylight);
}

void sky_rows(Form& form, std::optional<Sky>& sky) {
    enum class Kind { none, plain, daylight, atmosphere, studio, product, image };
    Kind kind = !sky ? Kind::none : sky->daylight ? Kind::daylight : Kind::plain;
    if (sky && sky->atmosphere) kind = Kind::atmosphere;
    if (sky && sky->map) kind = Kind::image;
    if (const auto studio = sky ? sky->which_studio() : std::nullopt)
        kind = studio == Studio::product ? Kind::product : Kind::studio;

    const Kind before = kind;
    if (kind == Kind::image) {
        form.choice("Kind of sky", kind,
                    {"None", "Plain", "Daylight", "Atmosphere", "Studio", "Product studio", "Image"});
    } else {
        form.choice("Kind of sky", kind, {"None", "Plain", "Daylight", "Atmosphere", "Studio", "Product studio"});
    }
    if (kind != before) {
        sky = Sky{.light_group = sky ? sky->light_group : ""};
        if (kind == Kind::studio) sky = Sky::studio(Studio::general);
        if (kind == Kind::product) sky = Sky::studio(Studio::product);
        if (kind == Kind::daylight) sky->daylight.emplace();
        if (kind == Kind::atmosphere) sky->atmosphere.emplace();
        if (kind == Kind::none) sky.reset();
    }
    if (form.button("From a file", "Load a sky…")) form.wants_image = "";
    if (!sky) return;
    if (kind == Kind::image) form.fact("File", std::filesystem::path{sky->map->name()}.filename().string());
    field_rows(form, sky_fields, *sky,
               [&](const FieldInfo& field) { return field.name != "rotation" || kind != Kind::plain; });
    if (sky->daylight) daylight_rows(form, *sky->daylight);
    if (sky->atmosphere) field_rows(form, atmosphere_fields, *sky->atmosphere);
}

void backing_rows(Form& form, Backing& backing) {
    form.toggle("Shadow ground", backing.shadow_ground);
    form.presence("Plain background", backing.background, grey(1));
    if (!backing.background) return;
    vec3 encoded = to_glm(*backing.background);
    if (form.note("Colour", ImGui::ColorEdit3(form.row("Colour").c_str(), &encoded.r, ImGuiColorEditFlags_DisplayHex)))
        backing.background = from_glm(encoded);
}

void choose_variant_row(Document& document) {
    std::vector<std::string> names = document.scene().variants();
    if (names.empty()) return;
    names.insert(names.begin(), "");
    const auto label = [](const std::string& name) { return name.empty() ? "The file's own" : name; };
    const std::string chosen = document.scene().variant();
    if (!begin_choice(Form{}.row("Variant"), label(chosen))) return;
    for (const std::string& name : names) {
        if (ImGui::Selectable(label(name).c_str(), name == chosen)) choose_variant(document, name);
    }
    ImGui::EndCombo();
}

} // namespace

void edit_lamp(Document& document, ObjectId object) {
    if (!section("Lamp")) return;
    edit_part(document, document.scene().light(object).value(), object, [](Form& form, Light& lamp) {
        if (form.choice("Type", lamp.type, {"Point", "Spot", "Sun", "Rectangle", "Disc", "Sphere"}) &&
            lamp.radius == 0) {
            lamp.radius = lamp.type == LightType::disc || lamp.type == LightType::sphere ? 0.5f : 0;
        }
        const bool is_sun = lamp.type == LightType::sun, has_area = lamp.type >= LightType::rectangle;
        form.light(has_area ? "Radiance" : is_sun ? "Irradiance" : "Intensity", lamp.color);
        const std::optional<float> old_radius = lamp.radius;
        field_rows(form, light_fields, lamp, [&](const FieldInfo& field) { return field.is_used_by(lamp.type); });
        const auto file_name = [](const auto& file) { return std::filesystem::path{file.name()}.filename().string(); };
        const bool is_panel = lamp.type == LightType::rectangle || lamp.type == LightType::disc;
        if (lamp.ies && !is_panel && !is_sun) form.fact("IES profile", file_name(*lamp.ies));
        if (is_panel && form.button("Texture", lamp.texture ? "Remove " + file_name(*lamp.texture) : "Load…")) {
            if (!form.note("Texture", lamp.texture.has_value())) form.wants_image = "";
            lamp.texture.reset();
        }
        if (has_area && lamp.radius != old_radius) lamp.radius = std::max(lamp.radius.value_or(0), above_zero.low);
        lamp.inner_angle = std::min(lamp.inner_angle, lamp.outer_angle);
    });
}

void edit_world(Document& document) {
    choose_variant_row(document);
    if (section("Sky")) edit_part(document, document.scene().sky(), {}, sky_rows);
    if (section("Behind the subject")) edit_part(document, backing_of(document.scene()), {}, backing_rows);
    if (!section("Fog")) return;
    edit_part(document, document.scene().fog(), {}, [&](Form& form, std::optional<Fog>& fog) {
        const auto thin = static_cast<float>(0.1 / glm::length(document.viewpoint().pivot));
        form.presence("Fog", fog, Fog{{.scattering = grey(thin)}});
        if (fog) field_rows(form, medium_fields, fog->medium);
    });
}

} // namespace angara::viewer
