// Blender's Gabor Texture: a sum of small waves at random places (Lagae et al. 2009, "Procedural Noise using Sparse
// Gabor Convolution"), taken as complex numbers so that it has a phase (Tricard et al. 2019, "Procedural Phasor
// Noise").
#pragma once

#include "shared/nodes/hash.h"

NODES_BEGIN

enum { GABOR_VALUE, GABOR_PHASE, GABOR_INTENSITY };

#define GABOR_WAVES_IN_A_CELL 8

/// Up to three random numbers of a cell, for each `index`.
INLINE float3 gabor_numbers(bool is_3d, float3 cell, int index) {
    if (is_3d) return random_color(4, make_float4(cell.x, cell.y, cell.z, (float)index));
    return make_float3(random_number(3, cell.x, cell.y, (float)index, 0.0f),
                       random_number(3, (float)index, cell.x, cell.y, 0.0f), 0.0f);
}

/// Operands: vector, scale, frequency, anisotropy, orientation_2d, orientation_3d. Options: output, type (2D, 3D).
INLINE float3 node_gabor_texture(const Node* node) {
    const bool is_3d = option(node, 1) == 1;
    const float3 p = vector_operand(node, 0) * make_float3(1.0f, 1.0f, is_3d ? 1.0f : 0.0f) * number_operand(node, 1);
    const float frequency = fmax(number_operand(node, 2), 0.001f);
    const float spread = PI * (1.0f - bounded(number_operand(node, 3), 0.0f, 1.0f));
    const float3 axis = vector_operand(node, 5);
    const float azimuth = is_3d ? angle_of(axis.x, axis.y) : number_operand(node, 4) - 0.5f * spread;
    const float inclination = angle_of(axis.z, sqrt(axis.x * axis.x + axis.y * axis.y));

    float cosines = 0.0f, sines = 0.0f;
    NO_UNROLL
    for (int i = 0; i < (is_3d ? 27 : 9) * GABOR_WAVES_IN_A_CELL; ++i) {
        const int neighbour = i / GABOR_WAVES_IN_A_CELL, index = i % GABOR_WAVES_IN_A_CELL * 3;
        const int x = neighbour % 3 - 1, y = neighbour / 3 % 3 - 1, z = is_3d ? neighbour / 9 - 1 : 0;
        const float3 cell = floor(p) + make_float3((float)x, (float)y, (float)z);
        const float3 d = p - cell - gabor_numbers(is_3d, cell, index + 1);
        const float distance2 = dot(d, d);
        if (!(distance2 < 1.0f)) continue;

        const float3 turn = gabor_numbers(is_3d, cell, index) * spread;
        const float around = azimuth + (is_3d ? turn.y : turn.x);
        float along = d.x * graph_cos(around) + d.y * graph_sin(around);
        if (is_3d) along = along * graph_sin(inclination + turn.x) + d.z * graph_cos(inclination + turn.x);
        // A Gaussian, which Hann's window brings to 0 at a distance of 1.
        const float envelope = graph_exp(-PI * distance2) * (0.5f + 0.5f * graph_cos(PI * distance2));
        const float amplitude = gabor_numbers(is_3d, cell, index + 2).x < 0.5f ? -envelope : envelope;
        cosines += amplitude * graph_cos(FULL_TURN * frequency * along);
        sines += amplitude * graph_sin(FULL_TURN * frequency * along);
    }

    // Six standard deviations of the sum, which are 1 in a plane and the fourth root of a half in space.
    const float range = is_3d ? 5.0453785f : 6.0f;
    if (option(node, 0) == GABOR_PHASE) return splat3(angle_of(cosines, sines) / FULL_TURN + 0.5f);
    if (option(node, 0) == GABOR_INTENSITY) return splat3(sqrt(cosines * cosines + sines * sines) / range);
    return splat3(0.5f + 0.5f * sines / range);
}

NODES_END
