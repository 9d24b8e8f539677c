// Exact sums, in which order does not matter.
#pragma once

#include "math.cl"
#include "shared/film.h"

#if defined(cl_khr_int64_base_atomics) && !defined(ANGARA_PORTABLE_ATOMICS)
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable

INLINE void add_to_sum(__global ulong* sum, ulong value) {
    if (value != 0) atom_add(sum, value);
}

#else

/// Whoever wraps the low word around carries into the high one.
INLINE void add_to_sum(__global ulong* sum, ulong value) {
    if (value == 0) return;
    __global uint* words = (__global uint*)sum;
    const uint low = (uint)value;
    const uint high = (uint)(value >> 32) + (atomic_add(words, low) > ~low);
    if (high != 0) atomic_add(words + 1, high);
}

#endif

/// The largest scaled sample.
#define SAMPLE_LIMIT ((float)(1ul << FILM_SAMPLE_BITS) * ONE_BELOW)

/// Rounds up with the chance of the fraction, so that light far below the film's resolution still has its true mean.
INLINE ulong to_fixed(float scaled, float dither) {
    const float whole = floor(scaled);
    return (ulong)whole + (dither < scaled - whole);
}
