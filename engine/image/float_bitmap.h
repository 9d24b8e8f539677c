// From the channels of an EXR or PFM file to a texture or a sky map.
#pragma once

#include <optional>
#include <string>

#include "image/decode.h"
#include "image/exr.h"

namespace angara::engine {

/// The bitmap is as large as the display window, and black and clear outside the data window. `use` is as for
/// `decode_bitmap`.
DecodedBitmap bitmap_of(StoredImage stored, const std::string& name, std::optional<BitmapUse> use);

/// Makes the texels black that hold a NaN or an infinity, and returns how many there were.
std::size_t blacken_non_finite_texels(Bitmap& bitmap);

} // namespace angara::engine
