// Blender's nodes that mix, adjust and take apart colours.
#pragma once

#include "shared/nodes/functions.h"

NODES_BEGIN

enum { COLOR_RGB, COLOR_HSV, COLOR_HSL };

/// The three coordinates of a colour in one of the models. A hue is in turns from red, and 0 for grey.
OUTLINE float3 rgb_to_model(uint model, float3 c) {
    if (model == COLOR_RGB) return c;
    const float high = fmax(c.x, fmax(c.y, c.z)), low = fmin(c.x, fmin(c.y, c.z)), chroma = high - low;
    const float lightness = fmin(0.5f * (high + low), 1.0f);
    const float full_chroma = model == COLOR_HSV ? high : (lightness > 0.5f ? 2.0f - high - low : high + low);
    const float saturation = graph_divide(chroma, full_chroma);
    const float lead = c.x == high ? c.y - c.z : (c.y == high ? c.z - c.x : c.x - c.y);
    const float sixths = graph_divide(lead, chroma) + (c.x == high ? 0.0f : (c.y == high ? 2.0f : 4.0f));
    const float hue = (sixths < 0.0f ? sixths + 6.0f : sixths) / 6.0f;
    return make_float3(saturation != 0.0f ? hue : 0.0f, saturation, model == COLOR_HSV ? high : lightness);
}

OUTLINE float3 model_to_rgb(uint model, float3 c) {
    if (model == COLOR_RGB) return c;
    // Blender's HSV takes a hue beyond 0 and 1 as one of the last sixth.
    const bool is_beyond = model == COLOR_HSV && (c.x < 0.0f || c.x > 1.0f);
    const float sixths = is_beyond ? 5.0f + fraction(6.0f * c.x) : 6.0f * c.x;
    const float3 pure = make_float3(saturate(fabs(sixths - 3.0f) - 1.0f), saturate(2.0f - fabs(sixths - 2.0f)),
                                    saturate(2.0f - fabs(sixths - 4.0f)));
    if (model == COLOR_HSV) return (splat3(1.0f) - (splat3(1.0f) - pure) * c.y) * c.z;
    return splat3(c.z) + (pure - splat3(0.5f)) * (c.y * (1.0f - fabs(2.0f * c.z - 1.0f)));
}

enum {
    BLEND_MIX,
    BLEND_DARKEN,
    BLEND_MULTIPLY,
    BLEND_BURN,
    BLEND_LIGHTEN,
    BLEND_SCREEN,
    BLEND_DODGE,
    BLEND_ADD,
    BLEND_OVERLAY,
    BLEND_SOFT_LIGHT,
    BLEND_LINEAR_LIGHT,
    BLEND_DIFFERENCE,
    BLEND_EXCLUSION,
    BLEND_SUBTRACT,
    BLEND_DIVIDE,
    BLEND_HUE,
    BLEND_SATURATION,
    BLEND_COLOR,
    BLEND_VALUE
};

/// One channel of `b` laid over `a` with the opacity `t`.
OUTLINE float blend_channel(uint mode, float a, float b, float t) {
    const float screen = a + b - a * b;
    switch (mode) {
    case BLEND_DARKEN: return graph_mix(a, fmin(a, b), t);
    case BLEND_MULTIPLY: return graph_mix(a, a * b, t);
    case BLEND_BURN:
        return graph_mix(1.0f, b, t) > 0.0f ? bounded(1.0f - (1.0f - a) / graph_mix(1.0f, b, t), 0.0f, 1.0f) : 0.0f;
    case BLEND_LIGHTEN: return graph_mix(a, fmax(a, b), t);
    case BLEND_SCREEN: return graph_mix(a, screen, t);
    case BLEND_DODGE: return a == 0.0f ? 0.0f : (t * b < 1.0f ? fmin(a / (1.0f - t * b), 1.0f) : 1.0f);
    case BLEND_ADD: return a + t * b;
    case BLEND_OVERLAY: return graph_mix(a, a < 0.5f ? 2.0f * a * b : 2.0f * screen - 1.0f, t);
    case BLEND_SOFT_LIGHT: return graph_mix(a, graph_mix(a * b, screen, a), t);
    case BLEND_LINEAR_LIGHT: return a + t * (2.0f * b - 1.0f);
    case BLEND_DIFFERENCE: return graph_mix(a, fabs(a - b), t);
    case BLEND_EXCLUSION: return fmax(graph_mix(a, screen - a * b, t), 0.0f);
    case BLEND_SUBTRACT: return a - t * b;
    default: return b != 0.0f ? graph_mix(a, a / b, t) : a;
    }
}

