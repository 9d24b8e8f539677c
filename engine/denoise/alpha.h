// Alpha is coverage plus the shadow on a catcher, and each is denoised by itself.
#pragma once

#include "denoise/channels.h"

namespace angara::engine {

/// The share of each pixel that objects cover.
struct PixelCoverage {
    Plane<float> noisy, clean;
};

/// Takes the grain out of blur, smoke and partial opacity. A sharp outline is filtered only at few samples.
PixelCoverage denoise_coverage(const Image& image, int samples);

/// Turns values that are premultiplied by the noisy coverage into ones for the clean. A pixel that only the clean
/// covers gets those of its neighbours.
Plane<float> with_clean_coverage(const Plane<float>& values, const PixelCoverage& coverage, const Grid& grid);

/// Alpha and the shadow, for `set_denoised`. An opaque image needs neither.
std::vector<Channel> denoised_alpha(const Image& image, const PixelCoverage& coverage, int samples);

} // namespace angara::engine
