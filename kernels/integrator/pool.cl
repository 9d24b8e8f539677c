// The pool's arrays, and the state of a path.
#pragma once

#include "geometry/hit.cl"
#include "sampling/sobol.cl"
#include "scene.cl"

#ifdef FULL_SHADING
#define WORDS_OF_CONNECTION FULL_CONNECTION_WORDS
#else
#define WORDS_OF_CONNECTION CONNECTION_WORDS
#endif

typedef struct {
#define POOL_MEMBER(type, name, arrays) __global type* name;
    POOL_FIELDS(POOL_MEMBER)
    __global float4* graph_values;
#ifdef LIGHT_PASSES
    PASS_POOL_FIELDS(POOL_MEMBER)
    __global float4* layers;
    __constant Frame* frame;
#endif
#ifdef CLEAR_GLASS
    GLASS_POOL_FIELDS(POOL_MEMBER)
    CONNECTION_FIELDS(POOL_MEMBER, 0)
#endif
} Pool;

INLINE Pool open_pool(__global uint4* memory, __constant Frame* frame) {
    uint capacity = frame->capacity;
    __global char* next = (__global char*)memory;
    Pool pool;
#define PLACE_ARRAY(type, name, arrays)                                                                                \
    pool.name = (__global type*)next;                                                                                  \
    next += (size_t)capacity * (sizeof(type) * (arrays));
    POOL_FIELDS(PLACE_ARRAY)
    pool.graph_values = (__global float4*)next;
    next += (size_t)capacity * sizeof(float4) * frame->graph_arrays;
#ifdef LIGHT_PASSES
    PASS_POOL_FIELDS(PLACE_ARRAY)
    pool.layers = (__global float4*)next;
    next += (size_t)capacity * sizeof(float4) * frame->aovs.path_words;
    pool.frame = frame;
#endif
#ifdef CLEAR_GLASS
    GLASS_POOL_FIELDS(PLACE_ARRAY)
    capacity = frame->connection_capacity;
    CONNECTION_FIELDS(PLACE_ARRAY, WORDS_OF_CONNECTION)
#endif
    return pool;
}

/// Initialises a Pool within a KERNEL.
#define THIS_POOL open_pool(pool_memory, frame)

// A path's state is one word: its steps, its bounces, and flags. Each ray traced is a step.
#define PATH_STEPS 0xfffu
#define PATH_ONE_BOUNCE 0x1000u
#define PATH_BOUNCES 0x7ff000u
#define PATH_FROM_CAMERA (1u << 23) /* it has not scattered yet */
#define PATH_IN_SOLID (1u << 24)
#define PATH_RESUMED (1u << 25) /* the ray goes on past a boundary that did not turn it */
#define PATH_WALKING (1u << 26) /* beneath a surface with subsurface scattering */
// Only with light passes.
#define PATH_CAUGHT (1u << 27)       /* the camera saw a shadow catcher, so the path only tallies its direct light */
#define PATH_TALLIED (1u << 28)      /* the ray has left a vertex whose direct light is tallied */
#define PATH_SEES_THROUGH (1u << 29) /* the camera ray has crossed glass, and met nothing else */
#define PATH_BEYOND (1u << 30)       /* it then met the sky or a catcher, so its light is that of the background */
// Only with clear glass.
#define PATH_BEHIND_GLASS (1u << 31) /* it has crossed clear glass since a vertex that sampled light; see Passage */

INLINE uint path_steps(uint state) { return state & PATH_STEPS; }
INLINE uint path_bounces(uint state) { return (state & PATH_BOUNCES) / PATH_ONE_BOUNCE; }

// Each step has two sets of random numbers, after the camera's.
#define CAMERA_SET 0u
INLINE uint light_set(uint state) { return 2 * path_steps(state) + 1; }
INLINE uint scatter_set(uint state) { return 2 * path_steps(state) + 2; }

/// When in the shutter's opening a path travels. Its set lies beyond those of all steps.
INLINE float sample_time(Sampler sampler) { return sample_set(sampler, scatter_set(PATH_STEPS) + 1).x; }

/// The number that gives a path its wavelength; see bsdf/dispersion.cl. It is from the same set.
INLINE float sample_spectrum(Sampler sampler) { return sample_set(sampler, scatter_set(PATH_STEPS) + 1).y; }

/// Chooses among mixed surfaces, for the hit of a ray whose key comes from `set`.
INLINE float sample_surface_choice(Sampler sampler, uint set) {
    return sample_set(sampler, set + 4 * (PATH_STEPS + 1)).x;
}

/// Whether a ray with this pdf gets the sky from its graph. Where a light sample competes, both take the graph's table.
INLINE bool runs_sky_graph(const Scene* scene, float pdf) {
    __constant MaterialLayout* layout = &scene->layout->materials;
    return layout->sky_graph != NO_INDEX && (pdf == 0.0f || layout->sky_reads_ray);
}

/// `index` counts through both copies of the ray arrays.
INLINE Sampler load_sampler(const Pool* pool, uint index) {
    const uint4 history = pool->history[index];
    const Sampler sampler = {history.x, history.y & SAMPLE_MASK};
    return sampler;
}

/// In a stored hit's instance. Few hits have a contact, and the others do not pay for storing one.
#define HIT_IN_CONTACT 0x80000000u

INLINE void store_hit(const Pool* pool, uint ray, Hit hit) {
    pool->hit[ray] = (float4)(hit.distance, hit.weights, as_float(hit.leaf));
    pool->hit_instance[ray] = hit.instance | (hit.contact != 0 ? HIT_IN_CONTACT : 0);
    if (hit.contact != 0) pool->hit_contact[ray] = hit.contact;
}

INLINE Hit load_hit(const Pool* pool, uint ray) {
    const float4 stored = pool->hit[ray];
    const uint instance = pool->hit_instance[ray];
    const Hit hit = {stored.x, stored.yz, as_uint(stored.w), instance & ~HIT_IN_CONTACT,
                     instance & HIT_IN_CONTACT ? pool->hit_contact[ray] : 0};
    return hit;
}

/// Where a ray that goes on past a hit begins. The margin keeps it from meeting the neighbouring triangle on an edge.
INLINE float just_past(float distance) { return distance * (1.0f + 0x1p-20f); }
