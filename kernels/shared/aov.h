// Every AOV: X(identifier, name, channels, view). A channel that starts with a dot has the name before it, and the
// views are those of engine/image/view.h. Each list is produced in its own way.
#pragma once

#include "shared/types.h"

// From the ray through the pixel's centre, by the function aov_IDENTIFIER in aov/centre.cl.
#define CENTRE_AOVS(X)                                                                                                 \
    X(depth, "depth", "Z", depth)                                                                                      \
    X(distance, "distance", ".Y", depth)                                                                               \
    X(object_id, "object-id", ".id", id)                                                                               \
    X(mesh_id, "mesh-id", ".id", id)                                                                                   \
    X(material_id, "material-id", ".id", id)                                                                           \
    X(group_id, "group-id", ".id", id)                                                                                 \
    X(motion, "motion", "forward.u forward.v backward.u backward.v", range)

// The mean over the first camera samples of the function aov_IDENTIFIER in aov/surface.cl.
#define SURFACE_AOVS(X)                                                                                                \
    X(normal, "normal", ".X .Y .Z", direction)                                                                         \
    X(view_normal, "view-normal", ".X .Y .Z", direction)                                                               \
    X(geometric_normal, "geometric-normal", ".X .Y .Z", direction)                                                     \
    X(tangent, "tangent", ".X .Y .Z", direction)                                                                       \
    X(bitangent, "bitangent", ".X .Y .Z", direction)                                                                   \
    X(position, "position", ".X .Y .Z", range)                                                                         \
    X(albedo, "albedo", ".R .G .B", reflectance)                                                                       \
    X(uv, "uv", ".U .V", repeating)                                                                                    \
    X(roughness, "roughness", ".Y", share)                                                                             \
    X(opacity, "opacity", ".Y", share)                                                                                 \
    X(wireframe, "wireframe", ".Y", share)                                                                             \
    X(diffuse_color, "diffuse-color", ".R .G .B", reflectance)                                                         \
    X(specular_color, "specular-color", ".R .G .B", reflectance)                                                       \
    X(transmission_color, "transmission-color", ".R .G .B", reflectance)

// From more camera samples, each by a kernel of its own.
#define MANY_RAY_AOVS(X)                                                                                               \
    X(ao, "ao", ".Y", share)                                                                                           \
    X(cryptomatte, "cryptomatte", "", mattes)

// From paths of its own, by aov/guides.cl. engine/film/denoise_channels.h names the channels.
#define GUIDE_AOVS(X) X(denoise, "denoise", "", share)

// Layers of the film, among which integrator/passes.cl shares out each path's light.
#define LIGHT_AOVS(X)                                                                                                  \
    X(emission, "emission", ".R .G .B", light)                                                                         \
    X(background, "background", ".R .G .B", light)                                                                     \
    X(direct, "direct", ".R .G .B", light)                                                                             \
    X(indirect, "indirect", ".R .G .B", light)                                                                         \
    X(diffuse, "diffuse", ".R .G .B", light)                                                                           \
    X(specular, "specular", ".R .G .B", light)                                                                         \
    X(transmission, "transmission", ".R .G .B", light)                                                                 \
    X(diffuse_direct, "diffuse-direct", ".R .G .B", light)                                                             \
    X(specular_direct, "specular-direct", ".R .G .B", light)                                                           \
    X(transmission_direct, "transmission-direct", ".R .G .B", light)                                                   \
    X(light_groups, "light-groups", "", light)                                                                         \
    X(visibility, "visibility", ".Y", share)

/// Diffuse, specular and transmission, for a path's first light sample and for the rest of it.
#define LOBE_SHARE_WORDS 6u

// Known to the host.
#define HOST_AOVS(X) X(sample_count, "sample-count", ".Y", count)

#define ALL_AOVS(X) CENTRE_AOVS(X) SURFACE_AOVS(X) MANY_RAY_AOVS(X) GUIDE_AOVS(X) LIGHT_AOVS(X) HOST_AOVS(X)

// What camera rays find behind clear glass, when smooth transmission alone takes them to the sky or a shadow catcher.
// These are the film's layers from AovLayout::see_through on.
/// The part of the picture's colour that those rays brought, scaled like the picture.
#define SEE_THROUGH_LIGHT 0u
/// Their throughput, from 0 to 1 and scaled by FILM_ALPHA_SCALE: the share of a background that shows through.
#define SEE_THROUGH_SHARE 1u
/// A tally like that of AovLayout::catcher, for the catchers among their ends. Its coverage is the mean of the share.
#define SEE_THROUGH_CATCHER 2u
#define SEE_THROUGH_LAYERS 3u

SHARED_BEGIN

enum {
#define AOV_ENUMERATOR(identifier, name, channels, view) AOV_##identifier,
    ALL_AOVS(AOV_ENUMERATOR)
#undef AOV_ENUMERATOR
        AOV_COUNT
};

/// Where each AOV lies: its first layer of the film, or its first plane; NO_INDEX where it was not asked for.
typedef struct {
    uint first[AOV_COUNT];
    /// How many layers or planes it has.
    uint count[AOV_COUNT];
    uint layers;
    /// The layer that tallies the light on shadow catchers, or NO_INDEX.
    uint catcher;
    /// The first of the SEE_THROUGH_LAYERS, or NO_INDEX.
    uint see_through;
    /// How many float4s a path keeps for the passes: its layers, and then its lobe shares from this index on, which is
    /// NO_INDEX where no pass needs them.
    uint path_words, lobe_shares;
} AovLayout;

SHARED_END
