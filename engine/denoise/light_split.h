// Shares out the denoised colour among layers that add up to it.
#pragma once

#include "denoise/channels.h"
#include "denoise/share_filter.h"

namespace angara::engine {

/// Each layer is divided by the denoised colour, which leaves a share without most of the texture, and is filtered as
/// far as its own noise allows. What the shares then lack of their whole goes to the noisiest, as least squares has it.
class LightSplitter {
public:
    LightSplitter(const DenoiseInput& noisy, const ColorPlanes& clean, const Grid& grid, int samples);

    /// A part of the colour, before and after denoising.
    struct Whole {
        Plane<vec3> noisy, clean;
    };

    const Whole& picture() const { return picture_; }
    std::span<const Appearance> appearances() const { return appearances_; }

    /// Denoises parts of a whole. If they are `complete`, they add up to it, and otherwise to no more.
    std::vector<Plane<vec3>> split(const Whole& whole, std::vector<Plane<vec3>> parts, bool complete) const;

private:
    Grid grid_;
    int samples_;
    Whole picture_;
    /// What layers are divided by. It is never 0.
    Plane<vec3> divisors_;
    Plane<Appearance> appearances_;
    Plane<float> color_variances_;
};

} // namespace angara::engine
