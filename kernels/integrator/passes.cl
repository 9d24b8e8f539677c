// Shares out a path's light among the film's layers. Only programs built with LIGHT_PASSES do this.
//
// A layer is a colour, or a tally of the direct light at the first vertex: x is the luminance that arrives, y what
// would arrive if nothing were in the way, and z the share of the sample that lies on a shadow catcher.
#pragma once

#include "integrator/pool.cl"

#ifdef LIGHT_PASSES

/// The first vertex splits light by its lobes, in one way for its light sample and in another for the rest of the path.
typedef enum { SHARES_OF_LIGHT_SAMPLE = 0, SHARES_OF_PATH = 3 } LobeShares;

INLINE __global float4* path_layer(const Pool* pool, uint slot, uint layer) {
    return pool->layers + (size_t)layer * pool->frame->capacity + slot;
}

INLINE void add_to_layer(const Pool* pool, uint slot, uint layer, float3 value) {
    if (layer != NO_INDEX) *path_layer(pool, slot, layer) += (float4)(value, 0.0f);
}

INLINE uint layer_of(const Pool* pool, uint aov) { return pool->frame->aovs.first[aov]; }

INLINE uint see_through_layer(const Pool* pool, uint which) {
    return pool->frame->aovs.see_through == NO_INDEX ? NO_INDEX : pool->frame->aovs.see_through + which;
}

/// Whether the direct light is tallied at a vertex that the path has reached in `state`.
INLINE bool tallies_light(uint state) {
    return path_bounces(state) == 0 || (state & PATH_SEES_THROUGH && state & PATH_BEYOND);
}

INLINE bool is_tally(const Pool* pool, uint layer) {
    return layer == pool->frame->aovs.catcher || layer == layer_of(pool, AOV_visibility) ||
           layer == see_through_layer(pool, SEE_THROUGH_CATCHER);
}

INLINE __global float4* lobe_share(const Pool* pool, uint slot, LobeShares which, uint lobe) {
    return pool->lobe_shares + (size_t)(which + lobe) * pool->frame->capacity + slot;
}

INLINE void store_lobe_shares(const Pool* pool, uint slot, LobeShares which, float3 diffuse, float3 specular,
                              float3 transmission) {
    const float3 total = fmax(diffuse + specular + transmission, FLT_MIN);
    *lobe_share(pool, slot, which, 0) = (float4)(diffuse / total, 0.0f);
    *lobe_share(pool, slot, which, 1) = (float4)(specular / total, 0.0f);
    *lobe_share(pool, slot, which, 2) = (float4)(transmission / total, 0.0f);
}

/// `aov` is emission or background for light that the camera sees, and otherwise direct or indirect.
INLINE void add_to_passes(const Pool* pool, uint slot, float3 light, uint aov, uint group, LobeShares which) {
    add_to_layer(pool, slot, layer_of(pool, aov), light);
    const uint first_group = layer_of(pool, AOV_light_groups);
    if (first_group != NO_INDEX) add_to_layer(pool, slot, first_group + group, light);
    if (aov != AOV_direct && aov != AOV_indirect) return;
#pragma unroll 1
    for (uint lobe = 0; lobe < 3; ++lobe) {
        add_to_layer(pool, slot, layer_of(pool, AOV_diffuse + lobe), light * lobe_share(pool, slot, which, lobe)->xyz);
    }
}

INLINE void tally_light(const Pool* pool, uint slot, uint state, float arrived, float unshadowed) {
    const float3 tally = (float3)(arrived, unshadowed, 0.0f);
    const bool is_beyond = state & PATH_BEYOND;
    add_to_layer(pool, slot, is_beyond ? see_through_layer(pool, SEE_THROUGH_CATCHER) : layer_of(pool, AOV_visibility),
                 tally);
    if (state & PATH_CAUGHT) add_to_layer(pool, slot, pool->frame->aovs.catcher, tally);
}

/// Keeps what delivery needs to know of a light sample from a vertex that the path reached in `state`.
INLINE void tag_light_sample(const Pool* pool, uint slot, uint state, uint group, float unshadowed,
                             bool is_background) {
    pool->light_tag[slot] = (uint4)(state, group, as_uint(unshadowed), is_background);
}

/// Shares out the light of the sample that was tagged last, of which `arrived` goes into the tally.
INLINE void add_sample_to_passes(const Pool* pool, uint slot, float3 light, float arrived) {
    const uint4 tag = pool->light_tag[slot];
    const uint state = tag.x;
    add_to_passes(pool, slot, light, path_bounces(state) == 0 ? AOV_direct : AOV_indirect, tag.y,
                  state & PATH_FROM_CAMERA ? SHARES_OF_LIGHT_SAMPLE : SHARES_OF_PATH);
    if (tag.w) add_to_layer(pool, slot, see_through_layer(pool, SEE_THROUGH_LIGHT), light);
    if (tallies_light(state)) tally_light(pool, slot, state, arrived, 0.0f);
}

INLINE void add_shadow_ray_to_passes(const Pool* pool, uint slot, float3 light, float3 transmittance) {
    // Written so that a clear way gives exactly 1.
    const float arrived = as_float(pool->light_tag[slot].z) * (1.0f - luminance(1.0f - transmittance));
    add_sample_to_passes(pool, slot, light * transmittance, arrived);
}

#endif
