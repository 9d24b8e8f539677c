// How texels are stored, and the bits of TextureRecord's mode.
//
// With TEXTURE_TABLE, a record's `texels` is the offset of TextureTiles in the material arena, and its `width` is their
// number. The first is for wherever there is no other, and the rest are the UDIM tiles from 1001 on. `row_u.w`
// multiplies the footprint that chooses among a tile's levels.
#pragma once

#include "shared/texture.h"

#define SAMPLES_UINT8 0
#define SAMPLES_UINT16 1
#define SAMPLES_HALF 2
#define SAMPLES_FLOAT 3

// A texel has 2 to the power of this many samples.
#define CHANNELS_GREY 0
#define CHANNELS_GREY_ALPHA 1
#define CHANNELS_RGBA 2

#define WRAP_REPEAT 0
#define WRAP_CLAMP 1
#define WRAP_MIRROR 2

// Fields of the mode, as bit positions. The first five have two bits, and the rest one.
#define TEXTURE_SAMPLES 0
#define TEXTURE_CHANNELS 2
#define TEXTURE_BUFFER 4
#define TEXTURE_WRAP_U 6
#define TEXTURE_WRAP_V 8
#define TEXTURE_UV_SET 10
#define TEXTURE_NEAREST 11
#define TEXTURE_SRGB_TEXELS 12 /* each is decoded; only for bytes, and not with CHANNELS_GREY_ALPHA */
#define TEXTURE_SRGB_BLEND 13  /* their blend is */
#define TEXTURE_GREY 14        /* the first sample is all three colours, and the second, if any, is alpha */
#define TEXTURE_TABLE 15       /* only programs built with TEXTURE_TABLES read such a record */

#define UDIM_COLUMNS 10

SHARED_BEGIN

/// One picture, as the last fields of a plain TextureRecord describe it.
typedef struct {
    uint width, height, texels, mode;
} TextureLevel;

typedef struct {
    uint levels; ///< an offset in the material arena; the largest comes first, and each is half the one before
    uint level_count;
} TextureTile;

SHARED_END
