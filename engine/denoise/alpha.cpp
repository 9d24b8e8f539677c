#include "denoise/alpha.h"

#include <cmath>

#include "denoise/share_filter.h"
#include "image/shadow.h"

namespace angara::engine {
namespace {

/// As in the kernels, where a pixel that is covered less takes no part.
constexpr float least_coverage = 1e-3f;
/// Samples are stratified across a sharp outline, so from this many on it has too little noise to gain from filtering.
constexpr int samples_of_a_clean_outline = 16;

/// Alpha as it was rendered, also in a file that kept only the shadow's original.
Plane<float> noisy_alpha(const Image& image, const Grid& grid) {
    const Plane<float>&alpha = *find_noisy(image, "A"), *shadow = find_noisy(image, shadow_channel);
    if (!shadow || image.find(noisy_name("A"))) return alpha;
    const Plane<float>& present = image.find(shadow_channel)->values;
    return grid.make([&](std::size_t i) { return alpha[i] + ((*shadow)[i] - present[i]); });
}

void spare_outlines(Plane<float>& variances, const Plane<float>& coverage, const Grid& grid) {
    // An outline is sharp where coverage, averaged over 3 x 3 pixels, changes by this much within the radius.
    constexpr float sharp_change = 0.8f;
    constexpr int radius = 2;
    Plane<float> blurred(grid.size());
    grid.for_each([&](std::size_t i, int x, int y) {
        vec2 sum{0};
        grid.for_window(x, y, 1, [&](std::size_t other, int, int) { sum += vec2{coverage[other], 1}; });
        blurred[i] = sum.x / sum.y;
    });
    grid.for_each([&](std::size_t i, int x, int y) {
        if (variances[i] == 0) return;
        float low = 1, high = 0;
        grid.for_window(x, y, radius, [&](std::size_t other, int, int) {
            low = std::min(low, blurred[other]);
            high = std::max(high, blurred[other]);
        });
        if (high - low > sharp_change) variances[i] = 0;
    });
}

Plane<float> denoised_shadow(const Plane<float>& shadow, const PixelCoverage& coverage, const Grid& grid, int samples) {
    // Adaptive sampling stops on a shadow long before it reaches the header's count.
    constexpr int most_samples = 256;
    const auto uncovered = [&](const Plane<float>& covered) {
        return grid.make([&](std::size_t i) { return 1 - covered[i]; });
    };
    return filter_part(shadow, uncovered(coverage.noisy), uncovered(coverage.clean), grid,
                       {.samples = std::min(samples, most_samples)});
}

} // namespace

PixelCoverage denoise_coverage(const Image& image, int samples) {
    const Grid grid{image.window.width, image.window.height};
    const Plane<float>* shadow = find_noisy(image, shadow_channel);
    Plane<float> noisy = noisy_alpha(image, grid);
    grid.for_each([&](std::size_t i, int, int) { noisy[i] = as_share(noisy[i] - (shadow ? (*shadow)[i] : 0)); });
    if (std::ranges::all_of(noisy, [](float value) { return value == 1; })) return {noisy, noisy};

    const ShareHints hints{.samples = samples};
    Plane<float> variances = share_variances(noisy, grid, hints);
    if (samples >= samples_of_a_clean_outline) spare_outlines(variances, noisy, grid);
    Plane<float> clean = filter_shares(noisy, std::move(variances), grid, hints);
    // What is empty or solid stays exactly so, unless the change would show in 8 bits.
    grid.for_each([&](std::size_t i, int, int) {
        if ((noisy[i] == 0 || noisy[i] == 1) && std::abs(clean[i] - noisy[i]) < 1.0f / 255) clean[i] = noisy[i];
    });
    return {std::move(noisy), std::move(clean)};
}

Plane<float> with_clean_coverage(const Plane<float>& values, const PixelCoverage& coverage, const Grid& grid) {
    Plane<float> result = values;
    grid.for_each([&](std::size_t i, int x, int y) {
        if (coverage.clean[i] == coverage.noisy[i]) return;
        // No pixel gains coverage from further away than the share filter reaches.
        constexpr int farthest = 16;
        float sum = values[i], covered = coverage.noisy[i];
        for (int radius = 1; covered < least_coverage && radius <= farthest; radius *= 2) {
            sum = covered = 0;
            grid.for_window(x, y, radius, [&](std::size_t other, int, int) {
                if (!std::isfinite(values[other])) return;
                sum += values[other];
                covered += coverage.noisy[other];
            });
        }
        if (covered >= least_coverage) result[i] = sum / covered * coverage.clean[i];
    });
    return result;
}

std::vector<Channel> denoised_alpha(const Image& image, const PixelCoverage& coverage, int samples) {
    const Grid grid{image.window.width, image.window.height};
    const Plane<float>* noisy_shadow = find_noisy(image, shadow_channel);
    if (!noisy_shadow && std::ranges::all_of(coverage.noisy, [](float value) { return value == 1; })) return {};

    std::vector<Channel> channels;
    if (!image.find(noisy_name("A"))) channels.push_back({noisy_name("A"), noisy_alpha(image, grid)});
    Plane<float> alpha = coverage.clean;
    if (noisy_shadow) {
        Plane<float> shadow = denoised_shadow(*noisy_shadow, coverage, grid, samples);
        grid.for_each([&](std::size_t i, int, int) { alpha[i] = as_share(alpha[i] + shadow[i]); });
        channels.push_back({shadow_channel, std::move(shadow)});
    }
    channels.push_back({"A", std::move(alpha)});
    return channels;
}

} // namespace angara::engine
