// The layered material, as the integrator sees it: bsdf_prepare once for a hit, then bsdf_sample and bsdf_eval.
// Directions are in world space and point away from the surface. FULL_SHADING adds the lobes of the other inputs.
#pragma once

#include "bsdf/lambert.cl"
#include "bsdf/layers.cl"
#include "bsdf/sheet.cl"

typedef struct {
    /// f |cos| of the lobes that are not deltas.
    float3 diffuse, specular, transmission;
    /// The density in solid angle with which bsdf_sample finds the direction through those lobes.
    float pdf;
} BsdfValue;

/// Whether light crosses the surface in a way that shows nothing of what lies behind it.
INLINE bool bsdf_is_translucent(const Bsdf* bsdf) {
#ifdef FULL_SHADING
    return bsdf->probability.diffuse_transmission > 0.0f || bsdf->probability.hair > 0.0f;
#else
    return false;
#endif
}

/// Whether bsdf_eval has anything for the far side.
INLINE bool bsdf_transmits(const Bsdf* bsdf) {
    if (bsdf_is_translucent(bsdf)) return true;
    return bsdf->probability.transmission > 0.0f && bsdf->transmission.alpha > 0.0f;
}

/// Whether bsdf_eval has anything at all, so that it is worth sampling a light.
INLINE bool bsdf_is_rough(const Bsdf* bsdf) {
    const LobeProbabilities* probability = &bsdf->probability;
#ifdef FULL_SHADING
    if (probability->sheen > 0.0f || (probability->coat > 0.0f && bsdf->coat.alpha > 0.0f)) return true;
#endif
    return probability->diffuse > 0.0f || (probability->specular > 0.0f && bsdf->specular.alpha.x > 0.0f) ||
           bsdf_transmits(bsdf);
}

/// The factor for whatever crosses the surface, by any lobe; values and weights leave it out. It follows from `ior`
/// and the context's `solid`, `inside` and `outer_ior` alone, so the way out of a solid undoes the way in.
INLINE float bsdf_radiance_scale(const Bsdf* bsdf) {
    return bsdf->keeps_radiance ? 1.0f : approx_recip(sqr(bsdf->transmission.eta));
}

/// The light that all lobes together return towards wo under a white sky, without bsdf_radiance_scale. Hair
/// counts with the colour of a mass of strands.
INLINE float3 bsdf_albedo(const Bsdf* bsdf) { return bsdf->albedo; }

/// Counts the lobe into the pdf, and returns its value.
INLINE float3 count_lobe(BsdfValue* sum, LobeValue lobe, float probability) {
    sum->pdf += probability * lobe.pdf;
    return lobe.value;
}

INLINE BsdfValue bsdf_eval(const Bsdf* bsdf, float3 world_wi) {
    const LobeProbabilities* probability = &bsdf->probability;
    const float3 wo = bsdf->wo, wi = to_local(bsdf->basis, world_wi);
    const bool reflects = wi.z > 0.0f;
    BsdfValue sum = {(float3)(0.0f), (float3)(0.0f), (float3)(0.0f), 0.0f};

    if (reflects) sum.diffuse = count_lobe(&sum, lambert_eval(bsdf->diffuse, wi), probability->diffuse);
    if (probability->specular > 0.0f) {
        sum.specular = count_lobe(&sum, specular_eval(bsdf->specular, wo, wi), probability->specular);
    }
    if (probability->transmission > 0.0f) {
        const Glass glass = bsdf->transmission;
        const LobeValue lobe =
            bsdf->solid ? glass_eval(glass, wo, wi) : sheet_eval(glass.transmitted, glass.alpha, wo, wi);
        const float3 value = count_lobe(&sum, lobe, probability->transmission);
        if (reflects) {
            sum.specular += value;
        } else {
            sum.transmission = value;
        }
    }
#ifdef FULL_SHADING
    if (!reflects) {
        sum.transmission +=
            count_lobe(&sum, lambert_eval(bsdf->diffuse_transmission, wi), probability->diffuse_transmission);
    } else if (bsdf->rough_diffuse.roughness > 0.0f) {
        sum.diffuse *= oren_nayar_factor(bsdf->rough_diffuse, wo, wi);
    }
    sum.diffuse *= bsdf->tint;
    sum.specular *= bsdf->tint;
    sum.transmission *= bsdf->tint;
    if (reflects && probability->sheen > 0.0f)
        sum.specular += count_lobe(&sum, sheen_eval(bsdf->sheen, wo, wi), probability->sheen);
    if (probability->coat > 0.0f) sum.specular += count_lobe(&sum, coat_eval(bsdf->coat, wo, wi), probability->coat);
    if (probability->hair > 0.0f) {
        const float3 value = count_lobe(&sum, hair_eval(bsdf->hair, wo, wi), probability->hair);
        sum.specular += reflects ? value : 0.0f;
        sum.transmission += reflects ? 0.0f : value;
    }
#endif
    return sum;
}

