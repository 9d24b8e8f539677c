// Formats that need OpenImageIO, which runs in the reader (base/isolated.h) as an optional module.
#pragma once

#include <string>
#include <string_view>

#include "image/bitmap.h"

namespace angara::engine {

class ReaderPool;

/// Whether the file starts as one of the module's formats does.
bool needs_oiio(std::string_view bytes);

/// Throws an input error that starts with `subject` and says how to get the module, unless it loads.
void require_oiio(std::string_view subject);
/// Throws that error.
[[noreturn]] void refuse_without_oiio(std::string_view subject, std::string_view problem);

/// The first image of the file, with straight alpha. Errors leave the file's name out.
Bitmap decode_with_oiio(std::string_view bytes, ReaderPool& readers);

/// Encodes 8-bit sRGB samples, with straight alpha.
std::string encode_tiff(const Bitmap& bitmap);

} // namespace angara::engine
