// What graphs can learn about an object. These records lie in the objects arena, where some material has a graph.
#pragma once

#include "shared/types.h"

/// An object's ObjectInfo follows the three rows at `Surface::to_object`.
#define OBJECT_INFO_OFFSET 3

SHARED_BEGIN

typedef struct {
    /// Generated coordinates, in which the mesh's box runs from 0 to 1, are the object's times the scale plus the
    /// offset.
    float4 generated_offset, generated_scale;
    /// Of its origin, in the scene's own world space, which may lie far from that of kernels.
    float4 location;
    /// In [0, 1), unless its attribute "random" says otherwise.
    float random;
    /// Among the Instance and the Surface records.
    uint instance, first_surface;
    /// The offset of a uint for each of its parts, which is that of a VertexAttribute for each name that graphs read.
    /// NO_INDEX where its mesh has none of them.
    uint vertex_attributes;
    /// The offset of its own float4 for each of those names, or NO_INDEX.
    uint constants;
    uint unused[3];
} ObjectInfo;

typedef struct {
    /// Floats for each vertex; 0 where the part lacks the attribute.
    uint width;
    /// The offsets of the floats, and of three vertex indices for each triangle.
    uint values, triangles;
    uint unused;
} VertexAttribute;

SHARED_END
