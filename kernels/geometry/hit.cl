#pragma once

#include "math.cl"

typedef struct {
    /// The ray's far end where it hit nothing.
    float distance;
    /// Of the triangle's second and third vertex.
    float2 weights;
    /// The triangle, as geometry/leaf.cl names it, or NO_INDEX.
    uint leaf;
    uint instance;
    /// 0, unless other faces lie flush with this one; see `make_contact`.
    uint contact;
} Hit;

/// In a contact: the other solid's face looks the same way as the one that was hit.
#define CONTACT_SAME_SIDE 0x80000000u
#define CONTACT_THICKNESS 0x7fff0000u

/// Packs how much further a ray must start to be clear of all the faces, rounded up, and the solid that another of
/// them bounds, which may have CONTACT_SAME_SIDE.
INLINE uint make_contact(float thickness, uint twin) {
    return ((as_uint(thickness) & CONTACT_THICKNESS) + 0x10000u) | twin;
}

INLINE float contact_thickness(uint contact) { return as_float(contact & CONTACT_THICKNESS); }
INLINE uint contact_solid(uint contact) { return contact & 0xffffu; }
