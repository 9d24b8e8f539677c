// How texels are stored, and the bits of TextureRecord's mode.
#pragma once

#include "shared/texture.h"

#define TEXELS_GREY8 0
#define TEXELS_RGBA8 1
#define TEXELS_RGBA16 2
#define TEXELS_RGBA32F 3

#define WRAP_REPEAT 0
#define WRAP_CLAMP 1
#define WRAP_MIRROR 2

// Fields of TextureRecord's mode, as bit positions. The first four have two bits, and the rest one.
#define TEXTURE_FORMAT 0
#define TEXTURE_BUFFER 2
#define TEXTURE_WRAP_U 4
#define TEXTURE_WRAP_V 6
#define TEXTURE_UV_SET 8
#define TEXTURE_SRGB 9
#define TEXTURE_NEAREST 10
