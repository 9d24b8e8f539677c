// Turns a material's inputs into weighted lobes for one wo. From the top down, each layer takes its directional albedo
// out of the light that reaches it, so white layers add up to one. docs/reference/materials.md draws the stack.
#pragma once

#include "bsdf/coat.cl"
#include "bsdf/glass.cl"
#include "bsdf/hair.cl"
#include "bsdf/iridescence.cl"
#include "bsdf/oren_nayar.cl"
#include "bsdf/sheen.cl"
#include "bsdf/specular.cl"
#include "material/values.cl"

typedef struct {
    /// In world space, orthonormal. z is the shading normal, with dot(wo, z) > 0; x and y are the mesh's tangent and
    /// bitangent, of either handedness.
    Basis basis;
    /// In world space, on wo's side too. Read only under FULL_SHADING.
    float3 coat_normal;
    /// In world space, away from the surface.
    float3 wo;
    /// Whether transmission refracts. If not, the surface is a thin sheet.
    bool solid;
    /// A solid, hit from within.
    bool inside;
    /// The index of refraction of what surrounds the solid.
    float outer_ior;
#ifdef LAMP_SHAPES
    /// As in Bsdf.
    uint mapped_normal, smooth_normal;
#endif
#ifdef FULL_SHADING
    /// For hair, in world space: the strand's direction; or zero, for that of the anisotropy.
    float3 strand;
    /// As for make_hair.
    float strand_offset;
#endif
} BsdfContext;

#define BASE_LOBES(X) X(diffuse) X(specular) X(transmission)
#ifdef FULL_SHADING
#define LOBES(X) BASE_LOBES(X) X(diffuse_transmission) X(subsurface) X(sheen) X(coat) X(hair)
#else
#define LOBES(X) BASE_LOBES(X)
#endif

typedef struct {
#define DECLARE_PROBABILITY(lobe) float lobe;
    LOBES(DECLARE_PROBABILITY)
#undef DECLARE_PROBABILITY
} LobeProbabilities;

/// A lobe whose probability is zero is absent.
typedef struct {
    Basis basis;
    /// In `basis`.
    float3 wo;
    LobeProbabilities probability;
    float3 albedo;
    float3 diffuse;
    Specular specular;
    /// A thin sheet reads only `transmitted` and `alpha`, and has an `eta` of 1.
    Glass transmission;
    bool solid;
    /// Whether refraction leaves radiance as it is.
    bool keeps_radiance;
#ifdef LAMP_SHAPES
    /// For integrator/bump_shadows.cl, as encoded directions. They are equal where it does not apply.
    uint mapped_normal, smooth_normal;
#endif
#ifdef FULL_SHADING
    /// Multiplies all lobes but the coat, the sheen and the hair.
    float3 tint;
    OrenNayar rough_diffuse;
    float3 diffuse_transmission;
    float subsurface;
    Sheen sheen;
    Coat coat;
    Hair hair;
#endif
} Bsdf;

/// What the coat's tint leaves of the light.
INLINE float3 tinted(const Bsdf* bsdf, float3 light) {
#ifdef FULL_SHADING
    return light * bsdf->tint;
#else
    return light;
#endif
}

/// Counts a lobe's albedo into the material's, and returns the lobe's probability before normalisation. A lobe too
/// faint to be seen is dropped, so that nothing divides by next to nothing.
INLINE float count_albedo(Bsdf* bsdf, float3 albedo) {
    bsdf->albedo += albedo;
    const float mean = mean3(albedo);
    return mean > 1e-12f ? mean : 0.0f;
}

INLINE float surrounding_ior(const BsdfContext* context) { return context->solid ? context->outer_ior : 1.0f; }

/// Far over near. glTF's index of 0 stands for infinity.
INLINE float relative_ior(const MaterialValues* values, const BsdfContext* context) {
    const float outer = surrounding_ior(context);
    // An approximate division need not give exactly 1.
    if (values->ior == outer) return 1.0f;
    const float ratio = values->ior > 0.0f ? approx_divide(values->ior, outer) : GLASS_MAX_ETA;
    const float entering = clamp(ratio, 1.0f / GLASS_MAX_ETA, GLASS_MAX_ETA);
    return context->inside ? approx_recip(entering) : entering;
}

