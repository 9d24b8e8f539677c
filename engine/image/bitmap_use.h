// One EXR file can give three bitmaps, since what its header says applies to some uses only.
#pragma once

#include <memory>

#include "image/bitmap.h"

namespace angara::engine {

enum class BitmapUse {
    /// In Rec. 709, with straight alpha.
    color,
    /// Such as a normal or a roughness: not converted, with straight alpha.
    data,
    /// For a sky or a lamp: in Rec. 709, and not divided by alpha.
    light,
};

/// The bitmap's `as_data` or `as_light` where it has that, also tile by tile; else the bitmap itself.
std::shared_ptr<const Bitmap> for_use(const std::shared_ptr<const Bitmap>& bitmap, BitmapUse use);

} // namespace angara::engine
