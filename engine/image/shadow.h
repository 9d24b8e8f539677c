// The shadow on a catcher, as the part of alpha that is not coverage.
#pragma once

#include "image/image.h"

namespace angara::engine {

inline constexpr const char* shadow_channel = "shadow.A";

} // namespace angara::engine
