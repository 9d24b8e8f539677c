// Burley 2020, "Practical Hash-based Owen Scrambling": sets of four Sobol dimensions, each shuffled and scrambled on
// its own. A number is a function of seed, pixel, sample and dimension alone.
#pragma once

#include "sampling/hash.cl"

#define SAMPLE_BITS 20
#define SAMPLE_MASK ((1u << SAMPLE_BITS) - 1)

typedef struct {
    uint pixel_seed, sample;
} Sampler;

/// `pixel` counts rows of the whole frame, so that a crop has the same numbers.
INLINE Sampler make_sampler(uint seed, uint pixel, uint sample) {
    const Sampler sampler = {hash_word(hash_word(pixel) ^ hash_with(0, seed)), sample};
    return sampler;
}

INLINE uint reverse_bits(uint x) {
#ifdef ANGARA_NVIDIA
    __asm__("brev.b32 %0, %0;" : "+r"(x));
    return x;
#else
    x = (x & 0x55555555u) << 1 | (x >> 1 & 0x55555555u);
    x = (x & 0x33333333u) << 2 | (x >> 2 & 0x33333333u);
    x = (x & 0x0f0f0f0fu) << 4 | (x >> 4 & 0x0f0f0f0fu);
    return rotate(x & 0x00ff00ffu, 24u) | rotate(x & 0xff00ff00u, 8u);
#endif
}

/// Owen's scrambling of a number whose digits are reversed: each bit depends only on those below it. The constants are
/// from Vegdahl 2021, "Building a Better LK Hash".
INLINE uint scramble_reversed(uint x, uint seed) {
    x ^= x * 0x3d20adeau;
    x += seed;
    x *= seed >> 16 | 1;
    x ^= x * 0x05526c56u;
    return x ^ x * 0x53a22864u;
}

/// Sobol's first four dimensions, with their digits reversed. Unrolling turns the direction numbers, which follow from
/// the polynomials x + 1, x^2 + x + 1 and x^3 + x + 1, into constants.
INLINE uint4 sobol_reversed(uint index) {
    uint4 point = (uint4)(index, 0, 0, 0);
    uint y = 1;
    uint2 z = (uint2)(1, 3);
    uint3 w = (uint3)(1, 3, 4);
#pragma unroll
    for (uint bit = 0; bit < SAMPLE_BITS; ++bit) {
        if (index >> bit & 1) point ^= (uint4)(0, y, z.x, w.x);
        y ^= y << 1;
        z = (uint2)(z.y, z.y ^ z.x ^ z.x << 2);
        w = (uint3)(w.y, w.z, w.y ^ w.x ^ w.x << 3);
    }
    return point;
}

/// Four numbers in [0, 1) that are stratified together over a pixel's samples, and x and y best of all.
INLINE float4 sample_set(Sampler sampler, uint set) {
    const uint seed = hash_with(sampler.pixel_seed, set);
    const uint index = reverse_bits(scramble_reversed(reverse_bits(sampler.sample), seed)) & SAMPLE_MASK;
    const uint4 point = sobol_reversed(index);
    return (float4)(word_to_unit(reverse_bits(scramble_reversed(point.x, hash_with(seed, 0)))),
                    word_to_unit(reverse_bits(scramble_reversed(point.y, hash_with(seed, 1)))),
                    word_to_unit(reverse_bits(scramble_reversed(point.z, hash_with(seed, 2)))),
                    word_to_unit(reverse_bits(scramble_reversed(point.w, hash_with(seed, 3)))));
}

/// A random word for a decision that needs no stratification.
INLINE uint sample_key(Sampler sampler, uint set) {
    return hash_with(hash_with(~sampler.pixel_seed, sampler.sample), set);
}
