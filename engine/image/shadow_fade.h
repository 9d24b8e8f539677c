#pragma once

#include "image/image.h"

namespace angara::engine {

/// Makes a caught shadow end within the frame, so that a picture on a plain background has no outline on a page of that
/// colour. Towards the border more and more is subtracted from it, so it ends along a contour of its own, and a dark
/// contact shadow ends last. `shadow` is the share of the light that is kept from the ground at this pixel of the
/// window. No other pixel counts, so a crop matches the whole frame.
float faded_shadow(float shadow, int x, int y, const Image& image);

} // namespace angara::engine
