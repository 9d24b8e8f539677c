// Which strand the hair BSDF sees at a hit.
#pragma once

#include "bsdf/layers.cl"
#include "geometry/surface_point.cl"
#include "sampling/hash.cl"

#ifdef FULL_SHADING
/// A curve is one strand. Any other surface stands for many thin ones side by side, so a ray meets one at random.
INLINE void place_strand(BsdfContext* context, Hit hit, const SurfacePoint* point) {
#ifdef CURVES
    if (is_on_curve(point)) {
        const float3 along = point->strand_tangent, normal = point->geometric_normal;
        const float3 radial = unit_or(normal - along * dot(normal, along), 0.0f);
        context->strand = along;
        context->strand_offset = dot(radial, unit_or(cross(along, context->wo), 0.0f));
        return;
    }
#endif
    const uint key = hash_word(as_uint(hit.weights.x) ^ hash_word(as_uint(hit.weights.y) ^ as_uint(context->wo.x)));
    context->strand_offset = 2.0f * word_to_unit(key) - 1.0f;
}
#endif
