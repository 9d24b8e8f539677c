// Blender's regular patterns: waves, bricks, checks, gradients and its Magic Texture.
#pragma once

#include "shared/nodes/noise.h"

NODES_BEGIN

/// Keeps a face that lies at a whole coordinate from flickering between the cells on its two sides.
INLINE float3 off_the_lattice(float3 p) { return (p + splat3(0.000001f)) * 0.999999f; }

enum { WAVE_SINE, WAVE_SAW, WAVE_TRIANGLE };

/// Operands: vector, scale, distortion, detail, detail_scale, detail_roughness, phase_offset.
/// Options: type (bands, rings), direction (x, y, z, all three), profile.
INLINE float3 node_wave_texture(const Node* node) {
    const float3 p = off_the_lattice(vector_operand(node, 0) * number_operand(node, 1));
    const float3 axis = xyz_of(unit_axis(option(node, 1))), across = p - p * axis;
    const float band = option(node, 1) == 3 ? 0.5f * (p.x + p.y + p.z) : dot(p, axis);
    float phase = 20.0f * (option(node, 0) == 0 ? band : sqrt(dot(across, across))) + number_operand(node, 6);

    const float distortion = number_operand(node, 2);
    if (distortion != 0.0f) {
        const Fractal fractal = {3,    FRACTAL_FBM, true, number_operand(node, 3), number_operand(node, 5),
                                 2.0f, 0.0f,        0.0f};
        phase +=
            distortion * (2.0f * fractal_noise(&fractal, pattern_point(3, p * number_operand(node, 4), 0.0f)) - 1.0f);
    }
    if (option(node, 2) == WAVE_SINE) return splat3(0.5f - 0.5f * graph_cos(phase));
    const float saw = fraction(phase / FULL_TURN);
    return splat3(option(node, 2) == WAVE_SAW ? saw : 2.0f * fmin(saw, 1.0f - saw));
}

/// From 0 to 1.
INLINE float brick_shade(int row, int column) {
    const uint seed = (((uint)row << 16) + ((uint)column & 0xffffu) + 1013u) & 0x7fffffffu;
    const uint n = seed ^ seed >> 13;
    return pcg_number(n * (n * n * 60493u + 19990303u) + 1376312589u);
}

/// Operands: vector, color1, color2, mortar, scale, mortar_size, mortar_smooth, bias, brick_width, row_height, offset,
/// offset_frequency, squash, squash_frequency. Options: output (color, factor).
INLINE float3 node_brick_texture(const Node* node) {
    const float3 p = vector_operand(node, 0) * number_operand(node, 4);
    const float height = number_operand(node, 9), row = whole_quotient(p.y, height);
    float width = number_operand(node, 8), x = p.x;
    const int offset_rows = whole_part(number_operand(node, 11)), squash_rows = whole_part(number_operand(node, 13));
    if (offset_rows > 0 && squash_rows > 0) {
        if (whole_part(row) % squash_rows == 0) width *= number_operand(node, 12);
        if (whole_part(row) % offset_rows == 0) x += width * number_operand(node, 10);
    }
    const float column = whole_quotient(x, width), left = x - width * column, below = p.y - height * row;
    const float inside = fmin(fmin(left, width - left), fmin(below, height - below));

    const float size = number_operand(node, 5), smooth = number_operand(node, 6);
    float mortar = inside < size ? 1.0f : 0.0f;
    if (inside < size && smooth != 0.0f) mortar = ease((1.0f - inside / size) / smooth);
    if (option(node, 0) == 1) return splat3(mortar);

    const float shade = bounded(brick_shade(whole_part(row), whole_part(column)) + number_operand(node, 7), 0.0f, 1.0f);
    return graph_mix3(graph_mix3(vector_operand(node, 1), vector_operand(node, 2), shade), vector_operand(node, 3),
                      mortar);
}

/// Operands: vector, color1, color2, scale. Options: output (color, factor).
INLINE float3 node_checker_texture(const Node* node) {
    const float3 cell = floor(off_the_lattice(vector_operand(node, 0) * number_operand(node, 3)));
    const bool is_odd = ((whole_part(cell.x) ^ whole_part(cell.y) ^ whole_part(cell.z)) & 1) != 0;
    if (option(node, 0) == 1) return splat3(is_odd ? 1.0f : 0.0f);
    return vector_operand(node, is_odd ? 1 : 2);
}

enum {
    GRADIENT_LINEAR,
    GRADIENT_QUADRATIC,
    GRADIENT_EASING,
    GRADIENT_DIAGONAL,
    GRADIENT_SPHERICAL,
    GRADIENT_QUADRATIC_SPHERE,
    GRADIENT_RADIAL
};

/// Operands: vector. Options: type.
INLINE float3 node_gradient_texture(const Node* node) {
    const float3 p = vector_operand(node, 0);
    const uint type = option(node, 0);
    float t = p.x;
    if (type == GRADIENT_DIAGONAL) t = 0.5f * (p.x + p.y);
    // Just below 1, so that unit vectors give exactly 0.
    if (type == GRADIENT_SPHERICAL || type == GRADIENT_QUADRATIC_SPHERE) t = 0.999999f - sqrt(dot(p, p));
    if (type == GRADIENT_RADIAL) t = angle_of(p.x, p.y) / FULL_TURN + 0.5f;
    t = bounded(t, 0.0f, 1.0f);
    if (type == GRADIENT_QUADRATIC || type == GRADIENT_QUADRATIC_SPHERE) return splat3(t * t);
    return splat3(type == GRADIENT_EASING ? ease(t) : t);
}

/// Operands: vector, scale, distortion, depth. Options: output (color, factor).
INLINE float3 node_magic_texture(const Node* node) {
    const float3 p = EACH_PAIR(remainder_of, vector_operand(node, 0), splat3(FULL_TURN));
    const float frequency = 5.0f * number_operand(node, 1), d = number_operand(node, 2),
                depth = number_operand(node, 3);
    const float first = depth >= 1.0f ? d : 1.0f;
    float x = first * graph_sin((p.x + p.y + p.z) * frequency);
    float y = first * graph_cos((p.y - p.x - p.z) * frequency);
    float z = -first * graph_cos((p.z - p.x - p.y) * frequency);
    // Each level of depth stirs one channel with all three.
    if (depth >= 1.0f) y = -d * graph_cos(x - y + z);
    if (depth >= 2.0f) x = d * graph_cos(x - y - z);
    if (depth >= 3.0f) z = -d * graph_sin(x + y + z);
    if (depth >= 4.0f) x = -d * graph_cos(x - y + z);
    if (depth >= 5.0f) y = d * graph_sin(x - y - z);
    if (depth >= 6.0f) y = -d * graph_cos(x - y - z);
    if (depth >= 7.0f) x = d * graph_cos(x + y + z);
    if (depth >= 8.0f) z = d * graph_sin(x + y - z);
    if (depth >= 9.0f) x = -d * graph_cos(x + y - z);
    if (depth >= 10.0f) y = -d * graph_sin(x - y + z);
    const float3 color = splat3(0.5f) - make_float3(x, y, z) * (d != 0.0f ? 0.5f / d : 1.0f);
    return option(node, 0) == 0 ? color : splat3((color.x + color.y + color.z) / 3.0f);
}

NODES_END
