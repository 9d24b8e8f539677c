// Filters a share: a value from 0 to 1, such as coverage or a light pass's part of the colour. The film keeps no halves
// of these, so their noise is judged from the neighbours and from the number of samples.
#pragma once

#include <span>

#include "denoise/plane.h"

namespace angara::engine {

/// Not a number becomes 0.
inline float as_share(float value) { return value > 0 ? std::min(value, 1.0f) : 0; }
inline vec3 as_share(const vec3& value) { return {as_share(value.x), as_share(value.y), as_share(value.z)}; }

/// What a pixel shows, scaled so that pixels at a distance of 1 are barely alike.
struct Appearance {
    vec3 normal, albedo;
    float brightness;
};

/// What is known of a share besides its values. Each plane may be empty.
struct ShareHints {
    int samples = 1;
    /// The part of each pixel's samples that the share is the mean of. A pixel with none gets its neighbours' value.
    std::span<const float> weights;
    /// Variance that a share may have beyond that of counting samples.
    std::span<const float> extra_variances;
    /// Keeps different surfaces apart.
    std::span<const Appearance> appearances;
};

/// Each pixel's variance, as a mean over the components. Where it is 0, filtering leaves the pixel as it is.
template <typename Share>
Plane<float> share_variances(const Plane<Share>& shares, const Grid& grid, const ShareHints& hints);

/// `Share` is float or vec3, and must be finite. No result lies outside the range of the values around it.
template <typename Share>
Plane<Share> filter_shares(Plane<Share> shares, Plane<float> variances, const Grid& grid, const ShareHints& hints);

/// Denoises a part of a share, such as the shadow on what is uncovered, as a share of that whole. The result is the
/// same part of the denoised whole.
template <typename Share>
Plane<Share> filter_part(const Plane<Share>& part, const Plane<float>& noisy_whole, const Plane<float>& clean_whole,
                         const Grid& grid, ShareHints hints) {
    hints.weights = noisy_whole;
    Plane<Share> shares = grid.make([&](std::size_t i) { return as_share(part[i] / noisy_whole[i]); });
    Plane<float> variances = share_variances(shares, grid, hints);
    shares = filter_shares(std::move(shares), std::move(variances), grid, hints);
    return grid.make([&](std::size_t i) { return shares[i] * clean_whole[i]; });
}

} // namespace angara::engine
