// The interpreter of graphs on a device, and how its nodes read the scene.
#pragma once

#include "geometry/named_attributes.cl"
#include "integrator/camera.cl"
#include "material/footprint.cl"
#include "material/texture.cl"
#include "shared/nodes/interpreter.h"

/// It holds a copy of the scene, since the interpreter is not inlined, and would pin its caller's in memory.
struct GraphContext {
    Scene scene;
    /// Null for the sky.
    __global const Surface* surface;
    uint triangle;
    /// The point's, and their change for a metre along the tangent and along the bitangent.
    float2 weights, weights_dx, weights_dy;
#ifdef TEXTURE_TABLES
    Coordinates coordinates;
#endif
};

INLINE float4 read_texel(const Node* node, float u, float v) {
    const GraphContext* context = node->point->context;
    __global const TextureRecord* texture = (__global const TextureRecord*)node->rows;
    float4 footprint = 0.0f;
#ifdef TEXTURE_TABLES
    footprint = uv_footprint(&context->coordinates, texture_uses_second_uv(texture));
#endif
    return sample_texture(&context->scene, texture, (float2)(u, v), footprint);
}

INLINE float4 read_attribute(const Node* node, float3 shift) {
    const GraphContext* context = node->point->context;
    if (!context->surface) return 0.0f;
    const float2 weights = context->weights + shift.x * context->weights_dx + shift.y * context->weights_dy;
    return named_attribute(&context->scene, context->surface, context->triangle, weights, as_uint(node->rows->x));
}

INLINE GraphObject read_object(const Node* node) {
    const GraphObject none = {(float3)(1.0f), (float3)(0.0f), (float3)(0.0f), 0.0f};
    const GraphContext* context = node->point->context;
    if (!context->surface) return none;
    __global const ObjectInfo* info = object_info(&context->scene, context->surface);
    const GraphObject object = {info->generated_scale.xyz, info->generated_offset.xyz, info->location.xyz,
                                info->random};
    return object;
}

INLINE GraphCamera read_camera(const Node* node) {
    const GraphContext* context = node->point->context;
    __constant Frame* frame = frame_of(&context->scene);
    __constant CameraRecord* own = &frame->scene.camera;
    const float2 aspect = (float2)((float)frame->width / frame->height, 1.0f);
    const GraphCamera camera = {context->surface ? own->position.xyz + frame->scene.geometry.origin.xyz : 0.0f,
                                {own->right.xyz, own->up.xyz, own->forward.xyz},
                                (float4)(aspect * view_height(frame, own->height, own->fit), own->shift / aspect),
                                own->projection == PROJECTION_ORTHOGRAPHIC};
    return camera;
}
