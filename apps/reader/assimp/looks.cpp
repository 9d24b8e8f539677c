#include "reader/assimp/looks.h"

#include <algorithm>
#include <cmath>
#include <span>

#include <assimp/Importer.hpp>
#include <assimp/MemoryIOWrapper.h>
#include <assimp/config.h>
#include <assimp/scene.h>
#include <glm/gtc/constants.hpp>

#include "base/error.h"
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

vec3 color(const aiMaterial& given, const char* key, unsigned type, unsigned index, float fallback) {
    aiColor4D value;
    return given.Get(key, type, index, value) == AI_SUCCESS ? vec3{value.r, value.g, value.b} : vec3{fallback};
}

MaterialRecord::Values read_values(const aiMaterial& given) {
    MaterialRecord::Values values{color(given, AI_MATKEY_COLOR_DIFFUSE, 0.5f),
                                  color(given, AI_MATKEY_COLOR_SPECULAR, 0), color(given, AI_MATKEY_COLOR_EMISSIVE, 0)};
    given.Get(AI_MATKEY_SHININESS, values.shininess);
    if (float opacity = 1; given.Get(AI_MATKEY_OPACITY, opacity) == AI_SUCCESS && opacity > 0) values.opacity = opacity;
    int shading = aiShadingMode_Phong, two_sided = 0;
    given.Get(AI_MATKEY_SHADING_MODEL, shading);
    given.Get(AI_MATKEY_TWOSIDED, two_sided);
    values.has_highlight = values.shininess > 0 && shading != aiShadingMode_Gouraud && shading != aiShadingMode_Flat;
    values.double_sided = two_sided != 0;
    return values;
}

std::optional<MapRecord> read_map(const aiScene& file, const aiMaterial& given, Slot slot, aiTextureType type) {
    aiString name;
    std::array modes{aiTextureMapMode_Wrap, aiTextureMapMode_Wrap, aiTextureMapMode_Wrap};
    const aiReturn found = given.GetTexture(type, 0, &name, nullptr, nullptr, nullptr, nullptr, modes.data());
    if (found != AI_SUCCESS || name.length == 0) return std::nullopt;
    aiUVTransform transform;
    given.Get(AI_MATKEY_UVTRANSFORM(type, 0), transform);
    const bool is_color = slot == Slot::diffuse || slot == Slot::specular || slot == Slot::emission;
    MapRecord map{slot,
                  name.C_Str(),
                  std::nullopt,
                  {nullptr, is_color, 0, to_matrix(transform), to_wrap(modes[0]), to_wrap(modes[1])}};
    if (const auto [embedded, index] = file.GetEmbeddedTextureAndIndex(name.C_Str()); embedded) map.image = index;
    return map;
}

MaterialRecord read_material(const aiScene& file, const aiMaterial& given) {
    MaterialRecord material{given.GetName().C_Str(), read_values(given)};
    const auto add = [&](Slot slot, aiTextureType type) {
        if (auto map = read_map(file, given, slot, type)) material.maps.push_back(std::move(*map));
    };
    add(Slot::diffuse, aiTextureType_DIFFUSE);
    if (material.values.has_highlight) add(Slot::specular, aiTextureType_SPECULAR);
    add(Slot::emission, aiTextureType_EMISSIVE);
    add(Slot::opacity, aiTextureType_OPACITY);
    // Assimp takes every <bump> for a normal map.
    add(Slot::bump, aiTextureType_NORMALS);
    return material;
}

std::optional<Light> read_light(const aiLight& given) {
    Light light{.name = given.mName.C_Str()};
    set_emission(light, glm::max(vec3{given.mColorDiffuse.r, given.mColorDiffuse.g, given.mColorDiffuse.b}, 0.0f));
    if (given.mType == aiLightSource_DIRECTIONAL) {
        light.type = LightType::sun;
    } else if (given.mType == aiLightSource_SPOT) {
        light.type = LightType::spot;
        const float outer = std::clamp(given.mAngleOuterCone / 2, 0.0f, glm::half_pi<float>());
        light.outer_angle = to_degrees(outer);
        light.inner_angle = to_degrees(std::clamp(given.mAngleInnerCone / 2, 0.0f, outer));
    } else if (given.mType != aiLightSource_POINT) {
        return std::nullopt;
    }
    return light;
}

const aiScene& parse(Assimp::Importer& importer, std::string_view bytes) {
    // Without another file system behind it, this one has no file but the bytes.
    importer.SetIOHandler(
        new Assimp::MemoryIOSystem{reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size(), nullptr});
    importer.SetPropertyBool(AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
    const aiScene* file = importer.ReadFile(AI_MEMORYIO_MAGIC_FILENAME ".dae", 0);
    if (file != nullptr) return *file;

    std::string reason = importer.GetErrorString();
    if (reason.find("bad_alloc") != std::string::npos) throw std::bad_alloc{};
    if (const std::size_t at = reason.find(AI_MEMORYIO_MAGIC_FILENAME); at != std::string::npos) {
        reason.erase(at, AI_MEMORYIO_MAGIC_FILENAME_LENGTH);
    }
    fail(ErrorKind::input, "cannot read its materials and lamps: {}", reason.substr(0, 300));
}

} // namespace

Looks read_looks(std::string_view bytes) {
    Assimp::Importer importer;
    const aiScene& file = parse(importer, bytes);
    Looks looks;
    for (const aiMaterial* material : std::span{file.mMaterials, file.mNumMaterials})
        looks.materials.push_back(read_material(file, *material));
    for (const aiTexture* image : std::span{file.mTextures, file.mNumTextures}) {
        // A height of 0 marks the bytes of a file, which is how DAE embeds.
        looks.images.emplace_back(reinterpret_cast<const char*>(image->pcData),
                                  image->mHeight == 0 ? image->mWidth : 0);
    }
    for (const aiLight* given : std::span{file.mLights, file.mNumLights}) {
        if (const auto light = read_light(*given)) looks.lights.push_back(*light);
    }
    return looks;
}

} // namespace angara::engine::assimp