/// The modes that give `a` some of the hue, saturation and value of `b`. Grey has no hue to give or to strengthen.
INLINE float3 blend_in_hsv(uint mode, float3 a, float3 b, float t) {
    float3 hsv = rgb_to_model(COLOR_HSV, a);
    const float3 other = rgb_to_model(COLOR_HSV, b);
    const bool takes_hue = mode == BLEND_HUE || mode == BLEND_COLOR;
    if (takes_hue ? other.y == 0.0f : mode == BLEND_SATURATION && hsv.y == 0.0f) return a;
    if (takes_hue) hsv.x = other.x;
    if (mode == BLEND_COLOR) hsv.y = other.y;
    if (mode == BLEND_SATURATION) hsv.y = graph_mix(hsv.y, other.y, t);
    if (mode == BLEND_VALUE) hsv.z = graph_mix(hsv.z, other.z, t);
    return graph_mix3(a, model_to_rgb(COLOR_HSV, hsv), takes_hue ? t : 1.0f);
}

/// Operands: factor, a, b. Options: blend, clamp_factor, clamp_result.
INLINE float3 node_mix_color(const Node* node) {
    const float t = option(node, 1) != 0 ? bounded(number_operand(node, 0), 0.0f, 1.0f) : number_operand(node, 0);
    const float3 a = vector_operand(node, 1), b = vector_operand(node, 2);
    const uint mode = option(node, 0);
    float3 result = graph_mix3(a, b, t);
    if (mode >= BLEND_HUE) {
        result = blend_in_hsv(mode, a, b, t);
    } else if (mode != BLEND_MIX) {
        result = make_float3(blend_channel(mode, a.x, b.x, t), blend_channel(mode, a.y, b.y, t),
                             blend_channel(mode, a.z, b.z, t));
    }
    return option(node, 2) != 0 ? EACH(saturate, result) : result;
}

/// Operands: color, hue, saturation, value, factor.
INLINE float3 node_hue_saturation(const Node* node) {
    const float3 color = vector_operand(node, 0), hsv = rgb_to_model(COLOR_HSV, color);
    const float3 changed =
        make_float3(fraction(hsv.x + number_operand(node, 1) + 0.5f),
                    bounded(hsv.y * number_operand(node, 2), 0.0f, 1.0f), hsv.z * number_operand(node, 3));
    return fmax(graph_mix3(color, model_to_rgb(COLOR_HSV, changed), number_operand(node, 4)), splat3(0.0f));
}

INLINE float gamma_channel(float x, float gamma) { return x > 0.0f || gamma == 0.0f ? graph_power(x, gamma) : x; }

/// Operands: color, gamma.
INLINE float3 node_gamma(const Node* node) {
    const float3 c = vector_operand(node, 0);
    const float gamma = number_operand(node, 1);
    return make_float3(gamma_channel(c.x, gamma), gamma_channel(c.y, gamma), gamma_channel(c.z, gamma));
}

/// Operands: color, factor.
INLINE float3 node_invert(const Node* node) {
    return graph_mix3(vector_operand(node, 0), splat3(1.0f) - vector_operand(node, 0), number_operand(node, 1));
}

/// Operands: color, brightness, contrast.
INLINE float3 node_bright_contrast(const Node* node) {
    const float contrast = number_operand(node, 2);
    return fmax(vector_operand(node, 0) * (1.0f + contrast) + splat3(number_operand(node, 1) - 0.5f * contrast),
                splat3(0.0f));
}

/// Operands: color.
INLINE float3 node_rgb_to_bw(const Node* node) { return splat3(luminance(vector_operand(node, 0))); }

/// Operands: color. Options: output (the channel), mode.
INLINE float3 node_separate_color(const Node* node) {
    return splat3(component(rgb_to_model(option(node, 1), vector_operand(node, 0)), option(node, 0)));
}

/// Operands: the three channels. Options: mode.
INLINE float3 node_combine_color(const Node* node) {
    return model_to_rgb(option(node, 0),
                        make_float3(number_operand(node, 0), number_operand(node, 1), number_operand(node, 2)));
}

NODES_END
