#pragma once

#include <string_view>

#include "image/bitmap.h"

namespace angara::engine {

class ReaderPool;

/// Decodes PNG, Radiance HDR, TGA, BMP, GIF, PSD or binary PNM. Errors leave the file's name out.
Bitmap decode_with_stb(std::string_view bytes, ReaderPool& readers);

/// What the reader does for all of those but PNG. It may crash or leak on a damaged file.
Bitmap decode_with_stb_in_reader(std::string_view bytes);

} // namespace angara::engine
