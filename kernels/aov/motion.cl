// Where the point that a pixel sees appears in the next frame, and in the previous one.
#pragma once

#include "aov/planes.cl"
#include "integrator/camera.cl"

/// In pixels from the frame's middle, with Y up; not a number where the camera has no picture of it. The point's w is 0
/// for a direction.
INLINE float2 project(__constant Frame* frame, __global const CameraRecord* camera, float4 point) {
    const Basis view = {camera->right.xyz, camera->up.xyz, camera->forward.xyz};
    const float3 p = to_local(view, point.xyz - point.w * camera->position.xyz);
    if (IS_PANORAMA(camera)) {
        const float2 extent = panorama_extent(frame, camera->height, camera->fit);
        return panorama_place(camera->projection, camera->panorama, extent, p) * (float2)(frame->width, frame->height);
    }
    const float divisor = camera->projection == PROJECTION_ORTHOGRAPHIC ? point.w : p.z;
    const float height = view_height(frame, camera->height, camera->fit);
    return divisor > 0.0f ? (p.xy / (divisor * height) - camera->shift) * frame->height : (float2)(NAN);
}

/// The hit's point in its mesh's space. `vertices` is as in SurfaceMotion.
INLINE float3 point_in_mesh(const Scene* scene, Hit hit, __global const Surface* surface, uint vertices) {
    const size_t own = triangle_number(scene, hit.leaf) - surface->first_triangle;
#ifdef CURVES
    if (is_round(surface)) {
        const RoundPoint at = round_point(scene, hit.leaf, hit.weights);
        const float3 point = at.centre + at.radius * at.normal;
        if (vertices == NO_INDEX) return point;
        __global const float* ways = ARENA(float, scene->lookup, vertices);
        return point + mix(vload3(own, ways), vload3(own + (surface->flags & SURFACE_CURVES ? 1 : 0), ways),
                           attribute_weights(scene, surface, hit.leaf, hit.weights).x);
    }
#endif
    if (vertices != NO_INDEX) {
        __global const float* corners = ARENA(float, scene->lookup, vertices) + 9 * own;
        return INTERPOLATE(vload3(0, corners), vload3(1, corners), vload3(2, corners), hit.weights);
    }
    const LeafTriangle leaf = leaf_triangle(scene, hit.leaf);
    return INTERPOLATE(leaf.a, leaf.b, leaf.c, hit.weights);
}

/// The hit's point in world space: in this frame (0), the next (1) or the previous one (2).
INLINE float3 point_in_frame(const Scene* scene, Hit hit, uint which) {
    __global const Surface* surface = surface_hit(scene, hit);
    __global const SurfaceMotion* motion =
        ARENA(SurfaceMotion, scene->lookup, scene->layout->motion.surfaces) + (surface - surface_at(scene, 0));
    const float3 point = point_in_mesh(scene, hit, surface, which == 0 ? NO_INDEX : motion->vertices[which - 1]);
    if (which == 0 || motion->transforms[which - 1] == NO_INDEX)
        return hit.instance == WORLD_INSTANCE ? point : transform_point(instance_to_world(scene, hit.instance), point);
    return transform_point(load_affine(ARENA(float4, scene->lookup, motion->transforms[which - 1])), point);
}

/// From where a point is seen in this frame, to where it is in the next and in the previous one.
INLINE float4 vectors_between(__constant Frame* frame, __global const CameraRecord* cameras, const float2* seen) {
    float4 vectors = (float4)(seen[1], seen[2]) - seen[0].xyxy;
    // The short way round a panorama.
    if (cameras->projection == PROJECTION_EQUIRECTANGULAR) {
        const float full_turn = frame->width / cameras->panorama.y;
        vectors.xz -= rint(vectors.xz / full_turn) * full_turn;
    }
    return isfinite(vectors) ? vectors : (float4)(0.0f);
}

/// Forward in xy, backward in zw.
INLINE float4 motion_vectors(const Scene* scene, __constant Frame* frame, Hit hit, float3 direction) {
    if (scene->layout->motion.frame_cameras == NO_INDEX) return 0.0f;
    __global const CameraRecord* cameras = ARENA(CameraRecord, scene->lookup, scene->layout->motion.frame_cameras);
    float2 seen[3];
    // The same instructions for each frame, so that what stands still gives exactly 0.
#pragma unroll 1
    for (uint which = 0; which < 3; ++which) {
        const float4 point =
            hit.leaf == NO_INDEX ? (float4)(direction, 0.0f) : (float4)(point_in_frame(scene, hit, which), 1.0f);
        seen[which] = project(frame, cameras + which, point);
    }
    return vectors_between(frame, cameras, seen);
}
