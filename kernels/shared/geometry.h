// The geometry arena, with both levels of the BVH and the triangles; and the objects arena, with instances and
// surfaces.
#pragma once

#include "shared/ray_kind.h"
#include "shared/types.h"

/// Places in the geometry arena count blocks of this many bytes. A node is one block, and so is a pair of triangles.
#define GEOMETRY_BLOCK 64
/// A device holds that arena in up to this many buffers, since OpenCL promises only a quarter of its memory in one.
#define GEOMETRY_BUFFERS 4
/// Each also holds this many bytes of the next, so that a record that begins in a buffer ends there.
#define GEOMETRY_OVERLAP 128

// A reference is an inner node's block, or one of these.
#define BVH_LEAF 0x80000000u     /* plus the block of its first TrianglePair */
#define BVH_INSTANCE 0xf8000000u /* plus an index into the instances */
#define BVH_NOTHING 0xffffffffu

#define BVH_WIDTH 4
/// The number of a node's first grid line. A byte becomes this float's bits 8 to 15 faster than it is converted.
#define BVH_GRID_START 32768

// The most entries that traversal pushes in each level.
#define BVH_TOP_STACK 60
#define BVH_MESH_STACK 64

/// The instance that holds, in world space, every mesh that is used once.
#define WORLD_INSTANCE 0u

// TrianglePair's flags.
#define PAIR_LAST 1u     /* it ends its leaf */
#define PAIR_FILTERED 2u /* it may be transparent, have no surface, or be hidden from some rays */
#define PAIR_PASSABLE 4u /* paths may go on beyond it, as through glass */
#define PAIR_SPECIAL 8u  /* it moves, or is no triangle; see shared/special_leaves.h */
#define PAIR_TURNS 4     /* from this bit, two for each triangle: which of its three corners is its first vertex */
#define PAIR_FLAGS 0xffu

// Surface's flags. The first five say what each of its triangles has, in the order in which it is stored, and have a
// bit for each word of a vertex. Directions are octahedral, in two signed 16-bit halves.
#define SURFACE_NORMALS 0x01u
#define SURFACE_TANGENTS 0x02u /* the lowest bit is set where w is negative */
#define SURFACE_UV0 0x0cu
#define SURFACE_UV1 0x30u
#define SURFACE_COLORS 0xc0u /* RGBA, in four unsigned 16-bit parts */
#define SURFACE_ATTRIBUTES 0xffu
#define SURFACE_BACKED 0x100u /* other faces lie back to back with it, so its own back is never seen */
#define SURFACE_CURVES 0x200u /* these two have no triangles, and store their attributes once for each position */
#define SURFACE_POINTS 0x400u
#define SURFACE_ROUND 0x600u
#define SURFACE_HIDDEN_FROM 16 /* from this bit: the kinds of ray that do not see it */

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

/// A node's boxes along one axis. Each child has a byte in `lows` and in `highs`, which stands for the plane
/// origin + (BVH_GRID_START + byte) * cell.
typedef struct {
    float origin, cell;
    uint lows, highs;
} BvhAxis;

/// It has at least two children, and the slots after them hold BVH_NOTHING.
typedef struct {
    BvhAxis axes[3];
    uint children[BVH_WIDTH];
} BvhNode;

/// Two triangles that share an edge, with the corners 0, 1, 2 and 2, 3, 0. Spatial splits put a pair in several leaves.
typedef struct {
    float x[4], y[4], z[4];
    /// Their numbers among all triangles. The second may be NO_INDEX.
    uint triangles[2];
    /// Its surface, counted from the instance's first.
    uint part;
    /// They are the lowest bits of a float: how far behind it to look for faces that are flush with it.
    uint flags;
} TrianglePair;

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
    uint attributes;    ///< the block at which those of its triangles begin
    uint first_emitter; ///< its first triangle among the emissive ones, or NO_INDEX
    uint object;        ///< into CompiledScene::objects
    uint to_object;     ///< the offset of three rows that lead from world space to its object's, and of an ObjectInfo
    float rounding;     ///< of its vertices in the file, where they lie much further out than in world space
} Surface;

typedef struct {
    uint root;
    uint instances, surfaces;
    /// Of the geometry arena. Each device sets its own.
    uint blocks_per_buffer;
    /// What kernels call world space counts from this point of the scene's. It is 0 unless the scene lies far out.
    float4 origin;
    /// How much further than usual traversal looks for flush faces: behind an opaque face, and a passable one.
    float sheet_reach, solid_reach;
    /// Of a uint for each solid: the kinds of ray that see none of its surfaces. NO_INDEX unless some solid is hidden.
    uint hidden_solids;
    uint unused;
} GeometryLayout;

SHARED_END
