// Fireflies and pinpoint glints. A filter would spread either into a halo, so it is not shown them.
#pragma once

#include <vector>

#include "denoise/channels.h"

namespace angara::engine {

/// A pixel whose halves differ far more than those of nearly all pixels around it, and that is far brighter.
struct Peak {
    std::size_t pixel;
    /// What the filter gets in its place.
    vec3 stand_in;
    /// A glint keeps its colour in the result, while a firefly's light is lost.
    bool is_glint;
};

std::vector<Peak> find_peaks(const DenoiseInput& input, const Grid& grid);

} // namespace angara::engine
