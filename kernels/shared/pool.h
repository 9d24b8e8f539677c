// The paths in flight on a device, and how the host feeds and watches them.
#pragma once

#include "shared/types.h"

// The pool is a structure of arrays, each with an entry for every path: X(type, name, arrays).
//
// What every step reads is indexed by position in the ray queue. Shading writes the survivors side by side into the
// second copy, so those accesses always coalesce. What few steps touch stays in the path's slot.
#define BASE_POOL_FIELDS(X)                                                                                            \
    X(float4, origin, 2)           /* by ray; w: the slot */                                                           \
    X(float4, direction, 2)        /* by ray; w: PATH_ flags, bounces and steps */                                     \
    X(float4, throughput, 2)       /* by ray; w: the pdf of the direction, 0 where no light sample competes */         \
    X(uint4, history, 2)           /* by ray: the sampler with the importance, the last normal, the radiance scale */  \
    X(float4, hit, 1)              /* by ray: distance, barycentrics, leaf triangle */                                 \
    X(uint, hit_instance, 1)       /* by ray */                                                                        \
    X(uint, hit_contact, 1)        /* by ray, where HIT_IN_CONTACT */                                                  \
    X(float4, shadow_origin, 1)    /* by shadow ray; w: its length */                                                  \
    X(float4, shadow_direction, 1) /* by shadow ray; w: the key for transparent hits */                                \
    X(float4, shadow_light, 1)     /* by shadow ray; w: the slot */                                                    \
    X(PathSlot, slots, 1)          /* by slot */                                                                       \
    X(float, resume, 1)            /* by slot, where PATH_RESUMED: the distance already covered */                     \
    X(uint, free_slots, 1)         /* a stack */

// Only the full shading kernel uses these, but for the last two. They take room wherever anything comes after them.
#define FULL_POOL_FIELDS(X)                                                                                            \
    X(float4, walk_extinction, 1) /* by slot, where PATH_WALKING */                                                    \
    X(float4, walk_scattering, 1)                                                                                      \
    X(float4, collision, 1)    /* by ray, where it ends in a volume: the weight; w: the anisotropy */                  \
    X(float4, volume_light, 1) /* by ray, where volumes emit: what it gathers; w: the light group */                   \
    X(float, least_pdf, 1)     /* by slot, with filter_glossy: of the directions that it has sampled */                \
    X(ulong, shadow_solids, 1) /* by shadow ray */                                                                     \
    X(float, hit_time, 1)      /* by ray, with motion blur */                                                          \
    X(float, shadow_time, 1)   /* by shadow ray, with motion blur */                                                   \
    X(uint, bounce_counts, 1)  /* by slot, with Frame::bounce_limits, and packed like them */                          \
    X(uint, ray_kind, 1)       /* by slot, where the scene reads the kinds of rays */

/// After those comes one float4 array, by ray, for each output of the graph that has the most, and one for sorting.
#define POOL_FIELDS(X) BASE_POOL_FIELDS(X) FULL_POOL_FIELDS(X)

// Only with light passes, and after the graphs. Then come each slot's AovLayout::path_words, side by side.
#define PASS_POOL_FIELDS(X) X(uint4, shadow_tag, 1) /* by shadow ray: its LightTag */

// Only with clear glass.
#define PASSAGE_WORDS 4
#define GLASS_POOL_FIELDS(X) X(float4, passages, PASSAGE_WORDS) /* a struct for each slot */

// A connection is large, and few paths wait for one at a time. So these arrays, which come last, are only as long as
// Frame::connection_capacity. The first holds a struct for each entry, of a size that depends on the shading.
#define CONNECTION_WORDS 55
#define FULL_CONNECTION_WORDS 71
#define CONNECTION_FIELDS(X, words)                                                                                    \
    X(float4, connections, words)                                                                                      \
    X(uint, connection_queue, 2) /* in two copies like the rays */                                                     \
    X(uint, free_connections, 1) /* a stack */

#define PIXEL_SECOND_HALF 0x80000000u

#define WORK_RING 256
#define FILTER_TABLE 257

SHARED_BEGIN

/// Slots are used in no order, so what every path keeps in its own fills one 32-byte sector of a GPU's memory.
typedef struct {
    /// w: 1 - alpha.
    float4 radiance;
    /// In pixel order, with PIXEL_SECOND_HALF.
    uint pixel;
    /// A random word for rounding.
    uint dither;
    /// Where PATH_IN_SOLID.
    ulong solids;
} PathSlot;

/// A work unit. Every path of a frame on a device has a ticket, which counts up and wraps around.
typedef struct {
    uint first_ticket, first_pixel, first_sample, sample_count;
} UnitRecord;

/// Written by the host alone.
typedef struct {
    UnitRecord units[WORK_RING];
    uint unit_end, ticket_end;
    /// Whether the pixels of units count through the pixel list.
    uint listed;
    /// The pixel filter's inverse distribution along one axis, in pixels from the centre.
    float filter[FILTER_TABLE];
} Work;

/// Written by the device alone. Each queue's length has a cache line to itself, since atomics on one line take turns.
typedef struct {
    uint next_rays, apart0[31];
    uint shadow_rays, apart1[31];
    uint free_slots, apart2[31];
    uint connections, apart3[31];
    uint next_connections, apart4[31];
    uint free_connections, apart5[31];
    /// How many more paths `shade` may take on, each of which may open a connection. It can go below 0.
    int unclaimed_connections;
    /// The paths that it could not take on.
    uint deferred_rays, apart6[30];
    /// Paths are started only up to this many rays, so that few are deferred.
    uint most_rays;
    uint rays;
    uint copy; ///< which copy of the ray arrays this step reads
    uint connection_copy, next_connection_copy;
    uint fresh_rays, first_fresh_ticket, first_fresh_unit;
    uint first_finished; ///< where this step's finished paths begin among the free slots
    uint next_ticket;
    uint graph_rays; ///< how many have been sorted by material
    /// These wrap around, and the host adds up their differences.
    uint traced_rays, traced_shadow_rays, limited_samples, invalid_samples;
} Counters;

SHARED_END
