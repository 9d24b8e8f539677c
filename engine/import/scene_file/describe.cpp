#include "import/scene_file/describe.h"

#include <charconv>

#include "angara/fields.h"
#include "import/scene_file/fields.h"
#include "scene/lamp_emission.h"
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
    return shortest(to_degrees(radians), [&](double degrees) { return to_radians(degrees) == radians; });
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
    const Light plain = normalized(light);
    Written json = Written::object();
    for (const Field<Light>& field : light_fields) {
        if (!field.is_used_by(light.type)) continue;
        // A type's own dimensions are always written, since a default may depend on the type.
        const bool is_dimension = field.unit != FieldUnit::none && field.name != "spread";
        if (is_dimension || field.name == "type" || field.name == "color" || !field.is_equal(plain, {}))
            json[std::string{field.name}] = describe_field(field, field.get(plain));
    }
    return json;
}

Written describe(const Light& light, const ProfileNamer& name_profile, const BitmapNamer& name_texture) {
    Written json = describe(light);
    if (const IesProfile* profile = used_profile(light)) json["ies"] = name_profile(*profile);
    if (const Bitmap* texture = used_texture(light)) json["texture"] = name_texture(*texture);
    return json;
}

Written describe(const Camera& camera) {
    Written json = Written::object();
    const bool is_perspective = camera.projection == Projection::perspective;
    for (const Field<Camera>& field : camera_fields) {
        // A file may not give these beside what replaces them.
        if (is_perspective && field.name == "fov" && camera.focal_length) continue;
        if (is_perspective && field.name == "aperture_radius" && camera.f_stop) continue;
        if (field.name == "fov" ? field.is_used_by(camera.projection) : !field.is_equal(camera, {}))
            json[std::string{field.name}] = describe_field(field, field.get(camera));
    }
    return json;
}

Written describe(const Medium& medium) { return describe_fields(medium_fields, medium); }
Written describe(const Pose& pose) { return describe_fields(pose_fields, pose); }

Written describe(const Fog& fog) {
    Written json = describe(fog.medium);
    if (fog.bounds) {
        const Bounds box = to_engine(*fog.bounds);
        json["bounds"] = Written::array({describe_components(box.low), describe_components(box.high)});
    }
    return json;
}

Written describe(const Sky& sky, const BitmapNamer& name_map, const BitmapNamer& name_texture) {
    Written json{{"color", describe(to_engine(sky.color))}};
    if (const std::optional<Studio> studio = studio_of(sky)) {
        json["studio"] = studio == Studio::product ? Written("product") : Written(true);
    } else if (sky.map) {
        json["map"] = name_map(*map_of(sky));
    }
    if (sky.daylight) json["daylight"] = describe_fields(daylight_fields, *sky.daylight);
    if (sky.graph) json["graph"] = describe(*sky.graph, name_texture);
    if (sky.atmosphere) json["atmosphere"] = describe_fields(atmosphere_fields, *sky.atmosphere);
    json.update(changed_members(describe_fields(sky_fields, Sky{}), describe_fields(sky_fields, sky)));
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
