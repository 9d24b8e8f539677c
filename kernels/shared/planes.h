// Planes: the AOVs that cannot be added up. A device fills them for one slice of the window's pixels at a time.
#pragma once

#include "shared/types.h"

/// The most camera samples behind SURFACE_AOVS, and behind MANY_RAY_AOVS.
#define FEW_RAYS 16
#define MANY_RAYS 64

/// A guide ray is traced this many times at most, and goes on past surfaces whose GGX alpha is below the second.
#define GUIDE_STEPS 7
#define GUIDE_CLEAR_ALPHA 0.01f
#define GUIDE_SCRATCH_PLANES 3

/// How many objects, and how many materials, Cryptomatte keeps for a pixel. Each takes two planes.
#define MATTE_RANKS 6

SHARED_BEGIN

/// For each object, and then for each material. An object's `id` and `matte` are its own, as are a material's.
typedef struct {
    uint id;
    uint matte; ///< the bits of its Cryptomatte ID
    uint mesh_id, group_id;
} IdentityRecord;

typedef struct {
    /// The slice, in rows from the top of the window.
    uint first_pixel, pixel_count;
    /// From one plane to the next.
    uint stride;
    /// The camera sample of this launch, and how many there are.
    uint ray, few_rays, many_rays, guide_rays;
    /// For Cryptomatte, the planes from here on hold the surface that each ray met.
    uint first_scratch;
    uint first_guide_scratch;
    /// Among the IdentityRecords.
    uint first_material;
    float depth_miss, ao_distance;
} PlanePass;

SHARED_END
