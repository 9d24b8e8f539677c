// Every input of the material that may vary over a surface: X(name, kind, default x, y, z).
// Where glTF has one, its name and meaning are glTF's. A `scalar` has one component; a `color` and a `vector` have
// three.
#pragma once

#define BASE_INPUTS(X)                                                                                                 \
    X(base_color, color, 0.5f, 0.5f, 0.5f)                                                                             \
    X(specular_color, color, 1, 1, 1)                                                                                  \
    X(emission, color, 0, 0, 0) /* radiance */                                                                         \
    X(normal, vector, 0, 0, 1)  /* in tangent space; need not have unit length */                                      \
    X(metallic, scalar, 0, 0, 0)                                                                                       \
    X(roughness, scalar, 1, 1, 1)                                                                                      \
    X(specular, scalar, 1, 1, 1)                                                                                       \
    X(ior, scalar, 1.5f, 1.5f, 1.5f) /* 0 makes specular_color the reflectance at normal incidence */                  \
    X(transmission, scalar, 0, 0, 0)                                                                                   \
    X(opacity, scalar, 1, 1, 1)

// Only the full variant of the shading kernel reads these.
#define LAYER_INPUTS(X)                                                                                                \
    X(clearcoat, scalar, 0, 0, 0)                                                                                      \
    X(clearcoat_roughness, scalar, 0, 0, 0)                                                                            \
    X(clearcoat_normal, vector, 0, 0, 1)                                                                               \
    X(sheen_color, color, 0, 0, 0)                                                                                     \
    X(anisotropy_direction, vector, 1, 0, 0) /* in tangent space */                                                    \
    X(diffuse_transmission_color, color, 1, 1, 1)                                                                      \
    X(clearcoat_tint, color, 1, 1, 1) /* what the coat transmits at normal incidence */                                \
    X(sheen_roughness, scalar, 0, 0, 0)                                                                                \
    X(anisotropy, scalar, 0, 0, 0)                                                                                     \
    X(anisotropy_rotation, scalar, 0, 0, 0) /* radians, counter-clockwise from the direction */                        \
    X(iridescence, scalar, 0, 0, 0)                                                                                    \
    X(iridescence_ior, scalar, 1.3f, 1.3f, 1.3f)                                                                       \
    X(iridescence_thickness, scalar, 400, 400, 400) /* nanometres */                                                   \
    X(diffuse_transmission, scalar, 0, 0, 0)                                                                           \
    X(subsurface, scalar, 0, 0, 0) /* the share of the diffuse light that walks beneath the surface */                 \
    X(dispersion, scalar, 0, 0, 0) /* 20 / the Abbe number */                                                          \
    X(diffuse_roughness, scalar, 0, 0, 0)                                                                              \
    X(clearcoat_ior, scalar, 1.5f, 1.5f, 1.5f)                                                                         \
    X(weight, scalar, 1, 1, 1) /* multiplies all that the surface scatters, and may exceed 1 */

// Those of Blender's Principled Hair, which only the full variant reads too. The colour, the melanin and the absorption
// each absorb, and add up.
#define HAIR_INPUTS(X)                                                                                                 \
    X(hair_color, color, 1, 1, 1)      /* of a mass of strands */                                                      \
    X(hair_absorption, color, 0, 0, 0) /* for each radius of the strand */                                             \
    X(hair, scalar, 0, 0, 0)           /* the share of the light that scatters as in a hair, and not in the layers */  \
    X(hair_melanin, scalar, 0, 0, 0)                                                                                   \
    X(hair_redness, scalar, 1, 1, 1) /* pheomelanin's share of the melanin */                                          \
    X(hair_roughness, scalar, 0.3f, 0.3f, 0.3f)                                                                        \
    X(hair_radial_roughness, scalar, 0.3f, 0.3f, 0.3f)                                                                 \
    X(hair_coat, scalar, 0, 0, 0) /* how much smoother the first reflection is */                                      \
    X(hair_ior, scalar, 1.55f, 1.55f, 1.55f)                                                                           \
    X(hair_offset, scalar, 0.034906585f, 0.034906585f, 0.034906585f) /* the tilt of the scales, in radians */

#define MATERIAL_INPUTS(X) BASE_INPUTS(X) LAYER_INPUTS(X) HAIR_INPUTS(X)
