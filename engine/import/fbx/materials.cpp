// FBX itself knows Lambert's and Phong's materials. Maya and 3ds Max store their physical ones in further properties.
#include "import/fbx/materials.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "import/classic_material.h"

namespace angara::engine::fbx {
namespace {

/// A property, the one to which its texture is connected if that is another, and one that can switch the texture off.
struct Socket {
    std::string_view value, map, uses_map;
};

/// The properties of one program's material, less their common prefix.
struct Vocabulary {
    std::string_view prefix;
    Socket color, color_weight, metallic, roughness, emission, emission_weight, opacity, normal;
    Socket transmission, transmission_color, ior, is_thin;
    /// A property that is 1 where the roughness is a glossiness.
    Socket is_glossiness;
    /// What `emission_weight` counts in.
    float emission_unit = 1;
};

/// OpenPBR gives a luminance, and its programs take 1,000 nits for white.
constexpr float nit = 1e-3f;

constexpr Vocabulary max_pbr(const Socket& metallic, const Socket& roughness) {
    return {.prefix = "3dsMax|main|",
            .color = {"basecolor", "base_color_map"},
            .metallic = metallic,
            .roughness = roughness,
            .emission = {"emit_color", "emit_color_map"},
            .opacity = {"", "opacity_map"},
            .normal = {"norm_map"},
            .is_glossiness = {"useGlossiness"}};
}

/// A material has the first whose colour, metalness and roughness it has.
constexpr std::array vocabularies{
    // Arnold's and Maya's Standard Surface.
    Vocabulary{.prefix = "Maya|",
               .color = {"baseColor"},
               .color_weight = {"base"},
               .metallic = {"metalness"},
               .roughness = {"specularRoughness"},
               .emission = {"emissionColor"},
               .emission_weight = {"emission"},
               .opacity = {"opacity"},
               .normal = {"normalCamera"},
               .transmission = {"transmission"},
               .transmission_color = {"transmissionColor"},
               .ior = {"specularIOR"},
               .is_thin = {"thinWalled"}},
    // Maya's OpenPBR Surface.
    Vocabulary{.prefix = "Maya|",
               .color = {"baseColor"},
               .color_weight = {"baseWeight"},
               .metallic = {"baseMetalness"},
               .roughness = {"specularRoughness"},
               .emission = {"emissionColor"},
               .emission_weight = {"emissionLuminance"},
               .opacity = {"geometryOpacity"},
               .normal = {"normalCamera"},
               .transmission = {"transmissionWeight"},
               .transmission_color = {"transmissionColor"},
               .ior = {"specularIOR"},
               .is_thin = {"geometryThinWalled"},
               .emission_unit = nit},
    // Stingray PBS.
    Vocabulary{.prefix = "Maya|",
               .color = {"base_color", "TEX_color_map", "use_color_map"},
               .metallic = {"metallic", "TEX_metallic_map", "use_metallic_map"},
               .roughness = {"roughness", "TEX_roughness_map", "use_roughness_map"},
               .emission = {"emissive", "TEX_emissive_map", "use_emissive_map"},
               .emission_weight = {"emissive_intensity"},
               .opacity = {"opacity"},
               .normal = {"", "TEX_normal_map", "use_normal_map"}},
    // 3ds Max's Physical Material.
    Vocabulary{.prefix = "3dsMax|Parameters|",
               .color = {"base_color", "base_color_map", "base_color_map_on"},
               .color_weight = {"base_weight"},
               .metallic = {"metalness", "metalness_map", "metalness_map_on"},
               .roughness = {"roughness", "roughness_map", "roughness_map_on"},
               .emission = {"emit_color", "emit_color_map", "emit_color_map_on"},
               .emission_weight = {"emission", "emission_map", "emission_map_on"},
               .opacity = {"", "cutout_map", "cutout_map_on"},
               .normal = {"", "bump_map", "bump_map_on"},
               .transmission = {"transparency"},
               .transmission_color = {"trans_color"},
               .ior = {"trans_ior"},
               .is_thin = {"thin_walled"},
               .is_glossiness = {"roughness_inv"}},
    // Its OpenPBR Material.
    Vocabulary{.prefix = "3dsMax|Parameters|",
               .color = {"base_color", "base_color_map", "base_color_map_on"},
               .color_weight = {"base_weight"},
               .metallic = {"base_metalness", "base_metalness_map", "base_metalness_map_on"},
               .roughness = {"specular_roughness", "specular_roughness_map", "specular_roughness_map_on"},
               .emission = {"emission_color", "emission_color_map", "emission_color_map_on"},
               .emission_weight = {"emission_weight"},
               .opacity = {"geometry_opacity", "geometry_opacity_map", "geometry_opacity_map_on"},
               .normal = {"", "bump_map", "bump_map_on"},
               .transmission = {"transmission_weight"},
               .transmission_color = {"transmission_color"},
               .ior = {"specular_ior"},
               .is_thin = {"geometry_thin_walled"}},
    // Its glTF Material.
    Vocabulary{.prefix = "3dsMax|main|",
               .color = {"baseColor", "baseColorMap"},
               .metallic = {"metalness", "metalnessMap"},
               .roughness = {"roughness", "roughnessMap"},
               .emission = {"emissionColor", "emissionMap"},
               .opacity = {"", "AlphaMap"},
               .normal = {"", "normalMap"}},
    // Its PBR Materials, with metalness and with glossiness.
    max_pbr({"metalness", "metalness_map"}, {"roughness", "roughness_map"}),
    max_pbr({}, {"glossiness", "glossiness_map"}),
};

class MaterialReader {
public:
    MaterialReader(const Object& material, std::span<const std::string_view> uv_sets, Textures& textures)
        : material_(material), given_(material.properties), uv_sets_(uv_sets), textures_(textures) {}