/// The light that is still to be shared out.
typedef struct {
    /// For the diffuse lobes and, beside them, for transmission.
    float opaque, transparent;
    /// How much of a solid's own reflection a thin film has replaced.
    float filmed;
} Remainder;

#ifdef FULL_SHADING

/// Returns the light that is left for the layers.
INLINE float add_hair(Bsdf* bsdf, const MaterialValues* values, const BsdfContext* context, float light) {
    const float amount = saturate(values->hair);
    if (amount == 0.0f) return light;
    const Basis basis = bsdf->basis;
    const float3 along = unit_or(to_local(basis, context->strand), (float3)(1.0f, 0.0f, 0.0f));
    const float handedness = dot(cross(basis.x, basis.y), basis.z) < 0.0f ? -1.0f : 1.0f;
    bsdf->hair = make_hair(values, along, handedness * context->strand_offset, bsdf->wo, light * amount);
    bsdf->albedo += bsdf->hair.light * hair_albedo(values);
    bsdf->probability.hair = bsdf->hair.light * mean3(hair_total_attenuation(bsdf->hair));
    return light * (1.0f - amount);
}

/// Returns the light that passes.
INLINE float add_coat(Bsdf* bsdf, const MaterialValues* values, const BsdfContext* context, float light,
                      __global const float* tables) {
    const float amount = saturate(values->clearcoat);
    if (amount == 0.0f) return light;
    Coat* coat = &bsdf->coat;
    coat->normal = to_local(bsdf->basis, context->coat_normal);
    coat->alpha = ggx_alpha_or_delta(sqr(saturate(values->clearcoat_roughness)));
    const float cosine = view_in(basis_around(coat->normal), bsdf->wo).z;
    const float ior = clamp(values->clearcoat_ior, 1.0f, 100.0f);
    const float2 energy = specular_energy(tables, cosine, coat->alpha);
    const Reflectance reflectance = reflectance_scaled(specular_compensated(coat_reflectance(ior), energy), amount);
    coat->f0 = light * reflectance.f0.x;
    coat->f90 = light * reflectance.f90.x;
    const float albedo = specular_albedo(reflectance, energy).x;
    bsdf->probability.coat = count_albedo(bsdf, light * albedo);
    if (min3(values->clearcoat_tint) < 1.0f) {
        // Of the light that is not reflected, this share has crossed the coat, and the rest fell beside it.
        const float crossed = saturate(approx_divide(amount - albedo, fmax(1.0f - albedo, 1e-6f)));
        bsdf->tint = (1.0f - crossed) + crossed * coat_transmittance(saturate3(values->clearcoat_tint), ior, cosine);
    }
    return light * saturate(1.0f - albedo);
}

/// Returns the light that passes.
INLINE float add_sheen(Bsdf* bsdf, const MaterialValues* values, float light, __global const float* tables) {
    const float3 color = saturate3(values->sheen_color);
    if (max3(color) == 0.0f) return light;
    const float roughness = clamp(values->sheen_roughness, SHEEN_MIN_ROUGHNESS, 1.0f);
    // At grazing angles the model returns more light than it gets, and is scaled down.
    const float energy = table_sheen(tables, bsdf->wo.z, roughness);
    bsdf->sheen.color = color * approx_divide(light, fmax(energy, 1.0f));
    bsdf->sheen.exponent = approx_recip(sqr(roughness));
    bsdf->probability.sheen = count_albedo(bsdf, bsdf->sheen.color * energy);
    return light * (1.0f - max3(color) * fmin(energy, 1.0f));
}

/// Turns the frame so that x runs along the direction in which the highlight stretches, or the hair lies.
INLINE Basis anisotropic_basis(Basis basis, const MaterialValues* values) {
    if (values->anisotropy <= 0.0f && values->hair <= 0.0f) return basis;
    const float2 given = unit_or((float3)(values->anisotropy_direction.xy, 0.0f), (float3)(1.0f, 0.0f, 0.0f)).xy;
    const float turns = values->anisotropy_rotation * (0.5f * INV_PI);
    const float2 turn = circle_point(turns - floor(turns));
    // The hardware's sine leaves an error in the length that a narrow lobe would notice.
    const float3 along = unit((float3)(given * turn.x + (float2)(-given.y, given.x) * turn.y, 0.0f));
    const Basis turned = {to_world(basis, along), to_world(basis, (float3)(-along.y, along.x, 0.0f)), basis.z};
    return turned;
}

