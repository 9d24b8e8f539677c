// Base materials, and the groups of the materials extension.
#pragma once

#include "import/three_mf/palette.h"

namespace angara::engine::three_mf {

/// What a triangle's corner can name.
struct Property {
    /// Into the palette. A triangle has that of its first corner.
    std::uint32_t look = 0;
    /// sRGB. The look is then white.
    std::optional<vec3> color;
    /// With V from the bottom.
    std::optional<vec2> uv;
};

/// Those of one model part.
class Properties {
public:
    Properties(const pugi::xml_node& resources, Package& package, Palette& palette, SourceFile& source);

    /// Null, with a warning, where there is no such property.
    const Property* find(std::uint32_t group, std::uint32_t index) const;
    bool has_base_materials() const { return !base_groups_.empty(); }
    bool is_base_group(std::uint32_t group) const { return base_groups_.contains(group); }

private:
    using Reader = Property (Properties::*)(const pugi::xml_node& element, const pugi::xml_node& group);

    void read_group(const pugi::xml_node& group, std::string_view member, Reader read);
    vec4 read_color(const pugi::xml_node& element, std::string_view attribute) const;
    Property vertex_color(const vec4& color);
    vec3 linear_color(const Property& property) const;

    Property read_base(const pugi::xml_node& element, const pugi::xml_node& group);
    Property read_vertex_color(const pugi::xml_node& element, const pugi::xml_node& group);
    Property read_coordinate(const pugi::xml_node& element, const pugi::xml_node& group);
    Property read_composite(const pugi::xml_node& element, const pugi::xml_node& group);
    Property read_layers(const pugi::xml_node& element, const pugi::xml_node& group);

    Package& package_;
    Palette& palette_;
    SourceFile& source_;
    std::map<std::uint32_t, std::vector<Property>> groups_;
    std::set<std::uint32_t> base_groups_;
    std::map<std::uint32_t, pugi::xml_node> textures_;
    /// The base materials and textures so far.
    std::size_t count_ = 0;
};

} // namespace angara::engine::three_mf