    bool speaks(const Vocabulary& words) const {
        return std::ranges::all_of(std::array{words.color, words.metallic, words.roughness}, [&](const Socket& socket) {
            return socket.value.empty() || given_.has(fmt::format("{}{}", words.prefix, socket.value));
        });
    }

    ClassicMaterial read_classic() {
        ClassicMaterial classic = read_lambert();
        classic.shininess = number("ShininessExponent", number("Shininess", 20));
        if (classic.shininess > 0 && lower_case(std::string{material_.record["ShadingModel"].text()}) != "lambert") {
            const float factor = number("SpecularFactor", 1);
            if (factor > 0)
                classic.specular = color("SpecularColor", 0, factor,
                                         map({"SpecularColor", "SpecularFactor", "Maya|SpecularTexture"}, true));
        }
        return classic;
    }

    /// Earlier releases read no specular factor or shading model, only the newer names of properties, a map on the
    /// reflection as metalness, and multiplied maps of emission and opacity by their values.
    bool was_read_otherwise(const ClassicMaterial& now) const {
        const auto same = [](const vec3& a, const vec3& b) { return glm::distance(a, b) < 1e-4f; };
        const float exponent = number("ShininessExponent", 0);
        const vec3 specular{exponent > 0 ? given_.vector("SpecularColor", dvec3{0}) : dvec3{0}};
        const bool shines = now.specular.texture || max_component(now.specular.factor) > 0;
        const vec3 emission = color("EmissiveColor", 0, number("EmissiveFactor", 1), {}).factor;
        const auto factor_under_map = [](const vec3& value) { return max_component(value) > 0 ? value : vec3{1}; };
        return !same(now.specular.factor, now.specular.texture ? factor_under_map(specular) : specular) ||
               (shines && now.shininess != exponent) || (!given_.has("DiffuseColor") && given_.has("Diffuse")) ||
               (now.emission.texture && !same(now.emission.factor, factor_under_map(emission))) ||
               (now.opacity.texture && opacity() < 1) || material_.input("Texture", "ReflectionFactor") != nullptr;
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
            return number(socket.uses_map, 1) != 0 ? map({socket.map, socket.value}, is_color) : std::nullopt;
        };
        ClassicMaterial classic{material_.name};
        classic.diffuse =
            color(words.color.value, 0.5f, number(words.color_weight.value, 1), map_of(words.color, true));
        // The colour of emission is white by default, so it is the weight that switches it on.
        const float weight = number(words.emission_weight.value, words.emission_weight.value.empty() ? 1 : 0);
        if (weight > 0) {
            std::optional<Texture> glow = map_of(words.emission, true);
            if (!glow) glow = map_of(words.emission_weight, true);
            classic.emission = color(words.emission.value, 0, weight * words.emission_unit, std::move(glow));
        }
        classic.opacity = scalar(number(words.opacity.value, 1), map_of(words.opacity, false));
        classic.metallic = scalar(number(words.metallic.value, 0), map_of(words.metallic, false));
        InputSource roughness = scalar(number(words.roughness.value, 0.5f), map_of(words.roughness, false));
        if (number(words.is_glossiness.value, 0) == 1) {
            roughness.offset = vec3{roughness.texture ? 1.0f : 0.0f};
            roughness.factor = roughness.texture ? vec3{-1} : 1.0f - roughness.factor;
        }
        classic.roughness = roughness;
        // `infer_texture_parts` finds out which of the two it is.
        classic.bump_map = map_of(words.normal, false);
        classic.ior = number(words.ior.value, 0);
        const float transmission = std::clamp(number(words.transmission.value, 0), 0.0f, 1.0f);
        // Angara's base colour tints glass too, and theirs does not.
        if (!classic.diffuse.texture) {
            classic.diffuse.factor =
                glm::mix(classic.diffuse.factor, color(words.transmission_color.value, 1, 1, {}).factor, transmission);
        }
        const bool is_solid = number(words.is_thin.value, 0) == 0;
        const bool takes_color_map = number(words.color.uses_map, 1) != 0;
        const bool takes_relief = number(words.normal.uses_map, 1) != 0;

