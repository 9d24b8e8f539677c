#include "import/gltf/material.h"

#include <array>

#include "scene/conversions.h"
#include <glm/exponential.hpp>

namespace angara::engine::gltf {
namespace {

/// An input that is a factor times a part of a texture. With `TexelPart::rgb` it is an sRGB colour.
struct Property {
    /// After "KHR_materials_".
    std::string_view extension;
    Input input;
    std::string_view factor;
    float fallback;
    std::string_view texture = {};
    TexelPart part = TexelPart::rgb;
};

constexpr auto properties = std::to_array<Property>({
    {"anisotropy", Input::anisotropy, "anisotropyStrength", 0, "anisotropyTexture", TexelPart::b},
    {"anisotropy", Input::anisotropy_rotation, "anisotropyRotation", 0},
    {"clearcoat", Input::clearcoat, "clearcoatFactor", 0, "clearcoatTexture", TexelPart::r},
    {"clearcoat", Input::clearcoat_roughness, "clearcoatRoughnessFactor", 0, "clearcoatRoughnessTexture", TexelPart::g},
    {"diffuse_transmission", Input::diffuse_transmission, "diffuseTransmissionFactor", 0, "diffuseTransmissionTexture",
     TexelPart::a},
    {"diffuse_transmission", Input::diffuse_transmission_color, "diffuseTransmissionColorFactor", 1,
     "diffuseTransmissionColorTexture"},
    {"ior", Input::ior, "ior", 1.5f},
    {"iridescence", Input::iridescence, "iridescenceFactor", 0, "iridescenceTexture", TexelPart::r},
    {"iridescence", Input::iridescence_ior, "iridescenceIor", 1.3f},
    {"sheen", Input::sheen_color, "sheenColorFactor", 0, "sheenColorTexture"},
    {"sheen", Input::sheen_roughness, "sheenRoughnessFactor", 0, "sheenRoughnessTexture", TexelPart::a},
    {"specular", Input::specular, "specularFactor", 1, "specularTexture", TexelPart::a},
    {"specular", Input::specular_color, "specularColorFactor", 1, "specularColorTexture"},
    {"transmission", Input::transmission, "transmissionFactor", 0, "transmissionTexture", TexelPart::r},
});

Medium read_volume(const Json& volume, const Json& scatter) {
    vec3 extinction{0};
    if (const float distance = volume["attenuationDistance"].number(0); distance > 0) {
        // Black would take an infinite coefficient.
        const vec3 color = glm::clamp(volume["attenuationColor"].vector<vec3>(vec3{1}), 1e-6f, 1.0f);
        extinction = glm::min(glm::abs(glm::log(color)) / distance, 1e30f);
    }
    if (!scatter) return {to_public(extinction)};
    // Kulla and Conty 2017: the single-scattering albedo that gives this colour after many bounces.
    const Json color = scatter[scatter["multiscatterColor"] ? "multiscatterColor" : "multiscatterColorFactor"];
    const vec3 c = glm::clamp(color.vector<vec3>(vec3{0}), 0.0f, 1.0f);
    const vec3 s = 4.09712f + 4.20863f * c - glm::sqrt(9.59217f + 41.6808f * c + 17.7126f * c * c);
    const vec3 scattering = extinction * glm::clamp(1.0f - s * s, 0.0f, 1.0f);
    return {to_public(extinction - scattering), to_public(scattering), scatter["scatterAnisotropy"].number(0)};
}

class MaterialReader {
public:
    MaterialReader(const Json& json, Textures& textures, bool may_change, TextureInputs& texture_inputs)
        : json_(json), textures_(textures), may_change_(may_change), texture_inputs_(texture_inputs) {}

    Material read() {
        material_.name = name_of(json_);
        material_.double_sided = json_["doubleSided"].boolean(false);
        material_.unlit = static_cast<bool>(extension("unlit"));
        material_.alpha_cutoff = json_["alphaCutoff"].number(0.5f);
        if (const Json mode = json_["alphaMode"]) {
            material_.alpha_mode = static_cast<AlphaMode>(mode.choice({"OPAQUE", "MASK", "BLEND"}));
        }
        for (const Property& property : properties) read_property(property);
        if (const Json older = extension("pbrSpecularGlossiness")) {
            read_specular_glossiness(older);
        } else {
            read_metallic_roughness(json_["pbrMetallicRoughness"]);
        }
        read_emission();
        read_directions();
        read_film_thickness(extension("iridescence"));
        if (const Json volume = extension("volume"); volume["thicknessFactor"].number(0) > 0) {
            material_.interior = read_volume(volume, extension("volume_scatter"));
            // Naming the input would select the full shading kernel.
            const float dispersion = extension("dispersion")["dispersion"].number(0);
            if (dispersion > 0) material_.set(Input::dispersion, dispersion);
        }
        return material_;
    }

private:
    Json extension(std::string_view name) const { return json_["extensions"][fmt::format("KHR_materials_{}", name)]; }

