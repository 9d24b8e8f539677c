#include "import/three_mf/properties.h"

#include "import/classic_material.h"
#include "import/text_encoding.h"

namespace angara::engine::three_mf {
namespace {

/// The layers of one property, or the materials of one mixture.
constexpr std::size_t most_layers = 64;

vec3 encode_srgb(const vec3& color) {
    return {linear_to_srgb(color.r), linear_to_srgb(color.g), linear_to_srgb(color.b)};
}

/// A group's list, which is read anew for each of its members.
std::vector<std::string_view> short_list(const pugi::xml_node& group, std::string_view attribute) {
    if (text_of(group, attribute).value_or("").size() > 16 * most_layers ||
        words_of(group, attribute).size() > most_layers)
        fail(ErrorKind::input, "its \"{}\" lists more than {}", attribute, most_layers);
    return words_of(group, attribute);
}

} // namespace

Properties::Properties(const pugi::xml_node& resources, Package& package, Palette& palette, SourceFile& source)
    : package_(package), palette_(palette), source_(source) {
    // A resource may name only those before it.
    for (const pugi::xml_node& resource : resources) {
        const std::string_view kind = name_of(resource);
        if (kind == "texture2d") {
            textures_.emplace(required_index(resource, "id"), resource);
            ++count_;
        } else if (kind == "basematerials") {
            base_groups_.insert(required_index(resource, "id"));
            read_group(resource, "base", &Properties::read_base);
        } else if (kind == "colorgroup") {
            read_group(resource, "color", &Properties::read_vertex_color);
        } else if (kind == "texture2dgroup") {
            read_group(resource, "tex2coord", &Properties::read_coordinate);
        } else if (kind == "compositematerials") {
            read_group(resource, "composite", &Properties::read_composite);
        } else if (kind == "multiproperties") {
            read_group(resource, "multi", &Properties::read_layers);
        } else if (kind.ends_with("displayproperties")) {
            source_.ignore("display properties, such as metal and gloss");
        } else if (kind != "object" && !kind.empty()) {
            source_.ignore(fmt::format("the resource <{:.40}>", kind));
        }
    }
}

const Property* Properties::find(std::uint32_t group, std::uint32_t index) const {
    const auto found = groups_.find(group);
    if (found != groups_.end() && index < found->second.size()) return &found->second[index];
    source_.warn(found == groups_.end()
                     ? fmt::format("there is no property group {}", group)
                     : fmt::format("an index is past the {} properties of group {}", found->second.size(), group));
    return nullptr;
}

void Properties::read_group(const pugi::xml_node& group, std::string_view member, Reader read) {
    const std::uint32_t id = required_index(group, "id");
    std::vector<Property> properties;
    within(fmt::format("{} {}", name_of(group), id), [&] {
        for (const pugi::xml_node& element : group) {
            if (name_of(element) != member) continue;
            package_.reserve(2 * sizeof(Property));
            properties.push_back((this->*read)(element, group));
        }
    });
    groups_.emplace(id, std::move(properties));
}

vec4 Properties::read_color(const pugi::xml_node& element, std::string_view attribute) const {
    const std::optional<std::string_view> text = text_of(element, attribute);
    if (const std::optional<vec4> color = parse_color(text.value_or(""))) return *color;
    if (text) source_.warn(fmt::format("\"{}\" is not a colour such as #FF8000", utf8_name(text->substr(0, 40))));
    return {vec3{linear_to_srgb(0.5f)}, 1};
}

Property Properties::vertex_color(const vec4& color) {
    return {palette_.add({"vertex colours", {1, 1, 1, color.a}}), vec3{color}};
}

vec3 Properties::linear_color(const Property& property) const {
    return decode_srgb(property.color.value_or(palette_.look(property.look).color));
}

Property Properties::read_base(const pugi::xml_node& element, const pugi::xml_node& group) {
    // Scene files and programs find materials by these names.
    const pugi::xml_attribute given = element.attribute("name");
    const std::string name = given.empty() ? fmt::format("basemat_{}", count_) : utf8_name(given.value());
    ++count_;
    return {
        palette_.add({fmt::format("id{}_{}", required_index(group, "id"), name), read_color(element, "displaycolor")})};
}

Property Properties::read_vertex_color(const pugi::xml_node& element, const pugi::xml_node& /*group*/) {
    return vertex_color(read_color(element, "color"));
}

Property Properties::read_coordinate(const pugi::xml_node& element, const pugi::xml_node& group) {
    const std::uint32_t id = required_index(group, "texid");
    Palette::Look look{std::to_string(id)};
    if (textures_.contains(id)) {
        look.texture = textures_.at(id);
    } else {
        source_.warn(fmt::format("there is no texture {}", id));
    }
    return {.look = palette_.add(look), .uv = vec2{required_number(element, "u"), required_number(element, "v")}};
}

Property Properties::read_composite(const pugi::xml_node& element, const pugi::xml_node& group) {
    const std::vector<std::string_view> indices = short_list(group, "matindices"), values = words_of(element, "values");
    vec3 weighted{0}, even{0};
    float total = 0;
    for (std::size_t i = 0; i < indices.size(); ++i) {
        const Property* base = find(required_index(group, "matid"), parse_index(indices[i]));
        if (base == nullptr) continue;
        const double value = i < values.size() ? parse_local_number(values[i]) : 0;
        const auto weight = static_cast<float>(value > 0 ? std::min(value, 1.0) : 0);
        weighted += weight * linear_color(*base);
        total += weight;
        even += linear_color(*base) / static_cast<float>(indices.size());
    }
    const vec3 color = encode_srgb(total > 0 ? weighted / total : even);
    return {palette_.add({fmt::format("id{}_composite", required_index(group, "id")), {color, 1}})};
}

Property Properties::read_layers(const pugi::xml_node& element, const pugi::xml_node& group) {
    const std::vector<std::string_view> ids = short_list(group, "pids"), methods = short_list(group, "blendmethods"),
                                        indices = words_of(element, "pindices");
    vec3 color{1};
    for (std::size_t i = 0; i < ids.size(); ++i) {
        const Property* layer = find(parse_index(ids[i]), i < indices.size() ? parse_index(indices[i]) : 0);
        if (layer == nullptr) continue;
        const bool multiplies = i == 0 || (i <= methods.size() && methods[i - 1] == "multiply");
        if (!layer->uv) {
            color = multiplies ? color * linear_color(*layer)
                               : glm::mix(color, linear_color(*layer), palette_.look(layer->look).color.a);
            continue;
        }
        if (i + 1 < ids.size()) source_.ignore("layers over a texture");
        Palette::Look look = palette_.look(layer->look);
        if (i > 0) look.color = {encode_srgb(color), 1};
        look.is_laid_over = !multiplies;
        return {.look = palette_.add(look), .uv = layer->uv};
    }
    return vertex_color({encode_srgb(color), 1});
}

} // namespace angara::engine::three_mf