        // Exporters often connect a texture to Phong's terms alone.
        prefix_ = "";
        if (!classic.diffuse.texture && takes_color_map) {
            if (auto diffuse = map({"DiffuseColor"}, true)) classic.diffuse = color("DiffuseColor", 0.5f, 1, diffuse);
        }
        if (!classic.bump_map && takes_relief) read_relief(classic);
        Material material = to_material(classic);
        if (transmission > 0) {
            material.set(Input::transmission, transmission);
            if (is_solid) material.interior = Medium{};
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

    float opacity() const {
        const dvec3 clear = given_.vector("TransparentColor", dvec3{0}) * given_.real("TransparencyFactor", 0);
        const float given = number("Opacity", static_cast<float>(1 - (clear.r + clear.g + clear.b) / 3));
        // Exporters disagree on which way transparency runs, and nobody means a model to be invisible.
        return given > 0 ? given : 1;
    }

    void read_relief(ClassicMaterial& classic) {
        classic.normal_map = map({"NormalMap", "Maya|NormalTexture"}, false);
        if (classic.normal_map) return;
        classic.bump_map = map({"Bump"}, false);
        classic.bump_strength = number("BumpFactor", 1);
    }

    ClassicMaterial read_lambert() {
        ClassicMaterial classic{material_.name};
        classic.diffuse = color(given_.has("DiffuseColor") ? "DiffuseColor" : "Diffuse", 0.5f, 1,
                                map({"DiffuseColor", "Maya|DiffuseTexture"}, true));
        // Under a map, Maya's usual 0.8 would only darken a picture that was painted as it should look.
        if (!has_bitmap(classic.diffuse)) classic.diffuse.factor *= std::max(number("DiffuseFactor", 1), 0.0f);

        std::optional<Texture> glow = map({"EmissiveColor", "EmissiveFactor"}, true);
        if (const float factor = number("EmissiveFactor", 1); factor > 0)
            classic.emission = color("EmissiveColor", 0, factor, std::move(glow));

        classic.opacity = scalar(opacity(), map({"TransparentColor", "TransparencyFactor"}, false));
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
    const bool is_blenders = document.blender_version() >= 2.8;
    const auto* words = std::ranges::find_if(vocabularies, [&](const Vocabulary& some) { return reader.speaks(some); });
    if (is_blenders || words != vocabularies.end()) {
        source.note_correction(1, "an FBX file's physical materials are no longer read as Phong's");
        return is_blenders ? reader.read_blenders() : reader.read_physical(*words);
    }
    const ClassicMaterial classic = reader.read_classic();
    if (reader.was_read_otherwise(classic))
        source.note_correction(1, "an FBX material's factors now count as in its program");
    return to_material(classic);
}

} // namespace angara::engine::fbx
