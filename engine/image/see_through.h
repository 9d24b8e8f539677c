// What an image knows of the background behind clear glass.
//
// R, G, B and A always show glass as opaque. These channels hold the part of them that belongs to camera rays which
// reached the sky or a shadow catcher by smooth transmission alone, so that compositing can replace it. An image has
// all of them or none. They are means over a pixel's samples, and as noisy as the picture: a denoiser filters them in
// place, and must keep R, G and B minus the light free of noise, since that difference is what gets shown.
#pragma once

#include <array>

#include "image/image.h"

namespace angara::engine {

/// The part of R, G and B that those rays brought.
inline constexpr std::array see_through_light_channels{"glass.light.R", "glass.light.G", "glass.light.B"};

/// Their throughput, from 0 to 1: the share of a background that shows through, tinted by the glass.
inline constexpr std::array see_through_share_channels{"glass.share.R", "glass.share.G", "glass.share.B"};

/// The part of the share's mean that a catcher's shadow darkens. It is 0 without a catcher, and is no part of A.
inline constexpr const char* see_through_shadow_channel = "glass.shadow.A";

/// Also the copy that a denoiser keeps of one, whose name begins with "noisy.".
inline bool is_see_through_channel(std::string_view name) {
    return name.starts_with("glass.") || name.starts_with("noisy.glass.");
}

/// After this, glass is opaque however the image is written.
inline void remove_see_through(Image& image) {
    std::erase_if(image.channels, [](const Channel& channel) { return is_see_through_channel(channel.name); });
}

} // namespace angara::engine
