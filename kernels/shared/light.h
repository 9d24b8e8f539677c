// The lights of a compiled scene. Offsets are into the sky's arena or the lights' arena.
//
// A light is stored as it is at the frame's own time. Its track (shared/motion.h) leads from there to other times.
#pragma once

#include "shared/types.h"

SHARED_BEGIN

/// A piecewise constant distribution over `count` cells, or a row of such distributions laid end to end.
typedef struct {
    uint count;
    /// count + 1 floats from 0 to 1.
    uint cdf;
    /// `guide_size` words, a power of two. Word i holds the first and, in its high half, the last cell that a number
    /// between i / guide_size and (i + 1) / guide_size can fall in.
    uint guide, guide_size;
} CellTable;

typedef struct {
    /// xyz multiplies the map. w is the sky's rotation in turns, from 0 to 1.
    float4 color;
    /// Both 0 for a uniform sky.
    uint width, height;
    /// Two words for each texel. Each channel is a positive float cut to 21 bits: red and green lead the words, and
    /// blue fills their low 11 bits.
    uint texels;
    /// A typical irradiance from the part of the sky that is sampled; 0 if none is.
    float irradiance;
    /// Chooses a row of cells, and then a cell in that row.
    CellTable rows, columns;
} SkyLayout;

/// In the first SunLight::hidden_from, beyond the kinds of ray: the sky's graph shows it to the rays that run that.
#define SUN_IN_SKY_GRAPH 0x80000000u

typedef struct {
    /// xyz points towards the sun. w is 1 - cos of its angular radius, or 0 for a sun without a size.
    float4 direction;
    /// xyz is radiance, or irradiance for a sun without a size. w is its weight among the suns.
    float4 emission;
    float sin_radius;
    uint group;
    /// The RAY_ kinds that do not see it. With RAY_SHADOW, it casts no shadows.
    uint hidden_from;
    uint track;
} SunLight;

/// In TriangleLight::leaf.
#define TRIANGLE_LIGHT_DOUBLE_SIDED 0x80000000u

typedef struct {
    float x0, y0, z0;
    /// Its place among the tree's leaves, with TRIANGLE_LIGHT_DOUBLE_SIDED; NO_INDEX if it is not in the tree.
    uint leaf;
    float x1, y1, z1;
    uint instance;
    float x2, y2, z2;
    uint triangle;
} TriangleLight;

#define LAMP_POINT 0u
#define LAMP_SPHERE 1u
#define LAMP_RECTANGLE 2u
#define LAMP_DISC 3u

/// A spot is a point or a sphere whose emission is scaled by saturate(cosine * axis.w + emission.w) squared.
typedef struct {
    /// w is a sphere's radius.
    float4 position;
    /// Where it shines.
    float4 axis;
    /// A point's intensity; the radiance of the others.
    float4 emission;
    uint shape, group;
    /// The RAY_ kinds that do not see it. With RAY_SHADOW, it casts no shadows.
    uint hidden_from;
    /// Its place among the tree's leaves.
    uint leaf;
    /// From the centre of a rectangle or disc to its edge. For a lamp with a profile, its own unit X and Y axes.
    /// The first's w is 1 for a sphere with soft falloff.
    float4 half_x, half_y;
    uint track;
    /// A LampProfile and a LampImage (shared/lamp_tables.h), or NO_INDEX. Each multiplies the emission.
    uint profile, image;
    /// Of a rectangle or disc: the tangent of half of its spread, or 0 where it shines into a whole hemisphere.
    float spread_tangent;
} Lamp;

// What a subtree holds. Without one of the first two, which mark leaves, its link is to a node.
#define CLUSTER_TRIANGLE 1u
#define CLUSTER_LAMP 2u
/// Its cone of normals stands for the opposite cone too.
#define CLUSTER_DOUBLE_SIDED 4u
/// Only spots and panels with a spread, whose light stays inside the cone.
#define CLUSTER_BEAM 8u
/// Some lamp that a ray can meet.
#define CLUSTER_SHAPES 16u

/// What a receiver needs to know of a subtree to estimate its light.
typedef struct {
    /// Of its box. w is the sum of its emitters' greatest intensities.
    float4 centre;
    /// w is the greatest height of the centre over the plane of an emitter.
    float4 half_size;
    /// The axis of a cone around its emitters' normals. w is the cosine of the cone's half angle.
    float4 cone;
} LightCluster;

typedef struct {
    LightCluster left, right;
    uint left_link, right_link;
    /// The left's CLUSTER_ flags, and the right's in the high half.
    uint flags;
    /// The first leaf on the right.
    uint middle;
} LightNode;

/// No leaf is deeper, so a walk's stack needs no more room.
#define LIGHT_TREE_MAX_DEPTH 40

typedef struct {
    /// The root comes first.
    uint nodes, node_count;
    uint triangles, lamps;
    uint suns, sun_count;
    uint sky_group;
    /// A track for each triangle, or NO_INDEX where all stand still.
    uint triangle_tracks;
} LightLayout;

SHARED_END
