// Ramps, curves and spectra. The host samples each at even steps (engine/scene/node_lookups.h), as Cycles does.
#pragma once

#include "shared/nodes/functions.h"

NODES_BEGIN

/// A table's first row holds the place of its first sample (x), the samples for each unit (y), and one of these (z). At
/// least two samples follow.
enum { LOOKUP_CONSTANT, LOOKUP_LINEAR, LOOKUP_EXTRAPOLATED };

OUTLINE float4 look_up(const Node* node, float x) {
    const float4 header = node->rows[0];
    const float last = (float)(node->row_count - 2), given = (x - header.x) * header.y;
    const float place = bounded(given, 0.0f, last);
    if (header.z == (float)LOOKUP_CONSTANT) return node->rows[1 + (uint)place];
    const float before = fmin(floor(place), last - 1.0f);
    const float4 a = node->rows[1 + (uint)before], b = node->rows[2 + (uint)before];
    return a + (b - a) * ((header.z == (float)LOOKUP_LINEAR ? place : given) - before);
}

/// Operands: factor. Options: output (color, alpha), and those that shape the table.
INLINE float3 node_color_ramp(const Node* node) {
    const float4 value = look_up(node, number_operand(node, 0));
    return option(node, 0) == 0 ? xyz_of(value) : splat3(value.w);
}

/// Operands: the value, and factor.
INLINE float3 node_float_curve(const Node* node) {
    const float value = number_operand(node, 0);
    return splat3(graph_mix(value, look_up(node, value).x, number_operand(node, 1)));
}

INLINE float3 node_vector_curves(const Node* node) {
    const float3 v = vector_operand(node, 0);
    const float3 mapped = make_float3(look_up(node, v.x).x, look_up(node, v.y).y, look_up(node, v.z).z);
    return graph_mix3(v, mapped, number_operand(node, 1));
}

INLINE float3 node_rgb_curves(const Node* node) { return node_vector_curves(node); }

/// Operands: wavelength. Every pure colour lies outside of the gamut.
INLINE float3 node_wavelength(const Node* node) {
    return fmax(xyz_of(look_up(node, number_operand(node, 0))), splat3(0.0f));
}

/// Operands: temperature. The table is over its inverse, in which the colour changes evenly.
INLINE float3 node_blackbody(const Node* node) {
    return xyz_of(look_up(node, 1.0f / fmax(number_operand(node, 0), 1.0f)));
}

NODES_END
