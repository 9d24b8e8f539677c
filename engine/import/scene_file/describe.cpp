#include "import/scene_file/describe.h"

#include <charconv>

#include <glm/trigonometric.hpp>

#include "import/scene_file/fields.h"
#include "import/scene_file/values.h"
#include "import/scene_file/vocabulary.h"
#include "scene/fields.h"
#include "scene/studio.h"

namespace angara::engine::scene_file {
namespace {

/// `exact` rounded to as few digits as `is_enough` allows.
template <typename Test>
double shortest(double exact, const Test& is_enough) {
    for (int digits = 1; digits < std::numeric_limits<double>::max_digits10; ++digits) {
        const std::string text = fmt::format("{:.{}g}", exact, digits);
        double rounded = 0;
        std::from_chars(text.data(), text.data() + text.size(), rounded);
        if (std::abs(rounded) <= std::numeric_limits<float>::max() && is_enough(rounded)) return rounded;
    }
    return exact;
}

} // namespace

Written describe(float value) {
    return shortest(value, [&](double rounded) { return static_cast<float>(rounded) == value; });
}

Written describe_angle(float radians) {
    return shortest(glm::degrees(double{radians}), [&](double degrees) { return to_radians(degrees) == radians; });
}

Written describe(const vec2& pair) { return pair == vec2{pair.x} ? describe(pair.x) : describe_components(pair); }

Written describe(const vec3& triple) {
    return triple == vec3{triple.x} ? describe(triple.x) : describe_components(triple);
}

Written describe(const dmat4& matrix) {
    Written rows = Written::array();
    for (int i = 0; i < 3; ++i)
        rows.push_back(Written::array({matrix[0][i], matrix[1][i], matrix[2][i], matrix[3][i]}));
    return rows;
}

Written describe(const Light& light) {
    Written json{{"type", name_of(light.type, "light_type")}, {"color", describe(light.emission)}};
    for (const Field<Light>& field : light_parameters) {
        // A type's own parameters are always written, since a default may depend on the type.
        const bool is_common = field.used_by == FieldInfo{}.used_by;
        if (is_common ? !field.is_equal(light, {}) : field.is_used_by(light.type))
            json[std::string{field.name}] = describe_field(field, field.get(light));
    }
    return json;
}

Written describe(const Camera& camera) {
    Written json = Written::object();
    for (const Field<Camera>& field : camera_parameters) {
        if (field.name == "fov" ? field.is_used_by(camera.projection) : !field.is_equal(camera, {}))
            json[std::string{field.name}] = describe_field(field, field.get(camera));
    }
    return json;
}

Written describe(const Medium& medium) {
    return {{"absorption", describe(medium.absorption)},
            {"scattering", describe(medium.scattering)},
            {"anisotropy", describe(medium.anisotropy)}};
}

Written describe(const Fog& fog) {
    Written json = describe(fog.medium);
    if (fog.bounds)
        json["bounds"] = Written::array({describe_components(fog.bounds->low), describe_components(fog.bounds->high)});
    return json;
}

Written describe(const Sky& sky, const BitmapNamer& name_map) {
    Written json{{"color", describe(sky.color)}};
    if (const std::optional<Studio> studio = studio_of(sky)) {
        json["studio"] = studio == Studio::product ? Written("product") : Written(true);
    } else if (sky.map) {
        json["map"] = name_map(*sky.map);
    }
    if (sky.daylight) {
        json["daylight"] = {{"sun_direction", describe_components(sky.daylight->sun_direction)},
                            {"turbidity", describe(sky.daylight->turbidity)},
                            {"ground_albedo", describe(sky.daylight->ground_albedo)}};
    }
    if (sky.rotation != 0) json["rotation"] = describe_angle(sky.rotation);
    if (!sky.light_group.empty()) json["light_group"] = sky.light_group;
    return json;
}

Written changed_members(const Written& old, const Written& values) {
    Written changed = Written::object();
    for (const auto& member : values.items()) {
        if (!old.contains(member.key()) || old[member.key()] != member.value()) changed[member.key()] = member.value();
    }
    return changed;
}

} // namespace angara::engine::scene_file
