#pragma once

#include <string_view>

#include "image/bitmap.h"

namespace angara::engine {

/// Decodes PNG, Radiance HDR, TGA, BMP, GIF, PSD or binary PNM. Errors leave the file's name out.
Bitmap decode_with_stb(std::string_view bytes);

} // namespace angara::engine
