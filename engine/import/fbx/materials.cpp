// FBX itself knows Lambert's and Phong's materials. Maya and 3ds Max store their physical ones in further properties.
#include "import/fbx/materials.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "import/classic_material.h"

namespace angara::engine::fbx {
namespace {

/// A property, and the one to which its texture is connected if that is another.
struct Socket {
    std::string_view value, map;
};

/// The properties of one program's material, less their common prefix.
struct Vocabulary {
    std::string_view prefix;
    Socket color, color_weight, metallic, roughness, emission, emission_weight, opacity, transmission;
    std::string_view normal_map;
    /// A property that is 1 where the roughness is a glossiness.
    std::string_view is_glossiness;
};

constexpr std::array vocabularies{
    // Arnold's and Maya's Standard Surface.
    Vocabulary{"Maya|",
               {"baseColor"},
               {"base"},
               {"metalness"},
               {"specularRoughness"},
               {"emissionColor"},
               {"emission"},
               {"opacity"},
               {"transmission"},
               "normalCamera"},
    // Stingray PBS.
    Vocabulary{"Maya|",
               {"base_color", "TEX_color_map"},
               {},
               {"metallic", "TEX_metallic_map"},
               {"roughness", "TEX_roughness_map"},
               {"emissive", "TEX_emissive_map"},
               {"emissive_intensity"},
               {"opacity"},
               {},
               "TEX_normal_map"},
    // 3ds Max's Physical Material.
    Vocabulary{"3dsMax|Parameters|",
               {"base_color", "base_color_map"},
               {"base_weight"},
               {"metalness", "metalness_map"},
               {"roughness", "roughness_map"},
               {"emit_color", "emit_color_map"},
               {"emission"},
               {"", "cutout_map"},
               {"transparency"},
               "bump_map",
               "roughness_inv"},
    // Its PBR Materials, with metalness and with glossiness.
    Vocabulary{"3dsMax|main|",
               {"basecolor", "base_color_map"},
               {},
               {"metalness", "metalness_map"},
               {"roughness", "roughness_map"},
               {"emit_color", "emit_color_map"},
               {},
               {"", "opacity_map"},
               {},
               "norm_map",
               "useGlossiness"},
    Vocabulary{"3dsMax|main|",
               {"basecolor", "base_color_map"},
               {},
               {},
               {"glossiness", "glossiness_map"},
               {"emit_color", "emit_color_map"},
               {},
               {"", "opacity_map"},
               {},
               "norm_map",
               "useGlossiness"},
};

class MaterialReader {
public:
    MaterialReader(const Object& material, std::span<const std::string_view> uv_sets, Textures& textures)
        : material_(material), given_(material.properties), uv_sets_(uv_sets), textures_(textures) {}

    bool speaks(const Vocabulary& words) const {
        const std::string prefix{words.prefix};
        return given_.has(prefix + std::string{words.color.value}) &&
               given_.has(prefix + std::string{words.roughness.value});
    }

    ClassicMaterial read_classic() {
        ClassicMaterial classic = read_lambert();
        classic.shininess = number("ShininessExponent", number("Shininess", 20));
        if (classic.shininess > 0 && lower_case(std::string{material_.record["ShadingModel"].text()}) != "lambert") {
            const float factor = number("SpecularFactor", 1);
            if (factor > 0)
                classic.specular = color("SpecularColor", 0, factor, map({"SpecularColor", "SpecularFactor"}, true));
        }
        return classic;
    }

    /// Its exporter stores a Principled BSDF in Phong's terms.
    Material read_blenders() {
        ClassicMaterial classic = read_lambert();
        const float roughness = 1 - std::sqrt(std::clamp(number("Shininess", 20), 0.0f, 100.0f)) / 10;
        classic.roughness = scalar(roughness, map({"ShininessExponent", "Shininess"}, false));
        classic.metallic = scalar(number("ReflectionFactor", 0), map({"ReflectionFactor"}, false));
        Material material = to_material(classic);
        // It halves the level, of which 0.5 is the usual strength.
        material.set(Input::specular, std::clamp(4 * number("SpecularFactor", 0.25f), 0.0f, 1.0f));
        return material;
    }

