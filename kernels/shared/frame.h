// What stays constant while a frame renders, and the buffers that every kernel of the path tracer is given.
#pragma once

#include "shared/aov.h"
#include "shared/geometry.h"
#include "shared/glass.h"
#include "shared/guiding.h"
#include "shared/light.h"
#include "shared/material.h"
#include "shared/motion.h"

// The arenas of a compiled scene.
#define SCENE_ARENAS(X)                                                                                                \
    X(geometry) X(objects) X(materials) X(lights) X(sky) X(lookup) X(texels0) X(texels1) X(texels2) X(texels3)

// They come first among a kernel's arguments, and then what does not fit in the geometry's first buffer.
#define SCENE_BUFFERS(X) SCENE_ARENAS(X) X(geometry1) X(geometry2) X(geometry3)

// The rest of them: X(type in the kernel, name).
#define FRAME_BUFFERS(X) X(__constant Frame*, frame) WORKING_BUFFERS(X)
#define WORKING_BUFFERS(X)                                                                                             \
    X(__global const Work* restrict, work)                                                                             \
    X(__global const uint* restrict, pixel_list)                                                                       \
    X(__global const uint4* restrict, guiding)                                                                         \
    X(__global Counters* restrict, counters)                                                                           \
    X(__global uint4* restrict, pool_memory)                                                                           \
    X(__global ulong* restrict, film)

// The lookup arena: sRGB's 256 values, the BSDF's tables, and then what shared/motion.h and volume.h describe.
#define LOOKUP_SRGB 0
#define LOOKUP_BSDF 64

#define PROJECTION_PERSPECTIVE 0u
#define PROJECTION_ORTHOGRAPHIC 1u
#define PROJECTION_EQUIRECTANGULAR 2u
#define PROJECTION_EQUIDISTANT 3u
#define PROJECTION_EQUISOLID 4u
#define IS_PANORAMA(camera) ((camera)->projection >= PROJECTION_EQUIRECTANGULAR)

// The side of the picture that a camera's `height` spans.
#define FIT_LONGER_SIDE 0u
#define FIT_WIDTH 1u
#define FIT_HEIGHT 2u

/// Work-items in a group, for every kernel. PoCL compiles again for each size.
#define GROUP_SIZE 128

SHARED_BEGIN

typedef struct {
    float4 position, right, up, forward;
    float2 shift;
    uint projection;
    float height; ///< of the view, along `fit`: as `ViewSpan::length`
    float aperture_radius, focus_distance;
    uint solids[2]; ///< those around the camera, as a SolidStack
    uint fit;
    float near_clip, far_clip; ///< 0 and infinite where nothing is clipped
    /// Whether the surface of a solid may lie between the camera and its near plane.
    uint clips_solids;
    /// Equirectangular, in turns: the left edge from straight behind, the width, the top edge from straight up, and the
    /// height. Fisheye: x is the radians from the axis to the rim.
    float4 panorama;
    /// The lens's blades, their rotation in turns, and its width over its height.
    float4 aperture;
} CameraRecord;

/// Offsets are in the lookup arena, and shared/volume.h has the records.
typedef struct {
    uint nodes, node_count; ///< no nodes where the scene has no volume
    uint records;
    uint emits; ///< some volume does
} VolumeLayout;

typedef struct {
    GeometryLayout geometry;
    MaterialLayout materials;
    CameraRecord camera;
    LightLayout lights;
    SkyLayout sky;
    MotionLayout motion;
    GlassLayout glass;
    VolumeLayout volumes;
} SceneLayout;

typedef struct {
    SceneLayout scene;
    uint width, height;
    uint window_x, window_y, window_width, window_height;
    uint seed;
    uint max_bounces;
    uint transparent;
    float clamp;
    float clamp_indirect; ///< infinite when off, as `clamp` is
    float filter_glossy;  ///< 0 when off
    float film_scale;
    uint capacity;     ///< paths in the pool
    uint graph_arrays; ///< of the pool
    uint connection_capacity;
    uint film_channels;
    uint second_half; ///< the first of its three channels, or NO_INDEX
    AovLayout aovs;
    GuidingLayout guiding;
    /// A byte for each BOUNCE_ kind, from the lowest; NO_INDEX where none has a limit of its own.
    uint bounce_limits;
} Frame;

SHARED_END