/// The film is evaluated once, at the mean angle of the microfacets that reflect wo, so that its albedo is known.
INLINE ThinFilm film_for(const MaterialValues* values, float2 energy) {
    const float schlick = clamp(approx_divide(energy.y, energy.x), 1e-20f, 1.0f);
    return thin_film(clamp(values->iridescence_ior, 1.0f, 100.0f), clamp(values->iridescence_thickness, 0.0f, 1e5f),
                     1.0f - approx_exp2(0.2f * approx_log2(schlick)));
}

INLINE Reflectance under_film(Reflectance bare, float3 filmed, float amount) {
    return reflectance_between(mix(bare.f0, filmed, amount), mix(bare.f90, filmed, amount));
}

#endif

/// The reflection of the metal and of the dielectric. A solid's transparent share has its own, in add_transmission.
INLINE Remainder add_specular(Bsdf* bsdf, const MaterialValues* values, const BsdfContext* context, float light,
                              __global const float* tables) {
    const float metal_light = light * saturate(values->metallic);
    const float transparent = (light - metal_light) * saturate(values->transmission);
    Remainder rest = {fmax(light - metal_light - transparent, 0.0f), transparent, 0.0f};
    const float strength = saturate(values->specular);
    if (metal_light == 0.0f && strength == 0.0f) return rest;

    const float alpha = sqr(saturate(values->roughness));
    bsdf->specular.alpha = ggx_alpha_or_delta(alpha);
    float2 energy = specular_energy(tables, bsdf->wo.z, bsdf->specular.alpha.x);
    const float f0 = fresnel_f0(clamp(values->ior, 0.0f, 1e6f), surrounding_ior(context));
    Reflectance dielectric = reflectance_between(saturate3(f0 * values->specular_color), 1.0f);
    Reflectance metal = reflectance_between(saturate3(values->base_color), 1.0f);
    Reflectance on_transparent = reflectance_between(0.0f, 0.0f);

#ifdef FULL_SHADING
    const float stretched = mix(alpha, 1.0f, sqr(saturate(values->anisotropy)));
    if (stretched > alpha && stretched >= GGX_MIN_ALPHA) {
        bsdf->specular.alpha = (float2)(stretched, fmax(alpha, GGX_MIN_ALPHA));
        energy = table_anisotropic(tables, bsdf->wo, bsdf->specular.alpha);
    }
    if (values->iridescence > 0.0f && values->iridescence_thickness > 0.0f && !context->inside) {
        rest.filmed = fmin(values->iridescence, 1.0f);
        const ThinFilm film = film_for(values, energy);
        const float3 filmed = thin_film_reflectance(film, dielectric.f0);
        dielectric = under_film(dielectric, filmed, rest.filmed);
        metal = under_film(metal, thin_film_reflectance(film, metal.f0), rest.filmed);
        on_transparent = reflectance_scaled(specular_compensated(reflectance_between(filmed, filmed), energy),
                                            strength * rest.filmed);
    }
#endif

    dielectric = reflectance_scaled(specular_compensated(dielectric, energy), strength);
    if (!context->solid) on_transparent = dielectric;
    bsdf->specular.reflectance = reflectance_sum(
        reflectance_scaled(specular_compensated(metal, energy), metal_light),
        reflectance_sum(reflectance_scaled(dielectric, rest.opaque), reflectance_scaled(on_transparent, transparent)));
    bsdf->probability.specular = count_albedo(bsdf, tinted(bsdf, specular_albedo(bsdf->specular.reflectance, energy)));
    rest.opaque *= saturate(1.0f - max3(specular_albedo(dielectric, energy)));
    rest.transparent *= saturate(1.0f - max3(specular_albedo(on_transparent, energy)));
    return rest;
}

