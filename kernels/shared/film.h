// The film: for each pixel, exact sums in 64-bit fixed point.
#pragma once

#include "shared/types.h"

/// Red, green, blue, and 1 - alpha, so that an opaque sample has nothing to add there.
#define FILM_CHANNELS 4
/// Each further layer adds this many to a pixel.
#define LAYER_CHANNELS 3
/// One sample is below 2^43, which leaves room for 2^20 of them.
#define FILM_SAMPLE_BITS 43
/// Where light spans more than that, all of a pixel's sums are repeated in further levels, each finer by 2^24. A value
/// goes to the finest level that it fits.
#define FILM_LEVEL_BITS 24
#define FILM_ALPHA_SCALE 0x1p24f

/// Pixels are numbered down the columns of bands this high, so that a run of numbers is a compact patch.
#define BAND_HEIGHT 8u

SHARED_BEGIN

typedef struct {
    uint x, y;
} PixelPosition;

/// Noise shows in the difference between two halves of a pixel's samples. Each run from one power of two to the next is
/// cut in the middle, so that both halves are made of whole stratified blocks; even and odd samples would not be.
static inline uint octave_of(uint sample) {
    for (uint shift = 1; shift < 32; shift *= 2) sample |= sample >> shift;
    return sample - sample / 2;
}

static inline bool is_in_second_half(uint sample) { return sample == 1 || (sample & octave_of(sample) / 2) != 0; }

/// Of the first `samples`: half of them at a power of two, and never less than a third from 2 on.
static inline uint samples_in_second_half(uint samples) {
    const uint octave = octave_of(samples), middle = octave + octave / 2;
    return octave / 2 + (samples > middle ? samples - middle : 0);
}

static inline PixelPosition pixel_position(uint pixel, uint width, uint height) {
    const uint top = pixel / (width * BAND_HEIGHT) * BAND_HEIGHT;
    const uint rows = height - top < BAND_HEIGHT ? height - top : BAND_HEIGHT;
    const uint within = pixel - top * width;
    const PixelPosition position = {within / rows, top + within % rows};
    return position;
}

SHARED_END