/// The smooth transmission alone, with its whole weight. Fails where there is none.
INLINE BsdfSample bsdf_pass_through(const Bsdf* bsdf) {
    const Glass glass = bsdf->transmission;
    if (!(bsdf->probability.transmission > 0.0f) || glass.alpha > 0.0f) return lobe_sample(0.0f, 0u, 0.0f);
    BsdfSample sample = lobe_sample(-bsdf->wo, BSDF_TRANSMITTED | BSDF_DELTA, glass.transmitted);
    if (bsdf->solid) {
        const GlassSplit split = glass_split(glass, bsdf->wo.z);
        sample = lobe_sample(-(float3)(bsdf->wo.xy, split.refracted_cosine), sample.flags, split.transmitted);
        sample.eta = glass.eta;
    }
    sample.wi = unit(to_world(bsdf->basis, sample.wi));
    sample.weight = tinted(bsdf, sample.weight);
    return sample;
}

/// A walk through the lobes, each of which owns a stretch of [0, 1).
typedef struct {
    /// How far the random number lies beyond the lobes that were passed.
    float rest;
    /// Of the last lobe that was asked.
    float probability;
} LobeChoice;

INLINE bool chooses(LobeChoice* choice, float probability) {
    choice->probability = probability;
    if (choice->rest < probability) return true;
    choice->rest -= probability;
    return false;
}

/// Chooses a lobe by u.z, in proportion to its albedo, and a direction by u.xy. Unless the sample has BSDF_DELTA, its
/// weight is bsdf_eval's value over bsdf_eval's pdf.
INLINE BsdfSample bsdf_sample(const Bsdf* bsdf, float3 u) {
    const LobeProbabilities* probability = &bsdf->probability;
    const CylinderPoint point = cylinder_point(u.xy);
    LobeChoice choice = {u.z, 1.0f};
    BsdfSample sample;
    bool is_coat = false;

    if (chooses(&choice, probability->diffuse)) {
        sample = lambert_sample(BSDF_REFLECTED, point);
    } else if (chooses(&choice, probability->specular)) {
        sample = specular_sample(bsdf->specular, bsdf->wo, point);
    } else if (chooses(&choice, probability->transmission)) {
        const Glass glass = bsdf->transmission;
        const float reused = fmin(approx_divide(choice.rest, choice.probability), ONE_BELOW);
        sample = bsdf->solid ? glass_sample(glass, bsdf->wo, point, reused)
                             : sheet_sample(glass.transmitted, glass.alpha, bsdf->wo, point);
#ifdef FULL_SHADING
    } else if (chooses(&choice, probability->diffuse_transmission)) {
        sample = lambert_sample(BSDF_TRANSMITTED, point);
    } else if (chooses(&choice, probability->subsurface)) {
        sample = lambert_sample(BSDF_TRANSMITTED | BSDF_DELTA | BSDF_SUBSURFACE, point);
        sample.weight = bsdf->subsurface;
    } else if (chooses(&choice, probability->sheen)) {
        sample = sheen_sample(point);
    } else if (chooses(&choice, probability->coat)) {
        sample = coat_sample(bsdf->coat, bsdf->wo, point);
        is_coat = true;
    } else if (chooses(&choice, probability->hair)) {
        sample = hair_sample(bsdf->hair, bsdf->wo, point, approx_divide(choice.rest, choice.probability));
#endif
    } else {
        // The material is black, or rounding left a gap after the last lobe.
        return lobe_sample(0.0f, 0u, 0.0f);
    }
    // Normalised, or the error in a direction's length would grow with every refraction.
    sample.wi = unit(to_world(bsdf->basis, sample.wi));
    if (!is_coat) sample.weight = tinted(bsdf, sample.weight);
    sample.weight *= approx_recip(choice.probability);
    return sample;
}
