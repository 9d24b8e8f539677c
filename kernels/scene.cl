// The arguments of the path tracer's kernels, and the scene among them.
#pragma once

#include "math.cl"
#include "shared/frame.h"
#include "shared/pool.h"

#define SCENE_PARAMETER(name) __global const uint4 *restrict name,
#define FRAME_PARAMETER(type, name) , type name

#define KERNEL(name)                                                                                                   \
    __kernel void name(SCENE_BUFFERS(SCENE_PARAMETER) __constant Frame* frame WORKING_BUFFERS(FRAME_PARAMETER))

typedef struct {
#define SCENE_MEMBER(name) __global const uint4* name;
    SCENE_BUFFERS(SCENE_MEMBER)
    __constant SceneLayout* layout;
    /// With MOTION_BLUR: from 0 as the shutter opens to 1 as it closes.
    float time;
    /// For graphs: the bounces before the rays that this work-item runs them for.
    uint ray_depth;
} Scene;

#define SCENE_ARGUMENT(name) name,
/// Initialises a Scene within a KERNEL.
#define THIS_SCENE                                                                                                     \
    { SCENE_BUFFERS(SCENE_ARGUMENT) & frame->scene }

/// The same, as it is at `time`. Only programs built with MOTION_BLUR evaluate that.
#ifdef MOTION_BLUR
#define SCENE_AT(time)                                                                                                 \
    { SCENE_BUFFERS(SCENE_ARGUMENT) & frame->scene, time }
#else
#define SCENE_AT(time) THIS_SCENE
#endif

/// Initialises a Scene from one named `scene`. Member by member, since a copy of the whole struct would keep both in
/// memory.
#define SCENE_MEMBER_OF(name) scene->name,
#define COPY_OF_SCENE                                                                                                  \
    { SCENE_BUFFERS(SCENE_MEMBER_OF) scene->layout, scene->time, scene->ray_depth }

/// The layout is the frame's first member.
INLINE __constant Frame* frame_of(const Scene* scene) { return (__constant Frame*)scene->layout; }

/// Leaves the scene's time for a later kernel.
INLINE void store_time(const Scene* scene, __global float* times, uint index) {
#ifdef MOTION_BLUR
    times[index] = scene->time;
#endif
}
