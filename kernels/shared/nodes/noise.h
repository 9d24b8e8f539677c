// Blender's Noise Texture: octaves of gradient noise (Perlin 2002, "Improving Noise"), combined in the ways of
// Musgrave's chapters in "Texturing and Modeling: A Procedural Approach".
#pragma once

#include "shared/nodes/hash.h"

NODES_BEGIN

#define MAX_DETAIL 15.0f

INLINE float negated_if(uint condition, float x) { return condition != 0 ? -x : x; }

/// The height at `d` of the slope that a corner's hash chooses.
INLINE float corner_slope(uint dimensions, uint hash, float4 d) {
    if (dimensions == 1) return negated_if(hash & 8, d.x) * (float)((hash & 7) + 1);
    if (dimensions == 2) {
        const bool swapped = (hash & 4) != 0;
        return negated_if(hash & 1, swapped ? d.y : d.x) + 2.0f * negated_if(hash & 2, swapped ? d.x : d.y);
    }
    if (dimensions == 3) {
        const uint edge = hash & 15;
        return negated_if(hash & 1, edge < 8 ? d.x : d.y) +
               negated_if(hash & 2, edge < 4 ? d.y : ((hash & 13) == 12 ? d.x : d.z));
    }
    const uint edge = hash & 31;
    return negated_if(hash & 1, edge < 24 ? d.x : d.y) + negated_if(hash & 2, edge < 16 ? d.y : d.z) +
           negated_if(hash & 4, edge < 8 ? d.z : d.w);
}

/// A point within a cell of the integer lattice.
typedef struct {
    uint x, y, z, w;
    float4 within, eased;
} LatticePoint;

/// What one corner of the cell adds to the noise. Bit 0 of `corner` is its side in x, and so on.
INLINE float corner_share(uint dimensions, const LatticePoint* p, uint corner) {
    const uint x = corner & 1, y = corner >> 1 & 1, z = corner >> 2 & 1, w = corner >> 3;
    const float4 t = p->eased;
    const float weight = (x != 0 ? t.x : 1.0f - t.x) * (y != 0 ? t.y : 1.0f - t.y) * (z != 0 ? t.z : 1.0f - t.z) *
                         (dimensions < 4 ? 1.0f : (w != 0 ? t.w : 1.0f - t.w));
    const uint hash = lookup3(dimensions, p->x + x, p->y + y, p->z + z, p->w + w);
    return weight * corner_slope(dimensions, hash, p->within - make_float4((float)x, (float)y, (float)z, (float)w));
}

/// The noise repeats every 100,000 cells. Far out, where floats are whole and it would be 0, it is shifted by a half.
INLINE float wrap_far_coordinate(float x) {
    return bounded(x - 1e5f * trunc(x * 1e-5f), -1e5f, 1e5f) + (fabs(x) >= 1e6f ? 0.5f : 0.0f);
}

/// Between about -1 and 1.
OUTLINE float perlin_noise(uint dimensions, float4 p) {
    if (!(fabs(p.x) + fabs(p.y) + fabs(p.z) + fabs(p.w) < 1e5f))
        p = make_float4(wrap_far_coordinate(p.x), wrap_far_coordinate(p.y), wrap_far_coordinate(p.z),
                        wrap_far_coordinate(p.w)) *
            axes_of(dimensions);
    const float4 cell = floor(p), t = p - cell;
    const LatticePoint point = {
        (uint)(int)cell.x,
        (uint)(int)cell.y,
        (uint)(int)cell.z,
        (uint)(int)cell.w,
        t,
        make_float4(quintic_ease(t.x), quintic_ease(t.y), quintic_ease(t.z), quintic_ease(t.w))};
    float sum = 0.0f;
    // The usual case has a loop of its own, in which every choice is made when it is compiled.
    if (dimensions == 3) {
        UNROLL
        for (uint corner = 0; corner < 8; ++corner) sum += corner_share(3, &point, corner);
        return 0.982f * sum;
    }
    NO_UNROLL
    for (uint corner = 0; corner < 1u << dimensions; ++corner) sum += corner_share(dimensions, &point, corner);
    return (dimensions == 1 ? 0.25f : (dimensions == 2 ? 0.6616f : 0.8344f)) * sum;
}

enum { FRACTAL_FBM, FRACTAL_MULTIFRACTAL, FRACTAL_HYBRID, FRACTAL_RIDGED, FRACTAL_HETERO_TERRAIN };

