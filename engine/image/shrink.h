#pragma once

#include "image/bitmap.h"

namespace angara::engine {

enum class Content {
    /// Integer samples are sRGB and are averaged as light, and a texel counts by its alpha.
    color,
    /// Each channel is averaged as it is stored.
    data,
};

/// Averages a bitmap down until its longer side is `longest_side`. Its proportions, channels and precision stay.
Bitmap shrink(const Bitmap& bitmap, int longest_side, Content content);

} // namespace angara::engine
