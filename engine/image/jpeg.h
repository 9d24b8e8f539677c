#pragma once

#include <string>

#include "image/bitmap.h"

namespace angara::engine {

/// Encodes 8-bit RGB samples. `quality` runs from 1 to 100; up to 90, colour is stored at half the resolution.
std::string encode_jpeg(const Bitmap& bitmap, int quality);

} // namespace angara::engine
