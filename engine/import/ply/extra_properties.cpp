#include "import/ply/extra_properties.h"

#include <cmath>
#include <limits>

#include "import/text_encoding.h"
#include "scene/named_attributes.h"

namespace angara::engine::ply {

ExtraProperties::ExtraProperties(const Element& vertices, const std::set<std::size_t>& used, SourceFile& source) {
    std::map<std::string, std::size_t> places;
    for (std::size_t i = 0; i < vertices.properties.size(); ++i) {
        const Property& property = vertices.properties[i];
        const std::string name = utf8_name(property.spelling);
        if (property.is_list || used.contains(i) || name.empty() || name.size() > max_attribute_name) continue;
        if (places.size() == most) {
            source.ignore(fmt::format("the vertices' further properties after the first {}", most));
            break;
        }
        places.try_emplace(name, i);
    }
    for (const auto& [name, place] : places) extras_[name].places = {place};
    for (const auto& [name, place] : places) {
        if (name.size() < 3 || !(name.ends_with("_x") || name.ends_with("_r"))) continue;
        const std::string stem = name.substr(0, name.size() - 2);
        Extra vector;
        for (const char letter : std::string_view{name.back() == 'x' ? "xyzw" : "rgba"}) {
            const auto component = places.find(stem + '_' + letter);
            if (component == places.end()) break;
            vector.places.push_back(component->second);
        }
        if (vector.places.size() > 1) extras_.try_emplace(stem, std::move(vector));
    }
}

void ExtraProperties::add(const Row& row) {
    for (auto& [name, extra] : extras_) {
        for (const std::size_t place : extra.places) {
            const double value = row[place][0];
            extra.values.push_back(std::abs(value) <= std::numeric_limits<float>::max() ? static_cast<float>(value)
                                                                                        : 0);
        }
    }
}

NamedAttributes ExtraProperties::finish() {
    NamedAttributes attributes;
    for (auto& [name, extra] : extras_)
        attributes[name] = {static_cast<int>(extra.places.size()), std::move(extra.values)};
    return attributes;
}

} // namespace angara::engine::ply
