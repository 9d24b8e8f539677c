#pragma once

#include "shared/types.h"

/// Texels spread over this many buffers, since one buffer holds at most a quarter of an NVIDIA card's memory.
#define TEXEL_BUFFERS 4

SHARED_BEGIN

/// shared/texels.h describes the mode, and what the other fields are for a texture with tiles or mip maps.
typedef struct {
    float4 row_u, row_v; ///< xyz: applied to (u, v, 1)
    uint width, height;
    uint texels; ///< an offset in its buffer
    uint mode;
} TextureRecord;

SHARED_END
