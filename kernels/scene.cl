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
} Scene;

#define SCENE_ARGUMENT(name) name,
/// Initialises a Scene within a KERNEL.
#define THIS_SCENE                                                                                                     \
    { SCENE_BUFFERS(SCENE_ARGUMENT) & frame->scene }
