#include "import/three_mf/palette.h"

#include <charconv>

#include "import/classic_material.h"
#include "import/text_encoding.h"
#include "scene/input_map.h"

namespace angara::engine::three_mf {
namespace {

/// With its inputs, and any graph.
constexpr std::size_t material_bytes = 4096;

std::shared_ptr<const InputMap> laid_over(const vec3& color, const Texture& texture) {
    InputMap map;
    const int below = map.add_constant(color), above = map.add({.op = MapOp::texture, .texture = texture});
    const int alpha = map.add({.op = MapOp::texture, .texture = texture, .part = TexelPart::a});
    map.add(MapOp::lerp, {below, above, alpha});
    return std::make_shared<const InputMap>(std::move(map));
}

} // namespace

std::optional<vec4> parse_color(std::string_view text) {
    if (!text.starts_with('#') || (text.size() != 7 && text.size() != 9)) return std::nullopt;
    std::uint32_t bits = 0;
    if (std::from_chars(text.data() + 1, text.data() + text.size(), bits, 16).ptr != text.data() + text.size())
        return std::nullopt;
    if (text.size() == 7) bits = bits << 8 | 255;
    return vec4{bits >> 24, bits >> 16 & 255, bits >> 8 & 255, bits & 255} / 255.0f;
}

std::uint32_t Palette::add(const Look& look) {
    const std::array color{look.color.r, look.color.g, look.color.b, look.color.a};
    const auto [entry, is_new] =
        indices_.try_emplace({look.name, color, look.texture, look.is_laid_over}, entries_.size());
    if (is_new) {
        package_.reserve(2 * (sizeof(Entry) + look.name.size()));
        entries_.push_back({look});
    }
    return entry->second;
}

std::uint32_t Palette::material(std::uint32_t look) {
    Entry& entry = entries_.at(look);
    if (!entry.material) {
        package_.reserve(material_bytes);
        entry.material = scene_.materials.size();
        scene_.materials.push_back(make_material(entry.look));
    }
    return *entry.material;
}

Material Palette::make_material(const Look& look) {
    const vec3 color = decode_srgb(look.color);
    Material material = matte_material(look.name, color);
    // Many writers leave alpha at 0, and nobody prints an invisible part.
    if (look.color.a > 0 && look.color.a < 1) {
        material.alpha_mode = AlphaMode::blend;
        material.set(Input::opacity, look.color.a);
    }
    if (look.texture.empty()) return material;
    const Texture texture = read_texture(look.texture);
    if (look.is_laid_over && texture.bitmap) {
        material.inputs[Input::base_color] = {.graph = laid_over(color, texture)};
    } else {
        set_texture(material, Input::base_color, {color, texture});
    }
    return material;
}

Texture Palette::read_texture(const pugi::xml_node& element) {
    const auto wrap = [&](std::string_view attribute) {
        const std::string_view style = text_of(element, attribute).value_or("wrap");
        if (style == "none") source_.ignore("the tile style \"none\", for which a texture's edge is continued");
        if (style == "mirror") return Wrap::mirror;
        return style == "clamp" || style == "none" ? Wrap::clamp : Wrap::repeat;
    };
    Texture texture{.srgb = true, .wrap_u = wrap("tilestyleu"), .wrap_v = wrap("tilestylev")};
    if (text_of(element, "filter") == "nearest") texture.filter = TextureFilter::nearest;

    const std::string path = utf8_name(text_of(element, "path").value_or(""));
    const auto [image, is_new] = images_.try_emplace(Package::key_of(path));
    if (is_new && package_.contains(path)) image->second = bitmaps_.from_bytes(path, package_.read(path));
    if (!image->second) source_.warn(fmt::format("texture \"{}\" is not in the package", path));
    texture.bitmap = image->second;
    return texture;
}

} // namespace angara::engine::three_mf
