// The parts of a mesh's BVH that only some scenes have: leaves of curves and points, leaves that change their shape
// while the shutter is open, and nodes whose boxes are turned. Such a leaf has PAIR_SPECIAL and PAIR_LAST.
#pragma once

#include "shared/geometry.h"

// Its flags go on in the second byte, which an ordinary pair's reach takes.
#define LEAF_FLAGS 0xffffu
#define LEAF_ROUND (PAIR_SPECIAL | 0x100u) /* with both bits, it is a RoundLeaf */
#define LEAF_STEPS 9                       /* from this bit: the steps between its keys, or 0 where it has none */
#define MOST_LEAF_STEPS 16u
#define ROUND_HAS_START 0x10u /* in place of a turn: its first sphere shows, since a strand begins there */

/// Makes the whole of the sphere at a leaf's end show.
#define NO_NEXT_SINE 2.0f

// In a BvhAxis of an oriented node, these take the place of `cell`. The three lower bytes, less ORIENTED_ZERO, are the
// normal of the axis's planes. The seven bits above them, plus ORIENTED_BIAS, are the exponent field of the cell.
#define ORIENTED_NODE 0x80000000u
#define ORIENTED_ZERO 128
#define ORIENTED_BIAS 60

SHARED_BEGIN

/// A straight piece of a strand: two spheres, and the cone that touches both. A point has the same sphere twice.
typedef struct {
    /// A centre, and a radius in w.
    float4 start, end;
    /// The strand's own at both ends, octahedral.
    uint tangents[2];
    /// Where its ends lie between its position and the next, in two unsigned 16-bit parts.
    uint span;
    /// The next piece hides its end sphere where the normal's part along that piece's axis is at least `next_sine`.
    uint next_axis;
    /// That of its position, among all triangles.
    uint number;
    float next_sine;
    /// As in TrianglePair.
    uint part, flags;
} RoundLeaf;

// A leaf holds its shape at the frame's own time. Its keys follow it, and are evenly spaced over the shutter's opening.

typedef struct {
    float x[4], y[4], z[4];
    /// Of the four corners, octahedral.
    uint normals[4];
} PairKey;

typedef struct {
    float4 start, end;
} RoundKey;

SHARED_END
