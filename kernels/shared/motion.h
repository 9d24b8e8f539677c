// What moves around the frame's own time. Offsets are into the lookup arena, where this follows the tables.
//
// A track is a uint4 whose x counts its segments, and then one more key than that: a matrix in three rows of four. Keys
// are evenly spaced from the shutter's opening to its closing. What stands still has the track NO_INDEX.
#pragma once

#include "shared/types.h"

SHARED_BEGIN

/// Where a surface lies in the next frame, and in the previous one.
typedef struct {
    /// Three rows that lead its vertices to world space; NO_INDEX where it stays as it is.
    uint transforms[2];
    /// Nine floats for each triangle, which stand in for those of its leaves; NO_INDEX where it keeps its shape.
    /// Curves and points have three for each position, which lead from there.
    uint vertices[2];
} SurfaceMotion;

typedef struct {
    /// CameraRecords that are spaced as a track's keys are, with motion blur.
    uint camera_keys, camera_segments;
    /// The CameraRecords of this frame, the next and the previous one; NO_INDEX without motion vectors.
    uint frame_cameras;
    /// A SurfaceMotion for each surface, with motion vectors.
    uint surfaces;
} MotionLayout;

SHARED_END
