#pragma once

#include "math.cl"

/// A bijection with good avalanche: Wellons' lowbias32.
INLINE uint hash_word(uint x) {
    x = (x ^ x >> 16) * 0x7feb352du;
    x = (x ^ x >> 15) * 0x846ca68bu;
    return x ^ x >> 16;
}

/// Adds a word to a hash.
INLINE uint hash_with(uint hash, uint word) { return hash_word(hash + 0x9e3779b9u * (word + 1)); }

/// The top 24 bits, as a number in [0, 1).
INLINE float word_to_unit(uint word) { return (word >> 8) * 0x1p-24f; }
