// An image as a picture to look at, without a file.
#pragma once

#include <string>

#include "angara/bitmap.h"
#include "angara/image.h"

namespace angara {

/// The pixels that a PNG file of the image would have: 8-bit sRGB unless the options say otherwise, always with
/// straight alpha. Throws an input error for an option out of range, or an image without R, G and B.
Bitmap develop(const Image& image, const SaveOptions& options = {});

/// The bytes of that file.
std::string develop_png(const Image& image, const SaveOptions& options = {});

} // namespace angara
