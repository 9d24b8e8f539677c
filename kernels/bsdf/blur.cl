// Roughens the glossy lobes of a prepared BSDF, for --filter-glossy.
#pragma once

#include "bsdf/bsdf.cl"

/// Hands the reflection of smooth glass to the specular lobe, so that it can be rough while the refraction is not.
INLINE void split_off_reflection(Bsdf* bsdf) {
    const GlassSplit split = glass_split(bsdf->transmission, bsdf->wo.z);
    const float moved = bsdf->probability.transmission * split.reflection_probability;
    bsdf->specular.reflectance =
        reflectance_sum(bsdf->specular.reflectance, reflectance_between(split.reflected, split.reflected));
    bsdf->probability.specular += moved;
    bsdf->probability.transmission -= moved;
    bsdf->transmission.reflected = 0.0f;
}

/// No lobe stays smoother than `alpha`, but for smooth transmission where it `stays_clear`. As in Cycles, the light
/// that rougher microfacets lose is not made up for.
INLINE void bsdf_blur(Bsdf* bsdf, float alpha, bool stays_clear) {
    Glass* glass = &bsdf->transmission;
    if (stays_clear && glass->alpha == 0.0f) {
        if (bsdf->solid && bsdf->probability.transmission > 0.0f) split_off_reflection(bsdf);
    } else if (!bsdf->solid || fabs(glass->eta - 1.0f) >= 1e-3f) {
        glass->alpha = fmax(glass->alpha, alpha);
    }
    bsdf->specular.alpha = fmax(bsdf->specular.alpha, alpha);
#ifdef FULL_SHADING
    bsdf->coat.alpha = fmax(bsdf->coat.alpha, alpha);
    bsdf->hair.coat_variance = fmax(bsdf->hair.coat_variance, alpha);
    bsdf->hair.variance = fmax(bsdf->hair.variance, alpha);
    bsdf->hair.scale = fmax(bsdf->hair.scale, alpha);
#endif
}
