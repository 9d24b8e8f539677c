#pragma once

#include <string_view>

#include "image/bitmap.h"

namespace angara::engine {

bool is_jpeg(std::string_view bytes);

/// Gives grey or RGB, also for CMYK. Errors leave the file's name out.
Bitmap decode_jpeg(std::string_view bytes);

} // namespace angara::engine
