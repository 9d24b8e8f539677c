#pragma once

#include <algorithm>

#include "base/isolated.h"
#include "image/bitmap.h"

namespace angara::engine {

inline void transfer(Wire& wire, Bitmap& bitmap) {
    wire(bitmap.width, bitmap.height, bitmap.channels, bitmap.type, bitmap.samples);
}

/// For decoding a file of this size in the reader. Deflate packs a flat picture 1,032 times, and a decoder may
/// hold it more than once.
inline Allowance decoding_allowance(std::uint64_t file_size) {
    constexpr std::uint64_t mebibyte = 1 << 20, gibibyte = 1 << 30;
    return {std::min(gibibyte + 4096 * file_size, 24 * gibibyte), 10 + 10 * file_size / mebibyte};
}

} // namespace angara::engine
