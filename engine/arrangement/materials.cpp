#include "arrangement/materials.h"

#include "controller/materials.h"
#include "import/bitmap_loader.h"

namespace angara::engine::arrangement {
namespace {

/// `vividness` is the greatest saturation.
vec3 random_color(Rng& rng, double vividness, const Interval& value) {
    const dvec3 hsv{rng.uniform(), vividness * rng.uniform(), rng.uniform(value)};
    return from_hsv(hsv.x, hsv.y, hsv.z);
}

/// What a pattern's black and its white stand for.
std::array<vec3, 2> random_colors(Pattern pattern, double vividness, Rng& rng) {
    const bool is_wood = pattern == Pattern::wood || pattern == Pattern::planks;
    if ((is_wood || pattern == Pattern::bricks) && rng.chance(0.8)) {
        const dvec3 hsv{rng.uniform(0.04, 0.1), rng.uniform(0.2, 0.5), rng.uniform(0.6, 0.9)};
        return {from_hsv(hsv.x - 0.02, hsv.y + 0.15, 0.5 * hsv.z), from_hsv(hsv.x, hsv.y, hsv.z)};
    }
    const vec3 light = random_color(rng, vividness, {0.6, 0.9});
    const vec3 dark = rng.chance(0.6) ? light * static_cast<float>(rng.log_uniform(0.12, 0.6))
                                      : random_color(rng, 1.3 * vividness, {0.25, 0.65});
    return rng.chance(0.75) ? std::array{dark, light} : std::array{light, dark};
}

void paint_with_pattern(Material& material, const Catalogue& catalogue, const glm::mat3x2& mapping, double vividness,
                        Rng& rng) {
    const auto pattern = static_cast<Pattern>(rng.below(pattern_count));
    const bool has_colors = pattern == Pattern::dead_leaves;
    const Texture texture{catalogue.pattern(pattern, rng), has_colors, 0, mapping};
    if (has_colors) {
        material.inputs[Input::base_color] = {vec3{1}, texture};
        return;
    }
    const auto [black, white] = random_colors(pattern, vividness, rng);
    material.inputs[Input::base_color] = {white - black, texture, TexelPart::rgb, black};
    // Joints and pores are rougher, and lie lower.
    const vec3 roughness = material.source(Input::roughness).factor;
    material.inputs[Input::roughness] = {vec3{-0.2f}, texture, TexelPart::r, roughness + 0.15f};
    if (pattern != Pattern::marble && pattern != Pattern::checks && pattern != Pattern::stripes)
        material.inputs[Input::normal] = {vec3{static_cast<float>(rng.uniform(0.02, 0.15))}, texture, TexelPart::bump};
}

void paint_with_image(Material& material, const TextureSet& images, glm::mat3x2 mapping) {
    // Its texels stay square.
    const float aspect = static_cast<float>(images.color->width) / static_cast<float>(images.color->height);
    for (int column = 0; column < 3; ++column) mapping[column].y *= aspect;
    // A photograph does not tile, but its mirror image meets it without a seam.
    const Wrap wrap = images.normal || images.roughness ? Wrap::repeat : Wrap::mirror;
    const auto texture = [&](const std::shared_ptr<const Bitmap>& bitmap, bool srgb) {
        return Texture{bitmap, srgb, 0, mapping, wrap, wrap};
    };
    material.inputs[Input::base_color] = {vec3{1}, texture(images.color, true)};
    if (images.roughness) material.inputs[Input::roughness] = {vec3{1}, texture(images.roughness, false), TexelPart::r};
    if (images.normal) material.inputs[Input::normal] = normal_map_source(texture(images.normal, false), 1);
}

void paint(Material& material, const Catalogue& catalogue, const vec2& repeats, double vividness, Rng& rng) {
    const vec2 offset{rng.uniform(), rng.uniform()};
    const glm::mat3x2 mapping = uv_transform(repeats, 0, offset);
    if (catalogue.texture_count() == 0) return paint_with_pattern(material, catalogue, mapping, vividness, rng);
    paint_with_image(material, *catalogue.texture(rng.below(catalogue.texture_count())), mapping);
}

} // namespace

Material random_room_material(const Catalogue& catalogue, const vec2& sides, Rng rng) {
    Material material;
    material.set(Input::roughness, static_cast<float>(rng.uniform(0.25, 0.85)));
    const auto tile = static_cast<float>(rng.log_uniform(1, 3));
    paint(material, catalogue, sides / tile, rng.chance(0.8) ? 0.15 : 0.5, rng);
    return material;
}

Material random_object_material(const Catalogue& catalogue, bool textured, Rng rng) {
    Material material;
    const bool is_metal = rng.chance(0.2);
    material.set(Input::metallic, is_metal ? 1.0f : 0.0f);
    material.set(Input::roughness, static_cast<float>(rng.uniform(0.2, is_metal ? 0.55 : 0.8)));
    material.set(Input::base_color,
                 is_metal ? random_color(rng, 0.45, {0.65, 0.95}) : random_color(rng, 0.95, {0.25, 0.9}));
    if (textured && !is_metal && rng.chance(0.55))
        paint(material, catalogue, vec2{static_cast<float>(rng.log_uniform(0.3, 1.2))}, 0.7, rng);
    return material;
}

void shift_roughness(Material& material, float shift) {
    InputSource roughness = material.source(Input::roughness);
    if (shift == 0 || roughness.graph || material.surface || transmits(material)) return;
    roughness.factor = glm::clamp(roughness.factor + shift, 0.0f, 1.0f);
    material.inputs[Input::roughness] = std::move(roughness);
}

} // namespace angara::engine::arrangement
