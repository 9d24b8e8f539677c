#include "import/classic_material.h"

#include <algorithm>
#include <cmath>

#include "image/udim.h"
#include "import/bitmap_loader.h"

namespace angara::engine {
namespace {

bool is_black(const InputSource& source) { return !source.texture && max_component(source.factor) <= 0; }

/// Exporters leave a colour black where a map takes its place.
InputSource visible(InputSource source) {
    if (has_bitmap(source) && max_component(source.factor) <= 0) source.factor = vec3{1};
    return source;
}

// Walter et al. 2007 match an exponent n to a microfacet width of sqrt(2 / (n + 2)), which is roughness squared.
float roughness_of(float shininess) { return std::pow(2 / (std::max(shininess, 0.0f) + 2), 0.25f); }

void set_reflection(Material& material, const ClassicMaterial& classic) {
    if (classic.roughness || classic.metallic) {
        set_texture(material, Input::roughness,
                    classic.roughness.value_or(InputSource{vec3{roughness_of(classic.shininess)}}));
        if (classic.metallic) set_texture(material, Input::metallic, *classic.metallic);
        return;
    }
    if (is_black(classic.specular)) {
        material.set(Input::specular, 0);
        return;
    }
    material.set(Input::roughness, roughness_of(classic.shininess));
    InputSource specular = visible(classic.specular);
    if (classic.is_mirror || is_black(classic.diffuse)) {
        material.set(Input::ior, 0);
    } else {
        // Exporters write 0.5 for the gloss of ordinary plastic.
        specular.factor *= 2;
    }
    set_texture(material, Input::specular_color, specular);
}

void set_glass(Material& material, const ClassicMaterial& classic, const vec3& color) {
    material.set(Input::base_color, color);
    material.set(Input::transmission, 1);
    InputSource roughness{vec3{classic.shininess > 0 ? roughness_of(classic.shininess) : 0}};
    // Phong's highlight stands for a lamp's size too, so even the highest exponent, 1000, would frost the glass.
    constexpr float renders_as_smooth = 0.0137f;
    if (classic.shininess >= 200) roughness = {.factor = vec3{renders_as_smooth}, .was_frosted = true};
    set_texture(material, Input::roughness, classic.roughness.value_or(roughness));
    material.interior = Medium{};
}

bool uses_alpha(const Bitmap& bitmap) {
    if (!bitmap.has_alpha()) return false;
    for (int y = 0; y < bitmap.height; ++y) {
        for (int x = 0; x < bitmap.width; ++x) {
            if (bitmap.texel(x, y).a < 1) return true;
        }
    }
    return false;
}

/// Heights are grey, while normals average out at (0.5, 0.5, nearly 1).
bool looks_like_normal_map(const Bitmap& bitmap) {
    constexpr int steps = 16;
    vec3 mean{0};
    for (int y = 0; y < steps; ++y) {
        for (int x = 0; x < steps; ++x) {
            mean += vec3{bitmap.texel(x * bitmap.width / steps, y * bitmap.height / steps)} / float{steps * steps};
        }
    }
    return mean.b > std::max(mean.r, mean.g) + 0.15f;
}

} // namespace

Material to_material(const ClassicMaterial& classic) {
    Material material{classic.name};
    if (classic.ior > 1) material.set(Input::ior, classic.ior);
    if (classic.glass_color) {
        set_glass(material, classic, *classic.glass_color);
    } else {
        set_texture(material, Input::base_color, visible(classic.diffuse));
        set_reflection(material, classic);
        if (classic.opacity.texture || classic.opacity.factor.x < 1) {
            material.alpha_mode = AlphaMode::blend;
            set_texture(material, Input::opacity, classic.opacity);
        }
    }
    if (!is_black(classic.emission)) set_texture(material, Input::emission, visible(classic.emission));
    if (classic.normal_map) {
        set_texture(material, Input::normal, normal_map_source(*classic.normal_map, classic.bump_strength));
    } else if (classic.bump_map) {
        set_texture(material, Input::normal, {vec3{classic.bump_strength}, classic.bump_map, TexelPart::bump});
    }
    return material;
}

void infer_texture_parts(Material& material) {
    for (auto& [input, source] : material.inputs) {
        if (!source.texture) continue;
        const std::vector<const Bitmap*> pictures = pictures_of(*source.texture->bitmap);
        if (input == Input::opacity && source.part == TexelPart::r &&
            std::ranges::any_of(pictures, [](const Bitmap* picture) { return uses_alpha(*picture); }))
            source.part = TexelPart::a;
        if (source.part == TexelPart::bump && looks_like_normal_map(*pictures.front())) {
            source = normal_map_source(*source.texture, source.factor.x);
        }
    }
    // A colour map without alpha that is also given as the mask is no mask.
    const InputSource opacity = material.source(Input::opacity), color = material.source(Input::base_color);
    if (opacity.texture && color.texture && opacity.texture->bitmap == color.texture->bitmap &&
        opacity.part == TexelPart::r) {
        material.set(Input::opacity, opacity.factor);
        if (opacity.factor.x >= 1) material.alpha_mode = AlphaMode::opaque;
    }
}

glm::mat3x2 flip_v(const glm::mat3x2& transform) {
    const vec2 u = transform[0], v = transform[1];
    return {vec2{u.x, -u.y}, vec2{-v.x, v.y}, flip_v(v + transform[2])};
}

} // namespace angara::engine