typedef struct {
    uint dimensions, kind;
    /// Brings fBM into the range from 0 to 1.
    bool normalize;
    /// The number of octaves after the first. A fraction fades the last one in.
    float detail;
    /// From one octave to the next, the factors of the amplitude and of the frequency.
    float roughness, lacunarity;
    float offset, gain;
} Fractal;

OUTLINE float fractal_noise(const Fractal* fractal, float4 p) {
    const uint kind = fractal->kind;
    const float bounded_detail = bounded(fractal->detail, 0.0f, MAX_DETAIL);
    const float detail = kind == FRACTAL_RIDGED ? floor(bounded_detail) : bounded_detail;
    float sum = kind == FRACTAL_MULTIFRACTAL ? 1.0f : 0.0f;
    float amplitude = 1.0f, amplitudes = 0.0f, weight = 1.0f, result = 0.0f;
    const int last = (int)ceil(detail);
    NO_UNROLL
    for (int octave = 0; octave <= last; ++octave) {
        const float noise = perlin_noise(fractal->dimensions, p);
        if (kind == FRACTAL_FBM) {
            sum += amplitude * noise;
        } else if (kind == FRACTAL_MULTIFRACTAL) {
            sum *= amplitude * noise + 1.0f;
        } else if (kind == FRACTAL_HETERO_TERRAIN) {
            sum += (noise + fractal->offset) * (octave == 0 ? 1.0f : amplitude * sum);
        } else if (kind == FRACTAL_RIDGED) {
            const float ridge = fractal->offset - fabs(noise), signal = ridge * ridge * weight;
            sum += amplitude * signal;
            weight = bounded(signal * fractal->gain, 0.0f, 1.0f);
        } else if (weight > 0.001f) {
            const float signal = (noise + fractal->offset) * amplitude * weight;
            sum += signal;
            weight = fmin(signal * fractal->gain, 1.0f);
        }
        amplitudes += amplitude;
        const float so_far = kind == FRACTAL_FBM && fractal->normalize ? 0.5f * sum / amplitudes + 0.5f : sum;
        result = (float)octave > detail ? graph_mix(result, so_far, fraction(detail)) : so_far;
        amplitude *= fractal->roughness;
        p = p * fractal->lacunarity;
    }
    return result;
}

/// Moves to an unrelated part of the noise, one for each `seed`.
OUTLINE float4 noise_shift(uint dimensions, uint seed) {
    float4 shift = make_float4(0.0f, 0.0f, 0.0f, 0.0f);
    NO_UNROLL
    for (uint axis = 0; axis < dimensions; ++axis) {
        const float random = random_number(dimensions == 1 ? 1 : 2, (float)seed, (float)axis, 0.0f, 0.0f);
        shift = shift + unit_axis(axis) * (100.0f + 100.0f * random);
    }
    return shift;
}

/// Operands: vector, w, scale, detail, roughness, lacunarity, offset, gain, distortion.
/// Options: output (factor, color), dimensions, type, normalize.
INLINE float3 node_noise_texture(const Node* node) {
    const uint dimensions = option(node, 1) + 1;
    const Fractal fractal = {dimensions,
                             option(node, 2),
                             option(node, 3) != 0,
                             number_operand(node, 3),
                             fmax(number_operand(node, 4), 0.0f),
                             number_operand(node, 5),
                             number_operand(node, 6),
                             number_operand(node, 7)};
    const float4 given =
        pattern_point(dimensions, vector_operand(node, 0), number_operand(node, 1)) * number_operand(node, 2);
    const float distortion = number_operand(node, 8);
    float4 p = given;
    NO_UNROLL
    for (uint axis = 0; axis < dimensions && distortion != 0.0f; ++axis)
        p = p + unit_axis(axis) * (distortion * perlin_noise(dimensions, given + noise_shift(dimensions, axis)));

    const float red = fractal_noise(&fractal, p);
    if (option(node, 0) == 0) return splat3(red);
    return make_float3(red, fractal_noise(&fractal, p + noise_shift(dimensions, dimensions)),
                       fractal_noise(&fractal, p + noise_shift(dimensions, dimensions + 1)));
}

/// Operands: vector, w. Options: output (value, color), dimensions.
INLINE float3 node_white_noise_texture(const Node* node) {
    const uint dimensions = option(node, 1) + 1;
    const float3 color =
        random_color(dimensions, pattern_point(dimensions, vector_operand(node, 0), number_operand(node, 1)));
    return option(node, 0) == 0 ? splat3(color.x) : color;
}

NODES_END
