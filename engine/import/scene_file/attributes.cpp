#include "import/scene_file/attributes.h"

#include "base/error.h"
#include "import/scene_file/values.h"
#include "import/scene_file/vocabulary.h"
#include "scene/named_attributes.h"
#include "scene/visibility.h"

namespace angara::engine::scene_file {
namespace {

/// Returns how many numbers it has.
int append_value(const Json& json, std::vector<float>& numbers) {
    if (json.is_number()) {
        numbers.push_back(json.number());
        return 1;
    }
    if (json.is_text()) {
        const vec3 color = read_triple(json);
        numbers.insert(numbers.end(), {color.r, color.g, color.b});
        return 3;
    }
    if (!json.is_array() || json.size() < 1 || json.size() > max_attribute_width)
        json.refuse("expected a number, a list of 1 to 4 numbers, or a colour");
    for (const Json& number : json.elements()) numbers.push_back(number.number());
    return static_cast<int>(json.size());
}

/// Gives an error of `check` the place in the file.
template <typename Check>
NamedAttributes checked(const Json& json, NamedAttributes attributes, const Check& check, std::size_t count) {
    try {
        check(attributes, count);
    } catch (const Error& error) {
        json.refuse(error.what());
    }
    return attributes;
}

} // namespace

void read_visibility(const Json& json, RayVisibility& visibility) {
    check_keys(json, "visibility");
    for (const RayKindInfo& kind : ray_kinds)
        visibility.*kind.is_seen = json[kind.name].boolean(visibility.*kind.is_seen);
}

Written describe(const RayVisibility& visibility) {
    Written json = Written::object();
    for (const RayKindInfo& kind : ray_kinds) json[std::string{kind.name}] = visibility.*kind.is_seen;
    return json;
}

AttributeValues read_attribute_list(const Json& json) {
    AttributeValues attribute;
    for (std::size_t i = 0; i < json.size(); ++i) {
        const Json value = json.element(i);
        const int width = append_value(value, attribute.values);
        if (i > 0 && width != attribute.width)
            value.refuse(fmt::format("it has {} numbers, and the first value has {}", width, attribute.width));
        attribute.width = width;
    }
    return attribute;
}

NamedAttributes read_object_attributes(const Json& json, std::size_t instances) {
    NamedAttributes attributes;
    for (const Json& member : json.members()) {
        AttributeValues& attribute = attributes[member.key()];
        if (member.is_array() && member.size() > 0 && !member.element(0).is_number()) {
            attribute = read_attribute_list(member);
        } else {
            attribute.width = append_value(member, attribute.values);
        }
    }
    return checked(json, std::move(attributes), check_object_attributes, instances);
}

Written describe_object_attributes(const NamedAttributes& attributes) {
    Written json = Written::object();
    for (const auto& [name, attribute] : attributes) {
        Written values = Written::array();
        for (std::size_t i = 0; i < attribute.values.size(); ++i) {
            if (i % attribute.width == 0) values.push_back(Written::array());
            values.back().push_back(describe(attribute.values[i]));
        }
        json[name] = is_uniform(attribute) ? values[0] : values;
    }
    return json;
}

NamedAttributes read_vertex_attributes(const Json& json, std::size_t vertices) {
    NamedAttributes attributes;
    for (const Json& member : json.members()) attributes[member.key()] = read_attribute_list(member);
    return checked(json, std::move(attributes), check_vertex_attributes, vertices);
}

} // namespace angara::engine::scene_file
