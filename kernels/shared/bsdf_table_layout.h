// Where the directional albedos lie in the array of bsdf_tables(). tools/make_bsdf_tables.cpp computes them and
// kernels/bsdf/tables.cl reads them. An entry is a pair of floats, and offsets count entries. Axes are listed from the
// slowest to the fastest; each has its first node at 0 and its last at 1.
//
//   view       (c + sqrt(c (1 + w) / (c + w))) / 2, for the cosine c of wo and the width w of the lobe. Masking changes
//              the albedo where c is below w and Fresnel changes it everywhere, so each gets half of the nodes.
//   roughness  the square root of alpha
//   eta        (1 + s / GLASS_TABLE_ETA_RANGE) / 2, where s is the signed square root of (eta - 1) / (eta + 1)
//   aspect     the square root of alpha.y / alpha.x
//   azimuth    (2 sqrt(a) + b) / 3, for the absolute cosine of wo's azimuth before (a) and after (b) alpha stretches it
#pragma once

// [roughness][view], w = alpha: the albedo of GGX reflection without Fresnel; and 1 + the mean of Schlick's weight over
// that light - the weight at c, a difference that is smoother than the mean itself.
#define GGX_TABLE 0
#define GGX_TABLE_ROUGHNESSES 33
#define GGX_TABLE_VIEWS 33

// [eta][roughness][view], w = alpha: the light that a rough dielectric reflects and refracts in one bounce, if nothing
// but total internal reflection reflects, and with all of Fresnel's reflection. A quarter of its view
// axis is c (1 + d) / (c + d) instead, with d = alpha s^2: where c is below d, a grazing ray is bent across the
// horizon.
#define GLASS_TABLE (GGX_TABLE + GGX_TABLE_ROUGHNESSES * GGX_TABLE_VIEWS)
#define GLASS_TABLE_ETAS 33
#define GLASS_TABLE_ROUGHNESSES 17
#define GLASS_TABLE_VIEWS 33
/// The highest relative index of refraction, and the inverse of the lowest.
#define GLASS_MAX_ETA 4.0f
/// s at GLASS_MAX_ETA.
#define GLASS_TABLE_ETA_RANGE 0.7745967f

// [aspect][azimuth][roughness of alpha.x][view], w = alpha along wo's azimuth: as GGX_TABLE.
#define ANISOTROPIC_TABLE (GLASS_TABLE + GLASS_TABLE_ETAS * GLASS_TABLE_ROUGHNESSES * GLASS_TABLE_VIEWS)
#define ANISOTROPIC_TABLE_ASPECTS 9
#define ANISOTROPIC_TABLE_AZIMUTHS 13
#define ANISOTROPIC_TABLE_ROUGHNESSES 17
#define ANISOTROPIC_TABLE_VIEWS 17

// [roughness][view], w = roughness: the square root of the albedo of white sheen, and zero. The first axis is the
// square root of how far the roughness lies from SHEEN_MIN_ROUGHNESS towards 1.
#define SHEEN_TABLE                                                                                                    \
    (ANISOTROPIC_TABLE +                                                                                               \
     ANISOTROPIC_TABLE_ASPECTS * ANISOTROPIC_TABLE_AZIMUTHS * ANISOTROPIC_TABLE_ROUGHNESSES * ANISOTROPIC_TABLE_VIEWS)
#define SHEEN_TABLE_ROUGHNESSES 33
#define SHEEN_TABLE_VIEWS 33
/// Below this, sheen is a line along the silhouette that samples seldom find.
#define SHEEN_MIN_ROUGHNESS 0.07f

#define BSDF_TABLE_ENTRIES (SHEEN_TABLE + SHEEN_TABLE_ROUGHNESSES * SHEEN_TABLE_VIEWS)

/// The data file holds each number times this, as 16 bits with the low byte first.
#define BSDF_TABLE_UNIT 16384
