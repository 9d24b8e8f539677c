// The geometry arena: both levels of the BVH, triangles, instances and surfaces.
#pragma once

#include "shared/types.h"

// A reference is an inner node's offset in the arena, or one of these kinds in the top two bits.
#define BVH_LEAF 0x80000000u     /* with the offset of its first LeafTriangle */
#define BVH_INSTANCE 0xc0000000u /* with an index into the instances */
#define BVH_PAYLOAD 0x3fffffffu
#define BVH_NOTHING 0xffffffffu

// Traversal's stack holds a path through both levels.
#define BVH_TOP_DEPTH 38
#define BVH_MESH_DEPTH 54

/// The instance that holds, in world space, every mesh that is used once.
#define WORLD_INSTANCE 0u

// LeafTriangle's flags.
#define TRIANGLE_LAST 1u     /* it ends its leaf */
#define TRIANGLE_FILTERED 2u /* its material may be transparent, or have no surface */
#define TRIANGLE_PASSABLE 4u /* paths may go on beyond it, as through glass */

// Surface's flags.
#define SURFACE_NORMALS 1u
#define SURFACE_TANGENTS 2u
#define SURFACE_BACKED 4u /* other faces lie back to back with it, so its own back is never seen */

// When two faces are flush. A ray's clearance is CLEARANCE_SHARE of the coordinates and of the triangle's size. Files
// with six digits move a vertex by MODELLING_SHARE of its coordinates; that counts up to a share of the triangle's
// size.
#define FLUSH_COSINE 0.99f
#define CLEARANCE_SHARE 0x1p-21f
#define MODELLING_SHARE 0x1p-16f
#define MODELLING_SHARE_OF_SIZE 0x1p-12f

/// In the surface index of an emissive triangle: its second and third vertex have changed places, since its instance
/// mirrors it.
#define EMITTER_SWAPPED 0x80000000u

SHARED_BEGIN

/// The boxes of both children. Each axis holds (first low, first high, second low, second high).
typedef struct {
    float4 x, y, z;
    uint4 children;
} BvhNode;

/// What traversal needs of a triangle. Spatial splits put a triangle in several leaves. Each w holds a uint's bits.
typedef struct {
    float4 a; ///< w: its index into the TriangleAttributes
    float4 b; ///< w: flags, in the lowest bits of a float: how far behind it to look for faces that are flush with it
    float4 c; ///< w: its surface, counted from the instance's first
} LeafTriangle;

/// Directions are octahedral, in two signed 16-bit halves. A tangent's lowest bit is set where w is negative.
typedef struct {
    float4 uv_ab;
    float2 uv_c;
    uint normal_a, normal_b, normal_c;
    uint tangent_a, tangent_b, tangent_c;
} TriangleAttributes;

/// What few meshes have. A colour is RGBA in four unsigned 16-bit parts.
typedef struct {
    float4 uv_ab;
    float2 uv_c;
    uint colors[6];
} TriangleExtras;

/// Matrices are three rows of four.
typedef struct {
    float4 to_object[3];
    uint root, first_surface;
    float handedness; ///< -1 where the transform mirrors
    uint track;       ///< of to_world
    float4 to_world[3];
} Instance;

/// One part of one object's mesh.
typedef struct {
    uint material; ///< an offset in the material arena
    uint flags;
    uint first_triangle;
    uint extras;        ///< the offset of its first triangle's TriangleExtras, or NO_INDEX
    uint first_emitter; ///< its first triangle among the emissive ones, or NO_INDEX
    uint object;        ///< into CompiledScene::objects
    uint to_object;     ///< the offset of three rows that lead from world space to its object's
    float rounding;     ///< of its vertices in the file, where they lie much further out than in world space
} Surface;

typedef struct {
    uint root;
    uint attributes, instances, surfaces;
    /// What kernels call world space counts from this point of the scene's. It is 0 unless the scene lies far out.
    float4 origin;
    /// How much further than usual traversal looks for flush faces: behind an opaque face, and a passable one.
    float sheet_reach, solid_reach;
    uint unused[2];
} GeometryLayout;

SHARED_END
