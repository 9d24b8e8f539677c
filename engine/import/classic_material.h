#pragma once

#include <optional>
#include <string>

#include "scene/material.h"

namespace angara::engine {

/// A material as MTL, FBX and DAE describe it: Phong's terms, with some physical ones added later.
struct ClassicMaterial {
    std::string name;
    InputSource diffuse{vec3{0.5f}}, specular{vec3{0}}, emission{vec3{0}}, opacity;
    /// Phong's exponent.
    float shininess = 0;
    float ior = 0;
    /// Whether `specular` is a mirror's reflectance, rather than the strength of a highlight.
    bool is_mirror = false;
    /// Makes it a refracting solid of this colour.
    std::optional<vec3> glass_color;
    /// Either of these makes it a metallic-roughness material, and `specular` no longer counts.
    std::optional<InputSource> roughness, metallic;
    std::optional<Texture> normal_map, bump_map;
    /// For either map.
    float bump_strength = 1;
};

/// One without a specular colour is exactly Lambertian.
Material to_material(const ClassicMaterial& classic);

/// These formats do not say whether a mask lies in alpha or in grey, and their bump maps are often normal maps. This
/// decides by the texels, so the bitmaps must be decoded.
void infer_texture_parts(Material& material);

inline bool has_bitmap(const InputSource& source) { return source.texture && source.texture->bitmap; }

inline vec3 decode_srgb(const vec3& color) {
    return {srgb_to_linear(color.r), srgb_to_linear(color.g), srgb_to_linear(color.b)};
}

/// These formats count V from the bottom.
inline vec2 flip_v(const vec2& uv) { return {uv.x, 1 - uv.y}; }

/// The transform for flipped UVs that does what `transform` does for the file's.
glm::mat3x2 flip_v(const glm::mat3x2& transform);

} // namespace angara::engine
