#pragma once

#include <string>

#include "image/bitmap.h"

namespace angara::engine {

/// Encodes samples of 8 or 16 bits, and names their colour space only if that is sRGB. Strips of rows are compressed in
/// parallel, which neither libpng nor stb can do; the bytes do not depend on the number of threads.
std::string encode_png(const Bitmap& bitmap, bool is_srgb);

/// Takes 8-bit samples for sRGB, and 16-bit ones for data.
inline std::string encode_png(const Bitmap& bitmap) { return encode_png(bitmap, bitmap.type == SampleType::uint8); }

} // namespace angara::engine
