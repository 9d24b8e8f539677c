#include <cmath>

#include <assimp/scene.h>

#include "import/classic_material.h"
#include "reader/assimp/reading.h"

namespace angara::engine::assimp {
namespace {

Wrap to_wrap(aiTextureMapMode mode) {
    if (mode == aiTextureMapMode_Wrap) return Wrap::repeat;
    return mode == aiTextureMapMode_Mirror ? Wrap::mirror : Wrap::clamp;
}

glm::mat3x2 to_matrix(const aiUVTransform& transform) {
    const float cosine = std::cos(transform.mRotation), sine = std::sin(transform.mRotation);
    const glm::mat2 turn{cosine, sine, -sine, cosine};
    // It turns about the texture's centre.
    const vec2 offset = vec2{transform.mTranslation.x, transform.mTranslation.y} + 0.5f - turn * vec2{0.5f};
    return flip_v(glm::mat3x2{turn[0] * transform.mScaling.x, turn[1] * transform.mScaling.y, offset});
}

std::optional<float> number(const aiMaterial& given, const char* key, unsigned type, unsigned index) {
    float value = 0;
    return given.Get(key, type, index, value) == AI_SUCCESS ? std::optional{value} : std::nullopt;
}

vec3 color(const aiMaterial& given, const char* key, unsigned type, unsigned index, float fallback) {
    aiColor4D value;
    return given.Get(key, type, index, value) == AI_SUCCESS ? vec3{value.r, value.g, value.b} : vec3{fallback};
}

MaterialRecord::Values read_values(const aiMaterial& given) {
    MaterialRecord::Values values{color(given, AI_MATKEY_COLOR_DIFFUSE, 0.5f),
                                  color(given, AI_MATKEY_COLOR_SPECULAR, 0), color(given, AI_MATKEY_COLOR_EMISSIVE, 0)};
    // Exporters disagree on which way transparency runs, and nobody means a model to be invisible.
    if (const float opacity = number(given, AI_MATKEY_OPACITY).value_or(1); opacity > 0) values.opacity = opacity;
    values.shininess = number(given, AI_MATKEY_SHININESS).value_or(0);
    values.bump_strength = number(given, AI_MATKEY_BUMPSCALING).value_or(1);
    values.metallic = number(given, AI_MATKEY_METALLIC_FACTOR);
    // Assimp derives a roughness from every FBX material's shininess, so alone it does not mark a physical one.
    if (values.metallic) values.roughness = number(given, AI_MATKEY_ROUGHNESS_FACTOR);
    int shading = aiShadingMode_Phong, two_sided = 0;
    given.Get(AI_MATKEY_SHADING_MODEL, shading);
    given.Get(AI_MATKEY_TWOSIDED, two_sided);
    values.has_highlight = values.shininess > 0 && shading != aiShadingMode_Gouraud && shading != aiShadingMode_Flat;
    values.double_sided = two_sided != 0;
    return values;
}

/// From the first of these types that the material has.
std::optional<MapRecord> read_map(const aiScene& file, const aiMaterial& given, Slot slot,
                                  std::initializer_list<aiTextureType> types) {
    for (const aiTextureType type : types) {
        aiString name;
        unsigned uv_set = 0;
        std::array modes{aiTextureMapMode_Wrap, aiTextureMapMode_Wrap, aiTextureMapMode_Wrap};
        const aiReturn found = given.GetTexture(type, 0, &name, nullptr, &uv_set, nullptr, nullptr, modes.data());
        if (found != AI_SUCCESS || name.length == 0) continue;
        aiUVTransform transform;
        given.Get(AI_MATKEY_UVTRANSFORM(type, 0), transform);
        const bool is_color = slot == Slot::diffuse || slot == Slot::specular || slot == Slot::emission;
        MapRecord map{
            slot,
            name.C_Str(),
            std::nullopt,
            {nullptr, is_color, uv_set == 1 ? 1 : 0, to_matrix(transform), to_wrap(modes[0]), to_wrap(modes[1])}};
        if (const auto [embedded, index] = file.GetEmbeddedTextureAndIndex(name.C_Str()); embedded) map.image = index;
        return map;
    }
    return std::nullopt;
}

} // namespace

std::optional<MaterialRecord> read_material(const aiScene& file, const aiMaterial& given, Format format) {
    MaterialRecord material{given.GetName().C_Str(), read_values(given)};
    // 3MF's colours are sRGB.
    if (format == Format::three_mf) material.values.diffuse = decode_srgb(material.values.diffuse);
    const auto add = [&](Slot slot, std::initializer_list<aiTextureType> types) {
        if (auto map = read_map(file, given, slot, types)) material.maps.push_back(std::move(*map));
    };
    add(Slot::diffuse, {aiTextureType_BASE_COLOR, aiTextureType_DIFFUSE});
    if (material.values.has_highlight) add(Slot::specular, {aiTextureType_SPECULAR});
    add(Slot::emission, {aiTextureType_EMISSION_COLOR, aiTextureType_EMISSIVE});
    add(Slot::opacity, {aiTextureType_OPACITY});
    add(Slot::normal, {aiTextureType_NORMAL_CAMERA, aiTextureType_NORMALS});
    add(Slot::bump, {aiTextureType_HEIGHT});
    add(Slot::metallic, {aiTextureType_METALNESS});
    add(Slot::roughness, {aiTextureType_DIFFUSE_ROUGHNESS});

    const bool is_stand_in =
        material.name == AI_DEFAULT_MATERIAL_NAME || (material.name.empty() && file.mNumMaterials == 1);
    if (is_stand_in && material.maps.empty()) return std::nullopt;
    return material;
}

} // namespace angara::engine::assimp
