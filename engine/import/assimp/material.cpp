#include "import/assimp/material.h"

#include <algorithm>
#include <array>
#include <cmath>

#include <assimp/scene.h>

#include "image/png.h"
#include "import/classic_material.h"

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

/// The bytes of an image file. A height of 0 means that Assimp holds just that.
std::string encoded_bytes(const aiTexture& texture) {
    if (texture.mHeight == 0) return {reinterpret_cast<const char*>(texture.pcData), texture.mWidth};
    Bitmap bitmap{"", static_cast<int>(texture.mWidth), static_cast<int>(texture.mHeight), 4};
    for (std::size_t i = 0; i < std::size_t{texture.mWidth} * texture.mHeight; ++i) {
        const aiTexel& texel = texture.pcData[i];
        for (const unsigned char sample : {texel.r, texel.g, texel.b, texel.a})
            bitmap.samples.push_back(std::byte{sample});
    }
    return encode_png(bitmap);
}

class MaterialReader {
public:
    MaterialReader(const aiScene& file, const aiMaterial& given, BitmapLoader& bitmaps)
        : file_(file), given_(given), bitmaps_(bitmaps) {}

    Material read() const {
        ClassicMaterial classic{given_.GetName().C_Str()};
        classic.diffuse = {color(AI_MATKEY_COLOR_DIFFUSE, 0.5f),
                           texture({aiTextureType_BASE_COLOR, aiTextureType_DIFFUSE}, true)};
        // In FBX and DAE a map takes the colour's place.
        if (classic.diffuse.texture && classic.diffuse.texture->bitmap) classic.diffuse.factor = vec3{1};
        int shading = aiShadingMode_Phong;
        given_.Get(AI_MATKEY_SHADING_MODEL, shading);
        classic.shininess = number(AI_MATKEY_SHININESS).value_or(0);
        if (classic.shininess > 0 && shading != aiShadingMode_Gouraud && shading != aiShadingMode_Flat) {
            classic.specular = {color(AI_MATKEY_COLOR_SPECULAR, 0), texture({aiTextureType_SPECULAR}, true)};
        }
        classic.emission = {color(AI_MATKEY_COLOR_EMISSIVE, 0),
                            texture({aiTextureType_EMISSION_COLOR, aiTextureType_EMISSIVE}, true)};
        // Exporters disagree on which way transparency runs, and nobody means a model to be invisible.
        const float opacity = number(AI_MATKEY_OPACITY).value_or(1);
        classic.opacity = {vec3{opacity > 0 ? opacity : 1}, texture({aiTextureType_OPACITY}, false), TexelPart::r};
        classic.normal_map = texture({aiTextureType_NORMAL_CAMERA, aiTextureType_NORMALS}, false);
        classic.bump_map = texture({aiTextureType_HEIGHT}, false);
        classic.bump_strength = number(AI_MATKEY_BUMPSCALING).value_or(1);
        classic.metallic = scalar(number(AI_MATKEY_METALLIC_FACTOR), aiTextureType_METALNESS);
        // Assimp derives a roughness from every FBX material's shininess, so alone it does not mark a physical one.
        classic.roughness = scalar(classic.metallic ? number(AI_MATKEY_ROUGHNESS_FACTOR) : std::nullopt,
                                   aiTextureType_DIFFUSE_ROUGHNESS);

        Material material = to_material(classic);
        int two_sided = 0;
        given_.Get(AI_MATKEY_TWOSIDED, two_sided);
        material.double_sided = two_sided != 0;
        return material;
    }

private:
    std::optional<float> number(const char* key, unsigned type, unsigned index) const {
        float value = 0;
        return given_.Get(key, type, index, value) == AI_SUCCESS ? std::optional{value} : std::nullopt;
    }

    vec3 color(const char* key, unsigned type, unsigned index, float fallback) const {
        aiColor4D value;
        return given_.Get(key, type, index, value) == AI_SUCCESS ? vec3{value.r, value.g, value.b} : vec3{fallback};
    }

    std::optional<InputSource> scalar(std::optional<float> value, aiTextureType type) const {
        if (const auto map = texture({type}, false); map && map->bitmap) return InputSource{vec3{1}, map, TexelPart::r};
        return value ? std::optional{InputSource{vec3{*value}}} : std::nullopt;
    }

    /// The first of these types that the material has.
    std::optional<Texture> texture(std::initializer_list<aiTextureType> types, bool srgb) const {
        for (const aiTextureType type : types) {
            aiString name;
            unsigned uv_set = 0;
            std::array modes{aiTextureMapMode_Wrap, aiTextureMapMode_Wrap, aiTextureMapMode_Wrap};
            if (given_.GetTexture(type, 0, &name, nullptr, &uv_set, nullptr, nullptr, modes.data()) != AI_SUCCESS)
                continue;
            if (name.length == 0) continue;
            const aiTexture* embedded = file_.GetEmbeddedTexture(name.C_Str());
            aiUVTransform transform;
            given_.Get(AI_MATKEY_UVTRANSFORM(type, 0), transform);
            return Texture{embedded ? bitmaps_.from_bytes(name.C_Str(), encoded_bytes(*embedded))
                                    : bitmaps_.from_file(name.C_Str()),
                           srgb,
                           uv_set == 1 ? 1 : 0,
                           to_matrix(transform),
                           to_wrap(modes[0]),
                           to_wrap(modes[1])};
        }
        return std::nullopt;
    }

    const aiScene& file_;
    const aiMaterial& given_;
    BitmapLoader& bitmaps_;
};

} // namespace

std::optional<Material> read_material(const aiScene& file, const aiMaterial& given, BitmapLoader& bitmaps) {
    const std::string name = given.GetName().C_Str();
    // The PLY reader's stand-in has no name, but may have a texture.
    const bool is_stand_in = name == AI_DEFAULT_MATERIAL_NAME || (name.empty() && file.mNumMaterials == 1);
    if (is_stand_in && given.GetTextureCount(aiTextureType_DIFFUSE) == 0) return std::nullopt;
    return MaterialReader{file, given, bitmaps}.read();
}

} // namespace angara::engine::assimp
