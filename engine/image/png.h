#pragma once

#include <string>

#include "image/bitmap.h"

namespace angara::engine {

/// Encodes 8-bit samples as sRGB, or 16-bit ones as data without a colour space. Strips of rows are compressed in
/// parallel, which neither libpng nor stb can do; the bytes do not depend on the number of threads.
std::string encode_png(const Bitmap& bitmap);

} // namespace angara::engine