    Material read_physical(const Vocabulary& words) {
        prefix_ = words.prefix;
        const auto map_of = [&](const Socket& socket, bool is_color) {
            return map({socket.map, socket.value}, is_color);
        };
        ClassicMaterial classic{material_.name};
        classic.diffuse =
            color(words.color.value, 0.5f, number(words.color_weight.value, 1), map_of(words.color, true));
        if (const float weight = number(words.emission_weight.value, 1); weight > 0)
            classic.emission = color(words.emission.value, 0, weight, map_of(words.emission, true));
        classic.opacity = scalar(number(words.opacity.value, 1), map_of(words.opacity, false));
        classic.metallic = scalar(number(words.metallic.value, 0), map_of(words.metallic, false));
        InputSource roughness = scalar(number(words.roughness.value, 0.5f), map_of(words.roughness, false));
        if (number(words.is_glossiness, 0) == 1) {
            roughness.offset = vec3{roughness.texture ? 1.0f : 0.0f};
            roughness.factor = roughness.texture ? vec3{-1} : 1.0f - roughness.factor;
        }
        classic.roughness = roughness;
        // `infer_texture_parts` finds out which of the two it is.
        classic.bump_map = map({words.normal_map}, false);
        const float transmission = std::clamp(number(words.transmission.value, 0), 0.0f, 1.0f);

        // Exporters often connect a texture to Phong's terms alone.
        prefix_ = "";
        if (!classic.diffuse.texture) {
            if (auto diffuse = map({"DiffuseColor"}, true)) classic.diffuse = color("DiffuseColor", 0.5f, 1, diffuse);
        }
        if (!classic.bump_map) read_relief(classic);
        Material material = to_material(classic);
        if (transmission > 0) {
            material.set(Input::transmission, transmission);
            material.interior = Medium{};
        }
        return material;
    }

private:
    float number(std::string_view name, float fallback) const {
        return name.empty() ? fallback : static_cast<float>(given_.real(prefix_ + std::string{name}, fallback));
    }

    /// Of the first of these properties that has one.
    std::optional<Texture> map(std::initializer_list<std::string_view> names, bool is_color) {
        for (const std::string_view name : names) {
            if (name.empty()) continue;
            if (auto texture = textures_.read(material_, prefix_ + std::string{name}, is_color, uv_sets_))
                return texture;
        }
        return std::nullopt;
    }

    /// A texture takes the colour's place.
    InputSource color(std::string_view name, float fallback, float factor, std::optional<Texture> texture) const {
        InputSource source{given_.vector(prefix_ + std::string{name}, dvec3{fallback}), std::move(texture)};
        source.factor = glm::max((has_bitmap(source) ? vec3{1} : source.factor) * factor, 0.0f);
        return source;
    }

    static InputSource scalar(float value, std::optional<Texture> texture) {
        const InputSource mapped{vec3{1}, std::move(texture), TexelPart::r};
        return has_bitmap(mapped) ? mapped : InputSource{vec3{std::clamp(value, 0.0f, 1.0f)}};
    }

    void read_relief(ClassicMaterial& classic) {
        classic.normal_map = map({"NormalMap"}, false);
        if (classic.normal_map) return;
        classic.bump_map = map({"Bump"}, false);
        classic.bump_strength = number("BumpFactor", 1);
    }

    ClassicMaterial read_lambert() {
        ClassicMaterial classic{material_.name};
        classic.diffuse =
            color(given_.has("DiffuseColor") ? "DiffuseColor" : "Diffuse", 0.5f, 1, map({"DiffuseColor"}, true));
        // Under a map, Maya's usual 0.8 would only darken a picture that was painted as it should look.
        if (!has_bitmap(classic.diffuse)) classic.diffuse.factor *= std::max(number("DiffuseFactor", 1), 0.0f);

        std::optional<Texture> glow = map({"EmissiveColor", "EmissiveFactor"}, true);
        if (const float factor = number("EmissiveFactor", 1); factor > 0)
            classic.emission = color("EmissiveColor", 0, factor, std::move(glow));

        const dvec3 clear = given_.vector("TransparentColor", dvec3{0}) * given_.real("TransparencyFactor", 0);
        const float opacity = number("Opacity", static_cast<float>(1 - (clear.r + clear.g + clear.b) / 3));
        // Exporters disagree on which way transparency runs, and nobody means a model to be invisible.
        classic.opacity = scalar(opacity > 0 ? opacity : 1, map({"TransparentColor", "TransparencyFactor"}, false));
        read_relief(classic);
        return classic;
    }

    const Object& material_;
    const Properties& given_;
    std::span<const std::string_view> uv_sets_;
    Textures& textures_;
    /// Before each property's name.
    std::string prefix_;
};

} // namespace

Material read_material(const Document& document, const Object& material, std::span<const std::string_view> uv_sets,
                       Textures& textures, SourceFile& source) {
    const auto displaces = [](const Object::Link& link) {
        return link.property.find("Displacement") != std::string_view::npos && link.object->kind() == "Texture";
    };
    if (std::ranges::any_of(material.inputs, displaces)) source.ignore("displacement maps");

    MaterialReader reader{material, uv_sets, textures};
    // Before 2.8, Blender's materials were Phong's.
    if (document.blender_version() >= 2.8) return reader.read_blenders();
    for (const Vocabulary& words : vocabularies) {
        if (reader.speaks(words)) return reader.read_physical(words);
    }
    return to_material(reader.read_classic());
}

} // namespace angara::engine::fbx