    /// `offset + factor * texel`, where no texture counts as white.
    void set(Input input, const vec3& factor, const Json& info, TexelPart part, const vec3& offset = vec3{0}) {
        if (!info || (factor == vec3{0} && !may_change_)) {
            material_.set(input, offset + factor);
            return;
        }
        const bool srgb = material_inputs[static_cast<std::size_t>(input)].kind == InputKind::color;
        set_texture(material_, input, {factor, textures_.read(info, srgb), part, offset});
        texture_inputs_[info.key()].push_back(input);
    }

    void read_property(const Property& property) {
        const Json owner = extension(property.extension);
        if (!owner) return;
        const Json factor = owner[property.factor];
        const bool is_color = material_inputs[static_cast<std::size_t>(property.input)].kind == InputKind::color;
        set(property.input,
            is_color ? factor.vector<vec3>(vec3{property.fallback}) : vec3{factor.number(property.fallback)},
            property.texture.empty() ? Json{} : owner[property.texture], property.part);
    }

    void read_color_and_alpha(const Json& factor, const Json& info) {
        const auto color = factor.vector<vec4>(vec4{1});
        set(Input::base_color, color, info, TexelPart::rgb);
        if (material_.alpha_mode == AlphaMode::opaque) return;
        set(Input::opacity, vec3{color.a}, info, TexelPart::a);
    }

    void read_metallic_roughness(const Json& json) {
        read_color_and_alpha(json["baseColorFactor"], json["baseColorTexture"]);
        set(Input::metallic, vec3{json["metallicFactor"].number(1)}, json["metallicRoughnessTexture"], TexelPart::b);
        set(Input::roughness, vec3{json["roughnessFactor"].number(1)}, json["metallicRoughnessTexture"], TexelPart::g);
    }

    // The exact mapping that KHR_materials_specular describes.
    void read_specular_glossiness(const Json& json) {
        const Json info = json["specularGlossinessTexture"];
        read_color_and_alpha(json["diffuseFactor"], json["diffuseTexture"]);
        material_.set(Input::ior, 0);
        set(Input::specular_color, json["specularFactor"].vector<vec3>(vec3{1}), info, TexelPart::rgb);
        set(Input::roughness, vec3{-json["glossinessFactor"].number(1)}, info, TexelPart::a, vec3{1});
    }

    void read_emission() {
        const vec3 radiance = json_["emissiveFactor"].vector<vec3>(vec3{0}) *
                              extension("emissive_strength")["emissiveStrength"].number(1);
        if (radiance != vec3{0} || may_change_)
            set(Input::emission, radiance, json_["emissiveTexture"], TexelPart::rgb);
    }

    void read_normal(Input input, const Json& info) {
        if (!info) return;
        set_texture(material_, input, normal_map_source(textures_.read(info, false), info["scale"].number(1)));
        texture_inputs_[info.key()].push_back(input);
    }

    void read_directions() {
        read_normal(Input::normal, json_["normalTexture"]);
        read_normal(Input::clearcoat_normal, extension("clearcoat")["clearcoatNormalTexture"]);
        if (const Json info = extension("anisotropy")["anisotropyTexture"]) {
            set(Input::anisotropy_direction, {2, 2, 0}, info, TexelPart::rgb, {-1, -1, 0});
        }
    }

    void read_film_thickness(const Json& json) {
        if (!json) return;
        const float low = json["iridescenceThicknessMinimum"].number(100);
        const float high = json["iridescenceThicknessMaximum"].number(400);
        set(Input::iridescence_thickness, vec3{high - low}, json["iridescenceThicknessTexture"], TexelPart::g,
            vec3{low});
    }

    const Json& json_;
    Textures& textures_;
    bool may_change_;
    TextureInputs& texture_inputs_;
    Material material_;
};

} // namespace

Material read_material(const Json& json, Textures& textures, bool may_change, TextureInputs& texture_inputs) {
    return MaterialReader{json, textures, may_change, texture_inputs}.read();
}

} // namespace angara::engine::gltf
