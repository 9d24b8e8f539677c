#include "image/tonemap.h"

#include <algorithm>
#include <array>
#include <cmath>

#include <glm/exponential.hpp>
#include <glm/matrix.hpp>

#include "angara/fields.h"
#include "base/error.h"
#include "image/bitmap.h"

namespace angara::engine {
namespace {

/// The sRGB curve over the square root of its argument, where it is straight enough to interpolate to 16 bits.
constexpr int curve_steps = 2048;
const std::array<float, curve_steps + 2> srgb_curve = [] {
    std::array<float, curve_steps + 2> values{};
    for (int i = 0; i <= curve_steps; ++i) values[i] = linear_to_srgb(1.0f * i * i / (curve_steps * curve_steps));
    return values;
}();

float place_on_curve(float display) { return std::sqrt(glm::clamp(display, 0.0f, 1.0f)) * curve_steps; }

float encode_place(float place) {
    const auto below = static_cast<int>(place);
    return srgb_curve[below] + (srgb_curve[below + 1] - srgb_curve[below]) * (place - below);
}

float encode(float display) { return encode_place(place_on_curve(display)); }

void encode(ColorRun& colors) {
    for (ColorRun::Values* values : {&colors.r, &colors.g, &colors.b}) {
        for (float& value : *values) value = place_on_curve(value);
        for (float& value : *values) value = encode_place(value);
    }
}

vec3 encode(const vec3& display) { return {encode(display.r), encode(display.g), encode(display.b)}; }

// The Khronos PBR Neutral specification, with its names.
[[gnu::always_inline]] inline vec3 neutral(vec3 color) {
    constexpr float f90 = 0.04f, knee = 0.8f - f90, desaturation = 0.15f;
    const float lowest = glm::min(color.r, glm::min(color.g, color.b));
    color -= lowest < 2 * f90 ? lowest - lowest * lowest / (4 * f90) : f90;
    const float peak = max_component(color);
    const float new_peak = 1 - (1 - knee) * (1 - knee) / (peak + 1 - 2 * knee);
    const float kept = 1 / (desaturation * (peak - new_peak) + 1);
    const float scale = new_peak / peak;
    const auto compress = [&](float value) { return peak <= knee ? value : glm::mix(new_peak, value * scale, kept); };
    return {compress(color.r), compress(color.g), compress(color.b)};
}

/// What a surface that faces the camera returns in the product studio: `gloss + diffuse * base colour`.
struct Finish {
    float gloss, diffuse;
};

Finish finish_of(Tonemap tonemap) {
    if (tonemap == Tonemap::product_matte) return {0, 1.06f};
    return tonemap == Tonemap::product_rough ? Finish{0.012f, 1.05f} : Finish{0.033f, 1.02f};
}

// After PBR Neutral, with a shorter toe and shoulder, and highlights that whiten only beyond any base colour.
[[gnu::always_inline]] inline vec3 product(vec3 color, const Finish& finish) {
    constexpr float knee = 0.85f, whitening_from = 1.1f, desaturation = 0.2f;
    const float lowest = glm::min(color.r, glm::min(color.g, color.b));
    // A parabola rounds the corner at black, so that what is darker than the gloss keeps some detail.
    const float into_toe = glm::clamp(lowest - 0.5f * finish.gloss, 0.0f, finish.gloss);
    const float new_lowest =
        into_toe * into_toe / (2 * finish.gloss + 1e-9f) + glm::max(lowest - 1.5f * finish.gloss, 0.0f);
    color = (color - lowest + new_lowest) / finish.diffuse;
    const float peak = max_component(color), beyond = glm::max(peak - knee, 0.0f);
    const float new_peak = glm::min(peak, knee) + (1 - knee) * beyond / (beyond + 1 - knee);
    const float kept = 1 / (desaturation * glm::max(peak - whitening_from, 0.0f) + 1);
    return glm::mix(vec3{new_peak}, color * (new_peak / glm::max(peak, 1e-20f)), kept);
}

// Troy Sobotka's AgX, with Benjamin Wrensch's polynomial for its sigmoid. The sigmoid's output is display-encoded.
vec3 agx(const vec3& color) {
    static const glm::mat3 inset{0.8424791f, 0.0423282f, 0.0423757f, 0.0784336f, 0.8784686f,
                                 0.0784336f, 0.0792237f, 0.0791661f, 0.8791430f};
    static const glm::mat3 outset = glm::inverse(inset);
    constexpr float lowest_stop = -12.47393f, highest_stop = 4.026069f;
    const vec3 stops = glm::log2(glm::max(inset * color, 1e-10f));
    const vec3 x = glm::clamp((stops - lowest_stop) / (highest_stop - lowest_stop), 0.0f, 1.0f);
    vec3 curve{0};
    for (const float coefficient : {15.5f, -40.14f, 31.96f, -6.868f, 0.4298f, 0.1191f, -0.00232f}) {
        curve = curve * x + coefficient;
    }
    return glm::clamp(outset * curve, 0.0f, 1.0f);
}

// Stephen Hill's fit of the ACES 1 rendering and sRGB output transforms.
[[gnu::always_inline]] inline vec3 aces(const vec3& color) {
    const glm::mat3 to_aces{0.59719f, 0.07600f, 0.02840f, 0.35458f, 0.90834f, 0.13383f, 0.04823f, 0.01566f, 0.83777f};
    const glm::mat3 from_aces{1.60475f,  -0.10208f, -0.00327f, -0.53108f, 1.10813f,
                              -0.07276f, -0.07367f, -0.00605f, 1.07602f};
    // ACES shows middle grey at 0.1; glTF viewers undo that with this factor.
    const vec3 v = to_aces * (color / 0.6f);
    return from_aces * ((v * (v + 0.0245786f) - 0.000090537f) / (v * (0.983729f * v + 0.432951f) + 0.238081f));
}

/// The upper limit is white under every curve, and its square is finite.
float displayable(float value) { return value > 0 ? glm::min(value, 1e15f) : 0; }

} // namespace

Tonemap parse_tonemap(std::string_view name) {
    if (const auto* found = std::ranges::find(tonemap_names, name); found != tonemap_names.end())
        return static_cast<Tonemap>(found - tonemap_names.begin());
    fail(ErrorKind::input,
         "unknown tone mapping \"{}\"; use neutral, agx, aces or srgb, or product, product-rough or product-matte",
         name);
}

vec3 apply_tonemap(Tonemap tonemap, const vec3& linear) {
    const vec3 color{displayable(linear.r), displayable(linear.g), displayable(linear.b)};
    switch (tonemap) {
    case Tonemap::neutral: return encode(neutral(color));
    case Tonemap::agx: return agx(color);
    case Tonemap::aces: return encode(aces(color));
    case Tonemap::product:
    case Tonemap::product_rough:
    case Tonemap::product_matte: return encode(product(color, finish_of(tonemap)));
    case Tonemap::srgb: break;
    }
    return encode(color);
}

void apply_tonemap(Tonemap tonemap, ColorRun& colors) {
    for (ColorRun::Values* values : {&colors.r, &colors.g, &colors.b}) {
        for (float& value : *values) value = displayable(value);
    }
    const auto map = [&](const auto& curve) {
        for (std::size_t i = 0; i < ColorRun::size; ++i) colors.set(i, curve(colors.get(i)));
    };
    switch (tonemap) {
    case Tonemap::neutral: map([](const vec3& color) { return neutral(color); }); break;
    case Tonemap::agx: map(agx); return;
    case Tonemap::aces: map([](const vec3& color) { return aces(color); }); break;
    case Tonemap::product:
    case Tonemap::product_rough:
    case Tonemap::product_matte:
        map([finish = finish_of(tonemap)](const vec3& color) { return product(color, finish); });
        break;
    case Tonemap::srgb: break;
    }
    encode(colors);
}

} // namespace angara::engine
