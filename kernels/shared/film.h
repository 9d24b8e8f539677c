// The film: for each pixel, exact sums in 64-bit fixed point.
#pragma once

#include "shared/types.h"

/// Red, green, blue, and 1 - alpha, so that an opaque sample has nothing to add there.
#define FILM_CHANNELS 4
/// Each further layer adds this many to a pixel.
#define LAYER_CHANNELS 3
/// One sample is below 2^43, which leaves room for 2^20 of them.
#define FILM_SAMPLE_BITS 43
#define FILM_ALPHA_SCALE 0x1p24f

/// Pixels are numbered down the columns of bands this high, so that a run of numbers is a compact patch.
#define BAND_HEIGHT 8u

SHARED_BEGIN

typedef struct {
    uint x, y;
} PixelPosition;

static inline PixelPosition pixel_position(uint pixel, uint width, uint height) {
    const uint top = pixel / (width * BAND_HEIGHT) * BAND_HEIGHT;
    const uint rows = height - top < BAND_HEIGHT ? height - top : BAND_HEIGHT;
    const uint within = pixel - top * width;
    const PixelPosition position = {within / rows, top + within % rows};
    return position;
}

SHARED_END
