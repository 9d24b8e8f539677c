#pragma once

#include <string>

#include "image/bitmap.h"

namespace angara::engine {

/// Encodes 8-bit RGB samples, in parallel. `quality` runs from 1 to 100.
std::string encode_jpeg(const Bitmap& bitmap, int quality);

} // namespace angara::engine
