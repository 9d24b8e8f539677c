// Volumes, at the end of the lookup arena.
//
// All that varies within a volume lies on one lattice, which is cut into cells of VOLUME_CELL voxels a side. Lattice
// space counts those cells. A field is one number at every voxel: a VolumeCell for each cell, with z running fastest,
// and after those the voxels of the cells that are not uniform.
#pragma once

#include "shared/types.h"

#define VOLUME_CELL 8
/// A cell also holds the voxels on its far faces, so that interpolation never reads a neighbour.
#define CELL_SIDE (VOLUME_CELL + 1)
#define CELL_VOXELS (CELL_SIDE * CELL_SIDE * CELL_SIDE)
/// A voxel is a ushort, which is 0 for its cell's least value and this for the greatest.
#define VOXEL_MAX 65535

SHARED_BEGIN

typedef struct {
    float low, high;
    uint voxels; ///< an offset from the field's, where low < high
    uint reach;  ///< all cells up to this many away along each axis are uniform, and have its value
} VolumeCell;

/// A constant, times a field for each component that has one.
typedef struct {
    float4 factor;
    uint fields[3]; ///< offsets, or NO_INDEX
    uint unused;
} VolumeInput;

/// One object's volume.
typedef struct {
    float4 to_lattice[3];
    float4 size; ///< it fills the box from 0 to here; w: a distance well above the rounding errors in that box
    uint cells[3];
    uint track; ///< of the inverse of to_lattice
    /// The field of the density, and the factor that makes it a bound on every channel's extinction for a metre.
    uint density;
    float to_bound;
    uint hidden_from;
    uint is_grey; ///< every channel's extinction is that bound
    VolumeInput color, absorption_color, anisotropy;
    VolumeInput emission; ///< the radiance that a metre adds
    float to_shares;      ///< the density over the bound
    uint glow;            ///< a field that is 0 in the cells that emit nothing; NO_INDEX where none does
    uint light_group;
    uint surface;
    float4 to_surface[3]; ///< from world space to where a SurfaceMotion's transforms start
} VolumeRecord;

/// The tree of the volumes' boxes lies in depth-first order.
typedef struct {
    float low[3];
    uint skip; ///< the first node after those beneath it
    float high[3];
    uint volume; ///< a leaf's record, else NO_INDEX
} VolumeNode;

SHARED_END
