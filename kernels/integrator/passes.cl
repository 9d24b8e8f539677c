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

INLINE bool is_tally(const Pool* pool, uint layer) {
    return layer == pool->frame->aovs.catcher || layer == layer_of(pool, AOV_visibility);
}

INLINE __global float4* lobe_share(const Pool* pool, uint slot, LobeShares which, uint lobe) {
    return pool->lobe_shares + (size_t)(which + lobe) * pool->frame->capacity + slot;
}

INLINE void keep_lobe_shares(const Pool* pool, uint slot, LobeShares which, float3 diffuse, float3 specular,
                             float3 transmission) {
    const float3 total = fmax(diffuse + specular + transmission, FLT_MIN);
    *lobe_share(pool, slot, which, 0) = (float4)(diffuse / total, 0.0f);
    *lobe_share(pool, slot, which, 1) = (float4)(specular / total, 0.0f);
    *lobe_share(pool, slot, which, 2) = (float4)(transmission / total, 0.0f);
}

/// `aov` is emission or background for light that the camera sees, and otherwise direct or indirect.
INLINE void share_light(const Pool* pool, uint slot, float3 light, uint aov, uint group, LobeShares which) {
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
    add_to_layer(pool, slot, layer_of(pool, AOV_visibility), tally);
    if (state & PATH_CAUGHT) add_to_layer(pool, slot, pool->frame->aovs.catcher, tally);
}

/// Keeps what `share_delivered_light` needs to know of a light sample from a vertex that the path reached in `state`.
INLINE void tag_light_sample(const Pool* pool, uint slot, uint state, uint group, float unshadowed) {
    pool->light_tag[slot] = (uint4)(state, group, as_uint(unshadowed), 0);
    if (path_bounces(state) == 0) tally_light(pool, slot, state, 0.0f, unshadowed);
}

INLINE void share_delivered_light(const Pool* pool, uint slot, float3 light, float3 transmittance) {
    const uint4 tag = pool->light_tag[slot];
    const uint state = tag.x;
    const bool direct = path_bounces(state) == 0;
    share_light(pool, slot, light * transmittance, direct ? AOV_direct : AOV_indirect, tag.y,
                state & PATH_FROM_CAMERA ? SHARES_OF_LIGHT_SAMPLE : SHARES_OF_PATH);
    // Written so that a clear way gives exactly 1.
    if (direct) tally_light(pool, slot, state, as_float(tag.z) * (1.0f - luminance(1.0f - transmittance)), 0.0f);
}

#endif
