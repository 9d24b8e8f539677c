// The shadow on a catcher, as the part of alpha that is not coverage.
#pragma once

#include "image/image.h"

namespace angara::engine {

inline constexpr const char* shadow_channel = "shadow.A";

/// Takes the grain out of the shadow, in its channel and in alpha, and keeps its edges. The original stays as
/// "noisy.shadow.A". An image without that channel is left alone.
void denoise_shadow(Image& image);

} // namespace angara::engine
