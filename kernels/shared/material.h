// The material arena: materials, what feeds their inputs, and the media inside solids.
#pragma once

#include "shared/material_inputs.h"
#include "shared/texture.h"

// MaterialRecord's flags.
#define MATERIAL_EMITS 1u
#define MATERIAL_DOUBLE_SIDED 2u
#define MATERIAL_UNLIT 4u
#define MATERIAL_MASK 8u
#define MATERIAL_BLEND 16u
#define MATERIAL_NEEDS_TANGENT 32u
#define MATERIAL_TANGENT_FROM_UV1 64u
#define MATERIAL_NO_SURFACE 256u /* it only bounds a medium */
#define MATERIAL_SUBSURFACE 512u
#define MATERIAL_HOLDOUT 1024u
#define MATERIAL_CATCHER 2048u
#define MATERIAL_CLEAR 4096u           /* it is mostly transmissive */
#define MATERIAL_TINTS 8192u           /* the first output of its graph is Material::tint */
#define MATERIAL_PASSES_SAMPLES 16384u /* light samples are followed through it, where it is smooth */
#define MATERIAL_SHADOWS_BUMPS 32768u

// InputBinding's sources. 0 to 3 are one channel of the texture.
#define SOURCE_RGB 4u
#define SOURCE_GRAPH 5u

/// Solids are numbered from 1 in 16 bits; 0 is the space outside them all.
#define NO_SOLID 0u
#define MAX_SOLIDS 0xffffu

#define RECORD_scalar float
#define RECORD_color float4
#define RECORD_vector float4
#define RECORD_FIELD(name, kind, x, y, z) RECORD_##kind name;

SHARED_BEGIN

/// An input that varies over the surface.
typedef struct {
    TextureRecord texture;
    float4 factor, offset;
    uint input; ///< its position in MATERIAL_INPUTS
    uint source;
    uint unused[2];
} InputBinding;

typedef struct {
    uint flags;
    uint bindings, binding_count; ///< those that shading reads, which are all but opacity's
    uint solid;
    MATERIAL_INPUTS(RECORD_FIELD)
    float4 subsurface_radius;
    uint opacity_binding, emission_binding; ///< offsets, or NO_INDEX
    float alpha_cutoff;
    uint light_group;
    uint index; ///< into CompiledScene::materials
    /// Offsets, or NO_INDEX. The first has an output for each binding whose source it is, and the others have one.
    uint graph, opacity_graph, emission_graph;
} MaterialRecord;

/// What fills a solid. The record of NO_SOLID holds the fog.
typedef struct {
    float4 extinction;
    float4 scattering;
    float anisotropy, ior;
    int priority;
    uint has_surface;
    float dispersion;
    uint refracts_alone;
    uint unused[2];
} SolidRecord;

typedef struct {
    float4 fog_low, fog_high;
    uint solids;
    uint has_fog;
    uint has_blend;       ///< some material has MATERIAL_BLEND
    uint has_open_media;  ///< some material has MATERIAL_NO_SURFACE
    uint reads_ray_kinds; ///< some graph, object or lamp tells them apart
    uint sky_graph;       ///< an offset, or NO_INDEX
    uint sky_reads_ray;   ///< that graph does, so its table holds only for light samples
    uint sorts_graphs;    ///< hits are sorted by material before their graphs run
} MaterialLayout;

SHARED_END
