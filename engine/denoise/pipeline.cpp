#include "denoise/pipeline.h"

#include <span>

#include "denoise/alpha.h"
#include "denoise/glass.h"
#include "denoise/light_passes.h"
#include "denoise/peaks.h"
#include "image/compare_layers.h"

namespace angara::engine {
namespace {

/// The colour and its noise as the filter gets them: without peaks, and premultiplied by the denoised coverage.
class PreparedColor {
public:
    PreparedColor(const DenoiseInput& noisy, const Grid& grid, std::span<const Peak> peaks,
                  const PixelCoverage& coverage)
        : input_(noisy) {
        input_[gpu::CHANNEL_ALPHA] = &coverage.clean;
        tbb::parallel_for(0, 3, [&](int c) {
            color_.at(c) = *noisy.at(gpu::CHANNEL_COLOR + c);
            noise_.at(c) = *noisy.at(gpu::CHANNEL_NOISE + c);
            for (const Peak& peak : peaks) {
                color_.at(c)[peak.pixel] = peak.stand_in[c];
                noise_.at(c)[peak.pixel] = 0;
            }
            if (coverage.clean != coverage.noisy) {
                color_.at(c) = with_clean_coverage(color_.at(c), coverage, grid);
                noise_.at(c) = with_clean_coverage(noise_.at(c), coverage, grid);
            }
            input_.at(gpu::CHANNEL_COLOR + c) = &color_.at(c);
            input_.at(gpu::CHANNEL_NOISE + c) = &noise_.at(c);
        });
    }
    PreparedColor(const PreparedColor&) = delete;
    PreparedColor& operator=(const PreparedColor&) = delete;

    const DenoiseInput& input() const { return input_; }

private:
    DenoiseInput input_;
    ColorPlanes color_, noise_;
};

ColorPlanes denoised_color(const DenoiseInput& noisy, const Grid& grid, const PixelCoverage& coverage,
                           const ColorFilter& filter) {
    const std::vector<Peak> peaks = find_peaks(noisy, grid);
    ColorPlanes color = filter(PreparedColor{noisy, grid, peaks, coverage}.input(), grid);
    for (const Peak& peak : peaks) {
        if (!peak.is_glint) continue;
        for (int c = 0; c < 3; ++c) color.at(c)[peak.pixel] = (*noisy.at(gpu::CHANNEL_COLOR + c))[peak.pixel];
    }
    return color;
}

} // namespace

void denoise_image(Image& image, const ColorFilter& filter) {
    const DenoiseInput noisy = find_denoise_input(image);
    const Grid grid{image.window.width, image.window.height};
    constexpr int samples_without_a_header = 16;
    const int samples = std::max(integer_attribute(image, samples_attribute, samples_without_a_header), 1);

    const PixelCoverage coverage = denoise_coverage(image, samples);
    ColorPlanes color = denoised_color(noisy, grid, coverage, filter);
    std::vector<Channel> alpha = denoised_alpha(image, coverage, samples);
    std::vector<Channel> passes = denoised_light_passes(image, color, samples);
    std::vector<Channel> glass = denoised_see_through(image, color, coverage, samples);

    std::vector<Channel> picture{{"R"}, {"G"}, {"B"}};
    for (std::size_t c = 0; c < color.size(); ++c) picture[c].values = std::move(color.at(c));
    set_denoised(image, std::move(picture));
    set_denoised(image, std::move(alpha));
    set_denoised(image, std::move(passes));
    set_denoised(image, std::move(glass));
}

} // namespace angara::engine