INLINE void add_transmission(Bsdf* bsdf, const MaterialValues* values, const BsdfContext* context, Remainder rest,
                             __global const float* tables) {
    if (rest.transparent == 0.0f) return;
    Glass* glass = &bsdf->transmission;
    const float alpha = sqr(saturate(values->roughness));
    glass->reflected = rest.transparent;
    glass->transmitted = rest.transparent * saturate3(values->base_color);
    float3 albedo = glass->transmitted;
    float energy;
    if (context->solid) {
        // Between equal indices no microfacet bends the light.
        glass->alpha = fabs(glass->eta - 1.0f) < 1e-3f ? 0.0f : ggx_alpha_or_delta(alpha);
        glass->specular = saturate3(values->specular_color) * (saturate(values->specular) * (1.0f - rest.filmed));
        const GlassSplit split = glass_split(*glass, bsdf->wo.z);
        albedo = split.reflected + split.transmitted;
        energy = glass_energy(tables, *glass, bsdf->wo.z);
    } else {
        // The blur fades as the index falls from 1.5 to 1.
        const float blur = values->ior > 0.0f ? saturate(2.0f * values->ior - 2.0f) : 1.0f;
        glass->alpha = ggx_alpha_or_delta(alpha * blur);
        energy = specular_energy(tables, bsdf->wo.z, glass->alpha).x;
    }
    glass->reflected *= approx_recip(energy);
    glass->transmitted *= approx_recip(energy);
    bsdf->probability.transmission = count_albedo(bsdf, tinted(bsdf, albedo));
}

INLINE void add_diffuse(Bsdf* bsdf, const MaterialValues* values, const BsdfContext* context, float light) {
    const float3 color = saturate3(values->base_color);
#ifdef FULL_SHADING
    // The lobe is white, but the walk that follows it returns the base colour.
    bsdf->subsurface = context->inside ? 0.0f : light * saturate(values->subsurface);
    bsdf->probability.subsurface = count_albedo(bsdf, tinted(bsdf, color * bsdf->subsurface));
    light -= bsdf->subsurface;

    const float transmitted = light * saturate(values->diffuse_transmission);
    bsdf->diffuse_transmission = saturate3(values->diffuse_transmission_color) * transmitted;
    bsdf->probability.diffuse_transmission = count_albedo(bsdf, tinted(bsdf, bsdf->diffuse_transmission));
    light -= transmitted;
#endif
    bsdf->diffuse = color * fmax(light, 0.0f);
    float3 albedo = bsdf->diffuse;
#ifdef FULL_SHADING
    if (values->diffuse_roughness > 0.0f) {
        bsdf->rough_diffuse = make_oren_nayar(color, fmin(values->diffuse_roughness, 1.0f), bsdf->wo);
        albedo *= oren_nayar_albedo(bsdf->rough_diffuse, bsdf->wo);
    }
#endif
    bsdf->probability.diffuse = count_albedo(bsdf, tinted(bsdf, albedo));
}

INLINE void normalise_probabilities(LobeProbabilities* probability) {
#define ADD_PROBABILITY(lobe) +probability->lobe
    const float scale = approx_recip(fmax(LOBES(ADD_PROBABILITY), 1e-30f));
#undef ADD_PROBABILITY
#define SCALE_PROBABILITY(lobe) probability->lobe *= scale;
    LOBES(SCALE_PROBABILITY)
#undef SCALE_PROBABILITY
}

/// Clamps the values into their ranges. `tables` holds the host's bsdf_tables(), aligned to 8 bytes.
INLINE Bsdf bsdf_prepare(const MaterialValues* values, const BsdfContext* context, __global const float* tables) {
    Bsdf bsdf = {context->basis};
#ifdef FULL_SHADING
    bsdf.basis = anisotropic_basis(bsdf.basis, values);
#endif
    bsdf.wo = view_in(bsdf.basis, context->wo);
    bsdf.solid = context->solid;
#ifdef LAMP_SHAPES
    bsdf.mapped_normal = context->mapped_normal;
    bsdf.smooth_normal = context->smooth_normal;
#endif
    bsdf.transmission.eta = context->solid ? relative_ior(values, context) : 1.0f;

    float light = 1.0f;
#ifdef FULL_SHADING
    light = clamp(values->weight, 0.0f, 1000.0f);
    bsdf.tint = 1.0f;
    light = add_hair(&bsdf, values, context, light);
    if (!context->inside) light = add_sheen(&bsdf, values, add_coat(&bsdf, values, context, light, tables), tables);
#endif
    const Remainder rest = add_specular(&bsdf, values, context, light, tables);
    add_transmission(&bsdf, values, context, rest, tables);
    add_diffuse(&bsdf, values, context, rest.opaque);
    normalise_probabilities(&bsdf.probability);
    return bsdf;
}
