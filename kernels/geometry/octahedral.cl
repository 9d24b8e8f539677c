// Unit vectors in 32 bits: Cigolle et al. 2014, "A Survey of Efficient Representations for Independent Unit Vectors".
// The halves are signed, so that the axes are exact.
#pragma once

#include "math.cl"

/// No unit vector has this code.
#define NO_DIRECTION 0x80008000u

INLINE float3 decode_direction(uint code) {
    const float2 p = convert_float2(as_short2(code)) * (1.0f / 32767.0f);
    const float z = 1.0f - fabs(p.x) - fabs(p.y);
    return unit((float3)(p - copysign((float2)(fmax(-z, 0.0f)), p), z));
}

INLINE uint encode_direction(float3 v) {
    float2 p = v.xy * approx_recip(fabs(v.x) + fabs(v.y) + fabs(v.z));
    if (v.z < 0.0f) p = copysign(1.0f - fabs(p.yx), p);
    return as_uint(convert_short2(rint(clamp(p, -1.0f, 1.0f) * 32767.0f)));
}
