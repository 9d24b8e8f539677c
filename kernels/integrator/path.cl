#pragma once

#include "geometry/octahedral.cl"
#include "integrator/pool.cl"

/// A path, as the kernels that start and extend it hold it in registers.
typedef struct {
    float3 origin, direction;
    float3 throughput;
    /// Of `direction`, in solid angle; 0 where no light sample could have found the same light.
    float pdf;
    uint slot, state;
    Sampler sampler;
    /// The normal with which light was sampled at `origin`, or NO_DIRECTION.
    uint receiver_normal;
    /// The part of the throughput that comes from refraction's concentrating of radiance, which is no loss of energy.
    float radiance_scale;
    /// Of its pixel; see `pixel_importance`. It is stored with 12 bits, above the sample's number.
    float importance;
#ifdef FULL_SHADING
    /// Whether the throughput holds the colour of its wavelength. It is stored as the sign of the radiance scale.
    bool is_spectral;
#endif
} Path;

/// `index` counts through both copies of the ray arrays.
INLINE Path load_path(const Pool* pool, uint index) {
    const float4 origin = pool->origin[index], direction = pool->direction[index], throughput = pool->throughput[index];
    const uint4 history = pool->history[index];
    Path path = {origin.xyz,
                 direction.xyz,
                 throughput.xyz,
                 throughput.w,
                 as_uint(origin.w),
                 as_uint(direction.w),
                 {history.x, history.y & SAMPLE_MASK},
                 history.z,
                 as_float(history.w),
                 as_float((history.y & ~SAMPLE_MASK) >> 1)};
#ifdef FULL_SHADING
    path.is_spectral = path.radiance_scale < 0.0f;
    path.radiance_scale = fabs(path.radiance_scale);
#endif
    return path;
}

INLINE void store_path(const Pool* pool, uint index, const Path* path) {
    float radiance_scale = path->radiance_scale;
#ifdef FULL_SHADING
    if (path->is_spectral) radiance_scale = -radiance_scale;
#endif
    pool->origin[index] = (float4)(path->origin, as_float(path->slot));
    pool->direction[index] = (float4)(path->direction, as_float(path->state));
    pool->throughput[index] = (float4)(path->throughput, path->pdf);
    pool->history[index] =
        (uint4)(path->sampler.pixel_seed, path->sampler.sample | (as_uint(path->importance) << 1 & ~SAMPLE_MASK),
                path->receiver_normal, as_uint(radiance_scale));
}
