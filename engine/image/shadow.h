// The shadow on a catcher, as the part of alpha that is not coverage.
#pragma once

#include "image/image.h"

namespace angara::engine {

inline constexpr const char* shadow_channel = "shadow.A";

/// Takes the grain out of the shadow, in its channel and in alpha, and keeps its edges. The original stays as
/// "noisy.shadow.A". An image without that channel is left alone.
void denoise_shadow(Image& image);

/// What is shown of a shadow at a pixel of the image's window, on a plain background: nothing at the frame's border and
/// nothing of the faint darkening that reaches far, so that the picture has no outline on a page of that colour.
float faded_shadow(float shadow, int x, int y, const Image& image);

} // namespace angara::engine
