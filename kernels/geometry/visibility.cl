// Which rays see a surface or a light.
#pragma once

#include "math.cl"
#include "shared/geometry.h"

/// The bits that decide what a ray sees. As in Cycles, diffuse and glossy mean reflection here.
INLINE uint deciding_kind(uint kind) { return kind & RAY_TRANSMISSION ? RAY_TRANSMISSION : kind; }

/// Whether a ray of this kind passes a thing that is `hidden_from` some kinds. A ray that a medium has scattered has no
/// kind, and sees everything.
INLINE bool is_hidden_from(uint hidden_from, uint kind) { return hidden_from & deciding_kind(kind); }

INLINE uint surface_hidden_from(__global const Surface* surface) {
    return surface->flags >> SURFACE_HIDDEN_FROM & RAY_KINDS;
}

/// A `Ray::key`: a random word, whose lowest bits give way to the ray's kind.
INLINE uint ray_key(uint word, uint kind) { return (word & ~RAY_KINDS) | kind; }
