// What a node's function is given. It returns a 3-vector, and a number fills all three components.
#pragma once

#include "shared/graph.h"
#include "shared/nodes/dialect.h"

NODES_BEGIN

/// What leads to the rest of the scene. The host and devices each have their own.
typedef struct GraphContext GraphContext;

/// What a graph may know of the point that it colours. Directions are unit vectors in world space.
typedef struct {
    float3 position, object_position;
    /// The rows of the matrix that takes vectors from world space to the object's.
    Basis to_object;
    /// The front's shading frame: tangent, bitangent, normal.
    Basis basis;
    float3 geometric_normal;
    /// Back along the ray.
    float3 incoming;
    /// Both UV sets, and how they change for a metre along the tangent and along the bitangent.
    float4 uv, uv_dx, uv_dy;
    /// -1 where the ray meets the back.
    float side;
    float ray_length;
    /// In [0, 1), and another for each hit.
    float random;
    /// The bits of shared/ray_kind.h.
    uint ray_kind;
    /// The bounces before the ray.
    uint ray_depth;
    const GraphContext* context;
} GraphPoint;

typedef struct {
    float3 operands[MAX_NODE_OPERANDS];
    uint operand_count;
    uint options[2];
    GLOBAL const float4* rows;
    uint row_count;
    const GraphPoint* point;
} Node;

INLINE float3 vector_operand(const Node* node, uint i) { return node->operands[i]; }
INLINE float number_operand(const Node* node, uint i) { return node->operands[i].x; }

/// The index of the choice.
INLINE uint option(const Node* node, uint i) { return node->options[i / 4] >> (i % 4 * 8) & 0xffu; }

/// For a node that reads the point: how many metres along the tangent (x) and the bitangent (y) a bump has moved it.
INLINE float3 point_shift(const Node* node) { return node->operands[node->operand_count - 1]; }

/// The same for what is stored with the vertices. Beneath a `bump_map`, which sets z, Cycles moves the other way on
/// the back. So a height from UVs stands out on the front and is a hollow on the back.
INLINE float3 attribute_shift(const Node* node) {
    return point_shift(node) * (point_shift(node).z != 0.0f ? node->point->side : 1.0f);
}

/// For a node whose first operand is a height: its rise over one step along each of its two axes.
INLINE float3 height_rise(const Node* node) {
    const uint last = node->operand_count - 1;
    return make_float3(number_operand(node, last - 1), number_operand(node, last), 0.0f) - number_operand(node, 0);
}

typedef struct {
    float3 position;
    /// Right, up and forward.
    Basis axes;
    /// The view's width and height, at a distance of 1 or in metres (xy); and its shift, in shares of those (zw).
    float4 frame;
    bool is_orthographic;
} GraphCamera;

typedef struct {
    /// Take the object's positions to generated coordinates.
    float3 generated_scale, generated_offset;
    float3 location;
    float random;
} GraphObject;

// The host and devices each define these. The first two read what the node's first row names.
INLINE float4 read_texel(const Node* node, float u, float v);
INLINE float4 read_attribute(const Node* node, float3 shift);
INLINE GraphCamera read_camera(const Node* node);
INLINE GraphObject read_object(const Node* node);

/// What is not a number becomes 0. Within this range, no sum of three products overflows.
INLINE float limit_number(float x) { return isnan(x) ? 0.0f : clamp(x, -1e18f, 1e18f); }

/// Applied to every node's result.
INLINE float3 limit_value(float3 v) { return make_float3(limit_number(v.x), limit_number(v.y), limit_number(v.z)); }

/// A function of one or two numbers, on each component.
#define EACH(function, a) make_float3(function((a).x), function((a).y), function((a).z))
#define EACH_PAIR(function, a, b) make_float3(function((a).x, (b).x), function((a).y, (b).y), function((a).z, (b).z))

NODES_END
