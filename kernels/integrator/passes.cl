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
    return pool->layers + (size_t)slot * pool->frame->aovs.path_words + layer;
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

INLINE bool splits_lobes(const Pool* pool) { return pool->frame->aovs.lobe_shares != NO_INDEX; }

INLINE __global float4* lobe_share(const Pool* pool, uint slot, LobeShares which, uint lobe) {
    return path_layer(pool, slot, pool->frame->aovs.lobe_shares + which + lobe);
}

INLINE void store_lobe_shares(const Pool* pool, uint slot, LobeShares which, float3 diffuse, float3 specular,
                              float3 transmission) {
    if (!splits_lobes(pool)) return;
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
    if (!splits_lobes(pool) || (aov != AOV_direct && aov != AOV_indirect)) return;
#pragma unroll 1
    for (uint lobe = 0; lobe < 3; ++lobe) {
        const float3 part = light * lobe_share(pool, slot, which, lobe)->xyz;
        add_to_layer(pool, slot, layer_of(pool, AOV_diffuse + lobe), part);
        if (aov == AOV_direct) add_to_layer(pool, slot, layer_of(pool, AOV_diffuse_direct + lobe), part);
    }
}

INLINE void tally_light(const Pool* pool, uint slot, uint state, float arrived, float unshadowed) {
    const float3 tally = (float3)(arrived, unshadowed, 0.0f);
    const bool is_beyond = state & PATH_BEYOND;
    add_to_layer(pool, slot, is_beyond ? see_through_layer(pool, SEE_THROUGH_CATCHER) : layer_of(pool, AOV_visibility),
                 tally);
    if (state & PATH_CAUGHT) add_to_layer(pool, slot, pool->frame->aovs.catcher, tally);
}

/// What delivery needs to know of a light sample.
typedef struct {
    /// Of the path as it reached the vertex.
    uint state;
    uint group;
    /// What it adds to the tally if nothing is in the way.
    float unshadowed;
    uint is_background;
} LightTag;

INLINE void store_shadow_tag(const Pool* pool, uint queued, LightTag tag) {
    pool->shadow_tag[queued] = (uint4)(tag.state, tag.group, as_uint(tag.unshadowed), tag.is_background);
}

/// Shares out the light of a sample, of which `arrived` goes into the tally.
INLINE void add_sample_to_passes(const Pool* pool, uint slot, LightTag tag, float3 light, float arrived) {
    add_to_passes(pool, slot, light, path_bounces(tag.state) == 0 ? AOV_direct : AOV_indirect, tag.group,
                  tag.state & PATH_FROM_CAMERA ? SHARES_OF_LIGHT_SAMPLE : SHARES_OF_PATH);
    if (tag.is_background) add_to_layer(pool, slot, see_through_layer(pool, SEE_THROUGH_LIGHT), light);
    if (tallies_light(tag.state)) tally_light(pool, slot, tag.state, arrived, 0.0f);
}

INLINE void add_shadow_ray_to_passes(const Pool* pool, uint queued, uint slot, float3 light, float3 transmittance) {
    const uint4 stored = pool->shadow_tag[queued];
    const LightTag tag = {stored.x, stored.y, as_float(stored.z), stored.w};
    // Written so that a clear way gives exactly 1.
    const float arrived = tag.unshadowed * (1.0f - luminance(1.0f - transmittance));
    add_sample_to_passes(pool, slot, tag, light * transmittance, arrived);
}

#endif
